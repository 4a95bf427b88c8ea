"""The part of a project that ranks words by change."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.change.passages import Reading
from wordtide.change.plan import RankingPlan
from wordtide.change.ranking import rank_words
from wordtide.change.resampled import StabilityPlan, check_stability
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.catalogue import PathLike
from wordtide.project.judging import Judging
from wordtide.project.naming import default_ranking_name
from wordtide.project.recipe_files import write_recipe
from wordtide.project.recipes import ranking_recipe, recipe, result_input
from wordtide.project.report.writing import write_report
from wordtide.project.results import Result
from wordtide.project.stored_model import StoredModel
from wordtide.project.stored_ranking import StoredRanking, StoredStability
from wordtide.room import require_disk


class Findings(Judging):
    def rank(
        self,
        method: str = "auto",
        *,
        name: str | None = None,
        model: str | StoredModel | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredRanking:
        """Rank a model's words by how much their usage changed."""
        source = self._given(StoredModel, model)
        plan = source.plan_ranking(method, settings or {})
        name = self.free_name(name, default_ranking_name(plan.method.key))
        made = ranking_recipe(source, plan)
        with self.folder.drafting() as draft, self.folder.searching(made) as trials:
            totals, known = source.histories.totals(plan.ids), self.known_reading(source, plan)
            ranking, chosen = rank_words(plan, totals, trials, progress or Progress(), known)
            ranking.save(draft)
            return self._publish(StoredRanking, draft, name, source, made | {"chosen": chosen}, plan.notes)

    def check_stability(
        self,
        *,
        ranking: str | StoredRanking | None = None,
        name: str | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredStability:
        """Train and rank again on resampled documents with other seeds, and once with shuffled dates."""
        source = self._given(StoredRanking, ranking)
        plan, name = self.plan_stability(source, settings or {}), self.free_name(name, f"Stability of {source.name}")
        made = recipe("check-stability", inputs=result_input(source), settings=plan.settings)
        with self.folder.drafting() as draft:
            notes = check_stability(draft, plan, source.data, progress or Progress())
            return self._publish(StoredStability, draft, name, source, made, notes)

    def plan_stability(self, ranking: StoredRanking, settings: Mapping[str, Any]) -> StabilityPlan:
        plan = ranking.plan_stability(settings)
        require_disk(self.path, plan.disk, "The runs' models", "Ask for fewer runs.")
        return plan

    def export_report(self, path: PathLike) -> None:
        """Write the notebook as one HTML file, with the rankings behind it, their methods and the works to cite."""
        write_report(self, Path(path))

    def export_recipe(self, path: PathLike, *, result: str | Result | None = None) -> None:
        """Write all steps from the source files to a result: by default, to the newest ranking."""
        write_recipe(self.ranking() if result is None else self._given(Result, result), Path(path))

    def known_reading(self, model: StoredModel, plan: RankingPlan) -> Reading | None:
        """The reading does not depend on the method, so a second ranking of a model need not wait for it again."""

        def test_of(recipe: dict[str, Any]) -> tuple[Any, ...]:
            return recipe.get("test"), *map(recipe["settings"].get, ("seed", "encoder")), recipe["versions"]

        wanted, words = test_of(ranking_recipe(model, plan)), plan.words
        for other in self.rankings() if plan.tests else ():
            with suppress(WordtideError):  # a damaged ranking must not stand in the way of a new one
                if other.source_id != model.id or test_of(other.recipe) != wanted:
                    continue
                if other.data.reading and other.data.evidence and other.data.row_of.keys() == set(words):
                    return other.data.reading.reordered(np.array([other.data.row_of[word] for word in words]))
        return None
