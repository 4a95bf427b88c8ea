"""The per-year curve of a word or a query, with its interval and the band of words of like frequency."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordtide.change.from_uses.baseline import Baseline
from wordtide.change.from_uses.change_points import ChangePoint
from wordtide.change.from_uses.search import Stretches
from wordtide.change.from_uses.similarity import (
    earliest,
    latest,
    running,
    similarity,
    smoothing_windows,
    step_sums,
)
from wordtide.change.peers import FEWEST_PEERS
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.search.hits import Hits
from wordtide.errors import WordtideError
from wordtide.table import Table, from_columns, known
from wordtide.uses.sample import sample_uses
from wordtide.uses.sums import Cells

EARLIEST: Literal["earliest"] = "earliest"
LATEST: Literal["latest"] = "latest"
Reference = Literal["earliest", "latest"] | YearRange
BAND_PERCENTILES = (10, 90)
_RESAMPLES = 60
_NORMAL_QUANTILE = 1.96


@dataclass(frozen=True, eq=False)
class Curve:
    """A value for each step of the timeline. NaN is a gap."""

    uses: np.ndarray
    similarity: np.ndarray
    low: np.ndarray
    """With `high`, the 95% interval over resampled sources."""
    high: np.ndarray
    pooled: list[range]
    """The steps whose uses went into each point."""


class WordSeries:
    """The history of some hits. For a ranked word, it comes from the very uses that gave its score."""

    def __init__(
        self,
        baseline: Baseline,
        hits: Hits,
        points: Sequence[ChangePoint] = (),
        against: Reference = EARLIEST,
        word_id: int | None = None,
    ) -> None:
        self.timeline = timeline = baseline.timeline
        self.hits = hits
        self.points = points
        self._baseline = baseline
        self._sample = sample_uses(timeline.corpus, self.hits)
        self._vectors = baseline.encoder.encode(self._sample)
        self._cells = baseline.cells(self._sample, self._vectors)
        self._totals = running(step_sums(self._cells, len(timeline)))
        self._resampled = self._resample(self._cells)
        self._reference = self._reference_for(points, against)
        self.reference = self._reference and range(self._reference.start[0], self._reference.stop[0])
        """The steps that it is compared with. None for groups without dates, each of which is set against the rest."""
        self.curve = self._curve(self._cells, self.hits)
        self.band = self._band(word_id)
        """The low and the high similarity of words of like frequency, over the same years."""

    def of_group(self, documents: Sequence[int]) -> Curve:
        """The curve of the uses in some documents, against the reference of all."""
        is_in_group = np.isin(self._sample.document, documents)
        cells = self._baseline.cells(self._sample, self._vectors * is_in_group[:, None])
        return self._curve(cells, self.hits[np.isin(self.timeline.corpus.document_of(self.hits.starts), documents)])

    def table(self, curve: Curve | None = None) -> Table:
        """A row for each year that has text, or for each group."""
        timeline, curve = self.timeline, curve or self.curve
        names = [timeline.periods[period].name for period in timeline.period_of_step.tolist()]
        pooled = [timeline.years_of(own) if own and timeline.is_dated else None for own in curve.pooled]
        return from_columns(
            {
                "year": timeline.years.tolist() or [None] * len(timeline),
                "uses": curve.uses.tolist(),
                "similarity": known(curve.similarity),
                "low": known(curve.low),
                "high": known(curve.high),
                "band_low": known(self.band[0]),
                "band_high": known(self.band[1]),
                "pooled_from": [each and each.first for each in pooled],
                "pooled_to": [each and each.last for each in pooled],
                "period": names,
            }
        )

    def _reference_for(self, points: Sequence[ChangePoint], against: Reference) -> Stretches | None:
        if not self.timeline.is_dated:
            return None
        if not isinstance(against, YearRange):
            return (earliest if against == EARLIEST else latest)(self.timeline, self._totals, [points])
        if not (steps := self.timeline.steps_in(against)):
            raise WordtideError(f"No text is dated {against}. Compare with other years.")
        return Stretches(np.array([steps.start]), np.array([steps.stop]))

    def _curve(self, cells: Cells, hits: Hits) -> Curve:
        timeline, steps = self.timeline, len(self.timeline)
        totals = running(step_sums(cells, steps))
        windows = smoothing_windows(timeline, totals, np.arange(steps), [self.points])
        values = similarity(totals, windows, self._reference, self._totals)[0].clip(0, 1)

        own = self._resampled if cells is self._cells else self._resample(cells)
        margin = _NORMAL_QUANTILE * similarity(own, windows, self._reference, self._resampled).std(axis=0)
        uses = np.bincount(timeline.step_of[timeline.corpus.document_of(hits.starts)], minlength=steps)
        pooled = list(map(range, windows.start[0].tolist(), windows.stop[0].tolist()))
        return Curve(uses, values, np.maximum(values - margin, 0), np.minimum(values + margin, 1), pooled)

    def _resample(self, cells: Cells) -> np.ndarray:
        """Their running totals under each of the Bayesian bootstrap's weightings of the sources."""
        sources = np.unique(self._cells.source)
        factors = np.random.default_rng(0).exponential(size=(_RESAMPLES, len(sources)))[
            :, sources.searchsorted(cells.source)
        ]
        return running(np.concatenate([step_sums(cells, len(self.timeline), each) for each in factors]))

    def _band(self, word_id: int | None) -> np.ndarray:
        peers = self._baseline.panel.peers(len(self.hits), word_id)
        windows = smoothing_windows(self.timeline, peers, np.arange(len(self.timeline)))
        values = similarity(peers, windows, self._reference).clip(0, 1)
        band = np.full((2, len(self.timeline)), np.nan)
        has_enough = np.isfinite(values).sum(axis=0) >= FEWEST_PEERS
        if has_enough.any():
            band[:, has_enough] = np.nanpercentile(values[:, has_enough], BAND_PERCENTILES, axis=0)
        return band
