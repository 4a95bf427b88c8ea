"""The document around a passage, with buttons that cite and pin the passage."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPlainTextEdit, QWidget

from wordtide import StoredCorpus, WordtideError
from wordtide.corpus.search import passage
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.quotation import Quotation, checked_citation_pattern, citation_fields
from wordtide.corpus.store.documents import metadata_columns
from wordtide.text_direction import is_right_to_left
from wordtide_app.background import BackgroundTask
from wordtide_app.formatting import column_title
from wordtide_app.pages.reading.actions import passage_actions
from wordtide_app.theme import GAP, MARGIN, SMALL
from wordtide_app.widgets.controls import button, label, menu_button, tooltip
from wordtide_app.widgets.excerpts import marked_format, partner_colour
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Placeholder, reporting_errors
from wordtide_app.widgets.pinning import flash, pin

_FIRST_REACH_BYTES = 40_000
"""How much text is read on either side of the word, until all of it is asked for."""
_WHOLE_REACH_BYTES = 20_000_000
_DIRECTION_SAMPLE_LETTERS = 500


def with_citation(quotation: Quotation) -> str:
    """Return a passage in quotation marks, followed by its citation."""
    return f"“{quotation.text}” ({quotation.source.replace('  ·  ', ', ')})"


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class _DocumentText(QPlainTextEdit):
    """A document's text with one word marked, which stays in view until the reader scrolls away from it."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self._word_position = 0
        self.setAccessibleName("The document")
        self.document().setDocumentMargin(GAP + SMALL)
        self.setMinimumHeight(60)
        # Always on: a scroll bar that appeared with the text would rewrap it, and push the word out of view.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.1)
        self.setFont(font)
        self._follows_word = False
        self.verticalScrollBar().actionTriggered.connect(self._stop_following)

    def show_text(self, before: str, word: str, after: str, partners: Sequence[range]) -> None:
        self.clear()
        options = self.document().defaultTextOption()
        is_rtl = is_right_to_left(before[-_DIRECTION_SAMPLE_LETTERS:] + word + after[:_DIRECTION_SAMPLE_LETTERS])
        direction = Qt.LayoutDirection.RightToLeft if is_rtl else Qt.LayoutDirection.LayoutDirectionAuto
        options.setTextDirection(direction)
        self.document().setDefaultTextOption(options)
        # Inserted in three parts, because Qt counts positions in UTF-16 units and Python does not.
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.insertText(before, QTextCharFormat())
        self._word_position = cursor.position()
        cursor.insertText(word, marked_format())
        cursor.insertText(after, QTextCharFormat())
        text = before + word + after
        tinted = QTextCharFormat()
        tinted.setBackground(partner_colour())
        for partner in partners:
            # Counted from the word, since Qt stores a CR and an LF as one character.
            start = self._word_position + _utf16_length(text[: partner.start]) - _utf16_length(before)
            cursor.setPosition(start)
            cursor.setPosition(start + _utf16_length(text[partner.start : partner.stop]), cursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(tinted)
        cursor.endEditBlock()
        self.scroll_to_word()

    def scroll_to_word(self) -> None:
        cursor = self.textCursor()
        cursor.setPosition(min(self._word_position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)
        self.centerCursor()
        self._follows_word = True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._follows_word and not self.textCursor().hasSelection():
            self.scroll_to_word()

    def _stop_following(self) -> None:
        self._follows_word = False


class DocumentPane(QWidget):
    """A passage in its document, with buttons that copy and pin it."""

    citation_changed = Signal()

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__()
        self._corpus = corpus
        self._span = (0, 0)
        self._partners: Sequence[int] = ()
        self.quotation: Quotation | None = None
        self.citation = label(role="heading")
        self.remark = label(role="quiet")
        self.citation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text = _DocumentText()
        self._placeholder = Placeholder(self.text.viewport())
        self.copy_button = button("Copy with citation", self._copy)
        self.pin_button = button("Pin", lambda: pin(self.pin_button, self._selection()))
        self.passage_button = menu_button("This passage  ▾", {})
        self.more_button = menu_button(
            "More  ▾",
            {
                "Back to the word": self.text.scroll_to_word,
                "Show all of a long document": partial(self._read, _WHOLE_REACH_BYTES),
                "How passages are cited…": self._edit_citation,
            },
        )
        self._reading = BackgroundTask(self, self._show_text, self.show_nothing)
        buttons = row(self.copy_button, self.pin_button, self.passage_button, self.more_button, None)
        self.setLayout(column(self.citation, self.text, self.remark, buttons, grow=self.text, spacing=SMALL))
        self.show_nothing("Choose a passage to read it in its document.")

    def showEvent(self, event: QShowEvent) -> None:
        menu = self.passage_button.menu()
        if menu.isEmpty():
            menu.addActions(passage_actions(self, self._corpus, lambda: [self._span]))
        self.passage_button.setVisible(not menu.isEmpty())
        super().showEvent(event)

    def show_nothing(self, reason: str) -> None:
        """Empty the pane, and say why."""
        self._reading.discard()
        self._set_quotation(None)
        self.text.clear()
        self._placeholder.say(reason)

    def show_passage(self, token: int, length: int, partners: Sequence[int] = ()) -> None:
        """Show the document around `length` tokens from `token`, with any partners in their sentence marked too."""
        self._partners = partners
        self._span = token, length
        self._set_quotation(quote(self._corpus.data, token, length, self._corpus.definitions.citation_pattern))
        self.text.clear()
        self._placeholder.say("")
        self._read(_FIRST_REACH_BYTES)

    def _set_quotation(self, quotation: Quotation | None) -> None:
        self.quotation = quotation
        self.citation.setText(quotation.source if quotation else "")
        facts = []
        if quotation:
            facts.append(quotation.document)
            facts += (f"{column_title(name)}: {value}" for name, value in (quotation.metadata or {}).items() if value)
        self.citation.setToolTip(tooltip("\n".join(facts)))
        self.remark.hide()
        for each in (self.copy_button, self.pin_button, self.passage_button, self.more_button):
            each.setEnabled(quotation is not None)

    def _read(self, reach: int) -> None:
        data = self._corpus.data
        token, length = self._span
        self._reading.submit(lambda: (passage.as_written(data, data.store.around(token, reach, length)), reach))

    def _show_text(self, answer: tuple[tuple[str, str, str], int]) -> None:
        (before, word, after), reach = answer
        remarks = []
        if passage.is_lemmas_only(self._corpus.data):
            remarks.append("This file is a string of lemmas, not the author's wording.")
        if max(len(before.encode()), len(after.encode())) > 0.9 * reach:  # so the text was cut at the limit
            remarks.append("The rest of this long document is under “More”.")
        if self.quotation and self.quotation.repeat_of:
            counting = ", and is counted only there" if self._corpus.data.uncounted else ""
            remarks.append(f"The passage repeats {self.quotation.repeat_of}{counting}.")
        self.remark.setText(" ".join(remarks))
        self.remark.setVisible(bool(remarks))
        partners = passage.partner_ranges(self._corpus.data, (before, word, after), *self._span, self._partners)
        self.text.show_text(before, word, after, partners)

    def _selection(self) -> Quotation:
        """Return the passage's sentence, unless the reader has selected other words."""
        assert self.quotation
        cursor = self.text.textCursor()
        if not cursor.hasSelection():
            return self.quotation
        before, word, after = " ".join(cursor.selectedText().split()).partition(self.quotation.word)
        return self.quotation._replace(before=before, word=word, after=after)

    def _copy(self) -> None:
        QApplication.clipboard().setText(with_citation(self._selection()))
        flash(self.copy_button, "Copied.")

    def _edit_citation(self) -> None:
        assert self.quotation
        self.dialog = CitationDialog(self, self._corpus, self.quotation)
        self.dialog.accepted.connect(lambda: self.show_passage(*self._span, self._partners))
        self.dialog.accepted.connect(self.citation_changed)
        self.dialog.open()


class DocumentDialog(QDialog):
    """A `DocumentPane` in a window of its own."""

    def __init__(
        self, parent: QWidget, corpus: StoredCorpus, token: int, length: int, partners: Sequence[int] = ()
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The document")
        self.pane = DocumentPane(corpus)
        self.setLayout(column(self.pane, row(None, button("Close", self.close)), margin=MARGIN))
        self.pane.show_passage(token, length, partners)
        self.resize(760, 580)


class CitationDialog(QDialog):
    """The editor of a corpus's citation pattern, with a preview."""

    def __init__(self, parent: QWidget, corpus: StoredCorpus, example: Quotation) -> None:
        super().__init__(parent)
        self.setWindowTitle("How passages are cited")
        self._corpus = corpus
        self._example = example
        self._columns = metadata_columns(corpus.data.documents)
        self.pattern = QLineEdit(example.pattern, placeholderText="{author}, {title} {place} ({date})")
        self.preview = label(role="heading")
        self.pattern.setAccessibleName("Pattern")
        self.pattern.textChanged.connect(self._update_preview)
        names = citation_fields(self._columns)
        entries = {column_title(name): partial(self.pattern.insert, f"{{{name}}}") for name in names}
        fields = menu_button("Add a field  ▾", entries)
        self.save_button = button("Cite them so", self._save, "primary")
        self.save_button.setDefault(True)
        advice = label(
            "Write the citation as you want it, with fields from the documents' table. It holds for all of "
            "this corpus. Leave it empty for the usual way."
        )
        buttons = row(None, button("Cancel", self.reject), self.save_button)
        self.setLayout(column(advice, row(self.pattern, fields), self.preview, None, buttons, margin=MARGIN))
        self.finished.connect(self.deleteLater)
        self.resize(600, 200)
        self._update_preview()

    def _update_preview(self) -> None:
        try:
            pattern = checked_citation_pattern(self.pattern.text(), self._columns)
            self.preview.setText(self._example._replace(pattern=pattern).source)
            self.save_button.setEnabled(True)
        except WordtideError as error:
            self.preview.setText(str(error))
            self.save_button.setEnabled(False)

    def _save(self) -> None:
        with reporting_errors(self.preview.setText):
            self._corpus.definitions.cite_by(self.pattern.text())
            self.accept()
