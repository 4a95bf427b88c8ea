"""Charts of named series of numbers: loss curves, and scores by level of change, interval or setting."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wordtide import Table
from wordtide.figures.figure import INTERVAL, QUIET, Figure, Mark, curve, line, padded_range, strokes
from wordtide_app.plots.chart import Chart, nearest_point

_MAX_WITH_INTERVALS = 4


class Point(NamedTuple):
    """A value at `x`, with its 95% interval if it has one."""

    x: float
    y: float
    low: float | None = None
    high: float | None = None
    where: str = ""
    """What `x` stands for, for the hover text."""

    def describe(self, name: str) -> str:
        """Return its hover text, as a point of the named series."""
        spread = "" if self.low is None else f" (95% interval {self.low:.3g} to {self.high:.3g})"
        return f"{name}\n{self.where}: {self.y:.3g}{spread}"


def _whiskers(points: Sequence[Point], ink: int, name: str = "", sideways: bool = False) -> Mark:
    at, low, high = np.array([(p.x, p.low, p.high) for p in points if p.low is not None], float).reshape(-1, 3).T
    ends = (low, at, high, at) if sideways else (at, low, at, high)
    return strokes(*ends, ink, name, strength=0.45, role=INTERVAL)


def series_chart(
    title: str,
    axis_labels: tuple[str, str],
    series: Mapping[str, Sequence[Point]],
    table: Table,
    x_names: Sequence[str] = (),
    chance: float | None = None,
) -> Chart:
    """Return a curve for each named series, with intervals while those are few enough to be read.

    `x_names` label the positions 0, 1, 2 and so on. `chance` is the level of a dashed line.
    """
    named_points = [(name, point) for name, points in series.items() for point in points]
    coordinates = np.array([(point.x, point.y) for _, point in named_points]).reshape(-1, 2)
    with_intervals = len(series) <= _MAX_WITH_INTERVALS

    ends = [end for _, p in named_points for end in (p.low, p.high) if end is not None and with_intervals]
    margin = 0.4 if x_names else 0  # room for the first and last name
    x_range = padded_range(coordinates[:, 0] - margin, coordinates[:, 0] + margin, margin=0.04)
    marks = []
    for ink, (name, points) in enumerate(series.items()):
        marks.append(curve([point.x for point in points], [point.y for point in points], ink, name))
        if with_intervals:
            marks.append(_whiskers(points, ink))
    if chance is not None:
        marks.append(line(x_range, chance, QUIET, "chance", width=1.5, dashed=True))

    def describe(index: int) -> str:
        name, point = named_points[index]
        return point.describe(name)

    y_range = padded_range(0, chance or 0, coordinates[:, 1], ends)
    figure = Figure(title, *axis_labels, marks, table, x_range, y_range, list(enumerate(x_names)) or None)
    return Chart(figure, describe, nearest_point(coordinates))


def interval_chart(
    title: str, label: str, values: Mapping[str, Point], table: Table, chance: float | None, noun: str
) -> Chart:
    """Return a row for each name, with its value as a dot on its interval. `noun` labels the axis of names."""
    names = list(values)
    points = [point._replace(x=-row) for row, point in enumerate(values.values())]

    ends = [end for point in points for end in (point.y, point.low, point.high) if end is not None]
    y_range = (0.4 - len(names), 0.6)
    rows = [(-row, name) for row, name in enumerate(names)]
    marks = [
        _whiskers(points, 0, "95% interval", sideways=True),
        curve([point.y for point in points], [point.x for point in points], joined=False),
    ]
    if chance is not None:
        marks.append(line([chance, chance], y_range, QUIET, "chance", width=1.5, dashed=True))
    return Chart(
        Figure(title, label, noun, marks, table, padded_range(0, chance or 0, ends), y_range, y_ticks=rows),
        lambda index: points[index].describe(names[index]),
        lambda point, _: round(-point.y()) if 0 <= round(-point.y()) < len(names) else None,
    )


def loss_chart(losses: Table, max_runs: int) -> Chart:
    """Return the loss curves of the runs that reported last: validation in full, and training dashed."""
    runs: dict[str, list[tuple[int, float, float]]] = {}
    for run, *values in losses.rows:
        runs[run] = [*runs.pop(run, []), tuple(values)]  # popping moves the run to the end
    shown = {run: np.array(runs[run]) for run in sorted(list(runs)[-max_runs:], key=lambda run: (len(run), run))}
    epochs = [(run, *row) for run, rows in shown.items() for row in rows.tolist()]
    coordinates = np.array([(epoch, validation) for _, epoch, _, validation in epochs]).reshape(-1, 2)

    last_epoch = int(coordinates[:, 0].max(initial=5))
    tick_step = 1 if last_epoch <= 12 else 5 * math.ceil(last_epoch / 50)
    ticks = [(epoch, str(epoch)) for epoch in range(0, last_epoch + 1, tick_step)]
    marks = []
    for ink, (run, rows) in enumerate(shown.items()):
        x, training, validation = rows.T
        marks.append(line(x, validation, ink, run, size=8 if len(rows) < 3 else 0))
        marks.append(line(x, training, ink, width=1.5, dashed=True, strength=0.6))
    marks.append(line([], [], QUIET, "on the words it trains on", width=1.5, dashed=True))

    def describe(index: int) -> str:
        run, epoch, training, validation = epochs[index]
        return f"{run}, round {epoch:.0f}\nUnseen words: {validation:.4g}\nTraining words: {training:.4g}"

    title = "Error on unseen words while training"
    ranges = padded_range(1, last_epoch, margin=0.03), padded_range(np.array([row[2:] for row in epochs]), margin=0.06)
    figure = Figure(title, "Round of training (epoch)", "Error (loss)", marks, losses, *ranges, ticks)
    return Chart(figure, describe, nearest_point(coordinates))
