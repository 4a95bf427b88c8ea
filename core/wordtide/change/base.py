"""What a change method is given, and what it must give back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from wordtide.change.alignment import Alignment
from wordtide.progress import Progress
from wordtide.settings import Setting, Values

_WORDS_AT_ONCE = 2000


@dataclass(frozen=True)
class Candidates:
    """The words to be ranked. Each is present in two periods or more."""

    alignment: Alignment
    words: list[str]
    present: np.ndarray
    """words × periods: where a word is frequent enough to be judged."""

    def named(self, rows: np.ndarray) -> list[str]:
        return [self.words[row] for row in rows.tolist()]

    def blocks(self, progress: Progress, message: str) -> Iterator[slice]:
        """The rows in portions whose vectors for all periods fit in memory."""
        for start in range(0, len(self.words), _WORDS_AT_ONCE):
            progress.update(start / len(self.words), message)
            yield slice(start, start + _WORDS_AT_ONCE)

    @property
    def first_period(self) -> np.ndarray:
        return self.present.argmax(axis=1)

    @property
    def last_period(self) -> np.ndarray:
        return self.present.shape[1] - 1 - self.present[:, ::-1].argmax(axis=1)


@dataclass(frozen=True)
class Scores:
    change: np.ndarray
    """Higher is more change."""
    onset: np.ndarray
    """The index of the period in which it set in."""


@dataclass(frozen=True)
class Method:
    key: str
    label: str
    description: str
    score: Callable[[Candidates, Values, Progress], Scores]
    settings: tuple[Setting, ...] = ()
