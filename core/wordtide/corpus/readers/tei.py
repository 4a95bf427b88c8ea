"""Editions in TEI P4 and P5: the author's text, without the editor's notes, headings or apparatus."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.decoding import read_text
from wordtide.corpus.readers.base import Header, Reader, ReadText, Sample, distinct_parts
from wordtide.corpus.readers.common.beta_code import is_beta_code, to_greek
from wordtide.corpus.readers.common.running_text import Heading, encoding_remarks, running_text
from wordtide.corpus.readers.common.tei_header import read_header
from wordtide.corpus.readers.common.xml_tree import parse_xml, text_at
from wordtide.corpus.report_lines import PART_SKIPPED
from wordtide.corpus.values import ImportValues
from wordtide.errors import some_of

_ROOTS, _COLLECTIONS = ("TEI", "TEI.2"), ("teiCorpus", "teiCorpus.2")
_NOT_THE_AUTHORS = frozenset(
    {"front", "back", "head", "speaker", "stage", "label", "castList", "argument", "trailer", "figure", "fw"}
    | {
        "note",
        "bibl",
        "listBibl",
        "del",
        "surplus",
        "gap",
        "desc",
        "wit",
        "witDetail",
        "listApp",
        "interpGrp",
        "index",
        "am",
    }
)
_NOT_THE_TEXT = ("commentary", "apparatus", "bibliography", "introduction", "notes")
_PREFERRED = ("corr", "reg", "expan", "lem", "rdgGrp/lem")
_MENDED_IN_P4 = {"sic": "corr", "orig": "reg", "abbr": "expan"}
_PARAGRAPHS = frozenset({"p", "ab", "sp", "item", "row", "opener", "closer", "salute", "signed", "dateline", "u"})
_SPACED = frozenset({"w", "cell", "s", "lg", "cit"})
_DIVISION = re.compile(r"div\d?")
_CITED_UNITS = ("book", "chapter", "section", "verse", "bekker page", "stephpage")
_GREEK_CODES = ("greek", "grc", "gk", "el")
_SPACE = re.compile(r"\s+")


class _Extractor:
    """Walks a <text>, and gathers pieces of it with the citation and heading that each one starts."""

    def __init__(self, text: Element) -> None:
        self.pieces: list[list[str]] = [[]]
        self.is_greek: dict[int, bool] = {}
        """For the pieces that are marked as foreign."""
        self.left_out: list[str] = []
        self.marks: dict[int, str] = {}
        self.headings: list[Heading] = []
        self._divisions: list[str] = []
        self._milestones: dict[str, str] = {}
        self._line = 0
        self._joining = False
        self._has_edition = text.find(".//div[@type='edition']") is not None
        self._walk(text, 0, False)

    def _write(self, text: str | None) -> None:
        if text := _SPACE.sub(" ", (text or "").lstrip() if self._joining else text or ""):
            self.pieces[-1].append(text)
            self._joining = False

    def _new_piece(self, separator: str = "") -> int:
        self.pieces[-1].append(separator)
        self.pieces.append([])
        return len(self.pieces) - 1

    def _cite(self, line: str = "") -> None:
        steps = [step for step in self._divisions if step]
        for step in [line] if line else self._milestones.values():
            # Stephanus's 17a takes the place of page 17.
            refines = steps and re.fullmatch(re.escape(steps[-1]) + r"[a-z]\d*", step)
            steps = [*steps[:-1], step] if refines else [*steps, step]
        self.marks[self._new_piece()] = ".".join(steps)

    def _walk(self, element: Element, depth: int, quoted: bool) -> None:
        tag = element.tag
        if tag in _NOT_THE_AUTHORS:
            self.pieces[-1].append(" " * (tag in ("gap", "stage", "speaker", "note", "head", "label")))
            return
        if _DIVISION.fullmatch(tag):
            self._division(element, depth, quoted)
        elif tag in ("choice", "app") and len(element):
            self._choose(element, depth, quoted)
        elif mended := element.get(_MENDED_IN_P4.get(tag, "")):
            self._write(mended)
        elif tag == "include":
            self.left_out.append(f"the included file {element.get('href')}")
        elif tag in ("lb", "pb", "cb"):
            self._line_break(element)
        elif tag == "milestone":
            self._milestone(element, quoted)
        elif tag == "l":
            self._verse(element, depth, quoted)
        elif (
            tag in ("foreign", "quote")
            and (language := element.get("lang") or element.get("xml:lang"))
            and (tag == "foreign" or not len(element))
        ):
            self.is_greek[self._new_piece()] = language in _GREEK_CODES
            self._children(element, depth, quoted)
            self._new_piece()
        else:
            separator = "\n\n" if tag in _PARAGRAPHS else " " * (tag in _SPACED)
            self.pieces[-1].append(separator)
            self._children(element, depth, quoted or tag in ("quote", "cit"))
            self.pieces[-1].append(separator * (tag != "w"))

    def _children(self, element: Element, depth: int, quoted: bool) -> None:
        self._write(element.text)
        for child in element:
            self._walk(child, depth, quoted)
            self._write(child.tail)

    def _choose(self, element: Element, depth: int, quoted: bool) -> None:
        """An apparatus without a lemma that hangs on the word before it only lists variants of that word."""
        chosen = next((found for path in _PREFERRED if (found := element.find(path)) is not None), None)
        hangs_on_a_word = element.tag == "app" and "".join(self.pieces[-1])[-1:].strip()
        if chosen is not None or not hangs_on_a_word:
            self._walk(element[0] if chosen is None else chosen, depth, quoted)

    def _division(self, element: Element, depth: int, quoted: bool) -> None:
        kind, number = (element.get("subtype") or element.get("type", "")).lower(), element.get("n", "")
        if kind in _NOT_THE_TEXT or (kind == "translation" and self._has_edition):
            self.left_out.append(f"a division of the type “{kind}”")
            return
        is_whole = kind in ("edition", "translation") or number.startswith("urn:")
        number = "" if is_whole or quoted or kind in ("strophe", "antistrophe", "card") else number.rstrip(".")
        # A verse or a section may end in mid-sentence.
        piece = self._new_piece(" " if kind in ("section", "verse", "card") else "\n\n")
        title = f"{kind} {number}".strip() if number else text_at(element, "head")
        if title and not is_whole:
            self.headings.append(Heading(depth, piece, title))
        self._divisions.append(number)
        if number:
            self._milestones, self._line = {}, 0
            self._cite()
        self._children(element, depth + 1, quoted)
        self._divisions.pop()
        self.pieces[-1].append(" ")

    def _milestone(self, element: Element, quoted: bool) -> None:
        unit, number = element.get("unit", "").lower(), element.get("n", "")
        if unit in _CITED_UNITS and number and not quoted:
            coarser = _CITED_UNITS[: _CITED_UNITS.index(unit)]
            self._milestones = {key: each for key, each in self._milestones.items() if key in coarser} | {unit: number}
            self._cite()

    def _verse(self, element: Element, depth: int, quoted: bool) -> None:
        self._new_piece("\n")
        if not quoted:  # older editions number only every fifth line
            number = element.get("n", "")
            digits = re.match(r"\d+", number)
            self._line = int(digits[0]) if digits else self._line + 1
            self._cite(number or str(self._line))
        self._children(element, depth, quoted)
        self.pieces[-1].append(" ")

    def _line_break(self, element: Element) -> None:
        if element.get("break") == "no":
            self.pieces[-1] = ["".join(self.pieces[-1]).rstrip().removesuffix("-")]
            self._joining = True
        else:
            self.pieces[-1].append("\n")


def _document(tei: Element, settings: ImportValues, remarks: list[tuple[str, str]]) -> ReadText:
    body = tei.find("text")
    found = _Extractor(Element("text") if body is None else body)
    pieces = [re.sub(r" *\n *", "\n", re.sub("  +", " ", "".join(piece))) for piece in found.pieces]
    beta = is_beta_code("".join(pieces[:200]))
    for number, piece in enumerate(pieces):  # Perseus's Latin texts quote Greek in Beta Code
        if found.is_greek.get(number, beta) and (beta or (piece.isascii() and is_beta_code(piece, 0))):
            pieces[number] = to_greek(piece)
    if found.left_out:
        remarks = [*remarks, (PART_SKIPPED, f"Not read: {some_of(dict.fromkeys(found.left_out))}.")]
    offsets = [0]
    for piece in pieces:
        offsets.append(offsets[-1] + len(piece))
    marks = [(offsets[piece], place) for piece, place in found.marks.items()] or [(0, "")]
    headings = [heading._replace(offset=offsets[heading.offset]) for heading in found.headings]
    return running_text("".join(pieces), settings | {"tokenised": False}, marks, headings, remarks)


def _texts(root: Element) -> dict[str, Element]:
    texts = [element for element in root.iter() if element.tag in _ROOTS]
    return dict(zip(distinct_parts([text.get("xml:id") or text.get("n", "") for text in texts]), texts, strict=True))


def _outline(sample: Sample, settings: ImportValues) -> list[Header]:
    stop_at = () if sample.root in _COLLECTIONS else ("p", "l", "ab")
    text = read_text(sample.path, settings["encoding"])[0]
    root = parse_xml(sample.path.name, text, stop_at=stop_at).root
    if root.find("text") is None and stop_at:  # the header has paragraphs of its own
        root = parse_xml(sample.path.name, text).root
    return [read_header(tei, part, sample.path.name) for part, tei in _texts(root).items()]


def _read(path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    text, encoding = read_text(path, settings["encoding"])
    parsed = parse_xml(path.name, text)
    remarks = parsed.remarks + encoding_remarks(encoding, settings)
    for part, tei in _texts(parsed.root).items():
        yield part, _document(tei, settings, remarks)
        remarks = []


TEI = Reader(
    "tei", "TEI edition", lambda sample: sample.root in _ROOTS + _COLLECTIONS, _read, _outline, stored_share=0.8
)
