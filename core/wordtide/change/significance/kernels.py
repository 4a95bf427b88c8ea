"""The test's hot loops. Import this only inside the functions that test: the window must not load numba."""

from typing import Any

import numpy as np

from wordtide.models.kernels import compiled, inlined
from wordtide.models.kernels.draws import advance, below
from wordtide.models.kernels.lanes import LANES
from wordtide.models.kernels.rows import add_row, clear_row, dot, scale_row

_TIE = 1 - 1e-4  # a shuffle that only reorders the sums must count as a tie


@compiled
def best_cut(rows: Any, labels: Any, allowed: Any, ordered: bool, sums: Any, scratch: Any, lanes: Any) -> Any:
    """The largest ratio of a difference between two sides to what their own scatter would give, and its cut.

    Cut k sets labels 0 to k against the rest, or k alone if not `ordered`. `Trial.rows` explains the columns.
    """
    for cut in range(len(sums)):
        clear_row(sums, cut, lanes)
    for unit in range(len(rows)):
        add_row(sums, labels[unit], rows, unit, 1, lanes)
    for cut in range(1, len(sums) * ordered):
        add_row(sums, cut, sums, cut - 1, 1, lanes)
    best, where = 0.0, 0
    for cut in range(len(sums)):
        if allowed[cut]:
            share, scatter = sums[cut, -2], sums[cut, -1]
            sums[cut, -2], sums[cut, -1] = 0, 0
            expected = (1 - share) ** 2 * scatter + share**2 * (1 - scatter)
            ratio = dot(sums, cut, cut, scratch, lanes) / (expected + 1e-12)
            if ratio > best:
                best, where = ratio, cut
    return best, where


@compiled
def shuffle_until(
    rows: Any,
    labels: Any,
    allowed: Any,
    ordered: bool,
    stratum_start: Any,
    lanes: Any,
    most: int,
    enough: int,
    seed: int,
) -> Any:
    """Shuffle the labels inside each stratum, until `enough` shuffles have done as well as the true labels.

    Returns the true ratio and cut, the shuffles made, those that did as well, and the first one's ratio.
    """
    state, labels = np.uint64(seed), labels.copy()
    sums, scratch = np.empty((len(allowed), rows.shape[1]), np.float32), np.empty(LANES, np.float32)
    observed, cut = best_cut(rows, labels, allowed, ordered, sums, scratch, lanes)
    made, reached, first = 0, 0, 0.0
    while made < most and reached < enough:
        for unit in range(len(labels)):
            state = advance(state)
            other = stratum_start[unit] + below(state, unit - stratum_start[unit] + 1)
            labels[unit], labels[other] = labels[other], labels[unit]
        ratio, _ = best_cut(rows, labels, allowed, ordered, sums, scratch, lanes)
        first = first if made else ratio
        made += 1
        reached += ratio >= observed * _TIE
    return observed, cut, made, reached, first


@compiled
def pack_trial(means: Any, uses: Any, starts: Any, sizes: Any, packed: Any, lanes: Any) -> None:
    """As `Trial.rows`, from means that are padded alike. Each stratum has a start and a size."""
    centre, scratch = np.empty(packed.shape[1], np.float32), np.empty(LANES, np.float32)
    squares, all_weight, all_squares = np.empty(len(uses)), 0.0, 0.0
    for stratum in range(len(starts)):
        clear_row(centre, 0, lanes)
        weight = 0.0
        for unit in range(starts[stratum], starts[stratum] + sizes[stratum]):
            add_row(centre, 0, means, unit, np.sqrt(uses[unit]), lanes)
            weight += np.sqrt(uses[unit])
        all_weight += weight
        for unit in range(starts[stratum], starts[stratum] + sizes[stratum]):
            add_row(packed, unit, means, unit, np.sqrt(uses[unit]), lanes)
            add_row(packed, unit, centre, 0, -np.sqrt(uses[unit]) / weight, lanes)
            squares[unit] = dot(packed, unit, unit, scratch, lanes)
            all_squares += squares[unit]
    all_squares = max(all_squares, 1e-3)  # identical contexts leave only rounding error
    for unit in range(len(uses)):
        scale_row(packed, unit, all_squares**-0.5, lanes)
        packed[unit, -2], packed[unit, -1] = np.sqrt(uses[unit]) / all_weight, squares[unit] / all_squares


@compiled
def mean_departures(
    subjects: Any, kept: int, frames: Any, frame_weight: float, ridge: float, cell: Any, uses: Any, lanes: Any
) -> Any:
    """For each cell, the mean of its uses' departures, each times its Mahalanobis length over the mean of those.

    A use is its first `kept` subject columns and then its frame. One of a negative cell is passed over.
    """
    width, heard = len(lanes) * LANES, 0
    rows, mean = np.zeros((len(subjects), width), np.float32), np.zeros(width, np.float32)
    for use in range(len(subjects)):
        if cell[use] >= 0:
            for column in range(kept):
                rows[heard, column] = subjects[use, column]
            for column in range(frames.shape[1]):
                rows[heard, np.uint64(kept + column)] = np.float32(frame_weight) * frames[use, column]
            add_row(mean, 0, rows, heard, 1, lanes)
            heard += 1
    for row in range(heard):
        add_row(rows, row, mean, 0, -1 / heard, lanes)
    whitened = np.dot(rows, _whitening(np.dot(rows.T, rows), ridge / (kept + frames.shape[1]), lanes).T)

    means, scratch, row, total = np.zeros((len(uses), width), np.float32), np.empty(LANES, np.float32), 0, 1e-9
    for use in range(len(subjects)):
        if cell[use] >= 0:
            oddness = np.sqrt(dot(whitened, row, row, scratch, lanes))
            add_row(means, cell[use], rows, row, oddness / uses[cell[use]], lanes)
            row, total = row + 1, total + oddness
    for row in range(len(means)):
        scale_row(means, row, heard / total, lanes)
    return means


@inlined
def _whitening(scatter: Any, share_of_trace: float, lanes: Any) -> Any:
    """The inverse Cholesky factor of the scatter with a ridge, by elimination. LAPACK's takes seconds to compile."""
    inverse, ridge = np.zeros(scatter.shape, np.float32), 1e-6
    for row in range(len(scatter)):
        ridge += share_of_trace * scatter[row, row]
        inverse[row, row] = 1
    for row in range(len(scatter)):
        pivot = scatter[row, row] + ridge
        for later in range(row + 1, len(scatter)):
            factor = -scatter[later, row] / pivot
            add_row(scatter, later, scatter, row, factor, lanes)
            add_row(inverse, later, inverse, row, factor, lanes)
        scale_row(inverse, row, pivot**-0.5, lanes)
    return inverse
