"""Words against periods, coloured by similarity: Figure 4 of Tsakalidis and Liakata."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from wordtide import Table
from wordtide.corpus.surface import Period
from wordtide.figures.surface import (
    bars,
    over_periods,
    spans,
)
from wordtide_app.plots.chart import Chart, period_at

_STEPS_IN_KEY = 5


def heat_map(title: str, measure: str, words: Sequence[str], periods: Sequence[Period], values: np.ndarray) -> Chart:
    """`values` is words × periods. A click gives word × number of periods + period."""
    edges = spans(periods)
    rows, columns = np.nonzero(np.isfinite(values))
    low = float(np.floor(values[rows, columns].min(initial=0.9) * 10) / 10)

    shades = (1 - values[rows, columns]) / (1 - low)
    marks = [bars(edges[columns], -rows - 0.5, 0.5 - rows, 0, shades=shades, width=int(len(periods) <= 40))]
    marks += [
        bars(edges[:1], 0, 0, 0, f"{step:z.2f}", shades=np.array([(1 - step) / (1 - low)]), width=0)
        for step in np.linspace(1, low, _STEPS_IN_KEY)
    ]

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
    names = [(-row, word) for row, word in enumerate(words)]
    figure = over_periods(
        f"{title}: {measure.lower()}", periods, "Word", marks, table, (0.5 - len(words), 0.5), y_ticks=names
    )
    return Chart(figure, describe, locate)
