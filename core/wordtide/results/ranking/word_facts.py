"""Everything that a word's page shows of a model, which it gathers off the window's thread."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordtide.change.history import Drift, Neighbour, Reference
from wordtide.change.path import WordPath
from wordtide.change.plan import suggested_min_count
from wordtide.change.prediction import Prediction, prediction_for
from wordtide.change.stability.summary import band_around, neighbour_votes
from wordtide.errors import counted, some_of
from wordtide.results.model.stored import StoredModel
from wordtide.results.ranking.answer import measurements
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.stability.stored import StoredStability
from wordtide.table import Table

NEIGHBOURS = 15


@dataclass(frozen=True)
class WordFacts:
    word: str
    summary: str
    neighbours: list[list[Neighbour]]
    drift: Drift
    span: tuple[int, int, str] | None
    """The periods in which its change began and ended, and what to call its course."""
    history: Table
    others: dict[str, np.ndarray]
    prediction: Prediction | None
    path: WordPath | None
    judged: list[int]
    """The periods that the curve rests on."""


def gather(
    model: StoredModel, ranking: StoredRanking | None, word: str, against: Reference, others: Sequence[str] | None
) -> WordFacts:
    """Without `others`, compare the word with its nearest neighbour at the start and at the end."""
    histories = model.histories
    suggested = suggested_min_count(model.data.periods)
    least = ranking.recipe["settings"]["min_count"] if ranking else suggested
    # The curve rests on the same periods as the score. A word too rare for that shows what there is.
    judged_from = least if len(histories.periods_with(word, least)) > 1 else 0
    judged, drift = histories.periods_with(word, judged_from), histories.drift(word, against, judged_from)
    near = histories.neighbours(word, NEIGHBOURS, suggested)
    if others is None:
        listed = [near[period] for period in judged if near[period]]
        others = list(dict.fromkeys(each[0].word for each in listed[:1] + listed[-1:]))
    similarities = {other: histories.similarity_to(word, other) for other in others}
    row = ranking.data.row_of.get(word) if ranking else None
    span = prediction = None
    if ranking and row is not None:
        span = *ranking.data.span(row), ranking.data.course(row)
        prediction = prediction_for(ranking.data, row, ranking.periods_read)
    path = histories.path(word, judged_from, near)
    summary = _summary(model, ranking, row, word, judged_from)
    table = histories.table(word, drift)
    return WordFacts(word, summary, near, drift, span, table, similarities, prediction, path, judged)


@dataclass(frozen=True)
class Spread:
    """What the resampled runs add. It comes after the rest, since it reads every run's model."""

    facts: WordFacts
    runs: int
    drift: np.ndarray
    others: dict[str, np.ndarray]
    votes: list[Counter[str]]


def gather_spread(check: StoredStability, facts: WordFacts) -> Spread:
    word, runs, models = facts.word, check.runs, [run.model for run in check.runs]
    drift = band_around(facts.drift.similarity, [run.curve(word, facts.drift.against, facts.judged) for run in runs])
    others = {
        other: band_around(curve, [run.similarity_to(word, other) for run in runs])
        for other, curve in facts.others.items()
    }
    votes = neighbour_votes(models, word, NEIGHBOURS, suggested_min_count(models[0].periods))
    return Spread(facts, len(runs), drift, others, votes)


def _summary(model: StoredModel, ranking: StoredRanking | None, row: int | None, word: str, judged_from: int) -> str:
    histories, periods = model.histories, model.data.periods
    parts = [counted(sum(filter(None, histories.counts(word))), "use")] if model.corpus else []
    lacking = "too rare for its curve" if model.corpus else "missing"
    having = histories.periods_with(word, judged_from)
    if ranking and row is not None:
        parts += [] if model.corpus else measurements(ranking, word)  # with texts, the summary has them
    elif ranking:
        parts.append("in too few periods to be ranked")
    if not having:
        parts.append("too rare for this model to learn")
    elif missing := [period.name for index, period in enumerate(periods) if index not in having]:
        parts.append(f"{lacking} in {some_of(missing, 2)}")
    return "  ·  ".join(parts)
