"""A word's typical subjects, objects and modifiers among the edges that models learn from, for thematic fit."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.dependency_trees import CONJUNCT, OBLIQUE, Edges, Trees
from wordtide.table import Table


class _Role(NamedTuple):
    of_dependents: str
    of_heads: str
    relations: str
    """Its names in AGDT, PROIEL and Universal Dependencies."""


_ROLES = (
    _Role("subjects", "subject of", "sbj csubj"),
    _Role("objects", "object of", "obj iobj"),
    _Role("modifiers", "modifies", "atr amod nmod nummod acl adv advmod advcl xadv atv atvv"),
    _Role("obliques", "oblique of", OBLIQUE),
    _Role("and / or", "and / or", CONJUNCT),
)
_TITLES = [role.of_dependents for role in _ROLES] + [role.of_heads for role in _ROLES]


class RoleFillers:
    """The words that fill each role of a word, in some documents of a treebank."""

    def __init__(self, corpus: Corpus, documents: Sequence[int]) -> None:
        self._corpus = corpus
        self._documents = documents

    @cached_property
    def _edges(self) -> Edges:
        """The edges between content words, across prepositions and conjunctions, with roles as their relations."""
        trees = Trees(self._corpus)
        edges = trees.edges(self._documents, bridge=True)
        numbers = {relation: number for number, role in enumerate(_ROLES) for relation in role.relations.split()}
        roles = np.array([numbers.get(relation, -1) for relation in trees.relations], np.int8)[edges.relations]
        return edges._replace(relations=roles).where(roles >= 0)

    def table(self, word: str) -> Table:
        """Return a word's collocates in each role.

        `typicality` is logDice: 14 if each word has only the other in this role, and 1 less for each halving.
        """
        word_id = self._corpus.word_ids.get(word, -1)
        words = self._corpus.lexicon.words
        rows: dict[str, list[tuple[str, str, int, float]]] = {role: [] for role in _TITLES}
        for number, (of_dependents, of_heads, _) in enumerate(_ROLES):
            heads, dependents, _ = self._edges.where(self._edges.relations == number)
            sides = {of_dependents: (heads, dependents), of_heads: (dependents, heads)}
            if of_dependents == of_heads:
                sides = {of_dependents: (np.append(heads, dependents), np.append(dependents, heads))}
            for role, (nodes, collocates) in sides.items():
                ids, counts = np.unique(collocates[nodes == word_id], return_counts=True)
                log_dice = 14 + np.log2(2 * counts / (counts.sum() + np.bincount(collocates)[ids]))
                order = np.lexsort((-log_dice, counts == 1)).tolist()  # singletons last: they may be errors
                rows[role] = [(role, words[ids[n]], int(counts[n]), float(log_dice[n])) for n in order]
        return Table(("role", "word", "count", "typicality"), [row for listed in rows.values() for row in listed])
