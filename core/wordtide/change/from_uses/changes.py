"""What the uses show of each word's change, as a ranking stores it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.change.from_uses.arrivals import Arrival
from wordtide.change.from_uses.change_points import ChangePoint
from wordtide.change.from_uses.kinds import Kind
from wordtide.change.from_uses.lines import Line
from wordtide.change.from_uses.verdicts import STANDS_OUT
from wordtide.change.from_uses.within_groups import WithinGroups
from wordtide.files import load_json, map_array, save_array, save_json

FOLDER = "changes"
_ARRAYS = ("size", "low", "high", "verdict")
_LISTS = ("points", "kinds", "lines", "within_groups")


@dataclass(frozen=True, eq=False)
class WordChanges:
    """A row for each word, apart from the arrivals."""

    size: np.ndarray
    low: np.ndarray
    """With `high`, the 95% range over resampled sources; NaN where a side has a single source."""
    high: np.ndarray
    verdict: np.ndarray
    points: list[list[ChangePoint]]
    """The one that was scored comes first. Groups without dates have none."""
    kinds: list[Kind]
    lines: list[Line]
    within_groups: list[WithinGroups]
    arrivals: list[Arrival]

    @property
    def standing_out(self) -> int:
        return int(np.count_nonzero(self.verdict == STANDS_OUT))

    @cached_property
    def arrival_of(self) -> dict[str, Arrival]:
        return {each.word: each for each in self.arrivals}

    def reordered(self, rows: np.ndarray) -> WordChanges:
        parts: dict[str, Any] = {name: getattr(self, name)[rows] for name in _ARRAYS}
        parts |= {name: [getattr(self, name)[row] for row in rows.tolist()] for name in _LISTS}
        return replace(self, **parts)

    def save(self, ranking_folder: Path) -> None:
        (folder := ranking_folder / FOLDER).mkdir()
        for name in _ARRAYS:
            save_array(folder / f"{name}.npy", getattr(self, name))
        save_json(folder / "words.json", {name: getattr(self, name) for name in (*_LISTS, "arrivals")})

    @staticmethod
    def load(ranking_folder: Path) -> WordChanges | None:
        if not (folder := ranking_folder / FOLDER).exists():
            return None
        words = load_json(folder / "words.json")
        return WordChanges(
            **{name: map_array(folder / f"{name}.npy") for name in _ARRAYS},
            points=[[ChangePoint(*each) for each in own] for own in words.get("points", ())],
            kinds=[Kind(*each) for each in words["kinds"]],
            lines=[Line(*each) for each in words["lines"]],
            within_groups=[WithinGroups(*each) for each in words.get("within_groups", [()] * len(words["kinds"]))],
            arrivals=[Arrival(*each) for each in words["arrivals"]],
        )
