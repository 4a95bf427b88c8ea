"""What a plot shows, apart from any widget, so that it can be drawn on screen and again for a file."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics

from wordtide import Table
from wordtide.corpus.surface import Period, from_line, to_line, year_label
from wordtide_app.plots.legend import Legend
from wordtide_app.theme import Colours
from wordtide_app.widgets.basics import short_number

SYMBOLS = ("o", "s", "t", "d", "t1", "star")
_LINE_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_REACH = 20  # pixels

Locate = Callable[[QPointF, QPointF], int | None]
"""From a place in a plot, and the size of a pixel there, to the number of the thing that is shown at it."""


def spans(periods: Sequence[Period]) -> np.ndarray:
    """Each period's left and right edge on the x axis: its years, or else its place in the list."""
    edges = [
        (to_line(period.years.first), to_line(period.years.last)) if period.years else (place, place)
        for place, period in enumerate(periods)
    ]
    return np.array(edges, float) + np.array([-0.5, 0.5])


def period_at(periods: Sequence[Period], x: float) -> int:
    edges = spans(periods)
    return int(np.maximum(edges[:, 0] - x, x - edges[:, 1]).argmin())


def nearest_point(points: np.ndarray) -> Locate:
    def locate(place: QPointF, pixel: QPointF) -> int | None:
        distances = np.hypot((points[:, 0] - place.x()) / pixel.x(), (points[:, 1] - place.y()) / pixel.y())
        return int(distances.argmin()) if len(points) and distances.min() < _REACH else None

    return locate


@dataclass(frozen=True)
class Chart:
    title: str
    periods: Sequence[Period]
    """The x axis. Without any, it holds numbers or `x_names`, and `draw` sets its range."""
    y_label: str
    draw: Callable[[pg.PlotItem, Colours], None]
    describe: Callable[[int], str]
    """What to say when the pointer is over a period, or over what `locate` finds."""
    table: Table
    x_label: str = ""
    x_names: Sequence[str] = ()
    """For x = 0, 1, 2 and so on."""
    y_names: Sequence[str] = ()
    """For y = 0, −1, −2 and so on."""
    locate: Locate | None = None
    is_map: bool = False
    """A map can be zoomed and dragged, and its axes have no units."""


class _TimeAxis(pg.AxisItem):
    names: Sequence[str] = ()
    """The groups' names, when they are not stretches of time."""
    dated = True

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self.names:
            room = min(16 + 8 * max(map(len, self.names)), 90)
            step = int(np.ceil(len(self.names) * room / max(size, 1)))
            return [(step, list(range(0, len(self.names), step)))]
        if not self.dated:
            return list(super().tickValues(low, high, size))
        steps = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000)
        step = next((step for step in steps if step * size >= 64 * (high - low)), steps[-1])
        years = (year or 1 for year in range(int(low // step) * step, int(high) + step, step))
        return [(step, [to_line(year) for year in dict.fromkeys(years) if low <= to_line(year) <= high])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if not self.names and not self.dated:
            return [short_number(round(x, 6) + 0.0) for x in values]
        return [self.names[int(x)][:14] if self.names else year_label(from_line(int(x))) for x in values]


class _ValueAxis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [short_number(round(value, 6) + 0.0) for value in values]


def new_plot() -> pg.PlotWidget:
    widget = pg.PlotWidget(axisItems={"bottom": _TimeAxis("bottom"), "left": _ValueAxis("left")}, enableMenu=False)
    widget.setAntialiasing(True)
    widget.setViewportUpdateMode(widget.ViewportUpdateMode.FullViewportUpdate)  # or moved axes leave specks
    plot = widget.getPlotItem()
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    plot.layout.setContentsMargins(4, 4, 12, 2)
    plot.key = Legend()
    plot.layout.setRowFixedHeight(4, 4)
    plot.layout.addItem(plot.key, 5, 0, 1, 2)
    return widget


def paint(widget: pg.PlotWidget, chart: Chart, colours: Colours) -> None:
    plot = widget.getPlotItem()
    plot.clear()
    plot.key.entries, plot.key.colour = [], QColor(colours.text)
    widget.setBackground(colours.page)
    dated = bool(chart.periods) and chart.periods[0].years is not None
    bottom = plot.getAxis("bottom")
    bottom.dated, bottom.names = dated, () if dated else chart.x_names or [period.name for period in chart.periods]
    for side, text in (("bottom", chart.x_label or ("Year" if dated else "Group")), ("left", chart.y_label)):
        axis = plot.getAxis(side)
        axis.setPen(colours.line)
        axis.setTextPen(colours.quiet)
        axis.setTicks([] if chart.is_map else None)
        axis.enableAutoSIPrefix(False)
        axis.setStyle(maxTickLevel=0, tickLength=4)
        axis.setLabel(html.escape(text), color=colours.quiet)
        axis.setTickDensity(1.5)
    plot.setMouseEnabled(chart.is_map, chart.is_map)
    plot.showAxis("left", not chart.is_map)
    _name_rows(plot.getAxis("left"), chart.y_names, widget.fontMetrics())
    if chart.periods:
        edges = spans(chart.periods)
        plot.setXRange(edges.min(), edges.max(), padding=0.02)
    chart.draw(plot, colours)
    plot.key.fit()


def _name_rows(axis: pg.AxisItem, names: Sequence[str], font: QFontMetrics) -> None:
    shown = [font.elidedText(name, Qt.TextElideMode.ElideMiddle, 16 * font.height()) for name in names]
    axis.setTicks([[(-row, name) for row, name in enumerate(shown)]] if names else None)
    axis.setWidth(max(map(font.horizontalAdvance, shown)) + 2 * font.height() + 4 if names else None)
    axis.setStyle(hideOverlappingLabels=not names)


def add(plot: pg.PlotItem, item: Any, name: str = "") -> None:
    plot.addItem(item)
    if name:
        plot.key.entries.append((item, name))


def bars(edges: np.ndarray, heights: Any, colour: Any, base: float = 0, outline: Any = None) -> pg.BarGraphItem:
    return pg.BarGraphItem(x0=edges[:, 0], x1=edges[:, 1], y0=base, height=heights, brush=colour, pen=pg.mkPen(outline))


def curve(
    x: np.ndarray, y: np.ndarray, colour: str, joined: bool, symbol: str | None = "o", style: int = 0, size: int = 0
) -> pg.PlotDataItem:
    """Points, joined by a line that breaks wherever a value is missing."""
    if np.isnan(y).all():  # pyqtgraph would warn at every redraw
        x = y = np.empty(0)
    return pg.PlotDataItem(
        x,
        y,
        pen=pg.mkPen(colour, width=2, style=_LINE_STYLES[style % len(_LINE_STYLES)]) if joined else None,
        symbol=symbol,
        symbolSize=size or (8 if len(x) <= 30 else 5),
        symbolBrush=colour,
        symbolPen=None,
        connect="finite",
        antialias=True,
        useCache=False,  # cached points are small pictures, which would blur in an SVG
    )
