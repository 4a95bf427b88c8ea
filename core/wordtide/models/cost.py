"""What estimates of time and memory go by. The models' constants were fitted with benchmarks/model_costs.py."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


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
