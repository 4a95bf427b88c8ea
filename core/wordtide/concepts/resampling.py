"""Uses summed by document, and intervals from drawing those documents again."""

from collections.abc import Iterator

import numpy as np

from wordtide.concepts.counts import pooling, summing
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.hits import Hits

RESAMPLES, FEWEST_USES = 200, 3


def by_document(partition: Partition, hits: Hits, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each document's sum of the uses' values, and its number of uses."""
    documents = partition.corpus.document_of(hits.starts)
    return summing(documents, len(partition.cell_of)) @ values, np.bincount(documents, minlength=len(partition.cell_of))


def pooled_cells(
    partition: Partition, smoothing: int, wanted: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each cell, with the wanted documents in it and in its neighbours in time, and their weights there.

    A cell that has none is passed over.
    """
    pooled = pooling(partition, smoothing)
    for cell, _ in partition.cells():
        group, period = divmod(cell, len(partition.periods))
        weights = partition.weights[group * len(partition.periods) + np.flatnonzero(pooled[period])].sum(axis=0)
        if len(documents := np.flatnonzero(wanted & (weights > 0))):
            yield cell, documents, np.minimum(weights[documents], 1).astype(np.float32)


def draws(weights: np.ndarray, seed: int) -> np.ndarray:
    """resamples × documents: how often each is drawn.

    A draw counts with the chance that its document lies in the cell, which is its weight. Empty resamples are dropped.
    """
    chance, documents = np.random.default_rng(seed), len(weights)
    picks = chance.integers(documents, size=(RESAMPLES, documents))
    picks += np.arange(RESAMPLES)[:, None] * documents
    drawn = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
    is_partial = weights < 1
    drawn[:, is_partial] = chance.binomial(drawn[:, is_partial], weights[is_partial])
    return np.asarray(drawn[drawn.any(axis=1)], np.float32)


def margin(resampled: np.ndarray, uses: np.ndarray, weights: np.ndarray) -> float:
    """Half of a 95% interval, from each document's uses and weight. NaN unless more than one document has any.

    Percentiles are too narrow where a few documents hold most uses, so Student's t is used.
    """
    from scipy.special import stdtrit

    if weights[uses > 0].sum() <= 1:
        return np.nan
    witnesses = (weights @ uses) ** 2 / (weights @ uses**2)
    freedom = max(witnesses - 1, 1)
    return float(resampled.std() * np.sqrt((freedom + 1) / freedom) * stdtrit(freedom, 0.975))
