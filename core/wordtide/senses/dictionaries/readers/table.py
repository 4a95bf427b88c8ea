"""A dictionary as a plain table, with a row for each quotation: word, sense, parent, gloss and quotation."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wordtide.corpus.dates.in_tables import normalise_heading
from wordtide.corpus.dates.parsing import try_parse_date
from wordtide.corpus.file_io.sheets import NumberedRow, is_missing, read_sheets
from wordtide.errors import WordtideError
from wordtide.senses.dictionaries.entries import DictionarySense, Entry, Quotation
from wordtide.senses.dictionaries.readers.numbering import number_senses, split_homograph
from wordtide.senses.dictionaries.readers.references import REFERENCE, ReferenceResolver, split_reference

_HEADINGS = {
    "word": ("word", "headword", "lemma", "entry"),
    "homograph": ("homograph",),
    "sense": ("sense", "sense number", "sense id", "number"),
    "parent": ("parent", "parent sense"),
    "gloss": ("gloss", "definition", "meaning"),
    "quotation": ("quotation", "quotations", "quote", "example"),
    "reference": ("reference", "citation", "source"),
    "year": ("year", "date"),
}
_COLUMN_OF_HEADING = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_MAX_TITLE_ROWS = 10
_MAX_DEPTH = 20
_LABEL = re.compile(r"(?:\(?(?:\d+[a-z]?|[IVXivx]+|[^\W\d])\)?(?:\.|$))+")


class _Row(NamedTuple):
    where: str
    """The file and the line, for messages."""
    word: str = ""
    homograph: str = ""
    sense: str = ""
    parent: str = ""
    gloss: str = ""
    quotation: str = ""
    reference: str = ""
    year: str = ""


def read_table(path: Path) -> list[Entry]:
    """Return the entries of a table, or none if no sheet has the headings. An empty word repeats the one above."""
    rows_by_word: dict[tuple[str, int], list[_Row]] = {}
    for sheet in read_sheets(path):
        word = None
        for row in _rows(path.name, sheet):
            if row.word:
                word = split_homograph(f"{row.word} {row.homograph}" if row.homograph.isdecimal() else row.word)
            if word is None:
                raise WordtideError(f"{row.where} has no word.")
            if row.sense or row.gloss or row.quotation or row.reference:
                rows_by_word.setdefault(word, []).append(row)
    return [Entry(*word, senses=_senses(rows)) for word, rows in rows_by_word.items()]


def _rows(name: str, sheet: Sequence[NumberedRow]) -> Iterator[_Row]:
    for start, (_, headings) in enumerate(sheet[:_MAX_TITLE_ROWS], 1):
        columns = [_COLUMN_OF_HEADING.get(normalise_heading(heading)) for heading in headings]
        if "word" in columns and ("sense" in columns or "gloss" in columns):
            for line, cells in sheet[start:]:
                if any(cells[len(columns) :]):
                    raise WordtideError(
                        f"“{name}”, line {line}, has more cells than there are headings. "
                        "Put any cell that holds a comma in quotation marks."
                    )
                pairs = zip(columns, cells, strict=False)
                values = {key: cell for key, cell in pairs if key and (key == "word" or not is_missing(cell))}
                if any(values.values()) and cells != headings:
                    yield _Row(f"“{name}”, line {line},", **values)
            return


def _senses(rows: Sequence[_Row]) -> list[DictionarySense]:
    """Return one word's senses. A row with neither a sense nor a gloss adds a quotation to the sense above."""
    senses: list[tuple[_Row, DictionarySense]] = []
    resolver = ReferenceResolver()
    sense = None
    for row in rows:
        row = row._replace(sense=row.sense.rstrip("."), parent=row.parent.rstrip("."))
        if row.sense or row.gloss or sense is None:
            sense = next((each for first, each in reversed(senses) if _is_same_sense(row, first)), None)
        if sense is None:
            is_label = _LABEL.fullmatch(row.sense)
            gloss = row.gloss if is_label else ": ".join(filter(None, (row.sense, row.gloss)))
            sense = DictionarySense(row.sense if is_label else "", gloss)
            senses.append((row, sense))
        sense.gloss = sense.gloss or row.gloss
        if row.quotation or row.reference:
            sense.quotations.append(_quotation(row, resolver))
    return _tree(senses)


def _is_same_sense(row: _Row, first: _Row) -> bool:
    if not row.sense:
        return row.gloss == first.gloss
    if row.sense != first.sense or row.parent not in ("", first.parent):
        return False
    if row.gloss and first.gloss and row.gloss != first.gloss:
        if row.parent == first.parent and not row.parent:
            raise WordtideError(
                f"{row.where} gives sense {row.sense} a second gloss. If this is another word of the same spelling, "
                "put a number after the word, as in “sero2”."
            )
        return False
    return True


def _tree(senses: Sequence[tuple[_Row, DictionarySense]]) -> list[DictionarySense]:
    """Put each sense below its parent: the nearest above with that name, or else the first below."""
    parents: list[int | None] = []
    for index, (row, _) in enumerate(senses):
        name = row.parent or (row.sense.rpartition(".")[0] if _LABEL.fullmatch(row.sense) else "")
        nearest_first = (*reversed(range(index)), *range(index + 1, len(senses)))
        parents.append(next((other for other in nearest_first if name and name in _names(senses[other][0])), None))
        if row.parent and parents[-1] is None:
            raise WordtideError(f"{row.where} has the parent “{row.parent}”, which is not a sense of this word.")
    tops: list[DictionarySense] = []
    for (row, sense), parent in zip(senses, parents, strict=True):
        ancestor = parent
        for _ in range(_MAX_DEPTH):
            ancestor = None if ancestor is None else parents[ancestor]
        if ancestor is not None:
            raise WordtideError(f"{row.where} has a sense that lies below itself. Check the column “parent”.")
        (tops if parent is None else senses[parent][1].senses).append(sense)
    number_senses(tops)
    return tops


def _names(row: _Row) -> tuple[str, ...]:
    return row.sense or row.gloss, f"{row.parent}.{row.sense}"


def _quotation(row: _Row, resolver: ReferenceResolver) -> Quotation:
    """Return a row's quotation. Its reference may have a column, or end the quotation's own cell."""
    years = try_parse_date(row.year) if row.year else None
    if row.year and not years:
        raise WordtideError(f"{row.where} has “{row.year}”, which is not a date. Write it as 1611 or 44 BC.")
    wording = row.quotation
    reference = row.reference
    if not reference and (match := REFERENCE.search(wording)) and not wording[match.end() :].strip(" .)"):
        reference = match[0]
        wording = wording[: match.start()].rstrip(" ,;:(—–")
    quotation = resolver.quotation(wording, *split_reference(reference)) if reference else Quotation(wording)
    return quotation._replace(years=years)
