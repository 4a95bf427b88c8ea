"""Phrases and spellings that the corpus suggests, to be joined or merged with a click."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from wordtide import StoredCorpus, Table
from wordtide.corpus.surface import WordChoices
from wordtide_app.background import Lookup
from wordtide_app.widgets.basics import button, row
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column, number_column


class Suggestions(DataTable):
    """Its button acts on the ticked rows, or else on the selected ones."""

    def __init__(
        self, title: str, noun: str, verb: str, columns: Sequence[Column], act: Callable[[list[str]], None]
    ) -> None:
        self.accept_button = button(verb, lambda: act(self._chosen()))
        super().__init__(title, noun, [self.accept_button])
        self.model.tickable = self._key = columns[0].key
        self.listing = Lookup(self, lambda table: self.show_table(table, columns))
        self.listing.failed.connect(self.notice.fault)
        for signal in (self.model.dataChanged, self.view.selectionModel().selectionChanged, self.arranged):
            signal.connect(lambda: self.accept_button.setEnabled(bool(self._chosen())))
        self.accept_button.setEnabled(False)

    def _chosen(self) -> list[str]:
        return [self.record(number)[self._key] for number in self.model.ticked or self.selected_rows()]


class PhrasesAndSpellings(QWidget):
    def __init__(self, corpus: StoredCorpus, prepare: Callable[..., None]) -> None:
        super().__init__()
        self._corpus, self._prepare, self._is_asked = corpus, prepare, False
        self._spellings: dict[str, str] = {}
        phrase = (
            Column("phrase", "Phrase", 220),
            number_column("count", "Uses"),
            number_column("documents", "Documents"),
        )
        spelling = Column("word", "Spelling", 170), Column("into", "Count it as", 170)
        self.phrases = Suggestions(f"{corpus.name}, phrases", "phrase", "Count as one word", phrase, self._join)
        self.spellings = Suggestions(f"{corpus.name}, spellings", "spelling", "Merge", spelling, self._merge)
        self.setLayout(row(self.phrases, self.spellings))

    def showEvent(self, event: QShowEvent) -> None:
        """Both read the whole text, so they wait until they are wanted."""
        super().showEvent(event)
        if not self._is_asked:
            self._is_asked = True
            self.phrases.listing.ask(self._corpus.phrases)
            self.spellings.listing.ask(self._find_spellings)

    def _find_spellings(self) -> Table:
        self._spellings = self._corpus.spellings() | self._corpus.look_alikes()
        return Table(("word", "into"), list(self._spellings.items()))

    def _join(self, phrases: list[str]) -> None:
        self._prepare("Joining phrases", phrases=[*WordChoices.behind(self._corpus.data.rules).phrases, *phrases])

    def _merge(self, words: list[str]) -> None:
        self._prepare("Merging spellings", corrections={word: self._spellings[word] for word in words})
