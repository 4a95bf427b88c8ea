"""The query language: from what was typed to a tree. The manual's page on queries describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordtide.corpus.readers.common.parts_of_speech import PARTS_OF_SPEECH
from wordtide.corpus.search.grammar_syntax import (
    FEATURES,
    FEATURES_OPENING,
    FeatureTest,
    Operator,
    feature_tests,
    read_operator,
)
from wordtide.errors import WordtideError

_MAX_QUERY_LETTERS = 5000
_MAX_PHRASE_WORDS = 10
_MAX_DISTANCE_WORDS = 100
_MAX_DEPTH = 10
FORM = "form"
LEMMA = "lemma"
SET = "set"
SENSE = "sense"
PASSAGES = "passages"
SAVED_FIELDS = (SET, SENSE, PASSAGES)
"""The fields whose text is the name of something that the scholar has defined."""
_QUOTES = '"“”„«»'
_PREFIX = re.compile(r"([A-Za-z]+):(?=[^\s:])")
_BARE = re.compile(rf"[^\s{_QUOTES}]+")
_QUOTED = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]")
_LIST_ITEM = re.compile(rf"(?:[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]|{FEATURES.pattern}|[^,;\n])+")
# A word with two of these signs, such as “<et>”, has an editor's brackets.
_OPERATOR_IN_WORD = re.compile(r"([^<>]*)(?:<>|<|>)[^<>]*")
_NEAR = re.compile(r"NEAR(?:/(.*))?|(?i:near)/(\d+)")
_DEFAULT_DISTANCE_WORDS = 5
_SHOWN_LETTERS = 30


class QueryError(WordtideError):
    """A fault in a query, whose message marks the place."""

    def __init__(self, query: str, place: int, fault: str) -> None:
        before = query[:place]
        after = query[place:]
        before = before if len(before) <= _SHOWN_LETTERS else f"…{before[-_SHOWN_LETTERS:]}"
        after = after if len(after) <= _SHOWN_LETTERS else f"{after[:_SHOWN_LETTERS]}…"
        super().__init__(f"{fault} At letter {place + 1}: {before}▸{after}")
        self.query = query
        self.place = place
        self.fault = fault

    def __reduce__(self) -> tuple[type, tuple[str, int, str]]:
        return QueryError, (self.query, self.place, self.fault)


class Term(NamedTuple):
    """One word or pattern, or the name of something saved, and its place in the query."""

    text: str
    place: int
    field: str = ""
    """FORM, LEMMA or one of SAVED_FIELDS; or empty for a form and a lemma alike."""
    part_of_speech: str = ""


class Phrase(NamedTuple):
    """A phrase: items that follow each other in one sentence."""

    items: list[Node]


class Either(NamedTuple):
    """Options joined by OR."""

    options: list[Node]


class Near(NamedTuple):
    """The uses of `subject` that have `other` at most `distance` words away."""

    subject: Node
    other: Node
    distance: int


class Inflected(NamedTuple):
    """The uses of `subject` whose first word has some morphological features."""

    subject: Node
    tests: list[FeatureTest]
    place: int


class Related(NamedTuple):
    """The uses of `subject` that have `other` as a dependent or as a head."""

    subject: Node
    other: Node
    operator: Operator
    place: int


Node = Term | Phrase | Either | Near | Inflected | Related


def parse(query: str) -> Node:
    """Return the tree of a query, or raise."""
    if len(query) > _MAX_QUERY_LETTERS:
        raise WordtideError(f"A query may have up to {_MAX_QUERY_LETTERS:,} letters. Keep a long list as a word set.")
    if not query.strip():
        raise WordtideError("Type a word, a phrase or a query.")
    return _Parser(query).either()


def terms_in(node: Node) -> Iterator[Term]:
    """Yield the terms of a query's tree, in their order."""
    if isinstance(node, Term):
        yield node
    elif isinstance(node, Phrase | Either):
        for child in node[0]:
            yield from terms_in(child)
    else:
        yield from terms_in(node.subject)
        if not isinstance(node, Inflected):
            yield from terms_in(node.other)


def split_list(typed: str | Sequence[str]) -> list[str]:
    """Return the queries of a list, which commas, semicolons or line ends part, except in quotes and features."""
    pieces = _LIST_ITEM.findall(typed) if isinstance(typed, str) else typed
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def literal_query(text: str) -> str:
    """Return a query that stands for exactly this word, phrase or name."""
    is_plain = re.fullmatch(r"[\w*?'’#-]+", text) and text not in ("OR", "AND", "NOT", "NEAR")
    return text if is_plain else '"' + re.sub(f"[{_QUOTES}]", " ", text) + '"'


def any_of(queries: Sequence[str]) -> str:
    """Return some queries joined by OR, in brackets if there are several."""
    return f"({' OR '.join(queries)})" if len(queries) > 1 else queries[0]


