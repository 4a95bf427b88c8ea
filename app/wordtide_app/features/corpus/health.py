"""A corpus's health report, with a button for each fault that can be mended at once."""

from collections import Counter
from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from wordtide import StoredCorpus, Table
from wordtide.corpus.surface import LOOK_ALIKE, Finding
from wordtide.errors import counted
from wordtide_app.background import Lookup
from wordtide_app.features.corpus.documents import confirm_leaving_out
from wordtide_app.widgets.basics import Notice, button, column
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column

FINDING_COLUMNS = (Column("kind", "What", 140), Column("file", "Where", 230, keep_end=True), Column("detail", "Detail"))


def findings_in_brief(findings: Sequence[Finding]) -> str:
    return ", ".join(
        f"{kind[0].lower()}{kind[1:]} ({n:,})" for kind, n in Counter(each.kind for each in findings).items()
    )


class HealthView(QWidget):
    checked = Signal(object)  # the findings

    def __init__(self, corpus: StoredCorpus, prepare: Callable[..., None], edit: Callable[..., None]) -> None:
        super().__init__()
        self._corpus, self._prepare, self._edit = corpus, prepare, edit
        self._findings: list[Finding] = []
        self._look_alikes: dict[str, str] = {}
        self.kind = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.kind.setAccessibleName("Kind of finding")
        self.merge_button, self.drop_button = button("", self._merge), button("", self._leave_out)
        self.table = DataTable(
            f"{corpus.name}, health report", "finding", [self.kind, self.merge_button, self.drop_button]
        )
        self.detail = Notice()
        self.kind.currentIndexChanged.connect(self._list)
        self.table.view.selectionModel().selectionChanged.connect(self._suit_selection)
        self.table.arranged.connect(self._suit_selection)
        self.setLayout(column(self.table, self.detail, grow=self.table))
        self._suit_selection()
        checking = Lookup(self, self._show)
        checking.failed.connect(self.table.notice.fault)
        checking.ask(lambda: (list(corpus.health().rows), corpus.look_alikes()))

    def _show(self, answer: tuple[list[Finding], dict[str, str]]) -> None:
        self._findings, self._look_alikes = answer
        self.kind.addItem("Everything", "")
        for kind, number in Counter(each.kind for each in self._findings).items():
            self.kind.addItem(f"{kind} ({number:,})", kind)
        self.checked.emit(self._findings)

    def _list(self) -> None:
        kind = self.kind.currentData()
        self.table.show_table(
            Table(Finding._fields, [f for f in self._findings if kind in ("", f.kind)]), FINDING_COLUMNS
        )

    def _selected(self) -> list[Finding]:
        return [Finding(**self.table.record(row)) for row in self.table.selected_rows()]

    def _chosen_look_alikes(self) -> dict[str, str]:
        """Those of the selected rows, or else all."""
        details = [each.detail for each in self._selected() if each.kind == LOOK_ALIKE]
        chosen = {
            word: right for word, right in self._look_alikes.items() if any(d.startswith(f"“{word}”") for d in details)
        }
        return chosen or self._look_alikes

    def _chosen_documents(self) -> list[str]:
        names = {document.name for document in self._corpus.data.documents}
        return list(
            dict.fromkeys(each.file for each in self._selected() if each.file in names and each.kind != LOOK_ALIKE)
        )

    def _suit_selection(self) -> None:
        selected, documents = self._selected(), self._chosen_documents()
        self.merge_button.setText(f"Merge {counted(len(self._chosen_look_alikes()), 'look-alike')}")
        self.merge_button.setVisible(bool(self._look_alikes))
        self.drop_button.setText(f"Leave out {counted(len(documents), 'document')}")
        self.drop_button.setVisible(bool(documents))
        nothing = "" if self._findings or not self.kind.count() else "Nothing was skipped, and nothing looks wrong."
        self.detail.say(": ".join(filter(None, selected[0][1:])) if len(selected) == 1 else nothing, "info")

    def _merge(self) -> None:
        self._prepare("Merging", corrections=self._chosen_look_alikes())

    def _leave_out(self) -> None:
        names = self._chosen_documents()
        if confirm_leaving_out(self, names):
            self._edit("Leaving out", leave_out=names)
