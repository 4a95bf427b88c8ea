"""The charts of a word's page."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg

from wordtide import Table
from wordtide.change.surface import Drift, Prediction, Usages
from wordtide.corpus.surface import Period
from wordtide.errors import counted
from wordtide.table import from_columns
from wordtide_app.plots.chart import SYMBOLS, Chart, add, bars, curve, spans
from wordtide_app.plots.series import dashes
from wordtide_app.theme import Colours, faded

MOST_CURVES = len(SYMBOLS)
_RESAMPLED, _SPREAD_COLUMNS = "resampled", ("resampled_low", "resampled_high")


def _click_hint(period: Period) -> str:
    return "\nClick to read the passages." if period.documents else ""


def _peers(periods: Sequence[Period]) -> str:
    return "words as frequent" if periods[0].tokens else "all words"


def _add_band(plot: pg.PlotItem, colours: Colours, periods: Sequence[Period], band: Sequence[np.ndarray]) -> None:
    low, typical, high = band
    if (known := np.isfinite(low)).any():
        edges = spans(periods)[known]
        area = bars(edges, (high - low)[known], faded(colours.series[2], 55), low[known])
        add(plot, area, f"90% of {_peers(periods)}")
        middle = pg.PlotCurveItem(
            edges.ravel(), np.repeat(typical[known], 2), pen=dashes(colours.series[2]), connect="pairs"
        )
        add(plot, middle, "median")


def _add_spread(plot: pg.PlotItem, periods: Sequence[Period], band: np.ndarray, colour: str, name: str = "") -> None:
    """Upright strokes, with a fill between those of neighbouring periods."""
    x, known = spans(periods).mean(axis=1), np.isfinite(band[0])
    for place in np.flatnonzero(known[:-1] & known[1:] & (periods[0].years is not None)).tolist():
        edges = (pg.PlotCurveItem(x[place : place + 2], edge[place : place + 2]) for edge in band)
        add(plot, pg.FillBetweenItem(*edges, brush=faded(colour, 50)))
    pen = pg.mkPen(faded(colour, 110), width=3)
    add(plot, pg.PlotCurveItem(np.repeat(x[known], 2), band[:, known].T.ravel(), pen=pen, connect="pairs"), name)


def _spread_cells(band: np.ndarray | None, index: int) -> tuple[float | None, ...]:
    return (None, None) if band is None or np.isnan(band[0, index]) else tuple(band[:, index].tolist())


def drift_chart(
    word: str,
    periods: Sequence[Period],
    drift: Drift,
    span: tuple[int, int] | None,
    table: Table,
    spread: np.ndarray | None = None,
) -> Chart:
    edges, dated = spans(periods), periods[0].years is not None
    x = edges.mean(axis=1)
    tokens = np.array([period.tokens for period in periods])
    fixed = next(filter(None, drift.reference), "another period")
    reference = "the period before" if drift.against == "previous" else fixed

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        lowest = float(np.nanmin([*drift.similarity, *drift.low, *([] if spread is None else spread[0]), 0.9]))
        strip = (1 - lowest) * 0.14  # the room below the data, for the periods' sizes
        floor = lowest - 1.4 * strip
        plot.setYRange(floor, 1 + 0.4 * strip, padding=0)
        own = curve(x, drift.similarity, colours.series[0], dated)
        own.setZValue(1)
        add(plot, own, word)
        if spread is not None:
            _add_spread(plot, periods, spread, colours.series[0], _RESAMPLED)
        _add_band(plot, colours, periods, (drift.low, drift.typical, drift.high))
        if span is not None and dated:
            pen, start, end = pg.mkPen(colours.series[1], width=1.5), edges[span[0], 0], edges[span[1], 1]
            if span[0] == span[1]:
                add(plot, pg.PlotCurveItem([start, start], [floor, 1], pen=pen), "largest shift")
            else:
                top = 1 + 0.2 * strip
                add(
                    plot, pg.PlotCurveItem([start, start, end, end], [floor, top, top, floor], pen=pen), "gradual shift"
                )
        if tokens.any():
            add(
                plot,
                bars(edges, tokens / tokens.max() * strip, faded(colours.quiet, 90), floor, colours.page),
                "text size",
            )

    def describe(index: int) -> str:
        period, against = periods[index], drift.reference[index]
        uses = table.column("count")[index]
        lines = [period.name if uses is None else f"{period.name}: {counted(uses, 'use')} in {period.tokens:,} words"]
        if against is None:
            lines.append("Nothing earlier to compare with, or too rare here.")
        elif against == period.name:
            lines.append("The other periods are compared with this one.")
        else:
            lines.append(f"Similarity to {against}: {drift.similarity[index]:.2f}")
            if spread is not None and np.isfinite(spread[0, index]):
                lines.append(f"In resampled runs: {spread[0, index]:.2f} to {spread[1, index]:.2f}")
            if np.isfinite(drift.low[index]):
                lines.append(f"90% of {_peers(periods)}: {drift.low[index]:.2f} to {drift.high[index]:.2f}")
        return "\n".join(lines) + _click_hint(periods[index])

    if spread is not None:
        rows = [(*row, *_spread_cells(spread, index)) for index, row in enumerate(table.rows)]
        table = Table((*table.columns, *_SPREAD_COLUMNS), rows)
    title = f"Similarity of “{word}” to itself in {reference}"
    return Chart(title, periods, "Similarity to itself", draw, describe, table)


def prediction_chart(word: str, periods: Sequence[Period], prediction: Prediction) -> Chart:
    edges, dated, own = spans(periods), periods[0].years is not None, prediction.similarity
    low, typical, high = prediction.band
    roles = [
        None if np.isnan(value) else "recalled" if read else "predicted"
        for value, read in zip(own, prediction.read, strict=True)
    ]

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setYRange(float(np.nanmin([*own, *low, 0.9])), 1, padding=0.06)
        _add_band(plot, colours, periods, prediction.band)
        add(
            plot,
            pg.PlotCurveItem(
                edges.mean(axis=1), own, pen=pg.mkPen(colours.series[0] if dated else None, width=2), connect="finite"
            ),
        )
        for role, colour, symbol in (("recalled", colours.series[0], "o"), ("predicted", colours.series[1], "s")):
            if role in roles:
                values = np.where([each == role for each in roles], own, np.nan)
                add(plot, curve(edges.mean(axis=1), values, colour, False, symbol), f"{word}, {role}")

    def describe(index: int) -> str:
        lines = [
            periods[index].name,
            f"Similarity of {roles[index]} to actual: {own[index]:.2f}" if roles[index] else "No prediction here.",
        ]
        if np.isfinite(low[index]):
            lines.append(f"90% of {_peers(periods)}: {low[index]:.2f} to {high[index]:.2f}")
        return "\n".join(lines) + _click_hint(periods[index])

    numbers = {"similarity": own, "band_low": low, "typical": typical, "band_high": high}
    columns: dict[str, Sequence[object]] = {
        "period": [p.name for p in periods],
        "year": [p.year for p in periods],
        "role": roles,
    }
    table = from_columns({**columns, **{name: values.tolist() for name, values in numbers.items()}})
    return Chart(
        f"Predicted against actual vectors of “{word}”", periods, "Predicted against actual", draw, describe, table
    )


def pairs_chart(
    word: str, periods: Sequence[Period], others: Mapping[str, np.ndarray], spreads: Mapping[str, np.ndarray]
) -> Chart:
    x, dated = spans(periods).mean(axis=1), periods[0].years is not None

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        values = np.concatenate([[0, 0.2], *others.values(), *(band.ravel() for band in spreads.values())])
        plot.setYRange(np.nanmin(values), np.nanmax(values), padding=0.08)
        for (other, similarity), colour, symbol in zip(others.items(), colours.series, SYMBOLS, strict=False):
            name = other if np.isfinite(similarity).any() else f"{other} (too rare)"
            add(plot, curve(x, similarity, colour, dated, symbol), name)
            if other in spreads:
                _add_spread(plot, periods, spreads[other], colour)

    def value(other: str, index: int) -> float | None:
        return float(others[other][index]) if np.isfinite(others[other][index]) else None

    def describe(index: int) -> str:
        values = ((other, value(other, index)) for other in others)
        lines = (f"{other}: {'too rare' if each is None else format(each, '.2f')}" for other, each in values)
        return "\n".join([periods[index].name, *lines]) + _click_hint(periods[index])

    rows = [(p.name, p.year, word, other, value(other, n)) for other in others for n, p in enumerate(periods)]
    table = Table(("period", "year", "word", "other_word", "similarity"), rows)
    if spreads:
        ends = (_spread_cells(spreads.get(other), n) for other in others for n in range(len(periods)))
        table = Table((*table.columns, *_SPREAD_COLUMNS), [(*row, *each) for row, each in zip(rows, ends, strict=True)])
    return Chart(f"Similarity of “{word}” to other words", periods, "Similarity", draw, describe, table)


def usages_chart(word: str, found: Usages) -> Chart:
    periods, shares = found.periods, found.shares * 100
    bases = shares.cumsum(axis=0) - shares

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setYRange(0, 100, padding=0.01)
        for usage, colour, share, base in zip(found.usages, colours.series, shares, bases, strict=False):
            add(plot, bars(spans(periods), share, faded(colour, 215), base, colours.page), usage.name[:40])

    def describe(index: int) -> str:
        total = round(sum(usage.uses[index] for usage in found.usages))
        lines = [f"{usage.name}: {share:.0f}%" for usage, share in zip(found.usages, shares[:, index], strict=True)]
        return "\n".join([f"{periods[index].name}: {counted(total, 'use')}", *reversed(lines)])

    return Chart(f"Usages of “{word}”", periods, "% of uses", draw, describe, found.table())


def frequency_chart(word: str, periods: Sequence[Period], history: Table) -> Chart:
    rates, counts = np.array(history.column("per_million")), history.column("count")

    def draw(plot: pg.PlotItem, colours: Colours) -> None:
        plot.setYRange(0, max(rates.max(), 1) * 1.08, padding=0)
        add(plot, bars(spans(periods), rates, faded(colours.series[0], 190), outline=colours.page))

    def describe(index: int) -> str:
        uses = f"{counted(counts[index], 'use')}: {rates[index]:,.1f} per million words"
        return f"{periods[index].name}\n{uses}{_click_hint(periods[index])}"

    names = ("period", "year", "tokens", "count", "per_million")
    table = from_columns({name: history.column(name) for name in names})
    return Chart(f"Frequency of “{word}”", periods, "Uses per million words", draw, describe, table)
