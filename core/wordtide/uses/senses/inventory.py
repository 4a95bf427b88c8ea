"""A word's senses and labels as they stand, worked out from all the steps that have been taken.

A step is a plain dictionary, as the project's journal stores it. The functions at the foot make them.
"""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wordtide.uses.senses.rules import Rule

Step = dict[str, Any]
UNCLEAR = "unclear"
"""Stands for a sense's id and its name, in the label of a use whose sense cannot be told."""
PROGRAM, PERSON = "wordtide", "person"
MAKERS = (PERSON, "script", "model")


@dataclass
class Sense:
    id: str
    name: str
    gloss: str = ""
    rules: list[Rule] = field(default_factory=list)
    seeds: list[int] = field(default_factory=list)
    """Uses that the program chose to stand for a suggested group. They are no labels."""
    is_set_aside: bool = False
    """Its uses take no checks and no share."""

    @property
    def is_closed(self) -> bool:
        """It has only the uses that its rules match, or that are labelled so."""
        return bool(self.rules) and not self.seeds and not any(rule.teaches for rule in self.rules)


class Label(NamedTuple):
    sense: str
    made_by: str
    weight: float
    """Passages that were moved by the hundred were not all read, and teach less each."""


class Choice(NamedTuple):
    """A pretrained encoder that sorts a word."""

    name: str
    fingerprint: str
    uses: int
    """The size of the random sample that it sorts."""
    alone: bool = False
    """Without the corpus's own clues."""


class Inventory:
    def __init__(self, steps: Iterable[Step]) -> None:
        self.senses: dict[str, Sense] = {}
        self.settled: dict[int, Label] = {}
        """What a person said, or anyone in a blind check."""
        self.supplied: dict[int, Label] = {}
        """What a script or a model said. It never covers a settled label."""
        self.checked: set[int] = set()
        """The uses that were labelled blind, when they came up at random."""
        self.encoder: Choice | None = None
        self._merged: dict[str, str] = {}
        self._ever_named: dict[str, str] = {}
        for step in steps:
            getattr(self, f"_{step['do']}")(**{key: value for key, value in step.items() if key != "do"})

    @property
    def checks(self) -> dict[int, Label]:
        """The blind answer for each checked use. A later label may differ from it."""
        return {use: self.settled[use] for use in self.checked}

    def _set_aside(self, sense: str, aside: bool) -> None:
        self.senses[self.standing(sense)].is_set_aside = aside

    def named(self, name: str) -> Sense | None:
        key = " ".join(name.split()).casefold()
        return next((each for each in self.senses.values() if each.name.casefold() == key), None)

    def once_named(self, name: str) -> Sense | None:
        """Also if it has been renamed or merged since."""
        return self.named(name) or self.senses.get(self.standing(self._ever_named.get(name.casefold(), "")))

    def standing(self, sense: str) -> str:
        """The id under which a sense goes now."""
        while sense in self._merged:
            sense = self._merged[sense]
        return sense

    def _define(self, sense: str, name: str, gloss: str, rules: Sequence[Sequence[Any]]) -> None:
        sense, namesake = self.standing(sense), self.named(name)
        own = self.senses.setdefault(sense, Sense(sense, name))
        own.name, own.gloss, own.rules = name, gloss, [Rule(*each) for each in rules]
        self._ever_named[name.casefold()] = sense
        if namesake and namesake is not own:  # two words with senses have been corrected into one
            self._merge(sense, namesake.id)

    def _seed(self, sense: str, uses: Sequence[int]) -> None:
        if own := self.senses.get(self.standing(sense)):
            own.seeds = list(uses)

    def _label(self, sense: str | None, uses: Sequence[int], made_by: str, checked: bool = False) -> None:
        labels = self.settled if made_by == PERSON or checked else self.supplied
        if sense is None:
            for use in uses:
                labels.pop(use, None)
                self.supplied.pop(use, None)
            self.checked &= self.settled.keys()
        elif (sense := self.standing(sense)) in self.senses or sense == UNCLEAR:
            labels |= dict.fromkeys(uses, Label(sense, made_by, 1.0 if checked else min((50 / len(uses)) ** 0.5, 1)))
            self.checked.update(uses if checked else ())

    def _merge(self, sense: str, into: str) -> None:
        sense, into = self.standing(sense), self.standing(into)
        if sense != into and sense in self.senses and into in self.senses:
            gone, kept = self.senses.pop(sense), self.senses[into]
            self._merged[sense] = into
            kept.gloss = "; ".join(dict.fromkeys(filter(None, (kept.gloss, gone.gloss))))
            kept.rules, kept.seeds = list(dict.fromkeys(kept.rules + gone.rules)), kept.seeds + gone.seeds
            for labels in (self.settled, self.supplied):
                labels |= {use: each._replace(sense=into) for use, each in labels.items() if each.sense == sense}

    def _remove(self, sense: str) -> None:
        self.senses.pop(sense := self.standing(sense), None)
        self.settled, self.supplied = (
            {use: each for use, each in labels.items() if each.sense != sense}
            for labels in (self.settled, self.supplied)
        )
        self.checked &= self.settled.keys()

    def _recheck(self, sense: str) -> None:
        self.checked = {use for use in self.checked if self.settled[use].sense != self.standing(sense)}

    def _sort_by(self, encoder: dict[str, Any] | None) -> None:
        self.encoder = Choice(**encoder) if encoder else None


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def define(sense: str, name: str, gloss: str = "", rules: Sequence[Rule] = ()) -> Step:
    return {"do": "define", "sense": sense, "name": name, "gloss": gloss, "rules": [list(each) for each in rules]}


def seed(sense: str, uses: Iterable[int]) -> Step:
    return {"do": "seed", "sense": sense, "uses": list(map(int, uses))}


def label(sense: str | None, uses: Iterable[int], made_by: str, checked: bool = False) -> Step:
    """Without a sense, the uses go back to being sorted by the program."""
    return {"do": "label", "sense": sense, "uses": list(map(int, uses)), "made_by": made_by, "checked": checked}


def merge(sense: str, into: str) -> Step:
    return {"do": "merge", "sense": sense, "into": into}


def remove(sense: str) -> Step:
    return {"do": "remove", "sense": sense}


def set_aside(sense: str, aside: bool) -> Step:
    return {"do": "set_aside", "sense": sense, "aside": aside}


def recheck(sense: str) -> Step:
    """A check that gave a sense before it was split does not say which part was meant. Its label stays."""
    return {"do": "recheck", "sense": sense}


def sort_by(choice: Choice | None) -> Step:
    """None goes back to the corpus's own vectors."""
    return {"do": "sort_by", "encoder": choice._asdict() if choice else None}
