"""The disk space of twenty texts added one by one, against that of the same twenty added at once.

Usage: python benchmarks/adding_texts.py [FIRST]...

For each number, the first so many of the example's speeches are imported, and the next twenty are added. Everything in
the project's folder and in the cache of joined layers is counted, in bytes and in the blocks of 4 KB that a disk uses.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordtide import Project
from wordtide.example import speeches_folder

ADDED = 20
BLOCK_BYTES = 4096


def disk_space(folders: Sequence[Path]) -> np.ndarray:
    """The bytes of all files, and of the blocks that they and their folders fill."""
    paths = [path for folder in folders for path in folder.rglob("*")]
    sizes = np.array([path.stat().st_size for path in paths if path.is_file()])
    blocks = (-(-sizes // BLOCK_BYTES)).sum() + sum(path.is_dir() for path in paths)
    return np.array([sizes.sum(), blocks * BLOCK_BYTES])


def grow(imported: Path, folder: Path, additions: Sequence[Sequence[Path]]) -> np.ndarray:
    """The disk space of a copy of a project after some additions."""
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    project = Project(shutil.copytree(imported, folder / "project"))
    for files in additions:
        project.add_texts(files).data.store.around(0, 10)
    return disk_space([project.path, folder / "cache" / "Wordtide" / "joined"])


def main() -> None:
    speeches = sorted(speeches_folder().glob("*.txt"))
    print("first | measure | imported MB | at once MB | one by one MB | ratio")
    for first in list(map(int, sys.argv[1:])) or [5, 60, len(speeches) - ADDED]:
        added = speeches[first : first + ADDED]
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            imported = Project.create(scratch / "imported")
            imported.import_texts(speeches[:first], language="en")
            before = disk_space([imported.path])
            at_once = grow(imported.path, scratch / "at once", [added])
            singly = grow(imported.path, scratch / "singly", [[file] for file in added])
        for row, measure in enumerate(("bytes", "blocks")):
            sizes = " | ".join(f"{each[row] / 1e6:.2f}" for each in (before, at_once, singly))
            print(f"{first} | {measure} | {sizes} | {singly[row] / at_once[row]:.2f}")


if __name__ == "__main__":
    main()
