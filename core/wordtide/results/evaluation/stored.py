"""Stored results that judge other results: evaluations against gold, and tests on planted change."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from wordtide.benchmarks.campaigns.tasks import DUREL
from wordtide.benchmarks.evaluation import Entrant, Measurement
from wordtide.benchmarks.experiment import Outcome
from wordtide.benchmarks.gold import Gold, durel_gold, read_gold
from wordtide.errors import WordtideError
from wordtide.files import load_json
from wordtide.project.campaigns import StoredCampaign
from wordtide.project.results import Result
from wordtide.project.stored_model import StoredModel
from wordtide.project.stored_ranking import StoredRanking
from wordtide.table import Table

EVALUATION_FILE, EXPERIMENT_FILE = "evaluation.json", "outcomes.json"


class StoredEvaluation(Result):
    kind = "evaluation"

    @property
    def ranking(self) -> StoredRanking:
        """The first of those that it scores."""
        return self._source()

    @cached_property
    def _stored(self) -> dict[str, Any]:
        return load_json(self._folder / EVALUATION_FILE)

    @cached_property
    def measurements(self) -> list[Measurement]:
        return [Measurement(*row) for row in self._stored["measurements"]]

    def table(self) -> Table:
        return Table(Measurement._fields[:6], [each[:6] for each in self.measurements])

    def words(self) -> Table:
        """The benchmark's words, with their rank in each ranking."""
        ranks = self._stored["ranks"]
        rows = [(*word, *places) for word, *places in zip(self._stored["words"], *ranks.values(), strict=True)]
        return Table(("word", "found_as", "changed", "graded", *(f"rank in {name}" for name in ranks)), rows)

    def main_table(self) -> Table:
        return self.table()


class StoredExperiment(Result):
    kind = "experiment"

    @property
    def model(self) -> StoredModel:
        return self._source()

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [Outcome(*row) for row in load_json(self._folder / EXPERIMENT_FILE)]

    def table(self) -> Table:
        return Table(Outcome._fields, self.outcomes)

    def main_table(self) -> Table:
        return self.table()


def entrants(rankings: Sequence[StoredRanking]) -> list[Entrant]:
    if not rankings:
        raise WordtideError("Choose at least one ranking to score.")
    return [
        Entrant(
            each.name,
            each.data,
            each.model.data,
            each.model.finder,
            each.recipe["method"],
            each.recipe["settings"],
            each.model.corpus.data if each.model.corpus else None,
        )
        for each in dict.fromkeys(rankings)
    ]


def gold_for(benchmark: Path | StoredCampaign | None, model: StoredModel) -> Gold:
    """Without a file, the labels that were imported with the model's vectors."""
    if isinstance(benchmark, StoredCampaign):
        if benchmark.task != DUREL:
            raise WordtideError(f"“{benchmark.name}” is about related words, so it scores models and not rankings.")
        outcome = benchmark.outcome()
        return durel_gold(benchmark.name, outcome.table, outcome.notes)
    if benchmark:
        return read_gold(benchmark)
    if model.labels is None:
        raise WordtideError("Choose a benchmark: a file that lists words known to have changed, or their scores.")
    return model.labels
