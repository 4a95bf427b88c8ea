"""The notebook's page: starred words with their notes and pins, and the export of the report."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QPixmap, QShowEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QListWidget, QListWidgetItem, QScrollArea, QWidget

from wordtide import Project
from wordtide.project.notebook import GENERAL, Pin
from wordtide.results.report.assembly import METHODS_KEY
from wordtide.results.report.items import ReportItem, report_items
from wordtide_app.background import BackgroundTask
from wordtide_app.pages.base import Page, Place
from wordtide_app.pages.reading.document import with_citation
from wordtide_app.plots.figure_dialog import FigureDialog
from wordtide_app.theme import GAP, MARGIN, SMALL
from wordtide_app.widgets.controls import button, label, menu_button
from wordtide_app.widgets.dialogs import ask_save, ask_save_table, confirm
from wordtide_app.widgets.layouts import column, panel, replace_content, row
from wordtide_app.widgets.note_editor import NoteEditor
from wordtide_app.widgets.notices import Notice, reporting_errors
from wordtide_app.widgets.tables.data_table import save_table

_WORD = Qt.ItemDataRole.UserRole
_CONTENTS = None
"""The value of the list's last entry, which is no word."""
_PLOT_WIDTH_PIXELS = 560
_PREVIEW_DPI = 200
_REPORT_FORMATS = {
    "docx": "For Word",
    "html": "As a web page",
    "bib": "Its works to cite, as BibTeX",
    "ris": "Its works to cite, as RIS",
}
_ABOUT = "The report is a draft of an article, with your notes, your pins, and what you tick under Contents."
_ABOUT_CONTENTS = "Your notes and pins are always in the report. Tick what else it should hold."
_ADVICE = "On a word's page, star the word, write a note, or pin passages and plots. They gather here."


def _show_picture(target: QLabel, png: bytes | None) -> None:
    scale = target.devicePixelRatioF()
    picture = QPixmap()
    picture.loadFromData(png or b"")
    picture = picture.scaledToWidth(round(_PLOT_WIDTH_PIXELS * scale), Qt.TransformationMode.SmoothTransformation)
    picture.setDevicePixelRatio(scale)
    target.setWordWrap(False)  # a wrapping label takes its height from its text
    target.setPixmap(picture)
    target.setMinimumHeight(round(picture.height() / scale))


