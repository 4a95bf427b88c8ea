"""Fitting a figure with many named rows on paper: in columns side by side, and over several pages.

Rows are one unit high, and run down from the top of the figure's y range. Each has a y tick with its name.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wordtide.figures.figure import FAINT, TEXT, Figure, Mark, Ticks, labels, short_number, strokes, year_ticks
from wordtide.figures.style import LARGEST_MM, Style

# The lengths are for the default font size, and grow with the font.
_ROW_IN_ONE_COLUMN_MM = 3.4
_ROW_IN_COLUMNS_MM = 2.9
_AXIS_AND_LEGEND_MM = 24
_TITLE_MM = 8
_NOTE_MM = 10
_LETTER_MM = 1.35
_GAP_MM = 3
_MIN_PLOT_MM = 24
_YEAR_TICK_MM = 9
_USUAL_HEIGHT_MM = 238
_USUAL_NAME_LETTERS = 20
_MAX_NAME_SHARE = 0.42
_END_LETTERS = 8
_MAX_VALUE_TICKS = 2.5


class _Room:
    """How much room a figure's rows need at a style's font size."""

    def __init__(self, figure: Figure, style: Style) -> None:
        self.scale = style.font_size / Style.font_size
        self.names = [style.tick_names.get(name, name) for _, name in figure.y_ticks or ()]
        has_title = figure.title if style.title is None else style.title
        has_note = figure.note if style.note is None else style.note
        margins = _AXIS_AND_LEGEND_MM + (_TITLE_MM if has_title else 0) + (_NOTE_MM if has_note else 0)
        self._margins_mm = self.scale * margins
        letters = min(max(map(len, self.names)), _USUAL_NAME_LETTERS)
        self.column_mm = self.scale * (_LETTER_MM * letters + 2 * _GAP_MM + _MIN_PLOT_MM)

    def height_mm(self, rows: int, columns: int) -> int:
        """Return the height that so many rows need in so many columns."""
        row_mm = _ROW_IN_ONE_COLUMN_MM if columns == 1 else _ROW_IN_COLUMNS_MM
        return math.ceil(self._margins_mm + self.scale * row_mm * math.ceil(rows / columns))

    def columns(self, rows: int, width_mm: float, height_mm: float) -> int:
        """Return the fewest columns in which so many rows fit the height, or else the most that fit the width."""
        most = max(int(width_mm / self.column_mm), 1)
        return next((each for each in range(1, most) if self.height_mm(rows, each) <= height_mm), most)


def size_for_rows(figure: Figure, style: Style) -> tuple[float, float]:
    """Return the least width and height in millimetres at which all rows can be read, if possible on one page."""
    room = _Room(figure, style)
    columns = room.columns(len(room.names), LARGEST_MM, _USUAL_HEIGHT_MM)
    return math.ceil(columns * room.column_mm), room.height_mm(len(room.names), columns)


def over_pages(figure: Figure, style: Style) -> list[tuple[Figure, Style]]:
    """Return the rows in as few equal parts as fit the style's size, each with a style of the height that it needs."""
    room = _Room(figure, style)
    ticks = list(figure.y_ticks or ())
    for page_count in range(1, len(ticks) + 1):
        rows = math.ceil(len(ticks) / page_count)
        columns = room.columns(rows, style.width_mm, style.height_mm)
        if room.height_mm(rows, columns) <= style.height_mm:
            break
    style = replace(style, height_mm=min(max(room.height_mm(rows, columns), Style.height_mm), style.height_mm))
    top = figure.y_range[1]
    return [
        (replace(figure, y_ticks=ticks[first : first + rows], y_range=(top - first - rows, top - first)), style)
        for first in range(0, len(ticks), rows)
    ]


def in_columns(figure: Figure, style: Style) -> tuple[Figure, dict[Mark, Mark]]:
    """Return an edited figure in as many columns as the style's size calls for, and each old mark's replacement."""
    room = _Room(figure, replace(style, tick_names={}))
    row_count = round(np.ptp(figure.y_range))  # a last page may have fewer names than rows
    count = room.columns(row_count, style.width_mm, style.height_mm)
    if count == 1:
        return figure, {each: each for each in figure.marks}
    column_mm = style.width_mm / count / room.scale
    names = _shortened(room.names, max(int(_MAX_NAME_SHARE * column_mm / _LETTER_MM), _USUAL_NAME_LETTERS))
    name_mm = _LETTER_MM * max(map(len, names)) + _GAP_MM
    columns = _Columns(figure, row_count, count, (name_mm / column_mm, 1 - _GAP_MM / column_mm))
    ticks = columns.ticks(column_mm - name_mm - _GAP_MM)
    grid = [x for x, _ in ticks]
    dividers = np.arange(1, count)
    column, row = np.divmod(np.arange(len(names)), columns.rows)
    moved = {each: columns.moved(each) for each in figure.marks}
    marks = [
        strokes(grid, 0, grid, -columns.rows, FAINT, width=0.6),
        strokes(dividers, 0.2, dividers, -columns.rows - 0.2, TEXT, width=1),
        *moved.values(),
        labels(column, -row - 0.5, names, placing="right"),
    ]
    figure = replace(figure, marks=marks, x_ticks=ticks, y_ticks=[], is_dated=False)
    return replace(figure, x_range=(0, count), y_range=(-columns.rows - 0.2, 0.2)), moved


def _shortened(names: Sequence[str], letters: int) -> list[str]:
    """Return names of no more than so many letters. Those that begin alike keep their ends."""
    beginnings = Counter(name[: letters - 1] for name in names)

    def shortened(name: str) -> str:
        if len(name) <= letters:
            return name
        end = name[-_END_LETTERS:] if beginnings[name[: letters - 1]] > 1 else ""
        return f"{name[: letters - 1 - len(end)].rstrip()}…{end.lstrip()}"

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

    def _x(self, x: ArrayLike, column: ArrayLike) -> np.ndarray:
        return np.asarray(np.add(column, np.interp(np.asarray(x), self._figure.x_range, self._plot_range)))

    def ticks(self, plot_mm: float) -> Ticks:
        """Return a few ticks of the x axis under each column."""
        low, high = self._figure.x_range
        if self._figure.is_dated:
            ticks = year_ticks(low, high, plot_mm / (_YEAR_TICK_MM if low > 0 else 1.5 * _YEAR_TICK_MM))
        else:
            step = float(f"{(high - low) / _MAX_VALUE_TICKS:.1g}")
            places = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
            ticks = [(x, short_number(x)) for x in places.tolist()]
        return [(float(self._x(x, column)), text) for column in range(self._count) for x, text in ticks]

    def moved(self, mark: Mark) -> Mark:
        """Return a mark whose points or bars have moved with their rows, without those that are out of view."""
        top = self._figure.y_range[1]
        middle = mark.y if mark.y2 is None else (mark.y + mark.y2) / 2
        row = np.floor(top - middle)
        is_kept = ~((row < 0) | (row >= self._row_count) | self._is_beside_axis(mark))  # NaN stays, to break a line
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

    def _is_beside_axis(self, mark: Mark) -> np.ndarray:
        """Mark the points, bars and strokes that lie wholly outside the x range. The others are cut at its ends."""
        left, right = mark.x, mark.x if mark.x2 is None else mark.x2
        if mark.is_strokes:
            ends = mark.x.reshape(-1, 3)[:, :2]
            left, right = ends.min(axis=1).repeat(3), ends.max(axis=1).repeat(3)
        low, high = self._figure.x_range
        return (right < low) | (left > high)
