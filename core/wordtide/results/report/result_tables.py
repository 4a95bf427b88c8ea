"""The tables that stand for each kind of result in the report."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from wordtide.change.from_uses.detection.evidence import Evidence
from wordtide.change.from_uses.detection.verdicts import VERDICTS
from wordtide.project.result import Result
from wordtide.results.manuscript.model import Block
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.report.content import cautions
from wordtide.results.report.formatting import column_titles, extract, scores_in_subset
from wordtide.table import table_from_columns

_WORDS_SHOWN = 20
_SCORES_SHOWN = 80
_INTERVAL = {"low": "From", "high": "To"}


def _model(model: Any) -> list[Block]:
    if not model.corpus or len(model.data.periods) < 2:
        return []
    titles = {"period": "Period", "documents": "Documents", "tokens": "Words of text", "words": "Words learnt"}
    return [extract(model.periods(), titles, "The texts of each period")]


def _ranking(ranking: StoredRanking) -> list[Block]:
    data = ranking.data
    changes = data.changes
    rows = data.rows_without_artefacts()[:_WORDS_SHOWN]
    columns: dict[str, Sequence[object]] = {
        "Rank": [row + 1 for row in rows],
        "Word": [data.words[row] for row in rows],
        "Change": [f"{data.change[row]:.2f}" for row in rows],
        "When": [data.when(row) for row in rows],
    }
    if changes:
        columns["What changed"] = [changes.summaries[row].text(data.is_dated) for row in rows]
    if changes and data.evidence and data.is_by_uses:
        columns["Verdict"] = [VERDICTS[changes.verdict[row]] for row in rows]
    if data.evidence:
        columns["q"] = [_q_value(data.evidence, row) for row in rows]
    caption = f"The words whose use {'changed' if data.is_dated else 'differs'} most."
    if len(rows) and rows[-1] >= len(rows):
        caption += " The ranks left out are names, set phrases, formulas, spellings or one author's habits."
    return [extract(table_from_columns(columns), {name: name for name in columns}, caption)]


def _q_value(evidence: Evidence, row: int) -> str:
    """Return a word's q-value, with “≤” if no shuffle did as well."""
    if math.isnan(q := float(evidence.q[row])):
        return ""
    return f"{'' if evidence.reached[row] else '≤'}{q:.2g}"


def _stability(check: Any) -> list[Block]:
    titles = {"rank": "Rank", "word": "Word", "rank_from": "Rank from", "rank_to": "Rank to"}
    caption = "The range of each word's rank in the repeated runs"
    return [extract(check.table(), titles, caption, _WORDS_SHOWN)] if check.data.runs else []


def _rescoring(rescoring: Any) -> list[Block]:
    titles = {"word": "Word", "role": "Role", "change": "Change", **_INTERVAL}
    titles |= {"verdict": "Verdict", "first_rank": "First rank"}
    return [extract(rescoring.table(), titles, "The second scores, with 95% intervals", _SCORES_SHOWN)]


def _scores(result: Any, subset: str, titles: Mapping[str, str], table: Any) -> Block:
    caption = f"The scores against {result.recipe['gold']}, with 95% intervals"
    return extract(scores_in_subset(table, subset), {**titles, "value": "Value", **_INTERVAL}, caption, _SCORES_SHOWN)


def _evaluation(evaluation: Any) -> list[Block]:
    return [_scores(evaluation, "all", {"ranking": "Ranking", "metric": "Measure"}, evaluation.table())]


def _comparison(comparison: Any) -> list[Block]:
    subset = "common" if len(comparison.data.models) > 1 else "all"
    table = _scores(comparison, subset, {"metric": "Measure", "model": "Model"}, comparison.table([]))
    return [table, *cautions(comparison.warnings)]


def _experiment(experiment: Any) -> list[Block]:
    titles = {"method": "Method", "c": "Level", "duration": "Duration", "mean_rank": "Mean rank", **_INTERVAL}
    return [extract(experiment.table(), titles, "The mean rank of the planted words", _SCORES_SHOWN)]


def _campaign(campaign: Any) -> list[Block]:
    outcome = campaign.outcome()
    if not len(outcome.table):
        return [*cautions(outcome.notes)]
    table = extract(outcome.table, column_titles(outcome.table), "The outcome of the judgments", _WORDS_SHOWN)
    return [table, *cautions(outcome.notes)]


_KINDS: dict[str, tuple[str, Callable[[Any], list[Block]]]] = {
    "corpus": ("The corpus", lambda corpus: []),
    "dictionary": ("The dictionary", lambda dictionary: []),
    "model": ("The model", _model),
    "ranking": ("The ranking", _ranking),
    "stability": ("The check of stability", _stability),
    "rescoring": ("The second scoring", _rescoring),
    "comparison": ("The comparison of models", _comparison),
    "evaluation": ("The scores of rankings", _evaluation),
    "experiment": ("The test of methods", _experiment),
    "campaign": ("The campaign", _campaign),
}
"""The heading and the tables of each kind of result, in the report's order. Each has a macro in results.jinja."""


def heading_of(result: Result) -> str:
    """Return a result's kind and name."""
    return f"{_KINDS[result.kind][0]} “{result.name}”"


def tables_of(result: Result) -> list[Block]:
    """Return a result's tables, with their notes."""
    return _KINDS[result.kind][1](result)


def in_report_order(results: Iterable[Result]) -> list[Result]:
    """Return the results that can be read, by kind and then in order of making."""
    readable = (each for each in results if each.kind in _KINDS)
    return sorted(readable, key=lambda each: (list(_KINDS).index(each.kind), each.number))
