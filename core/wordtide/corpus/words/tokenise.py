"""Finding the words and sentences of a text, and where each stands in it.

Characters are classed by table lookup, all at once. Patterns run only at hyphens, apostrophes and stops,
which is several times as fast as matching every word.
"""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from wordtide.corpus.words.normalise import LOST_LETTER

_UNSEEN, _SPACE, _OTHER, _JOINER, _STOP, _MARK, _DIGIT, _LETTER = range(8)
_CLASS_PATTERNS = {
    _JOINER: regex.compile(r"[-‐‑⸗\u00ad¬\u2060\u200c\u200d'’᾽᾿\[\]⟦⟧⟨⟩=]"),
    _STOP: regex.compile(r"[.!?;\u037e\u0387·…]"),  # with the Greek question mark and raised dot
    _LETTER: regex.compile(r"\p{L}"),
    _DIGIT: regex.compile(r"\p{Nd}"),
    _MARK: regex.compile(rf"[\p{{M}}{LOST_LETTER}]"),
    _SPACE: regex.compile(r"\s"),
}
_CLASS_OF = np.zeros(sys.maxunicode + 1, np.uint8)  # filled as characters are met

_PART_OF_WORD = regex.compile(
    r"(?<=[\p{L}\p{Nd}]\p{M}*)(?:"
    # A word broken at the end of a line or a page; or perhaps so, where the lines were joined later.
    r"(?<!\d)[-‐‑⸗\u00ad¬](?:[ \t]*(?:\r\n|\n|\r)[ \t]*(?=\p{L})|(?P<spaced>[ \t]{1,3})(?=\p{L})|\s{2,60}(?=\p{Ll}))"
    r"|(?<!\d)=[ \t]*[\r\n]\s{0,60}(?=\p{Ll})"  # Fraktur's double hyphen, as it is often recognised
    r"|[-‐‑⸗\u00ad¬\u2060\u200c\u200d](?=[\p{L}\p{Nd}])"
    r"|[\[\]⟦⟧⟨⟩]+(?=\p{Ll})|(?<=\p{Lu})[\[\]⟦⟧⟨⟩]+(?=\p{Lu})"  # an editor's supplement: imp[er]ator
    r"|(?<=\p{Greek}\p{M}*)(?<!ς)(?P<elision>['’᾽᾿])"  # no word is elided after a final sigma
    r"|['’](?=\p{L}))"
)
_LETTERS, _LETTERS_BEFORE = regex.compile(r"[\p{L}\p{M}]*"), regex.compile(r"(?r)[\p{L}\p{M}]*")
# After a hyphen and a space, these are words: “short- and long-term”, “the river- it was high”.
_AFTER_A_HALF = frozenset(
    {"and", "or", "nor", "to", "as", "und", "oder", "bis", "noch", "als", "wie", "sowie", "et", "ou", "y", "o", "e"}
)
_AFTER_A_DASH = frozenset(
    {"but", "the", "a", "he", "she", "it", "we", "they", "you", "i", "that", "which", "er", "sie", "aber", "il", "mais"}
)
_PREFIXES = frozenset({"self", "non", "anti", "co", "inter", "re", "sub", "semi", "ex"})
_FEW_SEARCHES = 30
_FULL_STOP = re.compile(r"(?:(?<!\d)\.[^\s\w]*\d*|\.[^\s\w]*)\s")  # a closing quote or a footnote's number may follow
_FEED, _RETURN = b"\n\r"
_LINE_END = re.compile(r"[\r\n]")
_BLANK_LINE = re.compile(r"\n[ \t]*[\r\n]")
_OLD_MAC_BLANK_LINE = re.compile(r"\r[ \t]*\r")
_ABBREVIATIONS = frozenset(
    {"Mr", "Mrs", "Ms", "Messrs", "Dr", "St", "Prof", "Rev", "Gen", "Hon", "Mme", "cf", "vol", "pp", "vs"}
    | {"Cn", "Sex", "Ti", "Sp", "Ser"}  # Roman first names; the others are single letters
)
_LONGEST_ABBREVIATION = max(map(len, _ABBREVIATIONS))
_LONGEST_IN_LOWER_CASE = max(len(each) for each in _ABBREVIATIONS if each.islower())


class Forms(Sequence[str]):
    """A text's tokens, cut out only on request: a string for each would take longer than finding them."""

    def __init__(self, text: str, starts: np.ndarray, ends: np.ndarray) -> None:
        self._text, self._starts, self._ends = text, starts, ends

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: int | slice) -> Any:
        starts, ends = self._starts[index].tolist(), self._ends[index].tolist()
        if isinstance(index, slice):
            return [self._text[start:end] for start, end in zip(starts, ends, strict=True)]
        return self._text[starts:ends]


@dataclass(frozen=True)
class Tokens:
    forms: Forms
    starts: np.ndarray
    """Where each form starts and ends in the text, in characters."""
    ends: np.ndarray
    sentence_starts: np.ndarray
    """The index of each sentence's first token."""


