"""Hebrew and Arabic are read from the right, and our own sentences around them from the left."""

import zipfile

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextLayout

from wordtide.change.from_uses.explanation.context_summary import ContextSummary
from wordtide.corpus.search.concordance import quote
from wordtide.text_direction import left_to_right

TEXT = "הספינה הגדולה שטה לאט מאוד, ואז עגנה שם"


def drawn_at(text, *parts):
    """How far from the left each part is drawn."""
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return [line.cursorToX(text.index(part) + (len(part) > 1))[0] for part in parts]


def test_the_arrow_points_from_the_old_words_to_the_new(qapp):
    old, arrow, new = drawn_at(ContextSummary(["ספינה", "נמל"], ["חוק", "משפט"]).text(True), "נמל", "→", "חוק")
    assert old < arrow < new and left_to_right(TEXT) == TEXT


def test_the_concordance_starts_on_the_right(user, project, write):
    corpus = project.import_texts(write({"a_1900.txt": TEXT.removesuffix(" שם")}))
    user.window.open_project(project.path, corpus.id)
    user.window.menus.search.setText("עגנה")
    user.qtbot.keyClick(user.window.menus.search, Qt.Key.Key_Return)
    user.wait()
    user.open_tab("Passages")
    view = user.page.passages.list.view
    row = view.visualRect(view.model().index(0, 0))
    picture = view.viewport().grab().toImage()
    inked = [
        x for x in range(row.width()) for y in range(4, row.height() // 2) if picture.pixelColor(x, y).value() < 120
    ]
    assert min(inked) > row.width() * 0.4 and max(inked) > row.width() * 0.7


def test_the_report_marks_the_direction_of_a_passage(project, write, tmp_path):
    corpus = project.import_texts(write({"a_1900.txt": TEXT}))
    project.notebook.pin("שטה", quote(corpus.data, 2))
    project.export_report(tmp_path / "report.html")
    project.export_report(tmp_path / "report.docx")
    assert '<blockquote dir="rtl">הספינה הגדולה <strong>שטה</strong> לאט מאוד, ואז' in (
        tmp_path / "report.html"
    ).read_text("utf-8")
    body = zipfile.ZipFile(tmp_path / "report.docx").read("word/document.xml").decode()
    assert body.count("<w:bidi/>") == 1 and body.count("<w:rtl/>") == 3
