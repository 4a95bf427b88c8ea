"""A word's mean use in each period, with how far chance alone would move it. The networks read these."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.similarity import HABIT
from wordtide.uses.sums import Cells, pool, sum_by

_PRIOR_SOURCES = 3


class Series(NamedTuple):
    vectors: np.ndarray
    """words × periods × dimensions. All periods share their axes."""
    noise: np.ndarray
    """words × periods: the squared distance from the true vector that chance gives. Infinite where there is none."""

    def only(self, rows: np.ndarray | slice) -> Series:
        return Series(self.vectors[rows], self.noise[rows])


class UseSeries(NamedTuple):
    subject: Series
    """What the passages are about. The size of a change is measured on these."""
    departures: Series
    """Subject and frame, with unusual uses weighing more. These are keener, and serve the evidence and the date."""


class PeriodMeans(NamedTuple):
    """A row for each word. Its noise is `spread` times the variance of one use, which is `scatter` / `expected`."""

    means: np.ndarray
    spread: np.ndarray
    scatter: np.ndarray
    expected: np.ndarray
    freedom: np.ndarray


def period_means(cells: Cells, period_of_step: np.ndarray) -> PeriodMeans:
    """A source weighs as the root of its uses in the period."""
    periods = int(period_of_step[-1]) + 1
    [cells] = pool(cells.words, cells.word, cells.source, period_of_step[cells.step], cells.uses, cells.means)
    weight = np.sqrt(cells.uses)
    variance = HABIT + 1 / cells.uses
    mass = cells.by_step(weight, periods)
    has = mass > 0
    place = cells.word * periods + cells.step
    means = sum_by(cells.means, weight / mass.ravel()[place], place, mass.size)
    spread = cells.by_step(cells.uses * variance, periods) / np.where(has, mass, 1) ** 2
    scatter = np.bincount(cells.word, weight * np.square(cells.means - means[place]).sum(axis=1), cells.words)
    expected = np.bincount(cells.word, weight * variance, cells.words) - (mass * spread).sum(axis=1)
    freedom = np.bincount(cells.word, minlength=cells.words) - has.sum(axis=1)
    return PeriodMeans(means.reshape(*mass.shape, -1), np.where(has, spread, np.inf), scatter, expected, freedom)


def series_of(batches: Sequence[PeriodMeans]) -> Series:
    """The means of all words, with their noise. A word with few sources borrows its variance from the usual word."""
    means, spread, scatter, expected, freedom = map(np.concatenate, zip(*batches, strict=True))
    own = scatter / np.maximum(expected, 1e-9)
    usual = max(float(np.median(own[freedom > 0])), 1e-6) if freedom.any() else 1.0
    variance = (own * freedom + usual * _PRIOR_SOURCES) / (freedom + _PRIOR_SOURCES)
    return Series(means, variance[:, None] * spread)
