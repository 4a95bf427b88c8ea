"""The query language: from what was typed to a tree. The manual's page on queries describes it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from wordtide.corpus.readers.common.parts_of_speech import PARTS_OF_SPEECH
from wordtide.errors import WordtideError

LONGEST_QUERY, MOST_IN_A_ROW, FARTHEST, _DEEPEST = 5000, 10, 100, 10
FORM, LEMMA, SET, SENSE = "form", "lemma", "set", "sense"
_QUOTES = '"“”„«»'
_PREFIX = re.compile(r"([A-Za-z]+):(?=[^\s:])")
_BARE = re.compile(rf"[^\s{_QUOTES}]+")
_QUOTED = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]")
_NEAR = re.compile(r"NEAR(?:/(.*))?|(?i:near)/(\d+)")
_USUAL_DISTANCE, _SHOWN = 5, 30


class QueryError(WordtideError):
    """It shows the query with a mark before the fault."""

    def __init__(self, query: str, place: int, fault: str) -> None:
        before, after = query[:place], query[place:]
        before = before if len(before) <= _SHOWN else f"…{before[-_SHOWN:]}"
        after = after if len(after) <= _SHOWN else f"{after[:_SHOWN]}…"
        super().__init__(f"{fault} At letter {place + 1}: {before}▸{after}")
        self.query, self.place, self.fault = query, place, fault

    def __reduce__(self) -> tuple[type, tuple[str, int, str]]:
        return QueryError, (self.query, self.place, self.fault)


class Term(NamedTuple):
    text: str
    place: int
    field: str = ""
    """FORM, LEMMA, SET or SENSE; or empty for a form and a lemma alike."""
    part_of_speech: str = ""


class InARow(NamedTuple):
    items: list[Node]


class Either(NamedTuple):
    options: list[Node]


class Near(NamedTuple):
    subject: Node
    other: Node
    distance: int


Node = Term | InARow | Either | Near


def parse(query: str) -> Node:
    if len(query) > LONGEST_QUERY:
        raise WordtideError(f"A query may have up to {LONGEST_QUERY:,} letters. Keep a long list as a word set.")
    if not query.strip():
        raise WordtideError("Type a word, a phrase or a query.")
    return _Parser(query).either()


def split_list(typed: str | Sequence[str]) -> list[str]:
    """Queries with commas, semicolons or line ends between them. Those inside quotation marks part nothing."""
    pieces = (
        re.findall(rf"(?:{_QUOTED.pattern.replace('(', '(?:')}|[^,;\n])+", typed) if isinstance(typed, str) else typed
    )
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def quoted(text: str) -> str:
    """As a query that stands for exactly this word, phrase or name."""
    is_plain = re.fullmatch(r"[\w*?'’#-]+", text) and text not in ("OR", "AND", "NOT", "NEAR")
    return text if is_plain else '"' + re.sub(f"[{_QUOTES}]", " ", text) + '"'


class _Parser:
    def __init__(self, query: str) -> None:
        self._query, self._place, self._depth = query, 0, 0

    def either(self) -> Node:
        options = [self._near()]
        while self._word() in ("OR", "|"):
            self._place += len(self._word())
            options.append(self._near())
        return Either(options) if len(options) > 1 else options[0]

    def _near(self) -> Node:
        node, links = self._row(), 0
        while match := _NEAR.fullmatch(self._word()):
            typed = str(_USUAL_DISTANCE) if match[0] == "NEAR" else match[1] or match[2] or ""
            if not re.fullmatch("[0-9]{1,3}", typed) or not 1 <= int(typed) <= FARTHEST:
                raise self._fault(f"NEAR needs a distance from 1 to {FARTHEST} words, as in NEAR/5.")
            if (links := links + 1) > _DEEPEST:
                raise self._fault(f"A word may have up to {_DEEPEST} conditions with NEAR.")
            self._place += len(match[0])
            node = Near(node, self._row(), int(typed))
        return node

    def _row(self) -> Node:
        items: list[Node] = []
        while not self._at_end_of_row():
            start = self._place
            items += self._items()
            if len(items) > MOST_IN_A_ROW:
                raise QueryError(self._query, start, f"A phrase may have up to {MOST_IN_A_ROW} words.")
        if not items:
            raise self._fault("A word is missing.")
        return InARow(items) if len(items) > 1 else items[0]

    def _at_end_of_row(self) -> bool:
        word = self._word()
        if word in ("AND", "NOT"):
            raise self._fault(f"There is no {word}. Use NEAR/10 for words that occur together, or OR for either.")
        if word.startswith(")") and not self._depth:
            raise self._fault("This bracket was never opened.")
        ends = self._place == len(self._query) or word in ("OR", "|") or word.startswith(")")
        return ends or _NEAR.fullmatch(word) is not None

    def _items(self) -> list[Node]:
        if self._query[self._place] == "(":
            return [self._group()]
        start, field, part = self._place, "", ""
        while prefix := _PREFIX.match(self._query, self._place):
            name = prefix[1].lower()
            if name in (FORM, LEMMA, SET, SENSE) and not field:
                field = name
            elif name in PARTS_OF_SPEECH and not part:
                part = name
            else:
                raise self._fault(
                    f"“{prefix[0]}” cannot stand here. Use form:, lemma:, set:, sense:, or a part of speech "
                    "such as noun:."
                )
            self._place = prefix.end()
        if part and field in (SET, SENSE):
            raise QueryError(self._query, start, f"A {field} cannot be given a part of speech.")
        text = self._text()
        words = [text] if field in (SET, SENSE) else text.split()
        # Punctuation is not counted among the words, so it cannot be sought.
        return [Term(word, start, field, part) for word in words if re.search(r"[\w*?]", word)]

    def _group(self) -> Node:
        opening, self._place, self._depth = self._place, self._place + 1, self._depth + 1
        if self._depth > _DEEPEST:
            raise QueryError(self._query, opening, f"Brackets may go {_DEEPEST} deep.")
        node = self.either()
        if not self._word().startswith(")"):
            raise QueryError(self._query, opening, "This bracket is never closed.")
        self._place, self._depth = self._place + 1, self._depth - 1
        return node

    def _text(self) -> str:
        if self._query[self._place] in _QUOTES:
            if not (match := _QUOTED.match(self._query, self._place)):
                raise self._fault("This quotation mark is never closed.")
            self._place = match.end()
            return match[1].strip()
        # Inside a word, a bracket is a breathing in Beta Code. At its end, it closes a group if one is open.
        word = self._word()
        closing = min(len(word) - len(word.rstrip(")")), self._depth)
        self._place += len(word) - closing
        return word[: len(word) - closing]

    def _word(self) -> str:
        """Passes any spaces, and looks at what comes next."""
        while self._query[self._place : self._place + 1].isspace():
            self._place += 1
        return match[0] if (match := _BARE.match(self._query, self._place)) else ""

    def _fault(self, fault: str) -> QueryError:
        return QueryError(self._query, self._place, fault)
