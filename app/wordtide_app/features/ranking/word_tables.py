"""A ranking's lists: its words, those that arrive or vanish, and those that replace each other."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from wordtide import Project, StoredRanking, Table
from wordtide.change.from_uses.detection import evidence, verdicts
from wordtide.change.from_uses.explanation.arrivals import TIMES_RARER
from wordtide.change.from_uses.explanation.artefacts import ARTEFACT_LABELS
from wordtide.change.ranking import PredictionRanking
from wordtide.concepts.rivals.kinds import KIND_LABELS
from wordtide.corpus.dates.years import year_label
from wordtide.corpus.word_classes import FUNCTION_WORD, NAME
from wordtide.figures.figure import short_number
from wordtide.results.ranking.word_summary import describe_change_point
from wordtide.stats.false_discovery import SIGNIFICANT_Q
from wordtide.table import Row
from wordtide.uses.sources import source_noun
from wordtide.wording import join_and, join_few, plural
from wordtide_app.background import in_a_process
from wordtide_app.features.ranking.columns import period_column, rank_column, width_to_fit
from wordtide_app.features.ranking.delegates import ScoreCell, SparklineCell, TwoLineRow, WordCell
from wordtide_app.theme import SMALL, colours
from wordtide_app.widgets.controls import dropdown, label, tooltip
from wordtide_app.widgets.layouts import column
from wordtide_app.widgets.lazy_view import WORKING, LazyView
from wordtide_app.widgets.notices import Notice
from wordtide_app.widgets.tables.model import Column, number_column, year_column
from wordtide_app.widgets.tables.word_kinds_table import WordKindsTable

_UNTESTED_CAVEAT = (
    "These are leads to check in the passages, not proof: every word moves a little by chance, and a new topic "
    "moves a word as a new meaning does."
)
_TESTED_CAVEAT = "A new topic moves a word as a new sense does."
_GRAMMAR_CAVEAT = "Errors of automatic annotation move a word too."
_GAINS_PIXELS = 150
_SCALE_NOTES = {"relative": "A score of 0 is usual for {}.", "raw": "The grey part of a bar is usual for {}."}
_VERDICT_HELP = (
    "A word stands out if it passes the test against shuffled dates, and changed clearly more than most words of its "
    "frequency. Ordinary: its uses as a whole moved no further than most words' do. Unknown: the evidence does not "
    "show either."
)
_TEST_HELP = f"Whether its passages differ by more than chance could give, whatever its score. {evidence.TEST_CAVEAT}"
_ABOUT_REPLACEMENTS = (
    "The two words of a pair stand among the same words, and one rose as the other fell, beyond chance. They need not "
    "mean the same: double-click a pair to compare their passages."
)
_FINDING_REPLACEMENTS = "Looking for words that stand in each other's place… In a large corpus this takes some seconds."
_YEAR_HELP = "The year in which the new word overtook the old. With “c.”, it only gained on it, most around that year."


def _short_grade(grade: str) -> str:
    """Return the permutation test's grade in two words. All passing grades read alike, since most words pass."""
    return "beyond chance" if grade.endswith("evidence") else grade.replace("documents", "texts")


def _masks_by_kind(kinds: Sequence[str]) -> dict[str, np.ndarray]:
    return {title: np.array(kinds, str) == key for key, title in ARTEFACT_LABELS.items()}


