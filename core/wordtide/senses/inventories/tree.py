"""The tree of a word's senses, and which of its branches are folded.

A branch is a sense with all senses below it. A folded branch counts as one sense. In an open one, the uses are divided
further among its senses.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace

from wordtide.senses.inventories.sense_history import Sense

ROOT = ""
"""In the place of the parent's id, for a sense at the top level."""


class SenseTree:
    """A word's senses by their ids, each before those below it."""

    def __init__(self, senses: Mapping[str, Sense], folded: Collection[str]) -> None:
        self._children: dict[str, list[Sense]] = {sense: [] for sense in (ROOT, *senses)}
        for sense in senses.values():
            self._children[sense.parent].append(sense)
        self.senses = {each.id: each for each in self.below(ROOT)}
        self._folded = folded

    def children(self, sense: str = ROOT) -> list[Sense]:
        """Return the senses directly below one, or else those of the top level."""
        return self._children[sense]

    def below(self, sense: str) -> list[Sense]:
        """Return all senses below one, in the tree's order."""
        return [each for child in self._children[sense] for each in (child, *self.below(child.id))]

    def path(self, sense: str) -> list[str]:
        """Return the ids of the senses above one, from the top, and last its own."""
        return [] if sense == ROOT else [*self.path(self.senses[sense].parent), sense]

    def level(self, sense: str) -> int:
        """Return how deep a sense lies. The top level is 1."""
        return len(self.path(sense))

    @property
    def height(self) -> int:
        """The number of levels."""
        return max(map(self.level, self.senses), default=0)

    def common_ancestor(self, senses: Iterable[str]) -> str:
        """Return the lowest sense whose branch holds all of these, or ROOT."""
        levels = zip(*map(self.path, senses), strict=False)
        return [ROOT, *(level[0] for level in levels if len(set(level)) == 1)][-1]

    def branch(self, sense: str) -> Sense:
        """Return a sense with all those below it as its members."""
        return replace(self.senses[sense], subsenses=self.below(sense))

    def is_folded(self, sense: str) -> bool:
        """Return whether a sense has others below it, which count as one with it."""
        return bool(self._children[sense]) and sense in self._folded

    def is_open(self, sense: str) -> bool:
        """Return whether a sense has others below it, among which its uses are divided."""
        return bool(self._children[sense]) and sense not in self._folded

    def shown(self, parent: str = ROOT) -> list[Sense]:
        """Return the senses that lie in no folded branch, in the tree's order."""
        senses = []
        for child in self._children[parent]:
            senses += [child, *self.shown(child.id)] if self.is_open(child.id) else [child]
        return senses

    def shown_for(self, sense: str) -> Sense:
        """Return the sense itself or, if it lies in a folded branch, the head of that."""
        return self.senses[next(filter(self.is_folded, self.path(sense)), sense)]

    def folded_at(self, depth: int) -> set[str]:
        """Return the branches to fold, so that so many levels are shown."""
        return {sense for sense in self.senses if self._children[sense] and self.level(sense) >= depth}

    @property
    def depth(self) -> int | None:
        """How many levels are shown, or None if the branches are open to different depths."""
        shown = self.shown()
        depth = max((self.level(each.id) for each in shown), default=0)
        is_even = all(self.level(each.id) == depth for each in shown if self.is_folded(each.id))
        return depth if is_even else None


def mend_parents(senses: Mapping[str, Sense], current_id: Callable[[str], str], parents: Mapping[str, str]) -> None:
    """Give each sense a parent that exists and is not below it. `parents` has those written for all senses ever made.

    A sense whose parent is gone moves up. If copies have nested senses in a circle, the first goes to the top level.
    """
    for sense in senses.values():
        parent = sense.parent
        visited = set()
        while parent != ROOT and (current_id(parent) not in senses or current_id(parent) == sense.id):
            visited.add(parent)
            parent = parents.get(parent, ROOT)
            if parent in visited:
                parent = ROOT
        sense.parent = current_id(parent)
    for sense in senses.values():
        above = sense.parent
        visited = {ROOT, sense.id}
        while above not in visited:
            visited.add(above)
            above = senses[above].parent
        if above == sense.id:
            sense.parent = ROOT
