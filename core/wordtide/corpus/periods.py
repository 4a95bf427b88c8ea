"""Cutting a corpus into periods or groups, each a list of documents.

A spec says how: auto, auto:6, every:10, cuts:-500,1, Early=1800..1849,Late=1850..1899 or by:genre. A cut is the first
year of a period.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.parsing import parse_date, try_parse_date
from wordtide.corpus.dates.years import YearRange, add_years, from_astronomical, to_astronomical, year_label
from wordtide.corpus.store.documents import Document, span_of
from wordtide.errors import WordtideError
from wordtide.settings import Setting, unknown_name_error
from wordtide.wording import join_few, plural

MAX_PERIODS = 500
MAX_GROUPS = 1000
"""The most values of a column by which a view can be split. A model or a ranking takes only MAX_PERIODS."""
THIN_TOKENS = 100_000
THIN_SHARE = 0.2
SKIPPED = "Skipped, with no text"
UNDATED = "Left out, with no date"
SPREAD_OUT = "Spread evenly over their years"
PLACED = "Placed by their middle year"
"""The openings of notes, by which callers recognise them."""
_MAX_CUMULATIVE_GAP = 0.25
"""The largest Kolmogorov–Smirnov distance between the dates of two groups' texts that gives no warning."""
PERIOD_COLUMNS = ("period", "year_from", "year_to", "documents", "tokens")

MIDPOINT = "midpoint"
SPREAD = "spread"
"""For plots and shares: a document whose dates cross a cut counts in each period by its share of the years."""
STRADDLING = Setting(
    "straddling",
    str,
    MIDPOINT,
    "A document whose dates cross a cut",
    "A document dated by a range of years may lie in two periods. It can go to the period of its middle year, "
    "or be left out.",
    choices={MIDPOINT: "goes to the period of its middle year", "omit": "is left out"},
    advanced=False,
)


@dataclass(frozen=True)
class Period:
    """A stretch of time or a group, with its documents."""

    name: str
    years: YearRange | None
    """Its years, or None for a group that is not a stretch of time: a genre, or the whole corpus."""
    documents: list[int]
    """The numbers of its documents. If documents are spread, all that may lie in it."""
    tokens: int
    """Its size. If documents are spread, each adds its share, and the sum is rounded."""

    @property
    def year(self) -> int | None:
        return self.years.first if self.years else None

    @property
    def row(self) -> tuple[str | int | None, ...]:
        """Its values for PERIOD_COLUMNS. Imported vectors have no documents or size."""
        return self.name, *(self.years or (None, None)), len(self.documents) or None, self.tokens or None


class Periodisation(NamedTuple):
    """Some periods, with notes on them."""

    periods: list[Period]
    notes: list[str]
    """What was left out or moved, and which periods are thin."""


def periods_to_json(periods: Sequence[Period]) -> list[dict[str, Any]]:
    """Return the periods as they are stored in JSON."""
    return [vars(period) for period in periods]


def periods_from_json(entries: Sequence[Mapping[str, Any]]) -> list[Period]:
    """Return the periods that `periods_to_json` stored."""
    return [
        Period(each["name"], YearRange(*each["years"]) if each["years"] else None, each["documents"], each["tokens"])
        for each in entries
    ]


def find_period(periods: Sequence[Period], typed: str | int) -> int:
    """Return a period's index, by its name or by a year that it holds."""

    def plain(name: str) -> str:
        return re.sub("[–—]", "-", name.strip().lower())

    for index, period in enumerate(periods):
        if plain(period.name) == plain(str(typed)):
            return index
    years = try_parse_date(str(typed))
    for index, period in enumerate(periods):
        if years and period.years and period.years.holds(years.first) and period.years.holds(years.last):
            return index
    raise unknown_name_error("period", str(typed), (period.name for period in periods))


def canonical_order(periods: Sequence[Period]) -> list[int]:
    """Return the periods' indices by time, or groups' from the largest down, so that their names decide nothing."""
    if periods[0].years:
        return list(range(len(periods)))
    return sorted(range(len(periods)), key=lambda index: (-periods[index].tokens, periods[index].documents))


def median_tokens(periods: Sequence[Period]) -> int:
    """Return the median size of the periods."""
    return int(median(period.tokens for period in periods))


