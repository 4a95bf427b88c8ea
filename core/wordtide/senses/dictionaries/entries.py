"""A dictionary's entries: a headword, a tree of senses, and the quotations under each sense."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wordtide.corpus.dates.years import YearRange


class Quotation(NamedTuple):
    """A passage that a dictionary cites for a sense. It has a wording, a reference, or both."""

    wording: str = ""
    """As it is printed, with any omissions and with the headword perhaps shortened to “ψ.”."""
    reference: str = ""
    """In full, as in “Cic. Rep. 2, 35, 60”, also where the dictionary has only “id.” or “ib.”."""
    author: str = ""
    """The author as the reference has it, such as “Cic.”."""
    work: str = ""
    place: str = ""
    """The book, chapter or line, such as “2, 35, 60” or “245c”."""
    tlg: str = ""
    """The work's TLG number, such as 0059-002, if the dictionary gives it."""
    years: YearRange | None = None
    """The date that the dictionary itself gives."""


@dataclass(slots=True)
class DictionarySense:
    """A sense, with its own quotations and the senses below it."""

    number: str
    """Its place in the tree, such as “I.A.1”. It is unique within the entry, and starts with its parent's number."""
    gloss: str = ""
    """Its definition, in a line. It may be a mere heading, such as “Trop.”, or empty."""
    quotations: list[Quotation] = field(default_factory=list)
    senses: list[DictionarySense] = field(default_factory=list)

    def walk(self) -> Iterator[DictionarySense]:
        """Yield this sense and all below it, in the dictionary's order."""
        yield self
        for sense in self.senses:
            yield from sense.walk()


@dataclass(slots=True)
class Entry:
    """One headword's article. Each homograph has its own."""

    headword: str
    """Without marks of length or a homograph's number."""
    homograph: int = 0
    """The dictionary's number for it, or 0 if it has none."""
    note: str = ""
    """What stands before the senses: forms, etymology, and any definition of the word as a whole."""
    senses: list[DictionarySense] = field(default_factory=list)

    @property
    def label(self) -> str:
        """The headword with any homograph's number, as in “sero (2)”."""
        return f"{self.headword} ({self.homograph})" if self.homograph else self.headword

    def walk(self) -> Iterator[DictionarySense]:
        """Yield all senses in the dictionary's order, each before those below it."""
        for sense in self.senses:
            yield from sense.walk()

    def quotations(self) -> list[tuple[DictionarySense, Quotation]]:
        """Return all quotations in the dictionary's order, each with its sense."""
        return [(sense, quotation) for sense in self.walk() for quotation in sense.quotations]
