"""The manual, offline, in a window of its own."""

from importlib import resources
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from wordtide_app.theme import MARGIN
from wordtide_app.widgets.basics import button, column, row


def resource(name: str) -> Path:
    return Path(str(resources.files("wordtide_resources") / name))


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Wordtide manual")
        self.browser = QTextBrowser(openExternalLinks=True)
        self.browser.setAccessibleName("Manual")
        self.browser.document().setDocumentMargin(MARGIN)
        contents = button("Contents", lambda: self.open_at("index"))
        buttons = row(button("Back", self.browser.backward), contents, None, button("Close", self.close))
        self.setLayout(column(buttons, self.browser, margin=MARGIN))
        self.resize(820, 640)

    def open_at(self, page: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(resource(f"manual/{page}.md")))
        self.show()
        self.raise_()
