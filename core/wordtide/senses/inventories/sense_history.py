"""A word's senses as they stand, worked out from every definition, merge and removal in any copy of the project.

A merge or a removal takes effect only if it was made with knowledge of all that it would hide. Otherwise the sense
stays, and the dispute is listed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from wordtide.senses.inventories.concurrent_writes import START, Moment, Register, Write, distinct, written
from wordtide.senses.inventories.quotations import SenseQuotation
from wordtide.senses.inventories.rules import Rule
from wordtide.senses.inventories.steps import CLUSTER_PREFIX, ENTRY_PREFIX, PHRASE_PREFIX

FATE = "fate"
"""The register that says KEPT, REMOVED, or the id of the sense into which this one is merged."""
KEPT = "kept"
REMOVED = "removed"
_SUGGESTED = (CLUSTER_PREFIX, PHRASE_PREFIX, ENTRY_PREFIX)
_TYPED_FIELDS = ("name", "gloss", "rules", "is_set_aside", "parent")


@dataclass
class Sense:
    """One sense of a word."""

    id: str
    name: str
    gloss: str = ""
    rules: list[Rule] = field(default_factory=list)
    seeds: list[int] = field(default_factory=list)
    """Uses that the program chose to stand for a suggested cluster. They are no labels."""
    is_set_aside: bool = False
    """Its uses take no checks and no share."""
    parent: str = ""
    """The id of the sense above it; empty at the top level."""
    number: str = ""
    """A dictionary's number for it, such as “I.A.1”. Its name starts with that, until it is renamed."""
    dictionary: str = ""
    """The name of the dictionary from which it was taken."""
    quotations: list[SenseQuotation] = field(default_factory=list, compare=False)
    subsenses: list["Sense"] = field(default_factory=list, compare=False)
    """All senses below it, where it stands for its whole branch. Otherwise it is empty."""

    @property
    def members(self) -> list["Sense"]:
        """The senses that it stands for: itself and any `subsenses`."""
        return [self, *self.subsenses]

    @property
    def is_from_dictionary(self) -> bool:
        """Whether it was taken from a dictionary's entry."""
        return self.id.startswith(ENTRY_PREFIX)

    @property
    def is_quoted(self) -> bool:
        """Whether any of its members has a quotation that is not rejected."""
        return any(not each.is_rejected for member in self.members for each in member.quotations)

    @property
    def quoted_name(self) -> str:
        """Its name in one pair of quotation marks, which that of a set phrase already has."""
        return f"“{self.name.strip('“”')}”"

    @property
    def is_closed(self) -> bool:
        """Whether it has only the uses that its rules match or that are labelled so, and no predicted ones."""
        parents = {each.parent for each in self.subsenses}
        has_rules = all(each.rules or each.id in parents for each in self.members)
        learns = any(each.seeds or any(rule.teaches for rule in each.rules) for each in self.members)
        return has_rules and not learns and not self.is_quoted


class SenseDispute(NamedTuple):
    """The different values that copies have for a field of a sense, or its FATE. The last holds until it is settled."""

    sense: str
    field: str
    values: list[Any]


@dataclass
class _History:
    """All that has been said of one sense."""

    names: list[str]
    registers: dict[str, Register] = field(default_factory=lambda: defaultdict(tuple))
    created: list[Moment] = field(default_factory=list)
    edits: Register = ()
    uses: Register = ()
    """When it was last given to a use, or another sense was merged into it."""

    def write(self, name: str, value: Any, at: Moment) -> None:
        self.registers[name] = written(self.registers[name], Write(at, value))

    def values(self, name: str) -> list[Any]:
        return distinct(each.value for each in self.registers[name])

    def fate_overlooks(self, writes: Register) -> bool:
        """Whether any of these writes was unknown to all who merged or removed the sense."""
        return any(not any(each.at.precedes(fate.at) for fate in self.registers[FATE]) for each in writes)

    def is_written_after(self, name: str, moment: Moment) -> bool:
        return any(moment.precedes(each.at) for each in self.registers[name])


class SenseHistories:
    """All definitions, merges and removals of a word's senses, given in causal order."""

    def __init__(self) -> None:
        self.histories: dict[str, _History] = {}
        self._suggested_again: set[str] = set()

    def define(self, at: Moment, sense: str, fields: Mapping[str, Any]) -> None:
        """Record some fields of a sense, which is made if it is new."""
        is_known = sense in self.histories
        history = self.histories.setdefault(sense, _History([]))
        is_new = not any(each.precedes(at) for each in history.created)
        if is_new:
            history.created.append(at)
        is_suggestion = is_new and sense.startswith(_SUGGESTED) and "name" in fields
        if is_suggestion and is_known:
            self._suggested_again.add(sense)
            return
        if "name" in fields:
            history.names.append(fields["name"])
            self._join_namesake(at, sense, fields["name"])
        for name, value in fields.items():
            history.write(name, value, START if is_suggestion else at)  # what anyone types replaces a suggestion
        if not is_suggestion:
            history.edits = written(history.edits, Write(at, None))

    def _join_namesake(self, at: Moment, sense: str, name: str) -> None:
        """Merge a sense into an earlier one of the same name, as happens when two words are corrected into one."""
        for other, history in self.histories.items():
            has_name = any(
                each.value.casefold() == name.casefold() and each.at.precedes(at) for each in history.registers["name"]
            )
            if has_name and other != sense and history.values(FATE) in ([], [KEPT]):
                self.set_fate(at._replace(number=at.number + 1), sense, other)
                return

    def seed(self, at: Moment, sense: str, uses: list[int]) -> None:
        """Record a sense's seeds, unless another copy has already made the same suggestion."""
        if sense in self._suggested_again:
            self._suggested_again.remove(sense)
        elif sense in self.histories:
            self.histories[sense].write("seeds", uses, at)

    def note_use(self, at: Moment, sense: str) -> None:
        """Record that a sense was used, so that a removal which did not know of this does not take effect."""
        if history := self.histories.get(sense):
            history.uses = written(history.uses, Write(at, None))

    def set_fate(self, at: Moment, sense: str, fate: str) -> None:
        """Record that a sense is KEPT, REMOVED, or merged into another."""
        if sense in self.histories and (fate in (KEPT, REMOVED) or fate in self.histories):
            self.histories[sense].write(FATE, fate, at)
            self.note_use(at, fate)

    def merged_so_far(self, sense: str) -> str:
        """Return the sense that this one has been merged into by the steps taken until now."""
        visited = {sense}
        while sense in self.histories and (fates := self.histories[sense].values(FATE)):
            if fates[-1] in (KEPT, REMOVED, *visited):
                break
            sense = fates[-1]
            visited.add(sense)
        return sense


