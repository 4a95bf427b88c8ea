"""Commands that import, revise and list corpora."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from wordtide.api import Project, opened_or_created
from wordtide.cli.base import wordtide
from wordtide.cli.options import (
    PATH,
    corpus_option,
    name_option,
    parse_assignments,
    paths_argument,
    project_argument,
    set_option,
)
from wordtide.cli.output import print_notes, print_saved, print_table, progress_bar
from wordtide.corpus.dates.doubts import suggested_dates
from wordtide.corpus.derived_columns.groups import GroupRule, Member
from wordtide.corpus.health.recurring import recurring_lines
from wordtide.corpus.importing.preview import guess_stored_language
from wordtide.corpus.importing.settings import ADD_SETTINGS, IMPORT_SETTINGS, JOIN_SETTINGS
from wordtide.corpus.report_lines import Finding, sort_by_severity
from wordtide.corpus.word_settings import WORD_SETTINGS
from wordtide.corpus.words.languages import languages
from wordtide.errors import WordtideError
from wordtide.results.corpus.column_operations import save_column_rule
from wordtide.results.corpus.column_rules import applied_rules
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.table import Table
from wordtide.wording import plural

phrases_option = click.option("--phrases", metavar="FILE", type=PATH, help="Phrases to count as words, one on a line.")
treebank_option = click.option("--treebank", metavar="NAME", help="A corpus of the project to learn lemmas from.")
metadata_option = click.option("--metadata", metavar="TABLE", type=PATH, help="Dates and descriptions of files.")


def _print_saved_corpus(corpus: StoredCorpus) -> None:
    documents = corpus.data.documents
    print_saved(corpus, f"{plural(len(documents), 'document')}, {plural(sum(d.tokens for d in documents), 'word')}")


@wordtide.command("import")
@project_argument
@paths_argument
@name_option
@metadata_option
@click.option("--language", metavar="CODE", help=f"Lemmatise, and drop function words: {', '.join(languages())}.")
@click.option("--stopwords", metavar="FILE", type=PATH, help="Words to leave out, one on a line.")
@phrases_option
@treebank_option
@set_option(IMPORT_SETTINGS)
def import_texts(project: Path, paths: Sequence[Path], **options: Any) -> None:
    """Import texts, treebanks or editions, from files, folders or archives. The first import creates PROJECT."""
    with opened_or_created(project) as opened, progress_bar() as progress:
        corpus = opened.import_texts(paths, progress=progress, **options)
    _print_saved_corpus(corpus)
    if not options["language"] and (code := guess_stored_language(corpus.data.store)):
        advice = f"To use its word rules, run “prepare --language {code}”."
        print_notes(f"The texts seem to be in {languages()[code].name}. {advice}")


@wordtide.command()
@project_argument
@paths_argument
@corpus_option
@metadata_option
@set_option(ADD_SETTINGS)
def add(project: Path, paths: Sequence[Path], **options: Any) -> None:
    """Add more texts to a corpus, as its next revision. Its earlier files are not read again."""
    with progress_bar() as progress:
        corpus = Project(project).add_texts(paths, progress=progress, **options)
    _print_saved_corpus(corpus)


@wordtide.command()
@project_argument
@paths_argument
@corpus_option
def read_morphology(project: Path, paths: Sequence[Path], **options: Any) -> None:
    """Give a corpus that an older release imported the morphology of its files, as its next revision."""
    with progress_bar() as progress:
        corpus = Project(project).read_morphology(paths, progress=progress, **options)
    _print_saved_corpus(corpus)


@wordtide.command()
@project_argument
@corpus_option
@click.option("--language", metavar="CODE", help=f"Whose word rules to use: {', '.join(languages())} or none.")
@click.option("--stopwords", metavar="FILE", type=PATH, help="Words to leave out. It replaces your earlier list.")
@phrases_option
@treebank_option
@click.option("--correct", metavar="WRONG=RIGHT", multiple=True, help="Count one word as another, everywhere.")
@click.option("--merge-look-alikes", is_flag=True, help="Correct every look-alike word in the health report.")
@click.option("--merge-spellings", is_flag=True, help="Merge every variant spelling, even those kept apart before.")
@click.option("--keep-apart", metavar="SPELLING", multiple=True, help="Undo the merging of a spelling or a word.")
@click.option("--drop-recurring-lines", is_flag=True, help="Leave out every recurring line in the health report.")
@set_option(WORD_SETTINGS)
def prepare(project: Path, correct: Sequence[str], **options: Any) -> None:
    """Change what counts as a word (lemmas, stop words, spellings), without reading the files again."""
    opened = Project(project)
    current = opened.corpus(options["corpus"])
    corrections = current.look_alikes() if options.pop("merge_look_alikes") else {}
    if options.pop("merge_spellings"):
        options["settings"]["merge_spellings"] = True
    else:
        options["keep_apart"] = [*current.data.rules.kept_apart, *options["keep_apart"]]
    if options.pop("drop_recurring_lines"):
        recurring = (line for each in recurring_lines(current.data) for line in each.lines)
        options["left_out_lines"] = [*current.data.rules.left_out_lines, *recurring]
    corrections |= dict(parse_assignments(correct, "--correct"))
    with progress_bar() as progress:
        corpus = opened.prepare_words(corrections=corrections, progress=progress, **options)
    _print_saved_corpus(corpus)


@wordtide.command()
@project_argument
@click.argument("word", required=False)
@corpus_option
@click.option("--use", metavar="ID=LEMMA", multiple=True, help="Correct one use, by its id in a table of uses.")
@click.option("--form", metavar="FORM=LEMMA", multiple=True, help="Correct every use of a form.")
@click.option("--lemma", metavar="WRONG=LEMMA", multiple=True, help="Correct every use of a lemma.")
@click.option("--unknown", is_flag=True, help="List the forms that the lemmatiser did not know.")
def lemmas(project: Path, word: str | None, corpus: str | None, unknown: bool, **typed: Sequence[str]) -> None:
    """Correct lemmas; nothing after the equals sign undoes that. Then list the corrections, or the forms of WORD."""
    opened = Project(project)
    uses, forms, words = (dict(parse_assignments(typed[kind], f"--{kind}")) for kind in ("use", "form", "lemma"))
    if not all(map(str.isdecimal, uses)):
        raise WordtideError("--use takes a use's id, which is a number, like --use 1204=lego.")
    if uses or forms or words:
        by_id = {int(use): lemma for use, lemma in uses.items()}
        with progress_bar() as progress:
            opened.correct_lemmas(uses=by_id, forms=forms, lemmas=words, corpus=corpus, progress=progress)
    stored = opened.corpus(corpus)
    if unknown:
        print_table(stored.unknown_forms())
    else:
        print_table(stored.forms(word) if word else stored.lemma_corrections())


@wordtide.command()
@project_argument
@corpus_option
@metadata_option
@click.option("--date", metavar="DOCUMENT=DATE", multiple=True, help="Date a document.")
@click.option("--split", metavar="DOCUMENT", multiple=True, help="Split a document at its books or headings.")
@click.option("--leave-out", metavar="DOCUMENT", multiple=True, help="Drop a document from the corpus.")
@click.option("--mend-dates", is_flag=True, help="Replace each doubtful date as “health” suggests, or remove it.")
@set_option(JOIN_SETTINGS)
def edit(project: Path, date: Sequence[str], mend_dates: bool, **options: Any) -> None:
    """Date, describe, split or drop documents, without reading the files again."""
    opened = Project(project)
    suggested = suggested_dates(opened.corpus(options["corpus"]).findings()) if mend_dates else {}
    dates = {name: str(years or "") for name, years in suggested.items()} | dict(parse_assignments(date, "--date"))
    edits = {document: {"date": value} for document, value in dates.items()}
    with progress_bar() as progress:
        corpus = opened.edit_documents(edits, progress=progress, **options)
    _print_saved_corpus(corpus)


@wordtide.command()
@project_argument
@click.argument("column", required=False)
@corpus_option
@click.option("--of", "source", metavar="COLUMN", default="", help="The column whose values are grouped, or followed.")
@click.option("--member", metavar="GROUP=VALUE[@YEARS]", multiple=True, help="Put a value in a group; may be repeated.")
@click.option("--rest", metavar="GROUP", default="", help="The group of all other values. Default: leave them out.")
@click.option("--keep-rest", is_flag=True, help="Let all other values stay as they are.")
@click.option(
    "--name-part", metavar="N", type=int, help="Fill COLUMN from part N of the files' names; -1 is the folder."
)
@click.option("--remove", is_flag=True, help="Remove the groups of COLUMN, or what was filled in.")
@click.option("--undo", is_flag=True, help="Undo the last change.")
def groups(project: Path, column: str | None, corpus: str | None, source: str, **options: Any) -> None:
    """Make a COLUMN of named groups, or fill one from the files' names. Then list all that were so made."""
    opened = Project(project)
    members = tuple(
        Member(group, *(text.rsplit("@", 1) if "@" in text else (text, "")))
        for group, text in parse_assignments(options["member"], "--member")
    )
    actions = [bool(members), options["name_part"] is not None, options["remove"], options["undo"]]
    if sum(actions) > 1 or any(actions[:3]) != bool(column) or (members and not source):
        raise WordtideError("Give a COLUMN with --of and --member, with --name-part or with --remove; or only --undo.")
    with progress_bar() as progress:
        if column and members:
            rule = GroupRule(column, source, members, options["rest"], options["keep_rest"])
            save_column_rule(opened, rule, corpus=corpus, progress=progress)
        elif column and options["remove"]:
            opened.remove_column_rule(column, corpus=corpus, progress=progress)
        elif column:
            opened.fill_column(column, options["name_part"], written_as=source, corpus=corpus, progress=progress)
        elif options["undo"]:
            opened.undo_column_rule(corpus=corpus, progress=progress)
    rules = applied_rules(opened.corpus(corpus)).values()
    print_table(Table(("column", "rule"), [(rule.column, rule.describe()) for rule in rules]))


