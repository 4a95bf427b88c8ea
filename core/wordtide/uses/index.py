"""The text of all periods, indexed so that the uses of thousands of words can be read in turn."""

from collections.abc import Callable, Sequence

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.uses.sample import REACH, Sample, period_by_document


class UseIndex:
    """It runs compiled code, so the window cannot make one."""

    def __init__(self, corpus: Corpus, periods: Sequence[Period], words: Sequence[str], most_uses: int) -> None:
        from wordtide.uses.kernels import index_uses

        self.corpus, self.periods, self.words = corpus, periods, words
        self.word_ids = np.array([corpus.word_ids[word] for word in words])
        self.period_of = period_by_document(corpus, periods)
        self.tokens = np.full(len(corpus.store.forms), LEFT_OUT, np.int32)
        """The word id at each place in the stored text."""
        self.totals = np.zeros((len(words), len(periods)), np.int32)
        """words × periods."""
        for place, period in enumerate(periods):
            counts = np.zeros(len(corpus.lexicon.words) + 1, np.int64)  # stop words land in the spare last place
            for document in period.documents:
                self.tokens[slice(*corpus.token_ranges[document])] = own = corpus.words_in(document)
                np.add.at(counts, own, 1)
            self.totals[:, place] = counts[self.word_ids]
        self.sentence_starts = np.zeros(len(self.tokens) + 1, bool)
        self.sentence_starts[corpus.store.sentence_token] = True

        # A resample lists some documents twice, and their uses then come twice.
        documents = np.sort(np.concatenate([period.documents for period in periods]))
        uses = np.zeros(len(corpus.lexicon.words), np.int64)
        uses[self.word_ids] = self.totals.sum(axis=1)
        steps = 1 + uses // most_uses
        self._starts = np.append(0, np.cumsum(-(-uses // steps)))
        self._ids, self._document = np.empty(self._starts[-1], np.uint32), np.empty(self._starts[-1], np.int32)
        ranges = corpus.token_ranges.astype(np.int64)
        index_uses(self.tokens, ranges, documents, steps, self._starts, self._ids, self._document)

    def sample(self, row: int, encode: Callable[[Sample], np.ndarray]) -> Sample:
        from wordtide.uses.kernels import contexts_of

        word = self.word_ids[row]
        own = slice(self._starts[word], self._starts[word + 1])
        ids, document = self._ids[own].astype(np.int64), self._document[own]
        contexts = contexts_of(self.tokens, self.sentence_starts, ids, REACH)
        return Sample(
            self.corpus,
            self.periods,
            self.words[row],
            ids,
            document,
            self.period_of[document],
            self.totals[row],
            contexts,
            encode,
        )
