"""What a sync tool does to a project that was changed on two computers."""

import shutil
from pathlib import Path

from wordtide import Project

COPY_NAMES = ["{} (Ada's conflicted copy 2026-03-01)", "{}-LAPTOP-7", "{} 2", "{}.sync-conflict-20260301-101010-AB"]


def sync(here, there, pattern=COPY_NAMES[0], theirs_wins=lambda file: False):
    """Folders of the same name are poured together, and of two files that differ one is renamed."""
    for file in filter(Path.is_file, there.path.rglob("*")):
        own = here.path / file.relative_to(there.path)
        own.parent.mkdir(parents=True, exist_ok=True)
        if own.exists() and own.read_bytes() != file.read_bytes():
            copy = own.with_stem(pattern.format(own.stem))
            if theirs_wins(own):
                own.rename(copy)
            else:
                own = copy
        shutil.copy(file, own)
    return Project(here.path)


def copy_of(project, name):
    return Project(shutil.copytree(project.path, project.path.with_name(name)))


def sides(project):
    """What each side says, by what the conflict is about."""
    found = {}
    for row in project.conflicts():
        found.setdefault(row["about"], []).append(row["says"])
    return found


def old_project(version, folder):
    shutil.unpack_archive(Path(__file__).parent / f"project/format-{version}.zip", folder)
    return Project(folder)
