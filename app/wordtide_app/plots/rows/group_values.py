"""A measure for more groups than could each have a curve."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF

from wordtide.concepts.curves import Curves
from wordtide.figures.figure import (
    INTERVAL,
    Figure,
    Mark,
    figure_over_periods,
    line,
    padded_range,
    short_number,
    strokes,
)
from wordtide_app.plots.chart import Locate, period_at
from wordtide_app.plots.rows.layout import row_at, row_axis, row_bars

_CLASS_QUANTILES = (0.25, 0.5, 0.75, 0.9)


def group_rows(title: str, measure: str, curves: Curves, names: Sequence[str]) -> tuple[Figure, Locate]:
    """Return a row for each query in each group, and a `Locate` for query × cells + cell.

    Over time, a row is shaded by its values. Otherwise it has one point with its interval, and the highest is first.
    """
    periods = curves.partition.periods
    values = curves.value.reshape(len(names), len(periods))
    has_value = np.isfinite(values)
    order = np.arange(len(names)) if curves.partition.is_dated else np.argsort(-values[:, 0], kind="stable")
    axis = row_axis([names[each] for each in order])
    if curves.partition.is_dated:
        marks = _shaded_rows(values[order], lambda mask, name, **look: row_bars(mask, periods, 0.84, 0, name, **look))
        note = f"{measure}. A gap has too little text."
        figure = figure_over_periods(title, periods, "", marks, curves.table(), note=note, **axis)
    else:
        y = -np.arange(len(names))
        low, high = curves.low.ravel()[order], curves.high.ravel()[order]
        marks = [
            strokes(low, y, high, y, 0, strength=0.5, role=INTERVAL),
            line(values[order, 0], y, 0, width=0, size=8),
        ]
        usual_ends = [np.nanquantile(end, share) for end, share in ((low, 0.1), (high, 0.9)) if np.isfinite(end).any()]
        x_range = padded_range(values, usual_ends)
        figure = Figure(title, measure, "", marks, curves.table(), x_range, note="Lines are 95% intervals.", **axis)

    def locate(point: QPointF, pixel: QPointF) -> int | None:
        row = int(order[row_at(point.y(), len(names))])
        period = period_at(periods, point.x())
        return row * len(periods) + period if has_value[row, period] else None

    return figure, locate


def _shaded_rows(values: np.ndarray, make_bars: Callable[..., Mark]) -> list[Mark]:
    """Return bars for a few classes of values, which are cut near quantiles. Zeros have a class of their own."""
    finite = values[np.isfinite(values)]
    others = finite[finite != 0]
    has_zeros = len(others) < len(finite) and (others > 0).all()
    cuts = sorted({float(f"{each:.2g}") for each in np.quantile(others, _CLASS_QUANTILES)}) if len(others) else []
    classes = {"0": values == 0} if has_zeros else {}
    for low, high in pairwise([0 if has_zeros else -np.inf, *cuts, np.inf]):
        name = f"up to {short_number(high)}" if high < np.inf else f"over {short_number(low)}"
        classes[name] = (values > low) & (values <= high)
    strengths = np.linspace(0.08, 1, len(classes))
    return [
        make_bars(mask, name, strength=float(strength))
        for (name, mask), strength in zip(classes.items(), strengths, strict=True)
        if mask.any()
    ]
