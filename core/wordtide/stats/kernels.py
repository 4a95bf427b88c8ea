"""The permutation test's hot loop. Import this only inside the functions that test: the window must not load numba."""

from typing import Any

import numpy as np

from wordtide.linalg.kernels import compiled, inlined
from wordtide.linalg.kernels.rng import integer_below, next_state
from wordtide.linalg.kernels.simd import LANES, add, broadcast, clamp, load, multiply, multiply_add, store, subtract

_TIE_SHARE = 1 - 1e-4
"""A shuffle reaches the observed statistic at this share of it, since reordering a sum changes its last bits."""


@inlined
def _sum_of_squares(sums: Any, start: int, end: int, width: int, scratch: Any) -> Any:
    """Return the squared distance between two rows."""
    squares = broadcast(np.float32(0))
    for lane in range(0, width, LANES):
        inside = subtract(load(sums, end * width + lane), load(sums, start * width + lane))
        squares = multiply_add(inside, inside, squares)
    store(scratch, 0, squares)
    total = np.float32(0)
    for lane in range(LANES):
        total += scratch[lane]
    return total


@inlined
def _largest_square(sums: Any, start: int, end: int, width: int, scratch: Any) -> Any:
    """Return the largest squared difference between two rows in any column but the last two."""
    squares = broadcast(np.float32(0))
    for lane in range(0, width - LANES, LANES):
        inside = subtract(load(sums, end * width + lane), load(sums, start * width + lane))
        squares = clamp(multiply(inside, inside), squares, broadcast(np.float32(np.inf)))
    store(scratch, 0, squares)
    largest = np.float32(0)
    for lane in range(LANES):
        largest = max(largest, scratch[lane])
    for column in range(width - LANES, width - 2):
        largest = max(largest, (sums[end, column] - sums[start, column]) ** 2)
    return largest


@compiled
def permute(
    rows: Any,
    source: Any,
    offset: Any,
    labels: Any,
    stratum_start: Any,
    intervals: Any,
    scale: Any,
    by_largest: bool,
    max_shuffles: int,
    enough_reached: int,
    state: Any,
    sums: Any,
    scratch: Any,
    observed: Any,
    lanes: Any,
) -> Any:
    """Write each interval's statistic to `observed`, then shuffle `labels` in place until either limit is met.

    Returns the number of shuffles, and of those whose largest statistic reached the largest observed one.
    `PermutationSample` describes the arrays. `sums` has room for one row more than there are labels, and `scratch` for
    one SIMD lane. Only the length of the tuple `lanes` counts: it makes the width of a row a compile-time constant.
    """
    width = len(lanes) * LANES
    largest_observed = 0.0
    shuffles = -1  # the first pass is over the true labels
    reached = 0
    while shuffles < max_shuffles and reached < enough_reached:
        # Running sums over the labels, so that any interval's sum is one subtraction.
        for place in range(0, sums.size, LANES):
            store(sums, place, broadcast(np.float32(0)))
        for row in range(len(rows)):
            target = (labels[source[row]] + offset[row] + 1) * width
            for lane in range(0, width, LANES):
                store(sums, target + lane, add(load(sums, target + lane), load(rows, row * width + lane)))
        for place in range(width, sums.size, LANES):
            store(sums, place, add(load(sums, place), load(sums, place - width)))

        largest = 0.0
        for interval in range(len(intervals)):
            start = intervals[interval, 0]
            end = intervals[interval, 1]
            share = sums[end, width - 2] - sums[start, width - 2]
            scatter = sums[end, width - 1] - sums[start, width - 1]
            if by_largest:
                squared_length = _largest_square(sums, start, end, width, scratch)
            else:  # the last two columns are no part of the vector
                squared_length = _sum_of_squares(sums, start, end, width, scratch) - share * share - scatter * scatter
            variance = (1 - share) * (1 - share) * scatter + share * share * (1 - scatter)
            statistic = scale[interval] * squared_length / (variance + 1e-6)
            if shuffles < 0:
                observed[interval] = statistic
            if statistic > largest:
                largest = statistic
        if shuffles < 0:
            largest_observed = largest
        elif largest >= largest_observed * _TIE_SHARE - 1e-4:
            reached += 1
        shuffles += 1

        # A Fisher–Yates shuffle inside each stratum.
        for one in range(len(labels)):
            state = next_state(state)
            other = stratum_start[one] + integer_below(state, one - stratum_start[one] + 1)
            label = labels[one]
            labels[one] = labels[other]
            labels[other] = label
    return shuffles, reached
