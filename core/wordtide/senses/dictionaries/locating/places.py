"""Comparing the place in a reference, such as “2.14” or “245c”, with the citation of a use."""

import re
from enum import IntEnum
from functools import lru_cache

_PARTS = re.compile(r"\d+|(?<=\d)[a-e](?![a-z])")
_OTHER_NUMBERING = re.compile(r"\([^)]*\)|[-–].*")
_MAX_LINES_APART = 2

Place = tuple[str, ...]


class Agreement(IntEnum):
    """How well a use's citation fits a reference's place."""

    NONE = 0
    NEAR = 1
    """A line or a section apart, as happens between editions and in a quotation that runs over two."""
    SAME = 2


@lru_cache(maxsize=2**14)
def place_parts(place: str) -> Place:
    """Return a place's numbers and letters: 576, b and 15 for “576b15”. Of a range, they are those of its start."""
    return tuple(_PARTS.findall(_OTHER_NUMBERING.sub("", place)))


def citation_parts(citation: str) -> Place:
    """Return the parts of a use's citation, or none if it only counts the lines or the sentences of a file."""
    return () if citation.startswith(("line ", "sentence ")) else place_parts(citation)


def agreement(place: Place, citation: Place) -> Agreement:
    """Return how well they agree. Either may go into more detail than the other."""
    if len(place) == 1 and len(citation) == 2 and len(place[0]) > 2:  # lines that are counted through the books
        citation = citation[1:]
    depth = min(len(place), len(citation))
    if not depth or place[: depth - 1] != citation[: depth - 1]:
        return Agreement.NONE
    ours = place[depth - 1]
    theirs = citation[depth - 1]
    if ours == theirs:
        return Agreement.SAME
    if ours.isdigit() and theirs.isdigit():
        is_near = len(place) == len(citation) and abs(int(ours) - int(theirs)) <= _MAX_LINES_APART
    else:
        is_near = ours.isalpha() and theirs.isalpha() and abs(ord(ours) - ord(theirs)) == 1
    return Agreement.NEAR if is_near else Agreement.NONE
