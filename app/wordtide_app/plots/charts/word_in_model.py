"""The charts of one word over a model's periods: its similarity to itself and to other words, and a network's fit.

A word's peers are the words of about its frequency, whose range shows how much change is usual. A period that a
network was given as input is “recalled”, and any other is “predicted”.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from wordtide import Table
from wordtide.change.from_uses.detection.change_points import PASSING, SUDDEN
from wordtide.change.from_vectors.histories import Drift
from wordtide.change.networks.word_prediction import Prediction
from wordtide.corpus.periods import Period
from wordtide.figures.figure import (
    COUNT,
    INTERVAL,
    QUIET,
    Figure,
    Mark,
    band,
    bars,
    curve,
    figure_over_periods,
    line,
    padded_range,
    period_edges,
    strokes,
)
from wordtide.table import table_from_columns
from wordtide.wording import plural
from wordtide_app.plots.chart import Chart, by_period
from wordtide_app.plots.charts.common import CHANGE_INK, CLICK_TO_READ, no_split_hint, prediction_start_marks

MAX_CURVES = 6
_RESAMPLED_COLUMNS = ("resampled_low", "resampled_high")
_PEERS_INK = 2

ChangeSpan = tuple[int, int, str]
"""The indices of the first and the last period of a change, and its course: sudden, gradual or passing."""


def _chart_over_periods(figure: Figure, periods: Sequence[Period], describe: Callable[[int], list[str]]) -> Chart:
    """Return a chart in which a click gives a period. `describe` returns the lines of a period's hover text."""

    def hover_text(index: int) -> str:
        hint = [CLICK_TO_READ] if periods[index].documents else []  # imported vectors have no passages
        return "\n".join([*describe(index), *hint])

    return Chart(figure, hover_text, by_period(periods), hint=no_split_hint(periods))


def _peers_name(periods: Sequence[Period]) -> str:
    """Return what to call the words that a word is compared with. Imported vectors have no frequencies."""
    return "words as frequent" if periods[0].tokens else "all words"


def _peers_band(periods: Sequence[Period], low: np.ndarray, median: np.ndarray, high: np.ndarray) -> list[Mark]:
    """Return the marks of the range within which 90% of a word's peers lie in each period, and of their median."""
    finite = np.isfinite(low)
    if not finite.any():
        return []
    edges = period_edges(periods)[finite]
    return [
        bars(
            edges,
            low[finite],
            high[finite],
            _PEERS_INK,
            f"90% of {_peers_name(periods)}",
            strength=0.2,
            width=0,
            role=INTERVAL,
        ),
        strokes(edges[:, 0], median[finite], edges[:, 1], median[finite], _PEERS_INK, "median", width=1.5, dashed=True),
    ]


def _change_mark(periods: Sequence[Period], span: ChangeSpan, floor: float, top: float) -> Mark:
    """Return a line where a sudden change set in, or a bracket over a gradual or a passing one."""
    first, last, course = span
    start = period_edges(periods)[first, 0]
    end = period_edges(periods)[last, 1]
    name = "passing episode" if course == PASSING else f"{course} change"
    if course == SUDDEN:
        return line([start, start], [floor, top], CHANGE_INK, name, width=1.5)
    return line([start, start, end, end], [floor, top, top, floor], CHANGE_INK, name, width=1.5)


def _range_marks(periods: Sequence[Period], ends: np.ndarray, ink: int, name: str = "") -> list[Mark]:
    """Return a vertical stroke for each period's range, with a fill between neighbouring periods."""
    x = period_edges(periods).mean(axis=1)
    vertical = strokes(x, ends[0], x, ends[1], ink, name, width=3, strength=0.43, role=INTERVAL)
    return [band(x, ends[0], ends[1], ink), vertical] if periods[0].years else [vertical]


def _range_cells(ends: np.ndarray | None, index: int) -> tuple[float | None, ...]:
    """Return the low and the high end in one period, for the data table."""
    return (None, None) if ends is None or np.isnan(ends[0, index]) else tuple(ends[:, index].tolist())


