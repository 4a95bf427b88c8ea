"""Searching a corpus: any words in a row, with wildcards, sorted by date or by their context."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit

from wordtide.corpus.surface import Corpus, search
from wordtide_app.background import Lookup
from wordtide_app.pages.passages import HitTable

_ORDERS = {"By date": -1, "By the words before": 1, "By the word itself": 2, "By the words after": 3}


class ConcordanceView(HitTable):
    def __init__(self, corpus: Corpus) -> None:
        self.query = QLineEdit(placeholderText="A word or words; * for any letters", clearButtonEnabled=True)
        self.order = QComboBox()
        super().__init__(True, [self.query, self.order])
        self._corpus = corpus
        self.query.setAccessibleName("Search the corpus")
        self.query.setMinimumWidth(270)
        self.query.returnPressed.connect(self._search)
        self.order.setAccessibleName("Order")
        self.order.addItems(list(_ORDERS))
        self.order.currentTextChanged.connect(self._sort)
        self.setFocusProxy(self.query)
        self._warming = Lookup(self, lambda _: None)
        self.notice.say(
            "Type and press Enter. A word finds its written form and, in a lemmatised corpus, all forms of that lemma. "
            "* stands for any letters and ? for one: liber*, *ism, res * publica.",
            "info",
        )

    def showEvent(self, event: QShowEvent) -> None:
        """Build the index while the user is still typing."""
        self._warming.ask(lambda: (self._corpus.spellings, self._corpus.sorting_years, self._corpus.store.citation(0)))

    def _search(self) -> None:
        if query := self.query.text().strip():
            self.name = f"Passages with {query}"
            self.find_hits(partial(search, self._corpus, query), query)

    def _sort(self, order: str) -> None:
        self.view.horizontalHeader().setSortIndicator(_ORDERS[order], Qt.SortOrder.AscendingOrder)
