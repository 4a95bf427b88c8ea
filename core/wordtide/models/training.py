"""Planning and training a model: one independent task for each period."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import STRADDLING, Period, cut_periods, typical_tokens
from wordtide.corpus.trees import tokens_in_trees
from wordtide.errors import WordtideError, some_of
from wordtide.models.base import ModelKind, TextSize
from wordtide.models.cost import Cost, Load
from wordtide.models.kinds import KINDS, kind_key, recommend
from wordtide.models.model import save_description, space_folder
from wordtide.models.text import TrainingText
from wordtide.progress import Progress
from wordtide.settings import Values, resolve
from wordtide.tasks import available_cores, repeatable_arithmetic, run_tasks, task_seed

MODEL_SETTINGS = tuple({setting.key: setting for kind in KINDS.values() for setting in kind.settings}.values())
_START = Cost(2, 220e6)  # the interpreter, the libraries and the corpus's words


@dataclass(frozen=True)
class TrainingPlan:
    kind: ModelKind
    reason: str
    """Why `auto` chose that kind; empty if the user did."""
    spec: str | None
    where: Mapping[str, str | Sequence[str]]
    periods: list[Period]
    settings: Values
    notes: list[str]
    seconds: float
    memory: float
    """At its peak, in bytes."""
    preparation_share: float
    """Of the time."""


def missing_trees(corpus: Corpus, periods: Sequence[Period]) -> str:
    """Why syntactic models cannot be trained on these periods; empty if they can."""
    if not corpus.store.has("head.npy"):
        return "They need a treebank, and this corpus has no syntax trees."
    bare = [f"“{period.name}”" for period in periods if not tokens_in_trees(corpus, period.documents)]
    if not bare:
        return ""
    return "They need syntax trees, and there are none in " + (f"{some_of(bare)}." if periods[1:] else "these texts.")


def plan_training(
    corpus: Corpus, kind: str, spec: str | None, where: Mapping[str, str | Sequence[str]], given: Values
) -> TrainingPlan:
    key, reason = kind_key(kind), ""
    values = resolve((*MODEL_SETTINGS, STRADDLING), given)
    cut = cut_periods(corpus, corpus.select(where), spec, values["straddling"])
    if key == "auto":
        key, reason = recommend(cut.periods)
    vocabulary = max(int(np.count_nonzero(corpus.lexicon.counts >= values["min_count"])), 1)
    automatic = KINDS[key].automatic(TextSize(typical_tokens(cut.periods), vocabulary))
    values |= {name: value for name, value in automatic.items() if values[name] is None}
    settings = {setting.key: values[setting.key] for setting in (*KINDS[key].settings, STRADDLING)}
    notes = list(cut.notes) + (_tree_notes(corpus, cut.periods, key) if KINDS[key].needs_trees else [])
    if unused := [name for name in given if name not in settings]:
        notes.append(f"Not used by {key}, and ignored: {', '.join(unused)}.")
    estimates = _estimate(corpus, KINDS[key], cut.periods, settings)
    return TrainingPlan(KINDS[key], reason, spec, where, cut.periods, settings, notes, *estimates)


def _tree_notes(corpus: Corpus, periods: Sequence[Period], key: str) -> list[str]:
    if fault := missing_trees(corpus, periods):
        raise WordtideError(f"{key} is one of the syntactic models. {fault}")
    documents = [n for period in periods for n in period.documents]
    bare = sum(corpus.documents[n].tokens for n in documents if not tokens_in_trees(corpus, [n]))
    share = bare / sum(period.tokens for period in periods)
    return [f"{share:.0%} of the text is in documents without trees, which this model cannot learn from."] * (
        share > 0.01
    )


def _estimate(
    corpus: Corpus, kind: ModelKind, periods: Sequence[Period], settings: Values
) -> tuple[float, float, float]:
    """Each period is taken for a sample of the corpus, so that nothing has to be counted."""
    counts, everything = corpus.lexicon.counts, sum(document.tokens for document in corpus.documents)

    def load(tokens: int) -> Load:
        expected = counts * (tokens / everything)
        return Load(expected[expected >= settings["min_count"]])

    shared = kind.shared_cost(load(sum(period.tokens for period in periods)), settings)
    costs = [kind.cost(load(period.tokens), settings) for period in periods]
    cores = min(settings["threads"] or available_cores(), len(periods) if periods[1:] else kind.cores_for_one_space)
    seconds = shared.seconds + sum(cost.seconds for cost in costs) / cores
    at_once = sum(sorted((cost.memory for cost in costs), reverse=True)[:cores])
    memory = _START.memory + max(shared.memory, at_once) + 8 * len(counts) * len(periods)
    return _START.seconds + seconds, memory, min(shared.seconds / max(seconds, 1e-9), 0.75)


def train_model(folder: Path, corpus: Corpus, plan: TrainingPlan, progress: Progress) -> None:
    preparing, training = progress.split(plan.preparation_share, 1 - plan.preparation_share)
    preparing.update(0, "Getting ready")
    text = TrainingText(corpus, plan.periods, plan.settings["min_count"])
    for library in plan.kind.libraries(plan.settings):
        import_module(library)  # not on several threads at once
    with repeatable_arithmetic():
        train_period = plan.kind.prepare(text, plan.settings, preparing)
    preparing.update(1)

    def task(index: int, progress: Progress) -> None:
        place = f" {plan.periods[index].name} ({index + 1} of {len(plan.periods)})" * (len(plan.periods) > 1)
        progress.update(0, f"Training{place}")
        train_period(index, task_seed(plan.settings["seed"], index), progress).save(space_folder(folder, index))
        progress.update(1)

    run_tasks(task, [period.tokens for period in plan.periods], plan.settings["threads"], training)
    save_description(folder, plan.periods, plan.kind.same_axes(plan.settings))
