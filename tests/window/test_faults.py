"""Deleting, damage and bugs, as the window shows them."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from every_kind import NAMES
from wordtide import Project
from wordtide.results.kinds import RESULT_KINDS
from wordtide_app.background import BackgroundTask
from wordtide_app.crash_log import CrashLog
from wordtide_app.features.registry import COMMANDS, FEATURES
from wordtide_app.jobs import project_job
from wordtide_app.main import report_crashes
from wordtide_app.pages.base import Place
from wordtide_app.shell.deletion_dialog import DeletionDialog


@pytest.fixture
def owner(user, full):
    user.window.open_project(full.path)
    user.wait()
    return user


def listed(user):
    return {item.text(0) for item in user.window.browser.sidebar.entries.values()} - {
        "★ Notebook",
        "Groups and concepts",
    }


def come_back(user):
    """As from another program."""
    user.qtbot.addWidget(other := QLabel("Another program"))
    other.show()
    for window in (other, user.window):
        window.activateWindow()
        user.qtbot.waitUntil(window.isActiveWindow)
    user.wait()


@contextmanager
def answering(user, button):
    """Choose Delete in any menu that opens, and press a button of the question. Gives what the question said."""
    said = []

    def answer():
        if menu := QApplication.activePopupWidget():
            user.qtbot.keyClick(menu, Qt.Key.Key_Up)
            QTimer.singleShot(0, lambda: user.qtbot.keyClick(menu, Qt.Key.Key_Return))
        elif isinstance(dialog := QApplication.activeModalWidget(), DeletionDialog):
            timer.stop()
            said.extend(each.text() for each in dialog.findChildren(QLabel))
            said.extend(dialog.dependents.item(n).text() for n in range(dialog.dependents.count()))
            try:
                user.press(button, within=dialog, wait=False)
            finally:
                if dialog.isVisible():  # or a failing test would wait for ever
                    dialog.reject()

    timer = QTimer(interval=10)
    timer.timeout.connect(answer)
    timer.start()
    yield said
    timer.stop()
    user.wait()


def test_deleting_by_key_context_menu_and_menu(owner, full):
    window, sidebar = owner.window, owner.window.browser.sidebar
    owner.open_in_sidebar("decades")
    come_back(owner)
    with answering(owner, "Keep it") as said:
        owner.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Delete)
    assert {"Delete the model “decades”?", "Ranking: changes", "Evaluation: scores"} <= set(said)
    assert listed(owner) == set(NAMES)

    place = sidebar.visualItemRect(sidebar.entries[Place(full.corpus().id)]).center()
    with answering(owner, f"Delete all {len(NAMES) - 2}"):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, sidebar.mapToGlobal(place))
        QApplication.sendEvent(sidebar.viewport(), event)
    assert listed(owner) == {"ratings", "glossary"}
    full.delete("glossary")
    window.browser.refresh()
    assert listed(owner) == {"ratings"} and "Who is annotating?" in owner.reads()
    assert not window.menus.commands["back"].isEnabled() and not window.menus.commands["train"].isEnabled()

    with answering(owner, "Delete") as said:
        window.menus.commands["delete"].trigger()
    assert "Its 1 judgment will be lost" in " ".join(said)
    assert "begin by importing texts" in owner.reads() and not full.results()


def halve_largest_file(result):
    files = (file for file in result.location.rglob("*.*") if file.name != "result.json")
    file = max(files, key=lambda file: file.stat().st_size)
    content = file.read_bytes()
    file.write_bytes(content[: len(content) // 2])
    return file, content


def test_a_damaged_result_says_so_and_works_once_it_is_restored(user, full):
    harmed = {name: halve_largest_file(full.result(name)) for name in NAMES}
    user.window.open_project(full.path)
    for name, (file, content) in harmed.items():  # each after its source, and while all the later ones are damaged
        user.open_in_sidebar(name)
        assert f"{file.name}” is missing or damaged" in user.reads()
        file.write_bytes(content)
        user.press("Try again")
        assert name in user.reads() and "damaged" not in user.reads()


def test_the_window_goes_on_when_the_corpus_behind_everything_is_damaged(user, full):
    halve_largest_file(full.corpus())
    user.window.open_project(full.path)
    for name in NAMES:
        user.open_in_sidebar(name)
        assert name in user.reads()
    user.open_in_sidebar("ratings")
    assert "Who is annotating?" in user.reads() and "damaged" not in user.reads()


def test_an_unreadable_result_is_listed_and_can_be_deleted(user, full):
    (full.model().location / "result.json").write_text("{")
    user.window.open_project(full.path)
    assert "0002” is damaged" in user.window.sync.files.text()
    user.open_in_sidebar("changes")
    assert "no longer in the project" in user.reads()
    user.open_in_sidebar("Unreadable 0002")
    with answering(user, "Delete") as said:
        user.press("Delete it")
    assert "If it is an annotation campaign" in " ".join(said)
    assert listed(user) == set(NAMES) - {"decades"}


def test_a_second_window_is_told_and_catches_up(owner, launch, full):
    assert not owner.window.notice.text()
    second = launch()
    second.window.open_project(full.path)
    assert "also open in another window" in second.reads()
    full.delete("decades", dependents=True)
    come_back(second)
    assert listed(second) == {"letters", "ratings", "glossary"} and second.window.browser.result
    shutil.move(full.path, full.path.with_name("moved"))
    come_back(second)
    assert "has been moved" in second.reads()


def test_a_conflicted_copy_is_announced_until_it_is_merged_and_its_conflicts_until_they_are_settled(reader, study):
    study.notebook.write("anchor", "From the other computer")
    study.corpus().name_periods("cuts:1920")
    study.journal.path.rename(study.path / "journal-LAPTOP.sqlite")
    study.notebook.write("anchor", "From this one")
    study.corpus().name_periods("cuts:1930")
    come_back(reader)
    reader.open_in_sidebar("decades")
    assert "corrections may be hidden" in reader.reads() and "journal-LAPTOP.sqlite" in reader.reads()
    reader.press("Merge the copies")
    reader.open_in_sidebar("★ Notebook")
    assert "may be hidden" not in reader.reads() and "has left 2 conflicts" in reader.reads()
    reader.press("Settle…")
    dialog = reader.window.sync.dialog
    dialog.rest_button.menu().actions()[1].trigger()  # which leaves the note open
    reader.press("Keep both", dialog)
    reader.press("Save 2 choices", dialog)
    assert "has left" not in reader.reads() and study.corpus().definitions.periods == "cuts:1920"
    assert study.notebook.entry("anchor").note == "From the other computer\n\nFrom this one"


def test_a_project_opens_while_its_typed_work_is_only_in_icloud(user, study):
    for name in ("notebook", "journal"):
        (study.path / f".{name}.sqlite.icloud").touch()
    user.window.open_project(study.path)
    user.wait()
    user.open_in_sidebar("★ Notebook")
    assert "Download Now" in user.window.sync.files.text()


def test_a_newer_or_read_only_project_is_announced(user, study, project, monkeypatch):
    monkeypatch.setattr("wordtide.filesystem.is_read_only", lambda folder: True)
    user.window.open_project(study.path)
    assert "read-only" in user.reads()
    project.folder.marker.write_text('{"format": 99}')
    user.window.open_project(project.path)
    assert "newer Wordtide" in user.reads() and user.window.browser.project.path == study.path


@pytest.fixture
def reporter(user, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    caplog.set_level(logging.ERROR)
    return report_crashes(user.window, CrashLog(tmp_path))


def copied_report(user, reporter):
    user.qtbot.waitUntil(lambda: bool(reporter.dialog and reporter.dialog.isVisible()), timeout=60_000)
    user.press("Copy the report", within=reporter.dialog)
    user.press("Close", within=reporter.dialog)
    assert user.window.isVisible()
    return QApplication.clipboard().text()


@pytest.mark.qt_no_exception_capture
def test_a_bug_in_any_thread_gives_a_report(user, reporter, caplog):
    for word, start in {
        "slot": lambda bug: QTimer.singleShot(0, bug),
        "look-up": BackgroundTask(user.window, print).submit,
        "thread": lambda bug: threading.Thread(target=bug).start(),
    }.items():
        start(lambda word=word: {}[word])
        report = copied_report(user, reporter)
        assert report.startswith("Wordtide ") and "Traceback" in report and f"KeyError: '{word}'" in report
        assert f"KeyError: '{word}'" in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="no signal from outside makes a process crash there")
@pytest.mark.qt_no_exception_capture
@pytest.mark.spawns
def test_a_bug_or_a_crash_in_the_worker_gives_a_report(user, reporter, study):
    user.window.run(project_job("Ranking", study.path, 1, Project.rank, misspelt=True))
    assert "TypeError" in copied_report(user, reporter)
    user.window.run(project_job("Training", study.path, 1, Project.train, kind="sgns", settings={"epochs": 1000}))
    user.qtbot.waitUntil(lambda: any(study.path.glob(".unfinished/*")), timeout=60_000)
    os.kill(user.window.jobs.process.pid, signal.SIGSEGV)
    assert "Segmentation fault" in copied_report(user, reporter)


def test_a_hard_crash_is_logged_and_reported_at_the_next_start(user, tmp_path, request):
    script = "import ctypes, pathlib, sys; from wordtide_app.crash_log import CrashLog\n"
    script += "CrashLog(pathlib.Path(sys.argv[1])).start(); ctypes.string_at(0)"
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=tmp_path).returncode
    assert "in string_at" in copied_report(user, request.getfixturevalue("reporter"))
    assert not list(tmp_path.glob("crash-*"))


def test_an_outdated_result_is_updated_by_its_button(owner, full):
    full.edit_documents({"ada_1900.txt": {"date": 1901}})
    come_back(owner)
    owner.open_in_sidebar("changes (outdated)")
    owner.make("Update")
    assert {"changes", "changes (earlier) (outdated)", "decades", "scores (outdated)"} <= listed(owner)
    assert owner.window.browser.result.name == "changes" and "Outdated" not in owner.reads()
    owner.open_in_sidebar("changes (earlier) (outdated)")
    assert "Its update is “changes”." in owner.reads() and owner.window.menus.commands["update"].isEnabled()


def test_renaming_shows_at_once_and_a_taken_name_is_refused(owner):
    owner.open_in_sidebar("decades")
    with owner.answering("Tens"):
        owner.window.browser.sidebar.renaming_wanted.emit(owner.window.browser.result.id)
    assert "Tens" in listed(owner) and owner.reads().startswith("Tens")
    with owner.answering("letters"):
        owner.window.menus.commands["rename"].trigger()
    assert "already has something called “letters”" in owner.window.notice.text()


def test_every_kind_of_result_has_its_feature():
    assert set(FEATURES) == {kind.stored.kind for kind in RESULT_KINDS}


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_command_starts_in_a_full_project(owner, monkeypatch, command):
    asked = []
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: asked.append(dialog.windowTitle()))
    owner.open_in_sidebar("changes")
    owner.window.menus.commands[command.name].trigger()
    owner.qtbot.waitUntil(owner.has_answers, timeout=60_000)
    assert asked or owner.window.jobs.job or owner.window.wizard.isVisible()
