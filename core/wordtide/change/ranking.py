"""A ranking of words by change, as it is stored and tabulated."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.change.from_uses.analysis import UseAnalysis
from wordtide.change.from_uses.change_points import PASSING, SUDDEN, ChangePoint
from wordtide.change.from_uses.changes import WordChanges
from wordtide.change.from_uses.evidence import Evidence
from wordtide.change.from_uses.verdicts import VERDICTS
from wordtide.change.training_log import TrainingLog
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.periods import Period
from wordtide.corpus.word_classes import CLASS_NAMES
from wordtide.files import load_json, map_array, save_array, save_json
from wordtide.table import Table, from_columns, known

_ARRAYS = ("change", "raw", "typical", "onset", "count", "trend")
_OPTIONAL_ARRAYS = ("fit", "surprise", "band", "last", "classes", "sparklines")


@dataclass(frozen=True, eq=False)
class Ranking:
    """Arrays with a row for each word, most changed first."""

    words: list[str]
    periods: Sequence[Period]
    is_from_uses: bool
    """Whether the analysis of the uses is what was ranked. Its ranges and dates say nothing of another method's."""
    change: np.ndarray
    raw: np.ndarray
    """The score as the method gave it."""
    typical: np.ndarray
    """The median raw score of words of like frequency."""
    onset: np.ndarray
    """The period in which the change set in, or the group that differs most."""
    count: np.ndarray
    trend: np.ndarray
    """words × periods: similarity to the word's earliest self; NaN in periods that it was not judged on."""
    log: TrainingLog
    analysis: UseAnalysis = field(default_factory=UseAnalysis)
    sparklines: np.ndarray | None = None
    """The per-year curve at some forty years, if the ranking dates change to the year."""
    classes: np.ndarray | None = None
    """Marks names and function words. It needs a corpus."""
    fit: np.ndarray | None = None
    """With `surprise`, `band` and `last`, as in `Scores`."""
    surprise: np.ndarray | None = None
    band: np.ndarray | None = None
    last: np.ndarray | None = None

    @property
    def evidence(self) -> Evidence | None:
        return self.analysis.evidence

    @property
    def changes(self) -> WordChanges | None:
        return self.analysis.changes

    @property
    def is_dated(self) -> bool:
        return self.periods[0].years is not None

    @property
    def dates_by_year(self) -> bool:
        """Whether its dates are the documents' own, and not those of periods."""
        return self.is_dated and self.sparklines is not None

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def range(self) -> np.ndarray | None:
        """Each word's low and high, on the scale of `change`."""
        if not self.is_from_uses or self.changes is None:
            return None
        return np.asarray(self.change + (np.array([self.changes.low, self.changes.high]) - self.raw))

    def points(self, row: int) -> list[ChangePoint]:
        """A word's change points, the scored one first. Other methods have none, and give only an `onset`."""
        return self.changes.points[row] if self.changes and self.is_from_uses else []

    def span(self, row: int) -> tuple[int, int]:
        """The periods in which a gradual change or a passing episode began and ended; else the onset twice."""
        if points := self.points(row):
            return self._period_of(points[0].start), self._period_of(points[0].end)
        return int(self.onset[row]), self.episode_end(row) or int(self.onset[row])

    def episode_end(self, row: int) -> int | None:
        """For a network: the last period before the word went back to its old use, if it did."""
        return None if self.last is None or self.last[row] < 0 else int(self.last[row])

    def course(self, row: int) -> str:
        if points := self.points(row):
            return points[0].course
        return PASSING if self.episode_end(row) else SUDDEN

    def when(self, row: int) -> str:
        """The year or the period of a sudden change, or all the years of a gradual or a passing one."""
        if self.dates_by_year:
            return self.points(row)[0].when()
        first, last = (self.periods[each] for each in self.span(row))
        if first is last or first.years is None or last.years is None:
            return first.name
        return str(YearRange(first.years.first, last.years.last))

    def plain_rows(self) -> list[int]:
        """Without the names, phrases and other kinds of change that the window hides at first."""
        return [row for row in range(len(self.words)) if not (self.changes and self.changes.kinds[row].key)]

    def table(self) -> Table:
        onsets = [self.periods[index] for index in self.onset.tolist()]
        judged = ~np.isnan(self.trend)
        names = [period.name for period in self.periods]
        columns: dict[str, Iterable[object]] = {
            "rank": range(1, len(self.words) + 1),
            "word": self.words,
            "change": self.change.tolist(),
            "period": [period.name for period in onsets],
            "year": [period.year for period in onsets],
            "count": [count or None for count in self.count.tolist()],
            "raw_change": self.raw.tolist(),
            "typical_change": self.typical.tolist(),
            "periods": judged.sum(axis=1).tolist(),
            "first_period": [names[n] for n in judged.argmax(axis=1).tolist()],
            "last_period": [names[-1 - n] for n in judged[:, ::-1].argmax(axis=1).tolist()],
        }
        if evidence := self.evidence:
            columns |= {"p": known(evidence.p), "q": known(evidence.q)}
            columns |= {"evidence": evidence.verdicts, "witnesses": evidence.units.tolist()}
        if self.classes is not None:
            columns["word_class"] = [CLASS_NAMES[each] for each in self.classes.tolist()]
        if self.range is not None:
            columns |= {"low": known(self.range[0]), "high": known(self.range[1])}
        columns |= self._course_columns()
        if changes := self.changes:
            if self.evidence:
                columns["verdict"] = [VERDICTS[each] for each in changes.verdict.tolist()]
            columns["kind"], columns["kind_detail"] = zip(*changes.kinds, strict=True)
            columns["what_changed"] = [line.text(self.is_dated) for line in changes.lines]
        return from_columns(columns | self._year_columns())

    def _course_columns(self) -> dict[str, Iterable[object]]:
        rows = range(len(self.words))
        columns: dict[str, Iterable[object]] = {}
        if self.last is not None or self.sparklines is not None:
            columns["course"] = [PASSING if self.course(row) == PASSING else "lasting" for row in rows]
        if self.last is not None or self.is_from_uses:
            ends = [self.periods[self.span(row)[1]] for row in rows]
            columns["end_period"] = [period.name for period in ends]
            columns["end_year"] = [period.years and period.years.last for period in ends]
        return columns

    def _year_columns(self) -> dict[str, Iterable[object]]:
        """Those of a ranking that dates to the year. Two take the place of the periods' years."""
        if self.sparklines is None:
            return {}
        points = [self.points(row) for row in range(len(self.words))]
        fields = {"year": "year", "year_low": "low", "year_high": "high", "start_year": "start", "end_year": "end"}
        columns: dict[str, Iterable[object]] = {
            column: [getattr(own[0], name) if own else None for own in points] for column, name in fields.items()
        }
        for place, column in enumerate(("second_year", "third_year"), 1):
            columns[column] = [own[place].year if len(own) > place else None for own in points]
        return columns

    def _period_of(self, year: int) -> int:
        return next(n for n, period in enumerate(self.periods) if period.years and year <= period.years.last)

    def save(self, folder: Path) -> None:
        save_json(folder / "words.json", self.words)
        for name in (*_ARRAYS, *_OPTIONAL_ARRAYS):
            if getattr(self, name) is not None:
                save_array(folder / f"{name}.npy", getattr(self, name))
        self.analysis.save(folder)
        if self.log.events:
            save_json(folder / "training.json", self.log.events)

    @staticmethod
    def load(folder: Path, periods: Sequence[Period], is_from_uses: bool) -> Ranking:
        names = (*_ARRAYS, *(name for name in _OPTIONAL_ARRAYS if (folder / f"{name}.npy").exists()))
        arrays: dict[str, Any] = {name: map_array(folder / f"{name}.npy") for name in names}
        log = TrainingLog(load_json(path) if (path := folder / "training.json").exists() else ())
        words = load_json(folder / "words.json")
        return Ranking(words, periods, is_from_uses, log=log, analysis=UseAnalysis.load(folder), **arrays)