def tokenise(text: str, *, tokenised: bool = False, numbers: bool = False) -> Tokens:
    """Split running text, or with `tokenised` text that has a sentence a line and spaces between tokens."""
    codes = _codes(text)
    classes = _classify(codes)
    starts, ends = _runs(classes != _SPACE, []) if tokenised else _words(text, classes)
    substantial = np.append(classes >= (_DIGIT if tokenised or numbers else _LETTER), False)
    kept = np.logical_or.reduceat(substantial, np.column_stack([starts, ends]).ravel())[::2]
    starts, ends = starts[kept], ends[kept]

    if tokenised:
        breaks = [match.start() for match in _LINE_END.finditer(text)]
    else:
        breaks = _sentence_breaks(text, codes, classes, starts, ends)
    sentence_starts = np.unique(np.searchsorted(starts, [0, *breaks]))
    return Tokens(Forms(text, starts, ends), starts, ends, sentence_starts[sentence_starts < len(starts)])


def line_starts(text: str) -> np.ndarray:
    """A line ends with a line feed, a carriage return, or both."""
    codes = _codes(text)
    ends = np.flatnonzero(codes <= _RETURN)
    this, following = codes[ends], codes.take(ends + 1, mode="clip")
    return np.append(0, ends[(this == _FEED) | ((this == _RETURN) & (following != _FEED))] + 1)


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8) if text.isascii() else np.frombuffer(text.encode("utf-32-le"), "<u4")


def _classify(codes: np.ndarray) -> np.ndarray:
    classes = _CLASS_OF.take(codes)
    if classes.all():
        return classes
    for code in np.unique(codes[classes == _UNSEEN]).tolist():
        matching = (kind for kind, pattern in _CLASS_PATTERNS.items() if pattern.match(chr(code)))
        _CLASS_OF[code] = next(matching, _OTHER)
    return _CLASS_OF[codes]


def _words(text: str, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    in_word, cuts, spaced = classes >= _MARK, [], []
    for position in np.flatnonzero(classes == _JOINER).tolist():
        if not (match := _PART_OF_WORD.match(text, position)):
            continue
        if match.lastgroup == "spaced":
            spaced.append(match.span())
        else:
            in_word[position : match.end()] = True
        if match.lastgroup == "elision":  # ends its word even where no space follows
            cuts.append(match.end())
    for start, end in _broken_words(text, spaced) if spaced else ():
        in_word[start:end] = True
    return _runs(in_word, cuts)


def _broken_words(text: str, spaced: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of the hyphens that a space follows, those that are inside a word. The others are dashes.

    A text whose lines were joined has some of its broken words whole elsewhere. One that writes its dashes so has
    a pronoun or a new sentence after some. The commoner sign decides for the rest.
    """
    lowered = text.lower()
    known = lowered if len(spaced) < _FEW_SEARCHES else set(regex.findall(r"[\p{L}\p{M}-]+", lowered))
    sure, possible, dashes = list[tuple[int, int]](), list[tuple[int, int]](), 0
    for start, end in spaced:
        before, after = (
            _LETTERS_BEFORE.match(text, max(start - 40, 0), start)[0],
            _LETTERS.match(text, end, end + 40)[0],
        )
        left, right = before.lower(), after.lower()
        if text[start] in "\u00ad¬":
            sure.append((start, end))
        elif right in _AFTER_A_HALF:
            continue
        elif right in _AFTER_A_DASH:
            dashes += 1
        elif left in _PREFIXES or f"{left}-{right}" in known or left + right in known:
            sure.append((start, end))
        elif before.islower() and after.istitle():
            dashes += 1
        else:
            possible.append((start, end))
    return sure + possible if len(sure) >= dashes else sure


def _runs(inside: np.ndarray, cuts: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of True starts and ends. A cut parts a run in two."""
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    if cuts := [cut for cut in cuts if cut < len(inside) and inside[cut]]:
        edges = np.sort(np.concatenate([edges, cuts, cuts]))
    return edges[::2], edges[1::2]


def _sentence_breaks(
    text: str, codes: np.ndarray, classes: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> list[int]:
    breaks = [match.start() for blank in (_BLANK_LINE, _OLD_MAC_BLANK_LINE) for match in blank.finditer(text)]
    stops = np.flatnonzero(classes == _STOP)
    words = np.searchsorted(ends, stops)
    # Most stops follow a word too long to be an abbreviation, and have a space after them.
    word_starts = np.where(np.append(ends, -1)[words] == stops, np.append(starts, 0)[words], stops)
    initials = codes[word_starts]
    longest = np.where((initials >= ord("a")) & (initials <= ord("z")), _LONGEST_IN_LOWER_CASE, _LONGEST_ABBREVIATION)
    plain = (stops - word_starts > longest) & (classes.take(stops + 1, mode="clip") == _SPACE)
    breaks += stops[plain].tolist()
    for start, stop in zip(word_starts[~plain].tolist(), stops[~plain].tolist(), strict=True):
        before = text[start:stop]
        abbreviated = before in _ABBREVIATIONS or (len(before) == 1 and before.isupper())
        if text[stop] != "." or (not abbreviated and _FULL_STOP.match(text, stop)):
            breaks.append(stop)
    return breaks
