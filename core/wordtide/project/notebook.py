"""The scholar's own work: stars, notes, pins and named usages. It holds copies, so no deletion takes from it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.corpus.search.quotation import Quotation
from wordtide.errors import WordtideError

NOTEBOOK_FILE = "notebook.sqlite"
GENERAL = ""
"""The word under which the note on the whole study is kept."""
LONGEST_NOTE = 100_000
_SCHEMA = """
CREATE TABLE IF NOT EXISTS word (
    word TEXT PRIMARY KEY, starred INTEGER NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '', source TEXT);
CREATE TABLE IF NOT EXISTS pin (
    id INTEGER PRIMARY KEY AUTOINCREMENT, word TEXT NOT NULL, caption TEXT NOT NULL, passage TEXT, picture BLOB,
    source TEXT);
CREATE TABLE IF NOT EXISTS sorting (space TEXT, word TEXT, body TEXT NOT NULL, PRIMARY KEY (space, word));
"""


class Entry(NamedTuple):
    word: str
    starred: bool = False
    note: str = ""
    source: str | None = None
    """The id of the result on whose page it was starred or written. That may be gone."""


class Pin(NamedTuple):
    id: int
    word: str
    caption: str
    passage: Quotation | None
    picture: bytes | None
    """A PNG file."""
    source: str | None


class Notebook:
    def __init__(self, project: Path) -> None:
        self.path = project / NOTEBOOK_FILE

    def entries(self) -> list[Entry]:
        """The words with a star, a note or a pin, in the order in which they came."""
        rows = self._read(
            "SELECT * FROM word WHERE starred OR note != '' OR word IN (SELECT word FROM pin)  ORDER BY rowid"
        )
        return [Entry(word, bool(starred), note, source) for word, starred, note, source in rows if word != GENERAL]

    def entry(self, word: str) -> Entry:
        rows = self._read("SELECT * FROM word WHERE word = ?", word)
        return Entry(word, bool(rows[0][1]), *rows[0][2:]) if rows else Entry(word)

    def pins(self, word: str) -> list[Pin]:
        rows = self._read("SELECT * FROM pin WHERE word = ? ORDER BY id", word)
        return [Pin(*row)._replace(passage=row[3] and Quotation(*json.loads(row[3]))) for row in rows]

    def star(self, word: str, source: str | None, starred: bool = True) -> None:
        with self._writing(word, source) as database:
            database.execute("UPDATE word SET starred = ? WHERE word = ?", (starred, word))
            if starred and source:
                database.execute("UPDATE word SET source = ? WHERE word = ?", (source, word))

    def write(self, word: str, note: str, source: str | None = None) -> None:
        if len(note) > LONGEST_NOTE:
            raise WordtideError(f"A note may have up to {LONGEST_NOTE:,} letters. Shorten it: it is not saved yet.")
        with self._writing(word, source) as database:
            database.execute("UPDATE word SET note = ? WHERE word = ?", (note, word))

    def pin(self, word: str, what: Quotation | bytes, caption: str = "", source: str | None = None) -> None:
        """The same passage, or a plot with the same caption from the same result, is kept once, in its newest form."""
        passage, picture = (None, what) if isinstance(what, bytes) else (json.dumps(what, ensure_ascii=False), None)
        with self._writing(word, source) as database:
            database.execute(
                "DELETE FROM pin WHERE word = ? AND passage IS ? AND (picture IS NULL OR caption = ? AND source IS ?)",
                (word, passage, caption, source),
            )
            database.execute("INSERT INTO pin VALUES (NULL, ?, ?, ?, ?, ?)", (word, caption, passage, picture, source))

    def unpin(self, pin: int) -> None:
        with self._open(writing=True) as database:
            database.execute("DELETE FROM pin WHERE id = ?", (pin,))

    def forget(self, word: str) -> None:
        with self._open(writing=True) as database:
            database.execute("DELETE FROM pin WHERE word = ?", (word,))
            database.execute("DELETE FROM word WHERE word = ?", (word,))

    def sorting(self, space: str, word: str) -> dict[str, Any] | None:
        rows = self._read("SELECT body FROM sorting WHERE space = ? AND word = ?", space, word)
        return dict(json.loads(rows[0][0])) if rows else None

    def keep_sorting(self, space: str, word: str, sorting: dict[str, Any]) -> None:
        with self._open(writing=True) as database:
            database.execute("REPLACE INTO sorting VALUES (?, ?, ?)", (space, word, json.dumps(sorting)))

    def _read(self, query: str, *values: object) -> list[Any]:
        if not self.path.exists():
            return []
        with self._open(writing=False) as database:
            # A first write that was cut short leaves a file without tables.
            has_tables = database.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]
            return database.execute(query, values).fetchall() if has_tables else []

    @contextmanager
    def _writing(self, word: str, source: str | None) -> Iterator[sqlite3.Connection]:
        with self._open(writing=True) as database:
            database.execute("INSERT OR IGNORE INTO word (word, source) VALUES (?, ?)", (word, source))
            yield database

    @contextmanager
    def _open(self, writing: bool) -> Iterator[sqlite3.Connection]:
        """Opened for each act and closed again, so that the project can be copied at any moment."""
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                if writing:
                    database.executescript(f"BEGIN IMMEDIATE; {_SCHEMA}")
                yield database
        except sqlite3.Error as error:
            if writing:
                raise WordtideError(
                    f"That could not be saved in “{self.path}”: {error}. The project must be in a folder that you can "
                    "write to, on a disk with some room."
                ) from error
            raise WordtideError(
                f"The notebook “{self.path}” cannot be read: {error}. Restore it from a copy."
            ) from error
