"""One line on what changed about a word, like “thrift, expenditure → jobs, growth”."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.search import Stretches
from wordtide.change.from_uses.shift import CONTEXTS, Sides
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.direction import left_to_right
from wordtide.uses.contexts import known_ids
from wordtide.uses.contrast import TypicalContexts, strongest, typical_contexts
from wordtide.uses.sample import Sample
from wordtide.uses.timeline import Timeline

_WORDS = 3
_MOST_LIFT = 20
_NEAR_SHARE = 0.4


class Line(NamedTuple):
    lost: list[str]
    gained: list[str]

    def text(self, dated: bool) -> str:
        """Groups without dates get no arrow: neither comes before the other."""
        sides = (", ".join(side) or "…" for side in self)
        return left_to_right((" → " if dated else " | ").join(sides)) if any(self) else ""


class LineWriter:
    """Chooses the most characteristic of the contexts that a word's page lists as lost and gained.

    One that is hardly commoner near the word than anywhere else in its time says more of the time, and counts less.
    One that occurs only far from the change point is not named, or it would be dated with the change.
    """

    def __init__(self, timeline: Timeline, is_function_word: np.ndarray) -> None:
        self._timeline = timeline
        self._is_function_word = is_function_word
        self._sizes_before = np.append(0, timeline.counts.sum(axis=0).cumsum())

    def lines(self, sample: Sample, sides: Sequence[Sides]) -> list[Line]:
        """For each of the sample's words, from the uses on its two sides."""
        timeline = self._timeline
        stretches = Stretches(*np.array([(each.start, each.stop) for pair in sides for each in pair]).T)
        step = timeline.step_of[sample.document]
        side = 2 * sample.word + stretches.hold(2 * sample.word + 1, step)
        rows = np.flatnonzero(stretches.hold(side, step))
        words = sample.contexts.words[rows]
        found = typical_contexts(words, sample.document[rows], side[rows], CONTEXTS)

        first = timeline.period_of_step[stretches.start[found.side]]
        end = timeline.period_of_step[stretches.stop[found.side] - 1] + 1
        periods = np.arange(len(timeline.periods))
        counts = (timeline.counts[found.word_id] * ((periods >= first[:, None]) & (periods < end[:, None]))).sum(axis=1)
        context_words = np.bincount(side[rows], (words != LEFT_OUT).sum(axis=1)) / np.maximum(
            np.bincount(side[rows]), 1
        )
        expected = (counts + 1) * context_words[found.side] / (self._sizes_before[end] - self._sizes_before[first])
        merit = found.strength * np.log(np.clip(found.inside / expected, 1.01, _MOST_LIFT)) ** 2
        can_be_named = ~self._is_function_word[found.word_id]
        if timeline.is_dated:
            is_near = _near_the_change(side[rows], step[rows], len(timeline))
            can_be_named &= _occur_in(found, words[is_near], side[rows][is_near])
        best = strongest(found.side, np.where(can_be_named, merit, -1), _WORDS, 0)

        lines = [Line([], []) for _ in sides]
        for own_side, word_id in zip(found.side[best].tolist(), found.word_id[best].tolist(), strict=True):
            lines[own_side // 2][own_side % 2].append(timeline.corpus.lexicon.words[word_id])
        return lines


def _near_the_change(side: np.ndarray, step: np.ndarray, steps: int) -> np.ndarray:
    """Marks the uses in the steps that hold the latest of an earlier side's uses, or the earliest of a later side's."""
    keys = side * steps + np.where(side % 2, step, steps - 1 - step)
    ordered = np.sort(keys)
    nearer = ordered.searchsorted(keys) - ordered.searchsorted(side * steps)
    return np.asarray(nearer < _NEAR_SHARE * np.bincount(side)[side])


def _occur_in(found: TypicalContexts, words: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Marks the contexts that are among the `words` of a use on their own side."""
    columns = int(found.word_id.max(initial=0)) + 2
    occurs = np.zeros((int(side.max(initial=0) | 1) + 1, columns), bool)
    occurs[side[:, None], known_ids(words, columns - 1)] = True
    return np.asarray(occurs[found.side, found.word_id])
