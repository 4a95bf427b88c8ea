"""From a word's senses to its entry: first uses, last uses, quotations, the timeline, and the entry itself."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from wordtide import Project, Senses, StoredCorpus
from wordtide.senses.attestations import Attestations
from wordtide.senses.inventories.attestation_history import FIRST, LAST
from wordtide.senses.inventories.sense_history import Sense
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.senses.word_entry.listing import QUOTATIONS
from wordtide_app.pages.senses.word_entry.previews import EntryPane, TimelinePane
from wordtide_app.pages.senses.word_entry.uses import UsesPane
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import button, dropdown, label, shortcut, tooltip
from wordtide_app.widgets.layouts import add_tab, column, panel, row, show_tab, split_panes
from wordtide_app.widgets.notices import Notice, reporting_errors

_ID_ROLE = Qt.ItemDataRole.UserRole
_INDENT_PIXELS = 12
_KEY = "? is not confirmed. * is confirmed, and is earlier than the dictionary's earliest quotation."


class _State(NamedTuple):
    attestations: Attestations
    dates: dict[str, list[str]]
    """The first and last date of each sense that is shown."""
    undo_and_redo: list[str]


def _read_state(senses: Senses) -> _State:
    attestations = Attestations(senses.predictions())
    dates = {}
    for sense in attestations.predictions.inventory.tree.shown():
        dates[sense.id] = [each.replace(" century", " c.") for each in attestations.dates(sense.id)]
        first = attestations.of(sense.id, FIRST)
        if first and first.is_confirmed and attestations.antedates(sense.id)[first.row]:
            dates[sense.id][0] += " *"
    return _State(attestations, dates, senses.log.next_undo_and_redo())


class EntryDialog(QDialog):
    """The senses on the left, and a tab for each step towards the entry. It starts at the first `selected` sense."""

    def __init__(
        self, parent: QWidget, project: Project, corpus: StoredCorpus, senses: Senses, selected: Sequence[Sense]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"The entry for “{senses.word}”")
        self._editor = senses
        self._state: _State | None = None
        self._sense_id = selected[0].id if selected else ""
        self.notice = Notice()
        self._reading = BackgroundTask(self, self._show_state, self.notice.show_error)
        self.first, self.last, self.quotations = (UsesPane(corpus, senses, kind) for kind in (FIRST, LAST, QUOTATIONS))
        for pane in (self.first, self.last, self.quotations):
            pane.edit_wanted.connect(self._apply_edit)
            pane.changed.connect(self._read)
        self.timeline = TimelinePane(corpus, senses.word)
        self.timeline.passages_wanted.connect(self._show_period)
        self.entry = EntryPane(project, corpus, senses.word)
        self._panes: dict[str, UsesPane | TimelinePane | EntryPane] = {
            "First use": self.first,
            "Last use": self.last,
            "Quotations": self.quotations,
            "Timeline": self.timeline,
            "The entry": self.entry,
        }
        self.tabs = QTabWidget()
        for title, each in self._panes.items():
            add_tab(self.tabs, each, title)
        self.tabs.currentChanged.connect(self._show_tab)
        self.undo_button = button("Undo", partial(self._apply_edit, senses.undo))
        self.redo_button = button("Redo", partial(self._apply_edit, senses.redo))
        shortcut(self, self.undo_button.click, "Ctrl+Z")
        shortcut(self, self.redo_button.click, "Ctrl+Shift+Z", "Ctrl+Y")
        body = split_panes("entry", self._build_senses(), self.tabs, 0.33)
        self.setLayout(column(self.notice, body, grow=body, margin=MARGIN))
        self.finished.connect(self.deleteLater)
        self.resize(1300, 680)
        self._read()

    def _build_senses(self) -> QWidget:
        self.senses = QTreeWidget()
        self.senses.setRootIsDecorated(False)
        self.senses.setItemsExpandable(False)
        self.senses.setIndentation(_INDENT_PIXELS)
        self.senses.setAccessibleName("Senses")
        self.senses.setHeaderLabels(["Sense", "First", "Last"])
        self.senses.header().setStretchLastSection(False)
        self.senses.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.senses.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.senses.currentItemChanged.connect(self._follow_list)
        self.levels = dropdown("Depth of senses", {})
        self.levels.activated.connect(
            lambda: self._apply_edit(partial(self._editor.set_depth, self.levels.currentData()))
        )
        self.gloss = label(role="heading")
        self.gloss.setMaximumHeight(6 * self.fontMetrics().height())
        buttons = row(self.undo_button, self.redo_button, None, button("Close", self.accept))
        parts = self.levels, self.senses, self.gloss, label(_KEY, "quiet"), buttons
        return panel(column(*parts, grow=self.senses, spacing=SMALL + 2))

    def _apply_edit(self, edit: Callable[[], object]) -> None:
        self.notice.clear()
        with reporting_errors(self.notice.show_error):
            edit()
        self._read()

    def _read(self) -> None:
        self._reading.submit(partial(_read_state, self._editor))

    def _show_state(self, state: _State) -> None:
        tree = state.attestations.predictions.inventory.tree
        if self._editor.are_suggested or not tree.senses:  # the senses themselves have been undone
            self.accept()
            return
        self._state = state
        for tool, what in zip((self.undo_button, self.redo_button), state.undo_and_redo, strict=True):
            tool.setEnabled(bool(what))
            tool.setToolTip(tooltip(f"{tool.text()} {what}" if what else ""))
        self.levels.clear()
        self.levels.setVisible(tree.height > 1)
        self.levels.setPlaceholderText("Senses as you have folded them")
        for depth in range(1, tree.height + 1):
            self.levels.addItem("Main senses only" if depth == 1 else f"{depth} levels of senses", depth)
        self.levels.setCurrentIndex(self.levels.findData(tree.depth))

        scroll_position = self.senses.verticalScrollBar().value()
        self.senses.blockSignals(True)
        self.senses.clear()
        self._items: dict[str, QTreeWidgetItem] = {}
        for sense in tree.shown():
            item = self._items[sense.id] = QTreeWidgetItem([sense.name, *state.dates[sense.id]])
            item.setData(0, _ID_ROLE, sense.id)
            item.setToolTip(0, tooltip(sense.gloss or sense.name))
            self._items.get(sense.parent, self.senses.invisibleRootItem()).addChild(item)
        self.senses.expandAll()
        self.senses.verticalScrollBar().setValue(scroll_position)
        current = tree.shown_for(self._sense_id) if self._sense_id in tree.senses else tree.shown()[0]
        self._sense_id = current.id
        self.senses.setCurrentItem(self._items[current.id])
        self.senses.blockSignals(False)
        self._show_tab()

    def _follow_list(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._sense_id = item.data(0, _ID_ROLE)
            self._show_sense()

    @property
    def _pane(self) -> UsesPane | TimelinePane | EntryPane:
        return list(self._panes.values())[self.tabs.currentIndex()]

    def _show_tab(self) -> None:
        self._show_sense()
        if not isinstance(self._pane, UsesPane):
            self._pane.refresh()

    def _show_sense(self) -> None:
        if self._state:
            sense = self._state.attestations.predictions.inventory.senses[self._sense_id]
            self.gloss.setText(f"{sense.number} {sense.gloss}".strip() if sense.gloss else sense.name)
            if isinstance(self._pane, UsesPane):
                self._pane.show_sense(self._state.attestations, sense)

    def _show_period(self, sense: str, period: str, documents: np.ndarray) -> None:
        self.senses.setCurrentItem(self._items[sense])
        show_tab(self.tabs, self.quotations)
        self.quotations.narrow(period, documents)
