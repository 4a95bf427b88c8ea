"""The custom-painted cells of a ranking's table, as Qt item delegates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from wordtide.change.from_uses.detection import verdicts
from wordtide.change.from_uses.history.similarity import sparkline_places
from wordtide.change.ranking import Ranking, UseRanking
from wordtide.corpus.dates.years import to_astronomical
from wordtide.uses.timeline import Timeline
from wordtide_app.theme import GAP, SMALL, colours, faded
from wordtide_app.widgets.tables.model import SOURCE_ROW, Index

_BAR_PIXELS = 9
_ROWS_THAT_SET_THE_SCALE = 100


class DrawnCell(QStyledItemDelegate):
    """A cell whose content a subclass paints. This class paints the background of a selected row."""

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().selected))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, QRectF(option.rect).adjusted(4, 4, -6, -4), index.data(SOURCE_ROW))
        painter.restore()

    def draw(self, painter: QPainter, area: QRectF, row: int) -> None:
        """Paint within `area`. `row` counts in the underlying table, whatever the sorting and the filter."""
        raise NotImplementedError


class _RankingCell(DrawnCell):
    def __init__(self, parent: QObject, ranking: Ranking) -> None:
        super().__init__(parent)
        self.ranking = ranking


class TwoLineRow(QStyledItemDelegate):
    """Gives each row a second line of text, which runs from `from_column` across all later columns.

    Qt paints cell by cell. So each cell paints its usual content with the `upper` delegate, and then the whole second
    line, clipped to the cell.
    """

    def __init__(self, view: QTableView, upper: QAbstractItemDelegate, lines: Sequence[str], from_column: int) -> None:
        super().__init__(view)
        self._view = view
        self._upper = upper
        self._lines = lines
        self._from_column = from_column

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        cell = QRect(option.rect)
        height = option.fontMetrics.height()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, QColor(colours().selected))
        upper: Any = QStyleOptionViewItem(option)
        upper.rect = QRect(cell.x(), cell.y(), cell.width(), height + SMALL)
        upper.state &= ~QStyle.StateFlag.State_HasFocus
        self._upper.paint(painter, upper, index)
        left = self._view.columnViewportPosition(self._from_column) + SMALL
        line = QRect(left, cell.bottom() - height - 1, self._view.viewport().width() - left, height)
        text = option.fontMetrics.elidedText(
            self._lines[index.data(SOURCE_ROW)], Qt.TextElideMode.ElideRight, line.width()
        )
        painter.save()
        painter.setClipRect(cell)
        painter.setPen(QColor(colours().quiet))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()


class WordCell(_RankingCell):
    """The word, followed by the kind of its change if that is not meaning: a name or a spelling, for example."""

    def draw(self, painter: QPainter, area: QRectF, row: int) -> None:
        assert self.ranking.changes
        plain = painter.font()
        bold = painter.font()
        room = area.adjusted(0, -4, 4, 4)
        bold.setWeight(QFont.Weight.DemiBold)
        kind = ": ".join(filter(None, self.ranking.changes.artefacts[row]))
        for text, font, colour in ((self.ranking.words[row], bold, colours().text), (kind, plain, colours().caution)):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)
            room.adjust(painter.fontMetrics().horizontalAdvance(shown) + GAP, 0, 0, 0)


class ScoreCell(_RankingCell):
    """The score, with a bar and its 95% range. In a raw score, the part that is usual at that frequency is grey."""

    def __init__(self, parent: QObject, ranking: Ranking, is_relative: bool) -> None:
        super().__init__(parent, ranking)
        self._is_relative = is_relative
        # The top word's bar and range fill the cell. Any range that reaches further is clipped.
        ends = ranking.change if ranking.range is None else np.fmax(ranking.range[1], ranking.change)
        self._scale_end = max(float(ends[0]), 0.01)

    def draw(self, painter: QPainter, area: QRectF, row: int) -> None:
        score = float(self.ranking.change[row])
        painter.setPen(QColor(colours().text))
        decimals = max(3 - len(str(int(abs(score)))), 0)  # three digits in all, or they would run into the bar
        text = f"{score:+z.{decimals}f}" if self._is_relative else f"{score:.{decimals}f}"
        painter.drawText(area.adjusted(0, -4, 0, 4), Qt.AlignmentFlag.AlignVCenter, text)
        bar = area.adjusted(painter.fontMetrics().horizontalAdvance("+0.00") + 6, 0, 0, 0)
        bar.setTop(area.center().y() - _BAR_PIXELS / 2)
        bar.setHeight(_BAR_PIXELS)
        pixels_per_unit = bar.width() / self._scale_end
        length = max(score, 0) * pixels_per_unit
        usual = 0 if self._is_relative else min(float(self.ranking.typical[row]) * pixels_per_unit, length)
        painter.fillRect(QRectF(bar.x(), bar.y(), usual, bar.height()), faded(colours().quiet, 90))
        painter.fillRect(QRectF(bar.x() + usual, bar.y(), length - usual, bar.height()), self._bar_colour(row))
        if self.ranking.range is not None and np.isfinite(ends := self.ranking.range[:, row]).all():
            low, high = (bar.x() + np.clip(ends * pixels_per_unit, 0, bar.width())).tolist()
            painter.setPen(QPen(QColor(colours().text), 1.2))
            painter.drawLine(QPointF(low, bar.center().y()), QPointF(high, bar.center().y()))

    def _bar_colour(self, row: int) -> QColor:
        """Return the bar's colour, which is paler where the evidence is thin."""
        ranking = self.ranking
        if not (ranking.changes and ranking.evidence and ranking.is_by_uses):
            return QColor(colours().series[0])
        return faded(colours().series[0], 70 if ranking.changes.verdict[row] == verdicts.UNKNOWN else 170)


