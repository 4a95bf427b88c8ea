"""The Qt model of an engine `Table`, in any order. It reads only the rows that are on screen.

A source row is a row's index in the `Table`, whatever the order on screen.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from wordtide import Table
from wordtide.corpus.dates.years import year_label
from wordtide.table import Row
from wordtide_app.widgets.controls import tooltip

Index = QModelIndex | QPersistentModelIndex
SOURCE_ROW = Qt.ItemDataRole.UserRole
_ROOT = QModelIndex()
_MOST_LETTERS_WITHOUT_TOOLTIP = 12


def _default_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:z,.2f}".replace("-", "−")
    return f"{value:,}" if isinstance(value, int) else str(value)


@dataclass(frozen=True)
class Column:
    """How one column of a `Table` is shown, searched and sorted."""

    key: str
    title: str
    width: int = 0
    """In pixels; 0 shares what is left."""
    right: bool = False
    """Whether it is aligned to the right."""
    help: str = ""
    show: Callable[[Any], str] = _default_text
    searched: bool = True
    sort_key: Callable[[Row], Any] | None = None
    keep_end: bool = False
    """Whether text that does not fit is cut at its start."""


def number_column(
    key: str, title: str, width: int = 90, help: str = "", show: Callable[[Any], str] = _default_text
) -> Column:
    """Return a column that is aligned to the right, and that the filter ignores."""
    return Column(key, title, width, right=True, help=help, show=show, searched=False)


def year_column(key: str, title: str) -> Column:
    """Return a column of years, which may be BCE."""
    return Column(key, title, 72, show=year_label)


class _RowsView(Sequence[Row]):
    """A view of some rows in another order, which copies none."""

    def __init__(self, rows: Sequence[Row], order: Sequence[int]) -> None:
        self._rows = rows
        self._order = order

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[self._order[index]]


class TableModel(QAbstractTableModel):
    """The Qt model of a `Table`, with hooks that decorate, edit and tick its cells."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.decorate: Callable[[int, str, int], Any] = lambda row, key, role: None
        """Takes a source row, a column's key and a Qt role, and may return that cell's text, colour or tooltip."""
        self.editable: set[str] = set()  # columns' keys
        self.edited: Callable[[int, str, str], None] = lambda row, key, text: None
        self.tickable = ""  # the key of the column with check boxes
        self.ticked: set[int] = set()
        """Source rows, so that ticks outlast sorting and filtering."""
        self.replace(Table((), []), [], [])

    def replace(self, table: Table, columns: Sequence[Column], order: Sequence[int]) -> None:
        """Show these columns of a table, with its rows in this order."""
        self.beginResetModel()
        self.table = table
        self.columns = columns
        self.order = order
        self._table_columns = [table.columns.index(column.key) for column in columns]
        self._row = lru_cache(maxsize=256)(table.rows.__getitem__)
        self.endResetModel()

    def value(self, index: Index) -> Any:
        """Return a cell's value as the table holds it."""
        return self._row(self.order[index.row()])[self._table_columns[index.column()]]

    def subtable(self, source_rows: Sequence[int]) -> Table:
        """Return these rows of the table, without copying them."""
        return Table(self.table.columns, _RowsView(self.table.rows, source_rows))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        column = self.columns[index.column()]
        source_row = self.order[index.row()]
        if role == SOURCE_ROW:
            return source_row
        if (decoration := self.decorate(source_row, column.key, role)) is not None:
            return decoration
        if role == Qt.ItemDataRole.CheckStateRole and column.key == self.tickable:
            return Qt.CheckState.Checked if source_row in self.ticked else Qt.CheckState.Unchecked
        if role == Qt.ItemDataRole.EditRole:
            return self.value(index)
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            value = self.value(index)
            text = "" if value is None else column.show(value)
            if role == Qt.ItemDataRole.DisplayRole:
                return text
            return tooltip(text) if len(text) > _MOST_LETTERS_WITHOUT_TOOLTIP else None
        return _alignment(column) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        key = self.columns[index.column()].key if index.isValid() else None
        if key in self.editable:
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags | Qt.ItemFlag.ItemIsUserCheckable if key == self.tickable else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if role == Qt.ItemDataRole.CheckStateRole:
            self.ticked ^= {self.order[index.row()]}
        else:
            self.edited(self.order[index.row()], self.columns[index.column()].key, str(value))
        self.dataChanged.emit(index, index)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        answers: dict[int, Any] = {
            Qt.ItemDataRole.DisplayRole: column.title,
            Qt.ItemDataRole.ToolTipRole: tooltip(column.help),
            Qt.ItemDataRole.TextAlignmentRole: _alignment(column),
        }
        return answers.get(role)


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if column.right else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter
