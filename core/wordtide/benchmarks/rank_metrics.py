"""Scoring a ranking against gold, with bootstrap intervals.

Each metric takes weights (resamples × gold words) that say how often a resample holds each word. A row of ones
gives the metric itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordtide.change.places import ahead_and_level, places

RECALL_AT = (5, 10, 50)
RESAMPLES = 1000
_WEIGHTS_AT_ONCE = 2_000_000

Samples = dict[tuple[str, str], np.ndarray]
"""By metric and subset: its value, and then its value in each resample."""


@dataclass(frozen=True)
class Truth:
    """A value for each gold word; NaN where the gold does not say."""

    changed: np.ndarray
    graded: np.ndarray


def interval(samples: np.ndarray) -> tuple[float | None, float | None, float | None]:
    """The value, and the middle 95% of its resamples."""
    value, resampled = samples[0], samples[1:][np.isfinite(samples[1:])]
    if not np.isfinite(value) or not len(resampled):
        return None, None, None
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return float(value), low, high


def measure(scores: np.ndarray, rows: np.ndarray, truth: Truth) -> Samples:
    """`rows` gives each gold word's place in `scores`, or −1. The same gold always gets the same resamples."""
    covered = rows >= 0
    own = scores[rows]
    changed, labelled = covered & (truth.changed == 1), covered & np.isfinite(truth.changed)
    graded = covered & np.isfinite(truth.graded)
    has_unchanged = bool((truth.changed == 0).any())
    per_word = {("coverage", "all"): (np.ones(len(rows), bool), covered.astype(float))}
    if (truth.changed == 1).any():
        per_word |= {(name, "all"): (changed, each[rows[changed]]) for name, each in _standing(scores).items()}
    if changed.any() and has_unchanged and labelled.sum() < len(scores):
        among = _standing(own[labelled])
        per_word |= {(name, "listed"): (changed, each[changed[labelled]]) for name, each in among.items()}
    # A bare list of changed words says that all the others did not change.
    unlisted = np.empty(0) if has_unchanged else np.delete(scores, rows[changed])

    parts: list[Samples] = []
    with np.errstate(invalid="ignore", divide="ignore"):
        for weights in _weights(len(rows)):
            part = {key: _mean(values, weights[:, words]) for key, (words, values) in per_word.items()}
            if (truth.changed == 1).any():
                part["average_precision", "all"] = _average_precision(
                    own[labelled], changed[labelled], weights[:, labelled], unlisted
                )
            if np.isfinite(truth.graded).any():
                part["spearman", "all"] = _spearman(own[graded], truth.graded[graded], weights[:, graded])
            parts.append(part)
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def _weights(words: int) -> Iterator[np.ndarray]:
    yield np.ones((1, words))
    rng, size = np.random.default_rng(0), max(_WEIGHTS_AT_ONCE // words, 1)
    for start in range(0, RESAMPLES, size):
        draws = rng.integers(words, size=(min(size, RESAMPLES - start), words))
        yield np.stack([np.bincount(draw, minlength=words) for draw in draws]).astype(float)


def _standing(scores: np.ndarray) -> dict[str, np.ndarray]:
    """What each word adds to μ_r and to each recall. Words that tie across a cut-off share the places left."""
    ahead, level = ahead_and_level(scores)
    recalls = {f"recall@{k}%": np.clip((k * len(scores) // 100 - ahead) / level, 0, 1) for k in RECALL_AT}
    return {"mean_rank": places(scores), **recalls}


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.asarray((weights * values).sum(axis=1) / weights.sum(axis=1))


def _running(values: np.ndarray, weights: np.ndarray, limits: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
    """The weight of the values below each limit; with side="right", of those up to and including it."""
    order = np.argsort(values, kind="stable")
    totals = np.pad(np.cumsum(weights[:, order], axis=1), ((0, 0), (1, 0)))
    return totals[:, np.searchsorted(values[order], limits, side)]


def _average_precision(
    scores: np.ndarray, changed: np.ndarray, weights: np.ndarray, unlisted: np.ndarray
) -> np.ndarray:
    limits = -scores[changed]
    hits = _running(limits, weights[:, changed], limits, "right")
    seen = _running(-scores, weights, limits, "right") + np.searchsorted(np.sort(-unlisted), limits, "right")
    return _mean(hits / np.maximum(seen, 1), weights[:, changed])


def _spearman(one: np.ndarray, other: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if len(one) < 3:
        return np.full(len(weights), np.nan)

    def centred_ranks(values: np.ndarray) -> np.ndarray:
        ranks = _running(values, weights, values, "left") + _running(values, weights, values, "right")
        return np.asarray(ranks - _mean(ranks, weights)[:, None])

    x, y = centred_ranks(one), centred_ranks(other)
    return np.asarray(_mean(x * y, weights) / np.sqrt(_mean(x * x, weights) * _mean(y * y, weights)))


def rank_correlation(one: np.ndarray, other: np.ndarray) -> float | None:
    """Spearman's; None if either side has no spread."""
    with np.errstate(invalid="ignore"):
        value = float(_spearman(one, other, np.ones((1, len(one))))[0])
    return value if np.isfinite(value) else None
