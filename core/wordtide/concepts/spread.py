"""Who took up a word, and when: each group's first use, and how many of those speaking had used it by each period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.derived_columns.alternative_names import naming_notes
from wordtide.corpus.partition import FINE, Partition, Where, document_groups, partition, select
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.passage import date_label
from wordtide.errors import WordtideError
from wordtide.stats.confidence_intervals import wilson_interval
from wordtide.stats.first_events import first_events
from wordtide.table import Row, Table
from wordtide.wording import join_and, join_few, plural

COLUMNS = ("group", "year", "document", "citation", "count")
_MORE_COLUMNS = ("rank", "date", "use", "quotation", "tokens_before", "tokens")
_MODEL_COLUMNS = ("expected_year", "expected_date", "earliness")
_UPTAKE_COLUMNS = ("period", "year", "speaking", "taken_up", "using", "share", "low", "high")


class GroupUse(NamedTuple):
    """One group's use of a query."""

    name: str
    first_row: int
    """The row of its first use among the hits; −1 if it has none."""
    date: YearRange | None
    """The date of its first use."""
    uses: int
    tokens: int
    tokens_before: int
    """The size of its texts of earlier dates than its first use; of all, if it has none."""
    expected: YearRange | None
    """The median date of first use for texts of its sizes and dates, at the rate of all groups."""
    earliness: float
    """As in `FirstEvents`."""


@dataclass(frozen=True, eq=False)
class Uptake:
    """The groups' texts and uses in each period. The arrays are groups × periods."""

    partition: Partition
    tokens: np.ndarray
    uses: np.ndarray
    has_begun: np.ndarray
    """Whether the group's first use is no later than the period."""

    def table(self) -> Table:
        """Return, for each period, how many groups speak in it, and how many of those have taken the query up."""
        is_speaking = self.tokens > 0
        counts = (each.sum(axis=0).tolist() for each in (is_speaking, is_speaking & self.has_begun, self.uses > 0))
        rows = []
        for period, speaking, taken_up, using in zip(self.partition.periods, *counts, strict=True):
            if speaking:
                share = taken_up / speaking
                interval = map(float, wilson_interval(share, speaking))
                rows.append((period.name, period.year, speaking, taken_up, using, share, *interval))
        return Table(_UPTAKE_COLUMNS, rows)


@dataclass(frozen=True, eq=False)
class Spread:
    """The first uses of a query by the groups of a column. A text that is dated by a range goes by its middle year."""

    corpus: Corpus
    hits: Hits
    """The uses outside reprints."""
    by: str
    where: Where
    groups: Sequence[GroupUse]
    """Earliest first, then by name. Those that never use it come last."""
    group_of: np.ndarray
    """Each document's index in `groups`; −1 if it is not selected, or has no group, no date or no text of its own."""
    document_uses: np.ndarray
    notes: Sequence[str]

    @cached_property
    def adopters(self) -> list[GroupUse]:
        """The groups that use it."""
        return [each for each in self.groups if each.date]

    def table(self, citation_pattern: str = "", with_all: bool = False) -> Table:
        """Return each group's first use, the earliest first. Groups of one year share a rank."""
        rows: list[Row] = []
        ranks: dict[int, int] = {}
        for place, group in enumerate(self.groups if with_all else self.adopters, 1):
            expected = (group.expected.midpoint, date_label(group.expected)) if group.expected else (None, None)
            sizes = group.tokens_before, group.tokens, *expected, group.earliness
            if group.date is None:
                rows.append((group.name, None, None, None, 0, None, None, None, None, *sizes))
                continue
            use = int(self.hits.starts[group.first_row])
            quoted = quote(self.corpus, use, int(self.hits.lengths[group.first_row]), citation_pattern)
            citation = quoted.source if citation_pattern else quoted.citation
            year = group.date.midpoint
            first_use = ranks.setdefault(year, place), date_label(group.date), use, quoted.text
            rows.append((group.name, year, quoted.document, citation, group.uses, *first_use, *sizes))
        return Table((*COLUMNS, *_MORE_COLUMNS, *_MODEL_COLUMNS), rows)

    def summary(self) -> str:
        """Return the answer in a sentence or two: who was first, and how many followed."""
        if not self.adopters:
            return f"It does not occur in any dated text that has a value for {self.by}."
        dates = {each.name: each.date for each in self.adopters if each.date}
        earliest = min(dates.values(), key=lambda date: date.midpoint)
        tied = [name for name, date in dates.items() if date.midpoint == earliest.midpoint]
        close = [name for name, date in dates.items() if name not in tied and date.overlaps(earliest)]
        sentences = [f"First used here by {_names(tied)} ({date_label(earliest)}{', a tie' if tied[1:] else ''})."]
        if close:
            sentences.append(f"The dates overlap, so {_names(close)} may have been as early.")
        if earliest.midpoint == self.corpus.sorting_years[self.group_of >= 0].min():
            sentences.append("No text here is earlier, so it may be older.")
        return " ".join([*sentences, f"In all, {len(self.adopters):,} of {len(self.groups):,} use it."])

    def uptake(self, periods: str | None = None) -> Uptake:
        """Return the groups' texts and uses in some periods: by default, single years where the dates allow."""
        in_time = partition(self.corpus, periods or FINE, None, self.where, spread=False)
        if not in_time.is_dated:
            raise WordtideError("Choose periods of time, to see how many had taken it up in each.")
        documents = np.flatnonzero((self.group_of >= 0) & (in_time.cell_of >= 0))
        cells = self.group_of[documents], in_time.cell_of[documents]
        tokens, uses = np.zeros((2, len(self.groups), len(in_time.periods)), int)
        np.add.at(tokens, cells, self.corpus.counted_tokens[documents])
        np.add.at(uses, cells, self.document_uses[documents])
        first_years = np.array([each.date.midpoint if each.date else np.inf for each in self.groups])
        last_years = np.array([period.years.last for period in in_time.periods if period.years])
        return Uptake(in_time, tokens, uses, first_years[:, None] <= last_years)


