"""Building the tree of senses from a flat list with levels, and numbering senses and homographs."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wordtide.senses.dictionaries.entries import DictionarySense, Entry
from wordtide.senses.dictionaries.readers.prose import is_heading

_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN = tuple("X" * (number // 10) + _UNITS[number % 10] for number in range(1, 40))
CAPITALS = tuple("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
DIGITS = tuple(str(number) for number in range(1, 200))
LETTERS = tuple("abcdefghijklmnopqrstuvwxyz")
GREEK_LETTERS = tuple("αβγδεζηθικλμνξοπρστυφχψω")
SERIES = (ROMAN, CAPITALS, DIGITS, LETTERS, GREEK_LETTERS)
"""The labels of each level, in the order of Lewis and Short."""
_FIRST_OF_SECOND = {series[1]: series[0] for series in SERIES}
_HOMOGRAPH = re.compile(r"(?<=[^\W\d])(?: ?#?(\d\d?)| ?\((\d\d?)\))$|^(\d\d?)\. ")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


class LevelledSense(NamedTuple):
    """A sense whose `number` is still only its own label, with its depth: the lower, the nearer the top."""

    level: int
    sense: DictionarySense


def split_homograph(written: str) -> tuple[str, int]:
    """Return the headword and the homograph's number of “sero2”, “sero²”, “sero (2)” or “2. sero”, or else 0."""
    written = unicodedata.normalize("NFC", " ".join(written.translate(_SUPERSCRIPTS).split()))
    if match := _HOMOGRAPH.search(written):
        return written[: match.start()] + written[match.end() :], int(match[1] or match[2] or match[3])
    return written, 0


def label_at(depth: int, position: int) -> str:
    """Return the label of a sense that has none, from its depth and its position, both counted from 0."""
    series = SERIES[depth % len(SERIES)]
    return series[position] if position < len(series) else str(position + 1)


def nest(parent: DictionarySense, below: Sequence[LevelledSense]) -> list[DictionarySense]:
    """Return the senses below a parent as a tree.

    Dictionaries often print no number on a first sense, so that “2” follows “II”. That first sense is supplied, and
    takes its parent's gloss and quotations.
    """
    if not below:
        return []
    top = min(each.level for each in below)
    starts = [index for index, each in enumerate(below) if each.level == top]
    leading = below[: starts[0]]
    if label := _FIRST_OF_SECOND.get(below[starts[0]].sense.number):
        implied = DictionarySense(label, parent.gloss, parent.quotations)
        parent.quotations = []
        implied.senses = nest(implied, leading)
        senses = [implied] if implied.gloss or implied.quotations or implied.senses else []
    else:
        senses = nest(parent, leading)
    for start, end in pairwise([*starts, len(below)]):
        sense = below[start].sense
        sense.senses += nest(sense, below[start + 1 : end])
        senses.append(sense)
    return senses


def lift_preamble(entry: Entry) -> None:
    """Move a first sense that only introduces the others into the entry's note."""
    preamble = entry.senses.pop(0)
    entry.senses[:0] = preamble.senses
    first = entry.senses[0]
    if preamble.gloss == first.gloss or is_heading(preamble.gloss):
        return
    entry.note = f"{entry.note}; {preamble.gloss}" if entry.note else preamble.gloss
    if is_heading(first.gloss):
        first.gloss = f"{first.gloss}: {preamble.gloss}" if first.gloss else preamble.gloss


def drop_wrappers(entry: Entry) -> None:
    """Undo Perseus's habit of numbering an entry's opening, such as its forms, as a further first sense."""
    senses = entry.senses
    if len(senses) > 1 and senses[0].number == senses[1].number and not senses[0].senses:
        lift_preamble(entry)
    if len(senses) == 1 and senses[0].number == "A":
        if senses[0].senses:
            lift_preamble(entry)
        else:
            senses[0].number = "I"


def number_senses(senses: Sequence[DictionarySense], prefix: str = "", depth: int = 0) -> None:
    """Turn each sense's label into its full number. A label that is missing is supplied, and a repeated one primed."""
    taken: set[str] = set()
    for position, sense in enumerate(senses):
        label = sense.number.strip(" .()").removeprefix(prefix).replace(".", "-") or label_at(depth, position)
        while label in taken:
            label += "′"
        taken.add(label)
        sense.number = prefix + label
        number_senses(sense.senses, f"{sense.number}.", depth + 1)
