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


def pooled_cells(partition: Partition, smoothing: int, wanted: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each cell that has any of the wanted documents, with those of its neighbours in time."""
    pooled, documents = pooling(partition, smoothing), np.flatnonzero(wanted & (partition.cell_of >= 0))
    group, period = np.divmod(partition.cell_of[documents], len(partition.periods))
    for cell, _ in partition.cells():
        own_group, own_period = divmod(cell, len(partition.periods))
        if len(own := documents[(group == own_group) & pooled[own_period, period]]):
            yield cell, own


def draws(documents: int, seed: int) -> np.ndarray:
    """resamples × documents: how often each is drawn."""
    picks = np.random.default_rng(seed).integers(documents, size=(RESAMPLES, documents))
    picks += np.arange(RESAMPLES)[:, None] * documents
    return np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(np.float32)


def margin(resampled: np.ndarray, uses: np.ndarray) -> float:
    """Half of a 95% interval.

    Percentiles are too narrow where a few documents hold most uses, so Student's t is used.
    """
    from scipy.special import stdtrit

    witnesses = uses.sum() ** 2 / (uses**2).sum()
    if np.count_nonzero(uses) < 2:
        return np.nan
    freedom = max(witnesses - 1, 1)
    return float(resampled.std() * np.sqrt((freedom + 1) / freedom) * stdtrit(freedom, 0.975))