def _names(names: Sequence[str]) -> str:
    return join_and(names) if len(names) <= 5 else join_few(names, 4)


def spread(corpus: Corpus, hits: Hits, by: str, where: Where | None = None) -> Spread:
    """Return the first use of some hits by each value of the column `by`, among the selected documents."""
    by = corpus.column(by)
    names, group_of = document_groups(corpus, by, where)
    counted = hits.counted(corpus)
    first_rows, end_rows = counted.starts.searchsorted(corpus.token_ranges).T
    document_uses = end_rows - first_rows
    is_dated = np.array([each.years is not None for each in corpus.documents])
    documents = np.flatnonzero((group_of >= 0) & is_dated & (corpus.counted_tokens > 0))
    if not len(documents):
        raise WordtideError(f"No document has both a date and a value for {by}, so there is no first use to find.")
    present, group = np.unique(group_of[documents], return_inverse=True)
    years = corpus.sorting_years[documents].astype(float)
    sizes = corpus.counted_tokens[documents]
    uses = document_uses[documents]
    expected_years, earliness = first_events(group, years, sizes, uses > 0)

    groups = []
    in_time = np.lexsort((years, group))
    for number, rows in enumerate(np.split(in_time, np.bincount(group).cumsum()[:-1])):
        first = next(iter(rows[uses[rows] > 0]), None)
        earlier = rows if first is None else rows[years[rows] < years[first]]
        expected = next(iter(rows[years[rows] == expected_years[number]]), None)
        groups.append(
            GroupUse(
                name=names[present[number]],
                first_row=-1 if first is None else int(first_rows[documents[first]]),
                date=None if first is None else corpus.documents[documents[first]].years,
                uses=int(uses[rows].sum()),
                tokens=int(sizes[rows].sum()),
                tokens_before=int(sizes[earlier].sum()),
                expected=None if expected is None else corpus.documents[documents[expected]].years,
                earliness=round(float(earliness[number]), 4),
            )
        )
    order = np.argsort([each.date.midpoint if each.date else np.inf for each in groups], kind="stable")
    place_of = np.full(len(corpus.documents), -1)
    place_of[documents] = np.argsort(order)[group]
    notes = [*_left_out_notes(corpus, hits, by, where, place_of), *naming_notes(corpus, by)]
    return Spread(corpus, counted, by, where or {}, [groups[each] for each in order], place_of, document_uses, notes)


def _left_out_notes(corpus: Corpus, hits: Hits, by: str, where: Where | None, group_of: np.ndarray) -> Iterator[str]:
    """Yield a sentence on the uses that count for no group, and one more if such a use is the earliest."""
    hits = hits[np.isin(corpus.document_of(hits.starts), select(corpus, where))]
    counted = corpus.document_of(hits.counted(corpus).starts)
    left_out = counted[group_of[counted] < 0]
    ungrouped = [number for number in left_out.tolist() if corpus.documents[number].years]
    counts = {
        "in reprints": len(hits) - len(counted),
        "with no date": len(left_out) - len(ungrouped),
        f"with no {by}": len(ungrouped),
    }
    if parts := [f"{plural(count, 'use')} {reason}" for reason, count in counts.items() if count]:
        yield f"Left out: {join_and(parts)}."
    years = corpus.sorting_years
    if ungrouped and years[ungrouped].min() == years[counted].min():
        document = corpus.documents[min(ungrouped, key=lambda number: years[number])]
        yield f"One of the very earliest is in {document.label} ({date_label(document.years)}), which has no {by}."
