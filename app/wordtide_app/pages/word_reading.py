"""The two tabs that read a word's passages: what changed, and its usages."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QInputDialog, QListWidget, QListWidgetItem, QSplitter, QWidget

from wordtide import StoredRanking, Table, WordtideError
from wordtide.change.surface import MOST_USAGES, Context, Shift, Sorting, Usages, sort_uses
from wordtide.project.surface import Notebook
from wordtide_app.background import Lookup
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.plots.word_charts import usages_chart
from wordtide_app.theme import GAP, SMALL, colours
from wordtide_app.widgets.basics import Notice, button, choice, column, label, menu_button, panel, row, tooltip
from wordtide_app.widgets.dialogs import confirm
from wordtide_app.widgets.excerpts import Excerpts
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column

_SHARE = "The share of the word's uses that have this context within ten words, before and after."
_CONTEXT_COLUMNS = (
    Column("lost", "Lost"),
    Column("lost_shares", "Share of uses", help=_SHARE, searched=False),
    Column("gained", "Gained"),
    Column("gained_shares", "Share of uses", help=_SHARE, searched=False),
)


class _Reading(QWidget):
    """It does its work only while it is on show."""

    pinned = Signal(object)  # a Quotation

    def __init__(self, ranking: StoredRanking | None) -> None:
        super().__init__()
        self._ranking, self._word = ranking, ""
        self.notice, self._body = (
            Notice(),
            QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP),
        )
        self._reading = Lookup(self, self._succeed)
        self._reading.failed.connect(self._explain)
        self.setLayout(column(self.notice, self._body, grow=self._body))
        self.layout().setAlignment(self.notice, Qt.AlignmentFlag.AlignTop)  # type: ignore[union-attr]

    def question(self, ranking: StoredRanking) -> Callable[[], Any]:
        raise NotImplementedError

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def show_word(self, word: str) -> None:
        self._word = word
        self._ask()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ask()

    def _ask(self) -> None:
        if self._ranking is None:
            self._explain("Find changes (in the Analyse menu) first: that also reads the passages.")
        elif self._word and self.isVisible():
            self._body.setEnabled(False)  # or the last word's passages could be pinned to this one
            self._reading.ask(self.question(self._ranking))

    def _explain(self, text: str) -> None:
        self.notice.say(text, "info")
        self._body.hide()

    def _succeed(self, answer: Any) -> None:
        self.notice.clear()
        self._body.show()
        self._body.setEnabled(True)
        self.show_answer(answer)


class ShiftView(_Reading):
    word_chosen = Signal(str)
    passages_wanted = Signal()

    def __init__(self, ranking: StoredRanking | None) -> None:
        super().__init__(ranking)
        periods = ranking.model.data.periods if ranking else []
        cuts = {f"At {each.name}": n for n, each in enumerate(periods) if n or not each.years}
        self.cut = choice("Where to compare", {"At its largest shift": None, **cuts})
        self.cut.activated.connect(self._ask)
        self.cut.setVisible(len(cuts) > 1)
        self.contexts = DataTable(
            "Contexts lost and gained", tools=[self.cut, button("All passages", self.passages_wanted.emit)]
        )
        self.contexts.count.hide()
        self.contexts.filter.hide()
        self.contexts.activated.connect(self._open)
        self.headings = [label(role="heading") for _ in range(2)]
        self.sides = [Excerpts(f"Typical passages {each}", 1, "Pin") for each in ("before", "after")]
        for later, side in enumerate(self.sides):
            side.acted.connect(partial(self._pin, later))
        columns = (column(*pair, spacing=SMALL) for pair in zip(self.headings, self.sides, strict=True))
        self._body.addWidget(self.contexts)
        self._body.addWidget(panel(row(*columns)))
        self._body.setSizes([4300, 5700])
        self.shift: Shift | None = None

    def show_word(self, word: str) -> None:
        self.cut.setCurrentIndex(0)
        super().show_word(word)

    def question(self, ranking: StoredRanking) -> Callable[[], Any]:
        return partial(ranking.shift, self._word, self.cut.currentData())

    def show_answer(self, answer: Shift) -> None:
        self.shift = answer
        lost, gained = (
            [(each.word, each.shares(bool(side))) for each in self._line_first(contexts, side)]
            for side, contexts in enumerate((answer.lost, answer.gained))
        )
        rows = [(*one, *other) for one, other in zip_longest(lost, gained, fillvalue=(None, None))]
        self.contexts.name, self.contexts.for_export = f"Contexts of {self._word}", lambda _: answer.contexts()
        self.contexts.show_table(Table(tuple(each.key for each in _CONTEXT_COLUMNS), rows), _CONTEXT_COLUMNS)
        self.notice.say("" if rows else "No single context stands out on either side.", "info")
        for place, passages in enumerate((answer.before, answer.after)):
            self.headings[place].setText(f"Typical: {answer.sides[place][0].lower()}{answer.sides[place][1:]}")
            self.sides[place].show_excerpts(passages)

    def _line_first(self, contexts: list[Context], side: int) -> list[Context]:
        """The words that the ranking's row names go to the top."""
        data = self._ranking.data if self._ranking else None
        if not data or not data.changes or self._word not in data.row_of:
            return contexts
        named = data.changes.lines[data.row_of[self._word]][side]
        return sorted(contexts, key=lambda each: named.index(each.word) if each.word in named else len(named))

    def _open(self, source_row: int, key: str) -> None:
        if word := self.contexts.record(source_row)[key.removesuffix("_shares")]:
            self.word_chosen.emit(word)

    def _pin(self, later: int, number: int) -> None:
        if self.shift:
            self.pinned.emit((self.shift.after if later else self.shift.before)[number])


