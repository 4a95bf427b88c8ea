"""A scatter plot of a score against word frequency, beside a control in which the dates were shuffled."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wordtide.figures.figure import PAGE, Figure, line, padded_range, short_number
from wordtide.table import table_from_columns
from wordtide.wording import plural
from wordtide_app.plots.chart import Chart, nearest_point

_MAX_POINTS = 4000
_BINS = 12


def _binned_medians(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the median x and y of each of some equally full bins along x."""
    order = np.flatnonzero(np.isfinite(y))
    order = order[np.argsort(x[order])]
    bins = (order[low:high] for low, high in pairwise(np.linspace(0, len(order), _BINS + 1).astype(int)))
    return np.array([(np.median(x[each]), np.median(y[each])) for each in bins if len(each)]).reshape(-1, 2)


def frequency_bias_chart(
    measure: str, words: Sequence[str], counts: np.ndarray, values: np.ndarray, control: np.ndarray | None
) -> Chart:
    """Return the words' `values` against their counts, over any `control`. A click gives a word's row.

    The words are in rank order. Of a long ranking, the top ones are all drawn, and an even sample of the rest.
    """
    x = np.log10(np.maximum(counts, 1))
    half = _MAX_POINTS // 2
    shown = np.arange(len(words))
    shown = np.append(shown[:half], shown[half :: max(len(words) // half, 1)])
    series = {"true dates": values} if control is None else {"shuffled dates": control, "true dates": values}
    points = np.full((len(words), 2), np.inf)
    clickable = shown[np.isfinite(values[shown])]
    points[clickable] = np.column_stack([x, values])[clickable]

    clouds = []
    medians = []
    for name, y in series.items():
        ink = 0 if name == "true dates" else 1
        rows = shown[np.isfinite(y[shown])]
        median_x, median_y = _binned_medians(x, y).T
        clouds.append(line(x[rows], y[rows], ink, width=0, size=4, strength=0.27))
        medians += [line(median_x, median_y, PAGE, width=5), line(median_x, median_y, ink, f"{name}, with the median")]

    def describe(row: int) -> str:
        lines = (f"With {name}: {y[row]:.3g}" for name, y in reversed(series.items()) if np.isfinite(y[row]))
        return "\n".join([f"{words[row]}, {plural(int(counts[row]), 'use')}", *lines])

    numbers = {name.replace(" ", "_"): y.tolist() for name, y in series.items()}
    table = table_from_columns({"word": words, "count": counts.tolist(), **numbers})
    ticks = [(np.log10(n), short_number(n)) for power in range(9) for n in (10**power, 3 * 10**power)]
    ranges = padded_range(x, margin=0.03), padded_range(0, 1e-3, *series.values(), margin=0.03)
    axis_labels = "Uses, on a logarithmic scale", measure
    note = (
        "Each point is a word."
        if len(words) <= _MAX_POINTS
        else "The points are the top words and a sample of the rest."
    )
    figure = Figure(f"{measure} against frequency", *axis_labels, clouds + medians, table, *ranges, ticks, note=note)
    return Chart(figure, describe, nearest_point(points))
