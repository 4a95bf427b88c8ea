"""One word through a model's periods: the numbers behind its page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from wordtide.change.alignment import Alignment
from wordtide.change.drift import earliest, similarity_to_reference
from wordtide.change.peers import nearest_in_frequency
from wordtide.corpus.corpus import Corpus
from wordtide.models.model import Model
from wordtide.table import Table, from_columns
from wordtide.tasks import repeatable_arithmetic

Reference = Literal["first", "previous", "last"]

BAND_PERCENTILES = (5, 50, 95)
_FEWEST_PEERS = 10


@dataclass(frozen=True)
class Drift:
    """A value for each period, NaN where there is none."""

    against: Reference
    similarity: np.ndarray
    reference: list[str | None]
    """The periods that each one was compared with, by name."""
    low: np.ndarray
    typical: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class Neighbour:
    word: str
    similarity: float
    count: int
    arrives: bool
    """It was not near in the word's period before."""
    departs: bool
    """It is no longer near in the word's next period."""


class WordHistories:
    def __init__(self, corpus: Corpus, model: Model) -> None:
        self.corpus, self.model = corpus, model

    @cached_property
    def _alignment(self) -> Alignment:
        with repeatable_arithmetic():
            return Alignment(self.model)

    @cached_property
    def _counts(self) -> np.ndarray:
        """Word ids × periods."""
        return np.column_stack([self.corpus.count_words(p.documents).astype(np.int32) for p in self.model.periods])

    @cached_property
    def _has_vector(self) -> np.ndarray:
        has = np.zeros(self._counts.shape, bool)
        for period, space in enumerate(self.model.spaces):
            has[[self.corpus.word_ids[word] for word in space.words], period] = True
        return has

    def vocabulary(self) -> Table:
        """The words that have a vector in some period, most frequent first."""
        totals, periods = self._counts.sum(axis=1), self._has_vector.sum(axis=1)
        ids = [n for n in np.argsort(-totals, kind="stable").tolist() if periods[n]]
        rows = [(self.corpus.lexicon.words[n], int(totals[n]), int(periods[n])) for n in ids]
        return Table(("word", "count", "periods"), rows)

    def counts(self, word: str) -> np.ndarray:
        return self._counts[self.corpus.word_ids[word]]

    def per_million(self, word: str) -> np.ndarray:
        return self.counts(word) * 1e6 / np.array([period.tokens for period in self.model.periods])

    def periods_with(self, word: str, min_count: int = 0) -> list[int]:
        enough = self._has_vector[self.corpus.word_ids[word]] & (self.counts(word) >= min_count)
        return np.flatnonzero(enough).tolist()

    def drift(self, word: str, against: Reference = "first", min_count: int = 0) -> Drift:
        """Similarity to the word's earliest or latest self, or to the period before; and the same for its peers."""
        having = self.periods_with(word, min_count)
        present = np.isin(np.arange(len(self.model.periods)), having)
        values = np.full((4, len(present)), np.nan)
        references: list[str | None] = [None] * len(present)
        if against == "previous":
            comparisons = [([before], [period]) for before, period in pairwise(having)]
        else:
            base = np.flatnonzero(earliest(present) if against == "first" else earliest(present[::-1])[::-1])
            comparisons = [(base.tolist(), having)] if having else []
        for base_periods, periods in comparisons:
            names = [self.model.periods[index].name for index in base_periods]
            for period, (own, *peers) in zip(periods, self._compare(word, base_periods, periods), strict=True):
                references[period] = names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}"
                values[0, period] = own
                if len(peers) >= _FEWEST_PEERS and base_periods != [period]:
                    values[1:, period] = np.percentile(peers, BAND_PERCENTILES)
        return Drift(against, values[0], references, values[1], values[2], values[3])

    def _compare(self, word: str, base: list[int], periods: list[int]) -> list[list[float]]:
        """For each period, the word's similarity to its mean over `base`, and then that of each of its peers."""
        own = self.corpus.word_ids[word]
        # A peer that lacks much of the base would have a noisier mean, and widen the band.
        eligible = self._has_vector[:, base].sum(axis=1) > 0.75 * len(base)
        eligible[own] = False
        in_base = self._counts[:, base].mean(axis=1)
        groups = []
        for period in periods:
            others = np.flatnonzero(eligible & self._has_vector[:, period])
            counts = np.column_stack([in_base[others], self._counts[others, period]])
            nearest = nearest_in_frequency(counts, np.array([in_base[own], self._counts[own, period]]))
            groups.append(np.append(own, others[nearest]))

        ids = np.unique(np.concatenate(groups))
        rows = [np.searchsorted(ids, group) for group in groups]
        wanted, reference = np.zeros((2, len(ids), len(self.model.periods)), bool)
        reference[:, base] = self._has_vector[ids][:, base]
        for period, group in zip(periods, rows, strict=True):
            wanted[group, period] = True
        words = [self.corpus.lexicon.words[n] for n in ids.tolist()]
        similarities = similarity_to_reference(self._alignment, words, wanted, reference)
        return [similarities[group, period].tolist() for period, group in zip(periods, rows, strict=True)]

    def similarity_to(self, word: str, other: str) -> np.ndarray:
        return np.array([space.similarity(word, other) for space in self.model.spaces], float)

    def neighbours(self, word: str, number: int, min_count: int = 0) -> list[list[Neighbour]]:
        """For each period, the nearest words that occur `min_count` times in it.

        A neighbour arrives or departs only if it is outside three times as many on the other side: words
        at the foot of a list swap places by chance.
        """
        having = self.periods_with(word)
        near = [self.model.spaces[period].neighbours(word, 3 * number, min_count) for period in having]
        names: Sequence[set[str]] = [{other for other, _ in listed} for listed in near]
        result: list[list[Neighbour]] = [[] for _ in self.model.periods]
        for place, period in enumerate(having):
            before, after = names[max(place - 1, 0)], names[min(place + 1, len(having) - 1)]
            result[period] = [
                Neighbour(other, similarity, int(self.counts(other)[period]), other not in before, other not in after)
                for other, similarity in near[place][:number]
            ]
        return result

    def table(self, word: str, drift: Drift | None = None) -> Table:
        drift = drift or self.drift(word)
        periods = self.model.periods

        def cells(values: np.ndarray) -> list[float | None]:
            return [None if np.isnan(value) else value for value in values.tolist()]

        columns: dict[str, Iterable[object]] = {
            "period": [period.name for period in periods],
            "year": [period.year for period in periods],
            "tokens": [period.tokens for period in periods],
            "count": self.counts(word).tolist(),
            "per_million": self.per_million(word).tolist(),
            "compared_with": drift.reference,
            "similarity": cells(drift.similarity),
            "band_low": cells(drift.low),
            "typical": cells(drift.typical),
            "band_high": cells(drift.high),
        }
        return from_columns(columns)
