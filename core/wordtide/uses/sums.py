"""A word's uses, summed for each source in each period. A source is an author, or a document."""

from dataclasses import dataclass

import numpy as np

from wordtide.uses.sample import Sample


@dataclass(frozen=True, eq=False)
class Cells:
    """The pairs of a source and a period in which a word has a use with a context, in the order of the sources."""

    source: np.ndarray
    period: np.ndarray
    uses: np.ndarray
    of_use: np.ndarray
    """For each of the sample's uses its cell, or −1 if it has no context."""

    def __len__(self) -> int:
        return len(self.source)

    def means(self, vectors: np.ndarray) -> np.ndarray:
        """`vectors` has a row for each of the sample's uses."""
        return sum_by(vectors, np.ones(len(vectors), np.float32), self.of_use, len(self)) / self.uses[:, None]


class Sources:
    def __init__(self, source: np.ndarray, period: np.ndarray) -> None:
        """Both are by document."""
        (self._source, self._period), self._cell = np.unique([source, period], axis=1, return_inverse=True)

    def cells(self, sample: Sample) -> Cells:
        from wordtide.uses.kernels import number_groups

        present, of_use, uses = number_groups(self._cell[sample.document], sample.vectors, len(self._source))
        return Cells(self._source[present], self._period[present], uses, of_use)


def single_uses(sample: Sample) -> Cells:
    """Each use as a source of its own."""
    heard = sample.vectors.any(axis=1)
    rows = np.flatnonzero(heard)
    return Cells(rows, sample.period[rows], np.ones(len(rows), np.float32), np.where(heard, heard.cumsum() - 1, -1))


def sum_by(rows: np.ndarray, weights: np.ndarray, groups: np.ndarray, number: int) -> np.ndarray:
    """Each group's weighted sum. Compiled, so not for the window; the rows must be padded to whole lanes."""
    from wordtide.models.kernels.rows import lanes_of, sum_rows

    sums, rows = np.zeros((number, rows.shape[1]), np.float32), np.ascontiguousarray(rows, np.float32)
    sum_rows(rows, np.asarray(weights, np.float32), np.asarray(groups, np.int64), sums, lanes_of(rows))
    return sums
