"""Treebanks in PROIEL's XML. Each <source> is a document."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.decoding import read_text
from wordtide.corpus.readers.base import Header, Reader, ReadText, Sample, distinct_parts
from wordtide.corpus.readers.common.annotated import AUTOMATIC, MANUAL, ROOT, AnnotatedText, Node, language_code
from wordtide.corpus.readers.common.parts_of_speech import proiel_part
from wordtide.corpus.readers.common.xml_tree import line_of, parse_xml, text_at
from wordtide.corpus.values import ImportValues


def _headers(root: Element) -> list[Header]:
    sources = root.findall("source")
    return [
        Header(
            part,
            # Its <date> is that of the release, and <printed-text-date> that of the edition.
            {key: text_at(source, key) for key in ("author", "title")}
            | {"language": language_code(source.get("language", ""))},
            ancient=True,
        )
        for part, source in zip(distinct_parts([source.get("id", "") for source in sources]), sources, strict=True)
    ]


def _skeleton(path: Path, text: str) -> Element:
    return parse_xml(path.name, text, {"sentence": lambda _: None}).root


def _outline(sample: Sample, settings: ImportValues) -> list[Header]:
    return _headers(_skeleton(sample.path, read_text(sample.path, settings["encoding"])[0]))


def _node(token: Element) -> Node:
    get = token.get
    return Node(
        get("form", ""),
        get("lemma", ""),
        proiel_part(get("part-of-speech", "")),
        line_of(token),
        get("citation-part", ""),
        get("id", ""),
        get("head-id", ROOT if get("relation") else ""),
        get("relation", ""),
        get("presentation-before", "") + get("form", "") + get("presentation-after", ""),
    )


def _read(path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    text = read_text(path, settings["encoding"])[0]
    skeleton = _skeleton(path, text)
    headers = _headers(skeleton)
    documents = [AnnotatedText(settings, has_trees=True) for _ in headers]
    # The emptied sentences still stand in the skeleton, in order, and so say where each belongs.
    homes = (
        (document, header.fields["language"], text_at(division, "title"))
        for document, header, source in zip(documents, headers, skeleton.findall("source"), strict=True)
        for division in source
        for _ in division.iter("sentence")
    )

    def add(sentence: Element) -> None:
        document, language, title = next(homes)
        annotation = MANUAL if sentence.get("status") in ("annotated", "reviewed") else AUTOMATIC
        document.add_sentence([_node(token) for token in sentence.iter("token")], language, annotation, title)

    remarks = parse_xml(path.name, text, {"sentence": add}).remarks
    for header, document in zip(headers, documents, strict=True):
        yield header.part, document.finish(remarks)


PROIEL = Reader("proiel", "PROIEL treebank", lambda sample: sample.root == "proiel", _read, _outline, True, 10e6)
