"""What a ranking will do: which method, with which settings, on which words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from wordtide.change.from_uses.analysis import Estimates
from wordtide.change.from_uses.detection.interval_search import ENOUGH_SOURCES
from wordtide.change.from_uses.estimator import ChangeEstimator
from wordtide.change.from_uses.grammar.estimator import GrammarEstimator
from wordtide.change.from_uses.grammar.method import FEATURES, GRAMMAR, NO_GRAMMAR
from wordtide.change.from_uses.meaning import MEANING
from wordtide.change.from_uses.ranked_uses import RankedUses
from wordtide.change.from_vectors.alignment import Alignment
from wordtide.change.from_vectors.vector_method import Candidates, VectorMethod
from wordtide.change.method import Method, Workload
from wordtide.change.networks.settings import READS, SCORE, VECTORS
from wordtide.change.registry import METHODS, find_method
from wordtide.change.settings import MIN_COUNT, MIN_PERIODS, SCALE
from wordtide.corpus.periods import Period, canonical_order, median_tokens, thin_periods
from wordtide.errors import WordtideError
from wordtide.linalg.rows import is_sparse
from wordtide.models.model import Model
from wordtide.models.settings import SEED, THREADS
from wordtide.progress import Progress
from wordtide.settings import Values, resolve
from wordtide.tasks import available_cores
from wordtide.uses.encoders.grammar import words_with_grammar
from wordtide.uses.sources import SHUFFLE, TEST, WITHIN, Sources, choose_sources, source_noun
from wordtide.uses.timeline import Timeline
from wordtide.wording import join_few, plural

RANKING_SETTINGS = (MIN_COUNT, SCALE, MIN_PERIODS)
TEXT_SETTINGS = (TEST, SHUFFLE, WITHIN, SEED)
"""The further settings of a ranking that has texts."""
_OF_METHODS = [setting for method in METHODS.values() for setting in method.settings]
ALL_RANKING_SETTINGS = tuple({each.key: each for each in (*RANKING_SETTINGS, *TEXT_SETTINGS, *_OF_METHODS)}.values())


@dataclass(frozen=True)
class RankingPlan:
    """A checked request for a ranking, with its words and its estimated time. It has a model, a timeline or both."""

    method: Method
    reason: str
    """Why `auto` chose the method, if it did."""
    settings: Values
    words: list[str]
    counts: np.ndarray
    """words × periods. For a method that scores vectors, it is 0 where the model lacks the word."""
    notes: list[str]
    model: Model | None
    timeline: Timeline | None
    sources: Sources | None
    """The sources of the passages, or None if no passages will be read."""

    @property
    def periods(self) -> Sequence[Period]:
        return _periods(self.model, self.timeline)

    @property
    def vector_method(self) -> VectorMethod:
        """The method, which must be one that scores vectors."""
        assert isinstance(self.method, VectorMethod)
        return self.method

    @cached_property
    def word_ids(self) -> np.ndarray:
        """The corpus's ids for the words."""
        assert self.timeline
        return np.array([self.timeline.corpus.word_ids[word] for word in self.words])

    @property
    def present(self) -> np.ndarray:
        """words × periods: where a word is frequent enough to be judged."""
        return self.counts >= MIN_COUNT.of(self.settings)

    @property
    def recorded_settings(self) -> Values:
        """The settings that decide the result."""
        return {key: value for key, value in self.settings.items() if key != THREADS.key}

    @property
    def workload(self) -> Workload:
        cores = min(THREADS.get(self.settings) or available_cores(), available_cores())
        dimensions = self.model.spaces[0].matrix.shape[1] if self.model else 0
        return Workload(len(self.words), len(self.periods), dimensions, cores)

    @property
    def scoring_seconds(self) -> float:
        return len(self.words) * len(self.periods) / 50_000

    @property
    def preparation_seconds(self) -> float:
        return self.method.preparation_seconds(self.workload, self.settings)

    @property
    def seconds(self) -> float:
        """The estimated time of the whole ranking."""
        return 2 + self.reading_seconds + self.preparation_seconds + self.scoring_seconds

    @property
    def reads_uses(self) -> bool:
        """Whether the scores themselves come from the passages."""
        return _reads_uses(self.method, self.settings)

    @property
    def tests(self) -> bool:
        """Whether the permutation test is run."""
        return self.sources is not None and TEST.of(self.settings)

    @property
    def reading_seconds(self) -> float:
        tokens = sum(period.tokens for period in self.periods)
        per_word = len(self.words) * (2.5e-3 if self.tests else 2e-3)
        per_reading = tokens / 2e7 + (tokens / 4e6 + per_word) / self.workload.cores
        return 0 if self.sources is None else 2 + per_reading * (2 if self._adds_grammar else 1)

    def estimate(self, progress: Progress, with_grammar: bool = False) -> Estimates | None:
        """Return the analysis of the words' uses, or None if neither the method nor the test needs it.

        `with_grammar` adds that of their grammar to a tested analysis of their meaning, where the texts allow it.
        """
        if self.timeline is None or self.sources is None:
            return None
        seed = SEED.of(self.settings)
        with_grammar = with_grammar and self._adds_grammar
        preparing, reading, adding = progress.split(1, 3, 4 if with_grammar else 0)
        uses = RankedUses(self.timeline, self.sources, self.word_ids, preparing)

        def estimate_grammar(progress: Progress) -> Estimates:
            fitting, running = progress.split(1, 3)
            feature_set = self.settings.get(FEATURES.key, FEATURES.default)
            return GrammarEstimator(uses, feature_set, seed, fitting).run(running, with_test=self.tests)

        if self.method is GRAMMAR:
            return estimate_grammar(reading)
        piloting, running = reading.split(1, 15)
        estimator = ChangeEstimator(uses, seed, piloting, with_period_means=READS.get(self.settings) == "uses")
        estimates = estimator.run(running, with_test=self.tests)
        if not with_grammar:
            return estimates
        return replace(estimates, analysis=replace(estimates.analysis, grammar=estimate_grammar(adding).analysis))

    @cached_property
    def _adds_grammar(self) -> bool:
        if self.method is not MEANING or not self.tests or self.timeline is None:
            return False
        return bool(words_with_grammar(self.timeline.corpus).any())

    def candidates(self, estimates: Estimates | None = None) -> Candidates:
        """Return the words with their aligned vectors, for a method that scores those."""
        series = estimates.period_means if estimates else None
        return Candidates(self._alignment, self._alignment.model.ids(self.words), self.present, series)

    @cached_property
    def _alignment(self) -> Alignment:
        assert self.model
        return Alignment(self.model)


