"""The built-in feature vector of each use. It holds no date, so the classifier cannot make up a history from dates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.linalg.rows import unit_rows
from wordtide.senses.classification import similar_uses
from wordtide.senses.classification.grammar_features import NO_CATEGORY, read_grammar
from wordtide.uses.contexts import column_distances, for_each_batch, gather_contexts, weighted_sums
from wordtide.uses.space import DIMENSIONS, SharedSpace

_ADJACENT_TOKENS = 3
_NEAR_TOKENS = 10
_FAR_TOKENS = 100
_FAR_TOKENS_IF_COMMON = 24
_COMMON_WORD_USES = 20_000
"""A word with more has a shorter far window and no columns for similar uses, so that it opens as quickly as others."""
_MAX_FITTING_USES = 5000
_FAR_DIMENSIONS = 48
_NEAR_SMOOTHING = 3e-3
_FAR_SMOOTHING = 2e-3
_MIN_CONTEXT_WEIGHT = 0.3
_PARTNER_WEIGHT = 0.5
"""What a word gains in the near context as a syntactic partner. An adjacent word has 1 by its position."""

# The weight of a block of features is its share in the dot product of two uses.
_NEAR_WEIGHT = 0.9
_FAR_WEIGHT = 1.0
_SIMILAR_USES_WEIGHT = 0.7
_CONSTANT_WEIGHT = 0.2
TOPIC_COLUMNS = slice(0, DIMENSIONS + _FAR_DIMENSIONS)
"""The columns that hold the vectors of the near and the far context."""
_SIMILAR_USES_COLUMNS = slice(-similar_uses.DIMENSIONS - 1, -1)
_OWN_COLUMNS = slice(0, _SIMILAR_USES_COLUMNS.start)


class _Block(NamedTuple):
    """A block of indicator columns."""

    weight: float
    max_columns: int
    is_annotation: bool = False
    """Whether a use without a category is unknown, rather than unlike those that have one."""


_CATEGORICAL_BLOCKS = {
    "word before": _Block(0.2, 32),
    "word after": _Block(0.2, 32),
    "stop words": _Block(0.08, 30),
    "form": _Block(0.25, 14),
    "capital": _Block(0.4, 2),
    "lexical features": _Block(0.3, 12, is_annotation=True),
    "contextual features": _Block(0.05, 20, is_annotation=True),
    "constructions": _Block(0.2, 32, is_annotation=True),
}


@dataclass(frozen=True, eq=False)
class Features:
    """The features of all uses of a word."""

    matrix: np.ndarray
    """uses × features: the TOPIC_COLUMNS, the categorical blocks, any columns for similar uses, and last a constant."""
    nearby: np.ndarray
    """For each use, the word ids in its near window, inside the sentence."""
    space: SharedSpace
    means: Sequence[np.ndarray]
    """The mean near and far context of the word."""
    near_weights: np.ndarray
    """Each word's weight in the near context."""
    neighbours: similar_uses.NeighbourEncoder | None

    def of_words(self, word_ids: Sequence[int]) -> np.ndarray | None:
        """Return the features of a use with these context words, such as a gloss's. None if none has a vector."""
        with_vectors = [each for each in word_ids if each < len(self.space.vectors) and self.space.vectors[each].any()]
        if not with_vectors:
            return None
        vectors = self.space.vectors[with_vectors]
        near = self.near_weights[None, with_vectors] @ vectors
        far = self.space.sif_weights(_FAR_SMOOTHING)[None, with_vectors] @ vectors[:, :_FAR_DIMENSIONS]
        row = np.zeros(self.matrix.shape[1], np.float32)
        row[TOPIC_COLUMNS] = np.hstack(_topic_blocks(unit_rows(near), unit_rows(far), self.means))
        if self.neighbours:
            row[_SIMILAR_USES_COLUMNS] = _SIMILAR_USES_WEIGHT**0.5 * self.neighbours.encode(row[None, _OWN_COLUMNS])[0]
        row[-1] = _CONSTANT_WEIGHT**0.5
        return row


