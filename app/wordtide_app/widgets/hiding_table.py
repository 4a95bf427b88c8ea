"""A table of words with a menu that hides kinds of them, and says how many that is."""

from collections.abc import Collection, Mapping

import numpy as np

from wordtide_app.widgets.basics import label
from wordtide_app.widgets.table import DataTable
from wordtide_app.widgets.tick_menu import TickMenu


class HidingTable(DataTable):
    """Its owner puts `hidden_label` where it can be seen. The filter also finds what is hidden."""

    def __init__(self, name: str, groups: Mapping[str, np.ndarray], hidden: Collection[str]) -> None:
        """`groups` marks the rows under each title, and `hidden` names those that start so."""
        hiding = TickMenu("Hide kinds of word", counting=False)
        super().__init__(name, "word", [hiding] if groups else [])
        self.hiding, self.hidden_label = hiding, label(role="quiet")
        self._groups = {f"{title} ({marks.sum():,})": (title, marks) for title, marks in groups.items()}
        hiding.offer(list(self._groups), [entry for entry, (title, _) in self._groups.items() if title in hidden])
        hiding.changed.connect(self._hide)
        self.filter.textChanged.connect(self._hide)
        self._hide()

    def _hide(self) -> None:
        hidden = [(title, marks) for title, marks in map(self._groups.__getitem__, self.hiding.ticked()) if marks.any()]
        searching = bool(self.filter.text().strip())
        self.show_only(None if searching or not hidden else np.flatnonzero(~np.any([m for _, m in hidden], 0)).tolist())
        listed = ", ".join(f"{title.lower()} ({marks.sum():,})" for title, marks in hidden)
        text = "The filter also finds hidden words." if searching else f"Hidden: {listed}."
        self.hidden_label.setText(text if hidden else "")
