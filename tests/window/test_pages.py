"""The ranking, the word's page, and what can be exported from them."""

import csv
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QLabel, QStyledItemDelegate

from planted import topic_of
from window.user import cells, column_of, passages
from wordtide import Table
from wordtide.figures.printing import FIGURE_FORMATS
from wordtide_app.formatting import format_decimal
from wordtide_app.pages.reading.document import DocumentDialog
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.theme import DARK, LIGHT
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import number_column


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_row_shows_its_word_and_the_periods_it_lacks(reader):
    reader.click_cell(reader.page.table, cells(reader.page.table, 1).index("radio"), 1)
    assert "“radio” shifted most around 1940 (1930–40)" in reader.reads()
    reader.open_tab("Company")
    assert "too rare in 1900–09, 1910–19" in reader.reads()
    columns = reader.page.word.company.similar.neighbours.model.columns
    assert [column.title for column in columns] == ["1920–29", "1930–39", "1940–49", "1950"]


def test_sort_filter_copy_and_export_agree(reader, tmp_path):
    table = reader.page.table
    reader.type(table.filter, "SEA")
    uses = column_of(table, "Uses")
    reader.click_heading(table, uses)
    counts = [int(text) for text in cells(table, uses)]
    assert (len(counts), counts) == (20, sorted(counts))
    with reader.answering(tmp_path / "sea.csv"):
        reader.press("Export…", table)
    assert [row["word"] for row in read_csv(tmp_path / "sea.csv")] == cells(table, 1)
    table.view.selectAll()
    table.view.actions()[0].trigger()
    reader.wait()
    assert [line.split("\t")[1] for line in QApplication.clipboard().text().splitlines()] == ["word", *cells(table, 1)]


def test_a_filter_finds_latin_spellings(user, project, write):
    project.import_texts(write({"a.txt": "ciuitas iustitia situation vat"}), settings={"tokenised": True})
    user.window.open_project(project.path)
    user.open_tab("Words")
    for typed, found in (("civitas", "ciuitas"), ("Just", "iustitia"), ("vat", "vat")):
        user.type(user.page.words.filter, typed)
        assert cells(user.page.words, 0) == [found]


def test_a_click_on_a_point_leads_to_its_passages_and_the_full_text(reader, study, planted_texts):
    ranking = reader.page
    reader.press("Passages")
    listing = reader.page.passages.list
    assert listing.isVisible() and listing.model.rowCount() == len(study.corpus().passages("anchor"))
    reader.press("‹ Back")
    reader.open_tab("Company")
    reader.click_period(ranking.word.company.similar.pairs, study.model().data.periods, 3)
    assert listing.isVisible()
    sources = {name: (planted_texts / name).read_text() for name in ("ada_1930.txt", "ben_1930.txt")}
    assert Counter(each.document for each in passages(listing)) == {
        name: text.lower().count("anchor") for name, text in sources.items()
    }
    reader.qtbot.keyClick(listing.view, Qt.Key.Key_Return)
    reader.wait()
    for pane in (reader.page.passages.document, reader.window.findChild(DocumentDialog).pane):
        assert pane.text.toPlainText() == sources["ada_1930.txt"]
        assert pane.text.textCursor().position() == sources["ada_1930.txt"].lower().index("anchor")


def test_neighbours_lead_on_and_back_returns(reader, tmp_path):
    reader.open_tab("Company")
    neighbours = reader.page.word.company.similar.neighbours
    assert re.fullmatch(r"sea\w+  \(leaves\)", cells(neighbours, 2)[0])
    assert re.fullmatch(r"law\w+  \(new\)", cells(neighbours, 3)[0])
    with reader.answering(tmp_path / "near.csv"):
        reader.press("Export…", neighbours)
    arrivals = [row for row in read_csv(tmp_path / "near.csv") if row["arrives"] == "True"]
    assert {(row["year"], topic_of(row["word"])) for row in arrivals} == {("1930", "law")}
    target = cells(neighbours, 0)[0]
    reader.click_cell(neighbours, 0, 0, twice=True)
    assert reader.page.word == target
    reader.press("‹ Back")
    assert reader.page.word.word == "anchor"
    reader.press("Forward")
    assert reader.page.word == target


def test_looking_up_and_comparing_words(reader):
    reader.look_up("nonesuch")
    assert "“nonesuch” does not occur" in reader.reads()
    reader.look_up("ANCHOR")
    similar = reader.open_similar_words()
    reader.choose(similar.plot_chooser, "Similarity to other")
    reader.press("Clear")
    reader.type(similar.other_word, "lawa", enter=True)
    rows = list(similar.pairs.chart.figure.table)
    assert {row["other_word"] for row in rows} == {"lawa"}
    assert max(row["similarity"] for row in rows[:3]) + 0.3 < min(row["similarity"] for row in rows[3:])
    assert f"lawa: {rows[4]['similarity']:.2f}" in similar.pairs.chart.describe(4)


