"""The charts of one block: bars for each period and group side by side, and curves over time.

In both, a click gives sample × number of the block's values + value.
"""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF

from wordtide.concepts.grammar.profile import BlockShares
from wordtide.figures.figure import (
    INTERVAL,
    QUIET,
    TEXT,
    Figure,
    Mark,
    band,
    bars,
    curve,
    figure_over_periods,
    labels,
    period_edges,
    strokes,
)
from wordtide.uses.sources import source_noun
from wordtide.wording import plural
from wordtide_app.pages.concepts.curves import join_for_title
from wordtide_app.pages.word.company.grammar.wording import (
    describe_share,
    percent,
    sample_heading,
    share_and_count,
    share_title,
)
from wordtide_app.plots.chart import Chart, nearest_point
from wordtide_app.plots.charts.common import CLICK_TO_READ, join_sentences, with_scope

_METHOD = "grammar"
_MOST_PANELS = 12
_MOST_CURVES = 9
_PANEL_WIDTH = 0.92
"""The part of the distance between two panels that the longest bar takes."""
_FEW_USES = 20
"""A sample with fewer has no say in a chart's scale, unless all are that small."""


def value_scales(shares: BlockShares) -> np.ndarray:
    """Return for each value the share that should fill a bar's room. It holds most intervals, and no tiny sample."""
    _, share, _, high, total, sources = shares.estimates
    is_large = total >= min(_FEW_USES, total.max())
    highs = np.where(sources[:, None] > 1, high, share)[is_large]
    needed = np.maximum(share[is_large].max(axis=0), np.median(highs, axis=0))
    return np.asarray((np.ceil(needed * 110) / 100).clip(0.01, 1))


def _title(shares: BlockShares) -> str:
    profile = shares.profile
    return with_scope(f"{shares.block.title}: {join_for_title(profile.subjects)}", profile.partition)


def _note(shares: BlockShares, intervals: str, *more: str) -> str:
    noun = source_noun({"shuffle": shares.profile.sources[1]})
    return join_sentences(
        f"{intervals} are 95% intervals over {noun}s.",
        f"There is none where all uses are from one {noun}." if (shares.estimates.clusters == 1).any() else "",
        *more,
    )


def _describer(shares: BlockShares) -> Callable[[int], str]:
    def describe(index: int) -> str:
        at = divmod(index, len(shares.block.values))
        return f"{share_title(shares, *at)}\n{describe_share(shares, *at)}\n{CLICK_TO_READ}"

    return describe


def share_bars_chart(shares: BlockShares, values: Sequence[int]) -> Chart:
    """Return a panel for each sample, with a bar for each of these values."""
    _, share, low, high, total, sources = shares.estimates
    samples = np.sort(np.argsort(-total, kind="stable")[:_MOST_PANELS]).tolist()
    scale = value_scales(shares)[values].max()
    rows = -np.arange(len(values))
    marks: list[Mark] = []
    for panel, sample in enumerate(samples):
        start, end, last = (
            panel + _PANEL_WIDTH * np.minimum(each[sample, values] / scale, 1) for each in (low, share, high)
        )
        edges = np.column_stack([np.full(len(values), panel), end])
        marks.append(bars(edges, rows - 0.42, rows - 0.06, shares.samples[sample].subject, strength=0.6, width=0))
        if sources[sample] > 1:
            marks.append(strokes(start, rows - 0.24, last, rows - 0.24, TEXT, width=1, role=INTERVAL))
        texts = [share_and_count(shares, sample, value) for value in values]
        marks.append(labels([panel] * len(values), rows + 0.2, texts, placing="close"))
    y_range = (0.4 - len(values), 0.6)
    panels = np.arange(len(samples))
    marks.append(strokes(panels, y_range[0], panels, y_range[1], QUIET, width=1))
    left_out = len(total) - len(samples)
    is_cut = (np.where(sources[:, None] > 1, high, share)[samples][:, values] > scale).any()
    figure = Figure(
        _title(shares),
        f"Share of the {shares.block.base} (each column runs from 0 to {percent(scale)})",
        "",
        marks,
        shares.table(values),
        (-0.02, len(samples)),
        y_range,
        x_ticks=[(panel + _PANEL_WIDTH / 2, sample_heading(shares, sample)) for panel, sample in enumerate(samples)],
        y_ticks=[(-row, shares.block.names[value]) for row, value in enumerate(values)],
        note=_note(
            shares,
            "Lines",
            "Some are cut off." if is_cut else "",
            f"{plural(left_out, 'smaller column')} not shown." if left_out else "",
        ),
        method=_METHOD,
    )

    def locate(point: QPointF, _: QPointF) -> int:
        sample = samples[int(np.clip(point.x(), 0, len(samples) - 1))]
        return sample * len(shares.block.values) + values[int(np.clip(round(-point.y()), 0, len(values) - 1))]

    return Chart(figure, _describer(shares), locate)


def share_curves_chart(shares: BlockShares, values: Sequence[int]) -> Chart:
    """Return a curve for each of these values, in each group and for each subject. The periods must be dated."""
    _, share, low, high, total, sources = shares.estimates
    profile = shares.profile
    partition = profile.partition
    cells, subjects = np.array(shares.samples).T
    groups, periods = np.divmod(cells, len(partition.periods))
    series = groups * len(profile.subjects) + subjects
    sizes = np.bincount(series, total)
    largest = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CURVES)])
    left_out = int(np.count_nonzero(sizes)) * len(values)
    values = values[: _MOST_CURVES // len(largest)]
    left_out -= len(largest) * len(values)
    x = period_edges(partition.periods).mean(axis=1)
    marks: list[Mark] = []
    points = []
    indices = []
    for ink, (value, number) in enumerate((value, number) for value in values for number in largest.tolist()):
        samples = np.flatnonzero(series == number)
        y, bottom, top = np.full((3, len(x)), np.nan)
        y[periods[samples]] = 100 * share[samples, value]
        with_interval = samples[sources[samples] > 1]
        bottom[periods[with_interval]] = 100 * low[with_interval, value]
        top[periods[with_interval]] = 100 * high[with_interval, value]
        group, subject = divmod(number, len(profile.subjects))
        subject_name = list(profile.subjects)[subject] if len(profile.subjects) > 1 else ""
        name = ", ".join(filter(None, (shares.block.names[value], partition.groups[group], subject_name)))
        marks += [band(x, bottom, top, ink), curve(x, y, ink, name)]
        points.append(np.column_stack([x, y])[periods[samples]])
        indices += (samples * len(shares.block.values) + value).tolist()
    figure = figure_over_periods(
        _title(shares),
        partition.periods,
        f"% of the {shares.block.base}",
        marks,
        shares.table(values),
        (0, 102 * max(value_scales(shares)[values].max(), share[:, values].max())),
        note=_note(shares, "Bands", f"{plural(left_out, 'more curve')} not shown." if left_out else ""),
        method=_METHOD,
    )
    nearest = nearest_point(np.concatenate(points), reach=60)

    def locate(point: QPointF, pixel: QPointF) -> int | None:
        index = nearest(point, pixel)
        return None if index is None else indices[index]

    return Chart(figure, _describer(shares), locate)
