"""The search for the stretch of time, or the group, in which a word's uses differ most from the rest."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from wordtide.stats.permutation import Comparison, Design, pack
from wordtide.uses.sums import Cells, centred, run_numbers, run_starts, sum_by
from wordtide.uses.timeline import Timeline

FEWEST_SOURCES = 2
"""On either side of a change point. With one, an author's habit cannot be told from a time's."""
ENOUGH_SOURCES = 5
"""On either side. Smaller sides scatter so widely that they would drown the other candidates."""
BINS = 20
"""The search runs over so many stretches, each with an equal number of the word's sources."""
EPISODE_DISCOUNT = 0.75
"""There are many more episodes than lasting changes to choose from, so in the test they count for less."""
_DISCOUNT_IN_CHOOSING = 0.9
"""The statistic levels off for a clear change, so the test's discount would call most clear episodes lasting."""
MOST_SHUFFLED = 240
"""Of a word with more sources, those that share a label are shuffled in bundles. That loses nothing, and saves time."""
_LEAST_EPISODE_SHARE = 0.07
_LEAST_RETURN = 0.6
_MOST_VARIANCE_RATIO = 4


class Stretches(NamedTuple):
    """For each word, a first step and the one after the last. A lasting change runs to the end of the timeline."""

    start: np.ndarray
    stop: np.ndarray

    def hold(self, word: np.ndarray, step: np.ndarray) -> np.ndarray:
        """Marks the steps that lie in their word's stretch."""
        return np.asarray((step >= self.start[word]) & (step < self.stop[word]))


@dataclass(frozen=True, eq=False)
class Search:
    """The candidate intervals of some words. Each word labels the steps in its own way."""

    timeline: Timeline
    sources: Cells
    """Those that take part, with one cell each."""
    stratum: np.ndarray
    """For each source, like `bundle`."""
    bundle: np.ndarray
    """The row under which it is shuffled, or −1 for one that is left over."""
    label_of_step: np.ndarray
    """words × steps."""
    intervals: np.ndarray
    """Of labels. The lasting changes come first."""
    scale: np.ndarray
    """words × intervals; 0 where an interval has too few of the word's sources."""

    @staticmethod
    def plan(timeline: Timeline, sources: Cells, stratum: np.ndarray, lots: np.ndarray) -> Search:
        """From a cell for each source, its stratum, and a random number from 0 to 1 for it."""
        dates = timeline.period_of_step if timeline.is_limited else np.arange(len(timeline))
        if stratum.any():
            is_mixed = _in_mixed_strata(dates[sources.step], run_numbers(sources.word, stratum))
            sources = sources.take(is_mixed)
            stratum = stratum[is_mixed]
            lots = lots[is_mixed]
        per_step = sources.by_step(np.ones(len(sources)), len(timeline))
        if timeline.is_limited or len(timeline) <= BINS:
            labels = int(dates[-1]) + 1
            label_of_step = np.broadcast_to(dates, per_step.shape)
        else:
            labels = BINS
            middles = (per_step.cumsum(axis=1) - per_step / 2) / (per_step.sum(axis=1, keepdims=True) + 1e-6)
            label_of_step = (middles * BINS).astype(np.int64)
        keys = sources.word * labels + label_of_step[sources.word, sources.step]
        sizes = np.bincount(keys, minlength=sources.words * labels).reshape(-1, labels)
        bundle = np.arange(len(sources)) if stratum.any() else _bundles(keys, lots, sizes)
        intervals, scale = _candidates(sizes, timeline)
        if stratum.any():
            scale = scale * _variance_ratios(sources, stratum, keys % labels, intervals)
        return Search(timeline, sources, stratum, bundle, label_of_step, intervals, scale)

    @property
    def is_possible(self) -> np.ndarray:
        """Marks the words that have any candidate."""
        return np.asarray(self.scale.any(axis=1))

    def comparisons(self, drift: np.ndarray | None = None) -> dict[int, Comparison]:
        """For each word that has any candidate. A source weighs as the root of its uses, and `drift` is taken off."""
        sources = self.sources if drift is None else self.sources.without(drift)
        weights = np.sqrt(sources.uses) * (self.bundle >= 0)
        bundle = self.bundle.clip(0)
        mass = np.bincount(bundle, weights)
        means = sum_by(sources.means, weights / mass[bundle], bundle, len(mass))
        members = np.empty(len(mass), np.int64)
        members[bundle[self.bundle >= 0]] = np.flatnonzero(self.bundle >= 0)
        owner, stratum = sources.word[members], self.stratum[members]
        rows = pack(centred(means, mass, run_numbers(owner, stratum)), mass, owner)
        labels = self.label_of_step[owner, sources.step[members]]
        starts = owner.searchsorted(np.arange(sources.words + 1)).tolist()
        found = {}
        for word in np.flatnonzero(self.is_possible).tolist():
            own = slice(starts[word], starts[word + 1])
            allowed = self.scale[word] > 0
            design = Design(labels[own], stratum[own], self.intervals[allowed], self.scale[word, allowed])
            found[word] = Comparison(design, rows[own])
        return found

    def best(self, drift: np.ndarray) -> Stretches:
        """Each word's candidate with the largest statistic, without the general drift. Empty if it has none."""
        chosen = np.zeros((self.sources.words, 2), np.int64)
        last_label = self.intervals[:, 1].max(initial=0)
        for word, comparison in self.comparisons(drift).items():
            intervals = comparison.design.intervals
            statistics = comparison.run().statistics
            is_episode = (intervals[:, 1] < last_label) & self.timeline.is_dated
            statistics[is_episode] *= _DISCOUNT_IN_CHOOSING / EPISODE_DISCOUNT
            chosen[word] = first, end = intervals[statistics.argmax()]
            if self.timeline.is_dated and end < last_label and not _comes_back(comparison, first, end):
                chosen[word] = intervals[statistics[intervals[:, 1] == last_label].argmax()]
        return Stretches(*((self.label_of_step < chosen[:, [side]]).sum(axis=1) for side in (0, 1)))