def extract_features(corpus: Corpus, hits: Hits, space: SharedSpace) -> Features:
    """Return the features of the hits. The means and categories are fitted to a sample, so the text is read once."""
    sample = hits[:: 1 + len(hits) // _MAX_FITTING_USES]
    far_tokens = _FAR_TOKENS if len(hits) <= _COMMON_WORD_USES else _FAR_TOKENS_IF_COMMON
    near_weights = _pmi_weights(gather_contexts(corpus, sample, _NEAR_TOKENS).words, space)
    reader = _ContextReader(corpus, space, far_tokens, near_weights)
    sample_contexts = reader.read(sample)
    topics = sample_contexts.near, sample_contexts.far
    means = [each.sum(axis=0) / max(np.count_nonzero(each.any(axis=1)), 1) for each in topics]
    encoders = {
        name: _OneHotEncoder(sample_contexts.categories[name], each) for name, each in _CATEGORICAL_BLOCKS.items()
    }
    has_neighbours = similar_uses.MIN_USES <= len(hits) <= _COMMON_WORD_USES
    own_width = TOPIC_COLUMNS.stop + sum(each.width for each in encoders.values())
    matrix = np.empty((len(hits), own_width + (similar_uses.DIMENSIONS if has_neighbours else 0) + 1), np.float32)
    nearby = np.empty((len(hits), 2 * _NEAR_TOKENS + 1), np.int32)

    def fill(rows: slice) -> None:
        contexts = reader.read(hits[rows])
        nearby[rows] = contexts.words
        topic = _topic_blocks(contexts.near, contexts.far, means)
        categorical = [encoder.encode(contexts.categories[name]) for name, encoder in encoders.items()]
        np.concatenate([*topic, *categorical], axis=1, out=matrix[rows, :own_width])
        matrix[rows, -1] = _CONSTANT_WEIGHT**0.5

    for_each_batch(hits, fill)
    neighbours = _add_similar_uses(matrix, hits) if has_neighbours else None
    return Features(matrix, nearby, space, means, near_weights, neighbours)


def _add_similar_uses(matrix: np.ndarray, hits: Hits) -> similar_uses.NeighbourEncoder:
    """Fill the matrix's columns for similar uses from its others, and return their encoder."""
    encoder = similar_uses.NeighbourEncoder(matrix[:, _OWN_COLUMNS])

    def fill(rows: slice) -> None:
        vectors = encoder.encode(matrix[rows, _OWN_COLUMNS], np.arange(len(matrix))[rows])
        matrix[rows, _SIMILAR_USES_COLUMNS] = _SIMILAR_USES_WEIGHT**0.5 * vectors

    for_each_batch(hits, fill)
    return encoder


def _topic_blocks(near: np.ndarray, far: np.ndarray, means: Sequence[np.ndarray]) -> list[np.ndarray]:
    near_mean, far_mean = means
    return [_standardised(near, near_mean, _NEAR_WEIGHT), _standardised(far, far_mean, _FAR_WEIGHT)]


def _standardised(vectors: np.ndarray, mean: np.ndarray, weight: float) -> np.ndarray:
    """Return the vectors less their mean, each with the squared length `weight`. A zero vector stays zero."""
    centred = vectors - mean
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred) + np.float32(1e-12))
    scale = np.where(vectors.any(axis=1), np.float32(weight**0.5) / lengths, np.float32(0))
    return np.multiply(centred, scale[:, None], out=centred)


class _Contexts(NamedTuple):
    """What the text holds around some uses."""

    words: np.ndarray
    near: np.ndarray
    """Like `far`, the weighted sum of the context words' vectors, at unit length."""
    far: np.ndarray
    categories: dict[str, np.ndarray]
    """For each of _CATEGORICAL_BLOCKS."""


