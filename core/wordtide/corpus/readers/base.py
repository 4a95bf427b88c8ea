"""What every reader is given, and what it gives back."""

from __future__ import annotations

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.tlg import find_tlg
from wordtide.corpus.values import ImportValues
from wordtide.corpus.words.hyphens import Habit
from wordtide.errors import WordtideError

Entry = str | tuple[str, str, str]
"""A written form; or a form, its lemma and its part of speech."""
Part = str | int
"""Which of a file's documents a text belongs to: its header's `part`, or NEXT or SAME."""
SAME, NEXT = range(2)
"""A piece cannot know the names of its documents. SAME goes on with the document before, if there is one."""

# Papyri and inscriptions are cited by numbers that look like years.
_SIGLUM = re.compile(r"(?:[PpOo]\. ?[A-Za-z]{3,5}\.|CIL|ILS|IG|SEG|BGU|RIB)[ _.\d]")
_SAMPLE_BYTES = 2**14
PROLOG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>)*+", re.DOTALL)
"""All of an XML file before its root element."""
_ROOT = re.compile(rf"{PROLOG.pattern}<(?:\w+:)?([\w.-]+)[\s>/]", re.DOTALL)


@dataclass(frozen=True)
class Sample:
    """The start of a file, by which its format is recognised."""

    path: Path
    start: bytes

    @staticmethod
    def of(path: Path) -> Sample:
        try:
            if not path.is_file():
                raise WordtideError(f"“{path.name}” is not a file that can be read.")
            with path.open("rb") as stream:
                return Sample(path, stream.read(_SAMPLE_BYTES))
        except OSError as error:
            raise WordtideError(f"“{path.name}” could not be read: {error.strerror}.") from error

    @cached_property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        """Good enough for markup and separators, but not for words."""
        wide = self.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return self.start.decode("utf-16" if wide else "utf-8-sig", "replace")

    @cached_property
    def lines(self) -> list[str]:
        """The first whole lines that hold anything."""
        lines = self.text[:6000].replace("\r", "\n").split("\n")
        return list(filter(str.strip, lines[: len(lines) - (len(self.text) > 6000)]))

    @cached_property
    def root(self) -> str:
        """The name of the root element, if it looks like XML."""
        match = _ROOT.match(self.text)
        return match[1] if match else ""


class Dating(NamedTuple):
    """How far the date among a header's fields, and a year in its file's name, can be trusted."""

    element: str = ""
    """Where in the file the date stands."""
    is_printing: bool = False
    """The date of a printing yields to a year in the file's name, which may be that of the work."""
    doubt: str = ""
    """Why the date may be wrong, or why there is none."""
    own_number: str = ""
    """The text's number in its collection. In the file's name, it is no year."""
    is_download: bool = False
    """Whether a date in the names of the file and its folders is that of the download."""


_UNDOUBTED = Dating()


@dataclass(frozen=True, slots=True)
class Header:
    """What a file says about one of its documents."""

    part: str = ""
    """Tells it from the file's other documents; empty if there is only one."""
    fields: dict[str, str] = field(default_factory=dict)
    """Its date is among these, under a heading that a metadata table might use."""
    ancient: bool = False
    """Whether a number like 1299 in the file's name is a catalogue number rather than a year."""
    fault: str = ""
    """Why this part of the file cannot be read."""
    dating: Dating = _UNDOUBTED
    lemmatised: bool = False


def distinct_parts(names: Sequence[str]) -> list[str]:
    """Names for a file's documents: their own where those tell them apart, and otherwise numbered."""
    if len(names) == 1:
        return [""]
    if all(names) and len(set(names)) == len(names):
        return list(names)
    return [f"{number} {name}".strip() for number, name in enumerate(names, 1)]


class Heading(NamedTuple):
    level: int
    """Lower is a larger division."""
    offset: int
    title: str


