"""A word's similarity to its own uses in some reference years, year by year. It is 1 − the distance that is ranked."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from wordtide.change.from_uses.change_points import ChangePoint
from wordtide.change.from_uses.search import Stretches
from wordtide.change.from_uses.size import distance
from wordtide.uses.sums import Cells, sum_by
from wordtide.uses.timeline import Timeline, marks

HABIT = 0.1
"""A source's own manner, as a share of one use's variance. However many uses it has, its mean stays that uncertain."""
ENOUGH_EVIDENCE = 60
"""A point pools the nearest years until their uses are worth so many independent ones."""
REFERENCE_SHARE = 0.2
_MOST_POOLED_SHARE = 0.25
"""Of a rare word's evidence, or its curve would be flat."""
_FEWEST_CELLS = 3
_RADII = np.append(0, np.unique(np.geomspace(1, 2000, 45).astype(np.int64)))
_MASS, _SQUARES, _SQUARED_MASS, _CELLS, _EVIDENCE = range(-5, 0)


def step_sums(cells: Cells, steps: int, factors: np.ndarray | float = 1) -> np.ndarray:
    """words × steps × columns: the weighted sum of the cells, followed by the five totals that a similarity needs.

    A cell weighs as the root of its uses, times its factor in a resample.
    """
    weights = np.sqrt(cells.uses) * factors
    squares = np.einsum("ij,ij->i", cells.means, cells.means)
    totals = weights, weights**2 * squares, weights**2, np.ones(len(cells)), cells.uses / (1 + HABIT * (cells.uses - 1))
    sums = sum_by(cells.means, weights, cells.word * steps + cells.step, cells.words * steps)
    return np.dstack(
        [sums.reshape(cells.words, steps, -1), *(cells.by_step(each, steps).astype(np.float32) for each in totals)]
    )


def running(sums: np.ndarray) -> np.ndarray:
    """Running totals of `step_sums`, from a first step of zeros. A stretch's sums are then one subtraction."""
    totals = np.zeros((sums.shape[0], sums.shape[1] + 1, sums.shape[2]))
    totals[:, 1:] = sums
    return np.cumsum(totals, axis=1, out=totals)


def smoothing_windows(
    timeline: Timeline, totals: np.ndarray, steps: np.ndarray, points: Sequence[Sequence[ChangePoint]] = ()
) -> Stretches:
    """words × `steps`: the narrowest stretch around each step that holds enough of the word's uses.

    It is empty before the word's first use and after its last. Groups are never pooled. On a side of its first
    change point that has little evidence, less is enough, or the other side would swamp it.
    """
    if not timeline.is_dated:
        return Stretches(*np.broadcast_arrays(steps, steps + 1, totals[:, :1, 0])[:2])
    positions = timeline.positions
    radii = _RADII[: _RADII.searchsorted((positions[-1] - positions[0]) / 4, "right")]
    first = positions.searchsorted(positions[steps, None] - radii)
    end = positions.searchsorted(positions[steps, None] + radii, "right")
    evidence = np.ascontiguousarray(totals[..., _EVIDENCE])
    cells = np.ascontiguousarray(totals[..., _CELLS])
    wanted = np.minimum(ENOUGH_EVIDENCE, _MOST_POOLED_SHARE * evidence[:, -1:]).repeat(len(steps), axis=1)
    for word, own in enumerate(points):
        if own:
            stretch = own[0].stretch(timeline)
            inside = evidence[word, stretch.stop] - evidence[word, stretch.start]
            on_its_side = np.where(marks(steps, stretch), inside, evidence[word, -1] - inside)
            wanted[word] = np.minimum(wanted[word], on_its_side / 2)
    is_enough = evidence.take(end, axis=1) - evidence.take(first, axis=1) >= wanted[..., None]
    is_enough &= cells.take(end, axis=1) - cells.take(first, axis=1) >= _FEWEST_CELLS
    is_enough[..., -1] = True
    chosen = np.arange(len(steps)), is_enough.argmax(axis=2)
    is_in_use = (cells[:, steps + 1] > 0) & (cells[:, steps] < cells[:, -1:])
    return Stretches(first[chosen], np.where(is_in_use, end[chosen], first[chosen]))


def earliest(timeline: Timeline, totals: np.ndarray, points: Sequence[Sequence[ChangePoint]]) -> Stretches:
    """Each word's steps before the earliest of its change `points`.

    Without any point, they are the steps that hold the first fifth of its evidence.
    """
    evidence, cells = totals[..., _EVIDENCE], totals[..., _CELLS]
    stop = (evidence < REFERENCE_SHARE * evidence[:, -1:]).sum(axis=1)
    for word, own in enumerate(points):
        if own:
            stop[word] = min(own).stretch(timeline).start
    stop = np.maximum(stop, (cells < np.minimum(_FEWEST_CELLS, cells[:, -1:])).sum(axis=1)).clip(1)
    return Stretches(np.minimum((cells == 0).sum(axis=1), stop) - 1, stop)


def latest(timeline: Timeline, totals: np.ndarray, points: Sequence[Sequence[ChangePoint]]) -> Stretches:
    """The steps that hold the last fifth of each word's evidence, as far as they follow its latest change point."""
    evidence, cells = totals[..., _EVIDENCE], totals[..., _CELLS]
    start = (evidence <= (1 - REFERENCE_SHARE) * evidence[:, -1:]).sum(axis=1) - 1
    for word, own in enumerate(points):
        if own:
            start[word] = max(start[word], max(own).stretch(timeline).start)
    start = np.minimum(start, (cells <= cells[:, -1:] - _FEWEST_CELLS).sum(axis=1) - 1).clip(0)
    return Stretches(start, np.maximum((cells < cells[:, -1:]).sum(axis=1), start + 1))


def similarity(
    totals: np.ndarray, windows: Stretches, reference: Stretches | None, whole: np.ndarray | None = None
) -> np.ndarray:
    """The similarity of each window's uses to those of the word's reference; NaN where either has under two cells.

    Without a reference, each window is set against all the rest. If `totals` are those of one group, `whole` are the
    word's, and the reference is taken from those. The estimate is unbiased, so by chance it may pass 1.
    """
    whole = totals if whole is None else whole
    words = np.arange(len(totals))[:, None]
    own = totals[words, windows.stop] - totals[words, windows.start]
    if reference is None:
        other = whole[:, -1:] - own
        shared = np.zeros_like(own)
    else:
        start, stop = reference.start[:, None], reference.stop[:, None]
        other = whole[words, stop] - whole[words, start]
        counts = totals[..., _MASS:]
        shared = counts[words, windows.stop.clip(start, stop)] - counts[words, windows.start.clip(start, stop)]
    with np.errstate(invalid="ignore", divide="ignore"):
        found = 1 - distance(_likeness(own, own, own), _likeness(other, other, other), _likeness(own, other, shared))
    return np.where(np.minimum(own[..., _CELLS], other[..., _CELLS]) > 1.5, found, np.nan)


def _likeness(one: np.ndarray, other: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """The mean dot product of a cell from each of two sums. The `shared` cells are not paired with themselves."""
    products = np.einsum("...d,...d->...", one[..., :_MASS], other[..., :_MASS]) - shared[..., _SQUARES]
    return np.asarray(products / (one[..., _MASS] * other[..., _MASS] - shared[..., _SQUARED_MASS]))
