"""The steps of the Import wizard that decide what is read: the files, their dates and their words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTabWidget, QWidget

from wordtide import Table, WordtideError
from wordtide.corpus.documents import documents_table
from wordtide.corpus.import_plan import SKIPPED, Finding, ImportPlan, plan_import
from wordtide.corpus.import_settings import DATE_SETTINGS, TABLE_SETTINGS, WORD_SETTINGS, ImportRequest
from wordtide.corpus.importing import Preview, preview_file
from wordtide.corpus.languages import languages
from wordtide.corpus.metadata import table_columns
from wordtide.corpus.sheets import TABLE_ENDINGS
from wordtide.errors import counted, some_of
from wordtide.table import from_columns
from wordtide_app.background import Lookup
from wordtide_app.pages.base import add_tab
from wordtide_app.pages.corpus import FINDING_COLUMNS, document_columns, findings_in_brief
from wordtide_app.widgets.basics import button, column, label, row, tooltip
from wordtide_app.widgets.dialogs import ask_file
from wordtide_app.widgets.form import SettingsForm, form_layout
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column
from wordtide_app.wizards.base import Step
from wordtide_app.wizards.paths_step import PathsStep


class FilesStep(PathsStep):
    title = "Which texts?"

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(
            paths,
            "texts",
            "Choose a folder of plain text files (.txt), one for each document, or drop it here. Folders inside "
            "it are read too. Wordtide keeps its own copy, and never changes your files.",
        )

    def question(self) -> Callable[[], Any]:
        return partial(plan_import, ImportRequest(list(self.paths))) if self.paths else lambda: None

    def show_preview(self, answer: ImportPlan | None) -> None:
        if answer:
            self.found.setText(f"Found {counted(len(answer.files), 'text file')}.")
            if skipped := [finding.file for finding in answer.findings if finding.kind == SKIPPED]:
                self.notice.say(f"Not read as texts: {some_of(skipped)}.", "info")


class OptionalFile(QWidget):
    def __init__(self, title: str, kinds: str, changed: Callable[[], None]) -> None:
        super().__init__()
        self.path: Path | None = None
        self._changed = changed
        self._name = label(wrap=False)
        self.choose_button = button("Choose…", lambda: self.use(ask_file(self, title, kinds) or self.path))
        self.choose_button.setAccessibleName(f"Choose: {title}")
        self.remove_button = button("Remove", lambda: self.use(None))
        self.setLayout(row(self.choose_button, self._name, self.remove_button, None))
        self.remove_button.hide()

    def use(self, path: Path | None) -> None:
        self.path = path
        self._name.setText(path.name if path else "")
        self.remove_button.setVisible(path is not None)
        self._changed()


class DatesStep(Step):
    title = "When was each text written?"

    def __init__(self, files: FilesStep) -> None:
        super().__init__()
        self._files = files
        self.plan: ImportPlan | None = None
        patterns = " ".join(f"*{ending}" for ending in TABLE_ENDINGS)
        self.table_file = OptionalFile("Table of dates", f"Tables ({patterns});;All files (*)", self._table_changed)
        self.nearby_button = button("", self._use_nearby_table)
        self.columns = {setting.key: QComboBox(editable=True) for setting in TABLE_SETTINGS}
        self._table_form = form_layout()
        self._table_form.addRow("Table of dates (optional)", row(self.table_file, self.nearby_button, None))
        for setting in TABLE_SETTINGS:
            box = self.columns[setting.key]
            box.setToolTip(tooltip(setting.help))
            box.setMinimumWidth(240)
            box.currentTextChanged.connect(self.refresh)
            self._table_form.addRow(setting.label, box)
            self._table_form.setRowVisible(box, False)
        self.form = SettingsForm(DATE_SETTINGS)
        self.form.changed.connect(self.refresh)
        self.documents, self.findings = (DataTable("Dates as read", "document"), DataTable("To check", "finding"))
        self.tabs = QTabWidget()
        add_tab(self.tabs, self.documents, "Dates as read")
        add_tab(self.tabs, self.findings, "To check")
        self.setLayout(column(self._table_form, self.form, self.tabs, grow=self.tabs))
        self.nearby_button.hide()
        self._naming = Lookup(self, self._offer_columns)

    def request(self) -> ImportRequest:
        chosen = {key: box.currentText().strip() for key, box in self.columns.items()}
        given = self.form.values() | {key: text for key, text in chosen.items() if text}
        return ImportRequest(list(self._files.paths), self.table_file.path, given=given)

    def question(self) -> Callable[[], Any]:
        return partial(plan_import, self.request())

    def show_preview(self, answer: ImportPlan) -> None:
        self.plan = answer
        table = documents_table(answer.documents)
        self.documents.show_table(table, document_columns(table, with_tokens=False))
        self.documents.for_export = _without_tokens
        self.findings.show_table(Table(Finding._fields, answer.findings), FINDING_COLUMNS)
        self.tabs.setTabText(1, f"To check ({len(answer.findings):,})")
        self.nearby_button.setVisible(bool(answer.unused_tables) and answer.table is None)
        if answer.unused_tables:
            self.nearby_button.setText(f"Use {answer.unused_tables[0].name}".replace("&", "&&"))
        proposed = (answer.table.key_columns, answer.table.date_columns) if answer.table else ([], [])
        for box, columns in zip(self.columns.values(), proposed, strict=True):
            if line := box.lineEdit():
                line.setPlaceholderText("+".join(columns) or "none found")
        dated = sum(document.years is not None for document in answer.documents)
        total = len(answer.documents)
        lines = [f"{dated:,} of {counted(total, 'document')} dated."]
        lines += ["Undated ones can be searched, but belong to no period."] * (dated < total)
        lines += [f"To check: {findings_in_brief(answer.findings)}."] * bool(answer.findings)
        self.notice.say(" ".join(lines), "caution" if answer.findings else "info")

    def _use_nearby_table(self) -> None:
        if self.plan:
            self.table_file.use(self.plan.unused_tables[0])

    def _table_changed(self) -> None:
        for box in self.columns.values():
            box.clear()
            self._table_form.setRowVisible(box, self.table_file.path is not None)
        if self.table_file.path:  # asked apart from the plan, which fails just when a column must be chosen
            self._naming.ask(partial(table_columns, self.table_file.path))
        self.refresh()

    def _offer_columns(self, names: list[str]) -> None:
        for box in self.columns.values():
            box.addItems(["", *names])


def _without_tokens(table: Table) -> Table:
    """The texts have not been read yet, so their lengths are not known."""
    return from_columns({name: table.column(name) for name in table.columns if name != "tokens"})


class WordsStep(Step):
    title = "What counts as a word?"

    def __init__(self, dates: DatesStep) -> None:
        super().__init__()
        self._dates = dates
        self._files: dict[str, Path] = {}
        self.language = QComboBox()
        self.language.addItem("Any (keep every word as it is)", None)
        for language in languages().values():
            self.language.addItem(language.name, language.code)
        self.language.currentIndexChanged.connect(self.refresh)
        self.stop_list = OptionalFile("Stop list", "Text files (*.txt);;All files (*)", self.refresh)
        self.form = SettingsForm(WORD_SETTINGS)
        self.form.changed.connect(self.refresh)
        self.left_out = QPlainTextEdit(readOnly=True, placeholderText="No word is left out.")
        self.left_out.setAccessibleName("Words left out")
        self.file = QComboBox(minimumContentsLength=30, maxVisibleItems=20)
        self.file.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.file.setAccessibleName("File to preview")
        self.file.activated.connect(self.refresh)
        self.sentences = DataTable("Words as read", "sentence", [self.file])
        self.tabs = QTabWidget()
        add_tab(self.tabs, self.sentences, "Words as read")
        add_tab(self.tabs, self.left_out, "Words left out")
        top = form_layout()
        top.addRow("Language", self.language)
        top.addRow("My own stop list (optional)", self.stop_list)
        self.setLayout(column(top, self.form, self.tabs, grow=self.tabs))

    def request(self) -> ImportRequest:
        base = self._dates.request()
        given = base.given | self.form.values()
        return replace(base, language=self.language.currentData(), stopwords=self.stop_list.path, given=given)

    def question(self) -> Callable[[], Any]:
        has_language = self.language.currentData() is not None
        applies = {
            "drop_function_words": has_language,
            "lemmatise": has_language and not self.form.values().get("tokenised"),
        }
        self.form.offer_only([setting for setting in WORD_SETTINGS if applies.get(setting.key, True)])
        if self._dates.plan and self._dates.plan.files != self._files:
            self._files = self._dates.plan.files
            self.file.clear()
            self.file.addItems(list(self._files))
            dated = (place for place, document in enumerate(self._dates.plan.documents) if document.years)
            self.file.setCurrentIndex(next(dated, 0))  # an undated file may be a mere read-me
        return partial(_preview, self.request(), self._files[self.file.currentText()])

    def show_preview(self, answer: tuple[Sequence[str], Preview | str]) -> None:
        stopwords, preview = answer
        self.left_out.setPlainText(", ".join(stopwords))
        self.tabs.setTabText(1, f"Words left out ({len(stopwords):,})")
        rows = preview.sentences if isinstance(preview, Preview) else []
        columns = [Column("written", "As written"), Column("counted", "The words that are counted")]
        self.sentences.show_table(Table(("written", "counted"), rows), columns)
        if isinstance(preview, Preview):
            self.notice.say(f"This file has {counted(preview.tokens, 'word')}, read as {preview.encoding}.", "info")
        else:
            self.notice.say(f"{preview} It would be skipped, and listed in the import report.")


def _preview(request: ImportRequest, path: Path) -> tuple[Sequence[str], Preview | str]:
    rules = request.word_rules()
    try:
        return rules.stopwords, preview_file(path, request.settings(), rules)
    except WordtideError as fault:  # one bad file must not hold up the import
        return rules.stopwords, str(fault)
