"""Each word's rank in one ranking against its rank in another."""

import numpy as np
import pyqtgraph as pg

from wordtide import Table
from wordtide_app.plots.chart import Chart, add, nearest_point
from wordtide_app.plots.labels import Label, Labels
from wordtide_app.plots.series import dashes
from wordtide_app.theme import Colours, faded

_LABELLED = 8
_MOST_POINTS = 5000


def agreement_chart(name: str, other: str, table: Table) -> Chart:
    """`table` starts with the words that they disagree on most. A click gives one of its rows."""
    ranks = np.array([table.column("rank"), table.column("other_rank")]).T
    points = np.log10(ranks)
    end = float(np.log10(len(table)))
    decades = [f"{10**power:,}" for power in range(int(end) + 1)]

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setRange(xRange=(0, end), yRange=(0, end), padding=0.05)
        for side in ("bottom", "left"):
            plot.getAxis(side).setTicks([list(enumerate(decades))])
        # Far down both lists the points only cover each other.
        drawn = points[np.argsort(ranks.min(axis=1), kind="stable")[:_MOST_POINTS]]
        add(plot, pg.PlotCurveItem([0, end], [0, end], pen=dashes(colours.quiet)))
        add(plot, pg.ScatterPlotItem(*drawn.T, size=4, pen=None, brush=faded(colours.series[0], 110)))
        words = table.column("word")[:_LABELLED]
        add(plot, Labels([Label(word, x, y, colours.text) for word, (x, y) in zip(words, points, strict=False)]))

    def describe(index: int) -> str:
        word, here, there, _ = table.rows[index]
        return f"{word}\n{here:,} in {name}\n{there:,} in {other}\nClick to see the word."

    title = f"Ranks in “{name}” and in “{other}”"
    return Chart(
        title, (), "Rank in the other", draw, describe, table, "Rank in this one", locate=nearest_point(points)
    )
