"""A corpus's frequency list, where words can be ticked as stop words or corrected."""

from collections.abc import Callable

from PySide6.QtGui import QAction

from wordtide import StoredCorpus
from wordtide.corpus.word_settings import WordChoices
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.features.corpus.lemmas.dialog import LemmaDialog, reach_of_lemmas
from wordtide_app.jobs import Job
from wordtide_app.widgets.controls import ActionButton, button
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column

_COLUMNS = (Column("word", "Word (double-click to open, tick to leave out)"), number_column("count", "Uses"))


class FrequencyList(DataTable):
    """The corpus's words with their counts. `prepare` starts a revision with other word rules."""

    def __init__(
        self,
        corpus: StoredCorpus,
        prepare_words_action: QAction,
        prepare: Callable[..., None],
        run: Callable[[Job], object],
    ) -> None:
        self.stop_button = button("", self._leave_out)
        self.correct_button = button("Correct…", self._correct)
        tools = [self.stop_button, self.correct_button, ActionButton("Prepare words…", prepare_words_action, role="")]
        super().__init__(f"{corpus.name}, words", "word", tools)
        self._corpus = corpus
        self._prepare = prepare
        self._run = run
        self.model.tickable = "word"
        for signal in (self.model.dataChanged, self.view.selectionModel().selectionChanged, self.arranged):
            signal.connect(self._update_buttons)
        BackgroundTask(self, lambda words: self.show_table(words, _COLUMNS), self.notice.show_error).submit(
            corpus.words
        )
        self._update_buttons()

    def _update_buttons(self) -> None:
        ticked = len(self.model.ticked)
        self.stop_button.setText(f"Leave out {plural(ticked, 'ticked word') if ticked else 'ticked words'}")
        self.stop_button.setEnabled(bool(ticked))
        self.correct_button.setEnabled(self.view.selectionModel().hasSelection())

    def _leave_out(self) -> None:
        earlier = WordChoices.from_rules(self._corpus.data.rules).stopwords
        self._prepare("Leaving out", stopwords=[*earlier, *(self.record(row)["word"] for row in self.model.ticked)])

    def _correct(self) -> None:
        words = [self.record(row)["word"] for row in self.selected_rows()]
        LemmaDialog(self, self._corpus, self._run).offer(lambda: [reach_of_lemmas(self._corpus.data, words)])