def thin_periods(periods: Sequence[Period]) -> list[Period]:
    """Return the periods that have little text, absolutely or compared with the median."""
    limit = max(THIN_TOKENS, THIN_SHARE * median_tokens(periods))
    return [period for period in periods if 0 < period.tokens < limit]  # imported vectors have no size


def dominant_authors(corpus: Corpus, periods: Sequence[Period]) -> list[tuple[Period, str, float]]:
    """Return the periods of which one author wrote more than half. A corpus of a single author has none."""
    if len({document.author for document in corpus.documents}) < 2:
        return []
    dominated = []
    for period in periods:
        tokens: Counter[str] = Counter()
        for document in corpus.counted_documents(period.documents).values():
            if document.author:
                tokens[document.author] += document.tokens
        for author, size in tokens.most_common(1):
            if 2 * size > period.tokens:
                dominated.append((period, author, size / period.tokens))
    return dominated


def cut_periods(corpus: Corpus, selected: Sequence[int], spec: str | None, straddling: str) -> Periodisation:
    """Return what `divide` does, with added notes on thin periods, dominant authors and confounded groups."""
    periods, notes = divide(corpus, selected, spec, straddling)
    if spec is None:
        return Periodisation(periods, notes)
    if thin := thin_periods(periods):
        notes.append(
            f"Thin: {join_few(f'{period.name} ({period.tokens:,} words)' for period in thin)}. With fewer than "
            f"{THIN_TOKENS:,} words, or under a fifth of the usual period, there is little to compare. "
            "Use fewer, longer periods if you can."
        )
    if periods[0].years and (dominated := dominant_authors(corpus, periods)):
        shares = join_few((f"{period.name} ({author}, {share:.0%})" for period, author, share in dominated), 3)
        notes.append(f"Mostly by one author, whose style may pass for change: {shares}.")
    if not periods[0].years:
        notes += date_confound_warnings(corpus, {group.name: group.documents for group in periods})
    return Periodisation(periods, notes)


def divide(
    corpus: Corpus, selected: Sequence[int], spec: str | None, straddling: str = MIDPOINT, max_groups: int = MAX_PERIODS
) -> Periodisation:
    """Divide the selected documents as `spec` says. Without one, they form a single group.

    Sizes omit uncounted reprints, and a document that holds nothing else is in no period.
    """
    documents = corpus.counted_documents(selected)
    if spec is None:
        return Periodisation([_group("all", list(documents), documents)], [])
    scheme, _, argument = spec.strip().partition(":")
    if scheme.lower() == "by":
        periods, notes = group_by_column(documents, corpus.column(argument))
        if len(periods) > max_groups:
            raise WordtideError(
                f"That makes {len(periods):,} groups, and the limit is {max_groups:,}. Choose fewer documents, or join "
                "the column's values into groups."
            )
    else:
        periods, notes = _cut_by_years(documents, spec.strip(), straddling)
        _refuse_too_many(len(periods))
    if not periods:
        raise WordtideError("No document falls in any of these periods. Change their limits.")
    return Periodisation(periods, notes)


def _group(name: str, members: list[int], documents: dict[int, Document]) -> Period:
    return Period(name, None, members, sum(documents[number].tokens for number in members))


def _refuse_too_many(count: int) -> None:
    if count > MAX_PERIODS:
        raise WordtideError(f"That makes {count:,} periods, and the limit is {MAX_PERIODS}. Make them longer.")


def _describe_amount(members: list[int], documents: dict[int, Document]) -> str:
    tokens = sum(documents[number].tokens for number in members)
    share = tokens / sum(document.tokens for document in documents.values())
    percentage = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    return f"{plural(len(members), 'document')} ({plural(tokens, 'word')}, {percentage} of the text)"


