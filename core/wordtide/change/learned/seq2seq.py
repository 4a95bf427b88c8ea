"""`seq2seq-r`, `-f` and `-rf` of Tsakalidis and Liakata (2020), and their two-period baselines `lstm-r` and `-f`."""

from dataclasses import replace
from functools import partial

import numpy as np

from wordtide.change.base import LEARNED, Assignment, Method, Prepared, Workload
from wordtide.change.learned import crossfit
from wordtide.change.learned.design import fixed_design, search_space, training_seconds
from wordtide.change.learned.search import search
from wordtide.change.learned.sequences import Layout
from wordtide.change.presets import with_preset
from wordtide.change.training_log import TRIAL
from wordtide.change.values import RankingValues
from wordtide.progress import Progress
from wordtide.settings import Setting, Values, changed
from wordtide.tasks import run_tasks, task_seed

INPUT_LENGTH = Setting(
    "input_length",
    int,
    None,
    "Periods to read (input length)",
    "The network reads this many periods from the start. Automatic is all of them for seq2seq-r, one for "
    "seq2seq-f, and half for seq2seq-rf.",
    bounds=(1, 500),
    advanced=False,
)
_NETWORK_SETTINGS = (
    Setting(
        "epochs",
        int,
        None,
        "Rounds of training (epochs)",
        "Automatic is up to 60 for Quick, fewer the more words there are. A search tries 10 to 50.",
        bounds=(1, 1000),
    ),
    Setting("trials", int, 25, "Trials in a search", "How many designs of network are tried.", bounds=(1, 500)),
    Setting(
        "device",
        str,
        "auto",
        "Train on",
        "Only the processor is sure to give the same numbers every time.",
        choices={"auto": "a graphics card if there is one", "cpu": "the processor"},
    ),
)
_LOADING_SECONDS = 4


def _prepare(layout: Layout, assignment: Assignment, progress: Progress) -> Prepared:
    progress.update(0, "Getting the networks ready")
    from wordtide.change.learned.fitting import Fitted, choose_device

    settings = assignment.settings
    device = choose_device(settings["device"])
    threads = settings["threads"] if device == "cpu" else 1
    data, folds = layout.arrange(assignment.candidates, settings), crossfit.deal_folds(assignment)
    design = fixed_design(layout, settings, len(folds[0].training))
    trials = settings["trials"] if settings["search"] == "yes" else 0
    searching, training = progress.split(trials, len(folds))

    def attempt(number: int, tried: Values, progress: Progress) -> float:
        trial = replace(folds[0], name=f"{TRIAL} {number + 1}", seed=task_seed(folds[0].seed, number))
        unseen = data.only(trial.validation)
        return float(
            np.nanmean(unseen.similarity(Fitted(data, trial, design | tried, device, progress).produce(unseen)))
        )

    if trials:
        space = search_space(layout, settings)
        design |= search(space, attempt, trials, settings["seed"], threads, assignment.trial_folder, searching)

    def learn(index: int, progress: Progress) -> crossfit.Produce:
        return Fitted(data, folds[index], design, device, progress).produce

    learnt = run_tasks(learn, [1] * len(folds), threads, training)
    return crossfit.cross_scorer(layout, assignment, folds, learnt, {"device": device, "network": design})


def _seconds(layout: Layout, load: Workload, settings: RankingValues) -> float:
    rounds, words = crossfit.fold_sizes(load, settings)
    steps, inputs, _ = layout.size(settings, load.periods)
    design = fixed_design(layout, settings, words)

    def one(tried: Values) -> float:
        return training_seconds(layout, design | tried, words, steps, inputs, load.dimensions)

    if settings["search"] == "no":
        return _LOADING_SECONDS + rounds * one({})
    space, rng = search_space(layout, settings), np.random.default_rng(0)
    drawn = [one({key: rng.choice(values) for key, values in space.items()}) for _ in range(200)]
    # A search drifts towards large networks, and the winner is usually among the slowest.
    usual, large = np.mean(drawn), np.percentile(drawn, 90)
    return float(_LOADING_SECONDS + settings["trials"] * (usual + large) / 2 / min(load.cores, 4) + rounds * large)


def _complete(layout: Layout, settings: RankingValues, periods: int) -> RankingValues:
    length = {} if layout.ends_only else {"input_length": layout.input_length(settings["input_length"], periods)}
    return changed(with_preset(settings, periods), length)


def _method(key: str, label: str, description: str, layout: Layout) -> Method:
    return Method(
        key=key,
        label=f"{label} ({key})",
        description=description,
        family=LEARNED,
        prepare=partial(_prepare, layout),
        settings=(*crossfit.SETTINGS, *([] if layout.ends_only else [INPUT_LENGTH]), *_NETWORK_SETTINGS),
        least_periods=2 if layout.ends_only else 3,
        least_words=crossfit.LEAST_WORDS,
        needs_dense=True,
        needs_time=not layout.ends_only,
        complete=partial(_complete, layout),
        can_score=layout.can_score,
        preparation_seconds=partial(_seconds, layout),
    )


JOINT = _method(
    "seq2seq-rf",
    "Recall the past, predict the future",
    "A neural network reads the first half of each word's history, then retraces it and predicts the second half. "
    "Words that it gets wrong have not moved as words usually do. The best of the three networks of "
    "Tsakalidis and Liakata.",
    Layout(reconstructs=True, predicts=True),
)
RECONSTRUCTION = _method(
    "seq2seq-r",
    "Recall the whole history",
    "A neural network condenses each word's whole history and retraces it from memory. A word that changed is "
    "harder to retrace.",
    Layout(reconstructs=True, predicts=False),
)
FUTURE = _method(
    "seq2seq-f",
    "Predict the future",
    "A neural network reads a word's first period and predicts all the later ones. A word that changed ends up "
    "far from the prediction.",
    Layout(reconstructs=False, predicts=True),
)
ENDS_RECONSTRUCTION = _method(
    "lstm-r",
    "Recall first and last",
    "A neural network condenses only the word's first and last period, and retraces both.",
    Layout(reconstructs=True, predicts=False, ends_only=True),
)
ENDS_FUTURE = _method(
    "lstm-f",
    "Predict last from first",
    "A neural network predicts the word's last period from its first, and ignores those between.",
    Layout(reconstructs=False, predicts=True, ends_only=True),
)
