"""Vertical files of the Corpus Workbench and Sketch Engine: a token a line, with tags for documents and sentences."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from wordtide.corpus.file_io.pieces import (
    LINE_END,
    blocks,
    count_lines,
    cut_after_last,
    numbered_lines,
    read_lines,
    read_pieces,
    with_first_lines,
)
from wordtide.corpus.readers.base import (
    NEXT,
    SAME,
    FileSample,
    Header,
    Piece,
    Reader,
    Texts,
    unique_part_names,
)
from wordtide.corpus.readers.common.annotated import AUTOMATIC, AnnotatedText, Node
from wordtide.corpus.readers.common.features import penn_features, tag_features
from wordtide.corpus.readers.common.parts_of_speech import from_any_tag
from wordtide.corpus.readers.settings import ENCODING
from wordtide.corpus.words.normalise import sort_key
from wordtide.errors import WordtideError
from wordtide.settings import Values

# Its groups are an end tag's slash, the name and the attributes.
_TAG = re.compile(r"<(/?)([A-Za-z?!][^\s>/]*)(\s[^\t]*?|\s[^=]*+=.*?)?/?>")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SENTENCES = ("s", "sentence", "p")
_DIVISIONS = ("book", "chapter", "div")
_HEADER_ROW = re.compile(r"(?:word|token|form)(?:\t(?:pos|tag|lemma)){2}", re.IGNORECASE)
_MIN_FEATURES_PER_WORD = 0.1  # with fewer, they are words that look like abbreviations, such as “past”
_MIN_TAG_RATIO = 0.9
_MIN_FEATURE_RATIO = 0.5
_STOPS = frozenset(".!?;")
_LEMMA_SUFFIX = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine's “lempos”: house-n
_DOCUMENTS = ("doc", "text", "speech")  # ParlaMint has only speeches
_MARKS_SENTENCES = re.compile(r"<(s|S|sentence)[\s>]")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_AT_A_TAG = rf"{LINE_END}(?= *<(?i:s|sentence|p|doc_tag)(?: [^\t\r\n]*)?> *[\r\n])"
_AFTER_A_STOP = r"(?<=[\r\n] *[.!?;](?:\t[^\r\n]*)?|\n)\r?\n|(?<=\r[.!?;](?:\t[^\r\n]*)?|\r)\r(?=[^\n])"


class _Columns(NamedTuple):
    """Which columns hold the lemma, the part of speech and the morphology, and how they are written."""

    lemma: int | None
    tag: int | None
    morphology: int | None
    lemmas_have_suffix: bool
    has_penn_tags: bool

    def node(self, row: list[str], line: int, citation: str) -> Node:
        """Return the token of a row."""
        form = row[0].strip()
        lemma, tag, morphology = (
            "" if column is None or column >= len(row) else row[column].strip()
            for column in (self.lemma, self.tag, self.morphology)
        )
        lemma = lemma.strip("|").partition("|")[0]  # of several that a tagger offers, the first
        lemma = _LEMMA_SUFFIX.sub("", lemma) if self.lemmas_have_suffix else lemma
        part_of_speech = "" if self.tag is None else from_any_tag(tag, form)
        features = penn_features(tag) if self.has_penn_tags else tag_features(morphology, part_of_speech)
        return Node(form, lemma, part_of_speech, line, citation, features=features)


class _Layout(NamedTuple):
    """How a file is laid out, which is learnt before its pieces are read."""

    document_tag: str
    marks_sentences: bool
    columns: _Columns


class _Context(NamedTuple):
    """The attributes of the current document and sentence, and the title of the current division."""

    document: dict[str, str]
    sentence: dict[str, str]
    division: str

    def after(self, tag: re.Match[str], line: int, document_tag: str) -> "_Context":
        """Return the context that holds after a tag."""
        name = tag[2].lower()
        attributes = _attributes(tag)
        if name == document_tag and not tag[1]:
            return _Context(attributes, attributes, "")
        opens = name in _DIVISIONS and not tag[1]
        title = (attributes.get("title") or f"{tag[2]} {attributes.get('n', line)}") if opens else self.division
        return _Context(self.document, attributes, title)


def _recognises(sample: FileSample) -> bool:
    if sample.suffix in (".vrt", ".vert", ".ver", ".wpl"):
        return True
    start = sample.text[:6000]
    if "\t" not in start and "<" not in start:
        return False
    if sum(" " in line.partition("\t")[0] and "<" not in line for line in sample.lines[:10]) > 3:  # prose
        return False
    tags = [match[2].lower() for line in sample.lines if (match := _TAG.fullmatch(line.strip()))]
    rows = [line.strip().split("\t") for line in sample.lines if not _TAG.fullmatch(line.strip())]
    if not rows or sum(" " in row[0] for row in rows) > len(rows) / 10 or any(row[0].count("<") > 1 for row in rows):
        return False
    tabbed = sum(len(row) > 1 for row in rows) > 0.9 * len(rows)
    if {"s", "doc", "text"} & set(tags):
        return tabbed or "s" in tags
    return tabbed and sample.suffix not in (".csv", ".tsv") and any(row[0] in _STOPS and len(row) > 2 for row in rows)


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    return {name: html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag[3] or "")}


def _document_tag(path: Path, encoding: str) -> str:
    present: set[str] = set()
    for text in read_pieces(path, encoding):
        present.update(tag for tag in _DOCUMENTS if re.search(rf"<(?:{tag}|{tag.upper()})[\s>]", text))
        if _DOCUMENTS[0] in present:
            break
    return min(present, key=_DOCUMENTS.index, default="text")


def _read_headers(sample: FileSample, settings: Values) -> list[Header]:
    document_tag = _document_tag(sample.path, ENCODING.of(settings))
    documents = []
    has_document = False
    for _, line in read_lines(sample.path, ENCODING.of(settings)):
        tag = _TAG.fullmatch(line) if line[:1] == "<" else None
        if tag and tag[2].lower() == document_tag and not tag[1]:
            documents.append(_attributes(tag))
            has_document = True
        elif line and not tag and not has_document and not _HEADER_ROW.fullmatch(line):  # words before the first tag
            documents.append({})
            has_document = True
    documents = [each | {"author": each["speaker_name"]} if "speaker_name" in each else each for each in documents]
    parts = unique_part_names([fields.get("id") or fields.get("file", "") for fields in documents])
    return [Header(part, fields) for part, fields in zip(parts, documents, strict=True)]


def _first_near_the_best(columns: Sequence[int], score: Callable[[int], float], min_ratio: float) -> int | None:
    """Return the first column whose score is at least `min_ratio` times the highest."""
    scores = {column: score(column) for column in columns}
    return next((column for column in columns if scores[column] >= min_ratio * max(scores.values())), None)


def _find_columns(rows: Sequence[list[str]]) -> _Columns:
    """Guess what the columns hold from some rows."""
    words = [row for row in rows if row[0][:1].isalpha()]
    width = Counter(map(len, words)).most_common(1)[0][0] if words else 1
    words = [row for row in words if len(row) == width]

    def lemma_share(column: int) -> float:
        return fmean(sort_key(row[column].lstrip("|"))[:2] == sort_key(row[0])[:2] for row in words)

    def tag_share(column: int) -> float:
        return fmean(from_any_tag(row[column]) != "other" for row in words)

    def feature_count(column: int) -> int:
        parts_of_speech = ["" if tag is None else from_any_tag(row[tag]) for row in words]
        cells = (row[column].strip() for row in words)
        return sum(features.count("=") for features in map(tag_features, cells, parts_of_speech))

    like_the_form = [column for column in range(1, width) if lemma_share(column) > 0.3]
    # A column may also repeat the form, in lower case or with a few words normalised.
    differences = {column: sum(row[column].lower() != row[0].lower() for row in words) for column in like_the_form}
    most_differences = max(differences.values(), default=0)
    lemma = next((column for column, times in differences.items() if 2 * times >= most_differences), None)
    others = [column for column in range(1, width) if column not in differences]
    # ParlaMint repeats the tags of each word's head in later columns, where they may be fuller than its own.
    tag = _first_near_the_best(others, tag_share, _MIN_TAG_RATIO)
    morphology = _first_near_the_best(others, feature_count, _MIN_FEATURE_RATIO)
    if morphology is not None and feature_count(morphology) < _MIN_FEATURES_PER_WORD * len(words):
        morphology = None
    # NN is also the tag of every German noun, so the set is known by the plural.
    has_penn_tags = morphology is None and tag is not None and any(row[tag] == "NNS" for row in words)
    lemmas_have_suffix = lemma is not None and fmean(bool(_LEMMA_SUFFIX.search(row[lemma])) for row in words) > 0.5
    return _Columns(lemma, tag, morphology, lemmas_have_suffix, has_penn_tags)


def _layout(path: Path, encoding: str) -> _Layout:
    rows = (line.split("\t") for _, line in read_lines(path, encoding) if line and not _TAG.fullmatch(line))
    first_rows = list(islice(rows, 2000))
    if 2 * sum(" " in row[0] for row in first_rows) > len(first_rows):
        raise WordtideError(f"“{path.name}” should have a token on each line, with tabs between its columns.")
    marks_sentences = any(map(_MARKS_SENTENCES.search, read_pieces(path, encoding)))
    return _Layout(_document_tag(path, encoding), marks_sentences, _find_columns(first_rows))


def _split(path: Path, settings: Values) -> Iterator[Piece]:
    layout = _layout(path, ENCODING.of(settings))
    context = _Context({}, {}, "")
    at_a_tag = _AT_A_TAG.replace("doc_tag", layout.document_tag)
    last_cut = cut_after_last(at_a_tag if layout.marks_sentences else f"{at_a_tag}|{_AFTER_A_STOP}")
    # A piece that starts with a sentence's tag needs to know nothing of the sentence before.
    context_tags = (layout.document_tag, *_DIVISIONS, *(() if layout.marks_sentences else _SENTENCES))
    context_tag_start = re.compile(rf"</?(?:{'|'.join(context_tags)})[\s>/]", re.IGNORECASE)
    for line, text in with_first_lines(read_pieces(path, ENCODING.of(settings), last_cut), path.name):
        yield Piece(partial(_read, text, line, layout, context), len(text))
        # Follow this piece's tags, to learn the context in which the next one starts.
        done = 0
        for start in (match.start() for match in context_tag_start.finditer(text)):
            before = text[done:start]
            line += count_lines(before)
            stands_first = not before[max(before.rfind("\n"), before.rfind("\r")) + 1 :].strip()
            done = start
            rest_of_line = _REST_OF_LINE.match(text, start)
            if stands_first and rest_of_line and (tag := _TAG.fullmatch(rest_of_line[0].strip())):
                context = context.after(tag, line, layout.document_tag)


def _read(text: str, first_line: int, layout: _Layout, context: _Context, settings: Values) -> Texts:
    document_tag, marks_sentences, columns = layout
    document = AnnotatedText(settings, has_trees=False)
    nodes: list[Node] = []
    part: int | None = None

    def end_sentence() -> None:
        if nodes:
            fields = context.document | context.sentence
            document.add_sentence(nodes, fields.get("lang") or fields.get("language", ""), AUTOMATIC, context.division)
            nodes.clear()

    for number, line in numbered_lines(text, first_line):
        if tag := _TAG.fullmatch(line) if line[:1] == "<" else None:
            if tag[2].lower() in (document_tag, *_SENTENCES, *_DIVISIONS):
                end_sentence()
                context = context.after(tag, number, document_tag)
            if tag[2].lower() == document_tag and not tag[1]:
                if part is not None:
                    yield part, document.finish()
                part = NEXT
                document = AnnotatedText(settings, has_trees=False)
        elif line and not _HEADER_ROW.fullmatch(line):
            part = SAME if part is None else part
            row = html.unescape(line).split("\t") if ";" in line else line.split("\t")
            citation = nodes[0].citation if nodes else f"line {number}"
            nodes.append(columns.node(row, number, citation))
        if not marks_sentences and (not line or line.partition("\t")[0] in _STOPS):
            end_sentence()
    end_sentence()
    if part is not None:
        yield part, document.finish()


def _count_documents(path: Path, encoding: str) -> Iterator[int]:
    start = f"\n<{_document_tag(path, encoding)} "
    return (block.count(start) for block in blocks(path, encoding))


VERTICAL = Reader(
    "vertical",
    "vertical file",
    _recognises,
    read_headers=_read_headers,
    split=_split,
    count_documents=_count_documents,
    lemmatised=True,
    bytes_per_second=2e6,
)
