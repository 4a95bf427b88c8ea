"""Shares with 95% intervals, for observations that come in clusters, such as the uses of one author."""

from typing import Any, NamedTuple

import numpy as np

from wordtide.stats.confidence_intervals import wilson_interval


class ClusteredShares(NamedTuple):
    """The shares of some outcomes in some samples. The first four arrays are samples × outcomes."""

    counts: np.ndarray
    share: np.ndarray
    low: np.ndarray
    high: np.ndarray
    total: np.ndarray
    """The number of observations in each sample."""
    clusters: np.ndarray
    """The number of clusters in each sample."""


def clustered_shares(counts: Any, sizes: np.ndarray, sample: np.ndarray) -> ClusteredShares:
    """Return each outcome's share in each sample, with Wilson's interval at the effective size (Korn and Graubard).

    `counts` is a CSR matrix, clusters × outcomes. `sizes` gives each cluster's observations, and `sample` the sample
    that it belongs to. None of either is empty. A sample of one cluster has the interval from 0 to 1.

    A few clusters show their own scatter badly. So the design effect is the larger of the sample's own, and the one
    that follows from the outcome's intraclass correlation in all samples.
    """
    from scipy.sparse import csr_array
    from scipy.special import ndtri, stdtrit

    def by_sample(values: np.ndarray) -> np.ndarray:
        return np.bincount(sample, values)[:, None]

    def weighted_sum(matrix: Any, weights: np.ndarray) -> np.ndarray:
        return np.asarray((csr_array((weights, (sample, np.arange(len(sample))))) @ matrix).toarray())

    ones = np.ones(len(sizes))
    squares = counts.power(2)
    total = by_sample(sizes)
    clusters = by_sample(ones)
    mean_size = by_sample(sizes**2) / total  # that of the cluster of a random observation
    count = weighted_sum(counts, ones)
    share = np.minimum(count / total, 1)
    variance = share * (1 - share)
    varies = (variance > 1e-12) & (clusters > 1)

    # The moment estimator: each unit of correlation adds `slope` to the expected sum of squares between clusters.
    excess = weighted_sum(squares, 1 / sizes) - share * count - variance * (clusters - 1)
    slope = variance * np.maximum(total - mean_size - clusters + 1, 0)
    correlation = _ratio((excess * varies).sum(axis=0), (slope * varies).sum(axis=0)).clip(0, 1)
    usual_variance = _ratio((variance * slope * varies).sum(axis=0), (slope * varies).sum(axis=0))

    scatter = weighted_sum(squares, ones) - 2 * share * weighted_sum(counts, sizes) + share**2 * mean_size * total
    own_effect = _ratio(scatter * varies, variance * (total - mean_size))

    # Clusters differ in the odds, so the correlation is less in a sample where the outcome is surely much rarer.
    most_even = np.clip(0.5, *wilson_interval(share, total / np.maximum(own_effect, 1)))
    correlation = correlation * np.minimum(_ratio(most_even * (1 - most_even), usual_variance), 1)
    design_effect = np.maximum(1 + correlation * np.maximum(mean_size - 1, 0), own_effect)

    freedom = max((total / mean_size - 1).sum(), 1)  # from Kish's effective number of clusters
    widening = (stdtrit(freedom, 0.975) / ndtri(0.975)) ** 2
    low, high = wilson_interval(share, total / design_effect / widening)
    low = np.where((clusters > 1) & (count > 0), np.minimum(low, share), 0)
    high = np.where(clusters > 1, np.maximum(high, share), 1)
    return ClusteredShares(count, share, low, high, total.ravel(), clusters.ravel().astype(int))


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Return the quotient, or 0 where the denominator is 0."""
    return np.asarray(np.divide(numerator, denominator, out=np.zeros(numerator.shape), where=denominator > 1e-12))
