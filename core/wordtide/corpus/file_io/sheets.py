"""The cells of a table that a user saved as CSV, TSV or a workbook."""

import csv
import io
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from wordtide.corpus.file_io.decoding import MAX_WHOLE_BYTES, refuse_large_file
from wordtide.corpus.file_io.pieces import opening, read_pieces, too_long_error
from wordtide.errors import WordtideError
from wordtide.table import unescape_formula

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_ENDINGS = (".csv", ".tsv", *WORKBOOK_ENDINGS)

_QUOTED_CELL = re.compile(r'(?<![^\r\n,;\t|])"(?>(?:[^"]++|"")*)"(?![^\r\n,;\t|])')
_SEPARATOR_LINE = re.compile(r'\A"?sep=([,;\t|])"?[,;\t|]*(?=[\r\n])', re.IGNORECASE)  # Excel's
_LONG_CELL = re.compile(r"""[^\n,;\t|"']{200,}""")  # on which CleverCSV takes quadratic time
_OPEN_CELL = re.compile(r'(?<![^\r\n,;\t|])"(?>(?:[^"]++|"")*)\Z')
# What R, pandas, databases and spreadsheets write for no value, and what people do.
_MISSING = re.compile(r"NA|<NA>|NULL|(?i:n/a|n\.a\.|nan)|#(?:N/A|NV|[A-Z/0]+[!?])|[-–—−?.]*")
_DECLARED_CORNER = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>(?!</c>)')
_DIALECT_SAMPLE_LENGTH = 2**20
_DIALECT_SAMPLE_LINES = 50
_OTHER_DELIMITERS = ";\t|"
_MAX_CELL_LENGTH = 2**26
_ALWAYS_ALLOWED_CELLS = 3_000_000
_MAX_CELLS_PER_FILLED_CELL = 50

NumberedRow = tuple[int, list[str]]


def read_sheets(path: Path, keep_lines: bool = False, bad_rows: list[str] | None = None) -> list[list[NumberedRow]]:
    """Return each sheet's rows that hold anything, with their line numbers.

    `keep_lines` keeps the line ends within a cell. A row that cannot be read is described in `bad_rows`; without that
    list, it raises an error.
    """
    with suppress(OSError):  # reading it raises a clearer error
        refuse_large_file(path, in_pieces=False)
    return [rows for sheet in stream_sheets(path, "auto", keep_lines, bad_rows) if (rows := list(sheet))]


def stream_sheets(
    path: Path, encoding: str, keep_lines: bool, bad_rows: list[str] | None
) -> Iterator[Iterator[NumberedRow]]:
    """Yield the sheets as `read_sheets` does, but read a CSV file's rows lazily. A sheet may have no rows."""
    for sheet in (
        _read_workbook(path) if path.suffix.lower() in WORKBOOK_ENDINGS else [_read_csv(path, encoding, bad_rows)]
    ):
        cleaned = ((line, [_cell_text(cell, keep_lines) for cell in cells]) for line, cells in sheet)
        yield (row for row in cleaned if any(row[1]))


def is_missing(cell: str) -> bool:
    """Return whether a cell is empty, or only says that it has no value."""
    return _MISSING.fullmatch(cell) is not None


def count_rows(path: Path, encoding: str) -> Iterator[int]:
    """Yield the number of filled rows in each stretch of a CSV file, as fast as it can be parsed."""
    csv.field_size_limit(_MAX_CELL_LENGTH)
    with suppress(csv.Error):
        rows = csv.reader(
            _csv_lines(path, encoding), delimiter=_detect_delimiter(path, encoding), skipinitialspace=True
        )
        yield from iter(lambda: sum(map(any, islice(rows, 10_000))), 0)


def _cell_text(cell: object, keep_lines: bool) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return unescape_formula(str(cell).strip() if keep_lines else " ".join(str(cell).split()))


