"""Locating an entry's quotations among a word's uses. A quotation that could be in two places is given to neither."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.search.hits import Hits
from wordtide.senses.dictionaries.entries import Entry, Quotation
from wordtide.senses.dictionaries.locating.places import Agreement, Place, agreement, citation_parts, place_parts
from wordtide.senses.dictionaries.locating.wording import Match, QuotedWord, WordingMatcher
from wordtide.senses.dictionaries.locating.works import CitedTexts, work_index
from wordtide.senses.dictionaries.readers.prose import is_greek

# A use is accepted if its score, less the logarithm of the number of uses searched, reaches so many nats.
_MIN_EVIDENCE_AT_PLACE = 1.0
_MIN_EVIDENCE_IN_WORK = 1.5
_MIN_EVIDENCE_AT_OTHER_PLACE = 7.0
_MIN_EVIDENCE_IN_OTHER_WORK = 16.0
_MIN_LEAD = 2.5
_MIN_COVERAGE = 0.35
_MIN_COVERAGE_IN_OTHER_WORK = 0.65
_MAX_CHANCE_OF_USE_AT_PLACE = 0.25


class Outcome(StrEnum):
    """What came of seeking a quotation. The values are fit to be shown."""

    LOCATED = "located"
    ABSENT = "not in the corpus"
    NOT_FOUND = "not found"
    DOUBTFUL = "doubtful"


@dataclass(frozen=True)
class Location:
    """A quotation, and the use that it quotes if that was found."""

    sense: str
    """The number of its sense."""
    quotation: Quotation
    outcome: Outcome
    use: int | None = None
    years: YearRange | None = None
    """The date of its document; or else the dictionary's, or that of the cited work or its author."""
    words: tuple[int, ...] = ()
    """The corpus's word ids for its wording, without the headword, stop words and unknown words."""


def locate_quotations(corpus: Corpus, entry: Entry, uses: Hits) -> list[Location]:
    """Return a location for each of an entry's quotations, in their order. No use is given to two senses."""
    locator = _Locator(corpus, entry.headword, uses.starts)
    return _without_conflicts([locator.locate(sense.number, quotation) for sense, quotation in entry.quotations()])


def _without_conflicts(locations: Sequence[Location]) -> list[Location]:
    """Mark as doubtful those that give one use different senses. A wording prevails over a bare reference."""
    senses: dict[tuple[int | None, bool], set[str]] = {}
    for each in locations:
        senses.setdefault((each.use, bool(each.quotation.wording)), set()).add(each.sense)

    def is_disputed(location: Location) -> bool:
        claims = senses.get((location.use, True)) or senses[location.use, False]
        return location.use is not None and claims != {location.sense}

    return [replace(each, outcome=Outcome.DOUBTFUL, use=None) if is_disputed(each) else each for each in locations]


