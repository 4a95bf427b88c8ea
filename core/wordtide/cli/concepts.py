"""Commands that count and compare words by period and group. They need only a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from wordtide.api import Project
from wordtide.cli.base import wordtide
from wordtide.cli.options import (
    combine,
    conditions_option,
    corpus_option,
    project_argument,
    scope_options,
    where_option,
)
from wordtide.cli.output import print_notes, print_table, progress_bar
from wordtide.concepts.axes import axis, similarity
from wordtide.concepts.collocates import DEFAULT_WINDOW_TOKENS, SIDES, collocates
from wordtide.concepts.contrasts import Contrast, contrast
from wordtide.concepts.curves import Curves
from wordtide.concepts.differences import differences
from wordtide.concepts.frequency import frequency
from wordtide.concepts.grammar.profile import Profile
from wordtide.concepts.keywords import keywords
from wordtide.concepts.rivals.of_query import TOO_FEW_DATES, competition_in, rivals_table
from wordtide.concepts.spread import spread
from wordtide.corpus.partition import FINE, Partition, Where
from wordtide.corpus.search.query import resolve_subject
from wordtide.corpus.search.syntax import split_list
from wordtide.project.word_sets import save_word_set, word_set, word_sets
from wordtide.results.corpus.passage_sets.searching import search
from wordtide.results.corpus.query_notes import query_notes
from wordtide.results.corpus.user_definitions import Definitions
from wordtide.table import Table

queries_argument = click.argument("queries", metavar="QUERY...", nargs=-1, required=True)
smoothing_option = click.option("--smoothing", metavar="N", default=0, help="Pool N periods on either side of each.")
contrast_options = combine(
    corpus_option,
    where_option,
    conditions_option("--against", "The documents to compare with. Default: all the rest."),
    click.option("--periods", metavar="SPEC", help="Periods to compare within, or “none”. Default: short ones."),
)
min_count_option = click.option("--min-count", metavar="N", default=1, help="Leave out words with fewer uses.")


def _open_scope(
    project: Path,
    default_periods: str | None,
    corpus: str | None,
    by: str | None,
    periods: str | None,
    where: Where,
    spread: bool = True,
) -> tuple[Definitions, Partition]:
    """Return a corpus's definitions, and its partition by the options of `scope_options`."""
    definitions = Project(project).corpus(corpus).definitions
    partition = definitions.partition(periods or default_periods, by, where, spread)
    print_notes(*partition.notes)
    return definitions, partition


def _print_curves(definitions: Definitions, curves: Curves, *other_queries: str) -> None:
    print_notes(*curves.notes, *query_notes(definitions, [*other_queries, *curves.hits]))
    print_table(curves.table())


@wordtide.command("frequency")
@project_argument
@queries_argument
@scope_options
@smoothing_option
def list_frequencies(project: Path, queries: Sequence[str], smoothing: int, **scope: Any) -> None:
    """Count the uses of each QUERY by year, with 95% intervals that allow for differences between documents."""
    definitions, partition = _open_scope(project, FINE, **scope)
    _print_curves(definitions, frequency(definitions.find_each(queries), partition, smoothing))


@wordtide.command("rivals")
@project_argument
@click.argument("query")
@scope_options
def list_rivals(project: Path, query: str, **scope: Any) -> None:
    """List the words and phrases that could stand in the place of QUERY, and when one replaced the other."""
    definitions, partition = _open_scope(project, FINE, **scope)
    table = rivals_table(*resolve_subject(partition.corpus, query, definitions), partition)
    print_notes(*query_notes(definitions, [query]), *([] if competition_in(partition) else [TOO_FEW_DATES]))
    print_table(table)


@wordtide.command("spread")
@project_argument
@click.argument("query")
@corpus_option
@click.option("--by", metavar="COLUMN", required=True, help="The column of those who speak, such as country or author.")
@where_option
@click.option("--all", "with_all", is_flag=True, help="List also those that never use it.")
@click.option("--uptake", is_flag=True, help="Count instead how many have taken it up in each period.")
@click.option("--periods", metavar="SPEC", help="The periods for --uptake. Default: as fine as the dates.")
def list_first_uses(project: Path, query: str, corpus: str | None, by: str, where: Where, **table_options: Any) -> None:
    """List the first use of QUERY by each value of a column, the earliest first."""
    stored = Project(project).corpus(corpus)
    definitions = stored.definitions
    result = spread(stored.data, definitions.find(query), by, where)
    print_notes(result.summary(), *result.notes, *query_notes(definitions, [query]))
    if table_options["uptake"]:
        print_table(result.uptake(definitions.resolve_periods(table_options["periods"])).table())
    else:
        print_table(result.table(definitions.citation_pattern, table_options["with_all"]))


@wordtide.command("similar-passages")
@project_argument
@click.argument("uses", metavar="USE...", nargs=-1, type=int)
@scope_options
@click.option("--marked", metavar="NAME", help="Learn also from the passages that are marked in this set.")
@click.option("--other-words", is_flag=True, help="Leave out the passages that have the examples' key words.")
@click.option("--without", metavar="QUERY", multiple=True, help="Leave out the passages with this; may be repeated.")
def list_similar_passages(
    project: Path, uses: Sequence[int], marked: str | None, other_words: bool, without: Sequence[str], **scope: Any
) -> None:
    """List the passages most like those around each USE, which is an id such as “search --full” lists."""
    definitions, partition = _open_scope(project, None, **scope, spread=False)
    sets = definitions.passage_sets
    found, notes = search(sets, definitions, partition, uses, marked, other_words, ",".join(without))
    print_notes(*notes)
    print_table(found.table())


