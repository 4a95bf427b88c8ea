"""Filling a column from a part of the files' names, with a preview."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit

from wordtide import StoredCorpus, Table
from wordtide.corpus.derived_columns.file_names import FileNameRule, name_parts, part_title
from wordtide.corpus.store.documents import Document, metadata_columns
from wordtide.results.corpus.column_rules import documents_before_filling
from wordtide.wording import plural
from wordtide_app.formatting import column_title
from wordtide_app.widgets.controls import dropdown, label
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.lazy_view import LazyView
from wordtide_app.widgets.notices import Notice
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column

_SAMPLED_DOCUMENTS = 2000
_MIN_AGREEMENT = 0.5
_COLUMNS = (
    Column("document", "Document", 360, keep_end=True),
    Column("part", "Part of its name", 130),
    Column("value", "Gets the value", 260),
    Column("because", "Because"),
)


def _preview(documents: Sequence[Document], rule: FileNameRule) -> tuple[Table, str]:
    """Return the documents that would get a value, and a caution if the part says little about the source column."""
    precedents = rule.precedents(documents)
    rows = []
    for document, part, value in zip(documents, rule.parts(documents), rule.values(documents), strict=True):
        if value and not document.metadata.get(rule.column):
            counts = precedents.get(part.lower(), Counter())
            because = f"{counts[value]:,} of {plural(counts.total(), 'file')} with “{part}” have it"
            unknown = f"No file with “{part}” has a value, so the part stands" if rule.source else ""
            rows.append((document.name, part, value, because if counts else unknown))
    is_doubtful = rule.source and rule.agreement(documents) < _MIN_AGREEMENT
    caution = f"This part of the name says little about {rule.source}, so these values are probably wrong."
    return Table(tuple(each.key for each in _COLUMNS), rows), caution if is_doubtful else ""


class FileNameEditor(LazyView):
    """The choice of a column and of a part of the name, above the values that they would give."""

    def __init__(self, corpus: StoredCorpus, rule: FileNameRule | None) -> None:
        super().__init__()
        self._documents = documents_before_filling(corpus, rule.column) if rule else corpus.data.documents
        self._sample = self._documents[:: 1 + len(self._documents) // _SAMPLED_DOCUMENTS]
        names = metadata_columns(self._documents)
        gaps = {name: sum(not each.metadata.get(name) for each in self._documents) for name in names}
        with_gaps = sorted(filter(gaps.get, names), key=gaps.__getitem__)
        targets = {f"{column_title(name)} ({gaps[name]:,} empty)": name for name in with_gaps} | {"a new column": ""}
        self.target = dropdown("Column to fill", {rule.column: rule.column} if rule else targets)
        self.target.setEnabled(rule is None)
        self.name = QLineEdit(placeholderText="Its name")
        self.name.setAccessibleName("Name of the new column")
        self.part = dropdown("Part of the name", self._parts())
        sources = {f"as in {column_title(name)}": name for name in names}
        self.source = dropdown("How it is written", {"as it stands": ""} | sources)
        self.source.setToolTip(
            "A column can translate the part: it gives the value that most files with that part have"
        )
        self.notice = Notice()
        self.table = DataTable("Values from file names", "document")
        self.table.when_empty = "No document would get a value."
        self.target.activated.connect(self._suggest)
        for box in (self.part, self.source):
            box.activated.connect(self.refresh)
        fill, taken_from, written = (label(text, wrap=False) for text in ("Fill", "from", "written"))
        top = row(fill, self.target, self.name, taken_from, self.part, written, self.source, None)
        self.setLayout(column(top, self.notice, self.table, grow=self.table))
        if rule:
            self.name.hide()
            self.part.setCurrentIndex(self.part.findData(rule.part))
            self.source.setCurrentIndex(self.source.findData(rule.source))
        else:
            self._suggest()

    def _parts(self) -> dict[str, int]:
        """Return the parts that the names have, each under a title with examples."""
        examples: dict[int, dict[str, None]] = {}
        for document in self._sample:
            for part, text in name_parts(document).items():
                examples.setdefault(part, {})[text] = None
        in_order = sorted(examples, key=lambda part: (part < 0, abs(part)))
        return {f"{part_title(part)}: {', '.join(list(examples[part])[:2])}": part for part in in_order}

    def _suggest(self) -> None:
        """Choose the part that best predicts the values which the column has."""
        target = self.target.currentData()
        self.name.setVisible(not target)
        parts = map(self.part.itemData, range(self.part.count()))
        agreements = [FileNameRule(target, part, target).agreement(self._sample) for part in parts]
        self.part.setCurrentIndex(agreements.index(max(agreements)))
        self.source.setCurrentIndex(self.source.findData(target))
        self.refresh()

    def rule(self) -> FileNameRule:
        """Return the rule as it stands."""
        return FileNameRule(
            self.target.currentData() or self.name.text(), self.part.currentData(), self.source.currentData()
        )

    def make_work(self) -> Callable[[], Any]:
        return partial(_preview, self._documents, self.rule())

    def show_nothing(self, reason: str) -> None:
        self.notice.clear()
        self.table.show_nothing(reason)

    def show_answer(self, answer: tuple[Table, str]) -> None:
        table, caution = answer
        self.notice.say(caution)
        self.table.show_table(table, _COLUMNS)
