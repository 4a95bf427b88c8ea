"""Finding, dating and sizing the changes of a batch of words."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses import verdicts
from wordtide.change.from_uses.change_points import MOST_CHANGE_POINTS, PASSING, SUDDEN, ChangePoint, date_changes
from wordtide.change.from_uses.search import Search, Stretches
from wordtide.change.from_uses.size import bootstrap_distances
from wordtide.corpus.dates.years import YearRange
from wordtide.tasks import task_seed
from wordtide.uses.sources import Sources
from wordtide.uses.sums import Cells, run_starts
from wordtide.uses.timeline import Timeline

FURTHER_POINT_SHUFFLES = 299
"""A further change point counts if none of so many shuffles of its own stretch of time does as well."""


class Vectors(NamedTuple):
    """The same cells in two encodings."""

    subjects: Cells
    departures: Cells


class Measured(NamedTuple):
    """One change for each word."""

    scored: Stretches
    """The steps that the score sets against the rest."""
    points: list[ChangePoint]
    """Empty among groups without dates."""
    distances: np.ndarray
    """As measured, and then in each resample. NaN where a side has a single source."""
    sources: np.ndarray
    """On the side that has fewer."""


class ChangeFinder:
    def __init__(
        self, timeline: Timeline, sources: Sources, subject_drift: np.ndarray, departure_drift: np.ndarray, seed: int
    ) -> None:
        self.subject_drift = subject_drift
        self.departure_drift = departure_drift
        self._timeline = timeline
        self._sources = sources
        self._seed = seed

    def plan(self, departures: Cells) -> Search:
        """The search for each word."""
        sources = departures.by_source()
        if self._sources.are_enough:
            return Search.plan(
                self._timeline, sources, self._sources.stratum[sources.source], self._sources.lots[sources.source]
            )
        return Search.plan(self._timeline, sources, np.zeros(len(sources), np.int64), np.zeros(len(sources)))

    def measure(self, cells: Vectors, search: Search) -> Measured:
        """Each word's best change. One with too few sources is parted in the middle, to give it passages."""
        timeline, subjects = self._timeline, cells.subjects
        middle = self._middles(subjects)
        fallback = Stretches(middle, np.full_like(middle, len(timeline)) if timeline.is_dated else middle + 1)
        scored = Stretches(*np.where(search.is_possible, search.best(self.departure_drift), fallback))
        points = []
        if timeline.is_dated:
            points = date_changes(timeline, cells.departures.without(self.departure_drift), scored)
            first, last = timeline.years_of(range(len(timeline)))
            for word in np.flatnonzero(~search.is_possible).tolist():
                year = int(timeline.years[middle[word]])
                points[word] = ChangePoint(year, first, last, SUDDEN, year, year)
        if not timeline.is_limited:
            stretches = [point.stretch(timeline) for point in points]
            scored = Stretches(*np.array([(each.start, each.stop) for each in stretches]).T)

        later = scored.hold(subjects.word, subjects.step)
        distances = bootstrap_distances(subjects.without(self.subject_drift), later, self._seed)
        distances[~search.is_possible] = np.nan
        firsts = run_starts(subjects.word, subjects.source, later)
        on_each_side = np.bincount((2 * subjects.word + later)[firsts], minlength=2 * subjects.words).reshape(-1, 2)
        return Measured(scored, points, distances, on_each_side.min(axis=1))

    def discount(self, on_smaller_side: np.ndarray) -> np.ndarray | float:
        """The factor on each word's distance for the freedom of the search, which has none between given periods."""
        return 1 if self._timeline.is_limited else verdicts.small_side_discount(on_smaller_side, len(self._sources))

    def add_further_points(
        self, cells: Vectors, word_ids: np.ndarray, points: list[list[ChangePoint]], least_size: np.ndarray
    ) -> None:
        """Binary segmentation: the time between each word's `points` is searched again, with a test of its own.

        A further change must be one that would stand out by itself, with all of its range above `least_size`.
        """
        searched = np.flatnonzero(np.isfinite(least_size)).tolist()
        for _ in range(MOST_CHANGE_POINTS - 1):
            parts = [(word, stretch) for word in searched for stretch in self._between(points[word])]
            if not parts:
                return
            within = self._within(cells, parts)
            search = self.plan(within.departures)
            found = self.measure(within, search)
            size, low, *_ = verdicts.scores(found.distances, np.zeros(1), self.discount(found.sources))
            comparisons = search.comparisons()
            searched = []
            for part in np.argsort(-size, kind="stable").tolist():
                word, stretch = parts[part]
                if word not in searched and low[part] > least_size[word]:
                    seed = task_seed(self._seed, int(word_ids[word]), stretch.start, stretch.stop)
                    if not comparisons[part].run(FURTHER_POINT_SHUFFLES, 1, seed).reached:
                        points[word].append(found.points[part])
                        searched.append(word)

    def _middles(self, cells: Cells) -> np.ndarray:
        """The step of each word's middle use, but never the first of the timeline.

        Where the score may cut only between periods, it opens the period that parts the uses most evenly.
        """
        uses = cells.by_step(cells.uses, len(self._timeline))
        if not self._timeline.is_dated:
            return np.asarray(uses.argmax(axis=1))  # groups have no middle
        passed = uses.cumsum(axis=1)
        if self._timeline.is_limited:
            cuts = run_starts(self._timeline.period_of_step)[1:]
            return np.asarray(cuts[np.abs(passed[:, cuts - 1] - passed[:, -1:] / 2).argmin(axis=1)])
        return np.asarray((passed <= passed[:, -1:] / 2).sum(axis=1).clip(1, len(self._timeline) - 1))

    def _between(self, points: list[ChangePoint]) -> list[range]:
        """The stretches of steps that lie outside the spans of the points."""
        stretches = []
        start = 0
        for point in sorted(points):
            span = self._timeline.steps_in(YearRange(point.start, point.end))
            stretches.append(range(start, span.start))
            start = span.stop if point.course == PASSING else max(span.stop - 1, span.start)
        return [each for each in (*stretches, range(start, len(self._timeline))) if len(each) > 1]

    def _within(self, cells: Vectors, parts: list[tuple[int, range]]) -> Vectors:
        """The cells of each pair of a word and a stretch, as those of a word of its own."""
        part_of = np.full((cells.subjects.words, len(self._timeline)), -1)
        for number, (word, stretch) in enumerate(parts):
            part_of[word, stretch.start : stretch.stop] = number
        part = part_of[cells.subjects.word, cells.subjects.step]
        rows = np.argsort(part, kind="stable")[np.count_nonzero(part < 0) :]
        return Vectors(*(replace(each.take(rows), words=len(parts), word=part[rows]) for each in cells))
