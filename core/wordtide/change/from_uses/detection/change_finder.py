"""Finding, dating and sizing the changes of a batch of words."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.detection import verdicts
from wordtide.change.from_uses.detection.change_points import (
    MAX_CHANGE_POINTS,
    PASSING,
    SUDDEN,
    ChangePoint,
    date_changes,
)
from wordtide.change.from_uses.detection.distance import Distance, bootstrap_dot_products, distance
from wordtide.change.from_uses.detection.interval_search import Intervals, IntervalSearch
from wordtide.corpus.dates.years import YearRange
from wordtide.tasks import task_seed
from wordtide.uses.cell_means import Cells, run_starts
from wordtide.uses.sources import Sources
from wordtide.uses.timeline import Timeline

_FURTHER_POINT_SHUFFLES = 299
"""A further change point counts only if none of this many shuffles within its interval reaches its statistic."""


class EncodedCells(NamedTuple):
    """The same cells in two encodings."""

    measured: Cells
    """Those on which the size of a change is measured, such as the topic vectors."""
    tested: Cells
    """More sensitive ones, such as those of `residual_vectors`, for the test and the date."""


class Statistics(NamedTuple):
    """How vectors of one kind are compared."""

    distance: Distance
    by_largest: bool
    """Whether the test looks only at the dimension that differs most."""
    min_size: float = -np.inf
    """The size that a change must exceed to be a finding, however small its peers' are."""


OF_MEANING = Statistics(distance, by_largest=False)


class MeasuredChanges(NamedTuple):
    """One change for each word."""

    scored: Intervals
    """The steps that the score sets against the rest."""
    points: list[ChangePoint]
    """Empty among groups without dates."""
    distances: np.ndarray
    """words × (1 + resamples): the distance as measured, and in each resample. NaN where a side has one source."""
    smaller_side_count: np.ndarray
    """The number of sources on the side that has fewer."""


