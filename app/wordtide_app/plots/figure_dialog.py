"""The dialog that turns any plot into a figure for a journal."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QSizePolicy,
    QTabWidget,
    QWidget,
)

from wordtide import WordtideError
from wordtide.corpus.dates.parsing import parse_date
from wordtide.figures.editing import edited_note, has_counts, has_intervals, series_of, with_legible_size
from wordtide.figures.figure import Figure
from wordtide.figures.font_choice import choose_fonts, font_families
from wordtide.figures.print_layout import line_end
from wordtide.figures.printing import FIGURE_FORMATS, Printout, printout, save_figure
from wordtide.figures.style import LARGEST_MM, LEGEND_BELOW, LEGEND_ON_LINES, MM_PER_INCH, NO_LEGEND, SMALLEST_MM, Style
from wordtide_app.background import BackgroundTask
from wordtide_app.plots.series_list import SeriesList, TickNameList
from wordtide_app.preferences import get_preference, set_preference
from wordtide_app.theme import GAP, MARGIN
from wordtide_app.widgets.controls import button, dropdown, label, menu_button
from wordtide_app.widgets.dialogs import ask_save
from wordtide_app.widgets.form import form_layout
from wordtide_app.widgets.layouts import add_tab, column, panel, row
from wordtide_app.widgets.notices import Notice, reporting_errors
from wordtide_app.widgets.pinning import find_pin_handler, pin

_HOUSE_STYLE = ("width_mm", "height_mm", "in_inches", "dpi", "font", "font_size", "greyscale")
"""The fields of a `Style` that a journal prescribes. They are remembered from one figure to the next."""
_TEXTS = {"title": "Title", "x_label": "Horizontal axis", "y_label": "Vertical axis", "note": "Note"}
_LEGENDS = {"Under the plot": LEGEND_BELOW, "Names at the ends of the lines": LEGEND_ON_LINES, "None": NO_LEGEND}
_ABOUT_CAPTION = "In the report, the title and the note become the caption."
_PREVIEW_PIXELS = 1300


class FigureDialog(QDialog):
    """A figure's texts, series, size and font beside a preview of the file, with buttons to save or pin it."""

    edited = Signal(object)  # the `Style`, after each change

    def __init__(
        self, parent: QWidget, figure: Figure, style: Style | None = None, keep: Callable[[Style], None] | None = None
    ) -> None:
        """Start from `style`, or else from the remembered one. For a pin, `keep` stores the edits."""
        super().__init__(parent)
        self.setWindowTitle("Figure")
        self._figure = figure
        self._picture = QPixmap()
        style = style or with_legible_size(_house_style(), figure)
        self.preview = QLabel("Drawing…", alignment=Qt.AlignmentFlag.AlignCenter)
        self.notice = Notice()
        self.preview.setAccessibleName("Preview")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._drawing = BackgroundTask(self, self._show_preview, self.notice.show_error)
        self._saving = BackgroundTask(self, lambda message: self.notice.say(message, "info"), self.notice.show_error)
        self.tabs = QTabWidget()
        self.tick_names = TickNameList(figure, style)
        self.tick_names.changed.connect(self._redraw)
        pages = {
            "Texts": self._texts_form(style),
            "Series": self._series_form(style),
            "Names": column(self.tick_names),
            "Size and font": self._size_form(style),
        }
        for title, layout in pages.items():
            layout.setContentsMargins(GAP, GAP, GAP, GAP)
            add_tab(self.tabs, panel(layout), title)
        self.tabs.setTabVisible(list(pages).index("Names"), self.tick_names.list.count() > 0)
        self.tabs.setFixedWidth(25 * self.fontMetrics().height())
        self.save_button = menu_button(
            "Save as  ▾", {f"{text}…": partial(self._save, ending) for ending, text in FIGURE_FORMATS.items()}
        )
        self.save_button.setProperty("role", "primary")
        self._keep = keep
        self.keep_button = button("Keep these changes" if keep else "Pin it like this", self._pin)
        self.size_label = label(role="quiet")
        buttons = row(
            self.size_label,
            self.keep_button,
            self.save_button,
            button("Cancel" if keep else "Close", self.reject),
            grow=self.size_label,
        )
        picture = panel(column(self.preview, margin=MARGIN), "card")
        body = row(self.tabs, picture, grow=picture, spacing=MARGIN)
        self.setLayout(column(body, self.notice, buttons, grow=body, margin=MARGIN))
        self.keep_button.setVisible(keep is not None or find_pin_handler(parent) is not None)
        self.finished.connect(self.deleteLater)
        self.resize(1100, 600)
        BackgroundTask(self, self._offer_fonts, self.notice.show_error).submit(font_families)
        self._draw_preview(style)

    def _texts_form(self, style: Style) -> QFormLayout:
        own_texts = self._own_texts(style.with_intervals)
        self.texts = {
            key: QLineEdit(own_texts[key] if getattr(style, key) is None else getattr(style, key)) for key in _TEXTS
        }
        limits = {key: getattr(style, key) for key in ("x_from", "x_to", "y_from", "y_to")}
        self.limits = {
            key: QLineEdit("" if limit is None else f"{limit:g}", placeholderText="automatic")
            for key, limit in limits.items()
        }
        form = form_layout()
        for key, title in _TEXTS.items():
            form.addRow(title, self.texts[key])
            self.texts[key].setCursorPosition(0)
        for axis, title, ticks in (
            ("x", "Years" if self._figure.is_dated else "Horizontal range", self._figure.x_ticks),
            ("y", "Vertical range", self._figure.y_ticks),
        ):
            pair = row(self.limits[f"{axis}_from"], label("to", wrap=False), self.limits[f"{axis}_to"])
            form.addRow(title, pair)
            form.setRowVisible(pair, ticks is None)
        form.addRow(label(_ABOUT_CAPTION, "quiet"))
        for key, text in (self.texts | self.limits).items():
            text.setAccessibleName(_TEXTS.get(key, key.replace("_", " ")))
            text.textChanged.connect(self._redraw)
        return form

    def _series_form(self, style: Style) -> QLayout:
        figure = self._figure
        self.series = SeriesList(figure, style)
        can_name_lines = any(mark.name and line_end(mark, figure) for mark in figure.marks)
        legends = {text: key for text, key in _LEGENDS.items() if can_name_lines or key != LEGEND_ON_LINES}
        self.legend = dropdown("Legend", legends)
        self.legend.setCurrentIndex(max(self.legend.findData(style.legend), 0))
        self.counts = QCheckBox("Show counts")
        self.counts.setChecked(style.with_counts)
        self.counts.setEnabled(has_counts(figure))
        self.intervals = QCheckBox("Show bands and intervals")
        self.intervals.setChecked(style.with_intervals)
        self.intervals.setEnabled(has_intervals(figure))
        for part in (self.series, self.legend):
            part.setEnabled(bool(series_of(figure, style)))
        self.intervals.toggled.connect(self._follow_intervals)
        for signal in (self.series.changed, self.legend.currentIndexChanged, self.counts.toggled):
            signal.connect(self._redraw)
        legend = row(label("Legend", wrap=False), self.legend, grow=self.legend)
        return column(self.series, legend, self.counts, self.intervals, grow=self.series)

    def _size_form(self, style: Style) -> QFormLayout:
        self.unit = dropdown("Unit", {"mm": 1.0, "inches": MM_PER_INCH})
        self.dpi = dropdown("Resolution", {"300 dpi": 300, "600 dpi": 600})
        self.colour = dropdown("Colour", {"Colour": False, "Greyscale, with patterns": True})
        self.font_name = dropdown("Font", {style.font: style.font})
        self.unit.setCurrentIndex(1 if style.in_inches else 0)
        self.dpi.setCurrentIndex(max(self.dpi.findData(style.dpi), 0))
        self.colour.setCurrentIndex(self.colour.findData(style.greyscale))
        self.width_box = QDoubleSpinBox()
        self.height_box = QDoubleSpinBox()
        self.font_size = QDoubleSpinBox(
            minimum=5, maximum=24, decimals=1, singleStep=0.5, value=style.font_size, suffix=" pt"
        )
        self._show_size(style.width_mm, style.height_mm)
        form = form_layout()
        form.addRow("Size", row(self.width_box, label("×", wrap=False), self.height_box, self.unit))
        form.addRow("Resolution", self.dpi)
        form.addRow("Ink", self.colour)
        form.addRow("Font", row(self.font_name, self.font_size, grow=self.font_name))
        self.font_name.setMinimumWidth(100)
        for name, part in {"Width": self.width_box, "Height": self.height_box, "Font size": self.font_size}.items():
            part.setAccessibleName(name)
            part.valueChanged.connect(self._redraw)
        for box in (self.dpi, self.colour, self.font_name):
            box.currentIndexChanged.connect(self._redraw)
        self.unit.currentIndexChanged.connect(lambda: self._show_size(*self._millimetres))
        return form

    def _own_texts(self, with_intervals: bool) -> dict[str, str]:
        """Return the texts that the figure has if none is edited."""
        note = edited_note(self._figure, Style(with_intervals=with_intervals))
        return {key: getattr(self._figure, key) for key in _TEXTS} | {"note": note}

    def _follow_intervals(self, are_shown: bool) -> None:
        """Let a note that has not been edited speak of the bands only while they are shown."""
        if self.texts["note"].text() == self._own_texts(not are_shown)["note"]:
            self.texts["note"].setText(self._own_texts(are_shown)["note"])
        self._redraw()

    def _show_size(self, *millimetres: float) -> None:
        mm_per_unit = self.unit.currentData()
        for box, size in zip((self.width_box, self.height_box), millimetres, strict=True):
            with QSignalBlocker(box):
                box.setDecimals(0 if mm_per_unit == 1 else 2)
                box.setSingleStep(5 if mm_per_unit == 1 else 0.25)
                box.setRange(SMALLEST_MM / mm_per_unit + 0.005, LARGEST_MM / mm_per_unit - 0.005)  # even when rounded
                box.setValue(size / mm_per_unit)
        self._millimetres = millimetres

    def _offer_fonts(self, names: list[str]) -> None:
        self.font_name.addItems([name for name in names if name != self.font_name.itemText(0)])

    def _axis_limit(self, key: str) -> float | None:
        if not (typed := self.limits[key].text().strip()):
            return None
        if self._figure.is_dated and key.startswith("x"):
            years = parse_date(typed)
            return years.last if key == "x_to" else years.first
        # A comma may be a decimal sign, so “1,500” is ambiguous and is refused.
        if not re.fullmatch(r"[-−]?\d*[.,]?\d+", typed) or re.search(r"[1-9],\d{3}$", typed):
            raise WordtideError(f"Write “{typed}” as a plain number, such as 0.5 or 1500.")
        return float(typed.replace(",", ".").replace("−", "-"))

    def current_style(self) -> Style:
        """Return the style that the fields describe."""
        mm_per_unit = self.unit.currentData()
        own_texts = self._own_texts(self.intervals.isChecked())
        overrides: dict[str, Any] = {key: box.text() for key, box in self.texts.items() if box.text() != own_texts[key]}
        overrides |= {key: self._axis_limit(key) for key in self.limits}
        return Style(
            width_mm=self.width_box.value() * mm_per_unit,
            height_mm=self.height_box.value() * mm_per_unit,
            in_inches=mm_per_unit != 1,
            dpi=self.dpi.currentData(),
            font=self.font_name.currentText(),
            font_size=self.font_size.value(),
            greyscale=self.colour.currentData(),
            legend=self.legend.currentData(),
            with_counts=self.counts.isChecked(),
            with_intervals=self.intervals.isChecked(),
            **self.series.edits(),
            **self.tick_names.edits(),
            **overrides,
        )

    def _redraw(self) -> None:
        with reporting_errors(self.notice.show_error):
            style = self.current_style()
            self.edited.emit(style)
            self._draw_preview(style)

    def _draw_preview(self, style: Style) -> None:
        self._millimetres = style.width_mm, style.height_mm
        pixels = " × ".join(f"{int(size / MM_PER_INCH * style.dpi):,}" for size in self._millimetres)
        self.size_label.setText(f"PNG and TIFF get {pixels} pixels. PDF and SVG keep their text as text.")
        preview_dpi = _PREVIEW_PIXELS * MM_PER_INCH / max(self._millimetres)
        self._drawing.submit(partial(printout, self._figure, style, dpi=preview_dpi))

    def _show_preview(self, preview: Printout) -> None:
        self.notice.say(preview.warning)
        self._picture.loadFromData(preview.file)
        self._fit_preview()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_preview()

    def _fit_preview(self) -> None:
        if not self._picture.isNull():
            scale = self.devicePixelRatioF()
            picture = self._picture.scaled(
                self.preview.size() * scale,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            picture.setDevicePixelRatio(scale)
            self.preview.setPixmap(picture)

    def _save(self, ending: str) -> None:
        with reporting_errors(self.notice.show_error):
            style = self.current_style()
            if path := ask_save(self, style.title or self._figure.title, FIGURE_FORMATS[ending].split(" (")[0], ending):
                _remember_house_style(style, self._figure)
                self._saving.submit(partial(_save_and_report, self._figure, style, path))

    def _pin(self) -> None:
        with reporting_errors(self.notice.show_error):
            style = self.current_style()
            _remember_house_style(style, self._figure)
            if self._keep:
                self._keep(style)
                self.accept()
            else:
                pin(self.keep_button, self._figure, style)


def _house_style() -> Style:
    return Style(**json.loads(get_preference("figure_style", "{}")))


def _remember_house_style(style: Style, figure: Figure) -> None:
    """Remember what a journal prescribes, but not a size that only this figure needed."""
    house = _house_style()
    if with_legible_size(house, figure) != house:
        style = replace(style, width_mm=house.width_mm, height_mm=house.height_mm)
    set_preference("figure_style", json.dumps({key: getattr(style, key) for key in _HOUSE_STYLE}))


def _save_and_report(figure: Figure, style: Style, path: Path) -> str:
    save_figure(figure, style, path)
    caution = "" if path.suffix.lower() == ".csv" else choose_fonts(figure, style).warning
    return f"Saved {path}\n{caution}".strip()
