"""Creating a project by its first piece of work, so that work that fails leaves nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordtide.project.folder import find_marker, missing_folders
from wordtide.project.project import Project


@contextmanager
def opened_or_created(path: Path) -> Iterator[Project]:
    if find_marker(path):
        yield Project(path)
        return
    new_folders = missing_folders(path)
    project = Project.create(path)
    try:
        yield project
    finally:
        project.folder.discard_if_empty(new_folders)