def _comes_back(comparison: Comparison, first: int, end: int) -> bool:
    """Whether the uses after an interval are like those before it. If not, the word has moved on."""
    labels = comparison.design.labels
    sums = np.array([labels < first, (labels >= first) & (labels < end), labels >= end], np.float32) @ comparison.rows
    before, inside, after = sums[:, :-2] / sums[:, -2, None]
    there = inside - before
    back = inside - after
    return bool(there @ back >= _LEAST_RETURN * max(there @ there, back @ back))


def _bundles(keys: np.ndarray, lots: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each source's bundle, from its place among the `sizes` of words × labels.

    A word's bundles are drawn at random and are all of one size, so that they can be exchanged as the sources could.
    """
    smallest_label = np.where(sizes > 0, sizes, sizes.max(initial=0)).min(axis=1)
    members = np.minimum(-(-sizes.sum(axis=1) // MOST_SHUFFLED), smallest_label // ENOUGH_SOURCES).clip(1)
    per_label = (sizes // members[:, None]).ravel()
    order = np.argsort(keys + lots, kind="stable")
    nth = np.empty(len(keys), np.int64)
    nth[order] = np.arange(len(keys)) - keys[order].searchsorted(keys[order])
    nth //= members[keys // sizes.shape[1]]
    return np.where(nth < per_label[keys], (per_label.cumsum() - per_label)[keys] + nth, -1)


def _variance_ratios(sources: Cells, stratum: np.ndarray, label: np.ndarray, intervals: np.ndarray) -> np.ndarray:
    """words × intervals: the variance of an interval's sum under free shuffles, over that under shuffles within strata.

    Without this factor, the cuts that most confound the strata with time would count for least.
    """
    group = run_numbers(sources.word, stratum)
    owner = sources.word[run_starts(group)]
    columns = int(intervals.max()) + 1
    passed = (
        np.bincount(group * columns + label + 1, minlength=len(owner) * columns).reshape(-1, columns).cumsum(axis=1)
    )
    inside = (passed[:, intervals[:, 1]] - passed[:, intervals[:, 0]]).astype(np.float32)
    size = passed[:, -1:].astype(np.float32)

    def by_word(rows: np.ndarray) -> np.ndarray:
        return sum_by(rows, np.ones(len(owner)), owner, sources.words)

    free = by_word(inside) * (1 - by_word(inside) / by_word(size).clip(1))
    within_strata = by_word(inside * (1 - inside / size))
    return np.asarray((free / within_strata.clip(1e-6)).clip(1, _MOST_VARIANCE_RATIO), float)


def _in_mixed_strata(date: np.ndarray, stratum: np.ndarray) -> np.ndarray:
    """Marks the rows of the strata that have more than one date. The others say nothing about time."""
    starts = run_starts(stratum)
    return np.asarray((np.minimum.reduceat(date, starts) < np.maximum.reduceat(date, starts))[stratum])


def _candidates(sizes: np.ndarray, timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """The intervals, and their scales for each word. `sizes` counts each word's sources under each label.

    If none has ENOUGH_SOURCES on both sides, the most even one serves.
    """
    passed = np.column_stack([np.zeros(len(sizes), np.int64), sizes.cumsum(axis=1)])
    total = passed[:, -1:]
    firsts = np.arange(sizes.shape[1])
    ends = np.full(len(firsts), len(firsts)) if timeline.is_dated else firsts + 1
    inside = passed[:, ends] - passed[:, firsts]
    smaller_side = np.minimum(inside, total - inside) * (sizes > 0)
    if len(firsts) == 2:
        smaller_side[:, 0] = 0  # of two groups, either is the other's rest
    least = np.clip(smaller_side.max(axis=1, keepdims=True), FEWEST_SOURCES, ENOUGH_SOURCES)
    lasting = np.column_stack([firsts, ends])
    if not timeline.is_dated:
        return lasting, (smaller_side >= least).astype(float)

    episodes = _episodes(len(firsts))
    before, until = passed[:, episodes[:, 0]], passed[:, episodes[:, 1]]
    least_inside = np.maximum(ENOUGH_SOURCES, 0 if timeline.is_limited else _LEAST_EPISODE_SHARE * total)
    is_solid = (np.minimum(before, total - until) >= ENOUGH_SOURCES) & (until - before >= least_inside)
    return np.vstack([lasting, episodes]), np.hstack([smaller_side >= least, EPISODE_DISCOUNT * is_solid])


@cache
def _episodes(labels: int) -> np.ndarray:
    """The intervals that have a label on either side. Their lengths grow by a factor of √2."""
    lengths = sorted({round(2 ** (power / 2)) for power in range(2 * labels.bit_length())})
    found = [(first, first + length) for length in lengths for first in range(1, labels - length)]
    return np.array(found, np.int64).reshape(-1, 2)
