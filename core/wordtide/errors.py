"""The one kind of fault that users are meant to see."""

from collections.abc import Iterable


class WordtideError(Exception):
    """A fault in the input or the request. The message says what happened and what to try."""


def some_of(items: Iterable[str], limit: int = 5) -> str:
    """List the first few items for a message, and count the rest."""
    listed = list(items)
    shown = ", ".join(listed[:limit])
    return shown if len(listed) <= limit else f"{shown} and {len(listed) - limit:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe(error: OSError) -> str:
    """Say what the operating system refused, without its error number."""
    reason = error.strerror or str(error)
    return f"{reason}: {error.filename}" if error.filename else reason


def explain(error: BaseException) -> str:
    """Any exception, as a message for the user."""
    if isinstance(error, WordtideError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Raise the least count (min_count), or use fewer dimensions or cores."
    if isinstance(error, OSError):
        return describe(error)
    return f"Something unexpected went wrong ({type(error).__name__}: {error})."
