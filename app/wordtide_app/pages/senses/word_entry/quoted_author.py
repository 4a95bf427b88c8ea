"""The form for a use that stands in a quotation of another author."""

from collections import defaultdict

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from wordtide import Senses
from wordtide.corpus.dates.parsing import try_parse_date
from wordtide.corpus.store.documents import span_of
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice, reporting_errors

_ABOUT = (
    "If the text is quoting someone here, give the passage that author's date, or set it aside so that it is no first "
    "or last use. The shares still go by the date of the text."
)


class QuotedAuthorDialog(QDialog):
    """Asks whom a passage quotes, and when that author wrote."""

    def __init__(self, parent: QWidget, senses: Senses, use: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("A quotation of another author")
        self._senses = senses
        self._use = use
        self._documents = defaultdict(list)
        for document in senses.corpus.documents:
            self._documents[document.author].append(document)
        current = senses.predictions().inventory.attributions.get(use)
        self.author = QComboBox(editable=True, minimumContentsLength=20)
        self.author.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.author.addItems(sorted(self._documents.keys() | {""}))
        self.author.setCurrentText(current.author if current else "")
        self.author.textActivated.connect(self._offer_date)
        self.date = QLineEdit(str(current.years) if current and current.years else "")
        self.date.setPlaceholderText("Such as 184 BCE, or 5th c. BCE")
        self.notice = Notice()
        form = QFormLayout()
        form.addRow("Author", self.author)
        form.addRow("Date", self.date)
        restore = button("It is no quotation", self._restore)
        aside = button("Set it aside", lambda: self._store(None))
        dated = button("Give it this date", lambda: self._store(self.date.text()), "primary")
        dated.setDefault(True)
        buttons = row(restore, None, button("Cancel", self.reject), aside, dated)
        self.setLayout(column(label(_ABOUT), form, self.notice, None, buttons, margin=MARGIN))
        restore.setVisible(current is not None)
        self.finished.connect(self.deleteLater)
        self.resize(580, 230)

    def _offer_date(self, author: str) -> None:
        years = span_of(self._documents.get(author, ())) if author else None
        if years and not try_parse_date(self.date.text()):
            self.date.setText(str(years))

    def _store(self, date: str | None) -> None:
        with reporting_errors(self.notice.show_error):
            self._senses.mark_as_quoted(self._use, self.author.currentText(), date)
            self.accept()

    def _restore(self) -> None:
        with reporting_errors(self.notice.show_error):
            self._senses.unmark_as_quoted(self._use)
            self.accept()
