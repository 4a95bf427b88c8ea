"""What a table of labels would change, worked out before anything is stored."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.label_history import MODEL, PERSON, UNCLEAR, Label
from wordtide.senses.inventories.label_tables import LabelRow
from wordtide.wording import join_few, plural

ADDED = "new label"
CHANGED = "changes the label"
SAME = "no change"
OUTDATED = "kept: you have changed it since"
HAS_OWN_LABEL = "kept: this use has a label of its own"
OVERRULED = "kept: a person's label or a check prevails"
REPLACEABLE = (OUTDATED, HAS_OWN_LABEL)
"""The outcomes of rows that are taken only if the scholar agrees."""


class LabelChange(NamedTuple):
    """What a table would do to the label of one use."""

    use: int
    old_sense: str
    """The name of the use's present label; empty if it has none."""
    sense: str
    made_by: str
    is_for_document: bool
    outcome: str


@dataclass(frozen=True)
class LabelImport:
    """The plan for importing a table of labels."""

    file_name: str
    changes: Sequence[LabelChange]
    """One for each use that the table labels."""
    new_senses: Sequence[str]
    notes: Sequence[str]

    def count(self, *outcomes: str) -> int:
        """Return the number of changes with any of these outcomes."""
        return sum(each.outcome in outcomes for each in self.changes)

    def accepted(self, replace: bool) -> list[LabelChange]:
        """Return the changes that are to be stored."""
        outcomes = (ADDED, CHANGED, *REPLACEABLE) if replace else (ADDED, CHANGED)
        return [each for each in self.changes if each.outcome in outcomes]

    def summary(self, replace: bool = False, is_done: bool = False) -> list[str]:
        """Return sentences on what is taken and what stays."""
        accepted = self.accepted(replace)
        changed = sum(each.old_sense.casefold() not in ("", each.sense.casefold()) for each in accepted)
        opening = f"{'Took' if is_done else 'This takes'} {plural(len(accepted), 'label')} from “{self.file_name}”"
        lines = [f"{opening}, {changed:,} of them in the place of another." if changed else f"{opening}.", *self.notes]
        if new := [f"“{name}”" for name in self.new_senses if any(each.sense == name for each in accepted)]:
            lines.append(f"{'New senses' if len(new) > 1 else 'A new sense'}: {join_few(new, 10)}.")
        skipped = Counter(each.outcome for each in self.changes if not (replace and each.outcome in REPLACEABLE))
        reasons = {
            SAME: "Already labelled so",
            OUTDATED: "Left alone, because you have changed them since the table was made",
            HAS_OWN_LABEL: "Left alone, because a label of one use prevails over that of its document",
            OVERRULED: "Left alone, because a person's label or a check prevails",
        }
        return lines + [f"{why}: {plural(skipped[kind], 'use')}." for kind, why in reasons.items() if skipped[kind]]


def plan_import(
    file_name: str, rows: Mapping[int, LabelRow], notes: Sequence[str], inventory: Inventory, made_by: str
) -> LabelImport:
    """Return what the rows would change. `made_by` gave the labels for which the table does not say."""
    names = _names_now(rows, inventory)
    changes = [_change(use, row, names[row.sense.casefold()], inventory, made_by) for use, row in rows.items()]
    new = [name for name in dict.fromkeys(names.values()) if name != UNCLEAR and not inventory.named(name)]
    return LabelImport(file_name, changes, new, notes)


def _names_now(rows: Mapping[int, LabelRow], inventory: Inventory) -> dict[str, str]:
    """Return, for each name in the table in lower case, the name of its sense today.

    An earlier name stands for the renamed sense in an export, or if the table repeats a label that was given under it.
    """
    names: dict[str, str] = {}
    for use, row in rows.items():
        key = row.sense.casefold()
        may_be_old_name = row.is_exported or inventory.was_labelled(use, row.sense)
        sense = inventory.once_named(row.sense) if may_be_old_name else inventory.named(row.sense)
        if sense := sense or inventory.numbered(row.sense):
            names[key] = sense.name
        else:
            names.setdefault(key, UNCLEAR if key == UNCLEAR else " ".join(row.sense.split()))
    return names


def _agrees(label: Label, name: str, inventory: Inventory) -> bool:
    """Return whether a name is that of a label's sense, or stands for a whole branch that holds it."""
    if inventory.name_of(label).casefold() == name.casefold():
        return True
    sense = inventory.named(name)
    if sense is None or label.sense == UNCLEAR:
        return False
    return inventory.means_branch(sense.id) and sense.id in inventory.tree.path(label.sense)


def _change(use: int, row: LabelRow, name: str, inventory: Inventory, made_by: str) -> LabelChange:
    label = inventory.all_labels.get(use)
    old_sense = inventory.name_of(label) if label else ""
    is_repeated = inventory.was_labelled(use, row.sense) or inventory.was_labelled(use, name)
    if label and _agrees(label, name, inventory):
        name = old_sense  # an export with folded branches must not make a label less exact
        is_repeated = True
    maker = row.made_by or made_by
    if row.made_by and label and not is_repeated and made_by in (PERSON, MODEL):
        maker = made_by  # a row that was changed in an export is no longer the work of whoever it names
    if label and name == old_sense:
        is_confirmed = maker == PERSON and label.made_by != PERSON and not row.is_for_document
        outcome = ADDED if is_confirmed else SAME
    elif maker != PERSON and use in inventory.confirmed:
        outcome = OVERRULED
    elif label and row.is_for_document and not label.is_for_document:
        outcome = HAS_OWN_LABEL
    elif is_repeated and (row.is_exported or use in inventory.confirmed):
        outcome = OUTDATED
    else:
        outcome = CHANGED if label else ADDED
    return LabelChange(use, old_sense, name, maker, row.is_for_document, outcome)
