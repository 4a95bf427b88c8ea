"""Laying out a printed figure. Every text is measured, and then wrapped, turned or left out so that none collide."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wordtide.figures.editing import are_names, edited
from wordtide.figures.figure import LINE, Figure, Mark, Ticks, year_ticks
from wordtide.figures.label_placement import Box, labels_of, place_labels, points_to_avoid, spread_apart, tick_stride
from wordtide.figures.print_marks import MarkPainter
from wordtide.figures.print_text import LINE_SPACING, Ruler
from wordtide.figures.style import LEGEND_ON_LINES, NO_LEGEND, Style

_MARGIN_PIXELS = 4
_MIN_PLOT_SHARE = 0.35
"""The share of the height that the title, the legend and the note must leave."""
_MAX_NAME_SHARE = 0.3
"""The share of the width that the names of rows or of lines may take."""
_MAX_SLANTED_SHARE = 0.42
"""The length of a slanted name, as a share of the height."""
_LATE_END = 0.85
"""A line is named at the right edge only if it reaches this far across."""
_MAX_FITTING_ROUNDS = 5
_MAX_TICK_LINES = 4
_HANDLE_EMS = 2.6
_LEGEND_GAPS_EMS = 0.6, 1.4
"""The gaps between a sample and its name, and between columns."""


class PrintLayout:
    """Draws one figure on a Matplotlib canvas."""

    DPI = 144
    """The resolution of the layout. It is the same for every file, so that the preview shows what is saved."""

    def __init__(self, canvas: Any, figure: Figure, style: Style) -> None:
        self._canvas = canvas
        self._figure, self._legend_marks = edited(figure, style)
        self._style = style
        self._axes = canvas.add_subplot()
        self._painter = MarkPainter(self._axes, style.greyscale)
        self._ruler = Ruler(canvas, style.font_size)
        self._width = canvas.bbox.width
        self._height = canvas.bbox.height
        self._left_out = 0

    def draw(self) -> int:
        """Draw the figure, and return the number of its labels that had no room."""
        samples = {mark: self._painter.draw(mark, number) for number, mark in enumerate(self._figure.marks)}
        named = [] if self._style.legend == NO_LEGEND else [each for each in self._legend_marks if samples[each]]
        line_names = self._line_names(named) if self._style.legend == LEGEND_ON_LINES else {}
        self._axes.set(xlim=self._figure.x_range, ylim=self._figure.y_range)
        self._axes.spines[["top", "right"]].set_visible(False)
        for side, ticks in (("bottom", self._figure.x_ticks), ("left", self._figure.y_ticks)):
            self._axes.spines[side].set_visible(ticks is None or len(ticks) > 0)
        self._axes.tick_params(width=0.6, length=2.5)

        top = self._title()
        bottom = self._note(top)
        bottom += self._legend([(samples[each], each.name) for each in named if each not in line_names], bottom, top)
        right = max(map(self._ruler.width, line_names.values()), default=-self._ruler.em) + self._ruler.em
        rectangle = 0, bottom / self._height, 1 - right / self._width, 1 - (top + bottom) / self._height
        self._canvas.get_layout_engine().set(rect=rectangle)
        self._fit_axes()
        self._canvas.set_layout_engine("none")
        self._draw_line_names(line_names)
        self._labels()
        return self._left_out

    def _has_room(self, pixels: float) -> bool:
        return bool(pixels <= (1 - _MIN_PLOT_SHARE) * self._height)

    def _text(self, x: float, y: float, text: str, ruler: Ruler, **look: Any) -> None:
        """Draw a text at a place in pixels from the bottom left."""
        position = x / self._width, y / self._height
        self._canvas.text(*position, text, fontproperties=ruler.font, linespacing=LINE_SPACING, **look)

    def _title(self) -> float:
        """Draw the title, and return the height that it takes."""
        ruler = Ruler(self._canvas, 1.15 * self._style.font_size)
        title = ruler.wrapped(self._figure.title, self._width - 2 * _MARGIN_PIXELS)
        if not title or not self._has_room(2 * ruler.height(title)):
            self._left_out += bool(title)
            return 0
        self._text(self._width / 2, self._height - _MARGIN_PIXELS, title, ruler, ha="center", va="top")
        return ruler.height(title) + _MARGIN_PIXELS

    def _note(self, taken: float) -> float:
        """Draw the note at the foot, and return the height that it takes."""
        ruler = Ruler(self._canvas, 0.9 * self._style.font_size)
        note = ruler.wrapped(self._figure.note, self._width - 2 * _MARGIN_PIXELS)
        if not note or not self._has_room(taken + ruler.height(note)):
            self._left_out += bool(note)
            return 0
        self._text(_MARGIN_PIXELS, _MARGIN_PIXELS, note, ruler, va="bottom")
        return ruler.height(note) + 2 * _MARGIN_PIXELS

    def _legend(self, entries: Sequence[tuple[Any, str]], bottom: float, top: float) -> float:
        """Draw the legend above `bottom`, to be read row by row, and return the height that it takes."""
        if not entries:
            return 0
        name_gap, column_gap = _LEGEND_GAPS_EMS
        beside_name = (_HANDLE_EMS + name_gap + column_gap) * self._ruler.em
        names = [self._ruler.wrapped(name, self._width - beside_name) for _, name in entries]
        widths = [self._ruler.width(name) + beside_name for name in names]
        for rows in range(1, len(names) + 1):
            columns = math.ceil(len(names) / rows)
            if sum(max(widths[column::columns]) for column in range(columns)) <= self._width:
                break
        order = sorted(range(len(names)), key=lambda index: index % columns)  # Matplotlib fills column by column
        legend = self._canvas.legend(
            [entries[index][0] for index in order],
            [names[index] for index in order],
            loc="lower center",
            bbox_to_anchor=(0.5, bottom / self._height),
            borderaxespad=0,
            ncols=columns,
            frameon=False,
            handlelength=_HANDLE_EMS,
            handleheight=1.1,
            handletextpad=name_gap,
            columnspacing=column_gap,
            labelspacing=0.35,
        )
        height = float(legend.get_window_extent().height)
        if self._has_room(top + bottom + height):
            return height
        legend.remove()
        self._left_out += len(entries)
        return 0

    def _line_names(self, named: Sequence[Mark]) -> dict[Mark, str]:
        """Return the wrapped name of each curve that can be named at its end. The others stay in the legend."""
        curves = [each for each in named if line_end(each, self._figure) is not None]
        names = {each: self._ruler.wrapped(each.name, _MAX_NAME_SHARE * self._width) for each in curves}
        return names if self._has_room(sum(map(self._ruler.height, names.values()))) else {}

    def _draw_line_names(self, names: dict[Mark, str]) -> None:
        """Draw each name beside its line's end. One that had to make way is tied to its line by a hairline."""
        from matplotlib.lines import Line2D

        if not names:
            return
        frame = self._axes.bbox
        rights, ends = self._axes.transData.transform([line_end(mark, self._figure) for mark in names]).T
        right = rights.max()
        ends = ends.clip(frame.y0, frame.y1)
        heights = np.array([self._ruler.height(name) for name in names.values()]) + self._ruler.em / 4
        floor = min(frame.y0, frame.y1 - heights.sum())
        centres = floor + spread_apart(ends - floor, heights, frame.y1 - floor)
        em = self._ruler.em
        for (mark, name), end, centre in zip(names.items(), ends, centres, strict=True):
            colour = self._painter.colour(mark.ink)
            self._text(right + em, centre, name, self._ruler, va="center", color=colour)
            if abs(centre - end) > em / 4:
                xs = np.array([right + 0.3 * em, right + 0.9 * em]) / self._width
                self._canvas.add_artist(Line2D(xs, np.array([end, centre]) / self._height, color=colour, linewidth=0.4))

    def _fit_axes(self) -> None:
        """Set the axes' titles and ticks. They take room from the plot, so they are fitted again until it suffices."""
        engine = self._canvas.get_layout_engine()
        engine.execute(self._canvas)
        room = self._axes.bbox.size
        for _ in range(_MAX_FITTING_ROUNDS):
            width, height = room
            self._axes.set_xlabel(self._ruler.wrapped(self._figure.x_label, width))
            self._axes.set_ylabel(self._ruler.wrapped(self._figure.y_label, max(height, self._height / 2)))
            left_out = self._x_ticks(width) + self._y_ticks(height)
            engine.execute(self._canvas)
            if (self._axes.bbox.size >= room - 1).all():
                break
            room = np.minimum(room, self._axes.bbox.size)
        self._left_out += left_out

    def _x_ticks(self, length: float) -> int:
        """Set the ticks level and wrapped, or else slanted, or else thinned. Return how many names are left out."""
        ruler = self._ruler
        low, high = self._figure.x_range
        ticks = self._figure.x_ticks
        if self._figure.is_dated:
            ticks = year_ticks(low, high, length / (5 * ruler.em))
        elif ticks is None:
            ticks = _round_numbers(low, high, length / (4 * ruler.em))
        places, positions, texts = _in_range(ticks, low, high, length)
        room = np.abs(np.diff(positions)).min(initial=length) - 0.6 * ruler.em
        has_names = not self._figure.is_dated and are_names(texts)
        if max(map(ruler.width, texts), default=0) > room:
            texts = [text.replace("\nn = ", "\nn=") for text in texts]
        level = texts if self._figure.is_dated else [ruler.wrapped(text, room, break_words=False) for text in texts]
        stride = tick_stride(positions, [ruler.width(text) + 0.6 * ruler.em for text in level])
        look: dict[str, Any] = {"rotation": 0, "ha": "center", "va": "top"}
        if has_names and (stride > 1 or any(text.count("\n") >= _MAX_TICK_LINES for text in level)):
            angle = 45 if room > 1.2 * ruler.em else 90
            look = {"rotation": angle, "ha": "right", "va": "top" if angle == 45 else "center"}
            level = [ruler.shortened(text.replace("\n", ", "), _MAX_SLANTED_SHARE * self._height) for text in texts]
            stride = tick_stride(positions, [1.1 * ruler.em / math.sin(math.radians(angle))] * len(texts))
        self._axes.set_xticks(places[::stride], level[::stride], rotation_mode="anchor", **look)
        return len(texts) - len(texts[::stride]) if has_names else 0

    def _y_ticks(self, length: float) -> int:
        """Set the ticks, thinned if they would touch. Return how many names are left out."""
        ruler = self._ruler
        low, high = self._figure.y_range
        ticks = self._figure.y_ticks
        if ticks is None:
            ticks = _round_numbers(low, high, length / (2.5 * ruler.em))
        places, positions, names = _in_range(ticks, low, high, length)
        texts = [ruler.wrapped(name, _MAX_NAME_SHARE * self._width) for name in names]
        if tick_stride(positions, list(map(ruler.height, texts))) > 1:
            texts = [ruler.shortened(name, _MAX_NAME_SHARE * self._width) for name in names]
        stride = tick_stride(positions, [0.95 * ruler.height(text) for text in texts])
        self._axes.set_yticks(places[::stride], texts[::stride], va="center")
        return len(texts) - len(texts[::stride]) if are_names(names) else 0

    def _labels(self) -> None:
        """Draw each label that has room."""
        (left, right), (low, high) = self._figure.x_range, self._figure.y_range
        labels = [each for each in labels_of(self._figure) if left <= each.x <= right and low <= each.y <= high]
        frame = self._axes.bbox.frozen()
        rulers = {bold: Ruler(self._canvas, 0.85 * self._style.font_size, bold) for bold in (False, True)}

        def from_top_left(points: Any) -> np.ndarray:
            return np.asarray((self._axes.transData.transform(points) - (frame.x0, frame.y1)) * (1, -1))

        anchors = []
        for label in labels:
            x, y = from_top_left((label.x, label.y))
            ruler = rulers[label.bold]
            anchors.append(Box(x, y, ruler.width(label.text) + 3, ruler.height(label.text) - 1))
        boxes = place_labels(labels, anchors, from_top_left(points_to_avoid(self._figure)), frame.size)
        self._left_out += boxes.count(None)
        for label, box in zip(labels, boxes, strict=True):
            if box is None:
                continue
            has_background = label.placing == "inside" and self._style.greyscale
            self._text(
                frame.x0 + box.left + box.width / 2,
                frame.y1 - box.top - box.height / 2,
                label.text,
                rulers[label.bold],
                ha="center",
                va="center",
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.6} if has_background else None,
                color="black" if has_background else self._painter.colour(label.ink),
            )


