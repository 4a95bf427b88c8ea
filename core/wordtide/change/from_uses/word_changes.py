"""What the uses show of each word's change, as a ranking stores it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.change.from_uses.detection.change_points import ChangePoint
from wordtide.change.from_uses.detection.verdicts import STANDS_OUT
from wordtide.change.from_uses.detection.within_groups import WithinGroupOutcome
from wordtide.change.from_uses.explanation.arrivals import Arrival
from wordtide.change.from_uses.explanation.artefacts import Artefact
from wordtide.change.from_uses.explanation.context_summary import ContextSummary
from wordtide.serialisation import map_array, save_array, save_json
from wordtide.uses.encoders.grammar import Indicator

FOLDER = "changes"
LISTS_FILE = "words.json"
_ARRAYS = ("size", "low", "high", "verdict")
_LISTS = {
    "points": "points",
    "artefacts": "kinds",
    "summaries": "lines",
    "within_groups": "within_groups",
    "indicators": "indicators",
    "groups": "groups",
}
"""The fields that are lists with a row for each word, and their keys in LISTS_FILE."""


@dataclass(frozen=True, eq=False)
class WordChanges:
    """The size, verdict, change points and explanation of each word's change. `arrivals` lists other words."""

    size: np.ndarray
    """The score of `meaning`, before the typical score is taken off."""
    low: np.ndarray
    """With `high`, the 95% range over resampled sources; NaN where a side has a single source."""
    high: np.ndarray
    verdict: np.ndarray
    """An index into `VERDICTS`."""
    points: list[list[ChangePoint]]
    """Each word's change points, the scored one first. Groups without dates have none."""
    artefacts: list[Artefact]
    """The artefact, if any, that accounts for each change."""
    summaries: list[ContextSummary]
    """The context words that each word lost and gained."""
    within_groups: list[WithinGroupOutcome]
    arrivals: list[Arrival]
    indicators: list[list[Indicator]] = field(default_factory=list)
    """For a change of grammar, what each word's summary names, the largest shift first."""
    groups: list[int] = field(default_factory=list)
    """For a change of grammar among groups without dates, the one that differs most."""

    @property
    def standing_out(self) -> int:
        """The number of words that stand out."""
        return int(np.count_nonzero(self.verdict == STANDS_OUT))

    @cached_property
    def arrival_of(self) -> dict[str, Arrival]:
        """The arrivals, by word."""
        return {each.word: each for each in self.arrivals}

    def reordered(self, rows: np.ndarray) -> WordChanges:
        """Return the changes with their words in the order of `rows`."""
        parts: dict[str, Any] = {name: getattr(self, name)[rows] for name in _ARRAYS}
        parts |= {name: [getattr(self, name)[row] for row in rows.tolist()] for name in _LISTS if getattr(self, name)}
        return replace(self, **parts)

    def save(self, ranking_folder: Path) -> None:
        """Write them into a ranking's folder."""
        (folder := ranking_folder / FOLDER).mkdir()
        for name in _ARRAYS:
            save_array(folder / f"{name}.npy", getattr(self, name))
        lists = {key: getattr(self, name) for name, key in _LISTS.items()}
        save_json(folder / LISTS_FILE, lists | {"arrivals": self.arrivals})

    @staticmethod
    def load(ranking_folder: Path, lists: dict[str, Any]) -> WordChanges:
        """Return the changes that a ranking stores. `lists` is the content of LISTS_FILE."""
        return WordChanges(
            **{name: map_array(ranking_folder / FOLDER / f"{name}.npy") for name in _ARRAYS},
            points=[[ChangePoint(*each) for each in own] for own in lists["points"]],
            artefacts=[Artefact(*each) for each in lists["kinds"]],
            summaries=[ContextSummary(*each) for each in lists["lines"]],
            within_groups=[WithinGroupOutcome(*each) for each in lists["within_groups"]],
            arrivals=[Arrival(*each) for each in lists["arrivals"]],
            indicators=[[Indicator(*each) for each in own] for own in lists.get("indicators", [])],
            groups=lists.get("groups", []),
        )
