"""The cells of a table that a user saved as CSV, TSV or a workbook."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wordtide.corpus.decoding import MAX_FILE_BYTES, read_text
from wordtide.errors import WordtideError
from wordtide.table import unguard

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_ENDINGS = (".csv", ".tsv", *WORKBOOKS)

_QUOTED_CELL = re.compile(r'(?<![^\r\n,;\t|])"(?:[^"]++|"")*+"(?![^\r\n,;\t|])')
_SEPARATOR_LINE = re.compile(r'\A"?sep=([,;\t|])"?[,;\t|]*(?=[\r\n])', re.IGNORECASE)  # Excel's

NumberedRow = tuple[int, list[str]]


def read_sheets(
    path: Path, encoding: str = "auto", keep_lines: bool = False, bad_rows: list[str] | None = None
) -> list[list[NumberedRow]]:
    """Each sheet's rows that hold anything, with their line numbers. `keep_lines` leaves a cell's paragraphs be.

    A row that cannot be read is described in `bad_rows`; without that list, it is a fault.
    """
    sheets = _workbook(path) if path.suffix.lower() in WORKBOOKS else [_delimited(path, encoding, bad_rows)]
    cleaned = [[(line, [_text(cell, keep_lines) for cell in cells]) for line, cells in sheet] for sheet in sheets]
    return [rows for sheet in cleaned if (rows := [row for row in sheet if any(row[1])])]


def _text(cell: object, keep_lines: bool) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return unguard(str(cell).strip() if keep_lines else " ".join(str(cell).split()))


def _workbook(path: Path) -> list[list[tuple[int, list[Any]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
    except (CalamineError, OSError) as error:
        raise WordtideError(
            f"“{path.name}” could not be read as a workbook ({error}). Save it again as .xlsx or .csv."
        ) from error
    return [list(enumerate(sheet, 1)) for sheet in sheets]


def _delimiter(text: str) -> str:
    from clevercsv import Sniffer

    # A cell of prose is full of commas and line ends that say nothing about the table.
    lines = [line for line in re.split(r"\r\n?|\n", _QUOTED_CELL.sub("x", text)) if line.strip()]
    if len(lines) > 1 and all("\t" in line.strip() for line in lines[-50:]):
        return "\t"
    # The end of the file shows its dialect; the start may be a title.
    dialect = Sniffer().sniff("\n".join(lines[-50:])[-50_000:], delimiters=[",", ";", "\t", "|"]) if lines else None
    return (dialect and dialect.delimiter) or ","


def _delimited(path: Path, encoding: str, bad_rows: list[str] | None) -> list[NumberedRow]:
    text = read_text(path, encoding)[0]
    if "\0" in text:
        raise WordtideError(f"“{path.name}” is damaged: it holds null characters. Save it again as CSV.")
    csv.field_size_limit(MAX_FILE_BYTES)
    text = _SEPARATOR_LINE.sub("", text)
    delimiter, rows = _delimiter(text), []
    for line, row in _records(list(io.StringIO(text, newline="")), delimiter):
        fault = "a quotation mark is opened and never closed"
        if row is not None:
            rows.append((line, row))
        elif bad_rows is None:
            raise WordtideError(f"“{path.name}”, line {line}, could not be read: {fault}.")
        else:
            bad_rows.append(f"Line {line} was not read: {fault}.")
    return rows


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """None for a row whose quotation mark would swallow the rows below it. Those are then read by themselves."""
    start = 0
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader, offset = csv.reader(rest, delimiter=delimiter, skipinitialspace=True), start
        for row in reader:
            end = offset + reader.line_num
            if end - start > 1 and _runs_on(lines[start:end], delimiter):
                # Programs write tabs between cells without quoting, so there the mark belongs to the text.
                yield start + 1, lines[start].rstrip("\r\n").split("\t") if delimiter == "\t" else None
                start += 1
                break
            yield start + 1, row
            start = end


def _runs_on(lines: list[str], delimiter: str) -> bool:
    if delimiter == "\t" and lines[0].count("\t") == lines[1].count("\t") > 0:
        return True
    tidy = (re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', line) for line in lines)
    try:
        list(csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False
