"""Building a document from sentences whose words come with lemmas, and perhaps with a tree."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import regex

from wordtide.corpus.grammar.dropped_nodes import indirect_value
from wordtide.corpus.readers.base import Heading, Notes, TokenEntry, TokenisedText
from wordtide.corpus.readers.common.tallies import FAULTY_HEAD, FILTERED_OUT, WITHOUT_LEMMA
from wordtide.corpus.readers.settings import ANNOTATION, SENTENCE_LANGUAGE
from wordtide.settings import Values

ROOT = "0"  # the head of a sentence's root
UNPARSED = "_"  # the head of every word in a CoNLL-U file that is only tagged
MANUAL = "manual"
AUTOMATIC = "automatic"

_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}--\p{Lm}]", regex.V1)
_GREEK = regex.compile(r"\p{Greek}")
_NO_LEMMA = frozenset({"", "_", "-", "?", "???", "other", "unknown", "UNKNOWN", "<unknown>", "None", "@card@", "punc1"})
_CLOSING = frozenset(",.;:!?··;)]}”»")
_OPENING = frozenset("([{“«")
_LANGUAGE_CODE_OVERRIDES = {"greek": "grc", "ancient greek": "grc", "grc": "grc"}


class Node(NamedTuple):
    """A word, a mark of punctuation, or a node of the tree that is not in the text (with no form)."""

    form: str
    lemma: str
    part_of_speech: str
    line: int
    citation: str
    id: str = ""
    head: str = ""
    relation: str = ""
    written: str | None = None
    """Its text, with any space after it. Empty if the previous word's includes it; None to derive it from the form."""
    features: str = ""
    """Its morphology, as `features.py` writes it."""


@lru_cache(maxsize=2**18)
def _nfc_and_is_word(form: str) -> tuple[str, bool]:
    """Return the form in NFC, which more fonts can draw, and whether it is a word."""
    return unicodedata.normalize("NFC", form), _LETTER_OR_DIGIT.search(form) is not None


@cache
def language_code(name: str) -> str:
    """Return the shortest code of a language that is given by any code, with any region, or by its English name."""
    name = name.strip().lower()
    if name in _LANGUAGE_CODE_OVERRIDES or name in ("", "any"):
        return _LANGUAGE_CODE_OVERRIDES.get(name, name)
    from babel import Locale
    from babel.core import get_global

    by_name = {english.lower(): code for code, english in Locale("en").languages.items()}
    code = by_name.get(name) or get_global("language_aliases").get(name) or name
    return str(regex.split("[-_]", code)[0])


