"""The charts of a word set's make-up, of a query's collocates, and of the distance between two groups."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from wordtide import Table
from wordtide.corpus.dates.years import to_astronomical, year_label
from wordtide.corpus.partition import Partition
from wordtide.corpus.periods import Period
from wordtide.corpus.search.wording import plain_wording
from wordtide.figures.figure import (
    INTERVAL,
    QUIET,
    Figure,
    bars,
    curve,
    figure_over_periods,
    labels,
    line,
    padded_range,
    period_edges,
)
from wordtide.wording import format_count, plural
from wordtide_app.plots.chart import Chart, by_period
from wordtide_app.plots.charts.common import CHANGE_INK, CLICK_TO_READ, SPREAD_NOTE, legend_names, with_scope

_MAX_COLOURED_WORDS = 8
_ABOUT_STRENGTH = "Strength (logDice) is how typical a word is of this company. One more means twice as typical."


def word_set_chart(name: str, words: Sequence[str], counts: np.ndarray, table: Table, partition: Partition) -> Chart:
    """Return a stacked bar for each cell, of the shares of a set's words. `counts` is words × cells.

    A click gives word × number of cells + cell.
    """
    cells = np.flatnonzero(counts.any(axis=0))
    totals = counts[:, cells].sum(axis=0)
    order = np.argsort(-counts.sum(axis=1), kind="stable")
    shares = 100 * counts[order][:, cells] / totals
    tops = shares.cumsum(axis=0)
    # A bar of fewer than 100 uses is thinner.
    half_width = 0.43 * np.clip(np.sqrt(totals / 100), 0.12, 1)
    edges = np.column_stack([np.arange(len(cells)) - half_width, np.arange(len(cells)) + half_width])
    names = legend_names(words)
    marks = []
    for rank, (word, share, top) in enumerate(zip(order.tolist(), shares, tops, strict=True)):
        if rank < _MAX_COLOURED_WORDS:
            marks.append(bars(edges, top - share, top, rank, names[word], strength=0.85))
        else:
            legend_name = "others" if rank == _MAX_COLOURED_WORDS else ""
            marks.append(bars(edges, top - share, top, QUIET, legend_name, strength=0.85))
    ticks = [(x, f"{partition.name(cell)}\nn = {format_count(totals[x])}") for x, cell in enumerate(cells.tolist())]
    title = with_scope(f"The words of “{name}”", partition)
    note = SPREAD_NOTE if partition.is_spread else ""
    figure = Figure(
        title, "", "% of the set's uses", marks, table, (-0.55, len(cells) - 0.45), (0, 100), ticks, note=note
    )

    def locate(point: QPointF, _: QPointF) -> int | None:
        if not 0 <= (x := round(point.x())) < len(cells):
            return None
        return int(order[min(tops[:, x].searchsorted(point.y()), len(order) - 1)] * partition.size + cells[x])

    def describe(index: int) -> str:
        word, cell = divmod(index, partition.size)
        share = f"{format_count(counts[word, cell])} of {plural(counts[:, cell].sum(), 'use')}"
        return f"{words[word]}, {partition.name(cell)}\n{share}\n{CLICK_TO_READ}"

    return Chart(figure, describe, locate)


def collocates_chart(
    query: str, words: Sequence[str], strengths: np.ndarray, table: Table, partition: Partition
) -> Chart:
    """Return a heat map of `strengths`, which is words × cells. A click gives word × number of cells + cell."""
    cells = [cell for cell, _ in partition.cells()]
    rows, columns = np.nonzero(np.isfinite(strengths[:, cells]))
    values = strengths[:, cells][rows, columns]
    high = float(np.ceil(values.max(initial=1)))
    low = max(float(np.floor(values.min(initial=0))), high - 6)
    edges = np.column_stack([columns - 0.5, columns + 0.5])
    marks = [bars(edges, -rows - 0.5, 0.5 - rows, 0, shades=((values - low) / max(high - low, 1)).clip(0, 1))]
    for shade in (0, 0.5, 1):  # bars of no size, for the legend
        legend_name = f"strength {low + shade * (high - low):g}"
        marks.append(bars(np.zeros((1, 2)), 0, 0, 0, legend_name, shades=np.array([shade]), width=0))
    figure = Figure(
        with_scope(f"Collocates of “{plain_wording(query)}”", partition),
        "",
        "",
        marks,
        table,
        x_range=(-0.5, len(cells) - 0.5),
        y_range=(0.5 - len(words), 0.5),
        x_ticks=[(x, partition.name(cell).replace(", ", "\n")) for x, cell in enumerate(cells)],
        y_ticks=[(-row, word) for row, word in enumerate(words)],
        note=_ABOUT_STRENGTH,
        method="collocates",
    )

    def locate(point: QPointF, _: QPointF) -> int:
        row = int(np.clip(round(-point.y()), 0, len(words) - 1))
        return row * partition.size + cells[int(np.clip(round(point.x()), 0, len(cells) - 1))]

    def describe(index: int) -> str:
        row, cell = divmod(index, partition.size)
        strength = strengths[row, cell]
        value = f"Strength {strength:.1f}. {CLICK_TO_READ}" if np.isfinite(strength) else "Too rare here."
        return f"{words[row]}, {partition.name(cell)}\n{value}"

    return Chart(figure, describe, locate)


def group_distance_chart(
    word: str, names: Sequence[str], periods: Sequence[Period], table: Table, year: int | None
) -> Chart:
    """Return the distance between two groups' uses of a word in each period, and any `year` in which they diverged."""
    distance = np.array(table.column("distance"), float)
    chance = np.array(table.column("by_chance"), float)
    edges = period_edges(periods)
    has_value = np.isfinite(chance)
    top = padded_range(0, distance, chance)[1]
    marks = [
        bars(
            edges[has_value],
            0,
            chance[has_value],
            QUIET,
            "within chance (95% of shuffles)",
            strength=0.25,
            width=0,
            role=INTERVAL,
        ),
        curve(edges.mean(axis=1), distance, 0, "distance", periods[0].years is not None),
    ]
    if year is not None and periods[0].years:
        marks.append(line([to_astronomical(year) - 0.5] * 2, [0, top], CHANGE_INK, width=1.5))
        marks.append(labels([to_astronomical(year)], [0.95 * top], [year_label(year)], CHANGE_INK))

    def describe(index: int) -> str:
        documents = zip(names, table.rows[index][3:5], strict=True)
        sizes = ", ".join(f"{name}: {plural(size, 'document')}" for name, size in documents)
        return f"{periods[index].name}\n{sizes}\n{CLICK_TO_READ}"

    title = f"“{word}”: {names[0]} against {names[1]}"
    figure = figure_over_periods(title, periods, "Distance", marks, table, (0, top), method="differences")
    return Chart(figure, describe, by_period(periods))
