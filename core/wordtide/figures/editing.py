"""Applying a scholar's edits to a figure: its texts and ranges, and the names, order and choice of its series."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.dates.years import to_astronomical
from wordtide.errors import WordtideError
from wordtide.figures.figure import BARS, COUNT, INTERVAL, LABELS, Figure, Mark, Ticks
from wordtide.figures.row_columns import in_columns, size_for_rows
from wordtide.figures.style import LARGEST_MM, MM_PER_INCH, Style

_COUNT_UNDER_TICK = re.compile(r"\nn = .*")
_NUMBER = re.compile(r"[−-]?[\d.,]*[kM%]?(?: B?CE)?")
_SENTENCE_BREAK = re.compile(r"(?<=\.) (?=[A-Z\d])")
_ABOUT_INTERVALS = re.compile(r"(?:The )?(?:95% )?(?:[Bb]ands?|Lines are 95% intervals)\b")
_ROW_HEIGHT_IN_FONT_SIZES = 1.3
_ROOM_BESIDE_ROWS_MM = 32


def series_of(figure: Figure, style: Style) -> list[str]:
    """Return the figure's own names of its series, in the style's order."""
    names = list(dict.fromkeys(mark.name for mark in figure.marks if mark.name))
    return [*(name for name in style.series_order if name in names), *(n for n in names if n not in style.series_order)]


def are_names(texts: Sequence[str]) -> bool:
    """Whether ticks are more than numbers, so that a reader cannot guess a missing one."""
    return not all(map(_NUMBER.fullmatch, texts))


def tick_names_of(figure: Figure) -> list[str]:
    """Return the figure's own names of the rows or groups along its axes, without their counts."""
    axes = ([_COUNT_UNDER_TICK.sub("", text) for _, text in ticks or ()] for ticks in (figure.y_ticks, figure.x_ticks))
    return list(dict.fromkeys(name for names in axes if are_names(names) for name in names if name))


def has_counts(figure: Figure) -> bool:
    """Whether the figure shows any counts that can be switched off."""
    in_ticks = any(_COUNT_UNDER_TICK.search(text) for _, text in figure.x_ticks or ())
    return in_ticks or any(mark.role == COUNT for mark in figure.marks)


def has_intervals(figure: Figure) -> bool:
    """Whether the figure shows any bands or intervals."""
    return any(mark.role == INTERVAL for mark in figure.marks)


def edited_note(figure: Figure, style: Style) -> str:
    """Return the style's note, or else the figure's without its sentences on bands that are switched off."""
    if style.note is not None:
        return style.note
    sentences = _SENTENCE_BREAK.split(figure.note)
    return " ".join(each for each in sentences if style.with_intervals or not _ABOUT_INTERVALS.match(each))


def with_legible_size(style: Style, figure: Figure) -> Style:
    """Return the style, enlarged if the figure asks for that or has more named rows than would fit."""
    if figure.has_rows:
        width, height = size_for_rows(figure, style)
    else:
        scale = max(style.font_size / Style.font_size, 1)
        width, height = (scale * each for each in figure.size_mm or (0, 0))
        row_mm = _ROW_HEIGHT_IN_FONT_SIZES * style.font_size * MM_PER_INCH / 72
        height = max(height, round(len(figure.y_ticks or ()) * row_mm + _ROOM_BESIDE_ROWS_MM))
    return replace(
        style,
        width_mm=min(max(style.width_mm, width), LARGEST_MM),
        height_mm=min(max(style.height_mm, height), LARGEST_MM),
    )


def edited(figure: Figure, style: Style) -> tuple[Figure, list[Mark]]:
    """Return the figure as it is to be printed, and the marks of its legend in their order."""
    owners = [_series_that_owns(mark, figure.marks) for mark in figure.marks]
    order = sorted(series_of(figure, style), key=lambda name: name in style.hidden_series)
    marks = list(figure.marks)
    if (style.series_order or style.hidden_series) and not figure.has_rows:
        marks = _with_bars_rearranged(marks, owners, order)
    hidden_roles = {COUNT: not style.with_counts, INTERVAL: not style.with_intervals}
    shown = [
        (replace(mark, name=style.series_names.get(mark.name, mark.name)), mark.name)
        for mark, owner in zip(marks, owners, strict=True)
        if not {owner, mark.name} & set(style.hidden_series) and not hidden_roles.get(mark.role)
    ]
    by_own_name = {own_name: mark for mark, own_name in shown if mark.name}
    x_range, y_range = _ranges(figure, style)
    printed = replace(
        figure,
        title=_override(style.title, figure.title),
        x_label=_override(style.x_label, figure.x_label),
        y_label=_override(style.y_label, figure.y_label),
        note=edited_note(figure, style),
        marks=[mark for mark, _ in shown],
        x_ticks=_edited_ticks(figure.x_ticks, style),
        y_ticks=_edited_ticks(figure.y_ticks, style),
        x_range=x_range,
        y_range=y_range,
    )
    legend = [by_own_name[name] for name in order if name in by_own_name]
    if figure.has_rows:
        printed, moved = in_columns(printed, style)
        legend = [moved[mark] for mark in legend]
    return printed, legend


