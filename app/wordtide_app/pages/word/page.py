"""A word's page, which opens on its history."""

import textwrap
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, cast

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from wordtide import Project, StoredCorpus, StoredModel, StoredRanking, WordtideError
from wordtide.corpus.periods import Period
from wordtide.corpus.search.query import resolve_subject
from wordtide.corpus.search.syntax import split_list
from wordtide.project.result import Result
from wordtide.results.lineage import Lineage, lineage, lineage_for_word
from wordtide_app.background import warm_up
from wordtide_app.pages.base import Page, Place
from wordtide_app.pages.concepts.savable_view import QueryView
from wordtide_app.pages.concepts.saved_views import SavedViewButtons, load_view
from wordtide_app.pages.senses.view import SensesView
from wordtide_app.pages.word.company.collocates import CollocatesView
from wordtide_app.pages.word.company.grammar.view import GrammarView
from wordtide_app.pages.word.company.likeness import LikenessView
from wordtide_app.pages.word.company.view import SIMILAR_WORDS, CompanyView
from wordtide_app.pages.word.frequency import FREQUENCY_VIEWS, FrequencyTabs, FrequencyView
from wordtide_app.pages.word.history import HistoryView
from wordtide_app.pages.word.notes import WordNotes
from wordtide_app.pages.word.passages import PassagesView
from wordtide_app.pages.word.rivals.view import RivalsView
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.layouts import add_tab, column, panel, row
from wordtide_app.widgets.notices import Notice

HISTORY = "History"
SENSES = "Senses"
PASSAGES = "Passages"
FREQUENCY = "Frequency"
COMPANY = "Company"
NOTES = "Notes"
_MANUAL_PAGES = {SENSES: "senses", PASSAGES: "queries", FREQUENCY: "concepts", COMPANY: "concepts", NOTES: "notebook"}
_WARM_UP_DELAY_MS = 1500
"""The delay before the other tabs' caches are filled, which would otherwise slow History."""
WORD_VIEWS = {each.kind: each.title for each in (*FREQUENCY_VIEWS, CollocatesView, GrammarView, LikenessView)}
"""The title of the tab for each kind of saved view that opens on a word's page."""


def _word_lineage(result: Result) -> Lineage:
    """Return the results that a word's page reads. Unless `result` has a ranking, that of its corpus is used."""
    results = lineage_for_word(result)
    if results.corpus and not lineage(result).ranking:
        return results._replace(ranking=lineage_for_word(results.corpus).ranking)
    return results


def _split_saved_queries(corpus: StoredCorpus, state: Mapping[str, Any]) -> tuple[str, str]:
    """Return the word or query on whose page a saved view opens, and the other queries for its box."""
    queries = split_list(state["queries"])
    if not queries:
        raise WordtideError("This view was saved without any word.")
    if state["view"] == CollocatesView.kind:
        queries = [" OR ".join(queries)]
    first = next((query for query in queries if len(corpus.find(query))), queries[0])
    others = ", ".join(query for query in queries if query != first)
    subject, uses = resolve_subject(corpus.data, first, corpus.definitions)
    if len(corpus.find(first)) < len(uses):  # an inflected form, which would lead to its lemma's page
        subject = f"form:{first}"
    return subject, others


