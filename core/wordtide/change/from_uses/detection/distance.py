"""The size of a change: the distance between a word's earlier and later uses, with a bootstrap over its sources."""

from collections.abc import Callable
from functools import cache

import numpy as np

from wordtide.uses.cell_means import Cells, run_numbers, sum_by

Distance = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
RESAMPLES = 200
_MAX_BUNDLES = 101
_DAMPING = 0.1


def distance(within_before: np.ndarray, within_after: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Return the size of a change, from the mean dot products of two earlier uses, two later ones, and one of each.

    The first factor is the cosine distance between the sides' means, damped for words whose uses have little in common.
    The second is large only if earlier and later uses are unlike each other, so it is small for a word that keeps to
    one topic and merely changes its phrases.
    """
    within = within_before + within_after
    return (within - 2 * across) / (np.maximum(within, 0) + _DAMPING) * (1 - across) ** 2


def bootstrap_dot_products(cells: Cells, later: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the arguments of `distance` for the `later` cells and the rest: for each word, and then in each resample.

    A source weighs as the square root of its uses. Within a side, only uses of different sources are paired, so
    that neither a small sample nor one author's manner can pass for a difference. Sources are dealt into at most
    `_MAX_BUNDLES` bundles, which are resampled in their place. A word with only one source on a side gets NaN.
    """
    source = run_numbers(cells.word, cells.source)
    on_side = 2 * source + later
    weights = cells.uses / np.sqrt(np.bincount(on_side, cells.uses)[on_side])
    nth_source = source - source[cells.word.searchsorted(cells.word)]
    bundle = (2 * cells.word + later) * _MAX_BUNDLES + nth_source % _MAX_BUNDLES
    shape = cells.word_count, 2, _MAX_BUNDLES
    mass = np.bincount(bundle, weights, np.prod(shape)).reshape(shape)
    sums = sum_by(cells.means, weights, bundle, mass.size).reshape(*shape, -1)

    # The subscripts are w for words, s for sides, b for bundles, r for resamples and d for dimensions.
    resample_weights = _bootstrap_weights(seed)
    squared_weights = resample_weights**2
    totals = resample_weights.astype(np.float32) @ sums
    total_mass = mass @ resample_weights.T
    self_products = np.einsum("wsbd,wsbd->wsb", sums, sums) @ squared_weights.T
    has_pairs = np.count_nonzero(mass, axis=2)[..., None] > 1
    pairs = np.where(has_pairs, total_mass**2 - mass**2 @ squared_weights.T, np.nan)
    within = (np.einsum("wsrd,wsrd->wsr", totals, totals) - self_products) / pairs
    across = np.einsum("wrd,wrd->wr", totals[:, 0], totals[:, 1]) / np.maximum(total_mass.prod(axis=1), 1e-9)
    return within[:, 0], within[:, 1], across


@cache
def _bootstrap_weights(seed: int) -> np.ndarray:
    """Return a row of ones, and then the weights of Rubin's Bayesian bootstrap, which never leaves a side empty."""
    return np.vstack([np.ones(_MAX_BUNDLES), np.random.default_rng(seed).exponential(size=(RESAMPLES, _MAX_BUNDLES))])
