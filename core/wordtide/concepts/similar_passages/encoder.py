"""A passage's vector: the weighted words of a use's sentence, as they are and as their mean in the shared space."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.linalg.rows import Matrix, pairwise_dots, scale_rows, unit_rows
from wordtide.uses.contexts import column_distances, gather_contexts
from wordtide.uses.space import shared_space

REACH_TOKENS = 45
"""How far a passage reaches on either side of its marked word, inside the sentence. A quotation reaches as far."""
TOPIC_SHARE = 0.7
"""The share of the shared space in the dot product of two passages. The rest is that of their very words."""
_DISTANCE_POWER = -0.15
_COMMON_FREQUENCY = 0.01
"""A word's weight is about log(1 + this / its frequency)."""
_SHRINKAGE_WORDS = 3
"""A vector's squared length is words / (words + this), since few words are easily alike by chance."""


class Direction(NamedTuple):
    """One vector among those of passages, in the same two blocks as `PassageVectors`."""

    topic: np.ndarray
    words: np.ndarray


class PassageVectors(NamedTuple):
    """The vectors of some passages, in two blocks of columns. None is longer than 1."""

    topics: np.ndarray
    words: Matrix
    """Sparse, passages × word ids."""

    def project(self, direction: Direction) -> np.ndarray:
        """Return the dot product of each with a direction."""
        return np.asarray(self.topics @ direction.topic + self.words @ direction.words)

    def dots(self, others: PassageVectors) -> np.ndarray:
        """Return the dot product of each of these with each of the others."""
        return np.asarray(self.topics @ others.topics.T + pairwise_dots(self.words, others.words))


@dataclass(frozen=True, eq=False)
class PassageEncoder:
    """Gives a vector to the passage around any use."""

    word_vectors: np.ndarray
    """Unit vectors for the first word ids, centred so that what all sentences share does not make them alike."""
    word_weights: np.ndarray
    """For each word id, a weight that is highest for a rare word that keeps a particular company."""

    def bags(self, corpus: Corpus, hits: Hits) -> Matrix:
        """Return the weight of each word in each passage. Rare words count most, and those near the marked one."""
        from scipy.sparse import csr_array

        contexts = gather_contexts(corpus, hits, REACH_TOKENS).words
        rows, columns = np.nonzero(contexts >= 0)
        own_rows, own_words = marked_words(corpus, hits)
        nearness = np.append(column_distances(REACH_TOKENS)[columns] ** _DISTANCE_POWER, np.ones(len(own_rows)))
        words = np.append(contexts[rows, columns], own_words)
        squares = (nearness * self.word_weights[words]).astype(np.float32) ** 2  # so that repeats count by their root
        shape = len(hits), len(self.word_weights)
        return csr_array((squares, (np.append(rows, own_rows), words)), shape=shape).sqrt()

    def encode(self, corpus: Corpus, hits: Hits) -> PassageVectors:
        """Return the passages' vectors. A passage of stop words has zeros."""
        bags = self.bags(corpus, hits)
        word_counts = np.diff(bags.indptr)
        lengths = np.sqrt(word_counts / (word_counts + _SHRINKAGE_WORDS))
        topics = unit_rows(bags[:, : len(self.word_vectors)] @ self.word_vectors)
        return PassageVectors(
            scale_rows(topics, lengths * TOPIC_SHARE**0.5),
            scale_rows(unit_rows(bags), lengths * (1 - TOPIC_SHARE) ** 0.5),
        )

    def affinities(self, direction: Direction) -> np.ndarray:
        """Return each word's dot product with a direction."""
        scores = (1 - TOPIC_SHARE) ** 0.5 * direction.words
        scores[: len(self.word_vectors)] += TOPIC_SHARE**0.5 * (self.word_vectors @ direction.topic)
        return np.asarray(scores, np.float32)


def passage_ranges(corpus: Corpus, hits: Hits) -> tuple[np.ndarray, np.ndarray]:
    """Return the first token of the passage around each hit, and the one after its last."""
    first, end = hits.sentences(corpus)
    return np.maximum(first, hits.starts - REACH_TOKENS), np.minimum(end, hits.ends + REACH_TOKENS)


def marked_words(corpus: Corpus, hits: Hits) -> tuple[np.ndarray, np.ndarray]:
    """Return the row and the word id of each token of the hits that is no stop word."""
    words = corpus.words_at(concatenated_ranges(hits.starts, hits.lengths.astype(np.int64)))
    rows = np.repeat(np.arange(len(hits)), hits.lengths)
    return rows[words >= 0], words[words >= 0]


@cached_per_corpus
def passage_encoder(corpus: Corpus) -> PassageEncoder:
    """Return the corpus's encoder, which is made once."""
    space = shared_space(corpus)
    counts = np.maximum(corpus.lexicon.counts, 1)
    size = len(space.vectors)
    weights = np.log1p(_COMMON_FREQUENCY * counts.sum() / counts).astype(np.float32)
    weights[:size] *= _specificity(space.projections, counts[:size])
    mean = np.average(space.vectors, axis=0, weights=space.frequency * weights[:size]).astype(np.float32)
    has_vector = space.vectors.any(axis=1, keepdims=True)
    return PassageEncoder(unit_rows((space.vectors - mean) * has_vector), weights)


def _specificity(projections: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the length of each word's PPMI projection over that which is usual at its frequency, from ½ to 2.

    It is low for a word such as “context”, which keeps any company, and high for one such as “veto”.
    """
    lengths = np.linalg.norm(projections, axis=1)
    has_length = lengths > 0
    powers = np.vander(np.log(counts), 4)
    cubic = np.linalg.lstsq(powers[has_length], np.log(lengths[has_length]))[0]
    return np.asarray(np.clip(lengths * np.exp(-(powers @ cubic).clip(-20, 20)), 0.5, 2), np.float32)
