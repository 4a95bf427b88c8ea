"""Drawing a figure on the screen, with pyqtgraph."""

import html
import textwrap
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetrics

from wordtide.figures.figure import BAND, BARS, LINE, Figure, Ink, Mark, Ticks, short_number, year_ticks
from wordtide.figures.label_placement import tick_stride
from wordtide_app.plots.drawing.labels import Labels
from wordtide_app.plots.drawing.legend import Legend
from wordtide_app.theme import Colours, faded

_SYMBOLS = ("o", "s", "t", "d", "t1", "star")
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_MAX_OUTLINED_BARS = 500
_RIGHT_MARGIN_PIXELS = 12
_TICK_GAP_PIXELS = 6


def _wrap_tick_label(text: str) -> str:
    """Return a tick label broken into more and shorter lines."""
    lines = text.replace("n = ", "n=").replace("–", "–\n", 1).split("\n")
    return "\n".join(part for line in lines for part in textwrap.wrap(line, 11, break_long_words=False)[:3])


def _label_widths(ticks: Ticks, metrics: QFontMetrics) -> list[float]:
    return [metrics.size(0, text).width() + _TICK_GAP_PIXELS for _, text in ticks]


class _Axis(pg.AxisItem):
    """An axis with years, named ticks or short numbers. Names that would overlap are wrapped, and then thinned."""

    named_ticks: Ticks | None = None
    is_dated = False

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        ticks = year_ticks(low, high, size / 64) if self.is_dated else self.named_ticks
        if ticks is None:
            return list(super().tickValues(low, high, size))
        ticks = [(place, text) for place, text in ticks if low <= place <= high]
        metrics = QFontMetrics(self.font())
        positions = [size * (place - low) / (high - low) for place, _ in ticks]
        if self.orientation == "left":
            ticks = ticks[:: tick_stride(positions, [metrics.ascent()] * len(ticks))]
        elif ticks:
            if tick_stride(positions, _label_widths(ticks, metrics)) > 1:
                ticks = [(x, _wrap_tick_label(text)) for x, text in ticks]
            ticks = ticks[:: tick_stride(positions, _label_widths(ticks, metrics))]
            line_count = max(text.count("\n") + 1 for _, text in ticks) + (1 if self.labelText else 0)
            if (height := line_count * metrics.height() + 10) != self.fixedHeight:
                QTimer.singleShot(0, self, partial(self.setHeight, height))  # not in the middle of painting
        self._texts = dict(ticks)
        return [(1, list(self._texts))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.is_dated or self.named_ticks is not None:
            return [self._texts.get(value, "") for value in values]
        return [short_number(round(value, 6) or 0, digits=6) for value in values]


class _RangeSelectingViewBox(pg.ViewBox):
    """A view box in which dragging can select a range of the x axis."""

    x_range_selected = Signal(float, float)  # its left and right end
    can_select_x_range = False

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not self.can_select_x_range or event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        corners = QPointF(event.buttonDownPos().x(), 0), QPointF(event.pos().x(), self.height())
        self.updateScaleBox(*corners)
        if event.isFinish():
            self.rbScaleBox.hide()
            self.x_range_selected.emit(*sorted(self.mapToView(each).x() for each in corners))


def new_plot() -> pg.PlotWidget:
    """Return an empty plot widget for `paint`, with a legend under it."""
    axes = {side: _Axis(side) for side in ("bottom", "left")}
    widget = pg.PlotWidget(viewBox=_RangeSelectingViewBox(enableMenu=False), axisItems=axes, enableMenu=False)
    widget.setAntialiasing(True)
    widget.setViewportUpdateMode(widget.ViewportUpdateMode.FullViewportUpdate)  # or moved axes leave specks
    plot = widget.getPlotItem()
    plot.hideButtons()
    plot.layout.setContentsMargins(4, 8, _RIGHT_MARGIN_PIXELS, 2)
    plot.bottom_legend = Legend()
    plot.layout.setRowFixedHeight(4, 4)  # pyqtgraph fills rows 0 to 3 of the grid, so row 4 is a gap
    plot.layout.addItem(plot.bottom_legend, 5, 0, 1, 2)
    return widget


def paint(widget: pg.PlotWidget, figure: Figure, colours: Colours, with_legend: bool) -> None:
    """Draw a figure in a widget from `new_plot`, in the place of what was there."""
    plot = widget.getPlotItem()
    metrics = widget.fontMetrics()
    plot.clear()
    plot.bottom_legend.entries = []
    plot.bottom_legend.colour = QColor(colours.text)
    widget.setBackground(colours.page)
    max_width = 16 * metrics.height()
    y_ticks = figure.y_ticks
    if y_ticks:
        y_ticks = [(y, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, max_width)) for y, text in y_ticks]
    for side, text, ticks in (("bottom", figure.x_label, figure.x_ticks), ("left", figure.y_label, y_ticks)):
        axis = plot.getAxis(side)
        axis.named_ticks = ticks
        axis.is_dated = figure.is_dated and side == "bottom"
        axis.setPen(colours.line)
        axis.setTextPen(colours.quiet)
        axis.enableAutoSIPrefix(False)
        # pyqtgraph takes a bool, or the pixels by which a label may overhang the axis before it is hidden.
        overhang = _RIGHT_MARGIN_PIXELS if axis.is_dated else ticks is None
        axis.setStyle(maxTickLevel=0, tickLength=4, hideOverlappingLabels=overhang)
        axis.setLabel(html.escape(text), color=colours.quiet)
        axis.setTickDensity(1.5)
    plot.getAxis("left").setWidth(
        max(metrics.horizontalAdvance(text) for _, text in y_ticks) + 2 * metrics.height() if y_ticks else None
    )
    plot.showAxis("left", figure.y_ticks is None or bool(y_ticks))
    plot.showAxis("bottom", figure.x_ticks is None or bool(figure.x_ticks or figure.x_label))
    plot.setRange(xRange=figure.x_range, yRange=figure.y_range, padding=0)
    named = {""}
    for mark in figure.marks:
        for item in _items(mark, colours):
            plot.addItem(item)
            if with_legend and mark.name not in named:
                named.add(mark.name)
                plot.bottom_legend.entries.append((item, mark.name))
    plot.addItem(Labels(figure, partial(colour_of, colours=colours)))
    plot.bottom_legend.fit()


