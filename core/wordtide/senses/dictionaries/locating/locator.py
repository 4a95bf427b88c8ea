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
from wordtide.senses.dictionaries.folding import is_greek
from wordtide.senses.dictionaries.locating.places import Agreement, Place, agreement, citation_parts, place_parts
from wordtide.senses.dictionaries.locating.wording import Match, QuotedWord, WordingMatcher
from wordtide.senses.dictionaries.locating.works import CitedTexts, work_index

# A use is accepted if its score, less the logarithm of the number of uses searched, reaches so many nats.
_MIN_EVIDENCE_AT_PLACE = 1.0
_MIN_EVIDENCE_IN_WORK = 3.0
_MIN_EVIDENCE_AT_OTHER_PLACE = 7.0
_MIN_EVIDENCE_IN_OTHER_WORK = 16.0
_MIN_LEAD = 2.5
_MIN_COVERAGE = 0.3
_MIN_COVERAGE_IN_OTHER_WORK = 0.65
_MAX_CHANCE_AT_PLACE = 0.25
_MAX_CHANCE_NEAR_PLACE = 0.02
_PLACES_IN_A_LARGER_ONE = 10


class Outcome(StrEnum):
    """What came of seeking a quotation. The values are fit to be shown."""

    LOCATED = "located"
    OTHER_WORD = "under another lemma"
    """The passage was found, but the corpus counts its headword as another word, so it is not one of the uses."""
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
    token: int | None = None
    """The headword's token in the passage. It is `use`, but is also known if the corpus has another lemma there."""
    has_wrong_lemma: bool = False
    """Whether that other lemma is a mistake, since the quotation has a form of the headword there."""


def locate_quotations(corpus: Corpus, entry: Entry, uses: Hits) -> list[Location]:
    """Return a location for each of an entry's quotations, in their order. No use is given to two senses."""
    locator = _Locator(corpus, entry.headword, uses.starts)
    quoted = [(sense.number, each, locator.matcher.words(each.wording)) for sense, each in entry.quotations()]
    locations = [locator.locate(*each) for each in quoted]
    look_alikes = locator.matcher.look_alikes([word for *_, words in quoted for word in words])
    second_locator = _Locator(corpus, entry.headword, look_alikes)
    candidates = np.union1d(look_alikes, np.array([each.use for each in locations if each.use is not None], np.int64))
    neighbours = WordingMatcher(corpus, entry.headword, candidates)
    for number, (sense, quotation, words) in enumerate(quoted):
        found = locations[number]
        token = None
        if found.use is not None:
            token = neighbours.better_neighbour(words, found.use, _MIN_LEAD)
        elif found.outcome is Outcome.NOT_FOUND and words:
            found = second_locator.locate(sense, quotation, words, by_wording_only=True)
            token = found.use
        if token is not None and token in look_alikes:
            is_wrong = locator.matcher.proves_headword(words, token)
            found = replace(found, outcome=Outcome.OTHER_WORD, use=None, token=token, has_wrong_lemma=is_wrong)
            locations[number] = found
    return _without_conflicts(locations)


def _without_conflicts(locations: Sequence[Location]) -> list[Location]:
    """Mark as doubtful those that give one use different senses. A wording prevails over a bare reference."""
    senses: dict[tuple[int | None, bool], set[str]] = {}
    for each in locations:
        senses.setdefault((each.use, bool(each.quotation.wording)), set()).add(each.sense)

    def is_disputed(location: Location) -> bool:
        claims = senses.get((location.use, True)) or senses[location.use, False]
        return location.use is not None and claims != {location.sense}

    return [
        replace(each, outcome=Outcome.DOUBTFUL, use=None, token=None) if is_disputed(each) else each
        for each in locations
    ]