class SparklineCell(_RankingCell):
    """A small curve of the word's similarity to itself over time, with a dot at each change. Rows share a scale."""

    def __init__(self, parent: QObject, ranking: Ranking, timeline: Timeline | None) -> None:
        """Draw by years, given the `timeline` of a ranking that dates to the year, and otherwise by periods."""
        super().__init__(parent, ranking)
        self._curves = ranking.trend
        self._x_values = np.arange(len(ranking.periods))
        if timeline is not None and isinstance(ranking, UseRanking):
            self._curves = ranking.sparklines
            self._x_values = timeline.axis.positions[sparkline_places(timeline)]
        top_curves = self._curves[:_ROWS_THAT_SET_THE_SCALE]
        self._lowest_similarity = min(float(np.nanmin(top_curves, initial=1)), 0.9)

    def draw(self, painter: QPainter, area: QRectF, row: int) -> None:
        area = area.adjusted(0, -2, 0, 2)
        data_to_pixels = self._x_values[[0, -1]], (area.left(), area.right())
        xs = np.interp(self._x_values, *data_to_pixels)
        ys = area.top() + np.minimum((1 - self._curves[row]) / (1 - self._lowest_similarity), 1) * area.height()
        painter.setPen(QPen(QColor(colours().series[0]), 1.4, c=Qt.PenCapStyle.RoundCap))
        previous = None
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            point = None if np.isnan(y) else QPointF(x, y)
            if point is not None:  # a line of almost no length, with round caps, shows an isolated point as a dot
                painter.drawLine(point + QPointF(0.1, 0) if previous is None else previous, point)
            previous = point

        if not (has_value := np.isfinite(ys)).any():
            return
        painter.setBrush(QColor(colours().series[1]))
        painter.setPen(Qt.PenStyle.NoPen)
        change_points = [self.ranking.onset[row]]
        if self.ranking.dates_by_year:
            change_points = [to_astronomical(each.year) for each in self.ranking.points(row)]
        for x in np.interp(change_points, *data_to_pixels).tolist():
            painter.drawEllipse(QPointF(x, float(np.interp(x, xs[has_value], ys[has_value]))), 2.2, 2.2)
