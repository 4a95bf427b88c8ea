"""The charts of queries over time and by group: their curves, and a dot for each use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from wordtide import Table
from wordtide.concepts.curves import Curves
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import to_astronomical
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.hits import Hits
from wordtide.figures.figure import (
    INTERVAL,
    QUIET,
    Figure,
    Mark,
    band,
    curve,
    figure_over_periods,
    line,
    padded_range,
    period_edges,
    short_number,
    strokes,
)
from wordtide.wording import plural
from wordtide_app.plots.chart import Chart, nearest_point
from wordtide_app.plots.charts.common import CLICK_TO_READ, SPREAD_NOTE, join_sentences, legend_names, with_scope
from wordtide_app.plots.rows.group_values import group_rows

_MAX_CURVES = 9
_ROWS_HINT = "Point at a shade for its interval, or choose a few groups under “Only where…” to see curves."
_MAX_DOTS = 6000
_GOLDEN_RATIO = 0.618034
"""The fractional parts of its multiples spread evenly over 0 to 1, which gives a jitter that needs no seed."""


def _series_names(queries: Sequence[str], partition: Partition) -> dict[tuple[int, int], str]:
    """Return the name of each (query, group)."""
    names = {}
    for row, query in enumerate(legend_names(queries)):
        prefix = query if len(queries) > 1 or not partition.by else ""
        for group, name in enumerate(partition.groups):
            names[row, group] = ", ".join(filter(None, (prefix, name)))
    return names


def _curves_note(curves: Curves, opening: str) -> str:
    partition = curves.partition
    unit = "years" if all(each.years and each.years.length == 1 for each in partition.periods) else "periods"
    return join_sentences(
        opening,
        f"Each point pools {2 * curves.smoothing + 1} {unit}." if curves.smoothing and partition.is_dated else "",
        SPREAD_NOTE if partition.is_spread else "",
    )


def curves_chart(title: str, y_label: str, curves: Curves, method: str) -> Chart:
    """Return a curve for each query in each group. Without dates, the groups stand along the x axis.

    Where there are too many groups for that, each has a row.
    `method` names the paragraph that explains it in a report. A click gives query × number of cells + cell.
    """
    partition = curves.partition
    queries = list(curves.hits)
    period_count = len(partition.periods)
    title = with_scope(title, partition)
    names = _series_names(queries, partition)
    if len(partition.groups) > 1 and len(names) > _MAX_CURVES and (partition.is_dated or period_count == 1):
        rows, locate_in_rows = group_rows(title, y_label, curves, list(names.values()))
        figure = replace(rows, note=_curves_note(curves, rows.note), method=method)
        hint = _ROWS_HINT if partition.is_dated else ""
        return Chart(figure, partial(_describe_point, curves), locate_in_rows, hint=hint)
    if partition.is_dated:
        series = {name: (row, np.arange(period_count) + group * period_count) for (row, group), name in names.items()}
        xs = [period_edges(partition.periods).mean(axis=1)] * len(series)
    else:
        series = {query: (row, np.arange(partition.size)) for row, query in enumerate(legend_names(queries))}
        xs = [np.arange(partition.size) + 0.6 * ((row + 0.5) / len(queries) - 0.5) for row in range(len(queries))]

    marks: list[Mark] = []
    points = []
    indices = []
    in_view = []
    for ink, ((name, (row, cells)), x) in enumerate(zip(series.items(), xs, strict=True)):
        y, low, high = (each[row, cells] for each in (curves.value, curves.low, curves.high))
        if partition.is_dated:
            marks.append(band(x, low, high, ink))
        else:
            marks.append(strokes(x, low, x, high, ink, strength=0.5, role=INTERVAL))
        marks.append(curve(x, y, ink, name, partition.is_dated))
        has_value = np.isfinite(y)
        padded = np.pad(has_value, 1)
        if (is_isolated := has_value & ~padded[:-2] & ~padded[2:]).any():  # a line alone would not show these
            marks.append(curve(x[is_isolated], y[is_isolated], ink, joined=False))
        points.append(np.column_stack([x, y]))
        indices.append(row * partition.size + cells)
        in_view.append(y)
        # One thin period's interval must not flatten all the rest.
        in_view += [np.nanquantile(end, share) for end, share in ((low, 0.1), (high, 0.9)) if np.isfinite(end).any()]
    y_range = padded_range(*in_view, margin=0.08)
    if curves.measure == "per_million":
        y_range = (0, padded_range(0, *in_view, margin=0.08)[1])

    note = _curves_note(curves, f"{'Bands' if partition.is_dated else 'Lines'} are 95% intervals.")
    table = curves.table()
    if partition.is_dated:
        figure = figure_over_periods(title, partition.periods, y_label, marks, table, y_range, note=note, method=method)
    else:
        by_group_alone = period_count == 1 and partition.by
        ticks = list(enumerate(partition.groups if by_group_alone else map(partition.name, range(partition.size))))
        x_range = (-0.5, partition.size - 0.5)
        figure = Figure(title, partition.by, y_label, marks, table, x_range, y_range, ticks, note=note, method=method)
    nearest = nearest_point(np.concatenate(points), reach=60)
    index_of_point = np.concatenate(indices)

    def locate(point: QPointF, pixel: QPointF) -> int | None:
        index_of_nearest = nearest(point, pixel)
        return None if index_of_nearest is None else int(index_of_point[index_of_nearest])

    return Chart(figure, partial(_describe_point, curves), locate)


def _describe_point(curves: Curves, index: int) -> str:
    row, cell = divmod(index, curves.partition.size)
    value, low, high = (short_number(each[row, cell]) for each in (curves.value, curves.low, curves.high))
    interval = f"95%: {low} to {high}" if np.isfinite(curves.low[row, cell]) else "one document, so no interval"
    uses = plural(curves.uses[row, cell], "use")
    return f"{list(curves.hits)[row]}, {curves.partition.name(cell)}\n{value} ({interval})\n{uses}. {CLICK_TO_READ}"


def dispersion_chart(hits: Mapping[str, Hits], partition: Partition) -> tuple[Chart, list[tuple[str, int]]]:
    """Return a dispersion plot, and the query and the id of each of its dots.

    Each query has a row. A use's x is its date, and its depth in the row is its relative position in its document.
    """
    corpus = partition.corpus
    queries = list(hits)
    hits = {query: each.counted(corpus) for query, each in hits.items()}
    cells = [partition.cell_of[corpus.document_of(each.starts)] for each in hits.values()]
    uses = np.array([np.bincount(use_cells[use_cells >= 0], minlength=partition.size) for use_cells in cells])
    names = _series_names(queries, partition)
    stride = 1 + int(uses.sum()) // _MAX_DOTS
    marks = []
    dots = []
    rows = []
    for series, ((row, group), name) in enumerate(names.items()):
        ids = hits[queries[row]].starts[cells[row] // len(partition.periods) == group][::stride]
        documents = corpus.document_of(ids)
        first, end = corpus.token_ranges[documents].T
        depths = (ids - first) / (end - first)
        x = _positions_in_time(corpus, ids) if partition.is_dated else documents + 1.0
        ink = series if len(names) <= _MAX_CURVES else row
        marks.append(line(x, -series - 0.08 - 0.84 * depths, ink, width=0, size=4, strength=0.5))
        for use, number, depth in zip(ids.tolist(), documents.tolist(), depths.tolist(), strict=True):
            document = corpus.documents[number]
            dots.append((queries[row], use))
            rows.append((name, use, document.name, document.years.midpoint if document.years else None, depth))
    points = np.concatenate([np.column_stack([mark.x, mark.y]) for mark in marks])

    x_range = (
        padded_range(period_edges(partition.periods), margin=0.02)
        if partition.is_dated
        else (0.5, len(corpus.documents) + 0.5)
    )
    dividers = -np.arange(1, len(names))
    marks.append(strokes(x_range[0], dividers, x_range[1], dividers, QUIET, width=1, strength=0.4))
    has_ranges = partition.is_dated and any(each.years and each.years.length > 1 for each in corpus.documents)
    note = join_sentences(
        "In each row, documents run from top to bottom.",
        "The hits of one that is dated by a range are scattered over it." if has_ranges else "",
        f"One hit in {stride} is shown." if stride > 1 else "",
    )
    figure = Figure(
        with_scope("Where the hits fall", partition),
        "Year" if partition.is_dated else "Document",
        "",
        marks,
        Table(("query", "use", "document", "year", "depth"), rows),
        x_range,
        (-len(names), 0),
        y_ticks=[(-series - 0.5, name) for series, name in enumerate(names.values())],
        is_dated=partition.is_dated,
        note=note,
    )

    def describe(index: int) -> str:
        name, _, document, _, depth = rows[index]
        return f"{name}\n{document}, {depth:.0%} of the way through\nClick to read it."

    return Chart(figure, describe, nearest_point(points)), dots


def _positions_in_time(corpus: Corpus, uses: np.ndarray) -> np.ndarray:
    """Return the x of each dated use.

    The documents of one year stand side by side within it. The uses of one that is dated by a range fill that range.
    """
    documents = corpus.document_of(uses)
    dates = [date for number in documents.tolist() if (date := corpus.documents[number].years)]
    firsts = np.array([to_astronomical(date.first) for date in dates])
    lengths = np.array([date.length for date in dates])
    scatter = np.where(lengths > 1, uses, documents) * _GOLDEN_RATIO % 1
    return np.asarray(firsts - 0.4 + scatter * (lengths - 0.2))
