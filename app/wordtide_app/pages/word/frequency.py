"""The tabs within “Frequency”, the first of which shows how often a word is used, beside any others."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from wordtide import StoredCorpus
from wordtide.concepts.curves import Curves
from wordtide.concepts.frequency import frequency
from wordtide_app.pages.concepts.curves import CurvesView, join_for_title
from wordtide_app.pages.concepts.savable_view import QueryView
from wordtide_app.pages.word.rivals.view import RivalsView
from wordtide_app.pages.word.spread import SpreadView
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.frequency import curves_chart, dispersion_chart
from wordtide_app.widgets.controls import dropdown
from wordtide_app.widgets.layouts import add_tab, show_tab


class FrequencyView(CurvesView):
    """The tab “How often”: a curve of uses in a million words, or a dot for each use."""

    title = "How often"
    kind = "frequency"

    def __init__(self, corpus: StoredCorpus) -> None:
        shape = dropdown("Show", {"Uses in a million words": "rate", "Where the uses fall": "hits"})
        super().__init__(corpus, "Compare with other words or queries", shape)
        self.shape = shape
        self._dots: list[tuple[str, int]] = []
        """The query and the use's first token, for each dot."""
        self.lay_out(
            [self.query_row], self.plot, queries=self.query, scope=self.scope, kind=shape, smoothing=self.smoothing
        )

    def make_work(self) -> Callable[[], Any]:
        make_inputs = self.inputs_maker()
        as_dots = self.shape.currentData() == "hits"
        self.smoothing.setEnabled(not as_dots)

        def work() -> Any:
            uses, partition, reach = make_inputs()
            curves = frequency(uses, partition, reach)
            if as_dots:
                chart, dots = dispersion_chart(curves.hits, partition)
            else:
                title = f"Frequency of {join_for_title(curves.hits)}"
                chart = curves_chart(title, "Uses in a million words", curves, "frequency")
                dots = []
            return curves, self.with_query_notes(chart, curves.hits), dots

        return work

    def show_answer(self, answer: tuple[Curves, Chart, list[tuple[str, int]]]) -> None:
        curves, chart, self._dots = answer
        self.show_chart(curves, chart)

    def open_point(self, index: int) -> None:
        if not self._dots or not self.curves:
            super().open_point(index)
            return
        query, use = self._dots[index]
        hits = self.curves.hits[query]
        data = self.corpus.data
        document = int(data.document_of(np.array(use)))
        self.show_uses(f"{query}, in {data.documents[document].name}", lambda: hits, np.array([document]))


FREQUENCY_VIEWS = (FrequencyView, RivalsView, SpreadView)


class FrequencyTabs(QTabWidget):
    """The tab “Frequency”, which holds one for each of FREQUENCY_VIEWS."""

    word_chosen = Signal(str)

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__()
        self.views: dict[str, QueryView] = {each.title: each(corpus) for each in FREQUENCY_VIEWS}
        for title, view in self.views.items():
            add_tab(self, view, title)
            view.word_opened.connect(self.word_chosen)

    @property
    def query_view(self) -> QueryView:
        """The view on show."""
        return self.views[self.tabText(self.currentIndex())]

    def show_word(self, word: str) -> None:
        """Show a word or a query in all of its tabs."""
        for view in self.views.values():
            view.show_word(word)

    def open_tab(self, title: str) -> None:
        """Open the tab with this title."""
        show_tab(self, self.views[title])
