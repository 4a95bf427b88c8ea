"""What a model says of a word: its neighbours in each period, and its similarity to some of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from wordtide import StoredModel, StoredRanking
from wordtide.change.from_vectors.histories import Neighbour
from wordtide.change.plan import suggested_min_count
from wordtide.models.query.explorer import ALL_WORDS, NeighbourFilter
from wordtide.results.ranking.vector_views import (
    NEIGHBOURS,
    Neighbourhood,
    ResampledNeighbours,
    neighbourhood,
    resampled_neighbours,
)
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.word.company.neighbour_table import NeighbourTable
from wordtide_app.pages.word.company.shared_contexts import SharedContextsPane
from wordtide_app.plots.charts.word_in_model import MAX_CURVES, similar_words_chart
from wordtide_app.plots.charts.word_path import word_path_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import button, dropdown, label
from wordtide_app.widgets.corpus.neighbour_filters import NeighbourFilters, neighbour_count_box
from wordtide_app.widgets.corpus.word_box import WordBox
from wordtide_app.widgets.layouts import column, row, split_panes
from wordtide_app.widgets.lazy_view import LazyView

_DEFAULT_FILTERS = (NEIGHBOURS, ALL_WORDS)
_ONLY_WORDS = "A model knows only single words and joined phrases. For any query, see Likeness."


def _find_neighbourhood(
    model: StoredModel,
    ranking: StoredRanking | None,
    word: str,
    others: list[str] | None,
    neighbour_count: int,
    word_filter: NeighbourFilter,
) -> Neighbourhood:
    """Return a word's neighbourhood. Unless the filters are the defaults, no neighbour is marked as new or leaving."""
    result = neighbourhood(model, ranking, word, others)
    if (neighbour_count, word_filter) == _DEFAULT_FILTERS:
        return result
    word_filter = word_filter._replace(min_count=word_filter.min_count or suggested_min_count(model.data.periods))
    lists: list[list[Neighbour]] = [[] for _ in model.data.periods]
    for period in model.histories.periods_with(word):
        for other, similarity, count, _ in model.explorer.neighbours(word, period, neighbour_count, word_filter).rows:
            lists[period].append(Neighbour(other, similarity, count, arrives=False, departs=False))
    return replace(result, neighbours=lists)


