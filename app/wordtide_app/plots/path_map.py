"""The map of a word's path among its neighbours."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg

from wordtide import Table
from wordtide.change.surface import WordPath
from wordtide.corpus.surface import Period
from wordtide_app.plots.chart import Chart, add, curve, nearest_point
from wordtide_app.plots.labels import Label, Labels
from wordtide_app.theme import Colours


def path_map(word: str, periods: Sequence[Period], path: WordPath) -> Chart:
    """A click gives one of the path's stops or, after those, one of its neighbours."""
    points, stops = np.concatenate([path.places, path.neighbour_places]), len(path.periods)
    names = [periods[index].name for index in path.periods]
    origins = np.array(path.neighbour_periods)
    line = np.linspace(path.places[:-1], path.places[1:], max(200 // stops, 2)).reshape(-1, 2).tolist()

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setXRange(points[:, 0].min(), points[:, 0].max(), padding=0.14)
        plot.setYRange(points[:, 1].min(), points[:, 1].max(), padding=0.12)
        add(plot, curve(path.places[:, 0], path.places[:, 1], colours.series[0], periods[0].years is not None), word)
        for period, colour, symbol in zip(np.unique(origins), colours.series[1:], "std", strict=False):
            places = path.neighbour_places[origins == period]
            add(plot, curve(places[:, 0], places[:, 1], colour, False, symbol), f"near in {periods[period].name}")
        dates = [Label(name, x, y, colours.series[0], True) for name, (x, y) in zip(names, path.places, strict=True)]
        near = [Label(name, x, y, colours.text) for name, (x, y) in zip(path.neighbours, points[stops:], strict=True)]
        add(plot, Labels([dates[0], dates[-1], *near, *(date._replace(bold=False) for date in dates[1:-1])], line))

    def describe(index: int) -> str:
        if index < stops:
            return f"{word} in {names[index]}"
        return f"{path.neighbours[index - stops]}, near in {periods[origins[index - stops]].name}\nClick to open."

    rows = zip([word] * stops + path.neighbours, [*path.periods, *origins.tolist()], points.tolist(), strict=True)
    return Chart(
        f"The path of “{word}” among its neighbours",
        (),
        "Second axis",
        draw,
        describe,
        Table(("word", "period", "x", "y"), [(name, periods[period].name, x, y) for name, period, (x, y) in rows]),
        x_label=f"First axis (the two hold {path.explained:.0%} of the variation)",
        locate=nearest_point(points),
    )
