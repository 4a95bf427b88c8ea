"""The Import and export menu of a word's senses: tables, colleagues, and a paragraph for a paper."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QInputDialog, QMenu, QPushButton, QWidget

from wordtide import Project, Senses, StoredCampaign, StoredCorpus, Table, WordtideError
from wordtide.annotation.tasks import DUREL, SENSE
from wordtide.annotation.to_senses import is_same_word
from wordtide.corpus.file_io.sheets import TABLE_ENDINGS
from wordtide.senses.inventories.label_history import PERSON
from wordtide.senses.inventories.label_import import LabelImport
from wordtide_app.background import BackgroundTask
from wordtide_app.jobs import project_job
from wordtide_app.pages.senses.commands import SenseCommands
from wordtide_app.pages.senses.label_dialogs import ImportPreview
from wordtide_app.pages.senses.state import SensesState
from wordtide_app.widgets.dialogs import ask_file, ask_save_table
from wordtide_app.widgets.tables.data_table import save_table


def _plan_import(senses: Senses, path: Path) -> tuple[Senses, LabelImport, Table]:
    plan = senses.plan_import(path, made_by=PERSON)
    return senses, plan, senses.changes_table(plan)


class ImportExportMenu(SenseCommands):
    """The menu's button and its commands."""

    def __init__(
        self, parent: QWidget, project: Project, corpus: StoredCorpus, state: Callable[[], SensesState]
    ) -> None:
        super().__init__(parent, project, corpus)
        self._state = state
        self.menu_button = QPushButton("Import and export  ▾", autoDefault=False)
        self.menu = QMenu(self.menu_button)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.menu_button.setMenu(self.menu)
        self._planning = BackgroundTask(self, self._preview)
        self._planning.failed.connect(lambda text: self.message.emit(text, "fault"))

    def _fill_menu(self) -> None:
        senses = self._state().senses
        shares = self._state().shares
        entries: dict[str, Callable[[], object]] = {
            "Export every use with its sense…": partial(
                self._export, f"Senses of {senses.word}", partial(senses.uses, where=shares.partition.where)
            ),
            "Export the shares…": partial(self._export, f"Shares of the senses of {senses.word}", shares.table),
            "Copy a paragraph on the method": self._copy_methods,
            "Import labels from a table…": self._import,
            "Ask colleagues…": self._ask_colleagues,
        }
        for campaign in self._campaigns():
            action = "Take the answers of" if campaign.task == SENSE else "Make senses from the judgments of"
            give_senses = partial(campaign.give_senses, senses)
            entries[f"{action} “{campaign.name}”"] = partial(self._run_in_background, give_senses)
        self.menu.clear()
        for text, command in entries.items():
            self.menu.addAction(text.replace("&", "&&")).triggered.connect(lambda _=False, command=command: command())

    def _campaigns(self) -> list[StoredCampaign]:
        campaigns = []
        for campaign in (each for each in self._project.campaigns() if each.task in (SENSE, DUREL)):
            with suppress(WordtideError):  # its own page says what is damaged
                words = {item.word for item in campaign.judgment_log.file.items.values()}
                if any(is_same_word(word, self._state().senses) for word in words):
                    campaigns.append(campaign)
        return campaigns

    def _run_in_background(self, work: Callable[[], str]) -> None:
        """Run some work and show its message. Each has a look-up of its own, so that none is dropped."""

        def finish(text: str, role: str = "info") -> None:
            self.message.emit(text, role)
            self.changed.emit()
            lookup.deleteLater()

        self.message.emit("Working…", "info")
        lookup = BackgroundTask(self, finish)
        lookup.failed.connect(lambda text: finish(text, "fault"))
        lookup.submit(work)

    def _export(self, name: str, table: Callable[[], Table]) -> None:
        if path := ask_save_table(self._parent, name):
            self._run_in_background(lambda: save_table(table(), path))

    def _copy_methods(self) -> None:
        QApplication.clipboard().setText(paragraph := self._state().shares.methods(self._state().senses.word))
        self.message.emit(f"Copied: {paragraph}", "info")

    def _import(self) -> None:
        patterns = " ".join(f"*{each}" for each in TABLE_ENDINGS)
        kinds = f"Tables with the columns use and sense, or document and sense ({patterns})"
        if path := ask_file(self._parent, "Import labels", kinds):
            self.message.emit("Reading the table…", "info")
            self._planning.submit(partial(_plan_import, self._state().senses, path))

    def _preview(self, planned: tuple[Senses, LabelImport, Table]) -> None:
        senses, plan, changes = planned
        self.message.emit("", "info")
        self.preview = preview = ImportPreview(self._parent, plan, changes)

        def store() -> None:
            replace = preview.replace.isChecked()
            self._run_in_background(lambda: " ".join(senses.apply_import(plan, replace)))

        preview.accepted.connect(store)
        preview.open()

    def _ask_colleagues(self) -> None:
        question = "Colleagues will name the sense of passages that are drawn at random. How many?"
        number, is_accepted = QInputDialog.getInt(self._parent, "Ask colleagues", question, 100, 1, 5000)
        if is_accepted:
            word = self._state().senses.word
            settings = {"passages": number, "periods": self._state().shares.partition.spec}
            name = self._project.free_name(None, f"Senses of {word}")
            make_job = partial(project_job, "Preparing the campaign", self._project.path, 5, Project.start_campaign)
            self.run.emit(make_job(task=SENSE, name=name, words=[word], corpus=self._corpus.name, settings=settings))
