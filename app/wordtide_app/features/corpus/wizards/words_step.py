"""The third step of an import: what counts as a word, tried on one file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget

from wordtide import StoredCorpus
from wordtide.corpus.importing.input_file import InputFile
from wordtide.corpus.importing.preview import Preview, propose_language
from wordtide.corpus.importing.settings import READING_SETTINGS, ImportRequest
from wordtide.corpus.words.languages import languages
from wordtide.results.corpus.lemmas.treebanks import with_treebank
from wordtide_app.features.corpus.wizards.dates_step import DatesStep
from wordtide_app.features.corpus.wizards.files_step import FilesStep
from wordtide_app.features.corpus.wizards.reading_preview import ReadingPreview, try_reading
from wordtide_app.features.corpus.wizards.word_options import WordOptions, require_a_part_of_speech
from wordtide_app.widgets.controls import label
from wordtide_app.widgets.layouts import add_tab, column, row
from wordtide_app.widgets.optional_file import WORD_LISTS, OptionalFile
from wordtide_app.wizards.base import PreviewTask, Step


class _Preview(NamedTuple):
    language: str | None
    stopwords: Sequence[str]
    reading: Preview | str
    """The file as it is read, or the reason why it cannot be."""


class WordsStep(Step):
    """The language and the word rules, above a preview of one file."""

    title = "What counts as a word?"

    def __init__(self, files: FilesStep, dates: DatesStep, treebanks: Sequence[StoredCorpus]) -> None:
        super().__init__()
        self._files = files
        self._dates = dates
        self._must_detect_language = True
        """True until a language has been detected for these files. After that, the user's choice stands."""
        self.options = WordOptions(treebanks, *READING_SETTINGS)
        self.stop_list = OptionalFile("Stop list", WORD_LISTS)
        self.phrases = OptionalFile("Phrases", WORD_LISTS)
        self.options.rows.addRow(
            "My own stop list", row(self.stop_list, label("Phrases to join", wrap=False), self.phrases)
        )
        self.refresh_on(self.options.changed, self.stop_list.changed, self.phrases.changed)
        self.stopwords_box = QPlainTextEdit(
            readOnly=True, placeholderText="No list applies. The import names any function words that it finds."
        )
        self.stopwords_box.setAccessibleName("Words left out")
        self.sentences = ReadingPreview(self.refresh)
        self.tabs = QTabWidget()
        add_tab(self.tabs, self.sentences, "Words as read")
        add_tab(self.tabs, self.stopwords_box, "Words left out")
        self.setLayout(column(self.options, self.tabs, grow=self.tabs))

    def request(self) -> ImportRequest:
        """Return the import as far as the steps up to this one describe it."""
        base = self._dates.request()
        language = self.options.language.currentData()
        given = base.given | self.options.values()
        return replace(base, language=language, stopwords=self.stop_list.path, phrases=self.phrases.path, given=given)

    def preview_task(self) -> PreviewTask:
        plan = self._dates.plan
        discovered = self._files.discovered
        assert plan is not None and discovered is not None
        if plan.files != self.sentences.files:
            self._must_detect_language = True
            with QSignalBlocker(self.options):
                self.options.form.set_values({"tokenised": discovered.looks_split})
        file = self.sentences.offer(plan)
        self._update_options()
        to_detect_language_in = plan.files if self._must_detect_language else []
        return partial(_preview, self.request(), self.options.chosen_treebank(), file, to_detect_language_in)

    def show_preview(self, answer: _Preview) -> None:
        remarks = []
        if self.options.form.value("tokenised"):
            remarks.append("It is read as already split into words; see Advanced.")
        self._must_detect_language = False
        if answer.language != self.options.language.currentData():
            remarks.insert(0, f"The texts seem to be in {languages()[str(answer.language)].name}.")
            with QSignalBlocker(self.options):
                self.options.language.setCurrentIndex(self.options.language.findData(answer.language))
            self._update_options()
        if self.options.treebank.count() > 1 and not self.options.chosen_treebank() and not self._has_lemmas:
            remarks.append("A treebank under “Lemmas from” may give better lemmas.")
        self.stopwords_box.setPlainText(", ".join(answer.stopwords))
        self.tabs.setTabText(1, f"Words left out ({len(answer.stopwords):,})")
        self.sentences.show_reading(answer.reading, self.notice, remarks)

    @property
    def _has_lemmas(self) -> bool:
        return any(file.lemmatised for file in self.sentences.files)

    def _update_options(self) -> None:
        self.options.offer_for(self._has_lemmas, is_tokenised=bool(self.options.form.value("tokenised")))


def _preview(
    request: ImportRequest, treebank: StoredCorpus | None, file: InputFile, to_detect_language_in: Sequence[InputFile]
) -> _Preview:
    require_a_part_of_speech(request.given)
    if to_detect_language_in and not request.language:
        request = replace(request, language=propose_language(to_detect_language_in, request.settings()))
    rules = with_treebank(request.word_choices().rules(), treebank)
    return _Preview(request.language, rules.stopwords, try_reading(file, request, rules))
