"""The charts of a word's page."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from wordtide import Table
from wordtide.change.history import Drift
from wordtide.corpus.periods import Period
from wordtide.errors import counted
from wordtide.table import from_columns
from wordtide_app.plots.chart import Chart, add, bars, curve, spans
from wordtide_app.theme import Colours, faded

_SYMBOLS = ("o", "s", "t", "d", "t1", "star")
MOST_CURVES = len(_SYMBOLS)
_CLICK_HINT = "\nClick to read the passages."


def drift_chart(word: str, periods: Sequence[Period], drift: Drift, onset: int | None, table: Table) -> Chart:
    edges, dated = spans(periods), periods[0].years is not None
    x = edges.mean(axis=1)
    tokens = np.array([period.tokens for period in periods])
    fixed = next(filter(None, drift.reference), "another period")
    reference = "the period before" if drift.against == "previous" else fixed

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        lowest = float(np.nanmin([*drift.similarity, *drift.low, 0.9]))
        strip = (1 - lowest) * 0.14  # the room below the data, for the periods' sizes
        floor = lowest - 1.4 * strip
        plot.setYRange(floor, 1 + 0.4 * strip, padding=0)
        sizes = bars(edges, tokens / tokens.max() * strip, faded(colours.quiet, 90), floor, colours.page)
        banded = np.isfinite(drift.low)
        band = bars(edges[banded], (drift.high - drift.low)[banded], faded(colours.series[2], 55), drift.low[banded])
        dashes = pg.mkPen(colours.series[2], width=1.5, style=Qt.PenStyle.DashLine)
        typical = pg.PlotCurveItem(
            edges[banded].ravel(), np.repeat(drift.typical[banded], 2), pen=dashes, connect="pairs"
        )
        own = curve(x, drift.similarity, colours.series[0], dated)
        own.setZValue(1)
        add(plot, own, word)
        if banded.any():
            add(plot, band, "90% of words as frequent")
            add(plot, typical, "median")
        if onset is not None and dated:
            pen = pg.mkPen(colours.series[1], width=1.5)
            add(plot, pg.PlotCurveItem([edges[onset, 0]] * 2, [floor, 1], pen=pen), "largest shift")
        add(plot, sizes, "text size")

    def describe(index: int) -> str:
        period, against = periods[index], drift.reference[index]
        lines = [f"{period.name}: {counted(table.column('count')[index], 'use')} in {period.tokens:,} words"]
        if against is None:
            lines.append("Nothing earlier to compare with, or too rare here.")
        elif against == period.name:
            lines.append("The other periods are compared with this one.")
        else:
            lines.append(f"Similarity to {against}: {drift.similarity[index]:.2f}")
            if np.isfinite(drift.low[index]):
                lines.append(f"Words of like frequency: {drift.low[index]:.2f} to {drift.high[index]:.2f}")
        return "\n".join(lines) + _CLICK_HINT

    title = f"Similarity of “{word}” to itself in {reference}"
    return Chart(title, periods, "Similarity to itself", draw, describe, table)


def pairs_chart(word: str, periods: Sequence[Period], others: Mapping[str, np.ndarray]) -> Chart:
    x, dated = spans(periods).mean(axis=1), periods[0].years is not None

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        values = np.concatenate([[0, 0.2], *others.values()])
        plot.setYRange(np.nanmin(values), np.nanmax(values), padding=0.08)
        for (other, similarity), colour, symbol in zip(others.items(), colours.series, _SYMBOLS, strict=False):
            name = other if np.isfinite(similarity).any() else f"{other} (too rare)"
            add(plot, curve(x, similarity, colour, dated, symbol), name)

    def value(other: str, index: int) -> float | None:
        return float(others[other][index]) if np.isfinite(others[other][index]) else None

    def describe(index: int) -> str:
        values = ((other, value(other, index)) for other in others)
        lines = (f"{other}: {'too rare' if each is None else format(each, '.2f')}" for other, each in values)
        return "\n".join([periods[index].name, *lines]) + _CLICK_HINT

    rows = [(p.name, p.year, word, other, value(other, n)) for other in others for n, p in enumerate(periods)]
    table = Table(("period", "year", "word", "other_word", "similarity"), rows)
    return Chart(f"Similarity of “{word}” to other words", periods, "Similarity", draw, describe, table)


def frequency_chart(word: str, periods: Sequence[Period], history: Table) -> Chart:
    rates, counts = np.array(history.column("per_million")), history.column("count")

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setYRange(0, max(rates.max(), 1) * 1.08, padding=0)
        add(plot, bars(spans(periods), rates, faded(colours.series[0], 190), outline=colours.page))

    def describe(index: int) -> str:
        uses = f"{counted(counts[index], 'use')}: {rates[index]:,.1f} per million words"
        return f"{periods[index].name}\n{uses}{_CLICK_HINT}"

    names = ("period", "year", "tokens", "count", "per_million")
    table = from_columns({name: history.column(name) for name in names})
    return Chart(f"Frequency of “{word}”", periods, "Uses per million words", draw, describe, table)
