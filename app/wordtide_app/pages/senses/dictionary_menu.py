"""The Dictionary menu of a word's senses."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from wordtide import Project, StoredCorpus
from wordtide.results.dictionary.operations import take_entry_with_lemmas
from wordtide.senses.entry_senses import LocatedEntry
from wordtide_app.jobs import project_job, revision_job
from wordtide_app.pages.senses.commands import SenseCommands
from wordtide_app.pages.senses.entry_dialog import PASTE, TAKE, LookUpDialog, PasteDialog
from wordtide_app.pages.senses.gaps_dialog import GAPS, GapsDialog
from wordtide_app.pages.senses.quotations import QUOTATIONS, QuotationsDialog
from wordtide_app.pages.senses.state import SensesState
from wordtide_app.widgets.controls import menu_button
from wordtide_app.widgets.dialogs import ask_files

_BYTES_IMPORTED_PER_SECOND = 4_000_000


class DictionaryMenu(SenseCommands):
    """The menu's button and its commands."""

    def __init__(
        self, parent: QWidget, project: Project, corpus: StoredCorpus, state: Callable[[], SensesState]
    ) -> None:
        super().__init__(parent, project, corpus)
        self._state = state
        entries: dict[str, Callable[[], object]] = {
            f"{TAKE}…": self._look_up,
            f"{PASTE}…": lambda: self._offer(PasteDialog(parent, state().senses)),
            f"{QUOTATIONS}…": lambda: self._open(QuotationsDialog(parent, corpus, state().senses)),
            f"{GAPS}…": lambda: self._open(GapsDialog(parent, corpus, state().senses)),
        }
        self.menu_button = menu_button("Dictionary  ▾", entries)
        self.menu_button.menu().aboutToShow.connect(self._enable_entries)

    def _enable_entries(self) -> None:
        *_, quotations, gaps = self.menu_button.menu().actions()
        quotations.setEnabled(bool(self._state().shares.predictions.inventory.quotations))
        gaps.setEnabled(not self._state().are_suggested)

    def _look_up(self) -> None:
        self._offer(LookUpDialog(self._parent, self._state().senses, self._project.dictionaries(), self._import))

    def _import(self) -> None:
        if paths := ask_files(self._parent, "Choose the dictionary's files"):
            seconds = 2 + sum(each.stat().st_size for each in paths) / _BYTES_IMPORTED_PER_SECOND
            path = self._project.path
            self.run.emit(
                project_job("Importing the dictionary", path, seconds, Project.import_dictionary, paths=paths)
            )

    def _offer(self, dialog: LookUpDialog | PasteDialog) -> None:
        self.dialog: Any = dialog
        dialog.taken.connect(lambda text: self.message.emit(text, "info"))
        dialog.accepted.connect(self.changed)
        dialog.corrections_wanted.connect(self._correct_and_take)
        dialog.open()

    def _correct_and_take(self, entry: LocatedEntry, dictionary: str) -> None:
        arguments = {"word": self._state().senses.word, "entry": entry, "dictionary": dictionary}
        path = self._project.path
        self.run.emit(revision_job("Correcting lemmas", path, self._corpus, take_entry_with_lemmas, **arguments))

    def _open(self, dialog: QuotationsDialog | GapsDialog) -> None:
        self.dialog = dialog
        dialog.changed.connect(self.changed)
        dialog.open()
