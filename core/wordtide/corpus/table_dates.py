"""Finding the dates in a metadata table."""

import re
from dataclasses import dataclass
from itertools import combinations

from wordtide.corpus.dates import BCE, CE, UnreadableDateError, read_date, try_date
from wordtide.corpus.years import YearRange
from wordtide.errors import WordtideError

Record = tuple[int, dict[str, str]]
"""A line number, and that row's cells by heading."""

_DATE = r"(?:years?|dates?|dating|jahr|datum|année|annee|anno|año|fecha)"
_DATE_HEADING = re.compile(rf"(?:{_DATE}|when|written|composed)(?: (?:{BCE}|{CE}))?")
_PARTLY_DATE_HEADING = re.compile(rf".*\b(?:{_DATE}|century)\b.*")
_FROM_HEADING = re.compile(rf"(?:{_DATE} ?)?(?:from|start|begin|earliest|not ?before)(?: ?{_DATE})?")
_TO_HEADING = re.compile(rf"(?:{_DATE} ?)?(?:to|end|latest|not ?after)(?: ?{_DATE})?")
_ERA = re.compile(rf"(?<![a-z])(?:{BCE}|{CE})(?![a-z])", re.IGNORECASE)


def plain_heading(heading: str) -> str:
    return " ".join(re.split(r"[\W_]+", heading.lower())).strip()


def is_date_heading(heading: str) -> bool:
    return any(pattern.fullmatch(plain_heading(heading)) for pattern in (_DATE_HEADING, _FROM_HEADING))


def propose_date_columns(columns: list[str], rows: list[Record], by_content: bool) -> list[str]:
    """One column, a first and a last year, or none. Only with `by_content` may the heading be anything."""

    def headed(pattern: re.Pattern[str]) -> list[str]:
        return [column for column in columns if pattern.fullmatch(plain_heading(column))]

    def holds_dates(column: str) -> bool:
        cells = [row[column] for _, row in rows if row[column]]
        # Small bare numbers are as likely to be counts or shelf marks.
        dates = [cell for cell in cells if try_date(cell) and not re.fullmatch(r"\d{1,3}", cell)]
        return by_content and len(dates) > len(cells) / 2

    ends = headed(_FROM_HEADING)[:1] + headed(_TO_HEADING)[:1]
    # A bare “from” and “to” may be a letter's sender and receiver, or pages.
    meant_as_dates = all(re.search(_DATE, plain_heading(end)) for end in ends) or not headed(_DATE_HEADING)
    if len(ends) == 2 and meant_as_dates and any(try_date(row[ends[0]]) for _, row in rows):
        return ends
    candidates = headed(_DATE_HEADING) or headed(_PARTLY_DATE_HEADING) or list(filter(holds_dates, columns))
    for first, second in combinations(candidates, 2):
        for line, row in rows:
            one, other = try_date(row[first]), try_date(row[second])
            if one and other and not one.overlaps(other):
                raise WordtideError(
                    f"Both “{first}” and “{second}” could be the date, and they disagree on line {line}. "
                    "Choose the date column (the setting date_column)."
                )
    candidates.sort(key=lambda column: -sum(try_date(row[column]) is not None for _, row in rows))
    return candidates[:1]


@dataclass(frozen=True)
class DateReader:
    """Reads a row's date, with the era or the word “century” that its heading or another column supplies."""

    columns: list[str]
    era_column: str | None

    @staticmethod
    def for_table(columns: list[str], all_columns: list[str], rows: list[Record]) -> "DateReader":
        for column in columns:
            cells = [row[column] for _, row in rows if row[column]]
            # Among such numbers, a small one would pass for a year.
            if sum(bool(re.fullmatch(r"-?\d{5}(?:[.,]\d+)?", cell)) for cell in cells) > len(cells) / 4:
                raise WordtideError(
                    f"The column “{column}” holds a spreadsheet's day numbers, not dates. Format it as dates in "
                    "the spreadsheet, and save it again."
                )
        eras = (name for name in all_columns if all(_ERA.fullmatch(row[name] or "bc") for _, row in rows))
        return DateReader(columns, next(eras, None))

    def read(self, row: dict[str, str]) -> YearRange | None:
        ends = [read_date(self._completed(row, column)) for column in self.columns if row[column]]
        if ends and ends[0].first > ends[-1].last:
            raise UnreadableDateError(" to ".join(row[column] for column in self.columns), "it ends before it begins")
        return YearRange(ends[0].first, ends[-1].last) if ends else None

    def _completed(self, row: dict[str, str], column: str) -> str:
        cell, heading = row[column], plain_heading(column)
        if "century" in heading and (number := re.fullmatch(r"(-?)(\d\d?)", cell)):
            cell = f"{number[2]} century" + " bc" * bool(number[1])
        in_heading = _ERA.findall(heading)  # “BC/AD” in a heading settles nothing
        era = row[self.era_column] if self.era_column else in_heading[0] if len(in_heading) == 1 else ""
        return cell if _ERA.search(cell) or cell.startswith(("-", "−")) else f"{cell} {era}"
