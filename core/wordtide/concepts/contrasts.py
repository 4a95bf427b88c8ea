"""Two groups of documents to compare: their members, the periods that are held fixed, and their sources."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordtide.corpus.corpus import ONLY_REPRINTS, Corpus
from wordtide.corpus.dates.years import LATEST_YEAR
from wordtide.corpus.partition import (
    BROAD,
    FINE,
    MEDIUM,
    YEARS,
    Partition,
    Where,
    describe_selection,
    partition,
    select,
)
from wordtide.corpus.periods import date_confound_warnings
from wordtide.errors import WordtideError
from wordtide.uses.groupings import BY_ORIGIN, DOCUMENT, NO_GROUP, Grouping, groupings
from wordtide.uses.sources import describe_source_grouping, detect_source_groupings, source_numbers
from wordtide.wording import plural

NO_PERIODS = "none"
_KINDS_OF_PERIODS = (FINE, MEDIUM, BROAD)
_MIN_KEPT_SHARE = 0.75
_PLENTY_OF_DOCUMENTS = 200
_MIN_SOURCES = 12
_MIN_PER_GROUP = 4
_MIN_SHARE_IN_ONE_GROUP = 0.97
"""A column decides the group if about this share of its values occur in only one group."""
_KIND_OF_TEXT = re.compile(r"\b(?:\w*genre|género|genere|gattung|textsorte|type|kind|category|form|subject|topic)s?\b")
"""Headings of columns that classify texts. Their values are what is compared, and are no sample of writers."""


@dataclass(frozen=True, eq=False)
class Contrast:
    """Two groups of documents, with the strata and the sources that a test of their difference needs."""

    names: tuple[str, str]
    strata: Partition
    """One period, unless time is held fixed."""
    group_of: np.ndarray
    """For each document: 0, 1, or −1 for neither."""
    source_of: np.ndarray
    """For each document, its source. Documents of one source are not independent, and are shuffled together."""
    source: str
    """The name of the grouping that gave the sources."""
    notes: list[str]

    @property
    def corpus(self) -> Corpus:
        return self.strata.corpus

    @cached_property
    def group_of_source(self) -> np.ndarray:
        """For each source, its group: 0 or 1."""
        groups = np.zeros(self.source_of.max() + 1, np.int64)
        groups[self.source_of[self.group_of >= 0]] = self.group_of[self.group_of >= 0]
        return groups

    @cached_property
    def each_source_has_one_period(self) -> bool:
        """Whether no source has documents in two strata."""
        is_compared = self.group_of >= 0
        pairs = np.unique([self.source_of[is_compared], self.strata.cell_of[is_compared]], axis=1)
        return bool(pairs.shape[1] == len(np.unique(pairs[0])))

    def describe(self) -> str:
        """Return a sentence on what is compared, and one on what a source is."""
        sizes = (
            f"{name} ({plural(int((self.group_of == group).sum()), 'document')})"
            for group, name in enumerate(self.names)
        )
        held = f", within each of {plural(len(self.strata.periods), 'period')}" if len(self.strata.periods) > 1 else ""
        return f"{' against '.join(sizes)}{held}. {describe_source_grouping(self.source)}"


def contrast(
    corpus: Corpus, where: Where, against: Where | None = None, periods: str | None = None, finest: str = FINE
) -> Contrast:
    """Return the documents `where` against others, or against all the rest, compared within each of some `periods`.

    By default the periods are the shortest, down to `finest`, that keep most texts in the comparison. NO_PERIODS pools
    all time.
    """
    if not where:
        raise WordtideError("Choose the documents of the part that is to be compared.")
    group_of = np.full(len(corpus.documents), -1 if against else 1)
    if against:
        group_of[select(corpus, against)] = 1
    first = select(corpus, where)
    notes = []
    if against and (shared := int((group_of[first] == 1).sum())):
        notes.append(f"{plural(shared, 'document')} would be in both parts, and count only in the first.")
    group_of[first] = 0
    if not (group_of == 1).any():
        raise WordtideError("The first part has all of the documents, so nothing is left to compare it with.")
    group_of[corpus.counted_tokens == 0] = -1
    if not ((group_of == 0).any() and (group_of == 1).any()):
        raise WordtideError(ONLY_REPRINTS)
    names = describe_selection(where, brief=True), describe_selection(against, brief=True) if against else "the rest"
    compares_times = YEARS in map(str.lower, [*where, *(against or {})]) and len(where) == 1
    if periods is None and not compares_times:
        periods = _periods_to_hold(corpus, group_of, finest)
    elif periods and periods.strip().lower() == NO_PERIODS:
        periods = None
    strata = partition(corpus, periods, spread=False)
    if periods:
        is_unmatched = _without_counterpart(strata, group_of)
        if is_unmatched.sum() == np.count_nonzero(group_of >= 0):
            raise WordtideError(
                "No period has texts of both parts, so time cannot be held fixed. Use longer periods, or none."
            )
        if is_unmatched.any():
            notes.append(
                "Left out, with no date or no text of the other part in their period: "
                f"{plural(int(is_unmatched.sum()), 'document')}."
            )
        group_of[is_unmatched] = -1
    elif not compares_times:
        members = {name: np.flatnonzero(group_of == group) for group, name in enumerate(names)}
        notes += date_confound_warnings(corpus, members)
    return Contrast(names, strata, group_of, *_sources(corpus, group_of), notes)


def _without_counterpart(strata: Partition, group_of: np.ndarray) -> np.ndarray:
    """Mark the documents of either group that have no date, or none of the other group in their period."""
    in_both = np.intersect1d(*(strata.cell_of[(group_of == group) & (strata.cell_of >= 0)] for group in (0, 1)))
    return (group_of >= 0) & ~np.isin(strata.cell_of, in_both)


def _periods_to_hold(corpus: Corpus, group_of: np.ndarray, finest: str) -> str | None:
    """Return the shortest periods that keep most of both groups, or else the longest that keep enough.

    None if most texts have no date, or if the one group ends before the other begins.
    """
    years = [corpus.sorting_years[group_of == group] for group in (0, 1)]
    dated = [each[each <= LATEST_YEAR] for each in years]
    if any(len(dated[group]) < _MIN_KEPT_SHARE * len(years[group]) for group in (0, 1)):
        return None
    if max(map(min, dated)) > min(map(max, dated)) or np.ptp(np.concatenate(dated)) == 0:
        return None
    sizes = np.bincount(group_of[group_of >= 0])
    for kind in _KINDS_OF_PERIODS[_KINDS_OF_PERIODS.index(finest) :]:
        is_kept = (group_of >= 0) & ~_without_counterpart(partition(corpus, kind, spread=False), group_of)
        kept_sizes = np.bincount(group_of[is_kept], minlength=2)
        if (kept_sizes >= np.minimum(_MIN_KEPT_SHARE * sizes, _PLENTY_OF_DOCUMENTS)).all():
            return kind
    return kind if kept_sizes.min() >= _MIN_PER_GROUP else None


def _sources(corpus: Corpus, group_of: np.ndarray) -> tuple[np.ndarray, str]:
    """Return each document's source, and the name of the grouping that gives the sources.

    They are those that a ranking would use, unless a broader column decides the group, as the country does where blocs
    are compared. A genre never serves as a source.
    """
    documents = np.flatnonzero(group_of >= 0)
    group = group_of[documents]
    detected = detect_source_groupings(corpus, documents, corpus.sorting_years[documents].clip(max=LATEST_YEAR))
    name = detected[0].name if detected else DOCUMENT

    def number_sources(by: Sequence[Grouping]) -> np.ndarray:
        """Return a number for each value and group, so that a country that changed blocs is a source in each."""
        return np.unique(source_numbers(by, documents) * 2 + group, return_inverse=True)[1]

    broadest = number_sources(detected)
    for grouping in groupings(corpus).values():
        value = grouping.of_document[documents]
        is_named = value != NO_GROUP
        sources = number_sources([grouping])
        if (
            grouping.name not in BY_ORIGIN
            and not _KIND_OF_TEXT.search(grouping.name.lower().replace("_", " "))
            and is_named.mean() > 0.5
            and len(np.unique(value[is_named])) >= _MIN_SHARE_IN_ONE_GROUP * len(np.unique(sources[is_named]))
            and _MIN_SOURCES <= sources.max() + 1 <= broadest.max()
            and min(len(np.unique(sources[group == each])) for each in (0, 1)) >= _MIN_PER_GROUP
        ):
            broadest = sources
            name = grouping.name
    source_of = np.full(len(group_of), -1)
    source_of[documents] = broadest
    return source_of, name
