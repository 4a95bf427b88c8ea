"""What the passages show of each word's change, as a ranking stores it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from wordtide.change.meaning.arrivals import Arrival
from wordtide.change.meaning.estimates import STANDS_OUT
from wordtide.change.meaning.kinds import Kind
from wordtide.change.meaning.lines import Line
from wordtide.files import load_json, map_array, save_array, save_json

_FOLDER = "changes"
_ARRAYS = ("size", "low", "high", "cut", "start", "end", "verdict")


@dataclass(frozen=True, eq=False)
class WordChanges:
    """A row for each word, apart from the arrivals."""

    size: np.ndarray
    low: np.ndarray
    """With `high`, the 95% range over resampled sources; NaN where a side has a single source."""
    high: np.ndarray
    cut: np.ndarray
    """With `start` and `end`, as in `Timing`."""
    start: np.ndarray
    end: np.ndarray
    verdict: np.ndarray
    kinds: list[Kind]
    lines: list[Line]
    arrivals: list[Arrival]

    @property
    def standing_out(self) -> int:
        return int(np.count_nonzero(self.verdict == STANDS_OUT))

    @cached_property
    def arrival_of(self) -> dict[str, Arrival]:
        return {each.word: each for each in self.arrivals}

    def reordered(self, rows: np.ndarray) -> WordChanges:
        kinds, lines = [self.kinds[row] for row in rows], [self.lines[row] for row in rows]
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS}, kinds=kinds, lines=lines)

    def save(self, ranking_folder: Path) -> None:
        (folder := ranking_folder / _FOLDER).mkdir()
        for name in _ARRAYS:
            save_array(folder / f"{name}.npy", getattr(self, name))
        save_json(folder / "words.json", {"kinds": self.kinds, "lines": self.lines, "arrivals": self.arrivals})

    @staticmethod
    def load(ranking_folder: Path) -> WordChanges | None:
        if not (folder := ranking_folder / _FOLDER).exists():
            return None
        words = load_json(folder / "words.json")
        return WordChanges(
            **{name: map_array(folder / f"{name}.npy") for name in _ARRAYS},
            kinds=[Kind(*each) for each in words["kinds"]],
            lines=[Line(*each) for each in words["lines"]],
            arrivals=[Arrival(*each) for each in words["arrivals"]],
        )
