"""The shares of a word's senses year by year: a line for each sense, or for one sense in each group."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from wordtide import Table
from wordtide.change.from_uses.detection.change_points import SUDDEN
from wordtide.concepts.sense_lines import SenseChange, SenseLines
from wordtide.corpus.dates.years import YearRange, to_astronomical, year_label
from wordtide.corpus.search.wording import plain_wording
from wordtide.figures.figure import Figure, Ink, Mark, band, labels, line, padded_range
from wordtide.senses.quantification.shares import CHECKED, UNCHECKED
from wordtide.wording import plural
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.common import CLICK_TO_READ, SPREAD_NOTE, change_extent, join_sentences, with_scope
from wordtide_app.plots.charts.sense_bars import sense_ink, set_aside_note

MAX_GROUPS = 6
_MAX_FULL_BANDS = 3


class _Line(NamedTuple):
    group: int
    sense: int
    name: str
    ink: Ink


def clicked_point(lines: SenseLines, index: int) -> tuple[int, int, int]:
    """Return the group, the sense and the position on the time axis that a click's index encodes."""
    rest, position = divmod(index, len(lines.timeline.axis))
    group, sense = divmod(rest, len(lines.shares.predictions.names))
    return group, sense, position


def sense_line_chart(word: str, lines: SenseLines, table: Table, selected: list[int]) -> Chart:
    """Return a line for each sense. The `selected` ones are stressed, and the largest change among them is dated.

    If the corpus is split by a column, there is instead a line for each group. It shows the first selected sense, or
    else the commonest. `clicked_point` decodes a click.
    """
    shares = lines.shares
    axis = lines.timeline.axis
    partition = shares.partition
    predictions = shares.predictions
    title = f"Senses of “{plain_wording(word)}”"
    if partition.by:
        commonest = max(shares.senses, key=lambda sense: shares.uncorrected_counts[:, sense].sum())
        sense = next((each for each in selected if each in shares.senses), commonest)
        drawn = [_Line(group, sense, partition.groups[group], ink) for ink, group in enumerate(lines.groups)]
        title = f"The sense “{predictions.names[sense].strip('“”')}” of “{plain_wording(word)}”"
    else:
        drawn = [_Line(0, sense, predictions.names[sense], sense_ink(predictions, sense)) for sense in shares.senses]

    x = axis.positions.astype(float)
    y = np.array([100 * lines.groups[each.group].share[:, each.sense] for each in drawn])
    stressed = [each for each in drawn if partition.by or each.sense in selected] or drawn
    # The y axis ends at a multiple of 25%, with at least one such step free above the lines.
    top = min(25 * (int(np.nanmax(y)) // 25 + 2), 100)
    bands = []
    curves = []
    changes = []
    dots = []
    for each, values in zip(drawn, y, strict=True):
        series = lines.groups[each.group]
        strength = 1 if each in stressed else 0.35
        width = 1.2 if UNCHECKED in series.status else 2.2  # not dashed: in greyscale, dashes tell the lines apart
        curves.append(line(x, values, each.ink, each.name, width=width, strength=strength))
        if each in stressed:
            high = (100 * series.high[:, each.sense]).clip(max=top)
            interval = band(x, 100 * series.low[:, each.sense], high, each.ink)
            bands.append(interval if len(stressed) <= _MAX_FULL_BANDS else replace(interval, strength=0.08))
        if each in stressed and (change := series.changes.get(each.sense)):
            middle = to_astronomical(change.point.year) - 0.5
            has_value = np.isfinite(values)
            height = float(np.interp(middle, x[has_value], values[has_value]))
            changes.append((change, each.ink))
            dots.append(line([middle], height, each.ink, width=0, size=10))
    sizes = [abs(change.after - change.before) for change, _ in changes]
    dates = _date_marks(*changes[int(np.argmax(sizes))], top) if changes else []
    years = x[np.isfinite(y).any(axis=0)]
    figure = Figure(
        with_scope(title, partition),
        "Year",
        "% of uses",
        [*bands, *dates, *curves, *dots],
        table,
        padded_range(years[0] - 0.5, years[-1] + 0.5, margin=0.015),
        (-0.02 * top, 1.17 * top if dates else 1.04 * top),
        y_ticks=[(height, str(height)) for height in range(0, top + 1, 25)],
        is_dated=True,
        note=_note(lines, drawn, bool(dots), is_selection=len(stressed) < len(drawn)),
        method="senses",
    )

    def locate(point: QPointF, _: QPointF) -> int | None:
        position = int(np.abs(x - point.x()).argmin())
        if np.isnan(y[:, position]).all():
            return None
        nearest = drawn[int(np.nanargmin(np.abs(y[:, position] - point.y())))]
        return (nearest.group * len(predictions.names) + nearest.sense) * len(axis) + position

    return Chart(figure, lambda index: _describe(lines, index), locate)


def _date_marks(change: SenseChange, ink: Ink, top: float) -> list[Mark]:
    """Return a line at a change point, its date, and a bracket over its 95% range or a gradual change's span."""
    point = change.point
    middle = to_astronomical(point.year) - 0.5
    left, right = change_extent(point)
    return [
        line([left, left, right, right], [0.98 * top, 1.02 * top, 1.02 * top, 0.98 * top], ink, width=1.5),
        line([middle, middle], [0, 1.02 * top], ink, width=1, strength=0.6),
        labels([middle], [1.02 * top], [point.when()], ink, bold=True, placing="above"),
    ]


def _note(lines: SenseLines, drawn: list[_Line], has_changes: bool, is_selection: bool) -> str:
    shares = lines.shares
    statuses = {status for each in lines.groups.values() for status in each.status}
    notes = []
    if shares.partition.by:
        notes.append(f"The share of “{shares.predictions.names[drawn[0].sense].strip('“”')}” in each group.")
    if UNCHECKED in statuses:
        notes.append("Unchecked guesses. The bands leave out their errors.")
    elif CHECKED in statuses:
        notes.append(
            f"Estimated from guesses and {plural(len(shares.checks), 'check')}. The 95% bands allow for wrong guesses."
        )
    else:
        notes.append("No sense shown here is a guess. The 95% bands show how the texts differ.")
    if has_changes:
        notes.append("A dot marks a change.")
    elif is_selection:
        notes.append("No change in the selected senses stands out from chance.")
    else:
        notes.append("No change stands out from chance.")
    if lines.omitted_group_count:
        notes.append(f"{plural(lines.omitted_group_count, 'smaller group')} not shown.")
    if lines.timeline.axis.has_ranges:
        notes.append(SPREAD_NOTE)
    return join_sentences(*notes, set_aside_note(shares.predictions))


def _describe(lines: SenseLines, index: int) -> str:
    group, sense, position = clicked_point(lines, index)
    series = lines.groups[group]
    axis = lines.timeline.axis
    year = year_label(axis.years[position])
    title = lines.shares.predictions.names[sense], lines.shares.partition.groups[group], year
    pooled = series.pooled[position]
    uses = plural(series.uses[pooled.start : pooled.stop].sum(), "use")
    interval = f"95%: {series.low[position, sense]:.0%} to {series.high[position, sense]:.0%}"
    texts = [
        ", ".join(filter(None, title)),
        f"{series.share[position, sense]:.0%} ({interval}) of {uses} in {axis.years_of(pooled)}",
    ]
    if series.status[position] == UNCHECKED:
        texts.append("Unchecked: these are the program's guesses.")
    if change := series.changes.get(sense):
        point = change.point
        when = f"over {point.when()}"
        if point.course == SUDDEN:
            when = f"in {point.when()} (95%: {YearRange(point.low, point.high)})"
        texts.append(f"It went from {change.before:.0%} to {change.after:.0%} {when}.")
    return "\n".join([*texts, CLICK_TO_READ])
