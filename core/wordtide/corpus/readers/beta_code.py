"""Beta Code: Greek written in ASCII, as in older Perseus and TLG files."""

import re
from functools import lru_cache

_ACCENTED = re.compile(r"[aeiouhw][)(]?\+?[/\\=]|\*[)(]|\b[aeiouhw]{1,2}[)(][a-z]", re.IGNORECASE)
_WORD = re.compile(r"\S*[A-Za-z]\S*")


def is_beta_code(text: str) -> bool:
    """Nearly every Greek word has an accent, while English has only the odd “he/she”."""
    start = text[:1500]
    words = _WORD.findall(start) if any(sign in start for sign in "/\\=") else []
    return 2 * sum(_ACCENTED.search(word) is not None for word in words) > max(len(words), 2)


@lru_cache(maxsize=200_000)
def _word(beta: str) -> str:
    from betacode.conv import beta_to_uni

    return str(beta_to_uni(beta.replace("'", "’")))  # the library would take the elision in da/kru' for a macron


def to_greek(text: str) -> str:
    return re.sub(r"\S+", lambda match: _word(match[0]), text)
