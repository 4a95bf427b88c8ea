"""A few passages to read, with their word marked."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from wordtide.corpus.search.quotation import Quotation
from wordtide.text_direction import is_right_to_left, left_to_right
from wordtide_app.theme import GAP, colours, faded


class Excerpt(NamedTuple):
    """A passage that does not come from a corpus, such as a campaign's, in three parts around its word."""

    before: str
    word: str
    after: str
    source: str = ""


def marked_format() -> QTextCharFormat:
    """Return the highlight of the word in a passage."""
    marked = QTextCharFormat()
    marked.setBackground(faded(colours().series[4], 130))
    marked.setFontWeight(700)
    return marked


def partner_colour() -> QColor:
    """Return the background of a word that a query's relation joins to the marked one."""
    return faded(colours().series[2], 70)


def _link_format(target: str) -> QTextCharFormat:
    link = QTextCharFormat()
    link.setAnchor(True)
    link.setAnchorHref(target)
    link.setFontUnderline(True)
    link.setForeground(QColor(colours().accent))
    return link


class Excerpts(QTextBrowser):
    """A few passages as running text. Each has its citation, and a link for each of the `actions`."""

    action_chosen = Signal(str, int)  # the link that was clicked, and the number of its excerpt

    def __init__(self, name: str, scale: float = 1.05, actions: Sequence[str] = ()) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self._actions = actions
        self.anchorClicked.connect(
            lambda link: self.action_chosen.emit(actions[int(link.path())], int(link.fragment()))
        )
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if actions else Qt.FocusPolicy.ClickFocus)
        self.document().setDocumentMargin(GAP)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        self.setFont(font)

    def show_excerpts(self, excerpts: Sequence[Excerpt | Quotation], when_empty: str = "No passages.") -> None:
        """Replace the passages on show."""
        self.clear()
        cursor = QTextCursor(self.document())
        plain = QTextCharFormat()
        quiet = QTextCharFormat()
        quiet.setForeground(QColor(colours().quiet))
        spaced = QTextBlockFormat()
        spaced.setTopMargin(GAP + 2)
        for number, excerpt in enumerate(excerpts):
            if number:
                cursor.insertBlock(spaced)
            for text, text_format in ((excerpt.before, plain), (excerpt.word, marked_format()), (excerpt.after, plain)):
                cursor.insertText(text, text_format)
            notes = [excerpt.repeat_note if isinstance(excerpt, Quotation) else "", excerpt.source]
            for note in filter(None, notes):
                if is_right_to_left(excerpt.before + excerpt.word + excerpt.after):
                    cursor.insertBlock(QTextBlockFormat())  # a paragraph has one direction
                else:
                    cursor.insertText("\N{LINE SEPARATOR}", quiet)
                cursor.insertText(left_to_right(note), quiet)
            for action_index, action in enumerate(self._actions):
                cursor.insertText("\N{NO-BREAK SPACE}" * 3 if action_index else "   ", plain)
                cursor.insertText(action.replace(" ", "\N{NO-BREAK SPACE}"), _link_format(f"{action_index}#{number}"))
        cursor.insertText("" if excerpts else when_empty, quiet)
        self.moveCursor(QTextCursor.MoveOperation.Start)