def _read_workbook(path: Path) -> list[Iterable[tuple[int, list[Any]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        refuse_large_file(path, in_pieces=False)
        _refuse_sparse_xlsx(path)
        with CalamineWorkbook.from_path(path) as book:
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
            return [_filled_rows(path, sheet) for sheet in sheets]
    except (CalamineError, OSError) as error:
        if "Cell limit exceeded" in str(error):
            raise _far_cell_error(path) from error
        raise WordtideError(
            f"“{path.name}” could not be read as a workbook ({error}). Save it again as .xlsx or .csv."
        ) from error


def _refuse_sparse_xlsx(path: Path) -> None:
    """Refuse an .xlsx with a stray far cell before calamine, which allocates the whole rectangle around it."""
    # Any damage is left for calamine to report.
    with suppress(BadZipFile, EOFError, zlib.error, RuntimeError, ValueError), ZipFile(path) as book:
        for sheet in (each for each in book.infolist() if each.filename.startswith("xl/worksheets/")):
            with book.open(sheet) as stream:
                markup = stream.read(2**12)
                # The declared area includes cells that are only formatted, so it is no more than a reason to look.
                if _area(_DECLARED_CORNER.findall(markup)) <= max(_ALWAYS_ALLOWED_CELLS, sheet.file_size):
                    continue
                cells = _FILLED_CELL.findall(markup + stream.read(MAX_WHOLE_BYTES))
            if _area(cells) > max(_ALWAYS_ALLOWED_CELLS, _MAX_CELLS_PER_FILLED_CELL * len(cells)):
                raise _far_cell_error(path)


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    """Return the size of the rectangle from A1 that holds these cells, each given as its letters and its digits."""
    columns = (reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0) for letters, _ in cells)
    return max(columns, default=0) * max((int(digits) for _, digits in cells), default=0)


def _filled_rows(path: Path, sheet: Any) -> list[tuple[int, list[Any]]]:
    """Return the numbered rows that hold anything. Each is as wide as the sheet, so a very sparse sheet is refused."""
    last_row, last_column = sheet.end or (0, 0)
    area = (last_row + 1) * (last_column + 1)
    if area > _ALWAYS_ALLOWED_CELLS:
        filled = sum(len(row) - row.count("") for row in sheet.iter_rows())
        if area > _MAX_CELLS_PER_FILLED_CELL * filled:
            raise _far_cell_error(path)
    return [(line, row) for line, row in enumerate(sheet.to_python(False), 1) if row.count("") < len(row)]


def _far_cell_error(path: Path) -> WordtideError:
    return WordtideError(
        f"“{path.name}” has something in a cell far from its other cells. Copy the table into a new workbook."
    )


def _detect_delimiter(path: Path, encoding: str) -> str:
    """Return the delimiter, judged by the last lines of the file's start, since the very first may be a title."""
    length = _DIALECT_SAMPLE_LENGTH
    lines: list[str] = []
    is_whole = False
    while not is_whole and len(lines) < _DIALECT_SAMPLE_LINES and length < MAX_WHOLE_BYTES:
        text = opening(path, encoding, length)
        is_whole = len(text) < length
        length *= 4
        # A cell of prose is full of commas and line ends that say nothing about the table.
        text = _QUOTED_CELL.sub("x", _SEPARATOR_LINE.sub("", text.replace("\0", "")))
        lines = re.split(r"\r\n?|\n", text if is_whole else _OPEN_CELL.sub("", text))
        lines = [line for line in lines[: None if is_whole else -1] if line.strip()][-_DIALECT_SAMPLE_LINES:]
    if len(lines) > 1 and all("\t" in line.strip() for line in lines):
        return "\t"
    sample = _LONG_CELL.sub("x", "\n".join(lines)[-50_000:])
    if not any(delimiter in sample for delimiter in _OTHER_DELIMITERS):
        return ","
    from clevercsv import Sniffer  # slow to import

    dialect = Sniffer().sniff(sample, delimiters=[",", *_OTHER_DELIMITERS])
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _csv_lines(path: Path, encoding: str) -> Iterator[str]:
    for number, text in enumerate(read_pieces(path, encoding)):
        if "\0" in text:
            raise WordtideError(f"“{path.name}” is damaged: it holds null characters. Save it again as CSV.")
        yield from io.StringIO(text if number else _SEPARATOR_LINE.sub("", text), newline="")


def _read_csv(path: Path, encoding: str, bad_rows: list[str] | None) -> Iterator[NumberedRow]:
    csv.field_size_limit(_MAX_CELL_LENGTH)
    fault = "a quotation mark is opened and never closed"
    for line, row in _parse_csv(_csv_lines(path, encoding), _detect_delimiter(path, encoding), path.name):
        if row is not None:
            yield line, row
        elif bad_rows is None:
            raise WordtideError(f"“{path.name}”, line {line}, could not be read: {fault}.")
        else:
            bad_rows.append(f"Line {line} was not read: {fault}.")


def _parse_csv(lines: Iterator[str], delimiter: str, name: str) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row with its line, or None for a row whose quotation mark would swallow the rows below it.

    Those rows are then read by themselves.
    """
    number = 1
    row_lines: list[str] = []
    put_back = deque[str]()

    def remembered_lines() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            row_lines.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(remembered_lines(), delimiter=delimiter, skipinitialspace=True):
                if len(row_lines) > 1 and _has_unclosed_quote(row_lines, delimiter):
                    break
                yield number, row
                number += len(row_lines)
                row_lines.clear()
            else:
                return
        except csv.Error as error:  # the cell is past the limit
            if len(row_lines) == 1:
                raise too_long_error(name, _MAX_CELL_LENGTH) from error
        # Programs write tabs between cells without quoting, so there the mark belongs to the text.
        yield number, row_lines[0].rstrip("\r\n").split("\t") if delimiter == "\t" else None
        put_back.extendleft(reversed(row_lines[1:]))
        number += 1
        row_lines.clear()


def _has_unclosed_quote(lines: list[str], delimiter: str) -> bool:
    if delimiter == "\t" and lines[0].count("\t") == lines[1].count("\t") > 0:
        return True
    tidy = (re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', line) for line in lines)
    try:
        list(csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False
