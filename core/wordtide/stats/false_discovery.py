"""Control of the false discovery rate."""

import numpy as np

STRONG_Q = 0.01
SOME_Q = 0.05


def false_discovery(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q for each p. One that is NaN stays so, and does not count as a test."""
    # The window needs q to show any ranking, and loading SciPy's function would add 0.9 s and 59 MB to that.
    order = np.argsort(p)[: np.count_nonzero(np.isfinite(p))]
    adjusted = p[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return q
