"""A word's occurrences, sorted by their contexts into usages, which the scholar may rename and merge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordtide.change.reading.contrast import telling_contexts
from wordtide.corpus.periods import Period
from wordtide.corpus.search.quotation import Quotation
from wordtide.errors import WordtideError
from wordtide.models.space import unit_rows
from wordtide.table import Table
from wordtide.uses.sample import Sample

MOST_USAGES, FEWEST_USES = 6, 20
_USUAL, _USES_FOR_EACH = 5, 30
_STARTS, _ROUNDS, _LEARNT_FROM = 5, 25, 2500
_CONTEXTS, _PASSAGES = 10, 12


@dataclass(frozen=True)
class Sorting:
    """All that decides which use goes where. The notebook keeps it once the scholar has changed it."""

    centres: list[list[float]]
    usage_of_centre: list[int]
    names: list[str]
    """For each usage; empty until it is renamed."""

    def renamed(self, usage: int, name: str) -> Sorting:
        return replace(self, names=[*self.names[:usage], " ".join(name.split()), *self.names[usage + 1 :]])

    def merged(self, usages: Sequence[int]) -> Sorting:
        first, *others = sorted(set(usages))
        kept = [usage for usage in range(len(self.names)) if usage not in others]
        name = " / ".join(filter(None, (self.names[usage] for usage in (first, *others))))
        owners = [kept.index(first if usage in others else usage) for usage in self.usage_of_centre]
        return Sorting(self.centres, owners, [name if usage == first else self.names[usage] for usage in kept])


@dataclass(frozen=True)
class Usage:
    name: str
    contexts: list[str]
    passages: list[Quotation]
    uses: np.ndarray
    """In each period; an estimate, if only a sample was read."""


@dataclass(frozen=True)
class Usages:
    sorting: Sorting
    periods: Sequence[Period]
    usages: list[Usage]
    space: str
    """Names the vectors that the sorting is in. The notebook keeps it under this."""

    @property
    def shares(self) -> np.ndarray:
        """usages × periods; all 0 in a period that lacks the word."""
        uses = np.array([each.uses for each in self.usages])
        return np.asarray(uses / np.maximum(uses.sum(axis=0), 1))

    def table(self) -> Table:
        rows = [
            (usage.name, ", ".join(usage.contexts), period.name, period.year, round(uses), share)
            for usage, shares in zip(self.usages, self.shares.tolist(), strict=True)
            for period, uses, share in zip(self.periods, usage.uses.tolist(), shares, strict=True)
        ]
        return Table(("usage", "contexts", "period", "year", "uses", "share"), rows)


def _centred(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """What all uses share says nothing about any. Also marks the uses that have a known context."""
    heard = np.asarray(sample.vectors.any(axis=1))
    if heard.sum() < FEWEST_USES:
        raise WordtideError(f"It takes {FEWEST_USES} uses with some context to tell usages apart.")
    return unit_rows(sample.vectors - sample.vectors[heard].mean(axis=0)), heard


def sort_uses(sample: Sample, number: int | None = None) -> Sorting:
    """Spherical k-means, the best of a few seeded starts. It knows no dates; the usages are then put earliest first."""
    if number is not None and not 2 <= number <= MOST_USAGES:
        raise WordtideError(f"The number of usages must be from 2 to {MOST_USAGES}.")
    vectors, heard = _centred(sample)
    chance = np.random.default_rng(0)
    number = number or int(np.clip(heard.sum() // _USES_FOR_EACH, 2, _USUAL))
    rows = chance.permutation(np.flatnonzero(heard))[:_LEARNT_FROM]
    points, weights = vectors[rows], sample.damped[rows].astype(np.float32)
    tries = [_k_means(points, weights, number, chance) for _ in range(_STARTS)]
    centres = max(tries, key=lambda each: weights @ (points @ each.T).max(axis=1))
    nearest = (vectors[heard] @ centres.T).argmax(axis=1)
    used = sorted(np.unique(nearest).tolist(), key=lambda centre: sample.period[heard][nearest == centre].mean())
    return Sorting(centres[used].astype(float).round(5).tolist(), list(range(len(used))), [""] * len(used))


def _k_means(points: np.ndarray, weights: np.ndarray, number: int, chance: np.random.Generator) -> np.ndarray:
    centres = points[chance.choice(len(points), number, replace=False)]
    for _ in range(_ROUNDS):
        members = (points @ centres.T).argmax(axis=1) == np.arange(number)[:, None]
        centres = unit_rows((members * weights) @ points)
    return np.asarray(centres)


def describe_usages(sample: Sample, sorting: Sorting, space: str) -> Usages:
    vectors, heard = _centred(sample)
    fits = vectors @ np.array(sorting.centres, np.float32).T
    owner, usages = np.array(sorting.usage_of_centre)[fits.argmax(axis=1)], []
    for number, name in enumerate(sorting.names):
        inside = heard & (owner == number)
        contexts = [each.word for each in telling_contexts(sample, inside, _CONTEXTS)]
        uses = np.bincount(sample.period, sample.weight * inside, len(sample.periods))
        name = name or ", ".join(contexts[:3]) or f"Usage {number + 1}"
        usages.append(Usage(name, contexts, [*sample.quote(fits.max(axis=1), inside, _PASSAGES).values()], uses))
    return Usages(sorting, sample.periods, usages, space)
