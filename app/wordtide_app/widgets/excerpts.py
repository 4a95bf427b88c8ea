"""A few passages to read, with their word marked."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from wordtide.corpus.surface import Quotation
from wordtide_app.theme import GAP, colours, faded


class Excerpt(NamedTuple):
    before: str
    word: str
    after: str
    source: str = ""


def marked_format() -> QTextCharFormat:
    marked = QTextCharFormat()
    marked.setBackground(faded(colours().series[4], 130))
    marked.setFontWeight(700)
    return marked


def _link_format(target: str) -> QTextCharFormat:
    link = QTextCharFormat()
    link.setAnchor(True)
    link.setAnchorHref(target)
    link.setFontUnderline(True)
    link.setForeground(QColor(colours().accent))
    return link


class Excerpts(QTextBrowser):
    acted = Signal(int)  # the number of the excerpt whose link was clicked

    def __init__(self, name: str, scale: float = 1.05, action: str = "") -> None:
        """With an `action`, each excerpt has a link of that name."""
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self._action = action
        self.anchorClicked.connect(lambda link: self.acted.emit(int(link.fragment())))
        self.setAccessibleName(name)
        self.setPlaceholderText("No passages.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if action else Qt.FocusPolicy.ClickFocus)
        self.document().setDocumentMargin(GAP)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        self.setFont(font)

    def show_excerpts(self, excerpts: Sequence[Excerpt | Quotation]) -> None:
        self.clear()
        cursor, plain, quiet = QTextCursor(self.document()), QTextCharFormat(), QTextCharFormat()
        quiet.setForeground(QColor(colours().quiet))
        for number, each in enumerate(excerpts):
            cursor.insertText("\n\n" * bool(number), plain)
            if self._action:
                cursor.insertText(self._action, _link_format(f"#{number}"))
                cursor.insertText("   ", plain)
            cursor.insertText(each.source + "\n" * bool(each.source), quiet)
            for text, look in ((each.before, plain), (each.word, marked_format()), (each.after, plain)):
                cursor.insertText(text, look)
        self.moveCursor(QTextCursor.MoveOperation.Start)