class WordPage(Page):
    """The page of a word or a query, as seen from a result.

    A `wide` page fills the window. The narrow one stands beside a ranking, and has only History, Company and Notes.
    """

    def __init__(self, result: Result, project: Project, wide: bool = False) -> None:
        super().__init__()
        self._result = result
        self._project = project
        self._is_wide = wide
        self._lineage = _word_lineage(result)
        self._period: Period | None = None
        self._views: dict[str, Any] = {}
        self.word = ""
        corpus = self._lineage.corpus
        result_names = lineage(result)._replace(ranking=self._lineage.ranking).names
        self.title = label(role="title")
        self.notice = Notice()

        self.titles = [HISTORY]
        if corpus and wide:
            self.titles += [SENSES, PASSAGES, FREQUENCY]
            QTimer.singleShot(_WARM_UP_DELAY_MS, self, partial(warm_up, corpus.definitions.warm_caches))
        if wide or self._lineage.model:
            self.titles.append(COMPANY)
        self.titles.append(NOTES)
        self.tabs = QTabWidget()
        self._layouts = {title: column() for title in self.titles}
        for title, layout in self._layouts.items():
            add_tab(self.tabs, panel(layout), title)
        self.tabs.currentChanged.connect(self._fill_tab)

        self.history = HistoryView(self._lineage, wide, self._other_rankings() if wide else [])
        self.history.ranking_chosen.connect(lambda ranking_id: self.go_to.emit(Place(ranking_id, self.word)))
        self.history.word_chosen.connect(self._open_word)
        self.history.period_chosen.connect(partial(self._open_passages, self._lineage))
        self.history.passages_chosen.connect(self._open_query_passages)
        self.history.grammar_chosen.connect(lambda key: self.go_to.emit(Place(result.id, self.word, feature=key)))
        self._add_view(HISTORY, self.history)
        self.notes = WordNotes(project.notebook, (self._lineage.ranking or result).id)
        self.notes.failed.connect(self.notice.show_error)
        self.notes.retitled.connect(partial(self.tabs.setTabText, self.titles.index(NOTES)))
        self.pin_handler = self.notes.pin
        self._add_view(NOTES, self.notes)

        self._save_buttons = SavedViewButtons(project.journal, self._query_view)
        self._save_buttons.changed.connect(self._show_saved)
        self._save_buttons.failed.connect(self.notice.show_error)
        beside_title: list[QWidget] = [label(result_names, "quiet", wrap=False)]
        if not wide:
            beside_title = [button(title, partial(self._enlarge, title)) for title in (SENSES, PASSAGES) if corpus]
            beside_title.append(button("Enlarge", lambda: self._enlarge(self.tab)))
        top = row(self.title, *beside_title, self._save_buttons, self.notes.star, grow=self.title, spacing=SMALL + 2)
        self.setLayout(column(top, self.notice, self.tabs, grow=self.tabs, spacing=SMALL // 2))
        self._save_buttons.hide()
        if wide:
            self.setContentsMargins(MARGIN, MARGIN // 2, MARGIN, MARGIN // 2)

    @cached_property
    def senses(self) -> SensesView:
        """The tab “Senses”. It is made when first asked for, as are the next three."""
        view = SensesView(self._project, self._corpus)
        view.run.connect(self.run)
        return view

    @cached_property
    def passages(self) -> PassagesView:
        """The tab “Passages”."""
        return PassagesView(self._corpus)

    @cached_property
    def frequency_tabs(self) -> FrequencyTabs:
        """The tab “Frequency”."""
        tabs = FrequencyTabs(self._corpus)
        tabs.word_chosen.connect(self._open_word)
        return tabs

    @property
    def frequency(self) -> FrequencyView:
        """The first tab within “Frequency”."""
        return cast(FrequencyView, self.frequency_tabs.views[FrequencyView.title])

    @cached_property
    def company(self) -> CompanyView:
        """The tab “Company”."""
        view = CompanyView(self._project, self._lineage, self._is_wide)
        view.run.connect(self.run)
        view.word_chosen.connect(self._open_word)
        view.period_chosen.connect(lambda period: self._open_passages(self._lineage._replace(model=view.model), period))
        view.tabs.currentChanged.connect(self._update_save_buttons)
        return view

    @property
    def tab(self) -> str:
        """The title of the tab on show."""
        return self.titles[self.tabs.currentIndex()]

    @property
    def manual_page(self) -> str:  # type: ignore[override]
        if isinstance(self._query_view(), GrammarView):
            return "grammar"
        if isinstance(self._query_view(), RivalsView):
            return "rivals"
        return _MANUAL_PAGES.get(self.tab, "results")

    def show_place(self, place: Place) -> None:
        if not place.view:
            self.show_word(place.word or "")
        elif place.view != self._save_buttons.name or not place.tab:  # after Back, it stays as it was left
            self._restore_view(load_view(self._project.journal, place.view))
        self._save_buttons.set_name(place.view)
        if place.tab or not place.view:
            self._open_tab(place.tab)
        if place.feature and self.company.grammar:
            self.company.grammar.show_block(place.feature)
            self._open_tab(GrammarView.title)
        if PASSAGES in self._views and place.period != self._period:
            self._period = place.period
            self.passages.show_word(self.word, place.period)

    def place_to_return_to(self, place: Place) -> Place:
        view = self._query_view()
        return replace(place, tab=self.tab, feature=view.feature if isinstance(view, GrammarView) else "")

    def show_word(self, word: str) -> None:
        """Show a word or a query, or raise if it does not occur."""
        if word == self.word:
            return
        corpus = self._lineage.corpus
        if corpus and word not in corpus.data.word_ids:
            corpus.definitions.uses(word)  # raises unless it is a query with hits
        self.word = word
        self._period = None
        self._save_buttons.set_name("")
        self.title.setText(textwrap.shorten(word, 60, placeholder=" …") if " " in word else word[:40])
        self.notice.clear()
        for view in self._views.values():
            view.show_word(word)

    def show_new_result(self, result: Result) -> bool:
        """Show a new model of the word's corpus in the place of the offer to train one."""
        corpus = self._lineage.corpus
        if not (isinstance(result, StoredModel) and corpus and result.holds_for(corpus)) or self.company.similar:
            return False
        was_offered = self.company.offer.isVisible()
        self.company.show_model(result)
        return was_offered

    def showEvent(self, event: QShowEvent) -> None:
        self.notes.reload()
        super().showEvent(event)

    @property
    def _corpus(self) -> StoredCorpus:
        assert self._lineage.corpus, "imported vectors have no tab that reads the texts"
        return self._lineage.corpus

    def _fill_tab(self) -> None:
        """Make a tab's view when it is first opened, so that History need not wait for all of them."""
        if self.tab not in self._views:
            cached_property_name = "frequency_tabs" if self.tab == FREQUENCY else self.tab.lower()
            self._add_view(self.tab, getattr(self, cached_property_name))
        self._update_save_buttons()

    def _open_tab(self, title: str) -> None:
        """Open a tab of the page, or one within Frequency or Company. Any other title leads to History."""
        if title in (SIMILAR_WORDS, CollocatesView.title, GrammarView.title, LikenessView.title):
            self.company.open_tab(title)
            title = COMPANY
        elif FREQUENCY in self.titles and title in (each.title for each in FREQUENCY_VIEWS):
            self.frequency_tabs.open_tab(title)
            title = FREQUENCY
        self.tabs.setCurrentIndex(self.titles.index(title) if title in self.titles else 0)

    def _other_rankings(self) -> list[StoredRanking]:
        corpus, model, shown = self._lineage
        rankings = (each for each in self._project.rankings() if each is not shown)
        return [each for each in rankings if (each.holds_for(corpus) if corpus else each.model is model)]

    def _query_view(self) -> QueryView | None:
        """Return the view on show, if it is one that can be saved."""
        if self.tab == COMPANY:
            return self.company.query_view
        return self.frequency_tabs.query_view if self.tab == FREQUENCY else None

    def _update_save_buttons(self) -> None:
        self._save_buttons.setVisible(self._query_view() is not None)

    def _restore_view(self, state: Mapping[str, Any]) -> None:
        subject, others = _split_saved_queries(self._corpus, state)
        self.show_word(subject)
        self._open_tab(WORD_VIEWS[state["view"]])
        if view := self._query_view():
            view.restore({**state, "queries": others})

    def _show_saved(self, name: str) -> None:
        self.views_changed.emit()
        place = Place(self._corpus.newest.id, view=name) if name else Place(self._result.id, self.word, self.tab)
        self.go_to.emit(place)

    def _add_view(self, title: str, view: Any) -> None:
        self._views[title] = view
        self._layouts[title].addWidget(view)
        if self.word:
            view.show_word(self.word)
        view.show()

    def _enlarge(self, tab: str) -> None:
        self._open_word(self.word, tab)

    def _open_passages(self, results: Lineage, period: Period) -> None:
        """Open the passages of a period of the model or the ranking among `results`."""
        if results.corpus:
            self._open_word(self.word, PASSAGES, results.period_in_corpus(period))

    def _open_query_passages(self, query: str, period: Period) -> None:
        self._open_word(query, PASSAGES, self._lineage.period_in_corpus(period))

    def _open_word(self, word: str, tab: str = "", period: Period | None = None) -> None:
        if word:
            self.go_to.emit(Place(self._result.id, word, tab, period))
