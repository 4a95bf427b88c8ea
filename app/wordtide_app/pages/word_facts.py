"""Everything that a word's page shows of a model, gathered off the window's thread. No Qt here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordtide import StoredModel, StoredRanking, Table
from wordtide.change.history import Drift, Neighbour, Reference
from wordtide.change.path import WordPath
from wordtide.change.peers import NO_CHANGE
from wordtide.change.plan import suggested_min_count
from wordtide.change.prediction import Prediction, prediction_for
from wordtide.errors import counted, some_of

NEIGHBOURS = 15


@dataclass(frozen=True)
class WordFacts:
    word: str
    summary: str
    neighbours: list[list[Neighbour]]
    drift: Drift
    onset: int | None
    history: Table
    others: dict[str, np.ndarray]
    prediction: Prediction | None
    path: WordPath | None


def gather(
    model: StoredModel, ranking: StoredRanking | None, word: str, against: Reference, others: Sequence[str] | None
) -> WordFacts:
    """Without `others`, compare the word with its nearest neighbour at the start and at the end."""
    histories = model.histories
    suggested = suggested_min_count(model.data.periods)
    least = ranking.recipe["settings"]["min_count"] if ranking else suggested
    # The curve rests on the same periods as the score. A word too rare for that shows what there is.
    judged_from = least if len(histories.periods_with(word, least)) > 1 else 0
    drift = histories.drift(word, against, judged_from)
    near = histories.neighbours(word, NEIGHBOURS, suggested)
    if others is None:
        listed = [near[period] for period in histories.periods_with(word, judged_from) if near[period]]
        others = list(dict.fromkeys(each[0].word for each in listed[:1] + listed[-1:]))
    similarities = {other: histories.similarity_to(word, other) for other in others}
    row = ranking.data.row_of.get(word) if ranking else None
    onset = prediction = None
    if ranking and row is not None:
        onset = int(ranking.data.onset[row])
        prediction = prediction_for(ranking.data, row, ranking.recipe.get("chosen", {}).get("periods_read", 0))
    path = histories.path(word, judged_from, suggested)
    summary = _summary(model, ranking, row, word, judged_from)
    return WordFacts(word, summary, near, drift, onset, histories.table(word, drift), similarities, prediction, path)


def _summary(model: StoredModel, ranking: StoredRanking | None, row: int | None, word: str, judged_from: int) -> str:
    histories, periods = model.histories, model.data.periods
    parts = [counted(sum(filter(None, histories.counts(word))), "use")] if model.corpus else []
    lacking = "too rare" if model.corpus else "missing"
    having = histories.periods_with(word, judged_from)
    if ranking and row is not None:
        parts.append(f"rank {row + 1:,} of {len(ranking.data.words):,}")
        if ranking.data.typical[row] > NO_CHANGE:
            parts.append(f"{ranking.data.raw[row] / ranking.data.typical[row]:.1f}× the usual change")
        parts.append(f"largest shift: {periods[ranking.data.onset[row]].name}")
    elif ranking:
        parts.append("in too few periods to be ranked")
    if not having:
        parts.append("too rare for this model to learn")
    elif missing := [period.name for index, period in enumerate(periods) if index not in having]:
        parts.append(f"{lacking} in {some_of(missing, 2)}")
    return "  ·  ".join(parts)
