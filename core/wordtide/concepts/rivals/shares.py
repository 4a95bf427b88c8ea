"""Rivals' shares of their common total over time."""

from collections.abc import Mapping

import numpy as np

from wordtide.concepts.curves import Curves, smoothing_matrix
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.hits import Hits, union
from wordtide.stats.confidence_intervals import wilson_interval

_NESTED_NOTE = "A use that fits several of these counts once: for the longest, or else for the rarest."


def rival_shares(hits: Mapping[str, Hits], partition: Partition, smoothing: int = 0) -> Curves:
    """Return each expression's percentage of the uses of all in each cell, with Wilson's interval.

    A speaker keeps to one word, so the interval allows for the correlation of the choices within a document.
    """
    corpus = partition.corpus
    own = _without_overlaps(hits)
    notes = [_NESTED_NOTE] if any(len(own[name]) < len(each) for name, each in hits.items()) else []
    starts = (each.counted(corpus).starts for each in own.values())
    by_document = np.array([np.diff(each.searchsorted(corpus.token_ranges)).ravel() for each in starts], float)
    sizes = by_document.sum(axis=0)
    pooled = smoothing_matrix(partition, smoothing)

    def total(values: np.ndarray) -> np.ndarray:
        return (partition.total(values).reshape(partition.shape) @ pooled).ravel()

    uses = total(sizes)
    uses[uses == 0] = np.nan
    shares = np.array([total(each) for each in by_document]) / uses
    correlations = np.array([_intraclass_correlation(each, sizes, partition) for each in by_document])
    design_effects = 1 + correlations[:, None] * (total(sizes**2) / uses - 1)
    low, high = wilson_interval(shares, uses / design_effects)
    counts = np.array([partition.total(each) for each in by_document])
    columns = {"count": counts, "total": np.broadcast_to(counts.sum(axis=0), counts.shape)}
    return Curves(partition, own, "percent", 100 * shares, 100 * low, 100 * high, columns, notes, smoothing)


def _without_overlaps(hits: Mapping[str, Hits]) -> dict[str, Hits]:
    """Return the hits that lie in no longer one. Of equal hits, that of the rarest expression is kept."""
    outermost = union(list(hits.values())).outermost()
    unclaimed_length = np.append(outermost.lengths, 0)  # the last is for a hit that starts inside another
    own = dict(hits)
    for name in sorted(hits, key=lambda name: len(hits[name])):
        rows = outermost.rows_of(hits[name].starts)
        is_own = unclaimed_length[rows] == hits[name].lengths
        own[name] = hits[name][is_own]
        unclaimed_length[rows[is_own]] = 0
    return own


def _intraclass_correlation(counts: np.ndarray, sizes: np.ndarray, partition: Partition) -> float:
    """Return the correlation of two choices in one document, by moments over all cells. It is 1 if nothing shows it."""
    uses = np.maximum(partition.total(sizes), 1e-9)
    squares = partition.total(sizes**2)
    share = partition.total(counts) / uses
    scatter = partition.total(counts**2) - 2 * share * partition.total(counts * sizes) + share**2 * squares
    freedom = np.maximum(1 - squares / uses**2, 0)  # 0 in a cell of one document
    variance = share * (1 - share) * freedom
    if (if_all_alike := variance @ (squares - uses)) <= 1e-9:
        return 1.0
    return float(np.clip((scatter[freedom > 0].sum() - variance @ uses) / if_all_alike, 0, 1))
