"""What the test compares: one mean vector for each author or document that has the word."""

from dataclasses import dataclass

import numpy as np

from wordtide.change.significance.units import Units
from wordtide.uses.encoders import company
from wordtide.uses.encoders.wide import WideEncoder
from wordtide.uses.sample import Sample
from wordtide.uses.sums import Cells, sum_by

_MOST_UNITS, _MOST_WIDE_UNITS = 1000, 2000
_FRAME_WEIGHT, _RIDGE = 0.7, 0.3
_LANES = (0,) * 6  # for subject, frame, and the two columns that the test adds


@dataclass(frozen=True)
class UnitMeans:
    """A row for each unit that has the word."""

    units: np.ndarray
    means: np.ndarray
    """Padded to whole lanes with two spare columns or more, unless they are the wide encoder's."""
    uses: np.ndarray


def wide_unit_means(sample: Sample, units: Units, encoder: WideEncoder) -> UnitMeans:
    present, rows = np.unique(units.of_document(sample.document), return_inverse=True)
    sums, uses = encoder.sum_by(sample, rows, len(present))
    kept = _drawn(present, units, _MOST_WIDE_UNITS) & (uses > 0)
    return UnitMeans(present[kept], sums[kept] / uses[kept, None], uses[kept])


def departures(sample: Sample, frame_vectors: np.ndarray, cells: Cells) -> np.ndarray:
    """How each cell's uses depart from the word's mean, in subject and in frame, with the unusual ones weighing more.

    A new sense starts as a few uses far from the rest, which a plain mean hardly feels. No date is looked at, so the
    test stays exact.
    """
    from wordtide.change.significance.kernels import mean_departures

    uses = sample.vectors, company.DIMENSIONS, frame_vectors, _FRAME_WEIGHT
    return np.asarray(mean_departures(*uses, _RIDGE, cells.of_use, cells.uses, _LANES))


def company_unit_means(cell_departures: np.ndarray, uses: np.ndarray, unit: np.ndarray, units: Units) -> UnitMeans:
    """The arrays are by cell. A unit has several cells if it spans periods."""
    if not (unit[1:] > unit[:-1]).all():
        unit, rows = np.unique(unit, return_inverse=True)
        totals = np.bincount(rows, uses).astype(np.float32)
        cell_departures, uses = sum_by(cell_departures, uses / totals[rows], rows, len(unit)), totals
    kept = _drawn(unit, units, _MOST_UNITS)
    return UnitMeans(unit[kept], cell_departures[kept], uses[kept])


def _drawn(present: np.ndarray, units: Units, most: int) -> np.ndarray:
    """A word that is in more units is tested on `most`, drawn without regard to their dates."""
    if len(present) <= most:
        return np.ones(len(present), bool)
    lots = units.lots[present]
    return np.asarray(lots < np.partition(lots, most)[most])
