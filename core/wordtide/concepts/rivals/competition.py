"""Whether one expression's rise matches another's fall, when that was, and what else might account for it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.detection.interval_search import ENOUGH_SOURCES
from wordtide.change.from_uses.detection.within_groups import MIX, compare_within, judge_within_groups
from wordtide.change.from_uses.explanation.artefacts import AUTHOR, PHRASE, Artefact
from wordtide.concepts.counts import indicator_matrix
from wordtide.concepts.rivals.kinds import word_kinds
from wordtide.corpus.dates.years import year_label
from wordtide.corpus.search.hits import Hits, union
from wordtide.corpus.search.wording import plain_wording
from wordtide.linalg.rows import row_dots, unit_rows
from wordtide.stats.cusum import cusum_permutation_test
from wordtide.stats.false_discovery import STRONG_Q
from wordtide.stats.likelihood_ratio import log_likelihood_ratio
from wordtide.uses.cell_means import run_numbers, run_starts, sum_by
from wordtide.uses.confounders import find_confounders
from wordtide.uses.contexts import gather_contexts
from wordtide.uses.groupings import Grouping
from wordtide.uses.sample import evenly_sampled, sample_uses
from wordtide.uses.sources import Sources
from wordtide.uses.timeline import Timeline

MIN_EXCHANGE_LIKENESS = 0.5
"""Expressions that are less alike may rise and fall together without one replacing the other."""
MIN_RATE_RATIO = 1.5
"""The factor by which the one must fall, and the other rise."""
_MIN_SIDE_SHARE = 0.04
_MIN_LEAD_Z = 2
"""The standard errors, over sources, by which each must lead on its own side of the year of overtaking."""
_MOST_SHUFFLED_ROWS = 400
_MAX_SHARE_OF_ONE_SOURCE = 0.5
_MAX_SHARE_OF_ONE_PHRASE = 0.7
_USES_READ_FOR_PHRASES = 200
_TIME_BINS = 12


class Exchanges(NamedTuple):
    """How the rates of some pairs moved against each other, with an entry for each pair."""

    cut: np.ndarray
    """The first step after the change point at which the pair's shares differ most."""
    direction: np.ndarray
    """1 if the second rose as the first fell, −1 for the reverse, and else 0."""
    strength: np.ndarray
    """From 0 to 1, where the one vanished, and the other came from nothing to the same rate, in step with it."""


class Replacement(NamedTuple):
    """One expression's gain on another. The rates are uses in a million tokens, before `year` and from it on."""

    old: str
    new: str
    year: int
    """The year in which the new one overtook the old or, if it did not, the change point of their shares."""
    overtook: bool
    old_rates: tuple[float, float]
    new_rates: tuple[float, float]
    artefact: Artefact

    @property
    def caution(self) -> str:
        """A sentence on what else may account for it, or nothing."""
        return self.artefact.caution if self.artefact.key else ""

    def describe(self) -> str:
        """Return a sentence like “humankind” overtook “mankind” in 2009."""
        verb, preposition = ("overtook", "in") if self.overtook else ("gained on", "around")
        return f"“{plain_wording(self.new)}” {verb} “{plain_wording(self.old)}” {preposition} {year_label(self.year)}."


