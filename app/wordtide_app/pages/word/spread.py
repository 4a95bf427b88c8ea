"""Who took up a word or one of its senses, and when."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from wordtide import StoredCorpus, Table, WordtideError
from wordtide.concepts.spread import Spread, Uptake, spread
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.derived_columns.alternative_names import tidier_column
from wordtide.corpus.partition import FINE
from wordtide.corpus.search.passage import excerpt
from wordtide.corpus.search.syntax import SENSE, literal_query
from wordtide.corpus.search.wording import plain_wording
from wordtide.results.corpus.query_notes import query_notes
from wordtide_app.formatting import column_title
from wordtide_app.pages.concepts.savable_view import QueryView
from wordtide_app.pages.word.spread_charts import timeline_chart, uptake_chart
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.rows.panel import RowsPanel
from wordtide_app.widgets.controls import dropdown, label
from wordtide_app.widgets.corpus.subcorpus import columns_by_variety
from wordtide_app.widgets.layouts import column, panel, row
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column

_FIRST_USES = "first uses"
_UPTAKE = "uptake"
_TIMELINE = "timeline"
_BY_EARLINESS = "earliness"
_SHAPES = {
    "First uses": _FIRST_USES,
    "How many have taken it up": _UPTAKE,
    "Timeline": _TIMELINE,
    "Timeline, allowing for how much each said": _BY_EARLINESS,
}
_SPEAKER_HEADINGS = [re.compile(each, re.IGNORECASE) for each in ("country", "author", "speaker|newspaper")]
_NO_COLUMN = "To see who took it up, the documents need a column such as author. Set one on the corpus's page."
_EXPECTED = "When texts of these lengths and dates would usually first have it, if all used it at the rate of the time"
_EARLINESS = "The share of speakers with as much text who would have begun later. 50% is ordinary."
_LETTERS_BEFORE = 35
_LETTERS_AFTER = 150


class _Answer(NamedTuple):
    spread: Spread
    table: Table
    uptake: Uptake | None
    chart: Chart | None
    notes: list[str]


def _usual_column(corpus: Corpus, columns: list[str]) -> str:
    """Return the column that most likely says who speaks, or a tidier one for the same speakers."""
    name = next((name for heading in _SPEAKER_HEADINGS for name in columns if heading.search(name)), columns[0])
    tidier = tidier_column(corpus, name)
    return tidier[0] if tidier else name


def _columns(by: str) -> list[Column]:
    return [
        number_column("rank", "Order", 45, help="Those of one year share their place."),
        Column("group", column_title(by), 150),
        Column("date", "First use", 70, sort_key=lambda cells: cells[1]),
        Column("quotation", "Quotation"),
        number_column("count", "Uses", 50, help="All of its uses, at any date"),
        number_column("tokens_before", "Words before", 80, help="How much it had said at earlier dates"),
        Column("expected_date", "Expected", 70, help=_EXPECTED, sort_key=lambda cells: cells[-3]),
        number_column("earliness", "Earliness", 65, help=_EARLINESS, show=lambda share: f"{share:.0%}"),
    ]


class SpreadView(QueryView):
    """The tab “Spread”: each group's first use, a curve of how many have taken it up, or a timeline."""

    title = "Spread"
    kind = "spread"

    def __init__(self, corpus: StoredCorpus) -> None:
        super().__init__(corpus, FINE, "")
        self.shape = dropdown("Show", _SHAPES)
        self.sense = dropdown("Sense", {})
        self.scope.by.clear()  # it is filled when first needed, with columns of any number of values
        self.summary = label(role="answer")
        self.table = DataTable("First uses", "group")
        self.table.model.decorate = self._decorate
        self.table.current_changed.connect(self._open_group)
        self.table.activated.connect(lambda group, _: self._open_group(group))
        self.plot = RowsPanel(self.title)
        self.plot.mark_clicked.connect(self._open_mark)
        self._answer: _Answer | None = None
        self.setFocusProxy(self.shape)
        rows = [row(self.shape, self.sense, None, self.scope), row(self.summary)]
        body = panel(column(self.table, self.plot))
        self.lay_out(rows, body, kind=self.shape, sense=self.sense, scope=self.scope)

    def show_word(self, word: str) -> None:
        self.sense.clear()
        super().show_word(word)

    def state(self) -> dict[str, Any]:
        self._list_choices()
        return super().state()

    def showEvent(self, event: QShowEvent) -> None:
        if self._answer and (self.sense.currentData() or self.sense.count() != 1 + len(self._sense_names())):
            self._is_stale = True  # senses may have been edited in their own tab
        super().showEvent(event)

    def _sense_names(self) -> list[str]:
        inventory = self.corpus.definitions.inventories().get(self.word)
        return [each.name for each in inventory.senses.values()] if inventory else []

    def _list_choices(self) -> None:
        """Offer the word's present senses and, the first time, the columns."""
        chosen = self.sense.currentData()
        self.sense.clear()
        self.sense.addItem("All senses", None)
        for name in self._sense_names():
            self.sense.addItem(name, f"{SENSE}:{literal_query(f'{self.word}/{name}')}")
        self.sense.setCurrentIndex(max(self.sense.findData(chosen), 0))
        self.sense.setVisible(self.sense.count() > 1)
        box = self.scope.by
        if not box.count() and (columns := columns_by_variety(self.corpus.data.documents)):
            for name in columns:
                box.addItem(f"By {column_title(name)}", name)
            box.setCurrentIndex(box.findData(_usual_column(self.corpus.data, columns)))
            box.setEnabled(True)

    def make_work(self) -> Callable[[], Any] | str:
        state = self.state()
        shape = state["kind"]
        self.table.setVisible(shape == _FIRST_USES)
        self.plot.setVisible(shape != _FIRST_USES)
        self.scope.periods.setVisible(shape != _FIRST_USES)
        if not state["by"]:
            return _NO_COLUMN
        definitions = self.corpus.definitions
        query = state["sense"] or self.word
        subject = f"“{plain_wording(self.word)}”"
        if state["sense"]:
            subject += f" in the sense “{self.sense.currentText()}”"

        def work() -> _Answer:
            hits = definitions.find(query) if state["sense"] else definitions.uses(query)
            result = spread(self.corpus.data, hits, state["by"], state["where"])
            table = result.table(definitions.citation_pattern, with_all=True)
            notes = [*result.notes, *query_notes(definitions, [query])]
            if shape == _FIRST_USES:
                return _Answer(result, table, None, None, notes)
            if state["periods"] is None:
                raise WordtideError("Choose some periods, to see it over time.")
            uptake = result.uptake(definitions.resolve_periods(state["periods"]))
            if shape == _UPTAKE:
                chart = uptake_chart(subject, result, uptake)
            else:
                chart = timeline_chart(subject, result, uptake, table, shape == _BY_EARLINESS)
            return _Answer(
                result, table, uptake, chart.with_notes(query_notes(definitions, [query])), list(result.notes)
            )

        return work

    def show_nothing(self, reason: str) -> None:
        super().show_nothing(reason)
        self._answer = None
        self.summary.clear()
        self.table.show_nothing(reason)
        self.plot.show_nothing(reason)

    def show_answer(self, answer: _Answer) -> None:
        self._answer = answer
        self.summary.setText(answer.spread.summary())
        self.notice.say(" ".join(answer.notes))
        if answer.chart:
            self.plot.show_chart(answer.chart)
        else:
            self.table.show_table(answer.table, _columns(answer.spread.by))

    def _decorate(self, group: int, key: str, role: int) -> str | None:
        """Return a quotation from shortly before its word, so that a narrow column still shows the word."""
        if key != "quotation" or role != Qt.ItemDataRole.DisplayRole or not self._answer:
            return None
        result = self._answer.spread
        if (first := result.groups[group].first_row) < 0:
            return "(never uses it)"
        span = int(result.hits.starts[first]), int(result.hits.lengths[first])
        before, _, _ = excerpt(result.corpus, *span, _LETTERS_BEFORE)
        _, word, after = excerpt(result.corpus, *span, _LETTERS_AFTER)
        return before + word + after

    def _open_group(self, group: int, period: int | None = None) -> None:
        """Show a group's uses from the first on, or those of one period."""
        assert self._answer
        result = self._answer.spread
        title = result.groups[group].name
        is_wanted = result.group_of == group
        if period is not None and (uptake := self._answer.uptake):
            title += f", {uptake.partition.name(period)}"
            is_wanted &= uptake.partition.cell_of == period
        self.show_uses(title, lambda: result.hits, np.flatnonzero(is_wanted))

    def _open_mark(self, index: int) -> None:
        assert self._answer and self._answer.uptake
        uptake = self._answer.uptake
        result = self._answer.spread
        group, period = divmod(index, len(uptake.partition.periods))
        if self.shape.currentData() == _UPTAKE:
            is_wanted = (result.group_of >= 0) & (uptake.partition.cell_of == period)
            self.show_uses(uptake.partition.name(period), lambda: result.hits, np.flatnonzero(is_wanted))
        else:
            self._open_group(group, period if uptake.uses[group, period] else None)
