"""Estimating every word's change of grammar, with the test and the guards that serve for change of meaning."""

from dataclasses import replace

import numpy as np

from wordtide.change.from_uses.analysis import Estimates, UseAnalysis
from wordtide.change.from_uses.detection.change_finder import EncodedCells, Statistics
from wordtide.change.from_uses.detection.interval_search import Intervals
from wordtide.change.from_uses.detector import ChangeDetector
from wordtide.change.from_uses.explanation.context_summary import ContextSummary
from wordtide.change.from_uses.grammar.class_drift import ClassDrift
from wordtide.change.from_uses.history.peer_panel import pool_by_source
from wordtide.change.from_uses.ranked_uses import RankedUses
from wordtide.progress import Progress
from wordtide.stats.permutation import MAX_DIMENSIONS
from wordtide.uses.cell_means import Cells, sum_by
from wordtide.uses.encoders.grammar import GrammarEncoder, Indicator
from wordtide.uses.sample import Sample

_VARIANCE_FLOOR = 0.1
"""It keeps an indicator that one source alone has from passing for a change."""
_CONSTRUCTION_WEIGHT = 0.8
"""The factor on a construction in the test, since there are many more of those than of inflections."""
_MIN_SIZE = 0.05
"""No word follows its class exactly, so a shift in fewer than a twentieth of the uses is no finding."""
_MAX_NAMED = 3
_MIN_NAMED_SHARE = 0.5
"""An indicator is named if its shift is at least this share of the word's largest."""
_MIN_NAMED_SHIFT = 0.02


def grammar_distance(within_before: np.ndarray, within_after: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Return the Euclidean distance between two sides' means, over √2, from the same products as `distance` takes.

    If a tenth of the uses move from one case to another, it is 0.1. An estimate of the square below 0 keeps its sign.
    """
    half_square = (within_before + within_after) / 2 - across
    return np.asarray(np.sign(half_square) * np.sqrt(np.abs(half_square)))


def _largest(shifts: np.ndarray, min_shift: float) -> list[int]:
    """Return the columns of the few largest shifts."""
    return [each for each in np.argsort(-shifts, kind="stable")[:_MAX_NAMED].tolist() if shifts[each] >= min_shift]


class GrammarEstimator(ChangeDetector):
    """Estimates change of grammar. A use's vector is its indicators, less what its class and its source predict."""

    def __init__(self, uses: RankedUses, feature_set: str, seed: int, progress: Progress) -> None:
        fitting, piloting = progress.split(2, 1)
        self._encoder = GrammarEncoder(uses.timeline.corpus, feature_set)
        self._class_drift = ClassDrift(uses, self._encoder, fitting)
        super().__init__(uses, Statistics(grammar_distance, by_largest=True, min_size=_MIN_SIZE), seed, piloting)
        word_count = len(uses.index.word_ids)
        self._indicators: list[list[Indicator]] = [[] for _ in range(word_count)]

    def run(self, progress: Progress, *, with_test: bool) -> Estimates:
        """Estimate every word's change."""
        evidence, changes = self._detect(progress, "Comparing each word's grammar", with_test)
        onsets = self._onsets()
        groups = [] if self._timeline.is_dated else onsets.tolist()
        changes = replace(changes, indicators=self._indicators, groups=groups)
        analysis = UseAnalysis(None, None, evidence if with_test else None, changes)
        trend, sparklines = self._trend_and_sparklines()
        return Estimates(analysis, onsets, trend, sparklines, None, self.held_fixed)

    def _encode(self, rows: list[int], sample: Sample) -> tuple[np.ndarray, EncodedCells]:
        residuals = self._class_drift.residuals(rows, sample, *self._encoder.encode(sample.hits.starts))
        [cells] = pool_by_source(sample, self._timeline, self._sources, residuals)
        return residuals, EncodedCells(cells, self._standardised(cells))

    def _describe(self, rows: list[int], sample: Sample, cells: EncodedCells) -> None:
        """Fill in the curves and name what shifted. A size is cut back to the shift that the word itself shows.

        Otherwise a word that merely stood still while its class moved would be said to have changed.
        """
        self._fill_curves(rows, cells.measured)

        shifts = self._shifts(rows, sample, cells.measured)
        own_size = np.sqrt((shifts**2).sum(axis=1, keepdims=True) / 2)
        self._distances[rows] -= np.maximum(self._distances[rows, :1] - own_size, 0)
        indicators = self._encoder.indicators
        for row, shift in zip(rows, shifts, strict=True):
            min_shift = max(_MIN_NAMED_SHARE * np.abs(shift).max(), _MIN_NAMED_SHIFT)
            lost, gained = (_largest(sign * shift, min_shift) for sign in (-1, 1))
            self._summaries[row] = ContextSummary(*([indicators[n].name for n in side] for side in (lost, gained)))
            # Of two equal shifts, such as active and middle, the gain is named first.
            named = sorted(gained + lost, key=lambda column: -round(abs(shift[column]), 2))
            self._indicators[row] = [indicators[column] for column in named]

    def _shifts(self, rows: list[int], sample: Sample, cells: Cells) -> np.ndarray:
        """Return words × indicators: the shift in each share, as far as the counts and the residuals agree on it.

        A word has none if it shows less than a third of its residuals' shift itself, since the rest is its class's.
        """
        scored = Intervals.of(self._scored[row] for row in rows)
        side = 2 * cells.word + scored.contains(cells.word, cells.step)
        weights = cells.source_weights()
        means = sum_by(cells.means, weights / np.bincount(side, weights)[side], side, 2 * len(rows))
        of_residuals = means[1::2] - means[::2]

        side = 2 * sample.word + scored.contains(sample.word, self._timeline.step_of[sample.document])
        masks = self._encoder.encode(sample.hits.starts)
        holding, known = (sum_by(each.astype(np.float32), np.ones(len(side)), side, 2 * len(rows)) for each in masks)
        shares = holding / np.maximum(known, 1)
        of_counts = (shares[1::2] - shares[::2]) * (known[1::2] * known[::2] > 0)
        smaller = np.where(np.abs(of_counts) < np.abs(of_residuals), of_counts, of_residuals)
        shifts = np.where(of_counts * of_residuals > 0, smaller, 0)
        is_its_own = 3 * np.abs(shifts).max(axis=1) > np.abs(of_residuals).max(axis=1)
        return np.asarray(shifts * is_its_own[:, None])

    def _standardised(self, cells: Cells) -> Cells:
        """Return the cells with each indicator divided by its scatter between the word's sources.

        So one that goes with an author's subject counts for less. Each word keeps as many indicators as the test can
        take: those that scatter most. No date is looked at.
        """
        weights = cells.uses / cells.by_word(np.ones(len(cells)))[cells.word]
        variance = sum_by(cells.means**2, weights, cells.word, cells.word_count)
        is_inflection = [each.is_inflection for each in self._encoder.indicators]
        factors = np.where(is_inflection, 1, _CONSTRUCTION_WEIGHT) / np.sqrt(variance + _VARIANCE_FLOOR)
        kept = np.argsort(-variance, axis=1, kind="stable")[:, :MAX_DIMENSIONS]
        standardised = cells.means * factors.astype(np.float32)[cells.word]
        return replace(cells, means=np.take_along_axis(standardised, kept[cells.word], axis=1))
