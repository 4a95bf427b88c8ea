"""Dictionaries in TEI: Perseus's, whose senses are a flat list with levels, and Lex-0, whose senses nest."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from wordtide.corpus.dates.parsing import try_parse_date
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.readers.common.beta_code import to_greek
from wordtide.corpus.readers.common.xml_tree import parse_xml, text_at
from wordtide.corpus.tlg import find_tlg
from wordtide.senses.dictionaries.entries import DictionarySense, Entry, Quotation
from wordtide.senses.dictionaries.folding import is_greek
from wordtide.senses.dictionaries.readers.numbering import (
    ROMAN,
    LevelledSense,
    drop_wrappers,
    nest,
    number_senses,
    split_homograph,
)
from wordtide.senses.dictionaries.readers.prose import (
    REFERENCE_MARK,
    blank_brackets,
    blank_notes,
    open_brackets,
    shorten_gloss,
    wording_in,
)
from wordtide.senses.dictionaries.readers.references import ReferenceResolver, split_place, split_reference

_GREEK = ("greek", "grc", "gr")
_LENGTH_MARKS = re.compile(r"[_^]")
_LONE_SIGMA = re.compile(r"(?<!\w)ς")
_CENTURY = re.compile(r"\(?([ivx]+)(?:/([ivx]+))? ?([AB])\. ?[CD]\.?\)?")
_FRAGMENT = re.compile(r"\b([A-Z][a-z]+\.) ap\. *$")
_UNMARKED_SOURCE = re.compile(
    r"(?<![\w.])(?!(?:[IVX]+|No|In|Cf|Act|Med|Pass|Comp|Sup|Adv|Ep|Dor|Att|Aeol|Ion(?=\.))\b)"
    r"((?:[A-Z][a-zë]*(?:\. ?| |$)){1,3})(?:bks?\. )?$"
)
_ARTICLE_OR_ENDING = re.compile(r"^(?:[Ͱ-Ͽἀ-῿]{1,3}, )+")
_DEFINITIONS = ("tr", "def", "gloss", "trans")
_ENTRIES = ("entry", "entryFree", "re")
_EXAMPLE_TYPES = ("", "example", "examples", "quotation", "attestation")
_TRANSLATION_TYPES = ("translation", "translationEquivalent", "trans")
_FORM_TYPES = ("lemma", "headword", "simple", "")


def read_tei(name: str, text: str) -> tuple[list[Entry], list[str]]:
    """Return the entries of a file, and remarks on it. A TEI file that is no dictionary has no entries."""
    entries: list[Entry] = []
    parsed = parse_xml(name, text, {"entryFree": lambda element: entries.extend(_entries(element))})
    entries += _entries_within(parsed.root)
    return entries, [f"{name}: {' '.join(remark)}" for remark in parsed.remarks]


def _entries_within(element: Element, headword: str = "") -> Iterator[Entry]:
    if element.tag == "entry":
        yield from _entries(element, headword)
    elif element.tag != "teiHeader":
        for child in element:
            yield from _entries_within(child, headword)


def _entries(element: Element, outer_headword: str = "") -> Iterator[Entry]:
    """Yield an element's entry and those inside it. A homograph may have its headword only in the outer entry."""
    headword, homograph = split_homograph(_headword(element) or outer_headword)
    if not homograph and element.get("n", "").isdecimal() and len(element.attrib["n"]) < 3:
        homograph = int(element.attrib["n"]) if outer_headword or element.get("type", "").startswith("hom") else 0
    inner = (
        [] if element.tag == "entryFree" else [each for child in element for each in _entries_within(child, headword)]
    )
    if headword:
        entry = _entry(element, headword, homograph)
        if entry.senses or not any(each.headword == headword for each in inner):
            yield entry
    yield from inner


