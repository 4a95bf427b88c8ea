"""The list of passages that all views use: it filters by any query, orders, copies with citations, pins and exports."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView, QWidget

from wordtide import StoredCorpus
from wordtide.corpus.search.concordance import Concordance, with_quotations
from wordtide.corpus.search.filtering import SORT_ORDERS, filter_hits, sort_rows
from wordtide.corpus.search.quotation import Quotation
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.reading.actions import Span, passage_actions
from wordtide_app.pages.reading.document import DocumentDialog, with_citation
from wordtide_app.pages.reading.passage_model import PassageDelegate, PassageModel, Passages
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, dropdown, label
from wordtide_app.widgets.corpus.query_box import QUERY_EXAMPLES
from wordtide_app.widgets.dialogs import ask_save_table
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice, Placeholder
from wordtide_app.widgets.pinning import flash, pin
from wordtide_app.widgets.tables.data_table import save_table, selected_view_rows

_MOST_SELECTED = 200


class _Listing(NamedTuple):
    passages: Passages
    rows: np.ndarray
    count_text: str
    why_empty: str
    pattern: str


def _filter_and_sort(corpus: StoredCorpus, find: Callable[[], Passages], query: str, order: str) -> _Listing:
    passages = find()
    data = corpus.data
    _, rows = Concordance(data, passages.hits).places()
    rows = rows if passages.mask is None else rows[passages.mask[rows]]
    count_text = plural(len(rows), "passage")
    why_empty = passages.when_empty
    if query and len(rows):
        matches, is_part = filter_hits(data, passages.hits, corpus.find(query))
        rows = rows[matches[rows]]
        why_empty = f"None of these passages has “{query}” in its sentence."
        count_text = f"{len(rows):,} of {count_text}{'' if is_part else ', with that in the sentence'}"
    if repeats := int(data.uncounted.holds(passages.hits.starts[rows]).sum()):
        count_text += f" ({plural(repeats, 'repeat')}, not counted)"
    if order in passages.orders:
        rows = rows[np.argsort(passages.orders[order][rows], kind="stable")]
    elif order in SORT_ORDERS:
        rows = sort_rows(data, passages.hits, rows, order)
    return _Listing(passages, rows, count_text, why_empty, corpus.definitions.citation_pattern)


class PassageList(QWidget):
    """A list of passages with its filter, order and Export. `tools` stand above it, and `actions` below."""

    current_changed = Signal(int, int, list)  # a passage's first token, its length and its partners
    emptied = Signal()

    def __init__(self, corpus: StoredCorpus, tools: Sequence[QWidget] = (), actions: Sequence[QWidget] = ()) -> None:
        super().__init__()
        self._corpus = corpus
        self._keeps_position = False
        self._filter_query = ""
        self._passage_actions: list[QAction] = []
        self._find: Callable[[], Passages] | None = None
        self.model = PassageModel(self, corpus)
        self.view = QTableView(showGrid=False)
        self.view.setModel(self.model)
        self.view.setItemDelegate(PassageDelegate(self))
        self.view.setAccessibleName("Passages")
        self.view.setTabKeyNavigation(False)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + SMALL + 2)
        for header in (self.view.horizontalHeader(), self.view.verticalHeader()):
            header.hide()
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.activated.connect(self._open_document)
        self.view.selectionModel().currentChanged.connect(self._emit_current)
        self.add_action("Copy with citation", self._copy, QKeySequence(QKeySequence.StandardKey.Copy))
        self.add_action("Pin", self._pin, QKeySequence("Ctrl+P"))
        self._placeholder = Placeholder(self.view.viewport())
        self.notice = Notice()
        self.count = label(role="quiet")
        self.filter = QLineEdit(placeholderText="Filter by a query", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter the passages")
        self.filter.setToolTip(f"Type, and press Enter: {QUERY_EXAMPLES}")
        self.filter.editingFinished.connect(self._apply_filter)
        self.filter.textChanged.connect(lambda text: None if text else self._apply_filter())
        self.order = dropdown("Order", {title: key for key, title in SORT_ORDERS.items()})
        self.order.activated.connect(self.arrange)
        self.export_button = button("Export…", self._export)
        self.export_button.setToolTip("Save these passages, with their documents' metadata, as CSV or for Excel")
        self._arranging = BackgroundTask(self, self._show, self._clear)
        self._saving = BackgroundTask(self, partial(self.notice.say, role="info"), self.notice.show_error)
        top = row(*tools, self.filter, self.order, grow=self.filter)
        foot = row(self.count, *actions, self.export_button, grow=self.count)
        self.setLayout(column(top, self.notice, self.view, foot, grow=self.view, spacing=SMALL))
        self.setFocusProxy(self.view)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._passage_actions:
            self._passage_actions = passage_actions(self, self._corpus, self._selected_spans)
            self.view.addActions(self._passage_actions)
        super().showEvent(event)

    def add_action(self, text: str, handler: Callable[[], object], keys: QKeySequence) -> QAction:
        """Add and return an entry of the list's context menu, with its shortcut."""
        action = QAction(text, self.view, shortcut=keys, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: handler())
        self.view.addAction(action)
        return action

    def show_passages(self, find: Callable[[], Passages], order: str = "", stay: bool = False) -> None:
        """List what `find` returns on a thread. With `stay`, the current row and the scroll position are kept."""
        self._find = cache(find)
        self._keeps_position = stay
        if order:
            if self.order.findData(order) < 0:
                self.order.addItem(order, order)
            self.order.setCurrentIndex(self.order.findData(order))
        self._reload()

    def show_nothing(self, reason: str) -> None:
        """Empty the list, and say why."""
        self._find = None
        self._arranging.discard()
        self._clear(reason)

    def arrange(self) -> None:
        """Filter and sort the passages again, and go to the first."""
        self._keeps_position = False
        self._reload()

    def _apply_filter(self) -> None:
        if self.filter.text().strip() != self._filter_query:
            self._filter_query = self.filter.text().strip()
            self.arrange()

    def _reload(self) -> None:
        if self._find:
            if not self._keeps_position:
                self._clear("Searching…")
            self._arranging.submit(
                partial(_filter_and_sort, self._corpus, self._find, self._filter_query, self.order.currentData())
            )

    def _clear(self, reason: str) -> None:
        self.model.replace(self.model.passages, np.empty(0, np.int64))
        self.count.clear()
        self.notice.clear()
        self.export_button.setEnabled(False)
        self._placeholder.say(reason)
        self.emptied.emit()

    def _show(self, listing: _Listing) -> None:
        view_row = self.view.currentIndex().row() if self._keeps_position else 0
        scroll_position = self.view.verticalScrollBar().value() if self._keeps_position else 0
        order_key = self.order.currentData()
        while self.order.count() > len(SORT_ORDERS):
            self.order.removeItem(len(SORT_ORDERS))
        for title in listing.passages.orders:
            self.order.addItem(title, title)
        self.order.setCurrentIndex(max(self.order.findData(order_key), 0))
        self.model.replace(listing.passages, listing.rows, listing.pattern)
        self.count.setText(listing.count_text)
        self.export_button.setEnabled(bool(len(listing.rows)))
        self._placeholder.say("" if len(listing.rows) else listing.why_empty)
        if len(listing.rows):
            self.view.setCurrentIndex(self.model.index(min(max(view_row, 0), len(listing.rows) - 1)))
            self.view.verticalScrollBar().setValue(scroll_position)

    def selected_uses(self) -> list[int]:
        """Return the ids of the selected uses."""
        return list(self.model.passages.hits.starts[self.model.rows[selected_view_rows(self.view)]].tolist())

    def _selected_spans(self) -> list[Span]:
        hits = self.model.passages.hits[self.model.rows[selected_view_rows(self.view)]]
        return list(zip(hits.starts.tolist(), hits.lengths.tolist(), strict=True))

    def _emit_current(self, index: QModelIndex) -> None:
        if index.isValid():
            self.current_changed.emit(*self.model.token_span(index.row()), self.model.partners(index.row()))

    def _open_document(self, index: QModelIndex) -> None:
        span = self.model.token_span(index.row())
        self.dialog = DocumentDialog(self, self._corpus, *span, self.model.partners(index.row()))
        self.dialog.pane.citation_changed.connect(self._reload)
        self.dialog.show()

    def _selected_quotations(self) -> list[Quotation]:
        if len(view_rows := selected_view_rows(self.view)) > _MOST_SELECTED:
            self.notice.say(f"Select up to {_MOST_SELECTED} passages at a time, or export them.")
            return []
        return [self.model.row_at(view_row).quotation for view_row in view_rows]

    def _copy(self) -> None:
        if quotations := self._selected_quotations():
            QApplication.clipboard().setText("\n\n".join(map(with_citation, quotations)))
            flash(self.count, f"Copied {plural(len(quotations), 'passage')}.")

    def _pin(self) -> None:
        for quotation in self._selected_quotations():
            pin(self.count, quotation)

    def _export(self) -> None:
        passages, rows = self.model.passages, self.model.rows
        data = self._corpus.data
        pattern = self._corpus.definitions.citation_pattern
        if path := ask_save_table(self, passages.name):
            self.notice.say("Saving…", "info")
            make_table = passages.export or (lambda rows: Concordance(data, passages.hits).full_table(rows=rows))
            hits = passages.hits[rows]
            self._saving.submit(lambda: save_table(with_quotations(make_table(rows), data, hits, pattern), path))
