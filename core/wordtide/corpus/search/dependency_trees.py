"""A treebank's dependency edges, as the pairs of words that the syntactic models learn from.

A link is a preposition, a subordinator or a coordinator. The Prague scheme (AGDT) and PROIEL make it the head of the
words that it introduces. Bridging re-attaches those words to the content word above the link. A model wants as
many contexts as it can get, so this also passes over supplied words. Queries must not, and use `corpus.dependencies`.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.grammar.relation_names import plain_relation
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.corpus.words.lexicon import LEFT_OUT

CONJUNCT = "conj"
OBLIQUE = "obl"

_CONJUNCT_SUFFIX = re.compile(r"_(CO|AP)(?=\d*(_|$))")
_SAME_RELATION = {"sub": "sbj", "nsubj": "sbj", "auxp": "case", "auxc": "mark", "coord": "cc", "co": CONJUNCT}
# The kinds of link, which index _LINK_RELATIONS.
_WORD = 0
_PREPOSITION = 1
_SUBORDINATOR = 2
_COORDINATOR = 3
_LINK_BY_RELATION = {"AuxP": _PREPOSITION, "AuxC": _SUBORDINATOR, "COORD": _COORDINATOR, "APOS": _COORDINATOR}
# PROIEL's relations do not mark these, but its parts of speech do.
_LINK_BY_PART = {"preposition": _PREPOSITION, "conjunction": _COORDINATOR}
_LINK_RELATIONS = ("", "case", "mark", "cc")


class Edges(NamedTuple):
    """Edges of trees as parallel arrays, in the order of the text."""

    heads: np.ndarray
    dependents: np.ndarray
    relations: np.ndarray

    @staticmethod
    def joined(parts: Sequence["Edges"]) -> "Edges":
        """Return the edges of all parts in turn."""
        return Edges(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, wanted: np.ndarray) -> "Edges":
        """Return the edges that a mask or some indices select."""
        return Edges(*(column[wanted] for column in self))


def _unified_relation(label: str) -> str:
    """Return a relation without AGDT's marks of coordination and ellipsis, in one spelling for all schemes."""
    name = plain_relation(label)
    return _SAME_RELATION.get(name, name)


def tokens_in_trees(corpus: Corpus, documents: Sequence[int]) -> int:
    """Return how many words of these documents have a head."""
    if not corpus.store.has("head.npy"):
        return 0
    heads = corpus.store.layer("head")
    return sum(int(np.count_nonzero(heads[start:end])) for start, end in corpus.token_ranges[list(documents)])


