"""Joining a user's metadata table to the files: which row is the header, the key and the date."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations, permutations, starmap
from pathlib import Path, PurePosixPath

from wordtide.corpus.dates.in_tables import DateReader, Record, is_date_heading, plain_heading, propose_date_columns
from wordtide.corpus.dates.parsing import UnreadableDateError, try_date
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.sheets import NumberedRow, read_sheets
from wordtide.corpus.store.documents import Document
from wordtide.corpus.tlg import find_tlg, tlg_of_parts
from wordtide.errors import WordtideError, some_of
from wordtide.settings import unknown

_KEY_HEADING = re.compile(r"(?:file|document|doc|text|path|datei)s? ?(?:name|id)?|id|name")


@dataclass
class Entry:
    """What the table says of one file."""

    line: int
    metadata: dict[str, str]
    years: YearRange | None = None
    date_fault: str = ""


@dataclass
class JoinedTable:
    columns: list[str]
    key_columns: list[str]
    date_columns: list[str]
    entries: dict[str, Entry] = field(default_factory=dict)
    """By document name."""
    problems: list[str] = field(default_factory=list)
    other_works: int = 0


@lru_cache(maxsize=2**16)
def _key(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().lower().replace("\\", "/")


def _name_part(text: str) -> str:
    return text.lstrip("0") if text.isdigit() else text


class _FileIndex:
    """Finds files by path, by name with or without its ending, by the parts of their names, or by TLG number."""

    def __init__(self, documents: Sequence[Document]) -> None:
        names = [document.name for document in documents]
        self._by_tlg: dict[str, set[str]] = defaultdict(set)
        for document in documents:
            self._by_tlg[document.metadata.get("tlg", "")].add(document.name)
        self._by_tlg.pop("", None)
        self.files_of = lru_cache(maxsize=2**12)(self._files_of)  # a value that many rows share may mean many files
        self._whole: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str, set[str]] = defaultdict(set)
        self._paths = {_key(name): name for name in names}
        for name in names:
            file, _, part = _key(name).partition("#")
            path = PurePosixPath(file)
            if part:  # a document inside a file goes by its own name, and by its file's
                for key in (_key(name), f"{path.name}#{part}", part, part.rpartition(".")[0] or part):
                    self._whole[_name_part(key)].add(name)
            for start in range(len(path.parts)):
                tail = "/".join(path.parts[start:])
                self._whole[tail].add(name)
                self._whole[_name_part(tail.removesuffix(path.suffix))].add(name)
            for part in re.split(r"[\W_]+", path.stem):
                self._parts[_name_part(part)].add(name)

    def whole(self, cell: str) -> set[str]:
        key = _key(cell)
        if found := self._whole.get(_name_part(key)):
            return found
        parts = key.split("/")  # a path from a folder above the imported one
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return next(({self._paths[tail]} for tail in tails if tail in self._paths), set())

    def by_tlg(self, cells: Sequence[str]) -> set[str]:
        """A work may be spread over several files, and its row in a catalogue describes them all."""
        if not self._by_tlg or len(cells) > 2:
            return set()
        return self._by_tlg.get(find_tlg(cells[0]) if len(cells) == 1 else tlg_of_parts(*cells), set())

    def by_parts(self, cells: Sequence[str]) -> set[str]:
        found = [self._parts.get(_name_part(_key(cell)), set()) if cell else set() for cell in cells]
        return set.intersection(*sorted(found, key=len))

    def _files_of(self, *cells: str) -> tuple[set[str], bool]:
        """The documents that a row with these keys may mean, and whether it means them all."""
        if work := self.by_tlg(cells):
            return work, True
        names = self.whole(cells[0]) if len(cells) == 1 else self.by_parts(cells)
        return names, len({name.partition("#")[0] for name in names}) == 1


def join_table(
    path: Path, documents: Sequence[Document], key_column: str | None, date_column: str | None, names_are_dated: bool
) -> JoinedTable:
    """Read a table and match its rows to the named documents. Columns left as None are proposed."""
    index = _FileIndex(documents)
    faults = []
    for sheet in read_sheets(path):
        try:
            columns, rows = split_header(
                sheet, names_a_file=lambda cell: bool(index.whole(cell) or index.by_tlg([cell]))
            )
            keys = _chosen(key_column, columns) if key_column else _propose_key(columns, rows, index)
            # Numbers that only look like years must not overrule the dates in the files' names.
            dates = (
                _chosen(date_column, columns)
                if date_column
                else propose_date_columns(columns, rows, not names_are_dated)
            )
            return _join(columns, rows, keys, DateReader.for_table(dates, columns, rows, bool(date_column)), index)
        except WordtideError as fault:
            faults.append(fault)
    raise WordtideError(f"In the table “{path.name}”: {faults[0] if faults else 'It is empty.'}")


def table_columns(path: Path) -> list[str]:
    """The headings of every sheet, to choose from."""
    columns = []
    for sheet in read_sheets(path):
        with suppress(WordtideError):
            columns += split_header(sheet)[0]
    return list(dict.fromkeys(columns))


def split_header(
    sheet: list[NumberedRow],
    names_a_file: Callable[[str], bool] = lambda cell: False,
    is_heading: Callable[[str], bool] = lambda cell: False,
) -> tuple[list[str], list[Record]]:
    """Pass over any title. The header is the first full row, preferably one that says “file” or “date”."""
    widths = [sum(map(bool, cells)) for _, cells in sheet]
    usual = Counter(widths[::-1]).most_common(1)[0][0]

    def is_labelled_header(cells: list[str]) -> bool:
        labels = any(
            is_heading(cell) or is_date_heading(cell) or _KEY_HEADING.fullmatch(plain_heading(cell)) for cell in cells
        )
        return labels and not any(map(try_date, cells))

    full = [n for n in range(min(len(sheet), 30)) if widths[n] >= min(usual, max(2, usual - 1))] or [0]
    start = next((n for n in full if is_labelled_header(sheet[n][1])), full[0])
    headings = sheet[start][1]
    if not is_labelled_header(headings) and any(map(names_a_file, headings)):  # the first row is already data
        headings, start = [""] * len(headings), start - 1
    body = [row for row in sheet[start + 1 :] if row[1] != headings]
    for line, cells in body:
        if any(cells[len(headings) :]):
            raise WordtideError(
                f"Line {line} has more cells than the header, so its values may have slipped into the wrong "
                "columns. Put quotation marks around any value that holds a separator."
            )
    columns: list[str] = []
    for number, heading in enumerate(headings, 1):
        columns.append(f"{heading or 'column'} {number}" if not heading or heading in columns else heading)
    records = [(line, dict(zip(columns, cells + [""] * len(columns), strict=False))) for line, cells in body]
    if not records:
        raise WordtideError("There is a header, but no rows.")
    return [column for column in columns if any(row[column] for _, row in records)], records


def _chosen(typed: str, columns: list[str]) -> list[str]:
    """One column, or several joined by +."""
    by_lower = {column.lower(): column for column in columns}
    names = [typed] if typed.lower() in by_lower else [name.strip() for name in typed.split("+")]
    for name in names:
        if name.lower() not in by_lower:
            raise unknown("column", name, columns)
    return [by_lower[name.lower()] for name in names]


def _propose_key(columns: list[str], rows: list[Record], index: _FileIndex) -> list[str]:
    @cache
    def files_identified(keys: tuple[str, ...]) -> int:
        found = starmap(index.files_of, set(zip(*([row[key] for _, row in rows] for key in keys), strict=True)))
        return len({name for names, is_clear in found if is_clear for name in names})

    def preference(keys: Sequence[str]) -> tuple[int, bool, bool]:
        headings = [plain_heading(key) for key in keys]
        named = any(_KEY_HEADING.fullmatch(h) or is_date_heading(h) for h in headings)
        return files_identified(tuple(keys)), bool(re.search("file|doc", headings[0])), named

    tlg_columns = [column for column in columns if "tlg" in column.lower()]  # Diorisis has tlgAuthor and tlgId
    best: Sequence[str] = max([*([column] for column in columns), *permutations(tlg_columns, 2)], key=preference)
    if not files_identified(tuple(best)):
        in_names = [column for column in columns if any(index.by_parts([row[column]]) for _, row in rows)]
        best = max(combinations(in_names, 2), key=preference, default=best)
    if not files_identified(tuple(best)):
        raise WordtideError(
            f"No column names the files that are being imported. Its columns are {some_of(columns, 8)}. "
            "Add a column with each file's name, or with its TLG number or CTS URN."
        )
    return list(best)


def _join(
    columns: list[str], rows: list[Record], keys: list[str], reader: DateReader, index: _FileIndex
) -> JoinedTable:
    dates = reader.columns
    joined = JoinedTable(columns, keys, dates)
    described = [column for column in columns if column not in dates and [column] != keys]
    for line, row in rows:
        key = " + ".join(row[column] for column in keys)
        names, is_clear = index.files_of(*(row[column] for column in keys))
        if not names and (find_tlg(key) or (len(keys) == 2 and "tlg" in keys[0].lower())):
            joined.other_works += 1  # a catalogue lists far more than any corpus holds
            continue
        if not is_clear:
            matches = f"could mean {some_of(sorted(names), 3)}" if names else "matches no file"
            joined.problems.append(f"Line {line}: “{key}” {matches}, so the row was not used.")
            continue
        entry = Entry(line, {column: row[column] for column in described})
        try:
            entry.years = reader.read(row)
        except UnreadableDateError as fault:
            entry.date_fault = f"Line {line} of the table: {fault}"
        earlier = joined.entries.get(min(names))
        if earlier:
            joined.problems.append(f"Line {line}: “{key}” already stands on line {earlier.line}.")
            if earlier.years != entry.years:
                earlier.years = None
                earlier.date_fault = f"Lines {earlier.line} and {line} of the table give it different dates."
        for name in names:
            joined.entries.setdefault(name, entry)
    if not joined.entries:
        raise WordtideError(f"No value under “{' + '.join(keys)}” names a file that is being imported.")
    return joined
