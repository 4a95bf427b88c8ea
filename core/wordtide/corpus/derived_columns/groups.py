"""Named groups of a column's values, with optional years of membership."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from wordtide.corpus.dates.parsing import parse_date
from wordtide.corpus.dates.years import EARLIEST_YEAR, LATEST_YEAR, YearRange, year_label
from wordtide.corpus.store.documents import Document
from wordtide.errors import WordtideError
from wordtide.wording import join_few

_OPEN_END = re.compile(r"(?:from|since)\s+(.+)|(.+?)\s*(?:\.\.|[-–—])", re.IGNORECASE)
_OPEN_START = re.compile(r"(?:until\s+|to\s+|\.\.|[–—])\s*(.+)", re.IGNORECASE)
_ALWAYS = YearRange(EARLIEST_YEAR, LATEST_YEAR)


@lru_cache(1024)
def parse_years(text: str) -> YearRange:
    """Return the years of a membership, such as “1973..2020”, “from 1995” or “until 1990”. No text means always."""
    text = text.strip()
    if not text:
        return _ALWAYS
    if match := _OPEN_END.fullmatch(text):
        return YearRange(parse_date(match[1] or match[2]).first, LATEST_YEAR)
    if match := _OPEN_START.fullmatch(text):
        return YearRange(EARLIEST_YEAR, parse_date(match[1]).last)
    return parse_date(text)


class Member(NamedTuple):
    """A value's membership of a group."""

    group: str
    value: str
    years: str = ""
    """As for `parse_years`."""

    def holds_for(self, date: YearRange | None) -> bool:
        """Return whether a document of this date belongs. One that is dated by a range goes by its middle year."""
        return not self.years or (date is not None and parse_years(self.years).holds(date.midpoint))

    def clashes_with(self, other: Member) -> bool:
        """Return whether both claim the same value in the same year."""
        return self.value.lower() == other.value.lower() and parse_years(self.years).overlaps(parse_years(other.years))

    def with_years(self, text: str) -> str:
        """Return a text, followed by the years of membership if there are any."""
        if not self.years:
            return text
        years = parse_years(self.years)
        if years.last == LATEST_YEAR:
            return f"{text} (from {year_label(years.first)})"
        return f"{text} (until {year_label(years.last)})" if years.first == EARLIEST_YEAR else f"{text} ({years})"


Groups = Mapping[str, str | Iterable[str] | Mapping[str, str]]
"""Each group's values by its name. In a mapping, each value has its years of membership."""


def members_of(groups: Groups) -> tuple[Member, ...]:
    """Return the members of some groups, as a caller of the API writes them."""
    members = []
    for group, values in groups.items():
        listed = [values] if isinstance(values, str) else values
        years = values if isinstance(values, Mapping) else {}
        members += [Member(group, str(value), str(years.get(value) or "")) for value in listed]
    return tuple(members)


@dataclass(frozen=True)
class GroupRule:
    """A column that names the group of each document's value in the column `source`."""

    column: str
    source: str
    members: tuple[Member, ...] = ()
    rest: str = ""
    """The group of the values that are in no other. Without one, they are left out."""
    keeps_rest: bool = False
    """Whether each of those values is a group of its own instead."""

    def values(self, documents: Sequence[Document]) -> list[str]:
        """Return each document's group, or nothing."""
        by_value = self.members_by_value()

        def group_of(document: Document) -> str:
            value = document.metadata.get(self.source, "")
            members = by_value.get(value.lower(), [])
            if group := next((each.group for each in members if each.holds_for(document.years)), ""):
                return group
            if not value or (members and document.years is None):  # it cannot be told whether it belongs
                return ""
            return value if self.keeps_rest else self.rest

        return list(map(group_of, documents))

    def members_by_value(self) -> dict[str, list[Member]]:
        """Return the memberships of each value, which is in lower case."""
        by_value = defaultdict(list)
        for member in self.members:
            by_value[member.value.lower()].append(member)
        return dict(by_value)

    def with_members(self, new: Sequence[Member]) -> GroupRule:
        """Return the rule with more members, which replace any that claim the same values in the same years."""
        kept = [each for each in self.members if not any(map(each.clashes_with, new))]
        return replace(self, members=(*kept, *new))

    def tidied(self) -> GroupRule:
        """Return the rule without stray spaces and repeated members, or raise if it cannot be applied."""
        members = tuple(dict.fromkeys(Member(*(" ".join(part.split()) for part in each)) for each in self.members))
        rule = replace(self, members=members, rest=" ".join(self.rest.split()))
        if not members:
            raise WordtideError("Put at least one value in a group.")
        for member in members:
            parse_years(member.years)
            if not member.group or not member.value:
                raise WordtideError("Each group needs a name, and each of its members a value.")
        for of_one_value in rule.members_by_value().values():
            for one, other in combinations(of_one_value, 2):
                if one.group != other.group and one.clashes_with(other):
                    raise WordtideError(
                        f"“{one.value}” is in both “{one.group}” and “{other.group}” at once. Give it other years in "
                        "each, or put the two groups in different columns."
                    )
        return rule

    def describe(self, max_values: int = 500) -> str:
        """Return the rule in words."""
        return f"Groups of {self.source}: {self._list_groups(max_values)}"

    def as_sentence(self) -> str:
        """Return the rule as a report's methods state it, with every member."""
        groups = self._list_groups(len(self.members))
        return f"The column “{self.column}” groups the values of “{self.source}”: {groups}."

    def _list_groups(self, max_values: int) -> str:
        by_group = defaultdict(list)
        for member in self.members:
            by_group[member.group].append(member.with_years(member.value))
        groups = [f"{group} = {join_few(values, max_values)}" for group, values in by_group.items()]
        if self.keeps_rest or self.rest:
            groups.append("the others keep their values" if self.keeps_rest else f"{self.rest} = all others")
        return "; ".join(groups)
