"""A word's neighbours, a column for each period, with arrivals and departures marked."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from wordtide import Table
from wordtide.change.from_vectors.histories import Neighbour
from wordtide.corpus.periods import Period
from wordtide.wording import plural
from wordtide_app.theme import colours
from wordtide_app.widgets.controls import label, tooltip
from wordtide_app.widgets.tables.data_table import DataTable

_LEGEND = "new: not near before.   leaves: not near afterwards."
_MARKS = {(True, False): "new", (False, True): "leaves", (True, True): "only here"}
"""By whether a neighbour arrives, and whether it departs."""


class NeighbourTable(DataTable):
    """A list of neighbours for each period. Its export has a row for each neighbour."""

    word_chosen = Signal(str)
    neighbour_selected = Signal(str, int)  # the word, and its period's number

    def __init__(self) -> None:
        super().__init__("Neighbours")
        self._lists: dict[str, list[Neighbour]] = {}  # by the period's name, as are the votes
        self._votes: dict[str, Counter[str]] = {}
        self._run_count = 0
        self._periods: Sequence[Period] = []
        self.count.hide()
        self.legend = label(role="quiet")
        self.bar.insertWidget(1, self.legend, 100)
        self.model.decorate = self._decorate
        self.for_export = self._long_table
        self.view.selectionModel().currentChanged.connect(self._emit_selected)
        self.activated.connect(self._emit_chosen)

    def show_neighbours(self, word: str, periods: Sequence[Period], neighbours: list[list[Neighbour]]) -> None:
        """Show a word's neighbours, given as a list for each period."""
        self.name = f"Neighbours of {word}"
        self._periods = periods
        self._lists = {period.name: listed for period, listed in zip(periods, neighbours, strict=True) if listed}
        self._votes = {}
        self._run_count = 0
        self.legend.setText(_LEGEND)
        self.legend.setVisible(any(each.arrives or each.departs for listed in neighbours for each in listed))
        words = {name: [each.word for each in listed] for name, listed in self._lists.items()}
        self.show_lists(words, heading="Nearest words" if len(periods) == 1 else "")

    def show_votes(self, votes: Sequence[Counter[str]], runs: int) -> None:
        """Add in how many of a stability check's runs each neighbour was listed."""
        self._votes = {period.name: each for period, each in zip(self._periods, votes, strict=True)}
        self._run_count = runs
        example = max(runs - 1, 1)
        self.legend.setText(f"{_LEGEND}   {example}/{runs}: listed in {example} of {runs} runs")
        self.legend.show()
        self.view.viewport().update()

    def _neighbour_at(self, row: int, period: str) -> Neighbour | None:
        listed = self._lists.get(period, [])
        return listed[row] if row < len(listed) else None

    def _emit_selected(self, index: QModelIndex) -> None:
        if index.isValid():
            period = self.model.columns[index.column()].key
            if neighbour := self._neighbour_at(self.model.order[index.row()], period):
                self.neighbour_selected.emit(neighbour.word, [each.name for each in self._periods].index(period))

    def _emit_chosen(self, row: int, period: str) -> None:
        if neighbour := self._neighbour_at(row, period):
            self.word_chosen.emit(neighbour.word)

    def _decorate(self, row: int, period: str, role: int) -> Any:
        if (neighbour := self._neighbour_at(row, period)) is None:
            return None
        mark = _MARKS.get((neighbour.arrives, neighbour.departs), "")
        votes = self._votes[period][neighbour.word] if self._run_count else 0
        if role == Qt.ItemDataRole.DisplayRole:
            tally = f"{votes}/{self._run_count}" if self._run_count else ""
            return "  ".join(filter(None, [tally, neighbour.word, f"({mark})" if mark else ""]))
        if role == Qt.ItemDataRole.ForegroundRole and mark:
            return QColor({"new": colours().accent, "leaves": colours().caution}.get(mark, colours().quiet))
        if role == Qt.ItemDataRole.ToolTipRole:
            uses = "" if neighbour.count is None else f", {plural(neighbour.count, 'use')}"
            lines = [f"{neighbour.word}: similarity {neighbour.similarity:.2f}{uses} in {period}."]
            if self._run_count:
                lines.append(f"It is on this list in {votes} of {self._run_count} resampled runs.")
            return tooltip("\n".join([*lines, "Click for what the two share; double-click for its page."]))
        return None

    def _long_table(self, shown: Table) -> Table:
        rows = [
            (period.name, period.year, rank, each.word, each.similarity, each.count, each.arrives, each.departs)
            for period in self._periods
            for rank, each in enumerate(self._lists.get(period.name, []), 1)
            if each.word in shown.column(period.name)
        ]
        columns = ("period", "year", "rank", "word", "similarity", "count", "arrives", "departs")
        if not self._run_count:
            return Table(columns, rows)
        votes = (self._votes[period][word] for period, _, _, word, *_ in rows)
        rows_with_votes = [(*row, count, self._run_count) for row, count in zip(rows, votes, strict=True)]
        return Table((*columns, "runs_listed", "runs"), rows_with_votes)
