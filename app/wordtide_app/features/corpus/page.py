"""A corpus: its documents in time, its words, its passages and its health."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QTabWidget, QWidget

from wordtide import Project, StoredCorpus
from wordtide.corpus.surface import MAX_PERIODS, Finding, cut_periods, metadata_columns, span_of
from wordtide.errors import counted
from wordtide_app.background import Lookup
from wordtide_app.features.corpus.documents import DocumentTable
from wordtide_app.features.corpus.frequency_list import FrequencyList
from wordtide_app.features.corpus.health import HealthView, findings_in_brief
from wordtide_app.features.corpus.phrases import PhrasesAndSpellings
from wordtide_app.jobs import revision_job
from wordtide_app.pages.base import Commands, Page, Place, add_tab, heading, recipe_table
from wordtide_app.pages.reading.reader import Reader
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.plots.timeline import timeline
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import ActionButton, Notice, button, column, label, panel
from wordtide_app.worker import Work


class CorpusPage(Page):
    manual_page = "corpus"

    def __init__(self, corpus: StoredCorpus, project: Path, commands: Commands) -> None:
        super().__init__()
        self._corpus, self._project = corpus, project
        documents = corpus.data.documents
        summary = (
            f"{counted(len(documents), 'document')}  ·  {counted(sum(d.tokens for d in documents), 'word')}  ·  "
            f"{span_of(documents) or 'undated'}"
        )
        edit, prepare = partial(self._revise, Project.edit_documents), partial(self._revise, Project.prepare_words)
        self.documents = DocumentTable(corpus, commands["join_table"], edit)
        self.words = FrequencyList(corpus, commands["prepare_words"], prepare)
        self.words.activated.connect(lambda row: self.go_to.emit(Place(corpus.id, self.words.record(row)["word"])))
        self.concordance, self.health = Reader(corpus), HealthView(corpus, prepare, edit)
        self.health.checked.connect(self._summarise)
        self.tabs = QTabWidget()
        add_tab(self.tabs, self._overview(), "Documents")
        add_tab(self.tabs, self.words, "Words")
        add_tab(self.tabs, self.concordance, "Concordance")
        add_tab(self.tabs, self.health, "Health report")
        self.suggestions = PhrasesAndSpellings(corpus, prepare)
        add_tab(self.tabs, self.suggestions, "Phrases and spellings")
        add_tab(self.tabs, recipe_table(corpus), "How it was made")
        self.train_button = ActionButton("Next: train a model…", commands["train"])
        top = heading(corpus, summary, ActionButton("Add texts…", commands["add_texts"], role=""), self.train_button)
        self.setLayout(column(top, self.tabs, grow=self.tabs, margin=MARGIN))

    def _overview(self) -> QWidget:
        self._brief = Notice(button("Show", lambda: self.tabs.setCurrentIndex(3)))
        self.grouping = QComboBox()
        self.grouping.setAccessibleName("Group the text by")
        documents = self._corpus.data.documents
        if span := span_of(documents):
            steps = [step for step in (1, 5, 10, 25, 50, 100, 500) if span.length / step <= 100]
            widest = sorted(each.years.length for each in documents if each.years)
            # Finer bars than most dates would show only the ranges' midpoints.
            for step in [step for step in steps if step >= min(widest[len(widest) // 2], 100)][:3]:
                self.grouping.addItem("year" if step == 1 else f"{step} years", f"every:{step}")
            self.grouping.addItem("period that Wordtide would choose", "auto")
        for name in metadata_columns(documents):
            if 1 < len({each.metadata.get(name) for each in documents}) <= MAX_PERIODS:
                self.grouping.addItem(name, f"by:{name}")
        self.plot = PlotPanel("Text per period", [label("Text per", "heading", wrap=False), self.grouping, None])
        self._cutting = Lookup(self, self.plot.show_chart)
        self._cutting.failed.connect(self.plot.notice.fault)
        self.grouping.currentIndexChanged.connect(self._draw)
        layout = column(self._brief)
        if self.grouping.count():
            layout.addWidget(self.plot, 2)
            self._draw()
        layout.addWidget(self.documents, 3)
        return panel(layout)

    def _draw(self) -> None:
        data, spec = self._corpus.data, self.grouping.currentData()
        title = f"{self._corpus.name}: text per {self.grouping.currentText()}"
        cut = partial(cut_periods, data, range(len(data.documents)), spec, "midpoint")
        self._cutting.ask(lambda: timeline(title, cut().periods, mark_thin=spec == "auto"))

    def _summarise(self, findings: list[Finding]) -> None:
        self.tabs.setTabText(3, f"Health report ({len(findings):,})")
        self._brief.say(f"The health report lists: {findings_in_brief(findings)}." if findings else "")

    def _revise(self, work: Work, title: str, **arguments: Any) -> None:
        self.run.emit(revision_job(title, self._project, self._corpus, work, **arguments))
