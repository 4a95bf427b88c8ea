"""A stored corpus with its dates shuffled, and perhaps with pairs of words that trade their uses in the text."""

from dataclasses import replace

import numpy as np

from wordtide.change.significance.units import named
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.models.space import unit_rows
from wordtide.models.text import TrainingText
from wordtide.uses.encoders.wide import WideEncoder

PAIRS, LEAST_USES, UNRELATED_BELOW = 25, 300, 0.2


class Altered(Corpus):
    """An author's documents all get one date, that of a document by another author."""

    def __init__(self, corpus, seed):
        vars(self).update(vars(corpus))
        self.seed, self.chance, self.trades = seed, np.random.default_rng(seed), []
        owners = [named(each.author) or number for number, each in enumerate(corpus.documents)]
        dates = {owner: each.years for owner, each in zip(owners, corpus.documents, strict=True)}
        dealt = dict(zip(dates, (list(dates.values())[n] for n in self.chance.permutation(len(dates))), strict=True))
        self.documents = [replace(each, years=dealt[by]) for by, each in zip(owners, corpus.documents, strict=True)]
        vars(self).pop("sorting_years", None)

    def plant(self, pairs, share, gradual):
        """Each pair trades from its own year on, in the middle three fifths of the text. A gradual trade grows from
        nothing in that year to the full share in the last. Returns each word's year."""
        years = np.array([each.years.midpoint for each in self.documents])
        starts = np.quantile(years, self.chance.uniform(0.2, 0.8, len(pairs))).astype(int)
        self.partner, self.start = np.arange(len(self.lexicon.words) + 1), np.full(len(self.lexicon.words) + 1, 9999)
        for (one, other), year in zip(pairs, starts, strict=True):
            self.partner[[one, other]], self.start[[one, other]] = (other, one), year
        self.trades, self.share, self.end = pairs, share, years.max() if gradual else None
        return {self.lexicon.words[word]: int(self.start[word]) for pair in pairs for word in pair}

    def words_in(self, document):
        words = super().words_in(document)
        if self.trades:
            year = self.documents[document].years.midpoint
            due = np.flatnonzero(self.start[words] <= year)
            start = self.start[words[due]]
            share = self.share * ((year - start + 1) / (self.end - start + 1) if self.end else 1)
            traded = due[np.random.default_rng([self.seed, document]).random(len(due)) < share]
            words[traded] = self.partner[words[traded]]
        return words


def unrelated_neighbours_in_frequency(corpus):
    """Pairs of word ids that are next to each other in the frequency list, and keep different company."""
    everything = Period("all", None, list(range(len(corpus.documents))), 0)
    text = TrainingText(corpus, [everything], LEAST_USES)
    vectors = unit_rows(WideEncoder.learn(text).table)
    return [(n, n + 1) for n in range(0, len(vectors) - 1, 2) if vectors[n] @ vectors[n + 1] < UNRELATED_BELOW]
