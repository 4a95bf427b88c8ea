"""The chart of a map of words."""

import numpy as np
import pyqtgraph as pg

from wordtide.errors import counted
from wordtide.models.surface import WordMap
from wordtide_app.plots.chart import SYMBOLS, Chart, add, curve, nearest_point
from wordtide_app.plots.labels import Label, Labels
from wordtide_app.theme import Colours

_COLOURED = ("noun", "verb", "adjective", "name")


def map_chart(title: str, found: WordMap, marked: str) -> Chart:
    """Labels that have no room appear as the map is enlarged."""
    table = found.table
    words, places = table.column("word"), np.array([row[1:3] for row in table.rows])
    parts = [part or "" for part in table.column("part_of_speech")]
    groups = np.array([_COLOURED.index(part) if part in _COLOURED else len(_COLOURED) for part in parts])

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setXRange(places[:, 0].min(), places[:, 0].max(), padding=0.08)
        plot.setYRange(places[:, 1].min(), places[:, 1].max(), padding=0.05)
        for group in np.unique(groups).tolist():
            name = (*_COLOURED, "other" * any(parts))[group]
            colour = colours.series[group] if name in _COLOURED else colours.quiet
            x, y = places[groups == group].T
            add(plot, curve(x, y, colour, False, SYMBOLS[group], size=6), name)
        labels = [
            Label(word, x, y, colours.caution if word == marked else colours.text, word == marked)
            for word, (x, y) in zip(words, places.tolist(), strict=True)
        ]
        add(plot, Labels(sorted(labels, key=lambda label: not label.bold), crowded=True))

    def describe(index: int) -> str:
        word, _, _, count, part = table.rows[index]
        return ", ".join(filter(None, [word, part, count and counted(count, "use")])) + "\nClick to explore."

    x_label = (
        f"t-SNE: only nearness means anything. {found.faithful:.0%} of each word's five nearest stay so on the map."
    )
    return Chart(title, (), "", draw, describe, table, x_label, locate=nearest_point(places), is_map=True)
