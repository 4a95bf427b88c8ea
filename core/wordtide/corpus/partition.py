"""Documents divided by period and by group at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.parsing import parse_date
from wordtide.corpus.dates.years import YearRange, from_astronomical, to_astronomical, year_label
from wordtide.corpus.periods import (
    MAX_GROUPS,
    MIDPOINT,
    SKIPPED,
    SPREAD,
    SPREAD_OUT,
    Period,
    date_confound_warnings,
    divide,
    group_by_column,
    suggested_period_count,
)
from wordtide.corpus.store.documents import metadata_columns, span_of
from wordtide.errors import WordtideError
from wordtide.table import Row
from wordtide.wording import join_few

Where = Mapping[str, str | Sequence[str]]
CELL_COLUMNS = ("group", "period", "year")
FINE = "fine"
MEDIUM = "medium"
BROAD = "broad"
"""Specs for automatic periods: single years where the dates allow, about a dozen round periods, or a few."""
NAMED = "named"
"""The spec that stands for the corpus's own periods, which the project knows."""
_MIN_PERIODS = 4
_STEP_YEARS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500)
_MAX_PERIODS_OF_KIND = {FINE: 250, MEDIUM: 16, BROAD: 6}
YEARS = "years"
"""A pseudo-column in a selection, whose values are dates or ranges such as 1946..1960."""


@dataclass(frozen=True, eq=False)
class Partition:
    """The documents' weights in cells. A cell is one group in one period, and they are numbered group by group.

    A document that is dated by a range of years counts in each period by the share of its years that lie there.
    """

    corpus: Corpus
    spec: str | None
    """The periods as they were specified, such as “every:10”."""
    periods: list[Period]
    groups: list[str]
    """The groups' names: a single empty one, unless the documents are split by a column."""
    by: str
    where: Where
    weights: Any
    """A CSR matrix, cells × documents: how much of each document counts in each cell."""
    notes: list[str]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.groups), len(self.periods)

    @property
    def size(self) -> int:
        return len(self.groups) * len(self.periods)

    @property
    def is_dated(self) -> bool:
        return self.periods[0].years is not None

    @cached_property
    def is_spread(self) -> bool:
        """Whether any document counts in a cell only in part."""
        return bool((self.weights.data < 1).any())

    @cached_property
    def cell_of(self) -> np.ndarray:
        """For each document, the cell in which most of it counts; −1 if it is in none."""
        entries = self.weights.tocoo()
        order = np.argsort(entries.data, kind="stable")
        cells = np.full(len(self.corpus.documents), -1)
        cells[entries.col[order]] = entries.row[order]
        return cells

    @cached_property
    def selected_documents(self) -> np.ndarray:
        """The numbers of the documents that are in any cell."""
        return np.flatnonzero(self.cell_of >= 0)

    @property
    def document_tokens(self) -> np.ndarray:
        """The size of every document in the corpus, with stop words and without uncounted reprints."""
        return self.corpus.counted_tokens

    def total(self, by_document: np.ndarray) -> np.ndarray:
        """Return for each cell, the sum of its documents' values, each times its weight there."""
        return np.asarray(self.weights @ by_document)

    def count(self, tokens: np.ndarray) -> np.ndarray:
        """Return how many of these tokens count in each cell. Those in uncounted reprints do not."""
        documents = self.corpus.document_of(tokens[~self.corpus.uncounted.holds(tokens)])
        return self.total(np.bincount(documents[documents >= 0], minlength=len(self.corpus.documents)))

    def cells(self) -> Iterator[tuple[int, Row]]:
        """Yield the cells that have any text, each with its values for CELL_COLUMNS."""
        for cell in np.flatnonzero(np.diff(self.weights.indptr)).tolist():
            group, period = divmod(cell, len(self.periods))
            yield cell, (self.groups[group], self.periods[period].name, self.periods[period].year)

    def name(self, cell: int) -> str:
        """Return a cell's group and period, as a label."""
        group, period = divmod(cell, len(self.periods))
        return ", ".join(filter(None, (self.groups[group], self.periods[period].name)))

    def documents(self, cell: int) -> np.ndarray:
        """Return all documents that may lie in a cell, in ascending order."""
        return np.asarray(self.weights.indices[self.weights.indptr[cell] : self.weights.indptr[cell + 1]])


def describe_selection(where: Where, brief: bool = False) -> str:
    """Return a selection as text for a title or a methods paragraph. In brief, it has only the values."""
    listed = {
        column: join_few(map(str, wanted), 3 if brief else 30) if isinstance(wanted, list | tuple) else str(wanted)
        for column, wanted in where.items()
    }
    return "; ".join(listed.values() if brief else (f"{column}: {values}" for column, values in listed.items()))


def select(corpus: Corpus, where: Where | None) -> list[int]:
    """Return the numbers of the selected documents. One lies in a range of years if its middle year does."""
    where = where or {}
    has_years_column = any(column.lower() == YEARS for column in metadata_columns(corpus.documents[:1]))
    year_keys = [column for column in where if column.lower() == YEARS and not has_years_column]
    selected = np.array(corpus.select({column: values for column, values in where.items() if column not in year_keys}))
    for dates in (where[key] for key in year_keys):
        years = corpus.sorting_years[selected]
        ranges = [parse_date(str(each)) for each in (dates if isinstance(dates, list | tuple) else [dates])]
        selected = selected[np.any([(years >= first) & (years <= last) for first, last in ranges], axis=0)]
        if not len(selected):
            raise WordtideError(f"No document that was chosen is dated {join_few(map(str, ranges))}.")
    return list(selected.tolist())


