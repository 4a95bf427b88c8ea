"""Words that arrive or vanish. They have no earlier or later self to be compared with, so a ranking misses them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.kinds import kind_at_sight, spelling_kind
from wordtide.change.from_uses.orthography import Orthography
from wordtide.change.from_uses.spellings import OtherSpellings
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.stats.likelihood_ratio import log_likelihood
from wordtide.table import Table
from wordtide.uses.sources import Sources
from wordtide.uses.timeline import Timeline

ARRIVES, VANISHES, ONLY_IN, MISSING_IN = "arrives", "vanishes", "only in", "missing in"
TIMES_RARER = 20
_LEAST_EXPECTED, _ENOUGH_SOURCES = 12, 5
_LEAST_USES = 10
_MOST_CELLS = 3_000_000  # words × periods; with hundreds of periods, the rarest words are passed over

_TOKENS_AT_ONCE = 200_000


class Arrival(NamedTuple):
    word: str
    event: str
    cut: int
    count_before: int
    count_after: int
    sources: int
    """Those that have the word, on the side where it is common."""
    kind: str
    detail: str

    def describe(self, periods: Sequence[Period]) -> str:
        return f"{self.event} {'in ' if periods[0].years else ''}{periods[self.cut].name}"


@dataclass(frozen=True, eq=False)
class SourceCounts:
    """The corpus's first word ids × periods."""

    counts: np.ndarray
    damped: np.ndarray
    """Each source adds the square root of its uses."""
    sources: np.ndarray
    """The number of sources that have the word."""

    @staticmethod
    def count(timeline: Timeline, sources: Sources) -> SourceCounts:
        corpus = timeline.corpus
        size = min(int(np.count_nonzero(corpus.lexicon.counts >= _LEAST_USES)), _MOST_CELLS // len(timeline.periods))
        found = np.zeros((3, size, len(timeline.periods)), np.float32)
        for number, period in enumerate(timeline.periods):
            documents = np.unique(period.documents)
            for words, uses in _uses_by_source(corpus, documents, sources.of_document[documents], size):
                found[:, :, number] += [np.bincount(words, each, size) for each in (uses, np.sqrt(uses), None)]
        return SourceCounts(*found)


def _uses_by_source(
    corpus: Corpus, documents: np.ndarray, source: np.ndarray, size: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Word ids below `size` and their uses, with an entry for each source that has the word, some sources at a time."""
    order = np.argsort(source, kind="stable")
    runs = corpus.runs(documents[order])
    piece_source = source[order][runs.owner]
    # The entries of a source that may go on in the next run.
    open_keys, open_uses = np.empty((2, 0), np.int64)
    gathered = []
    gathered_tokens = 0
    for run in runs:
        words = corpus.words_between(run.start, run.end)
        keys = np.repeat(piece_source[run.pieces] * size, np.diff(runs.ranges[run.pieces]).ravel()) + words
        gathered.append(keys[(words >= 0) & (words < size)])
        gathered_tokens += len(words)
        following = piece_source[run.pieces.stop : run.pieces.stop + 1]
        if len(following) and gathered_tokens < _TOKENS_AT_ONCE:  # a source's documents may lie far apart
            continue
        keys, uses = np.unique(np.concatenate(gathered), return_counts=True)
        gathered, gathered_tokens = [], 0
        if len(open_keys):
            keys, place = np.unique(np.append(open_keys, keys), return_inverse=True)
            uses = np.bincount(place, np.append(open_uses, uses))
        closed = keys.searchsorted(following[0] * size) if len(following) else len(keys)
        open_keys, open_uses = keys[closed:], uses[closed:]
        yield keys[:closed] % size, uses[:closed]


def find_arrivals(
    frequencies: SourceCounts, timeline: Timeline, orthography: Orthography, spellings: OtherSpellings
) -> list[Arrival]:
    """The clearest first. A word must be all but absent from a side where a dozen uses were to be expected."""
    if not len(frequencies.counts):
        return []
    periods, ordered = len(timeline.periods), timeline.is_dated
    later = np.tri(periods, dtype=bool) if ordered else np.eye(periods, dtype=bool)  # periods × cuts
    sides = np.array([~later, later], np.float32)
    damped, sources = frequencies.damped @ sides, frequencies.sources @ sides
    # Sizes are in the same damped counts, so that long and short texts compare.
    sizes = np.maximum(damped.sum(axis=1, keepdims=True), 1e-9)
    expected = damped / sizes * sizes[::-1]  # on the other side
    enough = np.minimum(sources.max(axis=1, keepdims=True) / 2, _ENOUGH_SOURCES)
    common_on = (expected >= _LEAST_EXPECTED) & (damped[::-1] * TIMES_RARER <= expected) & (sources >= enough)
    common_on[0] &= ordered or periods > 2  # of two groups, what one lacks is only in the other
    words, cuts = np.nonzero(common_on.any(axis=0))
    strength = np.zeros(common_on.shape[1:])
    earlier, later_side = ((damped[side, words, cuts], sizes[side, 0, cuts]) for side in (0, 1))
    strength[words, cuts] = log_likelihood(*earlier, *later_side)
    events, found = (VANISHES, ARRIVES) if ordered else (MISSING_IN, ONLY_IN), []
    best = strength.max(axis=1)
    for word in np.argsort(-best, kind="stable")[: np.count_nonzero(best > 0)].tolist():
        cut = int(strength[word].argmax())
        side = int(common_on[1, word, cut])
        before, after = (int(each) for each in sides[:, :, cut] @ frequencies.counts[word])
        kind = kind_at_sight(word, orthography)
        if not kind.key:
            kind = spelling_kind(word, later[:, cut], spellings) or kind
        name = timeline.corpus.lexicon.words[word]
        found.append(Arrival(name, events[side], cut, before, after, int(sources[side, word, cut]), *kind))
    return found


def arrivals_table(arrivals: Sequence[Arrival], periods: Sequence[Period]) -> Table:
    columns = "word event period year count_before count_after per_million_before per_million_after witnesses"
    tokens, rows = np.array([period.tokens for period in periods]), []
    for each in arrivals:
        after = int(tokens[each.cut :].sum() if periods[0].years else tokens[each.cut])
        rates = each.count_before * 1e6 / (int(tokens.sum()) - after), each.count_after * 1e6 / after
        when = periods[each.cut].name, periods[each.cut].year
        counts = each.count_before, each.count_after
        rows.append((each.word, each.event, *when, *counts, *rates, each.sources, each.kind, each.detail))
    return Table((*columns.split(), "kind", "kind_detail"), rows)
