"""The marks of a figure with named rows, and its layout for print.

Rows are one unit high, and run down from the top of the figure's y range. Each has a y tick with its name.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wordtide.corpus.periods import Period
from wordtide.figures.figure import (
    FAINT,
    TEXT,
    Figure,
    Ink,
    Mark,
    Ticks,
    bars,
    labels,
    period_edges,
    short_number,
    strokes,
    year_ticks,
)
from wordtide.figures.style import LARGEST_MM

_ROW_MM = 2.9
_MIN_UNFOLDED_ROW_MM = 3.4
_MARGINS_MM = 42
_COLUMN_MM = 57
_MIN_WIDTH_MM = 140
_ROWS_PER_PAGE = 67
_MAX_UNFOLDED_ROWS = 55
_MAX_COLUMNS = LARGEST_MM // _COLUMN_MM
_MAX_ROWS_PER_COLUMN = int((LARGEST_MM - _MARGINS_MM) / _ROW_MM)
_NAME_LETTERS = 20
_END_LETTERS = 8
_MAX_VALUE_TICKS = 2.5
_LETTER_MM = 1.35
_GAP_MM = 3


def row_axis(names: Sequence[str]) -> dict[str, Any]:
    """Return the `y_range` and the `y_ticks` of a figure whose rows lie at 0, −1, −2 and so on."""
    return {"y_range": (0.5 - len(names), 0.5), "y_ticks": [(-row, name) for row, name in enumerate(names)]}


def row_at(y: float, row_count: int) -> int:
    """Return the row of `row_axis` that is nearest to `y`."""
    return int(np.clip(round(-y), 0, row_count - 1))


def row_bars(mask: np.ndarray, periods: Sequence[Period], height: float, ink: Ink, name: str, **look: Any) -> Mark:
    """Return a bar for each run of adjacent periods that is marked in `mask`, which is rows × periods."""
    edges = period_edges(periods)
    is_continued = np.pad(mask[:, 1:] & mask[:, :-1] & (edges[1:, 0] == edges[:-1, 1]), ((0, 0), (1, 1)))
    rows, firsts = np.nonzero(mask & ~is_continued[:, :-1])
    _, lasts = np.nonzero(mask & ~is_continued[:, 1:])
    spans = np.column_stack([edges[firsts, 0], edges[lasts, 1]])
    return bars(spans, -rows - height / 2, -rows + height / 2, ink, name, width=0, **look)


def for_print(figure: Figure) -> Figure:
    """Return a figure with the size that its rows need. Too many for a page are folded into columns side by side."""
    names = [name for _, name in figure.y_ticks or ()]
    if len(names) <= _MAX_UNFOLDED_ROWS:
        return replace(figure, size_mm=(_MIN_WIDTH_MM, _MARGINS_MM + _MIN_UNFOLDED_ROW_MM * len(names)))
    note = f"{figure.note} Read down each column."
    if len(names) > (limit := _MAX_COLUMNS * _MAX_ROWS_PER_COLUMN):
        note += f" Only the first {limit:,} of {len(names):,} rows are shown."
        names = names[:limit]
    column_count = int(np.clip(math.ceil(len(names) / _ROWS_PER_PAGE), 2, _MAX_COLUMNS))
    width_mm = max(column_count * _COLUMN_MM, _MIN_WIDTH_MM)
    names = _shortened(names)
    name_mm = _LETTER_MM * max(map(len, names)) + _GAP_MM
    plot_range = name_mm * column_count / width_mm, 1 - _GAP_MM * column_count / width_mm
    columns = _Columns(figure, len(names), column_count, plot_range)
    column, row = np.divmod(np.arange(len(names)), columns.rows)
    ticks = columns.ticks()
    grid = [x for x, _ in ticks]
    dividers = np.arange(1, column_count)
    marks = [
        strokes(grid, 0, grid, -columns.rows, FAINT, width=0.6),
        strokes(dividers, 0.2, dividers, -columns.rows - 0.2, TEXT, width=1),
        *map(columns.folded, figure.marks),
        labels(column, -row - 0.5, names, placing="right"),
    ]
    return replace(
        figure,
        marks=marks,
        x_range=(0, column_count),
        y_range=(-columns.rows - 0.2, 0.2),
        x_ticks=ticks,
        y_ticks=[],
        y_label="",
        is_dated=False,
        note=note,
        size_mm=(width_mm, _MARGINS_MM + _ROW_MM * columns.rows),
    )


def _shortened(names: Sequence[str]) -> list[str]:
    """Return names that fit a column. Those that begin alike keep their ends."""
    beginnings = Counter(name[: _NAME_LETTERS - 1] for name in names)

    def shortened(name: str) -> str:
        if len(name) <= _NAME_LETTERS:
            return name
        end = name[-_END_LETTERS:] if beginnings[name[: _NAME_LETTERS - 1]] > 1 else ""
        return f"{name[: _NAME_LETTERS - 1 - len(end)].rstrip()}…{end.lstrip()}"

    return list(map(shortened, names))


class _Columns:
    """Maps a figure's rows into columns. Each is one unit wide, with room for the names at its left."""

    def __init__(self, figure: Figure, row_count: int, count: int, plot_range: tuple[float, float]) -> None:
        """`plot_range` is the part of a column's width that its marks take."""
        self._figure = figure
        self._row_count = row_count
        self._count = count
        self._plot_range = plot_range
        self.rows = math.ceil(row_count / count)

    def _x(self, x: Any, column: Any) -> Any:
        return column + np.interp(x, self._figure.x_range, self._plot_range)

    def ticks(self) -> Ticks:
        """Return a few ticks of the x axis under each column."""
        low, high = self._figure.x_range
        if self._figure.is_dated:
            ticks = year_ticks(low, high, (6.5 if low > 1000 else 4) * np.ptp(self._plot_range))
        else:
            step = float(f"{(high - low) / _MAX_VALUE_TICKS:.1g}")
            places = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
            ticks = [(x, short_number(x)) for x in places.tolist()]
        return [(float(self._x(x, column)), text) for column in range(self._count) for x, text in ticks]

    def folded(self, mark: Mark) -> Mark:
        """Return a mark whose points or bars have moved with their rows."""
        top = self._figure.y_range[1]
        middle = mark.y if mark.y2 is None else (mark.y + mark.y2) / 2
        row = np.floor(top - middle)
        is_kept = ~(row >= self._row_count)  # a missing number stays, since it breaks a line
        column = (row // self.rows)[is_kept]
        rise = column * self.rows - top
        return replace(
            mark,
            x=self._x(mark.x[is_kept], column),
            y=mark.y[is_kept] + rise,
            x2=None if mark.x2 is None else self._x(mark.x2[is_kept], column),
            y2=None if mark.y2 is None else mark.y2[is_kept] + rise,
            size=min(mark.size, 6),
        )