def _add_listing(name: str, make_table: Callable[[StoredCorpus], Table], help: str) -> None:
    """Add a command that only prints one of a corpus's tables."""

    @wordtide.command(name, help=help)
    @project_argument
    @corpus_option
    def listing(project: Path, corpus: str | None) -> None:
        print_table(make_table(Project(project).corpus(corpus)))


def _health_by_severity(corpus: StoredCorpus) -> Table:
    return Table(Finding._fields, sort_by_severity(map(Finding._make, corpus.health().rows)))


_add_listing("documents", StoredCorpus.documents, "List the documents with their dates. Years BCE are negative.")
_add_listing("words", StoredCorpus.words, "List the words, most frequent first.")
_add_listing("variants", StoredCorpus.variants, "List the variant spellings, and whether each is merged.")
_add_listing("report", StoredCorpus.report, "List what the import skipped, could not date, or had to decide.")
_add_listing("health", _health_by_severity, "List likely faults, worst first: repeats, dates, spellings and poor OCR.")


@wordtide.command()
@project_argument
@click.argument("spec", required=False)
@corpus_option
def periods(project: Path, spec: str | None, corpus: str | None) -> None:
    """List the corpus's named periods. With SPEC, such as every:10 or cuts:1914,1945, set them first."""
    stored = Project(project).corpus(corpus)
    if spec is not None:
        stored.name_periods(spec)
    print_table(stored.periods())


@wordtide.command()
@project_argument
@click.argument("query")
@corpus_option
@click.option("--full", is_flag=True, help="Add each use's id, its date and its document's columns.")
def search(project: Path, query: str, corpus: str | None, full: bool) -> None:
    """List the passages that match QUERY: a word or a phrase, with * for any letters and ? for one."""
    stored = Project(project).corpus(corpus)
    concordance = stored.concordance(query)
    print_table(concordance.full_table() if full else concordance.table())
    if sentence := stored.definitions.other_accents(query).sentence():
        print_notes(f"{sentence} Join spellings with OR to list them all.")