def _headword(element: Element) -> str:
    forms = (form for kind in _FORM_TYPES for form in element.findall("form") if form.get("type", "") == kind)
    orth = next((each for form in (*forms, element) if (each := form.find("orth")) is not None), None)
    if key := element.get("key"):
        key = _LENGTH_MARKS.sub("", key)
        is_beta_code = _language(orth) in _GREEK if orth is not None and _language(orth) else "/" in key or "=" in key
        stem = key.rstrip("0123456789")
        return _in_greek(stem) + key[len(stem) :] if is_beta_code else key
    return "" if orth is None else _text(orth).strip(" ,.;:")


def _entry(element: Element, headword: str, homograph: int) -> Entry:
    tops = list(_senses_in(element))
    reader = _SenseReader(headword, tops)
    whole = reader.read(element)
    whole.gloss = re.sub(rf"^{re.escape(headword)}\b[ ,.;]*", "", whole.gloss)
    entry = Entry(headword, homograph, whole.gloss)
    if not tops:
        has_meaning = whole.quotations or any(child.tag in _DEFINITIONS for child in element)
        entry.senses = [whole] if has_meaning else []
    elif all(each.get("level", "").isdecimal() for each in tops):
        entry.senses = nest(whole, [LevelledSense(int(each.attrib["level"]), reader.tree(each)) for each in tops])
        drop_wrappers(entry)
    else:
        entry.senses = [reader.tree(each) for each in tops]
    number_senses(entry.senses)
    return entry


