"""Charts of named series of numbers: loss curves, and scores by level of change, interval or setting."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from wordtide import Table
from wordtide_app.plots.chart import SYMBOLS, Chart, add, curve, nearest_point
from wordtide_app.theme import Colours, faded

_MOST_WITH_INTERVALS = 4


class Point(NamedTuple):
    x: float
    y: float
    low: float | None = None
    high: float | None = None
    where: str = ""
    """The place on the x axis, in words."""

    def describe(self, name: str) -> str:
        spread = "" if self.low is None else f" (95% interval {self.low:.3g} to {self.high:.3g})"
        return f"{name}\n{self.where}: {self.y:.3g}{spread}"


def dashes(colour: object) -> object:
    return pg.mkPen(colour, width=1.5, style=Qt.PenStyle.DashLine)


def _whiskers(points: Sequence[Point], colour: object, sideways: bool = False) -> pg.PlotCurveItem:
    known = [point for point in points if point.low is not None]
    places, ends = np.repeat([p.x for p in known], 2), np.array([(p.low, p.high) for p in known]).ravel()
    return pg.PlotCurveItem(
        *((ends, places) if sideways else (places, ends)), pen=pg.mkPen(colour, width=2), connect="pairs"
    )


def series_chart(
    title: str,
    labels: tuple[str, str],
    series: Mapping[str, Sequence[Point]],
    table: Table,
    x_names: Sequence[str] = (),
    chance: float | None = None,
) -> Chart:
    """`labels` are those of the x and the y axis. Intervals are drawn while they are few enough to be read."""
    flat = [(name, point) for name, points in series.items() for point in points]
    places = np.array([(point.x, point.y) for _, point in flat]).reshape(-1, 2)
    with_intervals = len(series) <= _MOST_WITH_INTERVALS

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        if not flat:
            return
        ends = [end for _, p in flat for end in (p.low, p.high) if end is not None and with_intervals]
        values = [0, chance or 0, *places[:, 1], *ends]
        margin = 0.4 if x_names else 0  # room for the first and last name
        plot.setXRange(places[:, 0].min() - margin, places[:, 0].max() + margin, padding=0.04)
        plot.setYRange(min(values), max(values), padding=0.05)
        for number, (name, points) in enumerate(series.items()):
            turn, place = divmod(number, len(colours.series))
            x, y = np.array([point[:2] for point in points]).reshape(-1, 2).T
            add(plot, curve(x, y, colours.series[place], True, SYMBOLS[(place + turn) % len(SYMBOLS)], turn), name)
            if with_intervals:
                add(plot, _whiskers(points, faded(colours.series[place], 90)))
        if chance is not None:
            x = plot.viewRange()[0]
            add(plot, pg.PlotCurveItem(x, [chance] * 2, pen=dashes(colours.quiet)), "chance")

    def describe(index: int) -> str:
        return flat[index][1].describe(flat[index][0])

    return Chart(title, (), labels[1], draw, describe, table, labels[0], x_names, locate=nearest_point(places))


def interval_chart(title: str, label: str, values: Mapping[str, Point], table: Table, chance: float | None) -> Chart:
    """A row for each name, with its value as a dot on its interval. The points' own x is ignored."""
    names = list(values)
    points = [point._replace(x=-row) for row, point in enumerate(values.values())]

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        ends = [0, chance or 0, *(end for point in points for end in point[1:4] if end is not None)]
        plot.setXRange(min(ends), max(ends), padding=0.05)
        plot.setYRange(0.4 - len(names), 0.6, padding=0)
        add(plot, _whiskers(points, faded(colours.series[0], 130), sideways=True), "95% interval")
        add(plot, curve(np.array([p.y for p in points]), np.array([p.x for p in points]), colours.series[0], False))
        if chance is not None:
            add(plot, pg.PlotCurveItem([chance] * 2, [0.4 - len(names), 0.6], pen=dashes(colours.quiet)), "chance")

    return Chart(
        title,
        (),
        "Ranking",
        draw,
        lambda index: points[index].describe(names[index]),
        table,
        x_label=label,
        y_names=names,
        locate=lambda point, _: round(-point.y()) if 0 <= round(-point.y()) < len(names) else None,
    )


def loss_chart(losses: Table, most_runs: int) -> Chart:
    """The runs that reported last. Validation is drawn in full, and training dashed."""
    runs: dict[str, list[tuple[int, float, float]]] = {}
    for run, *values in losses.rows:
        runs[run] = [*runs.pop(run, []), tuple(values)]
    shown = {run: np.array(runs[run]) for run in sorted(list(runs)[-most_runs:], key=lambda run: (len(run), run))}
    flat = [(run, *row) for run, rows in shown.items() for row in rows.tolist()]
    places = np.array([(epoch, validation) for _, epoch, _, validation in flat]).reshape(-1, 2)

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        if not flat:
            return
        every = np.concatenate(list(shown.values()))
        last = max(int(every[:, 0].max()), 5)
        plot.setXRange(1, last, padding=0.03)
        step = 1 if last <= 12 else 5 * -(-last // 50)
        plot.getAxis("bottom").setTicks([[(epoch, str(epoch)) for epoch in range(0, last + 1, step)]])
        plot.setYRange(every[:, 1:].min(), every[:, 1:].max(), padding=0.06)
        for number, (run, rows) in enumerate(shown.items()):
            colour = colours.series[number % len(colours.series)]
            add(plot, curve(rows[:, 0], rows[:, 2], colour, True, "o" if len(rows) < 3 else None), run)
            add(plot, pg.PlotCurveItem(rows[:, 0], rows[:, 1], pen=dashes(faded(colour, 150))))
        plot.key.entries.append((pg.PlotCurveItem(pen=dashes(colours.quiet)), "on the words it trains on"))

    def describe(index: int) -> str:
        run, epoch, training, validation = flat[index]
        return f"{run}, round {epoch:.0f}\nUnseen words: {validation:.4g}\nTraining words: {training:.4g}"

    title, x_label = "Error on unseen words while training", "Round of training (epoch)"
    return Chart(title, (), "Error (loss)", draw, describe, losses, x_label, locate=nearest_point(places))
