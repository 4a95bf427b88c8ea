"""Which of a corpus's documents a reference such as “Cic. Off.” or “Pl. Phd.” means, and when that was written."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.store.documents import Document, span_of
from wordtide.corpus.tlg import find_tlg
from wordtide.senses.dictionaries.entries import Quotation
from wordtide.senses.dictionaries.folding import fold
from wordtide.senses.dictionaries.locating.places import place_parts

_ANONYMOUS = re.compile(r"|.*(?:unknown|uncertain|incert|anon|ignot).*", re.IGNORECASE)
_COLLECTED_WORKS = "opera omnia|omnia extant|complete works|collected works"
_NOT_PART_OF_A_TITLE = frozenset({"ad", "adu", "de", "in", "pro", "ex", "et", "p", "u", "prol", "praef", "poet"})
_QUOTED_IN = re.compile(r"(?:^| )ap\. ?(\S+) ?(.*)")
_BOOK_NUMBER = re.compile(r" (\d\d?)$")
_MIN_ABBREVIATION_LETTERS = 3
_MAX_CONTRACTION_LETTERS = 5

Words = tuple[str, ...]


class CitedTexts(NamedTuple):
    """The documents in which to seek a quotation."""

    work: tuple[int, ...]
    """Those that are the cited work, as far as their authors and titles tell."""
    possible: tuple[int, ...]
    """Those that could be it under another title: the author's others, and any without an author."""
    years: YearRange | None = None
    is_exact: bool = False
    """Whether `work` was found by its TLG number."""


class _Label(NamedTuple):
    author: Words
    title: Words
    tlg: str
    book: str
    is_anonymous: bool


@cache
def _known_authors() -> dict[str, dict[str, dict[str, Any]]]:
    return tomllib.loads((resources.files("wordtide_resources") / "cited_authors.toml").read_text(encoding="utf-8"))


@cache
def _words(text: str) -> Words:
    return tuple(fold(word) for word in re.findall(r"[^\W\d_]+", text))


def _fits(pattern: str, words: Words) -> bool:
    """Whether every word of one of the pattern's alternatives starts one of these words."""
    alternatives = filter(None, map(_words, pattern.split("|")))
    return any(all(any(word.startswith(start) for word in words) for start in each) for each in alternatives)


def _label(document: Document) -> _Label:
    """Return what identifies a document. Its file's name stands in for a missing author or title."""
    numbers = (value for column, value in document.metadata.items() if "tlg" in f"{column}{value}".lower())
    tlg = next(filter(None, map(find_tlg, (*numbers, document.name))), "")
    book = _BOOK_NUMBER.search(document.title)
    is_anonymous = _ANONYMOUS.fullmatch(document.author) is not None
    author = _words(document.author or document.name)
    return _Label(author, _words(document.title or document.name), tlg, book[1] if book else "", is_anonymous)


