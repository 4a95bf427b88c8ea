"""The words that two groups use most differently, and when they parted."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.change.significance.evidence import SOME_Q, false_discovery
from wordtide.concepts.contrasts import Contrast
from wordtide.concepts.counts import document_words, summing
from wordtide.corpus.dates.years import LATEST_YEAR
from wordtide.corpus.search.hits import Hits
from wordtide.errors import WordtideError
from wordtide.models.space import unit_rows
from wordtide.progress import Progress
from wordtide.table import Row, Table
from wordtide.uses.encoders.a_la_carte import REACH, company_means
from wordtide.uses.senses.groups import company
from wordtide.uses.space import shared_space
from wordtide.uses.surroundings import nearby_words

MOST_WORDS, FEWEST_USES, _MOST_USES = 2000, 20, 1200
"""The uses are those of each side."""
_DIMENSIONS, _SHUFFLES, _FEWEST_WITNESSES, _CLEARER = 48, 200, 3, 1.15
_RIDGE, _SPANS = 0.3, ((0, 1), (0, 0.5), (0, 0.25), (0.5, 1), (0.75, 1))
"""The spans are parts of a word's uses, from the earliest to the latest."""
_BEYOND_CHANCE = 10  # the words of a sentence share their contexts, so chance gives more than it seems to
THROUGHOUT, PARTED, MET = "throughout", "parted", "met"


class _Uses(NamedTuple):
    """Of one word, summed by document. A document counts as the root of its uses."""

    documents: np.ndarray
    weights: np.ndarray
    means: np.ndarray


@dataclass(frozen=True, eq=False)
class Differences:
    contrast: Contrast
    table: Table
    _uses: dict[str, _Uses]
    _test: _Test

    def over_time(self, word: str) -> Table:
        """The distance between the two groups' mean uses in each period, and what 95% of shuffles stay under."""
        uses, strata, rows = self._uses[word], self.contrast.strata, []
        for number, period in enumerate(strata.periods):
            own = _Uses(*(each[strata.cell_of[uses.documents] == number] for each in uses))
            sides = [int((self.contrast.side_of[own.documents] == side).sum()) for side in (0, 1)]
            distances = np.sqrt(self._test.squared_distances(own)) if min(sides) else None
            found = (
                (None, None) if distances is None else (float(distances[0]), float(np.quantile(distances[1:], 0.95)))
            )
            rows.append((word, period.name, period.year, *sides, *found))
        return Table(("word", "period", "year", "documents", "documents_against", "distance", "by_chance"), rows)

    def company(self, hits: Hits, number: int = 5) -> list[list[str]]:
        """For each side, the words that it more often has around these hits."""
        corpus = self.contrast.corpus
        side = self.contrast.side_of[corpus.document_of(hits.starts)]
        hits, side = hits[side >= 0], side[side >= 0]
        nearby = nearby_words(corpus, hits, REACH)
        return [company(corpus, hits, nearby, side == own, number) for own in (0, 1)]


