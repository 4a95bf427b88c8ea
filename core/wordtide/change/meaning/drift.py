"""The drift that all words share: each period's own style, spelling and topics."""

from collections.abc import Sequence

import numpy as np

from wordtide.uses.sums import Cells, sum_by

MOST_WORDS = 600
"""So many words, at even steps through the list, settle it well enough."""


def period_means(cells: Cells, means: np.ndarray, periods: int) -> np.ndarray:
    """One word's mean use in each period; NaN where it has none."""
    weights = np.sqrt(cells.uses)
    with np.errstate(invalid="ignore"):
        return sum_by(means, weights, cells.period, periods) / np.bincount(cells.period, weights, periods)[:, None]


def general_drift(by_word: Sequence[np.ndarray]) -> np.ndarray:
    """The usual word's mean use in each period, from `period_means`.

    Each word is set against its own mean first, so that a period does not seem to drift because it has other words.
    """
    means = np.ma.masked_invalid(np.array(by_word, np.float32))
    own = means.mean(axis=1, keepdims=True)
    return np.asarray(((means - own).mean(axis=0) + own.mean(axis=0)).filled(0), np.float32)
