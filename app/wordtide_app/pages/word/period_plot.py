"""A word's curve by period, from a model's vectors or a network's predictions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from wordtide import StoredModel, StoredRanking
from wordtide.change.ranking import PredictionRanking
from wordtide.results.ranking.vector_views import VectorHistory, resampled_drift, vector_history
from wordtide_app.background import BackgroundTask
from wordtide_app.plots.charts.word_in_model import drift_chart, prediction_chart, surprise_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.widgets.controls import dropdown
from wordtide_app.widgets.layouts import column
from wordtide_app.widgets.lazy_view import LazyView

_PREDICTION = "prediction"
_SURPRISE = "surprise"
_NETWORK_CURVES = (_PREDICTION, _SURPRISE)
_EXPLANATIONS = {
    _SURPRISE: "Surprise is the network's error for this word in a period, as a multiple of its usual error.",
    _PREDICTION: "Predicted against actual is how like the network's guess is to what it found: 1 is a perfect guess.",
}
_ABOUT_DRIFT = "A curve against another period shows how like the word's two vectors are in the model: 1 is the same."


def _curves(model: StoredModel, ranking: StoredRanking | None) -> dict[str, str]:
    """Return the curves on offer, by their titles. The first is what the score was made from."""
    curves = {}
    if ranking and isinstance(ranking.data, PredictionRanking):
        if ranking.data.last is not None:  # it is scored by surprise, so that comes first
            curves["Surprise"] = _SURPRISE
        curves["Predicted against actual"] = _PREDICTION
        if ranking.data.surprise is not None:
            curves["Surprise"] = _SURPRISE
    if not model.data.periods[0].years:
        return curves | {"Against the other groups": "first"}
    return curves | {
        "Against its earliest self": "first",
        "Against the period before": "previous",
        "Against its latest self": "last",
    }


class PeriodPlot(LazyView):
    """A word's curve through a model's periods, with the choice of what it shows."""

    period_chosen = Signal(object)  # a Period

    def __init__(self, model: StoredModel, ranking: StoredRanking | None) -> None:
        super().__init__()
        self._model = model
        self._ranking = ranking
        self._word = ""
        self._history: VectorHistory | None = None
        curves = _curves(model, ranking)
        self.explanation = " ".join(dict.fromkeys(_EXPLANATIONS.get(each, _ABOUT_DRIFT) for each in curves.values()))
        self.plot_chooser = dropdown("Curve", curves)
        self.plot_chooser.activated.connect(self.refresh)
        self.plot = PlotPanel("Similarity by period", [self.plot_chooser, None])
        self.plot.mark_clicked.connect(lambda period: self.period_chosen.emit(model.data.periods[period]))
        self._resampling = BackgroundTask(self, self._show_chart, self.plot.notice.show_error)
        self.setLayout(column(self.plot))

    def show_word(self, word: str) -> None:
        """Draw a word's curve."""
        self._word = word
        self.refresh()

    def make_work(self) -> Callable[[], Any] | str:
        if not self._word:
            return "Choose a word."
        if len(self._model.data.periods) < 2:
            return "This model has a single period, so nothing can change in it."
        curve = self.plot_chooser.currentData()
        against: Any = "first" if curve in _NETWORK_CURVES else curve
        return partial(vector_history, self._model, self._ranking, self._word, against)

    def show_nothing(self, reason: str) -> None:
        self._history = None
        self._resampling.discard()
        self.plot.show_nothing(reason)

    def show_answer(self, answer: VectorHistory) -> None:
        self._history = answer
        self._show_chart()
        stability = self._ranking.stability if self._ranking else None
        if stability and stability.data.runs and self.plot_chooser.currentData() not in _NETWORK_CURVES:
            self._resampling.submit(partial(resampled_drift, stability, answer))

    def _show_chart(self, resampled: np.ndarray | None = None) -> None:
        history = self._history
        assert history
        word = history.word
        periods = self._model.data.periods
        curve = self.plot_chooser.currentData()
        if curve not in _NETWORK_CURVES:
            self.plot.show_chart(drift_chart(word, periods, history.drift, history.span, history.table, resampled))
        elif history.prediction is None:
            self.plot.show_nothing("This word was not ranked, so nothing was predicted for it.")
        elif curve == _PREDICTION:
            self.plot.show_chart(prediction_chart(word, periods, history.prediction))
        else:
            self.plot.show_chart(surprise_chart(word, periods, history.prediction, history.span))
        reads_uses = self._ranking is not None and self._ranking.recipe["settings"].get("reads") == "uses"
        if not (reads_uses and curve in _NETWORK_CURVES):  # such a network needs no vector for a period
            self.plot.notice.say(history.gaps, "info")
