"""Words beside points, each moved or dropped so that none covers another."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from wordtide.figures.figure import Figure, Ink
from wordtide.figures.label_placement import Box, labels_of, place_labels, points_to_avoid


class Labels(pg.GraphicsObject):
    """Paints all of a plot's labels. Earlier ones get the better places, and one with no room is left out."""

    def __init__(self, figure: Figure, colour_of: Callable[[Ink], str]) -> None:
        super().__init__()
        self.labels = labels_of(figure)
        self._obstacles = points_to_avoid(figure).tolist()
        self._colour_of = colour_of
        self.shown: dict[str, QRectF] = {}

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_screen = painter.transform()
        frame = to_screen.mapRect(self.boundingRect())
        fonts = {False: QFont(), True: QFont()}
        fonts[True].setBold(True)
        in_view = []
        anchors = []
        for label in self.labels:
            if frame.contains(point := to_screen.map(QPointF(label.x, label.y))):
                size = QFontMetricsF(fonts[label.bold]).size(0, label.text)
                in_view.append(label)
                anchors.append(Box(point.x() - frame.x(), point.y() - frame.y(), size.width() + 3, size.height() - 2))
        obstacles = np.array([(to_screen.map(QPointF(*each)) - frame.topLeft()).toTuple() for each in self._obstacles])
        boxes = place_labels(in_view, anchors, obstacles, (frame.width(), frame.height()))
        self.shown = {}
        painter.resetTransform()
        for label, box in zip(in_view, boxes, strict=True):
            if box:
                area = self.shown[label.text] = QRectF(*box).translated(frame.topLeft())
                painter.setFont(fonts[label.bold])
                painter.setPen(QColor(self._colour_of(label.ink)))
                painter.drawText(area.adjusted(1, -2, 2, 2), Qt.AlignmentFlag.AlignVCenter, label.text)
