"""Editions in TEI P4 and P5: the author's text, without the editor's notes, headings or apparatus."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.decoding import read_text
from wordtide.corpus.readers.base import Header, Reader, ReadText, Sample, distinct_parts
from wordtide.corpus.readers.common.xml_tree import parse_xml
from wordtide.corpus.readers.tei.header import read_header
from wordtide.corpus.readers.tei.text import read_element
from wordtide.corpus.values import ImportValues

_ROOTS, _COLLECTIONS = ("TEI", "TEI.2"), ("teiCorpus", "teiCorpus.2")


def _is_a_sitting(root: Element) -> bool:
    """In ParlaMint each speech is a document, which its side table describes."""
    return root.tag == "TEI" and root.get("xml:id", "").startswith("ParlaMint")


def _documents(root: Element) -> list[tuple[str, Element, Element]]:
    """Each one's part, the element that has its header, and the one that has its text."""
    if _is_a_sitting(root) and (speeches := list(root.iter("u"))):
        names, pairs = speeches, [(root, speech) for speech in speeches]
    else:
        names = [element for element in root.iter() if element.tag in _ROOTS]
        pairs = [(tei, next(tei.iterfind("text"), Element("text"))) for tei in names]
    parts = distinct_parts([each.get("xml:id") or each.get("n", "") for each in names])
    return [(part, *pair) for part, pair in zip(parts, pairs, strict=True)]


def _outline(sample: Sample, settings: ImportValues) -> list[Header]:
    stop_at = () if sample.root in _COLLECTIONS else ("p", "l", "ab")
    text = read_text(sample.path, settings["encoding"])[0]
    root = parse_xml(sample.path.name, text, stop_at=stop_at, stop_within="text").root
    if _is_a_sitting(root):
        root = parse_xml(sample.path.name, text).root
    documents, lemmatised = _documents(root), " lemma=" in text
    shared = {tei: read_header(tei, "", sample.path.name) for tei in {tei for _, tei, _ in documents}}
    return [
        replace(shared[tei], part=part, fields=shared[tei].fields | _speaker(element), lemmatised=lemmatised)
        for part, tei, element in documents
    ]


def _speaker(element: Element) -> dict[str, str]:
    return {"author": element.get("who", "").lstrip("#")} if element.tag == "u" else {}


def _read(path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    parsed = parse_xml(path.name, read_text(path, settings["encoding"])[0])
    remarks = parsed.remarks
    for part, _, element in _documents(parsed.root):
        yield part, read_element(element, settings, remarks)
        remarks = []


TEI = Reader(
    "tei", "TEI edition", lambda sample: sample.root in _ROOTS + _COLLECTIONS, _read, _outline, stored_share=0.8
)
