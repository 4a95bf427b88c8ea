"""Dividing a word's uses among sibling senses: those of the top level, or those directly below one sense."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wordtide.corpus.search.hits import Hits
from wordtide.senses.classification.classifier import RidgeClassifier, with_class_prior
from wordtide.senses.classification.encoder_features import EncoderFeatures
from wordtide.senses.classification.features import Features
from wordtide.senses.classification.text_examples import TextExamples
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.sampling import subsample

NO_SENSE = -1
_SEED_WEIGHT = 0.25
_RULE_WEIGHT = 0.3
_HALVING_LABELS = 20
"""With so many labels of a sense, its seeds and its rules' matches weigh half as much."""
_MAX_EXAMPLES_FROM_RULES = 60
_MAX_LABELLED_EXAMPLES = 1500


class KnownSenses(NamedTuple):
    """What labels and rules say of each use: the number of a sense, or NO_SENSE."""

    automatic: np.ndarray
    confirmed: np.ndarray
    answer: np.ndarray
    by_rule: np.ndarray
    by_teaching_rule: np.ndarray

    def renumbered(self, numbers: np.ndarray) -> "KnownSenses":
        """Return the same with each number looked up in `numbers`."""
        lookup = np.append(numbers, NO_SENSE)
        return KnownSenses(*(lookup[each] for each in self))


class TrainingData(NamedTuple):
    """What all classifiers of a word share."""

    uses: Hits
    features: Features
    encoded: EncoderFeatures | None
    texts: TextExamples
    weights: np.ndarray
    """The weight of each use's label."""


class _Fit(NamedTuple):
    """A classifier, with the features and the probabilities of some rows."""

    classifier: RidgeClassifier
    rows: np.ndarray
    features: np.ndarray
    probabilities: np.ndarray


class _Classification(NamedTuple):
    """The outcome of training on some labels."""

    sense: np.ndarray
    confidence: np.ndarray
    trained_senses: np.ndarray
    example_rows: np.ndarray
    fits: list[_Fit]
    """The fit on the built-in features, then any with an encoder's. There is none for fewer than two senses."""


