"""Defining a word's senses and labelling its uses."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Protocol

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import Saved
from wordtide.errors import WordtideError, counted
from wordtide.files import PathLike
from wordtide.settings import unknown
from wordtide.uses.senses import inventory as steps
from wordtide.uses.senses.inventory import MAKERS, PERSON, UNCLEAR, Inventory, Sense, Step
from wordtide.uses.senses.label_tables import read_labels
from wordtide.uses.senses.rules import FOLLOWED_BY, PRECEDED_BY, RELATIONS, Rule
from wordtide.uses.senses.sorting import UNSORTED

MOST_SENSES = 60
_LONGEST_GLOSS = 5000
LONGEST_NAME = 120


class Record(Protocol):
    """Where the steps are kept for good."""

    text: str
    """Names the stored text in which the uses' ids are places."""
    cache_folder: Path
    """Where encoders' vectors are kept."""

    def steps(self) -> list[Step]:
        """Those that stand, oldest first."""

    def add(self, what: str, taken: Sequence[Step], periods: str | None = None) -> None:
        """All or none, as one act that can be undone. A check says within which periods it was drawn."""

    def periods_checked(self) -> str | None:
        """Those of the last check. Under other periods, only a part of the checks may count."""

    def undo(self) -> str | None: ...

    def redo(self) -> str | None: ...

    def next_undo_and_redo(self) -> list[str]:
        """What each would take back; empty if nothing."""


