"""Recipes: everything needed to say how a result was made."""

import hashlib
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wordtide.version import __version__

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "regex", "simplemma")


def recipe(action: str, **details: Any) -> dict[str, Any]:
    versions = {"wordtide": __version__, "python": platform.python_version()}
    return {"action": action, **details, "versions": versions | {name: version(name) for name in _LIBRARIES}}


def file_input(path: Path | None) -> dict[str, str] | None:
    """A file by name and content. Its folder is left out: a project that is shared should not reveal it."""
    return {"name": path.name, "hash": hashlib.sha256(path.read_bytes()).hexdigest()} if path else None
