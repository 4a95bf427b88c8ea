"""The strip at the foot of the window that shows the running job."""

from PySide6.QtWidgets import QFrame, QProgressBar

from wordtide.change.training_log import TrainingLog
from wordtide.progress import Event
from wordtide_app.jobs import JobRunner
from wordtide_app.theme import GAP, MARGIN
from wordtide_app.widgets.basics import button, column, duration, label, row
from wordtide_app.widgets.training_view import TrainingView


class JobBar(QFrame):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.title, self.step = label(role="heading", wrap=False), label(wrap=False)
        self.time_left = label(role="quiet", wrap=False)
        self.step.setMinimumWidth(240)
        self.time_left.setMinimumWidth(150)
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.cancel_button = button("Cancel", jobs.cancel)
        self.training = TrainingView(TrainingLog(), live=True)
        self.training.setFixedHeight(16 * self.fontMetrics().height())
        self.training_button = button("Hide the training", lambda: self._show_training(self.training.isHidden()))
        parts = self.title, self.step, self.bar, self.time_left, self.training_button, self.cancel_button
        self.setLayout(column(self.training, row(*parts, grow=self.bar, spacing=MARGIN), margin=GAP))
        self.hide()
        jobs.started.connect(self._begin)
        jobs.progressed.connect(self._advance)
        jobs.announced.connect(self._note)
        jobs.stopped.connect(self.hide)

    def _begin(self, title: str) -> None:
        self.title.setText(title)
        self.training.log = TrainingLog()
        self.training.hide()
        self.training_button.hide()
        self.show()

    def _note(self, event: Event) -> None:
        self.training.add(event)
        if self.training_button.isHidden():
            self.training.refresh()
            self.training_button.show()
            self._show_training(True)

    def _show_training(self, shown: bool) -> None:
        self.training.setVisible(shown)
        self.training_button.setText("Hide the training" if shown else "Show the training")

    def _advance(self, fraction: float, message: str, seconds: float) -> None:
        self.bar.setValue(round(fraction * 1000))
        self.step.setText(message[:60])
        self.time_left.setText(f"{duration(seconds)} left")
