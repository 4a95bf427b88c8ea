"""The choices about words that the Import wizard and Prepare words share."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from wordtide import StoredCorpus, WordtideError
from wordtide.corpus.readers.common.parts_of_speech import PARTS_OF_SPEECH
from wordtide.corpus.word_settings import WORD_SETTINGS, WordChoices
from wordtide.corpus.words.languages import languages
from wordtide.corpus.words.rules import WordRules
from wordtide.results.corpus.lemmas.treebanks import NO_TREEBANK, fits_language
from wordtide.settings import Setting, Values
from wordtide_app.theme import SMALL
from wordtide_app.widgets.controls import dropdown, label
from wordtide_app.widgets.form import SettingsForm, form_layout
from wordtide_app.widgets.layouts import column, panel, row

_PARTS_KEY = "parts_of_speech"


class WordOptions(QWidget):
    """The language, a treebank, the parts of speech to keep, and a form of the word settings and `extra` ones."""

    changed = Signal()

    def __init__(self, treebanks: Sequence[StoredCorpus], *extra: Setting) -> None:
        super().__init__()
        self._treebanks = treebanks
        self._rules = WordRules()
        """Those of the corpus so far."""
        self.treebank = dropdown("Lemmas from", {})
        self.treebank.setToolTip("Untagged texts can learn their lemmas from a treebank that is in the same project.")
        self.treebank.activated.connect(self.changed)
        self._treebank_panel = panel(row(label("Lemmas from", wrap=False), self.treebank))
        self._settings = [*(setting for setting in WORD_SETTINGS if setting.key != _PARTS_KEY), *extra]
        codes = {language.name: language.code for language in languages().values()}
        self.language = dropdown("Language", {"Any other, such as Chinese, or none": None, **codes})
        self.form = SettingsForm(self._settings)
        grid = QGridLayout()
        self.parts = {name: QCheckBox(name) for name in PARTS_OF_SPEECH}
        grid.setContentsMargins(0, 0, 0, 0)
        for place, box in enumerate(self.parts.values()):
            box.setChecked(True)
            box.clicked.connect(self.changed)
            grid.addWidget(box, *divmod(place, 7))  # seven in a row
        self._parts_panel = panel(grid)
        self.rows = form_layout()
        self.rows.addRow("Language", row(self.language, self._treebank_panel, None))
        self.rows.addRow("Keep", self._parts_panel)
        self.language.currentIndexChanged.connect(self.changed)
        self.form.changed.connect(self.changed)
        self.setLayout(column(self.rows, self.form, spacing=SMALL + 2))

    def start_from(self, rules: WordRules) -> None:
        """Set the fields to a corpus's present choices."""
        self._rules = rules
        choices = WordChoices.from_rules(rules)
        self.language.setCurrentIndex(self.language.findData(choices.language))
        self.form.set_values(choices.settings)
        kept = rules.parts_of_speech or PARTS_OF_SPEECH
        for name, box in self.parts.items():
            box.setChecked(name in kept)

    def offer_for(self, has_lemmas: bool, is_tokenised: bool) -> None:
        """Show only the settings that matter, given whether the files have lemmas and are already split into words."""
        language = languages().get(self.language.currentData())
        can_lemmatise = language is not None and not is_tokenised
        has_stop_list = bool(language and language.function_words)
        applies = {
            "drop_function_words": has_stop_list,
            "derive_function_words": not has_stop_list,
            "keep_words": not has_stop_list,
            "lemmatise": can_lemmatise and not (has_lemmas and self.form.value("unit") == "form"),
            "mend_lemmas": has_lemmas or can_lemmatise,
            "unit": has_lemmas,
            "homographs": has_lemmas or is_tokenised,
            "sentence_language": has_lemmas,
            "annotation": has_lemmas,
        }
        self.form.offer_only([setting for setting in self._settings if applies.get(setting.key, True)])
        self.rows.setRowVisible(self._parts_panel, has_lemmas)
        self._parts_panel.setEnabled(has_lemmas)
        counts_forms = has_lemmas and self.form.value("unit") == "form"
        self._offer_treebanks(
            not (is_tokenised or counts_forms) and bool(language is None or self.form.value("lemmatise"))
        )

    def _offer_treebanks(self, can_use_one: bool) -> None:
        """List the treebanks in the chosen language. What was learnt before has the value None, and comes first."""
        language = self.language.currentData()
        learnt = self._rules.learnt_lemmas if self._rules.language in (None, language) else None
        options: dict[str, str | None] = {}
        if learnt and can_use_one:
            options[f"“{learnt.treebank}”, as learnt before"] = None
        options["the built-in dictionary" if language else "no treebank"] = NO_TREEBANK
        for each in self._treebanks if can_use_one else ():
            if fits_language(each, language) and each.learnt_lemmas != learnt:
                options[f"the treebank “{each.name}”"] = each.name
        chosen = self.treebank.currentText()
        if list(options) != [self.treebank.itemText(index) for index in range(self.treebank.count())]:
            self.treebank.clear()
            for title, name in options.items():
                self.treebank.addItem(title, name)
            keeps_learnt = None in options.values()
            self.treebank.setCurrentIndex(0 if keeps_learnt else max(self.treebank.findText(chosen), 0))
        self._treebank_panel.setVisible(len(options) > 1)

    def chosen_treebank(self) -> StoredCorpus | None:
        """Return the treebank that is to be learnt from now, if there is one."""
        return next((each for each in self._treebanks if each.name == self.treebank.currentData()), None)

    def values(self, with_defaults: bool = False) -> Values:
        """Return the settings that differ from their defaults, or all of them."""
        kept = [name for name, box in self.parts.items() if box.isChecked() or not box.isEnabled()]
        parts = "all" if len(kept) == len(self.parts) else (", ".join(kept) or "none")
        return self.form.values(with_defaults) | ({_PARTS_KEY: parts} if with_defaults or parts != "all" else {})


def require_a_part_of_speech(settings: Values) -> None:
    """Raise WordtideError if no part of speech is ticked."""
    if settings.get(_PARTS_KEY) == "none":
        raise WordtideError("Tick at least one part of speech.")
