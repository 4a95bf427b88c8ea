"""Projects that earlier releases stored, in the window."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QTabWidget

from window.user import cells, column_of
from wordtide import Project
from wordtide.results.lineage import lineage_for_word
from wordtide_app.pages.base import NOTEBOOK, Place
from wordtide_app.shell.screens.error_page import ErrorPage
from wordtide_app.widgets.notices import Notice

ARCHIVES = Path(__file__).parents[1] / "project"
FORMATS = sorted(each.stem.removeprefix("format-") for each in ARCHIVES.glob("format-*.zip"))
NOTHING_TO_COMPARE = "These two rankings have almost no words in common."
"""Rightly said of format 1, whose rankings have two words."""
TABS_OF_THE_CORPUS = ("Senses", "Passages", "Frequency", "Collocates", "Grammar")
"""The tabs of a word's page that are the same from every ranking of a corpus."""


def open_archive(user, name, folder):
    shutil.unpack_archive(ARCHIVES / f"format-{name}.zip", folder)
    user.window.open_project(folder)
    user.wait()
    return Project(folder)


def faults_in_tabs(user, within, seen=()):
    """Open every tab whose title is not among the `seen`, and those inside it, and give the faults that they show."""
    shown = [each for each in within.findChildren(QTabWidget) if each.isVisible()]
    for tabs in (each for each in shown if not any(other.isAncestorOf(each.parent()) for other in shown)):
        for place in filter(tabs.isTabVisible, range(tabs.count())):
            if tabs.tabText(place) in seen:
                continue
            tabs.setCurrentIndex(place)
            user.wait()
            yield from faults_in_tabs(user, tabs.currentWidget(), seen)
    for notice in within.findChildren(Notice):
        if notice.isVisible() and notice.property("role") == "fault":
            yield notice.text()


@pytest.mark.parametrize("name", FORMATS)
def test_every_page_opens(user, tmp_path, name):
    project = open_archive(user, name, tmp_path / "old")
    browser = user.window.browser
    for place in [Place(NOTEBOOK), *(Place(each.id) for each in project.results())]:
        browser.go_to(place)
        user.wait()
        assert not isinstance(user.page, ErrorPage), user.reads()
        assert set(faults_in_tabs(user, user.window)) <= {NOTHING_TO_COMPARE}

    words = {each.id: each.words().rows[0][0] for each in project.corpora()}
    words |= {each.id: each.data.words[0] for each in project.rankings()}
    visited = set()
    for result_id, word in words.items():
        browser.go_to(Place(result_id, word))
        user.wait()
        history = user.page.history
        assert f"“{word}”" in history.answer.text()
        assert project.by_id(result_id).kind == "corpus" or history.plot.plot.chart, user.reads()
        subject = lineage_for_word(project.by_id(result_id)).corpus, word
        assert not list(faults_in_tabs(user, user.window, TABS_OF_THE_CORPUS if subject in visited else ()))
        visited.add(subject)


def test_a_ranking_of_a_removed_method_says_so_and_is_updated(user, tmp_path):
    open_archive(user, "6-retired", tmp_path / "old")
    for name in ("context", "combined"):
        user.open_in_sidebar(name)
        assert "no longer part of Wordtide" in user.reads() and user.find("Update").isEnabled()
        assert cells(user.page.table, 1)[0] == "anchor"
        assert cells(user.page.table, column_of(user.page.table, "Test"))[0] == "beyond chance"
    user.make("Update")
    assert "Change of meaning" in user.reads() and "ranked again" in user.reads()
    assert "“anchor” changed in 1910" in user.reads()
    user.open_in_sidebar("combined (earlier)")
    assert "Its update is “combined”." in user.reads()