@wordtide.command("mark-passages")
@project_argument
@click.argument("name", required=False)
@corpus_option
@click.option("--right", metavar="USE", type=int, multiple=True, help="A passage that belongs; may be repeated.")
@click.option("--wrong", metavar="USE", type=int, multiple=True, help="A passage that does not.")
@click.option("--unmark", "unmarked", metavar="USE", type=int, multiple=True, help="Take a mark back.")
def mark_passages(project: Path, name: str | None, corpus: str | None, **uses: Sequence[int]) -> None:
    """Mark passages in a set, which any query can use as passages:NAME. Without uses, list the marks."""
    stored = Project(project).corpus(corpus)
    is_marking = any(uses.values())
    if is_marking:
        stored.mark_passages(name or "", **uses)
    is_emptied = is_marking and not stored.definitions.passage_sets.get(name or "")
    print_table(stored.marked_passages(None if is_emptied else name))


@wordtide.command("collocates")
@project_argument
@click.argument("query")
@scope_options
@click.option("--window", metavar="N", default=DEFAULT_WINDOW_TOKENS, show_default=True, help="Words on each side.")
@click.option("--side", type=click.Choice(list(SIDES), case_sensitive=False), default="both", help="Where to look.")
@min_count_option
def list_collocates(project: Path, query: str, window: int, side: str, min_count: int, **scope: Any) -> None:
    """List the words that occur near a query, the most strongly associated first."""
    definitions, partition = _open_scope(project, None, **scope)
    (uses,) = definitions.find_each([query]).values()
    result = collocates(uses, partition, window, side, min_count)
    notes = query_notes(definitions, [query]) if len(result.hits) else [f"“{query}” does not occur here."]
    print_notes(*notes)
    print_table(result.table)


@wordtide.command("grammar")
@project_argument
@click.argument("query")
@scope_options
@click.option("--feature", "features", metavar="NAME", multiple=True, help="Only this: form, Voice, '>obj' and so on.")
def list_grammar(project: Path, query: str, features: Sequence[str], **scope: Any) -> None:
    """Count a query's forms, features and partners in the trees, with 95% intervals that allow for its sources."""
    definitions, partition = _open_scope(project, None, **scope, spread=False)
    profile = Profile({query: definitions.uses(query)}, partition)
    notes = query_notes(definitions, [query]) if len(profile.hits) else [f"“{query}” does not occur here."]
    print_notes(*notes)
    print_table(profile.table(features))


def _open_contrast(project: Path, corpus: str | None, where: Where, against: Where, periods: str | None) -> Contrast:
    groups = contrast(Project(project).corpus(corpus).data, where, against, periods)
    print_notes(groups.describe(), *groups.notes)
    return groups


@wordtide.command("keywords")
@project_argument
@contrast_options
@min_count_option
def list_keywords(project: Path, min_count: int, **options: Any) -> None:
    """List the words that the documents of --where use more, or less, than others."""
    print_table(keywords(_open_contrast(project, **options), min_count))


@wordtide.command("differences")
@project_argument
@contrast_options
def list_differences(project: Path, **options: Any) -> None:
    """Rank the words that the documents of --where use most differently from others, and date the divergence."""
    groups = _open_contrast(project, **options)
    with progress_bar() as progress:
        result = differences(groups, progress)
    print_table(result.table)


@wordtide.command("axis")
@project_argument
@queries_argument
@click.option("--from", "start", metavar="WORDS", multiple=True, required=True, help="One pole: a,b,c or set:NAME.")
@click.option("--to", "end", metavar="WORDS", multiple=True, required=True, help="The other pole.")
@scope_options
@smoothing_option
def place_on_axis(
    project: Path, queries: Sequence[str], start: Sequence[str], end: Sequence[str], smoothing: int, **scope: Any
) -> None:
    """Place each QUERY on a scale between two lists of words, by year: --from is at -1, and --to at 1."""
    definitions, partition = _open_scope(project, FINE, **scope)
    start_words = definitions.members(",".join(start))
    end_words = definitions.members(",".join(end))
    result = axis(definitions.find_each(queries), start_words, end_words, partition, smoothing)
    print_notes(result.verdict)
    _print_curves(definitions, result.curves, *split_list(",".join([*start, *end])))


@wordtide.command("similarity")
@project_argument
@click.argument("query")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
@scope_options
@smoothing_option
def compare_uses(project: Path, query: str, others: Sequence[str], smoothing: int, **scope: Any) -> None:
    """Measure, by year, how similar the uses of QUERY are to those of each OTHER query."""
    definitions, partition = _open_scope(project, FINE, **scope)
    (uses,) = definitions.find_each([query]).values()
    _print_curves(definitions, similarity(uses, definitions.find_each(others), partition, smoothing), query)


@wordtide.command("word-set")
@project_argument
@click.argument("name", required=False)
@click.argument("words", nargs=-1)
def edit_word_sets(project: Path, name: str | None, words: Sequence[str]) -> None:
    """Save WORDS as a set, which any query can use as set:NAME. Without words, list the sets."""
    journal = Project(project).journal
    if name and words:
        save_word_set(journal, name, ",".join(words))
    sets = [word_set(journal, name)] if name else word_sets(journal)
    print_table(Table(("set", "word"), [(each.name, word) for each in sets for word in each.words]))
