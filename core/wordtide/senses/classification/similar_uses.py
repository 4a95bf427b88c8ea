"""The mean features of a use's nearest neighbours. Through them, a few labels reach the uses around the labelled."""

import numpy as np

from wordtide.linalg.rows import unit_rows

DIMENSIONS = 24
_MAX_CANDIDATES = 1500
_MAX_NEIGHBOURS = 15
_USES_PER_NEIGHBOUR = 5
"""A rare word's uses have fewer neighbours, which would otherwise be the same for all."""
MIN_USES = 2 * _USES_PER_NEIGHBOUR


class NeighbourEncoder:
    """Gives a use the mean of its nearest neighbours among a sample of the word's uses, on their principal axes."""

    def __init__(self, features: np.ndarray) -> None:
        """`features` has centred rows for at least MIN_USES uses, and at least DIMENSIONS columns."""
        self._step = 1 + len(features) // _MAX_CANDIDATES
        self._candidates = features[:: self._step].copy()
        self._neighbour_count = min(_MAX_NEIGHBOURS, len(self._candidates) // _USES_PER_NEIGHBOUR)
        _, axes = np.linalg.eigh(self._candidates.T @ self._candidates)
        self._projections = self._candidates @ axes[:, -DIMENSIONS:]

    def encode(self, features: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Return a unit vector for each row of features. If they are uses, `rows` keeps each from being its own."""
        similarities = features @ self._candidates.T
        if rows is not None:
            is_candidate = rows % self._step == 0
            similarities[is_candidate, rows[is_candidate] // self._step] = -np.inf
        nearest = np.argpartition(similarities, -self._neighbour_count, axis=1)[:, -self._neighbour_count :]
        return np.asarray(unit_rows(self._projections[nearest].sum(axis=1)), np.float32)
