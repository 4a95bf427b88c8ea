"""A word's typical subjects, objects and modifiers: a column for each role."""

from collections import Counter
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from wordtide import StoredModel, Table
from wordtide.errors import counted
from wordtide.table import Row
from wordtide_app.features.model.explore.base import ExploreTab, Question
from wordtide_app.widgets.basics import column, label, tooltip
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column

_MINOR_SHARE = 0.03


class SyntaxTab(ExploreTab):
    filters = False

    def __init__(self, model: StoredModel) -> None:
        super().__init__(model)
        self._roles: dict[str, list[Row]] = {}
        self.table = DataTable("Syntax")
        self.table.count.hide()
        advice = "From the trees, with the most typical first and the number of times beside each."
        self.table.bar.insertWidget(1, label(advice, "quiet", wrap=False))
        self.table.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.table.model.decorate = self._decorate
        self.table.for_export = self._one_row_each
        self.table.activated.connect(self._open)
        self.setLayout(column(self.notice, self.table, grow=self.table))

    def work(self, question: Question) -> Callable[[], Any]:
        return lambda: (question.word, self.model.sketches[question.period].table(question.word))

    def show_answer(self, answer: tuple[str, Table]) -> None:
        word, partners = answer
        self._roles = {}
        totals = Counter[str]()
        for role, _, count, _ in partners.rows:
            totals[role] += count
        # A noun's few “subjects” are mostly slips in the trees, and should not come first.
        for row in sorted(partners.rows, key=lambda row: totals[row[0]] < _MINOR_SHARE * totals.total()):
            self._roles.setdefault(row[0], []).append(row)
        words = zip_longest(*([row[1] for row in rows] for rows in self._roles.values()))
        titles = {role: f"{role.capitalize()} ({totals[role]:,})" for role in self._roles}
        self.table.name = f"Syntax of {word}"
        columns = [Column(role, title, 0 if len(titles) <= 6 else 142) for role, title in titles.items()]
        self.table.show_table(Table(tuple(titles), list(words)), columns)
        if word and not titles:
            self.notice.say(f"The trees give “{word}” no subject, object or modifier here, nor make it one.", "info")

    def show_nothing(self) -> None:
        self.show_answer(("", Table((), [])))

    def _at(self, row: int, role: str) -> Row | None:
        rows = self._roles.get(role, [])
        return rows[row] if row < len(rows) else None

    def _open(self, row: int, role: str) -> None:
        if cell := self._at(row, role):
            self.opened.emit(cell[1])

    def _decorate(self, row: int, key: str, role: int) -> Any:
        if cell := self._at(row, key):
            _, word, count, typicality = cell
            if role == Qt.ItemDataRole.DisplayRole:
                return f"{word}  {count:,}"
            if role == Qt.ItemDataRole.ToolTipRole:
                return tooltip(f"{word}: {counted(count, 'time')}, logDice {typicality:.1f}.\nDouble-click to open.")
        return None

    def _one_row_each(self, shown: Table) -> Table:
        kept = {role: set(shown.column(role)) for role in self._roles}
        rows = [row for role, rows in self._roles.items() for row in rows if row[1] in kept[role]]
        return Table(("role", "word", "count", "typicality"), rows)
