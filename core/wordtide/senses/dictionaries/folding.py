"""A rough spelling, in which a dictionary's words and a corpus's can be compared."""

import re
import unicodedata
from collections.abc import Sequence

import regex

_MARKS_AND_NUMBERS = regex.compile(r"[\p{M}’'ʼ᾽᾿\-\[\]⟨⟩<>]+|(?<=[\p{L}\p{M}])#?\d\d?$", regex.MULTILINE)
_GREEK = regex.compile(r"\p{Greek}")
_SAME_LETTERS = {"v": "u", "j": "i", "æ": "ae", "œ": "oe", "ς": "σ", "ττ": "σσ", "\nξυ": "\nσυ"}
# Editors of Latin write adsumo or assumo, inlustris or illustris, and exspecto or expecto.
_ASSIMILATED_PREFIX = re.compile(r"\n(?:ad(?=[cfglnprst])|in(?=[lmr])|con(?=[lmr]))(.)")
_OTHER_PREFIXES = {"\nadq": "\nacq", "\ninp": "\nimp", "\ninb": "\nimb", "\nconp": "\ncomp", "\nexs": "\nex"}


def is_greek(text: str) -> bool:
    """Whether a text has any Greek letter."""
    return not text.isascii() and _GREEK.search(text) is not None


def fold_all(words: Sequence[str]) -> list[str]:
    """Return each word without case, marks, a homograph's number, or the spellings in which editions differ.

    The words are folded as one string, which is many times faster for a whole vocabulary.
    """
    text = "\n" + "\n".join(words)
    if text.count("\n") > len(words):
        text = "".join("\n" + word.replace("\n", "") for word in words)
    text = _MARKS_AND_NUMBERS.sub("", unicodedata.normalize("NFD", text)).lower()
    for old, new in (_SAME_LETTERS | _OTHER_PREFIXES).items():
        text = text.replace(old, new)
    text = _ASSIMILATED_PREFIX.sub(lambda prefix: prefix[0][:-2] + 2 * prefix[1], text)
    return text.split("\n")[1:]


def fold(word: str) -> str:
    """Return one word as `fold_all` does."""
    return fold_all([word])[0]
