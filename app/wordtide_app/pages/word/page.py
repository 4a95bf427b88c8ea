"""A word's page. It opens on its history, and the rest is one tab away. Beside a ranking it shows what has room."""

import textwrap
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from wordtide import Project, StoredModel
from wordtide.corpus.surface import Period
from wordtide.project.surface import Result
from wordtide.results.surface import for_a_word, lineage
from wordtide_app.background import warm_up
from wordtide_app.pages.base import Page, Place, add_tab
from wordtide_app.pages.concepts.curves import FrequencyView
from wordtide_app.pages.reading.reader import Reader
from wordtide_app.pages.senses.view import SensesView
from wordtide_app.pages.word.company import CompanyView
from wordtide_app.pages.word.history import HistoryView
from wordtide_app.pages.word.notes import WordNotes
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.basics import Notice, button, column, label, row

HISTORY = "History"
SENSES = "Senses"
PASSAGES = "Passages"
FREQUENCY = "Frequency"
COMPANY = "Company"
NOTES = "Notes"
_MANUAL_PAGES = {SENSES: "senses", PASSAGES: "queries", FREQUENCY: "concepts", COMPANY: "concepts", NOTES: "notebook"}


class WordView(Page):
    def __init__(self, source: Result, project: Project, wide: bool = False) -> None:
        super().__init__()
        behind = for_a_word(source)
        corpus = behind.corpus
        names = lineage(source).names
        self._source = source
        self._corpus = corpus
        self.word = ""
        self.title, self.notice, self.tabs = label(role="title"), Notice(), QTabWidget()
        self.notes = WordNotes(project.notebook, source.id, names)
        self.notes.failed.connect(self.notice.fault)
        self.pinboard = self.notes.pin

        self.history = HistoryView(behind, wide)
        self.views: dict[str, Any] = {HISTORY: self.history}
        if corpus and wide:
            self.views[SENSES] = self.senses = SensesView(project, corpus)
            self.views[PASSAGES] = self.passages = Reader(corpus, with_box=False)
            self.views[FREQUENCY] = self.frequency = FrequencyView(corpus, "Compare with other words or queries")
            self.senses.run.connect(self.run)
            warm_up(corpus.definitions.get_ready)
        if wide or behind.model:
            self.views[COMPANY] = self.company = CompanyView(project, behind, wide)
            self.company.run.connect(self.run)
        for title in self.views.keys() & {HISTORY, COMPANY}:
            self.views[title].word_chosen.connect(self._open)
            self.views[title].period_chosen.connect(self._open_passages)
        self.views[NOTES] = self.notes
        for title, view in self.views.items():
            add_tab(self.tabs, view, title)
        self.notes.retitled.connect(partial(self.tabs.setTabText, self.tabs.count() - 1))

        beside: list[Any] = [label(names, "quiet", wrap=False)]
        if not wide:
            beside = [button(title, partial(self._enlarge, title)) for title in (SENSES, PASSAGES) if corpus]
            beside.append(button("Enlarge", lambda: self._enlarge(self.tab)))
        top = row(self.title, *beside, self.notes.star, grow=self.title, spacing=SMALL + 2)
        self.setLayout(column(top, self.notice, self.tabs, grow=self.tabs, spacing=SMALL // 2))
        if wide:
            self.setContentsMargins(MARGIN, MARGIN // 2, MARGIN, MARGIN // 2)

    @property
    def tab(self) -> str:
        return list(self.views)[self.tabs.currentIndex()]

    @property
    def manual_page(self) -> str:  # type: ignore[override]
        return _MANUAL_PAGES.get(self.tab, "results")

    def show_place(self, place: Place) -> None:
        self.show_word(place.word or "")
        if place.period is not None and PASSAGES in self.views:
            self.passages.show_word(self.word, place.period)
        self.tabs.setCurrentIndex(list(self.views).index(place.tab) if place.tab in self.views else 0)

    def as_left(self, place: Place) -> Place:
        return replace(place, tab=self.tab)

    def show_word(self, word: str) -> None:
        if word == self.word:
            return
        if self._corpus and word not in self._corpus.data.word_ids:
            self._corpus.definitions.uses(word)  # it raises, if that is no query with any hits
        self.word = word
        self.title.setText(textwrap.shorten(word, 60, placeholder=" …") if " " in word else word[:40])
        self.notice.clear()
        for view in self.views.values():
            view.show_word(word)

    def take_in(self, result: Result) -> bool:
        if not isinstance(result, StoredModel) or result.corpus is not self._corpus or self.company.similar:
            return False
        self.company.show_model(result)
        return self.tab == COMPANY

    def showEvent(self, event: QShowEvent) -> None:
        self.notes.catch_up()
        super().showEvent(event)

    def _enlarge(self, tab: str) -> None:
        self._open(self.word, tab)

    def _open_passages(self, period: Period) -> None:
        if self._corpus:
            self._open(self.word, PASSAGES, period)

    def _open(self, word: str, tab: str = "", period: Period | None = None) -> None:
        if word:
            self.go_to.emit(Place(self._source.id, word, tab, period))
