"""A form built from the engine's declarations of its settings."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from wordtide.settings import Setting, Values
from wordtide_app.theme import GAP, SMALL
from wordtide_app.widgets.basics import column, disclosure, panel, tooltip


def form_layout() -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(GAP)
    layout.setVerticalSpacing(SMALL + 2)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.ExpandingFieldsGrow)
    return layout


def _align_labels(*layouts: QFormLayout) -> None:
    """Make the labels of some forms equally wide, so that all their fields start on one line."""
    role = QFormLayout.ItemRole.LabelRole
    items = [layout.itemAt(place, role) for layout in layouts for place in range(layout.rowCount())]
    labels = [item.widget() for item in items if item]
    widest = max((each.sizeHint().width() for each in labels), default=0)
    for each in labels:
        each.setMinimumWidth(widest)


class SettingsForm(QWidget):
    changed = Signal()

    def __init__(self, settings: Sequence[Setting]) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], object]] = {}
        self._settings = settings
        self._plain, self._expert = form_layout(), form_layout()
        for setting in settings:
            field = self.fields[setting.key] = self._field(setting)
            field.setToolTip(tooltip(setting.help))
            field.setAccessibleName(setting.label)
            layout = self._expert if setting.advanced else self._plain
            if setting.type is bool:
                layout.addRow(field)
            else:
                layout.addRow(setting.label, field)
                layout.labelForField(field).setToolTip(field.toolTip())

        expert_panel = panel(self._expert)
        self.advanced = disclosure("Advanced", expert_panel)
        self.setLayout(column(self._plain, self.advanced, expert_panel, spacing=SMALL))
        self.advanced.setVisible(self._expert.rowCount() > 0)

    def align_with(self, other: QFormLayout) -> None:
        _align_labels(other, self._plain, self._expert)

    def value(self, key: str) -> object:
        return self._readers[key]()

    def values(self, with_defaults: bool = False) -> Values:
        """The settings in use that differ from their defaults."""
        return {
            setting.key: value
            for setting in self._settings
            if self.fields[setting.key].isEnabled()
            and ((value := self.value(setting.key)) not in (setting.default, str(setting.default)) or with_defaults)
        }

    def set_values(self, values: Values) -> None:
        """For switches and choices."""
        for key, value in values.items():
            if isinstance(field := self.fields.get(key), QCheckBox):
                field.setChecked(value)
            elif isinstance(field, QComboBox):
                field.setCurrentIndex(field.findData(value))

    def offer_only(self, settings: Sequence[Setting]) -> None:
        keys = {setting.key for setting in settings}
        for setting in self._settings:
            field = self.fields[setting.key]
            field.setEnabled(setting.key in keys)
            (self._expert if setting.advanced else self._plain).setRowVisible(field, setting.key in keys)
        self.advanced.setVisible(any(each.advanced and each.key in keys for each in self._settings))

    def _field(self, setting: Setting) -> QWidget:
        if setting.type is bool:
            box = QCheckBox(setting.label)
            box.setChecked(setting.default)
            box.toggled.connect(self.changed)
            self._readers[setting.key] = box.isChecked
            return box
        if setting.choices:
            choice = QComboBox()
            if setting.default is None:
                choice.addItem("Automatic", None)
            for value, text in setting.choices.items():
                choice.addItem(text, value)
            choice.setCurrentIndex(0 if setting.default is None else choice.findData(setting.default))
            choice.currentIndexChanged.connect(self.changed)
            self._readers[setting.key] = choice.currentData
            return choice
        if setting.type is int and setting.bounds:
            low, high = map(int, setting.bounds)
            number = QSpinBox(minimum=low - (setting.default is None), maximum=high)
            number.setSpecialValueText("Automatic" if setting.default is None else "")
            number.setValue(number.minimum() if setting.default is None else setting.default)
            number.setFixedWidth(120)
            number.valueChanged.connect(self.changed)
            self._readers[setting.key] = lambda: number.value() if number.value() >= low else None
            return number
        line = QLineEdit("" if setting.default is None else str(setting.default))
        line.setPlaceholderText("Automatic" if setting.default is None else str(setting.default))
        line.setMaximumWidth(120 if setting.type is float else 400)
        line.textChanged.connect(self.changed)
        self._readers[setting.key] = lambda: line.text().strip() or setting.default
        return line
