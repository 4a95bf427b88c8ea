"""A score against frequency, over the same with shuffled dates."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyqtgraph as pg

from wordtide.errors import counted
from wordtide.table import from_columns
from wordtide_app.plots.chart import Chart, add, curve, nearest_point
from wordtide_app.theme import Colours, faded
from wordtide_app.widgets.basics import short_number

_MOST_POINTS, _BINS = 4000, 12


def _medians(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    order = np.flatnonzero(np.isfinite(y))
    order = order[np.argsort(x[order])]
    bins = (order[low:high] for low, high in pairwise(np.linspace(0, len(order), _BINS + 1).astype(int)))
    return np.array([(np.median(x[each]), np.median(y[each])) for each in bins if len(each)]).reshape(-1, 2)


def diagnostics_chart(
    measure: str, words: Sequence[str], counts: np.ndarray, values: np.ndarray, control: np.ndarray | None
) -> Chart:
    """The words come in the ranking's order. Of very many, the first half of the points go to the top ones."""
    x, half = np.log10(np.maximum(counts, 1)), _MOST_POINTS // 2
    shown = np.arange(len(words))
    shown = np.append(shown[:half], shown[half :: max(len(words) // half, 1)])
    series = {"true dates": values} if control is None else {"shuffled dates": control, "true dates": values}
    places = np.full((len(words), 2), np.inf)
    known = shown[np.isfinite(values[shown])]
    places[known] = np.column_stack([x, values])[known]

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        every = np.concatenate([[0], *series.values()])
        plot.setXRange(x.min(), x.max(), padding=0.03)
        plot.setYRange(np.nanmin(every), max(np.nanmax(every), 1e-3), padding=0.03)
        ticks = [(np.log10(n), short_number(n)) for power in range(9) for n in (10**power, 3 * 10**power)]
        plot.getAxis("bottom").setTicks([ticks])
        for name, y in series.items():
            colour, rows = colours.series[name != "true dates"], shown[np.isfinite(y[shown])]
            add(plot, pg.ScatterPlotItem(x[rows], y[rows], size=4, pen=None, brush=faded(colour, 70)))
        for name, y in series.items():
            middle = _medians(x, y)
            add(plot, pg.PlotCurveItem(*middle.T, pen=pg.mkPen(colours.page, width=5)))
            add(
                plot,
                curve(middle[:, 0], middle[:, 1], colours.series[name != "true dates"], True, None),
                f"{name}, with the median",
            )

    def describe(row: int) -> str:
        lines = (f"With {name}: {y[row]:.3g}" for name, y in reversed(series.items()) if np.isfinite(y[row]))
        return "\n".join([f"{words[row]}, {counted(int(counts[row]), 'use')}", *lines])

    numbers = {name.replace(" ", "_"): y.tolist() for name, y in series.items()}
    table = from_columns({"word": words, "count": counts.tolist(), **numbers})
    return Chart(
        f"{measure} against frequency", (), measure, draw, describe, table, "Uses", locate=nearest_point(places)
    )
