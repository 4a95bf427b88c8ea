"""The interface between an import and the readers of file formats: what a `Reader` is given, and what it returns.

A file holds one or more documents, each named within it by its `part`. A large file is split into pieces, which other
processes read. A mark is a character offset with the citation that applies from there, such as "page 12".
"""

from __future__ import annotations

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.tlg import find_tlg
from wordtide.corpus.words.hyphens import HyphenStyle
from wordtide.errors import WordtideError
from wordtide.settings import Values

TokenEntry = str | tuple[str, str, str]
"""A written form; or a form, its lemma and its part of speech."""
Part = str | int
"""Which of a file's documents a text belongs to: its header's `part`, or NEXT or SAME."""
SAME = 0
NEXT = 1
"""For readers that do not know the parts' names: SAME continues the previous document, and NEXT starts the next."""

# Papyri and inscriptions are cited by numbers that look like years.
_SIGLUM = re.compile(r"(?:[PpOo]\. ?[A-Za-z]{3,5}\.|CIL|ILS|IG|SEG|BGU|RIB)[ _.\d]")
_LINES_LENGTH = 6000
PROLOG = re.compile(r"(?>(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>)*)", re.DOTALL)
"""All of an XML file before its root element."""
_ROOT = re.compile(rf"{PROLOG.pattern}<(?:\w+:)?([\w.-]+)[\s>/]", re.DOTALL)


@dataclass(frozen=True)
class FileSample:
    """The start of a file, by which its format is recognised."""

    path: Path
    start: bytes

    @staticmethod
    def of(path: Path) -> FileSample:
        """Read the start of the file."""
        try:
            if not path.is_file():
                raise WordtideError(f"“{path.name}” is not a file that can be read.")
            with path.open("rb") as stream:
                return FileSample(path, stream.read(2**14))
        except OSError as error:
            raise WordtideError(f"“{path.name}” could not be read: {error.strerror}.") from error

    @cached_property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def text(self) -> str:
        """The start, roughly decoded: good enough for markup and separators, but not for words."""
        is_utf16 = self.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return self.start.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")

    @cached_property
    def lines(self) -> list[str]:
        """The complete, non-blank lines among its first few thousand characters."""
        lines = self.text[:_LINES_LENGTH].replace("\r", "\n").split("\n")
        whole_lines = lines[:-1] if len(self.text) > _LINES_LENGTH else lines
        return list(filter(str.strip, whole_lines))

    @cached_property
    def root(self) -> str:
        """The name of the root element, if it looks like XML."""
        match = _ROOT.match(self.text)
        return match[1] if match else ""


class DateProvenance(NamedTuple):
    """Where a header's date came from, and how far it and a year in the file's name can be trusted."""

    element: str = ""
    """Where in the file the date stands."""
    is_printing: bool = False
    """Whether it dates a printing. A year in the file's name, which may date the work, then overrides it."""
    doubt: str = ""
    """Why the date may be wrong, or why there is none."""
    own_number: str = ""
    """The text's number in its collection. In the file's name, it is no year."""
    is_news: bool = False
    """Whether the file is an export of news, so that a date in its name or folder is that of the download."""


@dataclass(frozen=True, slots=True)
class Header:
    """What a file says about one of its documents."""

    part: str = ""
    """Its name among the file's documents; empty if there is only one."""
    fields: dict[str, str] = field(default_factory=dict)
    """Its metadata, the date included, under headings that a metadata table might use."""
    ancient: bool = False
    """Whether a number like 1299 in the file's name is a catalogue number rather than a year."""
    fault: str = ""
    """Why this part of the file cannot be read."""
    provenance: DateProvenance = DateProvenance()  # noqa: RUF009  (a tuple)
    lemmatised: bool = False


def unique_part_names(names: Sequence[str]) -> list[str]:
    """Return names for a file's documents: their own where those tell them apart, and otherwise numbered."""
    if len(names) == 1:
        return [""]
    if all(names) and len(set(names)) == len(names):
        return list(names)
    return [f"{number} {name}".strip() for number, name in enumerate(names, 1)]


class Heading(NamedTuple):
    """The title of a book, a chapter or the like, at an offset in characters or in tokens."""

    level: int
    """Lower is a larger division."""
    offset: int
    title: str


