"""Finding the words and sentences of running text, and where each stands in it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex

_LETTERS = r"[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}]*+"
_JOINER = (
    r"[-‐‑\u00ad¬][ \t]*+(?:\r\n|\n|\r)[ \t]*+(?=\p{L})"  # broken at the end of a line
    r"|[-‐‑\u00ad¬\u2060]"
    r"|['’](?!\p{Greek})"
)
# After a Greek letter an apostrophe marks elision, but no word is elided after a final sigma.
_ELISION = r"(?:['’᾽᾿](?<=\p{Greek}\p{M}*.)(?<!ς.))?"
_WORD = regex.compile(rf"({_LETTERS}(?:(?:{_JOINER}){_LETTERS})*+{_ELISION})")
_GIVEN_TOKEN = regex.compile(r"(\S+)")
_HAS_LETTER = regex.compile(r"\p{L}")
_NOT_PUNCTUATION = regex.compile(r"[\p{L}\p{N}]")

_STRONG_END = regex.compile(r"[!?;\u037e\u0387·…]|(?:\r\n?+|\n)[ \t]*(?:\r|\n)|\u2029")
_FULL_STOP = regex.compile(r"\.\S*\s")
_ABBREVIATIONS = frozenset(
    {
        "Mr",
        "Mrs",
        "Ms",
        "Messrs",
        "Dr",
        "St",
        "Prof",
        "Rev",
        "Gen",
        "Hon",
        "No",
        "Mme",
        "cf",
        "vol",
        "pp",
        "vs",
    }
    | {"Cn", "Sex", "Ti", "Sp", "Ser"}  # Roman first names; the others are single letters
)
_NO_END, _END_UNLESS_ABBREVIATED, _END = range(3)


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
    pieces = (_GIVEN_TOKEN if tokenised else _WORD).split(text)  # gap, form, gap, form, …, gap
    offsets = np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    forms, gaps = pieces[1::2], pieces[0:-1:2]
    gap_kind = _given_gap_kind if tokenised else _gap_kind
    ends_before = np.fromiter(map(gap_kind, gaps), np.int8, len(gaps))
    for index in np.flatnonzero(ends_before == _END_UNLESS_ABBREVIATED).tolist():
        if _is_abbreviation(forms[index - 1]):
            ends_before[index] = _NO_END

    wanted = _NOT_PUNCTUATION if tokenised or numbers else _HAS_LETTER
    unwanted = {form for form in set(forms) if not (form.isalpha() or wanted.search(form))}
    kept = np.flatnonzero(~np.fromiter(map(unwanted.__contains__, forms), bool, len(forms)))
    sentence_of_token = np.cumsum(ends_before != _NO_END)[kept]
    return Tokens(
        forms=[form for form in forms if form not in unwanted] if unwanted else forms,
        starts=offsets[0:-1:2][kept],
        ends=offsets[1::2][kept],
        sentence_starts=np.flatnonzero(np.diff(sentence_of_token, prepend=-1)),
    )


@lru_cache(maxsize=4096)
def _gap_kind(gap: str) -> int:
    if _STRONG_END.search(gap):
        return _END
    return _END_UNLESS_ABBREVIATED if _FULL_STOP.search(gap) else _NO_END


@lru_cache(maxsize=256)
def _given_gap_kind(gap: str) -> int:
    return _END if "\n" in gap or "\r" in gap else _NO_END


def _is_abbreviation(form: str) -> bool:
    return form in _ABBREVIATIONS or (len(form) == 1 and form.isupper())
