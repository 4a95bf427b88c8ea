"""The author's words in a TEI element, with their citations and any lemmas."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from wordtide.corpus.readers.base import Heading, RunningText, TokenisedText
from wordtide.corpus.readers.common.beta_code import is_beta_code, to_greek
from wordtide.corpus.readers.common.features import tag_features
from wordtide.corpus.readers.common.parts_of_speech import from_any_tag
from wordtide.corpus.readers.common.running_text import tokenise_text
from wordtide.corpus.readers.common.xml_tree import text_at
from wordtide.corpus.readers.settings import TOKENISED
from wordtide.corpus.report_lines import PART_SKIPPED
from wordtide.corpus.words.normalise import LOST_LETTER
from wordtide.settings import Values
from wordtide.wording import join_few

_EDITORIAL_TAGS = frozenset(
    {"front", "back", "head", "speaker", "stage", "label", "castList", "argument", "trailer", "figure", "fw", "note"}
    | {"bibl", "listBibl", "del", "surplus", "gap", "desc", "wit", "witDetail", "listApp", "interpGrp", "index", "am"}
    | {"kinesic", "vocal", "incident", "linkGrp", "certainty", "formula"}
)
_WORD_BREAKS = frozenset({"gap", "stage", "speaker", "note", "head", "label", "fw", "kinesic", "vocal", "incident"})
_EDITORIAL_TYPES = ("commentary", "apparatus", "bibliography", "introduction", "notes")
_PREFERRED_READINGS = ("corr", "reg", "expan", "lem", "rdgGrp//lem")
_P4_CORRECTION_ATTRIBUTES = {"sic": "corr", "orig": "reg", "abbr": "expan"}
_PARAGRAPHS = frozenset({"p", "ab", "sp", "item", "row", "opener", "closer", "salute", "signed", "dateline", "u"})
_NAMES = frozenset({"name", "placeName", "persName", "rs"})
_HYPHENS = "-‐‑⸗¬\u00ad="
_LINE_END_HYPHENS = ("char:EOLhyphen", "char:EOLunhyphen")
_MAX_LOST_LETTERS = 5
_LETTER_COUNT = re.compile(r"(\d\d?)\+? ?(?:letter|char)")
_SPACED = frozenset({"cell", "s", "lg", "cit", "space", "addrLine", "byline", "docAuthor", "titlePart", "epigraph"})
_DIVISION = re.compile(r"div\d?")
_CITED_UNITS = ("book", "chapter", "section", "verse", "bekker page", "stephpage")
_GREEK_CODES = ("greek", "grc", "gk", "el")
_SPACE = re.compile(r"\s+")


class _Annotation(NamedTuple):
    lemma: str
    part_of_speech: str
    features: str


class _Extractor:
    """A walk through a <text> that collects its words in runs: stretches with one citation, language and lemma.

    The attributes refer to runs by index, as do the offsets of `headings`.
    """

    def __init__(self, text: Element) -> None:
        self.runs: list[list[str]] = [[]]
        self.is_greek: dict[int, bool] = {}
        """Only for the runs that are marked as foreign."""
        self.annotations: dict[int, _Annotation] = {}
        """For the runs that are one annotated word."""
        self.left_out: list[str] = []
        self.marks: dict[int, str] = {}
        self.headings: list[Heading] = []
        self._divisions: list[str] = []
        self._milestones: dict[str, str] = {}
        self._line = 0
        self._in_word = False  # whether the next text continues the last word, as after a hyphen
        self._editions = text.findall(".//div[@type='edition']")
        self._walk(text, depth=0, quoted=False)

    def _write(self, text: str | None) -> None:
        if text := _SPACE.sub(" ", (text or "").lstrip() if self._in_word else text or ""):
            self.runs[-1].append(text)
            self._in_word = False

    def _separate(self, separator: str) -> None:
        """Write a separator, except inside a word that a page's end has broken."""
        if not self._in_word:
            self.runs[-1].append(separator)

    def _new_run(self, separator: str = "") -> int:
        self.runs[-1].append(separator)
        self.runs.append([])
        return len(self.runs) - 1

    def _mark_citation(self, line: str = "") -> None:
        """Start a run that is cited by its divisions, followed by this line of verse or else by the milestones."""
        steps = [step for step in self._divisions if step]
        for step in [line] if line else self._milestones.values():
            # Stephanus's 17a takes the place of page 17.
            refines = steps and re.fullmatch(re.escape(steps[-1]) + r"[a-z]\d*", step)
            steps = [*steps[:-1], step] if refines else [*steps, step]
        self.marks[self._new_run()] = ".".join(steps)

    def _walk(self, element: Element, depth: int, quoted: bool) -> None:
        tag = element.tag
        if tag == "gap" and (letters := _lost_letters(element)):
            self._write(LOST_LETTER * letters)
        elif tag in _EDITORIAL_TAGS or _is_note_mark(element):
            self._separate(" " if tag in _WORD_BREAKS else "")
        elif tag == "w":
            self._word(element, depth, quoted)
        elif tag == "g" and element.get("ref") in _LINE_END_HYPHENS:
            self._join_to_next()
        elif tag == "subst":  # the spaces between its parts are only layout
            for child in element:
                self._walk(child, depth, quoted)
        elif _DIVISION.fullmatch(tag):
            self._division(element, depth, quoted)
        elif tag in ("choice", "app") and len(element):
            self._best_reading(element, depth, quoted)
        elif correction := element.get(_P4_CORRECTION_ATTRIBUTES.get(tag, "")):
            self._write(correction)
        elif tag == "include":
            self.left_out.append(f"the included file {element.get('href')}")
        elif tag in ("lb", "pb", "cb"):
            if element.get("break") == "no":
                self._join_to_next()
            else:
                self._separate("\n")
        elif tag == "milestone":
            self._milestone(element, quoted)
        elif tag == "l":
            self._verse(element, depth, quoted)
        elif (
            tag in ("foreign", "quote")
            and (language := element.get("lang") or element.get("xml:lang"))
            and (tag == "foreign" or not len(element))
        ):
            self.is_greek[self._new_run()] = language in _GREEK_CODES
            self._children(element, depth, quoted)
            self._new_run()
        else:
            separator = "\n\n" if tag in _PARAGRAPHS else " " if tag in _SPACED else ""
            self._in_word = self._in_word and not separator
            self.runs[-1].append(separator)
            self._children(element, depth, quoted or tag in ("quote", "cit"))
            self.runs[-1].append(separator)

    def _children(self, element: Element, depth: int, quoted: bool) -> None:
        self._write(element.text)
        for child in element:
            # Beside a name as it was written, Perseus's <reg> is a gazetteer's entry.
            if not (child.tag == "reg" and element.tag in _NAMES and f"{element.text or ''}{child.tail or ''}".strip()):
                self._walk(child, depth, quoted)
            self._write(child.tail)

    def _word(self, element: Element, depth: int, quoted: bool) -> None:
        self._in_word = False
        annotation = _annotation(element)
        is_annotated = bool(annotation.lemma or annotation.features)
        if is_annotated:
            self.annotations[self._new_run(" ")] = annotation
        else:
            self.runs[-1].append(" ")
        if element.find("w") is not None and (element.text or "").strip():  # “du”, with “de” and “le” inside it
            self._write(element.text)
        else:
            self._children(element, depth, quoted)
        if is_annotated:
            self._new_run()
        self._in_word = element.get("join") in ("right", "both")

    def _best_reading(self, element: Element, depth: int, quoted: bool) -> None:
        """Write the best reading of a <choice> or an <app>.

        An apparatus without a lemma that hangs on the word before it only lists variants of that word.
        """
        reading = next((each for path in _PREFERRED_READINGS if (each := element.find(path)) is not None), None)
        ends_a_word = "".join(self.runs[-1])[-1:].strip() and not (element.tail or "")[:1].isalpha()
        if reading is None and not (element.tag == "app" and ends_a_word):
            reading = next(element.iter("rdg"), element[0])
        if reading is not None:
            self._walk(reading, depth, quoted)

    def _repeats_the_edition(self, division: Element) -> bool:
        """Return whether it gives an inscription again, lemmatised or in other letters, as EpiDoc allows."""
        main = min(self._editions, key=_edition_order)
        is_alike = all(division.get(name) == main.get(name) for name in ("subtype", "xml:lang"))
        return division is not main and not (is_alike and division.get("n") != main.get("n"))

    def _division(self, element: Element, depth: int, quoted: bool) -> None:
        kind = (element.get("subtype") or element.get("type", "")).lower()
        number = element.get("n", "")
        kinds = {kind, element.get("type", "").lower()}
        unwanted = kinds.intersection((*_EDITORIAL_TYPES, "translation") if self._editions else _EDITORIAL_TYPES)
        if unwanted or (element.get("type") == "edition" and self._repeats_the_edition(element)):
            self.left_out.append(f"a division of the type “{min(unwanted)}”" if unwanted else "a second edition")
            return
        is_whole = not kinds.isdisjoint(("edition", "translation")) or number.startswith("urn:")
        number = "" if is_whole or quoted or kind in ("strophe", "antistrophe", "card") else number.rstrip(".")
        # A verse or a section may end in mid-sentence.
        run = self._new_run(" " if kind in ("section", "verse", "card") else "\n\n")
        title = f"{kind} {number}".strip() if number else text_at(element, "head")
        if title and not is_whole:
            self.headings.append(Heading(depth, run, title))
        self._divisions.append(number)
        if number:
            self._milestones = {}
            self._line = 0
            self._mark_citation()
        self._children(element, depth + 1, quoted)
        self._divisions.pop()
        self.runs[-1].append(" ")

    def _milestone(self, element: Element, quoted: bool) -> None:
        unit = element.get("unit", "").lower()
        number = element.get("n", "")
        if unit in _CITED_UNITS and number and not quoted:
            coarser = _CITED_UNITS[: _CITED_UNITS.index(unit)]
            self._milestones = {key: each for key, each in self._milestones.items() if key in coarser} | {unit: number}
            self._mark_citation()

    def _verse(self, element: Element, depth: int, quoted: bool) -> None:
        self._new_run("\n")
        if not quoted:  # older editions number only every fifth line
            number = element.get("n", "")
            digits = re.match(r"\d{1,9}", number)
            self._line = int(digits[0]) if digits else self._line + 1
            self._mark_citation(number or str(self._line))
        self._children(element, depth, quoted)
        self.runs[-1].append(" ")

    def _join_to_next(self) -> None:
        self.runs[-1] = ["".join(self.runs[-1]).rstrip().rstrip(_HYPHENS)]
        self._in_word = True


