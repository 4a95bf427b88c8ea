"""A word's page: its curves, its neighbours and its passages."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QTabWidget

from wordtide.errors import WordtideError, counted
from wordtide.project.results import Result
from wordtide_app.background import Lookup
from wordtide_app.pages.base import Page, Place, add_tab
from wordtide_app.pages.lineage import lineage
from wordtide_app.pages.neighbours import NeighbourTable
from wordtide_app.pages.passages import PassageTable
from wordtide_app.pages.word_facts import WordFacts, gather
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.plots.path_map import path_map
from wordtide_app.plots.word_charts import MOST_CURVES, drift_chart, frequency_chart, pairs_chart, prediction_chart
from wordtide_app.theme import GAP, MARGIN
from wordtide_app.widgets.basics import Notice, button, column, label, row
from wordtide_app.widgets.word_box import WordBox


class WordView(Page):
    manual_page = "results"

    def __init__(self, source: Result, wide: bool = False) -> None:
        super().__init__()
        self._source = source
        self._corpus, self._model, self._ranking = lineage(source)
        self._periods = self._model.data.periods if self._model else []
        self.word = ""
        self._others: list[str] | None = None
        self.facts: WordFacts | None = None
        self.title, self.summary, self.notice = label(role="title", wrap=False), label(role="quiet"), Notice()
        self._gathering = Lookup(self, self._show)
        self._gathering.failed.connect(self.notice.fault)

        self.neighbours = NeighbourTable()
        self.neighbours.word_chosen.connect(self._open)
        self.passages = PassageTable(self._corpus.data, self._periods, wide) if self._corpus else None
        self.plots, self.tables = self._make_plots(), QTabWidget()
        add_tab(self.tables, self.neighbours, "Words in similar company")
        if self.passages:
            add_tab(self.tables, self.passages, "Passages")
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        splitter.addWidget(self.plots)
        splitter.addWidget(self.tables)
        splitter.setSizes([5400, 4600])
        # A map needs the whole height.
        self.plots.currentChanged.connect(lambda: self.tables.setHidden(self.path.isVisible()))
        self.plots.setVisible(len(self._periods) > 1)
        self.tables.setTabVisible(0, self._model is not None)

        context = label(lineage(source).names, "quiet", wrap=False)
        self.enlarge_button = button("Enlarge", lambda: self._open(self.word))
        titles = column(row(self.title, None, context if wide else self.enlarge_button), self.summary, spacing=0)
        self.setLayout(column(titles, self.notice, splitter, grow=splitter, margin=MARGIN if wide else 0))

    def _make_plots(self) -> QTabWidget:
        self.reference = QComboBox()
        self.reference.setAccessibleName("Compare with")
        for against, text in {
            "first": "its earliest self",
            "previous": "the period before",
            "last": "its latest self",
        }.items():
            self.reference.addItem(text, against)
        self.reference.currentIndexChanged.connect(self._gather)
        self.drift = PlotPanel("Similarity to itself", [label("Compared with", wrap=False), self.reference, None])
        self.other_word = WordBox("Add a word to compare with")
        self.other_word.setMinimumWidth(200)
        self.other_word.finder = lineage(self._source).finder
        self.other_word.chosen.connect(self._compare_with)
        self.pairs = PlotPanel("Similarity to other words", [self.other_word, button("Clear", self._clear), None])
        self.other_word.failed.connect(self.pairs.notice.fault)
        self.frequency = PlotPanel("Frequency", [label("Click a period to read its passages.", "quiet")])
        self.prediction = PlotPanel(
            "Predicted against actual", [label("Below the band, the word surprised the method.", "quiet")]
        )
        self.path = PlotPanel("Path among its neighbours", [label("A flat sketch: distances are rough.", "quiet")])
        self.path.picked.connect(self._follow_path)
        tabs = QTabWidget()
        for plot, title, wanted in (
            (self.prediction, "Predicted", self._ranking and self._ranking.data.fit is not None),
            (self.drift, "Its earlier self", True),
            (self.pairs, "Other words", True),
            (self.path, "Path", True),
            (self.frequency, "Frequency", self._corpus),
        ):
            add_tab(tabs, plot, title)
            tabs.setTabVisible(tabs.count() - 1, bool(wanted))
            if plot is not self.path:
                plot.picked.connect(self._read_period)
        return tabs

    def show_word(self, word: str) -> None:
        if word == self.word:
            return
        if self._corpus and word not in self._corpus.data.word_ids:
            raise WordtideError(f"“{word}” does not occur in “{self._corpus.name}”, so it has no page there.")
        self.word, self._others = word, None
        self.title.setText(word if len(word) <= 40 else f"{word[:39]}…")
        if self.passages:
            self.passages.period.setCurrentIndex(0)
            self.passages.show_word(word)
        if self._model or not self._corpus:
            self._gather()
            return
        corpus = self._corpus.data
        self.summary.setText(counted(int(corpus.lexicon.counts[corpus.word_ids[word]]), "use"))
        self.notice.say("Train a model (in the Models menu) to see this word's neighbours and history.", "info")

    def _gather(self) -> None:
        if self._model:
            against = self.reference.currentData()
            self._gathering.ask(partial(gather, self._model, self._ranking, self.word, against, self._others))

    def _show(self, facts: WordFacts) -> None:
        self.facts, self._others = facts, list(facts.others)
        self.notice.clear()
        self.summary.setText(facts.summary)
        self.neighbours.show_neighbours(facts.word, self._periods, facts.neighbours)
        self.drift.show_chart(drift_chart(facts.word, self._periods, facts.drift, facts.onset, facts.history))
        self.pairs.show_chart(pairs_chart(facts.word, self._periods, facts.others))
        if self._corpus:
            self.frequency.show_chart(frequency_chart(facts.word, self._periods, facts.history))
        if facts.prediction:
            self.prediction.show_chart(prediction_chart(facts.word, self._periods, facts.prediction))
        else:
            self.prediction.show_nothing("This word was not ranked, so nothing was predicted for it.")
        if facts.path:
            self.path.show_chart(path_map(facts.word, self._periods, facts.path))
        else:
            self.path.show_nothing("A path needs the word in two periods or more.")

    def _compare_with(self, other: str) -> None:
        """The oldest curve makes room when the colours run out."""
        self._others = [*(word for word in self._others or [] if word != other), other][-MOST_CURVES:]
        self._gather()

    def _clear(self) -> None:
        self._others = []
        self._gather()

    def _read_period(self, period: int) -> None:
        if self.passages:
            self.passages.show_period(period)
            self.tables.setCurrentIndex(1)
            self.tables.show()

    def _follow_path(self, point: int) -> None:
        if self.facts and (path := self.facts.path):
            if point < len(path.periods):
                self._read_period(path.periods[point])
            else:
                self._open(path.neighbours[point - len(path.periods)])

    def _open(self, word: str) -> None:
        if word:
            self.go_to.emit(Place(self._source.id, word))
