"""The Diorisis corpus: a TEI header, and sentences of words in Beta Code with their lemmas in Unicode."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.file_io.decoding import decode_file
from wordtide.corpus.readers.base import SAME, FileSample, Header, Piece, Reader, Texts
from wordtide.corpus.readers.common.annotated import AUTOMATIC, AnnotatedText, Node
from wordtide.corpus.readers.common.beta_code import to_greek
from wordtide.corpus.readers.common.features import abbreviated_features
from wordtide.corpus.readers.common.large_xml import Fragment, LargeXml, xml_blocks
from wordtide.corpus.readers.common.parts_of_speech import from_any_tag
from wordtide.corpus.readers.common.xml_tree import line_of, parse_xml
from wordtide.corpus.readers.settings import ENCODING
from wordtide.corpus.readers.tei.header import read_header
from wordtide.settings import Values


def _recognises(sample: FileSample) -> bool:
    return sample.root in ("TEI.2", "TEI") and re.search(r"<word\s[^>]*form=|<tlgAuthor>", sample.text) is not None


def _read_headers(sample: FileSample, settings: Values) -> list[Header]:
    root = parse_xml(sample.path.name, xml_blocks(sample.path, ENCODING.of(settings)), stop_at={"text"}).root
    return [read_header(root, sample.path.name)]


def _node(element: Element, citation: str) -> Node:
    entry = element.find("lemma")
    lemma, tag = ("", "") if entry is None else (entry.get("entry", ""), entry.get("POS", ""))
    part_of_speech = from_any_tag(tag)
    form = element.get("form") or element.get("mark", "")
    form = to_greek(form) if form.isascii() else form
    analyses = tuple(analysis.get("morph", "") for analysis in element.iter("analysis"))
    features = abbreviated_features(analyses, part_of_speech)
    return Node(form, lemma, part_of_speech, line_of(element), citation, features=features)


def _read(path: Path, settings: Values) -> Texts:
    return _read_fragment(Fragment(path.name, decode_file(path, ENCODING.of(settings))), settings)


def _split(path: Path, settings: Values) -> Iterator[Piece]:
    xml = LargeXml(path, ENCODING.of(settings), "sentence")
    xml.skeleton()  # checks that the rest is well-formed too
    return (Piece(partial(_read_fragment, fragment), len(fragment.text)) for _, fragment in xml.fragments())


def _read_fragment(fragment: Fragment, settings: Values) -> Texts:
    document = AnnotatedText(settings, has_trees=False)

    def add(sentence: Element) -> None:
        citation = sentence.get("location", "")
        book = f"book {citation.partition('.')[0]}" if "." in citation else ""
        document.add_sentence([_node(element, citation) for element in sentence], "grc", AUTOMATIC, book)

    yield SAME, document.finish(fragment.parse({"sentence": add}).tally)


DIORISIS = Reader(
    "diorisis",
    "Diorisis XML",
    _recognises,
    read_headers=_read_headers,
    read=_read,
    split=_split,
    lemmatised=True,
    bytes_per_second=15e6,
)
