"""A use as the subject of its sentence: the words around it, of which the near and telling ones count most."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordtide.files import map_array, save_array
from wordtide.models.text import TrainingText
from wordtide.uses.encoders.word_table import ALPHA, learn_table, sum_of_rows
from wordtide.uses.sample import REACH, Sample

DIMENSIONS = 30
"""Few, so that near-synonyms fall together: with 200, a new favourite phrase looks like a new sense."""
_LEAST_WEIGHT = 0.1
_BY_PLACE = (np.append(np.arange(REACH, 0, -1), np.arange(1, REACH + 1)) ** -0.5).astype(np.float32)
_FOLDER = "encoder"


@dataclass(frozen=True, eq=False)
class CompanyEncoder:
    table: np.ndarray
    background: np.ndarray
    """Each of the table's words' share of all contexts, smoothed."""

    @staticmethod
    def learn(text: TrainingText) -> CompanyEncoder:
        table = learn_table(text, DIMENSIONS)
        smoothed = np.maximum(text.total_counts[: len(table)], 1) ** ALPHA
        return CompanyEncoder(table, (smoothed / smoothed.sum()).astype(np.float32))

    def encode(self, sample: Sample) -> np.ndarray:
        """A context weighs a little more than its PPMI with the word, over the root of its distance."""
        size = len(self.table)
        counts = np.bincount(np.minimum(sample.contexts, size).ravel() + 1, minlength=size + 2)[1:-1]
        by_word = _LEAST_WEIGHT + np.log(np.maximum(counts / (max(counts.sum(), 1) * self.background), 1))
        return sum_of_rows(self.table, sample.contexts, by_word.take(sample.contexts, mode="clip") * _BY_PLACE)

    def encode_compiled(self, sample: Sample) -> np.ndarray:
        """The same, for whoever may load numba."""
        from wordtide.uses.kernels import company_vectors

        return np.asarray(company_vectors(sample.contexts, self.table, self.background, _BY_PLACE, _LEAST_WEIGHT))

    def save(self, ranking_folder: Path) -> None:
        (ranking_folder / _FOLDER).mkdir()
        save_array(ranking_folder / _FOLDER / "table.npy", self.table)
        save_array(ranking_folder / _FOLDER / "background.npy", self.background)

    @staticmethod
    def load(ranking_folder: Path) -> CompanyEncoder | None:
        if not (folder := ranking_folder / _FOLDER).exists():
            return None
        return CompanyEncoder(map_array(folder / "table.npy"), map_array(folder / "background.npy"))
