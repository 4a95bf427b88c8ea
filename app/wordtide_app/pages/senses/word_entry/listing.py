"""The passages and the sentences that the entry's dialog shows for one sense, worked out off the window's thread."""

import textwrap
from typing import NamedTuple

import numpy as np

from wordtide.corpus.search.passage import date_label
from wordtide.senses.attestations import Attestations
from wordtide.senses.inventories.attestation_history import FIRST, LAST
from wordtide.senses.inventories.sense_history import Sense
from wordtide_app.pages.reading.passage_model import Passages, Tag
from wordtide_app.pages.senses.state import use_tag

QUOTATIONS = "quotations"
"""Beside FIRST and LAST, the third task for a sense."""
COULD_HAVE = "Uses that could have this sense"
HAVE = "Uses sorted to this sense"
ALL_USES = "All uses"
_NAME_LETTERS = 22
_WORDING_LETTERS = 110


class Task(NamedTuple):
    """What the scholar is doing, and among which uses."""

    sense: Sense
    kind: str
    extent: str
    documents: np.ndarray | None = None

    @property
    def order(self) -> str:
        """The title of the order in which its passages start."""
        return {FIRST: "Earliest first", LAST: "Latest first", QUOTATIONS: "Best to quote first"}[self.kind]


def task_passages(attestations: Attestations, task: Task) -> Passages:
    """Return the passages for a task."""
    predictions = attestations.predictions
    inventory = predictions.inventory
    uses = predictions.uses.starts
    sense = task.sense.id
    everything = np.ones(len(uses), bool)
    has_sense = attestations.has_sense(sense)
    is_listed = everything if task.extent == ALL_USES else has_sense
    if task.extent == COULD_HAVE:
        is_listed = attestations.could_have(sense)
    if task.documents is not None:
        is_listed = is_listed & np.isin(predictions.corpus.document_of(uses), task.documents)
    if task.kind == QUOTATIONS:
        is_chosen = np.isin(uses, list(inventory.chosen_quotations))
        rows = np.lexsort((-predictions.confidence, predictions.labelled < 0, ~is_chosen, ~has_sense))
    else:
        rows = attestations.in_order(everything, task.kind)
    antedates = attestations.antedates(sense)
    ends = {end: each.row for end in (FIRST, LAST) if (each := attestations.of(sense, end)) and each.is_confirmed}

    def tag(row: int) -> Tag:
        usual = use_tag(predictions, row)
        name, _, status = usual.text.partition("  ·  ")
        marks = [f"{end} use" for end, confirmed in ends.items() if confirmed == row]
        if int(uses[row]) in inventory.chosen_quotations:
            marks.append("in the entry")
        if attribution := inventory.attributions.get(int(uses[row])):
            marks.append(f"a quotation of {date_label(attribution.years)}" if attribution.years else "set aside")
        if antedates[row] and task.kind != LAST:
            marks.append("earlier than the dictionary")
        name = textwrap.shorten(name, _NAME_LETTERS, placeholder="…")
        return Tag("  ·  ".join(filter(None, (name, status, *marks))), usual.colour)

    when_empty = f"None is left. Choose “{ALL_USES}” to look further."
    return Passages(task.sense.name, predictions.uses, is_listed, when_empty, tag, {task.order: np.argsort(rows)})


def task_advice(attestations: Attestations, task: Task) -> tuple[str, str]:
    """Return how a task stands, and the role of that notice."""
    if task.kind == QUOTATIONS:
        return "Choose passages to quote. Until you do, the entry shows up to two that the dictionary cites.", "info"
    sense = task.sense.id
    attestation = attestations.of(sense, task.kind)
    doubts = list(attestations.doubts(sense, task.kind))
    if attestation and attestation.is_confirmed:
        sentences = [f"You have confirmed a {task.kind} use of {date_label(attestation.years)}.", *doubts]
    elif attestations.predictions.inventory.attested.get((sense, task.kind)):
        beyond = "an earlier" if task.kind == FIRST else "a later"
        doubts = [
            f"The use that you confirmed is not the {task.kind} now: you have given this sense to {beyond} one, or "
            "that use has lost its sense or its date."
        ]
        sentences = list(doubts)
    else:
        sentences = [f"Read from the top, and stop at the {'earliest' if task.kind == FIRST else 'latest'} true use."]
    if task.kind == FIRST and (earliest := attestations.earliest_quotation(sense)):
        wording = textwrap.shorten(earliest.wording, _WORDING_LETTERS, placeholder="…")
        cited = attestations.describe_earliest(sense) + (f": “{wording}”" if wording and earliest.reference else "")
        absence = "" if earliest.is_located else " It was not located in this corpus."
        sentences.append(f"The dictionary's earliest is {cited}.{absence}")
    return " ".join(sentences), "caution" if doubts else "info"
