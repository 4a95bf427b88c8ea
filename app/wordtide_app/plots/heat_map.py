"""Words against periods, coloured by similarity: Figure 4 of Tsakalidis and Liakata."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from wordtide import Table
from wordtide.corpus.surface import Period
from wordtide_app.plots.chart import Chart, add, bars, period_at, spans
from wordtide_app.theme import Colours

_STEPS_IN_KEY = 5


def heat_map(title: str, measure: str, words: Sequence[str], periods: Sequence[Period], values: np.ndarray) -> Chart:
    """`values` is words × periods. A click gives word × number of periods + period."""
    edges = spans(periods)
    rows, columns = np.nonzero(np.isfinite(values))
    low = float(np.floor(values[rows, columns].min(initial=0.9) * 10) / 10)

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        shades = pg.colormap.get("viridis")

        def shade(similarity: np.ndarray) -> list[object]:
            return list(shades.map((1 - similarity) / (1 - low), mode="qcolor"))

        plot.setYRange(0.5 - len(words), 0.5, padding=0)
        cells = pg.BarGraphItem(
            x0=edges[columns, 0],
            x1=edges[columns, 1],
            y0=-rows - 0.5,
            height=1,
            brushes=shade(values[rows, columns]),
            pen=pg.mkPen(colours.page if len(periods) <= 40 else None),
        )
        add(plot, cells)
        steps = np.linspace(1, low, _STEPS_IN_KEY)
        for step, colour in zip(steps, shade(steps), strict=True):
            plot.key.entries.append((bars(edges[:1], 0, colour), f"{step:z.2f}"))

    def locate(point: QPointF, pixel: QPointF) -> int:
        return int(np.clip(round(-point.y()), 0, len(words) - 1)) * len(periods) + period_at(periods, point.x())

    def describe(index: int) -> str:
        row, period = divmod(index, len(periods))
        value = f"{measure}: {values[row, period]:.2f}" if np.isfinite(values[row, period]) else "No value here"
        return f"{words[row]}, {periods[period].name}\n{value}\nClick to see the word."

    cells = [
        (words[row], periods[column].name, periods[column].year, float(values[row, column]))
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
    ]
    table = Table(("word", "period", "year", "similarity"), cells)
    return Chart(f"{title}: {measure.lower()}", periods, "Word", draw, describe, table, y_names=words, locate=locate)
