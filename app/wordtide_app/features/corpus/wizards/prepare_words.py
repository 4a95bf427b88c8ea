"""The Prepare words wizard: change what counts as a word in a corpus that is already imported."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from wordtide import Project, StoredCorpus, Table
from wordtide.corpus.word_settings import WordChoices, read_corrections, read_phrases, read_stop_list
from wordtide.corpus.words.phrases import lexicon_with_phrases
from wordtide.results.corpus.lemmas.treebanks import list_treebanks, with_treebank
from wordtide.results.corpus.revisions import revised_rules
from wordtide.wording import plural
from wordtide_app.features.corpus.wizards.word_options import WordOptions, require_a_part_of_speech
from wordtide_app.jobs import Job, revision_job
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import button, label
from wordtide_app.widgets.dialogs import ask_file
from wordtide_app.widgets.layouts import add_tab, column, row, with_stretch
from wordtide_app.widgets.notices import Notice, reporting_errors
from wordtide_app.widgets.optional_file import WORD_LISTS
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tables.model import Column, number_column
from wordtide_app.wizards.base import PreviewTask, Step, Wizard


class _ListEditor(QWidget):
    """A list with an entry on each line. With `read`, entries can also be added from a file."""

    def __init__(self, advice: str, entries: Sequence[str], read: Callable[[Path], list[str]] | None = None) -> None:
        super().__init__()
        self._read = read
        self._notice = Notice()
        self.text = QPlainTextEdit("\n".join(entries), tabChangesFocus=True)
        self.text.setAccessibleName(advice)
        hint = label(advice, "quiet")
        top = row(hint, *([button("Add from a file…", self._add_file)] if read else []), grow=hint)
        self.setLayout(column(top, self._notice, self.text, grow=self.text))

    def lines(self) -> list[str]:
        """Return the entries that are not blank."""
        return [line.strip() for line in self.text.toPlainText().splitlines() if line.strip()]

    def _add_file(self) -> None:
        if self._read and (path := ask_file(self, "List", WORD_LISTS)):
            with reporting_errors(self._notice.show_error):
                self.text.setPlainText("\n".join(dict.fromkeys([*self.lines(), *self._read(path)])))
                self._notice.clear()


class WordRulesStep(Step):
    """The word rules and the user's own lists, beside the vocabulary that they would give."""

    title = "What counts as a word?"

    def __init__(self, corpus: StoredCorpus, treebanks: Sequence[StoredCorpus]) -> None:
        super().__init__()
        self.corpus = corpus
        self._original = WordChoices.from_rules(corpus.data.rules)
        self.options = WordOptions([each for each in treebanks if each is not corpus])
        self.options.start_from(corpus.data.rules)
        corrections = [f"{wrong} = {right}" for wrong, right in self._original.corrections.items()]
        self.stopwords = _ListEditor(
            "Your own words to leave out, one on a line.", self._original.stopwords, read_stop_list
        )
        self.phrases = _ListEditor("One on a line, like res publica.", self._original.phrases, read_phrases)
        self.corrections = _ListEditor("One on a line, like colour = color.", corrections)
        self.left_out_lines = _ListEditor(
            "Lines whose words are not counted, such as a running head.", self._original.left_out_lines
        )
        self.all_left_out = QPlainTextEdit(readOnly=True, placeholderText="No word is left out.")
        self.all_left_out.setAccessibleName("All words left out")
        lists = QTabWidget()
        for editor, title in (
            (self.stopwords, "Stop words"),
            (self.phrases, "Phrases"),
            (self.corrections, "Corrections"),
            (self.left_out_lines, "Lines"),
        ):
            add_tab(lists, editor, title)
            editor.text.textChanged.connect(self.refresh)
        add_tab(lists, self.all_left_out, "All left out")
        self.words = DataTable("Words as they will be", "word")
        self.refresh_on(self.options.changed)
        sides = with_stretch(row(lists, self.words, spacing=MARGIN), 1, 1)
        self.setLayout(column(self.options, sides, grow=sides))

    def arguments(self) -> dict[str, Any]:
        """Return the fields as arguments of `Project.prepare_words`, except for the corrections and the treebank."""
        return {
            "language": self.options.language.currentData() or "none",
            "stopwords": [word for line in self.stopwords.lines() for word in map(str.strip, line.split(",")) if word],
            "phrases": self.phrases.lines(),
            "left_out_lines": self.left_out_lines.lines(),
            "settings": self.options.values(with_defaults=True),
        }

    def changed_corrections(self, lines: Sequence[str]) -> dict[str, str]:
        """Return the corrections that `lines` add, change or delete. A deleted one maps its word to itself."""
        before = self._original.corrections
        now = read_corrections(lines)
        undone = {wrong: wrong for wrong in before if wrong not in now}
        return undone | {wrong: right for wrong, right in now.items() if before.get(wrong) != right}

    def preview_task(self) -> PreviewTask:
        has_lemmas = self.corpus.data.store.has("lemma.json")  # stored only if the files came with lemmas
        self.options.offer_for(has_lemmas, self._original.tokenised)
        keeps_lemmas = self.options.treebank.currentData() is None
        return partial(
            self._preview, self.corrections.lines(), self.arguments(), keeps_lemmas, self.options.chosen_treebank()
        )

    def _preview(
        self, corrections: Sequence[str], arguments: dict[str, Any], keeps_lemmas: bool, treebank: StoredCorpus | None
    ) -> tuple[Sequence[str], Table]:
        require_a_part_of_speech(arguments["settings"])
        rules = revised_rules(self.corpus, corrections=self.changed_corrections(corrections), **arguments)
        rules = rules if keeps_lemmas else with_treebank(rules, treebank)
        data = self.corpus.data
        lexicon = data.lexicon
        if rules != data.rules:
            lexicon = lexicon_with_phrases(data.store, data.token_ranges, rules, data.reprints)
        return rules.stopwords, Table(("word", "count"), list(zip(lexicon.words, lexicon.counts.tolist(), strict=True)))

    def show_preview(self, answer: tuple[Sequence[str], Table]) -> None:
        stopwords, words = answer
        self.all_left_out.setPlainText(", ".join(stopwords))
        self.words.show_table(words, [Column("word", "Word, as it will be counted"), number_column("count", "Uses")])
        self.show_summary(
            f"That gives {plural(len(words), 'different word')}; there are "
            f"{len(self.corpus.data.lexicon.words):,} now. Earlier models keep their words."
        )


class PrepareWordsWizard(Wizard):
    """Changes a corpus's word rules, as a new revision."""

    manual_page = "corpus"

    def __init__(self, parent: QWidget, project: Project, corpus: StoredCorpus) -> None:
        self._project = project
        self.rules_step = WordRulesStep(corpus, list_treebanks(project))
        super().__init__(parent, f"Prepare the words of “{corpus.name}”", "Apply", [self.rules_step])

    def job(self) -> Job:
        step = self.rules_step
        arguments = step.arguments() | {"corrections": step.changed_corrections(step.corrections.lines())}
        arguments["treebank"] = step.options.treebank.currentData()
        return revision_job("Preparing the words", self._project.path, step.corpus, Project.prepare_words, **arguments)