def drift_chart(
    word: str,
    periods: Sequence[Period],
    drift: Drift,
    span: ChangeSpan | None,
    table: Table,
    resampled: np.ndarray | None = None,
) -> Chart:
    """Return a word's similarity to itself in another period, over the band of its peers.

    `resampled` is the range over resampled runs, as 2 × periods.
    """
    edges = period_edges(periods)
    is_dated = periods[0].years is not None
    x = edges.mean(axis=1)
    tokens = np.array([period.tokens for period in periods])
    fixed_reference = next(filter(None, drift.reference), "another period")
    reference = "the period before" if drift.against == "previous" else fixed_reference

    lowest = float(np.nanmin([*drift.similarity, *drift.low, *([] if resampled is None else resampled[0]), 0.9]))
    strip = (1 - lowest) * 0.14  # the height of the strip below the data, which shows the periods' sizes
    floor = lowest - 1.4 * strip
    marks = [curve(x, drift.similarity, 0, word, is_dated)]
    if resampled is not None:
        marks += _range_marks(periods, resampled, 0, "resampled")
    marks += _peers_band(periods, drift.low, drift.typical, drift.high)
    if span is not None and is_dated:
        marks.append(_change_mark(periods, span, floor, 1 + 0.2 * strip))
    if tokens.any():
        marks.append(
            bars(edges, floor, floor + tokens / tokens.max() * strip, QUIET, "text size", strength=0.35, role=COUNT)
        )

    def describe(index: int) -> list[str]:
        period = periods[index]
        against = drift.reference[index]
        uses = table.column("count")[index]
        lines = [period.name if uses is None else f"{period.name}: {plural(uses, 'use')} in {period.tokens:,} words"]
        if against is None:
            lines.append("Nothing earlier to compare with, or too rare here.")
        elif against == period.name:
            lines.append("The other periods are compared with this one.")
        else:
            lines.append(f"Similarity to {against}: {drift.similarity[index]:.2f}")
            if resampled is not None and np.isfinite(resampled[0, index]):
                lines.append(f"In resampled runs: {resampled[0, index]:.2f} to {resampled[1, index]:.2f}")
            if np.isfinite(drift.low[index]):
                lines.append(f"90% of {_peers_name(periods)}: {drift.low[index]:.2f} to {drift.high[index]:.2f}")
        return lines

    if resampled is not None:
        rows = [(*row, *_range_cells(resampled, index)) for index, row in enumerate(table.rows)]
        table = Table((*table.columns, *_RESAMPLED_COLUMNS), rows)
    title = f"Similarity of “{word}” to itself in {reference}"
    figure = figure_over_periods(title, periods, "Similarity to itself", marks, table, (floor, 1 + 0.4 * strip))
    return _chart_over_periods(figure, periods, describe)


def similar_words_chart(
    word: str, periods: Sequence[Period], others: Mapping[str, np.ndarray], resampled: Mapping[str, np.ndarray]
) -> Chart:
    """Return a curve of a word's similarity to each of the `others`.

    `resampled` has, for any of them, the range over resampled runs, as 2 × periods.
    """
    x = period_edges(periods).mean(axis=1)
    is_dated = periods[0].years is not None

    marks = []
    for ink, (other, similarity) in enumerate(others.items()):
        name = other if np.isfinite(similarity).any() else f"{other} (too rare)"
        marks.append(curve(x, similarity, ink, name, is_dated))
        if other in resampled:
            marks += _range_marks(periods, resampled[other], ink)

    def value(other: str, index: int) -> float | None:
        return float(others[other][index]) if np.isfinite(others[other][index]) else None

    def describe(index: int) -> list[str]:
        values = ((other, value(other, index)) for other in others)
        lines = (f"{other}: {'too rare' if each is None else format(each, '.2f')}" for other, each in values)
        return [periods[index].name, *lines]

    columns = ("period", "year", "word", "other_word", "similarity", *(_RESAMPLED_COLUMNS if resampled else ()))
    rows = []
    for other in others:
        for index, period in enumerate(periods):
            ends = _range_cells(resampled.get(other), index) if resampled else ()
            rows.append((period.name, period.year, word, other, value(other, index), *ends))
    table = Table(columns, rows)
    y_range = padded_range(0, 0.2, *others.values(), *resampled.values(), margin=0.08)
    title = f"Similarity of “{word}” to other words"
    note = "Bands show the range over resampled runs." if resampled else ""
    figure = figure_over_periods(title, periods, "Similarity", marks, table, y_range, note=note)
    return _chart_over_periods(figure, periods, describe)


def _period_roles(prediction: Prediction) -> list[str | None]:
    """Return for each period whether the network recalled or predicted it, or None if it did neither."""
    roles = np.where(prediction.read, "recalled", "predicted").tolist()
    return [None if np.isnan(value) else role for value, role in zip(prediction.similarity, roles, strict=True)]


