"""Co-occurrence counts, weighted by positive pointwise mutual information."""

import numpy as np

from wordtide.models.base import ALPHA, COMMON, ModelKind, PeriodTrainer
from wordtide.models.space import Matrix, Space
from wordtide.models.text import TrainingText
from wordtide.progress import Progress
from wordtide.settings import Setting, Values

SHIFT = Setting(
    "shift",
    float,
    1.0,
    "Shift",
    "The logarithm of this is taken off every association. Above 1, only the stronger ones are kept.",
    bounds=(1, 1000),
)


def count_contexts(text: TrainingText, period: int, window: int) -> Matrix:
    """How often each two words stand within a window of each other. Rare words keep their place, uncounted."""
    from scipy.sparse import csr_array

    from wordtide.models.kernels.cooccurrence import count_pairs

    sentences = text.sentences(period)
    counted = text.total_counts >= text.min_count
    data, indices, indptr = count_pairs(sentences.tokens, sentences.offsets, counted, window)
    if indptr[-1] < 2**31:
        indptr = indptr.astype(np.int32)  # or SciPy widens the indices to match
    # The matrix is symmetric, so transposing it changes nothing, and is the quickest way to sort its rows.
    return csr_array((data, indices, indptr), shape=(len(counted), len(counted))).T.tocsr()


def weigh(counts: Matrix, alpha: float, shift: float) -> Matrix:
    """max(0, log(P(context | word) / P_alpha(context)) − log(shift)), with only the contexts smoothed."""
    word_totals = counts.sum(axis=1, dtype=np.float64)
    context_totals = counts.sum(axis=0, dtype=np.float64)
    smoothed = np.where(context_totals > 0, context_totals**alpha, 0)
    ratios = counts.data / np.repeat(word_totals, np.diff(counts.indptr))
    ratios /= smoothed[counts.indices]
    ratios *= smoothed.sum() / shift
    weights = np.log(np.maximum(ratios, 1, out=ratios), out=ratios).astype(np.float32)
    weighted = type(counts)((weights, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
    weighted.eliminate_zeros()
    return weighted


def period_ppmi(text: TrainingText, period: int, settings: Values) -> Matrix:
    """A row for each of the period's frequent words, and a column for each word of the corpus."""
    counts = count_contexts(text, period, settings["window"])
    return weigh(counts, settings["alpha"], settings["shift"])[text.frequent(period)]


def _prepare(text: TrainingText, settings: Values, progress: Progress) -> PeriodTrainer:
    def train(period: int, seed: int, progress: Progress) -> Space:
        return text.space(period, period_ppmi(text, period, settings))

    return train


PPMI = ModelKind(
    key="ppmi",
    label="Weighted counts (PPMI)",
    description="Counts the words around each word, and keeps those that stand there more often than chance. "
    "Nothing in it is random.",
    settings=(*COMMON, ALPHA, SHIFT),
    prepare=_prepare,
    same_axes=lambda settings: True,
    seconds=lambda tokens, settings: tokens * settings["window"] / 15e6,
)
