"""From measured distances to scores that are fair to rare words, and to one verdict on each."""

from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.evidence import Evidence
from wordtide.change.peers import among_peers
from wordtide.stats.false_discovery import SOME_Q

STANDS_OUT, MAY_STAND_OUT, ORDINARY, UNKNOWN = range(4)
VERDICTS = ("stands out", "may stand out", "ordinary", "unknown", "passing")
"""The last is found only in rankings up to format 6, whose test could not judge an episode."""
BAR = 0.8
"""A word stands out if all of its range lies above this share of the words of like frequency."""
_HIGH_BAR = 0.9
_SLIGHT = 0.05
_HALVING_ERROR = 0.1
_HALVING_SHARE_OF_SOURCES = 0.02
_MOST_HALVING_SOURCES = 10
_LEAST_TRUST = 0.01


class Scored(NamedTuple):
    size: np.ndarray
    low: np.ndarray
    high: np.ndarray
    undiscounted_high: np.ndarray


def scores(distances: np.ndarray, q: np.ndarray, discount: np.ndarray | float = 1) -> Scored:
    """Each word's score and its 95% range, from a row with its measured distance and then the resampled ones."""
    measured = distances[:, 0]
    least, most = np.percentile(distances[:, 1:], [2.5, 97.5], axis=1)
    share = discount * trust(distances[:, 1:].std(axis=1), q)
    size = measured * share
    is_unknown = np.isnan(size)
    size[is_unknown] = 0 if is_unknown.all() else np.nanmedian(size)  # nothing is known, so it is put at the usual
    low = np.minimum(np.minimum(least * share, least), size)
    # The upper margin is not discounted, or the thinnest evidence would get the narrowest range.
    high = size + np.maximum(most - measured, 0)
    return Scored(size, low, high, np.maximum(high, most))


def trust(error: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The share of a measured distance that counts. `q` is NaN where there was no test.

    Among thousands of rare words some move far by chance, and they would fill the top of the list.
    """
    real = _LEAST_TRUST + (1 - _LEAST_TRUST) * (1 - np.nan_to_num(q)) ** 2
    return np.asarray(real / (1 + (error / _HALVING_ERROR) ** 2))


def small_side_discount(on_smaller_side: np.ndarray, in_corpus: int) -> np.ndarray:
    """The share of a distance that counts, by the number of sources on the smaller side of a freely chosen cut.

    Of all the cuts that leave a sliver of the corpus's sources on one side, some will set a genre apart, not a time.
    """
    halving = min(_HALVING_SHARE_OF_SOURCES * in_corpus, _MOST_HALVING_SOURCES)
    return np.asarray(on_smaller_side / (on_smaller_side + halving))


def verdicts(scored: Scored, evidence: Evidence, frequency: np.ndarray, is_sure: np.ndarray) -> np.ndarray:
    """Each word's verdict. `is_sure` marks those that have enough sources for their range to be trusted.

    A word is ordinary only if its whole range is, so a lack of evidence never reads as stability. Its test statistic
    must be ordinary too, since that feels a rare new sense which hardly moves the mean.
    """
    size, low, _, high = scored
    passes = evidence.q < SOME_Q
    bar = among_peers(size, frequency, BAR)
    large = np.maximum(among_peers(size, frequency, _HIGH_BAR), _SLIGHT)
    statistic = np.nan_to_num(evidence.statistic)
    is_suspect = (evidence.p < SOME_Q) & (statistic > among_peers(statistic, frequency, _HIGH_BAR))
    cases = [passes & (low > bar), passes & (size > bar), is_sure & (high < large) & ~is_suspect]
    return np.select(cases, [STANDS_OUT, MAY_STAND_OUT, ORDINARY], UNKNOWN).astype(np.int8)
