"""Pretrained encoders for one word: having one read it, seeing which sorts best, and choosing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QSpinBox, QWidget
from shiboken6 import isValid

from wordtide import Progress, Project, Senses, StoredCorpus, Table, WordtideError
from wordtide.senses.classification import encoder_choice, encoder_features
from wordtide.senses.classification.cross_validation import EncoderComparison, EncoderScore
from wordtide.uses.contextual.cache import VectorCache
from wordtide.uses.contextual.checkpoint import Checkpoint
from wordtide.uses.contextual.encoding import encoder_warnings
from wordtide_app.background import BackgroundTask
from wordtide_app.jobs import Job
from wordtide_app.pages.senses.commands import SenseCommands
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, disclosure, label
from wordtide_app.widgets.form import form_layout
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column
from wordtide_app.wizards.encoder_step import EncoderStep, EncoderWizard, PassageFinder

ENCODERS_TITLE = "Pretrained encoders…"
_WHAT_AN_ENCODER_IS = "An encoder is a model that others have trained on much more text to read words in their context."
_ABOUT_READING = (
    f"{_WHAT_AN_ENCODER_IS} It may sort this word better than the built-in method does, or worse. Once it has read the "
    "uses, your labels will show which. Until you choose it, nothing changes."
)
_ABOUT_SCORES = (
    "Each labelled use is sorted as if you had not labelled it. Accuracy counts every sense alike. The gain is in "
    "percentage points over the built-in method, with its 95% interval. If your labels are mostly corrections, they "
    "count against whatever was sorting then, and the random checks are the fairer test."
)


class ReadingStep(EncoderStep):
    """The choice of an encoder, and of how many of a word's uses it is to read."""

    def __init__(self, project: Project, corpus: StoredCorpus, senses: Senses) -> None:
        super().__init__(project, corpus.data.rules.language)
        self.title = f"Have an encoder read “{senses.word}”"
        self.corpus = corpus
        self.senses = senses
        total = len(senses.hits)
        predictions = senses.predictions()
        max_uses = min(max(total, encoder_features.MIN_SAMPLE_USES), encoder_features.MAX_SAMPLE_USES)
        self.uses = QSpinBox(minimum=encoder_features.MIN_SAMPLE_USES, maximum=max_uses, singleStep=100)
        self.uses.setValue(encoder_choice.default_sample_size(predictions))
        self.uses.setFixedWidth(120)
        self.uses.setAccessibleName("Uses to read")
        self.uses.valueChanged.connect(self.refresh)
        form = form_layout()
        remark = label(f"drawn at random from {total:,}. The built-in method sorts any others.", "quiet")
        form.addRow("Uses to read", row(self.uses, remark, grow=remark))
        form.setRowVisible(0, total > encoder_features.MIN_SAMPLE_USES)
        self.lay_out(_ABOUT_READING, form)
        if choice := predictions.inventory.encoder:
            self.list_encoders(choice.name)

    def passage_finder(self) -> PassageFinder:
        passages = partial(encoder_choice.passages_to_encode, self.senses.encodings, uses=self.uses.value())
        return lambda: (self.corpus, passages(self.senses.predictions()), [])


class ReadingWizard(EncoderWizard):
    """Starts the job in which an encoder reads a word."""

    def __init__(
        self, parent: QWidget, project: Project, corpus: StoredCorpus, senses: Senses, on_end: Callable[[], object]
    ) -> None:
        self.reading = ReadingStep(project, corpus, senses)
        self._on_end = on_end
        super().__init__(parent, "Read with an encoder", "Read", self.reading)
        self.resize(self.width(), 520)

    def job(self) -> Job:
        step = self.reading
        arguments = {"corpus": step.corpus.id, "word": step.senses.word, "uses": step.uses.value()}
        return self.encoder_job(f"Reading “{step.senses.word[:30]}”", _encode_word, self._on_end, **arguments)


def _encode_word(
    project: Project, checkpoint: Checkpoint, *, corpus: str, word: str, uses: int, progress: Progress
) -> str:
    stored = project.by_id(corpus)
    assert isinstance(stored, StoredCorpus)
    senses = stored.senses(word)
    senses.encode(checkpoint, uses=uses, progress=progress)
    notes = encoder_warnings(senses.corpus, VectorCache(senses.encodings.folder, checkpoint.fingerprint))
    where = f"To choose, open the senses of “{word}”, and then More › {ENCODERS_TITLE}"
    return " ".join([senses.encoder_comparison().verdict(), *notes, where])


def _gain_in_points(score: EncoderScore) -> str | None:
    if score.gain is None:
        return None
    return f"{score.gain:+z.0%} ({score.low:+z.0%} to {score.high:+z.0%})".replace("%", "").replace("-", "−")


