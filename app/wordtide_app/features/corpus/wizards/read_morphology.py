"""The wizard that reads an older corpus's files again for their morphology."""

from PySide6.QtWidgets import QWidget

from wordtide import Project, StoredCorpus
from wordtide_app.jobs import Job, revision_job
from wordtide_app.wizards.base import PreviewTask, Wizard
from wordtide_app.wizards.paths_step import PathsStep


class _OriginalFilesStep(PathsStep):
    title = "Where are its files?"

    def __init__(self, corpus: StoredCorpus) -> None:
        name = corpus.revisions()[0].recipe["inputs"]["texts"]["name"]
        advice = (
            f"Choose the files from which this corpus was imported, such as “{name}”. Only their morphology is taken. "
            "Your dates, word rules, labels, notes and results all stay."
        )
        super().__init__([], "texts", advice)

    def preview_task(self) -> PreviewTask:
        paths = list(self.paths)
        return lambda: paths or None

    def show_preview(self, answer: object) -> None:
        """There is nothing to show before the files are read."""


class ReadMorphologyWizard(Wizard):
    """Gives a corpus the morphology of its files, as a new revision."""

    manual_page = "grammar"

    def __init__(self, parent: QWidget, project: Project, corpus: StoredCorpus) -> None:
        self._project = project
        self._corpus = corpus
        self.files = _OriginalFilesStep(corpus)
        super().__init__(parent, f"Read the files of “{corpus.name}” again", "Read them", [self.files])

    def job(self) -> Job:
        title = "Reading the morphology"
        return revision_job(title, self._project.path, self._corpus, Project.read_morphology, paths=self.files.paths)
