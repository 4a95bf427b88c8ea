"""Arithmetic on rows that are padded to whole lanes.

`lanes` is a tuple as long as a row has lanes. Its length is part of its type, so the loops over a row are unrolled.
"""

from typing import Any

import numpy as np

from wordtide.models.kernels import compiled, inlined
from wordtide.models.kernels.lanes import LANES, load, multiply, multiply_add, spread, store


def lanes_of(rows: np.ndarray) -> tuple[int, ...]:
    return (0,) * (rows.shape[-1] // LANES)


@inlined
def add_row(totals: Any, total: int, rows: Any, row: int, weight: Any, lanes: Any) -> None:
    width, factor = len(lanes) * LANES, spread(np.float32(weight))
    for lane in range(0, width, LANES):
        place = total * width + lane
        store(totals, place, multiply_add(factor, load(rows, row * width + lane), load(totals, place)))


@inlined
def clear_row(rows: Any, row: int, lanes: Any) -> None:
    for lane in range(0, len(lanes) * LANES, LANES):
        store(rows, row * len(lanes) * LANES + lane, spread(np.float32(0)))


@inlined
def scale_row(rows: Any, row: int, factor: Any, lanes: Any) -> None:
    for lane in range(0, len(lanes) * LANES, LANES):
        place = row * len(lanes) * LANES + lane
        store(rows, place, multiply(spread(np.float32(factor)), load(rows, place)))


@inlined
def dot(rows: Any, one: int, other: int, scratch: Any, lanes: Any) -> Any:
    return cross_dot(rows, one, rows, other, scratch, lanes)


@inlined
def cross_dot(rows: Any, one: int, other_rows: Any, other: int, scratch: Any, lanes: Any) -> Any:
    width, products = len(lanes) * LANES, spread(np.float32(0))
    for lane in range(0, width, LANES):
        products = multiply_add(load(rows, one * width + lane), load(other_rows, other * width + lane), products)
    store(scratch, 0, products)
    total = 0.0
    for lane in range(LANES):
        total += scratch[lane]
    return total


@compiled
def sum_rows(rows: Any, weights: Any, groups: Any, sums: Any, lanes: Any) -> None:
    """A row of a negative group is passed over."""
    for row in range(len(rows)):
        if groups[row] >= 0:
            add_row(sums, groups[row], rows, row, weights[row], lanes)


@compiled
def sparse_product(data: Any, indices: Any, indptr: Any, rows: Any, transposed: bool, product: Any, lanes: Any) -> None:
    """A CSR matrix, or its transpose, times `rows`."""
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            column = np.int64(indices[cell])
            add_row(product, column if transposed else row, rows, row if transposed else column, data[cell], lanes)
