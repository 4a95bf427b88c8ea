"""The shares of a word's senses as bars, clustered or stacked for each cell. They serve where there are no years."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from wordtide.corpus.search.wording import plain_wording
from wordtide.figures.figure import (
    COUNT,
    FAINT,
    INTERVAL,
    QUIET,
    TEXT,
    Figure,
    Ink,
    Mark,
    bars,
    labels,
    short_number,
    strokes,
)
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.quantification.shares import CHECKED, UNCHECKED, Shares
from wordtide.wording import format_count, join_and, plural
from wordtide_app.plots.chart import REACH_PIXELS, Chart
from wordtide_app.plots.charts.common import CLICK_TO_READ, SPREAD_NOTE, join_sentences

_MAX_GROUPS = 4
_ROW_HEIGHT_PERCENT = 135
"""Each group has a row, with room above its 100% for the counts."""
_PRINTED_ROW_MM = 26
_USES_FOR_FULL_WIDTH = 100
_MIN_WIDTH_SHARE = 0.12
_PLOT_WIDTH_IN_LETTERS = 80


def sense_ink(predictions: Predictions, sense: int) -> Ink:
    """Return a sense's colour in every chart and list. Unclear and unsorted uses are grey."""
    if sense < predictions.unclear:
        return sense
    return QUIET if sense == predictions.unclear else FAINT


def set_aside_note(predictions: Predictions) -> str:
    """Return a sentence on the senses that are set aside, or "" if there are none."""
    guessed = predictions.sense[(predictions.confirmed < 0) & ~predictions.is_by_rule]
    names = [
        f"“{each.name.strip('“”')}”" + (" (by guesses)" if number in guessed else "")
        for number, each in enumerate(predictions.senses)
        if each.is_set_aside
    ]
    return f"Set aside: {join_and(names)}." if names else ""


def _n_label(uses: float) -> str:
    return f"n = {format_count(uses)}" if uses < 10_000 else f"n = {short_number(uses)}"


