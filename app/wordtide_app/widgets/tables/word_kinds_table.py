"""A table of words with a menu that hides kinds of them, and a label that says how many are hidden."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from wordtide_app.widgets.controls import label
from wordtide_app.widgets.tables.data_table import DataTable
from wordtide_app.widgets.tick_menu import TickMenu


class WordKindsTable(DataTable):
    """A table of words with a menu that hides kinds of them, such as names. Its owner lays out `hidden_label`."""

    def __init__(self, name: str, noun: str = "word", tools: Sequence[QWidget] = ()) -> None:
        menu = TickMenu(f"Hide kinds of {noun}", shows_count=False)
        super().__init__(name, noun, [*tools, menu])
        self.hide_menu = menu
        self.hidden_label = label(role="quiet")
        self._kinds: dict[str, tuple[str, np.ndarray]] = {}  # by menu entry
        self._wanted: np.ndarray | None = None
        menu.hide()
        menu.changed.connect(self._update_hidden_rows)
        self.filter.textChanged.connect(self._update_hidden_rows)

    def set_kinds(self, masks: Mapping[str, np.ndarray], hidden: Collection[str]) -> None:
        """Offer a mask of the rows for each kind's title, and hide those in `hidden` unless the user showed them."""
        shown = {title for entry, (title, _) in self._kinds.items() if entry not in self.hide_menu.ticked()}
        self._kinds = {f"{title} ({mask.sum():,})": (title, mask) for title, mask in masks.items()}
        ticked = [entry for entry, (title, _) in self._kinds.items() if title in hidden and title not in shown]
        self.hide_menu.offer(list(self._kinds), ticked)
        self.hide_menu.setVisible(bool(masks))
        self._update_hidden_rows()

    def narrow_to(self, wanted: np.ndarray | None) -> None:
        """Show at most the rows of a mask, or any for None."""
        self._wanted = wanted
        self._update_hidden_rows()

    def _update_hidden_rows(self) -> None:
        ticked = (self._kinds[entry] for entry in self.hide_menu.ticked())
        hidden = [(title, mask) for title, mask in ticked if mask.any()]
        if self.filter.text().strip():
            self.show_only(None)
            self.hidden_label.setText("The filter also finds hidden words." if hidden else "")
            return
        masks = [mask for _, mask in hidden] + ([] if self._wanted is None else [~self._wanted])
        self.show_only(np.flatnonzero(~np.any(masks, axis=0)).tolist() if masks else None)
        listed = ", ".join(f"{title.lower()} ({mask.sum():,})" for title, mask in hidden)
        self.hidden_label.setText(f"Hidden: {listed}." if hidden else "")
