"""One word's test: how far its contexts differ across the best cut, and how often shuffled dates do as well."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.change.significance.unit_means import UnitMeans
from wordtide.change.significance.units import Units
from wordtide.uses.encoders import wide
from wordtide.uses.encoders.word_table import padded

ENOUGH_UNITS = 5
"""On either side of a cut. Smaller sides scatter so widely that they would drown the other cuts."""


def plain_distance(by_unit: UnitMeans, units: Units) -> tuple[float, int]:
    """As `split` does with vectors, and its period. It needs only one unit on each side."""
    periods, labels = np.unique(units.period[by_unit.units], return_inverse=True)
    if len(periods) < 2:
        return 0.0, 1
    weights = np.sqrt(by_unit.uses)
    side = np.less_equal if units.ordered else np.equal
    shares = side(labels, np.arange(len(periods) - units.ordered)[:, None]) * (weights / weights.sum())
    share, centred = shares.sum(axis=1), by_unit.means - weights @ by_unit.means / weights.sum()
    distances = ((shares @ centred) ** 2).sum(axis=1) / (share * (1 - share))
    return float(distances.max()), int(periods[distances.argmax() + units.ordered])


class Outcome(NamedTuple):
    statistic: float
    """About 1 if nothing changed."""
    onset: int
    """The period after the best cut, or the group that stands out."""
    shuffles: int
    reached: int
    control: float


@dataclass(frozen=True)
class Trial:
    rows: np.ndarray
    """For each unit its weighted, centred context; in the last two columns, its shares of all weight and scatter."""
    labels: np.ndarray
    periods: np.ndarray
    """The period of each label."""
    allowed: np.ndarray
    """For each label, whether the cut after it leaves enough units on both sides."""
    ordered: bool
    stratum_start: np.ndarray

    @staticmethod
    def of(by_unit: UnitMeans, units: Units, fewest: int = ENOUGH_UNITS) -> Trial | None:
        """If no cut has enough units a side, the most even one serves, as long as it has `fewest`. Otherwise None."""
        if len(by_unit.units) < 2 * fewest:
            return None
        period = units.period[by_unit.units]
        kept: slice | np.ndarray = slice(None)
        sizes = np.array([len(period)])
        if units.within:
            starts = np.flatnonzero(np.diff(units.stratum[by_unit.units], prepend=-1))
            sizes = np.diff(starts, append=len(period))
            # A stratum that lies in one period says nothing about time.
            mixed = np.minimum.reduceat(period, starts) < np.maximum.reduceat(period, starts)
            kept, sizes = np.repeat(mixed, sizes), sizes[mixed]
        per_period = np.bincount(period[kept])
        periods = np.flatnonzero(per_period)
        labels, per_label = periods.searchsorted(period[kept]), per_period[periods]
        on_one_side = per_label.cumsum() if units.ordered else per_label
        smaller_side = np.minimum(on_one_side, len(labels) - on_one_side)
        allowed = smaller_side >= min(max(smaller_side.max(initial=0), fewest), ENOUGH_UNITS)
        if not allowed.any():
            return None
        starts = sizes.cumsum() - sizes
        pack = _pack_wide if by_unit.means.shape[1] == wide.DIMENSIONS else _pack
        packed = pack(by_unit.means[kept], by_unit.uses[kept], starts, sizes)
        return Trial(packed, labels, periods, allowed, units.ordered, np.repeat(starts, sizes))

    def __len__(self) -> int:
        return len(self.rows)

    def run(self, most_shuffles: int = 0, enough_reached: int = 0, seed: int = 0) -> Outcome:
        from wordtide.change.significance.kernels import shuffle_until
        from wordtide.models.kernels.rows import lanes_of

        arrays = self.rows, self.labels, self.allowed, self.ordered, self.stratum_start, lanes_of(self.rows)
        statistic, cut, *shuffling = shuffle_until(*arrays, most_shuffles, enough_reached, seed)
        return Outcome(statistic, int(self.periods[cut + self.ordered]), *shuffling)


def _pack(means: np.ndarray, uses: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    from wordtide.change.significance.kernels import pack_trial
    from wordtide.models.kernels.rows import lanes_of

    packed = np.zeros(means.shape, np.float32)
    pack_trial(means, uses, starts, sizes, packed, lanes_of(packed))
    return packed


def _pack_wide(means: np.ndarray, uses: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The same, more slowly. Recipes of version 0.3 repeat to the last digit only with its sums in this order."""
    weights = np.sqrt(uses)
    rows = means * weights[:, None]
    centres = np.add.reduceat(rows, starts) / np.add.reduceat(weights, starts)[:, None]
    rows -= np.repeat(centres, sizes, axis=0) * weights[:, None]
    squares = np.einsum("ij,ij->i", rows, rows)
    total = max(squares.sum(), np.float32(1e-3))
    packed = np.zeros((len(rows), padded(rows.shape[1] + 2)), np.float32)
    packed[:, : rows.shape[1]] = rows / np.sqrt(total)
    packed[:, -2], packed[:, -1] = weights / weights.sum(), squares / total
    return packed
