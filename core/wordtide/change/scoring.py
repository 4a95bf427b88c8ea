"""Carrying out a plan: scoring its words, and putting them in order."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from wordtide.change.frequency_peers import relative_to_peers
from wordtide.change.from_uses.analysis import Estimates, UseAnalysis
from wordtide.change.from_uses.use_method import UseCandidates, UseMethod
from wordtide.change.from_vectors.self_similarity import earliest_periods, similarity_to_reference
from wordtide.change.from_vectors.split import best_split
from wordtide.change.from_vectors.vector_method import Candidates, PredictionScores, TrainingTask
from wordtide.change.method import Scores
from wordtide.change.plan import RankingPlan
from wordtide.change.ranking import Ranking, ranking_type
from wordtide.change.settings import SCALE
from wordtide.change.training_log import TrainingLog
from wordtide.corpus.word_classes import word_classes
from wordtide.progress import Event, Progress
from wordtide.settings import Values
from wordtide.tasks import single_threaded_blas


def scale_scores(plan: RankingPlan, raw: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the scores as the plan wants them shown, and what is typical of each word's frequency."""
    # A method that reads uses has all of them, also those in periods where the word is below `min_count`.
    counts = plan.counts.sum(axis=1, keepdims=True) if plan.reads_uses else plan.counts * plan.present
    typical, relative = relative_to_peers(raw, counts)
    if ranking_type(plan.method).is_by_uses:
        relative = raw - typical  # it discounts rare words by itself, so its scale only needs a zero
    return relative if SCALE.of(plan.settings) == "relative" else raw, typical


def score_words(
    plan: RankingPlan, estimates: Estimates | None, trial_folder: Path | None, progress: Progress
) -> tuple[Scores, Values]:
    """Return the raw scores with their onsets, and `FittedMethod.decisions`. `estimates` are from `plan.estimate`."""
    if isinstance(plan.method, UseMethod):
        assert plan.timeline and estimates
        scores = plan.method.score(UseCandidates(plan.timeline, plan.word_ids, estimates), plan.settings, progress)
        return replace(scores, onset=estimates.onset if scores.onset is None else scores.onset), {}
    preparing, scoring, dating = progress.split(
        plan.preparation_seconds, plan.scoring_seconds, plan.scoring_seconds / 3
    )
    preparing.update(0, "Lining up the periods")
    candidates = plan.candidates(estimates)
    fitted = plan.vector_method.prepare(TrainingTask(candidates, plan.settings, trial_folder=trial_folder), preparing)
    preparing.update(1)
    scores = fitted.score(candidates, scoring)
    scoring.update(1)
    if scores.onset is None:  # most methods cannot say when the change came, so the best cut between periods does
        scores = replace(scores, onset=best_split(candidates, {}, dating).onset)
    dating.update(1)
    return scores, fitted.decisions


def rank_words(
    plan: RankingPlan, trial_folder: Path | None, progress: Progress, reused_analysis: UseAnalysis | None = None
) -> tuple[Ranking, Values]:
    """Return the ranking, and `FittedMethod.decisions`. `reused_analysis` is from one with the same words and test."""
    log = TrainingLog()

    def record(event: Event) -> None:
        log.add(event)
        progress.announce(event)

    is_by_uses = ranking_type(plan.method).is_by_uses
    reading, scoring, tracing, describing = Progress(progress.update, record).split(
        0 if reused_analysis else plan.reading_seconds,
        0 if is_by_uses else plan.preparation_seconds + plan.scoring_seconds,
        plan.scoring_seconds if plan.method.needs_model else 0,
        0 if is_by_uses else plan.reading_seconds / 4,
    )
    with single_threaded_blas():
        estimates = None if reused_analysis else plan.estimate(reading, with_grammar=True)
        scores, decisions = score_words(plan, estimates, trial_folder, scoring)
        arrays = _score_arrays(plan, scores)
        analysis = estimates.analysis if estimates else reused_analysis or UseAnalysis()
        if estimates and not plan.method.needs_model:
            arrays["trend"] = np.where(plan.present, np.nan_to_num(estimates.trend, nan=1), np.nan)
        else:
            arrays["trend"] = _similarity_trends(plan.candidates(), tracing)
        if estimates and is_by_uses:
            arrays["sparklines"] = estimates.sparklines
        elif plan.timeline and analysis.changes:
            # A word's summary must be about the date that this method gives it.
            last = arrays.get("last", np.full(len(plan.words), -1))
            analysis = analysis.with_summaries_at(plan.timeline, plan.word_ids, arrays["onset"], last, describing)

    order = np.argsort(-arrays["change"], kind="stable")
    ranking = ranking_type(plan.method)(
        words=[plan.words[row] for row in order.tolist()],
        periods=plan.periods,
        log=TrainingLog(log.events_to_store()),
        analysis=analysis.reordered(order),
        **{name: array[order] for name, array in arrays.items()},
    )
    if estimates and estimates.held_fixed:
        decisions = decisions | {"within": estimates.held_fixed}
    return ranking, decisions


def _score_arrays(plan: RankingPlan, scores: Scores) -> dict[str, np.ndarray]:
    """Return the ranking's arrays that follow from the scores and the counts, in the order of the plan's words."""
    change, typical = scale_scores(plan, scores.change)
    arrays = {"change": change, "raw": scores.change, "typical": typical, "onset": scores.onset}
    if plan.timeline:
        arrays["count"] = plan.timeline.counts[plan.word_ids].sum(axis=1)
        arrays["classes"] = word_classes(plan.timeline.corpus)[plan.word_ids]
    else:
        arrays["count"] = np.zeros(len(plan.words), np.int64)
    if isinstance(scores, PredictionScores):
        arrays |= {"fit": scores.fit, "surprise": scores.surprise, "band": scores.band, "last": scores.last}
    return {name: array for name, array in arrays.items() if array is not None}


def _similarity_trends(candidates: Candidates, progress: Progress) -> np.ndarray:
    parts = []
    for rows in candidates.batches(progress, "Tracing each word through time"):
        present = candidates.present[rows]
        is_dated = candidates.model.periods[0].years is not None
        reference = earliest_periods(present) if is_dated else present  # a group is set against the rest
        parts.append(similarity_to_reference(candidates.alignment, candidates.ids[rows], present, reference))
    return np.concatenate(parts)