class SiblingClassification:
    """Which of some `senses` each use would have, if it had one of them.

    They are numbered in their order. The next number stands for any other label, and the one after it for no guess.
    """

    def __init__(self, senses: Sequence[Sense], known: KnownSenses, data: TrainingData) -> None:
        self._senses = senses
        self._known = known
        self._data = data
        self._unsorted = len(senses) + 1
        self._is_checked = known.answer >= 0
        self.labelled = np.where(known.confirmed >= 0, known.confirmed, known.automatic)
        classification = self._classify()
        self._fits = classification.fits
        self.trained_senses = classification.trained_senses
        self.example_rows = classification.example_rows
        self.predicted = classification.sense
        """The classifier's sense for each use, leaving out that use's own label."""
        self.guess = self._guesses(self.predicted)
        self.confidence = np.where((self.labelled >= 0) | (known.by_rule >= 0), 1, classification.confidence)

    def relative_probability(self, sense: str) -> np.ndarray:
        """Return each use's probability of a sense, given by its id, divided by that of its likeliest sense."""
        number = [each.id for each in self._senses].index(sense)
        if not self._fits or number not in self.trained_senses:
            return (self.guess == number).astype(float)
        relative = np.zeros(len(self.guess))
        for fit in self._fits:
            column = self.trained_senses.searchsorted(number)
            relative[fit.rows] = fit.probabilities[:, column] / fit.probabilities.max(axis=1).clip(1e-12)
        return np.where(self.guess == number, 1, relative)

    def most_informative(self, rows: np.ndarray, number: int) -> list[int]:
        """Return those of the `rows` whose labels would teach the classifier most; none if there is no classifier."""
        if not self._fits or not len(rows):
            return []
        # The classifier with an encoder's features learns only from uses that the encoder has read.
        fit = next(each for each in reversed(self._fits) if np.isin(rows, each.rows).any())
        places = np.flatnonzero(np.isin(fit.rows, rows))
        return fit.rows[fit.classifier.most_informative(fit.features, fit.probabilities, places, number)].tolist()

    def _guesses(self, predicted: np.ndarray) -> np.ndarray:
        known = self._known
        return np.select([known.automatic >= 0, known.by_rule >= 0], [known.automatic, known.by_rule], predicted)

    def _classify(self) -> _Classification:
        """Train and predict. Checks become examples once one of them shows an error.

        Until then there is nothing to mend, and learning from them would move shares that they have just confirmed.
        """
        known = self._known
        is_quoted = np.array([sense.is_quoted for sense in self._senses], bool)
        without_labels = None

        def train(labels: np.ndarray) -> _Classification:
            # A sense without labels must not gain the uses that the labels of others have made doubtful.
            nonlocal without_labels
            has_labels = np.isin(np.arange(len(self._senses)), labels) | is_quoted
            unlabelled = [n for n, sense in enumerate(self._senses) if not has_labels[n] and not sense.is_closed]
            if not unlabelled or not has_labels.any():
                return self._train(labels, {})
            without_labels = without_labels or self._train(np.full(len(labels), NO_SENSE), {})
            return self._train(labels, {number: without_labels.sense == number for number in unlabelled})

        is_only_a_check = self._is_checked & (known.confirmed == known.answer)
        without_checks = train(np.where(is_only_a_check, known.automatic, self.labelled))
        has_errors = (self._guesses(without_checks.sense) != known.answer)[self._is_checked].any()
        return train(self.labelled) if has_errors else without_checks

    def _train(self, labels: np.ndarray, allowed: Mapping[int, np.ndarray]) -> _Classification:
        """Train on the `labels` and predict all uses. `allowed` marks, for some senses, the only uses they may get."""
        known = self._known
        uses = [self._examples(number, labels) for number in range(len(self._senses))]
        texts = [
            self._data.texts.of(sense, with_name=not len(rows))
            for sense, (rows, _) in zip(self._senses, uses, strict=True)
        ]
        weights_by_part = [weights for _, weights in (*uses, *texts)]
        senses = np.repeat(np.tile(np.arange(len(self._senses)), 2), list(map(len, weights_by_part)) or 0)
        trained, classes = np.unique(senses, return_inverse=True)
        example_rows = np.unique(np.concatenate([np.flatnonzero(self._is_checked), *(rows for rows, _ in uses)]))
        if len(trained) < 2:
            only_sense = trained[0] if len(trained) else self._unsorted
            confidence = 1 / sum(not each.is_closed for each in self._senses) if len(trained) else np.nan
            size = len(labels)
            return _Classification(np.full(size, only_sense), np.full(size, confidence), trained, example_rows, [])

        use_rows = np.concatenate([rows for rows, _ in uses])
        text_features = np.vstack([features for features, _ in texts])
        fits = self._fit(use_rows, text_features, classes, np.concatenate(weights_by_part))
        probabilities = fits[0].probabilities
        if encoded := self._data.encoded:
            with_encoder = fits[-1]
            probabilities[encoded.rows] = with_encoder.probabilities[with_encoder.rows.searchsorted(encoded.rows)]
        is_random = self._is_checked & (labels == known.answer) & (known.automatic < 0) & (known.by_rule < 0)
        sample = np.flatnonzero(is_random & np.isin(labels, trained))
        quotations = self._quotation_counts(trained, labels)
        if len(sample) or quotations is not None:
            probabilities = with_class_prior(probabilities, sample, trained.searchsorted(labels[sample]), quotations)
        for number, is_allowed in allowed.items():
            probabilities[np.ix_(~is_allowed, trained == number)] = 0
        best = probabilities.argmax(axis=1)
        confidences = probabilities[np.arange(len(best)), best].astype(float)
        return _Classification(trained[best], confidences, trained, example_rows, fits)

    def _quotation_counts(self, trained: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
        """Return how often each trained sense is quoted, or None if none is.

        The scholar's examples count as quotations. A sense that no dictionary gave starts from the mean of the quoted
        ones, since a dictionary's silence about it says nothing of the corpus.
        """
        senses = [self._senses[number] for number in trained]
        counts = np.array([_quotation_count(each) for each in senses], float)
        if not counts.any():
            return None
        is_own = np.array([not each.is_from_dictionary for each in senses])
        counts[is_own & (counts == 0)] = counts[counts > 0].mean()
        examples = labels[(self._known.confirmed >= 0) & (labels >= 0) & ~self._is_checked]
        return counts + np.bincount(examples, minlength=len(self._senses))[trained]

    def _fit(self, rows: np.ndarray, texts: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> list[_Fit]:
        """Fit classifiers to the uses in `rows`, followed by the features of some glosses and quotations."""
        matrix = self._data.features.matrix
        examples = np.vstack([matrix[rows], texts])
        class_count = classes.max() + 1
        classifier = RidgeClassifier(examples, classes, weights, class_count)
        fits = [_Fit(classifier, np.arange(len(matrix)), matrix, classifier.probabilities(matrix, rows))]
        if encoded := self._data.encoded:
            encoded_rows = np.union1d(encoded.rows, rows)
            vectors = encoded.vectors(encoded_rows)
            places = encoded_rows.searchsorted(rows)
            of_examples = np.pad(vectors[places], ((0, len(texts)), (0, 0)))  # an encoder reads only uses
            classifier = RidgeClassifier(encoded.joined(examples, of_examples), classes, weights, class_count)
            joined = encoded.joined(matrix[encoded_rows], vectors)
            fits.append(_Fit(classifier, encoded_rows, joined, classifier.probabilities(joined, places)))
        return fits

    def _examples(self, number: int, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return a sense's training rows and their weights: its labels, its rules' matches and its seeds."""
        sense = self._senses[number]
        if sense.is_closed:
            return np.empty(0, np.int64), np.empty(0)
        uses = self._data.uses
        labelled = np.flatnonzero(labels == number)
        has_full_weight = self._data.weights[labelled] == 1
        by_weight = labelled[has_full_weight], labelled[~has_full_weight]
        labelled = np.concatenate([subsample(rows, _MAX_LABELLED_EXAMPLES) for rows in by_weight])
        is_matched = (self._known.by_teaching_rule == number) & (labels < 0)
        matched = subsample(np.flatnonzero(is_matched), _MAX_EXAMPLES_FROM_RULES)
        seeds = np.unique(uses.rows_of(np.array(_seeds_of([sense]), np.int64)))
        is_taken = np.isin(uses.starts[seeds], _seeds_of(self._senses[:number]))
        seeds = seeds[(seeds >= 0) & (labels[seeds] < 0) & (self._known.by_rule[seeds] < 0) & ~is_taken]
        fading = _HALVING_LABELS / (_HALVING_LABELS + len(labelled))
        weights = [
            self._data.weights[labelled],
            np.full(len(matched), _RULE_WEIGHT * fading),
            np.full(len(seeds), _SEED_WEIGHT * fading),
        ]
        return np.concatenate([labelled, matched, seeds]), np.concatenate(weights)


def _quotation_count(sense: Sense) -> int:
    return sum(not each.is_rejected for member in sense.members for each in member.quotations)


def _seeds_of(senses: Sequence[Sense]) -> list[int]:
    return [use for sense in senses for member in sense.members for use in member.seeds]
