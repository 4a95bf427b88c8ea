"""A space is words plus a matrix, dense or sparse. Every model makes one; what comes later takes only that."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.files import load_json, map_array, save_array, save_json

Matrix = Any
"""A NumPy array or a SciPy CSR array, with one row per word."""

_SPARSE_PARTS = ("data", "indices", "indptr")


def is_sparse(matrix: Matrix) -> bool:
    return not isinstance(matrix, np.ndarray)


def row_dots(left: Matrix, right: Matrix) -> np.ndarray:
    """The dot product of each row with the same row of the other matrix."""
    return left.multiply(right).sum(axis=1) if is_sparse(left) else np.einsum("ij,ij->i", left, right)


def all_dots(left: Matrix, right: Matrix) -> np.ndarray:
    """The dot product of each row with every row of the other matrix."""
    return (right @ left.T).toarray().T if is_sparse(left) else left @ right.T


def scale_rows(matrix: Matrix, factors: np.ndarray) -> Matrix:
    if not is_sparse(matrix):
        return matrix * factors[:, None]
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return type(matrix)((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: Matrix) -> Matrix:
    return scale_rows(matrix, 1 / np.maximum(np.sqrt(row_dots(matrix, matrix)), 1e-20))


@dataclass(frozen=True, eq=False)
class Space:
    words: list[str]
    matrix: Matrix
    counts: np.ndarray
    """How often each word occurs in the text behind this space."""
    save_extras: Callable[[Path], None] | None = None
    """Writes what else the model keeps, such as its graph, into the space's folder."""

    def __contains__(self, word: str) -> bool:
        return word in self.index

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.sqrt(row_dots(self.matrix, self.matrix))

    def rows(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.index.__getitem__, words), np.int64)

    def keeping(self, wanted: np.ndarray) -> Space:
        rows = np.flatnonzero(wanted)
        if len(rows) == len(self.words):
            return self
        words = [self.words[row] for row in rows.tolist()]
        return replace(self, words=words, matrix=self.matrix[rows], counts=self.counts[rows])

    def without_empty_rows(self) -> Space:
        """A word with no vector is missing. It must never be compared as if it were zero."""
        return self.keeping(self.lengths > 0)

    def similarity(self, word: str, other: str) -> float | None:
        if word not in self or other not in self:
            return None
        one, two = (unit_rows(self.matrix[self.rows([each])]) for each in (word, other))
        return float(row_dots(one, two)[0])

    def vector(self, word: str) -> np.ndarray:
        row = self.index[word]
        return self.matrix[[row]].toarray()[0] if is_sparse(self.matrix) else self.matrix[row]

    def cosines(self, vector: np.ndarray) -> np.ndarray:
        """With every word."""
        # einsum, unlike BLAS, gives the same bits on any number of cores.
        dots = self.matrix @ vector if is_sparse(self.matrix) else np.einsum("ij,j->i", self.matrix, vector)
        return np.clip(dots / (self.lengths * np.sqrt(np.einsum("i,i", vector, vector))), -1, 1)

    def neighbours(self, word: str, number: int, min_count: int = 0) -> list[tuple[str, float]]:
        """The words with the highest cosine similarity, best first."""
        others = (self.counts >= min_count) & (np.arange(len(self.words)) != self.index[word])
        return self.nearest(self.vector(word), number, others)

    def nearest(self, vector: np.ndarray, number: int, among: np.ndarray) -> list[tuple[str, float]]:
        similarities, candidates = self.cosines(vector), np.flatnonzero(among)
        if len(candidates) > number:
            threshold = np.partition(similarities[candidates], -number)[-number]
            candidates = candidates[similarities[candidates] >= threshold]
        best = candidates[np.argsort(-similarities[candidates], kind="stable")[:number]]
        return [(self.words[other], float(similarities[other])) for other in best.tolist()]

    def save(self, folder: Path) -> None:
        folder.mkdir()
        sparse = is_sparse(self.matrix)
        save_json(folder / "space.json", {"sparse": sparse, "columns": self.matrix.shape[1], "words": self.words})
        save_array(folder / "counts.npy", self.counts)
        parts = {name: getattr(self.matrix, name) for name in _SPARSE_PARTS} if sparse else {"vectors": self.matrix}
        for name, array in parts.items():
            save_array(folder / f"{name}.npy", np.ascontiguousarray(array))
        if self.save_extras:
            self.save_extras(folder)

    @staticmethod
    def load(folder: Path) -> Space:
        description = load_json(folder / "space.json")
        words = description["words"]
        if description["sparse"]:
            from scipy.sparse import csr_array

            parts = tuple(map_array(folder / f"{name}.npy") for name in _SPARSE_PARTS)
            matrix = csr_array(parts, shape=(len(words), description["columns"]))
        else:
            matrix = map_array(folder / "vectors.npy")
        return Space(words, matrix, map_array(folder / "counts.npy"))
