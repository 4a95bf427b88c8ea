"""The wizard that starts an annotation campaign."""

import re
from collections import Counter
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QRadioButton, QSizePolicy, QWidget

from wordtide import Project, StoredCampaign, StoredComparison, StoredModel, StoredRanking, WordtideError
from wordtide.annotation.designs import CAMPAIGN_SETTINGS
from wordtide.annotation.tasks import DUREL, PROPOSE, RATE, SENSE, TASKS, Design
from wordtide.project.result import Result
from wordtide.results.campaign.operations import DEFAULT_NAMES
from wordtide.results.campaign.plans import CampaignInputs, plan_campaign
from wordtide.results.lineage import lineage
from wordtide.wording import join_few, plural
from wordtide_app.formatting import format_duration
from wordtide_app.jobs import Job, project_job
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import label, result_dropdown
from wordtide_app.widgets.form import SettingsForm
from wordtide_app.widgets.layouts import column, row, with_stretch
from wordtide_app.widgets.tick_list import TickList
from wordtide_app.wizards.base import NameField, PreviewTask, Step, Wizard, labelled_fields

_WORDS_HEADINGS = {
    PROPOSE: "Seed words",
    RATE: "More seed words",
    DUREL: "Words of your own choice",
    SENSE: "The word whose senses you have defined",
}


def _likeliest_task(current: Result | None) -> str:
    """Return the task that follows most naturally from the result on show."""
    if isinstance(current, StoredComparison) or (isinstance(current, StoredCampaign) and current.task == PROPOSE):
        return RATE
    return DUREL if isinstance(current, StoredRanking) else PROPOSE


class TaskStep(Step):
    """The choice of what annotators will do."""

    title = "What should people judge?"

    def __init__(self, project: Project, current: Result | None) -> None:
        super().__init__()
        self._has_ranking = any(each.corpus for each in project.rankings())
        self.buttons = {key: QRadioButton(task.label) for key, task in TASKS.items()}
        layout = column(spacing=SMALL)
        for key, button in self.buttons.items():
            button.clicked.connect(self.refresh)
            layout.addWidget(button)
            layout.addWidget(label(TASKS[key].description, "quiet"))
            layout.addSpacing(MARGIN)
        self.buttons[_likeliest_task(current)].setChecked(True)
        advice = "You can annotate yourself, and send the campaign to colleagues. The answers become a benchmark."
        self.setLayout(column(layout, label(advice), None))

    @property
    def task(self) -> str:
        return next(key for key, button in self.buttons.items() if button.isChecked())

    def preview_task(self) -> PreviewTask:
        return partial(_check_task, self.task, self._has_ranking)


def _check_task(task: str, has_ranking: bool) -> str:
    if task == DUREL and not has_ranking:
        raise WordtideError("Passages are compared for the words of a ranking. Find changes in a corpus first.")
    return task