def _annotation(word: Element) -> _Annotation:
    morphology = word.get("msd", "")
    universal = re.search(r"UPosTag=(\w+)", morphology)
    tag = universal[1] if universal else word.get("pos", "")
    part_of_speech = from_any_tag(tag, "".join(word.itertext()).strip()) if tag else ""
    return _Annotation(word.get("lemma", "").strip(), part_of_speech, tag_features(morphology or tag, part_of_speech))


def _edition_order(edition: Element) -> tuple[bool, bool, bool]:
    """Return a key that sorts primary editions first, and diplomatic (undivided) and then empty ones last."""
    kind = edition.get("subtype", "").lower()
    texts = (text for child in edition if child.tag not in _EDITORIAL_TAGS for text in child.itertext())
    return not any(map(str.isalpha, "".join([edition.text or "", *texts]))), kind == "diplomatic", kind != "primary"


def _is_note_mark(element: Element) -> bool:
    is_raised = element.tag == "hi" and "sup" in element.get("rend", element.get("rendition", "")).lower()
    return is_raised and not len(element) and (element.text or "").isdecimal()


def _lost_letters(gap: Element) -> int:
    """Return the length of a gap of a few letters within a word, or 0 for a larger gap, which separates words."""
    size = f"{gap.get('quantity') or gap.get('extent', '')} {gap.get('unit', '')}"
    if counted := _LETTER_COUNT.match(size):
        return int(counted[1]) if int(counted[1]) <= _MAX_LOST_LETTERS else 0
    return 1 if gap.get("reason") == "illegible" and not size.strip() else 0


