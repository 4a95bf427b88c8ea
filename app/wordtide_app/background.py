"""Short look-ups off the window's thread, so that typing and scrolling stay live."""

import multiprocessing
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from wordtide.errors import FORESEEN, explain
from wordtide_app.worker import end_with_the_window

Answer = TypeVar("Answer")
_pool = ThreadPoolExecutor(max_workers=4, thread_name_prefix="lookup")


def warm_up(work: Callable[[], object]) -> None:
    """Start on what is likely to be asked for soon. If it fails, it will fail again then, and be reported."""
    threading.Thread(target=_quietly, args=(work,), daemon=True).start()


def in_a_process(work: Callable[[], Answer]) -> Answer:
    """The answer of work that loads compiled code, which the window's own process must not. Call it in a `Lookup`."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), end_with_the_window) as pool:
        return pool.submit(work).result()


def _quietly(work: Callable[[], object]) -> None:
    with suppress(*FORESEEN):
        work()


class Lookup(QObject):
    """Delivers only the answer to the latest question. The question itself must not touch any widget."""

    failed = Signal(str)

    def __init__(self, parent: QObject, deliver: Callable[[Any], None]) -> None:
        super().__init__(parent)
        self._deliver = deliver
        self._running: Future[Any] | None = None
        self._waiting: Callable[[], Any] | None = None
        # Polled, because a signal from another thread could arrive as its receiver is being deleted.
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def ask(self, question: Callable[[], Any]) -> None:
        self._waiting = question
        self._timer.start()

    def drop(self) -> None:
        """No answer is wanted any more."""
        self._running = self._waiting = None

    def _poll(self) -> None:
        if self._running is not None and not self._running.done():
            return
        if self._waiting is not None:
            self._running, self._waiting = _pool.submit(self._waiting), None
            return
        self._timer.stop()
        finished, self._running = self._running, None
        if finished is None:
            return
        if error := finished.exception():
            if not isinstance(error, FORESEEN):
                sys.excepthook(type(error), error, error.__traceback__)
            self.failed.emit(explain(error))
        else:
            self._deliver(finished.result())
