"""What a ranking keeps of its words' uses. Rankings by any method have this, if they have texts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wordtide.change.from_uses.baseline import Panel
from wordtide.change.from_uses.change_points import PASSING, SUDDEN, ChangePoint
from wordtide.change.from_uses.changes import WordChanges
from wordtide.change.from_uses.evidence import Evidence
from wordtide.change.from_uses.lines import Line, LineWriter
from wordtide.change.from_uses.orthography import Orthography
from wordtide.change.from_uses.shift import Sides, nearest_sides, whole_sides
from wordtide.progress import Progress
from wordtide.uses.encoders.company import CompanyEncoder
from wordtide.uses.index import UseIndex
from wordtide.uses.sample import Sample
from wordtide.uses.timeline import Timeline


@dataclass(frozen=True, eq=False)
class UseAnalysis:
    """Any part may be missing: the evidence without the test, and the others in rankings of earlier formats."""

    encoder: CompanyEncoder | None = None
    panel: Panel | None = None
    evidence: Evidence | None = None
    changes: WordChanges | None = None

    def reordered(self, rows: np.ndarray) -> UseAnalysis:
        evidence = self.evidence and self.evidence.reordered(rows)
        return replace(self, evidence=evidence, changes=self.changes and self.changes.reordered(rows))

    def with_lines_at(
        self, timeline: Timeline, word_ids: np.ndarray, onset: np.ndarray, last: np.ndarray | None, progress: Progress
    ) -> UseAnalysis:
        """With lines that say what changed in the periods that another method chose. `last` is as in `Scores`."""
        assert self.changes
        index = UseIndex(timeline, word_ids)
        writer = LineWriter(timeline, Orthography(timeline).is_function_word)

        ends = np.full(len(onset), -1) if last is None else last

        def write(rows: list[int], sample: Sample) -> list[Line]:
            return writer.lines(sample, sides_of_periods(sample, timeline, onset[rows].tolist(), ends[rows].tolist()))

        batches = index.map(write, range(len(word_ids)), "Reading what changed", progress)
        lines = [line for batch in batches for line in batch]
        return replace(self, changes=replace(self.changes, lines=lines))

    def save(self, ranking_folder: Path) -> None:
        for part in (self.encoder, self.panel, self.evidence, self.changes):
            if part:
                part.save(ranking_folder)

    @staticmethod
    def load(folder: Path) -> UseAnalysis:
        return UseAnalysis(
            CompanyEncoder.load(folder), Panel.load(folder), Evidence.load(folder), WordChanges.load(folder)
        )


def sides_of_periods(sample: Sample, timeline: Timeline, periods: list[int], lasts: list[int]) -> list[Sides]:
    """For each word, the years on either side of a period's start, or a group and the rest.

    A last period ends a passing episode, unless it is −1.
    """
    if not timeline.is_dated:
        return [whole_sides(timeline, timeline.steps_of_period(each)) for each in periods]
    points = []
    for period, last in zip(periods, lasts, strict=True):
        year = int(timeline.years[max(timeline.steps_of_period(period).start, 1)])
        end = year if last < 0 else max(timeline.years_of(timeline.steps_of_period(last)).last, year)
        points.append([ChangePoint(year, year, year, SUDDEN if last < 0 else PASSING, year, end)])
    return nearest_sides(sample, timeline, points)
