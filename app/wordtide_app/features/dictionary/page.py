"""A dictionary's page: the list of its entries, and one of them to read."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from wordtide import Project, StoredCorpus, StoredDictionary
from wordtide.corpus.words.normalise import search_key
from wordtide.senses.dictionaries.entries import Entry
from wordtide.senses.dictionaries.headwords import corpus_word
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.features.dictionary.entry_view import EntryView
from wordtide_app.pages.base import Page, Place, result_heading
from wordtide_app.pages.recipe import recipe_table
from wordtide_app.pages.word.page import SENSES
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, label, result_dropdown
from wordtide_app.widgets.layouts import add_tab, column, panel, row, split_panes
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column

_COLUMNS = (
    Column("word", "Word", 110),
    number_column("homograph", "No.", 30, "Words of the same spelling are numbered."),
    Column("gloss", "Meaning"),
    number_column("quotations", "Quotations", 70, "Quotations, and references without one."),
)
_MOST_ROWS_COMPARED = 5000
_Found = tuple[Entry, str | None, int]


class DictionaryPage(Page):
    """The entries, which can be searched by headword and by meaning. Each leads to its word's senses in a corpus."""

    manual_page = "dictionaries"

    def __init__(self, dictionary: StoredDictionary, project: Project) -> None:
        super().__init__()
        self._dictionary = dictionary
        self._project = project
        self._row = 0
        self._word: str | None = None
        self._opens_when_found = False
        self.table = DataTable(dictionary.name, "word")
        self.table.filter.setPlaceholderText("Word or meaning")
        self.table.show_table(dictionary.table(), _COLUMNS)
        self.table.current_changed.connect(self._choose)
        self.table.activated.connect(lambda chosen, _: self._choose(chosen, opens=True))
        self.table.arranged.connect(self._select_best_row)
        self.entry = EntryView()
        self.corpus = result_dropdown("Corpus", project.corpora(), None)
        self.corpus.setVisible(self.corpus.count() > 1)
        self.corpus.currentIndexChanged.connect(lambda: self._choose(self._row))
        self.uses = label(role="quiet")
        self.open_button = button("Open the word", self._open_word, "primary")
        self.open_button.setEnabled(False)
        self._look_up = BackgroundTask(self, self._show_entry, self.uses.setText)
        reading = column(row(self.uses, self.corpus, self.open_button, grow=self.uses), self.entry, grow=self.entry)
        self.tabs = QTabWidget()
        add_tab(self.tabs, split_panes("dictionary", self.table, panel(reading), 0.45), "Entries")
        add_tab(self.tabs, recipe_table(dictionary), "How it was made")
        top = result_heading(dictionary, f"{dictionary.describe()}.", notes=dictionary.notes)
        self.setLayout(column(top, self.tabs, grow=self.tabs, margin=MARGIN))

    def _select_best_row(self) -> None:
        """Select the headword that was typed, or else the first entry on show."""
        typed = search_key(self.table.filter.text().strip())
        rows = [self._dictionary.index[each] for each in self.table.model.order[:_MOST_ROWS_COMPARED]]
        exact = [place for place, each in enumerate(rows) if typed and search_key(each.headword) == typed]
        if rows:
            self.table.view.selectRow(max(exact, key=lambda place: rows[place].quotations, default=0))
            self.table.view.scrollTo(self.table.view.currentIndex())

    def _newest_corpus(self) -> StoredCorpus | None:
        """Return the chosen corpus as it is now, or one that was imported after this page was opened."""
        chosen = self.corpus.currentData()
        return chosen.newest if chosen else next(reversed(self._project.corpora()), None)

    def _choose(self, chosen: int, opens: bool = False) -> None:
        self._row = chosen
        self._opens_when_found = opens
        self.open_button.setEnabled(False)
        self._look_up.submit(partial(_look_up, self._dictionary, chosen, self._newest_corpus()))

    def _show_entry(self, found: _Found) -> None:
        entry, self._word, count = found
        self.entry.show_entry(entry)
        self.open_button.setEnabled(self._word is not None)
        if not (corpus := self._newest_corpus()):
            self.uses.setText("Import texts to follow this word's senses through them.")
        elif self._word is None:
            self.uses.setText(f"This is not among the words of “{corpus.name}”.")
        else:
            self.uses.setText(f"“{self._word}” has {plural(count, 'use')} in “{corpus.name}”.")
        if self._opens_when_found:
            self._open_word()

    def _open_word(self) -> None:
        if self._word is not None and (corpus := self._newest_corpus()):
            self.go_to.emit(Place(corpus.id, self._word, SENSES))


def _look_up(dictionary: StoredDictionary, chosen: int, corpus: StoredCorpus | None) -> _Found:
    """Return an entry, its word in the corpus, and that word's number of uses."""
    entry = dictionary.entry(chosen)
    word = corpus_word(corpus.data, entry.headword, entry.homograph) if corpus else None
    if corpus is None or word is None:
        return entry, None, 0
    return entry, word, int(corpus.data.lexicon.counts[corpus.data.word_ids[word]])
