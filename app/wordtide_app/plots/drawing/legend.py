"""A legend that flows in lines under the plot. pyqtgraph's own covers the data, or widens the plot."""

from collections.abc import Iterator
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

_SWATCH_PIXELS = 18
_SPACE_PIXELS = 12


class Legend(pg.GraphicsWidget):
    """A plot's legend. Its `entries` are pyqtgraph items, each with its name."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[Any, str]] = []
        self.colour = QColor()
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        self.setFont(font)
        self._line_height = QFontMetricsF(font).height() + 2

    def fit(self) -> None:
        """Take as many lines as the entries need at this width."""
        self.setFixedHeight(max((area.bottom() for _, _, area in self._entry_areas()), default=0))
        self.update()

    def resizeEvent(self, event: Any) -> None:
        self.fit()

    def _entry_areas(self) -> Iterator[tuple[Any, str, QRectF]]:
        x = y = 0.0
        metrics = QFontMetricsF(self.font())
        for item, whole_name in self.entries:
            name = metrics.elidedText(whole_name, Qt.TextElideMode.ElideRight, self.width() - _SWATCH_PIXELS - 5)
            width = _SWATCH_PIXELS + 5 + metrics.horizontalAdvance(name) + _SPACE_PIXELS
            if x and x + width - _SPACE_PIXELS > self.width():
                x = 0
                y += self._line_height
            yield item, name, QRectF(x, y, width, self._line_height)
            x += width

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setFont(self.font())
        for item, name, area in self._entry_areas():
            painter.setPen(self.colour)
            painter.drawText(area.adjusted(_SWATCH_PIXELS + 5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
            painter.save()
            painter.translate(area.left() + _SWATCH_PIXELS / 2, area.center().y())
            if isinstance(item, pg.BarGraphItem | pg.FillBetweenItem):
                brush = item.opts["brush"] if isinstance(item, pg.BarGraphItem) else item.brush()
                painter.fillRect(QRectF(-_SWATCH_PIXELS / 2, -5, _SWATCH_PIXELS, 10), brush)
            else:
                painter.setPen(pg.mkPen(item.opts["pen"]))
                painter.drawLine(QPointF(-_SWATCH_PIXELS / 2, 0), QPointF(_SWATCH_PIXELS / 2, 0))
                if symbol := item.opts.get("symbol"):
                    brush = pg.mkBrush(item.opts["symbolBrush"])
                    pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, symbol, 8, pg.mkPen(None), brush)
            painter.restore()
