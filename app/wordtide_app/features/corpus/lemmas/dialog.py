"""The dialog that corrects a lemma, for some uses, for some forms or for whole lemmas."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QButtonGroup, QCompleter, QDialog, QLineEdit, QRadioButton, QWidget

from wordtide import Project, StoredCorpus, WordtideError
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.lemmas.listing import forms_table, lemma_at, lemmas_of_forms, written_forms
from wordtide.results.corpus.lemmas.correcting import checked_lemma
from wordtide.results.corpus.lemmas.log import FORM, USE, WORD
from wordtide.wording import join_few, plural
from wordtide_app.background import BackgroundTask
from wordtide_app.jobs import Job, revision_job
from wordtide_app.pages.reading.actions import PassageAction, PassageContext
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import button, dropdown, label
from wordtide_app.widgets.layouts import column, panel, row
from wordtide_app.wizards.base import labelled_fields

_ARGUMENTS = {USE: "uses", FORM: "forms", WORD: "lemmas"}
_MOST_LISTED = 8
_MOST_FORMS = 20
"""With more forms among the selected uses, only the uses and their lemmas can be corrected."""
_INDENT_PIXELS = 22


class Reach(NamedTuple):
    """How far a correction may reach."""

    kind: str
    keys: Sequence[str | int]
    title: str
    detail: str
    """What it would move, with counts."""
    lemma: str
    """What the first of those counts as now."""


def _named(words: Sequence[str], noun: str) -> str:
    return f"the {noun} “{words[0]}”" if len(words) == 1 else f"these {len(words):,} {noun}s"


def _with_counts(counts: Sequence[tuple[str, int]]) -> str:
    return join_few([f"{word} ({count:,})" for word, count in counts], _MOST_LISTED)


def reach_of_forms(corpus: Corpus, forms: Sequence[str]) -> Reach:
    """Return the reach of every use of some forms."""
    counts = lemmas_of_forms(corpus, forms)
    uses = plural(sum(count for _, count in counts), "use")
    now = f"“{counts[0][0]}”" if len(counts) == 1 else _with_counts(counts)
    detail = f"{uses}, now counted as {now}." if counts else "It stands only in reprints."
    return Reach(FORM, forms, f"Every use of {_named(forms, 'form')}", detail, counts[0][0] if counts else forms[0])


def reach_of_lemmas(corpus: Corpus, words: Sequence[str]) -> Reach:
    """Return the reach of every use of some words of the corpus."""
    counts = [(word, int(corpus.lexicon.counts[corpus.word_ids[word]])) for word in words]
    uses = plural(sum(count for _, count in counts), "use")
    if len(words) == 1:
        counts = [(form, count) for form, count in forms_table(corpus, words[0]).rows]
        uses += f" in {plural(len(counts), 'form')}"
    return Reach(WORD, words, f"Every use of {_named(words, 'lemma')}", f"{uses}: {_with_counts(counts)}.", words[0])


def _reaches_of_uses(corpus: Corpus, uses: Sequence[int]) -> list[Reach]:
    """Return the uses themselves, then their forms and their lemmas. A stop word cannot be corrected whole."""
    all_forms = written_forms(corpus)
    forms = list(dict.fromkeys(all_forms[corpus.store.forms[use]] for use in uses))
    lemmas = list(dict.fromkeys(lemma_at(corpus, use) for use in uses))
    title = "Only this use" if len(uses) == 1 else f"Only these {len(uses):,} uses"
    written, counted = (join_few([f"“{each}”" for each in words], 3) for words in (forms, lemmas))
    reaches = [Reach(USE, uses, title, f"{written}, now counted as {counted}.", lemmas[0])]
    if len(forms) <= _MOST_FORMS:
        reaches.append(reach_of_forms(corpus, forms))
    if all(each in corpus.word_ids for each in lemmas):
        reaches.append(reach_of_lemmas(corpus, lemmas))
    return reaches


class _Verdict(NamedTuple):
    lemma: str
    """The typed lemma as it would be stored; empty if it cannot be."""
    sentence: str
    suggestions: list[str]


def _judge(corpus: Corpus, typed: str, reach: Reach) -> _Verdict:
    """Return what a typed lemma would be counted as."""
    try:
        lemma = checked_lemma(corpus, typed, reach.kind)
    except WordtideError as error:
        return _Verdict("", str(error), [])
    suggestions = corpus.finder.suggest(lemma, _MOST_LISTED)
    if reach.kind != FORM and len(reach.keys) == 1 and lemma == reach.lemma:
        return _Verdict("", "That is its lemma now. Type the right one.", suggestions)
    if lemma in corpus.word_ids:
        uses = plural(int(corpus.lexicon.counts[corpus.word_ids[lemma]]), "use")
        return _Verdict(lemma, f"“{lemma}” is a word of this corpus, with {uses}.", suggestions)
    if corpus.rules.is_stop_word(lemma):
        return _Verdict(lemma, f"“{lemma}” is a stop word, so what you correct will be left out.", suggestions)
    return _Verdict(lemma, f"“{lemma}” will be a new word of this corpus.", suggestions)


class LemmaDialog(QDialog):
    """Asks for the right lemma and how far it reaches, and passes the job that stores it to `run`."""

    def __init__(self, parent: QWidget, corpus: StoredCorpus, run: Callable[[Job], object], *above: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Correct the lemma")
        self._corpus = corpus
        self._run = run
        self._reaches: Sequence[Reach] = []
        self._checked_lemma = ""
        self._choices = QButtonGroup(self)
        self._rows = [(QRadioButton(), label(role="quiet")) for _ in _ARGUMENTS]
        layout = column(*above, spacing=SMALL, margin=MARGIN)
        for number, (choice, detail) in enumerate(self._rows):
            self._choices.addButton(choice, number)
            detail.setContentsMargins(_INDENT_PIXELS, 0, 0, SMALL)
            layout.addLayout(column(choice, detail, spacing=0))
        self._suggestions = QStringListModel(self)
        self.lemma = QLineEdit()
        self._completer = QCompleter(self._suggestions, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self.lemma)
        self._completer.activated.connect(self.lemma.setText)
        self.verdict = label()
        self.save_button = button("Correct", self._save, "primary")
        self.save_button.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.save_button)
        layout.addLayout(column(labelled_fields({"Count as": self.lemma}), self.verdict, None, buttons), 1)
        self.setLayout(layout)
        self._counting = BackgroundTask(self, self._show_reaches, self.verdict.setText)
        self._judging = BackgroundTask(self, self._show_verdict, self.verdict.setText)
        self.lemma.textChanged.connect(self._check)
        self._choices.idClicked.connect(self._check)
        self.finished.connect(self.deleteLater)
        self.setMinimumWidth(560)

    def offer(self, find_reaches: Callable[[], Sequence[Reach]]) -> None:
        """Open the dialog with the reaches that a function returns on a thread. The first is chosen."""
        self._show_reaches([])
        self.verdict.setText("Counting…")
        self._counting.submit(find_reaches)
        self.open()

    def _show_reaches(self, reaches: Sequence[Reach]) -> None:
        self._reaches = reaches
        self._judging.discard()
        self.save_button.setEnabled(False)
        for number, (choice, detail) in enumerate(self._rows):
            for each in (choice, detail):
                each.setVisible(number < len(reaches))
            if number < len(reaches):
                choice.setText(reaches[number].title.replace("&", "&&"))
                detail.setText(reaches[number].detail)
        if reaches:
            self._rows[0][0].setChecked(True)
            if not self.lemma.isModified():
                self.lemma.setText(reaches[0].lemma)
                self.lemma.selectAll()
            self.lemma.setFocus()
            self._check()
            self.resize(self.width(), self.heightForWidth(self.width()) + MARGIN)

    def _check(self) -> None:
        self.save_button.setEnabled(False)
        if self._reaches:
            reach = self._reaches[self._choices.checkedId()]
            self._judging.submit(partial(_judge, self._corpus.data, self.lemma.text(), reach))

    def _show_verdict(self, verdict: _Verdict) -> None:
        self._checked_lemma = verdict.lemma
        self.verdict.setText(verdict.sentence)
        self.save_button.setEnabled(bool(verdict.lemma))
        self._suggestions.setStringList(verdict.suggestions)
        is_unfinished = verdict.suggestions and verdict.lemma not in ("", *verdict.suggestions)
        if is_unfinished and self.lemma.isModified() and self.lemma.hasFocus():
            self._completer.complete()
        elif popup := self._completer.popup():
            popup.hide()

    def _save(self) -> None:
        reach = self._reaches[self._choices.checkedId()]
        self.accept()
        self._run(correction_job(self._corpus, {reach.kind: dict.fromkeys(reach.keys, self._checked_lemma)}))


def correction_job(corpus: StoredCorpus, by_kind: dict[str, dict[str | int, str]]) -> Job:
    """Return the job that gives these lemmas to uses, forms and whole lemmas."""
    arguments = {_ARGUMENTS[kind]: lemmas for kind, lemmas in by_kind.items()}
    return revision_job("Correcting lemmas", corpus.project_path, corpus, Project.correct_lemmas, **arguments)


def _correct_passages(context: PassageContext) -> None:
    """Open the dialog for the selected passages. Of a phrase, one word is chosen by its place in it."""
    corpus = context.corpus.newest
    store = context.corpus.data.store
    first = context.spans[0][0]
    length = min(length for _, length in context.spans)
    place = dropdown("Word", {})
    for offset in range(length):
        place.addItem(store.entries[store.forms[first + offset]][0])
    above = [panel(labelled_fields({"Which word": place}))] if length > 1 else []
    dialog = LemmaDialog(context.widget, corpus, context.page.run.emit, *above)

    def offer(offset: int) -> None:
        dialog.offer(partial(_reaches_of_uses, corpus.data, [start + offset for start, _ in context.spans]))

    place.currentIndexChanged.connect(offer)
    offer(0)


CORRECT_LEMMA = PassageAction("Correct the lemma…", _correct_passages, lambda corpus: corpus.data.rules.given_lemmas)
