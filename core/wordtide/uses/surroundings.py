"""The tokens around hits, as arrays with a row for each hit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.words.lexicon import LEFT_OUT

_AT_ONCE = 4096  # few enough for the processor's cache


class Surroundings(NamedTuple):
    """The columns run from `reach` tokens before each hit to as many after it."""

    rows: slice
    places: np.ndarray
    words: np.ndarray
    """LEFT_OUT for a stop word, and outside the document."""
    in_sentence: np.ndarray


def distances(reach: int) -> np.ndarray:
    return np.append(np.arange(reach, 0, -1), np.arange(1, reach + 1))


def surroundings(corpus: Corpus, hits: Hits, reach: int) -> Iterator[Surroundings]:
    """For some thousand hits at a time."""
    steps, last = np.arange(reach), len(corpus.store.forms) - 1
    for start in range(0, len(hits), _AT_ONCE):
        own = hits[(rows := slice(start, start + _AT_ONCE))]
        places = np.hstack([own.starts[:, None] + (steps - reach), own.ends[:, None] + steps])
        in_document, in_sentence = (
            (places >= first[:, None]) & (places < end[:, None])
            for first, end in (corpus.token_ranges[corpus.document_of(own.starts)].T, own.sentences(corpus))
        )
        words = corpus.words_at(places.clip(0, last, out=places))
        yield Surroundings(rows, places, np.where(in_document, words, LEFT_OUT), in_sentence)


def weighted_sums(words: np.ndarray, by_word: np.ndarray, by_column: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each row of word ids, the sum of their vectors. Words without one are passed over."""
    from scipy.sparse import csr_array

    known = (words >= 0) & (words < len(vectors))
    ids, starts = words[known], np.append(0, known.sum(axis=1).cumsum()).astype(np.int32)
    weights = by_word[ids] * np.broadcast_to(by_column.astype(np.float32), words.shape)[known]
    return np.asarray(csr_array((weights, ids, starts), shape=(len(words), len(vectors))) @ vectors)
