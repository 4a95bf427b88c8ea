"""The pane in which one sense's uses are read: to confirm its first or last, or to choose its quotations."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from wordtide import Senses, StoredCorpus
from wordtide.corpus.search.concordance import quote
from wordtide.senses.attestations import Attestations
from wordtide.senses.inventories.attestation_history import LAST
from wordtide.senses.inventories.label_history import PERSON, UNCLEAR
from wordtide.senses.inventories.sense_history import Sense
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.reading.passage_list import PassageList
from wordtide_app.pages.senses.quotations import QuotationNotice
from wordtide_app.pages.senses.word_entry.listing import (
    ALL_USES,
    COULD_HAVE,
    HAVE,
    QUOTATIONS,
    Task,
    task_advice,
    task_passages,
)
from wordtide_app.pages.senses.word_entry.quoted_author import QuotedAuthorDialog
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, dropdown, menu_button, tooltip
from wordtide_app.widgets.excerpts import Excerpts
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice

_SENTENCE_LINES = 6


class UsesPane(QWidget):
    """A sense's passages for one kind of task, with the current one in full and the buttons that judge it."""

    edit_wanted = Signal(object)  # a function that stores the edit
    changed = Signal()

    def __init__(self, corpus: StoredCorpus, senses: Senses, kind: str) -> None:
        super().__init__()
        self._corpus = corpus
        self._senses = senses
        self._kind = kind
        self._state: tuple[Attestations, Sense] | None = None
        self._documents: np.ndarray | None = None
        self._use: int | None = None
        self.advice = Notice()
        self._advising = BackgroundTask(self, lambda answer: self.advice.say(*answer), self.advice.show_error)
        self.extent = dropdown("Which uses", {each: each for each in (COULD_HAVE, HAVE, ALL_USES)})
        self.extent.setCurrentText(HAVE if kind == QUOTATIONS else COULD_HAVE)
        self.extent.activated.connect(lambda: self._list())
        self.period_button = button("", self.narrow)
        self.passages = PassageList(corpus, [self.extent, self.period_button])
        self.period_button.hide()
        self.passages.current_changed.connect(self._show_use)
        self.passages.emptied.connect(self._show_no_use)
        self.sentence = Excerpts("The passage", actions=["Read it in its text"])
        self.sentence.action_chosen.connect(
            lambda: self.passages.view.activated.emit(self.passages.view.currentIndex())
        )
        self.sentence.setFixedHeight(_SENTENCE_LINES * self.fontMetrics().height())
        self.quotation = QuotationNotice()
        self.quotation.reject_wanted.connect(lambda ids: self._edit(partial(senses.reject, ids)))
        self.yes_button = button("", self._accept_or_withdraw, "primary")
        self.agree_button = button("No, it is as sorted", self._agree)
        self.agree_button.setToolTip(tooltip("The selected passages have the other senses that they were sorted to."))
        self.move_button = menu_button("It has another sense  ▾", {})
        self.quoted_button = button("It quotes another author…", self._ask_for_author)
        self._buttons = self.yes_button, self.agree_button, self.move_button, self.quoted_button
        parts = self.advice, self.passages, self.sentence, self.quotation, row(*self._buttons, None)
        self.setLayout(column(*parts, grow=self.passages, spacing=SMALL + 2))
        self._show_no_use()

    def show_sense(self, attestations: Attestations, sense: Sense) -> None:
        """List a sense's passages. The place in the list is kept if it is the same sense."""
        if self._state and self._state[0] is attestations and self._state[1] is sense:
            return
        stay = self._state is not None and self._state[1].id == sense.id
        self._state = attestations, sense
        menu = self.move_button.menu()
        menu.clear()
        others = [each.name for each in attestations.predictions.senses if each.id != sense.id]
        for name in (*others, UNCLEAR):
            item = menu.addAction("It cannot be told" if name == UNCLEAR else name.replace("&", "&&"))
            item.triggered.connect(lambda _=False, name=name: self._move(name))
        self._list(stay)

    def narrow(self, name: str = "", documents: np.ndarray | None = None) -> None:
        """List only the passages in the documents of a period or, with none, all again."""
        self._documents = documents
        self.period_button.setText(f"{name}  ✕".replace("&", "&&"))
        self.period_button.setVisible(documents is not None)
        self._list()

    def _list(self, stay: bool = False) -> None:
        if self._state:
            attestations, sense = self._state
            task = Task(sense, self._kind, self.extent.currentData(), self._documents)
            self._advising.submit(partial(task_advice, attestations, task))
            self.passages.show_passages(partial(task_passages, attestations, task), "" if stay else task.order, stay)

    def _show_no_use(self) -> None:
        self._use = None
        self.sentence.show_excerpts([], "")
        self.quotation.clear()
        self._show_buttons()

    def _show_use(self, use: int, length: int) -> None:
        assert self._state
        self._use = use
        self.sentence.show_excerpts([quote(self._corpus.data, use, length, self._corpus.definitions.citation_pattern)])
        self.quotation.show_use(self._state[0].predictions.inventory, use)
        self._show_buttons()

    def _show_buttons(self) -> None:
        if self._kind == QUOTATIONS:
            self.yes_button.setText("Leave it out of the entry" if self._is_accepted() else "Quote it in the entry")
        else:
            self.yes_button.setText(
                "Withdraw my confirmation" if self._is_accepted() else f"It is the {self._kind} use"
            )
        for each in self._buttons:
            each.setEnabled(self._use is not None)
        self.agree_button.setEnabled(self._use is not None and bool(self._sorted_elsewhere([self._use])))
        self.agree_button.setVisible(self._kind != QUOTATIONS)

    def _is_accepted(self) -> bool:
        """Whether the current use is the confirmed one, or is chosen."""
        if self._state is None or self._use is None:
            return False
        attestations, sense = self._state
        predictions = attestations.predictions
        if self._kind == QUOTATIONS:
            return self._use in predictions.inventory.chosen_quotations
        attestation = attestations.of(sense.id, self._kind)
        return bool(attestation and attestation.is_confirmed and predictions.uses.starts[attestation.row] == self._use)

    def _sorted_elsewhere(self, uses: list[int]) -> dict[int, str | None]:
        """Return the senses of those uses that the program has sorted outside the current branch."""
        assert self._state
        attestations, sense = self._state
        predictions = attestations.predictions
        is_elsewhere = ~attestations.has_sense(sense.id) & (predictions.sense < predictions.unclear)
        rows = zip(uses, predictions.uses.rows_of(np.array(uses, np.int64)).tolist(), strict=True)
        return {use: predictions.names[predictions.sense[at]] for use, at in rows if is_elsewhere[at]}

    def _edit(self, edit: Callable[[], object]) -> None:
        self._use = None  # a second click must not judge a passage that has not been seen
        for each in self._buttons:
            each.setEnabled(False)
        self.edit_wanted.emit(edit)

    def _accept_or_withdraw(self) -> None:
        assert self._state
        name = self._state[1].name
        if self._kind != QUOTATIONS:
            use = None if self._is_accepted() else self._use
            self._edit(partial(self._senses.confirm_attestation, name, use, last=self._kind == LAST))
        elif self._is_accepted():
            self._edit(partial(self._senses.drop_quotations, self._selected_uses()))
        else:
            self._edit(partial(self._senses.choose_quotations, name, self._selected_uses()))

    def _selected_uses(self) -> list[int]:
        return self.passages.selected_uses() or ([] if self._use is None else [self._use])

    def _agree(self) -> None:
        self._edit(partial(self._senses.label, self._sorted_elsewhere(self._selected_uses()), made_by=PERSON))

    def _move(self, name: str) -> None:
        self._edit(partial(self._senses.label, dict.fromkeys(self._selected_uses(), name), made_by=PERSON))

    def _ask_for_author(self) -> None:
        assert self._use is not None
        self.dialog = QuotedAuthorDialog(self, self._senses, self._use)
        self.dialog.accepted.connect(self.changed)
        self.dialog.open()
