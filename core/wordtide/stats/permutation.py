"""The permutation test of whether mean vectors differ, over time or between groups.

Its statistic is the largest over a whole list of candidate intervals, in every shuffle too. So the search for a date
costs nothing in false alarms.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wordtide.progress import Progress
from wordtide.stats.false_discovery import STRONG_Q, q_values
from wordtide.tasks import run_for_each, task_seed

MAX_DIMENSIONS = 46
"""The widest vectors that can be tested. With two columns for the shares, a row then fills six SIMD lanes."""
ENOUGH_REACHED = 20
"""A word's shuffling stops once this many shuffles have reached its observed statistic (Besag and Clifford 1991)."""
_ROW_WIDTH = MAX_DIMENSIONS + 2
_LANES = (0,) * 6
"""A tuple as long as a row has SIMD vectors. Its length is a compile-time constant for numba."""
_MIN_FIRST_SHUFFLES = 149
"""The fewest shuffles in a first round. It is enough for q < .01 where two thirds of the words have changed."""
_FIRST_ROUND_ROWS = 30_000
"""The work of a first round, in rows × shuffles. A word with few sources gets more shuffles."""
_GROWTH_PER_ROUND = 4
_CACHE_BYTES = 60_000_000


class PermutationDesign(NamedTuple):
    """The labels that a test shuffles, and the intervals of labels whose sums it compares with the rest."""

    labels: np.ndarray
    """Each source's label, such as its bin of time or its group."""
    stratum: np.ndarray
    """Each source's stratum, in ascending order. Labels are exchanged only inside a stratum."""
    intervals: np.ndarray
    """Each candidate's first label, and the one after its last."""
    scale: np.ndarray
    """The factor on each candidate's statistic."""
    by_largest: bool = False
    """Whether only the dimension that differs most counts. That has more power where a change moves few of them."""


class PermutationRun(NamedTuple):
    """The outcome of one run of shuffles."""

    statistics: np.ndarray
    """For each interval: the squared length of its sum, over the variance of that. It is about 1 by chance."""
    shuffles: int
    reached: int
    """The number of shuffles whose largest statistic reached the largest observed one."""


