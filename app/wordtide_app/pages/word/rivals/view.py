"""The list of a word's rivals, which the scholar accepts or rejects, beside their shares and their passages."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QShowEvent

from wordtide import StoredCorpus, Table, WordtideError
from wordtide.concepts.curves import Curves
from wordtide.concepts.rivals.candidates import hits_within
from wordtide.concepts.rivals.kinds import KIND_LABELS
from wordtide.concepts.rivals.of_query import (
    COLUMNS,
    SUCCESSOR,
    TOO_FEW_DATES,
    Rival,
    as_query,
    competition_in,
    find_rivals,
    unquoted,
)
from wordtide.concepts.rivals.shares import rival_shares
from wordtide.corpus.dates.years import year_label
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.syntax import SET, Term, parse, split_list
from wordtide.corpus.search.wording import plain_wording
from wordtide.project.word_sets import WordSet, judge_rivals, word_set_or
from wordtide_app.background import BackgroundTask
from wordtide_app.formatting import format_decimal
from wordtide_app.pages.concepts.curves import CurvesView
from wordtide_app.pages.word.rivals.chart import rivals_chart
from wordtide_app.pages.word.rivals.pairs import PairedPassages, Pairs, find_pairs
from wordtide_app.plots.chart import Chart
from wordtide_app.theme import SMALL, colours
from wordtide_app.widgets.controls import button, label, tooltip
from wordtide_app.widgets.layouts import column, panel, row, split_panes
from wordtide_app.widgets.lazy_view import WORKING
from wordtide_app.widgets.notices import reporting_errors
from wordtide_app.widgets.tables.model import Column, number_column
from wordtide_app.widgets.tables.word_kinds_table import WordKindsTable

ACCEPTED = "accepted"
REJECTED = "rejected"
_MOST_PLOTTED_RIVALS = 7
_LEARNING = "Looking for what could stand in its place… The first time, a large corpus takes some seconds."
_COURSE_HELP = "Given only if one rose as the other fell, more clearly than shuffled dates can explain."
_COLUMNS = (
    Column("rival", "Rival"),
    number_column("likeness", "Likeness", 58, "1 means the same words on either side of it.", format_decimal),
    number_column("count", "Uses", 50),
    Column("course", "Over time", 104, help=_COURSE_HELP),
)


class _Found(NamedTuple):
    """A query's rivals, with what is needed to plot them."""

    subject: str
    hits: Hits
    rivals: list[Rival]
    partition: Partition
    smoothing: int


def _course(rival: Rival) -> str:
    """Return what a rival did, such as “overtook it in 1998”, or nothing."""
    if (found := rival.replacement) is None:
        return ""
    if found.overtook:
        verb = "overtook it in" if rival.role == SUCCESSOR else "overtaken in"
    else:
        verb = "gained c." if rival.role == SUCCESSOR else "declined c."
    return f"{verb} {year_label(found.year)}"


def _new_word_set(corpus: StoredCorpus, subject: str) -> WordSet:
    """Return the word set that holds the decisions on a page's subject, as it is before the first of them."""
    if subject in corpus.data.word_ids:
        return WordSet(subject, [as_query(subject)])
    term = parse(subject)
    if isinstance(term, Term) and term.field == SET:
        return WordSet(term.text)
    return WordSet(plain_wording(subject), [subject])


