"""The table of one block: a row for each value, and a column for each period, group and compared word."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QTableView, QWidget

from wordtide import Table
from wordtide.concepts.grammar.profile import BlockShares
from wordtide_app.pages.word.company.grammar.charts import value_scales
from wordtide_app.pages.word.company.grammar.wording import (
    describe_share,
    sample_heading,
    share_and_count,
    share_title,
)
from wordtide_app.plots.charts.common import CLICK_TO_READ
from wordtide_app.theme import GAP, colours, faded
from wordtide_app.widgets.controls import label, tooltip
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import SOURCE_ROW, Column, Index

_NAME = "name"
_INTERVAL = SOURCE_ROW + 1
"""The role of a cell's low end, share and high end, as parts of a full bar."""
_BAR_PIXELS = 3
_COLUMN_PIXELS = 88


class _IntervalBar(QStyledItemDelegate):
    """Underlines a share with its interval, and a tick at the share itself."""

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        super().paint(painter, option, index)
        if interval := index.data(_INTERVAL):
            area = option.rect.adjusted(GAP - 2, 0, 0, 0)
            width = min(_COLUMN_PIXELS, option.rect.width()) - 2 * GAP  # the same in all columns
            low, share, high = (area.left() + width * each for each in interval)
            top = area.bottom() - _BAR_PIXELS
            painter.fillRect(QRectF(low, top, high - low, _BAR_PIXELS), faded(colours().accent, 90))
            painter.fillRect(QRectF(share - 1, top - 1, 2, _BAR_PIXELS + 2), QColor(colours().accent))


class _FrozenColumn(QTableView):
    """Lies over a table's first column while that is scrolled sideways, so that the rows keep their names."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table, showGrid=False, wordWrap=False)
        self._table = table
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        self.setAutoScroll(False)  # or it would follow the current cell to another column
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(table.verticalHeader().defaultSectionSize())
        self.activated.connect(table.activated)
        self.verticalScrollBar().valueChanged.connect(self._scroll_table)
        for scroll_bar in (table.horizontalScrollBar(), table.verticalScrollBar()):
            scroll_bar.valueChanged.connect(self._follow_table)
        table.viewport().installEventFilter(self)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is not self.viewport():
            self._follow_table()
        return super().eventFilter(watched, event)

    def _scroll_table(self, row: int) -> None:
        if self.underMouse():
            self._table.verticalScrollBar().setValue(row)

    def _follow_table(self) -> None:
        table = self._table
        self.setVisible(table.horizontalScrollBar().value() > 0)
        self.setColumnWidth(0, table.columnWidth(0))
        self.horizontalHeader().setFixedHeight(table.horizontalHeader().height())
        frame = 2 * self.frameWidth()
        self.resize(table.columnWidth(0) + frame, table.horizontalHeader().height() + table.viewport().height() + frame)
        self.verticalScrollBar().setValue(table.verticalScrollBar().value())


class ShareTable(DataTable):
    """The shares of a block's values. A source row is a value's index, and rows can be ticked."""

    share_clicked = Signal(object, int, int)  # the BlockShares, the sample and the value
    word_opened = Signal(str)

    def __init__(self, tools: Sequence[QWidget]) -> None:
        self.legend = label(role="quiet")
        super().__init__("Grammar", tools=[self.legend, *tools])
        self._columns: dict[str, tuple[BlockShares, int]] = {}
        """The shares and the sample of each column but the first, by its key."""
        self._bar_scales = np.empty(0)
        """For each value, the share that has a full bar."""
        self.bar.setStretchFactor(self.legend, 1000)
        self.count.hide()
        self.note = label(role="quiet")
        layout = self.layout()
        assert layout
        layout.addWidget(self.note)
        self.model.tickable = _NAME
        self.model.decorate = self._decorate
        self.view.setItemDelegate(_IntervalBar(self))
        self.view.setSelectionBehavior(self.view.SelectionBehavior.SelectItems)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        _FrozenColumn(self.view)
        self.view.clicked.connect(self._click)
        self.activated.connect(self._activate)

    def show_shares(self, parts: Sequence[BlockShares], order: Sequence[int]) -> None:
        """Show these values of one block, with a column for each sample of the `parts`. Export saves the last part."""
        block = parts[0].block
        samples = [(part, sample) for part in parts for sample in range(len(part.samples))]
        self._columns = {str(number): each for number, each in enumerate(samples, 1)}
        self._bar_scales = np.ones(len(block.values)) if block.is_paradigm else value_scales(parts[-1])
        self.legend.setText(f"Shares of the {block.base}. Bars are 95% intervals.")
        columns = [Column(_NAME, block.title, 130, help="Tick the rows that you want in the figure.")]
        columns += [self._share_column(key, *each) for key, each in self._columns.items()]
        shares = np.vstack([part.estimates.share for part in parts])
        rows = list(zip(block.names, *shares.tolist(), range(len(block.names)), strict=True))
        self.for_export = lambda shown: parts[-1].table(shown.column("value"))
        self.show_only(None)
        self.show_table(Table((_NAME, *self._columns, "value"), rows), columns)
        self.show_only(order)
        header = self.view.horizontalHeader()
        for section, each in enumerate(columns):  # a heading has several lines, which `show_table` measures as one
            widest = max(map(self.fontMetrics().horizontalAdvance, each.title.split("\n")))
            header.resizeSection(section, max(widest + 2 * GAP, each.width))

    def show_nothing(self, reason: str) -> None:
        self.legend.clear()
        self.note.clear()
        super().show_nothing(reason)

    def reset_order(self) -> None:
        """Undo any filtering and sorting."""
        self.filter.clear()
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    @staticmethod
    def _share_column(key: str, shares: BlockShares, sample: int) -> Column:
        title = sample_heading(shares, sample)
        advice = "Click to put the commonest here first."
        return Column(key, title, _COLUMN_PIXELS, help=advice, searched=False, sort_key=lambda row: -row[int(key)])

    def _decorate(self, value: int, key: str, role: int) -> Any:
        if key == _NAME:
            is_tip_of_word = role == Qt.ItemDataRole.ToolTipRole and self._word(value)
            return tooltip(f"Double-click for the page of {self._word(value)}.") if is_tip_of_word else None
        shares, sample = self._columns[key]
        count, share, low, high, _, sources = shares.estimates
        at = sample, value
        if role == Qt.ItemDataRole.DisplayRole:
            return share_and_count(shares, *at)
        if role == Qt.ItemDataRole.ToolTipRole:
            advice = CLICK_TO_READ if count[at] else ""
            return tooltip(f"{share_title(shares, *at)}\n{describe_share(shares, *at)} {advice}")
        if role == _INTERVAL and count[at] and sources[sample] > 1:
            return [min(float(each[at]) / self._bar_scales[value], 1) for each in (low, share, high)]
        return None

    def _word(self, value: int) -> str:
        """Return a value if it is a word, and otherwise an empty text."""
        block = self._columns["1"][0].block
        return block.values[value] if block.partners is not None else ""

    def _click(self, index: QModelIndex) -> None:
        if index.column():
            self.share_clicked.emit(*self._columns[str(index.column())], index.data(SOURCE_ROW))
            # The passages take room from the table. Scrolling at once would move the cell away from a double click.
            QTimer.singleShot(QApplication.doubleClickInterval(), self, self._show_current_cell)

    def _show_current_cell(self) -> None:
        self.view.scrollTo(self.view.currentIndex())

    def _activate(self, value: int, key: str) -> None:
        if key != _NAME:
            self.share_clicked.emit(*self._columns[key], value)
        elif word := self._word(value):
            self.word_opened.emit(word)
