"""A word's uses with their contexts. NumPy alone, since the window reads them; `index` gives the same, compiled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.corpus.search.concordance import quote, uses_of
from wordtide.corpus.search.quotation import Quotation
from wordtide.corpus.words.lexicon import LEFT_OUT

REACH = 10
"""A use's context is this many studied words on either side, inside its sentence."""
MOST_USES = 4000
"""Of a commoner word, uses are taken at even steps through the text, whatever their dates."""
_TELLING_CONTEXT = 4


@dataclass(eq=False)
class Sample:
    """A row for each use, in the order of the text."""

    corpus: Corpus
    periods: Sequence[Period]
    word: str
    ids: np.ndarray
    document: np.ndarray
    period: np.ndarray
    totals: np.ndarray
    """The word's uses in each period, whether they were taken or not."""
    contexts: np.ndarray
    """Word ids, `REACH` to the left and then to the right. LEFT_OUT is a gap, or the word itself."""
    encode: InitVar[Callable[[Sample], np.ndarray]]
    vectors: np.ndarray = field(init=False)
    """Of unit length, or zero where no context word is known."""

    def __post_init__(self, encode: Callable[[Sample], np.ndarray]) -> None:
        self.vectors = encode(self)  # not a cached property, whose one lock in Python 3.11 would queue all threads

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def nearby(self) -> np.ndarray:
        """The contexts without their order, each word at most once."""
        words = np.sort(self.contexts, axis=1)
        words[np.diff(words, axis=1, prepend=LEFT_OUT) == 0] = LEFT_OUT
        return words

    @cached_property
    def weight(self) -> np.ndarray:
        """How many of its period's uses each stands for."""
        return np.asarray(self.totals[self.period] / np.bincount(self.period)[self.period])

    @cached_property
    def damped(self) -> np.ndarray:
        """Weights by which a document counts as the square root of its uses."""
        return np.asarray(np.bincount(self.document)[self.document] ** -0.5)

    def later(self, cut: int) -> np.ndarray:
        return after_cut(self.periods, self.period, cut)

    def thinned(self, cut: int, most: int) -> Sample:
        """With no more uses than that on either side of a cut."""
        later = self.later(cut)
        sides = (np.flatnonzero(side) for side in (later, ~later))
        rows = np.sort(np.concatenate([side[:: 1 + len(side) // most] for side in sides]))
        kept = {name: getattr(self, name)[rows] for name in ("ids", "document", "period", "contexts")}
        return replace(self, **kept, encode=lambda _: self.vectors[rows])

    def quote(self, scores: np.ndarray, among: np.ndarray, number: int) -> dict[int, Quotation]:
        """The highest scores, by the uses' ids: from different documents first, and never the same context twice."""
        rows = np.flatnonzero(among)
        thin = (self.nearby[rows] != LEFT_OUT).sum(axis=1) < _TELLING_CONTEXT
        firsts: dict[int, int] = {}
        others, seen = [], set()
        for row in rows[np.lexsort((-scores[rows], thin))][: 20 * number].tolist():
            if (context := self.nearby[row].tobytes()) not in seen:
                seen.add(context)
                if firsts.setdefault(self.document[row], row) != row:
                    others.append(row)
        return {int(self.ids[row]): self._quotation(row) for row in [*firsts.values(), *others][:number]}

    def _quotation(self, row: int) -> Quotation:
        return quote(self.corpus, int(self.ids[row]), self.length)

    @cached_property
    def length(self) -> int:
        """In tokens: more than 1 for a joined phrase. A lemma may have a space in it and still be one token."""
        is_phrase = " " in self.word and self.corpus.word_ids[self.word] in self.corpus.lexicon.phrases[1]
        return self.word.count(" ") + 1 if is_phrase else 1


def after_cut(periods: Sequence[Period], period: np.ndarray, cut: int) -> np.ndarray:
    """Marks what lies in the period `cut` or later; or, among groups without dates, in that group."""
    return np.asarray(period >= cut if periods[0].years else period == cut)


def period_by_document(corpus: Corpus, periods: Sequence[Period]) -> np.ndarray:
    """−1 for a document that is in none."""
    period_of = np.full(len(corpus.documents), -1)
    for index, each in enumerate(periods):
        period_of[each.documents] = index
    return period_of


def sample_uses(corpus: Corpus, periods: Sequence[Period], word: str, encode: Callable[[Sample], np.ndarray]) -> Sample:
    period_of = period_by_document(corpus, periods)
    uses = uses_of(corpus, word, np.flatnonzero(period_of >= 0).tolist())
    documents, rows = uses.places()
    ids = uses.hits.starts[rows]
    totals = np.bincount(period_of[documents], minlength=len(periods))
    taken = np.argsort(ids)[:: 1 + len(ids) // MOST_USES]
    ids, documents = ids[taken], documents[taken]
    contexts = _contexts(corpus, ids, corpus.word_ids[word])
    return Sample(corpus, periods, word, ids, documents, period_of[documents], totals, contexts, encode)


def _contexts(corpus: Corpus, ids: np.ndarray, word: int) -> np.ndarray:
    """All uses step outwards together, each until it has its words or meets the edge of its sentence."""
    starts = corpus.store.sentence_token
    sentence = starts.searchsorted(ids, "right")
    contexts = np.full((len(ids), 2 * REACH), LEFT_OUT, np.int32)
    for step, nearest, edge in ((-1, REACH - 1, starts[sentence - 1]), (1, REACH, starts[sentence] - 1)):
        places, found = ids.astype(np.int64), np.zeros(len(ids), np.int64)
        rows = np.flatnonzero(places != edge)
        while len(rows):
            places[rows] += step
            words = corpus.words_at(places[rows])
            contexts[rows, nearest + step * found[rows]] = words
            found[rows] += words != LEFT_OUT
            rows = rows[(found[rows] < REACH) & (places[rows] != edge[rows])]
    contexts[contexts == word] = LEFT_OUT
    return contexts
