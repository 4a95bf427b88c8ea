"""The charts of who took up a query: the timeline of first uses, and the share of those speaking."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF

from wordtide import Table
from wordtide.concepts.spread import GroupUse, Spread, Uptake
from wordtide.corpus.dates.years import YearRange, to_astronomical
from wordtide.corpus.search.passage import date_label
from wordtide.figures.figure import QUIET, TEXT, band, curve, figure_over_periods, line, period_edges, strokes
from wordtide.stats.confidence_intervals import wilson_interval
from wordtide.wording import plural
from wordtide_app.plots.chart import Chart, by_period, period_at
from wordtide_app.plots.charts.common import CLICK_TO_READ, with_scope
from wordtide_app.plots.rows.layout import row_at, row_axis, row_bars

_METHOD = "spread"
_LEAD_IN_SHARE = 0.15
_MIN_LEAD_IN_YEARS = 5
_EXPECTED_NOTE = "A first use is expected where texts of those lengths and dates would usually first have it."
_EARLINESS_NOTE = "The less likely so early a use was, the higher the row. One that says little, and late, can lead."


def uptake_chart(subject: str, spread: Spread, uptake: Uptake) -> Chart:
    """Return the share of the groups speaking in each period that have taken a query up. A click gives the period."""
    periods = uptake.partition.periods
    table = uptake.table()
    rows = {row["period"]: row for row in table}
    x = period_edges(periods).mean(axis=1)
    share, low, high, using, speaking = (
        np.array([rows[each.name][key] if each.name in rows else np.nan for each in periods], float)
        for key in ("share", "low", "high", "using", "speaking")
    )
    using_low, using_high = wilson_interval(using / speaking, speaking)
    marks = [
        band(x, 100 * low, 100 * high, 0),
        band(x, 100 * using_low, 100 * using_high, 1),
        curve(x, 100 * share, 0, "have used it by then"),
        line(x, 100 * using / speaking, 1, "use it at that time", width=1.5, size=0 if len(x) > 30 else 6),
    ]
    fewest, most = np.nanmin(speaking), np.nanmax(speaking)
    counts = f"{most:,.0f}" if fewest == most else f"{fewest:,.0f} to {most:,.0f}"
    note = f"Each share is of the {counts} groups that have a text at that time. Bands are 95% intervals."
    title = with_scope(f"The spread of {subject}, by {spread.by}", uptake.partition)
    figure = figure_over_periods(
        title, periods, "% of those speaking", marks, table, (0, 102), note=note, method=_METHOD
    )

    def describe(index: int) -> str:
        if not (row := rows.get(periods[index].name)):
            return f"{periods[index].name}\nNobody speaks."
        counts = f"{row['taken_up']:,} of the {row['speaking']:,} speaking have used it, and {row['using']:,} do now."
        return f"{row['period']}\n{counts}\n{CLICK_TO_READ}"

    return Chart(figure, describe, by_period(periods))


def timeline_chart(subject: str, spread: Spread, uptake: Uptake, table: Table, by_earliness: bool) -> Chart:
    """Return a row for each group: when it speaks, when it uses the query, and its first and its expected first use.

    A click gives the group's index × number of periods + period.
    """
    periods = uptake.partition.periods
    order = list(range(len(spread.groups)))
    if by_earliness:
        order.sort(key=lambda index: -spread.groups[index].earliness)
    groups = [spread.groups[index] for index in order]
    y = -np.arange(len(groups))
    first_from, first, first_to = _positions([each.date for each in groups])
    _, expected, _ = _positions([each.expected for each in groups])
    has_used = np.isfinite(first)
    marks = [
        row_bars(uptake.tokens[order] > 0, periods, 0.6, QUIET, "speaks", strength=0.2),
        row_bars(uptake.uses[order] > 0, periods, 0.6, 0, "uses it", strength=0.55),
        strokes(expected, y - 0.45, expected, y + 0.45, TEXT, "expected first use", width=1.5),
        strokes(first_from, y, first_to, y, 1, width=1),
        line(first[has_used], y[has_used], 1, "first use", width=0, size=9),
    ]
    note = f"{_EXPECTED_NOTE} {_EARLINESS_NOTE}" if by_earliness else _EXPECTED_NOTE
    title = with_scope(f"First uses of {subject}, by {spread.by}", uptake.partition)
    axis = row_axis([each.name for each in groups])
    figure = figure_over_periods(title, periods, "", marks, table, note=note, method=_METHOD, **axis)
    if spread.adopters:  # long years without any use would squeeze the rest
        left, right = figure.x_range
        earliest = min(np.nanmin(first_from), right)
        start = earliest - max(_LEAD_IN_SHARE * (right - earliest), _MIN_LEAD_IN_YEARS)
        figure = replace(figure, x_range=(max(left, float(start)), right))

    def locate(point: QPointF, pixel: QPointF) -> int:
        return order[row_at(point.y(), len(groups))] * len(periods) + period_at(periods, point.x())

    def describe(index: int) -> str:
        group, period = divmod(index, len(periods))
        uses = f"{plural(uptake.uses[group, period], 'use')} in {plural(uptake.tokens[group, period], 'word')}"
        then = f"{periods[period].name}: {uses if uptake.tokens[group, period] else 'no text'}"
        return f"{_describe_group(spread.groups[group])}\n{then}\n{CLICK_TO_READ}"

    return Chart(figure, describe, locate)


def _positions(dates: Sequence[YearRange | None]) -> np.ndarray:
    """Return 3 × dates: the x of the first, the middle and the last year of each."""
    years = [
        list(map(to_astronomical, (each.first, each.midpoint, each.last))) if each else [np.nan] * 3 for each in dates
    ]
    return np.array(years, float).T


def _describe_group(group: GroupUse) -> str:
    first = f"First use: {date_label(group.date)}, after" if group.date else "No use in"
    expected = f" Expected: {date_label(group.expected)}." if group.expected else ""
    return f"{group.name}\n{first} {plural(group.tokens_before, 'word')}.{expected}"