class _Test:
    def __init__(self, contrast: Contrast) -> None:
        self._contrast = contrast

    @cached_property
    def _dealt(self) -> np.ndarray:
        """shuffles × witnesses, 1 for the first side. The first row is as things are."""
        contrast, chance = self._contrast, np.random.default_rng(0)
        chosen, is_first = contrast.side_of >= 0, (contrast.side_of_unit == 0).astype(np.float32)
        # Witnesses that each lie in one period are shuffled within it.
        stratum = np.zeros(len(is_first), np.int64)
        stratum[contrast.unit_of[chosen]] = contrast.strata.cell_of[chosen]
        stratum *= (stratum[contrast.unit_of[chosen]] == contrast.strata.cell_of[chosen]).all()
        dealt, order = np.tile(is_first, (_SHUFFLES + 1, 1)), np.argsort(stratum, kind="stable")
        for row in dealt[1:]:
            row[order] = is_first[np.lexsort((chance.random(len(stratum)), stratum))]
        return np.ascontiguousarray(dealt.T)

    def contributions(self, uses: _Uses) -> tuple[np.ndarray, np.ndarray]:
        """Each document's weighted departure from its period's mean, and its period among those present."""
        stratum = np.unique(self._contrast.strata.cell_of[uses.documents], return_inverse=True)[1]
        weighted = (stratum == np.arange(stratum.max() + 1)[:, None]) * uses.weights
        usual = weighted @ uses.means / weighted.sum(axis=1, keepdims=True)
        return (uses.means - usual[stratum]) * uses.weights[:, None], weighted

    def squared_distances(self, uses: _Uses) -> np.ndarray:
        """Between the sides' means, as they are and after each shuffle.

        Each is scaled to the same amount of evidence.
        """
        (departures, weighted), dealt = self.contributions(uses), self._dealt[self._contrast.unit_of[uses.documents]]
        first, whole = weighted @ dealt, weighted.sum(axis=1, keepdims=True)
        evidence = np.maximum((first * (whole - first) / whole).sum(axis=0), 1e-3)
        return np.asarray(((dealt.T @ departures) ** 2).sum(axis=1) / evidence / evidence[0])

    def evened(self, uses: _Uses) -> _Uses:
        """The directions in which documents differ anyway must not drown the others."""
        departures = self.contributions(uses)[0].astype(float)
        scatter = departures.T @ departures
        scatter += (_RIDGE * np.trace(scatter) / len(scatter) + 1e-12) * np.eye(len(scatter))
        return uses._replace(means=uses.means @ np.linalg.cholesky(np.linalg.inv(scatter)).astype(np.float32))

    def p_value(self, uses: _Uses) -> float:
        """That they differ throughout, or only early or late: Liu and Xie's Cauchy combination of those tests."""
        from scipy.special import gammaincc

        (departures, weighted), dealt = self.contributions(uses), self._dealt[self._contrast.unit_of[uses.documents]]
        first, whole = weighted @ dealt, weighted.sum(axis=1, keepdims=True)
        sums = np.array([dealt[own].T @ departures[own] for own in weighted > 0])
        passed = (whole.cumsum() - whole[:, 0] / 2) / whole.sum()
        spans = np.unique([(low <= passed) & (passed <= high) for low, high in _SPANS], axis=0).astype(np.float32)
        spans = spans[spans.any(axis=1)]
        evidence = np.maximum(spans @ (first * (whole - first) / whole), 1e-3)
        found = ((np.tensordot(spans, sums, 1) ** 2).sum(axis=2) / evidence).astype(float)
        mean, spread = found[:, 1:].mean(axis=1) + 1e-12, found[:, 1:].std(axis=1) + 1e-12
        # A gamma curve through the shuffles gives p-values below one in their number.
        p = gammaincc((mean / spread) ** 2, found[:, 0] * mean / spread**2).clip(1e-300, 0.99)
        return float(np.arctan2(1, np.mean(1 / np.tan(np.pi * p))) / np.pi)

    def timing(self, uses: _Uses) -> tuple[str, int | None, int | None]:
        """Whether they differ throughout, or only from or until some year; that year; and the side that moved."""
        contrast = self._contrast
        years, is_first = contrast.corpus.sorting_years[uses.documents], contrast.side_of[uses.documents] == 0
        departures, weighted = self.contributions(uses)
        lean = is_first - (weighted @ is_first / weighted.sum(axis=1)) @ (weighted > 0)
        order = np.argsort(years, kind="stable")
        cuts = np.flatnonzero(np.diff(years[order])) + 1
        if not len(cuts) or years.max() > LATEST_YEAR:
            return THROUGHOUT, None, None
        sums, evidence = (departures * lean[:, None])[order].cumsum(axis=0), (uses.weights * lean**2)[order].cumsum()
        before, after = (
            (sums[cuts - 1], evidence[cuts - 1]),
            (sums[-1] - sums[cuts - 1], evidence[-1] - evidence[cuts - 1]),
        )
        fits = np.array([(total**2).sum(axis=1) / (size + 1) for total, size in (after, before)])
        kind, place = np.unravel_index(fits.argmax(), fits.shape)
        if fits.max() < _CLEARER * (sums[-1] ** 2).sum() / (evidence[-1] + 1):
            return THROUGHOUT, None, None
        year = int(years[order][cuts[place]])
        parts = [
            [(is_first == first) & ((years >= year) == later) for later in (False, True)] for first in (True, False)
        ]
        moved = None
        if all(each.any() for side in parts for each in side):
            means = np.array([[np.average(uses.means[each], 0, uses.weights[each]) for each in side] for side in parts])
            along = np.abs(np.diff(means, axis=1)[:, 0] @ np.diff(means[0] - means[1], axis=0)[0])
            moved = int(along.argmax()) if along.max() > 2 * along.min() else None
        return (PARTED, MET)[kind], year, moved


