"""A stored ranking, and a stored check of its stability."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NotRequired, cast

import numpy as np

from wordtide.change.from_uses.explanation import artefacts
from wordtide.change.from_uses.explanation.arrivals import arrivals_table
from wordtide.change.from_uses.explanation.artefacts import Artefact
from wordtide.change.from_uses.explanation.before_and_after import Shift
from wordtide.change.from_uses.history.histories import UseHistories
from wordtide.change.from_uses.history.peer_panel import HistoryBasis
from wordtide.change.from_vectors.histories import VectorHistories
from wordtide.change.plan import RankingPlan, plan_ranking, settings_for_scores_only
from wordtide.change.ranking import Ranking
from wordtide.change.registry import METHODS
from wordtide.change.stability.summary import Stability, run_folder
from wordtide.concepts.rivals.replacements import find_replacements
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import select
from wordtide.corpus.periods import Period, divide, find_period, periods_from_json
from wordtide.corpus.revisions.comparison import with_later_columns
from wordtide.corpus.word_classes import NAME
from wordtide.corpus.words.word_lookup import WordFinder
from wordtide.errors import WordtideError
from wordtide.models.model import Model
from wordtide.progress import Progress
from wordtide.project.legacy import named_usages
from wordtide.project.legacy.rankings import load_ranking
from wordtide.project.legacy.recipes import RETIRED_METHODS
from wordtide.project.legacy.senses import named_usage_entries
from wordtide.project.result import Recipe, Result
from wordtide.results.corpus.dependents import CorpusDependent, has_same_dates, has_same_texts
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.model.stored import StoredModel
from wordtide.results.ranking.source_changes import has_same_sources
from wordtide.serialisation import load_json
from wordtide.settings import Values
from wordtide.table import Table
from wordtide.uses.sources import SHUFFLE, WITHIN, describe_source_grouping, source_noun
from wordtide.uses.timeline import Timeline
from wordtide.wording import plural

PERIODS_FILE = "periods.json"
_ONE_PERIOD = "auto:1"
_GO_BY_THE_SCORE = " When so many do, go by the score for which changed most."


class RankingRecipe(Recipe):
    """A ranking's recipe. It has a `test` if texts were read, and periods and `where` if it has no model."""

    method: str
    chosen_because: str
    chosen: NotRequired[Values]
    test: NotRequired[Values]
    periods: NotRequired[str | None]
    named_periods: NotRequired[str | None]
    where: NotRequired[dict[str, str | list[str]]]


