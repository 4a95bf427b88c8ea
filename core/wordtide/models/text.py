"""The text that a model learns from: each period's sentences, as word ids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.corpus.search.trees import Edges, Trees
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.errors import WordtideError
from wordtide.models.space import Matrix, Space

_SENTENCES_AT_ONCE = 20_000  # the working arrays are several times the size of their tokens


@dataclass(frozen=True)
class Sentences:
    tokens: np.ndarray
    """Word ids, with the stop words gone."""
    offsets: np.ndarray
    """Where each sentence starts, and where the last one ends."""

    def accompanied(self, wanted: np.ndarray) -> np.ndarray:
        """Marks the wanted words that ever share a sentence with one. The others would keep their random start."""
        marks = np.zeros(len(wanted), bool)
        for first in range(0, len(self.offsets) - 1, _SENTENCES_AT_ONCE):
            offsets = self.offsets[first : first + _SENTENCES_AT_ONCE + 1]
            tokens = self.tokens[offsets[0] : offsets[-1]]
            is_wanted = wanted[tokens]
            in_sentence = np.diff(np.append(0, np.cumsum(is_wanted))[offsets - offsets[0]])
            marks[tokens[is_wanted & np.repeat(in_sentence > 1, np.diff(offsets))]] = True
        return marks


class TrainingText:
    """The periods of one model. Their word ids are the corpus's, so columns mean the same in all of them."""

    def __init__(self, corpus: Corpus, periods: Sequence[Period], min_count: int) -> None:
        self.corpus, self.periods, self.min_count = corpus, periods, min_count
        self.words = corpus.lexicon.words
        self.counts = [corpus.count_words(period.documents) for period in periods]
        self.total_counts = sum(self.counts, np.zeros(len(self.words), np.int64))
        for period, counts in zip(periods, self.counts, strict=True):
            if np.count_nonzero(counts >= min_count) < 2:
                raise WordtideError(
                    f"The period “{period.name}” has too little text: fewer than two words occur {min_count} "
                    "times in it. Use longer periods, or lower the least count (min_count)."
                )

    def sentences(self, period: int) -> Sentences:
        store = self.corpus.store
        documents, ends, length = self.periods[period].documents, [np.zeros(1, np.int64)], 0
        tokens = np.empty(
            np.diff(self.corpus.token_ranges[documents]).sum(), np.int32
        )  # the unused end takes no memory
        for document in documents:
            words = self.corpus.words_in(document)
            first, last = self.corpus.sentence_ranges[document]
            sentence_ends = store.sentence_token[first + 1 : last + 1] - store.sentence_token[first]
            kept = words != LEFT_OUT
            ends.append(length + np.cumsum(kept)[sentence_ends - 1])
            words = words[kept]
            tokens[length : length + len(words)] = words
            length += len(words)
        return Sentences(tokens[:length], np.concatenate(ends))

    @cached_property
    def trees(self) -> Trees:
        return Trees(self.corpus)

    def edges(self, period: int, bridge: bool) -> Edges:
        """As in a window, words that are rare in all periods together are not counted."""
        edges, counted = self.trees.edges(self.periods[period].documents, bridge), self.total_counts >= self.min_count
        edges = edges.where(counted[edges.heads] & counted[edges.dependents])
        if not len(edges.heads):
            raise self.nothing_learnt(period)
        return edges

    def frequent(self, period: int) -> np.ndarray:
        """The ids of the words that get a vector in a period."""
        return np.flatnonzero(self.counts[period] >= self.min_count)

    def space(self, period: int, matrix: Matrix, save_extras: Callable[[Path], None] | None = None) -> Space:
        """Label a matrix that has a row for each of the period's frequent words."""
        ids = self.frequent(period)
        words = [self.words[n] for n in ids.tolist()]
        space = Space(words, matrix, self.counts[period][ids], save_extras).without_empty_rows()
        if len(space.words) < 2:
            raise self.nothing_learnt(period)
        return space

    def nothing_learnt(self, period: int) -> WordtideError:
        return WordtideError(
            f"Nothing could be learnt from the period “{self.periods[period].name}”: its words have no "
            "telling neighbours. Use more text, or lower the least count (min_count) or the shift."
        )