class _Locator:
    """Seeks quotations among one word's uses: at the cited place, then in the cited work, then in what may be it."""

    def __init__(self, corpus: Corpus, headword: str, uses: np.ndarray) -> None:
        self._corpus = corpus
        self._uses = uses
        self._documents = corpus.document_of(uses)
        self._in_greek = is_greek(headword)
        self._works = work_index(corpus)
        self.matcher = WordingMatcher(corpus, headword, uses)
        self._rows_in = cache(lambda documents: np.flatnonzero(np.isin(self._documents, documents)))
        self._citations_in = cache(self._citations)

    def locate(
        self, sense: str, quotation: Quotation, words: Sequence[QuotedWord], by_wording_only: bool = False
    ) -> Location:
        """Return one quotation's location."""
        texts = self._works.cited_by(quotation, self._in_greek)
        row = self._in_work(quotation, words, texts, by_wording_only) if texts.work else Outcome.ABSENT
        if row in (Outcome.ABSENT, Outcome.NOT_FOUND):
            rows = self._rows_in(texts.possible)
            elsewhere = self._choose(words, rows, _MIN_EVIDENCE_IN_OTHER_WORK, _MIN_COVERAGE_IN_OTHER_WORK)
            if elsewhere is not Outcome.NOT_FOUND or not quotation.reference:
                row = elsewhere
        years = quotation.years or texts.years
        context = self.matcher.context_words(words)
        if isinstance(row, Outcome):
            return Location(sense, quotation, row, None, years, context)
        if "ap." not in quotation.work.split():  # a fragment keeps its own author's date
            years = self._corpus.documents[self._documents[row]].years or years
        use = int(self._uses[row])
        return Location(sense, quotation, Outcome.LOCATED, use, years, context, use)

    def _in_work(
        self, quotation: Quotation, words: Sequence[QuotedWord], texts: CitedTexts, by_wording_only: bool
    ) -> int | Outcome:
        rows = self._rows_in(texts.work)
        citations = self._citations_in(texts.work)
        place = self._place(quotation, citations, texts)
        if not place:
            return self._choose(words, rows, _MIN_EVIDENCE_IN_WORK)
        agreements = np.array([agreement(place, citation) for citation in citations])
        at_place = rows[agreements == Agreement.SAME]
        near_place = rows[agreements >= Agreement.NEAR]
        attempts = (
            (near_place, _MIN_EVIDENCE_AT_PLACE),
            (at_place, _MIN_EVIDENCE_AT_PLACE),
            (rows, _MIN_EVIDENCE_AT_OTHER_PLACE),
        )
        for candidates, min_evidence in attempts:
            if not isinstance(row := self._choose(words, candidates, min_evidence), Outcome):
                return row
        if by_wording_only or not len(near_place):
            return row
        return self._by_reference(at_place, near_place, texts, len(place) < max(map(len, citations)))

    def _by_reference(
        self, at_place: np.ndarray, near_place: np.ndarray, texts: CitedTexts, is_coarse: bool
    ) -> int | Outcome:
        """Return the only use at or near a place, if a use would hardly be there by chance.

        A place `is_coarse` if it names a chapter, and the corpus counts sections.
        """
        chance = len(self._rows_in(texts.work)) / self._count_places(texts.work)
        if is_coarse:
            chance *= _PLACES_IN_A_LARGER_ONE
        if len(at_place):
            is_certain = len(at_place) == 1 and chance <= _MAX_CHANCE_AT_PLACE
        else:  # the cited use may stand at the place after all, with another lemma
            is_alone = len(near_place) == 1 and not self.matcher.has_look_alike_nearby(int(near_place[0]))
            is_certain = is_alone and chance <= _MAX_CHANCE_NEAR_PLACE
        if not (is_certain and self._is_one_work(texts)):
            return Outcome.DOUBTFUL
        return int(at_place[0] if len(at_place) else near_place[0])

    def _place(self, quotation: Quotation, citations: Sequence[Place], texts: CitedTexts) -> Place:
        """Return a reference's place in the corpus's terms, or nothing if the two number the work differently."""
        place = place_parts(quotation.place)
        depth = max(map(len, citations), default=0)
        titles = (self._corpus.documents[number].title for number in texts.work)
        is_fragment = quotation.work.startswith("Fr") or all("fragm" in title.lower() for title in titles)
        has_pages = any(part.isalpha() for citation in citations for part in citation)  # Stephanus's or Bekker's
        if not depth or is_fragment or (any(map(str.isalpha, place)) and not has_pages):
            return ()
        # In “D. 18.25”, the 18 is the speech.
        is_one_of_several = (
            self._works.has_several_works(quotation.tlg) if texts.is_exact else not self._is_one_work(texts)
        )
        return place[1:] if is_one_of_several and not quotation.work and len(place) > depth else place

    def _is_one_work(self, texts: CitedTexts) -> bool:
        return texts.is_exact or len({self._corpus.documents[number].title for number in texts.work}) == 1

    def _count_places(self, documents: Sequence[int]) -> int:
        """Return the number of lines or sections that these documents have."""
        edges = self._corpus.store.layer("citation_token").searchsorted(self._corpus.token_ranges[list(documents)])
        return max(int(np.diff(edges).sum()), 1)

    def _choose(
        self, words: Sequence[QuotedWord], rows: np.ndarray, min_evidence: float, min_coverage: float = _MIN_COVERAGE
    ) -> int | Outcome:
        """Return the row that matches a wording well enough, and clearly better than any other."""
        matches = self.matcher.best_matches(words, rows)
        if not matches:
            return Outcome.NOT_FOUND
        best = matches[0]
        if best.score - math.log(len(rows)) < min_evidence or best.coverage < min_coverage:
            return Outcome.NOT_FOUND
        rivals = [each for each in matches[1:] if best.score - each.score < _MIN_LEAD]
        if not all(self.matcher.is_same_passage(best.row, each.row, words) for each in rivals):
            return Outcome.DOUBTFUL
        return self._counted_copy([best, *rivals]).row

    def _counted_copy(self, copies: Sequence[Match]) -> Match:
        is_reprint = self._corpus.reprints.holds(self._uses[[each.row for each in copies]])
        return copies[int(np.argmin(is_reprint))]

    def _citations(self, documents: tuple[int, ...]) -> list[Place]:
        """Return the citation of each use in these documents."""
        uses = self._uses[self._rows_in(documents)].tolist()
        return [citation_parts(self._corpus.store.citation(use)) for use in uses]
