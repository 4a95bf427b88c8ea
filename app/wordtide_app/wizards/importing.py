"""The Import wizard, and its last step: the corpus's name and the project's place."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from wordtide import Project
from wordtide.corpus.documents import span_of
from wordtide.corpus.import_plan import ImportPlan
from wordtide.corpus.import_settings import ImportRequest
from wordtide.corpus.importing import estimate_import_seconds
from wordtide.errors import counted
from wordtide.project.folder import check_room_for_project
from wordtide.project.project import default_corpus_name, first_free_name
from wordtide_app.jobs import Job, project_job
from wordtide_app.preferences import projects_folder
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import button, column, duration, label, row
from wordtide_app.widgets.dialogs import ask_folder, file_name
from wordtide_app.widgets.form import form_layout
from wordtide_app.wizards.base import Step, Wizard
from wordtide_app.wizards.import_steps import DatesStep, FilesStep, WordsStep


class NameStep(Step):
    title = "What shall it be called?"

    def __init__(self, project: Project | None, files: FilesStep, dates: DatesStep, words: WordsStep) -> None:
        super().__init__()
        self._project, self._files, self._dates, self._words = project, files, dates, words
        self._home = projects_folder()
        self.seconds = 0.0
        self.name = QLineEdit()
        self.name.textChanged.connect(self.refresh)
        self.place, self.recap = label(), label()
        self.place_button = button("Change…", self._choose_home)
        form = form_layout()
        form.addRow("Name", self.name)
        if project is None:
            form.addRow("The project is kept in", row(self.place, self.place_button, grow=self.place))
        self.setLayout(column(form, label("What will be imported", "heading"), self.recap, None, spacing=MARGIN))

    def corpus_name(self) -> str:
        return self.name.text().strip() or self.name.placeholderText()

    def project_path(self) -> Path:
        return self._project.path if self._project else self._home / file_name(self.corpus_name())

    def _choose_home(self) -> None:
        self._home = ask_folder(self, "Keep the project in") or self._home
        self.refresh()

    def question(self) -> Callable[[], Any]:
        default = default_corpus_name(self._files.paths)
        if self._project:
            default = self._project.free_name(None, default)
        else:
            default = first_free_name(default, lambda name: (self._home / file_name(name)).exists())
        self.name.setPlaceholderText(default)
        self.place.setText(str(self.project_path()))
        assert self._dates.plan is not None
        self.recap.setText(_recap(self._dates.plan, self._words.request()))
        return partial(_check, self._project, self.project_path(), self.corpus_name(), self._dates.plan)

    def show_preview(self, answer: tuple[int, float]) -> None:
        files, self.seconds = answer
        self.notice.say(f"Reading {counted(files, 'file')} will take {duration(self.seconds)}.", "info")


def _recap(plan: ImportPlan, request: ImportRequest) -> str:
    rules, span = request.word_rules(), span_of(plan.documents)
    undated = sum(document.years is None for document in plan.documents)
    lines = [
        counted(len(plan.documents), "document") + (f", from {span}" if span else ""),
        f"{undated:,} of them without a date" if undated else "all of them dated",
        "inflected forms counted as one word" if rules.lemmatise else "every form counted as a word of its own",
        f"{counted(len(rules.stopwords), 'stop word')} left out" if rules.stopwords else "no word left out",
    ]
    return "\n".join(f"•  {line}" for line in lines)


def _check(project: Project | None, path: Path, name: str, plan: ImportPlan) -> tuple[int, float]:
    if project:
        project.free_name(name)
    else:
        check_room_for_project(path)
    return len(plan.files), estimate_import_seconds(plan)


class ImportWizard(Wizard):
    manual_page = "importing"

    def __init__(self, parent: QWidget, project: Project | None, paths: Sequence[Path]) -> None:
        self.files = FilesStep(paths)
        self.dates = DatesStep(self.files)
        self.words = WordsStep(self.dates)
        self.naming = NameStep(project, self.files, self.dates, self.words)
        super().__init__(parent, "Import texts", "Import", [self.files, self.dates, self.words, self.naming])

    def job(self) -> Job:
        request = self.words.request()
        return project_job(
            "New corpus",
            self.naming.project_path(),
            self.naming.seconds,
            Project.import_texts,
            paths=request.paths,
            name=self.naming.corpus_name(),
            metadata=request.metadata,
            language=request.language,
            stopwords=request.stopwords,
            settings=request.given,
        )
