"""The CBOW kernel: the mean of a window's rows is set against the word in its middle and against the negatives.

As in word2vec and gensim, each row of the window then takes the mean's whole step, and not its share of it.
"""

from typing import Any

import numpy as np

from wordtide.models.kernels import inlined
from wordtide.models.kernels.lanes import (
    LANES,
    add,
    load,
    multiply,
    multiply_add,
    spread,
    spread_from,
    store,
    subtract,
    sums,
)
from wordtide.models.kernels.skipgram import BLOCK, sigmoid


@inlined
def _average(inputs: np.ndarray, contexts: np.ndarray, count: int, mean: np.ndarray) -> None:
    share = spread(1 / count)
    for at in range(0, len(mean), LANES):
        total = spread(0.0)
        for n in range(count):
            total = add(total, load(inputs, contexts[n] + at))
        store(mean, at, multiply(total, share))


@inlined
def _score_block(mean: np.ndarray, outputs: np.ndarray, targets: np.ndarray, first: int, scores: np.ndarray) -> None:
    a, b, c = targets[first], targets[first + 1], targets[first + 2]
    d, e, f = targets[first + 3], targets[first + 4], targets[first + 5]
    dot_a = dot_b = dot_c = dot_d = dot_e = dot_f = spread(0.0)
    for at in range(0, len(mean), LANES):
        x = load(mean, at)
        dot_a = multiply_add(x, load(outputs, a + at), dot_a)
        dot_b = multiply_add(x, load(outputs, b + at), dot_b)
        dot_c = multiply_add(x, load(outputs, c + at), dot_c)
        dot_d = multiply_add(x, load(outputs, d + at), dot_d)
        dot_e = multiply_add(x, load(outputs, e + at), dot_e)
        dot_f = multiply_add(x, load(outputs, f + at), dot_f)
    store(scores, first, sums(dot_a, dot_b, dot_c, dot_d, dot_e, dot_f))


@inlined
def _move_block(
    mean: np.ndarray, outputs: np.ndarray, targets: np.ndarray, first: int, errors: np.ndarray, step: np.ndarray
) -> None:
    """Six outputs take their steps, and add their part to the window's."""
    a, b, c = targets[first], targets[first + 1], targets[first + 2]
    d, e, f = targets[first + 3], targets[first + 4], targets[first + 5]
    miss_a, miss_b, miss_c = spread_from(errors, first), spread_from(errors, first + 1), spread_from(errors, first + 2)
    miss_d, miss_e = spread_from(errors, first + 3), spread_from(errors, first + 4)
    miss_f = spread_from(errors, first + 5)
    for at in range(0, len(mean), LANES):
        x, total = load(mean, at), load(step, at)
        total = _move_output(outputs, a + at, miss_a, x, total)
        total = _move_output(outputs, b + at, miss_b, x, total)
        total = _move_output(outputs, c + at, miss_c, x, total)
        total = _move_output(outputs, d + at, miss_d, x, total)
        total = _move_output(outputs, e + at, miss_e, x, total)
        store(step, at, _move_output(outputs, f + at, miss_f, x, total))


@inlined
def _move_output(outputs: np.ndarray, offset: int, error: Any, mean: Any, step: Any) -> Any:
    output = load(outputs, offset)
    store(outputs, offset, multiply_add(error, mean, output))
    return multiply_add(error, output, step)


@inlined
def update(
    inputs: np.ndarray,
    outputs: np.ndarray,
    contexts: np.ndarray,
    count: int,
    targets: np.ndarray,
    labels: np.ndarray,
    active: np.ndarray,
    rate: Any,
    errors: np.ndarray,
    mean: np.ndarray,
    step: np.ndarray,
) -> None:
    """One gradient step for a window. The last three are scratch space."""
    width, slots = len(mean), len(targets)
    _average(inputs, contexts, count, mean)
    for first in range(0, slots, BLOCK):
        _score_block(mean, outputs, targets, first, errors)
    for first in range(0, slots, LANES):
        misses = subtract(load(labels, first), sigmoid(load(errors, first)))
        store(errors, first, multiply(misses, multiply(rate, load(active, first))))
    for at in range(0, width, LANES):
        store(step, at, spread(0.0))
    for first in range(0, slots, BLOCK):
        _move_block(mean, outputs, targets, first, errors, step)
    for n in range(count):
        context = contexts[n]
        for at in range(0, width, LANES):
            store(inputs, context + at, add(load(inputs, context + at), load(step, at)))
