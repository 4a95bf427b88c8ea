"""The per-year plot of a word's history."""

from collections.abc import Mapping, Sequence

import numpy as np

from wordtide import Table
from wordtide.change.from_uses.detection.change_points import SUDDEN, ChangePoint
from wordtide.change.from_uses.history.series import Curve, WordSeries
from wordtide.corpus.dates.years import to_astronomical, year_label
from wordtide.corpus.search.wording import plain_wording
from wordtide.figures.figure import (
    COUNT,
    INTERVAL,
    QUIET,
    Figure,
    Mark,
    band,
    bars,
    labels,
    line,
    padded_range,
    strokes,
)
from wordtide.uses.timeline import Timeline
from wordtide.wording import plural
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.common import CHANGE_INK, CLICK_TO_READ, SPREAD_NOTE, change_extent

_PEERS_LABEL = "usual for its frequency"
_CURVE_INKS = (0, 2, 3, 4, 5)
MAX_CURVES = len(_CURVE_INKS)
_MAX_INTERVALS = 3
_STRIP_SHARE = 0.13
"""The height of the strip of counts below the curves, as a share of theirs. The dates have a similar strip above."""


def history_chart(
    subject: str, series: WordSeries, curves: Mapping[str, Curve], table: Table, is_finding: bool
) -> Chart:
    """Return the named `curves`, drawn over the band, the change points and the uses of the `series`.

    The band is the range that is usual among the word's peers. A click gives a position on the timeline's axis.
    Unless the change `is_finding`, its mark is grey, and is called only the largest shift.
    """
    timeline = series.timeline
    x = timeline.axis.positions.astype(float)
    has_intervals = len(curves) <= _MAX_INTERVALS
    lows = [each.similarity for each in curves.values()] + [series.band[0], [0.9]]
    lows += [_without_extremes(each.low) for each in curves.values() if has_intervals]
    lowest = float(np.nanmin(np.concatenate(lows)))
    strip = _STRIP_SHARE * (1 - lowest)
    floor = lowest - 1.3 * strip
    top = 1 + 1.7 * strip

    marks = [_peers_mark(timeline, series.band)]
    for ink, (name, curve) in zip(_CURVE_INKS, curves.items(), strict=False):
        marks += _curve_marks(timeline, curve, ink, name, lowest if has_intervals else None)
    heights = floor + strip * np.sqrt(series.curve.uses / series.curve.uses.max())
    is_used = series.curve.uses > 0
    marks.append(
        strokes(x[is_used], floor, x[is_used], heights[is_used], QUIET, "uses", width=2, strength=0.6, role=COUNT)
    )
    marks += _change_marks(series.points, floor, 1 + 0.45 * strip, is_finding)
    against = "the other groups"
    if series.reference is not None:
        against = str(timeline.axis.years_of(series.reference))
        edges = np.array([[x[series.reference[0]] - 0.5, x[series.reference[-1]] + 0.5]])
        name = f"compared with {against}"
        marks.append(bars(edges, 1 + 0.1 * strip, 1 + 0.35 * strip, 0, name, strength=0.5, width=0))

    drawn = x[_positions_with_data(series, curves)] if timeline.is_dated else x
    figure = Figure(
        f"Similarity of “{plain_wording(subject)}” to its use in {against}",
        "Year" if timeline.is_dated else "Group",
        "Similarity",
        marks,
        table,
        padded_range(drawn[0] - 0.5, drawn[-1] + 0.5, margin=0.015),
        (floor, top),
        None if timeline.is_dated else [(position, period.name) for position, period in enumerate(timeline.periods)],
        is_dated=timeline.is_dated,
        note=SPREAD_NOTE if timeline.axis.has_ranges else "",
        method="history",
    )
    return Chart(
        figure,
        lambda position: _describe(series, curves, position),
        lambda point, _: int(np.abs(x - point.x()).argmin()),
        can_select_x_range=timeline.is_dated,
    )


