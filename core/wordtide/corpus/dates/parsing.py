"""Reading a date as people write it. What could mean two things is refused, never guessed."""

import re
import unicodedata

from wordtide.corpus.dates.years import EARLIEST_YEAR, LATEST_YEAR, YearRange
from wordtide.errors import WordtideError

BCE = r"b\.? ?c\.?(?: ?e\.?)?|v\. ?chr\.?|av\. ?j\.?-?c\.?"
CE = r"a\.? ?d\.?|c\.? ?e\.?|n\. ?chr\.?|ap(?:r)?\. ?j\.?-?c\.?"
_ERA = re.compile(rf"(?<![a-z])(?:(?P<bce>{BCE})|{CE})(?![a-z])")
_HEDGE = re.compile(r"^(?:(?:circa|about|around|ca|c|fl)\.? ?(?=[-+\d]|a\.? ?d)|~ ?)|[?\[\]()]")
_RANGE_MARK = re.compile(r" ?(?:\.\.+|[–/-]|\bto\b) ?")
_ORDINAL = r"(?:st|nd|rd|th|\.)?"
_CENTURY_WORD = r" ?(?:centur(?:y|ies)|cent\.?|c\.?|jh\.?)"
_CENTURIES = re.compile(
    rf"(?:(?:early|mid|late)[ -])?(\d\d?){_ORDINAL}(?:{_RANGE_MARK.pattern}(\d\d?){_ORDINAL})?{_CENTURY_WORD}"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH_NUMBER = r"(?:0?[1-9]|1[0-2])"
_TIME = r"(?:(?:t|,? )\d\d?:\d\d.*)?"
_CALENDAR_DATES = [
    re.compile(pattern + _TIME)
    for pattern in (
        rf"(?P<year>-?\d{{4}})(?P<mark>[-/._]) ?{_MONTH_NUMBER}(?P=mark) ?{_DAY}\.?",
        r"(?P<year>\d{4})(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])",
        # Day and month may stand in either order: only the year is used.
        rf"{_DAY}(?P<mark>[-/._]) ?{_DAY}(?P=mark) ?(?P<year>\d{{4}})",
        rf"{_MONTH_NUMBER}/(?P<year>\d{{4}})",
        rf"(?:[a-z]+,? )?(?:{_DAY}{_ORDINAL}[ -]?(?:of )?)?{_MONTH},?[ -]?(?P<year>\d{{3,4}})",
        rf"(?:[a-z]+,? )?{_MONTH} {_DAY}{_ORDINAL},? (?P<year>\d{{3,4}})",
        rf"(?P<year>\d{{4}}),?[ -]{_MONTH}(?:[ -]{_DAY})?",
    )
]


class UnreadableDateError(WordtideError):
    def __init__(self, text: str, reason: str) -> None:
        super().__init__(f"“{text}” is not a date that can be read: {reason}.")


class _RefusedError(Exception):
    """The text has the shape of a date, but no single meaning."""


def read_date(written: str) -> YearRange:
    """Read a year, a range, a decade, a century or a calendar date."""
    text = unicodedata.normalize("NFKC", written).lower().replace("−", "-").replace("—", "–")
    text = " ".join(text.replace("‐", "-").split())
    try:
        years = (_single(text) or _range(text)) if len(text) <= 80 else None
        if years is None:
            raise _RefusedError("write it like 1850, 1850–1855, 1850-03-02, 431 BCE or 5th c. BCE")
        if 0 in years:
            raise _RefusedError("there is no year 0")
        if years.first > years.last:
            raise _RefusedError("it ends before it begins")
        if years.first < EARLIEST_YEAR or years.last > LATEST_YEAR:
            raise _RefusedError(f"years run from {-EARLIEST_YEAR} BCE to {LATEST_YEAR}")
    except _RefusedError as refusal:
        raise UnreadableDateError(written.strip(), str(refusal)) from None
    return years


def try_date(written: str) -> YearRange | None:
    try:
        return read_date(written)
    except UnreadableDateError:
        return None


def _single(text: str, inherited_bce: bool = False) -> YearRange | None:
    """Read a date that names its era at most once."""
    if re.fullmatch(r"\[?(?:\d{1,2}\?\?+|\d{3}\?)\]?", text) and not inherited_bce:
        raise _RefusedError("a question mark may stand for a missing digit; write a range, or add the era")
    text = _HEDGE.sub("", text).strip()
    eras = list(_ERA.finditer(text))
    if len(eras) > 1:
        return None
    bce = bool(eras[0]["bce"]) if eras else inherited_bce
    text = _ERA.sub("", text).strip()
    if eras and text.startswith(("-", "+")):
        return None
    if match := _CENTURIES.fullmatch(text):
        numbers = int(match[1]), int(match[2] or match[1])
        if 0 in numbers:
            return None
        if bce:
            return YearRange(-100 * numbers[0], -100 * numbers[1] + 99)
        return YearRange(100 * numbers[0] - 99, 100 * numbers[1])
    years = _unsigned_by_era(text)
    if years is not None and bce and years.first > 0:
        return YearRange(-years.last, -years.first)
    return years


def _unsigned_by_era(text: str) -> YearRange | None:
    if match := re.fullmatch(r"([12])[,. '’](\d{3})(?:[.,]0+)?", text):  # a thousands separator
        if match[2] in ("000", "500") and text[1] in ".,":
            raise _RefusedError("leave out the separator")
        return _year(match[1] + match[2])
    if match := re.fullmatch(r"([-+]?\d{1,5})(?:[.,]0+|\.)?", text):
        return _year(match[1])
    if match := re.fullmatch(r"([-+]?)(\d{1,4})[.,]50?", text):  # the midpoint of two years, as in LatinISE
        low, high = max(int(match[2]), 1), int(match[2]) + 1
        return YearRange(-high, -low) if match[1] == "-" else YearRange(low, high)
    if match := re.fullmatch(r"(\d{2,3}0)['’]?s", text):
        start = int(match[1])
        if start % 100 == 0:
            raise _RefusedError(f"write {start}–{start + 9} for the decade, or {start}–{start + 99}")
        return YearRange(start, start + 9)
    for pattern in _CALENDAR_DATES:
        if match := pattern.fullmatch(text):
            return _year(match["year"])
    if match := re.fullmatch(r"(\d{4})[-/](0[1-9]|1[0-2])", text):
        year = int(match[1])
        if int(match[2]) > year % 100:
            end = year - year % 100 + int(match[2])
            raise _RefusedError(f"it may be a month or a range; write {year} or {year}–{end}")
        return _year(match[1])
    if re.fullmatch(rf"(?:{_DAY}[-/. ])?(?:{_DAY}[-/.]|{_MONTH}[- ])\d\d", text) and not re.fullmatch(r"\d+-\d+", text):
        raise _RefusedError("its year has only two digits")
    return None


def _year(digits: str) -> YearRange:
    return YearRange(int(digits), int(digits))


def _range(text: str) -> YearRange | None:
    """Try each dash as the one that parts the two ends, since dashes also stand inside dates."""
    for mark in _RANGE_MARK.finditer(text, 1):
        left, right = text[: mark.start()], text[mark.end() :]
        end = _single(right)
        if end is None:
            continue
        era = _ERA.search(right)
        start = _single(left, inherited_bce=bool(era and era["bce"]))
        if start is None:
            continue
        short_end = re.match(r"\d{1,3}(?![\d.,]|st|nd|rd|th| ?c\b)", right)
        both_have_eras = era and _ERA.search(left)
        if short_end and not both_have_eras and start.length == 1 and start.first * end.first > 0:
            end = _expand(start.first, short_end[0]) or end
        return YearRange(start.first, end.last)
    return None


def _expand(start: int, digits: str) -> YearRange | None:
    """Complete the short end of `1850–55` or `431–04 BC`."""
    full = str(abs(start))
    if len(digits) >= len(full) or (start < 0 and digits == "1"):
        return None
    year = int(full[: -len(digits)] + digits) * (1 if start > 0 else -1)
    if start < 0 and year > start and not digits.startswith("0"):
        raise _RefusedError(f"it may end in {digits} or {-year} BCE; write it like {start}..{year}")
    return YearRange(year, year) if year > start else None
