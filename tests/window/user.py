"""Drives the window with the mouse and the keyboard, finding things by what they say."""

from contextlib import contextmanager
from weakref import WeakSet

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QInputDialog, QLabel, QLineEdit, QTabBar
from shiboken6 import isValid

from wordtide.figures.figure import period_edges

LEFT = Qt.MouseButton.LeftButton
SUBMITTED_TASKS = WeakSet()
"""Each `BackgroundTask` that has been given work. Searching the window for them would take longer than the work."""


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def page(self):
        return self.window.browser.page

    @property
    def front(self):
        wizard = self.window.wizard
        return wizard if wizard and wizard.isVisible() else self.window

    def has_answers(self):
        return not any(isValid(each) and each.busy for each in SUBMITTED_TASKS)

    def wait(self):
        """Until no job and no look-up is running."""
        self.qtbot.waitUntil(lambda: self.window.jobs.job is None and self.has_answers(), timeout=180_000)

    def find(self, text, within=None):
        buttons = (within or self.front).findChildren(QAbstractButton)
        [found] = [each for each in buttons if each.text().startswith(text) and each.isVisible()]
        return found

    def press(self, text, within=None, wait=True):
        button = self.find(text, within)
        assert button.isEnabled(), self.reads()
        corner = button.rect().center()
        corner.setX(8)  # a stretched radio button ends where its text does
        self.qtbot.mouseClick(button, LEFT, pos=corner)
        if wait:
            self.wait()

    def make(self, text):
        """Start a job with this button, and take up the offer to show its result."""
        self.press(text)
        self.press("Show it", self.window.notice)

    def type(self, widget, text, enter=False):
        self.qtbot.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClicks(widget, text)
        if enter:
            self.qtbot.keyClick(widget, Qt.Key.Key_Return)
        self.wait()

    def choose(self, box, text):
        """In a drop-down list, by the arrow keys."""
        [index] = [n for n in range(box.count()) if box.itemText(n).startswith(text)]
        steps = index - box.currentIndex()
        for _ in range(abs(steps)):
            self.qtbot.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        self.wait()

    def open_tab(self, title):
        bars = [bar for bar in self.front.findChildren(QTabBar) if bar.isVisible()]
        [(bar, n)] = [(bar, n) for bar in bars for n in range(bar.count()) if bar.tabText(n).startswith(title)]
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(n).center())
        self.qtbot.wait(1)  # what the tab uncovers is laid out in the event loop
        self.wait()

    def open_similar_words(self):
        """On a word's own page."""
        self.open_tab("Company")
        self.open_tab("Similar words")
        return self.page.company.similar

    def open_in_sidebar(self, name):
        sidebar = self.window.browser.sidebar
        [item] = [item for item in sidebar.entries.values() if item.text(0) == name]
        sidebar.scrollToItem(item)
        self.qtbot.mouseClick(sidebar.viewport(), LEFT, pos=sidebar.visualItemRect(item).center())
        self.wait()

    def click_cell(self, table, row, column, twice=False):
        index = table.model.index(row, column)
        table.view.scrollTo(index)
        position = table.view.visualRect(index).center()
        self.qtbot.mouseClick(table.view.viewport(), LEFT, pos=position)
        if twice:
            self.qtbot.mouseDClick(table.view.viewport(), LEFT, pos=position)
        self.wait()

    def click_heading(self, table, column):
        header = table.view.horizontalHeader()
        position = header.rect().center()
        position.setX(header.sectionViewportPosition(column) + header.sectionSize(column) // 2)
        self.qtbot.mouseClick(header.viewport(), LEFT, pos=position)
        self.wait()

    def point(self, panel, x):
        view = panel.plot.getViewBox()
        return panel.plot.mapFromScene(view.mapViewToScene(QPointF(x, view.viewRect().center().y())))

    def click_plot(self, panel, x):
        self.qtbot.mouseClick(panel.plot.viewport(), LEFT, pos=self.point(panel, x))
        self.wait()

    def click_period(self, panel, periods, period):
        self.click_plot(panel, period_edges(periods)[period].mean())

    def drag(self, panel, start, end):
        """Across a plot, from one place on its x axis to another."""
        viewport = panel.plot.viewport()
        steps = (
            ("mouseMove", start),
            ("mousePress", start),
            ("mouseMove", (start + end) / 2),
            ("mouseMove", end),
            ("mouseRelease", end),
        )
        for action, x in steps:
            self.qtbot.wait(30)  # pyqtgraph ignores moves that come too fast
            buttons = [] if action == "mouseMove" else [LEFT]
            getattr(self.qtbot, action)(viewport, *buttons, pos=self.point(panel, x))
        self.wait()

    def open_passages(self, query):
        self.look_up(query)
        self.open_tab("Passages")
        return self.page.passages

    def look_up(self, query):
        self.type(self.window.menus.search, query, enter=True)

    @contextmanager
    def answering(self, text, wait=True):
        """Type into the next file or text dialog that opens, and accept it."""

        def answer():
            if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog | QInputDialog):
                timer.stop()
                (dialog.findChild(QLineEdit, "fileNameEdit") or dialog.findChild(QLineEdit)).setText(str(text))
                dialog.accept()

        timer = QTimer(interval=10)
        timer.timeout.connect(answer)
        timer.start()
        yield
        assert not timer.isActive(), "no dialog opened"
        if wait:
            self.wait()

    def choose_from(self, button, text):
        """In a button's menu."""
        button.menu().aboutToShow.emit()
        [action] = [each for each in button.menu().actions() if each.text().startswith(text)]
        action.trigger()
        self.wait()

    def reads(self):
        shown = (label.text() for label in self.front.findChildren(QLabel) if label.isVisible())
        return "\n".join(shown).replace("\N{WORD JOINER}", "")


def passages(listing):
    return [listing.model.row_at(row).quotation for row in range(listing.model.rowCount())]


def column_of(table, title):
    return [each.title for each in table.model.columns].index(title)


def cells(table, column):
    return [table.model.index(row, column).data() for row in range(table.model.rowCount())]
