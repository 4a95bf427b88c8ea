"""The base class of stored results. A result's files never change, except for any `mutable_file`."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypedDict, TypeVar

from wordtide.errors import WordtideError
from wordtide.filesystem import in_icloud_only
from wordtide.project.folder import folder_number, list_contents
from wordtide.project.journal import Journal
from wordtide.project.legacy.recipes import find_input_ids, upgrade_recipe
from wordtide.project.manifest import RECORD_FILE, Manifest, check_files, copies_of
from wordtide.project.notebook import Notebook
from wordtide.serialisation import IF_SYNCED, PathLike, icloud_only_error, load_json
from wordtide.settings import Values
from wordtide.table import Table

ResultType = TypeVar("ResultType", bound="Result")
HOW_TO_MERGE = "Choose File › Merge conflicted copies, or run “wordtide merge-copies”."


class ResultStore(Protocol):
    """What a result may ask of its project's `Store`."""

    notebook: Notebook
    journal: Journal

    def by_id(self, identifier: str) -> Result: ...
    def all(self, kind: type[ResultType]) -> list[ResultType]: ...
    def results(self) -> list[Result]: ...
    def cached_results(self) -> list[Result]: ...


class Recipe(TypedDict):
    """The entries that all recipes have. Each kind of result adds its own."""

    action: str
    inputs: dict[str, Any]
    """By their role: the name and the hash of a file or a result, or of several."""
    settings: Values
    versions: dict[str, str]


RecipeType = TypeVar("RecipeType", bound=Recipe)