def _periods(model: Model | None, timeline: Timeline | None) -> Sequence[Period]:
    divided = timeline or model
    assert divided
    return divided.periods


def _reads_uses(method: Method, settings: Values) -> bool:
    return not method.needs_model or READS.get(settings) == "uses"


def settings_for_scores_only(method: str, settings: Values) -> Values:
    """Return a ranking's settings with the test off, unless the method reads passages: its scores may use the test."""
    return settings | {TEST.key: False} if find_method(method)[0].needs_model else settings


def suggested_min_count(periods: Sequence[Period]) -> int:
    """Return the automatic `min_count`, which grows with the size of the periods."""
    return int(np.clip(median_tokens(periods) / 30_000, 1, 20))


def plan_ranking(model: Model | None, method_name: str, given: Values, timeline: Timeline | None = None) -> RankingPlan:
    """Check a request for a ranking, and return its plan.

    Without a timeline only the model's vectors are used, and without a model the method must be a `UseMethod`.
    """
    method, reason = find_method(method_name, timeline is not None)
    values = resolve(ALL_RANKING_SETTINGS, given)
    periods = _periods(model, timeline)
    check_periods(method, periods, model)
    if not method.needs_model and timeline is None:
        raise WordtideError(
            f"“{method.title}” reads the passages, so it cannot see a change that is planted in vectors."
        )

    applicable = (*RANKING_SETTINGS, *(TEXT_SETTINGS if timeline else ()), *method.settings)
    settings = {setting.key: setting.of(values) for setting in applicable}
    has_counts = model is None or model.has_counts
    notes = _notes_on_model(model) if model else []
    if unused := [key for key in given if key not in settings or (key == MIN_COUNT.key and not has_counts)]:
        notes.append(f"Not used by “{method.title}” here, and ignored: {', '.join(unused)}.")

    if not has_counts or not MIN_COUNT.get(settings):
        # Without a model the floor is 5, which is what a model would ask of a word.
        settings[MIN_COUNT.key] = max(suggested_min_count(periods), 1 if model else 5)
    settings = method.resolve_auto(settings, len(periods))
    if SCALE.of(settings) == "auto":
        is_relative = reason or not method.needs_model or SCORE.get(settings) == "anomaly"
        settings[SCALE.key] = "relative" if is_relative else "raw"

    if model and not _reads_uses(method, settings):
        if READS.get(settings) == "spaces" and is_sparse(model.spaces[0].matrix):
            raise WordtideError(
                f"This model holds counts, and “{method.title}” can read only dense vectors, such as word2vec's."
            )
        notes += _notes_on_alignment(model)
    if VECTORS.get(settings) == "raw":
        notes.append("On raw vectors, the ranking tends to follow frequency. Compare it with the Quick preset.")

    sources = choose_sources(timeline, SHUFFLE.get(values), WITHIN.get(values)) if timeline else None
    if sources and TEST.of(values) and sources.smaller_side_count < ENOUGH_SOURCES:
        noun = source_noun(sources.describe())
        notes.append(f"Chance cannot be ruled out with fewer than {ENOUGH_SOURCES} {noun}s on each side.")
    words, counts = _choose_words(model, timeline, method, settings, notes)
    if not TEST.of(values) and not _reads_uses(method, settings):
        sources = None
    return RankingPlan(method, reason, settings, words, counts, notes, model, timeline, sources)


