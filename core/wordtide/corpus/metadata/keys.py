"""Which documents a table's row means: by their files' names, or by a column that they already have."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, permutations, starmap
from pathlib import PurePosixPath

from wordtide.corpus.dates.in_tables import Record, heading_in_words, is_date_heading, plain_heading
from wordtide.corpus.metadata.headings import KEY_HEADING
from wordtide.corpus.store.documents import Document
from wordtide.corpus.tlg import find_tlg, tlg_of_parts


@lru_cache(maxsize=2**16)
def _key(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().lower().replace("\\", "/")


def _name_part(text: str) -> str:
    return (text.lstrip("0") or "0") if text.isdigit() else text


class FileIndex:
    """Finds files by path, by name with or without its ending, by the parts of their names, or by TLG number."""

    def __init__(self, documents: Sequence[Document]) -> None:
        names = [document.name for document in documents]
        self._by_tlg: dict[str, set[str]] = defaultdict(set)
        for document in documents:
            self._by_tlg[document.metadata.get("tlg", "")].add(document.name)
        self._by_tlg.pop("", None)
        self.files_of = lru_cache(maxsize=2**12)(self._files_of)  # a value that many rows share may mean many files
        self._whole: dict[str, set[str]] = defaultdict(set)
        self.by_part: dict[str, set[str]] = defaultdict(set)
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
                self.by_part[_name_part(part)].add(name)

    def whole(self, cell: str) -> set[str]:
        if "; " in cell and ("/" in cell or "\\" in cell):  # Zotero lists all of an item's attachments
            return next(filter(None, map(self.whole, cell.split("; "))), set())
        key = _key(cell)
        if found := self._whole.get(_name_part(key)):
            return found
        parts = key.split("/")  # a path from a folder above the imported one
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        found = next(({self._paths[tail]} for tail in tails if tail in self._paths), set())
        is_absolute = re.match(r"/|[a-z]:/", key)  # on another computer, whose folders say nothing
        return found or (self._whole.get(parts[-1], set()) if is_absolute else set())

    def by_tlg(self, cells: Sequence[str]) -> set[str]:
        """A work may be spread over several files, and its row in a catalogue describes them all."""
        if not self._by_tlg or len(cells) > 2:
            return set()
        return self._by_tlg.get(find_tlg(cells[0]) if len(cells) == 1 else tlg_of_parts(*cells), set())

    def by_parts(self, cells: Sequence[str]) -> set[str]:
        found = [self.by_part.get(_name_part(_key(cell)), set()) if cell else set() for cell in cells]
        return set.intersection(*sorted(found, key=len))

    def _files_of(self, *cells: str) -> tuple[set[str], bool]:
        """The documents that a row with these keys may mean, and whether it means them all."""
        if work := self.by_tlg(cells):
            return work, True
        names = self.whole(cells[0]) if len(cells) == 1 else self.by_parts(cells)
        return names, len({name.partition("#")[0] for name in names}) == 1


def propose_key(columns: list[str], rows: list[Record], index: FileIndex) -> list[str]:
    @cache
    def files_identified(keys: tuple[str, ...]) -> int:
        found = starmap(index.files_of, set(zip(*([row[key] for _, row in rows] for key in keys), strict=True)))
        return len({name for names, is_clear in found if is_clear for name in names})

    def preference(keys: Sequence[str]) -> tuple[int, bool, bool]:
        headings = [plain_heading(key) for key in keys]
        named = any(KEY_HEADING.fullmatch(h) or is_date_heading(h) for h in headings)
        return files_identified(tuple(keys)), bool(re.search("file|doc", headings[0])), named

    tlg_columns = [column for column in columns if "tlg" in column.lower()]  # Diorisis has tlgAuthor and tlgId
    best: Sequence[str] = max([*([column] for column in columns), *permutations(tlg_columns, 2)], key=preference)
    if not files_identified(tuple(best)):
        in_names = [column for column in columns if any(index.by_parts([row[column]]) for _, row in rows)]
        best = max(combinations(in_names, 2), key=preference, default=best)
    return list(best) if files_identified(tuple(best)) else []


class ColumnIndex:
    """Finds all the documents that have a value in one column, as a look-up table of countries means them."""

    def __init__(self, column: str, values: dict[str, set[str]]) -> None:
        """Without a column, the values are the parts of the files' names."""
        self.column, self._values = column, values

    def files_of(self, *cells: str) -> tuple[set[str], bool]:
        names = self._values.get(_name_part(_key(cells[0])), set()) if cells[0] else set()
        return names, bool(names)


def propose_look_up(
    columns: list[str], rows: list[Record], documents: Sequence[Document], index: FileIndex
) -> tuple[str, ColumnIndex] | None:
    """The table's column and the corpus's that have most in common. Where their headings agree, any value will do."""
    by_column: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for document in documents:
        year = {"year": str(document.years.midpoint)} if document.years else {}
        for column, value in (year | document.metadata).items():
            by_column[column][_name_part(_key(value))].add(document.name)
    known = [*(ColumnIndex(*each) for each in by_column.items()), ColumnIndex("", index.by_part)]
    found = []
    for place, column in enumerate(columns):
        cells = [row[column] for _, row in rows if row[column]]
        if 2 * len(set(cells)) <= len(cells):  # a key stands once
            continue
        are_numbers = all(map(str.isdecimal, cells))  # any two columns of small numbers have some in common
        for other in known:
            reached = len(set().union(*(other.files_of(cell)[0] for cell in set(cells))))
            headings = heading_in_words(column), heading_in_words(other.column)
            same = headings[0] == headings[1] or all(each.split()[-1:] == ["id"] for each in headings)
            if reached and (same or (2 * reached >= len(documents) and not are_numbers)):
                found.append(((same, reached, -place), column, other))
    return max(found, key=lambda each: each[0])[1:] if found else None
