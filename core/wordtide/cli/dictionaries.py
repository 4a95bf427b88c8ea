"""The command that imports a dictionary."""

from collections.abc import Sequence
from pathlib import Path

from wordtide.api import opened_or_created
from wordtide.cli.base import wordtide
from wordtide.cli.options import name_option, paths_argument, project_argument
from wordtide.cli.output import print_saved, progress_bar


@wordtide.command("import-dictionary")
@project_argument
@paths_argument
@name_option
def import_dictionary(project: Path, paths: Sequence[Path], name: str | None) -> None:
    """Import a dictionary: Perseus's TEI, TEI Lex-0, Lewis and Short as JSON, or a table."""
    with opened_or_created(project) as opened, progress_bar() as progress:
        dictionary = opened.import_dictionary(paths, name=name, progress=progress)
    print_saved(dictionary, dictionary.describe())