class RivalsView(CurvesView):
    """The tab “Rivals”. It plots the word with the rivals that are accepted, typed or selected."""

    title = "Rivals"
    kind = "rivals"

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__(corpus, "Add rivals of your own, with commas between them")
        self._journal = corpus.definitions.journal
        self._found: _Found | None = None
        self._word_set = WordSet("")
        self._current = ""
        """The name of the rival whose passages are on show."""
        self.scope.by.hide()
        self.table = WordKindsTable("Rivals", "rival")
        self.table.filter.hide()
        self.table.when_empty = "No word or phrase is common enough here, and used enough like this one."
        self.table.model.decorate = self._decorate
        self.table.current_changed.connect(self._compare)
        self.table.arranged.connect(self._select_current)
        self.table.activated.connect(lambda row: self.word_opened.emit(self.table.record(row)["rival"]))
        self.basis = label(role="quiet")
        self.saved_as = label(role="quiet")
        self.pairs = PairedPassages(corpus)
        self._comparing = BackgroundTask(self, self._show_comparison, self.plot.show_nothing)

        choices = {"Accept": True, "Reject": False, "Undo": None}
        self._buttons = [button(title, partial(self._judge, accepted)) for title, accepted in choices.items()]
        self._buttons[-1].setToolTip("Take back your decision on the selected rivals")
        below = (row(*self._buttons, None), self.basis, self.saved_as, self.table.hidden_label)
        self._list_pane = panel(column(self.table, *below, grow=self.table, spacing=SMALL))
        right = split_panes("rivals' passages", self.plot, self.pairs, 0.66, vertical=True)
        body = split_panes("rivals", self._list_pane, right, 0.44)
        self.lay_out([self.query_row], body, queries=self.query, scope=self.scope, smoothing=self.smoothing)
        self._passages_pane.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Make room for a point's passages while they are open."""
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            for each in (self._list_pane, self.pairs):
                each.setVisible(event.type() == QEvent.Type.HideToParent)
        return False

    def show_word(self, word: str) -> None:
        self._current = ""
        super().show_word(word)

    def showEvent(self, event: QShowEvent) -> None:
        if self._found and self._saved_set() != self._word_set:  # it was edited on another page
            self.refresh()
        super().showEvent(event)

    def _saved_set(self) -> WordSet:
        return word_set_or(self._journal, _new_word_set(self.corpus, self.word))

    def make_work(self) -> Callable[[], Any] | str:
        if not self.word:
            return ""
        subject = self.word
        self._word_set = self._saved_set()
        is_set = not _new_word_set(self.corpus, subject).words
        members = [] if is_set else [unquoted(each) for each in self._word_set.words]
        definitions = self.corpus.definitions
        make_inputs = self.inputs_maker()

        def work() -> _Found:
            uses, partition, smoothing = make_inputs()
            named = {unquoted(query): hits for query, hits in uses.items()}
            for member in members:
                with suppress(WordtideError):  # a word set belongs to the project, and this corpus may lack the word
                    named[member] = definitions.uses(member)
            hits = hits_within(partition.corpus, uses[subject], partition.cell_of >= 0)
            return _Found(subject, hits, find_rivals(subject, hits, partition, named), partition, smoothing)

        return work

    def show_nothing(self, reason: str) -> None:
        super().show_nothing("")
        self._found = None
        self._comparing.discard()
        self.table.show_nothing(_LEARNING if reason == WORKING else reason)
        self.table.hidden_label.clear()
        self.saved_as.clear()
        self.basis.hide()
        self.pairs.show_pairs(None)
        for each in self._buttons:
            each.setEnabled(False)

    def show_answer(self, answer: _Found) -> None:
        self._found = answer
        typed = self._typed()
        self._current = typed[-1] if typed else self._current
        self._show_table()

    def _typed(self) -> list[str]:
        return [unquoted(query) for query in split_list(self.query.text())]

    def _decision(self, name: str) -> str:
        if name in map(unquoted, self._word_set.words):
            return ACCEPTED
        return REJECTED if name in map(unquoted, self._word_set.refused) else ""

    def _show_table(self) -> None:
        assert self._found
        rivals = self._found.rivals
        decisions = [self._decision(each.name) for each in rivals]
        rows = [(*each.row, _course(each), decision) for each, decision in zip(rivals, decisions, strict=True)]
        self.table.name = f"Rivals of {plain_wording(self.word)}"
        self.table.show_table(Table((*COLUMNS, "course", "decision"), rows), _COLUMNS)
        typed = self._typed()
        kinds = np.array(["" if self._decision(each.name) or each.name in typed else each.kind for each in rivals], str)
        masks = {title: kinds == key for key, title in KIND_LABELS.items() if key in kinds}
        self.table.set_kinds(masks, masks)
        where = "are in" if ACCEPTED in decisions else "will go into"
        self.saved_as.setText(f"Accepted rivals {where} the word set “{self._word_set.name}”.")
        for each in self._buttons:
            each.setEnabled(bool(rivals))

    def _decorate(self, row: int, key: str, role: int) -> Any:
        record = self.table.record(row)
        if role == Qt.ItemDataRole.DisplayRole and key == "rival" and record["decision"]:
            return f"{'✓' if record['decision'] == ACCEPTED else '✗'} {record['rival']}"
        if role == Qt.ItemDataRole.DisplayRole and key == "likeness" and record["likeness_of"]:
            return f"{format_decimal(record['likeness'])}*"
        if role == Qt.ItemDataRole.ForegroundRole and record["decision"] == REJECTED:
            return QColor(colours().quiet)
        if role == Qt.ItemDataRole.ForegroundRole and key == "course" and record["caution"]:
            return QColor(colours().caution)
        if role == Qt.ItemDataRole.ToolTipRole and key == "course" and record["course"]:
            rates = f"{record['per_million_before']:,.1f} before, and {record['per_million_after']:,.1f} after"
            return tooltip(f"Its uses in a million words: {rates}. {record['caution']}")
        return None

    def _select_current(self) -> None:
        """Select the rival that was last on show, or else the first."""
        model = self.table.model
        names = [self.table.record(row)["rival"] for row in model.order]
        if names:
            self.table.view.setCurrentIndex(model.index(names.index(self._current) if self._current in names else 0, 0))

    def _compare(self, row: int) -> None:
        """Plot a rival with the word and with those that are accepted or typed, and pair its passages."""
        if (found := self._found) is None:
            return
        rival = found.rivals[row]
        self._current = rival.name
        self.basis.setText(f"* Its likeness is judged from {rival.basis}.")
        self.basis.setVisible(bool(rival.basis))
        typed = self._typed()
        kept = [each for each in found.rivals if each.name in typed or self._decision(each.name) == ACCEPTED]
        plotted = kept[:_MOST_PLOTTED_RIVALS]
        if not any(each is rival for each in plotted):
            plotted = [*plotted[: _MOST_PLOTTED_RIVALS - 1], rival]
        notes = [rival.replacement.caution] if rival.replacement and rival.replacement.caution else []
        if len(kept) > _MOST_PLOTTED_RIVALS:
            notes.append(f"The plot has room for {_MOST_PLOTTED_RIVALS} rivals. Word sets shows them all.")

        def work() -> tuple[Curves, Chart, Pairs, list[str]]:
            hits = {found.subject: found.hits} | {each.name: each.hits for each in plotted}
            curves = rival_shares(hits, found.partition, found.smoothing)
            chart = self.with_query_notes(rivals_chart(found.subject, plotted, curves), hits)
            untested = [] if competition_in(found.partition) else [TOO_FEW_DATES]
            pairs = find_pairs(self.corpus, found.subject, found.hits, rival)
            return curves, chart.with_notes([*curves.notes, *untested]), pairs, notes

        self._comparing.submit(work)

    def _show_comparison(self, answer: tuple[Curves, Chart, Pairs, list[str]]) -> None:
        curves, chart, pairs, notes = answer
        self.curves = curves
        self.plot.show_chart(chart.with_notes(notes))
        self.notice.say(curves.partition.notes)
        self.pairs.show_pairs(pairs)

    def _judge(self, accepted: bool | None) -> None:
        """Accept or reject the selected rivals, and go on to the next. None takes a decision back."""
        rows = self.table.selected_rows()
        if not self._found or not rows:
            self.notice.say("First select some of the rivals.", "info")
            return
        typed = {unquoted(query): query for query in split_list(self.query.text())}
        written = typed | {unquoted(query): query for query in (*self._word_set.refused, *self._word_set.words)}
        names = [self._found.rivals[row].name for row in rows]
        queries = [written.get(name) or as_query(name) for name in names]
        with reporting_errors(self.notice.show_error):
            judge_rivals(self._journal, _new_word_set(self.corpus, self.word), queries, accepted)
            self._word_set = self._saved_set()
            order = list(self.table.model.order)
            following = order[min(order.index(rows[-1]) + (accepted is not None), len(order) - 1)]
            self._current = self._found.rivals[following].name
            self._show_table()