@pytest.mark.parametrize("tab", ["History", "Frequency"])
def test_a_plot_saves_for_print_even_from_the_dark_theme(reader, tmp_path, tab):
    reader.look_up("anchor")
    reader.open_tab(tab)
    reader.window.set_theme("dark")
    reader.wait()
    assert reader.page.tab == tab
    [panel] = [each for each in reader.page.findChildren(PlotPanel) if each.isVisible()]
    assert panel.plot.backgroundBrush().color() == QColor(DARK.page)
    reader.press("Figure…", panel)
    for ending in ("png", "svg", "csv"):
        with reader.answering(tmp_path / "plot"):
            reader.choose_from(panel.dialog.save_button, FIGURE_FORMATS[ending])
    image = QImage(str(tmp_path / "plot.png"))
    assert image.pixelColor(1, 1) == QColor(LIGHT.page)
    pixels = (image.pixelColor(x, y) for x in range(0, image.width(), 7) for y in range(0, image.height(), 7))
    assert sum(pixel.blue() > pixel.red() + 100 for pixel in pixels) > 50
    drawing = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert {"1920", "Year", panel.chart.figure.title} <= {each.text.strip() for each in drawing.iterfind(".//{*}text")}
    assert drawing.find(".//{*}image") is None
    assert len(read_csv(tmp_path / "plot.csv")) == len(panel.chart.figure.table) >= 6


def test_changing_a_date_marks_what_is_outdated(reader):
    reader.open_in_sidebar("letters")
    reader.click_cell(reader.page.documents, 0, 0)
    with reader.answering("soon"):
        reader.press("Change date")
    assert "“soon” is not a date" in reader.reads()
    with reader.answering("5th c. BC"):
        reader.press("Change date")
    assert cells(reader.page.documents, 2)[0] == "500–401 BCE"
    reader.open_in_sidebar("changes (outdated)")
    assert "Outdated" in reader.reads()
    assert cells(reader.page.table, 1)[0] == "anchor"


@pytest.mark.parametrize("kind", ["ppmi", "sgns"])
@pytest.mark.parametrize("periods", [None, "by:author", "every:10"])
def test_every_page_copes_with_any_model_and_a_word_it_lacks(user, study, kind, periods):
    study.train(kind, name="odd", periods=periods, settings={"min_count": 60, "epochs": 1})
    user.window.open_project(study.path)
    user.wait()
    first = cells(user.page.words, 0)[0]
    user.click_cell(user.page.words, 0, 0, twice=True)
    similar = user.page.company.similar
    assert similar.isVisible()
    assert (user.page.word, len(cells(similar.neighbours, 0))) == (first, 15)
    user.look_up("radio")
    for tab in user.page.titles:
        user.open_tab(tab)
        assert user.page.grab().width() > 0
    assert passages(user.page.passages.list)[0].word.lower() == "radio"


def test_markup_stays_text_and_a_corpus_needs_no_model(user, project, write):
    markup = "<b>x</b><img/src=y>"
    project.import_texts(write({"undated.txt": f"{markup} λόγος"}), name=markup, settings={"tokenised": True})
    user.window.open_project(project.path)
    user.look_up("logos")
    user.open_tab("Passages")
    listing = user.page.passages.list
    assert [each.before.strip() for each in passages(listing)] == [markup]
    assert "&lt;b&gt;" in listing.model.index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert user.page.passages.document.text.toPlainText().startswith(markup)
    labels = [each for each in user.window.findChildren(QLabel) if markup in each.text()]
    assert labels
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    user.press("Train a model")
    assert "No document has a date" in user.reads()


def test_a_damaged_result_is_named_and_the_rest_opens(user, study):
    next(study.path.rglob("trend.npy")).unlink()
    user.window.open_project(study.path)
    assert "trend.npy” is missing or damaged" in user.reads()
    user.open_in_sidebar("decades")
    assert len(cells(user.page.periods, 0)) == 6


def test_help_opens_at_the_current_screen(reader):
    reader.window.show_help()
    assert reader.window.manual.browser.toPlainText().startswith("Finding changes")


def test_a_column_is_as_wide_as_its_last_rank(user):
    user.qtbot.addWidget(table := DataTable("Ranks"))
    table.view.setItemDelegateForColumn(0, QStyledItemDelegate(table))  # as in a ranking
    with user.qtbot.waitSignal(table.arranged):
        table.show_table(Table(("rank",), [(rank,) for rank in range(1, 12_001)]), [number_column("rank", "#", 20)])
    assert table.view.columnWidth(0) > table.fontMetrics().horizontalAdvance("12,000") + 6


def test_a_short_decimal_loses_only_a_leading_zero():
    assert [format_decimal(value) for value in (-0.25, 1, 10.5, 21)] == ["−.25", "1", "10.50", "21.00"]
