"""Reading what is known about change: a list of changed words, labels, or graded scores."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from pathlib import Path

from wordtide.corpus.normalise import normalise
from wordtide.corpus.sheets import NumberedRow, read_sheets
from wordtide.errors import WordtideError, counted, some_of

_LABELS = {
    **dict.fromkeys(["change", "changed", "changing", "yes", "true"], 1.0),
    **dict.fromkeys(["static", "stable", "unchanged", "no change", "no", "false"], 0.0),
}
_WORD_HEADINGS = {"word", "words", "lemma", "lemmas", "lemmata", "target", "targets", "term", "changed words"}
# In order of preference. DWUG's statistics have a dozen other columns of numbers.
_LABEL_HEADINGS = ("change_binary", "binary", "label", "changed")
_GRADE_HEADINGS = ("change_graded", "graded", "change", "score", "gold", "rank")
_SEMEVAL_FILES = ("binary.txt", "graded.txt")


@dataclass(frozen=True)
class Gold:
    changed: dict[str, bool] = field(default_factory=dict)
    """If no word is marked unchanged, every word that is not listed counts as such."""
    graded: dict[str, float] = field(default_factory=dict)
    """Higher is more change."""

    @property
    def words(self) -> list[str]:
        return list(self.changed | self.graded)

    def describe(self) -> str:
        changed = sum(self.changed.values())
        parts = {"changed": changed, "unchanged": len(self.changed) - changed, "with a graded score": len(self.graded)}
        return f"{counted(len(self.words), 'word')}: " + ", ".join(f"{n:,} {what}" for what, n in parts.items() if n)


def gold_files(path: Path) -> list[Path]:
    """A folder stands for SemEval's two files in it, or in its `truth` folder."""
    if not path.exists():
        raise WordtideError(f"“{path}” does not exist. Check its spelling, or whether it has moved.")
    if not path.is_dir():
        return [path]
    for folder in (path, path / "truth"):
        if files := sorted(file for file in folder.glob("*") if file.name.lower() in _SEMEVAL_FILES):
            return files
    raise WordtideError(f"The folder “{path.name}” holds neither binary.txt nor graded.txt. Choose a file in it.")


def read_gold(path: Path) -> Gold:
    parts = [_read_file(file) for file in gold_files(path)]
    gold = Gold(
        {word: label for part in parts for word, label in part.changed.items()},
        {word: grade for part in parts for word, grade in part.graded.items()},
    )
    if not any(gold.changed.values()) and not gold.graded:
        raise WordtideError(f"“{path.name}” marks no word as changed, so there is nothing to look for.")
    return gold


def _value(cell: str) -> float | None:
    try:
        number = _LABELS[cell.lower()] if cell.lower() in _LABELS else float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _table(path: Path) -> list[NumberedRow]:
    """The rows below any title, all of one width."""
    sheets = read_sheets(path)
    if not sheets:
        raise WordtideError(f"“{path.name}” is empty. It should list a word on each line.")
    used = sorted({place for _, cells in sheets[0] for place, cell in enumerate(cells) if cell})
    rows = [(line, [cells[n] if n < len(cells) else "" for n in used]) for line, cells in sheets[0]]
    rows = [row for row in rows if not row[1][0].startswith("#")] or rows
    if len(rows) == 1 and all(_value(cell) is None for cell in rows[0][1]):  # a list on one line
        return [(rows[0][0], [cell]) for cell in rows[0][1]]
    if len(used) == 1:
        parted = [(line, cells[0].rsplit(" ", 1)) for line, cells in rows]
        if 2 * sum(len(cells) == 2 and _value(cells[1]) is not None for _, cells in parted) > len(rows):
            rows = [(line, [*cells, ""][:2]) for line, cells in parted]  # a space before the score
            return list(dropwhile(lambda row: _value(row[1][1]) is None, rows))
    width = max(Counter(sum(map(bool, cells)) for _, cells in rows).items(), key=lambda pair: pair[::-1])[0]
    if width == 1 and not any(_value(cell) is not None for _, cells in rows for cell in cells[1:]):
        return [(line, cells[:1]) for line, cells in dropwhile(lambda row: any(row[1][1:]), rows)] or rows
    return list(dropwhile(lambda row: sum(map(bool, row[1])) < 2, rows))


