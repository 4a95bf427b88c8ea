"""Checking how stable a ranking is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wordtide.capacity import require_disk
from wordtide.change.stability.runs import StabilityPlan, plan_stability
from wordtide.change.stability.runs import check_stability as run_check
from wordtide.progress import Progress
from wordtide.project.kinds import Operation, Redo, ResultKind
from wordtide.project.recipes import recipe, result_input
from wordtide.project.store import Store
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.stability.stored import StoredStability


def check_stability(
    store: Store,
    *,
    ranking: str | StoredRanking | None = None,
    name: str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredStability:
    """Rank again on resampled documents with other seeds, and once with shuffled dates."""
    source = store.given(StoredRanking, ranking)
    plan, name = plan_check(store, source, settings or {}), store.free_name(name, f"Stability of {source.name}")
    made = recipe("check-stability", inputs=result_input(source), settings=plan.settings)
    with store.folder.drafting() as draft:
        notes = run_check(draft, plan, source.data, progress or Progress())
        return store.publish(StoredStability, draft, name, [source], made, notes)


def plan_check(store: Store, ranking: StoredRanking, settings: Mapping[str, Any]) -> StabilityPlan:
    training = ranking.model.plan_training() if ranking.model else None
    plan = plan_stability(training, ranking.plan_again(), dict(settings))
    require_disk(store.path, plan.disk, "The runs' models", "Ask for fewer runs.")
    return plan


def _check_again(store: Store, redo: Redo) -> StoredStability:
    return check_stability(store, ranking=redo.inputs[0], **redo.arguments("name", "settings"))


STABILITY = ResultKind(
    StoredStability, "Check a ranking's stability", Operation("check-stability", _check_again, "ranking", 40)
)
