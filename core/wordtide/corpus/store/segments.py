"""The files of a token store: an import's folder, and one segment for each later addition of texts.

A segment has the same files as the folder, but only with what comes after the earlier tokens and labels. Its offsets
and ids count from the start of the whole store. The files are packed into one, since each would fill a disk block.
"""

import json
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np

from wordtide import filesystem
from wordtide.serialisation import damaged_file_error, load_json, map_array, reading_project_file

TOKEN_FOLDER = "tokens"
REREAD_FOLDER = "reread"
REREAD_LAYERS = ("features", "indirect")
"""A revision that read the files again has these layers for all tokens so far, in its REREAD_FOLDER."""
SEGMENT_FILE = "added_tokens.zip"
_MIN_MAPPED_BYTES = 2**22
"""Smaller arrays are read into memory, since a mapping keeps its file open and there may be hundreds of segments."""
_MAX_COMPRESSED_BYTES = 2**15
_LOCAL_HEADER = struct.Struct("<26xHH")
"""What precedes a file in a zip archive. It ends with the lengths of the name and of the extra field."""


class ImportedSegment:
    """The segment that an import wrote, as a folder. `has` takes a file's whole name, and the others its stem."""

    def __init__(self, revision: Path, name: str = TOKEN_FOLDER) -> None:
        self._folder = revision / name

    def has(self, file: str) -> bool:
        return (self._folder / file).exists()

    def array(self, name: str) -> np.ndarray:
        return map_array(self._folder / f"{name}.npy")

    def json(self, name: str) -> Any:
        return load_json(self._folder / f"{name}.json")


class AddedSegment:
    """A segment of added texts: a zip archive whose long arrays are uncompressed, so that they can be mapped."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def hashes(self) -> list[str]:
        """The hashes that identify the store before this segment, and with it."""
        return list(self.json("hashes"))

    def has(self, file: str) -> bool:
        return file in self._entries

    def array(self, name: str) -> np.ndarray:
        if not self.has(f"{name}.npy"):
            raise damaged_file_error(self._path)
        entry = self._entries[f"{name}.npy"]
        if entry.file_size < _MIN_MAPPED_BYTES:
            with opened_archive(self._path) as archive:
                return np.asarray(np.load(BytesIO(archive.read(entry.filename)), allow_pickle=False))
        with reading_project_file(self._path), self._path.open("rb") as stream:  # skip the zip and .npy headers
            stream.seek(entry.header_offset)
            stream.seek(sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))), 1)
            np.lib.format.read_magic(stream)
            shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
            return np.asarray(np.memmap(self._path, dtype, "r", stream.tell(), shape))

    def json(self, name: str) -> Any:
        with opened_archive(self._path) as archive:
            return json.loads(archive.read(f"{name}.json"))

    @cached_property
    def _entries(self) -> dict[str, ZipInfo]:
        with opened_archive(self._path) as archive:
            return {each.filename: each for each in archive.infolist()}


def pack_segment(revision: Path, earlier_hash: str, own_hash: str) -> None:
    """Replace the token folder that was written for some added texts by a segment's file."""
    folder = revision / TOKEN_FOLDER
    with ZipFile(revision / SEGMENT_FILE, "w") as archive:
        archive.writestr(archive_entry("hashes.json"), json.dumps([earlier_hash, own_hash]))
        for file in sorted(folder.glob("[!.]*.*")):
            size = file.stat().st_size
            is_mappable = file.suffix == ".npy" and size > _MAX_COMPRESSED_BYTES
            entry = archive_entry(file.name, ZIP_STORED if is_mappable else ZIP_DEFLATED)
            entry.file_size = size  # zipfile decides from this whether it needs ZIP64
            with file.open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)
            filesystem.retry_on_permission_error(file.unlink, filesystem.LONG_RETRY_SECONDS)
    filesystem.remove(folder)


def archive_entry(name: str, compression: int = ZIP_DEFLATED) -> ZipInfo:
    """Return a zip entry without a timestamp or a system, so that the same content gives the same bytes."""
    entry = ZipInfo(name)
    entry.create_system = 0
    entry.compress_type = compression
    return entry


@contextmanager
def opened_archive(path: Path) -> Iterator[ZipFile]:
    """Open a zip archive of the project, and report any damage to it."""
    with reading_project_file(path), ZipFile(path) as archive:
        yield archive
