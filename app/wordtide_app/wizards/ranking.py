"""The Find changes wizard."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from wordtide import Project, StoredModel
from wordtide.change.plan import ALL_RANKING_SETTINGS, METHODS, RANKING_SETTINGS, RankingPlan, plan_ranking, recommend
from wordtide.errors import counted
from wordtide.project.project import default_ranking_name
from wordtide.settings import Values
from wordtide_app.jobs import Job, project_job
from wordtide_app.widgets.basics import column, duration
from wordtide_app.widgets.form import SettingsForm, form_layout
from wordtide_app.wizards.base import Choices, Step, Wizard


class MethodStep(Step):
    title = "How should change be measured?"

    def __init__(self, project: Project, preferred: StoredModel | None) -> None:
        super().__init__()
        self._project, self._models = project, project.models()
        self.seconds = 0.0
        self.model_box = QComboBox()
        self.model_box.addItems([model.name for model in self._models])
        self.model_box.setCurrentText((preferred or self._models[-1]).name)
        self.methods, self.form, self.name = Choices(METHODS), SettingsForm(ALL_RANKING_SETTINGS), QLineEdit()
        changes = (self.model_box.currentIndexChanged, self.methods.changed, self.form.changed, self.name.textChanged)
        for signal in changes:
            signal.connect(self.refresh)
        source, naming = form_layout(), form_layout()
        source.addRow("Model", self.model_box)
        naming.addRow("Name", self.name)
        self.setLayout(column(source, self.methods, naming, self.form, None))

    def question(self) -> Callable[[], Any]:
        recommended, reason = recommend()
        self.methods.automatic.setText(f"{reason} Each word is set against words of like frequency.")
        method = METHODS.get(self.methods.chosen(), METHODS[recommended])
        self.form.offer_only((*RANKING_SETTINGS, *method.settings))
        model = self._models[self.model_box.currentIndex()]
        return partial(
            _plan, self._project, model, self.methods.chosen(), self.form.values(), self.name.text().strip() or None
        )

    def show_preview(self, answer: tuple[RankingPlan, str]) -> None:
        plan, name = answer
        self.seconds = plan.seconds
        self.name.setPlaceholderText(name)
        settings, everywhere = plan.settings, int(plan.present.all(axis=1).sum())
        summary = (
            f"{counted(len(plan.words), 'word')} will be ranked: those with {counted(settings['min_count'], 'use')} or "
            f"more in at least {settings['min_periods']} periods. {everywhere:,} of them have every period; the "
            f"others are judged on those they have. It will take {duration(plan.seconds)}."
        )
        self.notice.say([summary, *plan.notes], "caution" if plan.notes else "info")


def _plan(
    project: Project, model: StoredModel, method: str, settings: Values, name: str | None
) -> tuple[RankingPlan, str]:
    plan = plan_ranking(model.data, method, settings)
    return plan, project.free_name(name, default_ranking_name(plan.method.key))


class RankingWizard(Wizard):
    manual_page = "results"

    def __init__(self, parent: QWidget, project: Project, model: StoredModel | None) -> None:
        self._project = project
        self.method = MethodStep(project, model)
        super().__init__(parent, "Find changes", "Find changes", [self.method])
        self.resize(760, 520)

    def job(self) -> Job:
        return project_job(
            "New ranking",
            self._project.path,
            self.method.seconds,
            Project.rank,
            method=self.method.methods.chosen(),
            name=self.method.name.text().strip() or None,
            model=self.method.model_box.currentText(),
            settings=self.method.form.values(),
        )
