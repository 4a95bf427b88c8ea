import multiprocessing
import sys
from types import SimpleNamespace

import platformdirs
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from window.user import SUBMITTED_TASKS, User
from wordtide_app import background, jobs
from wordtide_app.application import Application
from wordtide_app.main import configure_application
from wordtide_app.shell.window import MainWindow
from wordtide_app.theme import LIGHT, apply_theme, colours


@pytest.fixture(scope="session")
def qapp_cls():
    return Application


@pytest.fixture(scope="session")
def _prepared(qapp):
    usual = sys.getswitchinterval()
    configure_application(qapp)
    sys.setswitchinterval(usual)  # the window's own would slow the engine's tests


@pytest.fixture(autouse=True)
def _forked_workers(request, monkeypatch):
    """Workers are forked, except in the tests that are marked to spawn them as the app does."""
    if sys.platform == "linux" and not request.node.get_closest_marker("spawns"):
        from window.forked_workers import Context

        for module in (jobs, background):
            monkeypatch.setattr(module, "multiprocessing", SimpleNamespace(get_context=lambda method: Context()))


@pytest.fixture
def _watched_tasks(monkeypatch):
    submit = background.BackgroundTask.submit

    def watched_submit(task, work):
        SUBMITTED_TASKS.add(task)
        submit(task, work)

    SUBMITTED_TASKS.clear()
    monkeypatch.setattr(background.BackgroundTask, "submit", watched_submit)


@pytest.fixture
def launch(qtbot, _prepared, _watched_tasks, tmp_path, monkeypatch):
    """Start the app, with a Documents folder and preferences of its own."""
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "Documents")
    monkeypatch.setattr(platformdirs, "user_config_path", lambda *_, **__: tmp_path / "config")
    windows = []
    # No outer event loop runs here to delete earlier tests' windows, and a change of theme would restyle them all.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def start():
        if colours() is not LIGHT:
            apply_theme(QApplication.instance(), "light")
        windows.append(MainWindow())
        qtbot.addWidget(windows[-1], before_close_func=lambda window: window.jobs.cancel())
        windows[-1].show()
        return User(qtbot, windows[-1])

    yield start
    assert not multiprocessing.active_children()


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def historian(user, yearly):
    """A user who is looking at the ranking of the annals, which have no model."""
    user.window.open_project(yearly.path)
    user.wait()
    return user


@pytest.fixture
def reader(user, study):
    """A user who is looking at the planted study's ranking."""
    user.window.open_project(study.path)
    user.wait()
    return user
