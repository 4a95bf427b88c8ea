"""The list of a project's corpora, models, rankings and benchmarks."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QContextMenuEvent
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem

from wordtide import Project
from wordtide.project.surface import Result, can_be_updated
from wordtide_app.features.registry import FEATURES
from wordtide_app.pages.base import NOTEBOOK
from wordtide_app.theme import colours
from wordtide_app.widgets.basics import tooltip

_ID = Qt.ItemDataRole.UserRole


class Sidebar(QTreeWidget):
    chosen = Signal(str)
    deletion_wanted, renaming_wanted, update_wanted = Signal(str), Signal(str), Signal(str)

    def __init__(self, delete: QAction) -> None:
        super().__init__()
        self._delete = delete
        self.addAction(delete)
        self.setObjectName("sidebar")
        self.setAccessibleName("Project contents")
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(8)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumWidth(140)
        self.entries: dict[str, QTreeWidgetItem] = {}
        self._marked, self._updatable = "", set[str]()
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def list_contents(self, project: Project) -> None:
        self.clear()
        self.entries = {}
        sections: dict[str, list[Result]] = {feature.section: [] for feature in FEATURES.values()}
        for result in project.current(Result):
            sections[FEATURES[result.kind].section].append(result)
        self._updatable = {each.id for each in project.last_seen() if can_be_updated(each)}
        if project.unreadable:
            sections["Unreadable"] = list(project.unreadable)
        notebook = self.entries[NOTEBOOK] = QTreeWidgetItem(self, ["★ Notebook"])
        notebook.setData(0, _ID, NOTEBOOK)
        notebook.setSizeHint(0, QSize(0, self.fontMetrics().height() + 14))
        for title, results in sections.items():
            section = self._inert(self.invisibleRootItem(), title)
            font = section.font(0)
            font.setBold(True)
            section.setFont(0, font)
            for result in results:
                text = f"{result.name} (outdated)" if result.outdated else result.name
                item = self.entries[result.id] = QTreeWidgetItem(section, [text])
                item.setData(0, _ID, result.id)
                item.setToolTip(0, tooltip(text))
            if not results:
                self._inert(section, "None yet")
            for item in (section, *map(section.child, range(section.childCount()))):
                item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 10))
        self.expandAll()
        self.mark(self._marked)

    def mark(self, result_id: str) -> None:
        self._marked = result_id
        if result_id in self.entries:
            self.setCurrentItem(self.entries[result_id])
        else:
            self.clearSelection()

    @property
    def highlighted(self) -> str | None:
        """While the sidebar has the keyboard. The arrow keys move this without opening anything."""
        items = self.selectedItems() if self.window().focusWidget() is self else []
        return next((item.data(0, _ID) for item in items), None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        item = self.itemAt(event.pos()) if by_mouse else self.currentItem()
        if item and (result_id := item.data(0, _ID)) and result_id != NOTEBOOK:
            menu = QMenu(self)
            menu.addAction("Open", lambda: self.chosen.emit(result_id))
            for text, signal in (
                ("Update", self.update_wanted),
                ("Rename…", self.renaming_wanted),
                ("Delete…", self.deletion_wanted),
            ):
                if text != "Update" or result_id in self._updatable:
                    menu.addAction(text, partial(signal.emit, result_id)).setEnabled(self._delete.isEnabled())
            menu.exec(event.globalPos())
            menu.deleteLater()
            self.mark(self._marked)

    def _inert(self, parent: QTreeWidgetItem, text: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [text])
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item.setForeground(0, QColor(colours().quiet))
        return item

    def _choose(self, item: QTreeWidgetItem) -> None:
        if result_id := item.data(0, _ID):
            self.chosen.emit(result_id)
