"""Finding the words that took over a query's uses while they kept others of their own, or that gave them up to it.

All the uses of such a word are a mixture, and may be unlike the query's. So its uses are split at the query's change
point, and what it had anyway is subtracted from what it has on the side where the query is rare.
"""

from typing import NamedTuple

import numpy as np

from wordtide.concepts.rivals.competition import MIN_RATE_RATIO, Competition
from wordtide.concepts.rivals.space import min_uses, substitution_space
from wordtide.corpus.search.hits import Hits, union
from wordtide.corpus.search.query import word_hits
from wordtide.linalg.rows import unit_rows

_MOST_WORDS = 400
_SAMPLED_USES_A_SIDE = 500
_OWN_USES_WEIGHT = 0.5
"""The weight with which a word's own uses are subtracted. It is right if they are half of the mixture."""
_MIN_LIKENESS = 0.4
_MIN_LIKENESS_GAIN = 0.2


class GainedUses(NamedTuple):
    """The uses that a word has on one side of a query's change point, beyond its own."""

    word: int
    likeness: float
    description: str
    """A phrase such as “the uses that it gained over time”."""


def find_gained_uses(competition: Competition, hits: Hits, vector: np.ndarray) -> list[GainedUses]:
    """Return the words that are much more like a query where that is rare, and whose share against it changes."""
    timeline = competition.timeline
    corpus = timeline.corpus
    own = competition.by_document(hits)
    cut = competition.change_point(own)
    is_later = timeline.step_of[competition.documents] >= cut
    tokens = corpus.counted_tokens[competition.documents]
    rates = [own[side].sum() / max(tokens[side].sum(), 1) for side in (~is_later, is_later)]
    if max(rates) <= MIN_RATE_RATIO * min(rates):
        return []
    fell = rates[1] < rates[0]

    space = substitution_space(corpus)
    fewest = 2 * min_uses(corpus)
    common = np.flatnonzero(space.counts[: space.word_count] >= 2 * fewest)
    sides: dict[int, tuple[Hits, Hits]] = {}
    for word in common[np.argsort(-(space.vectors @ vector)[common], kind="stable")[:_MOST_WORDS]].tolist():
        uses = timeline.within(word_hits(corpus, corpus.lexicon.words[word]))
        is_mixed = (timeline.step_of[corpus.document_of(uses.starts)] >= cut) == fell
        if fewest <= is_mixed.sum() <= len(uses) - fewest:
            sides[word] = uses[is_mixed], uses[~is_mixed]
    if not sides:
        return []

    mixed, unmixed = (space.embed_each(side, _SAMPLED_USES_A_SIDE) for side in zip(*sides.values(), strict=True))
    likeness = unit_rows(mixed - _OWN_USES_WEIGHT * unmixed) @ vector
    is_nearer = (likeness >= _MIN_LIKENESS) & (likeness - unmixed @ vector >= _MIN_LIKENESS_GAIN)
    words = np.array(list(sides))[is_nearer].tolist()
    if not words:
        return []
    others = [competition.by_document(union(sides[word])) for word in words]
    description = f"the uses that it {'gained' if fell else 'lost'} over time"
    found = zip(words, likeness[is_nearer].tolist(), competition.shares_change(own, others), strict=True)
    return [GainedUses(word, each, description) for word, each, has_passed in found if has_passed]
