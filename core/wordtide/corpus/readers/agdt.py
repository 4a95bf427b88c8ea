"""Treebanks in the XML of AGDT and Perseus, with its dialects: Gorman, Pedalion, Harrington, GLAUx and PapyGreek."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.file_io.decoding import decode_file
from wordtide.corpus.file_io.pieces import opening
from wordtide.corpus.readers.base import FileSample, Header, Part, Piece, Reader, Texts, unique_part_names
from wordtide.corpus.readers.common.annotated import AUTOMATIC, MANUAL, AnnotatedText, Node, language_code
from wordtide.corpus.readers.common.beta_code import is_beta_code, to_greek
from wordtide.corpus.readers.common.features import positional_features
from wordtide.corpus.readers.common.large_xml import Fragment, LargeXml, xml_blocks
from wordtide.corpus.readers.common.parts_of_speech import from_agdt_tag
from wordtide.corpus.readers.common.tallies import MENDED_WORDS
from wordtide.corpus.readers.common.word_repair import repair_words
from wordtide.corpus.readers.common.xml_tree import LINE, parse_xml, text_at
from wordtide.corpus.readers.settings import ENCODING
from wordtide.corpus.readers.tei.dates import limit_fields
from wordtide.corpus.tlg import find_tlg
from wordtide.settings import Values

_DOCUMENT_ID = re.compile(r"""document_id\s*=\s*["']([^"']*)""")
_PLACEHOLDER = re.compile(r"\[\d+\]")
_HOMOGRAPH = re.compile(r"(?<=[^\W\d])(\d\d?)$")
_PAPYRUS_SIGNS = re.compile(r"\|\w+:[^|]*\||[∤\[\]{}⧼⧽⊰⊱_$]")
_ANNOTATION = {"manual": MANUAL, "auto": AUTOMATIC}
_OPENING_LENGTH = 50_000
_EXACT_CITATION_KEYS = ("div_stephanus_section", "div_bekker_page")


@lru_cache(maxsize=1024)
def _work(document_id: str) -> str:
    return find_tlg(document_id) or re.sub(r"(urn:cts:\w+:[^:]+):.*", r"\1", document_id.strip())


def _works(texts: Iterable[str]) -> list[str]:
    """Return the works that a file's sentences are from. If any have TLG numbers, other ids are taken as aliases."""
    document_ids = dict.fromkeys(each for text in texts for each in _DOCUMENT_ID.findall(text))
    works = [work for each in document_ids if (work := _work(html.unescape(each)))]
    return list(dict.fromkeys([work for work in works if find_tlg(work)] or works)) or [""]


def _read_headers(sample: FileSample, settings: Values) -> list[Header]:
    root = parse_xml(sample.path.name, xml_blocks(sample.path, ENCODING.of(settings)), stop_at={"sentence"}).root
    works = _works(xml_blocks(sample.path, ENCODING.of(settings)))
    # Every <date> here is that of the annotation or of a printed edition, and must not date the text.
    fields = {"author": text_at(root, ".//monogr/author"), "language": language_code(root.get("xml:lang", ""))}
    if (meta := root.find("document_meta")) is not None:
        fields |= _papyrus_fields(root, meta)
    fallback = find_tlg(root.get("cts", "")) or find_tlg(sample.path.stem)
    return [
        Header(part, fields | {"tlg": find_tlg(work) or fallback}, ancient=True)
        for part, work in zip(unique_part_names(works), works, strict=True)
    ]


def _papyrus_fields(root: Element, meta: Element) -> dict[str, str]:
    fields = limit_fields(meta.get("date_not_before", ""), meta.get("date_not_after", ""))
    kind = root.find(".//text_type")
    return fields | {
        "title": meta.get("name", "").removesuffix(".xml"),
        "genre": "" if kind is None else kind.get("category", ""),
        "place": meta.get("place_name", ""),
    }


@lru_cache(maxsize=4096)
def _glaux_citation(divisions: tuple[tuple[str, str], ...], line: str) -> str:
    """Return a word's citation, such as 2.14.3, from its `div_…` attributes and any line of verse."""
    by_key = dict(divisions)
    if exact := next((by_key[key] for key in _EXACT_CITATION_KEYS if key in by_key), ""):
        return exact
    values = [value for key, value in divisions if "page" not in key] or list(by_key.values())
    steps: list[str] = []
    for value in [*values[:1], line] if line else values:
        repeats_the_steps = value.startswith(".".join(steps) + ".")
        steps = [value] if repeats_the_steps else [*steps, value]
    return ".".join(steps)


@lru_cache(maxsize=1024)
def _division_keys(keys: tuple[str, ...]) -> list[str]:
    return [key for key in keys if key.startswith("div_")]


def _node(word: dict[str, str], sentence_citation: str) -> Node:
    get = word.get
    if "form_reg" in word:  # PapyGreek: the regularised layer, without the edition's signs
        form = _PAPYRUS_SIGNS.sub("", word["form_reg"]) or ("…" if "gap" in word["form_reg"] else "")
        lemma = _PAPYRUS_SIGNS.sub("", get("lemma_reg", ""))
        tag = get("postag_reg", "")
        head = get("head_reg", "")
        relation = get("relation_reg", "")
        written = word["form_reg"]
        citation = f"line {word['line_n']}" if get("line_n") else ""
    else:
        written = form = get("form", "")
        lemma = get("lemma", "")
        tag = get("postag", "")
        head = get("head", "")
        relation = get("relation", "")
        if "cite" in word:
            citation = word["cite"].split(" ")[0].rpartition(":")[2] or sentence_citation
        else:
            citation = sentence_citation or _glaux_citation(
                tuple([(key, word[key]) for key in _division_keys(tuple(word))]), get("line", "")
            )
    if "artificial" in word or "insertion_id" in word or (written[:1] == "[" and _PLACEHOLDER.fullmatch(written)):
        form = ""
    if lemma[-1:].isdigit() and lemma != "punc1":
        lemma = _HOMOGRAPH.sub(r"#\1", lemma)
    line: int = word[LINE]  # type: ignore[assignment]
    features = positional_features(tag[1:9])
    return Node(form, lemma, from_agdt_tag(tag, lemma), line, citation, get("id", ""), head, relation, None, features)


def _from_beta_code(node: Node) -> Node:
    lemma, mark, number = node.lemma.partition("#")
    return node._replace(form=to_greek(node.form), lemma=to_greek(lemma) + mark + number)


def _book(word: Element, citation: str) -> str:
    return word.get("div_book") or (citation.partition(".")[0] if "." in citation.partition("-")[0] else "")


def _add_sentence(document: AnnotatedText, file_language: str, in_beta_code: bool, sentence: Element) -> None:
    words = list(sentence.iter("word"))
    citation = sentence.get("subdoc", "")
    nodes = [_node(word.attrib, citation) for word in words]
    if not nodes:
        return
    if not any(node.citation for node in nodes):
        nodes = [node._replace(citation=f"sentence {sentence.get('id', '')}".strip()) for node in nodes]
    languages = Counter(lang for word in words if (lang := word.get("lang", "None")) not in ("", "None"))
    language = sentence.get("xml:lang") or (languages.most_common(1)[0][0] if languages else file_language)
    annotation = _ANNOTATION.get(sentence.get("analysis", "manual"), "")
    book = _book(words[0], nodes[0].citation)
    if in_beta_code:
        nodes = list(map(_from_beta_code, nodes))
    document.add_sentence(nodes, language, annotation, f"book {book}" if book else "")


def _is_in_beta_code(text: str) -> bool:
    """Return whether the forms are in Beta Code, as AGDT's were before version 1.7."""
    return is_beta_code(" ".join(re.findall(r' form="([^"]*)"', text[:_OPENING_LENGTH])))


def _read(path: Path, settings: Values) -> Texts:
    text, repairs = repair_words(decode_file(path, ENCODING.of(settings)))
    works = _works([text])
    in_beta_code = _is_in_beta_code(text)
    documents = {work: AnnotatedText(settings, has_trees=True) for work in works}
    language = parse_xml(path.name, text, stop_at={"sentence"}).root.get("xml:lang", "")
    current = documents[works[0]]

    def add(sentence: Element) -> None:
        nonlocal current
        current = documents.get(_work(sentence.get("document_id", "")), current)
        _add_sentence(current, language, in_beta_code, sentence)

    tally = parse_xml(path.name, text, {"sentence": add}).tally + Counter({MENDED_WORDS: repairs})
    for part, document in zip(unique_part_names(works), documents.values(), strict=True):
        yield part, document.finish(tally)
        tally.clear()


def _split(path: Path, settings: Values) -> Iterator[Piece]:
    encoding = ENCODING.of(settings)
    document_of_sentence: list[int] = []
    xml = LargeXml(path, encoding, "sentence")
    works = _works(xml_blocks(path, encoding))
    document_of_work = {work: number for number, work in enumerate(works)}
    in_beta_code = _is_in_beta_code(opening(path, encoding, _OPENING_LENGTH))

    def assign(sentence: Element) -> None:
        previous = document_of_sentence[-1] if document_of_sentence else 0
        document_of_sentence.append(document_of_work.get(_work(sentence.get("document_id", "")), previous))

    language = xml.skeleton(assign).get("xml:lang", "")
    for part, fragment in xml.fragments(document_of_sentence, unique_part_names(works)):
        yield Piece(partial(_read_fragment, part, fragment, language, in_beta_code), len(fragment.text))


def _read_fragment(part: Part, fragment: Fragment, language: str, in_beta_code: bool, settings: Values) -> Texts:
    document = AnnotatedText(settings, has_trees=True)
    text, repairs = repair_words(fragment.text)
    parsed = fragment._replace(text=text).parse({"sentence": partial(_add_sentence, document, language, in_beta_code)})
    yield part, document.finish(parsed.tally + Counter({MENDED_WORDS: repairs}))


AGDT = Reader(
    "treebank",
    "AGDT treebank",
    lambda sample: sample.root == "treebank",
    read_headers=_read_headers,
    read=_read,
    split=_split,
    lemmatised=True,
    bytes_per_second=10e6,
)
