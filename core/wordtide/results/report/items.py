"""The items that a scholar may tick for the report, beside the notes and the pins, which are always in it.

To add a kind of item, write a function that yields `ReportItem`s, and list it in `ITEM_KINDS`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from wordtide.errors import WordtideError
from wordtide.project.legacy.report import began_before_ticks
from wordtide.project.notebook import GENERAL
from wordtide.project.result import Result
from wordtide.project.store import Store
from wordtide.project.word_sets import WordSet, saved_views, word_sets
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.entry.export import report_key
from wordtide.results.lineage import lineage_for_word
from wordtide.results.manuscript.model import Block, Heading, TableBlock, block_quotation
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.ranking.word_summary import summarise_word, word_statistics
from wordtide.results.report import result_tables, senses_and_views
from wordtide.results.report.content import Content, cautions, footnoted
from wordtide.wording import join_and

_PASSAGES_PER_SIDE = 3


class ReportItem(NamedTuple):
    """Something that the report holds if it is ticked. Listing items must be quick, so its content is made later."""

    key: str
    """Its name in the journal, which must not change."""
    title: str
    """The text beside its check box."""
    content: Callable[[], Content]
    word: str = GENERAL
    """The word in whose section it stands. Items of no word follow the last section."""
    comes_with_star: bool = False
    """Whether starring its word ticks it."""
    is_typed: bool = False
    """Whether it is the scholar's own work, such as senses, and not something computed."""


def _findings(project: Store) -> Iterator[ReportItem]:
    for entry in project.notebook.entries():
        if ranking := _ranking_for(project, entry.result_id, entry.word):
            title = f"How it changed, according to “{ranking.name}”"
            content = partial(_finding, ranking, entry.word)
            yield ReportItem(f"finding {entry.word}", title, content, entry.word, comes_with_star=True)
            if ranking.corpus:
                content = partial(_contexts_and_passages, ranking, entry.word)
                title = "The contexts that differ, and typical passages"
                yield ReportItem(f"contexts {entry.word}", title, content, entry.word)


def _ranking_for(project: Store, result_id: str | None, word: str) -> StoredRanking | None:
    """Return the ranking that a word's page showed where the word was noted, if the word is in it."""
    with suppress(WordtideError):  # a damaged result's own page says so
        if result_id and (result := project.find(result_id)):
            ranking = lineage_for_word(result).ranking
            return ranking if ranking and word in ranking.data.row_of else None
    return None


def _finding(ranking: StoredRanking, word: str) -> Content:
    statistics = f"In the ranking “{ranking.name}”: {'; '.join(word_statistics(ranking, word))}."
    return Content([footnoted(summarise_word(ranking, word), statistics), *cautions(ranking.warnings(word))], [ranking])


def _contexts_and_passages(ranking: StoredRanking, word: str) -> Content:
    shift = ranking.histories.shift(word)
    blocks: list[Block] = []
    if contexts := shift.contexts():
        rows = [
            (row["context"], row["change"], f"{row['share_before']:.1%}", f"{row['share_after']:.1%}")
            for row in contexts
        ]
        caption = f"The share of the uses of “{word}” that have each context."
        blocks.append(TableBlock(("Context", "Change", *shift.names), rows, caption))
    for name, passages in zip(shift.names, (shift.before, shift.after), strict=True):
        blocks += [Heading(f"{name}: typical passages", 2), *map(block_quotation, passages[:_PASSAGES_PER_SIDE])]
    return Content(blocks, [ranking])


def _senses(project: Store) -> Iterator[ReportItem]:
    corpora = project.current(StoredCorpus)
    for corpus in corpora:
        where = f" in “{corpus.name}”" if len(corpora) > 1 else ""
        for word, typed in senses_and_views.words_with_senses(corpus).items():
            content = partial(senses_and_views.senses_content, corpus, typed)
            key = f"senses {corpus.revisions()[0].id} {word}"
            yield ReportItem(
                key, f"Its senses and their shares{where}", content, word, comes_with_star=True, is_typed=True
            )
            content = partial(senses_and_views.entry_content, corpus, typed)
            yield ReportItem(
                report_key(corpus, word), f"Its entry{where}, with quotations and a timeline", content, word
            )


def _word_sets(project: Store) -> Iterator[ReportItem]:
    for each in word_sets(project.journal):
        yield ReportItem(f"set {each.name}", f"The word set “{each.name}”", partial(_word_set, each), is_typed=True)


def _word_set(word_set: WordSet) -> Content:
    members = join_and(word_set.words) or "no words yet"
    return Content([], method_paragraphs=[f"The word set “{word_set.name}” consists of {members}."])


def _views(project: Store) -> Iterator[ReportItem]:
    for name, state in saved_views(project.journal).items():
        content = partial(senses_and_views.view_content, project, name, state)
        yield ReportItem(f"view {name}", f"The saved view “{name}”", content, is_typed=True)


def _results(project: Store) -> Iterator[ReportItem]:
    newest = [each for each in project.current(Result) if each.newest is each]
    for result in result_tables.in_report_order(newest):
        yield ReportItem(f"result {result.id}", result_tables.heading_of(result), partial(_result, result))


def _result(result: Result) -> Content:
    blocks = result_tables.tables_of(result)
    heading = [Heading(result_tables.heading_of(result))] if blocks else []
    return Content([*heading, *blocks], [result])


ITEM_KINDS: list[Callable[[Store], Iterable[ReportItem]]] = [_findings, _senses, _word_sets, _views, _results]


def report_items(project: Store) -> list[tuple[ReportItem, bool]]:
    """Return every item that the report could hold, with whether it is ticked."""
    ticks = project.notebook.ticks()
    starred = {each.word for each in project.notebook.entries() if each.starred}
    keeps_all_typed = began_before_ticks(each.recipe for each in project.all(Result))

    def is_ticked(item: ReportItem) -> bool:
        by_default = (item.comes_with_star and item.word in starred) or (item.is_typed and keeps_all_typed)
        return ticks.get(item.key.casefold(), by_default)

    return [(item, is_ticked(item)) for kind in ITEM_KINDS for item in kind(project)]
