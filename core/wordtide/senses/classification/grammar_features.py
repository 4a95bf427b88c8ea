"""What a corpus's morphology and trees say of some uses: their inflection, constructions and syntactic partners."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.grammar.bridging import NO_TOKEN
from wordtide.corpus.grammar.morphology import NO_VALUE
from wordtide.corpus.store.chunks import read_at
from wordtide.corpus.words.lexicon import LEFT_OUT

NO_CATEGORY = -1
_LEXICAL_FEATURES = ("Voice", "Number", "Degree")
"""The features that often go with a sense, as the middle of a verb or the plural of a noun does."""
_CONTEXTUAL_FEATURES = ("Case", "Tense", "Aspect", "Mood", "VerbForm")


class UseGrammar(NamedTuple):
    """Arrays of ids with a row for each use, padded with −1. A use without annotation has only padding."""

    lexical_features: np.ndarray
    contextual_features: np.ndarray
    constructions: np.ndarray
    """A category for each edge from or to the use: its direction, and its preposition or else its relation."""
    partners: np.ndarray
    """The word ids at the other ends of those edges."""


def read_grammar(corpus: Corpus, tokens: np.ndarray) -> UseGrammar:
    """Return the grammar of the tokens. Where the corpus has no such annotation, an array has no columns."""
    distinct, rows = np.unique(tokens, return_inverse=True)
    features = (_feature_values(corpus, distinct, each) for each in (_LEXICAL_FEATURES, _CONTEXTUAL_FEATURES))
    return UseGrammar(*(each[rows] for each in (*features, *_edges(corpus, distinct))))


def _feature_values(corpus: Corpus, tokens: np.ndarray, features: Sequence[str]) -> np.ndarray:
    """Return tokens × features, with a different number for each value of each feature."""
    present = [each for each in features if each in corpus.morphology.features]
    categories = np.empty((len(tokens), len(present)), np.int64)
    for column, feature in enumerate(present):
        values = corpus.morphology.values(feature, tokens).astype(np.int64)
        categories[:, column] = np.where(values == NO_VALUE, NO_CATEGORY, values * len(present) + column)
    return categories


def _edges(corpus: Corpus, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the constructions and the partners of some distinct, ascending tokens."""
    if not corpus.dependencies or not len(tokens):
        return np.empty((len(tokens), 0), np.int64), np.empty((len(tokens), 0), np.int32)
    downward, upward = corpus.dependencies.edges_at(tokens)
    own = np.concatenate([downward.heads, upward.dependents])
    others = np.concatenate([downward.dependents, upward.heads])
    links = np.concatenate([downward.links, upward.links])
    is_upward = np.arange(len(own)) >= len(downward.heads)

    kinds = np.concatenate([downward.relations, upward.relations]).astype(np.int64)
    is_linked = links != NO_TOKEN
    link_lemmas = _lemmas_of_forms(corpus)[read_at(corpus.store.forms, links[is_linked])]
    kinds[is_linked] = len(corpus.dependencies.relations) + link_lemmas

    words = np.full(len(own), LEFT_OUT, np.int32)
    words[others != NO_TOKEN] = corpus.words_at(others[others != NO_TOKEN])
    words[words == corpus.words_at(own)] = LEFT_OUT
    rows = tokens.searchsorted(own)
    return _padded(rows, 2 * kinds + is_upward, len(tokens)), _padded(rows, words, len(tokens))


def _padded(rows: np.ndarray, values: np.ndarray, row_count: int) -> np.ndarray:
    """Return a matrix that has each value in its row, and −1 after each row's last value."""
    order = np.argsort(rows, kind="stable")
    rows = rows[order]
    columns = np.arange(len(rows)) - rows.searchsorted(rows)
    matrix = np.full((row_count, columns.max(initial=-1) + 1), NO_CATEGORY, values.dtype)
    matrix[rows, columns] = values[order]
    return matrix


@cached_per_corpus
def _lemmas_of_forms(corpus: Corpus) -> np.ndarray:
    """Return a number for the lemma of each form id. A form without a lemma stands for itself."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(lemma or form, len(numbers)) for form, lemma, _ in corpus.store.entries])