@dataclass
class Notes:
    """What a reader found in a text besides its tokens. The notes of a document's pieces add up."""

    headings: list[Heading] = field(default_factory=list)
    """With offsets in tokens. Those of the top level divide the document into books or chapters."""
    remarks: list[tuple[str, str]] = field(default_factory=list)
    """For the report: a kind of finding, and its detail."""
    tally: Counter[str] = field(default_factory=Counter)
    """Counts of faults and omissions, which `tallied_remarks` words once the whole document is read."""
    faulty_line: int = 0
    """The line of the first word whose head in the dependency tree is faulty, or 0."""
    fault: str = ""
    """Why the whole file cannot be read."""
    breaks_at_ends: tuple[bool, bool] | None = None
    """Whether a piece of running text starts, and ends, at a sentence boundary. Other pieces always do."""


@dataclass
class TokenisedText:
    """A document, or a piece of one: its text as written, and its tokens."""

    text: str
    entries: Sequence[TokenEntry]
    starts: np.ndarray
    """Where each token starts and ends in `text`, in characters."""
    ends: np.ndarray
    sentence_starts: np.ndarray
    citation_starts: np.ndarray
    """The token from which each of `citations` applies. The first is 0."""
    citations: list[str] | np.ndarray
    """Labels such as “page 12”, or an array of line numbers."""
    notes: Notes = field(default_factory=Notes)
    token_layers: dict[str, np.ndarray] = field(default_factory=dict)
    """The token store's optional layers that it has (line, head, indirect), with a value for each token."""
    token_labels: dict[str, list[str]] = field(default_factory=dict)
    """The labelled layers that it has (relation, features), with a label for each token."""


class RunningText(NamedTuple):
    """A document, or a piece of one, that is yet to be tokenised. Short ones are then taken many at a time."""

    text: str
    marks: Sequence[tuple[int, str]] = ()
    """Without any, sentences are cited by their line."""
    headings: Sequence[Heading] = ()
    remarks: Sequence[tuple[str, str]] = ()
    is_row: bool = False
    """Whether it is a table's row, which is skipped alone if it cannot be read."""
    hyphen_style: HyphenStyle | None = None
    """How the whole file hyphenates, if this is a piece of it."""
    first_line: int = 1
    is_opening: bool = True
    """False for a later piece of a file. Only a text's start is checked for markup and for missing spaces."""


Texts = Iterator[tuple[Part, TokenisedText | RunningText]]
ParallelMap = Callable[[Callable[..., Any], Iterable[tuple[Any, ...]]], Iterator[Any]]
"""Calls a function with each of some tuples of arguments, on all cores."""


class Piece(NamedTuple):
    """A stretch of a large file, with all that another process needs to read it."""

    read: Callable[[Values], Texts]
    length: int


def default_header(path: Path) -> Header:
    """Return the header of a file that is one document and has no metadata but its name."""
    tlg = find_tlg(path.name) if "tlg" in path.name.lower() else ""
    return Header(fields={"tlg": tlg}, ancient=bool(tlg or _SIGLUM.match(path.name)))


@dataclass(frozen=True)
class Reader:
    """A file format: how its files are recognised, described and read. It needs `read`, `split`, or both."""

    key: str
    label: str
    recognises: Callable[[FileSample], bool]
    _: KW_ONLY
    read_headers: Callable[[FileSample, Values], list[Header]] = lambda sample, _: [default_header(sample.path)]
    """Returns a header for each of the file's documents, before the import and without tokenising."""
    read: Callable[[Path, Values], Texts] | None = None
    """Yields a whole file's documents, in the order of their headers."""
    split: Callable[[Path, Values], Iterator[Piece]] | None = None
    """Yields a file's pieces. With `parallel_split`, it serves only previews, and may stop after the file's start."""
    parallel_split: Callable[[Path, Values, ParallelMap], Iterator[Piece]] | None = None
    """Replaces `split` in an import, for a format that needs a pass over the whole file on all cores first."""
    read_articles: Callable[[Path, Values], Texts] | None = None
    """Replaces `read` for a file whose headers show it to be an export of news articles."""
    count_documents: Callable[[Path, str], Iterator[int]] | None = None
    """Given an encoding, yields a quick lower bound on the documents in each block, to refuse too many early."""
    lemmatised: bool = False
    bytes_per_second: float = 5e6
    """Its speed on one core, for estimates."""
    stored_share: float = 0.1
    """A low estimate of a file's size in the project, divided by its own size, for checking the disk's room."""

    def read_texts(self, path: Path, settings: Values, in_pieces: bool = False) -> Texts:
        """Yield a file's texts in this process. With `in_pieces`, that may be only its start."""
        if self.read and not in_pieces:
            return self.read(path, settings)
        assert self.split
        return (text for piece in self.split(path, settings) for text in piece.read(settings))
