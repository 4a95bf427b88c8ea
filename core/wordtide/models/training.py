"""Planning and training a model: one independent task for each period."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import STRADDLING, Period, cut_periods, typical_tokens
from wordtide.models.base import ModelKind, TextSize
from wordtide.models.kinds import KINDS, recommend
from wordtide.models.model import save_description, space_folder
from wordtide.models.text import TrainingText
from wordtide.progress import Progress
from wordtide.settings import Values, resolve, unknown
from wordtide.tasks import available_cores, repeatable_arithmetic, run_tasks, task_seed

MODEL_SETTINGS = tuple(
    {setting.key: setting for kind in reversed(KINDS.values()) for setting in kind.settings}.values()
)
_START_SECONDS = 3


@dataclass(frozen=True)
class TrainingPlan:
    kind: ModelKind
    reason: str
    """Why `auto` chose that kind; empty if the user did."""
    periods: list[Period]
    settings: Values
    notes: list[str]

    @property
    def seconds(self) -> float:
        total = self.kind.seconds(sum(period.tokens for period in self.periods), self.settings)
        cores = min(self.settings["threads"] or available_cores(), len(self.periods))
        serial = self.kind.preparation_share
        return _START_SECONDS + total * (serial + (1 - serial) / cores)


def plan_training(
    corpus: Corpus, kind: str, spec: str | None, where: Mapping[str, str | Sequence[str]], given: Values
) -> TrainingPlan:
    key, reason = kind.strip().lower(), ""
    if key != "auto" and key not in KINDS:
        raise unknown("kind of model", kind, ["auto", *KINDS])
    values = resolve((*MODEL_SETTINGS, STRADDLING), given)
    cut = cut_periods(corpus, corpus.select(where), spec, values["straddling"])
    if key == "auto":
        key, reason = recommend(cut.periods)
    vocabulary = max(int(np.count_nonzero(corpus.lexicon.counts >= values["min_count"])), 1)
    automatic = KINDS[key].automatic(TextSize(typical_tokens(cut.periods), vocabulary))
    values |= {name: value for name, value in automatic.items() if values[name] is None}
    settings = {setting.key: values[setting.key] for setting in (*KINDS[key].settings, STRADDLING)}
    notes = list(cut.notes)
    if unused := [name for name in given if name not in settings]:
        notes.append(f"Not used by {key}, and ignored: {', '.join(unused)}.")
    return TrainingPlan(KINDS[key], reason, cut.periods, settings, notes)


def train_model(folder: Path, corpus: Corpus, plan: TrainingPlan, progress: Progress) -> None:
    share = plan.kind.preparation_share
    preparing, training = progress.split(share, 1 - share)
    preparing.update(0, "Getting ready")
    text = TrainingText(corpus, plan.periods, plan.settings["min_count"])
    with repeatable_arithmetic():
        train_period = plan.kind.prepare(text, plan.settings, preparing)
    preparing.update(1)

    def task(index: int, progress: Progress) -> None:
        progress.update(0, f"Training {plan.periods[index].name} ({index + 1} of {len(plan.periods)})")
        train_period(index, task_seed(plan.settings["seed"], index), progress).save(space_folder(folder, index))
        progress.update(1)

    run_tasks(task, [period.tokens for period in plan.periods], plan.settings["threads"], training)
    save_description(folder, plan.periods, plan.kind.same_axes(plan.settings))
