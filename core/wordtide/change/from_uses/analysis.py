"""What a ranking keeps of its words' uses. Rankings by any method have this, if they have texts."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from wordtide.change.from_uses.detection.evidence import Evidence
from wordtide.change.from_uses.explanation.before_and_after import sides_of_periods
from wordtide.change.from_uses.explanation.context_summary import ContextSummariser, ContextSummary
from wordtide.change.from_uses.explanation.names_and_titles import NamesAndTitles
from wordtide.change.from_uses.history.peer_panel import Panel
from wordtide.change.from_uses.period_means import UseSeries
from wordtide.change.from_uses.word_changes import FOLDER, LISTS_FILE, WordChanges
from wordtide.progress import Progress
from wordtide.serialisation import load_json, map_array, save_array
from wordtide.uses.encoders.topics import ENCODER_FOLDER, TopicEncoder
from wordtide.uses.index import UseIndex
from wordtide.uses.sample import Sample
from wordtide.uses.timeline import Timeline

_GRAMMAR_FOLDER = "grammar"
_Arrays = TypeVar("_Arrays", Panel, Evidence)


@dataclass(frozen=True, eq=False)
class UseAnalysis:
    """All that was learnt from the uses of a ranking's words.

    It is empty if the ranking read no passages, and has no `evidence` if the test was switched off.
    """

    encoder: TopicEncoder | None = None
    panel: Panel | None = None
    evidence: Evidence | None = None
    changes: WordChanges | None = None
    grammar: UseAnalysis | None = None
    """The same test and changes for the words' grammar, where the texts are annotated and were ranked by meaning."""

    def reordered(self, rows: np.ndarray) -> UseAnalysis:
        """Return the analysis with its words in the order of `rows`."""
        evidence = self.evidence and self.evidence.reordered(rows)
        changes = self.changes and self.changes.reordered(rows)
        return replace(self, evidence=evidence, changes=changes, grammar=self.grammar and self.grammar.reordered(rows))

    def with_summaries_at(
        self, timeline: Timeline, word_ids: np.ndarray, onset: np.ndarray, last: np.ndarray, progress: Progress
    ) -> UseAnalysis:
        """Return the analysis with summaries of what changed at the periods that another method chose.

        `last` is the last period of each word's passing episode, or −1 for a lasting change.
        """
        assert self.changes
        index = UseIndex(timeline, word_ids)
        summariser = ContextSummariser(timeline, NamesAndTitles(timeline).is_function_word)

        def summarise(rows: list[int], sample: Sample) -> list[ContextSummary]:
            sides = sides_of_periods(sample, timeline, onset[rows].tolist(), last[rows].tolist())
            return summariser.summarise(sample, sides)

        batches = index.map(summarise, range(len(word_ids)), "Reading what changed", progress)
        return replace(self, changes=replace(self.changes, summaries=[each for batch in batches for each in batch]))

    def save(self, ranking_folder: Path) -> None:
        """Write its parts into a ranking's folder."""
        if self.changes:
            self.changes.save(ranking_folder)
        _save_arrays(self.encoder, ranking_folder / ENCODER_FOLDER)
        _save_arrays(self.panel, ranking_folder / "panel")
        _save_arrays(self.evidence, ranking_folder / "evidence")
        if self.grammar:
            (ranking_folder / _GRAMMAR_FOLDER).mkdir()
            self.grammar.save(ranking_folder / _GRAMMAR_FOLDER)

    @staticmethod
    def load(ranking_folder: Path, changes: WordChanges | None) -> UseAnalysis:
        """Return the parts that a ranking stores, together with its `changes`."""
        encoder = TopicEncoder.load(ranking_folder)
        panel = _load_arrays(Panel, ranking_folder / "panel")
        grammar = None
        if (folder := ranking_folder / _GRAMMAR_FOLDER).exists():
            grammar = UseAnalysis.load(folder, WordChanges.load(folder, load_json(folder / FOLDER / LISTS_FILE)))
        return UseAnalysis(encoder, panel, _load_arrays(Evidence, ranking_folder / "evidence"), changes, grammar)


@dataclass(frozen=True, eq=False)
class Estimates:
    """What the estimator found. The arrays have a row for each word."""

    analysis: UseAnalysis
    onset: np.ndarray
    """The period that holds the scored change point, or the group that differs most."""
    trend: np.ndarray
    """words × periods: the word's curve in the middle of each."""
    sparklines: np.ndarray
    """The same curve at `sparkline_places`."""
    period_means: UseSeries | None
    """The words' mean uses by period, if they were asked for."""
    held_fixed: str | None
    """The confounder that the test held fixed without being asked, if any."""


def _save_arrays(part: TopicEncoder | Panel | Evidence | None, folder: Path) -> None:
    if part:
        folder.mkdir()
        for each in fields(part):
            save_array(folder / f"{each.name}.npy", getattr(part, each.name))


def _load_arrays(kind: type[_Arrays], folder: Path) -> _Arrays | None:
    if not folder.exists():
        return None
    return kind(**{each.name: map_array(folder / f"{each.name}.npy") for each in fields(kind)})
