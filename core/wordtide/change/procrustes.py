"""`procr`: the cosine distance between a word's first and last vector, after orthogonal Procrustes."""

import numpy as np

from wordtide.change.alignment import rotation, shared_words
from wordtide.change.base import Candidates, Method, Scores
from wordtide.change.split import best_split
from wordtide.errors import WordtideError
from wordtide.models.model import Model
from wordtide.models.space import is_sparse, row_dots, unit_rows
from wordtide.progress import Progress
from wordtide.settings import Values


def distances(model: Model, words: list[str], first: int, last: int) -> np.ndarray:
    """Centre both spaces on their shared words, rotate one onto the other, and compare.

    The published recipe also scales each matrix by its Frobenius norm, which changes no rotation or cosine.
    """
    spaces = model.spaces[first], model.spaces[last]
    early, late = (space.matrix[space.rows(words)] for space in spaces)
    if not is_sparse(early):
        shared = shared_words(*spaces)
        if len(shared) < 2:
            names = f"“{model.periods[first].name}” and “{model.periods[last].name}”"
            raise WordtideError(f"The periods {names} share a single word, so they cannot be compared.")
        early_all, late_all = (space.matrix[space.rows(shared)] for space in spaces)
        early_mean, late_mean = early_all.mean(axis=0), late_all.mean(axis=0)
        early, late = early - early_mean, late - late_mean
        if not model.same_axes:
            late = late @ rotation(late_all - late_mean, early_all - early_mean)
    return np.clip(1 - row_dots(unit_rows(early), unit_rows(late)), 0, 2)


def _score(candidates: Candidates, settings: Values, progress: Progress) -> Scores:
    comparing, dating = progress.split(1, 1)
    first, last = candidates.first_period, candidates.last_period
    spans = sorted(set(zip(first.tolist(), last.tolist(), strict=True)))
    change = np.zeros(len(candidates.words))
    for done, span in enumerate(spans):
        comparing.update(done / len(spans), "Rotating the periods onto each other")
        rows = np.flatnonzero((first == span[0]) & (last == span[1]))
        change[rows] = distances(candidates.alignment.model, candidates.named(rows), *span)
    comparing.update(1)
    # Two end points cannot say when the change came, so the periods between them do.
    return Scores(change, best_split(candidates, settings, dating).onset)


PROCRUSTES = Method(
    key="procr",
    label="First against last (Procrustes)",
    description="Compares the word in the first and the last period that have it. It is the usual method in "
    "published work, but it rests on two periods alone, so one odd period can mislead it.",
    score=_score,
)
