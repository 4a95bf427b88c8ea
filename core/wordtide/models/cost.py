"""What estimates of time, memory and disk go by. The models' constants were fitted with benchmarks/model_costs.py."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.models.values import ModelValues

_BYTES_A_WORD = 20  # its spelling and its count


class Cost(NamedTuple):
    seconds: float
    memory: float
    """Bytes, beyond those of the libraries."""


@dataclass(frozen=True)
class Load:
    counts: np.ndarray
    """The expected uses of each word that will be learnt."""

    @property
    def words(self) -> int:
        return len(self.counts)

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    def pairs(self, window: float) -> float:
        """How many different pairs would meet if words fell at random. Real text has about two thirds of that."""
        if not self.words:
            return 0
        sizes, limits = np.histogram(np.log(self.counts), 60)
        typical = np.exp((limits[:-1] + limits[1:]) / 2)
        meetings = np.outer(typical, typical) * 2 * window / self.tokens
        return float(sizes @ -np.expm1(-meetings) @ sizes) * 2 / 3


def dense_size(load: Load, settings: ModelValues) -> float:
    return load.words * (_BYTES_A_WORD + 4 * settings["dimensions"])


def sparse_size(load: Load, settings: ModelValues) -> float:
    """In a tree a word has two neighbours on average, as in a window of 1."""
    return load.words * _BYTES_A_WORD + 8 * load.pairs(settings.get("window", 1))
