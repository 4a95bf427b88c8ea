"""A `Figure` describes a plot as a list of marks. It has no colours or fonts, so it can be redrawn in any style."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wordtide.corpus.dates.years import to_astronomical, year_label
from wordtide.corpus.periods import Period
from wordtide.table import Table

LINE = "line"
BAND = "band"
BARS = "bars"
LABELS = "labels"
INTERVAL = "interval"
COUNT = "count"
TEXT = "text"
QUIET = "quiet"
FAINT = "line"
CAUTION = "caution"
PAGE = "page"
Ink = int | str
"""A colour, as the number of a data series or as one of the roles from TEXT to PAGE."""
Ticks = Sequence[tuple[float, str]]
Numbers = Sequence[float] | np.ndarray
_YEAR_STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000)
_ARRAYS = ("x", "y", "x2", "y2", "shades")


@dataclass(frozen=True, eq=False)
class Mark:
    """A line, a band, some bars or some labels.

    A missing number breaks a line or a band. Bands and bars run from `y` to `y2`, and bars from `x` to `x2`.
    """

    kind: str
    x: np.ndarray
    y: np.ndarray
    ink: Ink = 0
    name: str = ""
    """Its name in the legend."""
    x2: np.ndarray | None = None
    y2: np.ndarray | None = None
    strength: float = 1
    """Its opacity, from 0 to 1."""
    width: float = 2
    """A line's width in pixels; 0 for points alone."""
    size: float = 0
    """Its points' size in pixels; 0 for a line alone."""
    dashed: bool = False
    shades: np.ndarray | None = None
    """Each bar's position from 0 to 1 on a colour map, which replaces the ink."""
    texts: Sequence[str] = ()
    placing: str = "beside"
    """Where labels go: beside, close, right, above or inside. Those that have no room are left out."""
    bold: bool = False
    role: str = ""
    """INTERVAL or COUNT, for a mark that can be switched off in print."""
    series: str = ""
    """The name of the series that it belongs to, if its ink does not tell."""

    @property
    def is_strokes(self) -> bool:
        """Whether it is separate straight lines, as `strokes` makes them."""
        return self.kind == LINE and len(self.x) > 2 and bool(np.isnan(self.x[2::3]).all())


@dataclass(frozen=True, eq=False)
class Figure:
    """A plot's titles, marks and axes, with the table of its data."""

    title: str
    x_label: str
    y_label: str
    marks: Sequence[Mark]
    table: Table
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_ticks: Ticks | None = None
    """The ticks with their labels. None leaves them to the drawing."""
    y_ticks: Ticks | None = None
    is_dated: bool = False
    """Whether x is an astronomical year, in which 1 BCE is 0."""
    note: str = ""
    """What a reader must know of it, such as that its shares are unchecked."""
    method: str = ""
    """The key of the report's methods paragraph for it, if it belongs to no stored result."""
    size_mm: tuple[float, float] | None = None
    """The least width and height at which it is legible in print, if that is more than usual."""
    has_rows: bool = False
    """Whether it is a list of independent named rows, which print may set in columns and continue over pages."""

    def as_plain_values(self) -> dict[str, Any]:
        """Return the figure as values that JSON can store."""

        def plain(mark: Mark) -> dict[str, Any]:
            values = {each.name: getattr(mark, each.name) for each in fields(mark)}
            arrays = {key: values[key].tolist() for key in _ARRAYS if values[key] is not None}
            return values | arrays | {"texts": list(mark.texts)}

        figure = {each.name: getattr(self, each.name) for each in fields(self)}
        rows = [[cell.item() if isinstance(cell, np.generic) else cell for cell in row] for row in self.table.rows]
        table = {"columns": self.table.columns, "rows": rows}
        ticks = {key: [(float(x), text) for x, text in figure[key]] for key in ("x_ticks", "y_ticks") if figure[key]}
        return figure | ticks | {"marks": list(map(plain, self.marks)), "table": table}

    @staticmethod
    def from_plain_values(values: dict[str, Any]) -> Figure:
        """Return the figure that `as_plain_values` stored."""
        marks = [
            Mark(**each | {key: np.array(each[key], float) for key in _ARRAYS if each[key] is not None})
            for each in values["marks"]
        ]
        marks = [replace(each, role=INTERVAL) if each.kind == BAND else each for each in marks]
        table = Table(tuple(values["table"]["columns"]), list(map(tuple, values["table"]["rows"])))
        return replace(Figure(**values), marks=marks, table=table)