def _positions_with_data(series: WordSeries, curves: Mapping[str, Curve]) -> np.ndarray:
    """Return a mask of the positions with anything to show. The x axis is cropped to those."""
    values = np.array([series.band[0], *(each.similarity for each in curves.values())])
    is_drawn = np.isfinite(values).any(axis=0) | (series.curve.uses > 0)
    is_drawn[series.reference or []] = True
    return np.asarray(is_drawn)


def _without_extremes(lows: np.ndarray) -> np.ndarray:
    """Return the intervals' lower ends, less the lowest tenth. One thin year must not flatten the whole plot."""
    finite = np.sort(lows[np.isfinite(lows)])
    return finite[len(finite) // 10 :]


def _peers_mark(timeline: Timeline, peers: np.ndarray) -> Mark:
    x = timeline.axis.positions
    if timeline.is_dated:
        return band(x, peers[0], peers[1], QUIET, _PEERS_LABEL)
    has_value = np.isfinite(peers[0])
    edges = np.column_stack([x - 0.4, x + 0.4])[has_value]
    return bars(
        edges, peers[0, has_value], peers[1, has_value], QUIET, _PEERS_LABEL, strength=0.2, width=0, role=INTERVAL
    )


def _curve_marks(timeline: Timeline, curve: Curve, ink: int, name: str, interval_floor: float | None) -> list[Mark]:
    """Return a curve and, unless `interval_floor` is None, its confidence interval, clipped at that floor."""
    x = timeline.axis.positions
    if not np.isfinite(curve.similarity).any():
        name += " (too rare)"
    look = {"width": 2, "size": 0 if timeline.axis.has_ranges else 4} if timeline.is_dated else {"width": 0, "size": 8}
    points = line(x, curve.similarity, ink, name, **look)
    if interval_floor is None:
        return [points]
    low = np.maximum(curve.low, interval_floor)
    if timeline.is_dated:
        return [band(x, low, curve.high, ink), points]
    return [strokes(x, low, x, curve.high, ink, strength=0.5, role=INTERVAL), points]


def _change_marks(points: Sequence[ChangePoint], floor: float, top: float, is_finding: bool) -> list[Mark]:
    """Return a line in its 95% range for each sudden change, and a bracket over the span of any other."""
    ink = CHANGE_INK if is_finding else QUIET
    legend = "change" if is_finding else "largest shift"
    marks = []
    for number, point in enumerate(points):
        name = "" if number else legend
        start, end = change_extent(point)
        if point.course == SUDDEN:
            middle = to_astronomical(point.year) - 0.5
            if is_finding:  # a grey range would merge with the grey band
                marks.append(bars(np.array([[start, end]]), floor, top, ink, strength=0.12, width=0))
            marks.append(line([middle, middle], [floor, top], ink, name, width=1.5))
        else:
            middle = (start + end) / 2
            marks.append(line([start, start, end, end], [floor, top, top, floor], ink, name, width=1.5))
        marks.append(labels([middle], [top], [point.when()], ink, bold=is_finding, placing="above"))
    return marks


def _describe(series: WordSeries, curves: Mapping[str, Curve], position: int) -> str:
    timeline = series.timeline
    title = year_label(timeline.axis.years[position]) if timeline.is_dated else timeline.periods[position].name
    lines = [f"{title}: {plural(series.curve.uses[position], 'use')}"]
    for name, curve in curves.items():
        if np.isnan(curve.similarity[position]):
            lines.append(f"{name}: too rare here")
            continue
        positions = curve.pooled[position]
        pooled = f", from the uses of {timeline.axis.years_of(positions)}" if len(positions) > 1 else ""
        low, high = curve.low[position], curve.high[position]
        interval = f" (95%: {low:.2f} to {high:.2f})" if np.isfinite(low) else ""
        lines.append(f"{name}: {curve.similarity[position]:.2f}{interval}{pooled}")
    if np.isfinite(series.band[0, position]):
        lines.append("{}: {:.2f} to {:.2f}".format(_PEERS_LABEL, *series.band[:, position]))
    return "\n".join([*lines, CLICK_TO_READ])