class ChangeFinder:
    """Finds each word's change in the cells of a batch, given the general drift."""

    def __init__(
        self,
        timeline: Timeline,
        sources: Sources,
        measured_drift: np.ndarray,
        tested_drift: np.ndarray,
        seed: int,
        statistics: Statistics = OF_MEANING,
    ) -> None:
        self.measured_drift = measured_drift
        self.tested_drift = tested_drift
        self._timeline = timeline
        self._sources = sources
        self._seed = seed
        self._statistics = statistics

    def plan(self, tested: Cells) -> IntervalSearch:
        """Return the search over each word's candidate intervals."""
        cells = tested.by_source()
        if self._sources.are_enough:
            stratum = self._sources.stratum[cells.source]
            bundle_keys = self._sources.bundle_keys[cells.source]
        else:  # each use then stands in for a source
            stratum = np.zeros(len(cells), np.int64)
            bundle_keys = np.zeros(len(cells))
        search = IntervalSearch.plan(self._timeline, cells, stratum, bundle_keys)
        return replace(search, by_largest=self._statistics.by_largest)

    def measure(self, cells: EncodedCells, search: IntervalSearch) -> MeasuredChanges:
        """Return each word's best change. One with too few sources is cut in the middle, to give it two sides."""
        timeline = self._timeline
        sized = cells.measured
        middle = self._middle_steps(sized)
        fallback = Intervals(middle, np.full_like(middle, len(timeline)) if timeline.is_dated else middle + 1)
        scored = Intervals(*np.where(search.is_possible, search.best(self.tested_drift), fallback))
        points = []
        if timeline.is_dated:
            points = date_changes(timeline, cells.tested.without(self.tested_drift), scored)
            first, last = timeline.years_of(range(len(timeline)))
            for word in np.flatnonzero(~search.is_possible).tolist():
                year = int(timeline.years[middle[word]])
                points[word] = ChangePoint(year, first, last, SUDDEN, year, year)
        if not timeline.has_fixed_periods:
            scored = Intervals.of(point.later_steps(timeline) for point in points)

        later = scored.contains(sized.word, sized.step)
        distances = self._statistics.distance(
            *bootstrap_dot_products(sized.without(self.measured_drift), later, self._seed)
        )
        distances[~search.is_possible] = np.nan
        firsts = run_starts(sized.word, sized.source, later)
        on_each_side = np.bincount((2 * sized.word + later)[firsts], minlength=2 * sized.word_count).reshape(-1, 2)
        return MeasuredChanges(scored, points, distances, on_each_side.min(axis=1))

    def discount(self, smaller_side_count: np.ndarray) -> np.ndarray | float:
        """Return the factor on each distance that corrects for searching all years. Between fixed periods it is 1."""
        if self._timeline.has_fixed_periods:
            return 1
        return verdicts.small_side_discount(smaller_side_count, len(self._sources))

    def add_further_points(
        self, cells: EncodedCells, word_ids: np.ndarray, points: list[list[ChangePoint]], min_size: np.ndarray
    ) -> None:
        """Add to `points` by binary segmentation: the time between them is searched again, with a test of its own.

        A further change must be one that would stand out by itself, with all of its range above `min_size`.
        """
        active_words = np.flatnonzero(np.isfinite(min_size)).tolist()
        for _ in range(MAX_CHANGE_POINTS - 1):
            parts = [(word, interval) for word in active_words for interval in self._intervals_between(points[word])]
            if not parts:
                return
            within = self._cells_within(cells, parts)
            search = self.plan(within.tested)
            measured = self.measure(within, search)
            discount = self.discount(measured.smaller_side_count)
            size, low, *_ = verdicts.score_ranges(measured.distances, q=np.zeros(1), discount=discount)
            samples = search.permutation_samples()
            active_words = []
            for part in np.argsort(-size, kind="stable").tolist():
                word, interval = parts[part]
                if word not in active_words and low[part] > min_size[word]:
                    seed = task_seed(self._seed, int(word_ids[word]), interval.start, interval.stop)
                    if not samples[part].run(_FURTHER_POINT_SHUFFLES, enough_reached=1, seed=seed).reached:
                        points[word].append(measured.points[part])
                        active_words.append(word)

    def _middle_steps(self, cells: Cells) -> np.ndarray:
        """Return the step of each word's middle use, but never the first of the timeline.

        With fixed periods, return the first step of the period whose start divides the uses most evenly.
        """
        uses = cells.by_step(cells.uses, len(self._timeline))
        if not self._timeline.is_dated:
            return uses.argmax(axis=1)  # groups have no middle
        cumulative = uses.cumsum(axis=1)
        if self._timeline.has_fixed_periods:
            cuts = run_starts(self._timeline.period_of_step)[1:]
            return cuts[np.abs(cumulative[:, cuts - 1] - cumulative[:, -1:] / 2).argmin(axis=1)]
        return (cumulative <= cumulative[:, -1:] / 2).sum(axis=1).clip(1, len(self._timeline) - 1)

    def _intervals_between(self, points: list[ChangePoint]) -> list[range]:
        """Return the intervals of steps that lie outside the spans of the points."""
        intervals = []
        start = 0
        for point in sorted(points):
            span = self._timeline.steps_in(YearRange(point.start, point.end))
            intervals.append(range(start, span.start))
            start = span.stop if point.course == PASSING else max(span.stop - 1, span.start)
        return [each for each in (*intervals, range(start, len(self._timeline))) if len(each) > 1]

    def _cells_within(self, cells: EncodedCells, parts: list[tuple[int, range]]) -> EncodedCells:
        """Return the cells of each pair of a word and an interval, with each pair numbered as if it were a word."""
        part_of = np.full((cells.measured.word_count, len(self._timeline)), -1)
        for number, (word, interval) in enumerate(parts):
            part_of[word, interval.start : interval.stop] = number
        part = part_of[cells.measured.word, cells.measured.step]
        rows = np.argsort(part, kind="stable")[np.count_nonzero(part < 0) :]
        return EncodedCells(*(replace(each.take(rows), word_count=len(parts), word=part[rows]) for each in cells))
