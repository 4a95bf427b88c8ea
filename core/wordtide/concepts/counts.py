"""How often each word occurs in each document, and the measures that several kinds of counting share."""

from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.keeping import kept_with_corpus
from wordtide.corpus.partition import Partition
from wordtide.errors import WordtideError

MOST_SMOOTHING = 25


@kept_with_corpus
def document_words(corpus: Corpus) -> Any:
    """A sparse matrix, documents × word ids."""
    from scipy.sparse import csr_array

    ids, counts = [], []
    for document in range(len(corpus.documents)):
        words = corpus.words_in(document)
        words.sort()
        # Stop words, as −1, come first, and their run is passed over.
        starts = np.concatenate(
            [[0] if len(words) and words[0] >= 0 else [], (words[1:] != words[:-1]).nonzero()[0] + 1, [len(words)]]
        ).astype(np.int32)
        ids.append(words[starts[:-1]])
        counts.append(starts[1:] - starts[:-1])
    rows = np.cumsum([0, *map(len, ids)])
    parts = np.concatenate(counts), np.concatenate(ids), rows.astype(np.int32 if rows[-1] < 2**31 else np.int64)
    return csr_array(parts, shape=(len(ids), len(corpus.lexicon.words)))


def summing(owner: np.ndarray, number: int, dtype: type = np.float32) -> Any:
    """A sparse matrix that adds up the rows of each owner. Rows whose owner is −1 are left out."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(owner >= 0)
    return csr_array(
        (np.ones(len(rows), dtype), (owner[rows].astype(np.int32), rows.astype(np.int32))), shape=(number, len(owner))
    )


def cell_words(partition: Partition) -> Any:
    """A sparse matrix of counts, cells × word ids."""
    return cell_weights(partition) @ document_words(partition.corpus)


def cell_weights(partition: Partition) -> Any:
    """The partition's weights, as whole numbers if they all are. A product with counts then makes no copy of those."""
    return partition.weights if partition.is_spread else summing(partition.cell_of, partition.size, np.int32)


def pooling(partition: Partition, smoothing: int) -> np.ndarray:
    """periods × periods: which are taken together when each is smoothed with so many on either side."""
    if not 0 <= smoothing <= MOST_SMOOTHING:
        raise WordtideError(f"Smoothing may take from 0 to {MOST_SMOOTHING} periods on either side.")
    places = np.arange(len(partition.periods))
    return np.asarray(np.abs(places[:, None] - places) <= (smoothing if partition.is_dated else 0))
