"""The sense classifier: ridge regression, whose leave-one-out predictions have a closed form."""

import numpy as np

RIDGE_PENALTY = 2.0
_BALANCING_POWER = 0.75
"""An example's weight is divided by its class's size to this power. At 1, all classes would weigh the same."""
SOFTMAX_SCALE = 3.3
_MAX_CANDIDATES = 3000
_PRIOR_POWER = 0.7
"""The exponent of the class prior. It is below 1, because the regression has already learnt a part of the prior."""
_MIN_PRIOR = 0.05
"""The share of the sample that is added to each class, so that a sense which no check has met can be found."""
_QUOTATION_POWER = 0.4
"""The exponent of a class's quotations in its prior. It is small, because a dictionary favours what is remarkable."""


def with_class_prior(
    probabilities: np.ndarray, sample_rows: np.ndarray, sample_classes: np.ndarray, quotations: np.ndarray | None = None
) -> np.ndarray:
    """Return the probabilities, reweighted by how common each class is in a random sample of the rows.

    Each row of the sample is reweighted without its own class, so that it still tests the classifier. The number of
    `quotations` of each class divides the pseudo-counts, and so matters less as the sample grows.
    """
    expected = np.ones(probabilities.shape[1])
    if quotations is not None:
        expected = (quotations + 1) ** (_QUOTATION_POWER / _PRIOR_POWER)
    pseudo_counts = (1 + _MIN_PRIOR * len(sample_rows)) * expected / expected.mean()
    counts = np.bincount(sample_classes, minlength=len(expected)) + pseudo_counts
    odds = probabilities * counts.astype(np.float32) ** _PRIOR_POWER
    odds[sample_rows, sample_classes] *= (1 - 1 / counts[sample_classes]) ** _PRIOR_POWER
    return odds / odds.sum(axis=1, keepdims=True)


class RidgeClassifier:
    """A weighted one-against-all ridge regression, with a softmax over its scores."""

    def __init__(self, examples: np.ndarray, classes: np.ndarray, weights: np.ndarray, class_count: int) -> None:
        """Fit it to the rows of features in `examples`, whose `classes` are from 0 to `class_count` − 1."""
        # Examples are chosen, not drawn, so how many a class has says little about how common it is.
        sizes = np.bincount(classes, weights, class_count)
        balanced = weights * sizes[classes] ** -_BALANCING_POWER
        self._weights = (balanced * weights.sum() / balanced.sum()).astype(np.float32)
        self._examples = examples
        self._targets = (np.eye(class_count) - 1 / class_count).astype(np.float32)[classes]
        weighted = examples * self._weights[:, None]
        gram = weighted.T @ examples + RIDGE_PENALTY * np.eye(examples.shape[1])
        self._inverse = np.linalg.inv(gram).astype(np.float32)
        self._coefficients = self._inverse @ (weighted.T @ self._targets)

    def probabilities(self, features: np.ndarray, example_rows: np.ndarray) -> np.ndarray:
        """Return rows × classes. The `example_rows` are the first examples, and get leave-one-out predictions."""
        scores = features @ self._coefficients
        first = slice(len(example_rows))
        examples = self._examples[first]
        leverage = (self._weights[first] * np.einsum("ij,ij->i", examples @ self._inverse, examples))[:, None]
        scores[example_rows] = (scores[example_rows] - leverage * self._targets[first]) / (1 - leverage)
        odds = np.exp(SOFTMAX_SCALE * (scores - scores.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)

    def most_informative(
        self, features: np.ndarray, probabilities: np.ndarray, rows: np.ndarray, number: int
    ) -> list[int]:
        """Return those of the `rows` to label next, by active learning.

        Each is the one whose label would most lessen the variance of the scores of the uncertain rows.
        """
        rows = rows[:: 1 + len(rows) // _MAX_CANDIDATES]
        candidates = features[rows]
        # This is 1 less the margin between the two likeliest classes.
        uncertainty = 1 + 1e-6 - np.ptp(np.sort(probabilities[rows], axis=1)[:, -2:], axis=1)
        scatter = (candidates * uncertainty[:, None]).T @ candidates
        inverse = self._inverse.copy()
        best_rows = []
        for _ in range(min(number, len(rows))):
            projected = candidates @ inverse
            variance = 1 + np.einsum("ij,ij->i", projected, candidates)
            reduction = np.einsum("ij,ij->i", projected @ scatter, projected) / variance
            best = int(np.argmax((reduction + 1e-12) * uncertainty))
            best_rows.append(int(rows[best]))
            inverse -= np.outer(projected[best], projected[best]) / variance[best]  # Sherman–Morrison
            uncertainty[best] = -1
        return best_rows