class SimilarView(LazyView):
    """The tab “Similar words”, for one model. Only a `wide` one has the filters and the shared contexts.

    If a `ranking` was made from the model, this uses its minimum count and its stability check.
    """

    word_chosen = Signal(str)
    period_chosen = Signal(object)  # a Period

    def __init__(self, model: StoredModel, ranking: StoredRanking | None, wide: bool) -> None:
        super().__init__()
        self._model = model
        self._ranking = ranking
        self._periods = model.data.periods
        self._word = ""
        self._others: list[str] | None = None  # the words that are plotted; None lets the engine choose
        self._neighbourhood: Neighbourhood | None = None
        self.summary = label(role="quiet")
        self.neighbours = NeighbourTable()
        self.neighbours.word_chosen.connect(self.word_chosen)
        self._resampling = BackgroundTask(self, self._show_resampled, self.neighbours.notice.show_error)

        self.other_word = WordBox("Add a word")
        self.other_word.finder = model.finder
        self.other_word.chosen.connect(self._add_curve)
        tools = [self.other_word, button("Clear", self._remove_curves), None]
        self.pairs = PlotPanel("Similarity to other words", tools)
        self.pairs.mark_clicked.connect(self._open_period)
        self.other_word.failed.connect(self.pairs.notice.show_error)
        self.path = PlotPanel("Path among its neighbours", [label("A flat sketch: distances are rough.", "quiet")])
        self.path.mark_clicked.connect(self._open_path_point)
        self.plot_chooser = dropdown("Plot", dict.fromkeys(["Similarity to other words", "Path among its neighbours"]))
        plots = QStackedWidget()
        plots.addWidget(self.pairs)
        plots.addWidget(self.path)
        self.plot_chooser.currentIndexChanged.connect(plots.setCurrentIndex)

        top = row(self.plot_chooser, self.summary, grow=self.summary)
        body = split_panes("similar", plots, self.neighbours, 0.55, vertical=True)
        self.count_box = neighbour_count_box(NEIGHBOURS)
        self.filters: NeighbourFilters | None = None
        self.shared_contexts: SharedContextsPane | None = None
        if wide:
            self.filters = NeighbourFilters(model, "usual frequency")
            self.filters.changed.connect(self.refresh)
            self.count_box.valueChanged.connect(self.refresh)
            top.addLayout(row(self.count_box, self.filters))
            self.shared_contexts = SharedContextsPane(model)
            self.shared_contexts.word_chosen.connect(self.word_chosen)
            self.neighbours.neighbour_selected.connect(self.shared_contexts.compare_with)
            body = split_panes("shared contexts", body, self.shared_contexts, 0.7)
        self.setLayout(column(top, body, grow=body, spacing=SMALL))
        for part in (self.plot_chooser, plots):
            part.setVisible(len(self._periods) > 1)

    def show_word(self, word: str) -> None:
        """Show a word, beside its nearest neighbours at the start and at the end."""
        self._word = word
        self._others = None
        if self.shared_contexts:
            self.shared_contexts.show_word(word)
        self.refresh()

    def make_work(self) -> Callable[[], Any] | str:
        corpus = self._model.corpus
        if not self._word or (corpus and self._word not in corpus.data.word_ids):
            return _ONLY_WORDS
        return partial(
            _find_neighbourhood, self._model, self._ranking, self._word, self._others, *self._filter_values()
        )

    def show_nothing(self, reason: str) -> None:
        self._neighbourhood = None
        self._resampling.discard()
        self.summary.clear()
        for part in (self.neighbours, self.pairs, self.path):
            part.show_nothing(reason)

    def show_answer(self, answer: Neighbourhood) -> None:
        self._neighbourhood = answer
        self._others = list(answer.others)
        word, periods = answer.word, self._periods
        self.summary.setText(f"From the model “{self._model.name}”. {answer.gaps}".strip())
        is_learnt = bool(self._model.histories.periods_with(word))
        too_rare = f"“{word}” is too rare for this model to have learnt it."
        self.neighbours.when_empty = "No word passes the filters." if is_learnt else too_rare
        self.neighbours.show_neighbours(word, periods, answer.neighbours)
        self.pairs.show_chart(similar_words_chart(word, periods, answer.others, {}))
        stability = self._ranking.stability if self._ranking else None
        if stability and stability.data.runs:
            self._resampling.submit(partial(resampled_neighbours, stability, answer))
        if answer.path:
            self.path.show_chart(word_path_chart(word, periods, answer.path))
        else:
            self.path.show_nothing("A path needs the word in two periods or more.")

    def _filter_values(self) -> tuple[int, NeighbourFilter]:
        return (self.count_box.value(), self.filters.word_filter()) if self.filters else _DEFAULT_FILTERS

    def _show_resampled(self, resampled: ResampledNeighbours) -> None:
        shown = self._neighbourhood
        assert shown
        if self._filter_values() == _DEFAULT_FILTERS:  # the votes were counted for those lists only
            self.neighbours.show_votes(resampled.votes, resampled.runs)
        self.pairs.show_chart(similar_words_chart(shown.word, self._periods, shown.others, resampled.others))

    def _add_curve(self, other: str) -> None:
        """Add a word's curve. The oldest is removed when the colours run out."""
        self._others = [*(word for word in self._others or [] if word != other), other][-MAX_CURVES:]
        self.refresh()

    def _remove_curves(self) -> None:
        self._others = []
        self.refresh()

    def _open_period(self, period: int) -> None:
        self.period_chosen.emit(self._periods[period])

    def _open_path_point(self, point: int) -> None:
        if self._neighbourhood and (path := self._neighbourhood.path):
            if point < len(path.periods):
                self._open_period(path.periods[point])
            else:
                self.word_chosen.emit(path.neighbours[point - len(path.periods)])