class _Locator:
    """Seeks quotations among one word's uses: at the cited place, then in the cited work, then in what may be it."""

    def __init__(self, corpus: Corpus, headword: str, uses: np.ndarray) -> None:
        self._corpus = corpus
        self._uses = uses
        self._documents = corpus.document_of(uses)
        self._in_greek = is_greek(headword)
        self._works = work_index(corpus)
        self._matcher = WordingMatcher(corpus, headword, uses)
        self._rows_in = cache(lambda documents: np.flatnonzero(np.isin(self._documents, documents)))
        self._citations_in = cache(self._citations)

    def locate(self, sense: str, quotation: Quotation) -> Location:
        """Return one quotation's location."""
        texts = self._works.cited_by(quotation, self._in_greek)
        words = self._matcher.words(quotation.wording)
        row = self._in_work(quotation, words, texts) if texts.work else Outcome.ABSENT
        if row in (Outcome.ABSENT, Outcome.NOT_FOUND):
            rows = self._rows_in(texts.possible)
            elsewhere = self._choose(words, rows, _MIN_EVIDENCE_IN_OTHER_WORK, _MIN_COVERAGE_IN_OTHER_WORK)
            if elsewhere is not Outcome.NOT_FOUND or not quotation.reference:
                row = elsewhere
        years = quotation.years or texts.years
        context = self._matcher.context_words(words)
        if isinstance(row, Outcome):
            return Location(sense, quotation, row, None, years, context)
        if "ap." not in quotation.work:  # a fragment keeps its own author's date
            years = self._corpus.documents[self._documents[row]].years or years
        return Location(sense, quotation, Outcome.LOCATED, int(self._uses[row]), years, context)

    def _in_work(self, quotation: Quotation, words: Sequence[QuotedWord], texts: CitedTexts) -> int | Outcome:
        rows = self._rows_in(texts.work)
        citations = self._citations_in(texts.work)
        place = self._place(quotation, citations, texts)
        if not place:
            return self._choose(words, rows, _MIN_EVIDENCE_IN_WORK)
        agreements = np.array([agreement(place, citation) for citation in citations])
        at_place = rows[agreements == Agreement.SAME]
        near_place = rows[agreements >= Agreement.NEAR]
        if not any(not word.is_headword and not word.is_optional for word in words):
            return self._by_reference(quotation, at_place, citations, texts)
        for candidates in (near_place, at_place):
            if not isinstance(row := self._choose(words, candidates, _MIN_EVIDENCE_AT_PLACE), Outcome):
                return row
        return row if row is Outcome.DOUBTFUL else self._choose(words, rows, _MIN_EVIDENCE_AT_OTHER_PLACE)

    def _place(self, quotation: Quotation, citations: Sequence[Place], texts: CitedTexts) -> Place:
        """Return a reference's place in the corpus's terms, or nothing if the corpus has no citations for it."""
        depth = max(map(len, citations), default=0)
        place = place_parts(quotation.place) if depth else ()
        # In “D. 18.25”, the 18 is the speech, which the TLG number has identified.
        names_speech = texts.is_exact and not quotation.work and self._works.has_several_works(quotation.tlg)
        return place[1:] if names_speech and len(place) > depth else place

    def _by_reference(
        self, quotation: Quotation, at_place: np.ndarray, citations: Sequence[Place], texts: CitedTexts
    ) -> int | Outcome:
        """Return the one use at a place, unless a use could well be there by chance under another numbering."""
        if not len(at_place):
            return Outcome.NOT_FOUND
        is_one_work = len({self._corpus.documents[number].title for number in texts.work}) == 1
        is_fragment = "fragm" in self._corpus.documents[self._documents[at_place[0]]].title.lower()
        if len(at_place) > 1 or not is_one_work or is_fragment or quotation.work.startswith("Fr"):
            return Outcome.DOUBTFUL
        return int(at_place[0])

    def _choose(
        self, words: Sequence[QuotedWord], rows: np.ndarray, min_evidence: float, min_coverage: float = _MIN_COVERAGE
    ) -> int | Outcome:
        """Return the row that matches a wording well enough, and clearly better than any other."""
        matches = self._matcher.best_matches(words, rows)
        if not matches:
            return Outcome.NOT_FOUND
        best = matches[0]
        if best.score - math.log(len(rows)) < min_evidence or best.coverage < min_coverage:
            return Outcome.NOT_FOUND
        rivals = [each for each in matches[1:] if best.score - each.score < _MIN_LEAD]
        if not all(self._matcher.is_same_passage(best.row, each.row) for each in rivals):
            return Outcome.DOUBTFUL
        return self._counted_copy([best, *rivals]).row

    def _counted_copy(self, copies: Sequence[Match]) -> Match:
        is_reprint = self._corpus.reprints.holds(self._uses[[each.row for each in copies]])
        return copies[int(np.argmin(is_reprint))]

    def _citations(self, documents: tuple[int, ...]) -> list[Place]:
        """Return the citation of each use in these documents."""
        uses = self._uses[self._rows_in(documents)].tolist()
        return [citation_parts(self._corpus.store.citation(use)) for use in uses]
