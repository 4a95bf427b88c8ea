"""The model and the painting of a list of passages. Each has two lines: the word in its context, and the citation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from wordtide import StoredCorpus, Table
from wordtide.corpus.search import passage
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.passage import without_cut_word
from wordtide.corpus.search.quotation import Quotation
from wordtide.text_direction import is_right_to_left, left_to_right
from wordtide_app.theme import GAP, SMALL, colours
from wordtide_app.widgets.controls import tooltip
from wordtide_app.widgets.excerpts import partner_colour
from wordtide_app.widgets.tables.model import Index

_CONTEXT_LETTERS = 130
_WORD_START_PERCENT = 43
_ROOT = QModelIndex()


class Tag(NamedTuple):
    """A short label at the end of a passage's row, such as its sense or its group."""

    text: str
    colour: str | None = None


@dataclass(frozen=True, eq=False)
class Passages:
    """What a list is to show. Here a row is an index into `hits`."""

    name: str
    hits: Hits
    mask: np.ndarray | None = None
    """Which rows to list; None for all."""
    when_empty: str = "There are no passages here."
    tag: Callable[[int], Tag] | None = None
    orders: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Further sort orders by their titles, each with a sort key for every row."""
    export: Callable[[np.ndarray], Table] | None = None
    """Returns the table to export for some rows, instead of the concordance."""


def in_documents(corpus: StoredCorpus, hits: Hits, documents: Sequence[int] | np.ndarray) -> np.ndarray:
    """Return a mask of the hits that lie in these documents."""
    return np.isin(corpus.data.document_of(hits.starts), documents)


class PassageRow(NamedTuple):
    """What one row shows. `parts` are the text before the word, the word, and the text after it."""

    parts: tuple[str, str, str]
    quotation: Quotation
    tag: Tag | None
    partners: Sequence[range]
    """Where the words that a query's relation joined to it stand in the parts together."""


class PassageModel(QAbstractListModel):
    """The Qt model of a list of passages, which reads only the rows that are on screen."""

    def __init__(self, parent: QObject, corpus: StoredCorpus) -> None:
        super().__init__(parent)
        self._corpus = corpus
        self.replace(Passages("", Hits.at(np.empty(0))), np.empty(0, np.int64))

    def replace(self, passages: Passages, rows: np.ndarray, pattern: str = "") -> None:
        """List these rows of the hits, in this order, with this citation pattern."""
        self.beginResetModel()
        self.passages = passages
        self.rows = rows
        self._pattern = pattern
        self.row_at = lru_cache(256)(self._read_row)
        self.endResetModel()

    def token_span(self, view_row: int) -> tuple[int, int]:
        """Return a passage's first token, and how many it has."""
        hits, row = self.passages.hits, self.rows[view_row]
        return int(hits.starts[row]), int(hits.lengths[row])

    def partners(self, view_row: int) -> list[int]:
        """Return the tokens that a query's relations joined to a passage's word."""
        return self.passages.hits.partners_of(self.token_span(view_row)[0])

    def _read_row(self, view_row: int) -> PassageRow:
        data = self._corpus.data
        span = self.token_span(view_row)
        tag = self.passages.tag
        parts = passage.excerpt(data, *span, _CONTEXT_LETTERS, mark="")
        partners = passage.partner_ranges(data, parts, *span, self.partners(view_row))
        quotation = quote(data, *span, self._pattern)
        return PassageRow(parts, quotation, tag(int(self.rows[view_row])) if tag else None, partners)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            quotation = self.row_at(index.row()).quotation
            text = "\n".join(filter(None, (quotation.text, quotation.source, quotation.repeat_note)))
            return text if role == Qt.ItemDataRole.DisplayRole else tooltip(text)
        return None


def _elide_between_words(text: str, metrics: QFontMetrics, width: int, keep_end: bool = False) -> str:
    """Return as much of a text as fits, cut between words if the script has spaces."""
    elided = metrics.elidedText(text, Qt.TextElideMode.ElideLeft if keep_end else Qt.TextElideMode.ElideRight, width)
    return text if elided == text else without_cut_word(elided, at_start=keep_end)


