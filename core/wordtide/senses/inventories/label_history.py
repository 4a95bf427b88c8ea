"""A word's labels and checks as they stand, worked out from every one that was given in any copy of the project."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from wordtide.senses.inventories.concurrent_writes import Moment, Register, Write, written

PROGRAM = "wordtide"
PERSON = "person"
SCRIPT = "script"
MODEL = "model"
MAKERS = (PERSON, SCRIPT, MODEL)
DICTIONARY = "dictionary"
"""The maker of the label that a located quotation gives. No step stores such a label."""
UNCLEAR = "unclear"
"""Stands for a sense's id and its name, in the label of a use whose sense cannot be told."""
UNSORTED = "not sorted"
"""Stands for a sense's name while no sense has an example."""


class Label(NamedTuple):
    """The sense that someone gave to a use."""

    sense: str
    made_by: str
    weight: float
    """Its weight as an example: below 1 for passages that were labelled by the hundred, and so not all read."""
    is_for_document: bool = False
    """It was given to all of a document's uses at once."""
    is_for_branch: bool = False
    """It says only that the use has this sense or one below it, as when the branch was folded."""


class LabelDispute(NamedTuple):
    """The different labels that copies of a project have for one use. The last holds until the dispute is settled."""

    use: int
    labels: list[Label]
    is_check: bool


class _Layer:
    """A register for each use. Its values are tuples of labels, of which the first whose sense still exists counts."""

    def __init__(self) -> None:
        self.registers: dict[int, Register] = {}

    def change(self, uses: Sequence[int], change: Callable[[Register], Register]) -> None:
        # Uses that were labelled together share one register, which is changed once. Holding `before` keeps its id.
        changed: dict[int, tuple[Register, Register]] = {}
        for use in uses:
            before = self.registers.get(use, ())
            if id(before) not in changed:
                changed[id(before)] = before, change(before)
            self.registers[use] = changed[id(before)][1]

    def write(self, at: Moment, uses: Sequence[int], *labels: Label) -> None:
        self.change(uses, lambda register: written(register, Write(at, labels)))

    def clear(self, at: Moment, uses: Sequence[int]) -> None:
        self.change(uses, lambda register: tuple(each for each in register if not each.at.precedes(at)))

    def current(self, resolve: Callable[[Label], Label | None]) -> dict[int, list[Label]]:
        """Return each labelled use's labels, one for each sense, and the newest last."""
        registers = {id(register): register for register in self.registers.values()}
        resolved = {key: _current_labels(register, resolve) for key, register in registers.items()}
        return {use: resolved[id(register)] for use, register in self.registers.items() if resolved[id(register)]}


def _current_labels(register: Register, resolve: Callable[[Label], Label | None]) -> list[Label]:
    by_sense: dict[str, Label] = {}
    for write in register:
        if label := next(filter(None, map(resolve, write.value)), None):
            by_sense.pop(label.sense, None)
            by_sense[label.sense] = label
    return list(by_sense.values())


class LabelHistories:
    """All labels and checks, given in causal order. People's are kept apart from those of programs."""

    def __init__(self) -> None:
        self.by_people = _Layer()
        self.by_programs = _Layer()
        self.checked_by_people = _Layer()
        self.checked_by_programs = _Layer()
        self.from_programs_checks = _Layer()
        """Programs' answers as labels. They are apart, so that a check does not replace the guess that it tests."""

    def label(self, at: Moment, uses: Sequence[int], label: Label) -> None:
        """Record a label for some uses."""
        layer = self.by_people if label.made_by == PERSON else self.by_programs
        layer.write(at, uses, label)
        if label.made_by != PERSON:
            self.from_programs_checks.clear(at, uses)

    def check(self, at: Moment, uses: Sequence[int], label: Label) -> None:
        """Record a check, which is a label too. A person's earlier label is the answer to a program's check."""
        if label.made_by == PERSON:
            self.label(at, uses, label)
            self.checked_by_people.write(at, uses, label)
            return
        self.from_programs_checks.write(at, uses, label)
        for use in uses:
            by_person = [newest.value[0] for newest in self.by_people.registers.get(use, ())[-1:]]
            self.checked_by_programs.write(at, [use], *by_person, label)

    def take_back(self, at: Moment, uses: Sequence[int], made_by: str) -> None:
        """Remove labels. A check stays, since a sample from which answers can be withdrawn is no longer random."""
        self.by_programs.clear(at, uses)
        self.from_programs_checks.clear(at, uses)
        if made_by == PERSON:
            self.by_people.clear(at, uses)

    def drop_checks(self, is_dropped: Callable[[Label], bool]) -> None:
        """Remove the checks whose answers meet a condition."""
        for layer in (self.checked_by_people, self.checked_by_programs):
            layer.change(
                list(layer.registers),
                lambda register: tuple(each for each in register if not is_dropped(each.value[0])),
            )


class CurrentLabels:
    """The labels after all steps. `current_id` gives the id that a sense has now, or None if it is removed."""

    def __init__(self, histories: LabelHistories, current_id: Callable[[str], str | None]) -> None:
        @cache
        def resolve(label: Label) -> Label | None:
            sense = UNCLEAR if label.sense == UNCLEAR else current_id(label.sense)
            return label._replace(sense=sense) if sense else None

        self._checks = histories.checked_by_programs.current(resolve) | histories.checked_by_people.current(resolve)
        self._by_people = histories.by_people.current(resolve)
        self._by_programs = histories.by_programs.current(resolve)
        from_checks = histories.from_programs_checks.current(resolve)
        self._by_programs |= {use: labels for use, labels in from_checks.items() if use not in self._checks}
        self.checks = _newest(self._checks)
        self.confirmed = self.checks | _newest(self._by_people)
        self.automatic = _newest(self._by_programs)

    def disputes(self) -> Iterator[LabelDispute]:
        """Yield at most one dispute for a use. Programs' labels are disputed only where no label is confirmed."""
        uncovered = {use: labels for use, labels in self._by_programs.items() if use not in self.confirmed}
        disputed = {
            use: LabelDispute(use, labels, layer is self._checks)
            for layer in (uncovered, self._by_people, self._checks)
            for use, labels in layer.items()
            if len(labels) > 1
        }
        return (disputed[use] for use in sorted(disputed))


def _newest(labels: dict[int, list[Label]]) -> dict[int, Label]:
    return {use: each[-1] for use, each in labels.items()}
