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

MAX_USES = 8000
"""The largest sample. A commoner word gets this many of its uses, evenly spaced through the text."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The sampled uses of one word or several, with a row for each use, by word and then in the order of the text."""

    corpus: Corpus
    word: np.ndarray
    """Each row's word, counted from 0."""
    hits: Hits
    document: np.ndarray
    contexts: Contexts
    weights: np.ndarray
    """For each word, how many of its uses a row stands for."""

    def __len__(self) -> int:
        return len(self.hits)

    @property
    def word_count(self) -> int:
        return len(self.weights)

    @property
    def starts(self) -> np.ndarray:
        """Each word's first row, with one more for the end."""
        return self.word.searchsorted(np.arange(self.word_count + 1))

    def take(self, rows: np.ndarray | slice) -> Sample:
        """Return the sample of some rows."""
        return Sample(
            self.corpus, self.word[rows], self.hits[rows], self.document[rows], self.contexts.take(rows), self.weights
        )

    def of_words(self, first: int, end: int) -> Sample:
        """Return the sample of the words from `first` up to `end`."""
        part = self.take(slice(*self.word.searchsorted([first, end])))
        return replace(part, word=part.word - first, weights=self.weights[first:end])

    def quote(self, scores: np.ndarray, among: np.ndarray, number: int) -> dict[int, Quotation]:
        """Return the `number` best-scoring uses `among` some rows, by id. Different documents go first.

        No context is quoted twice, and uses with very few context words go last.
        """
        rows = np.flatnonzero(among)
        is_thin = (self.contexts.words[rows] != LEFT_OUT).sum(axis=1) < 4
        best_of_document: dict[int, int] = {}
        runners_up = []
        seen = set()
        for row in rows[np.lexsort((-scores[rows], is_thin))][: 20 * number].tolist():
            context = frozenset(self.contexts.words[row].tolist())
            if context not in seen:
                seen.add(context)
                if best_of_document.setdefault(self.document[row], row) != row:
                    runners_up.append(row)
        best = self.hits[np.array([*best_of_document.values(), *runners_up][:number], np.int64)]
        pairs = zip(best.starts.tolist(), best.lengths.tolist(), strict=True)
        return {start: quote(self.corpus, start, length) for start, length in pairs}


def sample_size_limit(corpus: Corpus) -> int:
    """Return how many of a word's uses are sampled. A small corpus can afford more, and its short texts need them."""
    return 2000 if len(corpus.store.forms) > 15_000_000 else MAX_USES


def evenly_sampled(hits: Hits, size: int) -> Hits:
    """Return at most `size` hits, evenly spaced through the text."""
    return hits[np.arange(size) * len(hits) // size] if len(hits) > size else hits


def sample_uses(corpus: Corpus, hits: Hits) -> Sample:
    """Return the sample of these hits. For a word, it is the same one that `UseIndex` gives the ranking."""
    sampled = evenly_sampled(hits, sample_size_limit(corpus))
    size = len(sampled)
    word = np.zeros(size, np.int64)
    weights = np.array([len(hits) / max(size, 1)])
    return Sample(corpus, word, sampled, corpus.document_of(sampled.starts), gather_contexts(corpus, sampled), weights)
