"""Where the uses of some words lie between two poles, over time."""

from collections.abc import Callable
from typing import Any

from wordtide import StoredCorpus
from wordtide.concepts.axes import Axis, axis
from wordtide.corpus.search.syntax import split_list
from wordtide.corpus.search.wording import plain_wording
from wordtide_app.formatting import format_decimal
from wordtide_app.pages.concepts.curves import CurvesView, join_for_title
from wordtide_app.pages.reading.passage_model import Passages, Tag, in_documents
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.frequency import curves_chart
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.corpus.query_box import QueryBox
from wordtide_app.widgets.layouts import row
from wordtide_app.widgets.tables.data_table import TableDialog
from wordtide_app.widgets.tables.model import Column, number_column

_POLE_COLUMNS = (
    Column("pole", "Pole", 60),
    Column("word", "Word"),
    number_column("likeness", "Likeness", help="How like the other words of its pole it is used: 1 is the same."),
    number_column("position", "Position", help="On the axis of all the other words. Its own pole is at −1 or 1."),
    number_column("effect", "Effect", help="How much the plot changes without it: 0 not at all, 1 entirely."),
)
_ADVICE = (
    "Type the words to be placed, and a few words or a word set for each pole. Their uses are then placed between "
    "the two."
)


def _pole_name(box: QueryBox) -> str:
    first, *others = split_list(box.text())
    name = plain_wording(first)
    return f"{name} …" if others else name


class AxisView(CurvesView):
    """The tab “Axis”: a curve for each query, of its position between two lists of words."""

    title = "Axis"
    kind = "axis"

    def __init__(self, corpus: StoredCorpus) -> None:
        poles_button = button("The poles' words…", self._show_poles)
        super().__init__(corpus, "Words or queries, with commas between them", poles_button)
        self.poles_button = poles_button
        self.start = QueryBox(corpus, "One pole: army, weapon, war")
        self.end = QueryBox(corpus, "The other: trade, market")
        self.axis: Axis | None = None
        poles = row(label("From", wrap=False), self.start, label("to", wrap=False), self.end)
        self.lay_out(
            [self.query_row, poles],
            self.plot,
            queries=self.query,
            start=self.start,
            end=self.end,
            scope=self.scope,
            smoothing=self.smoothing,
        )

    def make_work(self) -> Callable[[], Any] | str:
        self.poles_button.setEnabled(False)
        start, end = split_list(self.start.text()), split_list(self.end.text())
        if not (self.query.text() and start and end):
            return _ADVICE
        start_name, end_name = _pole_name(self.start), _pole_name(self.end)
        members = self.corpus.definitions.members
        make_inputs = self.inputs_maker()

        def work() -> Any:
            uses, partition, reach = make_inputs()
            result = axis(uses, members(start), members(end), partition, reach)
            title = f"{join_for_title(result.curves.hits)} between “{start_name}” and “{end_name}”"
            chart = curves_chart(title, f"← {start_name}        {end_name} →", result.curves, "axis")
            return result, self.with_query_notes(chart, [*result.curves.hits, *start, *end])

        return work

    def show_answer(self, answer: tuple[Axis, Chart]) -> None:
        self.axis, chart = answer
        self.poles_button.setEnabled(True)
        self.show_chart(self.axis.curves, chart, self.axis.verdict)
        if self.axis.is_sound:
            self.notice.say(self.notice.text(), "info")

    def open_point(self, index: int) -> None:
        assert self.axis
        query, title, documents = self.point_at(index)
        hits = self.axis.curves.hits[query]
        positions = self.axis.use_positions[query]
        orders = {f"Nearest to {_pole_name(self.end)}": -positions, f"Nearest to {_pole_name(self.start)}": positions}
        mask = in_documents(self.corpus, hits, documents)
        passages = Passages(
            title, hits, mask, tag=lambda row: Tag(f"at {format_decimal(positions[row])}"), orders=orders
        )
        self.show_passages(title, lambda: passages, next(iter(orders)))

    def _show_poles(self) -> None:
        assert self.axis
        self.dialog = TableDialog(self, "The poles' words", self.axis.verdict, self.axis.poles, _POLE_COLUMNS)
        self.dialog.show()
