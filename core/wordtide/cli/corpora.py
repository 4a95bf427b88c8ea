"""Commands that import, revise and list corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from wordtide.api import Project, opened_or_created
from wordtide.cli.base import (
    PATH,
    assignments,
    corpus_option,
    given_settings,
    name_option,
    phrases_option,
    print_table,
    progress_bar,
    project_argument,
    set_option,
    tell,
    wordtide,
)
from wordtide.corpus.importing.settings import IMPORT_SETTINGS, TABLE_SETTINGS
from wordtide.corpus.word_settings import WORD_SETTINGS
from wordtide.corpus.words.languages import languages
from wordtide.errors import counted
from wordtide.results.corpus.stored import StoredCorpus


def _tell_of_corpus(corpus: StoredCorpus) -> None:
    documents = corpus.data.documents
    tell(corpus, f"{counted(len(documents), 'document')}, {counted(sum(d.tokens for d in documents), 'word')}")


@wordtide.command("import")
@project_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@name_option
@click.option("--metadata", metavar="TABLE", type=PATH, help="A CSV, TSV or Excel table of files and dates.")
@click.option("--language", metavar="CODE", help=f"Lemmatise, and drop function words: {', '.join(languages())}.")
@click.option("--stopwords", metavar="FILE", type=PATH, help="Words to leave out, one on a line.")
@phrases_option
@set_option(IMPORT_SETTINGS)
def import_texts(project: Path, paths: Sequence[Path], settings: Sequence[str], **options: Any) -> None:
    """Import texts, treebanks or editions, from files, folders or archives. The first import creates PROJECT."""
    with opened_or_created(project) as opened, progress_bar() as progress:
        corpus = opened.import_texts(paths, settings=given_settings(settings), progress=progress, **options)
    _tell_of_corpus(corpus)


@wordtide.command()
@project_argument
@corpus_option
@click.option("--language", metavar="CODE", help=f"A preset: {', '.join(languages())}; or none.")
@click.option("--stopwords", metavar="FILE", type=PATH, help="Words to leave out, in the place of your earlier list.")
@phrases_option
@click.option("--correct", metavar="WRONG=RIGHT", multiple=True, help="Count one word as another, everywhere.")
@click.option("--merge-look-alikes", is_flag=True, help="Correct every look-alike word in the health report.")
@set_option(WORD_SETTINGS)
def prepare(
    project: Path, correct: Sequence[str], merge_look_alikes: bool, settings: Sequence[str], **options: Any
) -> None:
    """Change what counts as a word, without reading the files again."""
    opened = Project(project)
    corrections = opened.corpus(options["corpus"]).look_alikes() if merge_look_alikes else {}
    corrections |= dict(assignments(correct, "--correct"))
    with progress_bar() as progress:
        corpus = opened.prepare_words(
            corrections=corrections, settings=given_settings(settings), progress=progress, **options
        )
    _tell_of_corpus(corpus)


@wordtide.command()
@project_argument
@corpus_option
@click.option("--metadata", metavar="TABLE", type=PATH, help="A table or catalogue of dates and descriptions.")
@click.option("--date", metavar="DOCUMENT=DATE", multiple=True, help="Date a document.")
@click.option("--split", metavar="DOCUMENT", multiple=True, help="Split a document at its books or headings.")
@click.option("--leave-out", metavar="DOCUMENT", multiple=True, help="Drop a document from the corpus.")
@set_option(TABLE_SETTINGS)
def edit(project: Path, date: Sequence[str], settings: Sequence[str], **options: Any) -> None:
    """Date, describe, split or drop documents, without reading the files again."""
    dates = {document: {"date": value} for document, value in assignments(date, "--date")}
    with progress_bar() as progress:
        corpus = Project(project).edit_documents(dates, settings=given_settings(settings), progress=progress, **options)
    _tell_of_corpus(corpus)


@wordtide.command()
@project_argument
@corpus_option
def documents(project: Path, corpus: str | None) -> None:
    """List the documents with their dates. BCE is negative."""
    print_table(Project(project).corpus(corpus).documents())


@wordtide.command()
@project_argument
@corpus_option
def words(project: Path, corpus: str | None) -> None:
    """List the words, most frequent first."""
    print_table(Project(project).corpus(corpus).words())


@wordtide.command()
@project_argument
@corpus_option
def report(project: Path, corpus: str | None) -> None:
    """List what the import skipped, could not date, or had to decide."""
    print_table(Project(project).corpus(corpus).report())


@wordtide.command()
@project_argument
@corpus_option
def health(project: Path, corpus: str | None) -> None:
    """List the report, and what looks wrong: repeated texts, look-alike words, poor OCR, uneven periods."""
    print_table(Project(project).corpus(corpus).health())


@wordtide.command()
@project_argument
@click.argument("query")
@corpus_option
def search(project: Path, query: str, corpus: str | None) -> None:
    """List the passages with a word or words. * stands for any letters, and ? for one."""
    print_table(Project(project).corpus(corpus).search(query))
