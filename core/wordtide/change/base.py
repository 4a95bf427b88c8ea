"""What a change method is given, and what it must give back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.change.alignment import Alignment
from wordtide.change.from_uses.period_means import UseSeries
from wordtide.change.values import RankingValues
from wordtide.corpus.periods import Period
from wordtide.models.model import Model
from wordtide.models.space import is_sparse
from wordtide.progress import Progress
from wordtide.settings import Setting, Values

_WORDS_AT_ONCE = 2000


@dataclass(frozen=True)
class Candidates:
    """The words to be ranked. Each is present in two periods or more."""

    alignment: Alignment
    ids: np.ndarray
    """Their places in the model's words."""
    present: np.ndarray
    """words × periods: where a word is frequent enough to be judged."""
    series: UseSeries | None = None
    """Their mean uses, for the networks that read those."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def model(self) -> Model:
        return self.alignment.model

    def only(self, rows: np.ndarray | slice) -> Candidates:
        series = self.series and UseSeries(*(each.only(rows) for each in self.series))
        return Candidates(self.alignment, self.ids[rows], self.present[rows], series=series)

    def blocks(self, progress: Progress, message: str) -> Iterator[slice]:
        """The rows in portions whose vectors for all periods fit in memory."""
        for start in range(0, len(self), _WORDS_AT_ONCE):
            progress.update(start / len(self), message)
            yield slice(start, start + _WORDS_AT_ONCE)

    @property
    def first_period(self) -> np.ndarray:
        return self.present.argmax(axis=1)

    @property
    def last_period(self) -> np.ndarray:
        return self.present.shape[1] - 1 - self.present[:, ::-1].argmax(axis=1)

    def by_span(self, progress: Progress, message: str) -> Iterator[tuple[int, int, np.ndarray]]:
        """Each pair of a first and a last period, with the rows of the words that have it."""
        first, last = self.first_period, self.last_period
        spans = sorted(set(zip(first.tolist(), last.tolist(), strict=True)))
        for done, (start, end) in enumerate(spans):
            progress.update(done / len(spans), message)
            yield start, end, np.flatnonzero((first == start) & (last == end))


@dataclass(frozen=True)
class Scores:
    change: np.ndarray
    """Higher is more change."""
    onset: np.ndarray | None = None
    """The index of the period in which it set in, if the method can tell."""
    fit: np.ndarray | None = None
    """words × periods: the cosine between predicted and actual vector, or NaN."""
    surprise: np.ndarray | None = None
    """words × periods: the error, as a multiple of what is usual for that step and that much evidence."""
    band: np.ndarray | None = None
    """words × periods × 2: the low and high `fit` that the method expected, if it can tell."""
    last: np.ndarray | None = None
    """If the method looks for passing episodes: the last period of one, or −1 for a change that stayed."""


@dataclass(frozen=True)
class Assignment:
    """What a method may learn from before it scores."""

    candidates: Candidates
    settings: RankingValues
    held_out: np.ndarray | None = None
    """If given, only these rows will be scored, and nothing may be learnt from them."""
    trial_folder: Path | None = None
    """Where a search keeps its finished trials, so that it can resume."""


@dataclass(frozen=True)
class Prepared:
    score: Callable[[Candidates, Progress], Scores]
    """Takes the assignment's words, perhaps with altered vectors."""
    chosen: Values = field(default_factory=dict)
    """What the preparation decided, for the recipe."""


Score = Callable[[Candidates, RankingValues, Progress], Scores]
Prepare = Callable[[Assignment, Progress], Prepared]


def untrained(score: Score) -> Prepare:
    """For a method that has nothing to learn."""
    return lambda assignment, _: Prepared(lambda words, progress: score(words, assignment.settings, progress))


@dataclass(frozen=True)
class Workload:
    """What a time estimate goes by."""

    words: int
    periods: int
    dimensions: int
    cores: int
    held_out_only: bool = False


@dataclass(frozen=True)
class Method:
    key: str
    label: str
    description: str
    prepare: Prepare | None
    """None for `meaning`, which scores the uses themselves."""
    settings: tuple[Setting, ...] = ()
    question: str = ""
    """What a scholar would ask of it. Only the few methods that are offered first have one."""
    is_published: bool = True
    """Whether it is here to repeat other people's work."""
    learns: bool = False
    least_periods: int = 2
    least_words: int = 1
    needs_dense: bool = False
    needs_time: bool = False
    """Whether the order of the periods must be that of time."""
    takes_many_groups: bool = False
    """Whether it can compare more than two groups without taking one for the first or the last."""
    grid: tuple[str, Sequence[Any]] | None = None
    """A setting, and the values of it that the source paper tries."""
    complete: Callable[[RankingValues, int], RankingValues] = field(default=lambda settings, periods: settings)
    """Fills in what was left at `auto`, given the number of periods, and refuses what cannot be."""
    can_score: Callable[[np.ndarray, RankingValues], np.ndarray] | None = None
    """Marks the words whose periods are enough for this method, if their number alone does not settle it."""
    preparation_seconds: Callable[[Workload, RankingValues], float] = field(default=lambda load, settings: 0.0)

    @property
    def title(self) -> str:
        """Its label, without its key."""
        return self.label.partition(" (")[0]

    @property
    def needs_model(self) -> bool:
        return self.prepare is not None

    def obstacle(self, periods: Sequence[Period], model: Model | None = None) -> str:
        """Why the method does not suit these periods, or their model if there is one yet; empty if it does."""
        if len(periods) < self.least_periods:
            return f"It needs {self.least_periods} periods or more, and there are only {len(periods)}."
        if self.needs_time and periods[0].years is None:
            return "It follows words through time, and these groups are not periods of time."
        if len(periods) > 2 and periods[0].years is None and not self.takes_many_groups:
            return (
                f"It compares a first period with later ones, and these {len(periods)} groups have no order. Keep to "
                "two groups, or choose a method that sets each group against the rest (meaning or split)."
            )
        if model is None:
            return ""
        if not self.needs_model and not model.counted:
            return "It reads the passages, and imported vectors have none."
        if self.needs_dense and is_sparse(model.spaces[0].matrix):
            return "It needs dense vectors, such as svd's or sgns's, and this model holds counts."
        if len(model.words) < self.least_words:
            return f"It needs {self.least_words} words or more to learn from, and this model has {len(model.words)}."
        return ""
