"""Where merged copies of a project disagree about something that a scholar typed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Conflict(NamedTuple):
    """Every side is kept, and the conflict is listed until `settle` is called."""

    about: str
    """In the user's words, such as “The name of a sense of ‘bank’”."""
    sides: Sequence[str]
    """What each copy says. The last one holds until the conflict is settled."""
    settle: Callable[[int], None]
    """Takes the index of the side to keep, and adds an entry to the journal."""
