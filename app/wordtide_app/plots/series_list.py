"""The lists in which a figure's series and the names along its axes are edited."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from wordtide.figures.editing import series_of, tick_names_of
from wordtide.figures.figure import Figure
from wordtide.figures.style import Style
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, tooltip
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
            item = _add_name(self.list, name, style.series_names)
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
        items = _items_by_own_name(self.list)
        return {
            "series_names": _new_names(self.list),
            "series_order": [] if list(items) == self._own_order else list(items),
            "hidden_series": [name for name, each in items.items() if each.checkState() != Qt.CheckState.Checked],
        }


class TickNameList(QWidget):
    """The names of the rows or groups along a figure's axes, in alphabetical order. Each can be edited."""

    changed = Signal()

    def __init__(self, figure: Figure, style: Style) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName("Names on the axes")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name in sorted(tick_names_of(figure), key=str.casefold):
            _add_name(self.list, name, style.tick_names)
        self.list.setCurrentRow(0)
        self.list.itemChanged.connect(self.changed)
        rename = row(button("Rename", lambda: self.list.editItem(self.list.currentItem())), None)
        self.setLayout(column(self.list, rename, grow=self.list, spacing=SMALL))

    def edits(self) -> dict[str, Any]:
        """Return the field of a `Style` that the list sets."""
        return {"tick_names": _new_names(self.list)}


def _add_name(names: QListWidget, own_name: str, new_names: Mapping[str, str]) -> QListWidgetItem:
    item = QListWidgetItem(new_names.get(own_name, own_name), names)
    item.setData(_OWN_NAME, own_name)
    item.setToolTip(tooltip(own_name))
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    return item


def _items_by_own_name(names: QListWidget) -> dict[str, QListWidgetItem]:
    return {each.data(_OWN_NAME): each for each in map(names.item, range(names.count()))}


def _new_names(names: QListWidget) -> dict[str, str]:
    return {name: each.text().strip() for name, each in _items_by_own_name(names).items() if each.text() != name}