class RankedWords(QWidget):
    """The table of ranked words, each with its score, verdict, date and a line on what changed."""

    word_chosen = Signal(str)
    word_opened = Signal(str)

    def __init__(self, ranking: StoredRanking) -> None:
        super().__init__()
        self._ranking = ranking
        data = ranking.data
        hidden_at_first = ARTEFACT_LABELS.values() if data.changes else ()
        self.gained = self._gains_dropdown()
        self.table = WordKindsTable(ranking.name, tools=[self.gained] if data.is_by_grammar else [])
        self.table.set_kinds(self._hideable_groups(), hidden_at_first)
        self.table.model.decorate = self._decorate
        columns = self._columns()
        self.table.show_table(ranking.cached_table, columns)
        keys = [each.key for each in columns]
        scale = ranking.recipe["settings"]["scale"]
        view = self.table.view
        view.setItemDelegateForColumn(keys.index("change"), ScoreCell(self, data, is_relative=scale == "relative"))
        timeline = ranking.timeline if data.dates_by_year else None
        view.setItemDelegateForColumn(keys.index("periods"), SparklineCell(self, data, timeline))
        if data.changes:
            view.setItemDelegateForColumn(keys.index("word"), WordCell(self, data))
            view.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + SMALL)
            lines = ranking.cached_table.column("what_changed")
            for place in range(len(keys)):
                upper = view.itemDelegateForColumn(place) or view.itemDelegate()
                view.setItemDelegateForColumn(place, TwoLineRow(view, upper, lines, keys.index("word")))
        self.table.current_changed.connect(lambda row: self.word_chosen.emit(data.words[row]))
        self.table.activated.connect(lambda row: self.word_opened.emit(data.words[row]))
        self.table.arranged.connect(lambda: view.setCurrentIndex(self.table.model.index(0, 1)))

        self.verdict = Notice()
        notes = [
            _TESTED_CAVEAT if data.evidence else _UNTESTED_CAVEAT,
            _SCALE_NOTES[scale].format("words of like frequency" if ranking.corpus else "these words"),
        ]
        if data.is_by_grammar and data.evidence:
            notes[0] = _GRAMMAR_CAVEAT
        if data.evidence and data.evidence.passed:
            notes.insert(0, ranking.summary)
        else:
            self.verdict.say(ranking.summary)
        footer = column(self.table.hidden_label, label(" ".join(notes), "quiet"), spacing=SMALL // 2)
        self.setLayout(column(self.verdict, self.table, footer, grow=self.table))

    def _gains_dropdown(self) -> QComboBox:
        """Return the list that narrows a ranking by grammar to the words that gained one thing, such as the middle."""
        data = self._ranking.data
        gains = [each.gained for each in data.changes.summaries] if data.changes and data.is_by_grammar else []
        counts = Counter(each for gained in gains for each in gained)
        prefix = "Gained" if data.is_dated else "More there"
        options = {f"{prefix}: {each}": each for each, _ in counts.most_common()}
        box = dropdown("What the words gained", {"Any shift": "", **options})
        box.setMaximumWidth(_GAINS_PIXELS)

        def narrow() -> None:
            wanted = box.currentData()
            self.table.narrow_to(np.array([wanted in each for each in gains]) if wanted else None)

        box.activated.connect(narrow)
        return box

    def _hideable_groups(self) -> dict[str, np.ndarray]:
        """Return a mask of the rows of each kind of word that can be hidden, by its title."""
        data = self._ranking.data
        if data.classes is None:
            return {}
        groups = {"Names": data.classes == NAME}
        if data.changes:
            groups = _masks_by_kind([kind.key for kind in data.changes.artefacts])
        groups["Function words"] = data.classes == FUNCTION_WORD
        if self._has_verdicts and data.changes:
            groups["Words that do not stand out"] = data.changes.verdict != verdicts.STANDS_OUT
        elif data.evidence:
            groups["Words that could be chance"] = ~(data.evidence.q < SIGNIFICANT_Q)
        return groups

    @property
    def _has_verdicts(self) -> bool:
        """Whether to show verdicts. They judge the default score, and could contradict another method's."""
        return self._ranking.data.is_by_uses and "verdict" in self._ranking.cached_table.columns

    def _columns(self) -> list[Column]:
        data = self._ranking.data
        score_help = "A line on the bar is its 95% range." if data.is_by_uses else "It is the method's own score."
        history = "The curve of the word's own page. A dot marks a change, and a gap is a time in which it is too rare."
        if data.is_by_grammar:
            history = "How like its grammar is to that of its earliest years. A dot marks a change."
        if isinstance(data, PredictionRanking):
            history = "Similarity to the word's earliest self in the model. A dot marks the change."
        columns = [
            rank_column(self, len(data.words)),
            Column("word", "Word"),
            Column("change", "Change", 80, searched=False, help=f"Higher is more change. {score_help}"),
            *self._verdict_column(),
            self._date_column(),
            Column("periods", "History", 62, searched=False, help=history),
        ]
        if self._ranking.corpus:
            columns.append(number_column("count", "Uses", 52, show=short_number))
        return columns

    def _date_column(self) -> Column:
        data = self._ranking.data
        width = width_to_fit(self, {data.when(row) for row in range(len(data.words))})

        def sort_key(row: Row) -> int:
            index = row[0] - 1  # the first cell is the rank
            return int(data.points(index)[0].year if data.dates_by_year else data.onset[index])

        if not data.is_dated:
            about = "The group that differs most from the rest."
            return Column("period", "Where", min(width, 130), help=about, sort_key=sort_key)
        about = "When the change set in or, if it was gradual or passing, all the years that it took."
        return Column("period", "When", width, help=about, sort_key=sort_key)

    def _verdict_column(self) -> list[Column]:
        """Return a list of the column of verdicts, or else of the test's grades, or else of nothing."""
        names = self._ranking.cached_table.columns
        if self._has_verdicts:
            place = names.index("verdict")

            def sort_key(row: Row) -> int:
                return verdicts.VERDICTS.index(row[place])

            return [Column("verdict", "Verdict", 88, help=_VERDICT_HELP, searched=False, sort_key=sort_key)]
        if "evidence" not in names:
            return []
        return [Column("evidence", "Test", 116, show=_short_grade, help=_TEST_HELP, searched=False)]

    def _decorate(self, row: int, key: str, role: int) -> Any:
        data = self._ranking.data
        if role == Qt.ItemDataRole.DisplayRole and key == "period":
            return data.when(row)
        if role == Qt.ItemDataRole.ForegroundRole and key == "verdict" and data.changes:
            verdict_colours = {verdicts.STANDS_OUT: colours().text, verdicts.UNKNOWN: colours().caution}
            return QColor(verdict_colours.get(data.changes.verdict[row], colours().quiet))
        if role == Qt.ItemDataRole.ForegroundRole and key == "evidence" and data.evidence:
            return None if data.evidence.q[row] < SIGNIFICANT_Q else QColor(colours().caution)
        if role == Qt.ItemDataRole.ToolTipRole and (text := self._tooltip(row, key)):
            return tooltip(text)
        return None

    def _tooltip(self, row: int, key: str) -> str:
        data = self._ranking.data
        if key == "word" and data.changes:
            return kind.caution if (kind := data.changes.artefacts[row]).key else ""
        if key == "change":
            return f"Raw score {data.raw[row]:z.3f}. Usual at its frequency: {data.typical[row]:z.3f}."
        if key in ("verdict", "evidence") and data.evidence:
            sources = plural(int(data.evidence.units[row]), source_noun(self._ranking.recipe["test"]))
            return f"Against shuffled dates: {data.evidence.verdicts[row]}, in a test of {sources}"
        if key == "period" and data.dates_by_year:
            verb = "changed" if data.is_finding(row) else "shifted most"
            return f"It {verb} {join_and(map(describe_change_point, sorted(data.points(row))))}."
        if key == "periods" and not data.dates_by_year:
            missing = [period.name for period in compress(self._ranking.periods, np.isnan(data.trend[row]))]
            return f"Too rare to be judged in {join_few(missing, 8)}." if missing else "Judged on all periods."
        return ""


class ArrivingWords(QWidget):
    """The table of words that are far commoner on one side of a date, or in one group."""

    word_chosen = Signal(str)
    word_opened = Signal(str)

    def __init__(self, ranking: StoredRanking) -> None:
        super().__init__()
        assert ranking.data.changes
        self._ranking = ranking
        self._arrivals = ranking.data.changes.arrivals
        self._is_dated = ranking.data.is_dated
        masks = _masks_by_kind([each.kind for each in self._arrivals])
        groups = {title: mask for title, mask in masks.items() if mask.any()}
        self.table = WordKindsTable(f"{ranking.name}, new and lost words")
        self.table.set_kinds(groups, groups)
        self.table.model.decorate = self._decorate
        self.table.current_changed.connect(lambda row: self.word_chosen.emit(self._arrivals[row].word))
        self.table.activated.connect(lambda row: self.word_opened.emit(self._arrivals[row].word))
        where = "in one group than in the rest, or the reverse"
        if self._is_dated:
            where = "on one side of a date than on the other"
        about = f"These words are at least {TIMES_RARER} times as common {where}. The clearest come first."
        footer = column(
            self.table.hidden_label,
            label(about if self._arrivals else f"No word is {TIMES_RARER} times as common {where}.", "quiet"),
            spacing=SMALL // 2,
        )
        self.setLayout(column(self.table, footer, grow=self.table))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.table.model.columns:
            self._show(self._ranking.arrivals())

    def _show(self, table: Table) -> None:
        columns = [
            Column("word", "Word"),
            Column("event", "Event", 76),
            period_column("period", "When" if self._is_dated else "Where", 90, table, self._ranking.periods),
            _rate_column("per_million_before", "Before" if self._is_dated else "Elsewhere"),
            _rate_column("per_million_after", "After" if self._is_dated else "There"),
            Column("kind", "Kind", 64),
        ]
        self.table.show_table(table, columns)

    def _decorate(self, row: int, key: str, role: int) -> Any:
        detail = self._arrivals[row].detail
        return tooltip(detail) if detail and key == "kind" and role == Qt.ItemDataRole.ToolTipRole else None


def _find_replacements(project: Path, ranking_id: str) -> Table:
    """Return a ranking's replacements. The test needs numba, so this runs in the worker process."""
    ranking = Project(project).by_id(ranking_id)
    assert isinstance(ranking, StoredRanking)
    return ranking.replacements()


class ReplacedWords(LazyView):
    """The table of pairs of words of which one rose as the other fell. The signals give the old word."""

    word_chosen = Signal(str)
    word_opened = Signal(str)

    def __init__(self, ranking: StoredRanking, project: Project) -> None:
        super().__init__()
        self._find = partial(_find_replacements, project.path, ranking.id)
        self.table = WordKindsTable(f"{ranking.name}, replaced words", "pair")
        self.table.when_empty = "No word gave way to another more clearly than shuffled dates can explain."
        self.table.model.decorate = self._decorate
        self.table.current_changed.connect(lambda row: self.word_chosen.emit(self.table.record(row)["old"]))
        self.table.activated.connect(lambda row: self.word_opened.emit(self.table.record(row)["old"]))
        self.table.arranged.connect(lambda: self.table.view.setCurrentIndex(self.table.model.index(0, 0)))
        footer = column(self.table.hidden_label, label(_ABOUT_REPLACEMENTS, "quiet"), spacing=SMALL // 2)
        self.setLayout(column(self.table, footer, grow=self.table))

    def make_work(self) -> Callable[[], Any]:
        return partial(in_a_process, self._find)

    def show_nothing(self, reason: str) -> None:
        self.table.show_nothing(_FINDING_REPLACEMENTS if reason == WORKING else reason)

    def show_answer(self, answer: Table) -> None:
        kinds = np.array(answer.column("kind"), str)
        groups = {title: kinds == key for key, title in KIND_LABELS.items() if key in kinds}
        rates = "Uses in a million words, before that year and from it on."
        columns = [
            Column("old", "Old"),
            Column("new", "New"),
            replace(year_column("year", "When"), width=64, help=_YEAR_HELP),
            number_column("old_per_million_before", "Rate of old", 84, rates),
            number_column("new_per_million_after", "Rate of new", 84, rates),
            Column("kind", "Kind", 56),
        ]
        self.table.show_table(answer, columns)
        self.table.set_kinds(groups, groups)

    def _decorate(self, row: int, key: str, role: int) -> Any:
        pair = self.table.record(row)
        if role == Qt.ItemDataRole.DisplayRole and "per_million" in key:
            word = key.partition("_")[0]
            return " → ".join(_format_rate(pair[f"{word}_per_million_{side}"]) for side in ("before", "after"))
        if role == Qt.ItemDataRole.DisplayRole and key == "year" and pair["overtook"] == "no":
            return f"c. {year_label(pair['year'])}"
        if role == Qt.ItemDataRole.ToolTipRole and key == "kind" and pair["kind_detail"]:
            return tooltip(pair["kind_detail"])
        return None


def _rate_column(key: str, title: str) -> Column:
    return number_column(key, title, 70, "Uses in a million words.", show=_format_rate)


def _format_rate(per_million: float) -> str:
    return f"{per_million:,.0f}" if per_million >= 10 or not per_million else f"{per_million:.1f}"
