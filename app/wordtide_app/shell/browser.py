"""The pages of an open project, with their history for Back and Forward."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from wordtide import Project, StoredCorpus, StoredModel, StoredRanking, StoredStability, WordtideError
from wordtide.corpus.search.quotation import Quotation
from wordtide.figures.figure import Figure
from wordtide.figures.style import Style
from wordtide.project.notebook import GENERAL
from wordtide.project.result import Result, UnreadableResult
from wordtide.project.word_sets import save_view
from wordtide.results.corpus.lemmas.correcting import CORRECT_LEMMAS
from wordtide.results.lineage import Lineage, lineage
from wordtide_app.background import BackgroundTask
from wordtide_app.features.base import CommandContext
from wordtide_app.features.corpus.page import CorpusPage
from wordtide_app.features.registry import FEATURES, PASSAGE_ACTIONS
from wordtide_app.pages.base import CONCEPTS, NOTEBOOK, Commands, Page, Place
from wordtide_app.pages.concepts.page import ConceptsPage
from wordtide_app.pages.concepts.saved_views import load_view
from wordtide_app.pages.notebook import NotebookPage
from wordtide_app.pages.word.page import WORD_VIEWS, WordPage
from wordtide_app.preferences import get_preference, set_preference
from wordtide_app.shell.preloading import is_large, preload
from wordtide_app.shell.screens.error_page import ErrorPage
from wordtide_app.shell.sidebar import Sidebar
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import ActionButton, label
from wordtide_app.widgets.corpus.word_box import Finder, QueryFinder
from wordtide_app.widgets.dialogs import confirm
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import reporting_errors

_WORD_PAGE = "word"


def _centred_page(*widgets: QWidget) -> Page:
    page = Page()
    page.setLayout(column(None, *(row(None, widget, None) for widget in widgets), None, margin=MARGIN))
    return page


class ProjectBrowser(QSplitter):
    """An open project: its sidebar, the page on show, and the history for Back and Forward.

    Pages are made when they are first visited, and kept until something outdates them.
    """

    moved = Signal()  # to another place
    page_loaded = Signal()  # a large result has been read, and its page has replaced “Opening…”
    reloaded = Signal()
    failed = Signal(str)
    run = Signal(object)  # a Job

    def __init__(self, project: Project, commands: Commands) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=3)
        self.project = project
        self._commands = commands
        self._pages: dict[tuple[str, str], Page] = {}
        self._history: list[Place] = []
        self._position = -1
        """Where the place on show stands in the history."""
        self._pages_are_stale = False
        self._stack = QStackedWidget()
        self.sidebar = Sidebar(commands["delete"])
        self.sidebar.view_deletion_wanted.connect(self._delete_view)
        self.sidebar.chosen.connect(self.go_to)
        self.sidebar.itemClicked.connect(self._keep_focus_in_sidebar)
        advice = label("Choose something on the left, or begin by importing texts.", "quiet", wrap=False)
        self._stack.addWidget(_centred_page(advice, ActionButton("Import texts…", commands["import_texts"])))
        self.addWidget(self.sidebar)
        self.addWidget(self._stack)
        self.setStretchFactor(1, 1)
        self.setSizes([int(get_preference("dividers/sidebar", 190)), 1000])
        self.splitterMoved.connect(lambda width: set_preference("dividers/sidebar", width))
        self._loading_page = _centred_page(label("Opening…", "quiet", wrap=False))
        self._stack.addWidget(self._loading_page)
        self._preloaded: set[str] = set()
        self._preloading = BackgroundTask(self, self._show_preloaded, self._show_preloaded)
        self._listed_names: dict[str, str] = {}
        self._list_contents()

    @property
    def page(self) -> Page:
        """The page on show."""
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    @property
    def result(self) -> Result | None:
        """The result that the page on show belongs to."""
        return self.project.find(self._history[self._position].result_id) if self._history else None

    @property
    def is_loading(self) -> bool:
        """Whether a large result is still being read."""
        return self.page is self._loading_page

    def command_context(self) -> CommandContext:
        """Return what the menus' commands need to know of the project and the page on show."""
        shown = None if isinstance(self.page, ErrorPage) else self.result
        results = Lineage()
        with suppress(WordtideError):  # the page says what is damaged, and the menus must go on working
            results = lineage(shown)
        kinds = frozenset(each.kind for each in self.project.results())
        return CommandContext(self.window(), self.project, shown, results, kinds)

    def _lookup_result(self) -> StoredCorpus | StoredModel | None:
        """Return the corpus or the model in which words are looked up, or None if there is none that can be read.

        It is the one behind the page on show, or else behind the newest result. It is never a ranking, so a word has
        the same answer from every page.
        """
        for result in (self.result, *reversed(self.project.cached_results())):
            with suppress(WordtideError):
                corpus, model, _ = lineage(result)
                if model and not model.outdated:
                    return model
                if corpus:
                    return corpus.newest
        return None

    def finder(self) -> Finder | None:
        """Return the search box's `Finder`, or None while its vocabulary is being read or if that is damaged."""
        with suppress(WordtideError):
            if not self.is_loading:
                results = lineage(self._lookup_result())
                return QueryFinder(results.corpus) if results.corpus else results.finder
        return None

    def open_word(self, word: str) -> None:
        """Open the page of a word or a query that was looked up."""
        if result := self._lookup_result():
            self.go_to(Place(result.id, word))

    def open_concepts(self) -> None:
        """Open “Groups and concepts” for the corpus behind the page on show, or else for the newest."""
        self.go_to(Place(self.command_context().newest_corpus.id, tab=CONCEPTS))

    def can_step(self, steps: int) -> bool:
        """Return whether the history goes so far back (below 0) or forward."""
        return 0 <= self._position + steps < len(self._history)

    def step(self, steps: int) -> None:
        """Go back for −1, and forward for 1."""
        self._update_current_place()
        if self.can_step(steps) and self._display(self._history[self._position + steps]):
            self._position += steps
            self.moved.emit()

    def go_to(self, place: Place) -> None:
        """Show a place, and add it to the history."""
        is_current = bool(self._history) and self._history[self._position] == place
        self._update_current_place()
        if not self._display(place):
            return
        if is_current:
            self._history[self._position] = place
        else:
            self._position += 1
            self._history[self._position :] = [place]
        self.moved.emit()

    def _update_current_place(self) -> None:
        if self._history:
            self._history[self._position] = self.page.place_to_return_to(self._history[self._position])

    def refresh(self) -> None:
        """Catch up with what has been added or deleted, here or by another window."""
        old_names = self._listed_names
        names = self._result_names()
        if old_names == names:
            return
        self._list_contents()
        if old_names.items() <= names.items():  # results were only added
            return
        self._discard_pages()  # any of them may name what is gone or renamed
        behind, ahead = (  # without deleted results, and without the repeats that their removal leaves
            [place for place, _ in groupby(place for place in part if place.result_id in (*names, NOTEBOOK))]
            for part in (self._history[: self._position + 1], self._history[self._position + 1 :])
        )
        self._history = behind + ahead or [Place(newest) for newest in list(names)[-1:]]
        self._position = max(len(behind) - 1, 0) if self._history else -1
        if self._history:
            self._display(self._history[self._position])
        else:
            self._stack.setCurrentIndex(0)
        self.moved.emit()

    def _result_names(self) -> dict[str, str]:
        """Return each result's name by its id, the newest last."""
        readable = self.project.results()  # which also updates `unreadable`
        return {each.id: each.name for each in (*self.project.unreadable, *readable)}

    def _list_contents(self) -> None:
        self._listed_names = self._result_names()
        self.sidebar.list_contents(self.project)

    def show_new_result(self, result_id: str) -> bool:
        """List a new result, and return whether it is now on show.

        The page that is being read stays, except that a corpus's page gives way to the revision that was made on it,
        and a word's page shows the lemmas that were corrected.
        """
        self.refresh()
        result = self.project.by_id(result_id)
        page = self.page
        is_revision = isinstance(result, StoredCorpus) and result.parent_id is not None
        if is_revision and isinstance(page, CorpusPage) and self.result and self.result.newest is result:
            self._preloaded.add(result_id)  # the page must open at once, to stay on its tab
            self._discard_pages()  # a revision outdates them
            self.go_to(Place(result_id))
            if isinstance(self.page, CorpusPage):
                self.page.tabs.setCurrentIndex(page.tabs.currentIndex())
            return True
        if (
            isinstance(result, StoredCorpus)
            and result.recipe["action"] == CORRECT_LEMMAS
            and self._show_word_in(result)
        ):
            return True
        if not self._history:
            self.go_to(Place(result_id))
            return True
        # A word's page borrows from the newest model and ranking, and a ranking's pages gain bands from a check.
        self._pages_are_stale |= is_revision or isinstance(result, StoredModel | StoredRanking | StoredStability)
        return page.show_new_result(result)

    def _show_word_in(self, revision: StoredCorpus) -> bool:
        """Show the word's page on show as it is in a new revision of its corpus, and return whether that applied."""
        page = self.page
        corpus = self.command_context().lineage.corpus
        if not isinstance(page, WordPage) or corpus is None or corpus.newest is not revision:
            return False
        word = revision.data.finder.match(page.word) if page.word in corpus.data.word_ids else page.word
        self._update_current_place()
        place = replace(self._history[self._position], result_id=revision.id, word=word, view="")
        self._preloaded.add(revision.id)
        self._discard_pages()
        self._history[self._position] = place if word and self._display(place) else Place(revision.id)
        self.go_to(self._history[self._position])
        if isinstance(self.page, WordPage):
            self.page.notice.say("Corrected. You can undo it on the corpus's page, under Lemmas.", "info")
        return True

    def redraw(self) -> None:
        """Make the pages anew, when the colours have changed or a damaged file may have been restored."""
        self._update_current_place()
        self._discard_pages()
        self.sidebar.list_contents(self.project)
        if self._history:
            self._display(self._history[self._position])

    def _keep_focus_in_sidebar(self) -> None:
        if not self.page.takes_focus:
            self.sidebar.setFocus()

    def _mark_pages_stale(self) -> None:
        self._pages_are_stale = True

    def _discard_pages(self) -> None:
        for page in self._pages.values():
            self._stack.removeWidget(page)
            page.deleteLater()
        self._pages = {}
        self._pages_are_stale = False

    def _display(self, place: Place) -> bool:
        """Show a place without touching the history, and return whether that succeeded."""
        result = self.project.find(place.result_id)
        key = (place.result_id, "")
        if self._pages_are_stale:
            self._discard_pages()
        if result and result.id not in self._preloaded and is_large(result):
            self._preloading.submit(partial(preload, result))
            self._stack.setCurrentWidget(self._loading_page)
            self.sidebar.select_place(place)
            return True
        try:
            key = (place.result_id, self._page_kind(place))
            page = self._pages.get(key) or self._add_page(*key)
            page.show_place(place)
        except WordtideError as error:
            if place.word or place.view or not result:
                self.failed.emit(str(error))
                return False
            page = self._pages[key] = ErrorPage(result, str(error), self._commands, self.reload)
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(page)
        self.sidebar.select_place(place)
        page.setFocus()
        return True

    def _page_kind(self, place: Place) -> str:
        """Return which of a result's pages shows a place: _WORD_PAGE, CONCEPTS, or "" for the result's own."""
        if place.view:
            return _WORD_PAGE if load_view(self.project.journal, place.view)["view"] in WORD_VIEWS else CONCEPTS
        return _WORD_PAGE if place.word else place.tab

    def _add_page(self, result_id: str, kind: str) -> Page:
        page = self._pages[result_id, kind] = self._make_page(result_id, kind)
        page.go_to.connect(self.go_to)
        page.run.connect(self.run)
        page.pin_handler = page.pin_handler or partial(self._pin, result_id)
        page.passage_actions = PASSAGE_ACTIONS
        page.update_wanted.connect(self.sidebar.update_wanted)
        page.others_outdated.connect(self._mark_pages_stale)
        page.views_changed.connect(self._list_contents)
        self._stack.addWidget(page)
        return page

    def _delete_view(self, name: str) -> None:
        """Delete a saved view from the sidebar, which also serves for one that no longer opens."""
        if confirm(self, f"Delete the view “{name}”?", "Delete", "Keep"):
            with reporting_errors(self.failed.emit):
                save_view(self.project.journal, name, None)
                self._list_contents()

    def _pin(self, result_id: str, item: Quotation | Figure, style: Style | None = None) -> None:
        """Pin what belongs to no word, under the notebook's introduction."""
        self.project.notebook.pin(GENERAL, item, result_id=result_id, style=style)

    def _show_preloaded(self, _: object) -> None:
        if self.is_loading:  # unless the user has gone elsewhere meanwhile
            place = self._history[self._position]
            self._preloaded.add(place.result_id)
            if not self._display(place):
                self._display(Place(place.result_id))
            self.page_loaded.emit()

    def reload(self) -> None:
        """Read the project again, since files may have been restored or have arrived."""
        self.refresh()
        self.redraw()
        self.moved.emit()
        self.reloaded.emit()

    def _make_page(self, result_id: str, kind: str) -> Page:
        if result_id == NOTEBOOK:
            return NotebookPage(self.project)
        result = self.project.by_id(result_id)
        if isinstance(result, UnreadableResult):
            raise WordtideError(result.fault)
        if kind == _WORD_PAGE:
            return WordPage(result, self.project, wide=True)
        if kind == CONCEPTS and isinstance(result, StoredCorpus):
            return ConceptsPage(self.project, result)
        return FEATURES[result.kind].page(result, self.project, self._commands)
