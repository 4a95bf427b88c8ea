"""A word's curve year by year, with the choices of what it is compared with."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Signal

from wordtide import StoredCorpus, StoredRanking, Table
from wordtide.change.from_uses.history.series import EARLIEST, LATEST, Reference, WordSeries
from wordtide.corpus.dates.parsing import parse_date
from wordtide.corpus.dates.years import YearRange, from_astronomical
from wordtide.corpus.periods import Period
from wordtide.errors import WordtideError
from wordtide.results.corpus.query_notes import query_notes
from wordtide.wording import plural
from wordtide_app.formatting import column_title
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.common import legend_names
from wordtide_app.plots.charts.history import MAX_CURVES, history_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.widgets.controls import button, dropdown
from wordtide_app.widgets.corpus.scope import split_dropdown
from wordtide_app.widgets.corpus.word_box import QueryFinder, WordBox
from wordtide_app.widgets.dialogs import ask_text
from wordtide_app.widgets.layouts import column
from wordtide_app.widgets.lazy_view import LazyView
from wordtide_app.widgets.notices import reporting_errors

_OTHER_YEARS = "Against other years…"
_OTHER_YEARS_PROMPT = "The years to compare with, such as 1950..1960. You can also drag across the plot."
_CURVE_EXPLANATION = (
    "The curve shows how like the word's passages are in subject to those of the years that it is compared with, from "
    "1 for the same to 0 for nothing in common. What all words share is taken out, and a point pools neighbouring "
    "years if its own has too few uses. The coloured band is its 95% interval, and the grey band holds 4 in 5 words "
    "of like frequency. The bars at the foot show the uses of each year."
)
_POINTS_EXPLANATION = (
    "A point shows how like the word's passages in one group are in subject to those in the others, from 1 for the "
    "same to 0 for nothing in common. Its line is the 95% interval, and the grey band holds 4 in 5 words of like "
    "frequency. The bars at the foot show the uses in each group."
)
_CHOSEN_YEARS_INDEX = 2
"""Where the years that the user chose stand in the list of references."""


class _Answer(NamedTuple):
    series: WordSeries
    chart: Chart
    note: str = ""


def _plot_series(
    result: StoredRanking | StoredCorpus, word: str, against: Reference, others: Sequence[str], by: str | None
) -> _Answer:
    """Return a word's curve with those of `others`, or else with one for each value of the column `by`."""
    histories = result.histories
    series = histories.series(word, against)
    row = result.data.row_of.get(word) if isinstance(result, StoredRanking) else None
    is_finding = isinstance(result, StoredRanking) and row is not None and result.data.is_finding(row)
    if by:
        groups = histories.groups_with(series.hits, by)
        if not groups:
            raise WordtideError(f"No document that has “{word}” gives its {column_title(by)}.")
        curves = {each.name: series.of_group(each.documents) for each in groups[:MAX_CURVES]}
        tables = {name: series.table(curve) for name, curve in curves.items()}
        hidden_count = len(groups) - len(curves)
        note = f"These groups use it most. {plural(hidden_count, 'other')} not shown." if hidden_count else ""
        return _Answer(series, history_chart(word, series, curves, _stacked("group", tables), is_finding), note)
    # One reference for all, so that the title holds for every curve.
    reference = series.timeline.axis.years_of(series.reference) if series.reference else against
    series_by_query = {word: series} | {each: histories.series(each, reference) for each in others}
    table = (
        _stacked("query", {name: each.table() for name, each in series_by_query.items()}) if others else series.table()
    )
    curves = dict(zip(legend_names(series_by_query), (each.curve for each in series_by_query.values()), strict=True))
    return _Answer(series, history_chart(word, series, curves, table, is_finding))


def _stacked(column_name: str, tables: dict[str, Table]) -> Table:
    """Return several tables as one, with their names in a first column."""
    rows = [(name, *row) for name, table in tables.items() for row in table.rows]
    return Table((column_name, *next(iter(tables.values())).columns), rows)


