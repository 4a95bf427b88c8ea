"""The charts of who took up a query: the timeline of first uses, and the share of those speaking."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from wordtide import Table
from wordtide.concepts.spread import GroupUse, Spread, Uptake
from wordtide.corpus.dates.years import to_astronomical, year_label
from wordtide.corpus.search.passage import date_label
from wordtide.figures.figure import QUIET, TEXT, band, curve, figure_over_periods, line, period_edges, strokes
from wordtide.wording import plural
from wordtide_app.plots.chart import Chart, by_period, period_at
from wordtide_app.plots.charts.common import CLICK_TO_READ, with_scope
from wordtide_app.plots.rows.layout import row_at, row_axis, row_bars

_METHOD = "spread"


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
    marks = [
        band(x, 100 * low, 100 * high, 0),
        curve(x, 100 * share, 0, "have used it by then"),
        line(x, 100 * using / speaking, 1, "use it at that time", width=1.5, size=0 if len(x) > 30 else 6),
    ]
    fewest, most = np.nanmin(speaking), np.nanmax(speaking)
    counts = f"{most:,.0f}" if fewest == most else f"{fewest:,.0f} to {most:,.0f}"
    note = f"Each share is of the {counts} that have a text at that time. The band is a 95% interval."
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
    first = _positions([each.date.midpoint if each.date else None for each in groups])
    expected = _positions([each.expected_year for each in groups])
    marks = [
        row_bars(uptake.tokens[order] > 0, periods, 0.6, QUIET, "speaks", strength=0.2),
        row_bars(uptake.uses[order] > 0, periods, 0.6, 0, "uses it", strength=0.55),
        strokes(expected, y - 0.45, expected, y + 0.45, TEXT, "expected first use", width=1.5),
        line(first, y, 1, "first use", width=0, size=9),
    ]
    ordering = "Those who are earliest for how much they said" if by_earliness else "The earliest"
    note = (
        f"{ordering} come first. A first use is expected where texts of those lengths and dates would usually have it."
    )
    title = with_scope(f"First uses of {subject}, by {spread.by}", uptake.partition)
    axis = row_axis([each.name for each in groups])
    figure = figure_over_periods(title, periods, "", marks, table, note=note, method=_METHOD, **axis)

    def locate(point: QPointF, pixel: QPointF) -> int:
        return order[row_at(point.y(), len(groups))] * len(periods) + period_at(periods, point.x())

    def describe(index: int) -> str:
        group, period = divmod(index, len(periods))
        uses = f"{plural(uptake.uses[group, period], 'use')} in {plural(uptake.tokens[group, period], 'word')}"
        then = f"{periods[period].name}: {uses if uptake.tokens[group, period] else 'no text'}"
        return f"{_describe_group(spread.groups[group])}\n{then}\n{CLICK_TO_READ}"

    return Chart(figure, describe, locate)


def _positions(years: Sequence[int | None]) -> np.ndarray:
    return np.array([np.nan if year is None else to_astronomical(year) for year in years], float)


def _describe_group(group: GroupUse) -> str:
    first = f"First use: {date_label(group.date)}, after" if group.date else "No use in"
    expected = "" if group.expected_year is None else f" Expected: {year_label(group.expected_year)}."
    return f"{group.name}\n{first} {plural(group.tokens_before, 'word')}.{expected}"
