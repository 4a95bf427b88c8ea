"""Defining a sense: its name, its gloss, and any queries that pick out its uses."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QPlainTextEdit, QWidget

from wordtide import Senses, StoredCorpus, WordtideError
from wordtide.senses.inventories.editing import MAX_NAME_LETTERS
from wordtide.senses.inventories.rules import FOLLOWED_BY, PART_OF, PRECEDED_BY, RELATIONS, Rule
from wordtide.senses.inventories.sense_history import Sense
from wordtide.wording import plural
from wordtide_app.background import BackgroundTask
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, dropdown, label
from wordtide_app.widgets.corpus.query_box import QueryBuilder
from wordtide_app.widgets.form import form_layout
from wordtide_app.widgets.layouts import column, row
from wordtide_app.widgets.notices import Notice

_ADVICE = (
    "A name is enough: you can move a few passages to it afterwards, and the program finds more like them. If a word "
    "nearby gives the sense away, type it under Uses. A gloss helps if it is in the language of the texts."
)


class _RuleRow(QWidget):
    """The fields of one rule."""

    def __init__(self, corpus: StoredCorpus, word: str, rule: Rule | None) -> None:
        super().__init__()
        self.relation = dropdown("Where", {text: key for key, text in RELATIONS.items()})
        self.query = QLineEdit(rule.query if rule else "", placeholderText="Council; or bishop OR church")
        self.query.setAccessibleName("Query")
        self.teaches = QCheckBox("and uses like them")
        self.teaches.setToolTip("Leave this off for a set phrase, which has only the uses that are found here")
        self.teaches.setChecked(bool(rule and rule.teaches))
        self.relation.setCurrentIndex(self.relation.findData(rule.relation) if rule else 0)
        self.relation.activated.connect(
            lambda: self.teaches.setChecked(self.relation.currentData() not in (FOLLOWED_BY, PRECEDED_BY))
        )
        self.grammar_button = button("Grammar…", lambda: self._build(corpus, word))
        self.grammar_button.setToolTip("Choose the uses that have some inflection or construction")
        self.setLayout(row(self.relation, self.query, self.grammar_button, self.teaches, grow=self.query))
        self.grammar_button.setVisible(bool(corpus.data.morphology or corpus.data.dependencies))

    def _build(self, corpus: StoredCorpus, word: str) -> None:
        self.builder = QueryBuilder(self, corpus, self._use_built)
        self.builder.words.setText(word if word in corpus.data.word_ids else "")
        self.builder.open()

    def _use_built(self, query: str) -> None:
        self.query.setText(query)
        self.relation.setCurrentIndex(self.relation.findData(PART_OF))
        self.relation.activated.emit(self.relation.currentIndex())

    def rule(self) -> Rule:
        return Rule(self.relation.currentData(), self.query.text().strip(), self.teaches.isChecked())


class SenseDialog(QDialog):
    """The form for a sense, or with None for a new one. Saving it also moves the `uses` to the sense."""

    def __init__(
        self, parent: QWidget, corpus: StoredCorpus, senses: Senses, sense: Sense | None, uses: Sequence[int] = ()
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Edit the sense" if sense else f"A new sense of “{senses.word}”")
        self._senses = senses
        self._sense = sense
        self._uses = uses
        self.name = QLineEdit(sense.name if sense else "", maxLength=MAX_NAME_LETTERS)
        self.gloss = QPlainTextEdit(sense.gloss if sense else "")
        self.gloss.setPlaceholderText("A dictionary's definition, or your own")
        self.gloss.setTabChangesFocus(True)
        self.gloss.setFixedHeight(4 * self.fontMetrics().height())
        self.parent_sense = dropdown("Part of", {})
        self.parent_sense.addItem("No other sense", "")
        for parent_sense in senses.possible_parents(sense):
            self.parent_sense.addItem(parent_sense.name, parent_sense.name)
            if sense and sense.parent == parent_sense.id:
                self.parent_sense.setCurrentIndex(self.parent_sense.count() - 1)
        self.rules = [_RuleRow(corpus, senses.word, rule) for rule in (*(sense.rules if sense else ()), None)]
        self.notice = Notice()
        form = form_layout()
        fields = [("Name", self.name), ("Gloss", self.gloss), ("Part of", self.parent_sense), ("Uses", self.rules[0])]
        for title, part in (*fields, *(("Or uses", each) for each in self.rules[1:])):
            part.setAccessibleName(title)
            form.addRow(title, part)
        form.setRowVisible(self.parent_sense, self.parent_sense.count() > 1)
        self._counting = BackgroundTask(self, partial(self.notice.say, role="info"))
        self._counting.failed.connect(self.notice.say)
        for each in self.rules:
            each.query.textEdited.connect(self._count_matches)
            each.relation.activated.connect(self._count_matches)
        save = button("Save", self._save, "primary")
        save.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), save)
        self.setLayout(column(form, label(self._advice(), "quiet"), self.notice, None, buttons, margin=MARGIN))
        self.finished.connect(self.deleteLater)
        self.name.selectAll()
        self.resize(680, 300)

    def _advice(self) -> str:
        if self._uses:
            return f"It gets the {plural(len(self._uses), 'passage')} that you chose."
        if self._sense:
            return ""
        return f"{_ADVICE} Your own senses replace the suggested ones." if self._senses.are_suggested else _ADVICE

    def _typed_rules(self) -> list[Rule]:
        return [each.rule() for each in self.rules if each.rule().query]

    def _count_matches(self) -> None:
        rules = self._typed_rules()
        self._counting.submit(lambda: [f"{plural(self._senses.count(rule), 'use')} {rule}." for rule in rules])

    def _save(self) -> None:
        old_name = self._sense.name if self._sense else None
        try:
            typed = self.name.text(), self.gloss.toPlainText(), self._typed_rules()
            self._senses.save_sense(old_name, *typed, self._uses, self.parent_sense.currentData())
            self.accept()
        except WordtideError as error:
            self._counting.discard()
            self.notice.show_error(str(error))
