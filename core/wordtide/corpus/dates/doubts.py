"""Dates that could be read, but are probably not what was meant. They count for nothing until they are settled."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from wordtide.corpus.dates.parsing import try_date
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.report_lines import DOUBTFUL_DATE, FAR_DATE, Finding

_LEAST_GAP = 100
_STRAY_SHARE, _ALWAYS_STRAY = 0.1, 2
_LEAST_REST = 3
_LEAST_DOCUMENTS_OF_A_PERIOD = 5
_LEAST_DATES_OF_A_PERIOD = 3
_MODERN = 1500
_SPREADSHEET_DAY_0 = date(1899, 12, 30)
_SUGGESTION = re.compile(r"It may be ([^.]+)\.$")


def doubt(kind: str, name: str, reason: str, meant: YearRange | None = None) -> Finding:
    detail = f"{reason} For now it counts as undated."
    return Finding(kind, name, f"{detail} It may be {meant}." if meant else detail)


def mended_dates(findings: Iterable[Finding]) -> dict[str, YearRange | None]:
    """For each document whose date is doubted, the date that was probably meant, or else none."""
    mended: dict[str, YearRange | None] = {}
    for finding in findings:
        if finding.kind in (DOUBTFUL_DATE, FAR_DATE):
            suggestion = _SUGGESTION.search(finding.detail)
            mended[finding.file] = mended.get(finding.file) or (try_date(suggestion[1]) if suggestion else None)
    return mended


def years_typed_as_days(cells: Iterable[str]) -> dict[str, YearRange]:
    """A spreadsheet takes 1850, typed into a cell for dates, for its 1850th day: 23 January 1905.

    Where the column has other days of those years, they are what they seem.
    """
    days = {}
    for cell in cells:
        if re.fullmatch(r"190\d-\d\d-\d\d", cell) and try_date(cell) and "-00" not in cell:
            year, month, day = map(int, cell.split("-"))
            days[cell] = (date(year, month, 1) - _SPREADSHEET_DAY_0).days + day - 1
    if not all(1000 <= day <= date.today().year for day in days.values()):
        return {}
    return {cell: YearRange(day, day) for cell, day in days.items()}


def far_dates(dates: Mapping[str, YearRange]) -> list[Finding]:
    """The few documents that a wide gap parts from the rest, and years of two digits beside modern ones."""
    groups = _groups(dates)
    most, modern = max(map(len, groups), default=0), any(years.first >= _MODERN for years in dates.values())

    def is_short(group: Sequence[str]) -> bool:
        return modern and all(dates[name].first > 0 and dates[name].last < 100 for name in group)

    def is_few(group: Sequence[str]) -> bool:
        lacks_a_digit = modern and all(0 < dates[name].first < 1000 for name in group)
        is_outnumbered = 2 * len(group) <= most and (most >= _LEAST_REST or lacks_a_digit)
        return is_outnumbered and len(group) <= max(_ALWAYS_STRAY, _STRAY_SHARE * len(dates))

    strays = [group for group in groups if is_short(group) or is_few(group)]
    rest = [dates[name] for group in groups if group not in strays for name in group]
    if not rest:
        return []
    span = YearRange(min(years.first for years in rest), max(years.last for years in rest))
    # The older the texts, the fewer have survived, and the wider are the gaps between them.
    reach = max(_LEAST_GAP, span.length // 2, (2000 - span.first) // 5)
    near = YearRange(span.first - reach, span.last + reach)
    least_dates = min(_LEAST_DATES_OF_A_PERIOD, len(set(rest)))

    def is_a_period(group: Sequence[str]) -> bool:
        """Whether so many documents agree that they are a small period of their own, and no slips."""
        own = {dates[name] for name in group}
        is_explained = is_short(group) or any(_meant(years, span) for years in own)
        return len(group) >= _LEAST_DOCUMENTS_OF_A_PERIOD and len(own) >= least_dates and not is_explained

    return [
        doubt(
            FAR_DATE,
            name,
            f"Its date was read as {dates[name]}, and the rest are of {span}.",
            _meant(dates[name], span),
        )
        for group in strays
        if not is_a_period(group)
        for name in group
        if not dates[name].overlaps(near)
    ]


def has_gap(dates: Iterable[YearRange]) -> bool:
    """Without one there are no far dates, and that is soon told even of millions of documents."""
    return len(_groups({str(number): years for number, years in enumerate(set(dates))})) > 1


def _groups(dates: Mapping[str, YearRange]) -> list[list[str]]:
    groups: list[list[str]] = []
    end = 0
    for name in sorted(dates, key=dates.__getitem__):
        if not groups or dates[name].first - end > _LEAST_GAP:
            groups.append([])
            end = dates[name].last
        groups[-1].append(name)
        end = max(end, dates[name].last)
    return groups


def _meant(years: YearRange, rest: YearRange) -> YearRange | None:
    """The same number in the other era, or in the one century that puts it among the rest."""
    mirrored = YearRange(-years.last, -years.first)
    if mirrored.overlaps(YearRange(rest.first - 2 * _LEAST_GAP, min(rest.last + 2 * _LEAST_GAP, date.today().year))):
        return mirrored
    if years.length > 1 or not 0 < years.first < 100:
        return None
    candidates = range(1000 + years.first, date.today().year + 1, 100)
    fitting = [year for year in candidates if rest.first - 10 <= year <= rest.last + 10]
    return YearRange(fitting[0], fitting[0]) if len(fitting) == 1 else None
