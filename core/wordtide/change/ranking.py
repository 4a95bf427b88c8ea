"""Words in order of their change, as they are stored and tabulated. Each family of methods has its own type."""

from collections.abc import Iterable, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from wordtide.change.from_uses.analysis import UseAnalysis
from wordtide.change.from_uses.detection.change_points import PASSING, SUDDEN, ChangePoint
from wordtide.change.from_uses.detection.evidence import Evidence
from wordtide.change.from_uses.detection.verdicts import MAY_STAND_OUT, STANDS_OUT, VERDICTS
from wordtide.change.from_uses.detection.within_groups import MIX
from wordtide.change.from_uses.grammar.method import GRAMMAR
from wordtide.change.from_uses.meaning import MEANING
from wordtide.change.from_uses.word_changes import WordChanges
from wordtide.change.method import Method
from wordtide.change.training_log import TrainingLog
from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.periods import Period
from wordtide.corpus.word_classes import WORD_CLASS_NAMES
from wordtide.serialisation import load_json, map_array, save_array, save_json
from wordtide.table import Table, nan_to_none, table_from_columns

Columns = dict[str, Iterable[object]]
_WORDS_FILE = "words.json"
_LOG_FILE = "training.json"


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking:
    """A ranking that dates each change to a period, as all methods but `meaning` and `grammar` give it.

    The arrays have a row for each word, most changed first. Each is stored under its own name.
    """

    is_by_uses: ClassVar[bool] = False
    """Whether `meaning` or `grammar` made it. If not, the ranges and dates in `analysis` say nothing of its scores."""
    is_by_grammar: ClassVar[bool] = False

    words: list[str]
    periods: Sequence[Period]
    log: TrainingLog
    analysis: UseAnalysis
    change: np.ndarray
    """The score as it is shown."""
    raw: np.ndarray
    """The score as the method gave it."""
    typical: np.ndarray
    """The median raw score of words of like frequency."""
    onset: np.ndarray
    """The period in which the change set in, or the group that differs most."""
    count: np.ndarray
    trend: np.ndarray
    """words × periods: similarity to the word's earliest self; NaN in periods that it was not judged on."""
    classes: np.ndarray | None = None
    """An index into CLASS_NAMES, which marks names and function words. It needs a corpus."""

    @property
    def evidence(self) -> Evidence | None:
        """The outcome of the permutation test, if that was run."""
        return self.analysis.evidence

    @property
    def changes(self) -> WordChanges | None:
        """What the passages show of each word, if they were read."""
        return self.analysis.changes

    @property
    def grammar(self) -> UseAnalysis | None:
        """What the annotation shows of each word's grammar, if that was compared."""
        return self.analysis if self.is_by_grammar else self.analysis.grammar

    @property
    def is_dated(self) -> bool:
        """Whether its periods are times, and not groups."""
        return self.periods[0].years is not None

    @property
    def dates_by_year(self) -> bool:
        """Whether its dates are the documents' own, and not those of periods."""
        return False

    @cached_property
    def row_of(self) -> dict[str, int]:
        """Each word's row."""
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def range(self) -> np.ndarray | None:
        """2 × words: the 95% range of each `change`, if the method gives one."""
        return None

    def points(self, row: int) -> list[ChangePoint]:
        """Return a word's change points, the scored one first. A method that gives only an `onset` has none."""
        return []

    def episode_end(self, row: int) -> int | None:
        """Return the last period before a word went back to its old use, if a network found that it did."""
        return None

    def span(self, row: int) -> tuple[int, int]:
        """Return the periods in which a gradual change or a passing episode began and ended; else the onset twice."""
        onset = int(self.onset[row])
        return onset, self.episode_end(row) or onset

    def course(self, row: int) -> str:
        """Return SUDDEN, GRADUAL or PASSING."""
        return PASSING if self.episode_end(row) else SUDDEN

    def when(self, row: int) -> str:
        """Return the year or the period of a sudden change, or all the years of a gradual or a passing one."""
        first, last = (self.periods[each] for each in self.span(row))
        if first is last or first.years is None or last.years is None:
            return first.name
        return str(YearRange(first.years.first, last.years.last))

    def is_finding(self, row: int) -> bool:
        """Return whether the test lets a word be said to have changed. Any other word merely has a largest shift."""
        if not (self.is_by_uses and self.changes and self.evidence):
            return False
        return self.changes.verdict[row] in (STANDS_OUT, MAY_STAND_OUT) and self.changes.artefacts[row].key != MIX

    def rows_without_artefacts(self) -> list[int]:
        """Return the rows without an artefact, such as a name or a set phrase. The window shows these at first."""
        return [row for row in range(len(self.words)) if not (self.changes and self.changes.artefacts[row].key)]

    def table(self) -> Table:
        """Return the table of the command `rank`."""
        onsets = [self.periods[index] for index in self.onset.tolist()]
        is_judged = ~np.isnan(self.trend)
        names = [period.name for period in self.periods]
        columns: Columns = {
            "rank": range(1, len(self.words) + 1),
            "word": self.words,
            "change": self.change.tolist(),
            "period": [period.name for period in onsets],
            "year": [period.year for period in onsets],
            "count": [count or None for count in self.count.tolist()],
            "raw_change": self.raw.tolist(),
            "typical_change": self.typical.tolist(),
            "periods": is_judged.sum(axis=1).tolist(),
            "first_period": [names[n] for n in is_judged.argmax(axis=1).tolist()],
            "last_period": [names[-1 - n] for n in is_judged[:, ::-1].argmax(axis=1).tolist()],
        }
        if evidence := self.evidence:
            columns |= {"p": nan_to_none(evidence.p), "q": nan_to_none(evidence.q)}
            columns |= {"evidence": evidence.verdicts, "witnesses": evidence.units.tolist()}
        if self.classes is not None:
            columns["word_class"] = [WORD_CLASS_NAMES[each] for each in self.classes.tolist()]
        if self.range is not None:
            columns |= {"low": nan_to_none(self.range[0]), "high": nan_to_none(self.range[1])}
        columns |= self._course_columns()
        if changes := self.changes:
            if self.evidence:
                columns["verdict"] = [VERDICTS[each] for each in changes.verdict.tolist()]
            columns["kind"], columns["kind_detail"] = zip(*changes.artefacts, strict=True)
            columns["what_changed"] = [each.text(self.is_dated) for each in changes.summaries]
        return table_from_columns(columns | self._year_columns())

    def save(self, folder: Path) -> None:
        """Write it into a result's folder."""
        save_json(folder / _WORDS_FILE, self.words)
        for each in fields(self):
            if isinstance(value := getattr(self, each.name), np.ndarray):
                save_array(folder / f"{each.name}.npy", value)
        self.analysis.save(folder)
        if self.log.events:
            save_json(folder / _LOG_FILE, self.log.events)

    @classmethod
    def from_folder(cls, folder: Path, **parts: Any) -> Self:
        """Return the ranking of this type that a folder holds. `parts` are at least its periods and its analysis."""
        parts["words"] = load_json(folder / _WORDS_FILE)
        parts["log"] = TrainingLog(load_json(folder / _LOG_FILE) if (folder / _LOG_FILE).exists() else ())
        for each in fields(cls):
            path = folder / f"{each.name}.npy"
            if each.name not in parts and (each.default is MISSING or path.exists()):
                parts[each.name] = map_array(path)
        return cls(**parts)

    @property
    def _finds_episodes(self) -> bool:
        return False

    def _course_columns(self) -> Columns:
        if not self._finds_episodes:
            return {}
        rows = range(len(self.words))
        ends = [self.periods[self.span(row)[1]] for row in rows]
        return {
            "course": [PASSING if self.course(row) == PASSING else "lasting" for row in rows],
            "end_period": [period.name for period in ends],
            "end_year": [period.years.last if period.years else None for period in ends],
        }

    def _year_columns(self) -> Columns:
        return {}


