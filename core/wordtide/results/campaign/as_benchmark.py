"""A benchmark is a file, a folder or a campaign."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordtide.files import PathLike
from wordtide.project.naming import default_source_name
from wordtide.project.recipes import file_input
from wordtide.project.store import Store
from wordtide.results.campaign.stored import StoredCampaign


def find_benchmark(store: Store, asked: PathLike | StoredCampaign) -> Path | StoredCampaign:
    """A file or folder or, if there is none of that name, a campaign."""
    if isinstance(asked, StoredCampaign):
        return asked
    named = [each for each in store.all(StoredCampaign) if each.name.lower() == str(asked).lower()]
    return named[0] if named and isinstance(asked, str) and not Path(asked).exists() else Path(asked)


def benchmark_name(benchmark: Path | StoredCampaign) -> str:
    return default_source_name([benchmark]) if isinstance(benchmark, Path) else benchmark.name


def benchmark_input(source: Path | StoredCampaign, files: Callable[[Path], list[Path]]) -> dict[str, Any]:
    if isinstance(source, StoredCampaign):
        return source.as_input()
    top = source if source.is_dir() else source.parent
    return {file.relative_to(top).as_posix(): file_input(file) for file in files(source)}
