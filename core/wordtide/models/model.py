"""A trained model: a space for each period."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wordtide.corpus.dates import try_date
from wordtide.corpus.periods import Period
from wordtide.corpus.years import YearRange
from wordtide.files import load_json, save_json
from wordtide.models.space import Space
from wordtide.settings import unknown


@dataclass(frozen=True, eq=False)
class Model:
    periods: Sequence[Period]
    spaces: Sequence[Space]
    same_axes: bool
    """Whether a dimension means the same in every period."""

    def find_period(self, typed: str | int) -> int:
        """A period by its name, or by a year that it holds."""

        def plain(name: str) -> str:
            return re.sub("[–—]", "-", name.strip().lower())

        for index, period in enumerate(self.periods):
            if plain(period.name) == plain(str(typed)):
                return index
        years = try_date(str(typed))
        for index, period in enumerate(self.periods):
            if years and period.years and period.years.holds(years.first) and period.years.holds(years.last):
                return index
        raise unknown("period", str(typed), (period.name for period in self.periods))

    @staticmethod
    def load(folder: Path) -> Model:
        description = load_json(folder / "model.json")
        periods = [
            Period(entry["name"], entry["years"] and YearRange(*entry["years"]), entry["documents"], entry["tokens"])
            for entry in description["periods"]
        ]
        spaces = [Space.load(space_folder(folder, index)) for index in range(len(periods))]
        return Model(periods, spaces, description["same_axes"])


def space_folder(folder: Path, period: int) -> Path:
    return folder / f"period-{period:03}"


def save_description(folder: Path, periods: Sequence[Period], same_axes: bool) -> None:
    save_json(folder / "model.json", {"same_axes": same_axes, "periods": [vars(period) for period in periods]})
