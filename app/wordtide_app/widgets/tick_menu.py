"""A button whose menu ticks any number of names."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QPushButton


class _StayingMenu(QMenu):
    """Stays open after a click, so that several can be ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if action := self.actionAt(event.position().toPoint()):
            action.trigger()
        else:
            super().mouseReleaseEvent(event)


class TickMenu(QPushButton):
    changed = Signal()

    def __init__(self, title: str, counting: bool = True) -> None:
        super().__init__(title, autoDefault=False)
        self._title, self._counting, self._menu = title, counting, _StayingMenu(self)
        self.setMenu(self._menu)
        self._menu.triggered.connect(self._count)
        self._menu.triggered.connect(self.changed)

    def offer(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        self._menu.clear()
        for name in names:
            action = self._menu.addAction(name.replace("&", "&&"))
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name in ticked)
        self._count()

    def ticked(self) -> list[str]:
        return [action.data() for action in self._menu.actions() if action.isChecked()]

    def _count(self) -> None:
        count = f": {len(self.ticked())} of {len(self._menu.actions())}" if self._counting else ""
        self.setText(f"{self._title}{count}  ▾")
