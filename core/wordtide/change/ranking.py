"""Ranking words by change, and storing the ranking."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordtide.change.alignment import Alignment
from wordtide.change.base import Candidates
from wordtide.change.drift import earliest, similarity_to_reference
from wordtide.change.peers import against_peers
from wordtide.change.plan import RankingPlan
from wordtide.corpus.periods import Period
from wordtide.files import load_json, map_array, save_array, save_json
from wordtide.models.model import Model
from wordtide.progress import Progress
from wordtide.table import Table, from_columns
from wordtide.tasks import repeatable_arithmetic


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays with a row for each word, most changed first."""

    words: list[str]
    change: np.ndarray
    raw: np.ndarray
    """The score as the method gave it."""
    typical: np.ndarray
    """The median raw score of words of like frequency."""
    onset: np.ndarray
    count: np.ndarray
    trend: np.ndarray
    """words × periods: similarity to the word's earliest self; NaN in periods that it was not judged on."""

    def table(self, periods: Sequence[Period]) -> Table:
        onsets = [periods[index] for index in self.onset.tolist()]
        judged = ~np.isnan(self.trend)
        names = [period.name for period in periods]
        columns: dict[str, Iterable[object]] = {
            "rank": range(1, len(self.words) + 1),
            "word": self.words,
            "change": self.change.tolist(),
            "period": [period.name for period in onsets],
            "year": [period.year for period in onsets],
            "count": self.count.tolist(),
            "raw_change": self.raw.tolist(),
            "typical_change": self.typical.tolist(),
            "periods": judged.sum(axis=1).tolist(),
            "first_period": [names[n] for n in judged.argmax(axis=1).tolist()],
            "last_period": [names[-1 - n] for n in judged[:, ::-1].argmax(axis=1).tolist()],
        }
        return from_columns(columns)

    def save(self, folder: Path) -> None:
        save_json(folder / "words.json", self.words)
        for name in _ARRAYS:
            save_array(folder / f"{name}.npy", getattr(self, name))

    @staticmethod
    def load(folder: Path) -> Ranking:
        return Ranking(load_json(folder / "words.json"), *(map_array(folder / f"{name}.npy") for name in _ARRAYS))


_ARRAYS = ("change", "raw", "typical", "onset", "count", "trend")


def rank_words(model: Model, plan: RankingPlan, totals: np.ndarray, progress: Progress) -> Ranking:
    """`totals` is each planned word's count in all the model's text, thin periods included."""
    aligning, scoring, tracing = progress.split(1, 3, 2)
    aligning.update(0, "Lining up the periods")
    with repeatable_arithmetic():
        candidates = Candidates(Alignment(model), plan.words, plan.present)
        aligning.update(1)
        scores = plan.method.score(candidates, plan.settings, scoring)
        scoring.update(1)
        trend = _trends(candidates, tracing)
        typical, relative = against_peers(scores.change, plan.counts * plan.present)
    change = relative if plan.settings["scale"] == "relative" else scores.change
    order = np.argsort(-change, kind="stable")
    arrays = change, scores.change, typical, scores.onset, totals, trend
    return Ranking(candidates.named(order), *(array[order] for array in arrays))


def _trends(candidates: Candidates, progress: Progress) -> np.ndarray:
    parts = []
    for rows in candidates.blocks(progress, "Tracing each word through time"):
        present = candidates.present[rows]
        parts.append(similarity_to_reference(candidates.alignment, candidates.words[rows], present, earliest(present)))
    return np.concatenate(parts)
