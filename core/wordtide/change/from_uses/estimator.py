"""Reading every word's uses, for the test, the size and dates of its change, its curve and the line that sums it up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses import baseline, drift, kinds, verdicts
from wordtide.change.from_uses.analysis import UseAnalysis
from wordtide.change.from_uses.arrivals import SourceCounts, find_arrivals
from wordtide.change.from_uses.baseline import Panel, cells_of
from wordtide.change.from_uses.change_points import ChangePoint
from wordtide.change.from_uses.changes import WordChanges
from wordtide.change.from_uses.evidence import Evidence
from wordtide.change.from_uses.kinds import AUTHOR, Kind, KindFinder, kind_at_sight
from wordtide.change.from_uses.lines import Line, LineWriter
from wordtide.change.from_uses.measuring import ChangeFinder, Vectors
from wordtide.change.from_uses.orthography import Orthography
from wordtide.change.from_uses.period_means import PeriodMeans, UseSeries, period_means, series_of
from wordtide.change.from_uses.search import ENOUGH_SOURCES, Stretches
from wordtide.change.from_uses.shift import nearest_sides, whole_sides
from wordtide.change.from_uses.similarity import Totals, date_sums, earliest, similarity, smoothing_windows
from wordtide.change.from_uses.size import RESAMPLES
from wordtide.change.from_uses.spellings import OtherSpellings
from wordtide.change.from_uses.within_groups import (
    MIX,
    WithinGroups,
    WithinShifts,
    compare_within,
    joined,
    judge,
    pervasive_column,
)
from wordtide.change.peers import among_peers
from wordtide.progress import Progress
from wordtide.stats.false_discovery import SOME_Q
from wordtide.stats.permutation import PermutationTest, compile_kernel
from wordtide.tasks import run_tasks
from wordtide.uses.encoders.company import CompanyEncoder, has_company
from wordtide.uses.encoders.departures import departures
from wordtide.uses.encoders.frames import FrameEncoder
from wordtide.uses.index import UseIndex, evenly
from wordtide.uses.mix import are_nested, can_be_held_fixed, shifting_groupings
from wordtide.uses.sample import Sample
from wordtide.uses.sources import Sources, stratified
from wordtide.uses.timeline import Timeline

SPARKLINE_POINTS = 40
_TOO_SLIGHT_TO_EXPLAIN = 0.01
_SOURCES_FOR_A_KEEN_TEST = 10
"""On either side. With fewer, hardly any word can pass, and failing must not count against it."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """What the estimator found. The arrays have a row for each word."""

    analysis: UseAnalysis
    period: np.ndarray
    """The period that holds the scored change point, or the group that differs most."""
    trend: np.ndarray
    """words × periods: the word's curve in the middle of each."""
    sparklines: np.ndarray
    """The same at `sparkline_places`."""
    period_means: UseSeries | None
    held: str | None
    """The column that the test held fixed unasked."""


class _Batch(NamedTuple):
    subjects: np.ndarray
    """The company vector of each use."""
    cells: Vectors


def sparkline_places(timeline: Timeline) -> np.ndarray:
    """Places on the timeline's axis at even distances in time, as far as there is text."""
    positions = timeline.axis.positions
    if len(positions) <= SPARKLINE_POINTS:
        return np.arange(len(positions))
    return np.unique(positions.searchsorted(np.linspace(positions[0], positions[-1], SPARKLINE_POINTS)))


