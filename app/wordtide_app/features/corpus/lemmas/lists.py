"""The lists in which wrong lemmas are found: a word's forms, the unknown forms, and the corrections so far."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from wordtide import StoredCorpus
from wordtide.corpus.lemmas.listing import unknown_uses, uses_in_form, uses_of_forms
from wordtide.corpus.search.hits import Hits
from wordtide.results.corpus.lemmas.log import FORM, USE, WORD
from wordtide_app.background import BackgroundTask
from wordtide_app.features.corpus.lemmas.dialog import LemmaDialog, correction_job, reach_of_forms
from wordtide_app.jobs import Job
from wordtide_app.pages.reading.document import DocumentDialog, DocumentPane
from wordtide_app.pages.reading.passage_list import PassageList
from wordtide_app.pages.reading.passage_model import Passages
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.layouts import column, row, split_panes, with_stretch
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column

_KIND_TITLES = {USE: "One use", FORM: "The form", WORD: "The lemma"}
_FORM_COLUMN = Column("form", "Form (double-click for passages)")


class PassagesDialog(QDialog):
    """The passages of a form, beside the document of the selected one."""

    def __init__(self, parent: QWidget, corpus: StoredCorpus, form: str, find: Callable[[], Hits]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Passages with “{form}”")
        self.list = PassageList(corpus)
        document = DocumentPane(corpus)
        self.list.current_changed.connect(document.show_passage)
        self.list.emptied.connect(partial(document.show_nothing, ""))
        body = split_panes("form's passages", self.list, document, 0.58)
        self.setLayout(column(body, row(None, button("Close", self.close)), grow=body, margin=MARGIN))
        self.list.show_passages(lambda: Passages(f"Passages with {form}", find()))
        self.resize(1120, 600)


class FormList(DataTable):
    """Forms with their counts, which can be corrected and lead to their passages."""

    def __init__(self, name: str, corpus: StoredCorpus, run: Callable[[Job], object], *columns: Column) -> None:
        self.correct_button = button("Give a lemma…", self._correct)
        super().__init__(f"{corpus.name}, {name}", "form", [self.correct_button])
        self._corpus = corpus
        self._run = run
        self.find_uses: Callable[[str], Hits] = partial(unknown_uses, corpus.data)
        """Returns the uses that a form's row counts."""
        shown = (_FORM_COLUMN, number_column("count", "Uses", 70), *columns)
        self.lookup = BackgroundTask(self, lambda table: self.show_table(table, shown), self.show_nothing)
        self.activated.connect(self._choose_passages)
        for signal in (self.view.selectionModel().selectionChanged, self.model.modelReset):
            signal.connect(self._update_button)
        self._update_button()

    def _update_button(self) -> None:
        self.correct_button.setEnabled(self.view.selectionModel().hasSelection())

    def _choose_passages(self, source_row: int) -> None:
        form = self.record(source_row)["form"]
        PassagesDialog(self, self._corpus, form, partial(self.find_uses, form)).show()

    def show_word(self, word: str) -> None:
        """List the forms of a word."""
        self.find_uses = partial(uses_in_form, self._corpus.data, word)
        self.show_nothing("")
        self.lookup.submit(partial(self._corpus.forms, word))

    def _correct(self) -> None:
        forms = [self.record(each)["form"] for each in self.selected_rows()]
        LemmaDialog(self, self._corpus, self._run).offer(lambda: [reach_of_forms(self._corpus.data, forms)])


class CorrectionList(DataTable):
    """The corrections that the corpus shows, with a button that undoes the selected ones."""

    word_chosen = Signal(str)

    def __init__(self, corpus: StoredCorpus, run: Callable[[Job], object]) -> None:
        self.undo_button = button("Undo", self._undo)
        super().__init__(f"{corpus.name}, corrected lemmas", "correction", [self.undo_button])
        self._corpus = corpus
        self._run = run
        self.when_empty = "None yet. Right-click a passage, and choose “Correct the lemma…”."
        columns = (
            Column("kind", "What", 70, show=_KIND_TITLES.__getitem__),
            Column("corrected", "Word", 90),
            Column("lemma", "Counts as", 90),
            Column("citation", "Where", show=lambda citation: citation or "everywhere"),
        )
        self.lookup = BackgroundTask(self, lambda table: self.show_table(table, columns), self.show_nothing)
        self.activated.connect(self._open)
        for signal in (self.view.selectionModel().selectionChanged, self.model.modelReset):
            signal.connect(self._update_button)
        self._update_button()

    def _update_button(self) -> None:
        self.undo_button.setEnabled(self.view.selectionModel().hasSelection())

    def _open(self, source_row: int) -> None:
        record = self.record(source_row)
        if record["kind"] == USE:
            DocumentDialog(self, self._corpus, record["use"], 1).show()
        elif record["kind"] == FORM:
            form = record["corrected"]
            PassagesDialog(self, self._corpus, form, partial(uses_of_forms, self._corpus.data, [form])).show()
        else:
            self.word_chosen.emit(record["lemma"])

    def _undo(self) -> None:
        undone: defaultdict[str, dict[str | int, str]] = defaultdict(dict)
        for record in map(self.record, self.selected_rows()):
            undone[record["kind"]][record["use" if record["kind"] == USE else "corrected"]] = ""
        self._run(correction_job(self._corpus, dict(undone)))


class LemmasView(QWidget):
    """The tab “Lemmas”: the forms that the lemmatiser did not know, beside the scholar's corrections."""

    def __init__(self, corpus: StoredCorpus, run: Callable[[Job], object]) -> None:
        super().__init__()
        self._corpus = corpus
        self._is_filled = False
        rules = corpus.data.rules
        guesses = [Column("counted_as", "Guessed lemma")] if rules.learnt_lemmas else []
        self.unknown = FormList("unknown forms", corpus, run, *guesses)
        self.unknown.when_empty = "Every form has a lemma." if rules.looks_up_lemmas else "No lemmatiser is used."
        self.corrections = CorrectionList(corpus, run)
        sides = []
        for title, table in (
            ("Forms that the lemmatiser did not know", self.unknown),
            ("Your corrections", self.corrections),
        ):
            sides.append(column(label(title, "heading"), table, grow=table))
        body = with_stretch(row(*sides), 1, 1)
        self.setLayout(column(label(_where_lemmas_come_from(corpus), "quiet"), body, grow=body))

    def showEvent(self, event: QShowEvent) -> None:
        """Fill both lists when they are first seen, since every form must be looked up."""
        super().showEvent(event)
        if not self._is_filled:
            self._is_filled = True
            self.unknown.show_nothing("Looking up every form…")
            self.unknown.lookup.submit(self._corpus.unknown_forms)
            self.corrections.lookup.submit(self._corpus.lemma_corrections)


def _where_lemmas_come_from(corpus: StoredCorpus) -> str:
    rules = corpus.data.rules
    sources = []
    if rules.given_lemmas and corpus.data.store.has("lemma.json"):
        sources.append("the files")
    if rules.learnt_lemmas and rules.can_use_treebank:
        sources.append(f"the treebank “{rules.learnt_lemmas.treebank}”")
    if rules.lemmatise:
        sources.append("the built-in dictionary")
    if not sources:
        return "Every form counts as a word of its own, unless you correct it."
    return f"Lemmas come from {', and otherwise from '.join(sources)}."
