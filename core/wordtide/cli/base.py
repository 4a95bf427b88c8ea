"""The group that all commands belong to, and the options and output that they share."""

import glob
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from wordtide.api import Project
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.result import Result
from wordtide.results.kept_work import KeptWork
from wordtide.settings import Setting
from wordtide.table import Table, write_csv
from wordtide.version import __version__

PATH = click.Path(path_type=Path)
project_argument = click.argument("project", type=PATH)
name_option = click.option("--name", metavar="N", help="What to call the result.")
corpus_option = click.option("--corpus", metavar="N", help="The corpus to use. Default: the newest.")
model_option = click.option("--model", metavar="N", help="The model to use. Default: the newest.")
phrases_option = click.option("--phrases", metavar="FILE", type=PATH, help="Phrases to count as words, one on a line.")


def set_option(declared: Sequence[Setting]) -> Callable[[Any], Any]:
    keys = ", ".join(setting.key for setting in declared)
    return click.option("--set", "settings", metavar="K=V", multiple=True, help=f"A setting. Keys: {keys}.")


def assignments(items: Sequence[str], option: str) -> list[tuple[str, str]]:
    for item in items:
        if "=" not in item:
            raise WordtideError(f"{option} needs a name, an equals sign and a value, not “{item}”.")
    return [(key.strip(), value) for key, _, value in (item.partition("=") for item in items)]


def given_settings(items: Sequence[str]) -> dict[str, str]:
    return {key.lower().replace("-", "_"): value for key, value in assignments(items, "--set")}


def listed(items: Sequence[str]) -> list[str] | None:
    """The values of an option that may be repeated, or given once with commas."""
    return [each for item in items for each in item.split(",")] or None


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar:20}| {remaining} left  {desc}"
    pause = 0.1 if sys.stderr.isatty() else 5  # a log file needs few lines
    with tqdm(total=1, bar_format=layout, leave=False, mininterval=pause, miniters=0, delay=pause) as bar:

        def report(fraction: float, message: str) -> None:
            bar.set_description_str(message or bar.desc, refresh=False)
            bar.update(fraction - bar.n)

        yield Progress(report)


def tell(result: Result, summary: str) -> None:
    reason = result.recipe.get("chosen_because")
    for line in (f"Saved the {result.kind} “{result.name}”: {summary}.", reason, *result.notes):
        if line:
            click.echo(line, err=True)


def print_table(table: Table) -> None:
    write_csv(table, sys.stdout, for_spreadsheet=False)
    sys.stdout.flush()


def run_app(module: str, *arguments: object) -> None:
    # By name, so that the engine imports no Qt and works on a server that has none.
    try:
        app = import_module(f"wordtide_app.{module}")
    except ImportError as error:
        raise WordtideError(f"The window could not be loaded: {error}. start.py installs what it needs.") from error
    sys.exit(app.run(*arguments))


def _expanded(path: Path) -> Path:
    return Path(os.path.expanduser(os.path.expandvars(path)))  # noqa: PTH111  (Path's own raises at an unknown user)


def _matching(pattern: Path) -> list[Path]:
    found = [] if pattern.exists() else sorted(glob.glob(str(pattern), recursive=True))  # noqa: PTH207  (absolute too)
    return list(map(Path, found)) or [pattern]


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        if sys.platform == "win32":  # whose shells leave ~ and *.txt to the program
            for name, value in ctx.params.items():
                if isinstance(value, Path):
                    ctx.params[name] = _expanded(value)
                elif isinstance(value, tuple) and all(isinstance(each, Path) for each in value):
                    ctx.params[name] = tuple(path for each in value for path in _matching(_expanded(each)))
        if "project" in ctx.params and self.name != "merge-copies":
            with suppress(WordtideError, OSError):  # the command itself says why it cannot open it, or creates it
                print_cautions(Project(ctx.params["project"]))
        kept = KeptWork.of(ctx.params["project"]) if ctx.params.get("project") else None
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            if kept is None:
                raise
            sys.exit(f"Cancelled. {kept.since()}")


class _Group(click.Group):
    command_class = _Command

    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows click would expand every argument, and so turn the query “ship*” into the names of files.
        return super().main(*arguments, windows_expand_args=False, **options)


def print_cautions(project: Project) -> None:
    for caution in project.cautions():
        click.echo(f"Note: {caution}", err=True)


@click.group(cls=_Group, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Wordtide")
@click.pass_context
def wordtide(context: click.Context) -> None:
    """Study what words meant and how that changed. Without a command, open the window."""
    if context.invoked_subcommand is None:
        run_app("main", [])


def conditions(items: Sequence[str], option: str = "--where") -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for column, value in assignments(items, option):
        where.setdefault(column.lower(), []).append(value)
    return where
