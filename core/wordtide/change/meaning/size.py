"""How far a word's uses moved across a cut, and how far that depends on the sources that happen to be there."""

from functools import cache

import numpy as np

from wordtide.uses.sums import Cells

RESAMPLES = 200
_MOST_BUNDLES = 101
_DAMPING = 0.1


@cache
def _resampling_weights(seed: int) -> np.ndarray:
    """Rubin's Bayesian bootstrap, which never leaves a side empty. The first row leaves the sources as they are."""
    drawn = np.random.default_rng(seed).exponential(size=(RESAMPLES, _MOST_BUNDLES))
    return np.vstack([np.ones(_MOST_BUNDLES), drawn])


def distance(within_before: np.ndarray, within_after: np.ndarray, across: np.ndarray) -> np.ndarray:
    """From the mean likeness of two uses: of two earlier ones, of two later ones, and of one of each.

    The first factor is the cosine distance between the sides' means, damped for words whose uses have little in
    common. The second is large only if earlier and later uses are unlike each other, which a word that keeps to one
    subject and merely changes its phrases does not achieve.
    """
    within = within_before + within_after
    return np.asarray((within - 2 * across) / (np.maximum(within, 0) + _DAMPING) * (1 - across) ** 2)


def measure(cells: Cells, means: np.ndarray, later: np.ndarray, seed: int) -> np.ndarray:
    """The distance between the `later` cells and the rest, and after it the same for each resample of the sources.

    A source weighs as the square root of its uses. Likeness within a side is taken between different sources only, so
    that neither a small sample nor one author's manner can pass for a difference. Many sources are dealt into bundles.
    NaN if a side has only one.
    """
    from wordtide.change.meaning.kernels import resampled_likeness
    from wordtide.models.kernels.rows import lanes_of

    return distance(
        *resampled_likeness(means, cells.uses, cells.source, later, _resampling_weights(seed), lanes_of(means))
    )
