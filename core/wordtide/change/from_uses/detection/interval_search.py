"""The search for the interval of time, or the group, in which a word's uses differ most from the rest.

Each source gets a label: its period, its group or its bin of time. A candidate is an interval of labels: a lasting
change if it runs to the end, and else an episode. A bundle is a few sources with one label, shuffled as one row.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from wordtide.stats.permutation import PermutationDesign, PermutationSample, pack_rows
from wordtide.uses.cell_means import Cells, centred, run_numbers, run_starts, sum_by
from wordtide.uses.timeline import Timeline

_MIN_SOURCES = 2
"""The fewest sources on either side of a change point. With one, an author's habit cannot be told from a time's."""
ENOUGH_SOURCES = 5
"""The sources that a side should have. Smaller sides scatter so widely that they would drown the other candidates."""
_TIME_BINS = 20
"""The number of bins of time. Each holds an equal number of the word's sources."""
_EPISODE_DISCOUNT = 0.75
"""The factor on an episode's statistic in the test, since there are many more episodes than lasting changes."""
_DISCOUNT_IN_CHOOSING = 0.9
"""The milder factor in choosing a word's change. The test's own would call most clear episodes lasting."""
_MAX_SHUFFLED_ROWS = 240
"""The most rows that a word's test should shuffle. Beyond that, sources with one label are bundled, to save time."""
_MIN_EPISODE_SHARE = 0.07
_MIN_RETURN_SHARE = 0.6
"""The share of the way that a word must come back for its change to count as an episode."""
_MAX_VARIANCE_RATIO = 4


class Intervals(NamedTuple):
    """An interval of steps for each word, from `start` up to `stop`. A lasting change runs to the timeline's end."""

    start: np.ndarray
    stop: np.ndarray

    @staticmethod
    def of(ranges: Iterable[range]) -> Intervals:
        """Return the intervals of some ranges."""
        return Intervals(*np.array([(each.start, each.stop) for each in ranges]).T)

    def contains(self, word: np.ndarray, step: np.ndarray) -> np.ndarray:
        """Return a mask of the steps that lie in their word's interval."""
        return (step >= self.start[word]) & (step < self.stop[word])