class SenseEditor(ABC):
    """The acts that change a word's senses and labels. Each is on the disk when it returns."""

    def __init__(self, corpus: Corpus, word: str, uses: Hits, record: Record, saved: Saved | None) -> None:
        self.corpus = corpus
        self.word = word
        self.hits = uses
        self.record = record
        self._matches: Callable[[Rule], np.ndarray] = cache(
            partial(Rule.matches, corpus=corpus, uses=uses, saved=saved)
        )

    @property
    @abstractmethod
    def _suggested(self) -> list[Step]:
        """The steps that define the suggested groups and set phrases."""

    @property
    def are_suggested(self) -> bool:
        return not self.record.steps()

    def names(self) -> list[str]:
        return [each.name for each in self._inventory().senses.values()]

    def keep_suggestions(self) -> None:
        self._act("keeping the suggested groups", [])

    def define(self, name: str, *, gloss: str = "", teaches: bool | None = None, **queries: str) -> None:
        """A new sense. A query is given as `followed_by`, `preceded_by`, `near`, `in_sentence` or `part_of`.

        The first sense takes the place of the suggestions.
        """
        if strange := [relation for relation in queries if relation not in RELATIONS]:
            raise unknown("kind of query", strange[0], RELATIONS)
        rules = [
            Rule(relation, query, relation not in (FOLLOWED_BY, PRECEDED_BY) if teaches is None else teaches)
            for relation, query in queries.items()
        ]
        self.describe(None, name, gloss, rules)

    def describe(
        self, sense: str | None, name: str, gloss: str, rules: Sequence[Rule], uses: Sequence[int] = ()
    ) -> None:
        """Make a sense, or change the one of that name. A person's `uses` are moved to it."""
        inventory = self._inventory() if sense or uses else Inventory(self.record.steps())
        own = self._sense(inventory, sense) if sense else None
        if len(gloss) > _LONGEST_GLOSS:
            raise WordtideError(f"A gloss may have up to {_LONGEST_GLOSS:,} letters.")
        for rule in rules:
            if not self._matches(rule).any() and not (own and rule in own.rules):
                raise WordtideError(f"No use of “{self.word}” is {rule}.")
        name, identifier = free_name(inventory, name, own), own.id if own else steps.new_id()
        taken = [steps.define(identifier, name, gloss.strip(), rules)]
        taken += [steps.label(identifier, self._own(uses), PERSON)] if uses else []
        self._act(f"{'changing' if own else 'adding'} “{name}”", taken, keep=bool(sense or uses))

    def count(self, rule: Rule) -> int:
        return int(self._matches(rule).sum())

    def rename(self, sense: str, name: str) -> None:
        own = self._sense(self._inventory(), sense)
        self.describe(sense, name, own.gloss, own.rules)

    def label(self, labels: Mapping[int, str | None], *, made_by: str = "script") -> None:
        """Give uses a sense by its name, or “unclear”. A new name makes a new sense, and None takes a label back."""
        self.give({use: (name, made_by) for use, name in labels.items()})

    def check(self, answers: Mapping[int, str], *, made_by: str = "script", periods: str | None = None) -> None:
        """As `label`, for the uses that `to_check` gave. Their `periods` become the usual ones for this word."""
        self.give({use: (name, made_by) for use, name in answers.items()}, checked=True, periods=periods)

    def import_labels(self, path: PathLike, *, made_by: str = "script") -> list[str]:
        """From a table with the columns `use,sense` or `document,sense`. Returns notes on what was taken."""
        found, notes = read_labels(Path(path), self.corpus, self.hits, self.word)
        inventory = Inventory(self.record.steps())
        standing = inventory.supplied | inventory.settled

        def maker(use: int, name: str, stated: str | None) -> str:
            """A row whose sense was changed in an export is no longer the work of whoever it names."""
            label = standing.get(use)
            is_changed = (
                label and label.made_by == stated and _name(inventory, label.sense).casefold() != name.casefold()
            )
            return made_by if not stated or (is_changed and made_by == PERSON) else stated

        labels = {use: (each.sense, maker(use, each.sense, each.made_by)) for use, each in found.items()}
        covered = sum(
            who != PERSON
            and use in inventory.settled
            and _name(inventory, inventory.settled[use].sense).casefold() != name.casefold()
            for use, (name, who) in labels.items()
        )
        self.give(labels, what=f"importing “{Path(path).name}”")
        kept = (
            [f"{counted(covered, 'use')} had another label from a person or a check, which stays."] if covered else []
        )
        return [f"Took {counted(len(labels), 'label')} from “{Path(path).name}”.", *notes, *kept]

    def give(
        self,
        labels: Mapping[int, tuple[str | None, str]],
        checked: bool = False,
        what: str = "",
        periods: str | None = None,
    ) -> None:
        """For each use, a sense's name and who says so. If they name any suggested group, those are kept."""
        self._own(labels)
        inventory, names = Inventory(self.record.steps()), {name for name, _ in labels.values() if name}
        keep = not inventory.senses and not self.record.steps()
        keep = keep and (names <= {UNCLEAR} or any(map(Inventory(self._suggested).named, names)))
        inventory, taken = self._inventory() if keep else inventory, []
        grouped: dict[tuple[str | None, str], list[int]] = defaultdict(list)
        for use, (name, who) in labels.items():
            if who not in MAKERS:
                raise unknown("maker of labels", who, MAKERS)
            grouped[name, who].append(int(use))
        for (name, who), uses in grouped.items():
            sense = None if name is None else UNCLEAR if name.strip().casefold() == UNCLEAR else ""
            if name is not None and not sense:
                if (own := inventory.named(name)) is None:
                    own = Sense(steps.new_id(), free_name(inventory, name, None))
                    inventory.senses[own.id] = own
                    taken.append(steps.define(own.id, own.name))
                sense = own.id
            taken.append(steps.label(sense, uses, who, checked))
        if labels:
            self._act(
                what or f"{'checking' if checked else 'labelling'} {counted(len(labels), 'passage')}",
                taken,
                keep,
                periods,
            )

    def merge(self, senses: Sequence[str]) -> None:
        """Into the first, which keeps its name."""
        inventory = self._inventory()
        chosen = list({(own := self._sense(inventory, name)).id: own for name in senses}.values())
        if len(chosen) < 2:
            raise WordtideError("It takes two senses or more to merge.")
        first, *others = chosen
        self._act(f"merging into “{first.name}”", [steps.merge(each.id, first.id) for each in others])

    def remove(self, sense: str) -> None:
        own = self._sense(self._inventory(), sense)
        self._act(f"removing “{own.name}”", [steps.remove(own.id)])

    def set_aside(self, sense: str, aside: bool = True) -> None:
        """Leave a sense's uses out of the checks and the shares, or with False take them in again."""
        own = self._sense(self._inventory(), sense)
        what = f"setting “{own.name}” aside" if aside else f"counting “{own.name}” again"
        self._act(what, [steps.set_aside(own.id, aside)])

    def undo(self) -> str | None:
        """Take back the last change, and say what it was. The record of it stays."""
        return self.record.undo()

    def redo(self) -> str | None:
        return self.record.redo()

    def _inventory(self) -> Inventory:
        return Inventory(self.record.steps() or self._suggested)

    def _act(self, what: str, taken: Sequence[Step], keep: bool = True, periods: str | None = None) -> None:
        """With `keep`, a first act also stores the suggestions that it builds on."""
        self.record.add(what, [*(self._suggested if keep and self.are_suggested else ()), *taken], periods)

    def _own(self, uses: Iterable[int]) -> list[int]:
        ids = np.array(list(uses), np.int64)
        if len(strange := ids[self.hits.rows_of(ids) < 0]):
            raise WordtideError(f"{strange[0]} is not a use of “{self.word}”.")
        return list(ids.tolist())

    @staticmethod
    def _sense(inventory: Inventory, name: str) -> Sense:
        if sense := inventory.named(name):
            return sense
        raise unknown("sense", name, (each.name for each in inventory.senses.values()))


def _name(inventory: Inventory, sense: str) -> str:
    return UNCLEAR if sense == UNCLEAR else inventory.senses[sense].name


def free_name(inventory: Inventory, typed: str, own: Sense | None) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise WordtideError(f"A sense needs a name, of up to {LONGEST_NAME} letters. The gloss may be longer.")
    if name.casefold() in (UNCLEAR, UNSORTED) or inventory.named(name) not in (None, own):
        raise WordtideError(f"“{name}” is taken. Choose another name, or merge the two senses.")
    if own is None and len(inventory.senses) >= MOST_SENSES:
        raise WordtideError(f"A word may have up to {MOST_SENSES} senses.")
    return name
