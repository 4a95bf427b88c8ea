"""One entry that was copied from a dictionary's web page or typed, with its senses numbered as in print."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from wordtide.errors import WordtideError
from wordtide.senses.dictionaries.entries import DictionarySense, Entry
from wordtide.senses.dictionaries.folding import is_greek
from wordtide.senses.dictionaries.readers.numbering import (
    CAPITALS,
    ROMAN,
    SERIES,
    LevelledSense,
    drop_wrappers,
    nest,
    number_senses,
)
from wordtide.senses.dictionaries.readers.prose import open_brackets, read_sense
from wordtide.senses.dictionaries.readers.references import REFERENCE, ReferenceResolver

_LABEL = r"[IVX]{1,6}|\d{1,3}|[A-Za-zα-ω]"
# A number starts a line or follows a dash or a full stop. Only at the start of a line may it lack its own stop,
# or the space after that.
_NUMBER = re.compile(
    rf"(?:^[ \t*•†]*|(?<=—) ?|(?<=[.;:)]) +)\(?(?P<label>(?:(?:{_LABEL})\.)*(?:{_LABEL}))[.)]+(?=\s|$)"
    r"|^(?P<unspaced>[IVX]{1,6}|[A-H](?=\.[a-z])|\d\d?)\.(?=[^\W\d]{2})(?![IVX]+\b)"
    rf"|^[ \t]*(?P<bare>(?:(?:{_LABEL})\.)+(?:{_LABEL})(?=\s)"
    rf"|(?:[IVX]{{2,6}}|\d\d?)(?=[ \t]+[^\W\d])|(?:{_LABEL})(?=\t| *$))",
    re.MULTILINE,
)


class _Number(NamedTuple):
    start: int
    end: int
    level: int
    label: str


def parse_entry(text: str, headword: str) -> Entry:
    """Return a pasted entry. Without any numbers, each line is a sense."""
    text = "\n".join(unicodedata.normalize("NFC", text).replace("\xa0", " ").splitlines()).strip()
    resolver = ReferenceResolver()

    def sense(label: str, passage: str, is_first: bool = False, is_last: bool = False) -> DictionarySense:
        passage = " ".join(passage.split())
        return DictionarySense(label, *read_sense(passage, resolver, is_greek(headword), is_first, is_last))

    entry = Entry(headword)
    if numbers := list(_numbers(text)):
        head = text[: numbers[0].start]
        opening = sense("", head, is_first=True)
        ends = [*(each.start for each in numbers[1:]), len(text)]
        passages = [text[number.end : end] for number, end in zip(numbers, ends, strict=True)]
        passages[0] = open_brackets(head) + passages[0]
        levelled = [
            LevelledSense(number.level, sense(number.label, passage, not place, 0 < place == len(numbers) - 1))
            for place, (number, passage) in enumerate(zip(numbers, passages, strict=True))
        ]
        entry.senses = nest(opening, levelled)
        entry.note = opening.gloss
        drop_wrappers(entry)
    else:
        senses = (sense("", line) for line in text.splitlines() if line.strip() != headword)
        entry.senses = [each for each in senses if each.gloss or each.quotations]
    if not any(each.gloss or each.quotations for each in entry.walk()):
        raise WordtideError("No sense was found in this text. Start each sense on a new line, with its number.")
    number_senses(entry.senses)
    return entry


def _numbers(text: str) -> Iterator[_Number]:
    """Yield the numbers that start senses. Each must be the next of its series, which few abbreviations are."""
    in_references = {place for match in REFERENCE.finditer(text) for place in range(match.start() + 1, match.end())}
    order = list(SERIES)
    positions = [-1] * len(order)  # of the last label in each series
    for match in _NUMBER.finditer(text):
        label = match["label"] or match["unspaced"] or match["bare"]
        starts_line = not match.start() or text[match.start() - 1] in "\n—"
        if "." in label:
            if starts_line:
                yield _Number(*match.span(), label.count("."), label.rpartition(".")[2])
            continue
        if not starts_line and (match.start("label") in in_references or not _follows_sentence(text, match.start())):
            continue
        if label == "I" and positions == [0, *[-1] * (len(order) - 1)] and starts_line and order[0] is ROMAN:
            positions[0] = -1  # Perseus numbers an entry's opening as a further sense I
        if label == "A" and max(positions) < 0:  # LSJ has A above I, and Lewis and Short below it
            order[:2] = CAPITALS, ROMAN
        for step in (1, 2):
            # The first of a series is often not printed.
            levels = [
                level
                for level, series in enumerate(order)
                if label in series[positions[level] + step :][:1] and (step == 1 or positions[level] < 0)
            ]
            if levels:
                level = levels[-1]
                positions[level:] = [order[level].index(label), *[-1] * (len(order) - level - 1)]
                yield _Number(*match.span(), level, label)
                break


def _follows_sentence(text: str, place: int) -> bool:
    """Whether a place is outside brackets and follows no pointer, as the II of “v. sacer, II.” does."""
    before = text[:place]
    return before.count("(") <= before.count(")") and not re.search(
        r"\b(?:v|cf|infr|supr|signf|[IVX]+)\.$", before[-8:]
    )