class CurrentSenses:
    """The senses after all steps."""

    def __init__(self, histories: SenseHistories) -> None:
        self._histories = {sense: history for sense, history in histories.histories.items() if history.names}
        self.senses = {sense: _as_last_written(sense, history) for sense, history in self._histories.items()}
        self.parents = {sense: each.parent for sense, each in self.senses.items()}
        """The parent that was last written for every sense, also for those that are merged or removed."""
        self.merged: dict[str, str] = {}
        self.namesakes: list[tuple[str, str]] = []
        """The senses that different copies made under one name, each with the one into which it is merged."""
        self._apply_merges()
        self._apply_removals()
        self._resolve_namesakes()

    def current_id(self, sense: str) -> str:
        """Return the id that a sense has now, after any merges."""
        while sense in self.merged:
            sense = self.merged[sense]
        return sense

    def once_named(self, name: str) -> list[str]:
        """Return the ids of all senses that ever had this name."""
        key = " ".join(name.split()).casefold()
        return [sense for sense, history in self._histories.items() if key in map(str.casefold, history.names)]

    def is_as_suggested(self, sense: str) -> bool:
        """Return whether the program suggested a sense, and nobody has edited or used it."""
        history = self._histories[sense]
        return sense.startswith(_SUGGESTED) and not history.edits and not history.uses

    def _apply_merges(self) -> None:
        moments = {sense: each.registers[FATE][0].at for sense, each in self._histories.items() if each.registers[FATE]}
        for sense in sorted(moments, key=lambda each: moments[each].number):
            history = self._histories[sense]
            into, *other_fates = history.values(FATE)
            is_agreed = into in self._histories and not other_fates and not history.fate_overlooks(history.edits)
            if is_agreed and self.current_id(into) != sense:
                self._merge(sense, self.current_id(into), moments[sense])

    def _merge(self, sense: str, into: str, at: Moment | None) -> None:
        """Join two senses' fields, except those written since the merge, which already include both."""
        merged = self.senses.pop(sense)
        target = self.senses[into]
        self.merged[sense] = into
        joined = {
            "gloss": "; ".join(dict.fromkeys(filter(None, (target.gloss, merged.gloss)))),
            "rules": list(dict.fromkeys(target.rules + merged.rules)),
            "seeds": target.seeds + merged.seeds,
        }
        for name, value in joined.items():
            if at is None or not self._histories[into].is_written_after(name, at):
                setattr(target, name, value)

    def _apply_removals(self) -> None:
        work: dict[str, Register] = defaultdict(tuple)
        for sense, history in self._histories.items():
            work[self.current_id(sense)] += history.edits + history.uses
        for sense in list(self.senses):
            history = self._histories[sense]
            if history.values(FATE) == [REMOVED] and not history.fate_overlooks(work[sense]):
                del self.senses[sense]

    def _resolve_namesakes(self) -> None:
        """Merge senses that were made under one name. One that was renamed to a used name gets a number."""
        id_of_name: dict[str, str] = {}
        for sense in list(self.senses.values()):
            first = id_of_name.setdefault(sense.name.casefold(), sense.id)
            if first == sense.id:
                continue
            if self.has_first_name(first) and self.has_first_name(sense.id):
                self.namesakes.append((sense.id, first))
                self._merge(sense.id, first, None)
            else:
                used_names = {each.name.casefold() for each in self.senses.values()}
                numbered = (f"{sense.name} ({number})" for number in count(2))
                sense.name = next(name for name in numbered if name.casefold() not in used_names)

    def has_first_name(self, sense: str) -> bool:
        """Return whether a sense has the name with which it was made."""
        return self._histories[sense].names[0].casefold() == self.senses[sense].name.casefold()

    def disputes(self) -> Iterator[SenseDispute]:
        """Yield the fields and fates on which copies disagree."""
        for sense in self.senses:
            history = self._histories[sense]
            for name in _TYPED_FIELDS:
                if len(values := history.values(name)) > 1:
                    yield SenseDispute(sense, name, values)
            fates = [each for each in history.values(FATE) if each == REMOVED or self.current_id(each) in self.senses]
            if proposed := [each for each in fates if self.current_id(each) != sense]:
                yield SenseDispute(sense, FATE, [*proposed, KEPT])


def _as_last_written(sense: str, history: _History) -> Sense:
    fields = {name: each[-1].value for name, each in history.registers.items() if each and name != FATE}
    rules = [Rule(*each) for each in fields.pop("rules", ())]
    return Sense(sense, rules=rules, **fields)
