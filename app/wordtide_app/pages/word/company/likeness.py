"""How alike a word and some others are used over time. It reads the uses, and needs no model."""

from collections.abc import Callable
from functools import partial
from typing import Any

from wordtide import StoredCorpus, WordtideError
from wordtide.concepts.axes import similarity
from wordtide.concepts.curves import Curves
from wordtide.corpus.search.hits import Hits, union
from wordtide_app.pages.concepts.curves import CurvesView, join_for_title
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.frequency import curves_chart


class LikenessView(CurvesView):
    """The tab “Likeness”: a curve for each query in the box, of its cosine with the page's word."""

    title = "Likeness"
    kind = "likeness"

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__(corpus, "Words or queries to compare it with")
        self.lay_out([self.query_row], self.plot, queries=self.query, scope=self.scope, smoothing=self.smoothing)

    def make_work(self) -> Callable[[], Any] | str:
        if not self.query.text():
            return f"Type other words, with commas between them, to see how like “{self.word}” each is used."
        make_inputs = self.inputs_maker()

        def work() -> Any:
            uses_by_query, partition, reach = make_inputs()
            (word, uses), *others = uses_by_query.items()
            if not others:
                raise WordtideError(f"Type another word than “{word}”.")
            curves = similarity(uses, dict(others), partition, reach)
            title = f"Likeness of {join_for_title([word])} to {join_for_title(curves.hits)}"
            chart = curves_chart(title, f"Likeness to {join_for_title([word])} (1 is the same)", curves, "likeness")
            return curves, self.with_query_notes(chart, [word, *curves.hits]), uses

        return work

    def show_answer(self, answer: tuple[Curves, Chart, Hits]) -> None:
        curves, chart, self._uses = answer
        self.show_chart(curves, chart)

    def open_point(self, index: int) -> None:
        assert self.curves
        query, title, documents = self.point_at(index)
        self.show_uses(f"{self.word} and {title}", partial(union, [self._uses, self.curves.hits[query]]), documents)
