"""The `indirect` layer: what stood between a word and its stored head.

A file's tree may have nodes that are no tokens: commas that coordinate, and words that the annotator supplied. The
store gives a word the nearest token above it as its head, and this layer keeps enough of the dropped nodes that a
coordination can be seen through, while the subject of an elided verb is not taken for that of the verb above.

The value is 0 where the head is the file's own, and ELIDED where the file's head is not in the text. Otherwise the
file's head is a dropped coordinator, and the value is its number in the sentence together with the flags below.
"""

from collections.abc import Container, Sequence
from typing import Protocol

ELIDED = 255
DROPPED = 1
"""The flag that is always set, so that the value is never 0."""
UNDER_ELIDED = 2
"""The flag of a coordinator that hangs from an elided word, so that the stored head is not its own."""
OTHER_RELATION = 4
"""The flag of a word whose relation is not its coordinator's. In PROIEL such a word is no conjunct."""
NUMBER_SHIFT = 3
_MAX_NUMBERS = 31


class _Node(Protocol):
    @property
    def relation(self) -> str: ...

    @property
    def part_of_speech(self) -> str: ...


def indirect_value(node: int, nodes: Sequence[_Node], heads: Sequence[int], words: Container[int]) -> int:
    """Return the layer's value for a word whose head is not among the `words`. `heads` has −1 at a root."""
    parent = heads[node]
    if not _coordinates(nodes[parent]):
        return ELIDED
    outer = heads[parent]
    if outer >= 0 and outer not in words and _is_shared_conjunct(nodes[node], nodes[parent], nodes[outer]):
        parent = outer  # only one coordinator can be kept, and this one leads to the word's heads
    number = sum(earlier not in words and _coordinates(nodes[earlier]) for earlier in range(parent))
    value = DROPPED | (number % _MAX_NUMBERS) << NUMBER_SHIFT
    if nodes[node].relation != nodes[parent].relation:
        value |= OTHER_RELATION
    above = heads[parent]
    while above >= 0 and above not in words:
        if not _coordinates(nodes[above]):
            return value | UNDER_ELIDED
        above = heads[above]
    return value


def _is_shared_conjunct(word: _Node, parent: _Node, outer: _Node) -> bool:
    """Return whether a word is a conjunct under `parent`, which the conjuncts of `outer` share. Only PROIEL says so."""
    return word.relation == parent.relation != outer.relation and outer.relation.islower() and _coordinates(outer)


def _coordinates(node: _Node) -> bool:
    if node.relation[:1].isupper():
        return node.relation.partition("_")[0].upper() in ("COORD", "APOS")
    return node.part_of_speech == "conjunction"
