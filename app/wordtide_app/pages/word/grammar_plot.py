"""The shares of what a word's grammar gained and lost, by period, for a ranking by grammar."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Signal

from wordtide import StoredRanking
from wordtide.concepts.grammar.profile import BlockShares
from wordtide.results.ranking.grammar_history import GrammarHistory
from wordtide_app.pages.word.company.grammar.charts import share_bars_chart, share_curves_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.widgets.layouts import column
from wordtide_app.widgets.lazy_view import LazyView

_MAX_CURVES = 3


class _Answer(NamedTuple):
    history: GrammarHistory
    shares: BlockShares


def _count(history: GrammarHistory) -> _Answer:
    return _Answer(history, history.shares())


class GrammarPlot(LazyView):
    """A curve for each of the inflections and constructions that shifted most, or bars among groups."""

    passages_chosen = Signal(str, object)  # a query and a Period
    explanation = (
        "The plot shows plain shares of the word's uses. The score first takes out what the other words of its class "
        "do in the same sources, and is about the share of the uses that moved."
    )

    def __init__(self, ranking: StoredRanking) -> None:
        super().__init__()
        self._ranking = ranking
        self._word = ""
        self._answer: _Answer | None = None
        self.plot = PlotPanel("Grammar by period")
        self.plot.mark_clicked.connect(self._open_passages)
        self.setLayout(column(self.plot))

    def show_word(self, word: str) -> None:
        """Draw the shares of a ranked word."""
        self._word = word
        self.refresh()

    def make_work(self) -> Callable[[], Any] | str:
        if self._word not in self._ranking.data.row_of:
            return "Choose a word."
        history = GrammarHistory(self._ranking, self._word)
        return partial(_count, history) if history.indicators else "Nothing shifted, so there is nothing to draw."

    def show_nothing(self, reason: str) -> None:
        self._answer = None
        self.plot.show_nothing(reason)

    def show_answer(self, answer: _Answer) -> None:
        self._answer = answer
        draw = share_curves_chart if self._ranking.data.is_dated else share_bars_chart
        self.plot.show_chart(draw(answer.shares, range(min(len(answer.history.indicators), _MAX_CURVES))))

    def _open_passages(self, index: int) -> None:
        assert self._answer
        history, shares = self._answer
        sample, value = divmod(index, len(shares.block.values))
        self.passages_chosen.emit(history.query(value), self._ranking.periods[shares.samples[sample].cell])
