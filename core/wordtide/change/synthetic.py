"""Planting change: a word's vectors drift towards those of another word (Tsakalidis and Liakata, section 4.2)."""

from dataclasses import dataclass

import numpy as np

from wordtide.change.base import Candidates
from wordtide.models.space import all_dots, unit_rows

PLANTED_SHARE = 0.05
BAND = 0.1

# The paper's 14 steps: the first and last in which the two words are mixed.
_WINDOWS = {"full": (1, 13), "half": (5, 9), "third": (6, 8), "quarter": (7, 7)}
DURATIONS = {"full": "Full", "half": "Half", "third": "One-third", "quarter": "Quarter", "gradual": "Gradual"}
"""The paper's four, and a steady drift from the first period to the last."""

_SOURCES_AT_ONCE = 256


def own_share(duration: str, periods: int) -> np.ndarray:
    """λ for each period. Another number of periods is laid over the paper's 14."""
    steps = np.linspace(0, 13, periods)
    if duration == "gradual":
        return 1 - steps / 13
    start, end = _WINDOWS[duration]
    return np.where(steps < start - 0.5, 1, np.where(steps > end + 0.5, 0, 1 / (1 + np.exp(steps - 7))))


@dataclass(frozen=True)
class Pairs:
    """Rows of the candidates: each source drifts towards its target."""

    sources: np.ndarray
    targets: np.ndarray


def choose_pairs(candidates: Candidates, among: np.ndarray, c: float, rng: np.random.Generator) -> Pairs:
    """Up to 5% of the rows `among`, each with a target whose first-period cosine to it lies in (c − 0.1, c].

    A word with no such target is passed over for the next. Only words that have every period take part.
    """
    complete = np.flatnonzero(candidates.present.all(axis=1))
    vectors = unit_rows(candidates.model.vectors(0, candidates.ids[complete]))
    wanted = max(int(PLANTED_SHARE * len(among)), 1)
    order = rng.permutation(np.flatnonzero(np.isin(complete, among)))
    pairs: list[tuple[int, int]] = []
    for start in range(0, len(order), _SOURCES_AT_ONCE):
        block = order[start : start + _SOURCES_AT_ONCE]
        for source, cosines in zip(block.tolist(), all_dots(vectors[block], vectors), strict=True):
            cosines[source] = np.nan
            fitting = np.flatnonzero((cosines > c - BAND) & (cosines <= c))
            if len(fitting) and len(pairs) < wanted:
                pairs.append((source, int(rng.choice(fitting))))
        if len(pairs) == wanted:
            break
    sources, targets = complete[np.array(pairs, np.int64).reshape(-1, 2).T]
    return Pairs(sources, targets)


def plant(candidates: Candidates, pairs: Pairs, duration: str) -> Candidates:
    """The same words in a copy of the model, where each source is λ·itself + (1 − λ)·its target."""
    from scipy.sparse import csr_array

    model, matrices = candidates.model, []
    for space, rows, share in zip(model.spaces, model.rows.T, own_share(duration, len(model.spaces)), strict=True):
        sources, targets = rows[candidates.ids[pairs.sources]], rows[candidates.ids[pairs.targets]]
        every, kept = np.arange(len(space.words)), np.ones(len(space.words), np.float32)
        kept[sources] = share
        weights = np.append(kept, 1 - kept[sources])
        # One product serves dense and sparse spaces alike.
        mixing = csr_array((weights, (np.append(every, sources), np.append(every, targets))))
        matrices.append(mixing @ space.matrix)
    return Candidates(
        candidates.alignment.applied_to(model.with_matrices(matrices)), candidates.ids, candidates.present
    )