def differences(contrast: Contrast, progress: Progress | None = None) -> Differences:
    """The largest difference first, after what chance would give is taken off."""
    reading, testing = (progress or Progress()).split(1, 1)
    totals = (summing(contrast.side_of, 2, np.int64) @ document_words(contrast.corpus)).toarray()
    test, rows, kept = _Test(contrast), [], {}
    by_word = _read_uses(contrast, totals, reading)
    for done, (word, uses) in enumerate(by_word.items()):
        testing.update(done / len(by_word), "Comparing the groups")
        witnesses = contrast.side_of_unit[np.unique(contrast.unit_of[uses.documents])]
        if np.bincount(witnesses, minlength=2).min() < _FEWEST_WITNESSES:
            continue
        found = test.squared_distances(uses).astype(float)
        mean, spread = found[1:].mean() + 1e-12, found[1:].std() + 1e-12
        p = test.p_value(test.evened(uses))
        kept[name := contrast.corpus.lexicon.words[word]] = uses
        rows.append((found[0] - mean - 2 * spread, name, float(np.sqrt(max(found[0] - mean, 0))), p, word))
    if not rows:
        raise WordtideError(
            f"No word has {FEWEST_USES} uses, in {_FEWEST_WITNESSES} documents or more, on both sides. "
            "Compare larger parts."
        )
    rows.sort(reverse=True)
    ranked: list[Row] = []
    for (_, name, size, p, word), q in zip(
        rows, false_discovery(np.array([row[3] for row in rows])).tolist(), strict=True
    ):
        course, year, moved = test.timing(test.evened(kept[name])) if q < SOME_Q else (None, None, None)
        ranked.append(
            (
                len(ranked) + 1,
                name,
                size,
                p,
                q,
                course,
                year,
                None if moved is None else contrast.names[moved],
                *totals[:, word].tolist(),
            )
        )
    columns = ("rank", "word", "difference", "p", "q", "course", "year", "moved", "count", "count_against")
    return Differences(contrast, Table(columns, ranked), kept, test)


def _read_uses(contrast: Contrast, totals: np.ndarray, progress: Progress) -> dict[int, _Uses]:
    corpus, space, chance = contrast.corpus, shared_space(contrast.corpus), np.random.default_rng(0)
    wanted = np.flatnonzero(totals.min(axis=0) >= FEWEST_USES)[:MOST_WORDS]
    rate = np.zeros((2, totals.shape[1] + 1))  # stop words land in the spare last place
    rate[:, wanted] = _MOST_USES / totals[:, wanted]
    drawn = [np.empty(0, np.int64)]
    for document in np.flatnonzero(contrast.side_of >= 0).tolist():
        words = corpus.words_in(document)
        drawn.append(
            corpus.token_ranges[document, 0]
            + np.flatnonzero(chance.random(len(words)) < rate[contrast.side_of[document], words])
        )
    tokens, size = np.concatenate(drawn).astype(np.int64), len(corpus.documents)
    keys, of_use, counts = np.unique(
        corpus.words_at(tokens).astype(np.int64) * size + corpus.document_of(tokens),
        return_inverse=True,
        return_counts=True,
    )
    sums = np.zeros((len(keys), _DIMENSIONS), np.float32)
    for start in range(0, len(tokens), 2**17):
        progress.update(start / len(tokens), "Reading the passages")
        part = slice(start, start + 2**17)
        vectors = unit_rows(company_means(corpus, Hits.at(tokens[part]), space, space.vectors[:, :_DIMENSIONS])[0])
        present, own = np.unique(of_use[part], return_inverse=True)
        sums[present] += summing(own, len(present)) @ vectors
    heard = sums.any(axis=1)
    (words, documents), weights = np.divmod(keys[heard], size), np.sqrt(counts[heard], dtype=np.float32)
    means = sums[heard] / counts[heard, None].astype(np.float32)
    present, firsts, of_word = np.unique(words, return_index=True, return_inverse=True)
    cell = contrast.strata.cell_of[documents] * 2 + contrast.side_of[documents]
    means -= _styles(means, weights, of_word, cell)[cell]
    parts = zip(*(np.split(each, firsts[1:]) for each in (documents, weights, means)), strict=True)
    return {word: _Uses(*own) for word, own in zip(present.tolist(), parts, strict=False)}


def _styles(means: np.ndarray, weights: np.ndarray, of_word: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """What sets a group apart in a period, for all its words alike. That says nothing of any one word.

    Each word is measured from its own mean, or a group's choice of words would pass for its style. Steady words count
    most, or one word's drift would be laid on all the others.
    """

    def average(values: np.ndarray, owner: np.ndarray, weights: np.ndarray) -> np.ndarray:
        owned = summing(owner, int(owner.max(initial=0)) + 1)
        return np.asarray(owned @ (values * weights[:, None]) / np.maximum(owned @ weights, 1e-9)[:, None])

    departures = means - average(means, of_word, weights)[of_word]
    unrest = average((departures**2).sum(axis=1, keepdims=True), of_word, weights)[of_word, 0]
    weights = weights / (unrest + 1e-4)
    styles = average(departures, cell, weights)
    # The shuffles do not take a style off again, so one that chance could give must not be taken off at all.
    by_chance = np.bincount(cell, weights**2 * unrest) / np.maximum(np.bincount(cell, weights), 1e-9) ** 2
    kept = 1 - _BEYOND_CHANCE * by_chance / np.maximum((styles**2).sum(axis=1), 1e-12)
    return np.asarray(styles * kept.clip(0)[:, None], np.float32)
