"""The plot on the Senses tab: lines by year or, without years, bars. The tables behind it are one press away."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal

from wordtide.senses.quantification.shares import CHECKED
from wordtide_app.pages.senses.state import SensesState
from wordtide_app.plots.charts.sense_bars import sense_bar_chart
from wordtide_app.plots.charts.sense_lines import clicked_point, sense_line_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.widgets.controls import button, dropdown
from wordtide_app.widgets.tables.data_table import TableDialog
from wordtide_app.widgets.tables.model import Column, number_column, year_column

_MAX_BARS_SIDE_BY_SIDE = 36
_SHARE_COLUMNS = [
    *(
        Column(key, title, 70, right=True, show="{:.0%}".format, searched=False)
        for key, title in (("share", "Share"), ("low", "Low"), ("high", "High"))
    ),
    number_column("total", "Of uses"),
    Column("status", "Status", 90),
]
_BY_PERIOD = (
    "A checked share lies between Low and High, with 95% confidence. An unchecked one is only a guess, and may lie "
    "anywhere that your labels leave open."
)
_ABOUT_BRANCHES = "The share of a sense includes those of the senses that are part of it."
_BY_YEAR = "The points of the lines. A year with too few uses is taken together with its neighbours."


class PlotSelection(NamedTuple):
    """The documents that a clicked mark stands for: those of a year or a period, a group, or both."""

    name: str
    documents: np.ndarray


class SharesPlot(PlotPanel):
    """The senses' shares over time."""

    selected = Signal(int, object)  # a sense, and a PlotSelection

    def __init__(self) -> None:
        self.shape = dropdown("Bars", {"Bars: automatic": None, "Stacked": True, "Side by side": False})
        self._by_period = button("Table by period…", lambda: self._show_table(by_year=False))
        self._by_period.setToolTip("The shares in each period, as a table")
        self._by_year = button("Table by year…", lambda: self._show_table(by_year=True))
        self._by_year.setToolTip("The points of the lines, as a table that can be exported")
        super().__init__("Shares of the senses", [self.shape, self._by_period, self._by_year, None])
        self.shape.activated.connect(self._redraw)
        self.mark_clicked.connect(self._select_mark)
        self._word = ""
        self._state: SensesState | None = None
        self._highlighted: list[int] = []
        self._show_controls()

    def show_state(self, word: str, state: SensesState, highlighted: list[int]) -> None:
        """Draw the shares, with some senses `highlighted`."""
        is_same = state is self._state and highlighted == self._highlighted
        self._word = word
        self._state = state
        self._highlighted = highlighted
        if not is_same:
            self._show_controls()
            self._redraw()

    def show_nothing(self, reason: str) -> None:
        super().show_nothing(reason)
        self._state = None
        self._show_controls()

    def _show_controls(self) -> None:
        has_lines = bool(self._state and self._state.lines)
        self.shape.setVisible(bool(self._state) and not has_lines)
        self._by_period.setVisible(has_lines)
        self._by_year.setVisible(has_lines)

    def _redraw(self) -> None:
        if (state := self._state) is None:
            return
        shares = state.shares
        self.with_legend = bool(state.lines and shares.partition.by)  # otherwise the list of senses is the key
        if not shares.totals.any():
            is_aside = shares.is_in_scope.any()
            absent = f"“{self._word}” does not occur in the documents that you chose."
            self.show_nothing("All of these uses are set aside." if is_aside else absent)
        elif state.lines and state.lines_table:
            self.show_chart(sense_line_chart(self._word, state.lines, state.lines_table, self._highlighted))
        else:
            # Intervals are easier to read side by side, where there is room.
            is_roomy = len(shares.senses) * len(shares.partition.periods) <= _MAX_BARS_SIDE_BY_SIDE
            stacked = self.shape.currentData()
            if stacked is None:
                stacked = not (CHECKED in shares.status and is_roomy)
            self.show_chart(sense_bar_chart(self._word, shares, stacked))

    def _select_mark(self, index: int) -> None:
        assert self._state
        lines = self._state.lines
        partition = self._state.shares.partition
        if lines is None:
            cell, sense = divmod(index, len(self._state.shares.predictions.names))
            self.selected.emit(sense, PlotSelection(partition.name(cell), partition.documents(cell)))
            return
        group, sense, place = clicked_point(lines, index)
        group_lines = lines.groups[group]
        places = range(place, place + 1) if group_lines.uses[place] else group_lines.pooled[place]
        name = ", ".join(filter(None, (partition.groups[group], str(lines.timeline.axis.years_of(places)))))
        self.selected.emit(sense, PlotSelection(name, lines.documents(group, places)))

    def _show_table(self, by_year: bool) -> None:
        assert self._state and self._state.lines_table
        shares = self._state.shares
        columns = [Column("sense", "Sense")]
        if shares.partition.by:
            columns.append(Column("group", shares.partition.by))
        title = f"Shares of the senses of {self._word}"
        if by_year:
            columns += [year_column("year", "Year"), *_SHARE_COLUMNS, Column("change", "Changed in", 100)]
            self.table_dialog = TableDialog(self, f"{title} by year", _BY_YEAR, self._state.lines_table, columns)
        else:
            columns += [Column("period", "Period", 130), *_SHARE_COLUMNS, number_column("checked", "Checks")]
            tree = shares.predictions.inventory.tree
            if any(map(tree.is_open, tree.senses)):
                columns.insert(1, Column("parent", "Part of"))
                about = f"{_BY_PERIOD} {_ABOUT_BRANCHES}"
                self.table_dialog = TableDialog(self, title, about, shares.tree_table(), columns)
            else:
                self.table_dialog = TableDialog(self, title, _BY_PERIOD, shares.table(), columns)
        self.table_dialog.resize(1100, 480)
        self.table_dialog.show()
