"""What a model will take in time, memory and disk, and what to change if that is too much."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordtide.capacity import installed_memory
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.models.base import ModelKind, cores_per_period, share_of_cores
from wordtide.models.cost import Cost, Load
from wordtide.models.values import ModelValues
from wordtide.tasks import available_cores

_START = Cost(2, 220e6)  # the interpreter, the libraries and the corpus's words
_COMFORTABLE_SHARE = 0.7  # of the computer's memory
_WORTH_OF_A_SHARING_CORE = 0.6  # threads that move the same vectors wait for each other's caches


@dataclass(frozen=True)
class Estimate:
    seconds: float
    preparation_share: float
    """Of the time."""
    memory: float
    """At its peak, in bytes."""
    least_memory: float
    """With one period at a time."""
    disk: float
    periods_at_once: int
    busy_cores: int


def estimate(corpus: Corpus, kind: ModelKind, periods: Sequence[Period], settings: ModelValues) -> Estimate:
    """Each period is taken for a sample of the corpus, so that nothing has to be counted.

    Unless the user has set the cores, fewer periods are trained at once where memory is short.
    """
    counts, everything = corpus.lexicon.counts, int(corpus.counted_tokens.sum())

    def load(tokens: int) -> Load:
        expected = counts * (tokens / everything)
        return Load(expected[expected >= settings["min_count"]])

    shared = kind.shared_cost(load(sum(period.tokens for period in periods)), settings)
    costs, disk = [], 0.0
    for each in (load(period.tokens) for period in periods):
        costs.append(kind.cost(each, settings))
        disk += kind.stored_size(each, settings)
    largest = sorted((cost.memory for cost in costs), reverse=True)

    def memory(at_once: int) -> float:
        return _START.memory + max(shared.memory, sum(largest[:at_once])) + 8 * len(counts) * len(periods)

    cores = settings["threads"] or available_cores()
    at_once, comfortable = min(cores, len(periods)), max(_COMFORTABLE_SHARE * installed_memory(), memory(1))
    while not settings["threads"] and memory(at_once) > comfortable:
        at_once -= 1
    most = kind.cores_for_one_space(load(max(period.tokens for period in periods)), settings, len(periods))
    busy = at_once * min(share_of_cores(settings, len(periods)), most)
    pace = max(busy, at_once * (1 + _WORTH_OF_A_SHARING_CORE * (cores_per_period(settings, len(periods)) - 1)))
    seconds = shared.seconds + sum(cost.seconds for cost in costs) / pace
    share = min(shared.seconds / max(seconds, 1e-9), 0.75)
    return Estimate(_START.seconds + seconds, share, memory(at_once), memory(1), disk, at_once, busy)


def ways_to_shrink(kind: ModelKind, settings: ModelValues) -> str:
    """The settings that make this model smaller, in memory and on disk alike."""
    ways = [f"raise the least count (min_count, now {settings['min_count']})"]
    if "dimensions" in settings:
        ways.append(f"use fewer dimensions (now {settings['dimensions']})")
    if "window" in settings and kind.counts_pairs:
        ways.append(f"narrow the window (now {settings['window']})")
    if "walks" in settings:
        ways.append(f"take fewer walks (now {settings['walks']})")
    return f"{', '.join(ways)}, or train on fewer documents"
