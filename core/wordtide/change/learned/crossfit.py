"""Cross-fitting: the words are dealt into folds, and each fold is scored by what was learnt from the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wordtide.change.base import Assignment, Candidates, Prepared, Scores, Workload
from wordtide.change.learned.sequences import Layout, Sequences
from wordtide.change.presets import PRESET, SEARCH
from wordtide.change.training_log import FOLD
from wordtide.change.values import RankingValues
from wordtide.models.base import SEED, THREADS
from wordtide.progress import Progress
from wordtide.settings import Setting, Values
from wordtide.tasks import task_seed

LEAST_WORDS = 20
HELD_OUT_SHARE = 0.2

SETTINGS = (
    PRESET,
    Setting(
        "vectors",
        str,
        "auto",
        "Vectors to learn from",
        "Prepared vectors are centred, of equal length, and rotated onto each other. On raw ones, the commonest "
        "words tend to come first, and a word must be present in the periods that are read.",
        choices={"auto": "as the preset says", "prepared": "prepared", "raw": "raw"},
    ),
    SEARCH,
    Setting(
        "folds",
        int,
        None,
        "Folds",
        "The words are dealt into this many groups, and each is scored by what was learnt from the others. "
        "Automatic is 4 for Quick, and 5 (an 80/20 split) for As published.",
        bounds=(2, 9),
    ),
    Setting(
        "validation",
        float,
        None,
        "Share kept for validation",
        "This share of the training words only judges the training. Automatic is 0.1 for Quick and 0.25 for As "
        "published.",
        bounds=(0.05, 0.5),
    ),
    SEED,
    THREADS,
)

Produce = Callable[[Sequences], np.ndarray]
"""Gives the output steps for the words of a fold: words × steps × dimensions."""

_WORDS_TO_TRUST = 10


@dataclass(frozen=True)
class Fold:
    name: str
    seed: int
    training: np.ndarray
    validation: np.ndarray
    scored: np.ndarray


def deal_folds(assignment: Assignment) -> list[Fold]:
    settings = assignment.settings
    order = np.random.default_rng(settings["seed"]).permutation(len(assignment.candidates))
    groups = np.array_split(order, settings["folds"]) if assignment.held_out is None else [assignment.held_out]
    folds = []
    for number, scored in enumerate(groups):
        others = order[~np.isin(order, scored)]
        kept = max(int(settings["validation"] * len(others)), 1)
        seed = task_seed(settings["seed"], number)
        folds.append(Fold(f"{FOLD} {number + 1}", seed, others[kept:], others[:kept], np.sort(scored)))
    return folds


def fold_sizes(load: Workload, settings: RankingValues) -> tuple[int, int]:
    """For estimates: how many folds must run one after another, and how many words each trains on."""
    folds, scored = (1, HELD_OUT_SHARE) if load.held_out_only else (settings["folds"], 1 / settings["folds"])
    return -(-folds // load.cores), int(load.words * (1 - scored) * (1 - settings["validation"]))


def cross_scorer(
    layout: Layout, assignment: Assignment, folds: Sequence[Fold], learnt: Sequence[Produce], chosen: Values
) -> Prepared:
    settings, periods = assignment.settings, len(assignment.candidates.model.periods)

    def score(candidates: Candidates, progress: Progress) -> Scores:
        change, fit = np.full(len(candidates), np.nan), np.full(candidates.present.shape, np.nan, np.float32)
        similarities, read = [], []
        for done, (fold, produce) in enumerate(zip(folds, learnt, strict=True)):
            progress.update(done / len(folds), "Comparing predicted with actual vectors")
            sequences = layout.arrange(candidates.only(fold.scored), settings)
            similarities.append(sequences.similarity(produce(sequences)))
            read.append(sequences.present[:, : sequences.inputs].sum(axis=1))
            rows, steps = np.nonzero(np.isfinite(similarities[-1]))
            fit[fold.scored[rows], sequences.periods[rows, sequences.first_output + steps]] = similarities[-1][
                rows, steps
            ]
        scored = np.concatenate([fold.scored for fold in folds])
        change[scored] = 1 - fair_mean(np.concatenate(similarities), np.concatenate(read))
        return Scores(change, fit=fit)

    periods_read = settings.get("input_length", 1 if layout.predicts else periods)
    return Prepared(score, chosen | {"periods_read": periods_read})


def fair_mean(similarity: np.ndarray, steps_read: np.ndarray) -> np.ndarray:
    """Each word's mean over its steps: for a word that has them all, the paper's score.

    Some steps are harder than others. From a shorter input all are harder, and the errors vary more. A word with
    gaps is allowed for all of this, or the words that merely arrive late would head the list.
    """
    known = np.isfinite(similarity)
    usual = np.nansum(similarity, axis=0, dtype=float) / np.maximum(known.sum(axis=0), 1)
    excess = np.nanmean(similarity - usual, axis=1)
    fullest_low, fullest = np.percentile(excess[steps_read == steps_read.max()], [10, 50])
    for number in np.unique(steps_read)[:-1].tolist():
        alike = steps_read == number
        low, middle = np.percentile(excess[alike], [10, 50])
        narrowing = min((fullest - fullest_low) / (middle - low), 1) if middle > low else 1
        trust = alike.sum() / (alike.sum() + _WORDS_TO_TRUST)  # a few words may be all that changed
        excess[alike] += trust * (fullest + (excess[alike] - middle) * narrowing - excess[alike])
    return np.asarray(excess + usual[known.any(axis=0)].mean())
