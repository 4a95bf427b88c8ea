"""The timeline of an entry: a row for each sense, whose thickness is its share in each period."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wordtide.corpus.dates.years import YearRange, to_astronomical
from wordtide.figures.figure import (
    COUNT,
    INTERVAL,
    QUIET,
    TEXT,
    Figure,
    Ink,
    Mark,
    bars,
    labels,
    line,
    padded_range,
    period_edges,
    strokes,
)
from wordtide.results.entry.content import EntrySense, WordEntry
from wordtide.senses.quantification.shares import CHECKED, UNCHECKED
from wordtide.table import Table, as_count
from wordtide.wording import format_count

_HALF_THICKNESS = 0.36
"""Half of a full bar's thickness, in rows."""
_SHARE_INK = 5
_DICTIONARY_INK = 1
_NAME_LETTERS = 30
_COUNT_WIDTH = 0.06
"""The room that a count needs, as a share of the axis."""
_COUNT_LINE_ROWS = 0.36
_MAX_COUNT_LINES = 4
_WIDTH_MM = 160
_ROW_MM = 9
_FRAME_MM = 28
_MAX_HEIGHT_MM = 205
_COLUMNS = ("sense", "period", "total", "share", "low", "high", "status")


def timeline_senses(entry: WordEntry) -> list[EntrySense]:
    """Return the senses that have a row, from the top. The first is at a height of −1, the next at −2."""
    return [each for each in entry.senses if each.by_period]


def timeline(entry: WordEntry) -> Figure | None:
    """Return the timeline, or None if no sense has a dated use."""
    shares = entry.shares
    senses = timeline_senses(entry)
    if not shares.partition.is_dated or not any(each.span for each in senses):
        return None
    filled = np.flatnonzero(shares.totals)
    years = [to_astronomical(year) for each in senses for year in each.span or ()]
    edges = period_edges(shares.partition.periods).clip(min(years) - 0.5, max(years) + 0.5)
    is_checked = CHECKED in shares.status
    marks = [
        *_share_marks(senses, edges, is_checked),
        *_date_marks(_dictionary_dates(senses), 0.3, _DICTIONARY_INK, "The dictionary's earliest quotation", 6),
        *_date_marks(_confirmed_dates(senses), 0, TEXT, "Confirmed first or last use", 9),
    ]
    x_range = padded_range(edges[filled], *(each.x for each in marks), margin=0.025)
    counts = [format_count(round(each)) if each >= 1 else "<1" for each in shares.totals[filled]]
    middles = edges[filled].mean(axis=1)
    heights = _count_heights(middles, np.ptp(x_range))
    marks.append(labels(middles, heights, counts, QUIET, placing="inside", role=COUNT))
    names = [textwrap.shorten(f"{each.number}. {each.name}", _NAME_LETTERS, placeholder="…") for each in senses]
    return Figure(
        f"The senses of “{entry.headword}” over time",
        "",
        "",
        marks,
        _table(entry, senses, filled),
        x_range,
        (-len(senses) - 0.6, heights.max() + 0.4),
        y_ticks=[(-place, name) for place, name in enumerate(["Uses in each period", *names])],
        is_dated=True,
        note=_note(entry, is_checked),
        method="senses",
        size_mm=(_WIDTH_MM, min(_FRAME_MM + _ROW_MM * (len(senses) + 1), _MAX_HEIGHT_MM)),
    )


def _count_heights(middles: np.ndarray, axis_length: float) -> np.ndarray:
    """Return the heights of the periods' counts, in as many lines as it takes for short periods to have room."""
    for lines in range(1, _MAX_COUNT_LINES + 1):
        if (middles[lines:] - middles[:-lines] >= _COUNT_WIDTH * axis_length).all():
            break
    return _COUNT_LINE_ROWS * (np.arange(len(middles)) % lines)


def _share_marks(senses: Sequence[EntrySense], edges: np.ndarray, is_checked: bool) -> Iterator[Mark]:
    """Yield the bars, which reach no further than a sense's uses do, and behind them any upper ends of intervals."""
    name = "Share of the uses"
    for place, sense in enumerate(senses, 1):
        if sense.span and (estimate := sense.by_period):
            clipped = edges.clip(to_astronomical(sense.span.first) - 0.5, to_astronomical(sense.span.last) + 0.5)
            is_drawn = (clipped[:, 1] > clipped[:, 0]) & (estimate.total > 0)
            if is_checked:
                high = _HALF_THICKNESS * estimate.high[is_drawn]
                margin = bars(clipped[is_drawn], -place - high, -place + high, _SHARE_INK, width=0)
                yield replace(margin, strength=0.25, role=INTERVAL)
            half = _HALF_THICKNESS * estimate.share[is_drawn]
            yield bars(clipped[is_drawn], -place - half, -place + half, _SHARE_INK, name, width=0)
            name = ""


def _dictionary_dates(senses: Sequence[EntrySense]) -> list[tuple[int, YearRange]]:
    quotations = enumerate((each.earliest_in_dictionary for each in senses), 1)
    return [(place, each.years) for place, each in quotations if each and each.years]


def _confirmed_dates(senses: Sequence[EntrySense]) -> list[tuple[int, YearRange]]:
    ends = ((place, end) for place, each in enumerate(senses, 1) for end in (each.first, each.last))
    return [(place, end.years) for place, end in ends if end and end.is_confirmed]


def _date_marks(dates: Sequence[tuple[int, YearRange]], lift: float, ink: Ink, name: str, size: float) -> list[Mark]:
    """Return a point at the middle of each date in its row, with a stroke over its range."""
    if not dates:
        return []
    y = np.array([lift - place for place, _ in dates])
    left, right = np.array([list(map(to_astronomical, years)) for _, years in dates]).T
    return [strokes(left, y, right, y, ink, width=1.5), line((left + right) / 2, y, ink, name, width=0, size=size)]


def _note(entry: WordEntry, is_checked: bool) -> str:
    sentences = ["A bar's thickness is the sense's share of the uses in that period."]
    if UNCHECKED in entry.shares.status:
        sentences.append("The bars are a program's unchecked guesses, and do not show that a sense existed.")
    elif is_checked:
        sentences.append("The pale margin reaches the upper end of the 95% interval.")
    return " ".join([*sentences, "A stroke through a point spans a date that is not known exactly."])


def _table(entry: WordEntry, senses: Sequence[EntrySense], cells: np.ndarray) -> Table:
    shares = entry.shares
    rows = [
        (
            f"{sense.number} {sense.name}",
            shares.partition.name(cell),
            as_count(shares.totals[cell]),
            *(float(values[cell]) for values in sense.by_period[:3]),
            shares.status[cell],
        )
        for sense in senses
        if sense.by_period
        for cell in cells.tolist()
    ]
    return Table(_COLUMNS, rows)
