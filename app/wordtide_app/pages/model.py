"""A model: its periods, its words, and how it was trained."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from wordtide import StoredModel
from wordtide.errors import counted, some_of
from wordtide.models.kinds import KINDS
from wordtide_app.background import Lookup
from wordtide_app.pages.base import Commands, Page, Place, add_tab, heading, recipe_table
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.plots.timeline import timeline
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import ActionButton, Notice, button, column, label
from wordtide_app.widgets.dialogs import ask_save
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.table_model import Column, number_column, year_column

_PERIOD_COLUMNS = (
    Column("period", "Period"),
    year_column("year_from", "From"),
    year_column("year_to", "To"),
    number_column("documents", "Documents"),
    number_column("tokens", "Words of text", 110),
    number_column("words", "Words learnt", 110, "The different words that are frequent enough to have a vector."),
)
_WORD_COLUMNS = (
    Column("word", "Word (double-click to open)", 260),
    number_column("count", "Uses"),
    number_column("periods", "Periods", help="In how many periods the word is frequent enough to have a vector."),
)


def kind_label(model: StoredModel) -> str:
    kind = model.recipe["kind"]
    return KINDS[kind].label if kind in KINDS else str(kind)


class ModelPage(Page):
    manual_page = "training"

    def __init__(self, model: StoredModel, commands: Commands) -> None:
        super().__init__()
        self._model = model
        periods = model.data.periods
        origin = f"{kind_label(model)} on “{model.corpus.name}”" if model.corpus else "Imported vectors"
        summary = f"{origin}, {counted(len(periods), 'period')}. "
        if model.labels:
            summary += f"With labels for {model.labels.describe()}."
        # Imported vectors have no text to count.
        periods_shown, words_shown = (
            [each for each in columns if model.corpus or each.key not in ("documents", "tokens", "count")]
            for columns in (_PERIOD_COLUMNS, _WORD_COLUMNS)
        )
        self.rank_button = ActionButton("Next: find changes…", commands.rank)
        self.export_button = button("Export vectors…", self._export)
        self._notice = Notice()
        self._saving = Lookup(self, lambda paths: self._notice.say(f"Saved {some_of(map(str, paths), 2)}", "info"))
        self._saving.failed.connect(self._notice.fault)

        self.periods = DataTable(f"{model.name}, periods", "period")
        self.periods.show_table(model.periods(), periods_shown)
        self.words = DataTable(f"{model.name}, words", "word")
        self.words.activated.connect(lambda row: self.go_to.emit(Place(model.id, self.words.record(row)["word"])))
        listing = Lookup(self, lambda words: self.words.show_table(words, words_shown))
        listing.failed.connect(self._notice.fault)
        listing.ask(model.histories.vocabulary)
        self.tabs = QTabWidget()
        add_tab(self.tabs, self.periods, "Periods")
        add_tab(self.tabs, self.words, "Words")
        add_tab(self.tabs, recipe_table(model), "How it was made")

        buttons = [self.export_button, self.rank_button][: 1 + (len(periods) > 1)]
        top = heading(model, summary + model.recipe["chosen_because"], *buttons, notes=model.notes)
        layout = column(top, self._notice, margin=MARGIN)
        if len(periods) > 1 and model.corpus:
            plot = PlotPanel("Text per period", [label("Text per period", "heading")])
            plot.show_chart(timeline(f"{model.name}: text per period", periods))
            layout.addWidget(plot, 2)
        elif len(periods) == 1:
            self.tabs.setCurrentIndex(1)
        layout.addWidget(self.tabs, 3)
        self.setLayout(layout)

    def _export(self) -> None:
        if path := ask_save(self, self._model.name, "Vectors as word2vec text", "vec"):
            self._notice.say("Saving…", "info")
            self._saving.ask(partial(self._model.export, path))
