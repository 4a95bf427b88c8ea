"""A word's passages, keyword in context, and the full text behind each."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QComboBox, QDialog, QPlainTextEdit, QWidget

from wordtide.corpus.surface import Concordance, Corpus, Period, alphabetical, uses_of, year_label
from wordtide_app.background import Lookup
from wordtide_app.theme import MARGIN, colours
from wordtide_app.widgets.basics import button, column, label, row, tooltip
from wordtide_app.widgets.excerpts import marked_format
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column

_MOST_PINNED = 20
_FULL_TEXT_REACH = 500_000  # bytes on either side: a long book, and still quick to lay out


def _words(context: str) -> list[str]:
    """For sorting, without the punctuation."""
    return re.findall(r"\w+", alphabetical(context))


class HitTable(DataTable):
    """Passages as keyword in context, each of which opens its full text."""

    def __init__(self, wide: bool, tools: Sequence[QWidget]) -> None:
        super().__init__("Passages", "passage", tools)
        self._wide, self._word = wide, ""
        self._hits: Concordance | None = None
        self.model.decorate = self._decorate
        self.activated.connect(self._open_text)
        self._searching = Lookup(self, self._found)
        self._searching.failed.connect(self.notice.fault)
        self._searching.failed.connect(self.count.clear)

    def find_hits(self, question: Callable[[], Concordance], word: str) -> None:
        self._word = word.replace("*", "mmm")  # only to judge the column's width by
        self.count.setText("Searching…")
        self._searching.ask(question)

    def _found(self, hits: Concordance) -> None:
        self._hits = hits
        columns = [
            Column("year", "Year", 66 if len(hits) and (hits[0][0] or 1000) < 1000 else 44, show=year_label),
            Column("before", "Before", right=True, keep_end=True, sort_key=lambda hit: _words(hit[1])[::-1]),
            Column("word", "Word", 24 + self.fontMetrics().horizontalAdvance(self._word[:20])),
            Column("after", "After", sort_key=lambda hit: _words(hit[3])),
        ]
        source = [Column("document", "Document", 110, keep_end=True), Column("citation", "Source", 190, keep_end=True)]
        self.show_table(hits.table(), columns + source * self._wide)

    def _decorate(self, source_row: int, key: str, role: int) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            hit = self.record(source_row)
            return tooltip(
                f"…{hit['before']} {hit['word']} {hit['after']}…\n{hit['document']}, {hit['citation']}\n"
                "Double-click to read the full text."
            )
        if key == "word" and role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if key != "before" and key != "after" and role == Qt.ItemDataRole.ForegroundRole:
            return QColor(colours().accent if key == "word" else colours().quiet)
        return None

    def _open_text(self, source_row: int) -> None:
        if self._hits is not None:
            FullText(self, self.record(source_row), self._hits.in_text(source_row, _FULL_TEXT_REACH)).show()


class PassageTable(HitTable):
    """Those of one word, in all of a model's periods or in one."""

    pinned = Signal(object)  # a Quotation

    def __init__(self, corpus: Corpus, periods: Sequence[Period], wide: bool) -> None:
        self.period = QComboBox()
        super().__init__(wide, [self.period])
        self.pin_button = button("Pin", self._pin)
        self.pin_button.setToolTip("Keep the selected passages in the notebook, for the report")
        self.bar.insertWidget(self.bar.count() - 1, self.pin_button)
        self._corpus, self._periods, self._shown_word = corpus, periods, ""
        self.period.setAccessibleName("Period")
        self.period.addItems(["All periods", *(period.name for period in periods)])
        self.period.setVisible(len(periods) > 1)
        self.period.currentIndexChanged.connect(self._search)

    def show_word(self, word: str) -> None:
        self._shown_word, self.name = word, f"Passages with {word}"
        self._search()

    def show_period(self, period: int) -> None:
        self.period.setCurrentIndex(period + 1)

    def _pin(self) -> None:
        rows = self.selected_rows()
        if self._hits is None or not 0 < len(rows) <= _MOST_PINNED:
            self.notice.say(f"First select the passages to pin: up to {_MOST_PINNED} at a time.")
            return
        self.notice.clear()
        for each in rows:
            self.pinned.emit(self._hits.quotation(each))

    def _search(self) -> None:
        chosen = self.period.currentIndex()
        periods = self._periods[chosen - 1 : chosen] if chosen else self._periods
        documents = [number for period in periods for number in period.documents] if periods else None
        self.find_hits(partial(uses_of, self._corpus, self._shown_word, documents), self._shown_word)


class FullText(QDialog):
    def __init__(self, parent: QWidget, hit: dict[str, Any], parts: tuple[str, str, str]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Full text")
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Full text")
        self.text.document().setDocumentMargin(MARGIN)
        font = self.text.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.text.setFont(font)
        # Inserted in three parts, so that Qt itself counts where the word stands.
        cursor = QTextCursor(self.text.document())
        cursor.beginEditBlock()
        cursor.insertText(parts[0])
        self._position = cursor.position()
        cursor.insertText(parts[1], marked_format())
        cursor.insertText(parts[2], QTextCharFormat())
        cursor.endEditBlock()

        facts = ["undated" if hit["year"] is None else year_label(hit["year"]), hit["citation"]]
        if any(len(part.encode()) > _FULL_TEXT_REACH - 4 for part in parts):
            facts.append("a very long document: only the part around this passage is shown")
        about = label("  ·  ".join(facts), "quiet")
        buttons = row(button("Back to the word", self._centre), None, button("Close", self.close))
        self.setLayout(column(label(hit["document"], "title"), about, self.text, buttons, margin=MARGIN))
        self.resize(760, 580)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._centre()

    def _centre(self) -> None:
        cursor = self.text.textCursor()
        cursor.setPosition(self._position)
        self.text.setTextCursor(cursor)
        self.text.centerCursor()
