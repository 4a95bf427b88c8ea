"""A word's page: its curves, its neighbours and its passages."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QSplitter, QTabWidget, QWidget

from wordtide import StoredModel, StoredRanking
from wordtide.errors import WordtideError, counted
from wordtide.project.surface import Notebook, Result
from wordtide.results.surface import Spread, WordFacts, gather, gather_spread, lineage
from wordtide_app.background import Lookup
from wordtide_app.pages.base import Page, Place, add_tab, show_tab
from wordtide_app.pages.neighbours import NeighbourTable
from wordtide_app.pages.passages import PassageTable
from wordtide_app.pages.word_notes import WordNotes
from wordtide_app.pages.word_reading import ShiftView, UsagesView
from wordtide_app.plots.panel import PlotPanel, as_png
from wordtide_app.plots.path_map import path_map
from wordtide_app.plots.word_charts import MOST_CURVES, drift_chart, frequency_chart, pairs_chart, prediction_chart
from wordtide_app.theme import GAP, MARGIN
from wordtide_app.widgets.basics import Notice, button, column, label, row
from wordtide_app.widgets.word_box import WordBox


def _newest_with_evidence(model: StoredModel | None) -> StoredRanking | None:
    made = model.dependents if model else []
    return next(
        (
            each
            for each in reversed(made)
            if isinstance(each, StoredRanking) and "test" in each.recipe and each.recipe["settings"]["test"]
        ),
        None,
    )


class WordView(Page):
    manual_page = "results"

    def __init__(self, source: Result, notebook: Notebook, wide: bool = False) -> None:
        super().__init__()
        self._source = source
        self._corpus, self._model, self._ranking = lineage(source)
        self._periods = self._model.data.periods if self._model else []
        self.word = ""
        self._others: list[str] | None = None
        self.facts: WordFacts | None = None
        self.title, self.summary, self.notice = label(role="title", wrap=False), label(role="quiet"), Notice()
        self._gathering = Lookup(self, self._show)
        self._spreading, self._warning = Lookup(self, self._show_spread), Lookup(self, self._show_warnings)
        for lookup in (self._gathering, self._spreading, self._warning):
            lookup.failed.connect(self.notice.fault)
        self.warnings = Notice()
        self.summary.setMinimumHeight(0 if wide else 3 * self.fontMetrics().lineSpacing())  # or the tabs would jump
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notes = WordNotes(notebook, source.id)
        self.notes.failed.connect(self.notice.fault)
        self.notes.starred.connect(self._pin_curve)
        # A model's own word pages borrow the passages' side from its newest ranking.
        self._reader = self._ranking or _newest_with_evidence(self._model)
        self.shift, self.usages = ShiftView(self._reader), UsagesView(self._reader, notebook)
        self.shift.word_chosen.connect(self._open)
        for view in (self.shift, self.usages):
            view.pinned.connect(self.notes.pin)

        self.neighbours = NeighbourTable()
        self.neighbours.word_chosen.connect(self._open)
        self.passages = PassageTable(self._corpus.data, self._periods, wide) if self._corpus else None
        self.shift.passages_wanted.connect(lambda: self._show_below(self.passages or self.notes))
        self.plots, self.tables = self._make_plots(), QTabWidget()
        add_tab(self.tables, self.neighbours, "Similar words")
        if self.passages:
            add_tab(self.tables, self.passages, "Passages")
            self.passages.pinned.connect(self.notes.pin)
        add_tab(self.tables, self.notes, "Notes")
        self.notes.retitled.connect(lambda title: self.tables.setTabText(self.tables.count() - 1, title))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        splitter.addWidget(self.plots)
        splitter.addWidget(self.tables)
        splitter.setSizes([5400, 4600])
        self.plots.currentChanged.connect(self._make_room)
        # The page opens on what the score was made from.
        if not self._ranking or self._ranking.data.fit is None:
            show_tab(self.plots, self.shift if self._ranking and self._ranking.data.own_changes else self.drift)
        self._make_room()
        self.plots.setVisible(len(self._periods) > 1)
        self.tables.setTabVisible(0, self._model is not None)

        context = label(lineage(source).names, "quiet", wrap=False)
        self.enlarge_button = button("Enlarge", lambda: self._open(self.word))
        note = button("Note", self._write_note)
        titles = column(
            row(self.title, None, self.notes.status, note, self.notes.star, context if wide else self.enlarge_button),
            self.summary,
            spacing=0,
        )
        self.setLayout(
            column(titles, self.notice, self.warnings, splitter, grow=splitter, margin=MARGIN if wide else 0)
        )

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
        for view, title, wanted in (
            (self.prediction, "Predicted", self._ranking and self._ranking.data.fit is not None),
            (self.shift, "What changed", self._corpus),
            (self.drift, "Earlier self", True),
            (self.usages, "Usages", self._corpus),
            (self.pairs, "Other words", True),
            (self.path, "Path", True),
            (self.frequency, "Frequency", self._corpus),
        ):
            add_tab(tabs, view, title)
            tabs.setTabVisible(tabs.count() - 1, bool(wanted))
        for plot in (self.prediction, self.drift, self.pairs, self.frequency):
            plot.picked.connect(self._read_period)
        for plot in (self.prediction, self.drift, self.pairs, self.frequency, self.path, self.usages.plot):
            plot.pin_button.show()
            plot.pinned.connect(partial(self._pin_plot, plot))
        return tabs

    def show_word(self, word: str) -> None:
        if word == self.word:
            return
        if self._corpus and word not in self._corpus.data.word_ids:
            raise WordtideError(f"“{word}” does not occur in “{self._corpus.name}”, so it has no page there.")
        self.word, self._others = word, None
        self.title.setText(word if len(word) <= 40 else f"{word[:39]}…")
        self.notice.clear()
        for view in (self.notes, self.shift, self.usages):
            view.show_word(word)
        if self._reader:
            self._warning.ask(partial(self._reader.warnings, word))
        if self.passages:
            self.passages.period.setCurrentIndex(0)
            self.passages.show_word(word)
        if self._model or not self._corpus:
            self._gather()
            return
        corpus = self._corpus.data
        self.summary.setText(counted(int(corpus.lexicon.counts[corpus.word_ids[word]]), "use"))
        self.notice.say("Train a model (in the Models menu) to see this word's neighbours and history.", "info")

    def show_frequency(self, word: str) -> None:
        self.show_word(word)
        show_tab(self.plots, self.frequency)

    def _make_room(self) -> None:
        tall = (self.path, self.shift, self.usages)
        self.tables.setHidden(any(self.plots.currentWidget() is each.parent() for each in tall))

    def _show_below(self, view: QWidget) -> None:
        if self.tables.isHidden():
            show_tab(self.plots, self.drift)
        show_tab(self.tables, view)

    def _write_note(self) -> None:
        self._show_below(self.notes)
        self.notes.editor.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.notes.catch_up()
        super().showEvent(event)

    def _gather(self) -> None:
        if self._model:
            against = self.reference.currentData()
            self._gathering.ask(partial(gather, self._model, self._ranking, self.word, against, self._others))

    def _show(self, facts: WordFacts) -> None:
        self.facts, self._others = facts, list(facts.others)
        self.summary.setText(facts.summary.replace("–", "–\N{WORD JOINER}"))  # no line ends within 1937–78
        self.neighbours.show_neighbours(facts.word, self._periods, facts.neighbours)
        self.drift.show_chart(drift_chart(facts.word, self._periods, facts.drift, facts.span, facts.history))
        self.pairs.show_chart(pairs_chart(facts.word, self._periods, facts.others, {}))
        if (check := self._ranking and self._ranking.stability) and check.data.runs:
            self._spreading.ask(partial(gather_spread, check, facts))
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

    def _show_spread(self, spread: Spread) -> None:
        if (facts := spread.facts) is self.facts:
            word, periods = facts.word, self._periods
            self.neighbours.show_votes(spread.votes, spread.runs)
            self.drift.show_chart(drift_chart(word, periods, facts.drift, facts.span, facts.history, spread.drift))
            self.pairs.show_chart(pairs_chart(word, periods, facts.others, spread.others))

    def _show_warnings(self, warnings: list[str]) -> None:
        self.warnings.say(warnings)

    def _pin_plot(self, plot: PlotPanel) -> None:
        if plot.chart:
            self.notes.pin(as_png(plot.chart), f"{plot.chart.title} ({lineage(self._source).names})")

    def _pin_curve(self) -> None:
        if self.facts and self.facts.word == self.word and len(self.facts.judged) > 1:
            self._pin_plot(self.drift)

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
