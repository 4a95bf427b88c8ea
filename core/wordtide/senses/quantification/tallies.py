"""Counts of known and guessed senses by document, and the weight of each check in each cell."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.dates.years import LATEST_YEAR
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.quantification import estimates
from wordtide.senses.quantification.confusion_matrix import normalised, safe_ratio
from wordtide.senses.quantification.estimates import MIN_CHECKS, CellCounts, Checks, Estimate
from wordtide.stats.confidence_intervals import wilson_interval

_ERROR_CORRELATION = 0.1
"""The correlation between the classifier's errors on two uses in one document."""
_TIME_SLICES = 6
_MIN_SLICES_TO_WEIGHT = 4
_BANDWIDTH_SHARE = 0.1
"""A check counts half for a cell that lies this share of the word's years away."""
_NEARBY_SHARE = 1 / 8
"""A cell borrows checks from nearby years until it has this share of its group's."""
_MAX_NEARBY_CHECKS = 20


class _Tallies(NamedTuple):
    """The blocks of columns in `by_document`. The first four have a column for each sense: see `CellCounts`."""

    counts: Any
    known: Any
    guessed: Any
    variance: Any
    by_slice: Any


class DocumentTallies:
    """The counts from which the shares in any set of documents, a cell, are estimated.

    A caller sums the rows of `by_document` over its cells. Arrays of booleans have an entry for each use. The checks
    are taken as a random sample given a use's date and guess, so they count however they were drawn.
    """

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        corpus = predictions.corpus
        self.documents = corpus.document_of(predictions.uses.starts)
        self.is_set_aside = np.array([*(each.is_set_aside for each in predictions.senses), False, False])
        """For each sense, and last for `unclear` and `unsorted`."""
        self._is_closed = np.array([*(each.is_closed for each in predictions.senses), False, False])
        is_original = ~predictions.is_reprinted
        self.is_counted = is_original & ~self.is_set_aside[predictions.sense]
        is_given = (predictions.confirmed >= 0) | predictions.is_by_rule
        self.is_guessed = self.is_counted & ~is_given & ~predictions.is_checked
        could_be_guessed = is_original & ~predictions.is_by_rule & ~self.is_set_aside[predictions.guess]
        is_tested = could_be_guessed & predictions.is_checked
        self.is_in_frame = self.is_guessed | is_tested
        """Marks the sampling frame: the uses from which checks are drawn."""
        self.checks = np.flatnonzero(is_tested)
        """The rows of the checks that test the classifier."""
        self.coarse_checks = np.flatnonzero(self.is_guessed & predictions.is_checked_coarsely)
        """The rows of the checks that name only an open branch. Without them, the others are no random sample."""
        self.is_estimated = len(self.checks) >= MIN_CHECKS and not len(self.coarse_checks)
        counts = np.bincount(predictions.sense[self.is_counted], minlength=len(predictions.names))
        is_listed = (np.arange(len(counts)) < predictions.unclear) | (counts > 0)
        self.senses: list[int] = np.flatnonzero(is_listed & ~self.is_set_aside).tolist()
        """The numbers of the senses that have a share."""

        years = corpus.sorting_years[self.documents]
        self._years = np.where(years > LATEST_YEAR, np.nan, years)
        self._slice = self._slices()
        self.by_document = self._tally_documents()
        """A sparse matrix with a row for each document, whose sums the methods take."""

    def counts(self, sums: np.ndarray) -> np.ndarray:
        """Return cells × senses: the uses that are labelled or predicted so, before any correction."""
        return self._split(sums).counts

    def guessed(self, sums: np.ndarray) -> np.ndarray:
        """Return, for each cell, the number of uses whose sense is only a guess."""
        return self._split(sums).guessed.sum(axis=1)

    def estimate(
        self, sums: np.ndarray, in_cell: np.ndarray, in_group: np.ndarray, years: np.ndarray, joined: Sequence[int] = ()
    ) -> Estimate:
        """Return the shares of some cells. Any `joined` senses count as one, under the number of the first.

        `in_cell` and `in_group` are cells × checks: how much of each check lies in the cell, and whether it is in the
        cell's group. `years` are each cell's first and last, or NaN.
        """
        *by_sense, by_slice = self._split(sums)
        numbers = np.arange(len(self.is_set_aside))
        numbers[list(joined)] = joined[:1]
        joining = np.eye(len(numbers))[numbers]
        counts, known, guessed, variance = (each @ joining for each in by_sense)
        if not self.is_estimated:
            is_closed = ~self._is_closed @ joining == 0
            return estimates.unchecked_shares(CellCounts(counts - guessed, guessed, variance), is_closed)
        # Where nothing is left to estimate, a label that corrects a check is simply the better count.
        known = np.where(guessed.any(axis=1, keepdims=True), known, counts)
        relevance = self._with_nearby(self._post_stratified(in_cell, by_slice), in_group * (1 - in_cell), years)
        guess, answer, usual_mix, is_possible, is_set_aside = self._checks()
        checks = Checks(numbers[guess], numbers[answer], usual_mix @ joining, is_possible @ joining > 0, is_set_aside)
        return estimates.estimate_shares(CellCounts(known, guessed, variance), checks, relevance)

    @property
    def right_checks(self) -> int:
        """The number of checks that were guessed rightly, each without its own answer."""
        return int(np.sum(self.predictions.guess[self.checks] == self.predictions.answer[self.checks]))

    def describe_accuracy(self) -> str:
        """Return the accuracy on the checks and its interval, in words."""
        size = len(self.checks)
        right = self.right_checks
        low, high = wilson_interval(right / size, size)
        return f"{right:,} of the {size:,} right ({right / size:.0%}; 95% interval {low:.0%} to {high:.0%})"

    def _split(self, sums: np.ndarray) -> _Tallies:
        return _Tallies(*np.split(sums, len(self.is_set_aside) * np.arange(1, 5), axis=1))

    def _slices(self) -> np.ndarray:
        """Return each use's slice of time. Slices have equal numbers of dates, and undated uses have the last."""
        is_dated = np.isfinite(self._years)
        dates, rank = np.unique(self._years[is_dated], return_inverse=True)
        slices = np.full(len(is_dated), _TIME_SLICES)
        slices[is_dated] = rank * _TIME_SLICES // max(len(dates), 1)
        return slices

    def _tally_documents(self) -> Any:
        from scipy.sparse import coo_array, hstack

        predictions = self.predictions
        sense_count = len(predictions.names)
        document_count = len(predictions.corpus.documents)

        def tally(columns: np.ndarray, marked: np.ndarray, width: int = sense_count) -> Any:
            places = self.documents[marked], columns[marked]
            return coo_array((np.ones(marked.sum()), places), shape=(document_count, width)).tocsr()

        answer_or_sense = np.where(predictions.is_checked, predictions.answer, predictions.sense)
        known = tally(answer_or_sense, self.is_counted & ~self.is_guessed)
        guessed = tally(predictions.guess, self.is_guessed)
        # The design effect of errors that cluster in documents. It shrinks with each check in the same document.
        checks = np.bincount(self.documents[self.checks], minlength=document_count).repeat(np.diff(guessed.indptr))
        variance = guessed.copy()
        variance.data *= 1 + _ERROR_CORRELATION * (guessed.data - 1) / (1 + checks)
        by_slice = tally(self._slice, self.is_in_frame, _TIME_SLICES + 1)
        return hstack([tally(predictions.sense, self.is_counted), known, guessed, variance, by_slice], format="csr")

    def _checks(self) -> Checks:
        predictions = self.predictions
        sense_count = len(predictions.names)
        guess = predictions.guess[self.checks]
        answer = predictions.answer[self.checks]
        is_possible = ~self._is_closed & (np.arange(sense_count) < predictions.unclear)
        is_possible[answer] = True
        is_possible[predictions.guess[self.is_in_frame]] = True
        is_possible[predictions.unsorted] = False

        pairs = (self._slice * sense_count + predictions.guess)[self.is_in_frame]
        counts = np.bincount(pairs, minlength=(_TIME_SLICES + 1) * sense_count)
        mix_by_slice = normalised(counts.reshape(-1, sense_count))
        usual_mix = mix_by_slice[self._slice[self.checks]].mean(axis=0)
        return Checks(guess, answer, usual_mix, is_possible, self.is_set_aside)

    def _post_stratified(self, in_cell: np.ndarray, by_slice: np.ndarray) -> np.ndarray:
        """Return `in_cell`, with the checks of a cell that spans most of the time weighted by the uses they stand for.

        Checks are spread evenly over periods, so they are denser where the word is rare. The weights add up to Kish's
        effective size.
        """
        slices = self._slice[self.checks]
        checks_by_slice = in_cell @ np.eye(_TIME_SLICES + 1)[slices]
        weights = in_cell * safe_ratio(by_slice, checks_by_slice)[:, slices]
        weights *= safe_ratio(weights.sum(axis=1), safe_ratio(weights**2, in_cell).sum(axis=1))[:, None]
        is_long = np.count_nonzero(by_slice, axis=1) >= _MIN_SLICES_TO_WEIGHT
        return np.where(is_long[:, None], np.minimum(weights, in_cell), in_cell)

    def _with_nearby(self, in_cell: np.ndarray, outside: np.ndarray, years: np.ndarray) -> np.ndarray:
        """Return `in_cell`, filled up if it has few checks from those `outside` the cell that are nearest in time."""
        if not np.isfinite(self._years).any():
            return in_cell
        bandwidth = _BANDWIDTH_SHARE * max(np.nanmax(self._years) - np.nanmin(self._years), 1)
        dates = self._years[self.checks]
        gap = np.maximum(years[:, :1] - dates, dates - years[:, 1:]).clip(0)
        nearness = outside * np.nan_to_num(1 / (1 + (gap / bandwidth) ** 2))
        target_count = (_NEARBY_SHARE * (in_cell + outside).sum(axis=1)).clip(MIN_CHECKS, _MAX_NEARBY_CHECKS)
        borrowed_share = safe_ratio(target_count - in_cell.sum(axis=1), nearness.sum(axis=1)).clip(0, 1)
        return in_cell + nearness * borrowed_share[:, None]
