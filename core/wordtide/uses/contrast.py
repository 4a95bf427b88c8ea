"""The context words that set some of a word's uses apart from the rest."""

from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.stats.likelihood_ratio import log_likelihood
from wordtide.uses.sums import opens_run, run_numbers, run_starts

_LEAST_LIFT = 2 - 1e-9  # exactly twice must count, however the sums are rounded
_LEAST_LIKELIHOOD_RATIO = 2.0  # a floor against trivia, not a test


class Context(NamedTuple):
    word: str
    inside: float
    """The share of these uses that have it nearby."""
    outside: float
    documents: int
    strength: float

    def shares(self, gained: bool, dated: bool) -> str:
        """Before and after, like “0.2% → 31%”. Groups get no arrow."""
        pair = (self.outside, self.inside) if gained else (self.inside, self.outside)
        return (" → " if dated else " | ").join(format(share, ".1%" if 0 < share < 0.0095 else ".0%") for share in pair)


class TypicalContexts(NamedTuple):
    """A row for each context that is typical of a side, by side and from the strongest down. See `Context`."""

    side: np.ndarray
    word_id: np.ndarray
    inside: np.ndarray
    outside: np.ndarray
    documents: np.ndarray
    strength: np.ndarray


def telling_contexts(
    corpus: Corpus, words: np.ndarray, document: np.ndarray, marked: np.ndarray, number: int
) -> tuple[list[Context], list[Context]]:
    """Of one word: the contexts that are typical of its unmarked uses, and those of its marked ones."""
    sides: tuple[list[Context], list[Context]] = [], []
    found = typical_contexts(words, document, marked.astype(np.int64), number)
    for side, word_id, *figures in zip(*(each.tolist() for each in found), strict=True):
        sides[side].append(Context(corpus.lexicon.words[word_id], *figures))
    return sides


def typical_contexts(words: np.ndarray, document: np.ndarray, side: np.ndarray, number: int) -> TypicalContexts:
    """The strongest contexts of each side, by Dunning's G². The sides 2n and 2n + 1 are those of one word.

    `words` has each use's context. A document counts as the square root of its uses, so that a repetitive one cannot
    fill the list.
    """
    order = np.lexsort((document, side))
    side = side[order]
    part = run_numbers(side, document[order])
    damped = np.bincount(part)[part] ** -0.5
    sides = int(side.max(initial=0) | 1) + 1
    side_uses = np.bincount(side, minlength=sides)
    side_size = np.bincount(side, damped, sides)
    side_documents = np.bincount(side[run_starts(part)], minlength=sides)

    # A context must be in two documents, unless its side has hardly more. Most occur just once.
    use, context = _occurrences(
        words[order], side // 2, keeps_single=bool(((side_documents > 0) & (side_documents <= 2)).any())
    )
    own_side = side.take(use)
    slot = run_numbers(own_side >> 1, context)
    firsts = run_starts(slot)
    cell = 2 * slot + (own_side & 1)
    uses = np.bincount(cell, minlength=2 * len(firsts))
    near = np.bincount(cell, damped[use], len(uses))
    documents = np.bincount(cell, opens_run(slot, part.take(use)), len(uses)).astype(np.int64)

    of_cell = ((own_side[firsts] & ~1)[:, None] + np.arange(2)).ravel()
    own = np.flatnonzero(documents >= np.where(side_documents > 2, 2, 1).take(of_cell))
    of_cell = of_cell[own]
    is_commoner = near[own] * side_size[of_cell ^ 1] >= _LEAST_LIFT * near[own ^ 1] * side_size[of_cell]
    is_commoner &= uses[own] * side_uses[of_cell ^ 1] > uses[own ^ 1] * side_uses[of_cell]
    own, of_cell = own[is_commoner], of_cell[is_commoner]
    strength = log_likelihood(near[own], side_size[of_cell], near[own ^ 1], side_size[of_cell ^ 1])

    best = strongest(of_cell, strength, number, _LEAST_LIKELIHOOD_RATIO)
    own, of_cell = own[best], of_cell[best]
    shares = uses[own] / side_uses[of_cell], uses[own ^ 1] / side_uses[of_cell ^ 1]
    return TypicalContexts(of_cell, context[firsts[own // 2]], *shares, documents[own], strength[best])


def strongest(group: np.ndarray, strength: np.ndarray, number: int, least: float) -> np.ndarray:
    """The rows of each group's `number` largest strengths that reach `least`, by group and from the largest down."""
    rows = np.flatnonzero(strength >= least)
    rows = rows[np.lexsort((-strength[rows].astype(np.float32), group[rows]))]
    return np.asarray(rows[np.arange(len(rows)) - group[rows].searchsorted(group[rows]) < number])


def _occurrences(words: np.ndarray, owner: np.ndarray, keeps_single: bool) -> tuple[np.ndarray, np.ndarray]:
    """The different pairs of a use and a context word, in the order of the uses' owners, the words and the uses."""
    use_bits = len(words).bit_length()
    word_bits = int(words.max(initial=0)).bit_length()
    keys = words.astype(np.int64) << use_bits
    keys |= (owner << (use_bits + word_bits) | np.arange(len(words)))[:, None]
    keys = keys.ravel()
    keys.sort()
    keys = keys[keys.searchsorted(0) :]  # LEFT_OUT is negative
    is_kept = np.ones(len(keys), bool)
    is_kept[1:] = keys[1:] != keys[:-1]
    if not keeps_single:
        pairs = keys >> use_bits
        recurs = np.pad(pairs[1:] == pairs[:-1], 1)
        is_kept &= (recurs[1:] | recurs[:-1])[: len(keys)]
    keys = keys[np.flatnonzero(is_kept)]
    return keys & (2**use_bits - 1), keys >> use_bits & (2**word_bits - 1)