class Trees:
    """The dependency trees of a corpus that has some."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        store = corpus.store
        self._heads, self._indirect, self._label_ids = map(store.layer, ("head", "indirect", "relation"))
        self._labels = store.labels("relation")
        self.relations = sorted({*map(_unified_relation, self._labels), *_LINK_RELATIONS[1:], CONJUNCT, OBLIQUE})
        self._relation_of_label = np.array([self.relations.index(_unified_relation(each)) for each in self._labels])
        self._link_of_label = np.array([_LINK_BY_RELATION.get(each.partition("_")[0], _WORD) for each in self._labels])
        self._marks_member = np.array([_CONJUNCT_SUFFIX.search(each) is not None for each in self._labels])
        self._is_prague = np.array([each[:1].isupper() for each in self._labels])

    @cached_property
    def _link_of_form(self) -> np.ndarray:
        return np.array([_LINK_BY_PART.get(part, _WORD) for _, _, part in self._corpus.store.entries], np.int8)

    def edges(self, documents: Sequence[int], bridge: bool) -> Edges:
        """Return the edges between studied words, by word id. An edge to a stop word is left out, never redirected.

        With `bridge`, a word hangs from the next content word above any preposition or conjunction.
        """
        return Edges.joined([self._between_words(document, bridge) for document in documents])

    def _between_words(self, document: int, bridge: bool) -> Edges:
        tokens = slice(*self._corpus.token_ranges[document])
        head_offsets, labels = self._heads[tokens], self._label_ids[tokens]
        heads = np.where(head_offsets != 0, np.arange(len(head_offsets)) + head_offsets, -1)
        heads[(heads < 0) | (heads >= len(heads))] = -1
        if bridge:
            by_part = self._link_of_form[self._corpus.store.forms[tokens]]
            links = np.where(self._is_prague[labels], self._link_of_label[labels], by_part)
            edges = self._bridged(heads, labels, links)
        else:
            direct = np.flatnonzero((heads >= 0) & (self._indirect[tokens] == 0))
            edges = Edges(heads[direct], direct, self._relation_of_label[labels[direct]])
        words = self._corpus.words_in(document)
        edges = Edges(words[edges.heads], words[edges.dependents], edges.relations.astype(np.int16))
        return edges.where((edges.heads != LEFT_OUT) & (edges.dependents != LEFT_OUT))

    def _bridged(self, heads: np.ndarray, labels: np.ndarray, links: np.ndarray) -> Edges:
        """Return edges between tokens where, as in Universal Dependencies, a link hangs from the word it introduces."""
        links[np.bincount(heads[heads >= 0], minlength=len(heads)) == 0] = _WORD
        relations = self._relation_of_label[labels]
        link_relations = np.array([self.relations.index(name or CONJUNCT) for name in _LINK_RELATIONS])
        word = below = np.flatnonzero((links == _WORD) & (heads >= 0))
        parts = [Edges(word[:0], word[:0], word[:0])]
        members = [np.empty((2, 0), int)]
        shared_words = [np.empty((2, 0), int)]
        while len(word):  # each round climbs one step
            above = heads[below]
            link = links[above]
            # In PROIEL a conjunct repeats its conjunction's relation, and a clause's verb is a `pred`.
            repeats = ~self._is_prague[labels[below]] & (labels[below] == labels[above])
            is_member = (link == _COORDINATOR) & (self._marks_member[labels[word]] | repeats)
            has_members = np.bincount(above[is_member], minlength=len(heads)) > 0
            has_members[np.concatenate([coordinators for coordinators, _ in members])] = True
            is_shared = (link == _COORDINATOR) & ~is_member & (has_members[above] | self._is_prague[labels[above]])
            members.append(np.array([above[is_member], word[is_member]]))
            shared_words.append(np.array([above[is_shared], word[is_shared]]))
            parts.append(Edges(above, word, relations[word]).where(link == _WORD))
            introduced = (link != _WORD) & ~is_shared & (below == word)
            parts.append(Edges(word, above, link_relations[link]).where(introduced))
            relations[word[link == _PREPOSITION]] = self.relations.index(OBLIQUE)
            climbs = (link != _WORD) & ~is_shared & (heads[above] >= 0)
            word, below = word[climbs], above[climbs]
        parts += _coordinated(np.hstack(members), np.hstack(shared_words), relations, self.relations.index(CONJUNCT))
        edges = Edges.joined(parts)
        # Nested coordinations can give the same edge twice. This also sorts the edges by their dependent.
        return edges.where(np.unique(edges.dependents * len(heads) + edges.heads, return_index=True)[1])


def _coordinated(members: np.ndarray, shared_words: np.ndarray, relations: np.ndarray, conjunct: int) -> list[Edges]:
    """Return the edges that attach each conjunct to the one before, and a shared dependent to every conjunct.

    Each array has two rows: coordinators, and their words.
    """
    coordinators, conjuncts = members[:, np.lexsort(members[::-1])]
    chain = Edges(conjuncts[:-1], conjuncts[1:], np.full(len(conjuncts[1:]), conjunct))
    first, end = (np.searchsorted(coordinators, shared_words[0], side) for side in ("left", "right"))
    sizes = end - first
    places = concatenated_ranges(first, sizes)
    shared = np.repeat(shared_words[1], sizes)
    return [chain.where(coordinators[:-1] == coordinators[1:]), Edges(conjuncts[places], shared, relations[shared])]