def _edited_ticks(ticks: Ticks | None, style: Style) -> Ticks | None:
    def edited_text(text: str) -> str:
        name = _COUNT_UNDER_TICK.sub("", text)
        return style.tick_names.get(name, name) + (text.removeprefix(name) if style.with_counts else "")

    return ticks and [(place, edited_text(text)) for place, text in ticks]


def _override(from_style: Any, from_figure: Any) -> Any:
    return from_figure if from_style is None else from_style


def _ranges(figure: Figure, style: Style) -> tuple[tuple[float, float], tuple[float, float]]:
    ends = [
        each if each is None or not figure.is_dated else to_astronomical(int(each))
        for each in (style.x_from, style.x_to)
    ]
    left, right = map(_override, ends, figure.x_range)
    low, high = figure.y_range
    for mark in figure.marks:  # a strip of counts under the curves takes its room with it
        is_hidden = not style.with_counts or mark.name in style.hidden_series
        if mark.role == COUNT and is_hidden and mark.kind != LABELS and np.isclose(mark.y, figure.y_range[0]).any():
            strip_top = float(np.nanmax(mark.y if mark.y2 is None else mark.y2))
            low = strip_top if strip_top < (low + high) / 2 else low
    low, high = map(_override, (style.y_from, style.y_to), (low, high))
    if left >= right or low >= high:
        raise WordtideError("Each axis must end after it starts.")
    return (left, right), (low, high)


def _series_that_owns(mark: Mark, marks: Sequence[Mark]) -> str:
    """Return the name of the series that a mark is part of. Without a name, it follows a named mark of its ink."""
    if mark.series or mark.name or mark.shades is not None:
        return mark.series or mark.name
    named = [each for each in marks if each.name and each.ink == mark.ink and each.shades is None]
    named = [each for each in named if each.role in ("", mark.role)]
    if isinstance(mark.ink, str):  # greys serve many purposes
        named = [each for each in named if each.kind == mark.kind == BARS]
    return min(named, key=lambda each: (each.kind != mark.kind, each.kind == BARS)).name if named else ""


class _Bar(NamedTuple):
    """One bar of a series, with its place in the list of marks and in its mark."""

    series: str
    mark: int
    row: int
    left: float
    right: float
    base: float
    top: float


def _with_bars_rearranged(marks: Sequence[Mark], owners: Sequence[str], order: Sequence[str]) -> list[Mark]:
    """Return the marks with stacked and clustered bars in this order. A bar takes its count and interval along."""
    bars = [
        _Bar(owner, number, row, *map(float, corners))
        for number, (mark, owner) in enumerate(zip(marks, owners, strict=True))
        if mark.kind == BARS and owner and not mark.role and mark.shades is None
        for row, corners in enumerate(np.array([mark.x, mark.x2, mark.y, mark.y2]).T)
    ]
    shifts = dict.fromkeys(bars, (0.0, 0.0))
    stacks = list(_stacks(bars))
    for stack in stacks:
        base = stack[0].base
        for bar in sorted(stack, key=lambda each: order.index(each.series)):
            shifts[bar] = (0, base - bar.base)
            base += bar.top - bar.base
    for cluster in [] if stacks else _clusters(bars):
        lefts = sorted(bar.left for bar in cluster)
        for bar, left in zip(sorted(cluster, key=lambda each: order.index(each.series)), lefts, strict=True):
            shifts[bar] = (left - bar.left, 0)
    return [_shifted(mark, number, shifts) for number, mark in enumerate(marks)]


def _stacks(bars: Sequence[_Bar]) -> Iterator[list[_Bar]]:
    """Yield each run of two or more bars that stand on each other, from the bottom up."""
    columns = defaultdict(list)
    for bar in bars:
        columns[bar.left, bar.right].append(bar)
    for column in columns.values():
        runs: list[list[_Bar]] = []
        for bar in sorted(column, key=lambda each: (round(each.base, 6), each.top)):
            if not runs or not np.isclose(runs[-1][-1].top, bar.base):
                runs.append([])
            runs[-1].append(bar)
        yield from (run for run in runs if len(run) > 1)


def _clusters(bars: Sequence[_Bar]) -> Iterator[list[_Bar]]:
    """Yield the bars that stand side by side around one whole number on the x axis."""
    clusters = defaultdict(list)
    for bar in bars:
        clusters[round((bar.left + bar.right) / 2), bar.base].append(bar)
    yield from (each for each in clusters.values() if len({bar.series for bar in each}) == len(each) > 1)


def _shifted(mark: Mark, number: int, shifts: dict[_Bar, tuple[float, float]]) -> Mark:
    """Return a mark moved with its own bars or, if it names a `series`, with the nearest bars of that."""
    moves = np.zeros((len(mark.x), 2))
    for bar in (each for each in shifts if each.mark == number):
        moves[bar.row] = shifts[bar]
    if mark.kind != BARS and mark.series:
        own_bars = [each for each in shifts if each.series == mark.series]
        for row, (x, y) in enumerate(zip(mark.x, mark.y, strict=True)):
            if in_column := [each for each in own_bars if each.left <= x <= each.right]:
                moves[row] = shifts[min(in_column, key=lambda each: max(each.base - y, y - each.top))]
    across, up = moves.T
    x2 = None if mark.x2 is None else mark.x2 + across
    y2 = None if mark.y2 is None else mark.y2 + up
    return replace(mark, x=mark.x + across, y=mark.y + up, x2=x2, y2=y2)
