"""A use as a point among the words of the shared space, so that uses of any year or group can be compared."""

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.uses.contexts import for_each_portion, gather_contexts, weighted_sums
from wordtide.uses.space import COMPANY_SMOOTHING, SharedSpace

REACH = 8
"""In tokens, which is about as far as the five studied words that the space was learnt from."""


def company_means(corpus: Corpus, hits: Hits, space: SharedSpace, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each use, the mean of `vectors` over the words around it; and whether it has any that the space knows."""
    table = np.column_stack([vectors, space.vectors.any(axis=1)]).astype(np.float32)
    sums, damping = np.empty((len(hits), table.shape[1]), np.float32), space.damping(COMPANY_SMOOTHING)

    def read(rows: slice) -> None:
        sums[rows] = weighted_sums(gather_contexts(corpus, hits[rows], REACH).words, damping, np.ones(1), table)

    for_each_portion(hits, read)
    return sums[:, :-1] / np.maximum(sums[:, -1:], 1e-9), sums[:, -1] > 0


def use_vectors(corpus: Corpus, hits: Hits, space: SharedSpace) -> tuple[Hits, np.ndarray]:
    """The uses that are counted and have any company, and their vectors."""
    hits = hits.counted(corpus)
    means, heard = company_means(corpus, hits, space, space.vectors)
    return hits[heard], means[heard] @ space.from_company
