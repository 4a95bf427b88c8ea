"""The notebook's part of a word's page: its star, its note, and pinning."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from wordtide.corpus.search.quotation import Quotation
from wordtide.figures.figure import Figure
from wordtide.figures.style import Style
from wordtide.project.notebook import Notebook
from wordtide.wording import plural
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.layouts import column
from wordtide_app.widgets.note_editor import NoteEditor
from wordtide_app.widgets.notices import reporting_errors


class WordNotes(QWidget):
    """The tab “Notes”. The page puts its `star` beside the title, and `origin` goes into pins' captions."""

    failed = Signal(str)
    retitled = Signal(str)  # the tab's title, which has a dot if there is a note

    def __init__(self, notebook: Notebook, result_id: str) -> None:
        super().__init__()
        self._notebook = notebook
        self._result_id = result_id
        self._word = ""
        self.pins = label(role="quiet")
        self.star = button("☆ Star", self._toggle_star)
        self.star.setCheckable(True)
        self.star.setToolTip("Put this word in the notebook and the report")
        self.editor = NoteEditor(notebook, result_id, "Your note on this word. It is saved as you type.")
        self.editor.failed.connect(self.failed)
        self.editor.saved.connect(self.reload)
        self.setLayout(column(self.editor, self.pins, grow=self.editor))

    def show_word(self, word: str) -> None:
        """Show a word's note, star and number of pins."""
        self._word = word
        self.editor.show_note(word)
        self.reload()

    def reload(self) -> None:
        """Read the star and the number of pins from the notebook again."""
        with reporting_errors(self.failed.emit):
            entry = self._notebook.entry(self._word)
            pin_count = len(self._notebook.pins(self._word))
            self.star.setChecked(entry.starred)
            self.star.setText("★ Starred" if entry.starred else "☆ Star")
            self.pins.setText(
                f"{plural(pin_count, 'pin')}. The Notebook, at the top left, shows them and makes the report."
            )
            self.retitled.emit("Notes •" if entry.note.strip() else "Notes")

    def pin(self, item: Quotation | Figure, style: Style | None = None) -> None:
        """Pin a passage or a figure under this word."""
        self._notebook.pin(self._word, item, result_id=self._result_id, style=style)
        self.reload()

    def _toggle_star(self) -> None:
        with reporting_errors(self.failed.emit):
            if self._word:
                self._notebook.star(self._word, self._result_id, self.star.isChecked())
        self.reload()