def _start_marks(periods: Sequence[Period], prediction: Prediction, y_range: Sequence[float]) -> list[Mark]:
    has_value = np.isfinite(prediction.similarity)
    return prediction_start_marks(periods, has_value & prediction.read, has_value & ~prediction.read, y_range, QUIET)


def _prediction_table(periods: Sequence[Period], prediction: Prediction, numbers: Mapping[str, np.ndarray]) -> Table:
    columns: dict[str, Sequence[object]] = {key: values.tolist() for key, values in numbers.items()}
    names = [period.name for period in periods]
    years = [period.year for period in periods]
    return table_from_columns({"period": names, "year": years, "role": _period_roles(prediction), **columns})


def prediction_chart(word: str, periods: Sequence[Period], prediction: Prediction) -> Chart:
    """Return the similarity of a word's predicted vector to its actual one in each period."""
    similarity = prediction.similarity
    roles = _period_roles(prediction)
    expected = prediction.expected
    x = period_edges(periods).mean(axis=1)
    low, typical, high = prediction.band
    numbers = {"similarity": similarity, "band_low": low, "typical": typical, "band_high": high}
    marks = _peers_band(periods, low, typical, high)
    if expected is not None:
        marks.append(
            strokes(
                x,
                expected[:, 0],
                x,
                expected[:, 1],
                3,
                "expected of this word (90%)",
                width=6,
                strength=0.45,
                role=INTERVAL,
            )
        )
        numbers |= {"expected_low": expected[:, 0], "expected_high": expected[:, 1]}
    y_range = padded_range(*numbers.values(), 0.9, 1, margin=0.06)
    marks += _start_marks(periods, prediction, y_range)
    # The two parts are not joined: the drop between them comes from the task, not from the word.
    for ink, role in enumerate(("recalled", "predicted")):
        if role in roles:
            values = np.where([each == role for each in roles], similarity, np.nan)
            marks.append(curve(x, values, ink, f"{word}, {role}", periods[0].years is not None))

    def describe(index: int) -> list[str]:
        fit = f"Similarity of {roles[index]} to actual: {similarity[index]:.2f}"
        lines = [periods[index].name, fit if roles[index] else "No prediction here."]
        if expected is not None and roles[index]:
            lines.append("Expected of this word: {:.2f} to {:.2f}".format(*expected[index]))
        if np.isfinite(low[index]):
            lines.append(f"90% of {_peers_name(periods)}: {low[index]:.2f} to {high[index]:.2f}")
        return lines

    title = f"Predicted against actual vectors of “{word}”"
    table = _prediction_table(periods, prediction, numbers)
    figure = figure_over_periods(title, periods, "Predicted against actual", marks, table, y_range)
    return _chart_over_periods(figure, periods, describe)


def surprise_chart(word: str, periods: Sequence[Period], prediction: Prediction, span: ChangeSpan | None) -> Chart:
    """Return a word's error in each period, as a multiple of the usual error."""
    surprise = prediction.surprise
    percentile_95 = prediction.rare_surprise
    edges = period_edges(periods)
    assert surprise is not None
    has_value = np.isfinite(surprise)
    top = padded_range(0, surprise, percentile_95, margin=0.12)[1]
    marks = [
        curve(edges.mean(axis=1), surprise, 0, word, periods[0].years is not None),
        bars(
            edges[has_value],
            0,
            percentile_95[has_value],
            _PEERS_INK,
            "95% of all words",
            strength=0.2,
            width=0,
            role=INTERVAL,
        ),
        line([edges[0, 0], edges[-1, 1]], 1, _PEERS_INK, "the usual error", width=1.5, dashed=True),
        *_start_marks(periods, prediction, (0, top)),
    ]
    if span and periods[0].years:
        marks.append(_change_mark(periods, span, 0, 0.97 * top))

    def describe(index: int) -> list[str]:
        if not has_value[index]:
            return [periods[index].name, "No prediction here."]
        return [periods[index].name, f"{surprise[index]:.1f} times the usual error for this much evidence"]

    table = _prediction_table(periods, prediction, {"surprise": surprise, "band_high": percentile_95})
    figure = figure_over_periods(
        f"How far “{word}” surprised the method", periods, "Times the usual error", marks, table, (0, top)
    )
    return _chart_over_periods(figure, periods, describe)
