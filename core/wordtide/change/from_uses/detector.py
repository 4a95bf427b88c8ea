"""Testing, dating and sizing the change of many words, in whatever vectors a subclass gives their uses."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

import numpy as np

from wordtide.change.frequency_peers import peer_quantile
from wordtide.change.from_uses.detection import verdicts
from wordtide.change.from_uses.detection.change_finder import ChangeFinder, EncodedCells, Statistics
from wordtide.change.from_uses.detection.change_points import ChangePoint
from wordtide.change.from_uses.detection.distance import RESAMPLES
from wordtide.change.from_uses.detection.evidence import Evidence
from wordtide.change.from_uses.detection.general_drift import DRIFT_WORDS, general_drift
from wordtide.change.from_uses.detection.interval_search import ENOUGH_SOURCES, Intervals, IntervalSearch
from wordtide.change.from_uses.detection.within_groups import (
    MIX,
    WithinGroupOutcome,
    WithinGroupShifts,
    compare_within,
    judge_within_groups,
    pervasive_column,
)
from wordtide.change.from_uses.explanation.artefacts import AUTHOR, Artefact, ArtefactFinder, artefact_from_form
from wordtide.change.from_uses.explanation.context_summary import ContextSummary
from wordtide.change.from_uses.history import similarity
from wordtide.change.from_uses.ranked_uses import RankedUses
from wordtide.change.from_uses.word_changes import WordChanges
from wordtide.progress import Progress
from wordtide.stats.false_discovery import SIGNIFICANT_Q
from wordtide.stats.permutation import PermutationTest
from wordtide.uses.cell_means import Cells
from wordtide.uses.confounders import are_nested, can_be_held_fixed, find_confounders
from wordtide.uses.index import rows_across_frequencies
from wordtide.uses.sample import Sample
from wordtide.uses.sources import stratified

_MIN_SOURCES_FOR_POWER = 10
"""The sources that the test needs on each side to have power. With fewer, failing it does not lower a score."""


class ChangeDetector(ABC):
    """Finds the change of many words, in three passes through their uses.

    A pilot on some hundred words finds the general drift. Then all words are tested and measured. Last, those that
    moved are examined for artefacts and further change points. The words are taken in batches, each of which fills in
    its own rows of the results, on any thread.
    """

    def __init__(self, uses: RankedUses, statistics: Statistics, seed: int, progress: Progress) -> None:
        self._uses = uses
        self._index = uses.index
        self._timeline = uses.timeline
        self._sources = uses.sources
        self._statistics = statistics
        self.held_fixed: str | None = None
        """The confounder that the test holds fixed without being asked, if any."""
        drifts = self._run_pilot(progress)
        self._finder = ChangeFinder(self._timeline, self._sources, drifts[0], drifts[1], seed, statistics)
        word_ids = self._index.word_ids
        self._test = PermutationTest(word_ids, seed)

        # The results, with a row for each word.
        word_count = len(word_ids)
        self._curve_places = similarity.curve_places(self._timeline)
        self._curves = np.empty((word_count, len(self._curve_places)), np.float32)
        self._distances = np.empty((word_count, RESAMPLES + 1), np.float32)
        self._tested_sources = np.zeros(word_count, np.int64)
        self._smaller_side_sources = np.zeros(word_count, np.int64)
        self._scored = [range(0)] * word_count
        self._points: list[list[ChangePoint]] = [[] for _ in range(word_count)]
        self._summaries = [ContextSummary([], [])] * word_count
        self._within_groups = [WithinGroupOutcome()] * word_count
        self._artefacts = [artefact_from_form(word, uses.names) for word in word_ids.tolist()]

    @abstractmethod
    def _encode(self, rows: list[int], sample: Sample) -> tuple[np.ndarray, EncodedCells]:
        """Return a vector for each use, which is zero where nothing is known of it, and the cells."""

    @abstractmethod
    def _describe(self, rows: list[int], sample: Sample, cells: EncodedCells) -> None:
        """Fill in the curves and the summaries of a batch's words. It is called again if they get further points."""

    def _detect(self, progress: Progress, message: str, with_test: bool) -> tuple[Evidence, WordChanges]:
        """Return the test's outcome and the changes. Without the test, only one change point is sought."""
        measuring, shuffling, examining = progress.split(6, 1 if with_test else 0, 2)
        index = self._index
        test = self._test

        def measure(rows: list[int], sample: Sample) -> None:
            _, cells = self._encode(rows, sample)
            self._measure(rows, sample, cells, with_test)

        index.map(measure, range(len(index.word_ids)), message, measuring)
        p = test.finish(partial(index.map, self._test_again), shuffling)
        evidence = Evidence(self._tested_sources, test.statistic, test.shuffles, test.reached, p)
        return evidence, self._scores_and_verdicts(evidence, examining)

    def _fill_curves(self, rows: list[int], cells: Cells) -> np.ndarray:
        """Fill in the curves of a batch's words, and return the `date_sums` from which they were drawn."""
        timeline = self._timeline
        points = [self._points[row] for row in rows]
        sums = similarity.date_sums(cells, timeline.axis)
        self._curves[rows] = similarity.curves(timeline, sums, self._curve_places, points, self._statistics.distance)
        return sums

    def _trend_and_sparklines(self) -> list[np.ndarray]:
        """Return the curves in the middle of each period, and at the sparkline's places."""
        return np.split(self._curves, [len(self._timeline.periods)], axis=1)

    def _onsets(self) -> np.ndarray:
        """Return the period that holds each word's scored change point, or the group that differs most."""
        timeline = self._timeline
        scored = [points[0].later_steps(timeline) for points in self._points] if timeline.is_dated else self._scored
        return np.asarray(timeline.period_of_step[[each.start for each in scored]])

    def _run_pilot(self, progress: Progress) -> list[np.ndarray]:
        """Return the general drift in both encodings. Stratify the sources if a confounder moves most words."""
        timeline = self._timeline
        sources = self._sources
        self._confounders = find_confounders(timeline, sources) if sources.are_enough else []
        rows = rows_across_frequencies(self._index.word_ids, DRIFT_WORDS)
        batches = self._index.map(self._pilot_batch, rows, "Finding the general drift", progress)
        cells, shifts = zip(*batches, strict=True)

        by_column = self._by_column(shifts)
        holdable = {each.name: each for each in self._confounders if can_be_held_fixed(each, timeline, sources)}
        self.held_fixed = pervasive_column({name: by_column[name] for name in holdable})
        if self.held_fixed is not None:
            held = holdable[self.held_fixed]
            self._sources = stratified(timeline, sources, held)
            self._confounders = [each for each in self._confounders if each is held or not are_nested(each, held)]
        return [general_drift(each, timeline) for each in zip(*cells, strict=True)]

    def _scores_and_verdicts(self, evidence: Evidence, progress: Progress) -> WordChanges:
        """Turn the measured distances into scores and verdicts, and examine the words that moved."""
        counts = self._index.totals
        has_power = self._sources.smaller_side_count >= _MIN_SOURCES_FOR_POWER
        discount = self._finder.discount(self._smaller_side_sources)
        scores = verdicts.score_ranges(self._distances, evidence.q if has_power else np.zeros(1), discount)
        has_enough_sources = (self._smaller_side_sources >= ENOUGH_SOURCES) & self._sources.are_enough
        verdict = verdicts.give_verdicts(scores, evidence, counts, has_enough_sources, self._statistics.min_size)

        threshold = np.maximum(
            peer_quantile(scores.size, counts, verdicts.STANDS_OUT_QUANTILE), self._statistics.min_size
        )
        measured = self._distances[:, 0]
        has_moved = np.isnan(measured) | ((scores.size > threshold) & (measured > 0.01))
        if self.held_fixed:  # the words that only the mix moved have failed the test, and lost their scores
            has_moved |= measured > peer_quantile(np.nan_to_num(measured), counts, verdicts.STANDS_OUT_QUANTILE)
        passes = evidence.q < SIGNIFICANT_Q
        min_further_size = np.where(has_moved & passes & self._timeline.is_dated, threshold, np.inf)
        self._examine(has_moved, passes, min_further_size, progress)
        rests_on_one_source = np.array([each.key == AUTHOR for each in self._artefacts])
        verdict[rests_on_one_source & (verdict == verdicts.MAY_STAND_OUT)] = verdicts.UNKNOWN

        return WordChanges(
            size=scores.size,
            low=scores.low,
            high=scores.high,
            verdict=verdict,
            points=self._points,
            artefacts=self._artefacts,
            summaries=self._summaries,
            within_groups=self._within_groups,
            arrivals=[],
        )

    def _pilot_batch(self, rows: list[int], sample: Sample) -> tuple[EncodedCells, list[WithinGroupShifts]]:
        """Return a batch's cells, and its shifts between the timeline's halves within each confounder's values."""
        vectors, cells = self._encode(rows, sample)
        middle = max(int(np.median(self._sources.step)), 1)
        later = self._timeline.step_of[sample.document] >= middle
        return cells, [compare_within(each, sample, vectors, later, self._sources) for each in self._confounders]

    def _by_column(self, batches: Sequence[list[WithinGroupShifts]]) -> dict[str, WithinGroupShifts]:
        """Return each confounder's shifts, with those of all batches joined."""
        return {
            column.name: WithinGroupShifts(*map(np.concatenate, zip(*shifts, strict=True)))
            for column, shifts in zip(self._confounders, zip(*batches, strict=True), strict=False)
        }

    def _measure(self, rows: list[int], sample: Sample, cells: EncodedCells, with_test: bool) -> None:
        """Fill in the size and the first change point of a batch's words, and start their test."""
        search = self._finder.plan(cells.tested)
        if self._sources.are_enough:
            self._tested_sources[rows] = np.bincount(search.sources.word, minlength=len(rows))
            if with_test:
                self._add_to_test(rows, search)
        else:
            pairs = np.unique(sample.word * len(self._sources) + self._sources.of_document[sample.document])
            self._tested_sources[rows] = np.bincount(pairs // len(self._sources))

        measured = self._finder.measure(cells, search)
        self._distances[rows] = measured.distances
        self._smaller_side_sources[rows] = measured.smaller_side_count
        for word, row in enumerate(rows):
            self._scored[row] = range(measured.scored.start[word], measured.scored.stop[word])
            self._points[row] = measured.points[word : word + 1]
        self._describe(rows, sample, cells)

    def _test_again(self, rows: list[int], sample: Sample) -> None:
        _, cells = self._encode(rows, sample)
        self._add_to_test(rows, self._finder.plan(cells.tested))

    def _add_to_test(self, rows: list[int], search: IntervalSearch) -> None:
        for word, sample in search.permutation_samples().items():
            self._test.add_word(rows[word], sample)

    def _examine(self, moved: np.ndarray, passes: np.ndarray, min_further_size: np.ndarray, progress: Progress) -> None:
        """Examine the words that moved for artefacts, for the mix of texts, and for further change points.

        A further change point must be larger than the word's `min_further_size`.
        """
        timeline = self._timeline
        word_ids = self._index.word_ids
        finder = ArtefactFinder(timeline, self._sources, self._uses.names, self._uses.spellings)

        def examine(rows: list[int], sample: Sample) -> list[WithinGroupShifts]:
            vectors, cells = self._encode(rows, sample)
            step = timeline.step_of[sample.document]
            vectors = vectors - self._finder.measured_drift[step] * vectors.any(axis=1, keepdims=True)
            later = Intervals.of(self._scored[row] for row in rows).contains(sample.word, step)
            for word, (row, word_vectors) in enumerate(zip(rows, np.split(vectors, sample.starts[1:-1]), strict=True)):
                word_sample = sample.of_words(word, word + 1)
                self._artefacts[row] = finder.find(word_ids[row], word_sample, word_vectors, self._scored[row])
            points = [self._points[row] for row in rows]
            min_size = np.where([self._artefacts[row].key == "" for row in rows], min_further_size[rows], np.inf)
            self._finder.add_further_points(cells, word_ids[rows], points, min_size)
            if any(len(each) > 1 for each in points):
                self._describe(rows, sample, cells)
            return [compare_within(each, sample, vectors, later, self._sources) for each in self._confounders]

        rows = [row for row, word in enumerate(word_ids.tolist()) if moved[row] or finder.is_partly_a_name(word)]
        batches = self._index.map(examine, rows, "Telling names and phrases from meanings", progress)
        outcomes = judge_within_groups(self._by_column(batches), passes[rows], self._sources.within)
        for row, within_groups in zip(rows, outcomes, strict=True):
            self._within_groups[row] = within_groups
            if within_groups.outcome == MIX and not self._artefacts[row].key:
                self._artefacts[row] = Artefact(MIX, within_groups.column)
