"""A corpus: its documents in time, its words, and what the import had to report."""

from collections import Counter
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QTabWidget

from wordtide import Project, StoredCorpus, Table, WordtideError
from wordtide.corpus.dates import read_date
from wordtide.corpus.documents import span_of
from wordtide.corpus.import_plan import Finding
from wordtide.corpus.periods import cut_periods
from wordtide.corpus.years import YearRange
from wordtide.errors import counted
from wordtide_app.background import Lookup
from wordtide_app.jobs import project_job
from wordtide_app.pages.base import Commands, Page, Place, add_tab, heading, recipe_table
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.plots.timeline import timeline
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import ActionButton, button, column, label
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column, number_column, year_column

FINDING_COLUMNS = (Column("kind", "What", 140), Column("file", "File", 230), Column("detail", "Detail"))


def document_columns(table: Table, with_tokens: bool = True) -> list[Column]:
    extra = [Column(name, name, 130) for name in table.columns[6:]]
    return [
        Column("document", "Document", 270 if len(extra) > 1 else 0),
        *([Column("tokens", "Words", 70, searched=False)] if with_tokens else []),
        year_column("year_from", "From"),
        year_column("year_to", "To"),
        Column("dated_by", "Dated by", 90),
        *extra,
    ]


def findings_in_brief(findings: list[Finding]) -> str:
    return ", ".join(f"{kind.lower()} ({number:,})" for kind, number in Counter(f.kind for f in findings).items())


class CorpusPage(Page):
    manual_page = "importing"

    def __init__(self, corpus: StoredCorpus, project: Path, commands: Commands) -> None:
        super().__init__()
        self._corpus, self._project = corpus, project
        documents, findings = corpus.data.documents, corpus.findings()
        span = span_of(documents)
        summary = (
            f"{counted(len(documents), 'document')}  ·  {counted(sum(d.tokens for d in documents), 'word')}  ·  "
            f"{span or 'undated'}"
        )
        self.train_button = ActionButton("Next: train a model…", commands.train)
        notes = [f"See the import report: {findings_in_brief(findings)}."] if findings else []

        self.date_button = button("Change date…", self._change_date)
        self.date_button.setEnabled(False)
        self.documents = DataTable(f"{corpus.name}, documents", "document", [self.date_button])
        table = corpus.documents()
        self.documents.show_table(table, document_columns(table))
        self.documents.current_changed.connect(lambda: self.date_button.setEnabled(True))
        self.documents.arranged.connect(lambda: self.date_button.setEnabled(False))

        self.words = DataTable(f"{corpus.name}, words", "word")
        self.words.activated.connect(lambda row: self.go_to.emit(Place(corpus.id, self.words.record(row)["word"])))
        word_columns = [Column("word", "Word (double-click to open)", 260), number_column("count", "Uses")]
        listing = Lookup(self, lambda words: self.words.show_table(words, word_columns))
        listing.failed.connect(self.words.notice.fault)
        listing.ask(corpus.words)

        self.report = DataTable(f"{corpus.name}, import report", "finding")
        self.report.show_table(corpus.report(), FINDING_COLUMNS)
        self.tabs = QTabWidget()
        add_tab(self.tabs, self.documents, "Documents")
        add_tab(self.tabs, self.words, "Words")
        add_tab(self.tabs, self.report, "Import report")
        add_tab(self.tabs, recipe_table(corpus), "How it was made")
        layout = column(heading(corpus, summary, self.train_button, notes=notes), margin=MARGIN)
        if span:
            layout.addWidget(self._timeline(span), 2)
        layout.addWidget(self.tabs, 3)
        self.setLayout(layout)

    def _timeline(self, span: YearRange) -> PlotPanel:
        step = next(step for step in (1, 5, 10, 25, 50, 100) if span.length / step <= 100)
        title = "Text per year" if step == 1 else f"Text per {step} years"
        everything = range(len(self._corpus.data.documents))
        periods = cut_periods(self._corpus.data, everything, f"every:{step}", "midpoint").periods
        plot = PlotPanel(title, [label(title, "heading")])
        plot.show_chart(timeline(f"{self._corpus.name}: {title.lower()}", periods, mark_thin=False))
        return plot

    def _change_date(self) -> None:
        if (row := self.documents.current_row()) is None:
            return
        document = self._corpus.data.documents[row]
        prompt = "The document's date, like 1850, 1850–1855, 431 BCE or 5th c. BCE:"
        date, accepted = QInputDialog.getText(self, "Change date", prompt, text=str(document.years or ""))
        try:
            if accepted and read_date(date) != document.years:
                arguments = {"dates": {document.name: date}, "corpus": self._corpus.name}
                self.run.emit(project_job("Changing the date", self._project, 2, Project.redate, **arguments))
        except WordtideError as error:
            self.documents.notice.fault(str(error))
