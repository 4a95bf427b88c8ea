"""Where a word's senses and the corpus do not meet: uses that fit no sense, and senses that have no known use."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from wordtide import Senses, StoredCorpus, Table
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.coverage import NO_EXAMPLE, NO_USE, ONLY_GUESSES, UNFITTING, Gap, find_gaps, gaps_table
from wordtide.senses.inventories.label_history import PERSON
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.reading.passage_list import PassageList
from wordtide_app.pages.reading.passage_model import Passages
from wordtide_app.pages.senses.state import use_tag
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, label, menu_button
from wordtide_app.widgets.layouts import column, row, split_panes
from wordtide_app.widgets.notices import Notice, reporting_errors
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column

GAPS = "What the dictionary or the corpus lacks"
_EXPLANATIONS = {
    UNFITTING: (
        "These uses are alike, and no quotation or example is like them. They may be a sense that the dictionary "
        "lacks, or only a topic. If they have one of its senses, move a few of them there."
    ),
    NO_USE: "No quotation of this sense was located in the corpus, and the program sorts no use to it.",
    ONLY_GUESSES: (
        "No quotation of this sense was located in the corpus, and you have labelled no use of it. If none of the "
        "program's guesses has it, the corpus may lack it."
    ),
    NO_EXAMPLE: "The program has no wording or example of this sense, so it cannot tell whether the corpus has it.",
}
_BEST_FIRST = "Best examples first"
_COLUMNS = (
    Column("finding", "Finding", 110),
    Column("name", "Sense, or typical words"),
    number_column("uses", "Uses", 50),
    number_column("documents", "Texts", 50),
)


def _read_gaps(senses: Senses) -> tuple[Predictions, list[Gap], Table]:
    predictions = senses.predictions(unfolded=True)
    gaps = find_gaps(predictions)
    return predictions, gaps, gaps_table(predictions, gaps)


def _passages_of(predictions: Predictions, gap: Gap) -> Passages:
    rank = np.full(len(predictions.uses), -1)
    rank[gap.rows] = np.arange(len(gap.rows))
    tag = partial(use_tag, predictions, with_colour=False)
    return Passages(gap.name, predictions.uses, rank >= 0, "No use is sorted to this sense.", tag, {_BEST_FIRST: rank})


class GapsDialog(QDialog):
    """Lists the gaps, each with its passages. A cluster of uses can be made a sense."""

    changed = Signal()

    def __init__(self, parent: QWidget, corpus: StoredCorpus, senses: Senses) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{GAPS}: {senses.word}")
        self._senses = senses
        self._gaps: list[Gap] = []
        self._current: Gap | None = None
        self.table = DataTable(f"Gaps in the senses of {senses.word}", "finding")
        self.table.when_empty = "Every sense has a known use, and every cluster of uses has an example."
        self.table.current_changed.connect(self._show_gap)
        self.table.arranged.connect(lambda: self.table.view.selectRow(0))
        self.move_button = menu_button("Move to  ▾", {})
        self.passages = PassageList(corpus, actions=[self.move_button])
        self.explanation = label()
        self.notice = Notice()
        self.adopt_button = button("Make these uses a sense", self._adopt)
        body = split_panes("gaps", self.table, self.passages, 0.46)
        buttons = row(self.explanation, self.adopt_button, button("Close", self.accept), grow=self.explanation)
        self.setLayout(column(self.notice, body, buttons, grow=body, margin=MARGIN))
        self._finding = BackgroundTask(self, self._show_gaps, self.table.show_nothing)
        self.finished.connect(self.deleteLater)
        self.resize(1220, 600)
        self._find()

    def _find(self) -> None:
        self.table.show_nothing("Comparing the uses with the senses…")
        self.passages.show_nothing("")
        self.explanation.clear()
        self.adopt_button.hide()
        self.move_button.setEnabled(False)
        self._finding.submit(partial(_read_gaps, self._senses))

    def _show_gaps(self, answer: tuple[Predictions, list[Gap], Table]) -> None:
        self._predictions, self._gaps, table = answer
        self.table.show_table(table, _COLUMNS)
        self.move_button.setEnabled(bool(self._gaps))
        self.move_button.menu().clear()
        for sense in self._predictions.senses:
            item = self.move_button.menu().addAction(sense.name.replace("&", "&&"))
            item.triggered.connect(lambda _=False, name=sense.name: self._move(name))

    def _show_gap(self, source_row: int) -> None:
        self._current = gap = self._gaps[source_row]
        self.explanation.setText(_EXPLANATIONS[gap.finding])
        self.adopt_button.setVisible(gap.finding == UNFITTING)
        self.passages.show_passages(partial(_passages_of, self._predictions, gap), _BEST_FIRST)

    def _adopt(self) -> None:
        assert self._current, "the button should have been hidden"
        with reporting_errors(self.notice.show_error):
            self._senses.adopt_cluster(self._current)
            self._after_edit(f"“{self._current.name}” is now a sense. Give it a name with Edit.")

    def _move(self, name: str) -> None:
        if uses := self.passages.selected_uses():
            with reporting_errors(self.notice.show_error):
                self._senses.label(dict.fromkeys(uses, name), made_by=PERSON)
                self._after_edit(f"Moved {plural(len(uses), 'passage')} to “{name}”.")

    def _after_edit(self, message: str) -> None:
        self.notice.say(message, "info")
        self.changed.emit()
        self._find()
