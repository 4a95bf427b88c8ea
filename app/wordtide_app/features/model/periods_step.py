"""The training wizard's first step: dividing a corpus into periods, whose boundaries can be dragged on a plot."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QButtonGroup, QComboBox, QLineEdit, QRadioButton, QSpinBox

from wordtide import StoredCorpus
from wordtide.corpus.dates.years import from_astronomical
from wordtide.corpus.partition import NAMED
from wordtide.corpus.periods import MAX_PERIODS, STRADDLING, Period, Periodisation, cut_periods
from wordtide.corpus.store.documents import metadata_columns, span_of
from wordtide.figures.figure import period_edges
from wordtide.wording import plural
from wordtide_app.formatting import column_title
from wordtide_app.plots.charts.text_size import text_size_chart
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.theme import GAP, SMALL, colours
from wordtide_app.widgets.controls import dropdown, label
from wordtide_app.widgets.corpus.named_periods import NamedPeriods, PeriodRow, named_spec
from wordtide_app.widgets.corpus.subcorpus import SubcorpusButton
from wordtide_app.widgets.form import SettingsForm
from wordtide_app.widgets.layouts import column, row
from wordtide_app.wizards.base import PreviewTask, Step

_MAX_DRAGGABLE_PERIODS = 30


class PeriodsStep(Step):
    """The corpus, and one of five ways to divide it, above a plot of the periods that result."""

    title = "Which periods do you want to compare?"

    def __init__(self, corpora: list[StoredCorpus], preferred: StoredCorpus | None) -> None:
        super().__init__()
        self.spec: str | None = None
        """The periods as the engine takes them, such as "every:10"."""
        self.periods: list[Period] = []
        self.notes: list[str] = []
        self.corpus_box = dropdown("Corpus", {corpus.name: corpus for corpus in corpora})
        self.corpus_box.setCurrentText((preferred or corpora[-1]).name)
        self.period_count = QSpinBox(minimum=1, maximum=MAX_PERIODS, suffix=" periods")
        self.period_count.setSpecialValueText("as many periods as suit")
        self.years = QSpinBox(minimum=1, maximum=2000, value=10, suffix=" years")
        self.years.valueChanged.connect(lambda count: self.years.setSuffix(" year" if count == 1 else " years"))
        self.start = QLineEdit(placeholderText="the first year")
        self.start.setFixedWidth(110)
        self.column_box = QComboBox()
        self.named = NamedPeriods()
        self.subcorpus = SubcorpusButton()
        self.form = SettingsForm([STRADDLING])
        self.schemes = {
            "auto": QRadioButton("Equal amounts of text:"),
            "every": QRadioButton("Every"),
            "named": QRadioButton("My own periods"),
            "by": QRadioButton("Groups, not time: by"),
            "none": QRadioButton("No periods (to explore related words)"),
        }
        self._scheme_group = QButtonGroup(self)
        for each in self.schemes.values():
            self._scheme_group.addButton(each)
        self.caption = label(role="heading")
        self.plot = PlotPanel("Text per period", [self.caption])
        options = column(
            row(label("Corpus", wrap=False), self.corpus_box, self.subcorpus, None),
            row(self.schemes["auto"], self.period_count, None),
            row(self.schemes["every"], self.years, label("from", wrap=False), self.start, None),
            self.schemes["named"],
            row(self.schemes["by"], self.column_box, None),
            self.schemes["none"],
            spacing=SMALL + 2,
        )
        self.named.setFixedHeight(11 * self.fontMetrics().height())
        top = row(options, self.named, grow=self.named, spacing=2 * GAP)
        self.setLayout(column(top, self.form, self.plot, grow=self.plot))
        self._connect()
        self._offer_for_corpus()

    def _connect(self) -> None:
        for widget, name, signal, scheme in (
            (self.period_count, "Number of periods", self.period_count.valueChanged, "auto"),
            (self.years, "Years in a period", self.years.valueChanged, "every"),
            (self.start, "First year", self.start.textChanged, "every"),
            (self.column_box, "Column", self.column_box.activated, "by"),
            (self.named, "My own periods", self.named.changed, "named"),
        ):
            widget.setAccessibleName(name)
            signal.connect(lambda *_, scheme=scheme: self._choose_scheme(scheme))
        self._scheme_group.buttonClicked.connect(self._scheme_clicked)
        self.corpus_box.currentIndexChanged.connect(self._offer_for_corpus)
        self.refresh_on(self.form.changed, self.subcorpus.changed, self.corpus_box.currentIndexChanged)

    @property
    def corpus(self) -> StoredCorpus:
        return self.corpus_box.currentData()

    def _offer_for_corpus(self) -> None:
        documents = self.corpus.data.documents
        self.subcorpus.offer(documents)
        self.column_box.clear()
        value_counts = {
            name: len({each.metadata.get(name) for each in documents}) for name in metadata_columns(documents)
        }
        varying = [name for name, count in value_counts.items() if count > 1]
        for name in sorted(varying, key=lambda name: value_counts[name] > MAX_PERIODS):  # unusable ones last
            self.column_box.addItem(column_title(name), name)
        for widget in (self.schemes["by"], self.column_box):
            widget.setVisible(self.column_box.count() > 0)
        self.form.setVisible(any(document.years and document.years.length > 1 for document in documents))
        self.schemes["auto"].setChecked(True)
        self.named.start_from([])
        if self.corpus.definitions.has_named_periods:
            self.schemes["named"].setChecked(True)
            self.named.start_from(self.corpus.definitions.partition(NAMED).periods)
        if span := span_of(documents):
            with QSignalBlocker(self.years):  # the shortest round length that gives at most 16 periods
                self.years.setValue(next(n for n in (1, 2, 5, 10, 25, 50, 100, 250, 1000) if span.length / n <= 16))

    def _choose_scheme(self, scheme: str) -> None:
        self.schemes[scheme].setChecked(True)
        self.refresh()

    def _scheme_clicked(self) -> None:
        if self.schemes["named"].isChecked() and not self.named.rows():
            self.named.start_from(self.periods)
        self.refresh()

    def preview_task(self) -> PreviewTask:
        scheme = next(key for key, each in self.schemes.items() if each.isChecked())
        self.named.setVisible(scheme == "named")
        start = self.start.text().strip()
        specs: dict[str, str | list[PeriodRow] | None] = {
            "auto": f"auto:{self.period_count.value()}" if self.period_count.value() > 1 else "auto",
            "every": f"every:{self.years.value()}" + (f"@{start}" if start else ""),
            "named": self.named.rows(),
            "by": f"by:{self.column_box.currentData()}",
            "none": None,
        }
        straddling = STRADDLING.of(self.form.values(with_defaults=True))
        return partial(_periodise, self.corpus, self.subcorpus.where, specs[scheme], straddling)

    def show_preview(self, answer: tuple[str | None, Periodisation]) -> None:
        self.spec, periodisation = answer
        self.periods = periodisation.periods
        self.notes = periodisation.notes
        self.plot.show_chart(text_size_chart(f"{self.corpus.name}: text per period", periodisation.periods))
        self.caption.setText(plural(len(periodisation.periods), "period"))
        if periodisation.periods[0].years and 1 < len(periodisation.periods) <= _MAX_DRAGGABLE_PERIODS:
            self.caption.setText(f"{self.caption.text()}. Drag a line to move a cut.")
            for period_index in range(1, len(periodisation.periods)):
                self._add_handle(period_index)
        self.notice.say(periodisation.notes)

    def _add_handle(self, period_index: int) -> None:
        """Draw a line that can be dragged, at the start of a period."""
        edges = period_edges(self.periods)
        line = pg.InfiniteLine(
            edges[period_index, 0],
            movable=True,
            bounds=(edges[period_index - 1, 0] + 1, edges[period_index, 1] - 1),
            pen=pg.mkPen(colours().quiet, style=Qt.PenStyle.DashLine),
            hoverPen=pg.mkPen(colours().text, width=4),
        )
        line.setCursor(Qt.CursorShape.SplitHCursor)
        line.sigPositionChangeFinished.connect(lambda moved: self._move_boundary(period_index, moved.value()))
        self.plot.plot.addItem(line)

    def _move_boundary(self, period_index: int, position: float) -> None:
        self.named.start_from(self.periods)
        self.named.move_boundary(period_index, from_astronomical(round(position + 0.5)))
        self._choose_scheme("named")


def _periodise(
    corpus: StoredCorpus, where: dict[str, list[str]], spec: str | list[PeriodRow] | None, straddling: str
) -> tuple[str | None, Periodisation]:
    text = named_spec(spec) if isinstance(spec, list) else spec
    return text, cut_periods(corpus.data, corpus.data.select(where), text, straddling)
