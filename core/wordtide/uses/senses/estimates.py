"""Shares of senses from a random sample that was checked. The sorting can narrow the intervals, but not bias them.

Every use has a fixed place in one random order. A cell's sample is the run of checked uses at the head of that order,
so it is a simple random sample however the documents are divided, and whenever the checking stops.
"""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Z = 1.959964
FEWEST_CHECKS, _FEWEST_IN_A_STRATUM = 5, 3


class Estimate(NamedTuple):
    """Each has a value for every sense."""

    share: np.ndarray
    low: np.ndarray
    high: np.ndarray


def random_order(ids: np.ndarray) -> np.ndarray:
    """By SplitMix64 of the ids, which no release may change: checks that are stored rest on it."""
    mixed = ids.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.argsort(mixed ^ (mixed >> np.uint64(31)))


def sample_size(is_checked: np.ndarray) -> int:
    """Of one cell's uses, in the random order."""
    return len(is_checked) if is_checked.all() else int(is_checked.argmin())


def wilson(share: np.ndarray | float, size: float) -> tuple[np.ndarray, np.ndarray]:
    pull = Z**2 / size
    middle, reach = (share + pull / 2) / (1 + pull), np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.maximum(middle - reach, 0), np.minimum(middle + reach, 1)


def estimate(guesses: np.ndarray, answers: np.ndarray, number: int, weights: np.ndarray | None = None) -> Estimate:
    """From the program's guess for each of a cell's uses, and the answers for the first few.

    For each sense, the uses that were guessed to have it and the others are two strata. Each gets Wilson's interval,
    corrected for the part of it that was read, and the two are combined as Zou and Donner do. `weights` say how much
    of each use counts in the cell.
    """
    weights = np.ones(len(guesses)) if weights is None else weights
    found = np.zeros((3, number))
    for sense in range(number):
        strata = [guesses == sense, guesses != sense]
        if any(each[: len(answers)].sum() < min(_FEWEST_IN_A_STRATUM, each.sum()) for each in strata):
            strata = [np.ones(len(guesses), bool)]
        parts = []
        for stratum in filter(np.any, strata):
            own = weights[stratum]
            share, low, high = _in_stratum(answers[stratum[: len(answers)]] == sense, own)
            parts.append(np.array([share, share - low, high - share]) * own.sum() / weights.sum())
        shares, below, above = np.transpose(parts)
        found[:, sense] = shares.sum(), shares.sum() - np.hypot.reduce(below), shares.sum() + np.hypot.reduce(above)
    # Each sense has strata of its own, so the shares add up only nearly.
    return Estimate(found[0] / found[0].sum(), found[1], found[2])


def _in_stratum(has_sense: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share, low and high of a sense, from the answers for the first few of a stratum's uses.

    Uneven weights make a sample worth less. Its effective size is Kish's, or less if it missed the heavy uses.
    """
    read, rest = np.split(weights, [len(has_sense)])
    share = read[has_sense].sum() / read.sum()
    if not len(rest):
        return np.array([share, share, share])
    size = read.sum() * min(read.sum() / (read @ read), weights.sum() / (weights @ weights))
    unread = min(rest.sum() / (weights.sum() - weights.mean()), 1)
    return np.array([share, *wilson(share, size / unread)])


def within_labels(found: Estimate, labelled: np.ndarray, total: float) -> Estimate:
    """No sense has fewer uses than are labelled so, or more than are not labelled otherwise."""
    least = labelled / total
    free = 1 - least.sum()
    excess = np.maximum(found.share - least, 0)
    share = least + excess * (free / excess.sum() if excess.any() else 0)
    low, high = (np.clip(each, least, least + free) for each in (found.low, found.high))
    return Estimate(share, np.minimum(low, share), np.maximum(high, share))


def checks_to_halve(checked: int, total: int) -> int:
    """How many more. An interval's width goes with the root of 1/checked − 1/total."""
    return int(np.ceil(1 / (1 / total + (1 / checked - 1 / total) / 4) - 1e-9)) - checked


def next_checks(cells: Sequence[np.ndarray], is_checked: np.ndarray, number: int) -> list[int]:
    """`cells` list their uses in the random order. Each next check goes where the interval is widest.

    A use may be in several cells, and is chosen once.
    """

    def turn(cell: int, done: int) -> tuple[float, int, int]:
        return 1 / len(cells[cell]) - 1 / (done + 0.5), cell, done

    waiting = [each[~is_checked[each]] for each in cells]
    sizes = [sample_size(is_checked[each]) for each in cells]
    turns = [turn(cell, size) for cell, size in enumerate(sizes) if len(waiting[cell])]
    heapq.heapify(turns)
    chosen: dict[int, None] = {}
    while turns and len(chosen) < number:
        _, cell, done = heapq.heappop(turns)
        chosen[int(waiting[cell][done - sizes[cell]])] = None
        if done + 1 - sizes[cell] < len(waiting[cell]):
            heapq.heappush(turns, turn(cell, done + 1))
    return list(chosen)