def read_element(element: Element, settings: Values, remarks: list[tuple[str, str]]) -> TokenisedText:
    """Return the tokenised text of an element, with `remarks` and its own."""
    extractor = _Extractor(element)
    runs = [re.sub(r" *\n *", "\n", re.sub("  +", " ", "".join(run))) for run in extractor.runs]
    is_all_beta_code = is_beta_code("".join(runs[:200]))
    for number, run in enumerate(runs):  # Perseus's Latin texts quote Greek in Beta Code
        if extractor.is_greek.get(number, is_all_beta_code) and (
            is_all_beta_code or (run.isascii() and is_beta_code(run, 0))
        ):
            runs[number] = to_greek(run)
    if extractor.left_out:
        remarks = [*remarks, (PART_SKIPPED, f"Not read: {join_few(dict.fromkeys(extractor.left_out))}.")]
    offsets = list(accumulate(map(len, runs), initial=0))
    marks = [(offsets[run], citation) for run, citation in extractor.marks.items()] or [(0, "")]
    headings = [heading._replace(offset=offsets[heading.offset]) for heading in extractor.headings]
    document = tokenise_text(RunningText("".join(runs), marks, headings, remarks), settings | {TOKENISED.key: False})
    if extractor.annotations:
        _annotate(document, offsets, extractor.annotations)
    return document


def _annotate(document: TokenisedText, offsets: Sequence[int], annotations: Mapping[int, _Annotation]) -> None:
    """Give the tokens their lemmas and features. In a <w> that holds several words, such as a name, they get none."""
    entries = list(document.entries[:])
    features = [""] * len(entries)
    first_tokens = np.searchsorted(document.starts, offsets).tolist()
    for run, annotation in annotations.items():
        token = first_tokens[run]
        if first_tokens[run + 1] == token + 1:
            entries[token] = str(entries[token]), annotation.lemma, annotation.part_of_speech
            features[token] = annotation.features
    document.entries = entries
    if any(features):
        document.token_labels["features"] = features
