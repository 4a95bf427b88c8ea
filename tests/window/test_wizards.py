"""From the start page to a ranking, by pressing the real buttons."""

import csv
import subprocess
import sys

import pytest
from openpyxl import Workbook
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from window.user import LEFT, cells
from wordtide import Project
from wordtide.corpus.report_lines import UNUSED_ROW
from wordtide.models.kinds import KINDS


@pytest.mark.spawns
def test_the_whole_path_and_back_after_closing(launch, planted_texts, tmp_path):
    user = launch()
    user.press("Bring my own texts")
    assert not user.find("Next").isEnabled()
    with user.answering(planted_texts):
        user.press("Choose a folder")
    assert "Found 12 documents in 12 files: plain text" in user.reads()
    user.press("Next")
    wizard = user.window.wizard
    assert cells(wizard.dates.preview.documents, 1)[:2] == ["1900", "1910"]
    user.press("Next")
    written, counted = (cells(wizard.words.sentences, column)[0] for column in (1, 2))
    assert counted == written.lower() != written
    user.press("Next")
    user.type(wizard.naming.destination.name, "Letters")
    user.press("Import")
    assert "12 documents  ·  48,000 words  ·  1900–50" in user.reads()

    user.press("Train a model")
    user.type(user.window.wizard.periods.years, "10")
    assert "6 periods" in user.reads()
    assert "Thin: 1900–09 (8,000 words)" in user.reads()
    user.press("Next")
    assert "condensed counts are steadier" in user.reads()
    user.press("Predictive models")
    user.press("Advanced")
    user.type(user.window.wizard.model.form.fields["dimensions"], "16")
    user.make("Train")
    user.press("Next: find changes")
    assert "122 words will be ranked" in user.reads()
    user.make("Find changes")
    assert cells(user.page.table, 1)[:2] == ["anchor", "radio"]
    assert cells(user.page.table, 4)[:2] == ["1930", "1940"]
    with user.answering(tmp_path / "ranking"):
        user.press("Export…", user.page.table)
    exported = list(csv.DictReader((tmp_path / "ranking.csv").read_text("utf-8-sig").splitlines()))
    assert [row["word"] for row in exported] == cells(user.page.table, 1)
    user.window.close()

    again = launch()
    recent = again.window.start_page.recent
    again.qtbot.mouseClick(recent.viewport(), LEFT, pos=recent.visualItemRect(recent.item(0)).center())
    again.wait()
    assert cells(again.page.table, 1) == [row["word"] for row in exported]
    recipe = Project(tmp_path / "Documents/Wordtide/Letters").model().recipe
    assert (recipe["kind"], recipe["periods"], recipe["settings"]["dimensions"]) == ("sgns", "every:10", 16)


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    user.wait()


def test_a_dropped_folder_with_a_table_whose_date_column_must_be_chosen(user, write):
    table = "file;year written;year printed\na;431 BC;1900\nb;AD 14;1901\n"
    drop(user, write({"a.txt": "The cats sat.", "b.txt": "Dogs.", "dates.csv": table}))
    user.press("Import and find changes")  # which stops where it needs the user
    assert "0 of 2 documents dated" in user.reads()
    user.press("Use dates.csv")
    assert "Choose the date column" in user.reads()
    assert not user.find("Next").isEnabled()
    wizard = user.window.wizard
    box = wizard.dates.table.columns["date_column"]
    box.setCurrentIndex(box.findText("year written"))
    user.wait()
    assert cells(wizard.dates.preview.documents, 1) == ["431 BCE", "14 CE"]
    user.press("Next")
    user.qtbot.keyClicks(wizard.words.options.language, "English")
    user.wait()
    assert cells(wizard.words.sentences, 2) == ["cat sit"]
    user.press("Next")
    user.press("Import")
    assert user.window.browser.project.corpus().documents().column("year") == [-431, 14]


def test_a_workbook_is_offered_and_its_unused_rows_are_no_problems(user, write):
    folder = write({"a.txt": "The cats sat.", "b.txt": "Dogs bark."})
    book = Workbook()
    for row in [("file", "year"), ("a", 1900, "a remark"), ("b", 1910), *((f"other{n}", 1920) for n in range(30))]:
        book.active.append(row)
    book.save(folder / "details.xlsx")
    drop(user, folder)
    assert "Not read" not in user.reads()
    user.press("Take dates, authors and other details from “details.xlsx”")
    user.press("Import and find changes")
    assert "their words could not be ranked" in user.reads()
    assert user.page.documents.model.columns[-1].title == "No heading (column 3)"
    kinds = user.window.browser.project.corpus().health().column("kind")
    problems = len(kinds) - kinds.count(UNUSED_ROW)
    assert kinds.count(UNUSED_ROW) == 30
    user.open_tab(f"Health report ({problems})")
    assert len(cells(user.page.health.table, 0)) == problems
    user.choose(user.page.health.kind, "Everything")
    assert len(cells(user.page.health.table, 0)) == len(kinds)
    user.window.menus.commands["join_table"].trigger()
    assert "a row for each file" in user.reads() and "TLG" not in user.reads()


