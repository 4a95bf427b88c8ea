"""A box for a query, and a form that writes one for those who would rather click."""

from collections.abc import Callable

from PySide6.QtCore import QMargins, QSize, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QSpinBox, QWidget

from wordtide import StoredCorpus, WordtideError
from wordtide.corpus.readers.common.parts_of_speech import PARTS_OF_SPEECH
from wordtide.corpus.search.syntax import QueryError, any_of, literal_query, parse, split_list
from wordtide.corpus.search.wording import plain_wording
from wordtide_app.theme import MARGIN, SMALL
from wordtide_app.widgets.controls import button, dropdown, label
from wordtide_app.widgets.corpus.grammar_fields import GrammarFields
from wordtide_app.widgets.form import form_layout
from wordtide_app.widgets.layouts import column, row

QUERY_EXAMPLES = "a word, liber*, cold war, ship OR boat, peace NEAR/5 war"
BUILD_HELP = "Put a query together by clicking, or choose a word set or a sense"
_WILDCARD_PATTERNS = {
    "the whole word": "{}",
    "words that start so": "{}*",
    "words that end so": "*{}",
    "words that contain it": "*{}*",
}
_FORM_PREFIXES = {"in any form": "", "exactly as written": "form:", "as a dictionary word (lemma)": "lemma:"}


class QueryBox(QWidget):
    """A box for queries with commas between them, and a button that builds one more."""

    changed = Signal()

    def __init__(self, corpus: StoredCorpus, prompt: str) -> None:
        super().__init__()
        self._corpus = corpus
        self._entered = ""
        self.box = QLineEdit(placeholderText=prompt, clearButtonEnabled=True)
        self.box.setAccessibleName(prompt)
        self.box.setToolTip(f"Type, and press Enter: {QUERY_EXAMPLES}")
        self.box.setMinimumWidth(110)
        self.box.editingFinished.connect(self._commit)
        self.box.textChanged.connect(lambda text: None if text else self._commit())
        self.build_button = button("Build…", self._build)
        self.build_button.setToolTip(BUILD_HELP)
        self.setLayout(row(self.box, self.build_button, grow=self.box, spacing=SMALL))
        self.setFocusProxy(self.box)

    def text(self) -> str:
        """Return the text that was last entered, which is not what is still being typed."""
        return self._entered

    def set_text(self, text: str) -> None:
        """Set the text, without emitting `changed`."""
        self._entered = text
        self.box.setText(text)

    def _commit(self) -> None:
        if (text := self.box.text().strip()) == self._entered:
            return
        self._entered = text
        for query in split_list(text):
            try:
                parse(query)
            except QueryError as error:  # the view reports the error; this selects where it is
                start = max(self.box.text().find(query), 0) + error.place
                self.box.setSelection(min(start, len(self.box.text()) - 1), 1)
                break
            except WordtideError:
                break
        self.changed.emit()

    def _build(self) -> None:
        self.builder = QueryBuilder(self, self._corpus, self._append)
        self.builder.open()

    def _append(self, query: str) -> None:
        self.box.setText(", ".join([*split_list(self.box.text()), query]))
        self._commit()


class QueryBuilder(QDialog):
    """A form that writes a query, and passes it to `on_accept`."""

    def __init__(self, parent: QWidget, corpus: StoredCorpus, on_accept: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Build a query")
        definitions = corpus.definitions
        saved = {f"The word set “{name}”": f"set:{literal_query(name)}" for name in definitions.set_names()} | {
            f"“{word}” in the sense “{sense.name}”": f"sense:{literal_query(f'{word}/{sense.name}')}"
            for word, inventory in definitions.inventories().items()
            for sense in inventory.senses.values()
        }
        saved |= {f"The passages accepted as “{each.name}”": each.query for each in definitions.passage_sets.all()}
        self.saved_query = dropdown("What to find", {"Words that I type": "", **saved})
        self.words = QLineEdit(placeholderText="Any of these, with commas between")
        self.near = QLineEdit(placeholderText="Leave empty for anywhere")
        self.match = dropdown("How much", _WILDCARD_PATTERNS)
        self.forms = dropdown("Forms", _FORM_PREFIXES)
        self.part_of_speech = dropdown("Part of speech", {"any": "", **{tag: f"{tag}:" for tag in PARTS_OF_SPEECH}})
        self.distance = QSpinBox(minimum=1, maximum=100, value=5, prefix="within ", suffix=" words")
        form = form_layout()
        for title, control in (
            ("Find", self.saved_query),
            ("Words or phrases", self.words),
            ("Match", self.match),
            ("Forms", self.forms),
            ("Part of speech", self.part_of_speech),
        ):
            control.setAccessibleName(title)
            form.addRow(title, control)
        self.grammar = GrammarFields(corpus.data, form)
        for title, field in (("Only near", self.near), ("Distance", self.distance)):
            field.setAccessibleName(title)
            form.addRow(title, field)
        form.setRowVisible(self.saved_query, bool(saved))
        form.setRowVisible(self.part_of_speech, corpus.data.store.has("part_of_speech.json"))
        self.preview = label(role="heading")
        self.wording = label(role="quiet")
        self.use_button = button("Use this query", self.accept, "primary")
        self.use_button.setDefault(True)
        self.accepted.connect(lambda: on_accept(self.query()))
        self.finished.connect(self.deleteLater)
        boxes = (each.currentIndexChanged for each in (self.saved_query, self.match, self.forms, self.part_of_speech))
        for signal in (*boxes, self.words.textChanged, self.near.textChanged, self.distance.valueChanged):
            signal.connect(self._update_preview)
        self.grammar.changed.connect(self._update_preview)
        buttons = row(None, button("Cancel", self.reject), self.use_button)
        caption = label("The query, which you could also type:", "quiet")
        self.setLayout(column(form, caption, self.preview, self.wording, None, buttons, margin=MARGIN))
        self.resize(self.sizeHint().grownBy(QMargins(0, 0, 0, 2 * MARGIN)).expandedTo(QSize(520, 340)))
        self._update_preview()

    def query(self) -> str:
        """Return the query that the form describes."""
        prefix = self.part_of_speech.currentData() + self.forms.currentData()
        alternatives = [
            prefix + literal_query(self.match.currentData().format(each)) for each in split_list(self.words.text())
        ]
        if saved := self.saved_query.currentData():
            alternatives = [saved]
        features = self.grammar.feature_brackets()
        relation = self.grammar.relation_condition()
        if not alternatives and (features or relation):
            alternatives = [f"{self.part_of_speech.currentData()}*"]
        near = list(map(literal_query, split_list(self.near.text())))
        if not alternatives or not (features or relation or near):
            return " OR ".join(alternatives)
        nearness = f"NEAR/{self.distance.value()} {any_of(near)}" if near else ""
        return " ".join(filter(None, (any_of(alternatives) + features, relation, nearness)))

    def _update_preview(self) -> None:
        for control in (self.words, self.match, self.forms, self.part_of_speech):
            control.setEnabled(not self.saved_query.currentData())
        self.preview.setText(self.query())
        has_grammar = self.grammar.feature_brackets() or self.grammar.relation_condition()
        self.wording.setText(f"It finds {plain_wording(self.query())}." if has_grammar else "")
        self.use_button.setEnabled(bool(self.query()))
