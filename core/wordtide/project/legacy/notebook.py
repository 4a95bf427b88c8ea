"""The file in which formats 3 to 6 kept stars, notes and pins. It is only read, and gives entries of the journal."""

import json
import sqlite3
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wordtide.disk import in_icloud_only, open_database
from wordtide.errors import WordtideError
from wordtide.files import not_downloaded
from wordtide.project.journal import Entry, derived_id
from wordtide.project.notebook_entries import USAGES, note_entry, origin_entry, pin_entry, star_entry

NOTEBOOK_FILE = "notebook.sqlite"


def read_notebook(path: Path) -> list[Entry]:
    """All that it holds. The ids come from the rows, so every copy of a project carries over the same entries."""
    if in_icloud_only(path):
        raise not_downloaded(path)
    if not path.exists():
        return []
    try:
        with open_database(path) as database:
            numbered = list(_numbered_entries(database))
    except (sqlite3.Error, ValueError) as error:
        raise WordtideError(f"The notebook “{path}” cannot be read: {error}. Restore it from a copy.") from error
    # The row's number stands for the time, which was not kept. It sorts before any date.
    return [entry._replace(id=derived_id(row, *entry[:3], entry.body), made=f"{row:012}") for row, entry in numbered]


def is_carried_over(entry: Entry) -> bool:
    return entry.made.isdecimal()


def _numbered_entries(database: sqlite3.Connection) -> Iterator[tuple[int, Entry]]:
    # Formats differ in their tables, and a first write that was cut short leaves none.
    tables = {name for (name,) in database.execute("SELECT name FROM sqlite_schema")}

    def rows(table: str) -> list[Any]:
        return database.execute(f"SELECT rowid, * FROM {table} ORDER BY rowid").fetchall() if table in tables else []

    for row, word, starred, note, source in rows("word"):
        yield row, origin_entry(word, source)
        if starred:
            yield row, star_entry(word, True)
        if note:
            yield row, note_entry(word, note)
    figures = {pin: (json.loads(figure), json.loads(style)) for _, pin, figure, style in rows("figure")}
    for _, row, word, caption, passage, picture, source in rows("pin"):
        figure, style = figures.get(row, (None, None))
        content = {
            "source": source,
            "passage": passage and json.loads(passage),
            "figure": figure,
            "picture": b64encode(picture).decode() if picture else None,
        }
        yield row, pin_entry(word, content, caption, style)
    for row, space, word, sorting in rows("sorting"):
        yield row, Entry(USAGES, word, space, "naming usages", json.loads(sorting))
