"""One line on what changed about a word, like “thrift, expenditure → jobs, growth”."""

from typing import NamedTuple

import numpy as np

from wordtide.change.reading.shift import CONTEXTS
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.uses.contrast import LEAST_LIFT, LEAST_LIKELIHOOD_RATIO
from wordtide.uses.index import UseIndex
from wordtide.uses.sample import Sample

_WORDS = 3


class Line(NamedTuple):
    lost: list[str]
    gained: list[str]

    def text(self, dated: bool) -> str:
        """Groups without dates get no arrow: neither comes before the other."""
        return (" → " if dated else " | ").join(", ".join(side) or "…" for side in self) if any(self) else ""


class Lines:
    def __init__(self, index: UseIndex, counts: np.ndarray, is_function_word: np.ndarray) -> None:
        """`counts` holds each period's uses of the corpus's first word ids."""
        self._words, self._is_function_word = index.corpus.lexicon.words, is_function_word.tolist()
        padded = np.vstack([counts, np.zeros(counts.shape[1], np.float32)]).T  # the last is for all rarer words
        later = padded[::-1].cumsum(axis=0)[::-1] if index.periods[0].years else padded
        self._usual = np.ascontiguousarray(np.stack([padded.sum(axis=0) - later, later], axis=1))
        """cuts × sides × words: each one's share of the text."""
        self._usual /= np.maximum(self._usual.sum(axis=2, keepdims=True), 1)

    def of(self, sample: Sample, cut: int) -> Line:
        """The most characteristic of the contexts that the word's page lists as lost and gained.

        One that is hardly commoner near the word than anywhere else in its time says more of the time, and counts less.
        """
        from wordtide.change.meaning.kernels import leading_contexts

        arrays = sample.contexts, sample.later(cut), sample.document, sample.damped, sample.weight, self._usual[cut]
        words, merits = leading_contexts(*arrays, len(self._words), LEAST_LIFT, LEAST_LIKELIHOOD_RATIO, CONTEXTS)
        return Line(*map(self._best, words.tolist(), merits.tolist()))

    def _best(self, words: list[int], merits: list[float]) -> list[str]:
        ordered = [words[place] for place in sorted(range(len(words)), key=merits.__getitem__, reverse=True)]
        return [self._words[n] for n in ordered if n != LEFT_OUT and not self._is_function_word[n]][:_WORDS]