def _senses_in(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == "sense":
            yield child
        elif child.tag == "hom":
            yield from _senses_in(child)


class _SenseReader:
    """Reads the senses of one entry, in order, since a reference may lean on the one before it."""

    def __init__(self, headword: str, senses: Sequence[Element]) -> None:
        self._headword = headword
        self._is_greek = is_greek(headword)
        self._resolver = ReferenceResolver()
        self._first = senses[0] if senses else None
        self._last = senses[-1] if len(senses) > 1 else None
        self._has_definition = False
        self._text = ""
        """The current element's text so far, with a mark for each quotation."""
        self._quotations: list[Quotation] = []
        self._definitions: list[tuple[int, str]] = []
        """Each with its place in the text."""
        self._wording = ""
        """A marked phrase that awaits its reference."""

    @property
    def _since_reference(self) -> str:
        return self._text.rpartition(REFERENCE_MARK)[2]

    def tree(self, element: Element) -> DictionarySense:
        """Return a sense with those that are nested in it."""
        sense = self.read(element)
        sense.number = element.get("n") or text_at(element, "num")
        if sense.number == "0":
            sense.number = ""
        sense.senses = [self.tree(each) for each in _senses_in(element)]
        return sense

    def read(self, element: Element) -> DictionarySense:
        """Return an element's own gloss and quotations."""
        self._text = open_brackets(self._text) if element is self._first else ""
        self._quotations = []
        self._definitions = []
        self._wording = ""
        self._walk(element)
        self._has_definition |= element.tag == "sense"
        text = self._text
        is_free_text = element.tag == "entryFree" or "level" in element.attrib
        if is_free_text:
            opens_entry = element is self._first or element.tag == "entryFree"
            text = blank_notes(text, self._is_greek and opens_entry, self._is_greek and element is self._last)
        marks = (each.start() for each in re.finditer(REFERENCE_MARK, self._text))
        quotations = [each for each, mark in zip(self._quotations, marks, strict=True) if text[mark] != " "]
        opening = text.partition(REFERENCE_MARK)[0]
        if quotations and self._is_synonym(quotations[0].wording, opening):
            quotations[0] = quotations[0]._replace(wording="")
        elif quotations and (wording := blank_brackets(quotations[0].wording).strip()):
            opening = opening.rpartition(wording)[0] or opening
        gloss = shorten_gloss(opening.rpartition(":—")[2] or opening)
        if element is self._first:
            gloss = _ARTICLE_OR_ENDING.sub("", gloss)
        definitions = [each for at, each in self._definitions if not is_free_text or text[at : at + len(each)].strip()]
        if definitions and not (is_free_text and _is_definition(gloss, definitions[0])):
            gloss = shorten_gloss("; ".join(definitions[: 1 if is_free_text else None]))
        return DictionarySense("", gloss, quotations)

    def _is_synonym(self, wording: str, opening: str) -> bool:
        """Whether what seems a sense's first quotation is one other word, which is all its definition."""
        return wording.isalpha() and opening.lstrip(" =").startswith(wording) and wording[0] != self._headword[0]

    def _walk(self, element: Element) -> None:
        self._add_text(element.text)
        for child in element:
            tag = child.tag
            if tag == "cit":
                self._add_citation(child)
            elif tag == "bibl":
                self._add_reference(child)
            elif tag == "date" and self._quotations and len(self._since_reference) < 4:
                self._quotations[-1] = self._quotations[-1]._replace(years=_years(child))
            elif tag == "foreign" and self._is_greek and _language(child) in _GREEK:
                phrase = _text(child)
                wording = self._wording
                is_in_gloss = " " not in phrase and self._since_reference.rstrip()[-1:] not in ",;:.)"
                self._add_text(phrase)
                if len(phrase.split()) >= len(wording.split()) and not is_in_gloss:
                    self._wording = phrase
            elif tag in ("quote", "q", "eg"):
                self._wording = _text(child, self._headword)
            elif tag not in ("sense", "hom", "num", "note", *_ENTRIES) and child.get("type") != "temporal":
                text = _text(child)
                if tag in _DEFINITIONS and text:
                    self._add_definition(text)
                self._add_text(text if not len(child) else f" {text} ")
            self._add_text(child.tail)

    def _add_text(self, text: str | None) -> None:
        if not text:
            return
        self._text += text.replace(REFERENCE_MARK, "")
        if self._wording and (";" in text or ":" in text):
            self._wording = ""

    def _add_definition(self, text: str) -> None:
        """Add a definition. What an entry cites before its first one, and a colon, only attests forms."""
        if not self._has_definition and self._is_greek and ":" in self._since_reference:
            self._quotations = []
            self._text = self._since_reference.rpartition(":")[2]
        self._has_definition = True
        self._definitions.append((len(self._text), text))

    def _add_quotation(self, quotation: Quotation, is_in_text: bool = False) -> None:
        """Add a quotation. A square bracket may open before its markup and close inside, or the other way round."""
        self._quotations.append(quotation._replace(wording=_with_both_brackets(quotation.wording)))
        if not is_in_text and quotation.wording.count("]") > quotation.wording.count("["):
            self._text += "]"
        self._text += REFERENCE_MARK
        self._wording = ""

    def _add_citation(self, cit: Element) -> None:
        kind = cit.get("type", "")
        if kind in _TRANSLATION_TYPES:
            self._definitions += [(0, _text(each)) for each in cit.iter() if each.tag in ("orth", "quote")]
        elif kind in _EXAMPLE_TYPES:
            wordings = [_text(each, self._headword) for each in cit if each.tag in ("quote", "q")]
            for wording in filter(None, wordings[:-1]):
                self._add_quotation(Quotation(wording))
            self._wording = wordings[-1] if wordings else ""
            for bibl in cit.findall("bibl"):
                self._add_reference(bibl, is_cited=True)
            if self._wording:
                self._add_quotation(Quotation(self._wording))
            if self._quotations and (date := cit.find("date")) is not None:
                self._quotations[-1] = self._quotations[-1]._replace(years=_years(date))

    def _add_reference(self, bibl: Element, is_cited: bool = False) -> None:
        author, work, place = _reference(bibl)
        if not (place or is_cited):  # “in Hom.”
            self._add_text(_text(bibl))
            return
        wording = self._wording
        if self._is_greek and not (author or is_cited) and (source := _UNMARKED_SOURCE.search(self._text[-60:])):
            author, _, title = source[1].strip().partition(" ")
            work = f"{title} {work}"
            self._text = self._text.removesuffix(source[0])
        if not (self._is_greek or is_cited):
            before = self._since_reference
            if fragment := _FRAGMENT.search(before):
                work = f"ap. {author} {work}"
                author = fragment[1]
                before = before[: fragment.start()]
            wording = wording or wording_in(before, opens_sense=not self._quotations)
        wording = wording.strip(" ,;:")
        if author or work or place:
            quotation = self._resolver.quotation(wording, author, work, place, find_tlg(bibl.get("n", "")))
        else:
            quotation = Quotation(wording)
        if (date := bibl.find("date")) is not None:
            quotation = quotation._replace(years=_years(date))
        self._add_quotation(quotation, is_in_text=not is_cited)


def _is_definition(opening: str, first_definition: str) -> bool:
    """Whether a sense's opening words define it, and do not merely list forms."""
    if first_definition[:12].strip(" ,;.") in opening:
        return True
    return len(re.findall(r"[A-Za-z]{2,}(?![.\w])", opening)) > 1 and not is_greek(opening)


def _with_both_brackets(wording: str) -> str:
    """Return a wording with any square bracket that the markup left outside it."""
    unclosed = wording.count("[") - wording.count("]")
    return "[" * -unclosed + wording + "]" * unclosed


def _reference(bibl: Element) -> tuple[str, str, str]:
    """Return a reference's author, work and place, of which any may be left unmarked."""
    parts: dict[str, str] = {}
    unmarked = bibl.text or ""
    for child in bibl:
        tag = "biblScope" if child.tag == "citedRange" else child.tag
        if tag in ("author", "title", "biblScope"):
            parts[tag] = f"{parts[tag]} {_text(child)}" if tag in parts else _text(child)
        elif tag != "date":
            unmarked += _text(child)
        unmarked += child.tail or ""
    unmarked = " ".join(unmarked.split()).strip(" ,")
    if not parts:
        return split_reference(unmarked)
    work, place = split_place(unmarked) if any(map(str.isalnum, unmarked)) else ("", "")
    return parts.get("author", ""), parts.get("title", work), parts.get("biblScope", place)


def _language(element: Element) -> str:
    return element.get("lang") or element.get("xml:lang") or ""


def _text(element: Element, headword: str = "") -> str:
    """Return an element's text, with Beta Code as Greek, and the headword in the place of an empty `oRef`."""
    text = element.text or ""
    if element.tag == "oRef" and not text:
        return headword
    for child in element:
        text += ("" if child.tag == "note" else _text(child, headword)) + (child.tail or "")
    text = " ".join(text.split())
    return _in_greek(text) if _language(element) in _GREEK and (text.isascii() or "/" in text) else text


@lru_cache(maxsize=2**14)
def _in_greek(beta_code: str) -> str:
    if is_greek(beta_code) and not re.search("[a-z]", beta_code):
        return beta_code
    greek = unicodedata.normalize("NFC", to_greek(_LENGTH_MARKS.sub("", beta_code)))
    return _LONE_SIGMA.sub("σ", greek).replace("‐", "-")


def _years(date: Element) -> YearRange | None:
    """Return the years of a date, which LSJ gives as a century: “iii B.C.”."""
    if (first := date.get("notBefore") or date.get("from")) and (last := date.get("notAfter") or date.get("to")):
        ends = try_parse_date(first), try_parse_date(last)
        return YearRange(ends[0].first, ends[1].last) if ends[0] and ends[1] else None
    written = date.get("when") or _text(date)
    if not (match := _CENTURY.fullmatch(written)):
        return try_parse_date(written.strip("() "))
    centuries = [ROMAN.index(each.upper()) + 1 for each in match.groups()[:2] if each and each.upper() in ROMAN]
    if not centuries:
        return None
    first_year = 100 * min(centuries) - 99
    last_year = 100 * max(centuries)
    return YearRange(first_year, last_year) if match[3] == "A" else YearRange(-last_year, -first_year)
