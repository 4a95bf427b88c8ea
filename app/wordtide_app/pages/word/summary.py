"""What a word's page opens on: the answer in plain words, and passages from before and after."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal

from wordtide import StoredCorpus, StoredRanking, Table
from wordtide.change.surface import Context, Shift
from wordtide.corpus.surface import Quotation
from wordtide.errors import counted
from wordtide.results.surface import answer
from wordtide.uses.surface import Concordance, Hits, Shares, passage, quote
from wordtide_app.background import Lookup
from wordtide_app.pages.reading.document import DocumentDialog
from wordtide_app.theme import GAP, SMALL
from wordtide_app.widgets.basics import Notice, choice, column, divider, label, panel, row
from wordtide_app.widgets.excerpts import Excerpts
from wordtide_app.widgets.pinning import pin
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column
from wordtide_app.widgets.working import Working

_SHARE = "The share of the word's uses that have this context within ten words, on the one side and on the other."
_PASSAGES = 8


class _Summary(NamedTuple):
    answer: str
    figures: str
    warnings: list[str]
    headings: list[str]
    sides: list[list[Quotation]]
    places: list[Hits]
    shift: Shift | None = None


def _from_ranking(corpus: StoredCorpus, ranking: StoredRanking, word: str, cut: int | None) -> _Summary:
    shift, pattern = ranking.shift(word, cut), corpus.definitions.citation_pattern
    uses = counted(int(ranking.sample(word).totals.sum()), "use")
    figures = "  ·  ".join([uses, *(ranking.findings(word) if word in ranking.data.row_of else [])])
    sides = [[each._replace(pattern=pattern) for each in side] for side in (shift.before, shift.after)]
    ids = [Hits.at(each, ranking.sample(word).length) for each in np.split(shift.uses, [len(shift.before)])]
    return _Summary(answer(ranking, word), figures, ranking.warnings(word), list(shift.sides), sides, ids, shift)


def _from_corpus(corpus: StoredCorpus, word: str, advice: str) -> _Summary:
    data, hits = corpus.data, corpus.definitions.uses(word)
    documents, rows = Concordance(data, hits).places()
    dated = np.flatnonzero(np.array([each.years is not None for each in data.documents])[documents])
    first, last = (
        (passage.date_label(data.documents[documents[place]].years) for place in dated[[0, -1]])
        if len(dated)
        else ("", "")
    )
    when = "" if not first else f", all dated {first}" if first == last else f", from {first} to {last}"
    text = f"“{word}” occurs {counted(len(hits), 'time')}, in {counted(len(np.unique(documents)), 'document')}{when}."
    rows = rows[dated] if len(dated) else rows
    ends = [hits[rows[: min(_PASSAGES, -(-len(rows) // 2))]], hits[rows[::-1][: min(_PASSAGES, len(rows) // 2)]]]
    pattern = corpus.definitions.citation_pattern
    sides = [
        [quote(data, int(start), int(length), pattern) for start, length in zip(own.starts, own.lengths, strict=True)]
        for own in ends
    ]
    headings = ["The earliest uses", "The latest uses"] if len(dated) else ["The first uses", "The last uses"]
    return _Summary(text, advice, [], headings, sides, ends)


def _senses_in_brief(corpus: StoredCorpus, word: str) -> str:
    if word not in corpus.definitions.inventories():
        return ""
    senses = corpus.senses(word)
    return Shares(senses.sorting(), corpus.definitions.partition(senses.usual_periods)).in_brief()


class SummaryView(Working):
    word_chosen = Signal(str)

    def __init__(self, corpus: StoredCorpus, ranking: StoredRanking | None, wide: bool) -> None:
        super().__init__()
        self._corpus, self._ranking, self._word = corpus, ranking, ""
        self.found: _Summary | None = None
        self.answer, self.senses, self.figures, self.warnings = (
            label(role="answer"),
            label(role="answer"),
            label(role="quiet"),
            Notice(most_lines=2),
        )
        self.answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._briefing = Lookup(self, self._show_senses)
        self._briefing.failed.connect(self._show_senses)
        self.headings = [label(role="heading") for _ in range(2)]
        self.sides = [
            Excerpts(name, 1, ("Read on", "Pin")) for name in ("Passages on the one side", "Passages on the other")
        ]
        for side, each in enumerate(self.sides):
            each.setMinimumHeight(60)
            each.acted.connect(partial(self._act, side))
        halves = [column(*pair, spacing=SMALL) for pair in zip(self.headings, self.sides, strict=True)]
        self._passages = panel((row if wide else column)(*halves))
        periods = ranking.model.data.periods if ranking else []
        cuts = {
            f"{'At' if each.years else 'In'} {each.name}": n for n, each in enumerate(periods) if n or not each.years
        }
        self.cut = choice("Where to compare", {"Where it differs most": None, **cuts})
        self.cut.activated.connect(self.refresh)
        self.contexts = DataTable("Contexts", tools=[self.cut])
        self.contexts.when_empty = "No single context stands out on either side."
        for part in (self.contexts.count, self.contexts.filter):
            part.hide()
        self.contexts.activated.connect(self._open)
        body = divider("summary", self._passages, self.contexts, 0.66) if wide else self._passages
        self.setLayout(column(self.answer, self.senses, self.figures, self.warnings, body, grow=body, spacing=GAP - 2))
        self._is_wide = wide
        if wide:
            self.cut.setVisible(len(cuts) > 1)

    def show_word(self, word: str) -> None:
        self._word = word
        self.cut.setCurrentIndex(0)
        self.refresh()

    def question(self) -> Callable[[], Any] | str:
        corpus, ranking, word = self._corpus, self._ranking, self._word
        if not word:
            return "Choose a word."
        if word not in corpus.data.word_ids:
            return partial(_from_corpus, corpus, word, "")
        if ranking and ranking.data.reading:
            return partial(_from_ranking, corpus, ranking, word, self.cut.currentData())
        if ranking:
            return lambda: _from_corpus(corpus, word, answer(ranking, word))
        return partial(
            _from_corpus, corpus, word, "To learn whether it changed more than other words, use Find changes."
        )

    def show_nothing(self, reason: str) -> None:
        self.found = None
        self._briefing.drop()
        self.answer.setText(reason)
        self.warnings.clear()
        for part in (self.senses, self.figures, *self.headings):
            part.clear()
        for side in self.sides:
            side.clear()
        self.senses.hide()
        self.contexts.show_nothing("")

    def show_answer(self, answer: _Summary) -> None:
        self.found = answer
        self.answer.setText(answer.answer.replace("–", "–\N{WORD JOINER}"))  # no line ends within 1937–78
        self.figures.setText(answer.figures.replace("–", "–\N{WORD JOINER}"))
        self.warnings.say(answer.warnings)
        for heading, text, side, passages in zip(self.headings, answer.headings, self.sides, answer.sides, strict=True):
            heading.setText(text)
            side.show_excerpts(passages, "It does not occur there.")
        self._briefing.ask(partial(_senses_in_brief, self._corpus, self._word))
        if self._is_wide:
            self.contexts.setVisible(answer.shift is not None)
            if answer.shift:
                self._show_contexts(answer.shift)

    def _show_senses(self, text: str) -> None:
        self.senses.setText(text)
        self.senses.setVisible(bool(text))

    def _show_contexts(self, shift: Shift) -> None:
        lost, gained = (
            [(each.word, each.shares(bool(side), shift.is_dated)) for each in self._line_first(contexts, side)]
            for side, contexts in enumerate((shift.lost, shift.gained))
        )
        titles = ("Lost", "Gained") if shift.is_dated else ("More elsewhere", "More here")
        rows = [
            (word, title, shares) for side, title in ((gained, titles[1]), (lost, titles[0])) for word, shares in side
        ]
        self.contexts.name, self.contexts.for_export = f"Contexts of {self._word}", lambda _: shift.contexts()
        columns = [
            Column("word", "Context"),
            Column("change", "Is", 56 if shift.is_dated else 96),
            Column("shares", "Share of uses", 100, help=_SHARE),
        ]
        self.contexts.show_table(Table(("word", "change", "shares"), rows), columns)

    def _line_first(self, contexts: list[Context], side: int) -> list[Context]:
        """The words that the answer names go to the top."""
        data = self._ranking.data if self._ranking else None
        named = (
            data.changes.lines[data.row_of[self._word]][side]
            if data and data.changes and self._word in data.row_of
            else []
        )
        return sorted(contexts, key=lambda each: named.index(each.word) if each.word in named else len(named))[
            :_PASSAGES
        ]

    def _open(self, source_row: int) -> None:
        self.word_chosen.emit(self.contexts.record(source_row)["word"])

    def _act(self, side: int, action: str, number: int) -> None:
        if self.found and action == "Pin":
            pin(self.headings[side], self.found.sides[side][number])
        elif self.found:
            own = self.found.places[side]
            self.dialog = DocumentDialog(self, self._corpus, int(own.starts[number]), int(own.lengths[number]))
            self.dialog.show()