def colour_of(ink: Ink, colours: Colours) -> str:
    """Return the theme's colour for an ink."""
    return str(getattr(colours, ink)) if isinstance(ink, str) else colours.series[ink % len(colours.series)]


def _items(mark: Mark, colours: Colours) -> list[Any]:
    """Return the pyqtgraph items that draw a mark. Labels give none, since one `Labels` item draws them all."""
    colour = faded(colour_of(mark.ink, colours), round(255 * mark.strength))
    if mark.kind == LINE:
        return [_line_item(mark, colour, len(colours.series))]
    if mark.kind == BAND:
        return list(_band_items(mark, colour))
    if mark.kind == BARS and len(mark.x):
        return [_bars_item(mark, colour, colours)]
    return []


def _line_item(mark: Mark, colour: QColor, palette_size: int) -> Any:
    series = mark.ink if isinstance(mark.ink, int) else 0
    has_values = np.isfinite(mark.y).any()  # or pyqtgraph would warn at every redraw
    dash = Qt.PenStyle.DashLine if mark.dashed else _DASHES[series // palette_size % len(_DASHES)]
    return pg.PlotDataItem(
        mark.x if has_values else [],
        mark.y if has_values else [],
        pen=pg.mkPen(colour, width=mark.width, style=dash) if mark.width else None,
        symbol=_SYMBOLS[series % len(_SYMBOLS)] if mark.size else None,
        symbolSize=mark.size,
        symbolBrush=colour,
        symbolPen=None,
        connect="finite",
        antialias=True,
    )


def _band_items(mark: Mark, colour: QColor) -> Iterator[Any]:
    """Yield a fill for each run of finite values, or a thick vertical stroke for an isolated value."""
    assert mark.y2 is not None
    finite = np.flatnonzero(np.isfinite(mark.y + mark.y2))
    for run in np.split(finite, np.flatnonzero(np.diff(finite) > 1) + 1):
        x, low, high = (each[run] for each in (mark.x, mark.y, mark.y2))
        if len(run) > 1:
            yield pg.FillBetweenItem(pg.PlotCurveItem(x, low), pg.PlotCurveItem(x, high), brush=colour)
        elif len(run):
            yield pg.PlotCurveItem(x.repeat(2), [low[0], high[0]], pen=pg.mkPen(colour, width=5))


def _bars_item(mark: Mark, colour: QColor, colours: Colours) -> Any:
    shades = None if mark.shades is None else list(pg.colormap.get("viridis").map(mark.shades, mode="qcolor"))
    if mark.dashed:
        pen = pg.mkPen(colour_of(mark.ink, colours), style=Qt.PenStyle.DashLine)
    else:
        pen = pg.mkPen(colours.page if mark.width and len(mark.x) <= _MAX_OUTLINED_BARS else None)
    brush = shades[0] if shades else colour
    return pg.BarGraphItem(x0=mark.x, x1=mark.x2, y0=mark.y, y1=mark.y2, brush=brush, brushes=shades, pen=pen)
