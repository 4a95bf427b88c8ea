"""Treebanks in CoNLL-U, and in the CoNLL-X that came before it. Each `# newdoc` starts a document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial, reduce
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wordtide.corpus.file_io.pieces import (
    blocks,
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
from wordtide.corpus.readers.common.annotated import AUTOMATIC, MANUAL, AnnotatedText, Node
from wordtide.corpus.readers.common.features import listed_features, tag_features
from wordtide.corpus.readers.common.parts_of_speech import from_any_tag, from_proiel_tag
from wordtide.corpus.readers.settings import ENCODING, SENTENCE_LANGUAGE
from wordtide.corpus.tlg import find_tlg
from wordtide.errors import WordtideError
from wordtide.settings import Values

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_COMMENT = re.compile(r"#\s*+(?:meta::|newdoc )?(\w++(?>(?: ++\w++)*))\s*+[=:]\s*(.*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:(?:[ _]id)?\s*=\s*(.*)|\s*$)", re.IGNORECASE)
_METADATA_KEYS = ("author", "title", "genre", "date", "year", "century")
_NEW_DOCUMENT_OR_PARAGRAPH = re.compile(r"^ *#\s*new(doc|par)\b", re.IGNORECASE | re.MULTILINE)
_LANGUAGE = re.compile(r"^ *#\s*(?:meta::|newdoc |newpar )?lang(?:uage)?\s*[=:] *(.*\S)", re.IGNORECASE | re.MULTILINE)
_COMMENT_BLOCK = re.compile(r"(?:^ *#.*\n\s*)+", re.MULTILINE)
_CITATION = re.compile(r"(?:^|\|)(?:[Rr]ef|Cite|CitationHierarchy)=([^|]+)")
_ANNOTATION = {"manual": MANUAL, "gold": MANUAL, "auto": AUTOMATIC, "automatic": AUTOMATIC}
# After a word, and before the next sentence's first comment or word.
_cut_before_sentence = cut_after_last(r"(?<=[\r\n] *\d+[\t ][^\r\n]*)[\r\n]\s*(?<=[\r\n])(?= *(?:#|1[\t -]))")


def _columns(line: str) -> list[str]:
    """Return a line's cells. Editors may have turned the tabs into spaces, or added some."""
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _recognises(sample: FileSample) -> bool:
    lines = list(islice((line for line in sample.lines if not line.lstrip().startswith("#")), 5))
    rows = [_columns(line[:1000]) for line in lines if line.lstrip()[0].isdigit()] or [[]]
    valid_rows = [row for row in rows if len(row) == 10 and _ID.fullmatch(row[0]) and re.fullmatch(r"\d+|_", row[6])]
    # One line of wrapped prose can fit by chance, so the lines that start with no number count too.
    return sample.suffix == ".conllu" or (2 * len(valid_rows) > len(rows) and 2 * len(valid_rows) >= len(lines))


def _read_headers(sample: FileSample, settings: Values) -> list[Header]:
    documents: list[tuple[str, dict[str, str]]] = []
    new_name: str | None = ""  # of a document that has been announced, and has no word yet
    comments: dict[str, str] = {}  # those since the last word, which may stand before or after a `# newdoc`
    for _, line in read_lines(sample.path, ENCODING.of(settings)):
        if line[:1] != "#" and not comments and new_name is None:
            continue
        if new := _NEW_DOCUMENT.match(line):
            new_name = new[1] or ""
        elif (comment := _COMMENT.fullmatch(line)) and comment[1].lower() in _METADATA_KEYS:
            comments[comment[1].lower()] = comment[2]
        elif line and not line.startswith("#") and (comments or new_name is not None):
            if new_name is not None:
                documents.append((new_name, {}))
            fields = documents[-1][1]
            for key, value in comments.items():  # two dates are joined, so that the report lists them as unreadable
                fields[key] = value if fields.get(key, value) == value else f"{fields[key][:40]} and {value}"
            new_name = None
            comments = {}
    parts = unique_part_names([name for name, _ in documents])
    numbers = [find_tlg(name) or find_tlg(sample.path.name) for name, _ in documents]
    return [
        Header(part, fields | {"tlg": tlg}, ancient=bool(tlg))
        for part, (_, fields), tlg in zip(parts, documents, numbers, strict=True)
    ]


class _Languages(NamedTuple):
    """The languages that were named at the start of the document and of the paragraph, as in ParlaMint."""

    document: str = ""
    paragraph: str = ""

    def after(self, comments: str) -> _Languages:
        """Return the languages that hold after the comments of one more sentence."""
        language = match[1] if (match := _LANGUAGE.search(comments)) else ""
        opened = [each.lower() for each in _NEW_DOCUMENT_OR_PARAGRAPH.findall(comments)]
        if "doc" in opened:
            return _Languages("" if "par" in opened else language, language)
        return self._replace(paragraph=language or self.document) if opened else self


