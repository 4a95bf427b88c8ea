"""How much text each period gets."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from wordtide import Table
from wordtide.corpus.surface import PERIOD_COLUMNS, Period, thin_periods
from wordtide.errors import counted
from wordtide_app.plots.chart import Chart, add, bars, spans
from wordtide_app.theme import Colours, faded
from wordtide_app.widgets.basics import short_number

_MOST_LABELS = 16


def timeline(title: str, periods: Sequence[Period], mark_thin: bool = True) -> Chart:
    thin_names = {period.name for period in thin_periods(periods)} if mark_thin else set()
    thin = np.array([period.name in thin_names for period in periods])
    edges, tokens = spans(periods), np.array([period.tokens for period in periods])

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setYRange(0, tokens.max() * 1.18, padding=0)
        outline = colours.page if len(periods) <= 100 else None
        for chosen, colour, name in ((~thin, colours.series[0], "Enough text"), (thin, colours.series[1], "Thin")):
            if chosen.any():
                item = bars(edges[chosen], tokens[chosen], faded(colour, 190), outline=outline)
                add(plot, item, name if thin.any() else "")
        for (left, right), height in zip(edges, tokens, strict=True):
            if len(periods) <= _MOST_LABELS and (right - left) / np.ptp(edges) > 0.04:
                text = pg.TextItem(short_number(float(f"{height:.2g}")), colours.text, anchor=(0.5, 1))
                text.setPos((left + right) / 2, height)
                add(plot, text)

    def describe(index: int) -> str:
        period = periods[index]
        years = f" ({period.years})" if period.years and str(period.years) != period.name else ""
        size = f"{counted(period.tokens, 'word')} in {counted(len(period.documents), 'document')}"
        return f"{period.name}{years}\n{size}" + ("\nThin: chance will look like change" if thin[index] else "")

    table = Table(PERIOD_COLUMNS, [period.row for period in periods])
    return Chart(title, periods, "Words of text", draw, describe, table)
