"""Labelling one passage at a time. The program's guess is never shown here."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QWidget

from wordtide import Senses, StoredCorpus, WordtideError
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.concordance import quote
from wordtide.senses.inventories.label_history import PERSON, UNCLEAR
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.quantification.shares import Shares
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.reading.document import DocumentPane
from wordtide_app.pages.senses.sense_dialog import SenseDialog
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import button, label, shortcut, tooltip
from wordtide_app.widgets.excerpts import Excerpt, Excerpts
from wordtide_app.widgets.layouts import column, row, split_panes
from wordtide_app.widgets.notices import Notice

LABEL = "Label examples"
CHECK = "Check a sample"
MODE_HELP = {
    LABEL: "The program learns most from these passages, and sorts the others by your answers. Stop whenever you like.",
    CHECK: (
        "Your answers show how often the program is right, and correct the shares. The passages are drawn at random, "
        "so none may be skipped. Stop whenever you like."
    ),
}
_WHEN_DONE = {
    LABEL: "Every use has a label.",
    CHECK: "No use is left to check: each is labelled, settled by a query or set aside.",
}


class _Question(NamedTuple):
    row: int | None
    senses: list[Sense]
    status: str


def _next_question(senses: Senses, mode: str, partition: Callable[[], Partition], skipped: list[int]) -> _Question:
    predictions = senses.predictions()
    if mode == CHECK:
        shares = Shares(predictions, partition())
        rows = shares.to_check(1)
        needed = shares.checks_to_start
        status = f"{plural(len(shares.checks), 'check')} so far. "
        if needed:
            status += f"{needed:,} more will show how far off the shares may be."
        else:
            status += f"A share may be off by {shares.margin_in_words}."
    else:
        rows = predictions.to_ask(1, skipped)
        status = f"{plural(int((predictions.labelled >= 0).sum()), 'use')} labelled so far."
    return _Question(next(iter(rows), None), predictions.senses, status)


def _glosses(sense: Sense) -> str:
    """Return a sense's gloss, and the names of any senses that are folded directly into it."""
    return "\n".join([sense.gloss, *(each.name for each in sense.subsenses if each.parent == sense.id)])


class LabellingDialog(QDialog):
    """Asks for the sense of one passage after another. The mode, LABEL or CHECK, chooses them."""

    def __init__(
        self, parent: QWidget, corpus: StoredCorpus, senses: Senses, mode: str, partition: Callable[[], Partition]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{mode}: {senses.word}")
        self._corpus = corpus
        self._senses = senses
        self._mode = mode
        self._partition = partition
        self._row: int | None = None
        self._names: list[str] = []
        self._skipped: list[int] = []
        self._answer_count = 0
        self.passage = Excerpts("The passage", 1.25)
        self.document = DocumentPane(corpus)
        self.status = label(role="quiet")
        self.notice = Notice()
        self._grid = QGridLayout()
        self._grid.setSpacing(SMALL)
        self._choices: list[QPushButton] = []
        self._asking = BackgroundTask(self, self._show)
        self._asking.failed.connect(self.notice.show_error)
        for place in range(9):
            shortcut(self, partial(self._answer_by_key, place), str(place + 1))
        shortcut(self, partial(self._answer, UNCLEAR), "0", "U")
        shortcut(self, self._undo, "Ctrl+Z")
        self.undo_button = button("Undo", self._undo)
        skip = button("Skip", self._skip)
        buttons = row(
            self.status,
            button("New sense…", self._add_sense),
            skip,
            self.undo_button,
            button("Done", self.accept, "primary"),
            grow=self.status,
        )
        body = split_panes("asking", self.passage, self.document, 0.52)
        self.setLayout(column(label(MODE_HELP[mode]), self.notice, body, self._grid, buttons, grow=body, margin=MARGIN))
        skip.setVisible(mode != CHECK)
        self.finished.connect(self.deleteLater)
        self.resize(1040, 560)
        self._ask()

    @property
    def use(self) -> int | None:
        """The id of the use that is on show."""
        return None if self._row is None else int(self._senses.hits.starts[self._row])

    def _ask(self) -> None:
        self._row = None  # a key that is pressed too soon must not answer for the next passage
        self.undo_button.setEnabled(self._answer_count > 0)
        self._asking.submit(partial(_next_question, self._senses, self._mode, self._partition, list(self._skipped)))

    def _show(self, question: _Question) -> None:
        self._row = question.row
        self.status.setText(question.status)
        if (names := [each.name for each in question.senses]) != self._names:
            self._names = names
            self._show_choices(question.senses)
        for each in self._choices:
            each.setEnabled(question.row is not None)
        if question.row is None:
            self.passage.show_excerpts([Excerpt(_WHEN_DONE[self._mode], "", "")])
            self.document.show_nothing("")
            return
        span = int(self._senses.hits.starts[question.row]), int(self._senses.hits.lengths[question.row])
        self.passage.show_excerpts([Excerpt(*quote(self._corpus.data, *span)[1:4])])
        self.document.show_passage(*span)

    def _show_choices(self, senses: list[Sense]) -> None:
        for old in self._choices:
            old.hide()
            old.deleteLater()
        options = [(f"{n}   " if n < 10 else "", each.name, _glosses(each)) for n, each in enumerate(senses, 1)]
        options.append(("0   ", UNCLEAR, "None of them fits, or it cannot be told."))
        self._choices = []
        column_count, letters = (4, 40) if len(options) < 20 else (6, 24)
        for place, (key, name, gloss) in enumerate(options):
            title = key + textwrap.shorten(name, letters, placeholder=" …").replace("&", "&&")
            choice_button = button(title, partial(self._answer, name))
            choice_button.setToolTip(tooltip(f"{name}\n{gloss}".strip()))
            self._grid.addWidget(choice_button, *divmod(place, column_count))
            self._choices.append(choice_button)

    def _answer_by_key(self, place: int) -> None:
        if place < len(self._names):
            self._answer(self._names[place])

    def _answer(self, name: str) -> None:
        if self.use is not None:
            store = self._senses.check if self._mode == CHECK else self._senses.label
            self._apply(partial(store, {self.use: name}, made_by=PERSON), 1)

    def _undo(self) -> None:
        if self._answer_count:
            self._apply(self._senses.undo, -1)

    def _apply(self, edit: Callable[[], object], answer_change: int) -> None:
        """Make an edit that adds `answer_change` to the number of answers, and go on to the next passage."""
        try:
            edit()
        except WordtideError as error:
            self.notice.show_error(str(error))
            return
        self.notice.clear()
        self._answer_count += answer_change
        self._ask()

    def _skip(self) -> None:
        if self._row is not None:
            self._skipped.append(self._row)
            self._ask()

    def _add_sense(self) -> None:
        # While checking, the passage is not moved to the new sense: that would store a label, and no check.
        uses = [] if self._mode == CHECK or self.use is None else [self.use]
        if self._senses.are_suggested:
            self._apply(self._senses.keep_suggestions, 1)
        self.dialog = SenseDialog(self, self._corpus, self._senses, None, uses)
        self.dialog.accepted.connect(partial(self._apply, lambda: None, 1))
        self.dialog.open()
