"""How much memory and disk there is, so that work which cannot fit is refused before it starts."""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from wordtide.errors import WordtideError

_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_OPEN_FILES = 10_240  # the most that every macOS grants


def installed_memory() -> int:
    """All of it, and not what is free: other programs can be closed."""
    limits = [psutil.virtual_memory().total]
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says “max”
            limits.append(int(file.read_text()))
    return int(min(limits))


def free_disk(path: Path) -> float:
    """On the disk where `path` is or will be. Some network and cloud drives do not say, and count as endless."""
    with suppress(OSError, StopIteration):
        usage = shutil.disk_usage(next(folder for folder in (path, *path.absolute().parents) if folder.exists()))
        if usage.total:
            return usage.free
    return float("inf")


def allow_many_open_files() -> None:
    """Each mapped array holds a file open, a period has up to four, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
        if 0 <= allowed < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.{0 if size >= 1e7 else 1}f} MB"


def require_disk(path: Path, needed: float, what: str, remedy: str) -> None:
    if needed > (free := free_disk(path)):
        raise WordtideError(
            f"{what} would take about {size_text(needed)} on the project's disk, which has {size_text(free)} free. "
            f"Make room there, or keep the project on a larger disk. {remedy}"
        )