def test_every_kind_of_model_is_one_step_behind_its_family(reader):
    reader.press("Train a model")
    reader.press("Next")
    kinds = reader.front.model.kinds
    assert reader.find("Recommended: Condensed counts").isChecked()
    assert not reader.find("Syntactic models").isEnabled() and "no syntax trees" in reader.reads()
    reached = [key for key, each in kinds.buttons.items() if each.isVisible()]
    assert not reached
    for family, first in (("Count models", "svd"), ("Predictive models", "sgns")):
        reader.press(family)
        assert kinds.selected_keys() == [first]
        reached += [key for key, each in kinds.buttons.items() if each.isVisible()]
    assert sorted(reached) == sorted(key for key, kind in KINDS.items() if not kind.needs_trees)


def test_one_country_s_speeches_get_that_country_s_rows(user, write):
    rows = [f"{1945 + n},{n},{code}" for n in (1, 2) for code in ("MEX", "ARG")]
    table = "\n".join(["Year,Session,Code", *rows])
    drop(user, write({"ARG_01_1946.txt": "Peace.", "ARG_02_1947.txt": "War.", "speakers.csv": table}))
    user.press("Take dates")
    user.press("Next")
    assert [each.metadata["Code"] for each in user.front.dates.plan.documents] == ["ARG", "ARG"]


def test_a_folder_without_texts_is_explained(user, write):
    drop(user, write({"scan.pdf": "%PDF"}))
    assert "“scan.pdf” is a damaged PDF" in user.reads()
    assert not user.find("Next").isEnabled()


def test_a_dropped_project_opens(user, study):
    drop(user, study.folder.marker)
    assert cells(user.page.table, 1)[0] == "anchor"


def test_named_periods_and_dragging_a_cut(reader):
    reader.press("Train a model")
    step = reader.window.wizard.periods
    assert [period.name for period in step.periods] == ["1900–29", "1930–50"]
    reader.drag(step.plot, 1929.5, 1914.5)
    assert step.named.rows() == [("", "1900", "1914"), ("", "1915", "1950")]

    step.named.table.item(0, 0).setText("Early")
    step.named.table.item(0, 2).setText("1920")
    reader.wait()
    assert "overlap" in reader.reads()
    assert not reader.find("Next").isEnabled()
    step.named.table.item(1, 1).setText("1921")
    reader.wait()
    reader.press("Next")
    reader.make("Train")
    assert cells(reader.page.periods, 0) == ["Early", "1921–50"]


def test_a_bad_setting_or_a_taken_name_stops_the_wizard(reader):
    reader.press("Train a model")
    reader.press("Next")
    reader.press("Advanced")
    step = reader.window.wizard.model
    reader.type(step.form.fields["gamma"], "7")
    assert "from 0 to 1" in reader.reads()
    reader.type(step.form.fields["gamma"], "1")
    assert reader.find("Train").isEnabled()
    reader.type(step.name, "decades")
    assert "already has something called" in reader.reads()
    assert not reader.find("Train").isEnabled()


def test_the_window_never_loads_the_heavy_libraries(study, tmp_path):
    """Not for its wizards, a word's history, or Different uses."""
    script = """
import sys
from pathlib import Path
import platformdirs
platformdirs.user_config_path = lambda *_, **__: Path(sys.argv[2])
from PySide6.QtWidgets import QApplication
from wordtide_app.background import BackgroundTask
from wordtide_app.widgets.layouts import show_tab
from wordtide_app.shell.window import MainWindow
application = QApplication([])
window = MainWindow()
window.open_project(Path(sys.argv[1]))
names = "rank test_methods evaluate compare annotate train".split()
wizards = [window.menus.commands[name].trigger for name in names]
def do(*acts):
    for act in acts:
        act()
        while any(lookup.busy for lookup in window.findChildren(BackgroundTask)):
            application.processEvents()
do(window.show, *wizards, lambda: window.wizard.next_button.click())
print(window.browser.page.word.history.before_after.comparison.passages[0][0].word.lower())
do(window.browser.open_concepts)
page = window.browser.page
view = page.views[1]
do(lambda: show_tab(page.tabs, view), lambda: view.first.set_where({"years": ["1900..1929"]}), view.refresh)
do(lambda: view.fixed.setCurrentIndex(0), view.start_button.click)
print(view.table.record(0)["word"], "stands more with" in view.company.text())
heavy = {"numba", "gensim", "torch", "sklearn", "scipy.stats"}
print(sorted(heavy & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script, study.path, tmp_path], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["anchor", "anchor True", "[]"], done.stderr