def line_end(mark: Mark, figure: Figure) -> tuple[float, float] | None:
    """Return the last point in view of a curve that runs from left to right to near the edge, and otherwise None."""
    if mark.kind != LINE or not mark.width or mark.is_strokes:
        return None
    left, right = figure.x_range
    has_value = np.isfinite(mark.x + mark.y)
    x, y = mark.x[has_value], mark.y[has_value]
    if len(x) < 2 or (np.diff(x) <= 0).any() or x[0] > right:
        return None
    end = min(float(x[-1]), right)
    is_late = end + np.diff(x)[-1] / 2 >= left + _LATE_END * (right - left)  # a period's point is at its middle
    return (end, float(np.interp(end, x, y))) if is_late else None


def _in_range(ticks: Ticks, low: float, high: float, length: float) -> tuple[list[float], list[float], list[str]]:
    """Return the values, the positions in pixels and the texts of the ticks that lie on an axis."""
    shown = [(place, text) for place, text in ticks if low <= place <= high]
    places = [place for place, _ in shown]
    return places, [length * (place - low) / (high - low) for place in places], [text for _, text in shown]


def _round_numbers(low: float, high: float, max_ticks: float) -> Ticks:
    """Return ticks with their values in full, since a rounded one would misplace them, and with true minus signs."""
    from matplotlib.ticker import MaxNLocator

    values = MaxNLocator(int(np.clip(max_ticks, 2, 9)), steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
    return [(float(value), f"{round(value, 6) or 0:,.10g}".replace("-", "−")) for value in values]
