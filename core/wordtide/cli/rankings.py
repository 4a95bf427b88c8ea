"""Commands that rank words, check and explain a ranking, and report or repeat it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from wordtide.api import Project, opened_or_created
from wordtide.change.plan import ALL_RANKING_SETTINGS
from wordtide.change.registry import METHODS
from wordtide.change.stability.runs import STABILITY_SETTINGS
from wordtide.cli.base import wordtide
from wordtide.cli.options import (
    PATH,
    PERIOD_EXAMPLES,
    corpus_option,
    name_option,
    project_argument,
    ranking_option,
    set_option,
    where_option,
)
from wordtide.cli.output import print_notes, print_saved, print_table, progress_bar
from wordtide.project.replay.recipe_files import RecipeFile
from wordtide.results.kinds import OPERATIONS
from wordtide.wording import plural


@wordtide.command()
@project_argument
@name_option
@corpus_option
@click.option(
    "--periods",
    metavar="SPEC",
    help=f"Look for change only between periods, such as {PERIOD_EXAMPLES}; or compare groups, as with by:genre. "
    "Default: a change may lie at any year.",
)
@where_option
@click.option("--model", metavar="NAME", help="Use this model's texts and periods. Default: the newest, if any.")
@click.option("--method", metavar="METHOD", default="auto", help=f"One of auto, {', '.join(METHODS)}.")
@set_option(ALL_RANKING_SETTINGS)
def rank(project: Path, method: str, **options: Any) -> None:
    """Rank the words by change of meaning, date each change, and test it against chance."""
    with progress_bar() as progress:
        ranking = Project(project).rank(method, progress=progress, **options)
    print_saved(ranking, f"{ranking.recipe['method']}, {plural(len(ranking.data.words), 'word')}")
    print_notes(ranking.summary)
    print_table(ranking.table())


@wordtide.command()
@project_argument
@click.argument("query")
@ranking_option
@click.option("--corpus", metavar="NAME", help="Use all dated texts of this corpus, instead of a ranking's.")
@click.option("--against", metavar="YEARS", default="earliest", help="Compare with: earliest, latest or 1950..1960.")
@click.option("--by", metavar="COLUMN", help="Give a curve for each value of this column.")
def history(project: Path, query: str, **options: Any) -> None:
    """List, year by year, how similar the uses of a word or query are to its earliest uses."""
    print_table(Project(project).history(query, **options))


@wordtide.command()
@project_argument
@ranking_option
def arrivals(project: Path, ranking: str | None) -> None:
    """List the words that come into use or drop out. They have too few uses on one side to be ranked."""
    print_table(Project(project).ranking(ranking).arrivals())


@wordtide.command()
@project_argument
@ranking_option
def replacements(project: Path, ranking: str | None) -> None:
    """List the pairs of words that could stand for each other, of which one rose as the other fell."""
    with progress_bar() as progress:
        table = Project(project).ranking(ranking).replacements(progress=progress)
    print_table(table)


@wordtide.command()
@project_argument
@name_option
@ranking_option
@set_option(STABILITY_SETTINGS)
def stability(project: Path, **options: Any) -> None:
    """Rank again on resampled documents, to show how much each word's rank and date vary."""
    with progress_bar() as progress:
        check = Project(project).check_stability(progress=progress, **options)
    print_saved(check, plural(check.data.runs, "run"))
    print_table(check.table())


@wordtide.command()
@project_argument
@click.argument("word")
@ranking_option
@click.option("--show", type=click.Choice(["contexts", "passages"], case_sensitive=False), default="contexts")
def explain(project: Path, word: str, ranking: str | None, show: str) -> None:
    """List what changed about a word: contexts lost and gained, or typical passages."""
    stored = Project(project).ranking(ranking)
    table = stored.contexts(word) if show == "contexts" else stored.passages(word)
    print_notes(*stored.warnings(word))
    print_table(table)


@wordtide.command("notebook")
@project_argument
@click.argument("file", type=PATH)
@click.option("--everything", is_flag=True, help="Include every result, word set and view, whether ticked or not.")
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="Default: that of your region."
)
def export_report(project: Path, file: Path, everything: bool, paper: str | None) -> None:
    """Write the notebook as a draft of an article in .html or .docx, or the works that it cites as .bib or .ris."""
    Project(project).export_report(file, everything=everything, paper=paper)
    print_notes(f"Saved {file}.")


@wordtide.command("recipe")
@project_argument
@click.argument("file", type=PATH)
@click.option("--result", metavar="NAME", help="The result to repeat. Default: the newest ranking.")
def export_recipe(project: Path, file: Path, result: str | None) -> None:
    """Write the steps that made a result to a recipe file (.json), which “run” repeats."""
    Project(project).export_recipe(file, result=result)
    print_notes(f"Saved {file}.")


@wordtide.command()
@project_argument
@click.argument("file", type=PATH)
@click.argument("sources", nargs=-1, type=PATH)
def run(project: Path, file: Path, sources: Sequence[Path]) -> None:
    """Repeat a recipe file, and say whether the numbers are the same.

    The texts and tables that it names are sought among SOURCES, inside them, and beside the recipe.
    """
    recipe = RecipeFile.read(file, OPERATIONS)
    with opened_or_created(project) as opened, progress_bar() as progress:
        result = opened.run_recipe(file, sources=sources, progress=progress)
    print_saved(result, "from the recipe")
    _, message = recipe.verdict(result)
    print_notes(message)
    print_table(result.table())
