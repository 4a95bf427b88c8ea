"""What all words of a class share: the grammar of each time, and the habits of each source.

The log odds that a use has an indicator are the word's own, plus an effect of the date and one of the source. Both
effects are those of the word's part of speech. Odds are used because a verb that is never active cannot become less so.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.detection.general_drift import DRIFT_WORDS, drift_windows
from wordtide.change.from_uses.ranked_uses import RankedUses
from wordtide.progress import Progress
from wordtide.uses.cell_means import sum_by
from wordtide.uses.encoders.grammar import GrammarEncoder
from wordtide.uses.index import rows_across_frequencies
from wordtide.uses.sample import Sample

_CLASSES = ("verb", "noun", "adjective")
"""All other words are one further class."""
_FITTING_ROUNDS = 6
_WORD_FITTING_ROUNDS = 3
_SOURCE_PRECISION = 4
"""The precision of the Gaussian prior on a source's effect. A short text is thus taken to be typical of its time."""
_DATE_PRECISION = 1
_WORD_PRECISION = 0.01
_MAX_NEWTON_STEP = 1.5


class _Counts(NamedTuple):
    """Indicators summed over the uses of each word in each unit, which is a source at one step."""

    word: np.ndarray
    unit: np.ndarray
    holding: np.ndarray
    known: np.ndarray


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def _newton_step(gradient: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    return np.clip(gradient / curvature, -_MAX_NEWTON_STEP, _MAX_NEWTON_STEP)


def _derivatives(counts: _Counts, log_odds: np.ndarray, groups: np.ndarray, size: int) -> list[np.ndarray]:
    """Return the gradient and the curvature of the binomial log likelihood, summed by group.

    A row weighs as the square root of its uses, so that the commonest words do not make the class by themselves.
    """
    probability = _sigmoid(log_odds)
    expected = counts.known * probability
    weights = np.maximum(counts.known.max(axis=1, initial=0), 1) ** -0.5
    return [sum_by(each, weights, groups, size) for each in (counts.holding - expected, expected * (1 - probability))]


def _fit_words(counts: _Counts, effects: np.ndarray, word_count: int) -> np.ndarray:
    """Return each word's own log odds, given the effects on each row of the counts."""
    ones = np.ones(len(counts.word))
    holding, known = (sum_by(each, ones, counts.word, word_count) for each in (counts.holding, counts.known))
    log_odds = np.log((holding + 0.05) / (known - holding + 0.05))
    for _ in range(_WORD_FITTING_ROUNDS):
        gradient, curvature = _derivatives(counts, log_odds[counts.word] + effects, counts.word, word_count)
        log_odds += _newton_step(gradient, curvature + _WORD_PRECISION)
    return log_odds


class ClassDrift:
    """The effects of date and source on each class of word, fitted to some hundred words of each."""

    def __init__(self, uses: RankedUses, encoder: GrammarEncoder, progress: Progress) -> None:
        self._timeline = timeline = uses.timeline
        self._encoder = encoder
        index = uses.index
        documents = timeline.documents
        keys = uses.sources.of_document[documents] * len(timeline) + timeline.step_of[documents]
        units, unit_of = np.unique(keys, return_inverse=True)
        self._step_of_unit = units % len(timeline)
        self._unit_of_document = np.zeros(len(timeline.step_of), np.int64)
        self._unit_of_document[documents] = unit_of

        parts = timeline.corpus.parts_of_speech[index.word_ids]
        self._class_of_row = np.select([parts == each for each in _CLASSES], range(len(_CLASSES)), len(_CLASSES))
        self._effects = np.zeros((len(_CLASSES) + 1, len(units), len(self._encoder.indicators)), np.float32)
        for number, part in enumerate(progress.split(*[1] * len(self._effects))):
            members = np.flatnonzero(self._class_of_row == number)
            rows = members[rows_across_frequencies(index.word_ids[members], DRIFT_WORDS)].tolist()
            if rows:
                self._effects[number] = self._fit(index.map(self._count_batch, rows, "Reading the grammar", part))

    def residuals(self, rows: list[int], sample: Sample, holds: np.ndarray, is_known: np.ndarray) -> np.ndarray:
        """Return each use's indicators, less their probabilities if its word had only followed its class."""
        counts, cell_of_use = self._count(sample, holds, is_known)
        effects = self._effects[self._class_of_row[rows][counts.word], counts.unit]
        probability = _sigmoid(_fit_words(counts, effects, len(rows))[counts.word] + effects)
        return np.asarray((holds - probability[cell_of_use]) * is_known, np.float32)

    def _count(self, sample: Sample, holds: np.ndarray, is_known: np.ndarray) -> tuple[_Counts, np.ndarray]:
        """Return the counts of a sample, and each use's row in them."""
        unit_count = len(self._step_of_unit)
        keys, cell = np.unique(sample.word * unit_count + self._unit_of_document[sample.document], return_inverse=True)
        sums = (sum_by(each.astype(np.float32), np.ones(len(cell)), cell, len(keys)) for each in (holds, is_known))
        return _Counts(*np.divmod(keys, unit_count), *sums), cell

    def _count_batch(self, rows: list[int], sample: Sample) -> _Counts:
        counts, _ = self._count(sample, *self._encoder.encode(sample.hits.starts))
        return counts._replace(word=np.array(rows)[counts.word])

    def _fit(self, batches: Sequence[_Counts]) -> np.ndarray:
        """Return units × indicators: the sum of both effects on one class, by Newton steps on each in turn."""
        counts = _Counts(*map(np.concatenate, zip(*batches, strict=True)))
        effects = np.zeros(self._effects.shape[1:], np.float32)
        varies = (counts.holding.sum(axis=0) > 0) & (counts.holding < counts.known).any(axis=0)
        words, word = np.unique(counts.word, return_inverse=True)
        counts = _Counts(word, counts.unit, counts.holding[:, varies], counts.known[:, varies])
        step = self._step_of_unit[counts.unit]
        step_count = len(self._timeline)
        first, end = drift_windows(np.bincount(step, minlength=step_count).astype(float), self._timeline)

        def smoothed(by_step: np.ndarray) -> np.ndarray:
            running = np.pad(by_step.cumsum(axis=0), ((1, 0), (0, 0)))
            return np.asarray(running[end] - running[first])

        by_date = np.zeros((step_count, varies.sum()), np.float32)
        by_source = np.zeros((len(effects), varies.sum()), np.float32)
        for _ in range(_FITTING_ROUNDS):
            own = _fit_words(counts, by_date[step] + by_source[counts.unit], len(words))[word]
            gradient, curvature = map(smoothed, _derivatives(counts, own + by_date[step], step, step_count))
            by_date += _newton_step(gradient - _DATE_PRECISION * by_date, curvature + _DATE_PRECISION)
            log_odds = own + by_date[step] + by_source[counts.unit]
            gradient, curvature = _derivatives(counts, log_odds, counts.unit, len(effects))
            by_source += _newton_step(gradient - _SOURCE_PRECISION * by_source, curvature + _SOURCE_PRECISION)
        effects[:, varies] = by_date[self._step_of_unit] + by_source
        return effects
