"""The dependency edges between a store's tokens, with prepositions, coordination and apposition seen through."""

import threading
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordtide.corpus.grammar.bridging import (
    BETWEEN_WORDS,
    NO_TOKEN,
    Edges,
    Labels,
    Sentences,
    bridged_edges,
    matching_rows,
)
from wordtide.corpus.grammar.relation_names import ROLES, WITHOUT_PARTNER, base_relation
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.corpus.store.chunks import read_at
from wordtide.corpus.store.tokens import TokenStore

_BLOCK_TOKENS = 2**16
_MAX_INDEXED_TOKENS = 12_000_000
"""The index of all edges takes about 30 bytes a token."""


class _Index(NamedTuple):
    """Edges in the order of their dependents, with their order by head, and their heads in that order."""

    edges: Edges
    by_head: np.ndarray
    ordered_heads: np.ndarray

    @staticmethod
    def of(edges: Edges) -> "_Index":
        by_head = np.argsort(edges.heads, kind="stable").astype(edges.heads.dtype)
        return _Index(edges, by_head, edges.heads[by_head])


class Dependencies:
    """The trees of a store. It is false if there are none.

    In “has X and Y”, X and Y are both objects of “has”. In “sails to X”, X depends on “sails”, and “to” is the edge's
    link. A word may so have several heads. Edges are between tokens, also those of stop words and of reprints.

    A few sentences are bridged when they are asked for. A larger request builds an index of all edges, which is kept.
    """

    def __init__(self, store: TokenStore) -> None:
        self._store = store
        self._index: _Index | None = None
        self._index_lock = threading.Lock()

    def __bool__(self) -> bool:
        return self._store.has("head.npy")

    @property
    def relations(self) -> list[str]:
        """The plain relations, such as “obj” and “nsubj:pass”, which `Edges.relations` indexes."""
        return self._labels.relations

    @property
    def named_relations(self) -> list[str]:
        """The relations to offer the user, without their subtypes, in the order of a grammar."""
        present = set(map(base_relation, self.relations)) - set(WITHOUT_PARTNER)
        known = [relation for role in ROLES for relation in role.relations if relation in present]
        return known + sorted(present - set(known))

    @cached_property
    def relation_counts(self) -> dict[str, int]:
        """The number of edges in each relation that has any, commonest first."""
        counts = np.zeros(len(self.relations), np.int64)
        for edges in self.iter_edges(with_links=True):
            counts += np.bincount(edges.relations, minlength=len(counts))
        return {self.relations[n]: int(counts[n]) for n in np.argsort(-counts, kind="stable") if counts[n]}

    def dependents_of(self, heads: np.ndarray, with_links: bool = False) -> Edges:
        """Return the edges from these tokens, in the order of the tokens, which must be distinct and ascending.

        With `with_links`, the file's own edges from and to the links that were seen through are included.
        """
        return _edges_from(self._index_for(heads), heads, with_links)

    def heads_of(self, dependents: np.ndarray, with_links: bool = False) -> Edges:
        """Return the edges to these tokens, as `dependents_of` returns those from them."""
        return _edges_to(self._index_for(dependents), dependents, with_links)

    def edges_at(self, tokens: np.ndarray) -> tuple[Edges, Edges]:
        """Return both `dependents_of` and `heads_of` these tokens, without waiting for the index of all edges."""
        index = self._index or self._index_around(tokens)
        return _edges_from(index, tokens, with_links=False), _edges_to(index, tokens, with_links=False)

    def iter_edges(self, with_links: bool = False) -> Iterator[Edges]:
        """Yield all edges, some at a time, in the order of their dependents."""
        index = self._built_index()
        for edges in [index.edges] if index else self._iter_blocks(np.arange(len(self._store.sentence_token) - 1)):
            yield edges if with_links else edges.where(edges.kinds == BETWEEN_WORDS)

    def build_index(self) -> None:
        """Index all edges now, unless the store is very large, so that no later request has to wait."""
        self._built_index()

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self._store.labels("relation") or [""])

    @cached_property
    def _part_masks(self) -> list[np.ndarray]:
        """Masks of the form ids of prepositions, of conjunctions and of verbs."""
        parts = np.array([part for _, _, part in self._store.entries], object)
        return [parts == name for name in ("preposition", "conjunction", "verb")]

    def _index_for(self, tokens: np.ndarray) -> _Index:
        """Return an index that has these tokens' edges: that of all, if it exists or they are many."""
        sentence_length = len(self._store.forms) / max(len(self._store.sentence_token) - 1, 1)
        whole = self._built_index() if len(tokens) * sentence_length > _BLOCK_TOKENS else self._index
        return whole or self._index_around(tokens)

    def _built_index(self) -> _Index | None:
        """Return the index of all edges, or None for a very large store."""
        with self._index_lock:
            if self._index is None and len(self._store.forms) <= _MAX_INDEXED_TOKENS:
                blocks = self._iter_blocks(np.arange(len(self._store.sentence_token) - 1))
                self._index = _Index.of(Edges.joined([_with_token_type(each, np.int32) for each in blocks]))
            return self._index

    def _index_around(self, tokens: np.ndarray) -> _Index:
        """Return an index of the sentences that hold these tokens."""
        sentences = np.unique(self._store.sentence_token.searchsorted(tokens, "right") - 1)
        return _Index.of(Edges.joined(list(self._iter_blocks(sentences))))

    def _iter_blocks(self, sentences: np.ndarray) -> Iterator[Edges]:
        """Yield the edges of these sentences, in at least one block. A block fits the processor's cache."""
        starts = self._store.first_tokens(sentences)
        lengths = self._store.first_tokens(sentences + 1) - starts
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // _BLOCK_TOKENS)) + 1
        for first, end in pairwise([0, *cuts.tolist(), len(sentences)]):
            yield self._edges_of(starts[first:end], lengths[first:end])

    def _edges_of(self, starts: np.ndarray, lengths: np.ndarray) -> Edges:
        tokens = concatenated_ranges(starts, lengths)
        layers = (read_at(self._store.layer(name), tokens) for name in ("head", "indirect", "relation"))
        forms = read_at(self._store.forms, tokens)
        sentences = np.repeat(np.arange(len(starts)), lengths)
        text = Sentences(sentences, *layers, *(mask.take(forms) for mask in self._part_masks))
        edges = bridged_edges(text, self._labels)
        ids = np.append(tokens, NO_TOKEN)
        return edges._replace(heads=ids[edges.heads], dependents=ids[edges.dependents], links=ids[edges.links])


def _edges_from(index: _Index, heads: np.ndarray, with_links: bool) -> Edges:
    _, rows = matching_rows(index.ordered_heads, heads.astype(index.ordered_heads.dtype))
    return _selected(index.edges, index.by_head[rows], with_links)


def _edges_to(index: _Index, dependents: np.ndarray, with_links: bool) -> Edges:
    _, rows = matching_rows(index.edges.dependents, dependents.astype(index.edges.dependents.dtype))
    return _selected(index.edges, rows, with_links)


def _selected(edges: Edges, rows: np.ndarray, with_links: bool) -> Edges:
    return _with_token_type(edges.where(rows if with_links else rows[edges.kinds[rows] == BETWEEN_WORDS]), np.int64)


def _with_token_type(edges: Edges, dtype: type[np.integer]) -> Edges:
    heads, dependents, links = (column.astype(dtype) for column in (edges.heads, edges.dependents, edges.links))
    return edges._replace(heads=heads, dependents=dependents, links=links)
