"""The tree of a word's senses, with their counts and their first and last attestations."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from wordtide.senses.attestations import Attestations
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.sense_history import Sense
from wordtide.wording import plural
from wordtide_app.plots.charts.sense_bars import sense_ink
from wordtide_app.plots.drawing.painting import colour_of
from wordtide_app.theme import colours
from wordtide_app.widgets.controls import tooltip

ALL = -1
"""In the place of a sense's number, for the row of all uses."""
_INDEX_ROLE = Qt.ItemDataRole.UserRole
_INDENT_PIXELS = 14
_MAX_DATE_SHARE = 0.21
"""If a date needs more than this share of the width, the last one is left to the tooltip, so that names can be read."""
_ABOUT_DATES = (
    "The earliest and the latest use. A question mark means that only the program says so. Press Entry to "
    "read the uses that could be it."
)


class SenseRow(NamedTuple):
    """One row of the list."""

    key: str
    """What identifies it when the list is filled again."""
    classes: list[int]
    """The numbers of the senses whose uses it counts: several for an open branch."""
    name: str
    use_count: int
    first: str = ""
    last: str = ""
    tooltip: str = ""
    sense: Sense | None = None
    parent: str = ""
    """The key of the row above it."""
    is_open: bool | None = None
    """None unless it heads a branch."""


def sense_rows(predictions: Predictions) -> list[SenseRow]:
    """Return the rows of the list: all uses, each sense that is shown, and any uses that are unclear or not sorted."""
    tree = predictions.inventory.tree
    shows_keys = tree.height == 1 and not any(each.number for each in predictions.senses)
    counts = np.bincount(predictions.sense[~predictions.is_reprinted], minlength=len(predictions.names))
    rows = [SenseRow("all", [ALL], "All uses", int(counts.sum()))]
    attestations = Attestations(predictions)

    def row_of(sense: Sense, classes: list[int], name: str, dates: Sequence[str] = ("", "")) -> SenseRow:
        first, last = (each.replace(" century", " c.") for each in dates)
        name += "  (set aside)" if sense.is_set_aside else ""
        about = _describe(sense, int(np.isin(predictions.labelled, classes).sum()))
        about += f"\nFirst: {first}; last: {last}" if first else ""
        return SenseRow(sense.id, classes, name, int(counts[classes].sum()), first, last, about, sense)

    for sense in tree.shown():
        classes = predictions.classes_in(sense.id)
        key = f"{classes[0] + 1}  " if shows_keys and classes[0] < 9 else ""
        is_open = tree.is_open(sense.id) if tree.children(sense.id) else None
        whole = row_of(tree.branch(sense.id), classes, key + sense.name, attestations.dates(sense.id))
        rows.append(whole._replace(parent=sense.parent, is_open=is_open))
        if is_open and sense in predictions.senses:
            own = row_of(sense, classes[:1], f"{sense.number or sense.name} itself")
            rows.append(own._replace(key=f"{sense.id} itself", parent=sense.id))
    rows += [
        SenseRow(predictions.names[n], [n], predictions.names[n].capitalize(), int(counts[n]))
        for n in (predictions.unclear, predictions.unsorted)
        if predictions.counts[n]
    ]
    return rows


def _describe(sense: Sense, label_count: int) -> str:
    quotations = [each for member in sense.members for each in member.quotations if not each.is_rejected]
    located_count = sum(each.is_located for each in quotations)
    lines = [
        f"{sense.number} {sense.gloss}" if sense.number and sense.gloss else f"{sense.name}\n{sense.gloss}".strip(),
        *(f"Uses {rule}" for rule in sense.rules),
        f"Includes {plural(len(sense.subsenses), 'sense')}" if sense.subsenses else "",
        f"{plural(len(quotations), 'quotation')}, {located_count:,} located in this corpus" if quotations else "",
        f"{label_count:,} labelled",
    ]
    return "\n".join(filter(None, lines))