@dataclass(frozen=True, eq=False, kw_only=True)
class PredictionRanking(Ranking):
    """A ranking by a network or a forest, with how well that predicted each word."""

    fit: np.ndarray
    """words × periods: the cosine between the predicted and the actual vector, or NaN."""
    surprise: np.ndarray | None = None
    """words × periods: the error, as a multiple of what is usual for that step and that much evidence."""
    band: np.ndarray | None = None
    """words × periods × 2: the low and high `fit` that a variational network expected."""
    last: np.ndarray | None = None
    """With anomaly scores: the last period of a passing episode, or −1 for a change that stayed."""

    def episode_end(self, row: int) -> int | None:
        return None if self.last is None or self.last[row] < 0 else int(self.last[row])

    @property
    def _finds_episodes(self) -> bool:
        return self.last is not None


@dataclass(frozen=True, eq=False, kw_only=True)
class UseRanking(Ranking):
    """A ranking by `meaning`, in which each word has a range, and change points that are dated to the year."""

    is_by_uses: ClassVar[bool] = True

    sparklines: np.ndarray
    """Each word's curve at the timeline's `sparkline_places`."""

    @property
    def changes(self) -> WordChanges:
        assert self.analysis.changes
        return self.analysis.changes

    @property
    def dates_by_year(self) -> bool:
        return self.is_dated

    @cached_property
    def range(self) -> np.ndarray:
        return self.change + (np.array([self.changes.low, self.changes.high]) - self.raw)

    def points(self, row: int) -> list[ChangePoint]:
        return self.changes.points[row]

    def span(self, row: int) -> tuple[int, int]:
        if points := self.points(row):
            return self._period_of(points[0].start), self._period_of(points[0].end)
        return super().span(row)

    def course(self, row: int) -> str:
        points = self.points(row)
        return points[0].course if points else SUDDEN

    def when(self, row: int) -> str:
        return self.points(row)[0].when() if self.dates_by_year else super().when(row)

    @property
    def _finds_episodes(self) -> bool:
        return True

    def _year_columns(self) -> Columns:
        """Return the columns of the change points. `year` and `end_year` take the place of the periods' years."""
        points = self.changes.points

        def column(nth: int, field: str) -> list[int | None]:
            return [getattr(word_points[nth], field) if len(word_points) > nth else None for word_points in points]

        return {
            "year": column(0, "year"),
            "year_low": column(0, "low"),
            "year_high": column(0, "high"),
            "start_year": column(0, "start"),
            "end_year": column(0, "end"),
            "second_year": column(1, "year"),
            "third_year": column(2, "year"),
        }

    def _period_of(self, year: int) -> int:
        return next(n for n, period in enumerate(self.periods) if period.years and year <= period.years.last)


@dataclass(frozen=True, eq=False, kw_only=True)
class GrammarRanking(UseRanking):
    """A ranking by `grammar`. It has all that one by `meaning` has, with grammar in the place of topics."""

    is_by_grammar: ClassVar[bool] = True


def ranking_type(method: Method) -> type[Ranking]:
    """Return the type of ranking that a method gives."""
    if method is MEANING:
        return UseRanking
    if method is GRAMMAR:
        return GrammarRanking
    return PredictionRanking if method.learns else Ranking
