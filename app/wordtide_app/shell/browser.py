"""The pages of an open project, and the way back through them."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget

from wordtide import (
    Project,
    StoredCorpus,
    StoredModel,
    StoredStability,
    WordtideError,
)
from wordtide.project.surface import Result, UnreadableResult
from wordtide_app.background import Lookup
from wordtide_app.features.corpus.page import CorpusPage
from wordtide_app.features.registry import FEATURES
from wordtide_app.pages.base import NOTEBOOK, Commands, Page, Place
from wordtide_app.pages.notebook import NotebookPage
from wordtide_app.pages.word import WordView
from wordtide_app.shell.fault_page import FaultPage
from wordtide_app.shell.opening import is_large, read_ahead
from wordtide_app.shell.sidebar import Sidebar
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import ActionButton, column, label, row


class ProjectBrowser(QSplitter):
    moved = Signal()
    arrived = Signal()  # at a page that took a while to open
    failed = Signal(str)
    run = Signal(object)  # a Job

    def __init__(self, project: Project, commands: Commands) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.project, self._commands = project, commands
        self._pages: dict[tuple[str, bool], Page] = {}
        self._trail: list[Place] = []
        self._step = -1
        self.sidebar, self._stack = Sidebar(commands["delete"]), QStackedWidget()
        self.sidebar.chosen.connect(lambda result_id: self.go_to(Place(result_id)))
        self.sidebar.itemClicked.connect(self._keep_keyboard_in_sidebar)
        self._stack.addWidget(self._empty_page())
        self.addWidget(self.sidebar)
        self.addWidget(self._stack)
        self.setStretchFactor(1, 1)
        self.setSizes([190, 1000])
        self._opening_page = Page()
        self._opening_page.setLayout(column(None, row(None, label("Opening…", "quiet", wrap=False), None), None))
        self._stack.addWidget(self._opening_page)
        self._read: set[str] = set()
        self._reading = Lookup(self, self._opened)
        self._reading.failed.connect(self._opened)
        self._listed: dict[str, str] = {}
        self._list_contents()

    @property
    def page(self) -> Page:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    @property
    def result(self) -> Result | None:
        return self.project.find(self._trail[self._step].result_id) if self._trail else None

    @property
    def opening(self) -> bool:
        return self.page is self._opening_page

    def can_step(self, steps: int) -> bool:
        return 0 <= self._step + steps < len(self._trail)

    def step(self, steps: int) -> None:
        """Back for −1, forward for 1."""
        if self.can_step(steps) and self._display(self._trail[self._step + steps]):
            self._step += steps
            self.moved.emit()

    def go_to(self, place: Place) -> None:
        place = self._with_a_model(place)
        if not self._display(place):
            return
        if self._trail[self._step : self._step + 1] != [place]:
            self._step += 1
            self._trail[self._step :] = [place]
        self.moved.emit()

    def refresh(self) -> None:
        """Catch up with what has been added or deleted, here or by another window."""
        before, present = self._listed, self._present()
        if before == present:
            return
        self._list_contents()
        if before.items() <= present.items():
            return
        self._forget_pages()  # any of them may name what is gone or renamed
        behind, ahead = (
            [place for place, _ in groupby(place for place in part if place.result_id in (*present, NOTEBOOK))]
            for part in (self._trail[: self._step + 1], self._trail[self._step + 1 :])
        )
        self._trail = behind + ahead or [Place(newest) for newest in list(present)[-1:]]
        self._step = max(len(behind) - 1, 0) if self._trail else -1
        if self._trail:
            self._display(self._trail[self._step])
        else:
            self._stack.setCurrentIndex(0)
        self.moved.emit()

    def _present(self) -> dict[str, str]:
        """Each result's name, by its id."""
        readable = self.project.results()
        return {each.id: each.name for each in (*self.project.unreadable, *readable)}

    def _list_contents(self) -> None:
        self._listed = self._present()
        self.sidebar.list_contents(self.project)

    def show_new(self, result_id: str) -> None:
        self.refresh()
        result = self.project.by_id(result_id)
        if isinstance(result, StoredStability):
            self._forget_pages()  # its ranking's pages gain bands
        if not isinstance(result, StoredCorpus) or not result.source_id:
            self.go_to(Place(result_id))
            return
        self._read.add(result_id)  # the page must open at once, to stay on its tab
        tab = self.page.tabs.currentIndex() if isinstance(self.page, CorpusPage) else 0
        self._forget_pages()  # a revision outdates them
        self.go_to(Place(result_id))
        if isinstance(self.page, CorpusPage):
            self.page.tabs.setCurrentIndex(tab)

    def redraw(self) -> None:
        """Make the pages anew, when the colours have changed or a damaged file may have been restored."""
        self._forget_pages()
        self.sidebar.list_contents(self.project)
        if self._trail:
            self._display(self._trail[self._step])

    def _keep_keyboard_in_sidebar(self) -> None:
        if not self.page.needs_keyboard:
            self.sidebar.setFocus()

    def _forget_pages(self) -> None:
        for page in self._pages.values():
            self._stack.removeWidget(page)
            page.deleteLater()
        self._pages = {}

    def _with_a_model(self, place: Place) -> Place:
        """A word opened from a corpus has more to show in that corpus's newest model."""
        result = self.project.find(place.result_id)
        made = result.dependents if result else []
        models = [result for result in made if isinstance(result, StoredModel)]
        return Place(models[-1].id, place.word) if place.word and models else place

    def _display(self, place: Place) -> bool:
        key, result = (place.result_id, place.word is not None), self.project.find(place.result_id)
        if result and result.id not in self._read and is_large(result):
            self._reading.ask(partial(read_ahead, result))
            self._stack.setCurrentWidget(self._opening_page)
            self.sidebar.mark(result.id)
            return True
        try:
            if key not in self._pages:
                page = self._pages[key] = self._make_page(*key)
                page.go_to.connect(self.go_to)
                page.run.connect(self.run)
                page.update_wanted.connect(self.sidebar.update_wanted)
                self._stack.addWidget(page)
            page = self._pages[key]
            if isinstance(page, WordView) and place.word:
                page.show_word(place.word)
        except WordtideError as error:
            if place.word or not result:
                self.failed.emit(str(error))
                return False
            page = self._pages[key] = FaultPage(result, str(error), self._commands, self._try_again)
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(page)
        self.sidebar.mark(place.result_id)
        page.setFocus()
        return True

    def _opened(self, _: object) -> None:
        if self.opening:  # or the user has gone elsewhere meanwhile
            place = self._trail[self._step]
            self._read.add(place.result_id)
            if not self._display(place):
                self._display(Place(place.result_id))
            self.arrived.emit()

    def _try_again(self) -> None:
        self.refresh()
        self.redraw()
        self.moved.emit()

    def _make_page(self, result_id: str, for_word: bool) -> Page:
        if result_id == NOTEBOOK:
            return NotebookPage(self.project)
        result = self.project.by_id(result_id)
        if isinstance(result, UnreadableResult):
            raise WordtideError(result.fault)
        if for_word:
            return WordView(result, self.project.notebook, wide=True)
        return FEATURES[result.kind].page(result, self.project, self._commands)

    def _empty_page(self) -> Page:
        page = Page()
        advice = label("Choose something on the left, or begin by importing texts.", "quiet", wrap=False)
        start = ActionButton("Import texts…", self._commands["import_texts"])
        page.setLayout(column(None, row(None, advice, None), row(None, start, None), None, margin=MARGIN))
        return page