class StoredRanking(CorpusDependent[RankingRecipe]):
    """Words in order of their change, with what the texts show about each."""

    kind = "ranking"

    @property
    def model(self) -> StoredModel | None:
        """The model that gave its vectors, or its texts and periods. None if it was made from a corpus alone."""
        return self.required_parent() if self._record["recipe"]["action"] == "rank" else None

    @property
    def corpus(self) -> StoredCorpus | None:
        """The revision that it read, which may be later than its model's. None for imported vectors."""
        last = self._project.by_id(self.input_ids[-1])
        return last.corpus if isinstance(last, StoredModel) else cast(StoredCorpus, last)

    @property
    def finder(self) -> WordFinder:
        """The finder that turns a typed word into the ranking's spelling of it."""
        return self.model.finder if self.model else self._required_corpus.data.finder

    @property
    def where(self) -> Mapping[str, str | list[str]]:
        """The conditions that its documents meet."""
        return self.model.recipe.get("where", {}) if self.model else self.recipe["where"]

    @property
    def method_label(self) -> str:
        """The title of its method."""
        key = self.recipe["method"]
        return RETIRED_METHODS.get(key) or METHODS[key].title

    @property
    def is_retired(self) -> bool:
        return self._record["recipe"].get("method") in RETIRED_METHODS

    @cached_property
    def periods(self) -> Sequence[Period]:
        """The periods, or the groups, by which its words were chosen and its changes are labelled."""
        if self.model and self.corpus is self.model.corpus:
            return self.model.data.periods
        return periods_from_json(load_json(self._folder / PERIODS_FILE))

    @cached_property
    def data(self) -> Ranking:
        """Its words, with their scores, dates and evidence."""
        return load_ranking(self._folder, self.periods, self.recipe["method"])

    @cached_property
    def timeline(self) -> Timeline:
        """Its documents in order of their dates, or by their groups."""
        return Timeline(
            self._required_corpus.data, self.periods, has_fixed_periods=bool(self.model or self.recipe["periods"])
        )

    @property
    def histories(self) -> UseHistories:
        """The history of any word or query in its texts, which can be split by any column of `current_corpus`."""
        current = self.current_corpus or self._required_corpus
        if (histories := self._histories_by_revision.get(current.id)) is None:
            histories = self._build_histories(current.data)
            self._histories_by_revision = {current.id: histories}
        return histories

    @cached_property
    def _histories_by_revision(self) -> dict[str, UseHistories]:
        return {}

    def _build_histories(self, current: Corpus) -> UseHistories:
        """Return histories with a later revision's columns.

        The word ids and the sources stay those of its own revision, so that the curves agree with the scores.
        """
        own = self._required_corpus.data
        with_new_columns = own if current is own else with_later_columns(own, current)
        return UseHistories(self._basis, self._required_corpus.definitions, self.data, with_new_columns)

    @cached_property
    def _basis(self) -> HistoryBasis:
        """Its timeline, with the sources, the encoder and the panel that gave its scores."""
        settings = self.recipe["settings"]
        data = self.data
        own = self._required_corpus.data
        return HistoryBasis(
            self.timeline,
            np.array([own.word_ids[word] for word in data.words]),
            SHUFFLE.get(settings),
            WITHIN.get(settings),
            data.analysis.encoder,
            data.analysis.panel,
            self.recipe.get("chosen", {}).get("within"),
        )

    def _reads_the_same_in(self, revision: StoredCorpus) -> bool:
        old = self._required_corpus.data
        new = revision.data
        recipe = self.recipe

        def periods_of(corpus: Corpus) -> list[Period]:
            # Unless its periods were given, it reads every chosen document that has a date.
            return divide(corpus, select(corpus, self.where), recipe["periods"] or _ONE_PERIOD)[0]

        if not (self.model.holds_for(revision) if self.model else has_same_texts(old, new, periods_of)):
            return False
        if "test" not in recipe:  # it read no passages
            return True
        timeline = self.timeline
        settings = recipe["settings"]
        if not has_same_dates(old, new, timeline.documents.tolist()):
            return False
        return has_same_sources(timeline, new, SHUFFLE.get(settings), WITHIN.get(settings))

    @property
    def stability(self) -> StoredStability | None:
        """Its newest readable check of stability that has runs, or else its newest readable one."""
        checks = [each for each in self.dependents if isinstance(each, StoredStability) and each.is_readable]
        return max(reversed(checks), key=lambda each: each.recipe["settings"]["runs"] > 0, default=None)

    @property
    def periods_read(self) -> int:
        """The number of initial periods that were a network's input, and so were not really predicted."""
        return int(self.recipe.get("chosen", {}).get("periods_read", 0))

    def table(self) -> Table:
        return self.data.table()

    @cached_property
    def cached_table(self) -> Table:
        """Its table, cached for the window."""
        return self.table()

    def history(self, query: str, *, against: str = "earliest", by: str | None = None) -> Table:
        """Return the history of a word or query in its texts. See `operations.history` for the arguments."""
        return self.histories.table(query, against, by)

    def change_points(self, word: str) -> Table:
        """Return up to three dates at which a word's use changed. The one that was scored is first."""
        row = self.data.row_of.get(self.finder.find(word))
        points = [] if row is None else self.data.points(row)
        return Table(("year", "year_low", "year_high", "shape", "start_year", "end_year"), list(map(tuple, points)))

    def contexts(self, word: str, *, period: str | int | None = None) -> Table:
        """Return the contexts that a word lost and gained, at its change point or at the start of `period`."""
        return self._shift_at(word, period).contexts()

    def passages(self, word: str, *, period: str | int | None = None) -> Table:
        """Return the passages that are most typical of before and of after."""
        return self._shift_at(word, period).passages()

    def arrivals(self) -> Table:
        """Return the words that arrive or vanish, the clearest first."""
        if self.data.changes is None or self.data.is_by_grammar:
            raise WordtideError(f"“{self.name}” has no list of words that arrive or vanish. A ranking by meaning has.")
        return arrivals_table(self.data.changes.arrivals, self.periods)

    def replacements(self, *, progress: Progress | None = None) -> Table:
        """Return the pairs of words of which one took the other's place in its texts, the clearest first."""
        if self.data.changes is None or not self.data.is_dated:
            raise WordtideError(f"“{self.name}” has no list of replacements. A ranking by meaning over time has.")
        return find_replacements(self.timeline, self._basis.sources, progress or Progress())

    def warnings(self, word: str) -> list[str]:
        """Return reasons for caution: a shift that rests on one source, a name, a phrase or a spelling."""
        word = self.finder.find(word)
        data = self.data
        if (row := data.row_of.get(word)) is None or data.is_by_grammar:  # whose summary of a word has its cautions
            return []
        is_name = data.classes is not None and data.classes[row] == NAME
        artefact = data.changes.artefacts[row] if data.changes else Artefact(artefacts.NAME if is_name else "")
        source_warnings = self.histories.source_warnings(word) if self.corpus else []
        is_in_summary = artefact.key == artefacts.MIX and data.is_by_uses
        is_in_source_warnings = artefact.key == artefacts.AUTHOR and source_warnings
        if not artefact.key or is_in_summary or is_in_source_warnings:
            return source_warnings
        # Names and spellings concern the whole word. Other artefacts were found at the change point of its uses.
        applies = artefact.key in (artefacts.NAME, artefacts.SPELLING) or self.agrees_with_uses(row)
        return [artefact.caution, *source_warnings] if applies else source_warnings

    def agrees_with_uses(self, row: int) -> bool:
        """Whether a word's change point is the one at which its uses were tested and its kind of change was found.

        A method that scores vectors dates the change itself, and may choose another period.
        """
        data = self.data
        if data.is_by_uses or len(data.periods) == 2:
            return True
        if data.changes is None or not data.changes.points[row]:
            return False
        year = data.changes.points[row][0].year
        distances = [abs(period.years.first - year) for period in data.periods[1:] if period.years]
        return bool(data.onset[row] == 1 + np.argmin(distances))

    @cached_property
    def summary(self) -> str:
        """A sentence on what the test found for the ranking as a whole, or empty if there was none."""
        evidence = self.data.evidence
        changes = self.data.changes
        if evidence is None:
            return ""
        sentence = evidence.summary(source_noun(self.recipe["test"]))
        if changes is None or not self.data.is_by_uses or not evidence.passed:
            return sentence + _GO_BY_THE_SCORE if evidence.passed > evidence.tested / 2 else sentence
        verb = "stands" if changes.standing_out == 1 else "stand"
        return f"{changes.standing_out:,} of {plural(len(self.data.words), 'word')} {verb} out from the general drift."

    @property
    def sources_note(self) -> str:
        """Sentences on what counted as a source, and what was held fixed. Empty if it read no text."""
        if "test" not in self.recipe:
            return ""
        held_fixed = filter(None, [*self.recipe["test"]["within"], self.recipe.get("chosen", {}).get("within")])
        within = "".join(f" Texts were compared only within each “{column}”." for column in held_fixed)
        return describe_source_grouping(self.recipe["test"]["shuffle"]) + within

    def plan_for_stability(self) -> RankingPlan:
        """Return the plan that made its scores, for a check that runs it on other documents."""
        method = self.recipe["method"]
        settings = self.upgraded_recipe["settings"]
        if self.is_retired:
            raise WordtideError(f"The method of “{self.name}” is no longer part of Wordtide. Update the ranking first.")
        return plan_ranking(
            self.model.data if self.model else None,
            method,
            settings_for_scores_only(method, settings),
            self.timeline if self.corpus else None,
        )

    def named_usages(
        self, space: str, word: str, clusters: Mapping[str, Any]
    ) -> tuple[str, list[str], list[np.ndarray]] | None:
        """Return the text's id, the names and the uses of an old notebook's usages, or None if they are not its own."""
        corpus = self.corpus
        if corpus is None or space != named_usages.space_key(self._folder) or word not in corpus.data.word_ids:
            return None
        return corpus.text_id, *named_usages.read_named_usages(self._folder, self.histories.sample(word), clusters)

    def before_deletion(self) -> None:
        if entries := named_usage_entries(self._project):
            self._project.journal.add(*entries)

    @property
    def _required_corpus(self) -> StoredCorpus:
        if self.corpus is None:
            raise WordtideError("Imported vectors have no passages to read.")
        return self.corpus

    def _shift_at(self, word: str, period: str | int | None) -> Shift:
        histories = self.histories
        word = self.finder.find(word)
        if period is None:
            return histories.shift(word)
        return histories.shift(word, histories.sides_of_period(self.period_to_divide_at(period)))

    def period_to_divide_at(self, period: str | int) -> int:
        """Return the index of a period at whose start uses are to be divided, or of a group to set against the rest."""
        index = find_period(self.periods, period)
        if index == 0 and self.data.is_dated:
            raise WordtideError("Nothing lies before the first period. Name a later one.")
        return index


class StoredStability(Result[Recipe]):
    """A ranking made again on resampled documents, and once with shuffled dates."""

    kind = "stability"

    @property
    def ranking(self) -> StoredRanking:
        return self.required_parent()

    @cached_property
    def data(self) -> Stability:
        """Each word's rank and date in each run."""
        return Stability.load(self._folder)

    @property
    def is_readable(self) -> bool:
        with suppress(WordtideError):
            return self.data is not None  # loading raises if the files are damaged
        return False

    @cached_property
    def runs(self) -> list[VectorHistories]:
        """The histories in each run's model. There are none if the ranking has no model."""
        if self.ranking.model is None:
            return []
        return [VectorHistories(None, Model.load(run_folder(self._folder, run))) for run in range(self.data.runs)]

    def table(self) -> Table:
        return self.data.table(self.ranking.data, self.ranking.periods)
