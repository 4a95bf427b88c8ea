"""Finding a date in the name of a file or a folder, among session numbers and shelf marks."""

import re
from collections import Counter
from collections.abc import Container, Iterable

from wordtide.corpus.dates import UnreadableDateError, read_date, try_date
from wordtide.corpus.years import YearRange

_ERA = r"(?:bce?|ce|ad|b\.c\.(?:e\.)?|a\.d\.)"
_NUMBER = r"\d{1,4}"
_BEFORE, _AFTER = r"(?<![^\W_])", r"(?![^\W_])"

# From the most to the least telling. The first kind that a name holds decides.
_MARKED = re.compile(
    rf"{_BEFORE}(?:\d\d?(?:st|nd|rd|th)[ _-]?(?:century|cent|c)\.?(?:[ _-]?{_ERA})?"
    rf"|{_NUMBER} ?{_ERA} ?[-–] ?(?:{_NUMBER} ?{_ERA}|ad ?{_NUMBER})"
    rf"|(?:{_NUMBER}[-–])?{_NUMBER}s?[ _-]?{_ERA}|ad[ _]?\d{{1,3}}){_AFTER}"
    rf"|(?<![^ _(])(?:[-−+]\d{{3,4}}(?:\.5)?|[-−]\d\d(?=$|[ _])){_AFTER}"
)
_YEAR = r"(?:1\d{3}|20\d\d)"
_PLAIN = (
    rf"{_YEAR}(?P<mark>[-_.])\d\d?(?P=mark)\d\d?|{_YEAR}[01]\d[0-3]\d|{_YEAR} ?[-–] ?{_YEAR}"
    rf"|{_YEAR}[-–](?:1[3-9]|[2-9]\d)(?=$|[ _])|{_YEAR}(?:s|\.5)?"
)
_SET_APART = re.compile(rf"{_BEFORE}(?:{_PLAIN}){_AFTER}")
_GLUED_TO_LETTERS = re.compile(rf"(?<!\d)(?<!tlg)(?<!phi)(?<!lat){_YEAR}(?!\d)")
_EARLY = re.compile(rf"{_BEFORE}0?\d{{1,3}}(?:\.5|[-–]\d{{1,4}})?{_AFTER}")


_YEAR_AND_NUMBER = re.compile(rf"(?<!\d)({_YEAR})-(\d\d?)(?![\d-])")


def numbered_years(names: Iterable[str]) -> set[str]:
    """The years that several numbers follow, as in 1910-24 and 1910-25: those are no ranges."""
    pairs = {match.groups() for name in names for match in _YEAR_AND_NUMBER.finditer(name)}
    return {year for year, numbers in Counter(year for year, _ in pairs).items() if numbers > 1}


def dates_in_name(name: str, early_years: bool = False, numbered: Container[str] = ()) -> list[YearRange]:
    """The different dates that a name may stand for. More than one means that the name is ambiguous.

    Bare numbers below 1000 are far more often serial numbers than years, so they count only on request.
    """
    name = _YEAR_AND_NUMBER.sub(lambda match: match[1] if match[1] in numbered else match[0], name.lower())
    for pattern in (_MARKED, _SET_APART, _EARLY if early_years else _GLUED_TO_LETTERS):
        found = [match[0] for match in pattern.finditer(name)]
        if pattern is _EARLY:
            found = [text for text in found if re.match(r"\d{3}", text)] or found
        if dates := {years for text in found for years in _readings(text)}:
            return sorted(dates)
    return []


def _readings(text: str) -> list[YearRange]:
    if not re.fullmatch(r"[\d_]+", text):
        text = re.sub(r"_|(?<=[a-z])-(?=[a-z])|-(?=bc|ce|ad$)", " ", text)
    try:
        return [read_date(text)]
    except UnreadableDateError:
        if re.fullmatch(r"\d\d00s", text):  # a decade or a century
            return [YearRange(int(text[:4]), int(text[:4]) + span) for span in (9, 99)]
        # Not a range or a day after all, as in 1970-25: the years in it stand alone.
        return [years for year in re.findall(rf"(?<!\d){_YEAR}(?!\d)", text) if (years := try_date(year))]
