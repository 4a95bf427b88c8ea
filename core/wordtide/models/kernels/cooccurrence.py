"""Counting word pairs straight into CSR arrays, a row at a time."""

import numpy as np

from wordtide.models.kernels import compiled


def count_pairs(
    tokens: np.ndarray, offsets: np.ndarray, counted: np.ndarray, window: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The data, indices and row offsets of a symmetric matrix. Windows stay inside their sentence."""
    starts_sentence = np.zeros(len(tokens) + 1, np.bool_)
    starts_sentence[offsets] = True
    first_position = np.append(0, np.cumsum(np.bincount(tokens, minlength=len(counted))))
    positions = np.empty(len(tokens), np.int64)
    _group_positions(tokens, first_position.copy(), positions)

    # Memory that is never written to is never taken, so a generous bound costs nothing.
    occurrences = np.diff(first_position) * counted
    room = int(np.minimum(occurrences * 2 * window, np.count_nonzero(occurrences)).sum())
    data, indices = np.empty(room, np.int32), np.empty(room, np.int32)
    indptr, tally = np.zeros(len(counted) + 1, np.int64), np.zeros(len(counted), np.int32)
    _count_rows(tokens, starts_sentence, counted, window, positions, first_position, tally, data, indices, indptr)
    return data[: indptr[-1]], indices[: indptr[-1]], indptr


@compiled
def _group_positions(tokens: np.ndarray, next_place: np.ndarray, positions: np.ndarray) -> None:
    for position in range(len(tokens)):
        positions[next_place[tokens[position]]] = position
        next_place[tokens[position]] += 1


@compiled
def _count_rows(
    tokens: np.ndarray,
    starts_sentence: np.ndarray,
    counted: np.ndarray,
    window: int,
    positions: np.ndarray,
    first_position: np.ndarray,
    tally: np.ndarray,
    data: np.ndarray,
    indices: np.ndarray,
    indptr: np.ndarray,
) -> None:
    filled = 0
    for word in range(len(counted)):
        for occurrence in range(first_position[word], first_position[word + 1] if counted[word] else 0):
            position = left = right = positions[occurrence]
            while position - left < window and not starts_sentence[left]:
                left -= 1
            while right - position < window and not starts_sentence[right + 1]:
                right += 1
            for other in range(left, right + 1):
                context = tokens[other]
                if other != position and counted[context]:
                    if tally[context] == 0:
                        indices[filled] = context
                        filled += 1
                    tally[context] += 1
        for entry in range(indptr[word], filled):
            data[entry] = tally[indices[entry]]
            tally[indices[entry]] = 0
        indptr[word + 1] = filled
