"""Words beside points, each moved or dropped so that none covers another."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

_GAP = 5


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: str
    bold: bool = False
    placing: str = "beside"
    """In a crowded plot a label stays close to its point, or it could be taken for another's."""


class _Room:
    """Which pixels of a frame are taken."""

    def __init__(self, frame: QRectF) -> None:
        self._frame, self._taken = frame, np.zeros((int(frame.height()) + 1, int(frame.width()) + 1), bool)

    def _pixels(self, area: QRectF) -> np.ndarray:
        area = area.translated(-self._frame.topLeft())
        left, top, right, bottom = (max(int(n), 0) for n in (area.left(), area.top(), area.right(), area.bottom()))
        return self._taken[top:bottom, left:right]

    def has(self, area: QRectF) -> bool:
        return self._frame.contains(area) and not self._pixels(area).any()

    def take(self, area: QRectF) -> None:
        self._pixels(area)[:] = True


class Labels(pg.GraphicsObject):
    """Earlier labels get the better places. One with no room is left to the hover text."""

    def __init__(self, labels: Sequence[Label], obstacles: Sequence[Sequence[float]] = ()):
        """`obstacles` are further points to keep clear of, such as those along a line."""
        super().__init__()
        self.labels, self._obstacles = labels, obstacles
        self.shown: dict[str, QRectF] = {}

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_screen = painter.transform()
        frame = to_screen.mapRect(self.boundingRect())
        placed = [(each, at) for each in self.labels if frame.contains(at := to_screen.map(QPointF(each.x, each.y)))]
        room, self.shown = _Room(frame), {}
        for x, y in self._obstacles:
            point = to_screen.map(QPointF(x, y))
            room.take(QRectF(point.x(), point.y(), 1, 1))
        for point in (point for label, point in placed if label.placing in ("beside", "close")):
            room.take(QRectF(point.x() - 2, point.y() - 2, 5, 5))
        painter.resetTransform()
        fonts = QFont(), QFont()
        fonts[True].setBold(True)
        metrics = [QFontMetricsF(font) for font in fonts]
        for label, point in placed:
            size = metrics[label.bold].size(0, label.text)
            areas = list(self._areas(label, point, size.width() + 3, size.height() - 2))
            if label.placing == "above":
                areas = [_moved_into(frame, each) for each in areas]
            if area := next(filter(room.has, areas), areas[0] if label.bold and label.placing == "close" else None):
                room.take(area)
                self.shown[label.text] = area
                painter.setFont(fonts[label.bold])
                painter.setPen(QColor(label.colour))
                painter.drawText(area.adjusted(1, -2, 2, 2), Qt.AlignmentFlag.AlignVCenter, label.text)

    def _areas(self, label: Label, point: QPointF, width: float, height: float) -> Iterator[QRectF]:
        """The places that a label may take, the best first. A bold one above its point may give way to either side."""
        if label.placing == "inside":
            offsets = [(-width / 2, -height / 2)]
        elif label.placing == "above":
            lefts = (-width / 2, 0, -width) if label.bold else (-width / 2,)
            offsets = [(left, -height - 1) for left in lefts]
        else:
            rises = (-0.5, -0.9, -0.1) if label.placing == "close" else (-0.5, -1, 0, -1.6, 0.6)
            offsets = [(x, rise * height) for rise in rises for x in (_GAP - 1, 1 - _GAP - width)]
            offsets += [(-width / 2, -height - _GAP), (-width / 2, _GAP)]
        return (QRectF(point.x() + x, point.y() + y, width, height) for x, y in offsets)


def _moved_into(frame: QRectF, area: QRectF) -> QRectF:
    """The area, moved sideways or down just far enough to lie within the frame."""
    left = max(min(area.left(), frame.right() - area.width() - 1), frame.left() + 1)
    top = max(area.top(), frame.top() + 1)
    return QRectF(left, top, area.width(), area.height())
