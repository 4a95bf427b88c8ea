"""Editing a word set, which stands for a concept, and plotting its words' shares over time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget

from wordtide import Project, StoredCorpus, Table, WordtideError
from wordtide.concepts.rivals.of_query import as_query, set_rivals
from wordtide.concepts.word_sets import turnover
from wordtide.corpus.partition import NAMED, Partition
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.syntax import literal_query, split_list
from wordtide.project.word_sets import WordSet, save_word_set, word_sets
from wordtide.results.corpus.query_notes import query_notes
from wordtide_app.formatting import format_decimal
from wordtide_app.pages.concepts.savable_view import SavableView
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.concepts import word_set_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, dropdown, label, shortcut
from wordtide_app.widgets.corpus.scope import ScopeBar
from wordtide_app.widgets.dialogs import ask_text, confirm
from wordtide_app.widgets.layouts import column, panel, row, split_panes
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column

_COLUMNS = (
    Column("rival", "Rival"),
    number_column("likeness", "Likeness", 60, "1 means the same words on either side of it.", format_decimal),
    number_column("count", "Uses", 60),
    Column("rival_of", "Could stand for", 190),
)


class WordSetsView(SavableView):
    """The tab “Word sets”: the editor of a set, its words' rivals, and a plot of its words' shares."""

    title = "Word sets"
    kind = "word sets"

    def __init__(self, project: Project, corpus: StoredCorpus) -> None:
        super().__init__(corpus)
        self._journal = project.journal
        self._members: dict[str, Hits] = {}
        self.chooser = dropdown("Word set", {})
        self.scope = ScopeBar(corpus, NAMED)
        self.box = QLineEdit(placeholderText="Add words, with commas between them")
        self.words = QListWidget()
        self.box.setAccessibleName("Add words")
        self.box.returnPressed.connect(self._add_typed)
        self.words.setAccessibleName("The set's words")
        self.words.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.words.setMinimumHeight(50)
        shortcut(self.words, self._take_out, "Del", "Backspace")
        tools = [
            button("Accept", partial(self._judge_suggestions, accepted=True)),
            button("Reject", partial(self._judge_suggestions, accepted=False)),
        ]
        self.suggestions = DataTable("Rivals of the set's words", "rival", tools)
        self.usage = label(role="quiet")
        self.suggestions.filter.hide()
        self.suggestions.when_empty = "No further word could stand in the place of these."
        self.suggestions.activated.connect(lambda row: self.word_opened.emit(self.suggestions.record(row)["rival"]))
        self.plot = PlotPanel("The set's words over time", [self.usage])
        self.plot.mark_clicked.connect(self._open_point)
        adding = row(self.box, button("Take out", self._take_out), grow=self.box)
        members = panel(column(adding, self.words, spacing=SMALL))
        self._editor = split_panes("word set", members, self.suggestions, 0.36, vertical=True)
        self.delete_button = button("Delete the set…", self._delete_set)
        top = row(self.chooser, button("New set…", self._create_set, "primary"), self.delete_button, None, self.scope)
        self._list_sets()
        self.lay_out([top], split_panes("word sets", self._editor, self.plot, 0.46), set=self.chooser, scope=self.scope)

    def showEvent(self, event: QShowEvent) -> None:
        if word_sets(self._journal) != self._listed:  # rivals were accepted on a word's page
            self._list_sets(self.chooser.currentData())
            self._is_stale = True
        super().showEvent(event)

    def _list_sets(self, selected_name: str = "") -> None:
        self._listed = word_sets(self._journal)
        self.chooser.clear()
        for each in self._listed:
            self.chooser.addItem(each.name, each.name)
        self.chooser.setCurrentIndex(max(self.chooser.findData(selected_name), 0))

    def _current_set(self) -> WordSet | None:
        return next((each for each in word_sets(self._journal) if each.name == self.chooser.currentData()), None)

    def make_work(self) -> Callable[[], Any] | str:
        word_set = self._current_set()
        make_partition = self.scope.partition_maker()
        definitions = self.corpus.definitions
        for part in (self._editor, self.delete_button, self.chooser):
            part.setEnabled(word_set is not None)
        self.words.clear()
        self.words.addItems(word_set.words if word_set else [])
        self.usage.setText(f"In any query it is set:{literal_query(word_set.name)}" if word_set else "")
        if not word_set:
            return "A word set stands for a concept wherever a word can. Begin with New set."
        if not word_set.words:
            return "Type a few of its words on the left."

        def work() -> Any:
            members = {word: definitions.find(word).counted(self.corpus.data) for word in word_set.words}
            partition = make_partition()
            counts, table = turnover(members, partition)
            chart = None
            if counts.any():
                chart = word_set_chart(word_set.name, list(members), counts, table, partition)
                chart = chart.with_notes(query_notes(definitions, members))
            return members, partition, set_rivals(members, partition, word_set.refused), chart

        return work

    def show_nothing(self, reason: str) -> None:
        super().show_nothing(reason)
        self.plot.show_nothing(reason)
        self.suggestions.show_nothing("")

    def show_answer(self, answer: tuple[dict[str, Hits], Partition, Table, Chart | None]) -> None:
        self._members, self._partition, suggested, chart = answer
        for index, (word, hits) in enumerate(self._members.items()):
            self.words.item(index).setText(f"{word}   ({len(hits):,})" if len(hits) else f"{word}   (does not occur)")
        self.suggestions.show_table(suggested, _COLUMNS)
        self.notice.say(self._partition.notes)
        if chart:
            self.plot.show_chart(chart)
        else:
            self.plot.show_nothing("None of its words occurs here.")

    def _open_point(self, index: int) -> None:
        row, cell = divmod(index, self._partition.size)
        word, hits = list(self._members.items())[row]
        self.show_uses(f"{word}, {self._partition.name(cell)}", lambda: hits, self._partition.documents(cell))

    def _save(self, name: str, words: Sequence[str] | None, refused: Sequence[str] = ()) -> bool:
        """Save a set, or delete it if `words` is None. Return whether that succeeded."""
        try:
            save_word_set(self._journal, name, words, refused)
        except WordtideError as error:
            self.notice.show_error(str(error))
            return False
        self._list_sets(" ".join(name.split()))
        self.refresh()
        return True

    def _create_set(self) -> None:
        if (name := ask_text(self, "New word set", "What is the concept called?")) is None:
            return
        if any(each.name.casefold() == " ".join(name.split()).casefold() for each in word_sets(self._journal)):
            self.notice.show_error(f"There is a word set “{name}” already.")
        elif self._save(name, []):
            self.box.setFocus()

    def _delete_set(self) -> None:
        word_set = self._current_set()
        if word_set and confirm(self, f"Delete the word set “{word_set.name}”?", "Delete", "Keep"):
            self._save(word_set.name, None)

    def _add_typed(self) -> None:
        word_set = self._current_set()
        if word_set and self._save(word_set.name, [*word_set.words, *split_list(self.box.text())], word_set.refused):
            self.box.clear()

    def _take_out(self) -> None:
        """Remove the selected words from the set, and refuse them so that they are not suggested again."""
        word_set = self._current_set()
        if word_set and (removed := [word_set.words[index.row()] for index in self.words.selectedIndexes()]):
            kept = [word for word in word_set.words if word not in removed]
            self._save(word_set.name, kept, [*word_set.refused, *removed])

    def _judge_suggestions(self, accepted: bool) -> None:
        words = [self.suggestions.record(row)["rival"] for row in self.suggestions.selected_rows()]
        if not (word_set := self._current_set()) or not words:
            self.notice.say("First select some of the rivals.", "info")
        elif accepted:
            self._save(word_set.name, [*word_set.words, *map(as_query, words)], word_set.refused)
        else:
            self._save(word_set.name, word_set.words, [*word_set.refused, *words])
