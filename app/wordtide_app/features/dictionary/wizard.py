"""The wizard that imports a dictionary."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from wordtide import Project
from wordtide.results.dictionary.operations import default_name
from wordtide.senses.dictionaries.entries import Entry
from wordtide.senses.dictionaries.readers.files import (
    FORMATS_HELP,
    dictionary_files,
    no_entries_error,
    read_dictionary_file,
)
from wordtide.wording import plural
from wordtide_app.features.dictionary.entry_view import EntryView
from wordtide_app.jobs import Job, project_job
from wordtide_app.widgets.layouts import column
from wordtide_app.wizards.base import NameField, PreviewTask, Step, Wizard, labelled_fields
from wordtide_app.wizards.paths_step import PathsStep

_BYTES_PER_SECOND = 4_000_000
_MAX_PREVIEWED_BYTES = 8_000_000
_EXAMPLE_QUOTATIONS = 25


class DictionaryFilesStep(PathsStep):
    """The dictionary's files."""

    title = "Which dictionary?"

    def __init__(self) -> None:
        advice = f"Choose its files, or the folder that holds them. {FORMATS_HELP} Help says where to get them."
        super().__init__([], "the dictionary", advice)
        self.files: list[Path] = []

    def preview_task(self) -> PreviewTask:
        return partial(dictionary_files, list(self.paths)) if self.paths else lambda: None

    def show_preview(self, answer: list[Path] | None) -> None:
        self.files = answer or []
        if answer:
            self.summary.setText(f"Found {plural(len(answer), 'file')}.")


class DictionaryPreviewStep(Step):
    """One entry as it will be read, and the dictionary's name."""

    title = "Is this how an entry should read?"

    def __init__(self, project: Project, files: DictionaryFilesStep) -> None:
        super().__init__()
        self._project = project
        self._files = files
        self.entry = EntryView()
        self.name = NameField()
        self.refresh_on(self.name.textChanged)
        self._examples: dict[tuple[Path, ...], list[Entry]] = {}
        self.setLayout(column(self.entry, labelled_fields({"Name": self.name}), grow=self.entry))

    def preview_task(self) -> PreviewTask:
        name = default_name(self._files.paths, self._files.files)
        self.name.setPlaceholderText(self._project.free_name(None, name))
        return partial(self._preview, tuple(self._files.files), self.name.typed())

    def _preview(self, files: tuple[Path, ...], name: str | None) -> list[Entry]:
        self._project.free_name(name, "dictionary")
        if name is None or files not in self._examples:  # typing a name does not read the files again
            self._examples[files] = _example(files)
        return self._examples[files]

    def show_preview(self, answer: list[Entry]) -> None:
        if answer:
            self.entry.show_entry(answer[0])
        else:
            self.entry.setPlainText("The files are too large for a preview. You can read the entries after the import.")


def _example(files: Sequence[Path]) -> list[Entry]:
    """Return an entry of moderate length from the smallest file that has any, or none if that file is large."""
    for file in sorted(files, key=lambda each: each.stat().st_size):
        if file.stat().st_size > _MAX_PREVIEWED_BYTES:
            return []
        if entries := read_dictionary_file(file)[0]:
            return [min(entries, key=lambda entry: abs(_count_wordings(entry) - _EXAMPLE_QUOTATIONS))]
    raise no_entries_error(files)


def _count_wordings(entry: Entry) -> int:
    return sum(bool(quotation.wording) for _, quotation in entry.quotations())


class DictionaryWizard(Wizard):
    """Imports a dictionary into the open project."""

    manual_page = "dictionaries"

    def __init__(self, parent: QWidget, project: Project) -> None:
        self._project = project
        self.files = DictionaryFilesStep()
        self.preview = DictionaryPreviewStep(project, self.files)
        super().__init__(parent, "Import a dictionary", "Import", [self.files, self.preview])

    def job(self) -> Job:
        seconds = 2 + sum(file.stat().st_size for file in self.files.files if file.exists()) / _BYTES_PER_SECOND
        arguments = {"paths": list(self.files.paths), "name": self.preview.name.typed()}
        return project_job("New dictionary", self._project.path, seconds, Project.import_dictionary, **arguments)
