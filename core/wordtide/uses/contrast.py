"""The context words that set some of a word's uses apart from the rest."""

from typing import NamedTuple

import numpy as np

from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.uses.sample import Sample

LEAST_LIFT = 2 - 1e-9  # exactly twice must count, however the sums are rounded
LEAST_LIKELIHOOD_RATIO = 2.0  # a floor against trivia, not a test


class Context(NamedTuple):
    word: str
    inside: float
    """The share of these uses that have it nearby."""
    outside: float
    documents: int
    strength: float

    def shares(self, gained: bool, dated: bool) -> str:
        """Before and after, like “0.2% → 31%”. Groups get no arrow."""
        pair = (self.outside, self.inside) if gained else (self.inside, self.outside)
        return (" → " if dated else " | ").join(format(share, ".1%" if 0 < share < 0.0095 else ".0%") for share in pair)


def telling_contexts(sample: Sample, inside: np.ndarray, number: int) -> list[Context]:
    """By Dunning's log-likelihood ratio, on damped counts, so that one repetitive document cannot fill the list."""
    rows, columns = np.nonzero(sample.nearby != LEFT_OUT)
    if inside.all() or not inside.any() or not len(rows):
        return []
    ids, context = np.unique(sample.nearby[rows, columns], return_inverse=True)

    def tally(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sides = weights * inside, weights * ~inside
        return np.array([np.bincount(context, side[rows]) for side in sides]), np.sum(sides, axis=1, keepdims=True)

    near, totals = tally(sample.damped)
    observed = np.array([near, np.maximum(totals - near, 0)])
    expected = observed.sum(axis=1, keepdims=True) * totals / totals.sum()
    strength = 2 * (observed * np.log((observed + 1e-12) / (expected + 1e-12))).sum(axis=(0, 1))
    shares, damped_shares = np.divide(*tally(sample.weight)), near / totals
    pairs = np.unique(context[inside[rows]] * len(sample.corpus.documents) + sample.document[rows][inside[rows]])
    documents = np.bincount(pairs // len(sample.corpus.documents), minlength=len(ids))
    wanted = (damped_shares[0] >= LEAST_LIFT * damped_shares[1]) & (shares[0] > shares[1])
    wanted &= strength >= LEAST_LIKELIHOOD_RATIO
    wanted &= documents >= (2 if len(np.unique(sample.document[inside])) > 2 else 1)
    best = np.flatnonzero(wanted)[np.argsort(-strength[wanted], kind="stable")[:number]]
    words, (own, other) = sample.corpus.lexicon.words, shares.tolist()
    return [Context(words[ids[n]], own[n], other[n], int(documents[n]), float(strength[n])) for n in best]