def _float_arrays(*values: ArrayLike) -> list[np.ndarray]:
    return [np.array(each, float) for each in np.broadcast_arrays(*map(np.atleast_1d, values))]


def line(x: Numbers, y: ArrayLike, ink: Ink = 0, name: str = "", **look: Any) -> Mark:
    """Return a line through the points. `look` sets further fields of the `Mark`."""
    x, y = _float_arrays(x, y)
    return Mark(LINE, x, y, ink, name, **look)


def curve(x: Numbers, y: Numbers, ink: Ink = 0, name: str = "", joined: bool = True) -> Mark:
    """Return points, with a line through them if `joined`. Many points are drawn smaller, or as the line alone."""
    is_crowded = len(x) > 30
    if joined:
        return line(x, y, ink, name, width=2, size=0 if is_crowded else 8)
    return line(x, y, ink, name, width=0, size=5 if is_crowded else 8)


def strokes(x: ArrayLike, y: ArrayLike, x2: ArrayLike, y2: ArrayLike, ink: Ink, name: str = "", **look: Any) -> Mark:
    """Return separate straight lines, each from (x, y) to (x2, y2)."""
    start_x, start_y, end_x, end_y = _float_arrays(x, y, x2, y2)
    gaps = np.full(len(start_x), np.nan)
    across, up = (np.column_stack([*ends, gaps]).ravel() for ends in ((start_x, end_x), (start_y, end_y)))
    return line(across, up, ink, name, **look)


def band(x: Numbers, low: Numbers, high: Numbers, ink: Ink, name: str = "") -> Mark:
    """Return a pale band between two lines."""
    x, low, high = _float_arrays(x, low, high)
    return Mark(BAND, x, low, ink, name, y2=high, strength=0.2, role=INTERVAL)


def bars(edges: np.ndarray, base: ArrayLike, top: ArrayLike, ink: Ink, name: str = "", **look: Any) -> Mark:
    """Return bars from `base` to `top`. `edges` has a row with the left and right edge of each."""
    left, right, low, high = _float_arrays(edges[:, 0], edges[:, 1], base, top)
    return Mark(BARS, left, low, ink, name, right, high, **look)


def labels(x: Numbers, y: Numbers, texts: Sequence[str], ink: Ink = TEXT, **look: Any) -> Mark:
    """Return texts at these points."""
    x, y = _float_arrays(x, y)
    return Mark(LABELS, x, y, ink, texts=texts, **look)


def padded_range(*values: ArrayLike, margin: float = 0.05) -> tuple[float, float]:
    """Return a range that holds all the finite values, with a margin."""
    numbers = np.concatenate([np.ravel(np.array(each, float)) for each in values])
    finite = numbers[np.isfinite(numbers)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    padding = margin * (high - low) if high > low else 0.5
    return low - padding, high + padding


def period_edges(periods: Sequence[Period]) -> np.ndarray:
    """Return each period's left and right edge on the x axis: its years, or else its place in the list."""
    edges = [
        (to_astronomical(period.years.first), to_astronomical(period.years.last)) if period.years else (place, place)
        for place, period in enumerate(periods)
    ]
    return np.array(edges, float) + np.array([-0.5, 0.5])


def figure_over_periods(
    title: str,
    periods: Sequence[Period],
    y_label: str,
    marks: Sequence[Mark],
    table: Table,
    y_range: tuple[float, float],
    **more: Any,
) -> Figure:
    """Return a figure with time along the x axis, or the names of groups."""
    dated = periods[0].years is not None
    names = None if dated else [(place, period.name) for place, period in enumerate(periods)]
    x_range = padded_range(period_edges(periods), margin=0.02)
    x_label = "Year" if dated else "Group"
    return Figure(title, x_label, y_label, marks, table, x_range, y_range, x_ticks=names, is_dated=dated, **more)


def year_ticks(low: float, high: float, max_ticks: float) -> Ticks:
    """Return ticks at round years, no more than about `max_ticks`."""
    step = next((step for step in _YEAR_STEPS if step * max_ticks >= high - low), _YEAR_STEPS[-1])
    years = dict.fromkeys(year or 1 for year in range(math.floor(low / step) * step, int(high) + step, step))
    return [(to_astronomical(year), year_label(year)) for year in years if low <= to_astronomical(year) <= high]


def short_number(number: float, digits: int = 3) -> str:
    """Return the number with so many significant digits, and with k or M for thousands or millions."""
    if number >= 999_500:
        return f"{number / 1e6:.{digits}g}M"
    return f"{number / 1e3:.{digits}g}k" if number >= 1000 else f"{number:.{digits}g}"
