"""The page for what is not about one word: keywords, different uses, axes, word sets and similar passages."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QTabWidget

from wordtide import Project, StoredCorpus
from wordtide_app.background import warm_up
from wordtide_app.pages.base import CONCEPTS, Page, Place
from wordtide_app.pages.concepts.axis import AxisView
from wordtide_app.pages.concepts.contrasts import DifferencesView, KeywordsView
from wordtide_app.pages.concepts.savable_view import SavableView
from wordtide_app.pages.concepts.saved_views import SavedViewButtons, load_view
from wordtide_app.pages.concepts.similar_passages import SimilarPassagesView
from wordtide_app.pages.concepts.word_sets import WordSetsView
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import label
from wordtide_app.widgets.layouts import add_tab, column, row
from wordtide_app.widgets.notices import Notice

CONCEPTS_TITLE = "Groups and concepts"
_SHARED_CONTROLS = ("by", "where", "first", "second")
"""The keys of the state that is carried over from one tab to the next."""


class ConceptsPage(Page):
    """A corpus's page “Groups and concepts”, with a tab for each view."""

    manual_page = "concepts"
    takes_focus = True

    def __init__(self, project: Project, corpus: StoredCorpus) -> None:
        super().__init__()
        self._journal = project.journal
        self._corpus = corpus
        self.similar = SimilarPassagesView(corpus)
        self.similar.plot_wanted.connect(lambda query: self.go_to.emit(Place(corpus.id, query, "Frequency")))
        self.similar.marks_changed.connect(self.others_outdated)
        self.views: list[SavableView] = [
            KeywordsView(corpus),
            DifferencesView(project, corpus),
            AxisView(corpus),
            WordSetsView(project, corpus),
            self.similar,
        ]
        self.title = label(CONCEPTS_TITLE, "title")
        self.notice = Notice()
        self.tabs = QTabWidget()
        for view in self.views:
            add_tab(self.tabs, view, view.title)
            view.word_opened.connect(lambda word: self.go_to.emit(Place(corpus.id, word)))
        self._previous_view = self.view
        self._shared_state: dict[str, Any] = {}
        self.tabs.currentChanged.connect(self._share_controls)
        self._save_buttons = SavedViewButtons(project.journal, lambda: self.view)
        self._save_buttons.changed.connect(self._show_saved)
        self._save_buttons.failed.connect(self.notice.show_error)
        # Marks are saved as they are made.
        self.tabs.currentChanged.connect(lambda: self._save_buttons.setVisible(self.view is not self.similar))
        top = row(self.title, label(corpus.name, "quiet", wrap=False), self._save_buttons, grow=self.title)
        self.setLayout(column(top, self.notice, self.tabs, grow=self.tabs, margin=MARGIN, spacing=SMALL))
        warm_up(corpus.definitions.warm_caches)

    @property
    def view(self) -> SavableView:
        """The view on show."""
        return self.views[self.tabs.currentIndex()]

    def show_place(self, place: Place) -> None:
        if place.view and place.view != self._save_buttons.name:
            state = load_view(self._journal, place.view)
            self.tabs.setCurrentIndex([view.kind for view in self.views].index(state["view"]))
            self.view.restore(state)
        elif place.search:
            self.tabs.setCurrentIndex(self.views.index(self.similar))
            self.similar.show_search(place.search)
        self._save_buttons.set_name(place.view)
        self.title.setText(place.view or CONCEPTS_TITLE)
        self.notice.clear()

    def place_to_return_to(self, place: Place) -> Place:
        if self.view is self.similar:
            return Place(place.result_id, tab=CONCEPTS, search=self.similar.search_state())
        return replace(place, search=None)

    def _share_controls(self) -> None:
        state = self._previous_view.state()
        self._shared_state |= {key: state[key] for key in _SHARED_CONTROLS if key in state}
        self._previous_view = self.view
        self.view.restore({key: value for key, value in self._shared_state.items() if key in self.view.state()})

    def _show_saved(self, name: str) -> None:
        self.views_changed.emit()
        self.go_to.emit(Place(self._corpus.id, view=name) if name else Place(self._corpus.id, tab=CONCEPTS))
