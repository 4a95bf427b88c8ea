"""A sample of a word's uses, with their contexts."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.quotation import Quotation
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.uses.contexts import Contexts, gather_contexts

MOST_USES = 8000
"""Of a commoner word, so many uses are taken at even steps through the text, whatever their dates."""
MOST_USES_IN_A_LARGE_CORPUS = 2000
_LARGE_TOKENS = 15_000_000
_TELLING_CONTEXT_WORDS = 4


@dataclass(frozen=True, eq=False)
class Sample:
    """A row for each use that was taken of one word or several, by word and then in the order of the text."""

    corpus: Corpus
    word: np.ndarray
    """Counted from 0."""
    hits: Hits
    document: np.ndarray
    contexts: Contexts
    weights: np.ndarray
    """For each word, how many of its uses a row stands for."""

    def __len__(self) -> int:
        return len(self.hits)

    @property
    def words(self) -> int:
        return len(self.weights)

    @property
    def starts(self) -> np.ndarray:
        """Each word's first row, with one more for the end."""
        return self.word.searchsorted(np.arange(self.words + 1))

    def take(self, rows: np.ndarray | slice) -> Sample:
        return Sample(
            self.corpus, self.word[rows], self.hits[rows], self.document[rows], self.contexts.take(rows), self.weights
        )

    def of_words(self, first: int, end: int) -> Sample:
        """The sample of some of its words."""
        own = self.take(slice(*self.word.searchsorted([first, end])))
        return replace(own, word=own.word - first, weights=self.weights[first:end])

    def quote(self, scores: np.ndarray, among: np.ndarray, number: int) -> dict[int, Quotation]:
        """The uses with the highest scores, by their ids: from different documents first, and no context twice."""
        rows = np.flatnonzero(among)
        is_thin = (self.contexts.words[rows] != LEFT_OUT).sum(axis=1) < _TELLING_CONTEXT_WORDS
        firsts: dict[int, int] = {}
        others = []
        seen = set()
        for row in rows[np.lexsort((-scores[rows], is_thin))][: 20 * number].tolist():
            context = frozenset(self.contexts.words[row].tolist())
            if context not in seen:
                seen.add(context)
                if firsts.setdefault(self.document[row], row) != row:
                    others.append(row)
        best = self.hits[np.array([*firsts.values(), *others][:number], np.int64)]
        pairs = zip(best.starts.tolist(), best.lengths.tolist(), strict=True)
        return {start: quote(self.corpus, start, length) for start, length in pairs}


def most_uses(corpus: Corpus) -> int:
    """How many of a word's uses are sampled. A small corpus can afford more, and its short texts need them."""
    return MOST_USES_IN_A_LARGE_CORPUS if len(corpus.store.forms) > _LARGE_TOKENS else MOST_USES


def evenly_taken(nth: np.ndarray, uses: np.ndarray | int, taken: np.ndarray | int) -> np.ndarray:
    """Which of a word's `uses` is the nth of those that are `taken` at even steps."""
    return np.asarray(nth * uses // taken)


def sample_uses(corpus: Corpus, hits: Hits) -> Sample:
    """The sample of these hits. For a word, it is the very one that `UseIndex` gives the ranking."""
    number = min(len(hits), most_uses(corpus))
    taken = hits[evenly_taken(np.arange(number), len(hits), max(number, 1))]
    word = np.zeros(len(taken), np.int64)
    weights = np.array([len(hits) / max(len(taken), 1)])
    return Sample(corpus, word, taken, corpus.document_of(taken.starts), gather_contexts(corpus, taken), weights)
