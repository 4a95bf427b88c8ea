"""Scores that are fair to rare words, and a verdict on each word, from the measured distances."""

from typing import NamedTuple

import numpy as np

from wordtide.change.frequency_peers import peer_quantile
from wordtide.change.from_uses.detection.evidence import Evidence
from wordtide.stats.false_discovery import SIGNIFICANT_Q

STANDS_OUT = 0
MAY_STAND_OUT = 1
ORDINARY = 2
UNKNOWN = 3
VERDICTS = ("stands out", "may stand out", "ordinary", "unknown", "passing")
"""The name of each stored verdict. The last is never given, but stored rankings may have it."""
STANDS_OUT_QUANTILE = 0.8
"""A word stands out if all of its range lies above this share of the words of like frequency."""
_LARGE_QUANTILE = 0.9
_MIN_LARGE_SIZE = 0.05
_HALVING_ERROR = 0.1
"""The bootstrap's standard error at which only half of a distance counts."""
_MIN_RELIABILITY = 0.01


class ScoreRanges(NamedTuple):
    """Each word's score, with its 95% range."""

    size: np.ndarray
    low: np.ndarray
    high: np.ndarray
    undiscounted_high: np.ndarray
    """The high end that the distance would have without any discount."""


def score_ranges(distances: np.ndarray, q: np.ndarray, discount: np.ndarray | float = 1) -> ScoreRanges:
    """Return each word's score and range, from a row with its measured distance and then the resampled ones."""
    measured = distances[:, 0]
    lowest, highest = np.percentile(distances[:, 1:], [2.5, 97.5], axis=1)
    weight = discount * reliability(distances[:, 1:].std(axis=1), q)
    size = measured * weight
    is_unknown = np.isnan(size)
    size[is_unknown] = 0 if is_unknown.all() else np.nanmedian(size)  # an unknown size counts as typical
    low = np.minimum(np.minimum(lowest * weight, lowest), size)
    # The upper margin is not discounted, or the thinnest evidence would get the narrowest range.
    high = size + np.maximum(highest - measured, 0)
    return ScoreRanges(size, low, high, np.maximum(high, highest))


def reliability(error: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Return the share of a measured distance that counts. `q` is NaN where there was no test.

    Among thousands of rare words some move far by chance, and they would fill the top of the list.
    """
    significance = _MIN_RELIABILITY + (1 - _MIN_RELIABILITY) * (1 - np.nan_to_num(q)) ** 2
    return significance / (1 + (error / _HALVING_ERROR) ** 2)


def small_side_discount(smaller_side_count: np.ndarray, source_count: int) -> np.ndarray:
    """Return the share of a distance that counts, by the number of sources on the smaller side of a freely chosen cut.

    Of all the cuts that leave a sliver of the corpus's sources on one side, some will set a genre apart, not a time.
    """
    halving = min(0.02 * source_count, 10)  # with this many, half of the distance counts
    return smaller_side_count / (smaller_side_count + halving)


def give_verdicts(
    scores: ScoreRanges, evidence: Evidence, frequency: np.ndarray, has_sources: np.ndarray, min_size: float = -np.inf
) -> np.ndarray:
    """Return each word's verdict. `has_sources` marks those with enough for their range to be trusted.

    A word is ordinary only if its whole range is, so a lack of evidence never reads as stability. Its test statistic
    must be ordinary too, since that detects a rare new sense which hardly moves the mean.
    """
    size = scores.size
    passes = evidence.q < SIGNIFICANT_Q
    threshold = np.maximum(peer_quantile(size, frequency, STANDS_OUT_QUANTILE), min_size)
    large = np.maximum(peer_quantile(size, frequency, _LARGE_QUANTILE), _MIN_LARGE_SIZE)
    statistic = np.nan_to_num(evidence.statistic)
    has_high_statistic = statistic > peer_quantile(statistic, frequency, _LARGE_QUANTILE)
    is_ordinary = has_sources & (scores.undiscounted_high < large)
    is_ordinary &= ~(has_high_statistic & (evidence.p < SIGNIFICANT_Q))
    cases = [passes & (scores.low > threshold), passes & (size > threshold), is_ordinary]
    return np.select(cases, [STANDS_OUT, MAY_STAND_OUT, ORDINARY], UNKNOWN).astype(np.int8)