class WorkIndex:
    """A corpus's documents by author and title."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._labels = [_label(document) for document in documents]
        self._by_author: dict[Words, list[int]] = {}
        self._by_tlg_author: dict[str, list[int]] = {}
        for number, label in enumerate(self._labels):
            self._by_author.setdefault(label.author, []).append(number)
            self._by_tlg_author.setdefault(label.tlg[:4], []).append(number)
        self._anonymous = [number for number, label in enumerate(self._labels) if label.is_anonymous]
        self._found: dict[tuple[str, str, str, bool], CitedTexts] = {}

    def cited_by(self, quotation: Quotation, in_greek: bool) -> CitedTexts:
        """Return the documents for a quotation. Without a reference, it may be in any."""
        if not (quotation.author or quotation.work or quotation.tlg):
            return CitedTexts((), tuple(range(len(self._labels))))
        key = quotation.author, quotation.work, quotation.tlg, in_greek
        if key not in self._found:
            self._found[key] = self._find(*key)
        texts = self._found[key]
        parts = place_parts(quotation.place)
        if len(parts) < 2 or texts.is_exact:
            return texts
        # A corpus may have a document for each book, such as “Carmina 2”.
        return texts._replace(work=tuple(n for n in texts.work if self._labels[n].book in ("", parts[0])))

    def has_several_works(self, tlg: str) -> bool:
        """Whether the author of a TLG number wrote more than one work, as far as the number and the corpus show."""
        others = (self._labels[number].tlg for number in self._by_tlg_author.get(tlg[:4], ()))
        return not tlg.endswith("-001") or any(other != tlg for other in others)

    def _find(self, author: str, work: str, tlg: str, in_greek: bool) -> CitedTexts:
        if quoted_in := _QUOTED_IN.search(work):  # “Enn. ap. Cic. Div.” is in Cicero, and among Ennius's fragments
            own = self._find(author, work[: quoted_in.start()], "", in_greek)
            host = self._find(quoted_in[1], quoted_in[2], "", in_greek)
            return CitedTexts(host.work, tuple(sorted({*own.possible, *host.possible})), own.years)
        known, work = _known_author(author, work, in_greek)
        by_author = self._of_author(author, known)
        if tlg:  # a namesake has another number
            by_author = [n for n in by_author if not self._labels[n].tlg] + self._by_tlg_author.get(tlg[:4], [])
        exact = [n for n in by_author if tlg and self._labels[n].tlg == tlg]
        is_unidentified = [n for n in by_author if not (tlg and self._labels[n].tlg)]
        documents = exact or self._of_work(is_unidentified, work, known.get("works", {}), in_greek)
        is_identified = bool(known or exact)
        years = self._years(documents) if is_identified or len(author) > 5 else None
        if not years and "years" in known:
            years = YearRange(*known["years"])
        if not years and tlg:
            years = self._years(by_author)
        return CitedTexts(tuple(documents), tuple(sorted({*by_author, *self._anonymous})), years, bool(exact))

    def _of_author(self, author: str, known: dict[str, Any]) -> list[int]:
        is_telling = sum(map(str.isalpha, author)) >= _MIN_ABBREVIATION_LETTERS
        name = known.get("name", "") if known else author if is_telling else ""
        numbers = {
            number
            for words, documents in self._by_author.items()
            if _fits(name, words) and not _fits(known.get("except", ""), words)
            for number in documents
        }
        if title := known.get("title"):
            numbers.update(n for n in self._anonymous if _fits(title, self._labels[n].title))
        return sorted(numbers)

    def _of_work(self, numbers: Sequence[int], work: str, titles: dict[str, str], in_greek: bool) -> list[int]:
        """Return those of an author's documents whose titles fit a work's abbreviation."""
        starts = [word for word in _words(work) if word not in _NOT_PART_OF_A_TITLE]
        listed = titles.get(work, titles.get(re.sub(r"^\d | p\.$", "", work)))
        if listed is None and not starts:
            listed = titles.get("")
            if listed is None:
                return list(numbers)
        pattern = listed or " ".join(starts)
        named = [n for n in numbers if _fits(pattern, self._labels[n].title)]
        if in_greek and not (named or listed):  # LSJ contracts titles: “Smp.” is Symposium, and “OC” Oedipus Coloneus
            contraction = re.compile(".*?".join(map(re.escape, "".join(starts)[:_MAX_CONTRACTION_LETTERS])))
            named = [n for n in numbers if contraction.match(" ".join(self._labels[n].title).removeprefix("de "))]
        whole = f"{_COLLECTED_WORKS}|{titles.get('*', '')}"
        return named or [n for n in numbers if _fits(whole, self._labels[n].title)]

    def _years(self, numbers: Iterable[int]) -> YearRange | None:
        return span_of(self._documents[number] for number in numbers)


def _known_author(author: str, work: str, in_greek: bool) -> tuple[dict[str, Any], str]:
    """Return what is known of an author, and the work without any second word of the name, as in “Val. Fl.”."""
    authors = _known_authors()["greek" if in_greek else "latin"]
    second_word, _, rest = work.partition(" ")
    if known := authors.get(f"{author} {second_word}"):
        return known, rest
    return authors.get(author) or authors.get(f"{author}.") or {}, work


@cached_per_corpus
def work_index(corpus: Corpus) -> WorkIndex:
    """Return a corpus's index of works."""
    return WorkIndex(corpus.documents)