def natural_order(value: str) -> list[str]:
    """Return a sort key that puts “Book 2” before “Book 10”."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", value)]


def group_by_column(documents: dict[int, Document], column: str) -> Periodisation:
    """Return a group for each value of a column, and a note on the documents that have none."""
    groups: dict[str, list[int]] = {}
    for number, document in documents.items():
        groups.setdefault(document.metadata.get(column, "").lower(), []).append(number)
    blank = groups.pop("", [])

    periods = [
        _group(documents[groups[value][0]].metadata[column], groups[value], documents)
        for value in sorted(groups, key=natural_order)
    ]
    notes = [f"Left out, with no {column}: {_describe_amount(blank, documents)}."] if blank else []
    return Periodisation(periods, notes)


def _cut_by_years(documents: dict[int, Document], spec: str, straddling: str) -> Periodisation:
    dates = {number: document.years for number, document in documents.items() if document.years}
    span = span_of(documents.values())
    if span is None:
        raise WordtideError(
            "No document has a date, so there are no periods to cut. Import the texts with years in their "
            "file or folder names, or with a table of dates."
        )
    tokens_by_date: Counter[YearRange] = Counter()
    for number, years in dates.items():
        tokens_by_date[years] += documents[number].tokens
    limits = _limits(spec, span, tokens_by_date)
    ranges = [years for _, years in limits]
    reached = {date: _periods_reached(date, ranges, straddling) for date in tokens_by_date}
    crosses = {date: any(date.share_in(ranges[index]) < 1 for index in reached[date]) for date in reached}
    placed = {date: reached[date] for date in reached if straddling in (MIDPOINT, SPREAD) or not crosses[date]}

    members: list[list[int]] = [[] for _ in limits]
    for number, date in dates.items():
        for index in placed.get(date, ()):
            members[index].append(number)
    sizes = [0.0] * len(limits)
    for date, indices in placed.items():
        for index in indices:
            sizes[index] += tokens_by_date[date] * (date.share_in(ranges[index]) if straddling == SPREAD else 1)

    crossing = {MIDPOINT: PLACED, SPREAD: SPREAD_OUT}.get(straddling, "Left out")
    remarks = {
        UNDATED: [number for number in documents if number not in dates],
        "Left out, outside every period": [number for number, date in dates.items() if not reached[date]],
        f"{crossing}, with dates that cross a cut": [number for number, date in dates.items() if crosses[date]],
    }
    notes = [f"{opening}: {_describe_amount(numbers, documents)}." for opening, numbers in remarks.items() if numbers]
    filled = list(zip(limits, members, sizes, strict=True))
    if empty := [name for (name, _), numbers, _ in filled if not numbers]:
        notes.append(f"{SKIPPED}: {join_few(empty)}.")
    periods = [Period(name, years, numbers, round(size)) for (name, years), numbers, size in filled if numbers]
    return Periodisation(periods, notes)


def _periods_reached(date: YearRange, ranges: Sequence[YearRange], straddling: str) -> range:
    """Return the indices of the ranges that a date overlaps if it is spread, and else of any that holds its middle."""
    first, last = date if straddling == SPREAD else (date.midpoint, date.midpoint)
    start = bisect_left(ranges, first, key=lambda years: years.last)
    return range(start, bisect_right(ranges, last, key=lambda years: years.first))


def _limits(spec: str, span: YearRange, tokens_by_date: Counter[YearRange]) -> list[tuple[str, YearRange]]:
    """Return the name and the years of each period of a spec."""
    if "=" in spec:
        return _named_limits(spec)
    if match := re.fullmatch(r"auto(?::\s*([1-9]\d{0,5}))?", spec, re.IGNORECASE):
        count = int(match[1]) if match[1] else suggested_period_count(tokens_by_date.total())
        _refuse_too_many(count)
        firsts = [span.first, *_balanced_cuts(tokens_by_date, count)]
    elif match := re.fullmatch(r"every:\s*([1-9]\d{0,5})(?:\s*@(.+))?", spec, re.IGNORECASE):
        start = parse_date(match[2]).first if match[2] else span.first
        steps = range(0, max(to_astronomical(span.last) - to_astronomical(start), 0) + 1, int(match[1]))
        firsts = [add_years(start, step) for step in steps]
        if start < span.first:  # no period begins before the texts do
            firsts = [span.first, *(first for first in firsts if first > span.first)]
    elif match := re.fullmatch(r"cuts:(.+)", spec, re.IGNORECASE):
        cuts = sorted({parse_date(cut).first for cut in match[1].split(",")})
        firsts = cuts if cuts[0] <= span.first else [span.first, *cuts]
    else:
        raise WordtideError(
            f"“{spec}” does not describe periods. Write auto, every:10, cuts:-500,-300,1, "
            "Early=1800..1849,Late=1850..1899 or by:genre."
        )
    lasts = [*(add_years(first, -1) for first in firsts[1:]), max(span.last, firsts[-1])]
    return [(str(years), years) for years in map(YearRange, firsts, lasts)]


def _named_limits(spec: str) -> list[tuple[str, YearRange]]:
    limits = []
    for item in spec.split(","):
        name, _, years = (part.strip() for part in item.partition("="))
        if not name or not years:
            raise WordtideError(f"The period “{item.strip()}” needs a name and years, like Early=1800..1849.")
        limits.append((name, parse_date(years)))
    limits.sort(key=lambda limit: limit[1])
    for (name, years_before), (next_name, years_after) in pairwise(limits):
        if years_before.overlaps(years_after):
            raise WordtideError(f"The periods “{name}” and “{next_name}” overlap. A year can be in only one.")
    if repeated := [name for name, uses in Counter(name.lower() for name, _ in limits).items() if uses > 1]:
        raise WordtideError(f"Two periods are both called “{repeated[0]}”. Give each its own name.")
    return limits


def suggested_period_count(tokens: int) -> int:
    """Return how many periods so much text allows: 6 for two million words, 14 from ten million."""
    return int(np.clip(round((tokens / 55_000) ** 0.5), 2, 14))


def _balanced_cuts(tokens_by_date: Counter[YearRange], count: int) -> list[int]:
    """Return the cuts that make the periods most nearly equal.

    A cut lies where some date begins or has just ended, so that texts dated by century are cut between the centuries.
    """
    borders = sorted({year for date in tokens_by_date for year in (date.first, add_years(date.last, 1))})
    tokens_by_year: Counter[int] = Counter()
    for date, tokens in tokens_by_date.items():
        tokens_by_year[borders[bisect_right(borders, date.midpoint) - 1]] += tokens
    cuts = _best_cuts(tokens_by_year, count)
    # Coarse dates leave few places to cut, so drop a period at a time until none is thin.
    is_coarse = len(tokens_by_year) < len({date.midpoint for date in tokens_by_date})
    while is_coarse and len(cuts) > 1 and _has_thin_period(tokens_by_year, cuts):
        cuts = _best_cuts(tokens_by_year, len(cuts))
    return cuts


def _has_thin_period(tokens_by_year: Counter[int], cuts: Sequence[int]) -> bool:
    sizes = np.bincount(np.searchsorted(cuts, list(tokens_by_year), "right"), list(tokens_by_year.values()))
    return bool(sizes.min() < THIN_SHARE * np.median(sizes))


def _best_cuts(tokens_by_year: Counter[int], count: int) -> list[int]:
    """Return the cuts with the least sum of squared sizes, by dynamic programming."""
    years = sorted(tokens_by_year)
    before = np.cumsum([0, *(tokens_by_year[year] for year in years)], dtype=float)
    cost = np.where(before > 0, before**2, np.inf)  # of the first n years as one period
    backpointers = []
    for _ in range(min(count, len(years)) - 1):
        starts = np.zeros(len(before), int)
        next_cost = np.full(len(before), np.inf)
        for end in range(1, len(before)):
            options = cost[:end] + (before[end] - before[:end]) ** 2
            starts[end] = options.argmin()
            next_cost[end] = options[starts[end]]
        cost = next_cost
        backpointers.append(starts)
    cuts = []
    end = len(years)
    for starts in reversed(backpointers):
        end = starts[end]
        cuts.append(years[end])
    return cuts[::-1]


def date_confound_warnings(corpus: Corpus, groups: Mapping[str, Sequence[int] | np.ndarray]) -> list[str]:
    """Return a warning if the groups' texts come from different times, which could pass for a difference of groups."""
    dated = np.array([each.years is not None for each in corpus.documents])
    years, year_index = np.unique(corpus.sorting_years, return_inverse=True)
    tokens = np.where(dated, corpus.counted_tokens, 0)
    totals = {name: np.bincount(year_index[rows], tokens[rows], len(years)).cumsum() for name, rows in groups.items()}
    cdfs = {name: each / each[-1] for name, each in totals.items() if each[-1]}
    if len(cdfs) < 2 or np.ptp(list(cdfs.values()), axis=0).max() <= _MAX_CUMULATIVE_GAP:
        return []
    astronomical = list(map(to_astronomical, years.tolist()))
    means = {name: np.diff(cdf, prepend=0) @ astronomical for name, cdf in cdfs.items()}
    earliest, *_, latest = (
        f"“{name}” around {year_label(from_astronomical(round(means[name])))}"
        for name in sorted(means, key=means.__getitem__)
    )
    return [
        f"The groups' texts are of different dates: {earliest} and {latest}. "
        "What differs may be the time, not the group."
    ]
