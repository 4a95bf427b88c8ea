"""Colours, sizes and spacings, in light and dark. A widget gets its look from its Qt property `role`."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from wordtide.figures.print_marks import SERIES_COLOURS

# Spacings, in pixels.
SMALL = 4
GAP = 8
MARGIN = 16


@dataclass(frozen=True)
class Colours:
    """A theme's colours, as hex strings."""

    page: str
    panel: str
    line: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    selected: str
    caution: str
    caution_ground: str
    fault_ground: str
    series: tuple[str, ...]
    """The colours of a plot's series, after Okabe and Ito, which colour-blind readers can tell apart."""


LIGHT = Colours(
    page="#ffffff", panel="#f3f5f7", line="#d5dae0", text="#1c2430", quiet="#5a6675",
    accent="#0b67a3", on_accent="#ffffff", selected="#d9ebf8",
    caution="#a84a00", caution_ground="#fdf3df", fault_ground="#fde6e3",
    series=SERIES_COLOURS,
)  # fmt: skip
DARK = Colours(
    page="#1b2028", panel="#242b35", line="#3b4553", text="#e6eaf0", quiet="#a0abba",
    accent="#62b6ee", on_accent="#0e1a24", selected="#28465e",
    caution="#f0ad5a", caution_ground="#3d3320", fault_ground="#4a2826",
    series=("#56b4e9", "#f08a3c", "#2fc79b", "#de9bc0", "#f0e442", "#7f8fe0", "#b79ad6", "#c4a468", "#e6eaf0"),
)  # fmt: skip

_STYLE = """
QLabel[role=display] {{ font-size: {display}pt; font-weight: 600; }}
QLabel[role=title] {{ font-size: {title}pt; font-weight: 600; }}
QLabel[role=heading] {{ font-weight: 600; }}
QLabel[role=quiet] {{ color: {quiet}; }}
QFrame[role=info], QFrame[role=caution], QFrame[role=fault] {{ border-radius: 6px; }}
QFrame[role=info] {{ background: {selected}; }}
QFrame[role=caution] {{ background: {caution_ground}; }}
QFrame[role=fault] {{ background: {fault_ground}; }}
QFrame[role=card] {{ background: {panel}; border: 1px solid {line}; border-radius: 8px; }}
QFrame[role=bar] {{ background: {panel}; border-top: 1px solid {line}; }}
QPushButton {{ background: {page}; border: 1px solid {line}; border-radius: 5px; padding: 5px 12px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:pressed, QPushButton:checked {{ background: {selected}; }}
QPushButton[role=primary] {{ background: {accent}; border-color: {accent}; color: {on_accent}; font-weight: 600; }}
QPushButton[role=primary]:focus {{ border-color: {text}; }}
QPushButton:disabled, QPushButton[role=primary]:disabled {{
    background: {panel}; border-color: {line}; color: {quiet}; }}
QPushButton::menu-indicator {{ width: 0; }}
QLineEdit {{ border: 1px solid {line}; border-radius: 5px; padding: 4px 6px; background: {page}; }}
QLineEdit:focus {{ border-color: {accent}; }}
QAbstractSpinBox QLineEdit, QTableView QLineEdit {{ border: 0; padding: 0; }}
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked, QRadioButton::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {quiet}; background: {page}; }}
QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
QRadioButton::indicator:checked {{ width: 6px; height: 6px; border: 4px solid {accent}; border-radius: 7px; }}
QSpinBox {{ background: {panel}; min-height: 22px; }}
QToolBar {{ background: {panel}; border: 0; border-bottom: 1px solid {line}; padding: 4px 8px; spacing: 4px; }}
QMenuBar {{ background: {panel}; }}
QTreeWidget#sidebar {{ background: {panel}; border: 0; padding: 6px; }}
QTableView, QListView, QTreeWidget#senses, QPlainTextEdit, QTextBrowser {{ border: 1px solid {line}; }}
QTreeWidget#senses::item {{ padding: 1px 4px; }}
QTableView::item {{ padding: 0 3px; }}
QTableView::item:selected {{ background: {selected}; color: {text}; }}
QHeaderView {{ background: {panel}; }}
QHeaderView::section {{
    background: {panel}; color: {quiet}; border: 0; border-bottom: 1px solid {line}; padding: 4px 5px; }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {line}; }}
QTabBar::tab {{ padding: 6px 8px; border: 0; border-bottom: 2px solid transparent; color: {quiet}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:selected:focus {{ background: {selected}; }}
QLabel[role=answer] {{ font-size: {answer}pt; }}
QSplitter::handle {{ background: transparent; }}
QSplitter::handle:hover {{ background: {selected}; }}
QProgressBar {{ background: {line}; border: 0; border-radius: 4px; max-height: 8px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 4px; }}
"""

_current = LIGHT


def colours() -> Colours:
    """Return the colours of the theme in use."""
    return _current


def apply_theme(application: QApplication, name: str = "system") -> None:
    """Set the palette and the style sheet. `name` is light, dark or system."""
    global _current
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = _current = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    palette = QPalette(QColor(theme.panel), QColor(theme.page))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.page, (role.Window, role.Base)),
        (theme.panel, (role.AlternateBase, role.Button, role.ToolTipBase)),
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (theme.quiet, (role.PlaceholderText,)),
        (theme.selected, (role.Highlight,)),
        (theme.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(theme.quiet, 150))
    application.setStyle("Fusion")
    application.setPalette(palette)
    size = application.font().pointSizeF()
    application.setStyleSheet(
        _STYLE.format(**vars(theme), answer=round(size * 1.15, 1), title=round(size * 1.5), display=round(size * 2.8))
    )


def faded(colour: str, alpha: int) -> QColor:
    """Return a colour with an opacity from 0 to 255."""
    result = QColor(colour)
    result.setAlpha(alpha)
    return result
