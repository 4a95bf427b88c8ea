"""Rules that give uses a sense by a query: those that are followed by something, or stand near it."""

from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import SavedDefinitions, find

FOLLOWED_BY = "followed_by"
PRECEDED_BY = "preceded_by"
NEAR = "near"
IN_SENTENCE = "in_sentence"
PART_OF = "part_of"
_NEAR_WORDS = 5
RELATIONS = {
    FOLLOWED_BY: "followed by",
    PRECEDED_BY: "preceded by",
    NEAR: f"within {_NEAR_WORDS} words of",
    IN_SENTENCE: "in a sentence with",
    PART_OF: "matching, or part of",
}


class Rule(NamedTuple):
    """A query, and where its hits must stand in relation to a use."""

    relation: str
    query: str
    teaches: bool
    """Whether uses that are like its matches may get the sense too. A set phrase has its matches alone."""

    def __str__(self) -> str:
        query = self.query.strip('"')
        return f"{RELATIONS[self.relation]} “{query}”"

    def matches(self, corpus: Corpus, uses: Hits, saved: SavedDefinitions | None) -> np.ndarray:
        """Mark the uses that the rule matches."""
        query_hits = find(corpus, self.query, saved)
        sentence_start, sentence_end = uses.sentences(corpus)
        if self.relation == FOLLOWED_BY:
            return (query_hits.rows_of(uses.ends) >= 0) & (uses.ends < sentence_end)
        if self.relation == PRECEDED_BY:
            return np.isin(uses.starts, query_hits.ends) & (uses.starts > sentence_start)
        if self.relation == PART_OF:
            return uses.inside(query_hits)
        if self.relation == NEAR:
            return uses.near(query_hits, _NEAR_WORDS, corpus)
        return uses.has_other_within(query_hits, sentence_start, sentence_end)