class _ContextReader:
    def __init__(self, corpus: Corpus, space: SharedSpace, far_tokens: int, near_weights: np.ndarray) -> None:
        self._corpus = corpus
        self._far_tokens = far_tokens
        self._near_vectors = space.vectors
        self._near_weights = near_weights
        self._far_vectors = np.ascontiguousarray(space.vectors[:, :_FAR_DIMENSIONS])
        self._far_weights = space.sif_weights(_FAR_SMOOTHING)
        self._spellings, self._capitals = spellings_of_forms(corpus)
        # A studied word's category is its id. After those come the edge of a sentence, and then the stop words.
        self._edge = len(corpus.lexicon.words)
        words = corpus.lexicon.word_of_form
        self._category_of_form = np.where(words == LEFT_OUT, self._edge + 1 + self._spellings, words)

    def read(self, hits: Hits) -> _Contexts:
        forms, in_sentence, nearby = gather_contexts(self._corpus, hits, _NEAR_TOKENS)
        distant = gather_contexts(self._corpus, hits, self._far_tokens, across_sentences=True).words
        near = weighted_sums(nearby, self._near_weights, column_distances(_NEAR_TOKENS) ** -0.5, self._near_vectors)
        far = weighted_sums(distant, self._far_weights, column_distances(self._far_tokens) ** -0.25, self._far_vectors)
        grammar = read_grammar(self._corpus, hits.starts)
        if width := grammar.partners.shape[1]:
            by_column = np.full(width, _PARTNER_WEIGHT)
            near += weighted_sums(grammar.partners, self._near_weights, by_column, self._near_vectors)

        columns = _NEAR_TOKENS + np.setdiff1d(np.arange(-_ADJACENT_TOKENS, _ADJACENT_TOKENS + 1), 0)
        adjacent = np.where(in_sentence[:, columns], self._category_of_form[forms[:, columns]], self._edge)
        own_form = forms[:, [_NEAR_TOKENS]]
        categories = {
            "word before": adjacent[:, [_ADJACENT_TOKENS - 1]],
            "word after": adjacent[:, [_ADJACENT_TOKENS]],
            "stop words": np.where(adjacent >= self._edge, adjacent, NO_CATEGORY),
            "form": self._spellings[own_form],
            "capital": self._capitals[own_form],
            "lexical features": grammar.lexical_features,
            "contextual features": grammar.contextual_features,
            "constructions": grammar.constructions,
        }
        return _Contexts(nearby, unit_rows(near), unit_rows(far), categories)


def _pmi_weights(nearby: np.ndarray, space: SharedSpace) -> np.ndarray:
    """Return each word's weight as a context: a little more than its positive pointwise mutual information."""
    size = len(space.vectors)
    smoothed = space.frequency**0.75
    counts = np.bincount(np.minimum(nearby, size).ravel() + 1, minlength=size + 2)[1:-1]  # words with a vector
    lift = counts / max(counts.sum(), 1) / (smoothed / smoothed.sum())
    ppmi = np.log(np.maximum(lift, 1))
    return np.asarray((_MIN_CONTEXT_WEIGHT + ppmi) * space.sif_weights(_NEAR_SMOOTHING), np.float32)


@cached_per_corpus
def spellings_of_forms(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each form id, a number for its spelling in lower case, and 1 if it starts with a capital."""
    forms = [form for form, _, _ in corpus.store.entries]
    lower = [form.lower() for form in forms]
    number_of = {spelling: number for number, spelling in enumerate(dict.fromkeys(lower))}
    return np.array([number_of[each] for each in lower]), np.array([form[:1].isupper() for form in forms], np.int64)


class _OneHotEncoder:
    """A centred indicator column for each of the commonest categories that recur. A row may have several."""

    def __init__(self, categories: np.ndarray, block: _Block) -> None:
        counts = np.bincount(categories.ravel() + 1)[1:]
        commonest = np.argsort(-counts, kind="stable")[: min(block.max_columns, np.count_nonzero(counts > 1))]
        self.width = len(commonest)
        self._value = np.float32(block.weight**0.5)
        self._is_annotation = block.is_annotation
        self._column_of = np.full(len(counts) + 1, self.width)  # a spare column takes NO_CATEGORY and all others
        self._column_of[commonest] = np.arange(self.width)
        known = categories[self._is_known(categories)]
        self._mean = self._indicators(known).sum(axis=0) / max(len(known), 1)

    def encode(self, categories: np.ndarray) -> np.ndarray:
        """Return the columns. An unknown use has zeros, so that they do not tell which texts are annotated."""
        return (self._indicators(categories) - self._mean) * self._is_known(categories)[:, None]

    def _is_known(self, categories: np.ndarray) -> np.ndarray:
        return np.any(categories != NO_CATEGORY, axis=1) | (not self._is_annotation)

    def _indicators(self, categories: np.ndarray) -> np.ndarray:
        indicators = np.zeros((len(categories), self.width + 1), np.float32)
        columns = self._column_of[np.minimum(categories, len(self._column_of) - 1)]
        np.put_along_axis(indicators, columns, self._value, axis=1)
        return indicators[:, :-1]
