"""A ranking, with the selected word's page beside it."""

from PySide6.QtWidgets import QTabWidget

from wordtide import Project, StoredRanking, StoredStability
from wordtide.change.plan import ALL_RANKING_SETTINGS
from wordtide.results.lineage import lineage
from wordtide_app.features.ranking.checks import DiagnosticsView, RescoringsView, StabilityView
from wordtide_app.features.ranking.heat_map import HeatMapView
from wordtide_app.features.ranking.side_by_side import SideBySideView
from wordtide_app.features.ranking.word_tables import ArrivingWords, RankedWords, ReplacedWords
from wordtide_app.pages.base import Commands, Page, Place, result_heading
from wordtide_app.pages.recipe import recipe_table
from wordtide_app.pages.word.page import FREQUENCY, WordPage
from wordtide_app.pages.word.rivals.view import RivalsView
from wordtide_app.plots.training_view import TrainingView
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.layouts import add_tab, column, panel, show_tab, split_panes


class RankingPage(Page):
    """The page of a ranking, or of its stability `check`."""

    manual_page = "results"

    def __init__(
        self, ranking: StoredRanking, project: Project, commands: Commands, check: StoredStability | None = None
    ) -> None:
        super().__init__()
        origin = lineage(ranking if check else ranking.parent).names
        summary = f"{origin}  ·  {ranking.method_label}"
        self.word = WordPage(ranking, project)
        self.tabs = QTabWidget()
        self.word.go_to.connect(self.go_to)

        self.words = RankedWords(ranking)
        self.table = self.words.table
        self.words.word_opened.connect(lambda word: self.go_to.emit(Place(ranking.id, word)))
        add_tab(self.tabs, self.words, "Words")
        if ranking.data.changes and not ranking.data.is_by_grammar:
            self.arrivals = ArrivingWords(ranking)
            self.arrivals.word_chosen.connect(self.word.show_word)
            self.arrivals.word_opened.connect(lambda word: self.go_to.emit(Place(ranking.id, word, FREQUENCY)))
            add_tab(self.tabs, self.arrivals, "New and lost" if ranking.data.is_dated else "Own words")
        if ranking.data.changes and ranking.data.is_dated and not ranking.data.is_by_grammar:
            self.replacements = ReplacedWords(ranking, project)
            self.replacements.word_chosen.connect(self.word.show_word)
            self.replacements.word_opened.connect(
                lambda word: self.go_to.emit(Place(ranking.id, word, RivalsView.title))
            )
            add_tab(self.tabs, self.replacements, "Rivals")

        self.heat_map = HeatMapView(ranking)
        self.comparison = SideBySideView(ranking, project)
        self.diagnostics = DiagnosticsView(ranking, check or ranking.stability, commands["check_stability"])
        self.stability = StabilityView(check or ranking.stability, commands["check_stability"])
        for view in (self.words, self.heat_map, self.comparison, self.diagnostics, self.stability):
            view.word_chosen.connect(self.word.show_word)
        checks = QTabWidget()  # nested, or the row of tabs would not fit beside the word's page
        if ranking.corpus:
            add_tab(checks, self.stability, "Stability")
            add_tab(checks, self.diagnostics, "Diagnostics")
            rescorings = RescoringsView(ranking, commands["rescore"])
            add_tab(checks, rescorings, "Second opinion")
            rescorings.go_to.connect(self.go_to)
        if ranking.data.log.events:
            add_tab(checks, TrainingView(ranking.data.log, live=False), "Training")
        if checks.count():
            add_tab(self.tabs, checks, "Checks")
        add_tab(self.tabs, self.heat_map, "Heat map")
        add_tab(self.tabs, self.comparison, "Compare")
        self.recipe = recipe_table(ranking, ALL_RANKING_SETTINGS, {"method": ranking.method_label})
        add_tab(self.tabs, self.recipe, "How it was made")
        if check:
            show_tab(self.tabs, checks)
            show_tab(checks, self.stability if check.data.runs else self.diagnostics)

        left = panel(column(result_heading(check or ranking, summary, notes=ranking.notes), self.tabs, grow=self.tabs))
        splitter = split_panes("ranking", left, self.word, 0.54)
        self.setLayout(column(splitter, margin=MARGIN))
        self.setFocusProxy(self.table.view)
