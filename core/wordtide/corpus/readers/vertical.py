"""Vertical files of the Corpus Workbench and Sketch Engine: a token a line, with tags for documents and sentences."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from wordtide.corpus.decoding import numbered_lines, read_text
from wordtide.corpus.readers.base import Header, Reader, ReadText, Sample, distinct_parts
from wordtide.corpus.readers.common.annotated import AUTOMATIC, AnnotatedText, Node
from wordtide.corpus.readers.common.parts_of_speech import named_part
from wordtide.corpus.values import ImportValues
from wordtide.corpus.words.normalise import alphabetical
from wordtide.errors import WordtideError

_TAG = re.compile(r"<(/?)([A-Za-z?!][^\s>/]*)(\s[^\t]*?|\s.*=.*?)?/?>")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SENTENCES, _DIVISIONS = ("s", "sentence", "p"), ("book", "chapter", "div")
_HEADINGS = re.compile(r"(?:word|token|form)(?:\t(?:pos|tag|lemma)){2}", re.IGNORECASE)
_STOPS = frozenset(".!?;")
_PART_IN_LEMMA = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine's “lempos”: house-n


def _recognises(sample: Sample) -> bool:
    if sample.suffix in (".vrt", ".vert", ".ver", ".wpl"):
        return True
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


def _document_tag(text: str) -> str:
    """ParlaMint has only speeches."""
    present = (tag for tag in ("doc", "text", "speech") if re.search(rf"<(?:{tag}|{tag.upper()})[\s>]", text))
    return next(present, "text")


def _headers(text: str) -> list[Header]:
    opening, found, open_now = _document_tag(text), [], False
    for _, line in numbered_lines(text):
        tag = _TAG.fullmatch(line) if line[:1] == "<" else None
        if tag and tag[2].lower() == opening and not tag[1]:
            found.append(_attributes(tag))
            open_now = True
        elif line and not tag and not open_now and not _HEADINGS.fullmatch(line):  # words before the first tag
            found.append({})
            open_now = True
    found = [each | {"author": each["speaker_name"]} if "speaker_name" in each else each for each in found]
    parts = distinct_parts([fields.get("id") or fields.get("file", "") for fields in found])
    return [Header(part, fields) for part, fields in zip(parts, found, strict=True)]


def _find_columns(rows: Sequence[list[str]]) -> tuple[int | None, int | None, bool]:
    """The lemma's column, the tag's, and whether lemmas end in their part of speech. No header says which is which."""
    words = [row for row in rows if row[0][:1].isalpha()]
    width = Counter(map(len, words)).most_common(1)[0][0] if words else 1
    words = [row for row in words if len(row) == width]

    def share(column: int, test: str) -> float:
        if test == "lemma":
            return sum(alphabetical(row[column].lstrip("|"))[:2] == alphabetical(row[0])[:2] for row in words) / len(
                words
            )
        return sum(named_part(row[column]) != "other" for row in words) / len(words)

    like_the_form = [column for column in range(1, width) if share(column, "lemma") > 0.3]
    # A column may also repeat the form, in lower case or with a few words normalised.
    differing = {column: sum(row[column].lower() != row[0].lower() for row in words) for column in like_the_form}
    lemma = next((column for column, times in differing.items() if 2 * times >= max(differing.values())), None)
    tag = max((n for n in range(1, width) if n not in like_the_form), key=lambda n: share(n, "tag"), default=None)
    return (
        lemma,
        tag,
        lemma is not None and 2 * sum(bool(_PART_IN_LEMMA.search(row[lemma])) for row in words) > len(words),
    )


def _read(path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    text = read_text(path, settings["encoding"])[0]
    headers, opening = iter(_headers(text)), _document_tag(text)
    rows = (line.split("\t") for _, line in numbered_lines(text) if line and not _TAG.fullmatch(line))
    first_rows = list(islice(rows, 2000))
    if 2 * sum(" " in row[0] for row in first_rows) > len(first_rows):
        raise WordtideError(f"“{path.name}” should have a token on each line, with tabs between its columns.")
    lemma_column, tag_column, has_suffix = _find_columns(first_rows)
    marks_sentences = re.search(r"<(s|S|sentence)[\s>]", text) is not None
    header: Header | None = None
    document, part = AnnotatedText(settings, has_trees=False), ""
    nodes: list[Node] = []
    sentence: dict[str, str] = {}

    def end_sentence() -> None:
        if nodes:
            fields = (header.fields if header else {}) | sentence
            document.add_sentence(nodes, fields.get("lang") or fields.get("language", ""), AUTOMATIC, part)
            nodes.clear()

    for number, line in numbered_lines(text):
        if tag := _TAG.fullmatch(line) if line[:1] == "<" else None:
            if tag[2].lower() in (opening, *_SENTENCES, *_DIVISIONS):
                end_sentence()
                sentence = _attributes(tag)
            if tag[2].lower() == opening and not tag[1]:
                if header:
                    yield header.part, document.finish()
                    document = AnnotatedText(settings, has_trees=False)
                header, part = next(headers), ""
            elif tag[2].lower() in _DIVISIONS and not tag[1]:
                part = sentence.get("title") or f"{tag[2]} {sentence.get('n', number)}"
        elif line and not _HEADINGS.fullmatch(line):
            header, row = header or next(headers), html.unescape(line).split("\t") if ";" in line else line.split("\t")
            lemma, tag_name = (
                "" if column is None or column >= len(row) else row[column].strip()
                for column in (lemma_column, tag_column)
            )
            lemma = lemma.strip("|").partition("|")[0]  # of several that a tagger offers, the first
            lemma = _PART_IN_LEMMA.sub("", lemma) if has_suffix else lemma
            place = nodes[0].place if nodes else f"line {number}"
            nodes.append(Node(row[0].strip(), lemma, "" if tag_column is None else named_part(tag_name), number, place))
        if not marks_sentences and (not line or line.partition("\t")[0] in _STOPS):
            end_sentence()
    end_sentence()
    if header:
        yield header.part, document.finish()


def _outline(sample: Sample, settings: ImportValues) -> list[Header]:
    return _headers(read_text(sample.path, settings["encoding"])[0])


VERTICAL = Reader("vertical", "vertical file", _recognises, _read, _outline, True, 2e6)
