"""The Find changes wizard."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from wordtide import Project, StoredModel
from wordtide.change.surface import (
    ALL_RANKING_SETTINGS,
    PRESET,
    RANKING_SETTINGS,
    TEXT_SETTINGS,
    RankingPlan,
    find_method,
    finished_trials,
    what_is_shuffled,
)
from wordtide.errors import counted
from wordtide.results.surface import default_ranking_names, ranking_recipe
from wordtide.settings import Values
from wordtide_app.jobs import Job, project_job
from wordtide_app.widgets.basics import duration
from wordtide_app.wizards.base import Wizard
from wordtide_app.wizards.method_choices import preset_times
from wordtide_app.wizards.method_step import MethodsStep


class _Preview(NamedTuple):
    plan: RankingPlan
    name: str
    times: dict[str, float]
    finished_trials: int


class MethodStep(MethodsStep):
    title = "How should change be measured?"

    def __init__(self, project: Project, preferred: StoredModel | None) -> None:
        super().__init__(project, preferred, ALL_RANKING_SETTINGS, several=False)

    def question(self) -> Callable[[], Any]:
        self.methods.offer_for(self.model.data)
        [chosen] = self.methods.chosen()
        text_settings = TEXT_SETTINGS if self.model.corpus else ()
        self.offer_only((*RANKING_SETTINGS, *text_settings, *find_method(chosen)[0].settings))
        return partial(_preview, self.project, self.model, chosen, self.settings(), self.asked_name())

    def show_preview(self, answer: _Preview) -> None:
        plan = answer.plan
        peers = " Each word is set against words of like frequency." * plan.model.counted
        self.description.setText(plan.reason + peers if plan.reason else plan.method.description)
        self.seconds = plan.seconds
        self.name.setPlaceholderText(answer.name)
        self.preset.show_times(answer.times)
        settings, everywhere = plan.settings, int(plan.present.all(axis=1).sum())
        uses = f"with {counted(settings['min_count'], 'use')} or more " if plan.model.counted else ""
        lines = [
            f"{counted(len(plan.ids), 'word')} will be ranked: those {uses}in at least {settings['min_periods']} "
            f"periods. {everywhere:,} of them have every period; the others are judged on those they have. It will "
            f"take {duration(plan.seconds)}."
        ]
        if plan.units and plan.tests:
            lines.append(f"To tell change from chance, the test shuffles {what_is_shuffled(plan.units.describe())}.")
        if answer.finished_trials:
            lines.append(
                f"The search resumes after its {counted(answer.finished_trials, 'finished trial')}, and will take less."
            )
        self.notice.say([*lines, *plan.notes], "caution" if plan.notes else "info")


def _preview(project: Project, model: StoredModel, method: str, settings: Values, name: str | None) -> _Preview:
    plan = model.plan_ranking(method, settings)
    return _Preview(
        plan,
        project.free_name(name, *default_ranking_names(model, plan, spelled_out=True)),
        preset_times(lambda preset: model.plan_ranking(method, settings | {"preset": preset}).seconds)
        if PRESET in plan.method.settings
        else {},
        finished_trials(project.folder.trial_folder(ranking_recipe(model, plan))),
    )


class RankingWizard(Wizard):
    manual_page = "methods"

    def __init__(self, parent: QWidget, project: Project, model: StoredModel | None) -> None:
        self.method = MethodStep(project, model)
        super().__init__(parent, "Find changes", "Find changes", [self.method], width=1040)

    def job(self) -> Job:
        step = self.method
        return project_job(
            "New ranking",
            step.project.path,
            step.seconds,
            Project.rank,
            method=step.methods.chosen()[0],
            name=step.asked_name() or step.name.placeholderText(),
            model=step.model.name,
            settings=step.settings(),
        )
