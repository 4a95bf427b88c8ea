"""A word's senses, from the suggestions to a printed figure, by mouse and keyboard."""

import csv
import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from window.user import LEFT, passages
from wordtide import Project
from wordtide_app.plots.figure_dialog import FigureDialog


@pytest.fixture
def view(reader):
    reader.look_up("anchor")
    reader.open_tab("Senses")
    return reader.page.senses


def define(user, view, name, near):
    user.press("New sense")
    user.type(view.dialog.name, name)
    user.choose(view.dialog.rules[0].relation, "within")
    user.type(view.dialog.rules[0].query, near)
    user.press("Save", view.dialog)


def stored(study):
    return {
        row["use"]: row["sense"]
        for row in Project(study.path).corpus().senses("anchor").uses()
        if row["set_by"] == "person"
    }


def test_a_key_moves_a_passage_and_undo_takes_that_back(reader, view, study):
    assert "unchecked suggestions" in reader.reads() and not stored(study)
    listing = view.passages.view
    first = listing.model().index(0, 0)
    reader.qtbot.mouseClick(listing.viewport(), LEFT, pos=listing.visualRect(first).center())
    reader.qtbot.keyClick(listing, Qt.Key.Key_0)
    reader.wait()
    assert stored(study) == {int(study.corpus().find("anchor").starts[0]): "unclear"}
    reader.press("Undo")
    assert not stored(study)


def test_a_click_lists_the_passages_of_a_year_or_of_a_bar(reader, view):
    reader.click_plot(view.plot, 1910)
    assert {each.year for each in passages(view.passages)} <= {1910} and view.selection_button.text().startswith("1910")
    reader.choose(view.scope.periods, "All time")
    reader.qtbot.mouseClick(view.plot.plot.viewport(), LEFT, pos=reader.point(view.plot, 0))
    reader.wait()
    assert len({each.year < 1930 for each in passages(view.passages)}) == 1


def test_a_sense_is_set_aside_and_its_frequency_says_that_it_is_guessed(reader, view):
    first, second = view.state.senses.names()
    view.senses.choose([0])
    reader.choose_from(view.more_button, "Set aside")
    assert set(view.plot.chart.figure.table.column("sense")) == {second} and f"Set aside: “{first}”" in reader.reads()
    reader.choose_from(view.more_button, "Count it again")
    reader.press("Table by year")
    assert set(view.plot.table_dialog.table.model.table.column("sense")) == {first, second}
    view.plot.table_dialog.close()
    reader.look_up(f'sense:"{first}"')
    reader.open_tab("Frequency")
    assert f"“{first}” is unchecked" in reader.reads()


def test_own_senses_are_checked_exported_and_printed(reader, view, study, tmp_path):
    define(reader, view, "of ships", "sea*")
    define(reader, view, "of <b>courts</b>", "law*")
    reader.choose(view.scope.periods, "Every 10 years")
    assert "Unchecked" in reader.reads()
    reader.press("Check a sample")
    for _ in range(8):
        is_early = re.search(r"anchor sea|sea\w+ anchor", view.dialog.passage.toPlainText().lower())
        reader.press("1 " if is_early else "2 ", view.dialog)
    reader.press("Done", view.dialog)
    assert "8 of the 8 right" in reader.reads() and len(stored(study)) == 8 and "95% interval" not in reader.reads()
    reader.press("How this was measured", view)
    assert "8 of the 8 right (100%; 95% interval 68% to 100%)" in reader.reads()
    with reader.answering(tmp_path / "shares.csv"):
        reader.choose_from(view.import_export.menu_button, "Export the shares")
    rows = list(csv.DictReader((tmp_path / "shares.csv").open(encoding="utf-8-sig")))
    assert [float(row["share"]) for row in rows if row["sense"] == "of ships"] == [1, 1, 1, 0, 0, 0]

    reader.press("Figure")
    dialog = reader.window.findChild(FigureDialog)
    reader.choose(dialog.colour, "Greyscale")
    reader.type(dialog.texts["title"], "Figure 1")
    dialog.tabs.setCurrentIndex(1)
    reader.press("Move down", dialog)
    reader.press("Rename", dialog)
    editor = dialog.series.list.findChild(QLineEdit)
    reader.type(editor, "nautical", enter=True)
    reader.qtbot.waitUntil(lambda: dialog.current_style().series_names == {"of ships": "nautical"})
    dialog.intervals.click()
    assert "ands" not in dialog.texts["note"].text()
    with reader.answering(tmp_path / "figure.svg"):
        reader.choose_from(dialog.save_button, "SVG")
    texts = {each.text for each in ElementTree.parse(tmp_path / "figure.svg").iterfind(".//{*}text")}
    assert {"Figure 1", "nautical", "of <b>courts</b>"} <= texts
    reader.press("Pin it like this", dialog)
    [pin] = study.notebook.pins("anchor")
    assert (pin.style.title, pin.style.greyscale) == ("Figure 1", True)
    assert pin.style.series_order[:2] == ["of <b>courts</b>", "of ships"] and not pin.style.with_intervals
    reader.press("Close", dialog)
    reader.press("Pin", view.plot)  # the plot remembers its edits, so this is the same pin
    assert len(study.notebook.pins("anchor")) == 1
    reader.open_in_sidebar("★ Notebook")
    reader.page.words.setCurrentRow(1)
    reader.wait()
    [picture] = [each for each in reader.page.findChildren(QLabel) if not each.pixmap().isNull()]
    reader.qtbot.waitUntil(lambda: picture.visibleRegion().boundingRect().height() > 200)


def test_an_entry_is_pasted_unfolded_and_its_quotation_rejected(reader, view, study, planted_texts):
    lines = (planted_texts / "ada_1900.txt").read_text(encoding="utf-8").lower().replace(".", "").splitlines()
    wording = next(line for line in lines if "anchor" in line)
    reader.choose_from(view.dictionary.menu_button, "Paste an entry")
    dialog = view.dictionary.dialog
    dialog.text.setPlainText(f"I. of ships: “{wording}”\nII. of courts\nA. lawa lawb lawc\nB. lawk lawl lawm")
    reader.qtbot.waitUntil(dialog.take_button.isEnabled)
    reader.press("Take these senses", dialog)
    assert "4 senses and 1 quotation, 1 located" in reader.reads() and len(view.state.senses.names()) == 2
    view.senses.topLevelItem(2).setExpanded(True)
    reader.wait()
    branch = view.senses.topLevelItem(2)
    assert int(branch.text(1)) == int(branch.child(0).text(1)) + int(branch.child(1).text(1)) > 0
    reader.choose(view.passages.order, "Labelled first")
    assert wording in view.quotation.text()
    reader.press("Reject")
    assert Project(study.path).corpus().senses("anchor").quotations().column("outcome") == ["rejected"]
