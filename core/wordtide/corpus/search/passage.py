"""A hit as something to read and to cite."""

import re

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.store.documents import Document

Parts = tuple[str, str, str]
"""The text before a hit, the hit, and the text after it."""

_LONGEST_WORD = 30
_LEAST_WORDS, _MOST_WORDS = 8, 45
# Treebanks part a crasis or an enclitic in two, with a hyphen on one side of the gap: κ- ἂν, οὐ -δὲ, arma -que.
_PARTED = regex.compile(r"(?<=[\p{L}\p{M}])(?:-(\0?) (\0?)|(\0?) (\0?)-)(?=\p{L})")


def date_label(years: YearRange | None) -> str:
    """As a scholar would write it: a whole century is not its middle year."""
    if years is None:
        return "undated"
    first, last = sorted(map(abs, years))
    if years.length == 100 and first % 100 == 1:
        century = last // 100
        ending = "th" if century % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(century % 10, "th")
        return f"{century}{ending} century{' BCE' if years.last < 0 else ' CE' if century <= 10 else ''}"
    return str(years)


def repeat_of(corpus: Corpus, token: int) -> str:
    """For a token in a reprint, the document and the date of the earliest copy. For any other, an empty text."""
    if (original := corpus.reprints.original_of(token)) == token:
        return ""
    document = corpus.documents[int(corpus.document_of(np.array(original)))]
    return f"{document.label} ({date_label(document.years)})"


def is_lemmas_only(corpus: Corpus) -> bool:
    """Whether the files were strings of lemmas, so that no passage is as its author wrote it."""
    return not corpus.rules.lowercase


def citation(corpus: Corpus, document: Document, token: int) -> str:
    """Beside a title, a line of the file would be taken for a line of the work."""
    place = corpus.store.citation(token)
    cited = document.cite(place)
    if cited != place and re.fullmatch(r"line \d+", place) and ".xml" not in document.name.lower():
        return f"{cited} of the file{' of lemmas' if is_lemmas_only(corpus) else ''}"
    return cited


def as_written(corpus: Corpus, parts: Parts) -> Parts:
    if not corpus.store.has("head.npy") or "-" not in "".join(parts):
        return parts
    marked = "\0".join(part.replace("\0", "") for part in parts)
    before, word, after = _PARTED.sub(lambda gap: "".join(filter(None, gap.groups())), marked).split("\0")
    return before, word, after


def _on_one_line(corpus: Corpus, parts: Parts) -> Parts:
    before, word, after = (re.sub(r"\s+", " ", part) for part in parts)
    return as_written(corpus, (before, word, after))


def excerpt(corpus: Corpus, token: int, length: int, reach: int, mark: str = "…") -> Parts:
    """On one line, with up to `reach` letters on either side and no word cut in two, if the script has spaces."""
    before, word, after = _on_one_line(corpus, corpus.store.around(token, 4 * reach, length))
    if len(before) > reach:
        kept = before[-reach - 1 :]
        before = f"{mark} {kept.partition(' ')[2] if ' ' in kept[:_LONGEST_WORD] else kept[1:]}"
    if len(after) > reach:
        kept = after[: reach + 1]
        after = f"{kept.rpartition(' ')[0] if ' ' in kept[-_LONGEST_WORD:] else kept[:-1]} {mark}"
    return before.lstrip(), word, after.rstrip()


def sentence(corpus: Corpus, token: int, length: int) -> Parts:
    """The whole sentence. A very short one comes with its neighbours, and a very long one is cut between words."""
    store, edges = corpus.store, corpus.store.sentence_token
    low, high = (int(each) for each in corpus.sentence_ranges[corpus.document_of(edges.dtype.type(token))])
    opening = int(edges.searchsorted(edges.dtype.type(token), "right")) - 1
    closing = opening + 1
    while edges[closing] - edges[opening] < _LEAST_WORDS and (opening > low or closing < high):
        opening, closing = max(opening - 1, low), min(closing + 1, high)
    first, end = max(int(edges[opening]), token - _MOST_WORDS), min(int(edges[closing]), token + length + _MOST_WORDS)
    word = store.around(token, 0, length)[1]
    lead, before, _ = store.around(first, 12, token + length - first)
    _, after, tail = store.around(token, 12, end - token)
    lead = regex.search(r"[\p{Ps}\p{Pi}\"„¿¡]*$", lead)[0] if first == edges[opening] else "… "
    tail = regex.match(r"(?: ?[.!?;·…:])?[\p{Pe}\p{Pf}\p{Po}]*", tail)[0] if end == edges[closing] else " …"
    return _on_one_line(corpus, (lead + before.removesuffix(word), word, after.removeprefix(word) + tail))
