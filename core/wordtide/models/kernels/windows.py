"""The walk through the text that skip-gram and CBOW share: each position's window, negatives and learning rate."""

import numpy as np

from wordtide.models.kernels import cbow, compiled
from wordtide.models.kernels.draws import advance, below
from wordtide.models.kernels.lanes import LANES, load, multiply, prefetch, spread
from wordtide.models.kernels.skipgram import BLOCK, CACHE_LINE, draw_negative, update_block


@compiled
def train(
    inputs: np.ndarray,
    outputs: np.ndarray,
    rows: np.ndarray,
    sentence_ends: np.ndarray,
    noise: np.ndarray,
    window: int,
    negative: int,
    first_rate: float,
    last_rate: float,
    seed: int,
    by_mean: bool,
) -> None:
    """Skip-gram, or with `by_mean` CBOW."""
    width, spare = inputs.shape[1], (len(outputs) - 1) * inputs.shape[1]
    slots = -(-(negative + 1) // BLOCK) * BLOCK
    contexts, targets, upcoming = (np.empty(2 * window, np.int64), np.empty(slots, np.int64), np.empty(slots, np.int64))
    errors = np.empty(max(2 * window * LANES, slots + LANES), np.float32)
    mean, step = np.empty(width, np.float32), np.empty(width, np.float32)
    labels, active = np.empty(slots + LANES, np.float32), np.empty(slots + LANES, np.float32)
    for slot in range(slots + LANES):
        labels[slot], active[slot], errors[slot] = slot == 0, slot <= negative, 0
    for slot in range(slots):
        targets[slot] = upcoming[slot] = spare

    state, sentence, start = np.uint64(seed), 0, 0
    # Negatives are drawn one position early, so that their rows arrive from memory in time.
    for position in range(-1, len(rows)):
        targets[0] = rows[max(position, 0)] * width if len(rows) else spare
        for slot in range(1, negative + 1):
            targets[slot] = upcoming[slot]
            active[slot] = targets[slot] != targets[0]
            word, state = draw_negative(noise, state)
            upcoming[slot] = word * width
            for at in range(0, width, CACHE_LINE):
                prefetch(outputs, upcoming[slot] + at)
        if position < 0:
            continue
        for slot in range(negative + 1, slots):  # idle, and not the spare row: threads would fight over that
            targets[slot] = targets[0]
        for at in range(0, width, CACHE_LINE):
            prefetch(outputs, rows[min(position + 1, len(rows) - 1)] * width + at)
            prefetch(inputs, rows[min(position + window + 1, len(rows) - 1)] * width + at)

        while position >= sentence_ends[sentence]:
            start, sentence = sentence_ends[sentence], sentence + 1
        state = advance(state)
        reach, count = 1 + below(state, window), 0  # a random reach makes nearer words count more
        for other in range(max(start, position - reach), min(sentence_ends[sentence], position + reach + 1)):
            if other != position:
                contexts[count] = rows[other] * width
                count += 1
        rate = spread(first_rate + (last_rate - first_rate) * position / len(rows))
        if not by_mean:
            for first in range(0, slots, BLOCK):
                rates = multiply(rate, load(active, first))
                update_block(inputs, outputs, contexts, count, targets, first, load(labels, first), rates, errors)
        elif count:
            cbow.update(inputs, outputs, contexts, count, targets, labels, active, rate, errors, mean, step)
