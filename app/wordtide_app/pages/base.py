"""What all pages share: the base class `Page`, the address `Place`, and a result's heading."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QWidget

from wordtide.corpus.periods import Period
from wordtide.project.replay.updating import can_be_updated
from wordtide.project.result import Result
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice

NOTEBOOK = "notebook"
"""The `Place.result_id` of the notebook, which is the one page that shows no result."""
CONCEPTS = "concepts"
"""The `Place.tab` that leads from a corpus to its page “Groups and concepts”."""
_MOST_NOTES = 5
_OUTDATED = "Outdated: something that this read has changed in the corpus. It still shows the corpus as it was."
_RETIRED = (
    "The method that made this is no longer part of Wordtide. Its numbers are as they were. Update ranks the same "
    "texts by change of meaning."
)


@dataclass(frozen=True)
class Place:
    """An address in the window: a result's page, a word's page as seen from that result, or a saved view."""

    result_id: str
    word: str | None = None
    tab: str = ""
    """The title of a tab of the word's page, or CONCEPTS."""
    period: Period | None = None
    """The period, the year or the group whose passages are wanted."""
    view: str = ""
    """The name of a saved view, which determines the word and the page."""
    feature: str = ""
    """A feature or a relation, such as “Voice” or “>obj”, at which the word's tab “Grammar” opens."""
    search: Mapping[str, Any] | None = field(default=None, hash=False)
    """A search for similar passages, at which the page CONCEPTS opens."""

    @property
    def is_result(self) -> bool:
        """Whether it is a result's own page."""
        return self == Place(self.result_id) and self.result_id != NOTEBOOK


Commands = Mapping[str, QAction]
"""The menu entries that pages may also offer as buttons, by name."""


class Page(QWidget):
    """The base of every page, which fills the window beside the sidebar."""

    go_to = Signal(object)  # a Place
    run = Signal(object)  # a Job
    update_wanted = Signal(str)  # a result's id
    others_outdated = Signal()  # the other pages must be rebuilt, since something was saved on this one
    views_changed = Signal()  # a view was saved or deleted
    manual_page = "index"
    takes_focus = False
    """Whether it takes the focus after a click in the sidebar. If not, the Delete key acts on the clicked result."""
    pin_handler: Callable[..., None] | None = None
    """Pins a passage, or a figure with its style, in the notebook."""
    passage_actions: Sequence[Any] = ()
    """The `PassageAction`s that its lists of passages and its reading panes offer."""

    def show_place(self, place: Place) -> None:
        """Show a place, if this page serves more than one."""

    def place_to_return_to(self, place: Place) -> Place:
        """Return where Back should lead, for a user who came to `place` and is now leaving the page."""
        return place

    def show_new_result(self, result: Result) -> bool:
        """Show a new result if it was asked for on this page, and return whether it is now on show."""
        return False


def result_heading(result: Result, summary: str, *buttons: QWidget, notes: Sequence[str] = ()) -> QBoxLayout:
    """Return a result's name and summary with buttons beside them, and below them its notes and any Update."""
    titles = column(label(result.name, "title"), label(summary, "quiet"), spacing=SMALL // 2)
    layout = column(row(titles, *buttons, grow=titles))
    lines = list(notes[:_MOST_NOTES])
    if len(notes) > _MOST_NOTES:
        lines.append(f"{len(notes) - _MOST_NOTES} more notes are under “How it was made”.")
    if result.outdated or result.is_retired:
        warning = _RETIRED if result.is_retired else _OUTDATED
        if result.newest is not result:
            warning += f" Its update is “{result.newest.name}”."
        lines.insert(0, warning)
    if lines:
        actions = [_update_button(result)] if can_be_updated(result) else []
        notice = Notice(*actions, most_lines=2)
        layout.addWidget(notice)
        notice.say(lines)
    return layout


def _update_button(result: Result) -> QWidget:
    def request_update() -> None:
        page: Any = update
        while not isinstance(page, Page):
            page = page.parent()
        page.update_wanted.emit(result.id)

    update = button("Update", request_update, "primary")
    update.setToolTip("Make it again from the corpus as it is now, with the same settings. This one is kept too.")
    return update
