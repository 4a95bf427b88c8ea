"""CSV, workbooks and JSON Lines with a column of text. Each row is a document, and its other cells describe it."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from wordtide.corpus.dates.in_tables import Record, is_date_heading, plain_heading
from wordtide.corpus.dates.parsing import try_date
from wordtide.corpus.decoding import numbered_lines, read_text
from wordtide.corpus.metadata import split_header
from wordtide.corpus.readers.base import Header, Reader, ReadText, Sample
from wordtide.corpus.readers.common.beta_code import from_any_beta_code
from wordtide.corpus.readers.common.running_text import running_text
from wordtide.corpus.report_lines import PART_SKIPPED
from wordtide.corpus.sheets import TABLE_ENDINGS, read_sheets
from wordtide.corpus.values import ImportValues
from wordtide.errors import WordtideError, some_of

Sheet = tuple[list[Record], list[str]]
"""The rows, and why any others could not be read."""

_TEXT_HEADING = re.compile(
    r"(?:full|raw|plain)? ?(?:texts?|contents?|body|speech|transcript(?:ion)?|sentences?|passage|verse"
    r"|texte|testo|texto)"
)
_DESCRIPTION = re.compile(r".*\b(?:title|notes?|comments?|description|source|summary|licen[cs]e|citation)\b.*")
_WORDS_IF_HEADED, _WORDS_IF_NOT = 1.5, 20
_LONGEST_HEADING = 12


class NoTextColumnError(WordtideError):
    """The table may be the texts' metadata."""


def _text_column(rows: Sequence[Record], asked: str | None) -> str:
    columns = list(dict.fromkeys(column for _, row in rows for column in row))
    if asked:
        found = [column for column in columns if column.lower() == asked.strip().lower()]
    else:
        lengths = {column: mean(len(row.get(column, "").split()) for _, row in rows[:500]) for column in columns}
        found = [c for c in columns if _TEXT_HEADING.fullmatch(plain_heading(c)) and lengths[c] >= _WORDS_IF_HEADED]
        found = found or [
            c for c in columns if lengths[c] >= _WORDS_IF_NOT and not _DESCRIPTION.fullmatch(plain_heading(c))
        ]
    if any(len(column.split()) > _LONGEST_HEADING for column in columns):
        raise WordtideError("Its first row is already a text. Add a row of headings, such as “date” and “text”.")
    if len(found) > 1:
        raise WordtideError(f"Each of {some_of(found)} could be the text. Choose the column (the setting text_column).")
    if not found:
        raise NoTextColumnError(
            f"It is a table with no column {f'“{asked}”' if asked else 'of text'} among {some_of(columns, 6)}. "
            "If it holds dates, choose it as such; if texts, name their column (the setting text_column)."
        )
    return found[0]


def _sheets(path: Path, settings: ImportValues) -> Iterator[Sheet]:
    for sheet in read_sheets(path, settings["encoding"], keep_lines=True):
        try:
            yield split_header(sheet, is_heading=lambda cell: bool(_TEXT_HEADING.fullmatch(plain_heading(cell))))[1], []
        except WordtideError as fault:
            yield [], [str(fault)]


def _flat(record: dict[str, object]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            prefix = "" if key.lower() in ("meta", "metadata") else f"{key} "  # an edition's year is not the text's
            cells = {prefix + inner: cell for inner, cell in _flat(value).items()} | cells
        elif isinstance(value, list):
            cells[key] = " ".join(str(each.get("text", "") if isinstance(each, dict) else each) for each in value)
        else:
            cells[key] = "" if value is None else str(value)
    return cells


def _json_lines(path: Path, settings: ImportValues) -> Iterator[Sheet]:
    rows, faults = [], []
    for number, line in numbered_lines(read_text(path, settings["encoding"])[0]):
        try:
            if line:
                cells = _flat(json.loads(line))
                "".join(cells.values()).encode()  # JSON can spell half a character
                rows.append((number, cells))
        except (ValueError, AttributeError, RecursionError):
            faults.append(f"Line {number} is not a JSON object with valid text.")
    yield rows, faults


Load = Callable[[Path, ImportValues], Iterator[Sheet]]


def _documents(load: Load, path: Path, settings: ImportValues) -> list[tuple[Header, str]]:
    documents, sheets = [], list(load(path, settings))
    refusals: list[WordtideError] = []
    for number, (rows, faults) in enumerate(sheets, 1):
        sheet = f"sheet {number}, " * (len(sheets) > 1)
        try:
            if not rows:
                raise NoTextColumnError(faults[0] if faults else "It is empty.")
            column = _text_column(rows, settings["text_column"])
        except WordtideError as fault:
            refusals.append(fault)
            documents.append((Header(fault=f"Sheet {number}: {fault}"), ""))
            continue
        documents += [(Header(fault=fault), "") for fault in faults]
        for line, row in rows:
            fields = {key: " ".join(value.split()) for key, value in row.items() if key != column}
            documents.append((Header(f"{sheet}row {line}", fields), row.get(column, "")))
    if len(refusals) == len(sheets):
        raise refusals[0] if refusals else WordtideError("It is empty.")
    return documents


def _outline(load: Load, sample: Sample, settings: ImportValues) -> list[Header]:
    return [header for header, _ in _documents(load, sample.path, settings)]


def _read(load: Load, path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    for header, text in _documents(load, path, settings):
        try:
            if not header.fault:
                yield header.part, running_text(from_any_beta_code(text), settings)
        except WordtideError as fault:  # one row must not take the others with it
            yield header.part, running_text("", settings, remarks=[(PART_SKIPPED, str(fault))])


def _is_table(sample: Sample) -> bool:
    if sample.suffix in TABLE_ENDINGS:
        return True
    # GLAUx's metadata.txt, or Excel's “Unicode text”.
    rows = [line.split("\t") for line in sample.lines[:2]]
    headings = [cell for cell in rows[0] if len(cell) < 40] if rows and min(map(len, rows)) > 1 else []
    headed = any(is_date_heading(cell) or plain_heading(cell) in ("file", "text") for cell in headings)
    return headed and not any(map(try_date, headings))  # a letter may start with “Date”, a tab and a date


def _is_json_lines(sample: Sample) -> bool:
    return sample.suffix in (".jsonl", ".ndjson") or re.match(r'\s*\{ *"[^"\n]*" *:', sample.text) is not None


TABLE = Reader(
    "table",
    "table of texts",
    _is_table,
    partial(_read, _sheets),
    partial(_outline, _sheets),
    bytes_a_second=2e6,
    stored_share=2,
)
JSON_LINES = Reader(
    "jsonl", "JSON Lines", _is_json_lines, partial(_read, _json_lines), partial(_outline, _json_lines), stored_share=1.5
)
