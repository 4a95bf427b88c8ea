"""Taking a word's senses from a dictionary's entry, which is looked up or pasted, and shown before it is taken."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from wordtide import Senses
from wordtide.corpus.lemmas.listing import lemma_at
from wordtide.senses.dictionaries.entries import DictionarySense
from wordtide.senses.entry_senses import Dictionary, LocatedEntry
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, dropdown, label, tooltip
from wordtide_app.widgets.form import form_layout
from wordtide_app.widgets.layouts import column, panel, row
from wordtide_app.widgets.notices import Notice, Placeholder, reporting_errors

TAKE = "Take senses from a dictionary"
PASTE = "Paste an entry"
_PASTE_HINT = (
    "Copy one entry from a dictionary, with its numbers and quotations, and paste it here. Without numbers, each line "
    "is a sense."
)
_TYPING_PAUSE_MS = 300


class _EntryDialog(QDialog):
    """Shows the senses of an entry, with the number of quotations that were found for each, and takes them."""

    taken = Signal(str)  # a sentence on what was taken
    corrections_wanted = Signal(object, str)  # the entry to take after correcting lemmas, and its dictionary's name

    def __init__(self, parent: QWidget, senses: Senses, title: str, source: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{title}: {senses.word}")
        self._senses = senses
        self._entry: LocatedEntry | None = None
        self._dictionary_name = ""
        self.preview = QTreeWidget()
        self.preview.setAccessibleName("The senses of the entry")
        self.preview.setHeaderLabels(["Sense", "Quotations", "Located"])
        self.preview.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.preview.header().setStretchLastSection(False)
        self.preview.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.preview.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._placeholder = Placeholder(self.preview.viewport())
        self.summary = label()
        self.notice = Notice()
        self.take_button = button("Take these senses", self._take, "primary")
        self.lemmas = Notice(button("Correct them, and take the senses", self._correct_and_take), most_lines=3)
        buttons = row(None, button("Cancel", self.reject), self.take_button)
        parts = source, self.preview, self.summary, self.lemmas, self.notice, buttons
        self.setLayout(column(*parts, grow=self.preview, margin=MARGIN))
        self.finished.connect(self.deleteLater)
        self.resize(860, 580)

    def _show_nothing(self, reason: str) -> None:
        self._entry = None
        self.preview.clear()
        self.summary.clear()
        self.lemmas.clear()
        self.notice.clear()
        self._placeholder.say(reason)
        self.take_button.setEnabled(False)

    def _show_entry(self, located: LocatedEntry) -> None:
        if not located.entry.senses:
            self._show_nothing(f"This entry gives no senses. {located.entry.note}")
            return
        self._show_nothing("")
        self._entry = located
        found = Counter(each.sense for each in located.locations if each.use is not None)

        def add(senses: Sequence[DictionarySense], parent: QTreeWidgetItem) -> None:
            for sense in senses:
                counts = (len(sense.quotations), found[sense.number]) if sense.quotations else ()
                item = QTreeWidgetItem(parent, [f"{sense.number}  {sense.gloss}", *map(str, counts)])
                item.setToolTip(0, tooltip(sense.gloss))
                for place in (1, 2):
                    item.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                add(sense.senses, item)

        add(located.entry.senses, self.preview.invisibleRootItem())
        self.preview.expandAll()
        has_senses = not self._senses.are_suggested and self._senses.names()
        effect = "Your senses and labels stay." if has_senses else "They replace the suggested senses."
        self.summary.setText(f"The entry has {located.summary()}. {effect}")
        self.take_button.setEnabled(True)
        self._offer_corrections(located.wrong_lemmas)

    def _offer_corrections(self, tokens: Sequence[int]) -> None:
        corpus = self._senses.corpus
        word = self._senses.word
        if tokens and corpus.rules.given_lemmas and word in corpus.word_ids:
            lemmas = ", ".join(dict.fromkeys(lemma_at(corpus, token) for token in tokens))
            passages = plural(len(tokens), "more quoted passage")
            self.lemmas.say(f"In {passages}, the corpus counts “{word}” as another word: {lemmas}.", "info")

    def _correct_and_take(self) -> None:
        self.corrections_wanted.emit(self._entry, self._dictionary_name)
        self.reject()

    def _take(self) -> None:
        if self._entry:
            with reporting_errors(self.notice.show_error):
                self.taken.emit(self._senses.take_entry(self._entry, self._dictionary_name))
                self.accept()


class LookUpDialog(_EntryDialog):
    """Offers the word's entries in the project's dictionaries."""

    def __init__(
        self, parent: QWidget, senses: Senses, dictionaries: Sequence[Dictionary], import_one: Callable[[], object]
    ) -> None:
        self._dictionaries = dictionaries
        self._entries: list[LocatedEntry] = []
        self._form = form_layout()
        super().__init__(parent, senses, TAKE, panel(self._form))
        self.dictionary = dropdown("Dictionary", {each.name: place for place, each in enumerate(dictionaries)})
        self.dictionary.setCurrentIndex(len(dictionaries) - 1)
        self.dictionary.setEnabled(bool(dictionaries))
        self.dictionary.activated.connect(self._look_up)
        self.homograph = dropdown("Entry", {})
        self.homograph.setMaximumWidth(self.width())
        self.homograph.activated.connect(lambda place: self._show_entry(self._entries[place]))
        import_button = button("Import a dictionary…", self.reject)
        import_button.clicked.connect(lambda: import_one())
        self._form.addRow("Dictionary", row(self.dictionary, None, import_button))
        self._form.addRow("Entry", self.homograph)
        self._looking = BackgroundTask(self, self._offer, self._show_nothing)
        self._look_up()

    def _look_up(self) -> None:
        self._form.setRowVisible(self.homograph, False)
        if not self._dictionaries:
            self._show_nothing("This project has no dictionary yet. Import one, and come back here.")
            return
        dictionary = self._dictionaries[self.dictionary.currentData()]
        self._dictionary_name = dictionary.name
        self._show_nothing("Looking for the entry's quotations in the corpus…")
        self._looking.submit(partial(self._senses.entries_in, dictionary))

    def _offer(self, entries: list[LocatedEntry]) -> None:
        self._entries = entries
        self.homograph.clear()
        self.homograph.addItems([f"{each.title}  ({each.located_count:,} located)" for each in entries])
        best = max(range(len(entries)), key=lambda place: entries[place].located_count)
        self.homograph.setCurrentIndex(best)
        self._form.setRowVisible(self.homograph, len(entries) > 1)
        self._show_entry(entries[best])
        if len(entries) > 1:
            self.notice.say(f"The dictionary has {len(entries)} words that are spelled so. Choose yours under Entry.")


class PasteDialog(_EntryDialog):
    """Reads an entry from its text."""

    def __init__(self, parent: QWidget, senses: Senses) -> None:
        text = QPlainTextEdit(placeholderText=_PASTE_HINT, tabChangesFocus=True)
        super().__init__(parent, senses, PASTE, text)
        self.text = text
        text.setAccessibleName("The entry")
        text.setFixedHeight(9 * self.fontMetrics().height())
        self._reading = BackgroundTask(self, self._show_entry, self._show_nothing)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(lambda: self._reading.submit(partial(senses.read_entry, text.toPlainText())))
        text.textChanged.connect(self._read)
        self._read()

    def _read(self) -> None:
        self._reading.discard()
        if self.text.toPlainText().strip():
            self._show_nothing("Reading the entry, and looking for its quotations…")
            self._pause.start()
        else:
            self._pause.stop()
            self._show_nothing("The entry's senses will be shown here before you take them.")
