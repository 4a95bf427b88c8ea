"""Commands that make and question models."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from wordtide.api import Project, opened_or_created
from wordtide.cli.base import (
    PATH,
    conditions,
    corpus_option,
    given_settings,
    listed,
    model_option,
    name_option,
    print_table,
    progress_bar,
    project_argument,
    set_option,
    tell,
    wordtide,
)
from wordtide.corpus.periods import STRADDLING
from wordtide.errors import counted
from wordtide.models.kinds import KINDS
from wordtide.models.presets import PRESETS
from wordtide.models.training import MODEL_SETTINGS
from wordtide.models.vector_files.reading import VECTOR_ENCODING
from wordtide.results.model.stored import StoredModel


@wordtide.command("import-vectors")
@project_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@name_option
@set_option([VECTOR_ENCODING])
def import_vectors(project: Path, paths: Sequence[Path], name: str | None, settings: Sequence[str]) -> None:
    """Import ready-made vectors: one file, or a file for each period with the year in its name."""
    with opened_or_created(project) as opened, progress_bar() as progress:
        model = opened.import_vectors(paths, name=name, settings=given_settings(settings), progress=progress)
    labels = f", and labels for {model.labels.describe()}" if model.labels else ""
    tell(model, f"{counted(len(model.data.periods), 'period')}, {counted(len(model.data.words), 'word')}{labels}")


def _training_options(command: Callable[..., None]) -> Callable[..., None]:
    periods = "auto, every:5, cuts:-500,-300,1, Early=1800..1849,Late=1850..1899 or by:genre. Default: one space."
    for option in (
        set_option((*MODEL_SETTINGS, STRADDLING)),
        click.option("--periods", metavar="SPEC", help=periods),
        click.option("--where", metavar="COLUMN=VALUE", multiple=True, help="Use only these documents."),
        corpus_option,
        name_option,
    ):
        command = option(command)
    return command


def _tell_of_model(model: StoredModel) -> None:
    tell(model, f"{model.recipe['kind']}, {counted(len(model.data.periods), 'period')}")


@wordtide.command(help=f"Train a space for each period. KIND is auto, {', '.join(KINDS)}.")
@project_argument
@click.argument("kind")
@_training_options
def train(project: Path, kind: str, where: Sequence[str], settings: Sequence[str], **options: Any) -> None:
    options |= {"where": conditions(where), "settings": given_settings(settings)}
    with progress_bar() as progress:
        model = Project(project).train(kind, progress=progress, **options)
    _tell_of_model(model)


@wordtide.command("train-grid")
@project_argument
@click.argument("kinds", metavar="[KIND]...", nargs=-1)
@click.option("--window", metavar="N", multiple=True, help="Train each model with this window; may be repeated.")
@click.option("--preset", metavar="P", help=f"In the place of kinds: {', '.join(PRESETS)}.")
@_training_options
def train_grid(project: Path, kinds: Sequence[str], window: Sequence[str], **options: Any) -> None:
    """Train several models in one go. Default: every kind that suits the corpus, with windows of 5 and 10."""
    options |= {"where": conditions(options["where"]), "settings": given_settings(options["settings"])}
    with progress_bar() as progress:
        models = Project(project).train_grid(listed(kinds), windows=listed(window), progress=progress, **options)
    for model in models:
        _tell_of_model(model)


@wordtide.command()
@project_argument
@click.argument("word")
@model_option
@click.option("--period", metavar="P", help="A period's name, or a year in it. Default: the word's last.")
@click.option("-k", default=15, show_default=True, help="How many neighbours.")
@click.option("--min-count", metavar="N", default=0, help="Only neighbours that occur this often.")
@click.option("--part-of-speech", metavar="POS", multiple=True, help="Only nouns, say; may be repeated.")
def neighbours(project: Path, word: str, model: str | None, part_of_speech: Sequence[str], **options: Any) -> None:
    """List the words that keep the most similar company."""
    stored = Project(project).model(model)
    table = stored.neighbours(word, parts_of_speech=listed(part_of_speech) or (), details=True, **options)
    (found,), index = stored.locate([word], options["period"])
    if len(stored.data.periods) > 1 or found != word:
        click.echo(f"Neighbours of “{found}” in {stored.data.periods[index].name}.", err=True)
    if caveat := stored.explorer.caveat(found, index):
        click.echo(caveat, err=True)
    print_table(table)
