"""The wizard that scores rankings against words known to have changed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from wordtide import Project, StoredRanking
from wordtide.benchmarks.evaluation import EvaluationPlan, plan_evaluation
from wordtide.benchmarks.sweeps import SWEEPS, applies
from wordtide.project.assessments import entrants, gold_for
from wordtide.project.naming import default_evaluation_name
from wordtide_app.jobs import Job, project_job
from wordtide_app.widgets.basics import button, column, duration, label, row
from wordtide_app.widgets.dialogs import ask_file, ask_folder
from wordtide_app.widgets.form import form_layout
from wordtide_app.wizards.base import Step, Wizard

_ADVICE = (
    "A benchmark is a text file or a spreadsheet with a word on each line: either only words that changed, or each "
    "with a label (1 and 0, or change and static) or a score (higher is more change). For SemEval, choose the "
    "folder that holds binary.txt and graded.txt."
)


class BenchmarkStep(Step):
    title = "Do the rankings find what is known to have changed?"

    def __init__(self, project: Project, preferred: StoredRanking | None) -> None:
        super().__init__()
        self.project, self._rankings = project, project.rankings()
        self.benchmark: Path | None = None
        self.seconds = 0.0
        self.source, self.name, self.list = label(), QLineEdit(), QListWidget()
        self.list.setAccessibleName("Rankings to score")
        for ranking in self._rankings:
            item = QListWidgetItem(f"{ranking.name}   —   {ranking.model.name}", self.list)
            ticked = ranking is (preferred or self._rankings[-1])
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.sweeps = {key: QCheckBox(text) for key, text in SWEEPS.items()}
        for signal in (self.list.itemChanged, self.name.textChanged, *(box.clicked for box in self.sweeps.values())):
            signal.connect(self.refresh)
        kinds = "Lists and tables (*.txt *.csv *.tsv *.xlsx *.xls *.ods);;All files (*)"
        file = button("Choose a file…", lambda: self._use(ask_file(self, "Benchmark", kinds)))
        folder = button("Choose a folder…", lambda: self._use(ask_folder(self, "SemEval's folder")))
        naming = form_layout()
        naming.addRow("Name", self.name)
        self.setLayout(
            column(
                label(_ADVICE),
                row(file, folder, self.source, grow=self.source),
                row(label("Rankings to score", "heading", wrap=False), None, button("Tick all", self._tick_all)),
                self.list,
                label("Also run each method again, and score it", "heading"),
                *self.sweeps.values(),
                naming,
                grow=self.list,
            )
        )

    def rankings(self) -> list[StoredRanking]:
        ticked = (self.list.item(row).checkState() == Qt.CheckState.Checked for row in range(self.list.count()))
        return [ranking for ranking, wanted in zip(self._rankings, ticked, strict=True) if wanted]

    def chosen_sweeps(self) -> list[str]:
        return [key for key, box in self.sweeps.items() if box.isChecked() and box.isEnabled()]

    def _use(self, path: Path | None) -> None:
        self.benchmark = path or self.benchmark
        self.refresh()

    def _tick_all(self) -> None:
        for place in range(self.list.count()):
            self.list.item(place).setCheckState(Qt.CheckState.Checked)

    def question(self) -> Callable[[], Any]:
        rankings = self.rankings()
        for key, box in self.sweeps.items():
            box.setEnabled(any(applies(key, each.recipe["method"]) for each in rankings))
        has_labels = bool(rankings) and rankings[0].model.labels is not None
        otherwise = "The labels that came with the vectors" if has_labels else "No benchmark chosen yet"
        self.source.setText(self.benchmark.name if self.benchmark else otherwise)
        if rankings and not self.benchmark and not has_labels:
            return lambda: None
        return partial(
            _preview, self.project, self.benchmark, rankings, self.chosen_sweeps(), self.name.text().strip() or None
        )

    def show_preview(self, answer: tuple[EvaluationPlan, str] | None) -> None:
        if answer:
            plan, name = answer
            self.seconds = plan.seconds
            self.name.setPlaceholderText(name)
            summary = f"The benchmark has {plan.gold.describe()}. Scoring will take {duration(plan.seconds)}."
            self.notice.say([summary, *plan.notes], "caution" if plan.notes else "info")


def _preview(
    project: Project, benchmark: Path | None, rankings: list[StoredRanking], sweeps: list[str], name: str | None
) -> tuple[EvaluationPlan, str]:
    scored = entrants(rankings)
    plan = plan_evaluation(gold_for(benchmark, rankings[0].model), scored, sweeps)
    return plan, project.free_name(name, default_evaluation_name(benchmark))


class EvaluationWizard(Wizard):
    manual_page = "evaluating"

    def __init__(self, parent: QWidget, project: Project, ranking: StoredRanking | None) -> None:
        self.choice = BenchmarkStep(project, ranking)
        super().__init__(parent, "Score rankings", "Score", [self.choice])

    def job(self) -> Job:
        step = self.choice
        return project_job(
            "Scoring",
            step.project.path,
            step.seconds,
            Project.evaluate,
            benchmark=step.benchmark,
            name=step.name.text().strip() or None,
            ranking=[ranking.name for ranking in step.rankings()],
            by=step.chosen_sweeps(),
        )
