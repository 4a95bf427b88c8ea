"""The tokens around hits, as arrays with a row for each hit."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.tasks import available_cores

_AT_ONCE = 4096  # few enough for the processor's cache


class Surroundings(NamedTuple):
    """The columns run from `reach` tokens before each hit to as many after it."""

    rows: slice
    places: np.ndarray
    words: np.ndarray
    """LEFT_OUT for a stop word, for the hit's own word, and outside the document."""
    in_sentence: np.ndarray


def distances(reach: int) -> np.ndarray:
    return np.append(np.arange(reach, 0, -1), np.arange(1, reach + 1))


def read_surroundings(corpus: Corpus, hits: Hits, reach: int, read: Callable[[Surroundings], object]) -> None:
    """Hand them to `read` some thousand hits at a time, on all cores and in any order."""
    steps, last = np.arange(reach), len(corpus.store.forms) - 1

    def read_from(start: int) -> None:
        own = hits[(rows := slice(start, start + _AT_ONCE))]
        places = np.hstack([own.starts[:, None] + (steps - reach), own.ends[:, None] + steps])
        in_document, in_sentence = (
            (places >= first[:, None]) & (places < end[:, None])
            for first, end in (corpus.token_ranges[corpus.document_of(own.starts)].T, own.sentences(corpus))
        )
        words = corpus.words_at(places.clip(0, last, out=places))
        words[~in_document | (words == corpus.words_at(own.starts)[:, None])] = LEFT_OUT
        read(Surroundings(rows, places, words, in_sentence))

    with ThreadPoolExecutor(available_cores()) as pool:
        list(pool.map(read_from, range(0, len(hits), _AT_ONCE)))


def nearby_words(corpus: Corpus, hits: Hits, reach: int) -> np.ndarray:
    """The word ids around each hit, inside its sentence."""
    nearby = np.empty((len(hits), 2 * reach), np.int32)

    def read(part: Surroundings) -> None:
        nearby[part.rows] = np.where(part.in_sentence, part.words, LEFT_OUT)

    read_surroundings(corpus, hits, reach, read)
    return nearby


def weighted_sums(words: np.ndarray, by_word: np.ndarray, by_column: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each row of word ids, the sum of their vectors. Words without one are passed over."""
    from scipy.sparse import csr_array

    known = (words >= 0) & (words < len(vectors))
    ids, starts = words[known], np.append(0, known.sum(axis=1).cumsum()).astype(np.int32)
    weights = by_word[ids] * np.broadcast_to(by_column.astype(np.float32), words.shape)[known]
    return np.asarray(csr_array((weights, ids, starts), shape=(len(words), len(vectors))) @ vectors)
