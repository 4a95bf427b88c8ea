"""The one kind of fault that users are meant to see."""

import errno
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path


class WordtideError(Exception):
    """A fault in the input or the request. The message says what happened and what to try."""


FORESEEN = (WordtideError, MemoryError, OSError)
"""These need a message. Any other exception is a bug, and needs a report."""

DISK_FULL = "The disk is full. Make room on it, or move the project to another disk, and try again."
READ_ONLY = "The folder is read-only. Copy the project to a folder of your own, and work there."
_LONGEST_ON_WINDOWS = 247  # for a folder, unless an administrator has allowed long paths

_FEWER_HITS = "Search for something rarer, or in a part of the corpus."
_FEWER_WORDS = "Raise the least count (min_count), or use fewer periods or cores."
# By the part of Wordtide that was at work. One that calls another comes before it.
_MEMORY_ADVICE = {
    "corpus.importing": "Close other programs and import again, or import fewer documents.",
    "corpus.revision": "Close other programs and try again, or use fewer texts. Poor OCR has very many words.",
    "change": _FEWER_WORDS,
    "uses": "Close other programs, or study a rarer word or a smaller corpus.",
    "models": "Raise the least count (min_count), or use fewer dimensions or cores.",
    "concepts": _FEWER_HITS,
    "corpus.search": _FEWER_HITS,
}


def some_of(items: Iterable[str], limit: int = 5) -> str:
    """List the first few items for a message, and count the rest."""
    listed = list(items)
    shown = ", ".join(listed[:limit])
    return shown if len(listed) <= limit else f"{shown} and {len(listed) - limit:,} more"


def in_prose(items: Iterable[str]) -> str:
    """Like “a, b and c”."""
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def in_figures(count: float) -> str:
    """Like “1,250”. A fraction, which comes of a text that is spread over its dates, is shown only below 100."""
    if count >= 100 or count == int(count):
        return f"{round(count):,}"
    return f"{count:.1f}" if count >= 1 else f"{max(count, 0.001):.2g}"


def counted(number: float, noun: str) -> str:
    return f"{in_figures(number)} {noun}{'' if number == 1 else 's'}"


def moved_away(project: Path) -> str:
    return f"“{project}” has been moved, or its disk was removed. Open the project again."


def is_too_long(error: OSError) -> bool:
    """Windows mostly says of such a path that it does not exist."""
    if sys.platform == "win32" and error.errno == errno.ENOENT:
        return any(len(str(name)) > _LONGEST_ON_WINDOWS for name in (error.filename, error.filename2))
    return error.errno == errno.ENAMETOOLONG


def describe(error: OSError) -> str:
    """Say what the operating system refused, without its error number."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if is_too_long(error):
        return f"The path “{error.filename}” is too long. Use shorter names, or a folder that does not lie so deep."
    reason = error.strerror or str(error)
    return f"{reason}: {error.filename}" if error.filename else reason


def _memory_advice(error: MemoryError) -> str:
    modules = [f"{frame.f_globals.get('__name__')}." for frame, _ in traceback.walk_tb(error.__traceback__)]
    fitting = (
        advice
        for part, advice in _MEMORY_ADVICE.items()
        if any(module.startswith(f"wordtide.{part}.") for module in modules)
    )
    return next(fitting, "Close other programs, and try again.")


def explain(error: BaseException) -> str:
    """Any exception, as a message for the user."""
    if isinstance(error, WordtideError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"The computer ran out of memory. {_memory_advice(error)}"
    if isinstance(error, OSError):
        return describe(error)
    return f"Something unexpected went wrong ({type(error).__name__}: {error})."
