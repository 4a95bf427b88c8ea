"""Ranking words by change, and storing the ranking."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from wordtide.change.alignment import Alignment
from wordtide.change.base import Candidates, Method
from wordtide.change.peers import typical_scores
from wordtide.change.procrustes import PROCRUSTES
from wordtide.change.split import SPLIT
from wordtide.corpus.periods import Period, thin_periods
from wordtide.errors import WordtideError, some_of
from wordtide.files import load_json, map_array, save_array, save_json
from wordtide.models.model import Model
from wordtide.models.space import is_sparse
from wordtide.progress import Progress
from wordtide.settings import Setting, Values, resolve, unknown
from wordtide.table import Table
from wordtide.tasks import repeatable_arithmetic

METHODS = {
    method.key: method
    for method in (
        SPLIT,
        PROCRUSTES,
    )
}

RANKING_SETTINGS = (
    Setting(
        "min_count",
        int,
        None,
        "Least count in a period",
        "A word is judged only on the periods in which it occurs this often. Rare words move by chance, so a "
        "higher number gives a shorter and safer list. Automatic grows with the periods' size, up to 20.",
        bounds=(1, 1_000_000),
        advanced=False,
    ),
    Setting(
        "min_periods",
        int,
        None,
        "Least number of periods",
        "A word needs this many such periods to be ranked. Automatic is two.",
        bounds=(2, 500),
    ),
)
ALL_RANKING_SETTINGS = (
    *RANKING_SETTINGS,
    *{setting.key: setting for method in METHODS.values() for setting in method.settings}.values(),
)


@dataclass(frozen=True)
class RankingPlan:
    method: Method
    reason: str
    settings: Values
    words: list[str]
    counts: np.ndarray
    """words × periods; 0 where the model lacks the word."""
    notes: list[str]

    @property
    def present(self) -> np.ndarray:
        return np.asarray(self.counts >= self.settings["min_count"])

    @property
    def seconds(self) -> float:
        return 2 + self.counts.size / 50_000


def recommend() -> tuple[str, str]:
    """The method that `auto` stands for, and why."""
    return SPLIT.key, "It uses every period that a word has, and dates the change."


def suggested_min_count(periods: Sequence[Period]) -> int:
    return int(np.clip(median(period.tokens for period in periods) / 30_000, 1, 20))


def plan_ranking(model: Model, method: str, given: Values) -> RankingPlan:
    key, reason = method.strip().lower(), ""
    if key == "auto":
        key, reason = recommend()
    if key not in METHODS:
        raise unknown("method", method, ["auto", *METHODS])
    settings = resolve((*RANKING_SETTINGS, *METHODS[key].settings), given)
    if len(model.periods) < 2:
        raise WordtideError(
            "This model has a single period, so nothing can change in it. Train one with periods."
        )
    settings["min_count"] = settings["min_count"] or suggested_min_count(model.periods)
    settings["min_periods"] = settings["min_periods"] or 2

    words = sorted({word for space in model.spaces for word in space.words})
    row_of = {word: row for row, word in enumerate(words)}
    counts = np.zeros((len(words), len(model.spaces)), np.int32)
    for period, space in enumerate(model.spaces):
        counts[[row_of[word] for word in space.words], period] = space.counts
    rows = np.flatnonzero((counts >= settings["min_count"]).sum(axis=1) >= settings["min_periods"])
    if not len(rows):
        raise WordtideError(
            f"No word occurs {settings['min_count']:,} times in each of {settings['min_periods']} periods. "
            "Lower the least count (min_count), or train with longer periods."
        )
    return RankingPlan(
        METHODS[key], reason, settings, [words[n] for n in rows], counts[rows], _cautions(model)
    )


def _cautions(model: Model) -> list[str]:
    notes = []
    if thin := thin_periods(model.periods):
        notes.append(
            f"Thin periods, where chance looks like change: {some_of(period.name for period in thin)}."
        )
    smallest = min(model.spaces, key=lambda space: len(space.words))
    if (
        not model.same_axes
        and not is_sparse(smallest.matrix)
        and len(smallest.words) < 2 * smallest.matrix.shape[1]
    ):
        notes.append(
            f"A period has only {len(smallest.words)} words for {smallest.matrix.shape[1]} dimensions, so rotating "
            "it can hide real change. Train with fewer dimensions."
        )
    return notes


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays with a row for each word, most changed first."""

    words: list[str]
    change: np.ndarray
    typical: np.ndarray
    """The median score of words of like frequency."""
    onset: np.ndarray
    count: np.ndarray
    trend: np.ndarray
    """words × periods: similarity to the word's first period; NaN in periods that it was not judged on."""

    def table(self, periods: Sequence[Period]) -> Table:
        onsets = [periods[index] for index in self.onset.tolist()]
        judged = ~np.isnan(self.trend)
        names = [period.name for period in periods]
        columns = {
            "rank": range(1, len(self.words) + 1),
            "word": self.words,
            "change": self.change.tolist(),
            "period": [period.name for period in onsets],
            "year": [period.year for period in onsets],
            "count": self.count.tolist(),
            "typical_change": self.typical.tolist(),
            "periods": judged.sum(axis=1).tolist(),
            "first_period": [names[n] for n in judged.argmax(axis=1).tolist()],
            "last_period": [names[-1 - n] for n in judged[:, ::-1].argmax(axis=1).tolist()],
        }
        return Table(tuple(columns), list(zip(*columns.values(), strict=True)))

    def save(self, folder: Path) -> None:
        save_json(folder / "words.json", self.words)
        for name in _ARRAYS:
            save_array(folder / f"{name}.npy", getattr(self, name))

    @staticmethod
    def load(folder: Path) -> Ranking:
        return Ranking(
            load_json(folder / "words.json"), *(map_array(folder / f"{name}.npy") for name in _ARRAYS)
        )


_ARRAYS = ("change", "typical", "onset", "count", "trend")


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
        typical = typical_scores(scores.change, plan.counts * plan.present)
    order = np.argsort(-scores.change, kind="stable")
    arrays = scores.change, typical, scores.onset, totals, trend
    return Ranking(candidates.named(order), *(array[order] for array in arrays))


def _trends(candidates: Candidates, progress: Progress) -> np.ndarray:
    trend: np.ndarray = np.full(candidates.present.shape, np.nan, np.float32)
    first_period = candidates.first_period
    for first in range(trend.shape[1]):
        progress.update(first / trend.shape[1], "Tracing each word through time")
        for period in range(first, trend.shape[1]):
            if len(rows := np.flatnonzero((first_period == first) & candidates.present[:, period])):
                trend[rows, period] = candidates.alignment.similarities(candidates.named(rows), first, period)
    return trend