class EncodersDialog(QDialog):
    """Lists how well each encoder classifies the labelled uses, and lets the scholar choose one."""

    reading_wanted = Signal()

    def __init__(self, parent: QWidget, senses: Senses, comparison: EncoderComparison) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pretrained encoders")
        self._senses = senses
        self._comparison = comparison
        self.verdict = Notice()
        self.table = DataTable(f"Encoders for {senses.word}")
        self.table.filter.hide()
        self.table.count.hide()
        self.table.for_export = lambda _: comparison.table()
        self.table.activated.connect(lambda: self._sort_by_selected())
        self.table.arranged.connect(self._select_the_one_in_use)
        predictions = senses.predictions()
        self._in_use = next((n for n, each in enumerate(comparison.scores) if each.is_used_by(predictions)), 0)
        self.table.show_table(*self._table_and_columns())
        buttons = row(
            button("Read with an encoder…", self._ask_for_reading),
            None,
            button("Close", self.reject),
            button("Sort by the selected one", self._sort_by_selected, "primary"),
        )
        title = label(f"Which sorts “{senses.word}” best?", "title")
        how = label(_ABOUT_SCORES, "quiet")
        parts = title, label(_WHAT_AN_ENCODER_IS), self.verdict, self.table
        foot = row(disclosure("How this was measured", how), None), how, buttons
        self.setLayout(column(*parts, *foot, grow=self.table, margin=MARGIN))
        self.verdict.say(comparison.verdict(), "info")
        self.resize(900, 420)

    def _table_and_columns(self) -> tuple[Table, list[Column]]:
        comparison = self._comparison
        rows = []
        for place, score in enumerate(comparison.scores):
            title = encoder_choice.encoder_title(score.choice)
            in_use = "✓" if place == self._in_use else ""
            right = f"{score.right:,} of {comparison.labelled:,}" if comparison.labelled else None
            checks = f"{score.checked_right:,} of {comparison.checked:,}" if comparison.checked else None
            rows.append((title[0].upper() + title[1:], in_use, score.accuracy, _gain_in_points(score), right, checks))
        columns = [
            Column("title", "Sorted by", keep_end=True),
            Column("used", "In use", 46),
            Column("accuracy", "Accuracy", 64, right=True, show="{:.0%}".format),
            number_column("gain", "Gain", 120, "How much better than the built-in method, and the likely range."),
            number_column("right", "Labels right", 80),
            number_column("checks", "Checks right", 80, "Of the uses that you checked at random."),
        ]
        return Table(tuple(each.key for each in columns), rows), columns

    def _select_the_one_in_use(self) -> None:
        if self._in_use in (order := list(self.table.model.order)):
            self.table.view.selectRow(order.index(self._in_use))

    def _ask_for_reading(self) -> None:
        self.reject()
        self.reading_wanted.emit()

    def _sort_by_selected(self) -> None:
        for place in self.table.selected_rows()[:1]:
            choice = self._comparison.scores[place].choice
            try:
                self._senses.sort_by(choice.fingerprint if choice else None, alone=bool(choice and choice.alone))
            except WordtideError as error:
                self.verdict.show_error(str(error))
            else:
                self.accept()


class EncoderCommand(SenseCommands):
    """The menu command that opens the comparison, or the wizard if there is nothing to compare yet."""

    def __init__(self, parent: QWidget, project: Project, corpus: StoredCorpus) -> None:
        super().__init__(parent, project, corpus)
        self._comparing = BackgroundTask(self, lambda answer: self._show(*answer))
        self._comparing.failed.connect(lambda text: self.message.emit(text, "fault"))

    def open(self, senses: Senses) -> None:
        """Compare the encoders in the background, and then show the dialog."""
        self.message.emit("Comparing…", "info")
        self._comparing.submit(lambda: (senses, senses.encoder_comparison()))

    def _show(self, senses: Senses, comparison: EncoderComparison) -> None:
        self.message.emit("", "info")
        if len(comparison.scores) == 1 and not senses.predictions().inventory.encoder:
            self._open_wizard(senses)
            return
        self.dialog = EncodersDialog(self._parent, senses, comparison)
        self.dialog.reading_wanted.connect(partial(self._open_wizard, senses))
        self.dialog.accepted.connect(self.changed)
        self.dialog.open()

    def _open_wizard(self, senses: Senses) -> None:
        self.wizard = wizard = ReadingWizard(self._parent, self._project, self._corpus, senses, self._after_reading)
        wizard.accepted.connect(lambda: self.run.emit(wizard.job()))
        wizard.open()

    def _after_reading(self) -> None:
        if isValid(self):  # the page may have been closed meanwhile
            self.changed.emit()
