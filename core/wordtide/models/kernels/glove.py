"""GloVe's weighted least squares, by AdaGrad."""

import numpy as np

from wordtide.models.kernels import compiled
from wordtide.models.kernels.lanes import (
    LANES,
    divide,
    load,
    multiply,
    multiply_add,
    prefetch,
    spread,
    square_root,
    store,
    subtract,
    sums,
)

_AHEAD = 3  # cells; they come in random order, so their rows are fetched early
_CACHE_LINE = 16  # floats


@compiled
def train(
    vectors: np.ndarray,
    squares: np.ndarray,
    biases: np.ndarray,
    bias_squares: np.ndarray,
    rows: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    rate: float,
) -> None:
    """One step for each cell. `rows` holds its word's row and its context's, and `squares` AdaGrad's sums."""
    width, total = vectors.shape[1], np.empty(LANES, np.float32)
    for cell in range(len(targets)):
        for side in range(2):
            coming = rows[min(cell + _AHEAD, len(targets) - 1), side] * width
            for at in range(0, width, _CACHE_LINE):
                prefetch(vectors, coming + at)
                prefetch(squares, coming + at)
        word, context = rows[cell, 0], rows[cell, 1]
        dot = spread(0.0)
        for at in range(0, width, LANES):
            dot = multiply_add(load(vectors, word * width + at), load(vectors, context * width + at), dot)
        store(total, 0, sums(dot, dot, dot, dot, dot, dot))
        step = rate * weights[cell] * (total[0] + biases[word] + biases[context] - targets[cell])
        for at in range(0, width, LANES):
            one, other = word * width + at, context * width + at
            x, y = load(vectors, one), load(vectors, other)
            for place, own, change in ((one, x, multiply(spread(step), y)), (other, y, multiply(spread(step), x))):
                so_far = load(squares, place)
                store(vectors, place, subtract(own, divide(change, square_root(so_far))))
                store(squares, place, multiply_add(change, change, so_far))
        for row in (word, context):
            biases[row] -= step / np.sqrt(bias_squares[row])
            bias_squares[row] += step * step