def _read_file(path: Path) -> Gold:
    rows = _table(path)
    names = [[re.sub(r"[ -]+", " ", cell.lower()).rstrip(":") for cell in cells] for _, cells in rows[:6]]
    heading = next((n for n, cells in enumerate(names) if _is_heading(cells, n, rows)), None)
    header = [""] * len(rows[0][1]) if heading is None else [name.replace(" ", "_") for name in names[heading]]
    body = rows if heading is None else rows[heading + 1 :]
    if not body:
        raise WordtideError(f"“{path.name}” has a heading, but no words beneath it.")
    valued = [n for n in range(len(header)) if 2 * sum(_value(cells[n]) is not None for _, cells in body) >= len(body)]
    named = [n for n, name in enumerate(header) if name.replace("_", " ") in _WORD_HEADINGS]
    word_column = next(iter(named + [n for n in range(len(header)) if n not in valued]), 0)
    if len(header) == 1:
        return Gold(dict.fromkeys((normalise(cells[0]) for _, cells in body), True))
    columns = _value_columns(path, header, [n for n in valued if n != word_column], word_column, body)
    gold = Gold()
    for column in columns:
        values = _column(path, body, word_column, column)
        if set(values.values()) <= {0, 1} and not gold.changed:
            gold.changed.update({word: bool(value) for word, value in values.items()})
        else:
            gold.graded.update({word: -value if header[column] == "rank" else value for word, value in values.items()})
    return gold


def _is_heading(cells: list[str], place: int, rows: Sequence[NumberedRow]) -> bool:
    if len(cells) == 1:  # further down, “word” or “term” is a word like any other, unless a title stands above it
        return cells[0] in _WORD_HEADINGS and all(" " in above[0] for _, above in rows[:place])
    numbers = [cell for cell in cells if _value(cell) is not None and cell not in _LABELS]
    named = bool(_WORD_HEADINGS & set(cells)) and bool({*_LABEL_HEADINGS, *_GRADE_HEADINGS} & set(cells))
    is_first_label = named and "change" in cells and any(cell.lower() in _LABELS for cell in rows[-1][1])
    return not place and not numbers and ((named and not is_first_label) or not any(cell in _LABELS for cell in cells))


def _value_columns(
    path: Path, header: list[str], valued: list[int], word_column: int, body: Sequence[NumberedRow]
) -> list[int]:
    by_name = {header[column]: column for column in valued}
    preferred = [
        next((by_name[name] for name in names if name in by_name), None) for names in (_LABEL_HEADINGS, _GRADE_HEADINGS)
    ]
    if chosen := [column for column in preferred if column is not None]:
        return chosen
    serial = [[str(n + start) for n in range(len(body))] for start in (0, 1)]
    others = [n for n in valued if n > word_column or [cells[n] for _, cells in body] not in serial]
    if len(others) == 1:
        return others
    found = f"several columns of numbers ({some_of(header[n] or f'column {n + 1}' for n in others)})"
    raise WordtideError(
        f"“{path.name}” has {found if others else 'no column of scores or labels'}. Keep the words alone, or with one "
        "column headed “score” (higher is more change) or “label” (1 and 0, or change and static)."
    )


def _column(path: Path, body: Sequence[NumberedRow], word_column: int, column: int) -> dict[str, float]:
    values: dict[str, float] = {}
    for line, cells in body:
        word, value = normalise(cells[word_column]), _value(cells[column])
        if not word or value is None:
            fault = f"“{cells[column]}” is no score or label" if cells[column] and word else "a cell is empty"
            raise WordtideError(f"“{path.name}”, line {line}: {fault}. Write a word, and a number or change or static.")
        if values.setdefault(word, value) != value:
            raise WordtideError(f"“{path.name}”, line {line}, lists “{word}” again with another value. Keep one.")
    return values
