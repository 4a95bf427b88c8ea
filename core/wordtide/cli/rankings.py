"""Commands that rank words, check and explain a ranking, and report or repeat it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from wordtide.api import Project, opened_or_created
from wordtide.change.plan import ALL_RANKING_SETTINGS, METHODS
from wordtide.change.stability.runs import STABILITY_SETTINGS
from wordtide.cli.base import (
    PATH,
    given_settings,
    model_option,
    name_option,
    print_table,
    progress_bar,
    project_argument,
    set_option,
    tell,
    wordtide,
)
from wordtide.errors import counted
from wordtide.project.recipe_files import RecipeFile
from wordtide.results.kinds import OPERATIONS

ranking_option = click.option("--ranking", metavar="N", help="The ranking to use. Default: the newest.")


@wordtide.command()
@project_argument
@name_option
@model_option
@click.option("--method", metavar="M", default="auto", help=f"auto, {', '.join(METHODS)}.")
@set_option(ALL_RANKING_SETTINGS)
def rank(project: Path, method: str, settings: Sequence[str], **options: Any) -> None:
    """Rank the words by change of meaning, and test each against chance."""
    with progress_bar() as progress:
        ranking = Project(project).rank(method, settings=given_settings(settings), progress=progress, **options)
    tell(ranking, f"{ranking.recipe['method']}, {counted(len(ranking.data.words), 'word')}")
    if ranking.summary:
        click.echo(ranking.summary, err=True)
    print_table(ranking.table())


@wordtide.command()
@project_argument
@ranking_option
def arrivals(project: Path, ranking: str | None) -> None:
    """List the words that arrive or vanish, which a ranking cannot compare with themselves."""
    print_table(Project(project).ranking(ranking).arrivals())


@wordtide.command()
@project_argument
@name_option
@ranking_option
@set_option(STABILITY_SETTINGS)
def stability(project: Path, settings: Sequence[str], **options: Any) -> None:
    """Train and rank again on resampled documents, for the spread of each rank and date."""
    with progress_bar() as progress:
        check = Project(project).check_stability(settings=given_settings(settings), progress=progress, **options)
    tell(check, counted(check.data.runs, "run"))
    print_table(check.table())


@wordtide.command()
@project_argument
@click.argument("word")
@ranking_option
@click.option("--show", type=click.Choice(["contexts", "passages", "usages"], case_sensitive=False), default="contexts")
def explain(project: Path, word: str, ranking: str | None, show: str) -> None:
    """What changed about a word: contexts lost and gained, typical passages, or usages."""
    chosen = Project(project).ranking(ranking)
    table = getattr(chosen, show)(word)
    for warning in chosen.warnings(word):
        click.echo(warning, err=True)
    print_table(table)


@wordtide.command()
@project_argument
@click.argument("file", type=PATH)
def notebook(project: Path, file: Path) -> None:
    """Write the report as .html or .docx, or the works that it cites as .bib or .ris."""
    Project(project).export_report(file)
    click.echo(f"Saved {file}.", err=True)


@wordtide.command()
@project_argument
@click.argument("file", type=PATH)
@click.option("--result", metavar="N", help="The result to repeat. Default: the newest ranking.")
def recipe(project: Path, file: Path, result: str | None) -> None:
    """Write a recipe file (.json), for “wordtide run”."""
    Project(project).export_recipe(file, result=result)
    click.echo(f"Saved {file}.", err=True)


@wordtide.command()
@project_argument
@click.argument("file", type=PATH)
@click.argument("sources", nargs=-1, type=PATH)
def run(project: Path, file: Path, sources: Sequence[Path]) -> None:
    """Repeat a recipe file, and say whether the numbers are the same.

    The texts and tables that it names are sought among SOURCES, inside them, and beside the recipe.
    """
    steps = RecipeFile.read(file, OPERATIONS)
    with opened_or_created(project) as opened, progress_bar() as progress:
        result = opened.run_recipe(file, sources=sources, progress=progress)
    tell(result, "from the recipe")
    click.echo(steps.verdict(result)[1], err=True)
    print_table(result.table())
