"""Choosing change methods and their settings, for Find changes and for the test of methods."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from wordtide import WordtideError
from wordtide.change.from_uses.grammar.method import FEATURES, GRAMMAR
from wordtide.change.from_vectors.presets import PRESET
from wordtide.change.method import Method
from wordtide.change.registry import METHODS
from wordtide.models.model import Model
from wordtide.settings import Setting, Values
from wordtide_app.formatting import format_duration
from wordtide_app.theme import SMALL
from wordtide_app.widgets.form import SettingsForm
from wordtide_app.widgets.layouts import column, panel
from wordtide_app.wizards.family_choice import Family, Option, explanation

_PRESET_DESCRIPTIONS = {
    "quick": "Fixed settings. Networks learn from prepared vectors, and get a head start.",
    "published": "The searches of Tsakalidis and Liakata (2020), with networks and forests on raw vectors.",
}


def _options(is_member: Callable[[Method], bool]) -> list[Option]:
    methods = (method for method in METHODS.values() if method.needs_model and is_member(method))
    return [Option(method.key, method.title, method.description) for method in methods]


METHOD_FAMILIES = (
    Family(
        "Compare periods",
        "Measures how far each word moved between the periods of a model. Most published work does this.",
        _options(lambda method: not method.learns and not method.needs_time),
    ),
    Family(
        "Follow a trend",
        "Looks for words that drift steadily in one direction, through many periods.",
        _options(lambda method: not method.learns and method.needs_time),
    ),
    Family(
        "Learn what is usual",
        "A neural network learns how words usually move, and finds those that surprise it. This takes longest.",
        _options(lambda method: method.learns),
    ),
)
"""The methods that need a model. The recommended method reads the uses themselves, and is in no family."""

GRAMMAR_FAMILY = Family(
    GRAMMAR.title,
    "Finds words whose cases, voices or constructions changed.",
    [Option(GRAMMAR.key, GRAMMAR.title, GRAMMAR.description)],
)


def method_obstacles(model: Model | None) -> dict[str, str]:
    """Return by key why each method does not suit a model, or "" if it does. With no model, none is ruled out."""
    return {key: method.obstacle(model.periods, model) for key, method in METHODS.items()} if model else {}


def seconds_by_preset(estimate: Callable[[str], float]) -> dict[str, float]:
    """Return `estimate(preset)` for each preset, leaving out those for which it raises WordtideError."""
    seconds = {}
    for preset in PRESET.choices:
        with suppress(WordtideError):
            seconds[preset] = estimate(preset)
    return seconds


class MethodSettings(QWidget):
    """Radio buttons for a learning method's preset, with their times, and all other settings under Advanced."""

    changed = Signal()

    def __init__(self, settings: Sequence[Setting]) -> None:
        super().__init__()
        self.form = SettingsForm(
            [replace(each, advanced=each is not FEATURES) for each in settings if each is not PRESET]
        )
        self.form.changed.connect(self.changed)
        self._buttons = {key: QRadioButton(text) for key, text in PRESET.choices.items()}
        self._buttons[PRESET.default].setChecked(True)
        layout = column(spacing=SMALL // 2)
        for key, button in self._buttons.items():
            button.clicked.connect(self.changed)
            layout.addWidget(button)
            layout.addWidget(explanation(_PRESET_DESCRIPTIONS[key]))
        self._presets = panel(layout)
        self.setLayout(column(self._presets, self.form))

    def offer_only(self, settings: Sequence[Setting], model: Model | None) -> None:
        """Show only these settings. The minimum count is hidden for imported vectors, which have no counts."""
        self._presets.setVisible(PRESET in settings)
        has_counts = model is None or model.has_counts
        self.form.offer_only([each for each in settings if each.key != "min_count" or has_counts])

    def values(self) -> Values:
        """Return the settings that differ from their defaults, and the preset if one is offered."""
        if self._presets.isHidden():
            return self.form.values()
        preset = next(key for key, button in self._buttons.items() if button.isChecked())
        return self.form.values() | {PRESET.key: preset}

    def show_times(self, seconds: Mapping[str, float]) -> None:
        """Write each preset's estimated time beside it."""
        for key, button in self._buttons.items():
            button.setText(PRESET.choices[key] + (f": {format_duration(seconds[key])}" if key in seconds else ""))
