"""CSV, workbooks and JSON with a column of text. Each row is a document, and its other cells describe it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from wordtide.corpus.dates.in_tables import Record, is_date_heading, plain_heading
from wordtide.corpus.dates.parsing import try_date
from wordtide.corpus.decoding import numbered_lines, read_text
from wordtide.corpus.metadata.headings import split_header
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
_COUNTS = re.compile(r"(?:gram|word|token|term)s?[ _]?(?:counts?|freq\w*)$", re.IGNORECASE)
_ZOTERO = {"Key", "Item Type", "Publication Year"}
_WORDS_IF_HEADED, _WORDS_IF_NOT = 1.5, 20
_LONGEST_HEADING = 12


class NoTextColumnError(WordtideError):
    """The table may be the texts' metadata."""


def _text_column(rows: Sequence[Record], asked: str | None) -> str:
    columns = list(dict.fromkeys(column for _, row in rows for column in row))
    if asked:
        found = [column for column in columns if column.lower() == asked.strip().lower()]
    elif _ZOTERO.issubset(columns):  # its abstracts and tags are long, but no texts
        found = []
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
    bad_rows: list[str] = []
    for sheet in read_sheets(path, settings["encoding"], keep_lines=True, bad_rows=bad_rows):
        faults = list(bad_rows)
        try:
            _, rows = split_header(
                sheet, faults, is_heading=lambda cell: bool(_TEXT_HEADING.fullmatch(plain_heading(cell)))
            )
            yield rows, faults
        except WordtideError as fault:
            yield [], [str(fault)]


def _flat(record: dict[str, object]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and _COUNTS.search(key):  # Constellate's would make a column of every word
            continue
        if isinstance(value, dict):
            prefix = "" if key.lower() in ("meta", "metadata") else f"{key} "  # an edition's year is not the text's
            cells = {prefix + inner: cell for inner, cell in _flat(value).items()} | cells
        elif isinstance(value, list):
            cells[key] = " ".join(str(each.get("text", "") if isinstance(each, dict) else each) for each in value)
        else:
            cells[key] = "" if value is None else str(value)
    return cells


def _listed(whole: object) -> list[object]:
    """The records of a JSON file: its list, the one list in it, its values by id, or else itself."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    if any(_TEXT_HEADING.fullmatch(plain_heading(key)) and isinstance(value, str) for key, value in whole.items()):
        return [whole]
    lists = [each for each in whole.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    if lists and not any(is_date_heading(key) for key in whole):  # a dated record may list its own paragraphs
        return max(lists, key=lambda each: len(str(each[0])) * len(each))
    if len(whole) > 1 and all(isinstance(each, dict) for each in whole.values()):
        return [{"id": key} | record for key, record in whole.items()]
    return [whole]


def _json(path: Path, settings: ImportValues) -> Iterator[Sheet]:
    text, rows, faults = read_text(path, settings["encoding"])[0], [], []
    records: Iterable[tuple[int, object]]
    try:
        records, unit = enumerate(_listed(json.loads(text, strict=False)), 1), "Record"
    except (ValueError, RecursionError) as error:
        if not re.match(r"\s*\{[^\r\n]*\S", text):
            raise WordtideError(f"“{path.name}” is not valid JSON: {error}.") from error
        records, unit = ((number, line) for number, line in numbered_lines(text) if line), "Line"
    for number, record in records:
        try:
            cells = _flat(json.loads(record) if unit == "Line" else record)  # type: ignore[arg-type]
            "".join(cells.values()).encode()  # JSON can spell half a character
            rows.append((number, cells))
        except (ValueError, AttributeError, RecursionError):
            faults.append(f"{unit} {number} is not a JSON object with valid text.")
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


def _is_json(sample: Sample) -> bool:
    starts_like_it = re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*" *:', sample.text) is not None
    return starts_like_it or sample.suffix in (".json", ".jsonl", ".ndjson")


TABLE = Reader(
    "table",
    "table of texts",
    _is_table,
    partial(_read, _sheets),
    partial(_outline, _sheets),
    bytes_a_second=2e6,
    stored_share=2,
)
JSON = Reader("jsonl", "JSON", _is_json, partial(_read, _json), partial(_outline, _json), stored_share=1.5)
