"""The base of the views that draw a curve over time for each query."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from wordtide import StoredCorpus
from wordtide.concepts.curves import Curves
from wordtide.corpus.derived_columns.alternative_names import naming_notes
from wordtide.corpus.partition import FINE, Partition
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.wording import plain_wording
from wordtide.results.corpus.query_notes import query_notes
from wordtide.wording import join_and
from wordtide_app.pages.concepts.savable_view import QueryView
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.rows.panel import RowsPanel
from wordtide_app.widgets.controls import dropdown
from wordtide_app.widgets.layouts import row

_PERIODS_PER_SMOOTHING_STEP = 40
"""Automatic smoothing pools one period on either side for so many, which leaves about twenty independent points."""


def join_for_title(queries: Iterable[str]) -> str:
    """Return some queries for a title, in plain words."""
    return join_and(f"“{plain_wording(query)}”" for query in queries)


def _find_uses(corpus: StoredCorpus, word: str, queries: str) -> dict[str, Hits]:
    """Return the uses of a word and of some queries. A query that is a word of the corpus gets the uses of its page."""
    definitions = corpus.definitions
    uses = {word: definitions.uses(word)} if word else {}
    if queries:
        for query, hits in definitions.find_each(queries).items():
            uses[query] = definitions.uses(query) if query in corpus.data.word_ids else hits
    return uses


class CurvesView(QueryView):
    """A plot with a curve for each query and group. A click on a point opens its passages."""

    def __init__(self, corpus: StoredCorpus, prompt: str, *tools: QWidget) -> None:
        super().__init__(corpus, FINE, prompt)
        options = {"Smoothing: automatic": None, "No smoothing": 0}
        options |= {f"Smooth over {2 * reach + 1}": reach for reach in (1, 2, 3, 5, 10)}
        self.smoothing = dropdown("Smoothing", options)
        self.smoothing.setToolTip("Each point pools so many periods")
        self.plot = RowsPanel(self.title, [*tools, self.smoothing, None])
        self.plot.mark_clicked.connect(self.open_point)
        self.curves: Curves | None = None
        self.query_row = row(self.query, self.scope, grow=self.query)

    def inputs_maker(self) -> Callable[[], tuple[dict[str, Hits], Partition, int]]:
        """Return a function, for a thread, that gives each query's uses, the partition, and the smoothing's reach.

        The reach is the number of periods that a point pools on either side.
        """
        word = self.word
        queries = self.query.text()
        make_partition = self.scope.partition_maker()
        reach = self.smoothing.currentData()

        def inputs() -> tuple[dict[str, Hits], Partition, int]:
            partition = make_partition()
            if partition.by:
                partition = replace(partition, notes=[*partition.notes, *naming_notes(partition.corpus, partition.by)])
            automatic_reach = round(len(partition.periods) / _PERIODS_PER_SMOOTHING_STEP)
            return _find_uses(self.corpus, word, queries), partition, automatic_reach if reach is None else reach

        return inputs

    def show_nothing(self, reason: str) -> None:
        super().show_nothing(reason)
        self.plot.show_nothing(reason)

    def show_chart(self, curves: Curves, chart: Chart, *notes: str) -> None:
        """Show the chart of some curves, with their notes after any others."""
        self.curves = curves
        self.plot.show_chart(chart)
        self.notice.say([*notes, *curves.notes, *curves.partition.notes])

    def with_query_notes(self, chart: Chart, queries: Iterable[str]) -> Chart:
        """Return the chart with its notes on guessed senses, and on uses with other accents."""
        return chart.with_notes(query_notes(self.corpus.definitions, queries))

    def point_at(self, index: int) -> tuple[str, str, np.ndarray]:
        """Return a point's query, a title for its passages, and its documents."""
        assert self.curves
        partition = self.curves.partition
        query_index, cell = divmod(index, partition.size)
        query = list(self.curves.hits)[query_index]
        return query, f"{query}, {partition.name(cell)}", partition.documents(cell)

    def open_point(self, index: int) -> None:
        """Show the passages behind a point."""
        assert self.curves
        query, title, documents = self.point_at(index)
        hits = self.curves.hits[query]
        self.show_uses(title, lambda: hits, documents)
