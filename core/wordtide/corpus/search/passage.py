"""The text around a hit, its date and its citation."""

import re
from collections.abc import Sequence

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.store.documents import Document

Parts = tuple[str, str, str]
"""The text before a hit, the hit, and the text after it."""

_MAX_WORD_LETTERS = 30
_MIN_WORDS = 8
_MAX_WORDS = 45
# Treebanks part a crasis or an enclitic in two, with a hyphen on one side of the gap: κ- ἂν, οὐ -δὲ, arma -que.
_PARTED = regex.compile(r"(?<=[\p{L}\p{M}])(?:-(\0?) (\0?)|(\0?) (\0?)-)(?=\p{L})")


def date_label(years: YearRange | None) -> str:
    """Return a date as a scholar would write it, such as “5th century BCE”."""
    if years is None:
        return "undated"
    first, last = sorted(map(abs, years))
    if years.length == 100 and first % 100 == 1:
        century = last // 100
        ending = "th" if century % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(century % 10, "th")
        if years.last < 0:
            return f"{century}{ending} century BCE"
        return f"{century}{ending} century CE" if century <= 10 else f"{century}{ending} century"
    return str(years)


def repeat_of(corpus: Corpus, token: int) -> str:
    """Return the document and the date of the earliest copy of a token in a reprint, and otherwise nothing."""
    if (original := corpus.reprints.original_of(token)) == token:
        return ""
    document = corpus.documents[int(corpus.document_of(np.array(original)))]
    return f"{document.label} ({date_label(document.years)})"


def is_lemmas_only(corpus: Corpus) -> bool:
    """Whether the files were strings of lemmas, so that no passage is as its author wrote it."""
    return not corpus.rules.lowercase


def citation(corpus: Corpus, document: Document, token: int) -> str:
    """Return a token's citation. A line number gets “of the file”, lest it be taken for a line of the work."""
    place = corpus.store.citation(token)
    cited = document.cite(place)
    if cited != place and re.fullmatch(r"line \d+", place) and ".xml" not in document.name.lower():
        return f"{cited} of the file{' of lemmas' if is_lemmas_only(corpus) else ''}"
    return cited


def as_written(corpus: Corpus, parts: Parts) -> Parts:
    """Return a passage with the words joined that a treebank has parted."""
    if not corpus.store.has("head.npy") or "-" not in "".join(parts):
        return parts
    marked = "\0".join(part.replace("\0", "") for part in parts)
    before, word, after = _PARTED.sub(lambda gap: "".join(filter(None, gap.groups())), marked).split("\0")
    return before, word, after


def _on_one_line(corpus: Corpus, parts: Parts) -> Parts:
    before, word, after = (re.sub(r"\s+", " ", part) for part in parts)
    return as_written(corpus, (before, word, after))


def without_cut_word(text: str, at_start: bool = False) -> str:
    """Return the text without the word that is cut at its end or start; in a script without spaces, one letter."""
    if at_start:
        return text.partition(" ")[2] if " " in text[:_MAX_WORD_LETTERS] else text[1:]
    return text.rpartition(" ")[0] if " " in text[-_MAX_WORD_LETTERS:] else text[:-1]


def excerpt(corpus: Corpus, token: int, length: int, reach: int, mark: str = "…") -> Parts:
    """Return a hit on one line, with up to `reach` letters on either side and no word cut in two."""
    before, word, after = _on_one_line(corpus, corpus.store.around(token, 4 * reach, length))
    if len(before) > reach:
        before = f"{mark} {without_cut_word(before[-reach - 1 :], at_start=True)}"
    if len(after) > reach:
        after = f"{without_cut_word(after[: reach + 1])} {mark}"
    return before.lstrip(), word, after.rstrip()


def partner_ranges(corpus: Corpus, parts: Parts, token: int, length: int, partners: Sequence[int]) -> list[range]:
    """Return where some other words of a hit's sentence stand in its joined parts, if they do."""
    before, word, _ = parts
    text = "".join(parts)
    ranges = []
    for partner in partners:
        written = corpus.store.around(partner, 0)[1].strip("-")
        first = min(partner, token)
        stretch = corpus.store.around(first, 0, max(partner + 1, token + length) - first)[1]
        letters = len(_on_one_line(corpus, ("", stretch, ""))[1])
        estimate = len(before + word) - letters if partner < token else len(before) + letters - len(written)
        # The hyphens of parted words at either end can shift it a little.
        starts = (estimate + shift for shift in (0, 1, -1, 2, -2) if estimate + shift >= 0)
        if (start := next((each for each in starts if text.startswith(written, each)), None)) is not None:
            ranges.append(range(start, start + len(written)))
    return ranges


def sentence(corpus: Corpus, token: int, length: int) -> Parts:
    """Return the whole sentence. A very short one comes with its neighbours, and a very long one is cut."""
    store = corpus.store
    edges = store.sentence_token
    low, high = (int(each) for each in corpus.sentence_ranges[corpus.document_of(edges.dtype.type(token))])
    opening = int(edges.searchsorted(edges.dtype.type(token), "right")) - 1
    closing = opening + 1
    while edges[closing] - edges[opening] < _MIN_WORDS and (opening > low or closing < high):
        opening = max(opening - 1, low)
        closing = min(closing + 1, high)
    first = max(int(edges[opening]), token - _MAX_WORDS)
    end = min(int(edges[closing]), token + length + _MAX_WORDS)
    word = store.around(token, 0, length)[1]
    lead, before, _ = store.around(first, 12, token + length - first)
    _, after, tail = store.around(token, 12, end - token)
    lead = regex.search(r"[\p{Ps}\p{Pi}\"„¿¡]*$", lead)[0] if first == edges[opening] else "… "
    tail = regex.match(r"(?: ?[.!?;·…:])?[\p{Pe}\p{Pf}\p{Po}]*", tail)[0] if end == edges[closing] else " …"
    return _on_one_line(corpus, (lead + before.removesuffix(word), word, after.removeprefix(word) + tail))
