"""Two parts of a corpus to compare: their documents, the periods that are held fixed, and their sources."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordtide.corpus.corpus import ONLY_REPRINTS, Corpus
from wordtide.corpus.dates.years import LATEST_YEAR
from wordtide.corpus.partition import BROAD, FINE, MEDIUM, YEARS, Partition, Where, in_words, partition, select
from wordtide.corpus.periods import dates_apart
from wordtide.errors import WordtideError, counted
from wordtide.uses.groupings import BY_ORIGIN, DOCUMENT, NONE, groupings
from wordtide.uses.sources import first_groups, found_sources, what_a_source_is

NO_PERIODS = "none"
_KINDS_OF_PERIODS = (FINE, MEDIUM, BROAD)
_MOST = 0.75
_PLENTY_OF_DOCUMENTS = 200
_FEWEST_SOURCES = 12
_FEWEST_ON_A_SIDE = 4
_NEARLY_ALL = 0.97


@dataclass(frozen=True, eq=False)
class Contrast:
    names: tuple[str, str]
    strata: Partition
    """One period, unless time is held fixed."""
    side_of: np.ndarray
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
    def side_of_source(self) -> np.ndarray:
        sides = np.zeros(self.source_of.max() + 1, np.int64)
        sides[self.source_of[self.side_of >= 0]] = self.side_of[self.side_of >= 0]
        return sides

    @cached_property
    def sources_keep_to_a_period(self) -> bool:
        chosen = self.side_of >= 0
        pairs = np.unique([self.source_of[chosen], self.strata.cell_of[chosen]], axis=1)
        return bool(pairs.shape[1] == len(np.unique(pairs[0])))

    def describe(self) -> str:
        sizes = (
            f"{name} ({counted(int((self.side_of == side).sum()), 'document')})" for side, name in enumerate(self.names)
        )
        held = f", within each of {counted(len(self.strata.periods), 'period')}" if len(self.strata.periods) > 1 else ""
        return f"{' against '.join(sizes)}{held}. {what_a_source_is(self.source)}"


def contrast(
    corpus: Corpus, where: Where, against: Where | None = None, periods: str | None = None, finest: str = FINE
) -> Contrast:
    """Without `against`, the other part is all the rest. Like is compared with like in each of some `periods`.

    By default they are as short as leaves most texts in the comparison, down to `finest`. NO_PERIODS pools all time.
    """
    if not where:
        raise WordtideError("Choose the documents of the part that is to be compared.")
    side_of = np.full(len(corpus.documents), 1 if not against else -1)
    side_of[select(corpus, against) if against else []] = 1
    first, notes = select(corpus, where), []
    if against and (shared := int((side_of[first] == 1).sum())):
        notes.append(f"{counted(shared, 'document')} would be in both parts, and count only in the first.")
    side_of[first] = 0
    if not (side_of == 1).any():
        raise WordtideError("The first part has all of the documents, so nothing is left to compare it with.")
    side_of[corpus.counted_tokens == 0] = -1
    if not ((side_of == 0).any() and (side_of == 1).any()):
        raise WordtideError(ONLY_REPRINTS)
    names = in_words(where, brief=True), in_words(against, brief=True) if against else "the rest"
    compares_times = YEARS in map(str.lower, [*where, *(against or {})]) and len(where) == 1
    if periods is None and not compares_times:
        periods = _periods_to_hold(corpus, side_of, finest)
    elif periods and periods.strip().lower() == NO_PERIODS:
        periods = None
    strata = partition(corpus, periods, spread=False)
    if periods:
        alone = _without_counterpart(strata, side_of)
        if alone.sum() == np.count_nonzero(side_of >= 0):
            raise WordtideError(
                "No period has texts of both parts, so time cannot be held fixed. Use longer periods, or none."
            )
        if alone.any():
            notes.append(
                "Left out, with no date or no text of the other part in their period: "
                f"{counted(int(alone.sum()), 'document')}."
            )
        side_of[alone] = -1
    elif not compares_times:
        notes += dates_apart(corpus, {name: np.flatnonzero(side_of == side) for side, name in enumerate(names)})
    return Contrast(names, strata, side_of, *_sources(corpus, side_of), notes)


def _without_counterpart(strata: Partition, side_of: np.ndarray) -> np.ndarray:
    """Marks the documents of either part that have no date, or no text of the other part in their period."""
    in_both = np.intersect1d(*(strata.cell_of[(side_of == side) & (strata.cell_of >= 0)] for side in (0, 1)))
    return np.asarray((side_of >= 0) & ~np.isin(strata.cell_of, in_both))


def _periods_to_hold(corpus: Corpus, side_of: np.ndarray, finest: str) -> str | None:
    """The shortest periods that keep most of both parts, or else the longest that keep enough of each.

    None if most texts have no date, or if the one part ends before the other begins.
    """
    years = [corpus.sorting_years[side_of == side] for side in (0, 1)]
    dated = [each[each <= LATEST_YEAR] for each in years]
    if any(len(own) < _MOST * len(every) for own, every in zip(dated, years, strict=True)):
        return None
    if max(map(min, dated)) > min(map(max, dated)) or np.ptp(np.concatenate(dated)) == 0:
        return None
    sizes = np.bincount(side_of[side_of >= 0])
    for kind in _KINDS_OF_PERIODS[_KINDS_OF_PERIODS.index(finest) :]:
        is_kept = (side_of >= 0) & ~_without_counterpart(partition(corpus, kind, spread=False), side_of)
        kept = np.bincount(side_of[is_kept], minlength=2)
        if (kept >= np.minimum(_MOST * sizes, _PLENTY_OF_DOCUMENTS)).all():
            return kind
    return kind if kept.min() >= _FEWEST_ON_A_SIDE else None


def _sources(corpus: Corpus, side_of: np.ndarray) -> tuple[np.ndarray, str]:
    """Each document's source, and their name.

    They are those of a ranking of the two parts, unless a broader column decides the side, as the country does where
    blocs are compared.
    """
    chosen = np.flatnonzero(side_of >= 0)
    side = side_of[chosen]
    found = found_sources(corpus, chosen, corpus.sorting_years[chosen].clip(max=LATEST_YEAR))
    name = found[0].name if found else DOCUMENT
    best = np.unique(first_groups(found, chosen) * 2 + side, return_inverse=True)[1]
    for grouping in groupings(corpus).values():
        group = grouping.of_document[chosen]
        is_named = group != NONE
        # A country that changed sides is a source on each.
        sources = np.unique(first_groups([grouping], chosen) * 2 + side, return_inverse=True)[1]
        if (
            grouping.name not in BY_ORIGIN
            and is_named.mean() > 0.5
            and len(np.unique(group[is_named])) >= _NEARLY_ALL * len(np.unique(sources[is_named]))
            and _FEWEST_SOURCES <= sources.max() + 1 <= best.max()
            and min(len(np.unique(sources[side == each])) for each in (0, 1)) >= _FEWEST_ON_A_SIDE
        ):
            best, name = sources, grouping.name
    source_of = np.full(len(side_of), -1)
    source_of[chosen] = best
    return source_of, name
