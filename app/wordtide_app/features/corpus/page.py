"""A corpus: its documents in time, its words and its health."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QTabWidget, QWidget

from wordtide import Project, StoredCorpus, StoredRanking
from wordtide.corpus.importing.settings import DATE_SETTINGS, JOIN_SETTINGS, READING_SETTINGS, TABLE_SETTINGS
from wordtide.corpus.periods import MAX_PERIODS, SPREAD, divide
from wordtide.corpus.report_lines import Finding
from wordtide.corpus.store.documents import metadata_columns, span_of
from wordtide.corpus.word_settings import WORD_SETTINGS
from wordtide.project.result import Result
from wordtide.results.corpus.column_rules import applied_rules
from wordtide.results.corpus.lemmas.correcting import CORRECT_LEMMAS, describe_changes
from wordtide.results.corpus.rereading import may_lack_morphology
from wordtide.results.lineage import lineage_for_word
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.features.corpus.documents import DocumentTable
from wordtide_app.features.corpus.frequency_list import FrequencyList
from wordtide_app.features.corpus.groups.view import GroupsView
from wordtide_app.features.corpus.health import HealthView, findings_in_brief
from wordtide_app.features.corpus.lemmas.lists import FormList, LemmasView
from wordtide_app.features.corpus.periods import PeriodsView
from wordtide_app.features.corpus.phrases_and_spellings import PhrasesAndSpellings
from wordtide_app.jobs import revision_job
from wordtide_app.pages.base import Commands, Page, Place, result_heading
from wordtide_app.pages.recipe import recipe_table
from wordtide_app.pages.word.page import PASSAGES
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.charts.text_size import text_size_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import ActionButton, button, label
from wordtide_app.widgets.layouts import add_tab, column, panel, split_panes
from wordtide_app.widgets.notices import Notice
from wordtide_app.worker import Work

_SETTINGS = (*READING_SETTINGS, *TABLE_SETTINGS, *DATE_SETTINGS, *JOIN_SETTINGS, *WORD_SETTINGS)
_LACKS_MORPHOLOGY = "An older Wordtide read these files without their cases, tenses and other morphology."
_HEALTH_TAB = 3


class CorpusPage(Page):
    """A corpus's page, whose main button finds its changes or shows them."""

    manual_page = "corpus"

    def __init__(self, corpus: StoredCorpus, project: Project, commands: Commands) -> None:
        super().__init__()
        self._corpus = corpus
        self._project_path = project.path
        documents = corpus.data.documents
        tokens = sum(document.tokens for document in documents)
        years = span_of(documents)
        summary = f"{plural(len(documents), 'document')}  ·  {plural(tokens, 'word')}  ·  {years or 'undated'}"
        if reprinted_tokens := tokens - int(corpus.data.counted_tokens.sum()):
            summary += f"  ·  {plural(reprinted_tokens, 'word')} in reprints, not counted again"
        edit = partial(self._revise, Project.edit_documents)
        prepare = partial(self._revise, Project.prepare_words)
        self.documents = DocumentTable(corpus, commands["join_table"], edit)
        self.words = FrequencyList(corpus, commands["prepare_words"], prepare, self.run.emit)
        self.words.activated.connect(lambda row: self.go_to.emit(Place(corpus.id, self.words.record(row)["word"])))
        self.health = HealthView(corpus, prepare, edit)
        self.health.problems_found.connect(self._show_health_summary)
        self.tabs = QTabWidget()
        add_tab(self.tabs, self._documents_tab(), "Documents")
        add_tab(self.tabs, self._words_tab(), "Words")
        self.lemmas = LemmasView(corpus, self.run.emit)
        self.lemmas.corrections.word_chosen.connect(self._open_passages)
        add_tab(self.tabs, self.lemmas, "Lemmas")
        add_tab(self.tabs, self.health, "Health report")
        self.suggestions = PhrasesAndSpellings(corpus, prepare)
        add_tab(self.tabs, self.suggestions, "Phrases and spellings")
        self.groups = GroupsView(corpus, project.journal, self._revise)
        add_tab(self.tabs, self.groups, "Groups")
        if years:
            self.periods = PeriodsView(corpus)
            self.periods.saved.connect(self.others_outdated)
            add_tab(self.tabs, self.periods, "Periods")
        rules = ". ".join(f"{rule.column}: {rule.describe()}" for rule in applied_rules(corpus).values())
        in_words = {"column rules": rules, "filled cells": "", "token store": ""}
        if corpus.recipe.get("action") == CORRECT_LEMMAS:
            in_words["corrections"] = describe_changes(corpus.recipe)
        add_tab(self.tabs, recipe_table(corpus, _SETTINGS, in_words), "How it was made")
        self._tab_when_ranking_began: int | None = None
        self._find_button = ActionButton("Find changes", commands["rank_at_once"])
        self._find_button.setToolTip("Rank the words by how much their use changed, and date each change")
        self._find_button.clicked.connect(self._remember_tab)
        self._show_button = button("Show its changes", self._show_ranking, "primary")
        add_button = ActionButton("Add texts…", commands["add_texts"], role="")
        top = result_heading(corpus, summary, add_button, self._find_button, self._show_button)
        self.offer = Notice(ActionButton("Read them again…", commands["read_morphology"], role=""))
        self.offer.say(_LACKS_MORPHOLOGY if may_lack_morphology(corpus) else "", "info")
        self.setLayout(column(top, self.offer, self.tabs, grow=self.tabs, margin=MARGIN))
        self._offer_next_step()

    def show_new_result(self, result: Result) -> bool:
        """Open the ranking that was asked for here, unless the user has turned to another tab meanwhile."""
        if not isinstance(result, StoredRanking):
            return False
        self._offer_next_step()
        if self._tab_when_ranking_began != self.tabs.currentIndex():
            return False
        self.go_to.emit(Place(result.id))
        return True

    def _offer_next_step(self) -> None:
        is_ranked = lineage_for_word(self._corpus).ranking is not None
        self._find_button.setVisible(not is_ranked)
        self._show_button.setVisible(is_ranked)

    def _show_ranking(self) -> None:
        if ranking := lineage_for_word(self._corpus).ranking:
            self.go_to.emit(Place(ranking.id))

    def _remember_tab(self) -> None:
        self._tab_when_ranking_began = self.tabs.currentIndex()

    def _documents_tab(self) -> QWidget:
        self._health_notice = Notice(button("Show", lambda: self.tabs.setCurrentIndex(_HEALTH_TAB)))
        self.grouping = QComboBox()
        self.grouping.setAccessibleName("Group the text by")
        documents = self._corpus.data.documents
        if span := span_of(documents):
            steps = [step for step in (1, 5, 10, 25, 50, 100, 500) if span.length / step <= 100]
            lengths = sorted(each.years.length for each in documents if each.years)
            # Bars narrower than the median date range would only repeat each other.
            for step in [step for step in steps if step >= min(lengths[len(lengths) // 2], 100)][:3]:
                self.grouping.addItem("year" if step == 1 else f"{step} years", f"every:{step}")
        for name in metadata_columns(documents):
            if 1 < len({each.metadata.get(name) for each in documents}) <= MAX_PERIODS:
                self.grouping.addItem(name, f"by:{name}")
        self.plot = PlotPanel("Text per period", [label("Text per", "heading", wrap=False), self.grouping, None])
        self._plotting = BackgroundTask(self, self.plot.show_chart, self.plot.notice.show_error)
        self.grouping.currentIndexChanged.connect(self._plot_text_sizes)
        layout = column(self._health_notice)
        if self.grouping.count():
            layout.addWidget(self.plot, 2)
            self._plot_text_sizes()
        layout.addWidget(self.documents, 3)
        return panel(layout)

    def _words_tab(self) -> QWidget:
        self.forms = FormList("forms", self._corpus, self.run.emit)
        self.forms.filter.hide()
        self.forms.show_nothing("Select a word to see its forms.")
        self.words.current_changed.connect(lambda row: self.forms.show_word(self.words.record(row)["word"]))
        return split_panes("words and forms", self.words, self.forms, 0.68)

    def _open_passages(self, word: str) -> None:
        self.go_to.emit(Place(self._corpus.id, word, PASSAGES))

    def _plot_text_sizes(self) -> None:
        data = self._corpus.data
        title = f"{self._corpus.name}: text per {self.grouping.currentText()}"
        spec = self.grouping.currentData()

        def make_chart() -> Chart:
            periods, _ = divide(data, range(len(data.documents)), spec, SPREAD)
            return text_size_chart(title, periods, mark_thin=False)

        self._plotting.submit(make_chart)

    def _show_health_summary(self, findings: list[Finding]) -> None:
        self.tabs.setTabText(_HEALTH_TAB, f"Health report ({len(findings):,})")
        self._health_notice.say(f"The health report lists: {findings_in_brief(findings)}." if findings else "")

    def _revise(self, work: Work, title: str, **arguments: Any) -> None:
        self.run.emit(revision_job(title, self._project_path, self._corpus, work, **arguments))
