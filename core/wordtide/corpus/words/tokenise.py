"""Finding the words and sentences of a text, and where each stands in it.

Characters are classed by table lookup, all at once. Patterns run only at hyphens, apostrophes and stops,
which is several times as fast as matching every word. The breaks are those of Unicode's rules (UAX #29), with
additions for elision, editors' brackets and hyphenation. A test compares them with ICU's.
"""

import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import regex

from wordtide.corpus.words.hyphens import Hyphen, HyphenStyle, classify_hyphen, hyphens_inside_words
from wordtide.corpus.words.normalise import LOST_LETTER
from wordtide.corpus.words.unspaced_scripts import UNSPACED_LETTER, segment

LINE_JOINERS = "-‐‑⸗\u00ad¬="
"""The hyphens after which a word may go on beyond a space or a line's end."""
TEXT_SEPARATOR = "\0"

# Classes of characters. Their order matters: those from _MARK on belong to words.
_UNCLASSIFIED = 0
_SPACE = 1
_OTHER = 2
_JOINER = 3
_STOP = 4
_MARK = 5
_DIGIT = 6
_LETTER = 7
_UNSPACED = 8
_CLASS_PATTERNS = {
    _JOINER: regex.compile(r"[-‐‑⸗\u00ad¬\u2060\u200c\u200d'’᾽᾿\[\]⟦⟧⟨⟩=]"),
    _STOP: regex.compile(r"[.!?;\u037e\u0387·…\p{Sentence_Terminal}]"),  # with the Greek question mark and raised dot
    _UNSPACED: UNSPACED_LETTER,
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
# Unicode keeps any middle dot between letters, but in inscriptions and in Greek it parts words.
_INNER_PUNCTUATION = regex.compile(
    r'(?<=l)·(?=l)|(?<=\p{Hebrew}\p{M}*)(?:["״](?=\p{Hebrew})|׳)|(?<=\p{Armenian})[՚՛՜՞՟֊]'
)
# Perseus's Greek editions quote with two modifier letters. The closing one is also their mark of elision.
_LETTER_AS_QUOTE = regex.compile(r"ʽ(?=\p{Greek})|(?<=ς)ʼ")
_ARMENIAN_AND_HEBREW = range(0x530, 0x600)
_SPACED_HYPHENS = [re.compile(rf"{hyphen}[ \t]") for hyphen in "-‐‑⸗\u00ad¬"]  # faster than one character class
_FULL_STOP = re.compile(r"(?:(?<!\d)\.[^\s\w]{0,99}+\d*|\.[^\s\w]{0,99}+)\s")  # a quote or a note's number may follow
# Not every word in angle brackets is a tag: editors supply words so, as in “<et>”.
_TAG = re.compile(
    r"<(?:/[a-z]\w*|(?:[biup]|[bh]r|em|strong|span|div|su[bp]|[uo]l|li|h[1-6]|t[rdh]) ?/?"
    r"""|[a-z]\w*(?: [\w:-]+=(?:"[^"<>\n\0]*"|'[^'<>\n\0]*'))+ ?/?|[a-z]+\. [^<>\n\0]{0,20}\d)>"""
)
_ENTITY = re.compile(r"&(?:nbsp|amp|quot|apos|lt|gt|[mn]dash|[lr][sd]quo|hellip|#\d+);")
_BLANK_LINE = re.compile(r"\n[ \t]*[\r\n]")
_OLD_MAC_BLANK_LINE = re.compile(r"\r[ \t]*\r")
_ABBREVIATIONS = frozenset(
    {"Mr", "Mrs", "Ms", "Messrs", "Dr", "St", "Prof", "Rev", "Gen", "Hon", "Mme", "cf", "vol", "pp", "vs"}
    | {"Cn", "Sex", "Ti", "Sp", "Ser"}  # Roman first names; the others are single letters
)
_LONGEST_ABBREVIATION_BY_INITIAL = np.array(
    [max((len(each) for each in _ABBREVIATIONS if each[0] == chr(code)), default=1) for code in range(128)]
)
_PLAIN_JOINERS = np.array([*map(ord, "-'’")])
_END_OF_LATIN_LETTERS = 0x250


class Forms(Sequence[str]):
    """A text's tokens, cut out only on request: a string for each would take longer than finding them."""

    def __init__(self, text: str, starts: np.ndarray, ends: np.ndarray) -> None:
        self._text = text
        self._starts = starts
        self._ends = ends

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: int | slice) -> Any:
        starts, ends = self._starts[index].tolist(), self._ends[index].tolist()
        if isinstance(index, slice):
            return [self._text[start:end] for start, end in zip(starts, ends, strict=True)]
        return self._text[starts:ends]


