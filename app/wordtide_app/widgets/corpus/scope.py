"""The controls “Periods”, “Split by” and “Only where”, which together choose a view's partition of the corpus."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from wordtide import StoredCorpus
from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.partition import FINE, NAMED, Partition, round_period_spec
from wordtide.corpus.periods import MAX_GROUPS, MAX_PERIODS
from wordtide.corpus.store.documents import span_of
from wordtide_app.formatting import column_title
from wordtide_app.widgets.controls import dropdown
from wordtide_app.widgets.corpus.subcorpus import SubcorpusButton, columns_by_variety
from wordtide_app.widgets.dialogs import ask_text
from wordtide_app.widgets.layouts import row

_TITLES_OF_SAVED_PERIODS = {"broad": "A few long periods", "medium": "Round periods"}
"""Titles of the specs that the list does not offer, but that older saved views and samples of senses may have."""
_PERIOD_LENGTHS_IN_YEARS = (1, 5, 10, 20, 25, 50, 100, 200, 500)
_OWN_PERIODS = "Own periods…"
_OWN_PERIODS_PROMPT = (
    "The years at which periods start, with commas between them: 1914, 1945. Or name them: Early=1800..1849, "
    "Late=1850..1899."
)


@cached_per_corpus
def _span_and_columns(corpus: Corpus) -> tuple[YearRange | None, list[str]]:
    return span_of(corpus.documents), columns_by_variety(corpus.documents, MAX_GROUPS)


def grouping_columns(corpus: Corpus) -> list[str]:
    """Return the columns by which the documents can be grouped, those with the fewest values first."""
    return _span_and_columns(corpus)[1]


@cached_per_corpus
def has_two_dates(corpus: Corpus) -> bool:
    """Return whether the documents have at least two different dates."""
    return len({each.years for each in corpus.documents if each.years}) > 1


def split_dropdown(corpus: Corpus) -> QComboBox:
    """Return the drop-down list “Split by”, whose values are columns or None."""
    columns = grouping_columns(corpus)
    box = dropdown(
        "Split by", {"Split by: nothing": None} | {f"Split by {column_title(name)}": name for name in columns}
    )
    box.setEnabled(bool(columns))
    return _limit_width(box)


def _limit_width(box: QComboBox) -> QComboBox:
    """Make the box no wider than 22 letters, and leave its list as wide as it needs."""
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 30)
    box.setMaximumWidth(22 * box.fontMetrics().averageCharWidth() + 34)
    return box


class PeriodDropdown(QComboBox):
    """A drop-down list of ways to divide time. Its values are period specs, or None for the entry `no_periods`.

    It starts at `default`, which is FINE, NAMED or None.
    """

    changed = Signal()

    def __init__(self, corpus: Corpus, default: str | None, no_periods: str = "All time together") -> None:
        super().__init__()
        self.setAccessibleName("Periods")
        span = _span_and_columns(corpus)[0]
        if default == FINE and span:
            self.addItem("As fine as the dates", FINE)
        if span:
            self.addItem("The corpus's periods", NAMED)
        self.insertItem(self.count() if default else 0, no_periods, None)
        self.setCurrentIndex(0)
        if span:
            for step in _PERIOD_LENGTHS_IN_YEARS:
                if 1 < span.length / step <= MAX_PERIODS / 2:
                    self.addItem("Each year" if step == 1 else f"Every {step} years", round_period_spec(span, step))
            self.addItem(_OWN_PERIODS)
        self._previous_index = 0
        self.setEnabled(span is not None)
        self.activated.connect(self._choose)
        _limit_width(self)

    def set_value(self, spec: str | None) -> None:
        """Select a spec, and first add it to the list if it is not there."""
        specs = [self.itemData(index) for index in range(self.count())]
        if spec not in specs:
            title = _TITLES_OF_SAVED_PERIODS.get(spec or "", str(spec).removeprefix("cuts:"))
            self.insertItem(len(specs) - 1, title, spec)
            specs[-1] = spec
        self._previous_index = specs.index(spec)
        self.setCurrentIndex(self._previous_index)

    def _choose(self) -> None:
        if self.currentText() == _OWN_PERIODS:
            self.setCurrentIndex(self._previous_index)
            if not (typed := (ask_text(self, "Periods", _OWN_PERIODS_PROMPT) or "").strip()):
                return
            self.set_value(typed if "=" in typed or ":" in typed else f"cuts:{typed}")
        self._previous_index = self.currentIndex()
        self.changed.emit()


class ScopeBar(QWidget):
    """The three controls that divide a corpus for a view: Periods, Split by and Only where."""

    changed = Signal()

    def __init__(self, corpus: StoredCorpus, default_periods: str | None) -> None:
        super().__init__()
        self._corpus = corpus
        self.periods = PeriodDropdown(corpus.data, default_periods)
        self.by = split_dropdown(corpus.data)
        self.only = SubcorpusButton("Only where…", with_years=True)
        self.only.offer(corpus.data.documents)
        self.setLayout(row(self.periods, self.by, self.only))
        for signal in (self.periods.changed, self.by.activated, self.only.changed):
            signal.connect(self.changed)

    def state(self) -> dict[str, Any]:
        """Return the choices, as the arguments of `Definitions.partition`."""
        return {"periods": self.periods.currentData(), "by": self.by.currentData(), "where": self.only.where}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Set the choices from a `state`, without emitting `changed`."""
        if "periods" in state:
            self.periods.set_value(state["periods"])
        if state.get("by") and self.by.findData(state["by"]) < 0:  # the view will say that the column is gone
            self.by.addItem(f"Split by {column_title(state['by'])}", state["by"])
        self.by.setCurrentIndex(max(self.by.findData(state.get("by")), 0))
        self.only.set_where(state.get("where", {}))

    def partition_maker(self) -> Callable[[], Partition]:
        """Return a function that makes the chosen partition, to be called off the window's thread."""
        return partial(self._corpus.definitions.partition, **self.state())