@dataclass(frozen=True, eq=False)
class IntervalSearch:
    """The candidate intervals of some words. The bins of time differ from word to word."""

    timeline: Timeline
    sources: Cells
    """A cell for each source that takes part."""
    stratum: np.ndarray
    """Each source's stratum."""
    bundle: np.ndarray
    """The row in which each source is shuffled, or −1 for one that is left over."""
    label_of_step: np.ndarray
    """words × steps."""
    intervals: np.ndarray
    """Each candidate's first label, and the one after its last. The lasting changes come first."""
    scale: np.ndarray
    """words × intervals: the factor on each statistic; 0 where an interval has too few of the word's sources."""
    by_largest: bool = False
    """As in `PermutationDesign`."""

    @staticmethod
    def plan(timeline: Timeline, sources: Cells, stratum: np.ndarray, bundle_keys: np.ndarray) -> IntervalSearch:
        """Return the search, given a cell for each source, its stratum, and a random number from 0 to 1 for it."""
        dates = timeline.period_of_step if timeline.has_fixed_periods else np.arange(len(timeline))
        if stratum.any():
            is_mixed = _in_mixed_strata(dates[sources.step], run_numbers(sources.word, stratum))
            sources = sources.take(is_mixed)
            stratum = stratum[is_mixed]
            bundle_keys = bundle_keys[is_mixed]
        per_step = sources.by_step(np.ones(len(sources)), len(timeline))
        if timeline.has_fixed_periods or len(timeline) <= _TIME_BINS:
            label_count = int(dates[-1]) + 1
            label_of_step = np.broadcast_to(dates, per_step.shape)
        else:
            label_count = _TIME_BINS
            middles = (per_step.cumsum(axis=1) - per_step / 2) / (per_step.sum(axis=1, keepdims=True) + 1e-6)
            label_of_step = (middles * _TIME_BINS).astype(np.int64)
        keys = sources.word * label_count + label_of_step[sources.word, sources.step]
        sizes = np.bincount(keys, minlength=sources.word_count * label_count).reshape(-1, label_count)
        bundle = np.arange(len(sources)) if stratum.any() else _bundles(keys, bundle_keys, sizes)
        intervals, scale = _candidates(sizes, timeline)
        if stratum.any():
            scale = scale * _variance_ratios(sources, stratum, keys % label_count, intervals)
        return IntervalSearch(timeline, sources, stratum, bundle, label_of_step, intervals, scale)

    @property
    def is_possible(self) -> np.ndarray:
        """A mask of the words that have any candidate."""
        return np.asarray(self.scale.any(axis=1))

    def permutation_samples(self, drift: np.ndarray | None = None) -> dict[int, PermutationSample]:
        """Return the test's data for each word that has a candidate, with any `drift` taken off.

        A source weighs as the square root of its uses.
        """
        sources = self.sources if drift is None else self.sources.without(drift)
        weights = np.sqrt(sources.uses) * (self.bundle >= 0)
        bundle = self.bundle.clip(0)
        mass = np.bincount(bundle, weights)
        means = sum_by(sources.means, weights / mass[bundle], bundle, len(mass))
        a_member = np.empty(len(mass), np.int64)
        a_member[bundle[self.bundle >= 0]] = np.flatnonzero(self.bundle >= 0)
        row_word = sources.word[a_member]
        stratum = self.stratum[a_member]
        rows = pack_rows(centred(means, mass, run_numbers(row_word, stratum)), mass, row_word)
        labels = self.label_of_step[row_word, sources.step[a_member]]
        starts = row_word.searchsorted(np.arange(sources.word_count + 1)).tolist()
        samples = {}
        for word in np.flatnonzero(self.is_possible).tolist():
            part = slice(starts[word], starts[word + 1])
            allowed = self.scale[word] > 0
            scale = self.scale[word, allowed]
            design = PermutationDesign(labels[part], stratum[part], self.intervals[allowed], scale, self.by_largest)
            samples[word] = PermutationSample(design, rows[part])
        return samples

    def best(self, drift: np.ndarray) -> Intervals:
        """Return each word's candidate with the largest statistic once `drift` is taken off; empty if it has none."""
        best_labels = np.zeros((self.sources.word_count, 2), np.int64)
        label_count = self.intervals[:, 1].max(initial=0)
        for word, sample in self.permutation_samples(drift).items():
            intervals = sample.design.intervals
            statistics = sample.run().statistics
            is_episode = (intervals[:, 1] < label_count) & self.timeline.is_dated
            statistics[is_episode] *= _DISCOUNT_IN_CHOOSING / _EPISODE_DISCOUNT
            best_labels[word] = intervals[statistics.argmax()]
            first, end = best_labels[word]
            if self.timeline.is_dated and end < label_count and not _returns_to_earlier_use(sample, first, end):
                best_labels[word] = intervals[statistics[intervals[:, 1] == label_count].argmax()]
        start = (self.label_of_step < best_labels[:, :1]).sum(axis=1)
        stop = (self.label_of_step < best_labels[:, 1:]).sum(axis=1)
        return Intervals(start, stop)


def _returns_to_earlier_use(sample: PermutationSample, first: int, end: int) -> bool:
    """Return whether the uses after an interval are like those before it. If not, the word has moved on."""
    labels = sample.design.labels
    sums = np.array([labels < first, (labels >= first) & (labels < end), labels >= end], np.float32) @ sample.rows
    before, inside, after = sums[:, :-2] / sums[:, -2, None]  # column −2 is the weight
    from_before = inside - before
    from_after = inside - after
    return bool(from_before @ from_after >= _MIN_RETURN_SHARE * max(from_before @ from_before, from_after @ from_after))


