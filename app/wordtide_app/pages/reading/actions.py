"""What other features can do with a passage. They are listed in `features.registry.PASSAGE_ACTIONS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from wordtide import StoredCorpus
from wordtide_app.pages.base import Page
from wordtide_app.widgets.notices import reporting_errors
from wordtide_app.widgets.pinning import flash

Span = tuple[int, int]
"""A passage's first token, which is its use's id, and how many tokens it has."""


@dataclass(frozen=True)
class PassageContext:
    """The passages that an action was chosen for, and where they are shown."""

    widget: QWidget
    """The list or the pane, which is the parent for any dialog."""
    page: Page
    """The page that holds the widget. Its signals go to a place and run a job."""
    corpus: StoredCorpus
    spans: Sequence[Span]
    """The selected passages, of which there is at least one. An action for one passage takes the first."""


@dataclass(frozen=True)
class PassageAction:
    """An entry in the context menu of every list of passages, and in the menu of the reading pane."""

    text: str
    start: Callable[[PassageContext], object]
    is_offered: Callable[[StoredCorpus], object] = lambda corpus: True


def passage_actions(widget: QWidget, corpus: StoredCorpus, selection: Callable[[], Sequence[Span]]) -> list[QAction]:
    """Return the menu entries for the passages in a widget. There are none until a page holds it."""
    page: Any = widget
    while page is not None and not (isinstance(page, Page) and page.passage_actions):
        page = page.parent()
    if page is None:
        return []

    def start(action: PassageAction, _checked: bool = False) -> None:
        if spans := selection():
            with reporting_errors(partial(flash, widget, seconds=20)):
                action.start(PassageContext(widget, page, corpus, spans))

    entries = []
    for action in page.passage_actions:
        if action.is_offered(corpus):
            entries.append(QAction(action.text, widget))
            entries[-1].triggered.connect(partial(start, action))
    return entries
