"""The window that shows the tree of a passage's sentence."""

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog

from wordtide.corpus.grammar.sentence_tree import sentence_tree
from wordtide.corpus.lemmas.listing import lemma_at
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.syntax import literal_query
from wordtide.figures.figure import Figure
from wordtide_app.pages.base import Place
from wordtide_app.pages.reading.actions import PassageAction, PassageContext
from wordtide_app.plots.rows.panel import RowsPanel
from wordtide_app.plots.rows.sentence_tree import tree_chart
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.layouts import column, row

_WIDTH_PIXELS = 820
_MAX_HEIGHT_PIXELS = 660
_FRAME_PIXELS = 200


class _TreePanel(RowsPanel):
    """A panel that prints its rows in one column however many they are, since branches join them."""

    def _figure(self) -> Figure:
        assert self.chart
        return self.chart.figure


class TreeDialog(QDialog):
    """The tree of the sentence of the first selected passage. A click on a word opens its page."""

    def __init__(self, context: PassageContext) -> None:
        data = context.corpus.data
        token, length = context.spans[0]
        words = sentence_tree(data.store, token)  # before there is a window, since it may raise
        words = [word._replace(lemma=lemma_at(data, word.token)) for word in words]
        super().__init__(context.widget)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The tree of the sentence")
        self._context = context
        self._words = words
        quotation = quote(data, token, length, context.corpus.definitions.citation_pattern)
        self.panel = _TreePanel("The tree", [label(quotation.source, "heading")])
        self.panel.show_chart(tree_chart(words, range(token, token + length), quotation.reference))
        self.panel.mark_clicked.connect(self._open_word)
        self.setLayout(column(self.panel, row(None, button("Close", self.close)), grow=self.panel, margin=MARGIN))
        height = _FRAME_PIXELS + len(words) * self.fontMetrics().height() * 3 // 2
        self.resize(_WIDTH_PIXELS, min(height, _MAX_HEIGHT_PIXELS))
        QTimer.singleShot(0, self, lambda: self._scroll_to(token - words[0].token))  # once it has its size

    def _scroll_to(self, place: int) -> None:
        bar = self.panel.scroll_bar
        bar.setValue(place - bar.pageStep() // 2)

    def _open_word(self, place: int) -> None:
        data = self._context.corpus.data
        word = self._words[place]
        [word_id] = data.words_at(np.array([word.token]))
        subject = data.lexicon.words[word_id] if word_id >= 0 else f"form:{literal_query(word.form)}"
        self.close()
        self._context.page.go_to.emit(Place(self._context.corpus.id, subject))


SHOW_TREE = PassageAction(
    "Show the tree", lambda context: TreeDialog(context).show(), is_offered=lambda corpus: corpus.data.dependencies
)
