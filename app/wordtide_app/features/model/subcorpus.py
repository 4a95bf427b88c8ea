"""Choosing some of a corpus's documents by the values in their columns."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QListWidgetItem, QPushButton

from wordtide.corpus.surface import Document, metadata_columns
from wordtide.errors import counted, some_of
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import button, column, label, row, tooltip

_VALUE = Qt.ItemDataRole.UserRole


class SubcorpusButton(QPushButton):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(autoDefault=False)
        self.where: dict[str, list[str]] = {}
        self._documents: Sequence[Document] = []
        self.dialog = QDialog(self)
        self.dialog.setWindowTitle("Which documents?")
        self.columns, self.values = QComboBox(), QListWidget()
        self.columns.setAccessibleName("Column")
        self.values.setAccessibleName("Values to keep")
        self.columns.currentTextChanged.connect(self._list_values)
        self.values.itemChanged.connect(self._ticked)
        advice = label("Tick the values to keep. If you tick some in several columns, a document must meet them all.")
        buttons = row(button("Use all documents", self._clear), None, button("Done", self.dialog.accept, "primary"))
        self.dialog.setLayout(column(advice, self.columns, self.values, buttons, margin=MARGIN))
        self.dialog.resize(460, 480)
        self.clicked.connect(self.dialog.open)

    def offer(self, documents: Sequence[Document]) -> None:
        self._documents, self.where = documents, {}
        self.columns.clear()
        # Genre or author before titles and catalogue numbers, which are different for every document.
        variety = {name: len({each.metadata.get(name) for each in documents}) for name in metadata_columns(documents)}
        self.columns.addItems(sorted(variety, key=lambda name: (variety[name] == 1, variety[name])))
        self.setVisible(self.columns.count() > 0)
        self._describe()

    def _list_values(self, name: str) -> None:
        self.values.clear()
        for value, number in sorted(Counter(each.metadata.get(name, "") for each in self._documents).items()):
            item = QListWidgetItem(f"{value or '(empty)'}   —   {counted(number, 'document')}")
            item.setData(_VALUE, value)
            item.setCheckState(Qt.CheckState.Checked if value in self.where.get(name, []) else Qt.CheckState.Unchecked)
            self.values.addItem(item)

    def _ticked(self) -> None:
        items = map(self.values.item, range(self.values.count()))
        ticked = [item.data(_VALUE) for item in items if item.checkState() == Qt.CheckState.Checked]
        self.where = {
            key: values for key, values in (self.where | {self.columns.currentText(): ticked}).items() if values
        }
        self._describe()
        self.changed.emit()

    def _clear(self) -> None:
        self.where = {}
        self._list_values(self.columns.currentText())
        self._ticked()

    def _describe(self) -> None:
        conditions = "; ".join(some_of(values, 2) for values in self.where.values())
        self.setText((f"Only {conditions[:40]}…" if self.where else "All documents…").replace("&", "&&"))
        self.setToolTip(tooltip("\n".join(f"{key}: {', '.join(values)}" for key, values in self.where.items())))
