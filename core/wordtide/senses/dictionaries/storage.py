"""A dictionary's two files in a project: its entries, each compressed by itself, and an index of them."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.corpus.dates.years import YearRange
from wordtide.senses.dictionaries.entries import DictionarySense, Entry, Quotation
from wordtide.serialisation import load_json, reading_project_file, save_json

_ENTRIES_FILE = "entries.zlib"
_INDEX_FILE = "index.json"
_MAX_SUMMARY_LENGTH = 80


class IndexRow(NamedTuple):
    """What a list of entries shows of one, and where it is stored."""

    headword: str
    homograph: int
    summary: str
    senses: int
    quotations: int
    offset: int
    length: int


def summary_of(entry: Entry) -> str:
    """Return the start of an entry's top-level glosses, or else of its note."""
    summary = " · ".join(sense.gloss for sense in entry.senses if sense.gloss) or entry.note
    return summary if len(summary) <= _MAX_SUMMARY_LENGTH else f"{summary[:_MAX_SUMMARY_LENGTH].rstrip()}…"


def write_dictionary(folder: Path, entries: Iterable[Entry]) -> tuple[list[IndexRow], int]:
    """Write the entries. Return their index, and the number of exact repeats that were left out.

    Different entries with the same headword and number are numbered anew, so that homographs stay apart.
    """
    rows: list[IndexRow] = []
    seen: set[tuple[str, int, int]] = set()
    repeats = 0
    encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)
    with (folder / _ENTRIES_FILE).open("wb") as file:
        for entry in entries:
            line = encoder.encode([entry.note, [_as_list(sense) for sense in entry.senses]]).encode(errors="replace")
            if (key := (entry.headword, entry.homograph, hash(line))) in seen:
                repeats += 1
                continue
            seen.add(key)
            counts = [len(sense.quotations) for sense in entry.walk()]
            offset = file.tell()
            length = file.write(zlib.compress(line, 1))
            rows.append(IndexRow(*key[:2], summary_of(entry), len(counts), sum(counts), offset, length))
    rows = _with_distinct_homographs(rows)
    save_json(folder / _INDEX_FILE, rows)
    return rows, repeats


def _with_distinct_homographs(rows: list[IndexRow]) -> list[IndexRow]:
    counts = Counter((row.headword, row.homograph) for row in rows)
    taken = {key for key, count in counts.items() if count == 1}
    distinct = []
    for row in rows:
        number = row.homograph
        if counts[row.headword, number] > 1:
            number = number or 1
            while (row.headword, number) in taken:
                number += 1
            taken.add((row.headword, number))
        distinct.append(row._replace(homograph=number))
    return distinct


def read_index(folder: Path) -> list[IndexRow]:
    """Return the index of a stored dictionary."""
    with reading_project_file(folder / _INDEX_FILE):
        return [IndexRow(*row) for row in load_json(folder / _INDEX_FILE)]


def read_entry(folder: Path, row: IndexRow) -> Entry:
    """Return one entry of a stored dictionary."""
    with reading_project_file(folder / _ENTRIES_FILE), (folder / _ENTRIES_FILE).open("rb") as file:
        file.seek(row.offset)
        note, senses = json.loads(zlib.decompress(file.read(row.length)))
        return Entry(row.headword, row.homograph, note, [_from_list(*sense) for sense in senses])


def _as_list(sense: DictionarySense) -> list[Any]:
    return [sense.number, sense.gloss, sense.quotations, [_as_list(each) for each in sense.senses]]


def _from_list(number: str, gloss: str, quotations: list[Any], senses: list[Any]) -> DictionarySense:
    read = [Quotation(*each[:-1])._replace(years=each[-1] and YearRange(*each[-1])) for each in quotations]
    return DictionarySense(number, gloss, read, [_from_list(*each) for each in senses])
