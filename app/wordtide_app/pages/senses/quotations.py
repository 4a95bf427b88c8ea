"""A dictionary's quotations beside the passages in which they were located, where they can be rejected."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from wordtide import Senses, StoredCorpus
from wordtide.corpus.search.concordance import quote
from wordtide.senses.entry_senses import QUOTATION_COLUMNS, REJECTED
from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.quotations import SenseQuotation
from wordtide_app.pages.reading.document import DocumentDialog
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, label, tooltip
from wordtide_app.widgets.excerpts import Excerpt, Excerpts
from wordtide_app.widgets.layouts import column, row, with_stretch
from wordtide_app.widgets.notices import Notice, reporting_errors
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column

QUOTATIONS = "Read the quotations"
_ABOUT = (
    "A quotation that was located is an example of its sense. One that was not still teaches the sorting by its "
    "words. One that you reject does neither."
)
_REJECT_HELP = "Stop using it as an example. It stays rejected if you take the entry again."
_COLUMNS = (
    Column("sense", "Sense", 190),
    Column("wording", "In the dictionary"),
    Column("reference", "Reference", 170),
    Column("date", "Date", 130, sort_key=itemgetter(QUOTATION_COLUMNS.index("year"))),
    Column("outcome", "Outcome", 130),
)


class QuotationNotice(Notice):
    """The dictionary's own wording of the passage that is current in a list."""

    reject_wanted = Signal(list)  # the ids of quotations

    def __init__(self) -> None:
        reject = button("Reject", lambda: self.reject_wanted.emit([each.id for each in self._quotations]))
        reject.setToolTip(tooltip(_REJECT_HELP))
        super().__init__(reject)
        self._quotations: Sequence[SenseQuotation] = ()

    def show_use(self, inventory: Inventory, use: int) -> None:
        """Show the quotations that were located in a use, or nothing if there are none."""
        self._quotations = inventory.quotations_by_use.get(use, ())
        lines = []
        for each in self._quotations:
            sense = inventory.senses[each.sense]
            cited = " ".join(filter(None, (each.wording and f"“{each.wording}”", each.reference)))
            lines.append(f"{sense.dictionary or 'The dictionary'}, under {sense.number or sense.quoted_name}: {cited}")
        self.say(lines, "info")


class QuotationsDialog(QDialog):
    """Lists all of a word's quotations, and shows the current one beside its passage."""

    changed = Signal()

    def __init__(self, parent: QWidget, corpus: StoredCorpus, senses: Senses) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"The dictionary's quotations for “{senses.word}”")
        self._corpus = corpus
        self._senses = senses
        self._current_row = 0
        self.table = DataTable(f"Quotations for {senses.word}", "quotation")
        self.table.current_changed.connect(self._show_quotation)
        self.table.arranged.connect(self._restore_current)
        self.table.activated.connect(self._open_document)
        self.wording = Excerpts("In the dictionary")
        self.passage = Excerpts("In the corpus")
        sides = []
        for side in (self.wording, self.passage):
            side.setFixedHeight(8 * self.fontMetrics().height())
            sides.append(column(label(side.accessibleName(), "quiet"), side))
        self.notice = Notice()
        self.reject_button = button("Reject", self._reject_or_restore)
        self.reject_button.setToolTip(tooltip(_REJECT_HELP))
        buttons = row(self.reject_button, None, button("Close", self.accept))
        parts = label(_ABOUT), self.table, with_stretch(row(*sides), 1, 1), self.notice, buttons
        self.setLayout(column(*parts, grow=self.table, margin=MARGIN))
        self.finished.connect(self.deleteLater)
        self.resize(1120, 620)
        self.table.show_table(senses.quotations(), _COLUMNS)

    def _restore_current(self) -> None:
        order = list(self.table.model.order)
        self.reject_button.setEnabled(bool(order))
        if order:
            self.table.view.selectRow(order.index(self._current_row) if self._current_row in order else 0)

    def _span(self, use: int) -> tuple[int, int]:
        uses = self._senses.hits
        return use, int(uses.lengths[uses.rows_of(np.array([use]))[0]])

    def _show_quotation(self, source_row: int) -> None:
        self._current_row = source_row
        record = self.table.record(source_row)
        self.wording.show_excerpts(
            [Excerpt(record["wording"] or "It gives only the place.", "", "", record["reference"])]
        )
        pattern = self._corpus.definitions.citation_pattern
        located = [] if record["use"] is None else [quote(self._corpus.data, *self._span(record["use"]), pattern)]
        self.passage.show_excerpts(located, "It is attached to no passage.")
        self.reject_button.setText("Restore" if record["outcome"] == REJECTED else "Reject")

    def _open_document(self, source_row: int) -> None:
        if (use := self.table.record(source_row)["use"]) is not None:
            self.dialog = DocumentDialog(self, self._corpus, *self._span(use))
            self.dialog.show()

    def _reject_or_restore(self) -> None:
        is_rejected = self.table.record(self._current_row)["outcome"] == REJECTED
        rows = self.table.selected_rows() or [self._current_row]
        with reporting_errors(self.notice.show_error):
            self._senses.reject([self.table.record(each)["quotation"] for each in rows], not is_rejected)
            self.table.show_table(self._senses.quotations(), _COLUMNS)
            self.changed.emit()
