"""Putting a column's values into named groups."""

from collections import Counter
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from wordtide import StoredCorpus, Table, WordtideError
from wordtide.corpus.derived_columns.groups import GroupRule, Member, parse_years
from wordtide.corpus.periods import natural_order
from wordtide.wording import join_few, plural
from wordtide_app.formatting import column_title
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, dropdown, label
from wordtide_app.widgets.corpus.subcorpus import columns_by_variety
from wordtide_app.widgets.dialogs import confirm
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import reporting_errors
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column

_LIKELY_COLUMNS = ("genre", "iso code", "country", "author")
_LEFT_OUT = "are left out"
_KEPT = "keep their own values"
_NAMED = "form the group"
_ADVICE = "Tick some values, name their group, and press “Put in the group”. Then save."
_NO_COLUMN = (
    "The documents have no column with several values yet. Set one under Documents, or fill one from file names."
)


class GroupEditor(QWidget):
    """The values of a column with their groups, and the controls that change those. Nothing is saved here."""

    def __init__(self, corpus: StoredCorpus, rule: GroupRule | None) -> None:
        super().__init__()
        self._documents = corpus.data.documents
        self._saved_members = self._members = rule.members if rule else ()
        columns = [rule.source] if rule else columns_by_variety(self._documents)
        self.source = dropdown("Column to group", {column_title(name): name for name in columns})
        likely = (self.source.findText(each, Qt.MatchFlag.MatchContains) for each in _LIKELY_COLUMNS)
        self.source.setCurrentIndex(next((index for index in likely if index >= 0), 0))
        self._source_index = self.source.currentIndex()
        self.source.setEnabled(rule is None)
        self.source.activated.connect(self._change_source)
        self.name = QLineEdit(rule.column if rule else "", placeholderText="Such as Form or Region")
        self.name.setEnabled(rule is None)
        self.name.setAccessibleName("Name of the new column")
        self.rest_kind = dropdown("Other values", {each: each for each in (_LEFT_OUT, _KEPT, _NAMED)})
        self.rest = QLineEdit(rule.rest if rule else "", placeholderText="Its name")
        self.rest.setAccessibleName("Group of the other values")
        if rule and (rule.rest or rule.keeps_rest):
            self.rest_kind.setCurrentText(_KEPT if rule.keeps_rest else _NAMED)
        self.rest_kind.activated.connect(self._show_groups)
        self.rest.textEdited.connect(self._show_groups)

        self.group = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, minimumContentsLength=14)
        self.group.setAccessibleName("Name of the group")
        if line := self.group.lineEdit():
            line.setPlaceholderText("The group's name")
        self.years = QLineEdit(placeholderText="Any years, or from 1995, or 1973..2020")
        self.years.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.years.placeholderText()) + 3 * MARGIN)
        self.years.setAccessibleName("Years of membership")
        self._buttons = button("Put in the group", self._put), button("Take out", self._take_out)
        self.table = DataTable("Groups", "value", [self.group, self.years, *self._buttons])
        self.table.when_empty = _NO_COLUMN
        self.table.model.tickable = "value"
        for signal in (self.table.model.dataChanged, self.table.view.selectionModel().selectionChanged):
            signal.connect(self._update_buttons)
        self.table.arranged.connect(self._update_buttons)
        self.summary = label(role="quiet")
        words = [label(text, wrap=False) for text in ("Group the values of", "in a column called", "The others")]
        top = row(words[0], self.source, words[1], self.name, None, words[2], self.rest_kind, self.rest)
        self.setLayout(column(top, self.table, self.summary, grow=self.table))
        self._show_groups()

    def rule(self) -> GroupRule:
        """Return the rule as it stands."""
        rest_kind = self.rest_kind.currentData()
        rest = self.rest.text() if rest_kind == _NAMED else ""
        return GroupRule(self.name.text(), self.source.currentData() or "", self._members, rest, rest_kind == _KEPT)

    def may_discard(self) -> bool:
        """Return whether nothing unsaved would be lost, or the user agrees to lose it."""
        is_saved = self._members == self._saved_members
        return is_saved or confirm(self, "These groups are not saved yet. Discard them?", "Discard", "Keep editing")

    def _change_source(self) -> None:
        if self.source.currentIndex() == self._source_index or not self.may_discard():
            self.source.setCurrentIndex(self._source_index)
            return
        self._source_index = self.source.currentIndex()
        self._members = ()
        self.table.model.ticked.clear()
        self._show_groups()

    def _chosen_values(self) -> list[str]:
        """Return the ticked values or, if there are none, the selected ones."""
        return [
            self.table.record(each)["value"] for each in sorted(self.table.model.ticked) or self.table.selected_rows()
        ]

    def _update_buttons(self) -> None:
        for each in self._buttons:
            each.setEnabled(bool(self._chosen_values()))

    def _put(self) -> None:
        with reporting_errors(self.table.notice.show_error):
            if not (group := " ".join(self.group.currentText().split())):
                raise WordtideError("Type a name for the group first.")
            years = self.years.text().strip()
            parse_years(years)
            self._set_members(
                self.rule().with_members([Member(group, value, years) for value in self._chosen_values()])
            )
            self.years.clear()

    def _take_out(self) -> None:
        values = {value.lower() for value in self._chosen_values()}
        self._set_members(
            replace(self.rule(), members=tuple(each for each in self._members if each.value.lower() not in values))
        )

    def _set_members(self, rule: GroupRule) -> None:
        self._members = rule.members
        self.table.model.ticked.clear()
        self._show_groups()

    def _show_groups(self) -> None:
        """List each value with its groups, and count the documents of each group."""
        rule = self.rule()
        self.rest.setVisible(self.rest_kind.currentData() == _NAMED)
        typed = self.group.currentText()
        self.group.clear()
        self.group.addItems(list(dict.fromkeys(each.group for each in rule.members)))
        self.group.setCurrentText(typed)
        by_value = rule.members_by_value()
        values = [value for each in self._documents if (value := each.metadata.get(rule.source))]
        spelling = {each.value.lower(): each.value for each in rule.members} | {
            each.lower(): each for each in values[::-1]
        }
        counts = Counter(map(str.lower, values))
        rows = []
        for key, value in sorted(spelling.items(), key=lambda pair: natural_order(pair[0])):
            groups = "; ".join(each.with_years(each.group) for each in by_value.get(key, ()))
            rows.append((value, counts[key], groups or (value if rule.keeps_rest else rule.rest)))
        columns = [Column("value", column_title(rule.source), 300), number_column("documents", "Documents")]
        self.table.show_table(Table(("value", "documents", "group"), rows), [*columns, Column("group", "Group")])
        sizes = Counter(rule.values(self._documents))
        left_out = f" In no group: {plural(sizes.pop(''), 'document')}." if "" in sizes else ""
        listed = join_few((f"{name}: {plural(size, 'document')}" for name, size in sizes.most_common()), 8)
        self.summary.setText(f"{listed}.{left_out}" if sizes else _ADVICE)
