"""The one table of the app: it sorts, filters, copies and exports."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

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
from wordtide.errors import counted
from wordtide.table import saving_note, write_csv
from wordtide_app.background import Lookup
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.arranging import Arranger
from wordtide_app.widgets.basics import Notice, Reason, button, column, label, row
from wordtide_app.widgets.dialogs import ask_save_table
from wordtide_app.widgets.table_model import Column, Index, Reordered, TableModel

_MEASURED, _LONGEST_WHOLE = 40, 32


class _CutOnTheLeft(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft  # type: ignore[attr-defined]


class DataTable(QWidget):
    activated = Signal(int, str)  # by double click or Enter: the source row, and the column's key
    current_changed = Signal(int)
    arranged = Signal()

    def __init__(self, name: str, noun: str = "row", tools: Sequence[QWidget] = ()) -> None:
        super().__init__()
        self.name, self._noun = name, noun
        self.for_export: Callable[[Table], Table] = lambda shown: shown
        self._table: Table = Table((), [])
        self._columns: Sequence[Column] = []
        self._only: Sequence[int] | None = None
        self.model = TableModel(self)
        self.model.dataChanged.connect(self._start_afresh)
        self._start_afresh()
        self.view = self._make_view()
        self.when_empty = f"There is no {noun} to show."
        self._reason = Reason(self.view.viewport())
        self._cut_on_the_left = _CutOnTheLeft(self)
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName(f"Filter {name}")
        self.filter.setMaximumWidth(170)
        self.filter.textChanged.connect(self._arrange)
        self.count = label(role="quiet", wrap=False)
        self.export_button = button("Export…", self._export)
        self.export_button.setToolTip("Save the rows that are shown as CSV or for Excel")
        self.notice = Notice()
        self._arranging, self._saving = Lookup(self, self._show), Lookup(self, self._saved)
        self._copying = Lookup(self, lambda text: QApplication.clipboard().setText(text))
        for lookup in (self._arranging, self._saving, self._copying):
            lookup.failed.connect(self.notice.fault)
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
        header.sortIndicatorChanged.connect(self._arrange)
        view.activated.connect(self._activate)
        view.selectionModel().currentRowChanged.connect(self._move)
        copy = QAction("Copy", view, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)
        view.addAction(copy)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        return view

    def show_table(self, table: Table, columns: Sequence[Column]) -> None:
        self._table, self._columns = table, columns
        self._start_afresh()
        self.model.replace(table, columns, [])  # rows of the last table must not be clicked meanwhile
        header = self.view.horizontalHeader()
        for place, each in enumerate(columns):
            mode = QHeaderView.ResizeMode.Interactive if each.width else QHeaderView.ResizeMode.Stretch
            header.setSectionResizeMode(place, mode)
            if each.keep_end:
                self.view.setItemDelegateForColumn(place, self._cut_on_the_left)
            if each.width:  # widths are given for a font 15 pixels high
                font = self.fontMetrics()
                header.resizeSection(
                    place, max(round(each.width * font.height() / 15), font.horizontalAdvance(each.title) + 16)
                )
        self._arrange()

    def show_nothing(self, reason: str) -> None:
        """Also while the next table is being worked out, so that the last one is not taken for it."""
        self._arranging.drop()
        self._table, self._columns = Table((), []), []
        self._start_afresh()
        self.model.replace(self._table, [], [])
        self.count.clear()
        self.export_button.setEnabled(False)
        self._reason.say(reason)

    def show_only(self, source_rows: Sequence[int] | None) -> None:
        self._only = source_rows
        self._arrange()

    def record(self, source_row: int) -> dict[str, Any]:
        return dict(zip(self._table.columns, self._table.rows[source_row], strict=True))

    def selected_rows(self) -> list[int]:
        """Source rows, in the order shown."""
        selection = self.view.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        places = sorted({place for part in ranges for place in range(part.top(), part.bottom() + 1)})
        return [self.model.order[place] for place in places]

    def _start_afresh(self) -> None:
        self._arranger = Arranger(self._table, self._columns)

    def _arrange(self) -> None:
        header = self.view.horizontalHeader()
        place = header.sortIndicatorSection()
        sort_by = place if 0 <= place < len(self._columns) else None
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.count.setText("Working…")
        self._arranging.ask(partial(self._arranger.arrange, self.filter.text(), sort_by, descending, self._only))

    def _show(self, order: Sequence[int]) -> None:
        self.model.replace(self._table, self._columns, order)
        self._widen()
        everything = counted(len(self._table), self._noun)
        self.count.setText(everything if len(order) == len(self._table) else f"{len(order):,} of {everything}")
        self.export_button.setEnabled(bool(order))
        unmatched = (
            f"Nothing here has “{self.filter.text().strip()}”."
            if self.filter.text().strip()
            else "All of them are hidden."
        )
        self._reason.say("" if order else unmatched if len(self._table) else self.when_empty)
        self.notice.clear()
        self.arranged.emit()

    def _widen(self) -> None:
        """No column of a set width cuts off what its first rows hold, unless that is running text."""
        header, font = self.view.horizontalHeader(), self.fontMetrics()
        for place, each in enumerate(self._columns):
            if each.width and self.view.itemDelegateForColumn(place) is None:
                texts = (self.model.index(line, place).data() for line in range(min(len(self.model.order), _MEASURED)))
                needed = max(
                    (font.horizontalAdvance(text) + 14 for text in texts if len(text) <= _LONGEST_WHOLE), default=0
                )
                header.resizeSection(place, max(needed, header.sectionSize(place)))

    def _activate(self, index: QModelIndex) -> None:
        self.activated.emit(self.model.order[index.row()], self._columns[index.column()].key)

    def _move(self, index: QModelIndex) -> None:
        if index.isValid():
            self.current_changed.emit(self.model.order[index.row()])

    def _copy(self) -> None:
        rows = Reordered(self._table.rows, self.selected_rows())
        self._copying.ask(partial(_as_tabbed_text, Table(self._table.columns, rows)))

    def _export(self) -> None:
        if path := ask_save_table(self, self.name):
            table = self.for_export(Table(self._table.columns, Reordered(self._table.rows, self.model.order)))
            self.notice.say("Saving…", "info")
            self._saving.ask(partial(save_table, table, path))

    def _saved(self, message: str) -> None:
        self.notice.say(message, "info")


def _as_tabbed_text(table: Table) -> str:
    text = io.StringIO()
    write_csv(table, text, for_spreadsheet=True, delimiter="\t")
    return text.getvalue()


def save_table(table: Table, path: Path) -> str:
    table.save(path)
    saved = f"Saved {counted(len(table), 'row')} in {path}"
    return f"{saved}. {note}" if (note := saving_note(table, path)) else saved


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, about: str, table: Table, columns: Sequence[Column]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.table = DataTable(title)
        self.table.show_table(table, columns)
        self.setLayout(column(label(about), self.table, row(None, button("Close", self.close)), margin=MARGIN))
        self.resize(620, 440)
