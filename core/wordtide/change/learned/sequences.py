"""A word's vectors as a sequence of steps, some to read and some to produce."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wordtide.change.base import Candidates
from wordtide.change.values import RankingValues
from wordtide.errors import WordtideError
from wordtide.models.space import unit_rows

_TYPICAL_NUMBER = 0.3  # in a prepared vector: large enough to learn from, too small to saturate an LSTM


@dataclass(frozen=True)
class Sequences:
    vectors: np.ndarray
    """words × steps × dimensions."""
    present: np.ndarray
    """words × steps. Whatever stands in another place of `vectors` is never read."""
    periods: np.ndarray
    """words × steps: the period that each step was taken from."""
    inputs: int
    """The steps before this one are read."""
    first_output: int
    """The steps from this one on are produced."""

    def only(self, rows: np.ndarray) -> Sequences:
        return Sequences(self.vectors[rows], self.present[rows], self.periods[rows], self.inputs, self.first_output)

    def similarity(self, produced: np.ndarray) -> np.ndarray:
        """words × output steps: the cosine between produced and actual vector, or NaN where there is none."""
        actual = self.vectors[:, self.first_output :]
        one, other = (unit_rows(each.reshape(-1, each.shape[2])) for each in (produced, actual))
        cosines = np.einsum("ij,ij->i", one, other).reshape(actual.shape[:2])
        return np.where(self.present[:, self.first_output :], np.clip(cosines, -1, 1), np.nan)


@dataclass(frozen=True)
class Layout:
    """What a method reads and what it produces."""

    reconstructs: bool
    predicts: bool
    ends_only: bool = False
    """Whether it sees just a word's first and last period."""

    def input_length(self, given: int | None, periods: int) -> int:
        """By default, as in the paper, whatever lets the output cover the most periods."""
        most = periods - self.predicts
        if given and given > most:
            reason = ", so that one is left to predict" if self.predicts else ""
            raise WordtideError(
                f"With {periods} periods, the input length (input_length) can be at most {most}{reason}."
            )
        return given or (periods // 2 if self.reconstructs and self.predicts else 1 if self.predicts else periods)

    def size(self, settings: RankingValues, periods: int) -> tuple[int, int, int]:
        """The number of steps, the number that are read, and the first that is produced."""
        if self.ends_only:
            steps, inputs = 2, 2 - self.predicts
        else:
            inputs = settings["input_length"]
            steps = periods if self.predicts else inputs
        return steps, inputs, 0 if self.reconstructs else inputs

    def _steps(self, present: np.ndarray, settings: RankingValues) -> tuple[np.ndarray, np.ndarray]:
        """For each word and step, the period to take, and whether the word has it.

        Prepared vectors share their axes, so a word that arrives late can start from its own first period.
        """
        number, inputs, _ = self.size(settings, present.shape[1])
        last, movable = present.shape[1] - 1, settings["vectors"] == "prepared"
        first = present.argmax(axis=1)
        periods = np.tile([0, last] if self.ends_only else np.arange(number), (len(present), 1))
        if self.ends_only and movable:
            periods = np.column_stack([first, last - present[:, ::-1].argmax(axis=1)])
        has = np.take_along_axis(present, periods, axis=1)
        if self.predicts and movable and not self.ends_only:
            late = np.flatnonzero(first >= inputs)
            periods[late, inputs - 1], has[late, inputs - 1], has[late, first[late]] = first[late], True, False
        return periods, has

    def can_score(self, present: np.ndarray, settings: RankingValues) -> np.ndarray:
        steps, inputs, first_output = self.size(settings, present.shape[1])
        has = self._steps(present, settings)[1]
        return has[:, :inputs].any(axis=1) & has[:, first_output:].any(axis=1) & (has.sum(axis=1) >= min(steps, 2))

    def arrange(self, candidates: Candidates, settings: RankingValues) -> Sequences:
        model = candidates.model
        periods, has = self._steps(candidates.present, settings)
        dimensions = model.spaces[0].matrix.shape[1]
        vectors = np.zeros((*has.shape, dimensions), np.float32)
        for period in np.unique(periods[has]).tolist():
            rows, steps = np.nonzero(has & (periods == period))
            if settings["vectors"] == "raw":
                vectors[rows, steps] = model.vectors(period, candidates.ids[rows])
            else:
                prepared = candidates.alignment.vectors(period, candidates.ids[rows])
                vectors[rows, steps] = prepared * (_TYPICAL_NUMBER * dimensions**0.5)
        return Sequences(vectors, has, periods, *self.size(settings, len(model.periods))[1:])