class _Parser:
    """A recursive descent parser. OR binds most loosely, then NEAR and the relations, then a phrase."""

    def __init__(self, query: str) -> None:
        self._query = query
        self._position = 0
        self._depth = 0

    def either(self) -> Node:
        options = [self._with_conditions()]
        while self._peek_word() in ("OR", "|"):
            self._position += len(self._peek_word())
            options.append(self._with_conditions())
        return Either(options) if len(options) > 1 else options[0]

    def _with_conditions(self) -> Node:
        node = self._phrase()
        conditions = 0
        while self._at_condition():
            conditions += 1
            if conditions > _MAX_DEPTH:
                raise self._error(f"A word may have up to {_MAX_DEPTH} conditions with NEAR, > or <.")
            near = _NEAR.fullmatch(self._peek_word())
            node = self._near(node, near) if near else self._related(node)
        return node

    def _at_condition(self) -> bool:
        word = self._peek_word()
        operator = _OPERATOR_IN_WORD.fullmatch(word)
        return not operator[1] if operator else _NEAR.fullmatch(word) is not None

    def _near(self, subject: Node, match: re.Match[str]) -> Near:
        typed = str(_DEFAULT_DISTANCE_WORDS) if match[0] == "NEAR" else match[1] or match[2] or ""
        if not re.fullmatch("[0-9]{1,3}", typed) or not 1 <= int(typed) <= _MAX_DISTANCE_WORDS:
            raise self._error(f"NEAR needs a distance from 1 to {_MAX_DISTANCE_WORDS} words, as in NEAR/5.")
        self._position += len(match[0])
        return Near(subject, self._phrase(), int(typed))

    def _related(self, subject: Node) -> Related:
        start = self._position
        operator, self._position, has_link = read_operator(self._query, start)
        if has_link:
            if not self._query[self._position : self._position + 1].strip():
                raise self._error("A preposition is missing after the slash, as in >obl/in.")
            operator = operator._replace(link=self._text())
        return Related(subject, self._phrase(), operator, start)

    def _phrase(self) -> Node:
        items: list[Node] = []
        while not self._at_end_of_phrase():
            start = self._position
            items += self._with_features(self._items())
            if len(items) > _MAX_PHRASE_WORDS:
                raise QueryError(self._query, start, f"A phrase may have up to {_MAX_PHRASE_WORDS} words.")
        if not items:
            is_relation = self._peek_word().startswith(("<", ">")) or re.search("[<>]", self._query[: self._position])
            raise self._error("A word is missing." + (" A star stands for any word." if is_relation else ""))
        return Phrase(items) if len(items) > 1 else items[0]

    def _at_end_of_phrase(self) -> bool:
        word = self._peek_word()
        if word in ("AND", "NOT"):
            raise self._error(f"There is no {word}. Use NEAR/10 for words that occur together, or OR for either.")
        if word.startswith(")") and not self._depth:
            raise self._error("This bracket was never opened.")
        ends = self._position == len(self._query) or word in ("OR", "|") or word.startswith(")")
        return ends or self._at_condition()

    def _with_features(self, items: list[Node]) -> list[Node]:
        """Return the items that were just read, with any features in brackets that follow them at once."""
        start = self._position
        tests: list[FeatureTest] = []
        while FEATURES_OPENING.match(self._query, self._position):
            if not (match := FEATURES.match(self._query, self._position)):
                raise self._error("This bracket is never closed.")
            try:
                tests += feature_tests(match[0])
            except WordtideError as error:
                raise self._error(str(error)) from error
            self._position = match.end()
        if not tests:
            return items
        first, *others = items or [Term("*", start)]
        return [Inflected(first, tests, start), *others]

    def _items(self) -> list[Node]:
        if self._query[self._position] == "(":
            return [self._group()]
        start = self._position
        field = ""
        part = ""
        while prefix := _PREFIX.match(self._query, self._position):
            name = prefix[1].lower()
            if name in (FORM, LEMMA, *SAVED_FIELDS) and not field:
                field = name
            elif name in PARTS_OF_SPEECH and not part:
                part = name
            else:
                raise self._error(
                    f"“{prefix[0]}” cannot stand here. Use form:, lemma:, set:, sense:, passages:, or a part of "
                    "speech such as noun:."
                )
            self._position = prefix.end()
        if part and field in SAVED_FIELDS:
            raise QueryError(
                self._query, start, f"A {SET if field == PASSAGES else field} cannot be given a part of speech."
            )
        text = self._text() or ("*" if part and FEATURES_OPENING.match(self._query, self._position) else "")
        words = [text] if field in SAVED_FIELDS else text.split()
        # Punctuation is not counted among the words, so it cannot be sought.
        return [Term(word, start, field, part) for word in words if re.search(r"[\w*?]", word)]

    def _group(self) -> Node:
        opening = self._position
        self._position += 1
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise QueryError(self._query, opening, f"Brackets may go {_MAX_DEPTH} deep.")
        node = self.either()
        if not self._peek_word().startswith(")"):
            raise QueryError(self._query, opening, "This bracket is never closed.")
        self._position += 1
        self._depth -= 1
        return node

    def _text(self) -> str:
        if self._query.startswith(tuple(_QUOTES), self._position):
            if not (match := _QUOTED.match(self._query, self._position)):
                raise self._error("This quotation mark is never closed.")
            self._position = match.end()
            return match[1].strip()
        # Inside a word, a bracket is a breathing in Beta Code. At its end, it closes a group if one is open.
        word = self._peek_word()
        if features := FEATURES_OPENING.search(self._query, self._position):
            word = word[: features.start() - self._position]
        if operator := _OPERATOR_IN_WORD.fullmatch(word):
            word = operator[1] or word
        closing = min(len(word) - len(word.rstrip(")")), self._depth)
        self._position += len(word) - closing
        return word[: len(word) - closing]

    def _peek_word(self) -> str:
        """Skip any spaces, and return the next word without consuming it."""
        while self._query[self._position : self._position + 1].isspace():
            self._position += 1
        return match[0] if (match := _BARE.match(self._query, self._position)) else ""

    def _error(self, fault: str) -> QueryError:
        return QueryError(self._query, self._position, fault)
