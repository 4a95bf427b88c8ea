"""The cells of a table that a user saved as CSV, TSV or a workbook."""

import csv
import io
import re
from pathlib import Path
from typing import Any

from wordtide.corpus.decoding import MAX_FILE_BYTES, read_text
from wordtide.errors import WordtideError
from wordtide.table import unguard

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_ENDINGS = (".csv", ".tsv", *WORKBOOKS)

_QUOTED_CELL = re.compile(r'(?<![^\r\n,;\t|])"(?:[^"]++|"")*+"(?![^\r\n,;\t|])')

NumberedRow = tuple[int, list[str]]


def read_sheets(path: Path, encoding: str = "auto", keep_lines: bool = False) -> list[list[NumberedRow]]:
    """Each sheet's rows that hold anything, with their line numbers. `keep_lines` leaves a cell's paragraphs be."""
    sheets = _workbook(path) if path.suffix.lower() in WORKBOOKS else [_delimited(path, encoding)]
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


def _delimited(path: Path, encoding: str) -> list[NumberedRow]:
    text = read_text(path, encoding)[0]
    if "\0" in text:
        raise WordtideError(f"“{path.name}” is damaged: it holds null characters. Save it again as CSV.")
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=_delimiter(text), skipinitialspace=True)
    rows, line = [], 1
    try:
        for row in reader:
            if reader.line_num > line and text.count('"') % 2:
                raise csv.Error("a quotation mark is opened and never closed")
            if (
                reader.line_num > line
                and reader.dialect.delimiter == "\t"
                and any(re.search(r"\n.*\t", c) for c in row)
            ):
                raise csv.Error("a cell starts with a quotation mark, and runs on into the rows below")
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        raise WordtideError(f"“{path.name}”, line {line}, could not be read: {error}.") from error
    return rows