class YearPlot(LazyView):
    """A word's curve in the ranking's texts, or else in the whole corpus. Only a `wide` one has all choices."""

    period_chosen = Signal(object)  # a Period

    def __init__(self, corpus: StoredCorpus, ranking: StoredRanking | None, wide: bool) -> None:
        super().__init__()
        self._corpus = corpus
        self._result = ranking or corpus
        self._word = ""
        self._others: list[str] = []
        self._previous_index = 0
        self.series: WordSeries | None = None
        references = {"Against its earliest years": EARLIEST, "Against its latest years": LATEST, _OTHER_YEARS: None}
        self.reference = dropdown("Compare with", references)
        self.reference.setToolTip("Or drag across the plot, to compare with those years")
        self.reference.activated.connect(self._choose_reference)
        self.by = split_dropdown(corpus.data)
        self.by.activated.connect(self._remove_added_curves)
        self.other_word = WordBox("Add a word")
        self.other_word.finder = QueryFinder(corpus)
        self.other_word.chosen.connect(self._add_curve)
        self.clear_button = button("Clear", self._remove_added_curves)
        wide_tools = [self.by, self.other_word, self.clear_button] if wide else []
        self.plot = PlotPanel("Similarity year by year", [self.reference, *wide_tools, None])
        self.plot.mark_clicked.connect(self._open_year)
        self.plot.x_range_selected.connect(self._compare_with_dragged_range)
        self.other_word.failed.connect(self.plot.notice.show_error)
        self.setLayout(column(self.plot))
        self.explanation = _CURVE_EXPLANATION
        if ranking and not ranking.data.is_dated:
            self.explanation = _POINTS_EXPLANATION
            self.reference.hide()

    def show_word(self, word: str) -> None:
        """Draw the curve of a word or a query, and remove any added curves."""
        self._word = word
        self._others = []
        self.refresh()

    def make_work(self) -> Callable[[], Any] | str:
        self.clear_button.setEnabled(bool(self._others))
        if not self._word:
            return "Choose a word."
        against = self.reference.currentData()
        against = against if against in (EARLIEST, LATEST) else parse_date(against)
        plot = partial(_plot_series, self._result, self._word, against, self._others, self.by.currentData())
        queries = [self._word, *self._others]

        def work() -> _Answer:
            plotted = plot()
            return plotted._replace(chart=plotted.chart.with_notes(query_notes(self._corpus.definitions, queries)))

        return work

    def show_nothing(self, reason: str) -> None:
        self.series = None
        self.plot.show_nothing(reason)

    def show_answer(self, answer: _Answer) -> None:
        self.series = answer.series
        self.plot.show_chart(answer.chart)
        self.plot.notice.say(answer.note, "info")

    def _choose_reference(self) -> None:
        if self.reference.currentText() != _OTHER_YEARS:
            self._previous_index = self.reference.currentIndex()
            self.refresh()
            return
        self.reference.setCurrentIndex(self._previous_index)
        if typed := (ask_text(self, "Compare with", _OTHER_YEARS_PROMPT) or "").strip():
            with reporting_errors(self.plot.notice.show_error):
                self._compare_with(parse_date(typed))

    def _compare_with_dragged_range(self, left: float, right: float) -> None:
        if self.series:
            first, last = (from_astronomical(round(each)) for each in (left, right))
            self._compare_with(YearRange(first, last))

    def _compare_with(self, years: YearRange) -> None:
        if self.series and not self.series.timeline.axis.places_in(years):
            self.plot.notice.show_error(f"No text is dated {years}. Compare with other years.")
            return
        if self.reference.itemText(_CHOSEN_YEARS_INDEX) != _OTHER_YEARS:
            self.reference.removeItem(_CHOSEN_YEARS_INDEX)
        self.reference.insertItem(_CHOSEN_YEARS_INDEX, f"Against {years}", f"{years.first}..{years.last}")
        self._previous_index = _CHOSEN_YEARS_INDEX
        self.reference.setCurrentIndex(_CHOSEN_YEARS_INDEX)
        self.refresh()

    def _add_curve(self, other: str) -> None:
        """Add another word's curve. The oldest added curve is removed when the colours run out."""
        kept = [each for each in (*self._others, other) if each != self._word]
        self._others = list(dict.fromkeys(kept))[1 - MAX_CURVES :]
        self.by.setCurrentIndex(0)
        self.refresh()

    def _remove_added_curves(self) -> None:
        self._others = []
        self.refresh()

    def _open_year(self, axis_index: int) -> None:
        """Open the passages of a group or a year, or else of the nearest year in which the word is used."""
        if self.series is None:
            return
        timeline = self.series.timeline
        if not timeline.is_dated:
            self.period_chosen.emit(timeline.periods[axis_index])
            return
        used = np.flatnonzero(self.series.curve.uses)
        axis = timeline.axis
        axis_index = int(used[np.abs(axis.positions[used] - axis.positions[axis_index]).argmin()])
        years = axis.years_of(range(axis_index, axis_index + 1))
        self.period_chosen.emit(Period(str(years), years, axis.documents_at(axis_index).tolist(), 0))
