"""An entry in TEI Lex-0. A quotation is a first or last use only if its `subtype` says so."""

import re
import unicodedata
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.search.passage import date_label
from wordtide.results.entry.content import EntrySense, WordEntry, share_text
from wordtide.results.entry.quotations import EntryQuotation
from wordtide.table import NOT_IN_XML
from wordtide.wording import plural

_NAMESPACE = "http://www.tei-c.org/ns/1.0"
_UNKNOWN_LANGUAGE = "und"
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}")


def as_lex0(entry: WordEntry) -> str:
    """Return a TEI document that holds the entry."""
    language = entry.corpus.data.rules.language or ""
    language = language if _LANGUAGE_TAG.fullmatch(language) else _UNKNOWN_LANGUAGE
    root = Element("TEI", xmlns=_NAMESPACE, type="lex-0")
    _add_header(root, entry, language)
    identifier = _identifier(entry.headword)
    element = SubElement(_add(root, "text/body"), "entry", {"xml:id": identifier, "xml:lang": language})
    element.set("type", "mainEntry")
    _add(_add(element, "form", type="lemma"), "orth", entry.headword)
    _add(element, "note", entry.introduction, type="source").set("xml:lang", "en")
    parents = [element]
    passages: list[tuple[Element, EntryQuotation]] = []
    for place, sense in enumerate(entry.senses, 1):
        del parents[sense.level :]
        parents.append(SubElement(parents[-1], "sense", {"xml:id": f"{identifier}.{place}", "n": sense.number}))
        passages += _fill_sense(parents[-1], sense, entry)
    _add(element, "note", entry.method, type="method").set("xml:lang", "en")
    indent(root)
    for quote, quotation in passages:  # after the indenting, which would put spaces into them
        quote.text = quotation.before
        _add(quote, "hi", quotation.word).tail = quotation.after
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{NOT_IN_XML.sub(" ", tostring(root, "unicode"))}\n'


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add and return an element, inside new ones if the path has several names."""
    *outer, tag = path.split("/")
    for name in outer:
        parent = SubElement(parent, name)
    element = SubElement(parent, tag, attributes)
    element.text = text
    return element


def _identifier(headword: str) -> str:
    """Return an XML id from those letters of the headword that every edition of XML allows in one."""
    return "entry." + re.sub("[^a-z0-9α-ωа-я]", "", unicodedata.normalize("NFD", headword.lower()))


def _add_header(root: Element, entry: WordEntry, language: str) -> None:
    header = _add(root, "teiHeader")
    description = _add(header, "fileDesc")
    _add(description, "titleStmt/title", entry.headword)
    publication = _add(description, "publicationStmt")
    _add(publication, "publisher", "Unpublished")
    _add(_add(publication, "availability", status="unknown"), "p", "Made with Wordtide.")
    sources = _add(description, "sourceDesc")
    for kind, names in (("dictionaries", entry.dictionaries), ("corpora", [entry.corpus.name])):
        if names:
            listed = _add(sources, "listBibl", type=kind)
            for name in names:
                _add(listed, "bibl/title", name)
    languages = _add(header, "profileDesc/langUsage")
    _add(languages, "language", ident=language, role="objectLanguage")
    _add(languages, "language", ident="en", role="workingLanguage")


def _fill_sense(element: Element, sense: EntrySense, entry: WordEntry) -> list[tuple[Element, EntryQuotation]]:
    """Add a sense's own content, and return the empty `quote` of each of its quotations."""
    notes = {"summary": sense.summary, "doubts": " ".join(sense.doubts), "shares": _shares(sense, entry)}
    if sense.definition:
        _add(element, "def", sense.definition).set("xml:lang", _UNKNOWN_LANGUAGE)
    passages = []
    for quotation, ends in sense.quotations:
        cit = _add(element, "cit", type="example")
        if ends:
            cit.set("subtype", "-".join(ends))
        passages.append((_add(cit, "quote"), quotation))
        bibl = _add(cit, "bibl", quotation.citation)
        if quotation.years:
            bibl.text = f"{quotation.citation} "
            _add(bibl, "date", date_label(quotation.years), **_date_attributes(quotation.years))
        if quotation.is_lemmas:
            _add(cit, "note", "Lemmas only, and not the author's wording.", type="lemmas").set("xml:lang", "en")
    for kind, text in notes.items():
        if text:
            _add(element, "note", text, type=kind).set("xml:lang", "en")
    return passages


def _shares(sense: EntrySense, entry: WordEntry) -> str:
    shares = entry.shares
    if not sense.by_period or not shares.partition.is_dated:
        return ""
    return "; ".join(
        f"{shares.partition.name(cell)}: {share_text(sense.by_period, cell, shares.status[cell])} "
        f"of {plural(shares.totals[cell], 'use')}, {shares.status[cell]}"
        for cell in np.flatnonzero(shares.totals).tolist()
    )


def _date_attributes(years: YearRange) -> dict[str, str]:
    """Return a date's attributes. In TEI, as here, there is no year 0."""
    first, last = (f"{year:05}" if year < 0 else f"{year:04}" for year in years)
    return {"when": first} if first == last else {"notBefore": first, "notAfter": last}
