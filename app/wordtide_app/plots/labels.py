"""Words beside points, each moved or dropped so that none covers another."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

_GAP = 5


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: str
    bold: bool = False


class Labels(pg.GraphicsObject):
    """Earlier labels get the better places. One with no room is left to the hover text."""

    def __init__(self, labels: Sequence[Label], obstacles: Sequence[Sequence[float]] = ()) -> None:
        """`obstacles` are further points to keep clear of, such as those along a line."""
        super().__init__()
        self.labels, self._obstacles = labels, obstacles

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_screen = painter.transform()
        frame, points = to_screen.mapRect(self.boundingRect()), [to_screen.map(QPointF(e.x, e.y)) for e in self.labels]
        taken = [QRectF(point.x() - 3, point.y() - 3, 6, 6) for point in points]
        taken += [QRectF(to_screen.map(QPointF(x, y)), QSizeF(1, 1)) for x, y in self._obstacles]
        painter.resetTransform()
        for label, point in zip(self.labels, points, strict=True):
            font = QFont()
            font.setBold(label.bold)
            size = QFontMetricsF(font).size(0, label.text)
            width, height = size.width() + 1, size.height() - 2
            offsets = [
                (x, y) for y in (-height / 2, -height, 0, -1.6 * height, 0.6 * height) for x in (_GAP, -_GAP - width)
            ]
            offsets += [(-width / 2, -height - _GAP), (-width / 2, _GAP)]
            areas = (QRectF(point.x() + x, point.y() + y, width, height) for x, y in offsets)
            if area := next((a for a in areas if frame.contains(a) and not any(map(a.intersects, taken))), None):
                taken.append(area)
                painter.setFont(font)
                painter.setPen(QColor(label.colour))
                painter.drawText(area.adjusted(0, -2, 2, 2), Qt.AlignmentFlag.AlignVCenter, label.text)
