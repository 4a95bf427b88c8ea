"""The Import wizard's third step: what counts as a word, tried on one file."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTabWidget

from wordtide import Table, WordtideError
from wordtide.corpus.surface import READERS, READING_SETTINGS, ImportRequest, Preview, SourceFile, preview_file
from wordtide.errors import counted
from wordtide_app.features.corpus.dates_step import DatesStep
from wordtide_app.features.corpus.files_step import FilesStep
from wordtide_app.features.corpus.word_options import WordOptions, refuse_no_parts
from wordtide_app.pages.base import add_tab
from wordtide_app.widgets.basics import column, label, row
from wordtide_app.widgets.optional_file import WORD_LISTS, OptionalFile
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column
from wordtide_app.wizards.base import Step

_COLUMNS = (
    Column("place", "Place", 80),
    Column("written", "As written"),
    Column("counted", "The words that are counted"),
)


class WordsStep(Step):
    title = "What counts as a word?"

    def __init__(self, files: FilesStep, dates: DatesStep) -> None:
        super().__init__()
        self._first_step, self._dates = files, dates
        self._files: list[SourceFile] = []
        self.options = WordOptions(*READING_SETTINGS)
        self.stop_list, self.phrases = OptionalFile("Stop list", WORD_LISTS), OptionalFile("Phrases", WORD_LISTS)
        self.options.rows.addRow(
            "My own stop list", row(self.stop_list, label("Phrases to join", wrap=False), self.phrases)
        )
        for part in (self.options, self.stop_list, self.phrases):
            part.changed.connect(self.refresh)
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
        self.setLayout(column(self.options, self.tabs, grow=self.tabs))

    def request(self) -> ImportRequest:
        base = self._dates.request()
        language, given = self.options.language.currentData(), base.given | self.options.values()
        return replace(base, language=language, stopwords=self.stop_list.path, phrases=self.phrases.path, given=given)

    def question(self) -> Callable[[], Any]:
        assert self._dates.plan is not None
        if self._dates.plan.files != self._files:
            self._suit_files(self._dates.plan.files)
        annotated = any(READERS[file.reader].lemmatised for file in self._files)
        self.options.suit(annotated, bool(self.options.form.value("tokenised")))
        return partial(_preview, self.request(), self._files[self.file.currentIndex()])

    def _suit_files(self, files: list[SourceFile]) -> None:
        """Propose what the files show of themselves: their language, and whether they are already split."""
        assert self._dates.plan is not None and self._first_step.survey is not None
        self._files = files
        self.file.clear()
        self.file.addItems([file.name for file in files])
        dated = {document.name.partition("#")[0] for document in self._dates.plan.documents if document.years}
        # An undated file may be a mere preface.
        self.file.setCurrentIndex(next((place for place, file in enumerate(files) if file.name in dated), 0))
        [(language, _)] = Counter(file.headers[0].fields.get("language") for file in files).most_common(1)
        with QSignalBlocker(self.options):
            self.options.form.set_values({"tokenised": self._first_step.survey.looks_split})
            if (place := self.options.language.findData(language)) > 0:
                self.options.language.setCurrentIndex(place)

    def show_preview(self, answer: tuple[Sequence[str], Preview | str]) -> None:
        stopwords, preview = answer
        self.left_out.setPlainText(", ".join(stopwords))
        self.tabs.setTabText(1, f"Words left out ({len(stopwords):,})")
        rows = preview.sentences if isinstance(preview, Preview) else []
        self.sentences.show_table(Table(tuple(each.key for each in _COLUMNS), rows), _COLUMNS)
        if isinstance(preview, Preview):
            split = ["It is read as already split into words; see Advanced."] * bool(
                self.options.form.value("tokenised")
            )
            self.notice.say(
                " ".join([f"This text has {counted(preview.tokens, 'word')}.", *split, *preview.notes]), "info"
            )
        else:
            self.notice.say(f"{preview} It would be skipped, and listed in the health report.")


def _preview(request: ImportRequest, file: SourceFile) -> tuple[Sequence[str], Preview | str]:
    refuse_no_parts(request.given)
    rules = request.word_choices().rules()
    try:
        return rules.stopwords, preview_file(file, request.settings(), rules)
    except WordtideError as fault:  # one bad file must not hold up the import
        return rules.stopwords, str(fault)
