"""A plot that scrolls through its named rows."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QScrollBar

from wordtide.figures.figure import Figure
from wordtide_app.plots.panel import PlotPanel
from wordtide_app.widgets.layouts import Item

_ROW_GAP_PIXELS = 1


class RowsPanel(PlotPanel):
    """A `PlotPanel` that shows only as many named rows as can be read, under a fixed axis. All of them are printed."""

    def __init__(self, name: str, tools: Sequence[Item] = (None,)) -> None:
        super().__init__(name, tools)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.setAccessibleName("Rows")
        self.scroll_bar.valueChanged.connect(self._show_rows)
        self._plot_slot.setDirection(QBoxLayout.Direction.RightToLeft)
        self._plot_slot.addWidget(self.scroll_bar)
        self.scroll_bar.hide()
        self._is_watching_plot = False

    @property
    def _row_count(self) -> int:
        return len(self.chart.figure.y_ticks or ()) if self.chart else 0

    def _draw(self) -> None:
        is_new = not self._is_drawn
        super()._draw()
        if not self._is_watching_plot:
            self._is_watching_plot = True
            self.plot.getViewBox().sigResized.connect(self._show_rows, Qt.ConnectionType.QueuedConnection)
            self.plot.viewport().installEventFilter(self)
        if is_new:
            self.scroll_bar.setValue(0)
        self._show_rows()

    def _show_rows(self) -> None:
        view = self.plot.getViewBox()
        fitting = max(int(view.height() // (self.fontMetrics().height() + _ROW_GAP_PIXELS)), 1)
        self.scroll_bar.setPageStep(fitting)
        self.scroll_bar.setMaximum(max(self._row_count - fitting, 0))
        self.scroll_bar.setVisible(self._row_count > fitting)
        if self.chart and self._row_count:
            top = self.chart.figure.y_range[1] - self.scroll_bar.value()
            view.setYRange(top - min(fitting, self._row_count), top, padding=0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and self.scroll_bar.isVisible():
            QCoreApplication.sendEvent(self.scroll_bar, event)
            return True
        return False

    def _figure(self) -> Figure:
        return replace(super()._figure(), has_rows=self._row_count > 0)