def partition(
    corpus: Corpus,
    periods: str | None = None,
    by: str | None = None,
    where: Where | None = None,
    *,
    spread: bool = True,
) -> Partition:
    """Divide the selected documents into cells. Without `spread`, each lies whole in the period of its middle year."""
    selected = select(corpus, where)
    spec = _periods_of_kind(corpus, selected, periods) if periods in (FINE, MEDIUM, BROAD) else periods
    period_list, notes = divide(corpus, selected, spec, SPREAD if spread else MIDPOINT)
    notes = [note for note in notes if not note.startswith((SKIPPED, SPREAD_OUT))]  # a plot shows these itself
    groups, group_notes = divide(corpus, selected, f"by:{by}" if by else None, max_groups=MAX_GROUPS)
    weights = _weights(corpus, period_list, groups, spread)
    if not weights.nnz:
        raise WordtideError("No document has both a place in these periods and a value in that column.")
    names = [group.name if by else "" for group in groups]
    if len(period_list) == 1:
        group_notes += date_confound_warnings(corpus, {group.name: group.documents for group in groups})
    column = corpus.column(by) if by else ""
    return Partition(corpus, periods, period_list, names, column, dict(where or {}), weights, notes + group_notes)


def partition_by_periods(corpus: Corpus, periods: Sequence[Period], where: Where) -> Partition:
    """Return the partition whose cells are these periods, of documents that `where` has already selected."""
    everything = Period("", None, list(range(len(corpus.documents))), 0)
    weights = _weights(corpus, periods, [everything], spread=False)
    return Partition(corpus, None, list(periods), [""], "", dict(where), weights, [])


def _weights(corpus: Corpus, periods: Sequence[Period], groups: Sequence[Period], spread: bool) -> Any:
    from scipy.sparse import csr_array

    group_of = np.full(len(corpus.documents), -1)
    for number, group in enumerate(groups):
        group_of[group.documents] = number
    documents = np.concatenate([period.documents for period in periods])
    period_of = np.repeat(np.arange(len(periods)), [len(period.documents) for period in periods])
    shares = np.concatenate([_shares(corpus, each) if spread else np.ones(len(each.documents)) for each in periods])
    cells = group_of[documents] * len(periods) + period_of
    kept = cells >= 0
    shape = len(groups) * len(periods), len(corpus.documents)
    return csr_array((shares[kept], (cells[kept], documents[kept])), shape=shape)


def _shares(corpus: Corpus, period: Period) -> list[float]:
    """Return for each of a period's documents, the share of its years that lie in the period."""
    dates = [corpus.documents[number].years for number in period.documents]
    share_of = {date: date.share_in(period.years) if date and period.years else 1.0 for date in set(dates)}
    return [share_of[date] for date in dates]


def beside_the_rest(whole: Partition, where: Where) -> Partition:
    """Return a partition with each of its groups divided in two: the selected documents, and all others."""
    from scipy.sparse import csr_array, vstack

    corpus = whole.corpus
    is_selected = np.isin(np.arange(len(corpus.documents)), select(corpus, where))
    sides = {describe_selection(where, brief=True): is_selected, "the rest": ~is_selected}
    weights = vstack([csr_array(whole.weights.multiply(mask)) for mask in sides.values()], format="csr")
    weights.eliminate_zeros()
    weights.sort_indices()
    groups = [", ".join(filter(None, (side, group))) for side in sides for group in whole.groups]
    members = {side: np.flatnonzero(mask) for side, mask in sides.items()}
    warnings = date_confound_warnings(corpus, members) if len(whole.periods) == 1 else []
    return replace(whole, groups=groups, weights=weights, notes=whole.notes + warnings)


def document_groups(corpus: Corpus, by: str | None, where: Where | None) -> tuple[list[str], np.ndarray]:
    """Return a column's values, and each document's index among them or −1. Documents that are reprints are kept."""
    selected = select(corpus, where)
    group_of = np.full(len(corpus.documents), -1)
    if not by:
        group_of[selected] = 0
        return [""], group_of
    groups = group_by_column({number: corpus.documents[number] for number in selected}, corpus.column(by)).periods
    for number, group in enumerate(groups):
        group_of[group.documents] = number
    return [group.name for group in groups], group_of


def default_period_spec(corpus: Corpus, selected: Sequence[int] | None = None) -> str:
    """Return the spec of as many equal periods as the selected documents allow, or by default the whole corpus."""
    documents = corpus.counted_documents(range(len(corpus.documents)) if selected is None else selected).values()
    return f"auto:{max(suggested_period_count(sum(each.tokens for each in documents if each.years)), _MIN_PERIODS)}"


def _periods_of_kind(corpus: Corpus, selected: Sequence[int], kind: str | None) -> str | None:
    """Return the spec for FINE, MEDIUM or BROAD periods, or None if no document has a date."""
    documents = list(corpus.counted_documents(selected).values())
    if (span := span_of(documents)) is None:
        return None
    if kind == BROAD:
        suggested = suggested_period_count(sum(each.tokens for each in documents))
        return f"auto:{np.clip(suggested, _MIN_PERIODS, _MAX_PERIODS_OF_KIND[BROAD])}"
    # Periods finer than most dates would only repeat each other.
    median_date_length = min(np.median([each.years.length for each in documents if each.years]), 100)
    max_periods = _MAX_PERIODS_OF_KIND[str(kind)]
    step = next(step for step in _STEP_YEARS if step >= median_date_length and span.length / step <= max_periods)
    return round_period_spec(span, step)


def round_period_spec(span: YearRange, step: int) -> str:
    """Return the spec of periods of `step` years. Decades start with a round year, and centuries a year later."""
    start = span.first // step * step
    if step >= 100 or start <= 0:
        start = from_astronomical((to_astronomical(span.first) - 1) // step * step + 1)
    return f"every:{step}@{year_label(start)}"
