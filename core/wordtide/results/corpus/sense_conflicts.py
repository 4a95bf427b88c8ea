"""Where merged copies disagree about a word's senses or labels, in the scholar's words."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from wordtide.corpus.search.anchors import Anchor
from wordtide.project.conflicts import Conflict
from wordtide.results.corpus.sense_log import JournalSenseLog
from wordtide.senses.inventories import steps
from wordtide.senses.inventories.attestation_history import Attribution, attribute_step
from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.label_history import PERSON, LabelDispute
from wordtide.senses.inventories.rules import Rule
from wordtide.senses.inventories.sense_history import FATE, KEPT, REMOVED, SenseDispute
from wordtide.senses.inventories.steps import Step
from wordtide.wording import plural

_TITLE_OF_FIELD = {
    "name": "The name of",
    "gloss": "The gloss of",
    "rules": "The queries of",
    "is_set_aside": "Whether to count",
    "parent": "The place of",
}

Side = tuple[str, Step]
"""What a copy says, and the step that makes it hold."""


def sense_conflicts(log: JournalSenseLog, word: str) -> Iterator[Conflict]:
    """Yield a conflict for each field of a sense, and each use, on which copies disagree."""
    inventory = Inventory(log.steps())

    def settle(sides: Sequence[Side], side: int) -> None:
        log.add("settling a conflict", [*Inventory(log.steps()).implied_steps(), sides[side][1]])

    def conflict(about: str, sides: Sequence[Side]) -> Conflict:
        return Conflict(about, [text for text, _ in sides], partial(settle, sides))

    for dispute in inventory.current_senses.disputes():
        name = inventory.senses[dispute.sense].name
        about = f"{_TITLE_OF_FIELD.get(dispute.field, 'Whether to keep')} the sense “{name}” of “{word}”"
        yield conflict(about, [_side_on_sense(inventory, dispute, value) for value in dispute.values])
    disputes = list(inventory.labels.disputes())
    for each, anchor in zip(disputes, log.anchors_of([each.use for each in disputes]), strict=True):
        yield conflict(f"The sense of {_in_its_passage(anchor)}", _sides_on_use(inventory, each))
    for use, attributions in inventory.attestation_histories.disputes():
        sides = [(_describe_attribution(each), attribute_step(use, each)) for each in attributions]
        yield conflict(f"Who wrote {_in_its_passage(log.anchors_of([use])[0])}", sides)


def _side_on_sense(inventory: Inventory, dispute: SenseDispute, value: Any) -> Side:
    if dispute.field == FATE:
        return _side_on_fate(inventory, dispute.sense, value)
    if dispute.field == "rules":
        text = "; ".join(f"Uses {Rule(*each)}" for each in value) or "No query"
    elif dispute.field == "is_set_aside":
        text = "Set it aside" if value else "Count it"
    elif dispute.field == "parent":
        parent = inventory.senses.get(inventory.current_senses.current_id(value))
        text = f"Below “{parent.name}”" if parent else "At the top level"
    else:
        text = value or "No gloss"
    return text, steps.change(dispute.sense, **{dispute.field: value})


def _side_on_fate(inventory: Inventory, sense: str, fate: str) -> Side:
    if fate == REMOVED:
        return "Remove it, with its labels", steps.remove(sense)
    if fate == KEPT:
        label_count = sum(each.sense == sense for each in inventory.all_labels.values())
        return f"Keep it, with its {plural(label_count, 'label')}", steps.keep(sense)
    into = inventory.senses[inventory.current_senses.current_id(fate)]
    return f"Merge it into “{into.name}”", steps.merge(sense, into.id)


def _describe_attribution(attribution: Attribution | None) -> str:
    if attribution is None:
        return "The author of that text"
    return f"{attribution.author or 'Another author'} ({attribution.years or 'set aside'})"


def _in_its_passage(anchor: Anchor) -> str:
    return f"“{anchor.word}” in “{anchor.before}{anchor.word}{anchor.after}” ({anchor.document})"


def _sides_on_use(inventory: Inventory, dispute: LabelDispute) -> list[Side]:
    return [
        (
            inventory.name_of(label) + ("" if label.made_by == PERSON else f" (by a {label.made_by})"),
            steps.label(label.sense, [dispute.use], label.made_by, dispute.is_check, for_branch=label.is_for_branch),
        )
        for label in dispute.labels
    ]
