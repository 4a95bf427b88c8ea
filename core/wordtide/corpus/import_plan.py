"""What an import will do, worked out without reading the texts: which files, with which dates."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wordtide.corpus.dates import try_date
from wordtide.corpus.documents import Document
from wordtide.corpus.import_settings import ImportRequest
from wordtide.corpus.metadata import Entry, JoinedTable, join_table
from wordtide.corpus.name_dates import dates_in_name, numbered_years
from wordtide.corpus.readers import READERS, reader_for
from wordtide.corpus.sheets import TABLE_ENDINGS
from wordtide.corpus.sources import find_files
from wordtide.corpus.table_dates import is_obvious
from wordtide.corpus.years import YearRange
from wordtide.errors import WordtideError, some_of
from wordtide.settings import Values

SKIPPED = "File skipped"
UNDATED = "No date"
DATES_DISAGREE = "Dates disagree"
NOT_IN_TABLE = "Not in the table"
TABLE_ROW = "Table row not used"
DATE_COLUMN = "Date column"
ENCODING = "Encoding guessed"


class Finding(NamedTuple):
    """One line of the import report."""

    kind: str
    file: str
    detail: str


@dataclass
class ImportPlan:
    files: dict[str, Path]
    documents: list[Document] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    table: JoinedTable | None = None
    unused_tables: list[Path] = field(default_factory=list)
    """Tables that lie among the texts, and may be their metadata."""


def plan_import(request: ImportRequest) -> ImportPlan:
    settings = request.settings()
    plan = ImportPlan({})
    companions = {path.resolve() for path in (request.metadata, request.stopwords) if path}
    companion_names = {path.name for path in companions}
    formats = ", ".join(reader.label for reader in READERS)
    for name, path in find_files(request.paths).items():
        if path.name in companion_names and path.resolve() in companions:
            continue
        if reader_for(path):
            plan.files[name] = path
        elif path.suffix.lower() in TABLE_ENDINGS:
            plan.unused_tables.append(path)
            plan.findings.append(Finding(SKIPPED, name, "It is a table. If it holds dates, choose it as such."))
        else:
            plan.findings.append(Finding(SKIPPED, name, f"Only {formats} can be read."))
    if not plan.files:
        others = f" Found instead: {some_of(finding.file for finding in plan.findings)}." if plan.findings else ""
        raise WordtideError(f"There is no {formats} in {some_of(f'“{p}”' for p in request.paths)}.{others}")

    names = _NameReader(plan.files, settings)
    if request.metadata:
        all_dated = all(names.in_file(name) or names.in_folder(name) for name in plan.files)
        columns = settings["key_column"], settings["date_column"]
        plan.table = join_table(request.metadata, list(plan.files), *columns, all_dated)
        plan.findings += _table_findings(plan.table, request.metadata.name, bool(settings["date_column"]))
    for name in plan.files:
        entry = plan.table.entries.get(name) if plan.table else None
        if plan.table and entry is None:
            plan.findings.append(Finding(NOT_IN_TABLE, name, "No row of the table names this file."))
        plan.documents.append(_dated(name, entry, names.in_file(name), names.in_folder(name), plan.findings))
    return plan


def _table_findings(table: JoinedTable, file: str, column_chosen: bool) -> Iterator[Finding]:
    advice = "If that is wrong, choose the date column (the setting date_column)."
    if not table.date_columns:
        yield Finding(DATE_COLUMN, file, f"No column was taken for the date. {advice}")
    elif not column_chosen and not is_obvious(table.date_columns, table.columns):
        yield Finding(DATE_COLUMN, file, f"“{'+'.join(table.date_columns)}” was taken for the date. {advice}")
    yield from (Finding(TABLE_ROW, file, problem) for problem in table.problems)


class _NameReader:
    """The dates in each file's name and in its folders' names, as far as the settings allow them."""

    def __init__(self, files: dict[str, Path], settings: Values) -> None:
        self._files, self._sources = files, settings["dates_from"]
        self._dates = cache(partial(dates_in_name, early_years=settings["early_years"], numbered=numbered_years(files)))

    def in_file(self, name: str) -> list[YearRange]:
        file = PurePosixPath(name)
        stem = file.stem if file.suffix[1:2].isalpha() else file.name
        return self._dates(stem) if self._sources in ("auto", "name") else []

    def in_folder(self, name: str) -> list[YearRange]:
        """Those of the nearest folder that has any."""
        if self._sources not in ("auto", "folder"):
            return []
        folders = name.split("/")[:-1]
        for folder in reversed(folders):
            if dates := self._dates(folder):
                return dates
        # The imported folder itself counts only if its whole name is a date: “corpus 2024” dates no text.
        top = self._files[name].parents[len(folders)].name
        return self._dates(top) if try_date(top) else []


def _dated(
    name: str,
    entry: Entry | None,
    in_name: list[YearRange],
    in_folder: list[YearRange],
    findings: list[Finding],
) -> Document:
    document = Document(name, metadata=entry.metadata if entry else {})
    if len(in_name) > 1 and len(in_folder) == 1:  # the folder tells the year from the shelf mark
        in_name = [years for years in in_name if years.overlaps(in_folder[0])] or in_name
    candidates, source = (in_name, "file name") if in_name else (in_folder, "folder name")

    def disagreement(winner: str, years: YearRange, loser: str, others: list[YearRange]) -> None:
        if len(others) == 1 and not years.overlaps(others[0]):
            detail = f"The {winner} says {years}, the {loser} says {others[0]}. The {winner} was used."
            findings.append(Finding(DATES_DISAGREE, name, detail))

    if entry and entry.years:
        disagreement("table", entry.years, source, candidates)
        return replace(document, years=entry.years, dated_by="table")
    if entry and entry.date_fault:
        reason = entry.date_fault
    elif len(candidates) == 1:
        disagreement(source, candidates[0], "folder name", in_folder)
        return replace(document, years=candidates[0], dated_by=source)
    elif candidates:
        reason = f"The {source} could mean {' or '.join(map(str, candidates))}. Give the date in a table."
    else:
        reason = "No date was found for it."
    findings.append(Finding(UNDATED, name, reason))
    return document
