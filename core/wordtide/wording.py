"""Lists and counts as they are written in messages."""

from collections.abc import Iterable


def join_few(items: Iterable[str], limit: int = 5) -> str:
    """Join the first few items and count the rest: “a, b and 3 more”."""
    listed = list(items)
    shown = ", ".join(listed[:limit])
    return shown if len(listed) <= limit else f"{shown} and {len(listed) - limit:,} more"


def join_and(items: Iterable[str]) -> str:
    """Join all items: “a, b and c”."""
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def format_count(count: float) -> str:
    """Return a count as text: “1,250”. Decimals show only below 100, and no positive count shows as less than 0.001.

    Counts can be fractional, because a text that is dated by a range is shared among its years.
    """
    if count >= 100 or count == int(count):
        return f"{round(count):,}"
    return f"{count:.1f}" if count >= 1 else f"{max(count, 0.001):.2g}"


def with_article(noun: str) -> str:
    """Return a term of grammar after “a” or “an”, by its first letter."""
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def plural(number: float, noun: str) -> str:
    """Return a number followed by its noun in the right form: “1 word” or “1,250 words”."""
    return f"{format_count(number)} {noun}{'' if number == 1 else 's'}"
