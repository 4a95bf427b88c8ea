"""The one table of the app: it sorts, filters, copies and exports."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from wordtide import Table
from wordtide.table import truncation_warning, write_csv
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.dialogs import ask_save_table
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice, Placeholder
from wordtide_app.widgets.tables.model import Column, Index, TableModel
from wordtide_app.widgets.tables.row_order import RowOrder

_MEASURED_ROWS = 40
_MOST_FITTED_LETTERS = 32
_CELL_PADDING_PIXELS = 14
_MOST_STRETCHED_LISTS = 4
_LIST_WIDTH_PIXELS = 130


class _ElideLeft(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft  # type: ignore[attr-defined]


class DataTable(QWidget):
    """A table with a filter, sorting by its headings, copying and Export. It takes and emits source rows."""

    activated = Signal(int, str)  # by double click or Enter: the source row, and the column's key
    current_changed = Signal(int)
    arranged = Signal()  # the rows have been filtered and sorted, and are on show

    def __init__(self, name: str, noun: str = "row", tools: Sequence[QWidget] = ()) -> None:
        super().__init__()
        self.name = name
        self._noun = noun
        self.for_export: Callable[[Table], Table] = lambda shown: shown
        """Turns the rows on show into the table that Export saves."""
        self._visible_rows: Sequence[int] | None = None
        self.model = TableModel(self)
        self.model.dataChanged.connect(self._reset_row_order)
        self._reset_row_order()
        self.view = self._make_view()
        self.when_empty = f"There is no {noun} to show."
        self._placeholder = Placeholder(self.view.viewport())
        self._elide_left = _ElideLeft(self)
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName(f"Filter {name}")
        self.filter.setMaximumWidth(170)
        self.filter.textChanged.connect(self._filter_and_sort)
        self.count = label(role="quiet", wrap=False)
        self.export_button = button("Export…", self._export)
        self.export_button.setToolTip("Save the rows that are shown as CSV or for Excel")
        self.notice = Notice()
        self._arranging = BackgroundTask(self, self._show_rows, self.notice.show_error)
        self._saving = BackgroundTask(self, partial(self.notice.say, role="info"), self.notice.show_error)
        self._copying = BackgroundTask(
            self, lambda text: QApplication.clipboard().setText(text), self.notice.show_error
        )
        self.bar = row(*tools, self.filter, self.count, None, self.export_button)
        self.setLayout(column(self.bar, self.notice, self.view, grow=self.view, spacing=SMALL + 2))

    def _make_view(self) -> QTableView:
        view = QTableView(showGrid=False, wordWrap=False)
        view.setTabKeyNavigation(False)
        view.setAccessibleName(self.name)
        view.setModel(self.model)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 9)
        header = view.horizontalHeader()
        header.setSectionsClickable(True)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._filter_and_sort)
        view.activated.connect(self._emit_activated)
        view.selectionModel().currentRowChanged.connect(self._emit_current)
        copy = QAction("Copy", view, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)
        view.addAction(copy)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        return view

    def show_table(self, table: Table, columns: Sequence[Column]) -> None:
        """Show these columns of a table."""
        self.model.replace(table, columns, [])  # no rows until they have been filtered and sorted
        self._reset_row_order()
        header = self.view.horizontalHeader()
        for section, each in enumerate(columns):
            mode = QHeaderView.ResizeMode.Interactive if each.width else QHeaderView.ResizeMode.Stretch
            header.setSectionResizeMode(section, mode)
            if each.keep_end:
                self.view.setItemDelegateForColumn(section, self._elide_left)
            if each.width:  # widths are given for a font 15 pixels high
                metrics = self.fontMetrics()
                width = round(each.width * metrics.height() / 15)
                header.resizeSection(section, max(width, metrics.horizontalAdvance(each.title) + 16))
        self._filter_and_sort()

    def show_lists(
        self, lists: Mapping[str, Sequence[str]], help: Mapping[str, str] | None = None, heading: str = ""
    ) -> None:
        """Show lists of words side by side, under `heading` or else their titles. Cells are selected one by one."""
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        width = 0 if len(lists) <= _MOST_STRETCHED_LISTS else _LIST_WIDTH_PIXELS
        columns = [Column(title, heading or title, width, help=(help or {}).get(title, "")) for title in lists]
        self.show_table(Table(tuple(lists), list(zip_longest(*lists.values()))), columns)

    def show_nothing(self, reason: str) -> None:
        """Empty the table, and show `reason` in its place."""
        self._arranging.discard()
        self.model.replace(Table((), []), [], [])
        self._reset_row_order()
        self.count.clear()
        self.export_button.setEnabled(False)
        self._placeholder.say(reason)

    def show_only(self, source_rows: Sequence[int] | None) -> None:
        """Show only these source rows, or all for None."""
        self._visible_rows = source_rows
        self._filter_and_sort()

    def record(self, source_row: int) -> dict[str, Any]:
        """Return a source row's values by their columns' keys."""
        return dict(zip(self.model.table.columns, self.model.table.rows[source_row], strict=True))

    def selected_rows(self) -> list[int]:
        """Return the selected source rows, in the order shown."""
        return [self.model.order[view_row] for view_row in selected_view_rows(self.view)]

    def _reset_row_order(self) -> None:
        self._row_order = RowOrder(self.model.table, self.model.columns)

    def _filter_and_sort(self) -> None:
        header = self.view.horizontalHeader()
        section = header.sortIndicatorSection()
        sort_by = section if 0 <= section < len(self.model.columns) else None
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.count.setText("Working…")
        self._arranging.submit(
            partial(self._row_order.rows, self.filter.text(), sort_by, descending, self._visible_rows)
        )

    def _show_rows(self, order: Sequence[int]) -> None:
        self.model.replace(self.model.table, self.model.columns, order)
        self._fit_columns()
        everything = plural(len(self.model.table), self._noun)
        self.count.setText(everything if len(order) == len(self.model.table) else f"{len(order):,} of {everything}")
        self.export_button.setEnabled(bool(order))
        self._placeholder.say("" if order else self._why_empty())
        self.notice.clear()
        self.arranged.emit()

    def _why_empty(self) -> str:
        if not len(self.model.table):
            return self.when_empty
        filter_text = self.filter.text().strip()
        return f"Nothing here has “{filter_text}”." if filter_text else "All of them are hidden."

    def _fit_columns(self) -> None:
        """Widen each fixed-width column to fit its cells, except those with long text.

        It measures the first rows, and an even sample down to the last, since a rank has most digits there.
        """
        header = self.view.horizontalHeader()
        metrics = self.fontMetrics()
        row_count = len(self.model.order)
        sample_size = min(row_count, _MEASURED_ROWS)
        sample = sorted({*range(sample_size), *np.linspace(0, row_count - 1, sample_size, dtype=int).tolist()})
        for section, each in enumerate(self.model.columns):
            if each.width and not each.keep_end and self._holds_text(section):
                texts = (self.model.index(view_row, section).data() for view_row in sample)
                widths = [metrics.horizontalAdvance(text) for text in texts if len(text) <= _MOST_FITTED_LETTERS]
                needed = max(widths, default=0) + _CELL_PADDING_PIXELS
                header.resizeSection(section, max(needed, header.sectionSize(section)))

    def _holds_text(self, section: int) -> bool:
        """Return whether a column shows its cells' text. A delegate paints any other, such as a sparkline."""
        column = self.model.columns[section]
        return self.view.itemDelegateForColumn(section) is None or column.right or column.searched

    def _emit_activated(self, index: QModelIndex) -> None:
        self.activated.emit(self.model.order[index.row()], self.model.columns[index.column()].key)

    def _emit_current(self, index: QModelIndex) -> None:
        if index.isValid():
            self.current_changed.emit(self.model.order[index.row()])

    def _copy(self) -> None:
        self._copying.submit(partial(_as_tabbed_text, self.model.subtable(self.selected_rows())))

    def _export(self) -> None:
        if path := ask_save_table(self, self.name):
            table = self.for_export(self.model.subtable(self.model.order))
            self.notice.say("Saving…", "info")
            self._saving.submit(partial(save_table, table, path))


def selected_view_rows(view: QTableView) -> list[int]:
    """Return the selected rows of a view, from the top. Qt's `selectedRows` would make an index for each."""
    selection = view.selectionModel().selection()
    ranges = map(selection.at, range(selection.count()))
    return sorted({view_row for part in ranges for view_row in range(part.top(), part.bottom() + 1)})


def _as_tabbed_text(table: Table) -> str:
    text = io.StringIO()
    write_csv(table, text, for_spreadsheet=True, delimiter="\t")
    return text.getvalue()


def save_table(table: Table, path: Path) -> str:
    """Save a table, and return the message that says so."""
    table.save(path)
    saved = f"Saved {plural(len(table), 'row')} in {path}"
    return f"{saved}. {note}" if (note := truncation_warning(table, path)) else saved


class TableDialog(QDialog):
    """A window that shows one table under a sentence about it."""

    def __init__(self, parent: QWidget, title: str, about: str, table: Table, columns: Sequence[Column]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.table = DataTable(title)
        self.table.show_table(table, columns)
        self.setLayout(column(label(about), self.table, row(None, button("Close", self.close)), margin=MARGIN))
        self.resize(620, 440)