class ItemsStep(Step):
    """Where the items come from, and what annotators are told."""

    title = "Which items?"

    def __init__(self, project: Project, tasks: TaskStep, current: Result | None) -> None:
        super().__init__()
        self.project = project
        self._tasks = tasks
        self._shown_task = ""
        parents = lineage(current)
        proposals = [each for each in project.campaigns() if each.task == PROPOSE]
        comparisons = [each for each in project.comparisons() if each.model.corpus or each is current]
        self.corpus = result_dropdown("Corpus", project.corpora(), parents.corpus)
        self.ranking = result_dropdown("Ranking", [r for r in project.rankings() if r.corpus], parents.ranking)
        self.proposals = result_dropdown("Proposed pairs from", proposals, current, "None")
        self.comparison = result_dropdown("Unjudged neighbours from", comparisons, current, "None")
        self.models: TickList[StoredModel] = TickList("Add the seeds' neighbours in", project.models(), [])
        self.words = QPlainTextEdit()
        self.instructions = QPlainTextEdit()
        self.name = NameField()
        self.words.setPlaceholderText("One on a line, or with commas between. Accents may be left out.")
        for box, name in ((self.words, "Words"), (self.instructions, "Instructions")):
            box.setAccessibleName(name)
            box.setTabChangesFocus(True)
        for part in (self.words, self.instructions, self.models):  # they share the room that there is
            part.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._words_title = label(role="heading")
        self._tasks_of_box = {
            self.corpus: (PROPOSE, SENSE),
            self.proposals: (RATE,),
            self.comparison: (RATE,),
            self.ranking: (DUREL,),
        }
        self._form = labelled_fields({box.accessibleName(): box for box in self._tasks_of_box})
        self.refresh_on(*(box.activated for box in self._tasks_of_box))
        self.settings = {task: SettingsForm(declared) for task, declared in CAMPAIGN_SETTINGS.items()}
        forms = self.settings.values()
        self.refresh_on(self.words.textChanged, self.name.textChanged, self.models.changed)
        self.refresh_on(*(form.changed for form in forms))
        naming = labelled_fields({"Name": self.name})
        left = with_stretch(column(self._form, self._words_title, self.words, self.models), 0, 0, 2, 3)
        right = column(
            *forms, label("What annotators are told", "heading"), self.instructions, naming, grow=self.instructions
        )
        self.setLayout(with_stretch(row(left, right, spacing=MARGIN), 1, 1))

    def inputs(self) -> CampaignInputs:
        """Return the words and the results from which the items are drawn."""
        task = self._tasks.task
        words = [word.strip() for word in re.split(r"[\n,;\t]", self.words.toPlainText()) if word.strip()]
        if task != RATE:
            ranking = self.ranking.currentData() if task == DUREL else None
            return CampaignInputs(words, self.corpus.currentData(), ranking=ranking)
        proposals = self.proposals.currentData()
        corpus = proposals.corpus if proposals else self.corpus.currentData()
        return CampaignInputs(words, corpus, self.models.ticked(), proposals, self.comparison.currentData())

    def arguments(self) -> dict[str, Any]:
        """Return the task, the name and the settings, as `Project.start_campaign` takes them."""
        task = self._tasks.task
        return {"task": task, "name": self.name.typed(), "settings": self.settings[task].values()}

    def preview_task(self) -> PreviewTask:
        if (task := self._tasks.task) != self._shown_task:
            self._shown_task = task
            self._words_title.setText(_WORDS_HEADINGS[task])
            self.instructions.setPlainText(TASKS[task].instructions)
            self.models.setVisible(task == RATE)
            for box, tasks in self._tasks_of_box.items():
                has_results = any(box.itemData(index) is not None for index in range(box.count()))
                self._form.setRowVisible(box, task in tasks and has_results)
            for form_task, form in self.settings.items():
                form.setVisible(form_task == task)
        return partial(_preview, self.project, self.inputs(), **self.arguments())

    def show_preview(self, answer: tuple[Design, str] | None) -> None:
        if answer is None:
            advice = {RATE: "Type some seed words, and tick a model.", SENSE: "Type the word."}
            self.notice.say(advice.get(self._tasks.task, "Type some seed words."), "info")
            return
        design, name = answer
        task = TASKS[design.kind]
        words = sorted({item.word for item in design.items})
        self.name.setPlaceholderText(name)
        lines = [
            f"{plural(len(design.items), task.noun)}, "
            f"{format_duration(task.seconds * len(design.items))} for each person. "
            f"Words: {join_few(words, 15)}."
        ]
        origins = Counter(origin for item in design.items for origin in item.origin.split("; ") if origin)
        if origins and design.kind != SENSE:
            lines.append(f"From: {join_few(f'{origin} ({count:,})' for origin, count in origins.most_common())}.")
        self.show_summary(" ".join(lines), warnings=design.notes)


def _preview(
    project: Project, inputs: CampaignInputs, task: str, name: str | None, settings: dict[str, Any]
) -> tuple[Design, str] | None:
    has_words = inputs.words and (inputs.models or task != RATE)
    if not (has_words or inputs.proposals or inputs.comparison or inputs.ranking):
        return None
    return plan_campaign(task, inputs, settings, salt="").design, project.free_name(name, DEFAULT_NAMES[task])


class CampaignWizard(Wizard):
    """Starts an annotation campaign."""

    manual_page = "annotating"

    def __init__(self, parent: QWidget, project: Project, current: Result | None) -> None:
        self.tasks = TaskStep(project, current)
        self.items = ItemsStep(project, self.tasks, current)
        super().__init__(parent, "Start an annotation campaign", "Start", [self.tasks, self.items], width=980)

    def job(self) -> Job:
        step = self.items
        inputs = step.inputs()
        names = {key: value.name for key, value in vars(inputs).items() if isinstance(value, Result)}
        return project_job(
            "Preparing the campaign",
            step.project.path,
            5,
            Project.start_campaign,
            words=inputs.words,
            models=[model.name for model in inputs.models],
            instructions=step.instructions.toPlainText().strip(),
            **names,
            **step.arguments(),
        )
