"""The ranking, the word's page, and what can be exported from them."""

import csv
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QLabel
from wordtide_app.pages.passages import FullText

from planted import topic_of
from window.user import cells
from wordtide_app.theme import DARK, LIGHT


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_row_shows_its_word_and_the_periods_it_lacks(reader):
    reader.click_cell(reader.page.table, cells(reader.page.table, 1).index("radio"), 1)
    assert "largest shift: 1940–49" in reader.reads() and "too rare for its curve in 1900–09, 1910–19" in reader.reads()
    assert [column.title for column in reader.page.word.neighbours.model.columns] == [
        "1920–29",
        "1930–39",
        "1940–49",
        "1950",
    ]


def test_sort_filter_copy_and_export_agree(reader, tmp_path):
    table = reader.page.table
    reader.type(table.filter, "SEA")
    reader.click_heading(table, 5)
    counts = [int(text) for text in cells(table, 5)]
    assert (len(counts), counts) == (20, sorted(counts))
    with reader.answering(tmp_path / "sea.csv"):
        reader.press("Export…", table)
    assert [row["word"] for row in read_csv(tmp_path / "sea.csv")] == cells(table, 1)
    table.view.selectAll()
    table.view.actions()[0].trigger()
    reader.wait()
    assert [line.split("\t")[1] for line in QApplication.clipboard().text().splitlines()] == ["word", *cells(table, 1)]


def test_a_click_on_a_point_leads_to_its_passages_and_the_full_text(reader, planted_texts):
    word = reader.page.word
    reader.press("All passages")
    assert word.passages.isVisible()
    reader.open_tab("Similar words")
    reader.click_period(word.drift, 3)
    assert word.passages.isVisible()
    assert set(cells(word.passages, 0)) == {"1930"}
    source = (planted_texts / "ada_1930.txt").read_text()
    assert len(cells(word.passages, 0)) == (source + (planted_texts / "ben_1930.txt").read_text()).lower().count(
        "anchor"
    )
    reader.click_cell(word.passages, 0, 2, twice=True)
    text = reader.window.findChild(FullText).text
    assert text.toPlainText() == source
    assert text.textCursor().position() == source.lower().index("anchor")


def test_neighbours_lead_on_and_back_returns(reader, tmp_path):
    reader.open_tab("Earlier self")
    neighbours = reader.page.word.neighbours
    assert cells(neighbours, 2)[0].startswith("▼ sea")
    assert cells(neighbours, 3)[0].startswith("▲ law")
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
    reader.type(reader.window.menus.search, "nonesuch", enter=True)
    assert "“nonesuch” does not occur" in reader.reads()
    reader.type(reader.window.menus.search, "ANCHOR", enter=True)
    reader.open_tab("Other words")
    reader.press("Clear")
    reader.type(reader.page.other_word, "lawa", enter=True)
    rows = list(reader.page.pairs.chart.table)
    assert {row["other_word"] for row in rows} == {"lawa"}
    assert max(row["similarity"] for row in rows[:3]) + 0.3 < min(row["similarity"] for row in rows[3:])
    assert f"lawa: {rows[4]['similarity']:.2f}" in reader.page.pairs.chart.describe(4)


@pytest.mark.parametrize(
    ("tab", "name"), [("Earlier self", "drift"), ("Other words", "pairs"), ("Frequency", "frequency")]
)
def test_every_plot_saves_for_print_even_from_the_dark_theme(reader, tmp_path, tab, name):
    reader.window.set_theme("dark")
    reader.wait()
    reader.open_tab(tab)
    panel = getattr(reader.page.word, name)
    assert panel.plot.backgroundBrush().color() == QColor(DARK.page)
    for action in panel.save_button.menu().actions():
        with reader.answering(tmp_path / "plot"):
            action.trigger()
    image = QImage(str(tmp_path / "plot.png"))
    assert image.pixelColor(1, 1) == QColor(LIGHT.page)
    pixels = (image.pixelColor(x, y) for x in range(0, image.width(), 7) for y in range(0, image.height(), 7))
    assert sum(pixel.blue() > pixel.red() + 100 for pixel in pixels) > 50
    drawing = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert {"1920", "Year", panel.chart.title} <= {each.text.strip() for each in drawing.iterfind(".//{*}text")}
    assert drawing.find(".//{*}image") is None
    assert len(read_csv(tmp_path / "plot.csv")) == len(panel.chart.table) >= 6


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
    user.open_tab("Words")
    first = cells(user.page.words, 0)[0]
    user.click_cell(user.page.words, 0, 0, twice=True)
    assert (user.page.word, len(cells(user.page.neighbours, 0))) == (first, 15)
    user.type(user.window.menus.search, "radio", enter=True)
    assert cells(user.page.passages, 2)[0].lower() == "radio"
    assert user.page.grab().width() > 0


def test_markup_stays_text_and_a_corpus_needs_no_model(user, project, write):
    markup = "<b>x</b><img/src=y>"
    project.import_texts(write({"undated.txt": f"{markup} λόγος"}), name=markup, settings={"tokenised": True})
    user.window.open_project(project.path)
    user.type(user.window.menus.search, "logos", enter=True)
    assert cells(user.page.passages, 1) == [markup]
    assert "&lt;b&gt;" in user.page.passages.model.index(0, 1).data(Qt.ItemDataRole.ToolTipRole)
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
    assert reader.window.manual.browser.toPlainText().startswith("Reading the results")
