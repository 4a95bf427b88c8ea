"""A ranking, with the selected word's page beside it."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget

from wordtide import Project, StoredRanking
from wordtide.change.plan import METHODS
from wordtide.errors import some_of
from wordtide_app.pages.base import Page, Place, add_tab, heading, recipe_table
from wordtide_app.pages.comparison import ComparisonView
from wordtide_app.pages.heat_map import HeatMapView
from wordtide_app.pages.lineage import lineage
from wordtide_app.pages.ranking_cells import ScoreCell, TrendCell
from wordtide_app.pages.word import WordView
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import column, label, panel, tooltip
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column, number_column
from wordtide_app.widgets.training_view import TrainingView

_CAVEAT = (
    "These are leads to check in the passages, not proof: every word moves a little by chance, and a new topic "
    "moves a word as a new meaning does. "
)
_SCALES = {
    "relative": "A score of 0 is usual for {}.",
    "raw": "The grey part of a bar is usual for {}.",
}


class RankingPage(Page):
    manual_page = "results"

    def __init__(self, ranking: StoredRanking, project: Project) -> None:
        super().__init__()
        self._ranking = ranking
        self._periods = ranking.model.data.periods
        widest = max(self.fontMetrics().horizontalAdvance(period.name) for period in self._periods)
        self._when_width = int(np.clip(16 + widest * 15 / self.fontMetrics().height(), 60, 110))
        scale = ranking.recipe["settings"]["scale"]
        method, source = ranking.recipe["method"], lineage(ranking.model).names
        summary = f"{source}\n{METHODS[method].label if method in METHODS else method}, {scale}"

        self.word = WordView(ranking)
        self.word.go_to.connect(self.go_to)
        self.table = DataTable(ranking.name, "word")
        self.table.model.decorate = self._explain
        self.table.show_table(ranking.table(), self._columns())
        self.table.view.setItemDelegateForColumn(2, ScoreCell(self, ranking.data, scale == "relative"))
        self.table.view.setItemDelegateForColumn(4, TrendCell(self, ranking.data))
        self.table.current_changed.connect(lambda row: self.word.show_word(ranking.data.words[row]))
        self.table.activated.connect(lambda row: self.go_to.emit(Place(ranking.id, ranking.data.words[row])))
        self.table.arranged.connect(self._select_first)

        self.heat_map, self.comparison, self.tabs = HeatMapView(ranking), ComparisonView(ranking, project), QTabWidget()
        for view in (self.heat_map, self.comparison):
            view.word_chosen.connect(self.word.show_word)
        peers = "words of like frequency" if ranking.model.corpus else "these words"
        caveat = label(_CAVEAT + _SCALES[scale].format(peers), "quiet")
        add_tab(self.tabs, panel(column(self.table, caveat, grow=self.table)), "Words")
        add_tab(self.tabs, self.heat_map, "Heat map")
        add_tab(self.tabs, self.comparison, "Compare")
        if ranking.data.log.events:
            add_tab(self.tabs, TrainingView(ranking.data.log, live=False), "Training")
        add_tab(self.tabs, recipe_table(ranking), "How it was made")

        splitter = QSplitter(childrenCollapsible=False, handleWidth=MARGIN)
        splitter.addWidget(panel(column(heading(ranking, summary, notes=ranking.notes), self.tabs, grow=self.tabs)))
        splitter.addWidget(self.word)
        splitter.setSizes([10 * (400 + self._when_width), 10 * (620 - self._when_width)])
        self.setLayout(column(splitter, margin=MARGIN))
        self.setFocusProxy(self.table.view)

    def _columns(self) -> list[Column]:
        order = {period.name: place for place, period in enumerate(self._periods)}
        return [
            number_column("rank", "#", 42),
            Column("word", "Word", 118),
            Column(
                "change",
                "Change",
                100,
                searched=False,
                help="Higher is more change in the word's company.",
            ),
            Column(
                "period",
                "When" if self._periods[0].years else "Where",
                self._when_width,
                help="The period in which the word's largest shift set in.",
                sort_key=lambda row: order[row[3]],
            ),
            Column(
                "periods",
                "Trend",
                66,
                searched=False,
                help="Similarity to the word's earliest self. The dot marks the change; gaps are periods in which "
                "the word is too rare. Sorts by the number of periods.",
            ),
            *([number_column("count", "Uses", 62)] if self._ranking.model.corpus else []),
        ]

    def _explain(self, row: int, key: str, role: int) -> Any:
        data = self._ranking.data
        if role != Qt.ItemDataRole.ToolTipRole:
            return None
        if key == "change":
            return tooltip(f"Raw score {data.raw[row]:.3f}. Usual at its frequency: {data.typical[row]:.3f}.")
        if key == "periods":
            missing = [self._periods[index].name for index in np.flatnonzero(np.isnan(data.trend[row])).tolist()]
            return tooltip(f"Too rare to be judged in {some_of(missing, 8)}." if missing else "Judged on all periods.")
        return None

    def _select_first(self) -> None:
        self.table.view.setCurrentIndex(self.table.model.index(0, 1))
