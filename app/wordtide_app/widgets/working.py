"""A part of a page that works only while it is on show, and never shows an answer to an earlier question."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from wordtide import WordtideError
from wordtide_app.background import Lookup

WORKING = "Working it out…"


class Working(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._is_stale = True
        self._work = Lookup(self, self.show_answer)
        self._work.failed.connect(self.show_fault)

    def question(self) -> Callable[[], Any] | str:
        """What to work out off the window's thread, or else what the user should do first."""
        raise NotImplementedError

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def show_nothing(self, reason: str) -> None:
        raise NotImplementedError

    def show_fault(self, fault: str) -> None:
        self.show_nothing(fault)

    def refresh(self) -> None:
        self._is_stale = not self.isVisible()
        self._work.drop()
        if self._is_stale:
            return
        try:
            question = self.question()
        except WordtideError as error:
            self.show_fault(str(error))
            return
        self.show_nothing(question if isinstance(question, str) else WORKING)
        if not isinstance(question, str):
            self._work.ask(question)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self.refresh()
