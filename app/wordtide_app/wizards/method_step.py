"""What Find changes and the test of methods share: a model, the methods beside their settings, and a name."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit

from wordtide import Project, StoredModel
from wordtide.change.surface import PRESET
from wordtide.settings import Setting, Values
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import column, label, row
from wordtide_app.widgets.form import SettingsForm, form_layout
from wordtide_app.wizards.base import Step
from wordtide_app.wizards.method_choices import MethodList, PresetChoice


class MethodsStep(Step):
    def __init__(
        self, project: Project, preferred: StoredModel | None, settings: Sequence[Setting], several: bool
    ) -> None:
        super().__init__()
        self.project, self._models = project, project.models()
        self.seconds = 0.0
        self.model_box = QComboBox()
        self.model_box.addItems([model.name for model in self._models])
        self.model_box.setCurrentText((preferred or self._models[-1]).name)
        self.methods, self.preset, self.name = MethodList(several), PresetChoice(), QLineEdit()
        self.form = SettingsForm([setting for setting in settings if setting is not PRESET])
        self.description = label()
        self._has_presets = False
        for part in (self.methods, self.preset, self.form):
            part.changed.connect(self.refresh)
        self.model_box.currentIndexChanged.connect(self.refresh)
        self.name.textChanged.connect(self.refresh)
        naming = form_layout()
        naming.addRow("Model", self.model_box)
        naming.addRow("Name", self.name)
        details = column(naming, self.description, self.preset, self.form, None, self.methods.obstacles)
        self.setLayout(row(self.methods, details, grow=details, spacing=2 * MARGIN))

    @property
    def model(self) -> StoredModel:
        return self._models[self.model_box.currentIndex()]

    def offer_only(self, settings: Sequence[Setting]) -> None:
        self._has_presets = PRESET in settings
        self.preset.setVisible(self._has_presets)
        self.form.offer_only([each for each in settings if each.key != "min_count" or self.model.data.counted])

    def settings(self) -> Values:
        return self.form.values() | ({PRESET.key: self.preset.chosen()} if self._has_presets else {})

    def asked_name(self) -> str | None:
        return self.name.text().strip() or None