@dataclass
class Notes:
    """What reading a text has found, besides its tokens. Those of a document's pieces add up."""

    headings: list[Heading] = field(default_factory=list)
    """By token. The largest kind among them makes the document's parts."""
    remarks: list[tuple[str, str]] = field(default_factory=list)
    """For the report: a kind of finding, and its detail."""
    tally: Counter[str] = field(default_factory=Counter)
    """What is counted for further remarks; see `tallied_remarks`."""
    first_fault: int = 0
    """The line of the first faulty head."""
    fault: str = ""
    """Why the whole file cannot be read."""
    breaks_at_ends: tuple[bool, bool] | None = None
    """As in `Tokens`, for a piece of running text. Other pieces end with a sentence."""


@dataclass
class ReadText:
    """A document, or a piece of one: its text as written, and its tokens."""

    text: str
    entries: Sequence[Entry]
    starts: np.ndarray
    """Where each token starts and ends in `text`, in characters."""
    ends: np.ndarray
    sentence_starts: np.ndarray
    citation_starts: np.ndarray
    """The tokens from which each of `citations` holds. The first is 0."""
    citations: list[str] | np.ndarray
    """An array holds the numbers of lines."""
    notes: Notes = field(default_factory=Notes)
    numbers: dict[str, np.ndarray] = field(default_factory=dict)
    """Further layers with a value for each token; see the token store."""
    relations: list[str] = field(default_factory=list)


class RunningText(NamedTuple):
    """A document, or a piece of one, that is yet to be tokenised. Short ones are then taken many at a time."""

    text: str
    marks: Sequence[tuple[int, str]] = ()
    """From which character each citation holds. Without any, sentences are cited by their line."""
    headings: Sequence[Heading] = ()
    remarks: Sequence[tuple[str, str]] = ()
    is_row: bool = False
    """A row that cannot be read must not take the others with it."""
    habit: Habit | None = None
    """Only a piece has one."""
    first_line: int = 1
    is_opening: bool = True


Texts = Iterator[tuple[Part, ReadText | RunningText]]
Spread = Callable[[Callable[..., Any], Iterable[tuple[Any, ...]]], Iterator[Any]]
"""Calls a function with each of some tuples of arguments, on all cores."""


class Piece(NamedTuple):
    """A stretch of a large file, with all that another process needs to read it."""

    read: Callable[[ImportValues], Texts]
    length: int


def one_document(sample: Sample, settings: ImportValues) -> list[Header]:
    name = sample.path.name
    tlg = find_tlg(name) if "tlg" in name.lower() else ""
    return [Header(fields={"tlg": tlg}, ancient=bool(tlg or _SIGLUM.match(name)))]


@dataclass(frozen=True)
class Reader:
    key: str
    label: str
    recognises: Callable[[Sample], bool]
    read: Callable[[Path, ImportValues], Texts]
    """Gives the documents in the order of their headers."""
    outline: Callable[[Sample, ImportValues], list[Header]] = one_document
    lemmatised: bool = False
    bytes_a_second: float = 5e6
    """On one core, for estimates."""
    stored_share: float = 0.1
    """The least that its files usually take in a project, over their own size. Markup and pictures are dropped."""
    read_articles: Callable[[Path, ImportValues], Texts] | None = None
    """In the place of `read`, for a file that its outline found to be a download of news."""
    cut: Callable[[Path, ImportValues, Spread | None], Iterator[Piece]] | None = None
    """In the place of `read`, for a large file. Without a Spread, only the start is wanted, and soon."""
    count: Callable[[Path, str], Iterator[int]] | None = None
    """Given an encoding, the documents in each stretch of a file, much faster than `outline`. It may miss some."""


def read_pieces(
    cut: Callable[[Path, ImportValues, Spread | None], Iterator[Piece]], path: Path, settings: ImportValues
) -> Texts:
    """A `read` for a format whose small files are simply one piece."""
    return (text for piece in cut(path, settings, None) for text in piece.read(settings))
