"""Planning several models at once, each under a name of its own."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wordtide.corpus.periods import STRADDLING, cut_periods
from wordtide.errors import WordtideError
from wordtide.models.kinds import KINDS
from wordtide.models.presets import grid
from wordtide.models.training import MODEL_SETTINGS, TrainingPlan, missing_trees, plan_training
from wordtide.project.store import Store
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.model.naming import default_model_name
from wordtide.results.model.training_runs import refuse_what_cannot_fit
from wordtide.settings import Values, resolve


class GridRequest(NamedTuple):
    kinds: Sequence[str] | None
    windows: Sequence[int | str] | None
    preset: str | None
    name: str | None
    """That of a single model, or the start of each of several."""
    spelled_out: bool = False


def plan_grid(
    project: Store,
    source: StoredCorpus,
    request: GridRequest,
    spec: str | None,
    where: Mapping[str, str | Sequence[str]],
    given: Values,
) -> dict[str, TrainingPlan]:
    """By name. A fault in any of them, or a lack of memory or disk, is found before the first is trained."""
    corpus, straddling = source.data, resolve((*MODEL_SETTINGS, STRADDLING), given)["straddling"]
    if request.windows and "window" in given:
        raise WordtideError("Give either a list of windows or the setting “window”, not both.")
    has_trees = not missing_trees(corpus, cut_periods(corpus, corpus.select(where), spec, straddling).periods)
    variants = grid(
        request.kinds, request.windows or (given.get("window") and [given["window"]]), request.preset, has_trees
    )
    plans: dict[str, TrainingPlan] = {}
    for variant in variants:
        own = (
            {each.key for each in KINDS[variant.kind].settings}
            if len(variants) > 1 and variant.kind in KINDS
            else given
        )
        suited = {key: value for key, value in given.items() if key in own or key == STRADDLING.key}
        plan = plan_training(corpus, variant.kind, spec, where, variant.settings | suited)
        default = default_model_name(plan, variant.tag, request.spelled_out)
        if request.name is not None and len(variants) > 1:
            name = project.free_name(None, f"{' '.join(request.name.split())} {default}".strip())
        else:
            name = project.free_name(request.name, default)
        plans[name] = plan
    refuse_what_cannot_fit(project.folder, source, list(plans.values()))
    return plans
