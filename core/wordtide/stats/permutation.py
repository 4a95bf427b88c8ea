"""The permutation test of whether mean vectors differ, over time or between groups.

Its statistic is the largest over a whole list of candidate intervals, in every shuffle too. So the search for a date
costs nothing in false alarms.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wordtide.progress import Progress
from wordtide.stats.false_discovery import STRONG_Q, false_discovery
from wordtide.tasks import run_for_each, task_seed

MOST_DIMENSIONS = 46
"""With two columns for the shares, a row then fills six of the kernel's lanes."""
ENOUGH_REACHED = 20
"""When so many shuffles have done as well as the true labels, p is known closely enough (Besag and Clifford)."""
_WIDTH = MOST_DIMENSIONS + 2
_LANES = (0,) * 6
_FEWEST_SHUFFLES = 149
"""Where two thirds of the words pass, so many give them q < .01 at once, and none has to be read again."""
_FIRST_ROUND_ROWS = 30_000
_GROWTH = 4
_KEPT_BYTES = 60_000_000


class Design(NamedTuple):
    """What a shuffle deals out, and which sums are then compared with the rest."""

    labels: np.ndarray
    """For each source, such as its stretch of time or its group."""
    stratum: np.ndarray
    """For each source, in ascending order. Labels are exchanged only inside a stratum."""
    intervals: np.ndarray
    """Each candidate's first label, and the one after its last."""
    scale: np.ndarray
    """Each candidate's statistic is multiplied by this."""


class Outcome(NamedTuple):
    statistics: np.ndarray
    """For each interval: the squared length of its sum, over the variance of that. It is about 1 by chance."""
    shuffles: int
    reached: int


@dataclass(frozen=True, eq=False)
class Comparison:
    """One word's data, ready to be shuffled."""

    design: Design
    rows: np.ndarray
    """From `pack`."""
    source: np.ndarray | None = None
    """Each row's source, unless each is a source of its own."""
    offset: np.ndarray | None = None
    """Added to the label of each row's source, so that one source can count in several periods."""

    def run(self, most_shuffles: int = 0, enough_reached: int = ENOUGH_REACHED, seed: int = 0) -> Outcome:
        """The observed statistics, and how often shuffled labels reach the largest. It runs compiled code."""
        from wordtide.stats.kernels import permute

        labels, stratum, intervals, scale = self.design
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
            most_shuffles,
            enough_reached,
            np.uint64(seed),
            np.empty((label_count + 1, _WIDTH), np.float32),
            np.empty(_WIDTH // len(_LANES), np.float32),
            statistics,
            _LANES,
        )
        return Outcome(statistics, shuffles, reached)


def pack(centred: np.ndarray, weights: np.ndarray, word: np.ndarray) -> np.ndarray:
    """The rows of comparisons, from vectors whose weighted mean is zero for each `word`.

    They are weighted and scaled. The last two columns hold each row's share of its word's weight and of its scatter.
    """
    squares = weights**2 * np.einsum("ij,ij->i", centred, centred)
    scatter = np.maximum(np.bincount(word, squares), 1e-3)[word]  # identical contexts leave only rounding error
    rows = np.zeros((len(centred), _WIDTH), np.float32)
    np.multiply(centred, (weights / np.sqrt(scatter)).astype(np.float32)[:, None], out=rows[:, : centred.shape[1]])
    rows[:, -2] = weights / np.bincount(word, weights)[word]
    rows[:, -1] = squares / scatter
    return rows


def compile_kernel() -> None:
    """Load or compile the hot loop now, so that other work can go on beside that."""
    design = Design(np.arange(2), np.zeros(2, np.int64), np.array([[0, 1]]), np.ones(1))
    Comparison(design, np.zeros((2, _WIDTH), np.float32)).run()


class PermutationTest:
    """The sequential test of many words. Only those that still look promising go on being shuffled.

    Call `add_word` once for each word that can be tested, on any thread, and then `finish`.
    """

    def __init__(self, word_ids: np.ndarray, seed: int) -> None:
        self._word_ids = word_ids
        self._seed = seed
        self.statistic = np.full(len(word_ids), np.nan)
        self.shuffles = np.zeros(len(word_ids), np.int64)
        self.reached = np.zeros(len(word_ids), np.int64)
        self._kept: dict[int, Comparison] = {}
        self._room = _KEPT_BYTES

    def add_word(self, row: int, comparison: Comparison) -> None:
        """Run a word's next round of shuffles, each of which is several times as long as all before it."""
        cost = len(comparison.rows) + 2 * len(comparison.design.intervals)
        done = int(self.shuffles[row])
        self._shuffle(
            row, comparison, (_GROWTH - 1) * (done + 1) if done else max(_FEWEST_SHUFFLES, _FIRST_ROUND_ROWS // cost)
        )
        may_go_on = (done or self.reached[row]) and self.reached[row] < ENOUGH_REACHED
        if may_go_on and row not in self._kept and self._room > 0:
            self._kept[row] = replace(comparison, rows=comparison.rows.copy())  # they may be part of a larger array
            self._room -= comparison.rows.nbytes

    def finish(self, add_again: Callable[[list[int], str, Progress], object], progress: Progress) -> np.ndarray:
        """Each word's p, or NaN. `add_again` must call `add_word` for some rows, whose data were not kept."""
        while rows := self._in_doubt():
            this_round, progress = progress.split(3, 1)
            kept = [row for row in rows if row in self._kept]
            others = [row for row in rows if row not in self._kept]
            at_hand, to_read = this_round.split(len(kept), len(others))
            message = f"Shuffling on for {len(rows):,} words in doubt"
            run_for_each(lambda row: self.add_word(row, self._kept[row]), kept, message, at_hand)
            add_again(others, message, to_read)
        progress.update(1)
        return self._p()

    def _shuffle(self, row: int, comparison: Comparison, most_shuffles: int) -> None:
        seed = task_seed(self._seed, int(self._word_ids[row]), int(self.shuffles[row]))
        outcome = comparison.run(most_shuffles, ENOUGH_REACHED - int(self.reached[row]), seed)
        self.statistic[row] = outcome.statistics.max()
        self.shuffles[row] += outcome.shuffles
        self.reached[row] += outcome.reached

    def _p(self) -> np.ndarray:
        stopped_early = self.reached / np.maximum(self.shuffles, 1)
        p = np.where(self.reached < ENOUGH_REACHED, (self.reached + 1) / (self.shuffles + 1), stopped_early)
        return np.where(self.shuffles > 0, p, np.nan)

    def _in_doubt(self) -> list[int]:
        # With this many shuffles, a word can reach q < .01 even if no other has changed.
        most_shuffles = np.count_nonzero(self.shuffles) / STRONG_Q
        can_gain = (self.reached < ENOUGH_REACHED) & (self.shuffles < most_shuffles)
        return list(np.flatnonzero(can_gain & (false_discovery(self._p()) >= STRONG_Q)).tolist())
