"""Passing over the passages that repeat another nearly word for word, but are too short to be known as reprints."""

import numpy as np

from wordtide.concepts.similar_passages.encoder import passage_ranges
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.linalg.rows import Matrix, pairwise_dots

_COPY_SHARE = 0.6
"""Two passages are copies if this share of the shorter one's bigrams are in the other. Stop words are skipped."""
_MIN_BIGRAMS = 6
"""A passage with fewer is a copy only of one with the very same bigrams."""
_BLOCK_PASSAGES = 400


def first_without_copies(
    corpus: Corpus, ranked: Hits, cells: np.ndarray, per_cell: int, marked: Hits
) -> tuple[np.ndarray, int]:
    """Return the first `per_cell` rows of each cell that copy no marked or earlier one, and how many did copy one."""
    bigrams = _bigrams(corpus, Hits(np.append(ranked.starts, marked.starts), np.append(ranked.lengths, marked.lengths)))
    room = np.full(cells.max(initial=0) + 1, per_cell)
    waiting = np.arange(len(ranked))
    originals = list(range(len(ranked), len(ranked) + len(marked)))
    copies = 0
    while len(waiting := waiting[room[cells[waiting]] > 0]):
        block, waiting = np.split(waiting, [_BLOCK_PASSAGES])
        is_copy = np.asarray(_are_copies(bigrams[block], bigrams[originals]).any(axis=1))
        within_block = _are_copies(bigrams[block], bigrams[block])
        for place, row in enumerate(block.tolist()):
            if not room[cells[row]]:
                continue
            if is_copy[place]:
                copies += 1
            else:
                originals.append(row)
                room[cells[row]] -= 1
                is_copy |= within_block[place]
    return np.array(originals[len(marked) :], np.int64), copies


def _bigrams(corpus: Corpus, hits: Hits) -> Matrix:
    """Return a sparse matrix, passages × bigrams, of ones. A passage's last word makes one with the passage's end."""
    from scipy.sparse import csr_array

    first, end = passage_ranges(corpus, hits)
    words = corpus.words_at(concatenated_ranges(first, end - first)).astype(np.int64)
    rows = np.repeat(np.arange(len(hits)), end - first)[words >= 0]
    words = words[words >= 0]
    following = np.where(np.diff(rows, append=-1) == 0, np.roll(words, -1) + 1, 0)
    distinct, columns = np.unique(words << 32 | following, return_inverse=True)
    return csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=(len(hits), len(distinct))).sign()


def _are_copies(first: Matrix, second: Matrix) -> np.ndarray:
    """Return for each row of one matrix of bigrams and each of the other, whether they are copies."""
    shared = pairwise_dots(first, second)
    sizes = np.diff(first.indptr), np.diff(second.indptr)
    shorter = np.minimum.outer(*sizes)
    is_contained = (shorter >= _MIN_BIGRAMS) & (shared >= _COPY_SHARE * shorter)
    return np.asarray(is_contained | (shared == np.maximum.outer(*sizes)))
