"""What an import will do, worked out without reading the texts: which files, with which dates."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from filecmp import cmp
from functools import cache, partial
from pathlib import Path, PurePosixPath

from wordtide.corpus.dates.in_names import dates_in_name, numbered_years
from wordtide.corpus.dates.in_tables import is_obvious
from wordtide.corpus.dates.parsing import try_date
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.importing.archives import bare_name
from wordtide.corpus.importing.header_dates import header_entries
from wordtide.corpus.importing.settings import ImportRequest
from wordtide.corpus.importing.survey import SourceFile, Survey
from wordtide.corpus.metadata import Entry, JoinedTable, join_table
from wordtide.corpus.report_lines import (
    ALREADY_SPLIT,
    DATE_COLUMN,
    DATES_DISAGREE,
    NOT_IN_TABLE,
    TABLE_ROW,
    UNDATED,
    Finding,
)
from wordtide.corpus.store.documents import Document
from wordtide.corpus.values import ImportValues
from wordtide.errors import WordtideError, counted

_FIRST_RELEASES = 1995
_CENTURIES = 21
_ADVICE = "If that is wrong, choose the date column (the setting date_column)."


@dataclass
class ImportPlan:
    survey: Survey
    files: list[SourceFile]
    documents: list[Document] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    table: JoinedTable | None = None
    unused_tables: list[Path] = field(default_factory=list)
    """Tables that lie among the texts, and may be their metadata."""


def plan_import(request: ImportRequest, survey: Survey) -> ImportPlan:
    """A document's date comes from the table, else from its file's header, name or folder."""
    settings, companions = request.settings(), [path.absolute() for path in request.companions]
    plan = ImportPlan(survey, [file for file in survey.files if file.path not in companions])
    if not plan.files:
        raise WordtideError("No text is left: the only file was chosen as the table or as a list of words.")
    # By content: a table inside an archive is unpacked anew for each survey.
    used = {
        name for name, path in survey.tables.items() if any(each.is_file() and cmp(path, each) for each in companions)
    }
    plan.unused_tables = [path for name, path in survey.tables.items() if name not in used]
    plan.findings = [each for each in survey.findings if each.file not in used]
    if survey.looks_split and not settings["tokenised"]:
        detail = "The texts look as if they were already split into words. If so, say so (the setting tokenised)."
        plan.findings.append(Finding(ALREADY_SPLIT, "", detail))

    names, own = _NameReader(survey, settings), []
    for file in plan.files:
        entries, doubted = header_entries(file.headers, None if request.metadata else settings["date_column"])
        if doubted:
            plan.findings.append(Finding(DATE_COLUMN, file.name, f"“{doubted}” was taken for the date. {_ADVICE}"))
        for header, entry in zip(file.headers, entries, strict=True):
            in_name, in_folder = names.dates(file.name, header.ancient)
            own.append(_dated(file.document_name(header.part), entry, in_name, in_folder, settings["dates_from"]))
    if request.metadata:
        documents, columns = [document for document, _ in own], (settings["key_column"], settings["date_column"])
        plan.table = join_table(request.metadata, documents, *columns, all(each.years for each in documents))
        plan.findings += table_findings(plan.table, request.metadata.name, bool(settings["date_column"]))
    for document, findings in own:
        if plan.table:
            row = plan.table.entries.get(document.name)
            findings = [] if row and (row.years or row.date_fault) else findings
            document = with_entry(document, row, findings)
        plan.documents.append(document)
        plan.findings += findings
    return plan


def with_entry(document: Document, entry: Entry | None, findings: list[Finding]) -> Document:
    """The table wins over the file, though not over a date that was typed by hand."""
    if entry is None:
        if document.dated_by != "header":  # a catalogue of literature need not list the papyri beside it
            findings.append(Finding(NOT_IN_TABLE, document.name, "No row of the table names this file."))
        return document
    spelled = {column.lower(): column for column in document.metadata}
    cells = {
        spelled.get(key.lower(), key): value
        for key, value in entry.metadata.items()
        if value or key.lower() not in spelled
    }
    document = replace(document, metadata=document.metadata | cells)
    if document.dated_by == "hand" or not (entry.years or entry.date_fault):
        return document
    if entry.years is None:
        findings.append(Finding(UNDATED, document.name, entry.date_fault))
        return replace(document, years=None, dated_by="")
    source = "earlier table" if document.dated_by == "table" else document.dated_by
    findings += _disagreement(document.name, "table", entry.years, source, [document.years] if document.years else [])
    return replace(document, years=entry.years, dated_by="table")


def table_findings(table: JoinedTable, file: str, column_chosen: bool) -> Iterator[Finding]:
    if not table.date_columns:
        yield Finding(DATE_COLUMN, file, f"No column was taken for the date. {_ADVICE}")
    elif not column_chosen and not is_obvious(table.date_columns, table.columns):
        yield Finding(DATE_COLUMN, file, f"“{'+'.join(table.date_columns)}” was taken for the date. {_ADVICE}")
    dates = [entry.years for entry in table.entries.values() if entry.years]
    if dates and all(abs(year) <= _CENTURIES for years in dates for year in years):
        detail = "Its small numbers were read as years. If they are centuries, head their column “century”."
        yield Finding(DATE_COLUMN, file, detail)
    yield from (Finding(TABLE_ROW, file, problem) for problem in table.problems)
    if table.other_works:
        yield Finding(TABLE_ROW, file, f"It lists {counted(table.other_works, 'work')} that the corpus does not have.")


class _NameReader:
    """The dates in each file's name and in its folders' names, as far as the settings allow them."""

    def __init__(self, survey: Survey, settings: ImportValues) -> None:
        self._top, self._sources = survey.top, settings["dates_from"]
        files = [file.name for file in survey.files]
        self._around_all = set.intersection(*(set(name.split("/")[:-1]) for name in files))
        self._dates = cache(partial(dates_in_name, early_years=settings["early_years"], numbered=numbered_years(files)))

    def dates(self, name: str, ancient: bool) -> list[list[YearRange]]:
        """In the file's name, and in its folders'. p.oxy.10.1299.xml is not from 1299."""
        doubt = ancient and self._sources == "auto"
        latest = 999 if doubt else date.today().year
        return [
            [years for years in found if years.first <= latest]
            for found in (self._in_file(name), self._in_folder(name))
        ]

    def _in_file(self, name: str) -> list[YearRange]:
        file = PurePosixPath(name)
        stem = file.stem if file.suffix[1:2].isalpha() else file.name
        return self._dates(stem) if self._sources in ("auto", "name") else []

    def _names_a_release(self, folder: str, dates: list[YearRange]) -> bool:
        """Like corpus-2021.zip, or a folder treebank-20180408 that holds everything."""
        is_wrapping = folder in self._around_all or bare_name(folder) != folder
        return is_wrapping and dates[0].first >= _FIRST_RELEASES and not try_date(bare_name(folder))

    def _in_folder(self, name: str) -> list[YearRange]:
        """Those of the nearest folder that has any."""
        if self._sources not in ("auto", "folder"):
            return []
        folders = name.split("/")[:-1]
        for folder in reversed(folders):
            if (dates := self._dates(folder)) and not self._names_a_release(folder, dates):
                return dates
        # The imported folder itself counts only if its whole name is a date: “corpus 2024” dates no text.
        return self._dates(self._top) if try_date(self._top) else []


def _disagreement(name: str, winner: str, years: YearRange, loser: str, others: list[YearRange]) -> list[Finding]:
    if len(others) != 1 or years.overlaps(others[0]):
        return []
    return [
        Finding(
            DATES_DISAGREE, name, f"The {winner} says {years}, the {loser} says {others[0]}. The {winner} was used."
        )
    ]


def _dated(
    name: str, header: Entry, in_name: list[YearRange], in_folder: list[YearRange], sources: str
) -> tuple[Document, list[Finding]]:
    """As far as the file itself can tell."""
    document = Document(name, metadata=header.metadata)
    if len(in_name) > 1 and len(in_folder) == 1:  # the folder tells the year from the shelf mark
        in_name = [years for years in in_name if years.overlaps(in_folder[0])] or in_name
    candidates, source = (in_name, "file name") if in_name else (in_folder, "folder name")
    if sources in ("auto", "header") and header.years:
        # The name of a file of many documents dates none of them.
        others = [] if "#" in name else candidates
        return replace(document, years=header.years, dated_by="header"), _disagreement(
            name, "header", header.years, source, others
        )
    if sources in ("auto", "header") and header.date_fault:
        reason = header.date_fault
    elif len(candidates) == 1:
        return replace(document, years=candidates[0], dated_by=source), _disagreement(
            name, source, candidates[0], "folder name", in_folder
        )
    elif candidates:
        reason = f"The {source} could mean {' or '.join(map(str, candidates))}. Give the date in a table."
    elif terminus := header.metadata.get("terminus"):
        reason = f"Its header gives only one limit: {terminus}."
    else:
        reason = "No date was found for it." + " A catalogue can date it by its TLG number." * bool(
            header.metadata.get("tlg")
        )
    return document, [Finding(UNDATED, name, reason)]
