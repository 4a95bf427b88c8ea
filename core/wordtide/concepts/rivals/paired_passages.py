"""Pairs of passages in which two rivals stand in the most similar words."""

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.linalg.rows import Matrix, pairwise_dots, unit_rows
from wordtide.uses.contexts import column_distances, gather_contexts
from wordtide.uses.sample import evenly_sampled

_MOST_USES = 1200
_REACH = 6
_POSITIONAL_REACH = 3
_REPEAT_COSINE = 0.35
"""A passage that is nearer than this to one already shown would only repeat it."""


def paired_passages(corpus: Corpus, first: Hits, second: Hits, count: int) -> tuple[Hits, Hits]:
    """Return up to `count` hits of each, paired row by row, the most alike first.

    No document is quoted twice for one side, and a pair lies in two documents where that can be.
    """
    first = evenly_sampled(first, _MOST_USES)
    second = evenly_sampled(second, _MOST_USES)
    if not len(first) or not len(second):
        return first[:0], second[:0]
    both = Hits(np.append(first.starts, second.starts), np.append(first.lengths, second.lengths))
    vectors = _context_vectors(corpus, both)
    documents = np.split(corpus.document_of(both.starts), [len(first)])
    cosines = pairwise_dots(vectors[: len(first)], vectors[len(first) :])
    cosines[documents[0][:, None] == documents[1]] /= 4
    rows: list[int] = []
    columns = []
    while len(rows) < count and cosines.max() > 0:
        row, column = divmod(int(cosines.argmax()), len(second))
        rows.append(row)
        columns.append(column)
        repeats = pairwise_dots(vectors[[row]], vectors)[0] > _REPEAT_COSINE
        cosines[(documents[0] == documents[0][row]) | repeats[: len(first)]] = 0
        cosines[:, (documents[1] == documents[1][column]) | repeats[len(first) :]] = 0
    return first[np.array(rows, np.int64)], second[np.array(columns, np.int64)]


def _context_vectors(corpus: Corpus, hits: Hits) -> Matrix:
    """Return unit TF-IDF rows of the nearest forms by position, and of the words around. Nearer ones weigh more."""
    from scipy.sparse import csr_array

    contexts = gather_contexts(corpus, hits, _REACH)
    offsets = np.arange(-_REACH, _REACH + 1)
    distances = column_distances(_REACH)
    by_position = -1 - (contexts.forms.astype(np.int64) * len(offsets) + offsets + _REACH)  # apart from word ids
    is_counted = np.hstack([contexts.inside & (distances <= _POSITIONAL_REACH), contexts.words >= 0])
    rows, columns = np.nonzero(is_counted & np.tile(offsets != 0, 2))
    keys = np.hstack([by_position, contexts.words])[rows, columns]
    _, features, uses = np.unique(keys, return_inverse=True, return_counts=True)
    weights = np.log(1 + len(hits) / uses[features]) * np.tile(distances**-0.5, 2)[columns]
    # A feature of its own for each use, or two short sentences would match by a single word.
    rows = np.append(rows, np.arange(len(hits)))
    features = np.append(features, len(uses) + np.arange(len(hits)))
    weights = np.append(weights, np.full(len(hits), 2 * np.log(1 + len(hits))))
    return unit_rows(csr_array((weights.astype(np.float32), (rows, features))))
