"""A word's passages and contexts on the two sides of a change: side 0 is before it, and side 1 after.

Without dates, side 1 is one group, and side 0 is the rest.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Signal

from wordtide import StoredCorpus, StoredRanking, Table
from wordtide.change.from_uses.detection.change_points import ChangePoint
from wordtide.change.from_uses.explanation.before_and_after import Shift
from wordtide.corpus.search import passage
from wordtide.corpus.search.concordance import Concordance, quote
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.quotation import Quotation
from wordtide.results.ranking.grammar_history import GrammarHistory
from wordtide.uses.contexts import WINDOW
from wordtide.uses.timeline import Timeline
from wordtide.uses.typical_contexts import TypicalContext
from wordtide_app.pages.reading.document import DocumentDialog
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import dropdown, label
from wordtide_app.widgets.excerpts import Excerpts
from wordtide_app.widgets.layouts import column, panel, row, split_panes
from wordtide_app.widgets.lazy_view import LazyView
from wordtide_app.widgets.pinning import pin
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column

_SHARE_HELP = (
    f"The share of the word's uses that have this context within {WINDOW} words, on the one side and on the other."
)
_ITEMS_PER_SIDE = 8


class _Comparison(NamedTuple):
    """What is shown of two sides. Each list has the earlier one first."""

    headings: list[str]
    passages: list[list[Quotation]]
    uses: list[Hits]
    shift: Shift | None = None


def _around_a_change(
    corpus: StoredCorpus, ranking: StoredRanking, word: str, point: ChangePoint | int | None
) -> _Comparison:
    """Return the two sides of a change point, or of the period with this number. By default, of the ranking's own."""
    histories = ranking.histories
    sides = histories.sides_of_period(point) if isinstance(point, int) else histories.sides(word, point)
    shift = histories.shift(word, sides)
    pattern = corpus.definitions.citation_pattern
    passages = [[each._replace(pattern=pattern) for each in side] for side in (shift.before, shift.after)]
    hits = histories.hits(word)
    uses = [hits[hits.starts.searchsorted(ids)] for ids in np.split(np.array(shift.uses), [len(shift.before)])]
    return _Comparison(list(shift.names), passages, uses, shift)


