"""The Train wizard."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from wordtide import Project, StoredCorpus
from wordtide.errors import counted
from wordtide.models.kinds import KINDS, recommend
from wordtide.models.training import MODEL_SETTINGS, TrainingPlan, plan_training
from wordtide.project.naming import default_model_name
from wordtide.settings import Values
from wordtide_app.jobs import Job, project_job
from wordtide_app.widgets.basics import column, duration
from wordtide_app.widgets.form import SettingsForm, form_layout
from wordtide_app.wizards.base import Choices, Step, Wizard
from wordtide_app.wizards.periods_step import PeriodsStep


class ModelStep(Step):
    title = "How should Wordtide learn the words' company?"

    def __init__(self, project: Project, periods: PeriodsStep) -> None:
        super().__init__()
        self._project, self._periods = project, periods
        self.seconds = 0.0
        self.kinds, self.form, self.name = Choices(KINDS), SettingsForm(MODEL_SETTINGS), QLineEdit()
        for signal in (self.kinds.changed, self.form.changed, self.name.textChanged):
            signal.connect(self.refresh)
        naming = form_layout()
        naming.addRow("Name", self.name)
        self.setLayout(column(self.kinds, naming, self.form, None))

    def settings(self) -> Values:
        return self._periods.form.values() | self.form.values()

    def question(self) -> Callable[[], Any]:
        recommended, reason = recommend(self._periods.periods)
        self.kinds.automatic.setText(f"{KINDS[recommended].label}. {reason}")
        kind = KINDS.get(self.kinds.chosen(), KINDS[recommended])
        self.form.offer_only(kind.settings)
        corpus, spec, settings, name = (self._periods.corpus, self._periods.spec, self.settings(), self.name.text())
        project, default = (self._project, default_model_name(kind.key, len(self._periods.periods)))
        return partial(
            _plan,
            project,
            corpus,
            kind.key,
            spec,
            self._periods.subcorpus.where,
            settings,
            name.strip() or None,
            default,
        )

    def show_preview(self, answer: tuple[TrainingPlan, str]) -> None:
        plan, name = answer
        self.seconds = plan.seconds
        self.name.setPlaceholderText(name)
        size = f"{counted(sum(p.tokens for p in plan.periods), 'word')} in {counted(len(plan.periods), 'period')}"
        self.notice.say(f"Training on {size} will take {duration(plan.seconds)}.", "info")


def _plan(
    project: Project,
    corpus: StoredCorpus,
    kind: str,
    spec: str | None,
    where: dict[str, list[str]],
    settings: Values,
    name: str | None,
    default: str,
) -> tuple[TrainingPlan, str]:
    return plan_training(corpus.data, kind, spec, where, settings), project.free_name(name, default)


class TrainingWizard(Wizard):
    manual_page = "training"

    def __init__(self, parent: QWidget, project: Project, corpus: StoredCorpus | None) -> None:
        self._project = project
        self.periods = PeriodsStep(project.corpora(), corpus)
        self.model = ModelStep(project, self.periods)
        super().__init__(parent, "Train a model", "Train", [self.periods, self.model])

    def job(self) -> Job:
        return project_job(
            "New model",
            self._project.path,
            self.model.seconds,
            Project.train,
            kind=self.model.kinds.chosen(),
            name=self.model.name.text().strip() or None,
            corpus=self.periods.corpus.name,
            periods=self.periods.spec,
            where=self.periods.subcorpus.where,
            settings=self.model.settings(),
        )
