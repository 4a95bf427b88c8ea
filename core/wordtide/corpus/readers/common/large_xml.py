"""Splitting XML that is too large to parse at once into its units, such as sentences, and the skeleton around them.

If the skeleton and each unit are well-formed, so is the whole.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, dropwhile, groupby, pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wordtide.corpus.file_io import pieces
from wordtide.corpus.file_io.decoding import refuse_large_file
from wordtide.corpus.readers.base import PROLOG, SAME, Part
from wordtide.corpus.readers.common.xml_tree import ParsedXml, parse_xml

_NO_ELEMENT = r"!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:\]\]>|\Z)|\?.*?(?:\?>|\Z)"
"""A comment, a CDATA section or a processing instruction, after its “<”. A tag inside one is only text."""
_IN_A_TAG = r"""(?>(?:[^>"']++|"[^"]*+"|'[^']*+')*)"""
_cut_after_tag = pieces.cut_after_last(">")


class Unit(NamedTuple):
    """The markup of one unit, with its number and its first line."""

    number: int
    line: int
    text: str


class Fragment(NamedTuple):
    """Some units as well-formed XML of their own, which keeps the file's entities and line numbers."""

    name: str
    text: str
    lines_before: int = 0
    units: Sequence[int] = ()

    def parse(self, callbacks: Mapping[str, Callable[[Element], None]] | None = None) -> ParsedXml:
        """Parse it, with `callbacks` as in `parse_xml`."""
        return parse_xml(self.name, self.text, callbacks, lines_before=self.lines_before)


def xml_blocks(path: Path, encoding: str) -> Iterator[str]:
    """Yield a file's text from its first tag on, in pieces that end with a tag."""
    texts = dropwhile(str.isspace, pieces.read_pieces(path, encoding, _cut_after_tag))
    return chain([next(texts, "").lstrip()], texts)


class LargeXml:
    """An XML file whose units are the elements that have one of `tags`."""

    def __init__(self, path: Path, encoding: str, *tags: str) -> None:
        self._path = path
        self._encoding = encoding
        self._tags = tags
        tag = "(?:" + "|".join(map(re.escape, tags)) + ")"
        self._markup = re.compile(rf"<(?:{_NO_ELEMENT}|(/?)((?:\w+:)?{tag})(?=[\s/>]){_IN_A_TAG}>)", re.DOTALL)
        prolog = PROLOG.match(pieces.opening(path, encoding, 2**22).lstrip())
        self._prolog = prolog[0] if prolog else ""

    def skeleton(self, visit: Callable[[Element], None] = lambda unit: None) -> Element:
        """Return the file's tree with its units emptied. `visit` sees each unit's attributes before they go too."""
        texts = (self._without_content(text) for _, text in self._stretches())
        return parse_xml(self._path.name, texts, dict.fromkeys(self._tags, visit)).root

    def fragments(
        self, document_of_unit: Sequence[int] = (), parts: Sequence[str] = ("",)
    ) -> Iterator[tuple[Part, Fragment]]:
        """Yield the units in fragments, document by document. `document_of_unit` gives each unit's index in `parts`."""
        units: Iterable[Unit] = self._units()
        if any(document > following for document, following in pairwise(document_of_unit)):
            refuse_large_file(self._path, in_pieces=False)
            units = sorted(units, key=lambda unit: document_of_unit[unit.number])
        for document, group in groupby(units, lambda unit: document_of_unit[unit.number] if document_of_unit else 0):
            bundles = pieces.grouped(group, lambda unit: len(unit.text), pieces.PIECE_BYTES)
            for number, bundle in enumerate(bundles):
                yield SAME if number else parts[document], self._fragment(bundle)

    def _unit_spans(self, text: str) -> Iterator[tuple[re.Match[str], int]]:
        """Yield the start tag of each whole unit, and where the unit ends."""
        open_tags: list[re.Match[str]] = []
        for tag in (each for each in self._markup.finditer(text) if each[2]):  # no comments or CDATA
            is_end_tag = tag[1]
            if not is_end_tag:
                open_tags.append(tag)
            if open_tags and (is_end_tag or tag[0].endswith("/>")):
                first = open_tags.pop()
                if not open_tags:
                    yield first, tag.end()

    def _stretches(self) -> Iterator[tuple[int, str]]:
        """Yield the file's text in pieces that divide no unit, each with its first line."""

        def last_cut(text: str) -> int:
            return max((end for _, end in self._unit_spans(text)), default=0)

        name = self._path.name
        return pieces.with_first_lines(pieces.recut(xml_blocks(self._path, self._encoding), last_cut, name), name)

    def _without_content(self, text: str) -> str:
        kept = []
        done = 0
        for tag, end in self._unit_spans(text):
            closing = "\n" * pieces.count_lines(text[tag.end() : end]) + f"</{tag[2]}>"
            kept += [text[done : tag.end()], closing if end > tag.end() else ""]
            done = end
        return "".join(kept) + text[done:]

    def _units(self) -> Iterator[Unit]:
        number = 0
        for line, text in self._stretches():
            done = 0
            for tag, end in self._unit_spans(text):
                line += pieces.count_lines(text[done : tag.start()])
                done = tag.start()
                yield Unit(number, line, text[done:end])
                number += 1

    def _fragment(self, units: list[Unit]) -> Fragment:
        texts = [self._prolog, "<units>"]
        line = units[0].line
        for unit in units:
            texts += ["\n" * (unit.line - line), unit.text]
            line = unit.line + pieces.count_lines(unit.text)
        lines_before = units[0].line - 1 - pieces.count_lines(self._prolog)
        return Fragment(self._path.name, "".join(texts) + "</units>", lines_before, [unit.number for unit in units])