class UsagesView(_Reading):
    def __init__(self, ranking: StoredRanking | None, notebook: Notebook) -> None:
        super().__init__(ranking)
        self._notebook = notebook
        self.found: Usages | None = None
        numbers = {f"{number} usages": partial(self._sort_anew, number) for number in range(2, MOST_USAGES + 1)}
        hint = label("Groups of like contexts, not yet senses.", "quiet")
        self.plot = PlotPanel("Usages", [hint])
        self.list = QListWidget()
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setAccessibleName("Usages")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._read)
        self.list.itemActivated.connect(self._rename)
        self.rename_button, self.merge_button = button("Rename…", self._rename), button("Merge", self._merge)
        self.sort_button = menu_button("Sort anew  ▾", numbers)
        self.passages = Excerpts("Passages of this usage", 1, "Pin")
        self.passages.acted.connect(self._pin)
        self.contexts = label(role="quiet")
        buttons = row(self.rename_button, self.merge_button, self.sort_button, None)
        self._body.addWidget(self.plot)
        choosing = panel(column(self.list, self.contexts, grow=self.list))
        self._body.addWidget(panel(column(buttons, row(choosing, self.passages), spacing=SMALL)))
        self._body.setSizes([4500, 5500])

    def question(self, ranking: StoredRanking) -> Callable[[], Any]:
        return partial(ranking.sorted_uses, self._word)

    def show_answer(self, answer: Usages) -> None:
        current = self.list.currentRow()
        self.found = answer
        self.plot.show_chart(usages_chart(self._word, answer))
        self.list.clear()
        for usage, colour in zip(answer.usages, colours().series, strict=False):
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(colour))
            item = QListWidgetItem(QIcon(swatch), f"{usage.name} ({usage.uses.sum():,.0f})", self.list)
            item.setToolTip(tooltip(f"Its contexts: {', '.join(usage.contexts)}"))
        self.list.setCurrentRow(current if 0 <= current < len(answer.usages) else 0)

    def _read(self, usage: int) -> None:
        if self.found and usage >= 0:
            self.contexts.setText(f"Contexts: {', '.join(self.found.usages[usage].contexts) or 'none stands out'}")
            self.passages.show_excerpts(self.found.usages[usage].passages)

    def _pin(self, number: int) -> None:
        if self.found:
            self.pinned.emit(self.found.usages[self.list.currentRow()].passages[number])

    def _rename(self) -> None:
        if self.found and (usage := self.list.currentRow()) >= 0:
            name, agreed = QInputDialog.getText(self, "Rename", "Call this usage:", text=self.found.usages[usage].name)
            if agreed:
                self._keep(self.found.space, partial(self.found.sorting.renamed, usage, name))

    def _merge(self) -> None:
        chosen = [index.row() for index in self.list.selectedIndexes()]
        if self.found and len(chosen) > 1:
            self._keep(self.found.space, partial(self.found.sorting.merged, chosen))
        else:
            self.notice.say("Select two usages or more: hold Ctrl (⌘ on a Mac) while you click.", "info")

    def _sort_anew(self, number: int) -> None:
        if (ranking := self._ranking) and self.found:
            sorting, word = self.found.sorting, self._word
            is_own_work = any(sorting.names) or len(sorting.names) < len(sorting.centres)
            if not is_own_work or confirm(
                self, "Your names and mergers for this word will go.", "Sort anew", "Keep them"
            ):
                self._keep(ranking.space_key, lambda: sort_uses(ranking.sample(word), number))

    def _keep(self, space: str, sorting: Callable[[], Sorting]) -> None:
        try:
            self._notebook.keep_sorting(space, self._word, asdict(sorting()))
        except WordtideError as error:
            self.notice.fault(str(error))
        else:
            self._ask()
