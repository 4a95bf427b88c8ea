"""The self-test, and the habits of macOS."""

import pytest
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from wordtide.models.kinds import KINDS
from wordtide_app.features.corpus.wizards.import_texts import ImportWizard
from wordtide_app.self_test import runner
from wordtide_app.self_test.checks import checks


def test_the_self_test_covers_every_kind_of_model():
    assert {f"model {kind}" for kind in KINDS} < checks().keys()


@pytest.mark.spawns
def test_the_self_test_reports_a_workers_fault_and_goes_on(user, tmp_path, capsys):
    jobs = {name: checks()[name] for name in ("ranking auto", "import in a worker")}  # nothing to rank yet
    *steps, _closing = runner.SelfTest(user.window, tmp_path / "δοκιμή").steps(jobs).items()
    assert runner.report(dict(steps)) == 1
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines[:8]] == ["ok", "FAIL", *["ok"] * 6], lines
    assert "has no corpus yet" in lines[1]
    assert lines[8] == "7 passed, 1 failed"


@pytest.fixture
def drop_on_icon(qapp, qtbot, user):
    def drop(*paths):
        with qtbot.waitSignal(qapp.files_opened) as opened:
            for path in paths:
                qapp.sendEvent(qapp, QFileOpenEvent(str(path)))
        user.window.open_paths(*opened.args)
        user.wait()
        return opened.args[0]

    return drop


def test_a_project_dropped_on_the_icon_opens(drop_on_icon, user, study):
    drop_on_icon("a word from the command line", study.folder.marker)
    assert user.window.browser.result.name == "changes"


def test_a_double_clicked_task_opens(drop_on_icon, user, study, tmp_path):
    study.start_campaign("propose", words=["seaa"]).send("colleague", task := tmp_path / "ἔργον.wordtask")
    drop_on_icon(task)
    assert "colleague: 0 of 1" in user.reads()


def test_texts_dropped_together_go_to_one_wizard(drop_on_icon, user, planted_texts):
    files = sorted(planted_texts.iterdir())[:3]
    assert drop_on_icon(*files) == files
    assert isinstance(user.front, ImportWizard)


def test_a_project_file_that_is_gone_is_not_taken_for_a_text(user, tmp_path):
    user.window.open_paths([tmp_path / "gone.wordtide"])
    assert "does not exist" in user.reads()


def test_the_menus_follow_a_macs_habits(launch, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("wordtide_app.shell.menus.sys", type("Mac", (), {"platform": "darwin"}))
        bar = launch().window.menuBar()
    assert [title.text() for title in bar.actions()][-2:] == ["Window", "&Help"]
    menus = [menu for menu in bar.findChildren(QMenu) if menu.title()]
    entries = [entry for menu in menus for entry in menu.actions() if not entry.isSeparator()]
    moved = {entry.text(): entry.menuRole() for entry in entries if entry.menuRole() != QAction.MenuRole.NoRole}
    assert moved == {"&Quit": QAction.MenuRole.QuitRole, "&About Wordtide": QAction.MenuRole.AboutRole}
    keys = [key for entry in entries for key in entry.shortcuts()]
    assert QKeySequence("Ctrl+?") in keys
    assert len(keys) == len(set(keys))