def check_periods(method: Method, periods: Sequence[Period], model: Model | None = None) -> None:
    """Raise an error if the method does not suit these periods, or their model if there is one yet."""
    if len(periods) < 2 and model:
        raise WordtideError("This model has a single period, so nothing can change in it. Train one with periods.")
    if len(periods) < 2:
        raise WordtideError(
            f"All of these texts lie in {periods[0].name}, so there is nothing to compare them with. Change needs "
            "texts of two dates, or of two groups."
        )
    if obstacle := method.obstacle(periods, model):
        raise WordtideError(
            f"The method “{method.title}” does not suit {'this model' if model else 'these periods'}. {obstacle}"
        )


def _choose_words(
    model: Model | None, timeline: Timeline | None, method: Method, settings: Values, notes: list[str]
) -> tuple[list[str], np.ndarray]:
    """Return the words that are frequent enough in enough periods, and their counts in each. Adds to `notes`."""
    if model:
        vocabulary = model.words
        counts = model.counts
    else:
        assert timeline
        vocabulary = timeline.corpus.lexicon.words
        counts = timeline.counts
    has_counts = model is None or model.has_counts
    present = counts >= MIN_COUNT.of(settings)
    periods = present.sum(axis=1)
    ids = np.flatnonzero(periods >= MIN_PERIODS.of(settings))
    if method is GRAMMAR and timeline:
        has_grammar = words_with_grammar(timeline.corpus, FEATURES.of(settings))
        if not has_grammar.any():
            raise WordtideError(f"The method “{method.title}” cannot be used. {NO_GRAMMAR}")
        ids = ids[has_grammar[[timeline.corpus.word_ids[vocabulary[each]] for each in ids.tolist()]]]
    if not len(ids) and not has_counts:
        raise WordtideError(f"No word is in {settings['min_periods']} periods. Check that the files belong together.")
    if not len(ids):
        raise WordtideError(
            f"No word occurs {settings['min_count']:,} times in each of {settings['min_periods']} periods. "
            f"Lower “Fewest uses in a period”, or {'train with longer periods' if model else 'add more texts'}."
        )
    can_score = method.can_score(present[ids], settings) if method.can_score else periods[ids] >= method.periods_needed
    if (scorable_count := can_score.sum()) < method.words_needed:
        raise WordtideError(
            f"This method needs {plural(method.words_needed, 'word')} with enough periods, and finds {scorable_count}. "
            f"Choose another method{', or lower “Fewest uses in a period”' if has_counts else ''}."
        )
    if not can_score.all():
        need = "the periods that it reads or predicts" if method.can_score else f"{method.periods_needed} periods"
        notes.append(f"Left out, because this method needs {need}: {plural(int((~can_score).sum()), 'word')}.")
    return [vocabulary[each] for each in ids[can_score].tolist()], counts[ids[can_score]]


def _notes_on_model(model: Model) -> list[str]:
    notes = [] if model.has_counts else ["These vectors came without word counts. Rare words move more by chance."]
    if thin := thin_periods(model.periods):
        notes.append(f"Thin periods, where chance looks like change: {join_few(period.name for period in thin)}.")
    return notes


def _notes_on_alignment(model: Model) -> list[str]:
    matrix = model.spaces[0].matrix
    order = canonical_order(model.periods)
    fewest = min(len(model.shared_ids(one, other)) for one, other in pairwise([*order, order[0]]))
    if model.same_axes or is_sparse(matrix) or fewest >= 2 * matrix.shape[1]:
        return []
    return [
        f"Two periods share only {plural(fewest, 'word')} for {matrix.shape[1]} dimensions, so rotating one onto "
        "the other can hide real change. Use fewer dimensions, or the method “Neighbours lost”."
    ]
