"""Treebanks in PROIEL's XML. Each <source> is a document."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.readers.base import FileSample, Header, Part, Piece, Reader, Texts, unique_part_names
from wordtide.corpus.readers.common.annotated import AUTOMATIC, MANUAL, ROOT, AnnotatedText, Node, language_code
from wordtide.corpus.readers.common.features import positional_features
from wordtide.corpus.readers.common.large_xml import Fragment, LargeXml
from wordtide.corpus.readers.common.parts_of_speech import from_proiel_tag
from wordtide.corpus.readers.common.xml_tree import line_of, text_at
from wordtide.corpus.readers.settings import ENCODING
from wordtide.settings import Values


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
        for part, source in zip(unique_part_names([source.get("id", "") for source in sources]), sources, strict=True)
    ]


def _read_headers(sample: FileSample, settings: Values) -> list[Header]:
    return _headers(LargeXml(sample.path, ENCODING.of(settings), "sentence").skeleton())


def _node(token: Element) -> Node:
    get = token.get
    return Node(
        get("form", ""),
        get("lemma", ""),
        from_proiel_tag(get("part-of-speech") or get("empty-token-sort", "")),
        line_of(token),
        get("citation-part", ""),
        get("id", ""),
        get("head-id", ROOT if get("relation") else ""),
        get("relation", ""),
        get("presentation-before", "") + get("form", "") + get("presentation-after", ""),
        positional_features(get("morphology", "")),
    )


def _split(path: Path, settings: Values) -> Iterator[Piece]:
    xml = LargeXml(path, ENCODING.of(settings), "sentence")
    skeleton = xml.skeleton()
    document_of_sentence: list[int] = []
    titles: list[str] = []
    headers = _headers(skeleton)
    # The emptied sentences still stand in the skeleton, in order, and so say where each belongs.
    for document_number, source in enumerate(skeleton.findall("source")):
        for division in source:
            sentence_count = sum(1 for _ in division.iter("sentence"))
            document_of_sentence += [document_number] * sentence_count
            titles += [text_at(division, "title")] * sentence_count
    for part, fragment in xml.fragments(document_of_sentence, [header.part for header in headers]):
        language = headers[document_of_sentence[fragment.units[0]]].fields["language"]
        fragment_titles = [titles[n] for n in fragment.units]
        yield Piece(partial(_read, part, fragment, language, fragment_titles), len(fragment.text))


def _read(part: Part, fragment: Fragment, language: str, titles: list[str], settings: Values) -> Texts:
    document = AnnotatedText(settings, has_trees=True)
    remaining = iter(titles)

    def add(sentence: Element) -> None:
        annotation = MANUAL if sentence.get("status") in ("annotated", "reviewed") else AUTOMATIC
        document.add_sentence([_node(token) for token in sentence.iter("token")], language, annotation, next(remaining))

    yield part, document.finish(fragment.parse({"sentence": add}).tally)


PROIEL = Reader(
    "proiel",
    "PROIEL treebank",
    lambda sample: sample.root == "proiel",
    read_headers=_read_headers,
    split=_split,
    lemmatised=True,
    bytes_per_second=10e6,
)
