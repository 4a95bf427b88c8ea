"""The list of a word's blocks, each with its commonest values. It is the word's sketch at a glance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate

from wordtide.text_direction import left_to_right
from wordtide_app.theme import GAP, SMALL, colours
from wordtide_app.widgets.controls import tooltip
from wordtide_app.widgets.tables.model import Index

_WIDTH_IN_LINES = 14
_COUNT = Qt.ItemDataRole.UserRole
_EXAMPLES = _COUNT + 1


class BlockSummary(NamedTuple):
    """What the list shows of a block."""

    key: str
    title: str
    base: str
    uses: int
    examples: Sequence[str]


class _TwoLines(QStyledItemDelegate):
    """Paints a block's title and its number of uses, with its examples below."""

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + SMALL + 2)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().selected))
        area = option.rect.adjusted(GAP, SMALL - 1, -GAP, 1 - SMALL)
        painter.setPen(QColor(colours().quiet))
        count = painter.drawText(area, Qt.AlignmentFlag.AlignRight, index.data(_COUNT))
        examples = option.fontMetrics.elidedText(index.data(_EXAMPLES), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignBottom, examples)
        font = QFont(option.font)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(colours().text))
        room = area.width() - count.width() - SMALL
        painter.drawText(area, 0, painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideRight, room))
        painter.restore()


class BlockList(QListWidget):
    """A list of blocks, of which one is chosen."""

    chosen = Signal(str)  # a block's key

    def __init__(self) -> None:
        super().__init__()
        self._summaries: Sequence[BlockSummary] = []
        self.setAccessibleName("Forms, partners and features")
        self.setItemDelegate(_TwoLines(self))
        self.setFixedWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(lambda row: self.chosen.emit(self._summaries[row].key))

    def show_blocks(self, summaries: Sequence[BlockSummary], key: str = "") -> None:
        """List some blocks and select the one with this key, without emitting `chosen`."""
        self.blockSignals(True)
        if summaries != self._summaries:
            self._summaries = summaries
            self.clear()
            for each in summaries:
                examples = ", ".join(map(left_to_right, each.examples))
                item = QListWidgetItem(each.title, self)
                item.setData(_COUNT, f"{each.uses:,}")
                item.setData(_EXAMPLES, examples)
                item.setToolTip(tooltip(f"{each.title}: {examples}\n{each.base.capitalize()}: {each.uses:,}"))
        if summaries:
            self.setCurrentRow([each.key for each in summaries].index(key))
        self.blockSignals(False)
