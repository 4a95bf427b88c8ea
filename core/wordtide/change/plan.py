"""What a ranking will do: which method, on which words. A new method is one file and one line in METHODS."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordtide.change.base import Method
from wordtide.change.procrustes import PROCRUSTES
from wordtide.change.split import SPLIT
from wordtide.corpus.periods import Period, thin_periods, typical_tokens
from wordtide.errors import WordtideError, some_of
from wordtide.models.model import Model
from wordtide.models.space import is_sparse
from wordtide.settings import Setting, Values, resolve, unknown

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
        "scale",
        str,
        "auto",
        "Show the score",
        "How far a word moves by chance depends on its frequency. A relative score says how far the word is above "
        "the median of the 200 words nearest to it in frequency, so 0 is the usual change.",
        choices={
            "auto": "relative if Wordtide chooses the method, else raw",
            "relative": "relative to words of like frequency",
            "raw": "raw, as the method gives it",
        },
        advanced=False,
    ),
    Setting(
        "min_periods",
        int,
        2,
        "Least number of periods",
        "A word needs this many such periods to be ranked.",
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
    return SPLIT.key, "Split uses every period that a word has, and dates the change."


def suggested_min_count(periods: Sequence[Period]) -> int:
    return int(np.clip(typical_tokens(periods) / 30_000, 1, 20))


def plan_ranking(model: Model, method: str, given: Values) -> RankingPlan:
    key, reason = method.strip().lower(), ""
    if key == "auto":
        key, reason = recommend()
    if key not in METHODS:
        raise unknown("method", method, ["auto", *METHODS])
    settings = resolve((*RANKING_SETTINGS, *METHODS[key].settings), given)
    if len(model.periods) < 2:
        raise WordtideError("This model has a single period, so nothing can change in it. Train one with periods.")
    settings["min_count"] = settings["min_count"] or suggested_min_count(model.periods)
    if settings["scale"] == "auto":
        settings["scale"] = "relative" if reason else "raw"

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
    return RankingPlan(METHODS[key], reason, settings, [words[n] for n in rows], counts[rows], _cautions(model))


def _cautions(model: Model) -> list[str]:
    notes = []
    if thin := thin_periods(model.periods):
        notes.append(f"Thin periods, where chance looks like change: {some_of(period.name for period in thin)}.")
    if len(model.periods) > 2 and model.periods[0].years is None:
        notes.append("These groups are compared in alphabetical order, as if it were time. Two groups are safer.")
    smallest = min(model.spaces, key=lambda space: len(space.words))
    if not model.same_axes and not is_sparse(smallest.matrix) and len(smallest.words) < 2 * smallest.matrix.shape[1]:
        notes.append(
            f"A period has only {len(smallest.words)} words for {smallest.matrix.shape[1]} dimensions, so rotating "
            "it can hide real change. Train with fewer dimensions."
        )
    return notes