class SenseList(QTreeWidget):
    """The list of senses, which is also the key of the plot. Its arrows fold and unfold branches."""

    fold_wanted = Signal(str, bool)  # a sense's name, and whether to fold it

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[SenseRow] = []
        self._items: list[QTreeWidgetItem] = []
        self.setObjectName("senses")
        self.setAccessibleName("Senses")
        self.setHeaderLabels(["Sense", "Uses", "First", "Last"])
        header = self.headerItem()
        header.setToolTip(
            1, tooltip("In the whole corpus without its reprints, by your labels and the program's guesses.")
        )
        header.setToolTip(2, tooltip(_ABOUT_DATES))
        header.setToolTip(3, tooltip(_ABOUT_DATES))
        self.setRootIsDecorated(False)
        self.setIndentation(_INDENT_PIXELS)
        self.setExpandsOnDoubleClick(False)
        self.setMinimumHeight(70)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemExpanded.connect(self._ask_to_fold)
        self.itemCollapsed.connect(self._ask_to_fold)

    def show_rows(self, predictions: Predictions, rows: list[SenseRow], stay: bool = False) -> None:
        """Replace the rows. With `stay`, the selection and the scroll position are kept."""
        selected = {each.key for each in self._selected_rows()} if stay else set()
        scroll_position = self.verticalScrollBar().value() if stay else 0
        self.blockSignals(True)
        self.clear()
        self.setRootIsDecorated(any(each.is_open is not None for each in rows))
        items: dict[str, QTreeWidgetItem] = {}
        for index, each in enumerate(rows):
            item = QTreeWidgetItem([each.name, f"{each.use_count:,}", each.first, each.last])
            items.get(each.parent, self.invisibleRootItem()).addChild(item)
            items[each.key] = item
            item.setData(0, _INDEX_ROLE, index)
            item.setToolTip(0, tooltip(each.tooltip))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if each.is_open is not None:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
                item.setExpanded(each.is_open)
            if each.classes != [ALL] and not each.is_open:
                swatch = QPixmap(12, 12)
                swatch.fill(QColor(colour_of(sense_ink(predictions, each.classes[0]), colours())))
                item.setIcon(0, QIcon(swatch))
        self._rows = rows
        self._items = list(items.values())
        self._select(lambda each: each.key in selected)
        self._fit_columns()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scroll_position)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        widths = (self.fontMetrics().horizontalAdvance(each.last) for each in self._rows)
        self.setColumnHidden(3, max(widths, default=0) > _MAX_DATE_SHARE * self.width())

    def choose(self, senses: Collection[int]) -> None:
        """Select some senses without a signal. If none of them is listed, all uses are selected."""
        self._select(lambda each: not each.is_open and each.classes[0] in senses)

    def _select(self, is_wanted: Callable[[SenseRow], bool]) -> None:
        self.blockSignals(True)
        to_select = [item for item, each in zip(self._items, self._rows, strict=True) if is_wanted(each)]
        to_select = to_select or self._items[:1]
        self.setCurrentItem(to_select[0])
        for item in self._items:
            item.setSelected(item in to_select)
        self.blockSignals(False)

    def _selected_rows(self) -> list[SenseRow]:
        return [self._rows[index] for index in sorted(item.data(0, _INDEX_ROLE) for item in self.selectedItems())]

    def selected_senses(self) -> list[int]:
        """Return the numbers of the senses in the selected rows, or ALL."""
        return sorted({number for each in self._selected_rows() for number in each.classes}) or [ALL]

    def selected_heads(self) -> list[Sense]:
        """Return the senses that the selected rows name, without those below them."""
        return list({each.sense.id: each.sense for each in self._selected_rows() if each.sense}.values())

    def _ask_to_fold(self, item: QTreeWidgetItem) -> None:
        if sense := self._rows[item.data(0, _INDEX_ROLE)].sense:
            self.fold_wanted.emit(sense.name, not item.isExpanded())
