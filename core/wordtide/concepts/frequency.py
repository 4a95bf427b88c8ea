"""How often queries occur. A document that harps on a word counts as one witness, and widens the interval."""

from collections.abc import Mapping

import numpy as np

from wordtide.concepts.counts import pooling
from wordtide.concepts.curves import Curves
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.hits import Hits

_PRIOR_DOCUMENTS = 4


def frequency(hits: Mapping[str, Hits], partition: Partition, smoothing: int = 0) -> Curves:
    """`count` and `tokens` are each period's own. Smoothing pools its neighbours into the rate and the interval."""
    corpus, pooled = partition.corpus, pooling(partition, smoothing)
    counted = [each.counted(corpus) for each in hits.values()]
    by_document = [np.diff(each.starts.searchsorted(corpus.token_ranges)).ravel().astype(float) for each in counted]
    value, low, high = np.stack([_rates(each, partition, pooled) for each in by_document], axis=1) * 1e6
    counts = np.array([partition.total(each) for each in by_document])
    tokens = np.broadcast_to(partition.total(partition.document_tokens), counts.shape)
    notes = [f"“{query}” does not occur here." for query, own in zip(hits, counts, strict=True) if not own.any()]
    return Curves(
        partition, hits, "per_million", value, low, high, {"count": counts, "tokens": tokens}, notes, smoothing
    )


def _rates(counts: np.ndarray, partition: Partition, pooled: np.ndarray) -> np.ndarray:
    """The rate, and the exact Poisson interval of as many hits as would vary so much between documents.

    A document counts by its weight in the scatter too, and not by the square of it. That adds the variance of not
    knowing whether it lies in the period.
    """
    from scipy.special import gammaincinv, ndtri, stdtrit

    def total(by_document: np.ndarray) -> np.ndarray:
        return np.asarray((partition.total(by_document).reshape(partition.shape) @ pooled).ravel())

    sizes = partition.document_tokens.astype(float)
    hits, tokens, documents = total(counts), total(sizes), total(np.ones(len(sizes)))
    tokens[partition.total(sizes) == 0] = np.nan
    rate = hits / tokens
    scatter = total(counts**2) - 2 * rate * total(counts * sizes) + rate**2 * total(sizes**2)
    # A period of few documents cannot show its own scatter, and borrows that of the whole selection.
    freedom = np.where(hits > 0, np.maximum(documents - 1, 0), 0) + _PRIOR_DOCUMENTS
    some_hits = np.where(hits > 0, hits, 1)
    own = scatter * documents / some_hits
    dispersion = np.maximum((own + _PRIOR_DOCUMENTS * _usual_dispersion(counts, sizes, partition)) / freedom, 1)
    dispersion *= (stdtrit(freedom + _PRIOR_DOCUMENTS, 0.975) / ndtri(0.975)) ** 2
    low = np.where(hits > 0, gammaincinv(some_hits / dispersion, 0.025), 0)
    return np.array([rate, low * dispersion / tokens, gammaincinv(hits / dispersion + 1, 0.975) * dispersion / tokens])


def _usual_dispersion(counts: np.ndarray, sizes: np.ndarray, partition: Partition) -> float:
    """From the differences between documents that are next to each other in time, which a trend hardly touches."""
    order = partition.chosen[
        np.lexsort((partition.corpus.sorting_years[partition.chosen], partition.cell_of[partition.chosen]))
    ]
    order = order[sizes[order] > 0]
    first, second = order[:-1], order[1:]
    both, share = counts[first] + counts[second], sizes[first] / (sizes[first] + sizes[second])
    by_chance = (both * share * (1 - share)).sum()
    return float(((counts[first] - both * share) ** 2).sum() / by_chance) if by_chance else 1.0