class ChangeEstimator:
    """Its arrays and lists have a row for each word. Batches of words fill in their own rows, on any thread."""

    def __init__(
        self, timeline: Timeline, sources: Sources, word_ids: np.ndarray, seed: int, progress: Progress
    ) -> None:
        """Prepare all that the words share."""
        self._timeline = timeline
        self._sources = sources
        corpus = timeline.corpus
        learning, drifting = progress.split(5, 1)

        def learn_company() -> None:
            self._encoder = CompanyEncoder.of(corpus)

        def index_uses() -> None:
            self._index = UseIndex(timeline, word_ids)

        def count_words() -> None:
            self._orthography = Orthography(timeline)
            self._frames = FrameEncoder(corpus)
            self._source_counts = SourceCounts.count(timeline, sources)

        _side_by_side(
            [learn_company, compile_kernel, index_uses, count_words], "Learning which contexts are alike", learning
        )
        self._spellings = OtherSpellings(corpus, self._encoder.table, self._source_counts.counts)
        self._line_writer = LineWriter(timeline, self._orthography.is_function_word)
        some = evenly(word_ids, drift.MOST_WORDS)
        self._columns = shifting_groupings(timeline, sources) if sources.are_enough else []
        cells, shifts = zip(*self._index.map(self._survey, some, "Finding the general drift", drifting), strict=True)
        subject_drift, departure_drift = (drift.general_drift(each, timeline) for each in zip(*cells, strict=True))
        by_column = self._by_column(shifts)
        holdable = [each.name for each in self._columns if can_be_held_fixed(each, timeline, sources)]
        self._held = pervasive_column({name: by_column[name] for name in holdable})
        for column in (each for each in self._columns if each.name == self._held):
            self._sources = stratified(timeline, sources, column)
            self._columns = [each for each in self._columns if each is column or not are_nested(each, column)]
        self._finder = ChangeFinder(timeline, self._sources, subject_drift, departure_drift, seed)
        self._test = PermutationTest(word_ids, seed)

        words = len(word_ids)
        middles = [own[len(own) // 2] for own in map(timeline.steps_of_period, range(len(timeline.periods)))]
        self._curve_places = np.append(timeline.axis.place_of_step[middles], sparkline_places(timeline))
        self._curves = np.empty((words, len(self._curve_places)), np.float32)
        self._distances = np.empty((words, RESAMPLES + 1), np.float32)
        self._tested_sources = np.zeros(words, np.int64)
        self._sources_a_side = np.zeros(words, np.int64)
        self._scored = [range(0)] * words
        self._points: list[list[ChangePoint]] = [[] for _ in range(words)]
        self._lines = [Line([], [])] * words
        self._within_groups = [WithinGroups()] * words
        self._kinds = [kind_at_sight(word, self._orthography) for word in word_ids.tolist()]
        self._panel_sums = dict.fromkeys(evenly(word_ids, baseline.PANEL_WORDS), np.empty(0))

    def run(self, tests: bool, with_period_means: bool, progress: Progress) -> Estimates:
        """Estimate every word's change. Without `tests` nothing is shuffled, and only one change point is sought."""
        measuring, shuffling, examining = progress.split(6, 1 if tests else 0, 2)
        index, timeline, test = self._index, self._timeline, self._test

        def measure(rows: list[int], sample: Sample) -> list[PeriodMeans]:
            cells = self._read(sample).cells
            self._measure(rows, sample, cells, tests)
            drifts = self._finder.subject_drift, self._finder.departure_drift
            pairs = zip(cells, drifts, strict=True) if with_period_means else ()
            return [period_means(own.without(general), timeline.period_of_step) for own, general in pairs]

        means = index.map(measure, range(len(index.word_ids)), "Comparing each word's passages", measuring)
        p = test.finish(lambda *job: index.map(self._test_again, *job), shuffling)
        evidence = Evidence(self._tested_sources, test.statistic, test.shuffles, test.reached, p)

        can_pass = self._sources.on_the_smaller_side >= _SOURCES_FOR_A_KEEN_TEST
        discount = self._finder.discount(self._sources_a_side)
        scored = verdicts.scores(self._distances, evidence.q if can_pass else np.zeros(1), discount)
        size, low, high, _ = scored
        is_sure = (self._sources_a_side >= ENOUGH_SOURCES) & self._sources.are_enough
        passes = evidence.q < SOME_Q
        verdict = verdicts.verdicts(scored, evidence, index.totals, is_sure)

        bar = among_peers(size, index.totals, verdicts.BAR)
        measured = self._distances[:, 0]
        moved = np.isnan(measured) | (size > bar) & (measured > _TOO_SLIGHT_TO_EXPLAIN)
        if self._held:  # the words that only the mix moved have failed the test, and lost their scores
            moved |= measured > among_peers(np.nan_to_num(measured), index.totals, verdicts.BAR)
        self._examine(moved, passes, np.where(moved & passes & timeline.is_dated, bar, np.inf), examining)
        rests_on_one_source = np.array([kind.key == AUTHOR for kind in self._kinds])
        verdict[rests_on_one_source & (verdict == verdicts.MAY_STAND_OUT)] = verdicts.UNKNOWN

        arrivals = find_arrivals(self._source_counts, timeline, self._orthography, self._spellings)
        lists = self._points, self._kinds, self._lines, self._within_groups
        changes = WordChanges(size, low, high, verdict, *lists, arrivals)
        panel = Panel.of(index, list(self._panel_sums), list(self._panel_sums.values()), self._finder.subject_drift)
        stretches = [own[0].stretch(timeline) for own in self._points] if timeline.is_dated else self._scored
        trend, sparklines = np.split(self._curves, [len(timeline.periods)], axis=1)
        return Estimates(
            UseAnalysis(self._encoder, panel, evidence if tests else None, changes),
            timeline.period_of_step[[each.start for each in stretches]],
            trend,
            sparklines,
            UseSeries(*map(series_of, zip(*means, strict=True))) if with_period_means else None,
            self._held,
        )

    def _read(self, sample: Sample) -> _Batch:
        counts = self._encoder.count(sample)
        subjects = self._encoder.encode(sample, counts)
        departed = departures(sample, subjects, has_company(subjects), counts, self._frames)
        return _Batch(subjects, Vectors(*cells_of(sample, self._timeline, self._sources, subjects, departed)))

    def _survey(self, _: list[int], sample: Sample) -> tuple[Vectors, list[WithinShifts]]:
        """A batch's cells, and its shifts within each column's values between the two halves of the timeline."""
        subjects, cells = self._read(sample)
        middle = max(int(np.median(self._sources.step)), 1)
        later = self._timeline.step_of[sample.document] >= middle
        return cells, [compare_within(each, sample, subjects, later, self._sources) for each in self._columns]

    def _by_column(self, batches: Sequence[list[WithinShifts]]) -> dict[str, WithinShifts]:
        return {each.name: joined(own) for each, own in zip(self._columns, zip(*batches, strict=True), strict=False)}

    def _measure(self, rows: list[int], sample: Sample, cells: Vectors, tests: bool) -> None:
        search = self._finder.plan(cells.departures)
        if self._sources.are_enough:
            self._tested_sources[rows] = np.bincount(search.sources.word, minlength=len(rows))
            for word, comparison in search.comparisons().items() if tests else ():
                self._test.add_word(rows[word], comparison)
        else:
            pairs = np.unique(sample.word * len(self._sources) + self._sources.of_document[sample.document])
            self._tested_sources[rows] = np.bincount(pairs // len(self._sources))

        found = self._finder.measure(cells, search)
        self._distances[rows] = found.distances
        self._sources_a_side[rows] = found.sources
        for word, row in enumerate(rows):
            self._scored[row] = range(found.scored.start[word], found.scored.stop[word])
            self._points[row] = found.points[word : word + 1]
        self._describe(rows, sample, cells)

    def _test_again(self, rows: list[int], sample: Sample) -> None:
        for word, comparison in self._finder.plan(self._read(sample).cells.departures).comparisons().items():
            self._test.add_word(rows[word], comparison)

    def _describe(self, rows: list[int], sample: Sample, cells: Vectors) -> None:
        """Fill in the words' curves and lines, which follow from their change points."""
        timeline = self._timeline
        points = [self._points[row] for row in rows]
        sums = date_sums(cells.subjects.without(self._finder.subject_drift), timeline.axis)
        totals = Totals(sums, timeline.axis)
        windows = smoothing_windows(timeline, totals, self._curve_places, points)
        reference = earliest(timeline, totals, points) if timeline.is_dated else None
        self._curves[rows] = similarity(totals, windows, reference).clip(0, 1)

        if timeline.is_dated:
            sides = nearest_sides(sample, timeline, points)
        else:
            sides = [whole_sides(timeline, self._scored[row]) for row in rows]
        for row, line, own in zip(rows, self._line_writer.lines(sample, sides), sums, strict=True):
            self._lines[row] = line
            if row in self._panel_sums:
                self._panel_sums[row] = own.copy()

    def _examine(self, moved: np.ndarray, passes: np.ndarray, least_further: np.ndarray, progress: Progress) -> None:
        """A second look at the words that moved, for their kind, the mix of texts and further change points.

        A further one must have the size `least_further`.
        """
        timeline, word_ids = self._timeline, self._index.word_ids
        finder = KindFinder(timeline, self._sources, self._orthography, self._spellings)

        def examine(rows: list[int], sample: Sample) -> list[WithinShifts]:
            subjects, cells = self._read(sample)
            general = self._finder.subject_drift[timeline.step_of[sample.document]] * has_company(subjects)[:, None]
            vectors = subjects - general
            scored = Stretches(*np.array([(self._scored[row].start, self._scored[row].stop) for row in rows]).T)
            later = scored.hold(sample.word, timeline.step_of[sample.document])
            for word, own in enumerate(np.split(vectors, sample.starts[1:-1])):
                row = rows[word]
                self._kinds[row] = finder.kind_of(
                    word_ids[row], sample.of_words(word, word + 1), own, self._scored[row]
                )
            points = [self._points[row] for row in rows]
            least = np.where([self._kinds[row].key == "" for row in rows], least_further[rows], np.inf)
            self._finder.add_further_points(cells, word_ids[rows], points, least)
            if any(len(each) > 1 for each in points):
                self._describe(rows, sample, cells)
            return [compare_within(each, sample, vectors, later, self._sources) for each in self._columns]

        rows = [row for row, word in enumerate(word_ids.tolist()) if moved[row] or finder.is_in_doubt(word)]
        batches = self._index.map(examine, rows, "Telling names and phrases from meanings", progress)
        outcomes = judge(self._by_column(batches), passes[rows], self._sources.within)
        for row, found in zip(rows, outcomes, strict=True):
            self._within_groups[row] = found
            if found.outcome == MIX and not self._kinds[row].key:
                self._kinds[row] = Kind(kinds.MIX, found.column)


def _side_by_side(jobs: Sequence[Callable[[], None]], message: str, progress: Progress) -> None:
    def run(number: int, progress: Progress) -> None:
        progress.update(0, message)
        jobs[number]()
        progress.update(1)

    run_tasks(run, [1] * len(jobs), None, progress)