@dataclass(frozen=True, eq=False)
class PermutationSample:
    """One word's vectors and design, ready to be shuffled."""

    design: PermutationDesign
    rows: np.ndarray
    """The vectors, as `pack_rows` gives them."""
    source: np.ndarray | None = None
    """Each row's source, unless each is a source of its own."""
    offset: np.ndarray | None = None
    """A number for each row that is added to its source's label, so that one source can count in several periods."""

    def run(self, max_shuffles: int = 0, enough_reached: int = ENOUGH_REACHED, seed: int = 0) -> PermutationRun:
        """Return the observed statistics, and how often shuffled labels reach the largest. This loads numba."""
        from wordtide.stats.kernels import permute

        labels, stratum, intervals, scale, by_largest = self.design
        source = np.arange(len(self.rows)) if self.source is None else self.source
        offset = np.zeros(len(self.rows), np.int64) if self.offset is None else self.offset
        label_count = max(int(labels.max() + offset.max()) + 1, int(intervals.max()))
        statistics = np.empty(len(intervals))
        shuffles, reached = permute(
            self.rows,
            source,
            offset,
            labels.astype(np.int64),
            stratum.searchsorted(stratum),
            np.ascontiguousarray(intervals, np.int64),
            scale,
            by_largest,
            max_shuffles,
            enough_reached,
            np.uint64(seed),
            np.empty((label_count + 1, _ROW_WIDTH), np.float32),
            np.empty(_ROW_WIDTH // len(_LANES), np.float32),
            statistics,
            _LANES,
        )
        return PermutationRun(statistics, shuffles, reached)


def pack_rows(centred: np.ndarray, weights: np.ndarray, word: np.ndarray) -> np.ndarray:
    """Return the rows for the test, from vectors whose weighted mean is zero for each `word`.

    They are weighted and scaled. The last two columns hold each row's share of its word's weight and of its scatter.
    """
    squares = weights**2 * np.einsum("ij,ij->i", centred, centred)
    scatter = np.maximum(np.bincount(word, squares), 1e-3)[word]  # identical contexts leave only rounding error
    rows = np.zeros((len(centred), _ROW_WIDTH), np.float32)
    np.multiply(centred, (weights / np.sqrt(scatter)).astype(np.float32)[:, None], out=rows[:, : centred.shape[1]])
    rows[:, -2] = weights / np.bincount(word, weights)[word]
    rows[:, -1] = squares / scatter
    return rows


def compile_kernel() -> None:
    """Load or compile the hot loop now, so that other work can go on beside that."""
    design = PermutationDesign(np.arange(2), np.zeros(2, np.int64), np.array([[0, 1]]), np.ones(1))
    PermutationSample(design, np.zeros((2, _ROW_WIDTH), np.float32)).run()


class PermutationTest:
    """The sequential test of many words: only those that may yet reach a small q-value are shuffled further.

    Call `add_word` once for each word that can be tested, on any thread, and then `finish`.
    """

    def __init__(self, word_ids: np.ndarray, seed: int, screened_out: int = 0, target_q: float = STRONG_Q) -> None:
        """`screened_out` counts further hypotheses, which have a p-value of 1. Shuffling stops below `target_q`."""
        self._word_ids = word_ids
        self._seed = seed
        self._screened_out = screened_out
        self._target_q = target_q
        self.statistic = np.full(len(word_ids), np.nan)
        self.shuffles = np.zeros(len(word_ids), np.int64)
        self.reached = np.zeros(len(word_ids), np.int64)
        self._cache: dict[int, PermutationSample] = {}
        self._free_bytes = _CACHE_BYTES

    def add_word(self, row: int, sample: PermutationSample) -> None:
        """Run a word's next round of shuffles, which is several times as long as all rounds before it."""
        cost = len(sample.rows) + 2 * len(sample.design.intervals)
        shuffles_so_far = int(self.shuffles[row])
        if shuffles_so_far:
            max_shuffles = (_GROWTH_PER_ROUND - 1) * (shuffles_so_far + 1)
        else:
            max_shuffles = max(_MIN_FIRST_SHUFFLES, _FIRST_ROUND_ROWS // cost)
        seed = task_seed(self._seed, int(self._word_ids[row]), shuffles_so_far)
        outcome = sample.run(max_shuffles, ENOUGH_REACHED - int(self.reached[row]), seed)
        self.statistic[row] = outcome.statistics.max()
        self.shuffles[row] += outcome.shuffles
        self.reached[row] += outcome.reached

        may_go_on = (shuffles_so_far or self.reached[row]) and self.reached[row] < ENOUGH_REACHED
        if may_go_on and row not in self._cache and self._free_bytes > 0:
            self._cache[row] = replace(sample, rows=sample.rows.copy())  # they may be part of a larger array
            self._free_bytes -= sample.rows.nbytes

    def finish(self, add_again: Callable[[list[int], str, Progress], object], progress: Progress) -> np.ndarray:
        """Shuffle on until every word is decided, and return each word's p-value, or NaN if it was not tested.

        `add_again` is given the rows whose data are not in the cache, and must call `add_word` for each.
        """
        while rows := self._undecided_rows():
            this_round, progress = progress.split(3, 1)
            cached = [row for row in rows if row in self._cache]
            uncached = [row for row in rows if row not in self._cache]
            from_cache, to_read = this_round.split(len(cached), len(uncached))
            message = f"Testing {len(rows):,} doubtful words further"
            run_for_each(lambda row: self.add_word(row, self._cache[row]), cached, message, from_cache)
            add_again(uncached, message, to_read)
        progress.update(1)
        return self._p_values()

    def q_values(self) -> np.ndarray:
        """Return each word's q-value so far, among all hypotheses, or NaN if it was not tested."""
        return q_values(np.append(self._p_values(), np.ones(self._screened_out)))[: len(self._word_ids)]

    def _p_values(self) -> np.ndarray:
        stopped_early = self.reached / np.maximum(self.shuffles, 1)
        p = np.where(self.reached < ENOUGH_REACHED, (self.reached + 1) / (self.shuffles + 1), stopped_early)
        return np.where(self.shuffles > 0, p, np.nan)

    def _undecided_rows(self) -> list[int]:
        # With this many shuffles, a word can reach the target even if no other has changed.
        max_shuffles = (np.count_nonzero(self.shuffles) + self._screened_out) / self._target_q
        is_unfinished = (self.reached < ENOUGH_REACHED) & (self.shuffles < max_shuffles)
        return np.flatnonzero(is_unfinished & (self.q_values() >= self._target_q)).tolist()
