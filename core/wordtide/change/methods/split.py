"""`split`: the cut in time that best parts a word's earlier vectors from its later ones."""

import numpy as np

from wordtide.change.base import Candidates, Method, Scores, untrained
from wordtide.change.values import RankingValues
from wordtide.models.space import row_dots, scale_rows
from wordtide.progress import Progress


def best_split(candidates: Candidates, settings: RankingValues, progress: Progress) -> Scores:
    """For each cut after k of a word's T periods: |mean before − mean after|² · k(T−k)/T. The largest wins."""
    change, onset = np.zeros(len(candidates)), np.zeros(len(candidates), np.int64)
    for rows in candidates.blocks(progress, "Comparing each word with itself"):
        ids, present = candidates.ids[rows], candidates.present[rows]
        # Zeros add nothing to the sums, and the means divide only by the periods that a word has.
        vectors = [candidates.alignment.vectors_or_zeros(period, ids, has) for period, has in enumerate(present.T)]
        total, periods = sum(vectors[1:], vectors[0]), present.sum(axis=1)
        before = vectors[0]
        scores = np.full(present.shape, -1.0)
        for period in range(1, present.shape[1]):
            earlier = present[:, :period].sum(axis=1)
            can_cut = present[:, period] & (earlier > 0)
            # The same quantity as in the docstring, without a second mean.
            excess = before - scale_rows(total, earlier / periods)
            weight = periods / np.maximum(earlier * (periods - earlier), 1)
            scores[can_cut, period] = (row_dots(excess, excess) * weight)[can_cut]
            before = before + vectors[period]
        change[rows], onset[rows] = scores.max(axis=1), scores.argmax(axis=1)
    return Scores(change, onset)


SPLIT = Method(
    key="split",
    label="Before and after (split)",
    description="Tries every cut between periods, and finds the one at which the word's company differs most "
    "between before and after. It uses all periods, so one odd period counts for little.",
    prepare=untrained(best_split),
    question="Which words moved furthest in a model?",
)