class NotebookPage(Page):
    """The list of the notebook's words, the note and the pins of one, and the report's exports."""

    manual_page = "notebook"

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._notebook = project.notebook
        self._word: str | None = GENERAL
        self._report_path: Path | None = None
        self.read_button = button("Open it", self._open_report)
        self.notice = Notice(self.read_button)
        self.export_button = menu_button(
            "Export the report  ▾",
            {f"{kind}…": partial(self._export_report, kind, ending) for ending, kind in _REPORT_FORMATS.items()},
        )
        self.export_button.setProperty("role", "primary")
        self._exporting = BackgroundTask(self, self._offer_report, self._show_error)
        self._labels_button = button("Export all labels…", self._export_labels)
        self._labels_button.setToolTip("Every passage that was given a sense, also if its corpus has been deleted")
        self._exporting_labels = BackgroundTask(self, partial(self._show_message, role="info"), self._show_error)
        self._listing = BackgroundTask(self, self._show_contents, self._show_error)

        self.words = QListWidget()
        self.words.setAccessibleName("Words in the notebook")
        self.words.setFixedWidth(13 * self.fontMetrics().height())
        self.words.currentItemChanged.connect(lambda item: self._show_word(item.data(_WORD)) if item else None)
        self.title = label(role="title")
        self.open_button = button("Open its page", self._open_word)
        self.remove_button = button("Remove…", self._remove_word)
        self.editor = NoteEditor(self._notebook, None, "Your note. It is saved as you type, and goes into the report.")
        self.editor.setFixedHeight(8 * self.fontMetrics().height())
        self.editor.failed.connect(self._show_error)
        self.pins = QScrollArea(widgetResizable=True)
        self.pins.setFrameShape(QScrollArea.Shape.NoFrame)

        titles = column(label("Notebook", "title"), label(_ABOUT, "quiet"), spacing=SMALL // 2)
        top = row(self.title, self.open_button, self.remove_button, grow=self.title)
        right = column(top, self.editor, self.pins, grow=self.pins)
        body = row(self.words, right, grow=right, spacing=MARGIN)
        head = row(titles, self._labels_button, self.export_button, grow=titles)
        self.setLayout(column(head, self.notice, body, grow=body, margin=MARGIN))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._list_words()

    def _list_words(self) -> None:
        current = self._word
        titles: dict[str | None, str] = {GENERAL: "Introduction"}
        with reporting_errors(self._show_error):
            titles |= {each.word: f"★ {each.word}" if each.starred else each.word for each in self._notebook.entries()}
        titles[_CONTENTS] = "Contents"
        self.words.clear()
        for word, title in titles.items():
            QListWidgetItem(title, self.words).setData(_WORD, word)
        self.words.setCurrentRow(list(titles).index(current) if current in titles else 0)

    def _show_word(self, word: str | None) -> None:
        self._word = word
        self.editor.setVisible(word is not _CONTENTS)
        if word is None:
            self.title.setText("Contents")
            self.open_button.hide()
            self.remove_button.hide()
            replace_content(self.pins, column(label(_ABOUT_CONTENTS, "quiet"), None))
            self._listing.submit(partial(report_items, self._project))
            return
        self.title.setText(word or "Introduction")
        self.editor.show_note(word)
        self.remove_button.setVisible(word != GENERAL)
        with reporting_errors(self._show_error):
            result_id = self._notebook.entry(word).result_id
            cards = [self._pin_card(pin) for pin in self._notebook.pins(word)]
            self.open_button.setVisible(bool(word and result_id and self._project.find(result_id)))
            replace_content(self.pins, column(*(cards or [label(_ADVICE, "quiet")]), None))

    def _show_contents(self, items: list[tuple[ReportItem, bool]]) -> None:
        """Show a check box for each item, under its word, and one for the methods."""
        if self._word is not _CONTENTS:
            return
        parts: list[QWidget] = [label(_ABOUT_CONTENTS, "quiet")]
        for word in [*dict.fromkeys(item.word for item, _ in items if item.word != GENERAL), GENERAL]:
            parts.append(label(word or "The whole study", "heading"))
            parts += [self._tick_box(item.key, item.title, ticked) for item, ticked in items if item.word == word]
        has_methods = self._notebook.ticks().get(METHODS_KEY, True)
        parts.append(self._tick_box(METHODS_KEY, "The methods behind all of this, and the works cited", has_methods))
        replace_content(self.pins, column(*parts, None, spacing=SMALL))

    def _tick_box(self, key: str, title: str, is_ticked: bool) -> QCheckBox:
        box = QCheckBox(title.replace("&", "&&"))
        box.setChecked(is_ticked)
        box.toggled.connect(partial(self._tick, key))
        return box

    def _tick(self, key: str, is_ticked: bool) -> None:
        with reporting_errors(self._show_error):
            self._notebook.tick(key, is_ticked)

    def _pin_card(self, pin: Pin) -> QWidget:
        if quotation := pin.passage:
            content = label(
                f"{quotation.before}«{quotation.word}»{quotation.after}" if quotation.word else quotation.text
            )
            caption = quotation.source
            content.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            action = button("Copy with citation", lambda: QApplication.clipboard().setText(with_citation(quotation)))
        else:
            content = label("Drawing…", "quiet")
            source = self._project.find(pin.result_id or "")
            caption = f"From “{source.name}”" if source and pin.figure else pin.caption
            action = button("Edit or save…", partial(self._edit_figure, pin))
            action.setEnabled(pin.figure is not None)
            action.setToolTip("" if pin.figure else "This was pinned as a picture. Pin it again to edit it.")
            drawing = BackgroundTask(content, partial(_show_picture, content), content.setText)
            drawing.submit(partial(pin.as_png, _PREVIEW_DPI))
        caption_label = label(caption, "quiet")
        top = row(caption_label, action, button("Unpin", partial(self._unpin, pin)), grow=caption_label)
        return panel(column(top, content, margin=GAP, spacing=SMALL), "card")

    def _edit_figure(self, pin: Pin) -> None:
        assert pin.figure
        self.dialog = FigureDialog(self, pin.figure, pin.style, partial(self._notebook.restyle, pin.id))
        self.dialog.accepted.connect(self._list_words)
        self.dialog.open()

    def _open_word(self) -> None:
        if self._word:
            self.go_to.emit(Place(self._notebook.entry(self._word).result_id or "", self._word))

    def _unpin(self, pin: Pin) -> None:
        with reporting_errors(self._show_error):
            self._notebook.unpin(pin.id)
        self._list_words()

    def _remove_word(self) -> None:
        word = self._word
        if word and confirm(self, f"Remove “{word}” from the notebook, with its note and its pins?", "Remove", "Keep"):
            with reporting_errors(self._show_error):
                self._notebook.forget(word)
            self._list_words()

    def _export_report(self, kind: str, ending: str) -> None:
        self.editor.save()
        if path := ask_save(self, f"{self._project.name}, report", kind, ending):
            self._report_path = path
            self._show_message("Writing the report…", "info")
            self._exporting.submit(partial(self._project.export_report, path))

    def _export_labels(self) -> None:
        if path := ask_save_table(self, f"{self._project.name}, labels"):
            self._exporting_labels.submit(lambda: save_table(self._project.labels(), path))

    def _offer_report(self, _: None) -> None:
        self._show_message(f"Saved {self._report_path}", "info")
        self.read_button.show()

    def _open_report(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._report_path)))

    def _show_message(self, text: str, role: str) -> None:
        self.read_button.hide()
        self.notice.say(text, role)

    def _show_error(self, text: str) -> None:
        self._show_message(text, "fault")
