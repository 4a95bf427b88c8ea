"""Estimating every word's change of meaning from its uses: the test, the size, the dates, the curve and the summary."""

from dataclasses import replace

import numpy as np

from wordtide.change.from_uses.analysis import Estimates, UseAnalysis
from wordtide.change.from_uses.detection.change_finder import OF_MEANING, EncodedCells
from wordtide.change.from_uses.detector import ChangeDetector
from wordtide.change.from_uses.explanation.arrivals import find_arrivals
from wordtide.change.from_uses.explanation.before_and_after import nearest_sides, whole_sides
from wordtide.change.from_uses.explanation.context_summary import ContextSummariser
from wordtide.change.from_uses.history.peer_panel import PANEL_WORDS, Panel, pool_by_source
from wordtide.change.from_uses.period_means import PeriodMeans, UseSeries, period_means, series_with_noise
from wordtide.change.from_uses.ranked_uses import RankedUses
from wordtide.progress import Progress
from wordtide.uses.encoders.residuals import residual_vectors
from wordtide.uses.encoders.topics import has_known_context
from wordtide.uses.index import rows_across_frequencies
from wordtide.uses.sample import Sample


class ChangeEstimator(ChangeDetector):
    """Estimates change of meaning. Sizes are measured on topic vectors, and residual vectors are tested."""

    def __init__(self, uses: RankedUses, seed: int, progress: Progress, *, with_period_means: bool) -> None:
        super().__init__(uses, OF_MEANING, seed, progress)
        word_ids = uses.index.word_ids
        self._summariser = ContextSummariser(uses.timeline, uses.names.is_function_word)
        self._panel_sums = dict.fromkeys(rows_across_frequencies(word_ids, PANEL_WORDS), np.empty(0))
        self._period_means: dict[int, list[PeriodMeans]] | None = {} if with_period_means else None
        """The means in both encodings, by the first row of each batch."""

    def run(self, progress: Progress, *, with_test: bool) -> Estimates:
        """Estimate every word's change."""
        uses = self._uses
        evidence, changes = self._detect(progress, "Comparing each word's passages", with_test)
        changes = replace(
            changes, arrivals=find_arrivals(uses.source_counts, uses.timeline, uses.names, uses.spellings)
        )
        sums = self._panel_sums
        panel = Panel.of(self._index, list(sums), list(sums.values()), self._finder.measured_drift)
        trend, sparklines = self._trend_and_sparklines()
        series = None
        if self._period_means:
            batches = [means for _, means in sorted(self._period_means.items())]
            series = UseSeries(*map(series_with_noise, zip(*batches, strict=True)))
        analysis = UseAnalysis(uses.encoder, panel, evidence if with_test else None, changes)
        return Estimates(analysis, self._onsets(), trend, sparklines, series, self.held_fixed)

    def _encode(self, rows: list[int], sample: Sample) -> tuple[np.ndarray, EncodedCells]:
        encoder = self._uses.encoder
        counts = encoder.count(sample)
        topics = encoder.encode(sample, counts)
        residuals = residual_vectors(sample, topics, has_known_context(topics), counts, self._uses.adjacent_encoder)
        return topics, EncodedCells(*pool_by_source(sample, self._timeline, self._sources, topics, residuals))

    def _measure(self, rows: list[int], sample: Sample, cells: EncodedCells, with_test: bool) -> None:
        super()._measure(rows, sample, cells, with_test)
        if self._period_means is not None:
            drifts = self._finder.measured_drift, self._finder.tested_drift
            self._period_means[rows[0]] = [
                period_means(each.without(drift), self._timeline.period_of_step)
                for each, drift in zip(cells, drifts, strict=True)
            ]

    def _describe(self, rows: list[int], sample: Sample, cells: EncodedCells) -> None:
        timeline = self._timeline
        points = [self._points[row] for row in rows]
        sums = self._fill_curves(rows, cells.measured.without(self._finder.measured_drift))

        if timeline.is_dated:
            sides = nearest_sides(sample, timeline, points)
        else:
            sides = [whole_sides(timeline, self._scored[row]) for row in rows]
        for row, summary, word_sums in zip(rows, self._summariser.summarise(sample, sides), sums, strict=True):
            self._summaries[row] = summary
            if row in self._panel_sums:
                self._panel_sums[row] = word_sums.copy()