class _BarLayout:
    """The geometry of the bars. Each array is drawn cells × senses, or has one value for each drawn cell.

    x counts periods, and y is in per cent. Each group has a row, with its 0% at `floor`. Bars of few uses are thin.
    """

    def __init__(self, shares: Shares, stacked: bool) -> None:
        senses = shares.senses
        totals = shares.totals.reshape(shares.partition.shape)
        period_count = totals.shape[1]
        self.groups = np.sort(np.argsort(-totals.sum(axis=1), kind="stable")[:_MAX_GROUPS]).tolist()
        cells = [group * period_count + period for group in self.groups for period in np.flatnonzero(totals[group])]
        self.cells = np.array(cells, int)
        self.period = self.cells % period_count
        self.floor = -_ROW_HEIGHT_PERCENT * np.searchsorted(self.groups, self.cells // period_count)
        self.uses = shares.totals[self.cells]
        self.width = 0.86 * np.clip(np.sqrt(self.uses / _USES_FOR_FULL_WIDTH), _MIN_WIDTH_SHARE, 1)
        self.status = np.array(shares.status)[self.cells]
        self.share = 100 * shares.share[self.cells][:, senses]
        if stacked:
            offsets = np.zeros(len(senses))
            self.half_width = self.width[:, None] / 2
            self.base = self.floor[:, None] + self.share.cumsum(axis=1) - self.share
        else:
            offsets = 0.86 * ((np.arange(len(senses)) + 0.5) / len(senses) - 0.5)
            self.half_width = self.width[:, None] / len(senses) / 2
            self.base = np.broadcast_to(self.floor[:, None], self.share.shape)
        self.middle = self.period[:, None] + offsets
        self.left = self.middle - self.half_width
        self.right = self.middle + self.half_width
        self.top = self.base + self.share
        self.low = self.base + 100 * shares.low[self.cells][:, senses]
        self.high = self.base + 100 * shares.high[self.cells][:, senses]
        self.has_interval = np.repeat((self.status == CHECKED)[:, None], len(senses), axis=1)
        if stacked:
            self.has_interval[:, -1] = False  # the stack always ends at 100%
        self.peak = self.top if stacked else np.where(self.has_interval, self.high, self.top)
        """The top of a bar, or of the interval that rises above it."""


def _bar_marks(layout: _BarLayout, shares: Shares) -> Iterator[Mark]:
    for column, sense in enumerate(shares.senses):
        ink = sense_ink(shares.predictions, sense)
        for is_unchecked in (False, True):
            if not (rows := (layout.status == UNCHECKED) == is_unchecked).any():
                continue
            # Only one of a sense's two marks goes into the legend.
            name = "" if is_unchecked and not rows.all() else shares.predictions.names[sense]
            edges = np.column_stack([layout.left[rows, column], layout.right[rows, column]])
            base = layout.base[rows, column]
            top = layout.top[rows, column]
            yield bars(edges, base, top, ink, name, dashed=is_unchecked, strength=0.45 if is_unchecked else 0.9)


def _count_labels(layout: _BarLayout, shares: Shares, stacked: bool) -> Iterator[Mark]:
    """Yield, for each sense, the number of uses on each bar that has room for it."""
    uses = np.round(layout.share * layout.uses[:, None] / 100)
    if stacked:
        fits = (layout.share >= 9 * len(layout.groups)) & (layout.width[:, None] > 0.4)
        heights, ink, placing = (layout.base + layout.top) / 2, TEXT, "inside"
    else:
        # Among many narrow bars, a long number would lie across its neighbours' intervals.
        letters = len(shares.senses) * len(shares.partition.periods) * len(short_number(uses.max(initial=0)))
        fits = ~layout.has_interval | (letters <= _PLOT_WIDTH_IN_LETTERS)
        heights, ink, placing = layout.peak, QUIET, "above"
    for column, sense in enumerate(shares.senses):
        x, y, counts = (each[fits[:, column], column] for each in (layout.middle, heights, uses))
        series = shares.predictions.names[sense]
        yield labels(x, y, list(map(short_number, counts)), ink, placing=placing, role=COUNT, series=series)


def _interval_marks(layout: _BarLayout, shares: Shares, stacked: bool) -> Iterator[Mark]:
    across = layout.middle
    if stacked:  # alternately near the bar's left and right edge, so that the intervals do not overlap
        columns = np.arange(across.shape[1])
        across = across + layout.half_width * np.where(columns % 2, 1, -1) * (0.9 - 0.1 * (columns // 2 % 3))
    for column, sense in enumerate(shares.senses):
        if (rows := layout.has_interval[:, column]).any():
            x, low, high = (each[rows, column] for each in (across, layout.low, layout.high))
            series = shares.predictions.names[sense]
            yield strokes(x, low, x, high, TEXT, "95% interval", width=1.2, role=INTERVAL, series=series)


def _note(layout: _BarLayout, shares: Shares) -> str:
    checks = plural(len(shares.checks), "check")
    has_more_groups = len(shares.partition.groups) > _MAX_GROUPS
    return join_sentences(
        "Dashed bars are unchecked." if UNCHECKED in layout.status else "",
        f"Estimated from guesses and {checks}." if CHECKED in layout.status else "",
        f"The {_MAX_GROUPS} groups with most uses are shown." if has_more_groups else "",
        SPREAD_NOTE if shares.partition.is_spread else "",
        set_aside_note(shares.predictions),
    )


def sense_bar_chart(word: str, shares: Shares, stacked: bool) -> Chart:
    """Return bars of the senses' shares, in a row for each group. A click gives cell × number of senses + sense."""
    partition = shares.partition
    layout = _BarLayout(shares, stacked)
    marks = [*_bar_marks(layout, shares), *_count_labels(layout, shares, stacked)]
    marks += _interval_marks(layout, shares, stacked)
    tallest = 100 if stacked or len(layout.groups) > 1 else layout.peak.max(initial=1)
    if partition.by:
        heights = layout.floor + tallest + (0 if stacked else 12)
        marks.append(
            labels(layout.period, heights, list(map(_n_label, layout.uses)), QUIET, placing="above", role=COUNT)
        )
        x_ticks = [(x, period.name) for x, period in enumerate(partition.periods)]
        y_ticks = [
            (-_ROW_HEIGHT_PERCENT * row + height, text)
            for row, group in enumerate(layout.groups)
            for height, text in ((0, "0"), (50, partition.groups[group]), (100, "100"))
        ]
        top = 130.0
    else:
        x_ticks = [(x, f"{period.name}\n{_n_label(shares.totals[x])}") for x, period in enumerate(partition.periods)]
        y_ticks = None
        top = 103.0 if stacked else 1.12 * float(tallest)
    figure = Figure(
        f"Senses of “{plain_wording(word)}”",
        "",
        "% of uses",
        marks,
        shares.table(),
        x_range=(-0.55, len(partition.periods) - 0.45),
        y_range=(-_ROW_HEIGHT_PERCENT * (len(layout.groups) - 1.0), top),
        x_ticks=x_ticks,
        y_ticks=y_ticks,
        note=_note(layout, shares),
        size_mm=(0, _PRINTED_ROW_MM * (len(layout.groups) + 1.5)),
    )

    def locate(point: QPointF, pixel: QPointF) -> int | None:
        x_distance = np.maximum(layout.left - point.x(), point.x() - layout.right).clip(0) / pixel.x()
        y_distance = np.maximum(layout.base - point.y(), point.y() - layout.peak).clip(0) / pixel.y()
        distances = np.hypot(x_distance, y_distance)
        if not distances.size or distances.min() > REACH_PIXELS:
            return None
        row, column = np.unravel_index(distances.argmin(), distances.shape)
        return int(layout.cells[row]) * len(shares.predictions.names) + shares.senses[column]

    return Chart(figure, partial(_describe, shares), locate)


def _describe(shares: Shares, index: int) -> str:
    cell, sense = divmod(index, len(shares.predictions.names))
    share = shares.share[cell, sense]
    total = shares.totals[cell]
    count = share * total if shares.partition.is_spread else round(share * total)
    lines = [
        f"{shares.predictions.names[sense]}, {shares.partition.name(cell)}",
        f"{share:.0%}: {format_count(count)} of {plural(total, 'use')}",
    ]
    if shares.status[cell] == CHECKED:
        checks = plural(int(shares.checked[cell]), "check")
        lines.append(
            f"95% interval {shares.low[cell, sense]:.0%} to {shares.high[cell, sense]:.0%}, with {checks} here"
        )
    elif shares.status[cell] == UNCHECKED:
        lines.append("Unchecked: these are the program's guesses.")
    return "\n".join([*lines, CLICK_TO_READ])