class AnnotatedText:
    """A builder of a `TokenisedText` from annotated sentences."""

    def __init__(self, settings: Values, has_trees: bool) -> None:
        self._language = language_code(SENTENCE_LANGUAGE.of(settings))
        self._annotation = ANNOTATION.of(settings)
        self._has_trees = has_trees
        self._is_parsed = False
        self._pieces: list[str] = []
        self._length = 0
        self._entries: list[TokenEntry] = []
        self._spans: list[tuple[int, int, int]] = []  # start, end and line
        self._edges: list[tuple[int, int]] = []  # the head's distance in tokens, and what was dropped between
        self._relations: list[str] = []
        self._features: list[str] = []
        self._sentence_starts: list[int] = []
        self._citations: list[tuple[int, str]] = []
        self.notes = Notes()

    def add_sentence(self, nodes: Sequence[Node], language: str = "", annotation: str = "", division: str = "") -> None:
        """Add a sentence, unless the settings filter it out.

        `language`, `annotation` (MANUAL or AUTOMATIC) and `division` (its book's or chapter's title) may be empty.
        """
        if not self._passes_filters(nodes, language, annotation):
            self.notes.tally[FILTERED_OUT] += 1
            return
        first = len(self._entries)
        words = self._add_words(nodes)
        if not words:
            return
        self._sentence_starts.append(first)
        if division and (not self.notes.headings or self.notes.headings[-1].title != division):
            self.notes.headings.append(Heading(0, first, division))
        if self._has_trees and all(node.head == UNPARSED for node in nodes):
            self._edges += [(0, 0)] * len(words)
            self._relations += [""] * len(words)
        elif self._has_trees:
            self._is_parsed = True
            self._add_edges(nodes, words)

    def _passes_filters(self, nodes: Sequence[Node], language: str, annotation: str) -> bool:
        if annotation and self._annotation not in ("any", annotation):
            return False
        if self._language in ("", "any"):
            return True
        if language:
            is_modern_greek = language.strip().lower() == "greek" and self._language == "el"
            return is_modern_greek or language_code(language) == self._language
        is_greek = 2 * sum(_GREEK.search(node.form) is not None for node in nodes) >= len(nodes)
        return is_greek == (self._language in ("grc", "el"))

    def _add_words(self, nodes: Sequence[Node]) -> list[int]:
        """Add the nodes' text and tokens, and return the indices of the nodes that are words."""
        words = []
        pieces = self._pieces
        entries = self._entries
        length = self._length
        start = end = length
        citation = self._citations[-1][1] if self._citations else None
        for number, node in enumerate(nodes):
            if not node.form:
                continue
            form, is_word = _nfc_and_is_word(node.form)
            if node.written is None:
                if form in _CLOSING and pieces and pieces[-1] == " ":
                    length -= len(pieces.pop())
                start, end = length, length + len(form)
                pieces += (form,) if form in _OPENING else (form, " ")
                length = end if form in _OPENING else end + 1
            elif node.written:
                inside = node.written.find(node.form)
                if inside >= 0:
                    start, end = length + inside, length + inside + len(node.form)
                else:
                    start, end = length, length + len(node.written.rstrip())
                pieces.append(node.written)
                length += len(node.written)
            if is_word:
                if node.citation != citation and (node.citation or citation is None):
                    citation = node.citation
                    self._citations.append((len(entries), citation))
                lemma = "" if node.lemma in _NO_LEMMA and node.lemma != form.lower() else node.lemma
                if not lemma:
                    self.notes.tally[WITHOUT_LEMMA] += 1
                entries.append((form, lemma, node.part_of_speech))
                self._spans.append((start, end, node.line))
                self._features.append(node.features)
                words.append(number)
        pieces.append("\n")
        self._length = length + 1
        return words

    def _add_edges(self, nodes: Sequence[Node], words: list[int]) -> None:
        """Add each word's head and relation. For a head that is no word, take the nearest word above it."""
        heads = self._valid_heads(nodes)
        token_of = {node: token for token, node in enumerate(words)}
        for token, node in enumerate(words):
            head = heads[node]
            indirect = indirect_value(node, nodes, heads, token_of) if head >= 0 and head not in token_of else 0
            while head >= 0 and head not in token_of:
                head = heads[head]
            self._edges.append((token_of[head] - token if head >= 0 else 0, indirect))
            self._relations.append(nodes[node].relation)

    def _valid_heads(self, nodes: Sequence[Node]) -> list[int]:
        """Return the index of each node's head, or −1 at a root and where the edge is faulty."""
        index_of = {node.id: number for number, node in enumerate(nodes)}
        repeated = {node.id for number, node in enumerate(nodes) if index_of[node.id] != number}
        heads = [-1 if node.head in repeated or not node.head else index_of.get(node.head, -1) for node in nodes]
        for node, head in zip(nodes, heads, strict=True):
            if head < 0 and node.head != ROOT and _nfc_and_is_word(node.form)[1]:
                if node.head in ("", UNPARSED):
                    self._count_faulty_head(node, "missing")
                else:
                    self._count_faulty_head(node, "to a repeated id" if node.head in repeated else "dangling")
        # Walk up from each node. A walk that meets its own trail has found a cycle, whose edges are all dropped.
        reached_from = [-1] * len(nodes)
        for origin in range(len(nodes)):
            current = origin
            while current >= 0 and reached_from[current] < 0:
                reached_from[current] = origin
                current = heads[current]
            while current >= 0 and reached_from[current] == origin and heads[current] >= 0:
                self._count_faulty_head(nodes[current], "in a loop")
                head = heads[current]
                heads[current] = -1
                current = head
        return heads

    def _count_faulty_head(self, node: Node, kind: str) -> None:
        self.notes.tally[FAULTY_HEAD + kind] += 1
        self.notes.faulty_line = self.notes.faulty_line or node.line

    def finish(self, tally: Mapping[str, int] | None = None) -> TokenisedText:
        """Return the document. `tally` is what the file's parser has counted."""
        self.notes.tally += Counter(tally)
        starts, ends, lines = np.array(self._spans, np.int64).reshape(-1, 3).T
        layers = {"line": lines}
        labels = {"features": self._features} if any(self._features) else {}
        if self._is_parsed:
            layers["head"], layers["indirect"] = np.array(self._edges, np.int64).reshape(-1, 2).T
            labels["relation"] = self._relations
        return TokenisedText(
            "".join(self._pieces),
            self._entries,
            starts,
            ends,
            np.array(self._sentence_starts, np.int64),
            np.array([token for token, _ in self._citations], np.int64),
            [citation for _, citation in self._citations],
            self.notes,
            layers,
            labels,
        )
