"""Co-occurrence counts, weighted by positive pointwise mutual information."""

import numpy as np

from wordtide.models.base import ALPHA, COMMON, COUNT, ModelKind, PeriodTrainer
from wordtide.models.cost import sparse_size
from wordtide.models.families.counts import count_contexts, counting_cost
from wordtide.models.space import Matrix, Space
from wordtide.models.text import TrainingText
from wordtide.models.values import ModelValues
from wordtide.progress import Progress
from wordtide.settings import Setting

SHIFT = Setting(
    "shift",
    float,
    1.0,
    "Shift",
    "The logarithm of this is taken off every association. Above 1, only the stronger ones are kept.",
    bounds=(1, 1000),
)


def weigh(counts: Matrix, alpha: float, shift: float) -> Matrix:
    """max(0, log(P(context | word) / P_alpha(context)) − log(shift)), with only the contexts smoothed."""
    from wordtide.models.kernels.cooccurrence import column_totals, keep_ratios_above_one

    totals = column_totals(counts.data, counts.indices, counts.shape[1])
    smoothed = np.where(totals > 0, totals**alpha, 0)
    factors = smoothed.sum() / shift / np.where(totals > 0, smoothed, 1)
    excess, indices, indptr = (
        np.empty(counts.nnz, np.float32),
        np.empty_like(counts.indices),
        np.zeros_like(counts.indptr),
    )
    keep_ratios_above_one(counts.data, counts.indices, counts.indptr, factors, excess, indices, indptr)
    excess, indices = excess[: indptr[-1]], indices[: indptr[-1]]
    return type(counts)((np.log1p(excess, out=excess), indices, indptr), shape=counts.shape)


def period_ppmi(text: TrainingText, period: int, settings: ModelValues) -> Matrix:
    """A row for each of the period's frequent words, and a column for each word of the corpus."""
    counts = count_contexts(text, period, settings["window"])
    return weigh(counts, settings["alpha"], settings["shift"])[text.frequent(period)]


def _prepare(text: TrainingText, settings: ModelValues, progress: Progress) -> PeriodTrainer:
    def train(period: int, seed: int, progress: Progress) -> Space:
        return text.space(period, period_ppmi(text, period, settings))

    return train


PPMI = ModelKind(
    key="ppmi",
    label="Weighted counts (PPMI)",
    description="Keeps the neighbours that stand near a word more often than chance would have it.",
    family=COUNT,
    settings=(*COMMON, ALPHA, SHIFT),
    prepare=_prepare,
    same_axes=lambda settings: True,
    cost=counting_cost,
    stored_size=sparse_size,
)
