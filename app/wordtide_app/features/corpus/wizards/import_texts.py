"""The wizard that imports texts, and its last step."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from wordtide import Progress, Project, StoredRanking, WordtideError
from wordtide.corpus.importing.batches import estimate_import_seconds
from wordtide.corpus.importing.plan import ImportPlan
from wordtide.corpus.store.documents import span_of
from wordtide.corpus.words.languages import languages
from wordtide.project.naming import name_from_paths
from wordtide.project.result import Result
from wordtide.results.corpus.lemmas.treebanks import list_treebanks
from wordtide.wording import plural
from wordtide_app.features.corpus.wizards.dates_step import DatesStep
from wordtide_app.features.corpus.wizards.files_step import FilesStep
from wordtide_app.features.corpus.wizards.words_step import WordsStep
from wordtide_app.formatting import format_duration
from wordtide_app.jobs import Job, project_job
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import label
from wordtide_app.widgets.layouts import column
from wordtide_app.wizards.base import PreviewTask, Step, Wizard
from wordtide_app.wizards.destination import Destination


class NameStep(Step):
    """The corpus's name and the project's place, above a recap of the earlier steps."""

    title = "What shall it be called?"

    def __init__(self, project: Project | None, files: FilesStep, dates: DatesStep, words: WordsStep) -> None:
        super().__init__()
        self._files = files
        self._dates = dates
        self._words = words
        self.destination = Destination(project)
        self.recap = label()
        self.refresh_on(self.destination.changed)
        self.setLayout(
            column(self.destination, label("What will be imported", "heading"), self.recap, None, spacing=MARGIN)
        )

    def recap_lines(self) -> list[str]:
        """Return what the earlier steps decided, in a few phrases."""
        plan = self._dates.plan
        assert plan is not None
        request = self._words.request()
        rules = request.word_choices().rules()
        span = span_of(plan.documents)
        undated = sum(document.years is None for document in plan.documents)
        by_lemma = rules.lemmatise or (rules.given_lemmas and any(file.lemmatised for file in plan.files))
        lemmas = "inflected forms counted as one word" if by_lemma else "every form counted as a word of its own"
        if treebank := self._words.options.chosen_treebank():
            lemmas = f"lemmas learnt from “{treebank.name}”"
        return [
            plural(len(plan.documents), "document") + (f", from {span}" if span else ""),
            f"{undated:,} of them without a date" if undated else "all of them dated",
            f"read as {languages()[request.language].name}" if request.language else "read as no particular language",
            lemmas,
            f"{plural(len(rules.stopwords), 'stop word')} left out" if rules.stopwords else "no stop list",
        ]

    def preview_task(self) -> PreviewTask:
        assert self._dates.plan is not None
        check_destination = self.destination.propose(name_from_paths(self._files.paths))
        self.recap.setText("\n".join(f"•  {line}" for line in self.recap_lines()))
        return partial(_preview, check_destination, self._dates.plan)

    def show_preview(self, answer: tuple[int, float]) -> None:
        file_count, self.seconds = answer
        self.show_summary(f"Reading {plural(file_count, 'file')} will take {format_duration(self.seconds)}.")


def _preview(check_destination: Callable[[], object], plan: ImportPlan) -> tuple[int, float]:
    check_destination()
    return len(plan.files), estimate_import_seconds(plan)


def _import_and_rank(project: Project, *, progress: Progress, **arguments: Any) -> Result:
    """Import texts, and return their default ranking, or the corpus if they cannot be ranked."""
    importing, ranking = progress.split(1, 1)
    corpus = project.import_texts(progress=importing, **arguments)
    try:
        return project.rank(corpus=corpus, progress=ranking)
    except WordtideError:
        return corpus


class ImportWizard(Wizard):
    """Imports texts as a new corpus. If its steps are skipped, it goes on to rank the words."""

    manual_page = "importing"

    def __init__(self, parent: QWidget, project: Project | None, paths: Sequence[Path]) -> None:
        self.files = FilesStep(paths)
        self.dates = DatesStep(self.files)
        self.words = WordsStep(self.files, self.dates, list_treebanks(project) if project else [])
        self.naming = NameStep(project, self.files, self.dates, self.words)
        steps = [self.files, self.dates, self.words, self.naming]
        super().__init__(parent, "Import texts", "Import", steps, skip_verb="Import and find changes")

    def completion_notice(self, result: Result) -> tuple[str, str]:
        if isinstance(result, StoredRanking):
            return f"Imported {'; '.join(self.naming.recap_lines())}.", "info"
        if self.is_skipping:
            return "The texts are in, but their words could not be ranked. Find changes says why.", "caution"
        return "The texts are in. Next, press Find changes on their page, to see which words changed.", "info"

    def release(self) -> None:
        self.files.discard_unpacked()

    def job(self) -> Job:
        request = self.words.request()
        return project_job(
            "New corpus",
            self.naming.destination.project_path(),
            2 * self.naming.seconds if self.is_skipping else self.naming.seconds,
            _import_and_rank if self.is_skipping else Project.import_texts,
            paths=request.paths,
            name=self.naming.destination.result_name(),
            metadata=request.metadata,
            language=request.language,
            stopwords=request.stopwords,
            phrases=request.phrases,
            treebank=self.words.options.treebank.currentData(),
            settings=request.given,
        )
