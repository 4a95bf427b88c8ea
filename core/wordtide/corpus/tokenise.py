"""Finding the words and sentences of a text, and where each stands in it.

Characters are classed by table lookup, all at once. Patterns run only at hyphens, apostrophes and stops,
which is several times as fast as matching every word.
"""

import re
import sys
from dataclasses import dataclass

import numpy as np
import regex

_UNSEEN, _SPACE, _OTHER, _JOINER, _STOP, _MARK, _DIGIT, _LETTER = range(8)
_CLASS_PATTERNS = {
    _JOINER: regex.compile(r"[-‐‑⸗\u00ad¬\u2060\u200c\u200d'’᾽᾿\[\]⟦⟧⟨⟩]"),
    _STOP: regex.compile(r"[.!?;\u037e\u0387·…]"),  # with the Greek question mark and raised dot
    _LETTER: regex.compile(r"\p{L}"),
    _DIGIT: regex.compile(r"\p{Nd}"),
    _MARK: regex.compile(r"\p{M}"),
    _SPACE: regex.compile(r"\s"),
}
_CLASS_OF = np.zeros(sys.maxunicode + 1, np.uint8)  # filled as characters are met

_PART_OF_WORD = regex.compile(
    r"(?<=[\p{L}\p{Nd}]\p{M}*)(?:"
    # A word broken at the end of a line or a page, even if the lines were joined later. Not “short- and long-term”.
    r"(?<!\d)[-‐‑⸗\u00ad¬](?:[ \t]*(?:\r\n|\n|\r)[ \t]*(?=\p{L})|\s{2,40}(?=\p{Ll})"
    r"| (?!(?:and|or|nor|to|und|oder|bis|et|ou|y|o|e)\s)(?=\p{L}))"
    r"|[-‐‑⸗\u00ad¬\u2060\u200c\u200d](?=[\p{L}\p{Nd}])"
    r"|[\[\]⟦⟧⟨⟩]+(?=\p{Ll})"  # an editor's supplement: imp[er]ator
    r"|(?<=\p{Greek}\p{M}*)(?<!ς)(?P<elision>['’᾽᾿])"  # no word is elided after a final sigma
    r"|['’](?=\p{L}))"
)
_FULL_STOP = re.compile(r"(?:(?<!\d)\.[^\s\w]*\d*|\.[^\s\w]*)\s")  # a closing quote or a footnote's number may follow
_LINE_END = re.compile(r"[\r\n]")
_BLANK_LINE = re.compile(r"\n[ \t]*[\r\n]")
_OLD_MAC_BLANK_LINE = re.compile(r"\r[ \t]*\r")
_ABBREVIATIONS = frozenset(
    {"Mr", "Mrs", "Ms", "Messrs", "Dr", "St", "Prof", "Rev", "Gen", "Hon", "Mme", "cf", "vol", "pp", "vs"}
    | {"Cn", "Sex", "Ti", "Sp", "Ser"}  # Roman first names; the others are single letters
)
_LONGEST_ABBREVIATION = max(map(len, _ABBREVIATIONS))


@dataclass(frozen=True)
class Tokens:
    forms: list[str]
    starts: np.ndarray
    """Where each form starts and ends in the text, in characters."""
    ends: np.ndarray
    sentence_starts: np.ndarray
    """The index of each sentence's first token."""


def tokenise(text: str, *, tokenised: bool = False, numbers: bool = False) -> Tokens:
    """Split running text, or with `tokenised` text that has a sentence a line and spaces between tokens."""
    classes = _classify(text)
    starts, ends = _runs(classes != _SPACE, []) if tokenised else _words(text, classes)
    substantial = np.append(classes >= (_DIGIT if tokenised or numbers else _LETTER), False)
    kept = np.logical_or.reduceat(substantial, np.column_stack([starts, ends]).ravel())[::2]
    starts, ends = starts[kept], ends[kept]
    forms = _cut_out(text, starts, ends)

    if tokenised:
        breaks = [match.start() for match in _LINE_END.finditer(text)]
    else:
        breaks = _sentence_breaks(text, classes, forms, starts, ends)
    sentence_starts = np.unique(np.searchsorted(starts, [0, *breaks]))
    return Tokens(forms, starts, ends, sentence_starts[sentence_starts < len(forms)])


def _cut_out(text: str, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    """One `split` of the tokens laid end to end takes half the time of a slice for each."""
    if "\0" in text or not len(starts):
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    steps = np.ones(int((ends - starts + 1).sum()), np.int32)
    separators = np.cumsum(ends - starts + 1) - 1
    steps[0], steps[separators[:-1] + 1] = starts[0], starts[1:] - ends[:-1]
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4").take(np.cumsum(steps, out=steps), mode="clip")
    codes[separators] = 0
    return codes[:-1].tobytes().decode("utf-32-le").split("\0")


def _classify(text: str) -> np.ndarray:
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    classes = _CLASS_OF[codes]
    if classes.all():
        return classes
    for code in np.unique(codes[classes == _UNSEEN]).tolist():
        matching = (kind for kind, pattern in _CLASS_PATTERNS.items() if pattern.match(chr(code)))
        _CLASS_OF[code] = next(matching, _OTHER)
    return _CLASS_OF[codes]


def _words(text: str, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    in_word, cuts = classes >= _MARK, []
    for position in np.flatnonzero(classes == _JOINER).tolist():
        if match := _PART_OF_WORD.match(text, position):
            in_word[position : match.end()] = True
            if match["elision"]:  # ends its word even where no space follows
                cuts.append(match.end())
    return _runs(in_word, cuts)


def _runs(inside: np.ndarray, cuts: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of True starts and ends. A cut parts a run in two."""
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    if cuts := [cut for cut in cuts if cut < len(inside) and inside[cut]]:
        edges = np.sort(np.concatenate([edges, cuts, cuts]))
    return edges[::2], edges[1::2]


def _sentence_breaks(
    text: str, classes: np.ndarray, forms: list[str], starts: np.ndarray, ends: np.ndarray
) -> list[int]:
    breaks = [match.start() for blank in (_BLANK_LINE, _OLD_MAC_BLANK_LINE) for match in blank.finditer(text)]
    stops = np.flatnonzero(classes == _STOP)
    words = np.searchsorted(ends, stops)
    # Most stops follow a word too long to be an abbreviation, and have a space after them.
    after_long_word = np.append(ends, -1)[words] == stops
    after_long_word &= np.append(ends - starts, 0)[words] > _LONGEST_ABBREVIATION
    plain = after_long_word & (np.append(classes, _OTHER)[stops + 1] == _SPACE)
    breaks += stops[plain].tolist()
    for stop, word in zip(stops[~plain].tolist(), words[~plain].tolist(), strict=True):
        before = forms[word] if word < len(forms) and ends[word] == stop else ""
        abbreviated = before in _ABBREVIATIONS or (len(before) == 1 and before.isupper())
        if text[stop] != "." or (not abbreviated and _FULL_STOP.match(text, stop)):
            breaks.append(stop)
    return breaks
