"""The base of the views that can be saved. A view's state is the values of its controls, by key."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtWidgets import QComboBox, QLayout, QSpinBox, QWidget

from wordtide import StoredCorpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.syntax import literal_query, split_list
from wordtide_app.pages.reading.passage_list import PassageList
from wordtide_app.pages.reading.passage_model import Passages, in_documents
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.corpus.query_box import QueryBox
from wordtide_app.widgets.corpus.scope import PeriodDropdown, ScopeBar
from wordtide_app.widgets.corpus.subcorpus import SubcorpusButton
from wordtide_app.widgets.layouts import column, panel, row, split_panes
from wordtide_app.widgets.lazy_view import LazyView
from wordtide_app.widgets.notices import Notice

Control = ScopeBar | QComboBox | QSpinBox | QueryBox | SubcorpusButton


def _change_signal(control: Control) -> SignalInstance:
    if isinstance(control, PeriodDropdown | ScopeBar | QueryBox | SubcorpusButton):
        return control.changed
    return control.valueChanged if isinstance(control, QSpinBox) else control.activated


def _read_control(key: str, control: Control) -> dict[str, Any]:
    """Return a control's entries in a view's state."""
    if isinstance(control, ScopeBar):
        return control.state()
    if isinstance(control, QComboBox):
        return {key: control.currentData()}
    if isinstance(control, QueryBox):
        return {key: control.text()}
    return {key: control.where if isinstance(control, SubcorpusButton) else control.value()}


def _set_control(key: str, control: Control, state: Mapping[str, Any]) -> None:
    if isinstance(control, ScopeBar):
        control.restore(state)
    elif isinstance(control, PeriodDropdown):
        control.set_value(state[key])
    elif isinstance(control, QComboBox):
        control.setCurrentIndex(max(control.findData(state[key]), 0))
    elif isinstance(control, QueryBox):
        control.set_text(state[key])
    elif isinstance(control, SubcorpusButton):
        control.set_where(state[key])
    else:
        control.setValue(state[key])


class SavableView(LazyView):
    """A view of a corpus that can be saved by name, with a pane for the passages behind a clicked point or row."""

    word_opened = Signal(str)
    title = ""
    kind = ""
    """Its name in the journal's saved views."""
    passages_below = False
    """Whether the passages open below the view, which needs its whole width."""

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__()
        self.corpus = corpus
        self.notice = Notice(most_lines=2)
        self._controls: dict[str, Control] = {}
        self.passages = PassageList(corpus)
        self.passages_title = label(role="heading")
        top = row(self.passages_title, button("Close", lambda: self._passages_pane.hide()), grow=self.passages_title)
        self._passages_pane = panel(column(top, self.passages, grow=self.passages, spacing=SMALL))

    def lay_out(self, rows: Sequence[QLayout], body: QWidget, **controls: Control) -> None:
        """Put `rows` above `body`. The `controls` make up the view's state, and a change to one refreshes it."""
        self._controls = controls
        for control in controls.values():
            _change_signal(control).connect(self.refresh)
        divider = "concept above passages" if self.passages_below else "concept"
        parts = split_panes(divider, body, self._passages_pane, 0.52, vertical=self.passages_below)
        self.setLayout(column(*rows, self.notice, parts, grow=parts, spacing=SMALL + 2))
        self._passages_pane.hide()

    def state(self) -> dict[str, Any]:
        """Return the values of the controls."""
        state: dict[str, Any] = {}
        for key, control in self._controls.items():
            state |= _read_control(key, control)
        return state

    def state_to_save(self) -> dict[str, Any]:
        """Return the view as the journal keeps it."""
        return self.state() | {"view": self.kind, "corpus": self.corpus.id, "text": self.corpus.text_id}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Set the controls that `state` names, and leave the others as they are."""
        state = self.state() | dict(state)
        if state != self.state():
            for key, control in self._controls.items():
                _set_control(key, control, state)
            self.refresh()

    def show_nothing(self, reason: str) -> None:
        self.notice.clear()
        self._passages_pane.hide()

    def show_passages(self, title: str, find: Callable[[], Passages], order: str = "date") -> None:
        """Open the pane on the passages that `find` returns on a thread."""
        self.passages_title.setText(title)
        self.passages.filter.clear()
        self.passages.show_passages(find, order)
        self._passages_pane.show()

    def show_uses(self, title: str, find: Callable[[], Hits], documents: np.ndarray) -> None:
        """Open the pane on the uses that `find` returns, as far as they lie in these documents."""

        def passages() -> Passages:
            hits = find()
            mask = in_documents(self.corpus, hits, documents)
            return Passages(title, hits, mask, "It does not occur in these documents.")

        self.show_passages(title, passages)


class QueryView(SavableView):
    """A view of the queries in its box and, on a word's page, of that word."""

    def __init__(self, corpus: StoredCorpus, default_periods: str | None, prompt: str) -> None:
        super().__init__(corpus)
        self.word = ""
        self.query = QueryBox(corpus, prompt)
        self.scope = ScopeBar(corpus, default_periods)
        self.setFocusProxy(self.query)

    def show_word(self, word: str) -> None:
        """Show the page's word, and empty the box."""
        self.word = word
        self.query.set_text("")
        self.refresh()

    def state_to_save(self) -> dict[str, Any]:
        """Return the view as the journal keeps it, with the page's word as the first of its queries."""
        needs_quotes = self.word in self.corpus.data.word_ids or len(split_list(self.word)) > 1
        queries = [literal_query(self.word) if needs_quotes else self.word, self.query.text()]
        return super().state_to_save() | {"queries": ", ".join(filter(None, queries))}