class _Sentence:
    """The rows and comments of the sentence that is being read."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.comments: dict[str, str] = {}
        self.comment_lines: list[str] = []
        self._own_tags: list[str] = []  # the column XPOS
        self._multiword = ""
        self._multiword_end = 0

    def add_row(self, line: int, row: list[str], word_id: re.Match[str]) -> None:
        _, form, lemma, upos, xpos, feats, head, relation, _, misc = row
        written = form + ("" if "SpaceAfter=No" in misc else " ")
        if word_id[2] == "-":  # “mecum”, which the next rows take apart
            self._multiword = written
            self._multiword_end = int(word_id[3])
        elif not word_id[2]:  # an empty node, such as 3.1, is not in the text
            if int(word_id[1]) <= self._multiword_end:
                written = self._multiword
                self._multiword = ""
            is_proiel = len(upos) == 1 and len(xpos) == 2 and xpos.startswith(upos)
            part_of_speech = from_proiel_tag(xpos) if is_proiel else from_any_tag(xpos if upos == "_" else upos, form)
            citation = match[1] if misc != "_" and (match := _CITATION.search(misc)) else self._citation()
            features = listed_features(feats)
            node = Node(form, lemma, part_of_speech, line, citation, word_id[1], head, relation, written, features)
            self.nodes.append(node)
            self._own_tags.append(xpos)

    def _citation(self) -> str:
        cited = self.comments.get("citation_hierarchy") or self.comments.get("reference")
        return cited or (f"sentence {name.rpartition('@')[2]}" if (name := self.comments.get("sent_id")) else "")

    def add_to(self, document: AnnotatedText, language: str) -> None:
        nodes = self.nodes
        get = self.comments.get
        if not any(node.features for node in nodes):
            features = map(tag_features, self._own_tags, (node.part_of_speech for node in nodes))
            nodes = [node._replace(features=each) if each else node for node, each in zip(nodes, features, strict=True)]
        if not nodes[0].citation:
            nodes = [node._replace(citation=f"line {nodes[0].line}") for node in nodes]
        annotation = _ANNOTATION.get((get("annotation") or get("analysis", "")).lower(), "")
        document.add_sentence(nodes, get("lang") or get("language", language), annotation)


def _count_documents(path: Path, encoding: str) -> Iterator[int]:
    return (block.count("\n# newdoc") for block in blocks(path, encoding))


def _split(path: Path, settings: Values) -> Iterator[Piece]:
    languages = _Languages()
    for line, text in with_first_lines(read_pieces(path, ENCODING.of(settings), _cut_before_sentence), path.name):
        yield Piece(partial(_read, path.name, text, line, languages), len(text))
        if SENTENCE_LANGUAGE.of(settings) not in ("", "any"):
            languages = reduce(_Languages.after, _COMMENT_BLOCK.findall(re.sub(r"\r\n?", "\n", text)), languages)


def _read(name: str, text: str, first_line: int, languages: _Languages, settings: Values) -> Texts:
    part = SAME
    document = AnnotatedText(settings, has_trees=True)
    sentence = _Sentence()
    has_words = False
    for number, line in numbered_lines(text + "\n#", first_line):  # the added comment ends the last sentence
        row = [] if line.startswith("#") else _columns(line)
        word_id = _ID.fullmatch(row[0]) if row else None
        if len(row) == 9:  # its last cell is empty
            row.append("_")
        if row and (len(row) != 10 or not word_id):
            fault = f"should have ten columns, but has {len(row)}" if word_id else "should start with a word's number"
            raise WordtideError(f"“{name}”, line {number}, {fault}.")
        # Sentences are divided where the numbering restarts, since editors drop and double empty lines.
        if sentence.nodes and (line.startswith("#") or (word_id and word_id[1] in ("0", "1") and word_id[2] != ".")):
            languages = languages.after("\n".join(sentence.comment_lines))
            sentence.add_to(document, languages.paragraph)
            sentence = _Sentence()
        if line.startswith("#"):
            sentence.comment_lines.append(line)
        if word_id:
            sentence.add_row(number, row, word_id)
            has_words = True
        elif _NEW_DOCUMENT.match(line):
            if has_words:
                yield part, document.finish()
            part = NEXT
            document = AnnotatedText(settings, has_trees=True)
            has_words = False
        elif comment := _COMMENT.fullmatch(line):
            sentence.comments[comment[1].lower()] = comment[2]
    if has_words:
        yield part, document.finish()


CONLLU = Reader(
    "conllu",
    "CoNLL-U treebank",
    _recognises,
    read_headers=_read_headers,
    split=_split,
    count_documents=_count_documents,
    lemmatised=True,
)
