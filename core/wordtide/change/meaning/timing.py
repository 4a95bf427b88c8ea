"""When a word changed: the cut that parts its uses best, and the span over which the change came about."""

from functools import cache
from typing import NamedTuple

import numpy as np

from wordtide.uses.sums import Cells

FEWEST_SOURCES, ENOUGH_SOURCES = 2, 5
"""On either side of a cut. With one, an author's habit cannot be told from a period's."""
_MOST_KNOTS = 24
_FAMILY_ODDS = np.array([8, 1, 1])
"""Sudden, finished, and still going on. A change is called gradual only if the uses show that it was."""


class Timing(NamedTuple):
    """Indices of periods. Among groups without dates, all three are the group that differs most from the rest."""

    cut: int
    """The first period of the later side."""
    start: int
    end: int
    """The period in which the change was complete. It is `start` if the change was sudden."""


@cache
def _shapes(periods: int) -> tuple[np.ndarray, ...]:
    """Ways to go from 0 to 1, at once or evenly: their starts, ends, levels in each period, and log prior odds."""
    knots = np.unique(np.linspace(1, periods - 1, _MOST_KNOTS).round().astype(int)).tolist()
    spans = [(each, each) for each in range(1, periods)] + [(a, b) for a in knots for b in knots if a < b]
    start, end = np.array(spans).T
    level = np.clip((np.arange(periods) - start[:, None] + 0.5) / (end - start + 0.5)[:, None], 0, 1)
    family = np.select([start == end, end < periods - 1], [0, 1], 2)
    return (
        start.copy(),
        end.copy(),
        level,
        np.log(_FAMILY_ODDS / np.maximum(np.bincount(family, minlength=3), 1))[family],
    )


def find_timing(cells: Cells, means: np.ndarray, periods: int, ordered: bool, least_uses: float) -> Timing | None:
    """None if no cut has two sources on both sides. `means` are the cells', with the general drift taken out.

    Cuts with `least_uses` and several sources on both sides go first: a handful of uses can differ in any way.
    """
    from wordtide.change.meaning.kernels import choose_cut, fit_span
    from wordtide.models.kernels.rows import lanes_of

    limits = float(FEWEST_SOURCES), float(min(len(cells) // 6, ENOUGH_SOURCES)), float(least_uses)
    cut, sums, mass = choose_cut(means, cells.uses, cells.period, periods, ordered, limits, lanes_of(means))
    if cut < 0:
        return None
    if periods == 2:
        return Timing(1, 1, 1)  # also for groups, of which either is the other's rest
    if not ordered:
        return Timing(cut, cut, cut)
    return Timing(cut, *fit_span(means, cells.uses, cells.period, sums, mass, cut, _shapes(periods), lanes_of(means)))