@dataclass(frozen=True)
class Tokens:
    """A tokenised text: its forms, and where they, its sentences and its lines start."""

    forms: Forms
    starts: np.ndarray
    """Where each form starts and ends in the text, in characters."""
    ends: np.ndarray
    sentence_starts: np.ndarray
    """The index of each sentence's first token."""
    line_starts: np.ndarray
    codes: np.ndarray
    """The code point of each of the text's characters."""
    breaks_at_ends: tuple[bool, bool]
    """Whether a sentence ends before the first token, and after the last. A piece of a text may stop within one."""


def tokenise(
    text: str,
    *,
    tokenised: bool = False,
    numbers: bool = False,
    seams: Sequence[int] = (),
    style: HyphenStyle | None = None,
) -> Tokens:
    """Split running text, or with `tokenised` text that has a sentence a line and spaces between tokens.

    Short texts are faster in one call: `seams` are the positions of the TEXT_SEPARATORs that join them. A piece of a
    long text needs the hyphen style of the whole.
    """
    codes = _code_points(text)
    classes = _classify(codes)
    classes[list(seams)] = _SPACE
    if tokenised:
        starts, ends = _true_runs(classes != _SPACE, [])
    else:
        for start, end in markup_spans(text):
            classes[start:end] = _SPACE
        if _may_have_inner_punctuation(text, codes):
            classes[[each.start() for each in _INNER_PUNCTUATION.finditer(text)]] = _MARK
        if "ʽ" in text or "ςʼ" in text:
            classes[[each.start() for each in _LETTER_AS_QUOTE.finditer(text)]] = _OTHER
        starts, ends = _word_spans(text, codes, classes, seams, style)
    if codes.itemsize > 1 and len(letters := np.flatnonzero(classes == _UNSPACED)):
        starts, ends = segment(text, codes, letters, (starts, ends), seams)
    starts, ends = _having_class(starts, ends, classes, _DIGIT if tokenised or numbers else _LETTER)

    lines = _line_starts(codes)
    breaks = [lines[1:] - 1] if tokenised else _sentence_breaks(text, codes, classes, starts, ends)
    is_first = np.zeros(len(starts) + 1, bool)
    for places in (*breaks, seams):
        is_first[starts.searchsorted(places)] = True
    at_ends = bool(is_first[0]), bool(is_first[-1])
    is_first[0] = True
    return Tokens(Forms(text, starts, ends), starts, ends, np.flatnonzero(is_first[:-1]), lines, codes, at_ends)


def _having_class(
    starts: np.ndarray, ends: np.ndarray, classes: np.ndarray, lowest: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the spans that have a character of this class or a higher one."""
    kept = classes[starts] >= lowest
    if kept.all():
        return starts, ends
    longer = np.flatnonzero(~kept & (ends - starts > 1))
    bounds = np.column_stack([starts[longer], ends[longer]]).ravel()
    kept[longer] = np.logical_or.reduceat(np.append(classes >= lowest, False), bounds)[::2]
    return starts[kept], ends[kept]


def _may_have_inner_punctuation(text: str, codes: np.ndarray) -> bool:
    if codes.itemsize == 1:
        return False
    offsets = codes - _ARMENIAN_AND_HEBREW.start  # unsigned, so lower codes wrap round
    return "l·l" in text or bool((offsets < len(_ARMENIAN_AND_HEBREW)).any())


def markup_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans of the tags and entities of HTML that were left in a text. They are no words."""
    patterns = (pattern for pattern in (_TAG, _ENTITY) if pattern.pattern[0] in text)
    return [match.span() for pattern in patterns for match in pattern.finditer(text)]


def spaced_hyphens(text: str) -> Counter[Hyphen]:
    """Count the hyphens in a text that follow a letter and have a space after them."""
    places = (each.start() for hyphen in _SPACED_HYPHENS if hyphen.pattern[0] in text for each in hyphen.finditer(text))
    matches = (_PART_OF_WORD.match(text, place) for place in places)
    return Counter(classify_hyphen(text, *match.span()) for match in matches if match and match.lastgroup == "spaced")


def _line_starts(codes: np.ndarray) -> np.ndarray:
    """Return the position of each line. A line ends with a line feed, a carriage return, or both."""
    ends = np.flatnonzero(codes <= ord("\r"))
    current = codes[ends]
    following = codes.take(ends + 1, mode="clip")
    return np.append(0, ends[(current == ord("\n")) | ((current == ord("\r")) & (following != ord("\n")))] + 1)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8) if text.isascii() else np.frombuffer(text.encode("utf-32-le"), "<u4")


