"""Putting the checks through the real window and its job runner, and reporting a line for each."""

import gc
import os
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QTimer, qInstallMessageHandler

from wordtide import WordtideError
from wordtide.errors import explain
from wordtide_app import preferences
from wordtide_app.application import Application
from wordtide_app.background import Lookup
from wordtide_app.jobs import project_job
from wordtide_app.main import prepare
from wordtide_app.self_test.checks import Check, checks, require
from wordtide_app.shell.window import MainWindow

_PATIENCE_SECONDS = 300
_OFFSCREEN_CHATTER = ("This plugin does not support", "QFontDatabase: Cannot find font directory")
_WORKERS_LIBRARIES = ("torch", "gensim", "numba")


def run() -> int:
    """The exit status."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qInstallMessageHandler(_pass_on)
    application = Application()
    # Windows will not delete a file that is still mapped, and that is no fault of the installation.
    with tempfile.TemporaryDirectory(prefix="wordtide-self-test-", ignore_cleanup_errors=True) as scratch:
        preferences.keep_in(Path(scratch))
        prepare(application)
        test = SelfTest(MainWindow(), Path(scratch, "self-test δοκιμή"))
        sys.excepthook = lambda _, error, __: test.faults.append(explain(error))  # Qt swallows a slot's exception
        return report(test.steps(checks()))


def _pass_on(_kind: object, _context: object, message: str) -> None:
    if not message.startswith(_OFFSCREEN_CHATTER):
        print(message, file=sys.stderr)


def report(steps: Mapping[str, Callable[[], None]]) -> int:
    failures = 0
    for name, step in steps.items():
        began = time.monotonic()
        try:
            step()
        except Exception as error:
            failures += 1
            print(f"FAIL  {name}: {explain(error)}", flush=True)
        else:
            print(f"ok    {name} ({time.monotonic() - began:.1f} s)", flush=True)
    print(f"{len(steps) - failures} passed, {failures} failed", flush=True)
    return 1 if failures else 0


class SelfTest:
    def __init__(self, window: MainWindow, project: Path) -> None:
        self._window, self._project = window, project
        self.faults: list[str] = []
        window.jobs.failed.connect(self.faults.append)

    def steps(self, jobs: Mapping[str, Check]) -> dict[str, Callable[[], None]]:
        return {
            "window, icon and manual": self._open_window,
            **{name: partial(self._run_job, name, check) for name, check in jobs.items()},
            "closing, with no heavy library in the window": self._close,
        }

    def _open_window(self) -> None:
        self._window.show()
        self._window.show_help()
        manual = self._window.manual
        require(manual and manual.browser.toPlainText() and manual.close(), "The manual is missing.")
        require(not self._window.windowIcon().pixmap(32).isNull(), "The icon could not be drawn.")
        self._settle()

    def _run_job(self, name: str, check: Check) -> None:
        self._window.jobs.start(project_job(name, self._project, 1, check))
        self._settle()
        browser = self._window.browser
        require(browser and browser.result, "The result was not shown.")

    def _close(self) -> None:
        self._window.close_project()
        self._window.close()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()  # lets go of the project's mapped files
        loaded = [name for name in _WORKERS_LIBRARIES if name in sys.modules]
        require(not loaded, f"The window's process loaded {', '.join(loaded)}.")

    def _settle(self) -> None:
        """Wait for the job and for its page, paint that, and raise whatever went wrong meanwhile."""
        window, deadline, loop = self._window, time.monotonic() + _PATIENCE_SECONDS, QEventLoop()
        while window.jobs.job or any(lookup.busy for lookup in window.findChildren(Lookup)):
            if time.monotonic() > deadline:
                window.jobs.cancel()
                self.faults.append(f"It did not end within {_PATIENCE_SECONDS} seconds.")
                break
            QTimer.singleShot(20, loop.quit)
            loop.exec()
        window.grab()
        if window.notice.isVisible() and not self.faults:  # a page that could not be shown
            self.faults.append(window.notice.text())
        found = " ".join(self.faults)
        self.faults.clear()
        window.notice.clear()
        if found:
            raise WordtideError(found)