class PassageDelegate(QStyledItemDelegate):
    """Paints a passage on two lines, with its word at the same place in every row."""

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model = index.model()
        assert isinstance(model, PassageModel)
        content = model.row_at(index.row())
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().selected))
        elif index.row() % 2:
            painter.fillRect(option.rect, QColor(colours().panel))
        upper = option.rect.adjusted(GAP, SMALL - 1, -GAP, 0)
        upper.setHeight(option.fontMetrics.height())
        _paint_context(painter, upper, option.font, content)
        _paint_citation(painter, upper.translated(0, upper.height()), option.font, content)
        painter.restore()


def _draw_text(painter: QPainter, text: str, area: QRect, font: QFont, colour: str, right: bool = False) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | side | Qt.TextFlag.TextDontClip, text)


def _paint_context(painter: QPainter, line: QRect, font: QFont, content: PassageRow) -> None:
    before, word, after = content.parts
    metrics = QFontMetrics(font)
    bold = QFont(font)
    bold.setBold(True)
    start = line.width() * _WORD_START_PERCENT // 100
    gap = metrics.horizontalAdvance(" ") if before.endswith(" ") else 0
    before_area = line.adjusted(0, 0, start - line.width() - gap, 0)
    after_area = line.adjusted(start + QFontMetrics(bold).horizontalAdvance(word), 0, 0, 0)
    is_rtl = is_right_to_left(before + word + after)
    direction = Qt.LayoutDirection.RightToLeft if is_rtl else Qt.LayoutDirection.LeftToRight
    painter.setLayoutDirection(direction)  # it also mirrors the alignment
    mirrored = partial(QStyle.visualRect, direction, line)
    before_end = len(before.rstrip())
    after_start = len(before + word)
    before = _elide_between_words(before.rstrip(), metrics, before_area.width(), keep_end=True)
    after = _elide_between_words(after, metrics, after_area.width())
    text = "".join(content.parts)
    for partner in content.partners:
        if before_end - len(before) <= partner.start < before_end:
            left = before_area.right() + 1 - metrics.horizontalAdvance(text[partner.start : before_end])
        elif after_start < partner.stop <= after_start + len(after):
            left = after_area.left() + metrics.horizontalAdvance(text[after_start : partner.start])
        else:
            continue
        width = metrics.horizontalAdvance(text[partner.start : partner.stop])
        painter.fillRect(mirrored(QRect(left - 1, line.top(), width + 2, line.height())), partner_colour())
    _draw_text(painter, before, mirrored(before_area), font, colours().text, right=True)
    _draw_text(painter, word, mirrored(line.adjusted(start, 0, 0, 0)), bold, colours().accent)
    _draw_text(painter, after, mirrored(after_area), font, colours().text)
    painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)


def _paint_citation(painter: QPainter, line: QRect, font: QFont, content: PassageRow) -> None:
    """Paint any tag and any note of a reprint from the right, and the citation in the room that is left."""
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.9)
    metrics = QFontMetrics(small)
    if tag := content.tag:
        text = _elide_between_words(tag.text, metrics, line.width() * 3 // 5, keep_end=True)
        width = metrics.horizontalAdvance(text)
        _draw_text(painter, text, line, small, colours().text, right=True)
        if tag.colour:
            painter.fillRect(QRect(line.right() - width - 13, line.center().y() - 3, 9, 9), QColor(tag.colour))
        line.setRight(line.right() - width - 3 * GAP)
    if content.quotation.repeat_of:
        note = metrics.elidedText(content.quotation.repeat_note, Qt.TextElideMode.ElideMiddle, line.width() * 3 // 5)
        _draw_text(painter, note, line, small, colours().text, right=True)
        line.setRight(line.right() - metrics.horizontalAdvance(note) - 2 * GAP)
    citation = left_to_right(content.quotation.source)
    fitting = _elide_between_words(citation, metrics, line.width() - GAP)
    _draw_text(painter, citation if fitting == citation else f"{fitting} …", line, small, colours().quiet)
