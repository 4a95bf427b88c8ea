"""A use as the subject of its sentence: the words around it, of which the near and telling ones count most."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.files import map_array, save_array
from wordtide.models.space import unit_rows
from wordtide.uses.contexts import distances, known_ids, sums_of_rows
from wordtide.uses.sample import Sample
from wordtide.uses.space import ALPHA, COMPANY_SMOOTHING, shared_space

DIMENSIONS = 32
"""Few, so that near-synonyms fall together: with 200, a new favourite phrase looks like a new sense."""
_POWER = 0.5
_LEAST_WEIGHT = 0.1
_FOLDER = "encoder"


class ContextCounts(NamedTuple):
    """How often each word of the table is among the contexts of each of a sample's words."""

    ids: np.ndarray
    """The sample's contexts, as columns of `counts`. The last column takes all that the table lacks."""
    keys: np.ndarray
    """The same as places in the flattened `counts`."""
    counts: np.ndarray
    totals: np.ndarray
    background: np.ndarray


def has_company(vectors: np.ndarray) -> np.ndarray:
    """Marks the uses of which any context was known."""
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors) > 0)


@dataclass(frozen=True, eq=False)
class CompanyEncoder:
    table: np.ndarray
    """A vector for each of the corpus's first word ids, which is shorter for the commonest."""
    background: np.ndarray
    """Each of those words' share of all contexts, smoothed."""

    @staticmethod
    def of(corpus: Corpus) -> CompanyEncoder:
        """From the leading dimensions of the corpus's shared space."""
        space = shared_space(corpus)
        vectors = space.leading(DIMENSIONS, _POWER)
        table = vectors * space.damping(COMPANY_SMOOTHING)[: len(vectors), None]
        smoothed = np.maximum(corpus.lexicon.counts[: len(table)], 1) ** ALPHA
        return CompanyEncoder(table, (smoothed / smoothed.sum()).astype(np.float32))

    def count(self, sample: Sample) -> ContextCounts:
        ids = known_ids(sample.contexts.words, len(self.table))
        columns = len(self.table) + 1
        keys = ids + sample.word[:, None] * columns
        counts = np.bincount(keys.ravel(), minlength=sample.words * columns).reshape(-1, columns).astype(np.float32)
        totals = np.maximum(counts[:, :-1].sum(axis=1, keepdims=True), 1)
        return ContextCounts(ids, keys, counts, totals, np.append(self.background, np.float32(1)))

    def encode(self, sample: Sample, found: ContextCounts | None = None) -> np.ndarray:
        """A unit vector for each use, or zero if none of its contexts is known. `found` saves counting again.

        A context weighs a little more than its PPMI with the word, over the root of its distance.
        """
        found = found or self.count(sample)
        by_word = _LEAST_WEIGHT + np.log(np.maximum(found.counts / found.totals / found.background, 1))
        by_word[:, -1] = 0
        weights = by_word.take(found.keys)
        weights *= (distances(sample.contexts.reach) ** -0.5).astype(np.float32)
        return np.asarray(unit_rows(sums_of_rows(found.ids, weights, self.table)))

    def save(self, ranking_folder: Path) -> None:
        (ranking_folder / _FOLDER).mkdir()
        save_array(ranking_folder / _FOLDER / "table.npy", self.table)
        save_array(ranking_folder / _FOLDER / "background.npy", self.background)

    @staticmethod
    def load(ranking_folder: Path) -> CompanyEncoder | None:
        if not (folder := ranking_folder / _FOLDER).exists():
            return None
        return CompanyEncoder(map_array(folder / "table.npy"), map_array(folder / "background.npy"))