def _best_cuts(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return where each expression's share of a total differs most by G². Both are 2 sides × expressions × cuts."""
    totals = totals + 1e-9
    return np.asarray(log_likelihood_ratio(counts[0], totals[0], counts[1], totals[1]).argmax(axis=1))


class Competition:
    """Compares the rates of expressions along a dated timeline.

    A source weighs as the square root of its length, so that one long work does not make a trend.
    """

    def __init__(self, timeline: Timeline, sources: Sources) -> None:
        self.timeline = timeline
        self.sources = sources
        self.documents = documents = np.unique(timeline.documents)
        self._step = timeline.step_of[documents]
        self._source = sources.of_document[documents]
        self._tokens = timeline.corpus.counted_tokens[documents]
        self._weights = np.maximum(np.bincount(self._source, self._tokens), 1)[self._source] ** -0.5
        self._size_before = np.bincount(self._step, self._weights * self._tokens, len(timeline)).cumsum()

        sources_before = np.bincount(sources.step, minlength=len(timeline)).cumsum()[:-1]
        smaller_side = np.minimum(sources_before, len(sources) - sources_before)
        is_cut = smaller_side >= max(ENOUGH_SOURCES, _MIN_SIDE_SHARE * len(sources))
        if timeline.has_fixed_periods:
            is_cut &= np.diff(timeline.period_of_step) > 0
        self.cuts = np.flatnonzero(is_cut) + 1
        """The steps that can open the later side. There are none if the sources are too few."""

    def by_document(self, hits: Hits) -> np.ndarray:
        """Return the number of hits in each of the timeline's documents."""
        return np.diff(hits.starts.searchsorted(self.timeline.corpus.token_ranges[self.documents])).ravel()

    def by_step(self, by_document: np.ndarray) -> np.ndarray:
        """Return expressions × steps of weighted counts, from a dense or sparse matrix of documents × expressions."""
        sums = indicator_matrix(self._step, len(self.timeline)).multiply(self._weights).tocsr() @ by_document
        return (sums if isinstance(sums, np.ndarray) else sums.toarray()).T

    def change_point(self, by_document: np.ndarray) -> int:
        """Return the cut at which one expression's rate differs most."""
        counts, tokens = self.by_step(np.column_stack([by_document, self._tokens]))[:, None]
        return int(self.cuts[_best_cuts(self._sides(counts), self._sides(tokens))[0]])

    def _year_of(self, step: int) -> int:
        """Return the year of a step, or of its period if the periods are fixed."""
        timeline = self.timeline
        period_year = timeline.periods[timeline.period_of_step[step]].year
        return period_year if timeline.has_fixed_periods and period_year else int(timeline.years[step])

    def exchanges(self, first: np.ndarray, second: np.ndarray) -> Exchanges:
        """Return how each pair's rates moved, given the `by_step` of its first and its second."""
        first_sides = self._sides(first)
        second_sides = self._sides(second)
        best = _best_cuts(first_sides, first_sides + second_sides)
        cut = self.cuts[best]
        sizes = np.array([self._size_before[cut - 1], self._size_before[-1] - self._size_before[cut - 1]])
        rates = np.array([first_sides, second_sides])[:, :, np.arange(len(best)), best] / sizes  # 2 × sides × pairs
        high = rates.max(axis=1) + 1e-20
        change = rates[:, 1] - rates[:, 0]
        is_exchange = (change[0] * change[1] < 0) & (high >= MIN_RATE_RATIO * rates.min(axis=1)).all(axis=0)
        amount = np.abs(change) + 1e-30
        match = amount.min(axis=0) / amount.max(axis=0)
        strength = np.sqrt((amount / high).prod(axis=0)) * match**0.25 * (1 + self._mirroring(first, second)) / 2
        return Exchanges(cut, np.sign(change[1]).astype(int) * is_exchange, strength * is_exchange)

    def _mirroring(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the negative correlation of each pair's root rates over equal bins of text, or 0 if it is positive."""
        sizes = np.diff(self._size_before, prepend=0)
        time_bin = ((self._size_before - sizes / 2) / self._size_before[-1] * _TIME_BINS).astype(int)
        in_bin = (time_bin[:, None] == np.unique(time_bin)).astype(float)
        curves = (np.sqrt(each @ in_bin / np.maximum(sizes @ in_bin, 1e-9)) for each in (first, second))
        return np.maximum(-row_dots(*(unit_rows(each - each.mean(axis=1, keepdims=True)) for each in curves)), 0)

    def _sides(self, by_step: np.ndarray) -> np.ndarray:
        """Return 2 × expressions × cuts: the sums before each cut, and from it on."""
        running = by_step.cumsum(axis=1, dtype=float)
        before = running[:, self.cuts - 1]
        return np.array([before, running[:, -1:] - before])

    def by_source(self, by_document: np.ndarray) -> np.ndarray:
        """Return each source's count, from those of the documents."""
        return np.bincount(self._source, by_document, len(self.sources))

    def shares_change(self, first: np.ndarray, others: Sequence[np.ndarray]) -> np.ndarray:
        """Return a mask of the others whose share against the first changes beyond chance. All are `by_document`.

        It is a permutation test over sources, whose level of 1% covers all the others and all dates at once.
        """
        sources = self.sources
        counts = np.column_stack([self.by_source(each) for each in others])
        totals = counts + self.by_source(first)[:, None]
        weights = np.sqrt(totals)
        shares = counts / np.maximum(totals, 1)
        deviations = weights * (shares - (weights * shares).sum(axis=0) / np.maximum(weights.sum(axis=0), 1))

        # To save time, sources that are adjacent in time and share a stratum are shuffled in bundles.
        order = np.lexsort((sources.bundle_keys, sources.step, sources.stratum))
        stratum = sources.stratum[order]
        place = np.arange(len(order)) - stratum.searchsorted(stratum)
        bundle = run_numbers(stratum, place // (1 + len(order) // _MOST_SHUFFLED_ROWS))
        rows = sum_by(deviations[order], np.ones(len(order)), bundle, bundle[-1] + 1)
        by_time = np.argsort(np.bincount(bundle, sources.step[order]) / np.bincount(bundle), kind="stable")
        margin = max(int(_MIN_SIDE_SHARE * len(rows)), 1)
        splits = np.arange(margin, len(rows) - margin + 1)
        strata = stratum[run_starts(bundle)]
        changed = cusum_permutation_test(rows[by_time], np.ones(len(rows)), strata[by_time], splits, STRONG_Q)
        return np.isin(np.arange(len(others)), list(changed))

    def replacement(self, old: tuple[str, Hits], new: tuple[str, Hits], cut: int) -> Replacement:
        """Return the date, the rates and any artefact of a pair's exchange at `cut`. Each has its name and hits."""
        counts = np.column_stack([self.by_document(old[1]), self.by_document(new[1])])
        crossing = self._crossing(counts)
        step = crossing or cut
        is_later = self._step >= step
        before, after = (1e6 * counts[side].sum(axis=0) / self._tokens[side].sum() for side in (~is_later, is_later))
        in_a_phrase = self._set_phrase(old, new[1]) or self._set_phrase(new, old[1])
        artefact = self._one_source(counts, cut) or in_a_phrase or self._mix(old[1], new[1], cut) or Artefact()
        old_rates, new_rates = zip(before.tolist(), after.tolist(), strict=True)
        return Replacement(old[0], new[0], self._year_of(step), crossing is not None, old_rates, new_rates, artefact)

    def _crossing(self, counts: np.ndarray) -> int | None:
        """Return the cut before which the old one leads by most in all, if each clearly leads on its own side."""
        lead = (counts[:, 0] - counts[:, 1]) * self._weights
        cut = int(self.cuts[np.bincount(self._step, lead).cumsum()[self.cuts - 1].argmax()])
        sides = self.by_source(lead * (self._step < cut)), self.by_source(-lead * (self._step >= cut))
        return cut if all(each.sum() > _MIN_LEAD_Z * np.linalg.norm(each) for each in sides) else None

    def _one_source(self, counts: np.ndarray, cut: int) -> Artefact | None:
        """Return the artefact if one source has most of the old one's earlier uses, or of the new one's later."""
        is_later = self._step >= cut
        for weighted in (counts[:, 0] * ~is_later * self._weights, counts[:, 1] * is_later * self._weights):
            by_source = self.by_source(weighted)
            if by_source.max() > _MAX_SHARE_OF_ONE_SOURCE * by_source.sum():
                number = self.documents[(weighted * (self._source == by_source.argmax())).argmax()]
                document = self.timeline.corpus.documents[number]
                return Artefact(AUTHOR, document.author or document.name)
        return None

    def _set_phrase(self, bound: tuple[str, Hits], other: Hits) -> Artefact | None:
        """Return the artefact if one expression mostly has the same content word beside it, and the other has not."""
        corpus = self.timeline.corpus
        name, hits = bound
        samples = (evenly_sampled(each, _USES_READ_FOR_PHRASES) for each in (hits, other))
        own, others = (gather_contexts(corpus, each, reach=1).words for each in samples)
        for column, step in ((0, 1), (2, -1)):
            words = own[:, column]
            uses = np.bincount(words[~word_kinds(corpus).is_function_word[words]], minlength=1)
            share = uses.max() / len(words)
            if share > _MAX_SHARE_OF_ONE_PHRASE and np.mean(others[:, column] == uses.argmax()) < share / 4:
                return Artefact(PHRASE, " ".join([corpus.lexicon.words[uses.argmax()], name][::step]))
        return None

    @cached_property
    def _confounders(self) -> list[Grouping]:
        return find_confounders(self.timeline, self.sources)

    def _mix(self, old: Hits, new: Hits, cut: int) -> Artefact | None:
        """Return the artefact if the change of shares is gone once a column, such as genre, is held fixed."""
        if not self._confounders:
            return None
        timeline = self.timeline
        sample = sample_uses(timeline.corpus, timeline.within(union([old, new])))
        choice = np.where(new.rows_of(sample.hits.starts) >= 0, 1, -1).astype(np.float32)[:, None]
        is_later = timeline.step_of[sample.document] >= cut
        shifts = {each.name: compare_within(each, sample, choice, is_later, self.sources) for each in self._confounders}
        (outcome,) = judge_within_groups(shifts, np.ones(1, bool), self.sources.within)
        return Artefact(MIX, outcome.column) if outcome.outcome == MIX else None
