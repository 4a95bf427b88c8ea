"""The widget that shows a chart: hover for values, click a mark, pin it, or save it for print."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolTip, QWidget

from wordtide.figures.figure import Figure
from wordtide.figures.style import Style
from wordtide_app.plots.chart import Chart
from wordtide_app.plots.drawing.painting import new_plot, paint
from wordtide_app.plots.figure_dialog import FigureDialog
from wordtide_app.theme import SMALL, colours
from wordtide_app.widgets.controls import button, label, tooltip
from wordtide_app.widgets.layouts import Item, column, panel, row
from wordtide_app.widgets.notices import Notice, Placeholder
from wordtide_app.widgets.pinning import find_pin_handler, pin


class PlotPanel(QWidget):
    """Shows one `Chart` at a time, under a row of `tools` and the buttons Pin and Figure."""

    mark_clicked = Signal(int)  # the index that the chart's `locate` returned
    x_range_selected = Signal(float, float)  # the left and right end of a drag, if the chart allows that

    def __init__(self, name: str, tools: Sequence[Item] = (None,)) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._is_drawn = False
        self._empty_reason = ""
        self._name = name
        self._styles: dict[str, Style] = {}
        """The edits that were made in the dialog, by the figure's own title."""
        self.with_legend = True
        self.save_button = button("Figure…", self._open_figure_dialog)
        self.pin_button: QPushButton = button("Pin", lambda: pin(self.pin_button, self._figure(), self._edits()))
        self.save_button.setToolTip("Edit it for print, and save it as PDF, SVG, PNG, TIFF or data")
        self.pin_button.setToolTip("Keep this plot in the notebook, for the report")
        self.notice = Notice()
        self.note = label(role="quiet")
        bar = row(*tools, self.pin_button, self.save_button, grow=tools[-1])
        self._plot_slot = column()
        frame = panel(self._plot_slot)
        frame.setMinimumHeight(110)
        self.setLayout(column(bar, self.notice, frame, self.note, grow=frame, spacing=SMALL))
        self.note.hide()

    @cached_property
    def plot(self) -> pg.PlotWidget:
        """The pyqtgraph widget. It is made when first seen: a ranking's page has ten plots, most behind other tabs."""
        plot = new_plot()
        plot.setAccessibleName(self._name)
        plot.setBackground(colours().page)
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # its size hint is 480 px high
        plot.scene().sigMouseMoved.connect(self._hover)
        plot.scene().sigMouseClicked.connect(self._click)
        plot.getViewBox().x_range_selected.connect(self.x_range_selected)
        plot.placeholder = Placeholder(plot.viewport())
        self._plot_slot.addWidget(plot)
        plot.show()
        return plot

    def show_chart(self, chart: Chart) -> None:
        """Show a chart in the place of the last."""
        self.notice.clear()
        self._show(chart, "")

    def show_nothing(self, reason: str) -> None:
        """Show the reason why there is no chart."""
        self._show(None, reason)

    def _show(self, chart: Chart | None, reason: str) -> None:
        self.chart = chart
        self._empty_reason = reason
        self._is_drawn = False
        self.note.setText(f"{chart.figure.note} {chart.hint}".strip() if chart else "")
        self.note.setVisible(bool(self.note.text()))
        for each in (self.save_button, self.pin_button):
            each.setEnabled(chart is not None)
        if self.isVisible():
            self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.pin_button.setVisible(find_pin_handler(self) is not None)
        self._draw()

    def _draw(self) -> None:
        self.plot.getPlotItem().setVisible(self.chart is not None)
        self.plot.placeholder.say("" if self.chart else self._empty_reason)
        if self.chart and not self._is_drawn:
            self._is_drawn = True
            self.plot.setAccessibleDescription(self.chart.figure.title)
            self.plot.setMouseEnabled(self.chart.is_map, self.chart.is_map)
            self.plot.getViewBox().can_select_x_range = self.chart.can_select_x_range
            paint(self.plot, self.chart.figure, colours(), self.with_legend)

    def zoom(self, factor: float | None) -> None:
        """Enlarge a map by a factor or, with None, show all of it again."""
        if factor:
            self.plot.getViewBox().scaleBy((1 / factor, 1 / factor))
        elif self.chart:
            self.show_chart(self.chart)

    def _index_at(self, position: QPointF) -> int | None:
        view = self.plot.getViewBox()
        if self.chart is None or not view.sceneBoundingRect().contains(position):
            return None
        return self.chart.locate(view.mapSceneToView(position), QPointF(*view.viewPixelSize()))

    def _hover(self, position: QPointF) -> None:
        index = self._index_at(position)
        text = self.chart.describe(index) if self.chart and index is not None else ""
        QToolTip.showText(QCursor.pos(), tooltip(text), self.plot)

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (index := self._index_at(event.scenePos())) is not None:
            self.mark_clicked.emit(index)

    def _figure(self) -> Figure:
        """Return the figure to pin or print. A map is cropped to the part in view."""
        assert self.chart
        x_range, y_range = map(tuple, self.plot.viewRange())
        return replace(self.chart.figure, x_range=x_range, y_range=y_range) if self.chart.is_map else self.chart.figure

    def _edits(self) -> Style | None:
        return self._styles.get(self.chart.figure.title) if self.chart else None

    def _open_figure_dialog(self) -> None:
        figure = self._figure()
        self.dialog = FigureDialog(self, figure, self._edits())
        self.dialog.edited.connect(partial(self._styles.__setitem__, figure.title))
        self.dialog.open()
