"""Stored results, and the first of them, the corpus. Each is written once and never changes."""

from __future__ import annotations

import copy
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordtide.corpus.concordance import search, uses_of
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.documents import documents_table
from wordtide.corpus.findings import Finding
from wordtide.corpus.health import check_health
from wordtide.corpus.health.look_alikes import look_alikes
from wordtide.corpus.importing import TOKEN_FOLDER
from wordtide.corpus.revision import HEALTH_FILE, REPORT_FILE
from wordtide.errors import WordtideError
from wordtide.files import load_json
from wordtide.project.manifest import check_files
from wordtide.table import Table

if TYPE_CHECKING:
    from wordtide.project.catalogue import Catalogue


class Result:
    """What every result has: a name, notes for the user, and the recipe that made it."""

    kind = "result"
    _endings = ".csv"

    def __init__(self, project: Catalogue, folder: Path, record: dict[str, Any]) -> None:
        self._project, self.location, self._record = project, folder, record
        self.name: str = record["name"]
        self.id: str = record["id"]
        self.content_hash: str = record["hash"]
        self.created: str = record["created"]
        self.notes: list[str] = record["notes"]
        self.source_id: str | None = record["source"]
        """The result that this one was made from."""

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}>"

    @property
    def recipe(self) -> dict[str, Any]:
        """Inputs by content hash, settings as they were used, and versions."""
        return copy.deepcopy(self._record["recipe"])

    @cached_property
    def _folder(self) -> Path:
        """The way to its files, which are checked first. Format 1 and 2 did not list them."""
        check_files(self.location, self._record.get("files", {}))
        return self.location

    @property
    def source(self) -> Result | None:
        """None also if that is lost, so that what was made from it can still be listed and deleted."""
        with suppress(WordtideError):
            return self._source() if self.source_id else None
        return None

    @property
    def dependents(self) -> list[Result]:
        """Those made directly from it, oldest first."""
        return self._project.made_from(self)

    @property
    def outdated(self) -> bool:
        """Whether the corpus behind it has been revised since."""
        source = self.source
        return source is not None and source.outdated

    def listed_bytes(self, endings: tuple[str, ...]) -> int:
        return sum(size for name, (size, _) in self._record.get("files", {}).items() if name.endswith(endings))

    def release(self) -> None:
        """Let go of all that was read. Windows deletes no file that is still mapped."""
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                vars(self).pop(name, None)

    def export(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write the result's main table, and return the files written. The name must end in .csv."""
        if Path(path).suffix.lower() != ".csv":
            raise WordtideError(
                f"A {self.kind} cannot be saved as “{Path(path).name}”. End the name in {self._endings}."
            )
        self.main_table().to_csv(path)
        return [Path(path)]

    def main_table(self) -> Table:
        raise NotImplementedError

    def _source(self) -> Any:
        return self._project.by_id(self._record["source"])


class UnreadableResult(Result):
    """Stands for a folder whose record is damaged or of an unknown kind, so that it can be named and deleted."""

    def __init__(self, project: Catalogue, folder: Path, source_id: str | None) -> None:
        record = {"name": f"Unreadable {folder.name}", "id": folder.name, "source": source_id}
        super().__init__(project, folder, record | {"hash": "", "created": "", "notes": [], "recipe": {}})
        self.fault = (
            f"“{folder}” is damaged, or was made by a newer Wordtide, and cannot be shown. "
            f"Restore it from a copy, or delete “{self.name}”."
        )

    def main_table(self) -> Table:
        raise WordtideError(self.fault)


class StoredCorpus(Result):
    """One revision of a corpus."""

    kind = "corpus"

    @property
    def outdated(self) -> bool:
        return any(isinstance(result, StoredCorpus) for result in self.dependents)

    @cached_property
    def data(self) -> Corpus:
        first = self
        while first.source_id:
            first = first._source()
        return Corpus(self._folder, first._folder / TOKEN_FOLDER)

    def documents(self) -> Table:
        return documents_table(self.data.documents)

    def words(self) -> Table:
        lexicon = self.data.lexicon
        return Table(("word", "count"), list(zip(lexicon.words, lexicon.counts.tolist(), strict=True)))

    def passages(self, word: str) -> Table:
        return uses_of(self.data, self.data.finder.find(word)).table()

    def search(self, query: str) -> Table:
        """The passages with these words in a row, as lemmas or as written. * stands for any letters, ? for one."""
        return search(self.data, query).table()

    def look_alikes(self) -> dict[str, str]:
        """Words with a letter of another script or a stray mark, each with the word that it looks like."""
        return look_alikes(self.data)

    def health(self) -> Table:
        """The import's report, and then what looks wrong in the corpus as it is now."""
        path = self._folder / HEALTH_FILE
        checked = [Finding(*row) for row in load_json(path)] if path.exists() else check_health(self.data)  # format 1
        return Table(Finding._fields, self.findings() + checked)

    def report(self) -> Table:
        """What the import skipped, could not date, or had to decide."""
        return Table(Finding._fields, self.findings())

    def findings(self) -> list[Finding]:
        return [Finding(*row) for row in load_json(self._folder / REPORT_FILE)]

    def main_table(self) -> Table:
        return self.words()
