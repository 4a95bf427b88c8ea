"""Making the spaces of different periods comparable."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from wordtide.errors import WordtideError
from wordtide.models.model import Model
from wordtide.models.space import Matrix, Space, is_sparse, unit_rows

_ENOUGH_ANCHORS = 200


def rotation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal matrix that takes the rows of `source` closest to those of `target` (Procrustes)."""
    left, _, right = np.linalg.svd((source.T @ target).astype(np.float64))
    return (left @ right).astype(np.float32)


def shared_words(one: Space, other: Space) -> list[str]:
    """Sorted, so that the order of a space's rows cannot matter."""
    return sorted(one.index.keys() & other.index.keys())


def _anchor_words(spaces: Sequence[Space]) -> list[str]:
    """The words that most periods have. Centring on a period's own words would move all when one is added."""
    periods_with = Counter(word for space in spaces for word in space.words)
    enough = sorted(periods_with.values(), reverse=True)[:_ENOUGH_ANCHORS][-1]
    return sorted(word for word, periods in periods_with.items() if periods >= max(enough, min(2, len(spaces))))


class Alignment:
    """Gives prepared vectors: unit length, centred, unit length, each period rotated onto the one before.

    Sparse vectors are only brought to unit length: centring would fill them, and their axes already agree.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._centres: list[np.ndarray] = []
        self._rotations: dict[int, np.ndarray] = {}
        if is_sparse(model.spaces[0].matrix):
            return
        anchors = _anchor_words(model.spaces)
        for space in model.spaces:
            rows = space.rows(word for word in anchors if word in space)
            vectors = unit_rows(space.matrix[rows])
            self._centres.append(vectors.mean(axis=0) if len(rows) > 1 else np.zeros(vectors.shape[1], np.float32))
        for period in range(1, 0 if model.same_axes else len(model.spaces)):
            words = shared_words(model.spaces[period - 1], model.spaces[period])
            if len(words) < 2:
                names = " and ".join(f"“{each.name}”" for each in model.periods[period - 1 : period + 1])
                raise WordtideError(f"The periods {names} have no words in common, so they cannot be compared.")
            self._rotations[period] = rotation(self.vectors(period, words), self.vectors(period - 1, words))

    def vectors(self, period: int, words: Sequence[str]) -> Matrix:
        """A row for each word. The period must have them all."""
        space = self.model.spaces[period]
        vectors = unit_rows(space.matrix[space.rows(words)])
        if self._centres:
            vectors = unit_rows(vectors - self._centres[period])
        return vectors @ self._rotations[period] if period in self._rotations else vectors

    def vectors_or_zeros(self, period: int, words: Sequence[str], has: np.ndarray) -> Matrix:
        """For sums: a row of zeros for each word that `has` leaves out."""
        found = self.vectors(period, list(compress(words, has.tolist())))
        if is_sparse(found):
            offsets = found.indptr[np.append(0, np.cumsum(has))]
            return type(found)((found.data, found.indices, offsets), shape=(len(words), found.shape[1]))
        vectors = np.zeros((len(words), found.shape[1]), np.float32)
        vectors[has] = found
        return vectors
