"""What the menus of the tab “Senses” share."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from wordtide import Project, StoredCorpus


class SenseCommands(QObject):
    """Some commands on a word's senses, with the signals by which they report to its tab."""

    message = Signal(str, str)  # a text, and the role of its notice
    changed = Signal()
    run = Signal(object)  # a Job

    def __init__(self, parent: QWidget, project: Project, corpus: StoredCorpus) -> None:
        super().__init__(parent)
        self._parent = parent
        self._project = project
        self._corpus = corpus