class Result(Generic[RecipeType]):
    """A stored result: a folder of files, with a record of its name, its inputs, its notes and its recipe."""

    kind = "result"
    table_shows_numbers = True
    """Whether `table` shows all that was computed, so that a recipe file can be checked by it."""
    mutable_file = ""
    """The name of the one file, if any, that changes after the result is made, as a campaign's judgments do."""
    _export_endings = ".csv or .xlsx"

    def __init__(self, project: ResultStore, folder: Path, record: dict[str, Any]) -> None:
        self._project = project
        self.location = folder
        self._record = record
        self.name: str = record["name"]
        self.id: str = record["id"]
        self.content_hash: str = record["hash"]
        self.created: str = record["created"]
        self.notes: list[str] = record["notes"]
        self.parent_id: str | None = record["source"]
        """The id of its parent, which is the first of its inputs."""
        self.replaces: str | None = record.get("replaces")
        """The id of the outdated result of which this is the update."""

    @staticmethod
    def recovered_record(folder: Path) -> dict[str, Any]:
        """Return a record to stand in for a damaged one. Raise `KeyError` if the files cannot give one."""
        raise KeyError(folder)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}>"

    @property
    def recipe(self) -> RecipeType:
        """A copy of its recipe: inputs by content hash, settings as they were used, and versions."""
        return copy.deepcopy(self._record["recipe"])

    @property
    def upgraded_recipe(self) -> dict[str, Any]:
        """The recipe that makes it again today. That differs from `recipe` if an earlier version stored it."""
        return upgrade_recipe(self.recipe)

    @cached_property
    def _folder(self) -> Path:
        """Its folder, for reading. The files are first checked against the record's list, if it has one."""
        if self.foreign_records():
            raise WordtideError(
                f"“{self.name}” cannot be read yet: syncing has mixed its files with those of a result from another "
                f"computer. {HOW_TO_MERGE}"
            )
        check_files(self.location, self.files)
        return self.location

    @property
    def files(self) -> Manifest:
        """The manifest of its files."""
        return dict(self._record.get("files", {}))

    def foreign_records(self) -> dict[Path, dict[str, Any]]:
        """Return the records of other results that a sync tool has put in its folder, by their paths.

        When two computers each make result number 4, most sync tools put the files of both in one folder.
        """
        records = {}
        for file in copies_of(self.location / RECORD_FILE):
            with suppress(WordtideError, KeyError, TypeError):
                if (record := load_json(file))["id"] != self.id:
                    records[file] = record
        return records

    def mutable_file_copies(self) -> list[Path]:
        """Return the conflicted copies of its `mutable_file`."""
        return copies_of(self.location / self.mutable_file) if self.mutable_file else []

    def merge_copy(self, copy: Path) -> str | None:
        """Merge a copy of its `mutable_file`, and return a message, or None if the copy is another result's."""
        return None

    @property
    def parent(self) -> Result | None:
        """The result that it was made from. None also if that is lost, so that this can still be listed and deleted."""
        with suppress(WordtideError):
            return self.required_parent() if self.parent_id else None
        return None

    @property
    def lineage_parent(self) -> Result | None:
        """The next result on the way back to its corpus. That is its parent, except for a campaign, which has none."""
        return self.required_parent() if self.parent_id else None

    @cached_property
    def input_ids(self) -> list[str]:
        """The ids of all the results that it was made from, its parent first."""
        if "inputs" in self._record:
            return list(self._record["inputs"])
        earlier = [each for each in self._project.cached_results() if each.number < self.number]
        return find_input_ids(self._record, earlier)

    @property
    def inputs(self) -> list[Any]:
        """The results that it was made from and that can still be read, oldest first."""
        return [each for each in self._project.cached_results() if each.id in self.input_ids]

    @property
    def number(self) -> int:
        """The number of its folder. Later results have higher ones."""
        return folder_number(self.location)

    @property
    def dependents(self) -> list[Any]:
        """The results that were made directly from it, oldest first."""
        return [each for each in self._project.cached_results() if self.id in each.input_ids]

    def revises(self, other: Result) -> bool:
        """Whether it is the next revision of `other`: made from it and of its kind, or merged with it."""
        return self.kind == other.kind and other.id in (self.parent_id, self._record.get("joins"))

    @property
    def is_revised(self) -> bool:
        """Whether a later revision has taken its place."""
        return any(each.revises(self) for each in self._project.cached_results())

    @property
    def newest(self) -> Self:
        """Its latest revision or update; itself, if there is none."""
        results: list[Any] = self._project.cached_results()
        later = [each for each in results if each.revises(self) or each.replaces == self.id]
        return later[-1].newest if later else self

    @property
    def outdated(self) -> bool:
        """Whether it has been revised since, or something that it read has changed."""
        return self.is_revised or any(self.is_outdated_by(each) for each in self.inputs if not self.revises(each))

    def is_outdated_by(self, parent: Result) -> bool:
        """Whether what it read of one of its inputs has changed. Most kinds read all of it."""
        return parent.outdated

    @property
    def is_retired(self) -> bool:
        """Whether the method that made it is gone, so that an update would use another."""
        return False

    def listed_bytes(self, endings: tuple[str, ...]) -> int:
        """Return the total size of its files whose names have one of these endings."""
        return sum(size for name, (size, _) in self.files.items() if name.endswith(endings))

    def before_deletion(self) -> None:
        """Move to the journal any of the scholar's work that would otherwise be lost with this result."""

    def release(self) -> None:
        """Clear all cached properties. Windows deletes no file that is still mapped."""
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                vars(self).pop(name, None)

    def export(self, path: PathLike) -> list[Path]:
        """Write the result's main table, and return the files written. The name must end in .csv or .xlsx."""
        path = Path(path)
        if path.suffix.lower() not in (".csv", ".xlsx"):
            endings = self._export_endings
            raise WordtideError(f"A {self.kind} cannot be saved as “{path.name}”. End the name in {endings}.")
        self.table().save(path)
        return [path]

    def table(self) -> Table:
        """Return its main table."""
        raise NotImplementedError

    def borrowed_from(self) -> Sequence[Result]:
        """Return the results from which it copied something. It can do without them, but its recipe cannot."""
        return []

    def required_inputs(self) -> list[Result]:
        """Return all its inputs, its parent first, and raise an error if one is lost."""
        return [self._project.by_id(identifier) for identifier in self.input_ids]

    def required_parent(self) -> Any:
        """Return its parent, and raise an error if that is lost."""
        return self._project.by_id(self._record["source"])


class UnreadableResult(Result):
    """A stand-in for a folder whose record is damaged or unknown, so that it can be named and deleted."""

    def __init__(self, project: ResultStore, folder: Path, parent_id: str | None) -> None:
        record = {"name": f"Unreadable {folder.name}", "id": folder.name, "source": parent_id}
        super().__init__(project, folder, record | {"hash": "", "created": "", "notes": [], "recipe": {}})
        self.is_empty = False
        with suppress(OSError):
            self.is_empty = not list_contents(folder)
        if self.is_empty:
            self.fault = (
                f"“{folder}” is empty, so a result may be missing. {IF_SYNCED}, let that finish syncing. "
                f"If it was deleted on purpose, delete “{self.name}” too."
            )
        elif in_icloud_only(folder / RECORD_FILE):
            self.fault = str(icloud_only_error(folder))
        else:
            self.fault = (
                f"“{folder}” is damaged, or was made by a newer Wordtide, and cannot be shown. {IF_SYNCED}, let that "
                f"finish syncing. Otherwise restore it from a copy, or delete “{self.name}”."
            )

    def table(self) -> Table:
        raise WordtideError(self.fault)
