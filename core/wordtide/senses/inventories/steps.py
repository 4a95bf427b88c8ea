"""The steps that change a word's senses and labels, as the plain dictionaries that the project's journal stores.

A step that is read from the journal also has its `Origin`, under "origin". Steps without one count as successive.
"""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordtide.senses.inventories.rules import Rule

Step = dict[str, Any]
SENSES = "senses"
"""The topic of the journal's entries that hold steps."""
CLUSTER_PREFIX = "group "
PHRASE_PREFIX = "phrase "
"""The id of a suggested sense is its name after one of these prefixes, so it is the same in every copy."""
ENTRY_PREFIX = "entry "
"""The id of a dictionary's sense is this, a hash of its entry, and its number."""


class EncoderChoice(NamedTuple):
    """A pretrained encoder whose vectors the classifier uses for a word."""

    name: str
    fingerprint: str
    uses: int
    """The size of the random sample that it classifies."""
    alone: bool = False
    """Without the built-in features."""


def new_id() -> str:
    """Return a random id for a sense."""
    return uuid.uuid4().hex[:12]


def define(sense: str, name: str, gloss: str = "", rules: Sequence[Rule] = (), **fields: str) -> Step:
    """Return the step that makes a sense. Further `fields` are left out if they are empty."""
    given = {field: value for field, value in fields.items() if value}
    return change(sense, name=name, gloss=gloss, rules=[list(each) for each in rules], **given)


def change(sense: str, **fields: Any) -> Step:
    """Return the step that sets some fields of a sense. Changes to different fields do not conflict."""
    return {"do": "define", "sense": sense, **fields}


def seed(sense: str, uses: Iterable[int]) -> Step:
    """Return the step that gives a suggested sense its typical uses."""
    return {"do": "seed", "sense": sense, "uses": list(map(int, uses))}


def label(
    sense: str | None,
    uses: Iterable[int],
    made_by: str,
    checked: bool = False,
    for_document: bool = False,
    for_branch: bool = False,
) -> Step:
    """Return the step that gives uses a sense or, with None, takes their labels back."""
    step = {"do": "label", "sense": sense, "uses": list(map(int, uses)), "made_by": made_by, "checked": checked}
    flags = {"for_document": for_document, "for_branch": for_branch}
    return step | {name: True for name, is_set in flags.items() if is_set}


def fold(folded: Iterable[str] = (), opened: Iterable[str] = ()) -> Step:
    """Return the step that folds some branches and opens others. It changes no label, so it causes no conflict."""
    return {"do": "fold", "folded": sorted(folded), "opened": sorted(opened)}


def quote(quotation: str, sense: str, use: int | None, **fields: Any) -> Step:
    """Return the step that puts a dictionary's quotation under a sense. The `fields` are a `SenseQuotation`'s."""
    return {"do": "quote", "quotation": quotation, "sense": sense, "uses": [] if use is None else [int(use)], **fields}


def reject(quotations: Iterable[str], is_rejected: bool = True) -> Step:
    """Return the step that rejects some quotations, or restores them."""
    return {"do": "reject", "quotations": list(quotations), "is_rejected": is_rejected}


def merge(sense: str, into: str) -> Step:
    """Return the step that merges a sense into another."""
    return {"do": "merge", "sense": sense, "into": into}


def remove(sense: str) -> Step:
    """Return the step that removes a sense, with its labels."""
    return {"do": "remove", "sense": sense}


def keep(sense: str) -> Step:
    """Return the step that overrules another copy's merge or removal of a sense."""
    return {"do": "keep", "sense": sense}


def recheck(sense: str) -> Step:
    """Return the step that drops a split sense's checks, which do not say which part was meant. Labels stay."""
    return {"do": "recheck", "sense": sense}


def sort_by(choice: EncoderChoice | None) -> Step:
    """Return the step that chooses an encoder or, with None, none."""
    return {"do": "sort_by", "encoder": choice._asdict() if choice else None}


def uses_in(steps: Iterable[Step]) -> np.ndarray:
    """Return the ids of all uses that some steps name, each once."""
    return np.unique(np.array([use for step in steps for use in step.get("uses", ())], np.int64))


def with_new_ids(steps: Iterable[Step], new_ids: Mapping[int, int]) -> list[Step]:
    """Return the steps with some of their uses' ids replaced."""
    return [
        step | {"uses": [new_ids.get(use, use) for use in step["uses"]]} if new_ids and "uses" in step else step
        for step in steps
    ]
