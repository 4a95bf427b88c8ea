"""The list in which a figure's series are renamed, reordered and hidden."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from wordtide.figures.editing import series_of
from wordtide.figures.figure import Figure
from wordtide.figures.style import Style
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button
from wordtide_app.widgets.layouts import column, row

_OWN_NAME = Qt.ItemDataRole.UserRole


class SeriesList(QWidget):
    """A figure's series, each with a check box and a name that can be edited."""

    changed = Signal()

    def __init__(self, figure: Figure, style: Style) -> None:
        super().__init__()
        self._own_order = series_of(figure, Style())
        self.list = QListWidget()
        self.list.setAccessibleName("Series")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name in series_of(figure, style):
            item = QListWidgetItem(style.series_names.get(name, name), self.list)
            item.setData(_OWN_NAME, name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setCheckState(Qt.CheckState.Unchecked if name in style.hidden_series else Qt.CheckState.Checked)
        self.list.setCurrentRow(0)
        self.list.itemChanged.connect(self.changed)
        self.list.model().rowsMoved.connect(self.changed)
        buttons = row(
            button("Rename", lambda: self.list.editItem(self.list.currentItem())),
            button("Move up", lambda: self._move(-1)),
            button("Move down", lambda: self._move(1)),
            spacing=SMALL,
        )
        self.setLayout(column(self.list, buttons, grow=self.list, spacing=SMALL))

    def _move(self, step: int) -> None:
        place = self.list.currentRow()
        if 0 <= place + step < self.list.count():
            self.list.insertItem(place + step, self.list.takeItem(place))
            self.list.setCurrentRow(place + step)
            self.changed.emit()

    def edits(self) -> dict[str, Any]:
        """Return the fields of a `Style` that the list sets."""
        items = {each.data(_OWN_NAME): each for each in map(self.list.item, range(self.list.count()))}
        return {
            "series_names": {name: each.text().strip() for name, each in items.items() if each.text() != name},
            "series_order": [] if list(items) == self._own_order else list(items),
            "hidden_series": [name for name, each in items.items() if each.checkState() != Qt.CheckState.Checked],
        }
