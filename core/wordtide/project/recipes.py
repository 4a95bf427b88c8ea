"""Recipes: everything needed to say how a result was made."""

import hashlib
import platform
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from wordtide.project.result import Recipe, Result
from wordtide.version import __version__

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "regex", "simplemma", "torch", "optuna")
_installed_version = cache(version)


def recipe(action: str, libraries: Sequence[str] = (), /, **details: Any) -> Recipe:
    versions = {"wordtide": __version__, "python": platform.python_version()}
    return cast(
        Recipe,
        {
            "action": action,
            **details,
            "versions": versions | {name: _installed_version(name) for name in (*_LIBRARIES, *libraries)},
        },
    )


def file_input(path: Path | None) -> dict[str, str] | None:
    """A file by name and content. Its folder is left out: a project that is shared should not reveal it."""
    if path is None:
        return None
    with path.open("rb") as stream:
        return {"name": path.name, "hash": hashlib.file_digest(stream, "sha256").hexdigest()}


def result_input(source: Result) -> dict[str, dict[str, str]]:
    return {source.kind: {"name": source.name, "hash": source.content_hash}}
