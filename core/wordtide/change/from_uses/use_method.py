"""What a method that scores words by their uses is given."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordtide.change.from_uses.analysis import Estimates
from wordtide.change.method import Method, Scores
from wordtide.progress import Progress
from wordtide.settings import Values
from wordtide.uses.timeline import Timeline


@dataclass(frozen=True)
class UseCandidates:
    """The words to be ranked, in their texts. `UseIndex(timeline, word_ids)` gives their uses."""

    timeline: Timeline
    word_ids: np.ndarray
    estimates: Estimates
    """What the uses show. Every ranking takes its test and its summaries from these."""


@dataclass(frozen=True, kw_only=True)
class UseMethod(Method):
    """A method that reads the passages, and needs no model."""

    needs_model = False

    score: Callable[[UseCandidates, Values, Progress], Scores]
    """Scores the words, given the ranking's settings. Without an `onset`, they get that of the `estimates`."""


def estimated_sizes(candidates: UseCandidates, settings: Values, progress: Progress) -> Scores:
    """Return as scores the sizes that the estimator found."""
    changes = candidates.estimates.analysis.changes
    assert changes
    return Scores(changes.size)