def _bundles(keys: np.ndarray, bundle_keys: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return each source's bundle, or −1. `keys` are the sources' flat indices into `sizes`, which is words × labels.

    A word's bundles are drawn at random and are all of one size, so that they can be exchanged as the sources could.
    """
    smallest_label = np.where(sizes > 0, sizes, sizes.max(initial=0)).min(axis=1)
    bundle_size = np.minimum(-(-sizes.sum(axis=1) // _MAX_SHUFFLED_ROWS), smallest_label // ENOUGH_SOURCES).clip(1)
    per_label = (sizes // bundle_size[:, None]).ravel()
    order = np.argsort(keys + bundle_keys, kind="stable")
    nth = np.empty(len(keys), np.int64)
    nth[order] = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
    nth //= bundle_size[keys // sizes.shape[1]]
    return np.where(nth < per_label[keys], (per_label.cumsum() - per_label)[keys] + nth, -1)


def _variance_ratios(sources: Cells, stratum: np.ndarray, label: np.ndarray, intervals: np.ndarray) -> np.ndarray:
    """Return words × intervals: the variance of a sum under free shuffles, over that under shuffles within strata.

    Without this factor, the cuts that most confound the strata with time would count for least.
    """
    group = run_numbers(sources.word, stratum)
    row_word = sources.word[run_starts(group)]
    columns = int(intervals.max()) + 1
    counts = np.bincount(group * columns + label + 1, minlength=len(row_word) * columns)
    cumulative = counts.reshape(-1, columns).cumsum(axis=1)
    inside = (cumulative[:, intervals[:, 1]] - cumulative[:, intervals[:, 0]]).astype(np.float32)
    size = cumulative[:, -1:].astype(np.float32)

    def by_word(rows: np.ndarray) -> np.ndarray:
        return sum_by(rows, np.ones(len(row_word)), row_word, sources.word_count)

    free = by_word(inside) * (1 - by_word(inside) / by_word(size).clip(1))
    within_strata = by_word(inside * (1 - inside / size))
    return np.asarray((free / within_strata.clip(1e-6)).clip(1, _MAX_VARIANCE_RATIO), float)


def _in_mixed_strata(date: np.ndarray, stratum: np.ndarray) -> np.ndarray:
    """Return a mask of the rows of the strata that have more than one date. The others say nothing about time."""
    starts = run_starts(stratum)
    return (np.minimum.reduceat(date, starts) < np.maximum.reduceat(date, starts))[stratum]


def _candidates(sizes: np.ndarray, timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """Return the intervals, and their scales for each word. `sizes` counts each word's sources under each label.

    If none has ENOUGH_SOURCES on both sides, the most even one serves.
    """
    cumulative = np.column_stack([np.zeros(len(sizes), np.int64), sizes.cumsum(axis=1)])
    total = cumulative[:, -1:]
    firsts = np.arange(sizes.shape[1])
    ends = np.full(len(firsts), len(firsts)) if timeline.is_dated else firsts + 1
    inside = cumulative[:, ends] - cumulative[:, firsts]
    smaller_side = np.where(sizes > 0, np.minimum(inside, total - inside), 0)
    if len(firsts) == 2:
        smaller_side[:, 0] = 0  # of two groups, either is the other's rest
    min_sources = np.clip(smaller_side.max(axis=1, keepdims=True), _MIN_SOURCES, ENOUGH_SOURCES)
    lasting = np.column_stack([firsts, ends])
    lasting_scale = (smaller_side >= min_sources).astype(float)
    if not timeline.is_dated:
        return lasting, lasting_scale

    episodes = _episodes(len(firsts))
    before = cumulative[:, episodes[:, 0]]
    until = cumulative[:, episodes[:, 1]]
    min_inside = np.maximum(ENOUGH_SOURCES, 0 if timeline.has_fixed_periods else _MIN_EPISODE_SHARE * total)
    has_enough_sources = (np.minimum(before, total - until) >= ENOUGH_SOURCES) & (until - before >= min_inside)
    episode_scale = np.where(has_enough_sources, _EPISODE_DISCOUNT, 0)
    return np.vstack([lasting, episodes]), np.hstack([lasting_scale, episode_scale])


@cache
def _episodes(label_count: int) -> np.ndarray:
    """Return the intervals that have a label on either side. Their lengths grow by a factor of √2."""
    lengths = sorted({round(2 ** (power / 2)) for power in range(2 * label_count.bit_length())})
    intervals = [(first, first + length) for length in lengths for first in range(1, label_count - length)]
    return np.array(intervals, np.int64).reshape(-1, 2)