def _class_of(code: int) -> int:
    return next((kind for kind, pattern in _CLASS_PATTERNS.items() if pattern.match(chr(code))), _OTHER)


_CLASS_OF_BYTE = bytes(map(_class_of, range(256)))


def _classify(codes: np.ndarray) -> np.ndarray:
    """Return each character's class. `bytes.translate` is faster than NumPy, which does only the codes over 255."""
    classes = np.frombuffer(bytearray(codes.astype(np.uint8, copy=False).data).translate(_CLASS_OF_BYTE), np.uint8)
    if codes.itemsize > 1:
        places = np.flatnonzero(codes > 255)
        wide = codes[places]
        wide_classes = _CLASS_OF.take(wide)
        if not wide_classes.all():
            for code in np.unique(wide[wide_classes == _UNCLASSIFIED]).tolist():
                _CLASS_OF[code] = _class_of(code)
            wide_classes = _CLASS_OF.take(wide)
        classes[places] = wide_classes
    return classes


def _word_spans(
    text: str, codes: np.ndarray, classes: np.ndarray, seams: Sequence[int], style: HyphenStyle | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the starts and ends of the words of running text."""
    in_word = classes >= _MARK
    cuts = []
    spaced = []
    joiners = np.flatnonzero(classes[1:] == _JOINER) + 1
    joiners = joiners[in_word[joiners - 1]]
    # Most are a hyphen or an apostrophe between Latin letters.
    is_simple = (classes[joiners - 1] == _LETTER) & (codes[joiners - 1] < _END_OF_LATIN_LETTERS)
    is_simple &= classes.take(joiners + 1, mode="clip") == _LETTER
    is_simple &= (codes[joiners, None] == _PLAIN_JOINERS).any(axis=1)
    in_word[joiners[is_simple]] = True
    for position in joiners[~is_simple].tolist():
        if not (match := _PART_OF_WORD.match(text, position)):
            continue
        if match.lastgroup == "spaced":
            spaced.append(match.span())
        else:
            in_word[position : match.end()] = True
        if match.lastgroup == "elision":  # ends its word even where no space follows
            cuts.append(match.end())
    bounds = [0, *seams, len(text)]
    for number, spans in groupby(spaced, lambda span: bisect_right(seams, span[0])):
        for start, end in hyphens_inside_words(text, list(spans), (bounds[number], bounds[number + 1]), style):
            in_word[start:end] = True
    return _true_runs(in_word, cuts)


def _true_runs(inside: np.ndarray, cuts: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Return the start and end of each run of True. A cut divides a run in two."""
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    if cuts := [cut for cut in cuts if cut < len(inside) and inside[cut]]:
        edges = np.sort(np.concatenate([edges, cuts, cuts]))
    return edges[::2].copy(), edges[1::2].copy()  # contiguous, or every searchsorted would copy them


def _sentence_breaks(
    text: str, codes: np.ndarray, classes: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> list[np.ndarray]:
    """Return the positions of the stops and blank lines that end a sentence, in several arrays."""
    blanks = (_BLANK_LINE, _OLD_MAC_BLANK_LINE) if "\r" in text else (_BLANK_LINE,)
    breaks = [match.start() for blank in blanks for match in blank.finditer(text)]
    stops = np.flatnonzero(classes == _STOP)
    words = np.searchsorted(ends, stops)
    # Most stops follow no word, or one that can be no abbreviation, and have a space after them.
    word_starts = np.where(np.append(ends, -1)[words] == stops, np.append(starts, 0)[words], stops)
    longest = _LONGEST_ABBREVIATION_BY_INITIAL.take(codes[word_starts], mode="clip")
    is_certain = (stops == word_starts) | (stops - word_starts > longest)
    is_certain &= classes.take(stops + 1, mode="clip") == _SPACE
    is_certain |= codes[stops] != ord(".")
    for start, stop in zip(word_starts[~is_certain].tolist(), stops[~is_certain].tolist(), strict=True):
        before = text[start:stop]
        abbreviated = before in _ABBREVIATIONS or (len(before) == 1 and before.isupper())
        if not abbreviated and _FULL_STOP.match(text, stop):
            breaks.append(stop)
    return [stops[is_certain], np.array(breaks, np.int64)]