def _around_a_change_of_grammar(corpus: StoredCorpus, history: GrammarHistory, timeline: Timeline) -> _Comparison:
    """Return, from each side, uses that are as that side typically has them in the indicator that shifted most."""
    before, after = history.side_masks
    headings = list(history.sides.names(timeline))
    if history.indicators:
        has_it = history.masks[0]
        is_gain = has_it[after].sum() * before.sum() > has_it[before].sum() * after.sum()
        before = before & (has_it != is_gain)
        after = after & (has_it == is_gain)
        headings[int(is_gain)] += f": {history.indicators[0].name}"
    rows = (np.flatnonzero(side) for side in (before, after))
    uses = [history.hits[each[:: 1 + len(each) // _ITEMS_PER_SIDE]] for each in rows]
    return _Comparison(headings, [_quotations(corpus, side) for side in uses], uses)


def _quotations(corpus: StoredCorpus, uses: Hits) -> list[Quotation]:
    pattern = corpus.definitions.citation_pattern
    pairs = zip(uses.starts.tolist(), uses.lengths.tolist(), strict=True)
    return [quote(corpus.data, start, length, pattern) for start, length in pairs]


def _own_point_title(ranking: StoredRanking, row: int) -> str:
    """Return the title of the period or the group in which the ranking says that a word changed most."""
    return f"Its shift of {ranking.data.when(row)}" if ranking.data.is_dated else "Where it differs most"


def _first_and_last(corpus: StoredCorpus, query: str) -> _Comparison:
    """Return the earliest and the latest uses of a word or a query that is in no ranking."""
    data = corpus.data
    hits = corpus.definitions.uses(query)
    documents, rows = Concordance(data, hits).places()
    is_dated = np.array([each.years is not None for each in data.documents])[documents]
    headings = ["The first uses", "The last uses"]
    if is_dated.any():
        documents, rows = documents[is_dated], rows[is_dated]
        headings = ["The earliest uses", "The latest uses"]
        if data.sorting_years[documents[0]] == data.sorting_years[documents[-1]]:
            date = passage.date_label(data.documents[documents[0]].years)
            headings = [f"Uses of {date}", "More of the same date"]
    earlier, later = np.array_split(rows, 2)
    uses = [hits[earlier[:_ITEMS_PER_SIDE]], hits[later[::-1][:_ITEMS_PER_SIDE]]]
    return _Comparison(headings, [_quotations(corpus, side) for side in uses], uses)


class BeforeAfterView(LazyView):
    """Passages from before and after a change point, and if it is `wide` the contexts that were lost and gained."""

    word_chosen = Signal(str)

    def __init__(self, corpus: StoredCorpus, ranking: StoredRanking | None, wide: bool) -> None:
        super().__init__()
        self._corpus = corpus
        self._ranking = ranking
        self._is_wide = wide
        self._word = ""
        self._points: list[ChangePoint | int | None] = []  # for each entry of `point`; see `_around_a_change`
        self.comparison: _Comparison | None = None
        self.headings = [label(role="heading") for _ in range(2)]
        names = ("Passages on the one side", "Passages on the other")
        self.excerpts = [Excerpts(name, scale=1, actions=("Read on", "Pin")) for name in names]
        for side, each in enumerate(self.excerpts):
            each.setMinimumSize(60, 60)
            each.action_chosen.connect(partial(self._follow_link, side))
        side_layouts = [column(*pair, spacing=SMALL) for pair in zip(self.headings, self.excerpts, strict=True)]
        sides_row = row(*side_layouts)
        for layout in side_layouts:
            sides_row.setStretchFactor(layout, 1)
        passages = panel(sides_row)

        self.point = dropdown("Where to compare", {})
        self.point.activated.connect(self.refresh)
        self.contexts = DataTable("Contexts", tools=[self.point])
        self.contexts.when_empty = "No single context stands out on either side."
        self.contexts.count.hide()
        self.contexts.filter.hide()
        self.contexts.activated.connect(lambda row: self.word_chosen.emit(self.contexts.record(row)["word"]))
        self.setLayout(column(split_panes("sides", passages, self.contexts, 0.72) if wide else passages))

    @property
    def _ranking_row(self) -> int | None:
        return self._ranking.data.row_of.get(self._word) if self._ranking else None

    def show_word(self, word: str) -> None:
        """List a word's change points and the periods, and compare the two sides of the first."""
        self._word = word
        points_by_title: dict[str, ChangePoint | int | None] = {}
        if self._ranking and self._ranking_row is not None:
            data = self._ranking.data
            points = data.points(self._ranking_row) if data.dates_by_year else []
            noun = "change" if data.is_finding(self._ranking_row) else "shift"
            points_by_title = {f"Its {noun} of {each.when()}": each for each in points} or {
                _own_point_title(self._ranking, self._ranking_row): None
            }
            for number, period in enumerate(data.periods):
                if number or not period.years:
                    points_by_title[f"{'At the start of' if period.years else 'In'} {period.name}"] = number
        self._points = list(points_by_title.values())
        self.point.clear()
        self.point.addItems(list(points_by_title))
        self.refresh()

    def make_work(self) -> Callable[[], Any] | str:
        if not self._word:
            return ""
        if self._ranking and self._ranking.data.is_by_grammar and self._ranking_row is not None:
            history = GrammarHistory(self._ranking, self._word)
            return partial(_around_a_change_of_grammar, self._corpus, history, self._ranking.timeline)
        if self._ranking and self._points:
            point = self._points[self.point.currentIndex()]
            return partial(_around_a_change, self._corpus, self._ranking, self._word, point)
        return partial(_first_and_last, self._corpus, self._word)

    def show_nothing(self, reason: str) -> None:
        self.comparison = None
        for heading, excerpts in zip(self.headings, self.excerpts, strict=True):
            heading.clear()
            excerpts.show_excerpts([], reason)
        self.contexts.show_nothing("")

    def show_answer(self, answer: _Comparison) -> None:
        self.comparison = answer
        for side, (heading, excerpts) in enumerate(zip(self.headings, self.excerpts, strict=True)):
            heading.setText(answer.headings[side])
            excerpts.show_excerpts(answer.passages[side], "It does not occur there.")
        if self._is_wide:
            self.contexts.setVisible(answer.shift is not None)
            if answer.shift:
                self._show_contexts(answer.shift)

    def _show_contexts(self, shift: Shift) -> None:
        lost, gained = ("Lost", "Gained") if shift.is_dated else ("More elsewhere", "More here")
        rows = [
            (each.word, title, each.shares(bool(side), shift.is_dated))
            for side, title, contexts in ((1, gained, shift.gained), (0, lost, shift.lost))
            for each in self._named_first(contexts, side)[:_ITEMS_PER_SIDE]
        ]
        self.contexts.name = f"Contexts of {self._word}"
        self.contexts.for_export = lambda _: shift.contexts()
        columns = [
            Column("word", "Context"),
            Column("change", "Is", 56 if shift.is_dated else 96),
            Column("shares", "Share of uses", 100, help=_SHARE_HELP),
        ]
        self.contexts.show_table(Table(("word", "change", "shares"), rows), columns)

    def _named_first(self, contexts: list[TypicalContext], side: int) -> list[TypicalContext]:
        """Return the contexts, starting with those that the ranking's summary of the word names."""
        changes = self._ranking.data.changes if self._ranking else None
        named = changes.summaries[self._ranking_row][side] if changes and self._ranking_row is not None else []
        return sorted(contexts, key=lambda each: named.index(each.word) if each.word in named else len(named))

    def _follow_link(self, side: int, action: str, number: int) -> None:
        if self.comparison and action == "Pin":
            pin(self.headings[side], self.comparison.passages[side][number])
        elif self.comparison:
            uses = self.comparison.uses[side]
            self.dialog = DocumentDialog(self, self._corpus, int(uses.starts[number]), int(uses.lengths[number]))
            self.dialog.show()
