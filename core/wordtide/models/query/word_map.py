"""Words laid out on a plane by t-SNE, so that neighbours stay neighbours.

scikit-learn has this too, but the window does not load it, and a thousand words need no approximation.
"""

from dataclasses import dataclass

import numpy as np

from wordtide.errors import WordtideError
from wordtide.models.query.exploring import Among, Explorer
from wordtide.models.space import all_dots, unit_rows
from wordtide.table import Table

MOST_WORDS = 1000
_PERPLEXITY, _ROUNDS, _EXAGGERATED_ROUNDS = 15, 400, 100
_NEAR = 5


@dataclass(frozen=True)
class WordMap:
    table: Table
    """The word itself, or the commonest, comes first."""
    faithful: float
    """The share of each word's five nearest that are also its five nearest on the map."""


def word_map(explorer: Explorer, word: str | None, period: int, size: int, among: Among) -> WordMap:
    """Of a word and its neighbours or, without one, of the commonest words."""
    space, size = explorer.model.spaces[period], min(size, MOST_WORDS)
    if word is None:
        rows = np.flatnonzero(explorer.eligible(period, among))
        words = [space.words[row] for row in rows[np.argsort(-space.counts[rows], kind="stable")[:size]].tolist()]
    else:
        words = [word] * (word in space) + explorer.neighbours(word, period, size - 1, among).column("word")
    if len(words) < 4:
        raise WordtideError("A map needs four words or more. Loosen the filters.")
    vectors = unit_rows(space.matrix[space.rows(words)])
    distances = np.maximum(2 - 2 * all_dots(vectors, vectors), 0).astype(np.float32)
    places = lay_out(distances)
    table = [
        (each, x, y, *explorer.describe(each, period)) for each, (x, y) in zip(words, places.tolist(), strict=True)
    ]
    return WordMap(Table(("word", "x", "y", "count", "part_of_speech"), table), _agreement(distances, _squared(places)))


def lay_out(distances: np.ndarray) -> np.ndarray:
    """From squared distances. It starts from their principal plane, so nothing is random."""
    centred = distances - distances.mean(axis=0) - distances.mean(axis=1, keepdims=True) + distances.mean()
    places = np.linalg.eigh(centred)[1][:, :2] * 1e-3
    wanted, rate = affinities(distances, min(_PERPLEXITY, (len(distances) - 1) / 2)), max(len(distances) / 12, 2)
    velocity, gains = np.zeros_like(places), np.ones_like(places)
    for done in range(_ROUNDS):
        exaggeration, momentum = (4, 0.5) if done < _EXAGGERATED_ROUNDS else (1, 0.8)
        closeness = 1 / (1 + _squared(places))
        np.fill_diagonal(closeness, 0)
        pull = (wanted - closeness / (closeness.sum() * exaggeration)) * closeness
        gradient = 4 * exaggeration * (pull.sum(axis=1, keepdims=True) * places - pull @ places)
        gains = np.maximum(np.where(velocity * gradient < 0, gains + 0.2, gains * 0.8), 0.01)
        velocity = momentum * velocity - rate * gains * gradient
        places = places + velocity
    return np.asarray(places - places.mean(axis=0))


def affinities(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """Each word's Gaussian is narrowed, by bisection, until it reaches about `perplexity` others."""
    others = ~np.eye(len(distances), dtype=bool)
    beyond = (distances - np.where(others, distances, np.inf).min(axis=1, keepdims=True)) * others
    sharpness = np.zeros((len(distances), 1), np.float32)  # its logarithm
    for step in 8 / 2 ** np.arange(18, dtype=np.float32):
        shares = np.exp(-np.minimum(beyond * np.exp(sharpness), 40)) * others
        shares /= shares.sum(axis=1, keepdims=True)
        entropy = -(shares * np.log(shares + 1e-30)).sum(axis=1, keepdims=True)
        sharpness += np.where(entropy > np.log(perplexity), step, -step)
    return np.asarray((shares + shares.T) / (2 * len(distances)))


def _squared(places: np.ndarray) -> np.ndarray:
    x, y = np.ascontiguousarray(places.T)
    return np.asarray(np.square(x[:, None] - x) + np.square(y[:, None] - y))


def _agreement(one: np.ndarray, other: np.ndarray) -> float:
    near = min(_NEAR, len(one) - 2)
    first, second = (np.argsort(each, axis=1, kind="stable")[:, 1 : near + 1] for each in (one, other))
    return float((first[:, :, None] == second[:, None, :]).sum() / first.size)
