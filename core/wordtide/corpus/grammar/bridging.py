"""From the edges of a file's trees to edges between content words.

A link is a preposition, a subordinator or a coordinator. The Prague scheme (AGDT, GLAUx) and PROIEL make it the head of
the words that it introduces, and bridging attaches those words to the word above it. Universal Dependencies hangs a
conjunct or an apposition from the word before it, and bridging gives it that word's head as well.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.corpus.grammar import dropped_nodes
from wordtide.corpus.grammar.relation_names import COORDINATED, base_relation, plain_relation
from wordtide.corpus.store.arrays import concatenated_ranges

NO_TOKEN = -1
# The kinds of edge, which are flags.
BETWEEN_WORDS = 0
FROM_LINK = 1
"""The file's own edge from a link that was seen through."""
TO_LINK = 2
"""The file's own edge to such a link."""

_MEMBER_SUFFIX = re.compile(r"_(CO|AP)(?=\d*(_|$))", re.IGNORECASE)
_APPOSITION_SUFFIX = re.compile(r"_AP(?=\d*(_|$))", re.IGNORECASE)
_ONLY_IN_UD = ("root", "case", "mark", "cc", "conj", "nsubj", "det", "nmod", "amod", "advmod", "fixed")


class Edges(NamedTuple):
    """Edges of trees, as parallel arrays."""

    heads: np.ndarray
    dependents: np.ndarray
    relations: np.ndarray
    links: np.ndarray
    """The preposition or subordinator that introduces the dependent, or NO_TOKEN."""
    kinds: np.ndarray

    @staticmethod
    def between_words(heads: np.ndarray, dependents: np.ndarray, relations: np.ndarray, links: np.ndarray) -> "Edges":
        """Return edges of the kind BETWEEN_WORDS."""
        return Edges(heads, dependents, relations, links, np.full(len(heads), BETWEEN_WORDS, np.int8))

    @staticmethod
    def joined(parts: Sequence["Edges"]) -> "Edges":
        """Return the edges of all parts in turn."""
        return Edges(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, wanted: np.ndarray) -> "Edges":
        """Return the edges that a mask or some indices select."""
        rows = np.flatnonzero(wanted) if wanted.dtype == bool else wanted
        return Edges(*(column.take(rows) for column in self))


class Labels:
    """What the labels of a store's `relation` layer mean. Each array has an entry for each label."""

    def __init__(self, labels: Sequence[str]) -> None:
        plain = [plain_relation(label) for label in labels]
        self.relations = sorted({*plain, COORDINATED})
        self.relation = np.array([self.relations.index(name) for name in plain], np.int16)
        self._bases = np.array([base_relation(name) for name in plain])
        self.marks_member = np.array([_MEMBER_SUFFIX.search(label) is not None for label in labels])
        self.marks_apposition = np.array([_APPOSITION_SUFFIX.search(label) is not None for label in labels])
        self.is_prague = np.array([label[:1].isupper() for label in labels])
        self.rules_out_proiel = self.is_prague | self.among(*_ONLY_IN_UD)
        is_particle = np.char.startswith(self._bases, "aux") & ~self.among("auxp", "auxc")
        self.is_particle = is_particle & ~self.marks_member

    def among(self, *relations: str) -> np.ndarray:
        """Return a mask of the labels that have one of these relations."""
        return np.isin(self._bases, relations)

    def relations_among(self, *relations: str) -> np.ndarray:
        """Return a mask of the entries of `relations` that are one of these, or a subtype of one."""
        return np.array([base_relation(name) in relations for name in self.relations])


class Sentences(NamedTuple):
    """The layers of some whole sentences, with an entry for each of their tokens."""

    sentences: np.ndarray
    """Numbered from 0, in order."""
    head_offsets: np.ndarray
    indirect: np.ndarray
    labels: np.ndarray
    is_preposition: np.ndarray
    is_conjunction: np.ndarray
    is_verb: np.ndarray


def bridged_edges(text: Sentences, labels: Labels) -> Edges:
    """Return the edges of some sentences, by their tokens' places in `text`, in the order of their dependents."""
    forest = _Forest(text, labels)
    edges = _sorted_by_dependent(Edges.joined(forest.edges_between_words()))
    edges = Edges.joined([edges, *_inherited(edges, text, labels), forest.edges_of_links()])
    # Nested coordinations can give an edge twice.
    keys = (edges.dependents * len(text.labels) + edges.heads) * len(labels.relations) + edges.relations
    order = np.argsort(keys, kind="stable")
    return edges.where(order[np.diff(keys[order], prepend=-1) > 0])


def matching_rows(ordered: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return every pair of an index into `keys` and an index into `ordered` whose values are equal."""
    first = ordered.searchsorted(keys, "left")
    sizes = ordered.searchsorted(keys, "right") - first
    return np.repeat(np.arange(len(keys)), sizes), concatenated_ranges(first, sizes)


def _sorted_by_dependent(edges: Edges) -> Edges:
    return edges.where(np.argsort(edges.dependents, kind="stable"))


def _inherited(edges: Edges, text: Sentences, labels: Labels) -> list[Edges]:
    """Return the edges that conjuncts and appositions take from the words that they hang from.

    A verb is never taken for an apposition, since PROIEL gives that relation to relative clauses too.
    """
    is_conjunct = labels.relations_among("conj", "co")
    is_apposition = labels.relations_among("apos", "appos")

    def inherits(some: Edges) -> np.ndarray:
        return np.asarray(is_conjunct[some.relations] | is_apposition[some.relations] & ~text.is_verb[some.dependents])

    edges = edges.where(edges.relations != labels.relations.index(COORDINATED))
    parts = []
    heirs = edges.where(inherits(edges))
    while len(heirs.heads):  # each round climbs one step
        heir_rows, rows = matching_rows(edges.dependents, heirs.heads)
        above = edges.where(rows)
        own_links = heirs.links[heir_rows]
        links = np.where(own_links == NO_TOKEN, above.links, own_links)
        parts.append(above._replace(dependents=heirs.dependents[heir_rows], links=links))
        heirs = parts[-1].where(inherits(above))
    return parts


class _Forest:
    """The trees of some sentences. Its nodes are their tokens, and after those the coordinators that were dropped.

    Each array has an entry for each node, and a last one that NO_TOKEN indexes, which is neither a word nor a link.
    """

    def __init__(self, text: Sentences, labels: Labels) -> None:
        self._labels = labels
        self._token_count = len(text.labels)
        self._restore_coordinators(text)
        self._find_links(text)
        self._climb_over_subordinating_links()

    def _restore_coordinators(self, text: Sentences) -> None:
        """Set each node's head, label and sentence."""
        heads = np.where(text.head_offsets != 0, np.arange(self._token_count) + text.head_offsets, NO_TOKEN)
        heads[(heads < 0) | (heads >= self._token_count) | (text.indirect == dropped_nodes.ELIDED)] = NO_TOKEN
        children = np.flatnonzero((text.indirect != 0) & (text.indirect != dropped_nodes.ELIDED))
        values = text.indirect[children]
        stored_heads = np.where(heads[children] >= 0, heads[children], -1 - text.sentences[children])
        keys = stored_heads * 256 + (values >> dropped_nodes.NUMBER_SHIFT)
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        added_heads = np.where(values[firsts] & dropped_nodes.UNDER_ELIDED, NO_TOKEN, heads[children[firsts]])
        added_labels = np.zeros(len(firsts), text.labels.dtype)
        repeats = (values & dropped_nodes.OTHER_RELATION) == 0
        added_labels[numbers[repeats]] = text.labels[children[repeats]]
        heads[children] = self._token_count + numbers
        self._heads = np.concatenate([heads, added_heads, [NO_TOKEN]])
        self._label = np.concatenate([text.labels, added_labels, [0]])
        self._sentence = np.concatenate([text.sentences, text.sentences[children[firsts]], [0]])

    def _find_links(self, text: Sentences) -> None:
        """Set which nodes are coordinators, which are other links, and which are introduced by one of the latter."""
        labels = self._labels
        label = self._label
        heads = self._heads
        # PROIEL's relations do not mark links, but its parts of speech do.
        self._is_proiel = ~self._in_sentence_with(labels.rules_out_proiel)
        is_preposition = self._for_nodes(text.is_preposition) & self._is_proiel
        is_conjunction = self._for_nodes(text.is_conjunction) & self._is_proiel
        is_particle = labels.is_particle[label]
        has_conjunct = self._has_child((label == label[heads]) & ~is_particle)
        # In AGDT an apposition hangs with its noun from a node APOS. In GLAUx it has that relation itself.
        joins_appositions = labels.among("apos")[label] & self._in_sentence_with(labels.marks_apposition)
        self._is_coordinator = labels.among("coord")[label] | joins_appositions | is_conjunction & has_conjunct
        self._is_coordinator[self._token_count : -1] = True
        self._is_introduced = (
            labels.among("auxp", "auxc")[label][heads] & ~is_particle
            | is_preposition[heads] & labels.among("obl")[label]
            | (is_conjunction & ~has_conjunct)[heads] & labels.among("pred")[label]
        ) & ~self._is_coordinator[heads]
        self._is_link = self._is_coordinator | self._has_child(self._is_introduced)
        self._is_link |= is_conjunction & ~is_particle  # its verb may be elided
        # A particle that hangs from a link, as “not” may from a preposition, stays where it is.
        rises = self._is_introduced | self._is_coordinator[heads] & ~is_particle
        self._stays = self._is_link[heads] & ~rises

    def _climb_over_subordinating_links(self) -> None:
        """Set each node's link, and its top: the highest of the links that introduce it, or else the node itself."""
        self._top = np.arange(len(self._heads))
        self._link = np.where(self._is_introduced, self._heads, NO_TOKEN)
        markers = np.flatnonzero(self._labels.among("case", "mark")[self._label] & (self._heads >= 0))
        marked, firsts = np.unique(self._heads[markers], return_index=True)
        self._link[marked] = markers[firsts]
        climbing = np.flatnonzero(self._is_introduced)
        while len(climbing):
            self._top[climbing] = self._heads[self._top[climbing]]
            climbing = climbing[self._is_introduced[self._top[climbing]]]

    def edges_between_words(self) -> list[Edges]:
        """Return the edges that result from seeing through all links."""
        words = np.flatnonzero(~self._is_link & (self._heads >= 0) & ~self._stays)
        relations = self._labels.relation[self._label[words]]
        rising = self._risen(Edges.between_words(words, words, relations, np.full(len(words), NO_TOKEN)))
        tops = self._top[words]
        parts: list[Edges] = []
        members: list[Edges] = []
        shared: list[Edges] = []
        while True:  # each round climbs over one coordinator
            is_coordinated = self._is_coordinator[rising.heads]
            parts.append(rising.where(~is_coordinated & (rising.heads >= 0)))
            rising = rising.where(is_coordinated)
            is_member = self._is_member(rising, tops[is_coordinated], members[0] if members else None)
            members.append(rising.where(is_member))
            shared.append(rising.where(~is_member))
            if not is_member.any():
                break
            tops = self._top[members[-1].heads]
            rising = self._risen(members[-1])
        return parts + self._edges_in_coordinations(Edges.joined(members), Edges.joined(shared))

    def edges_of_links(self) -> Edges:
        """Return the file's own edges that have a link at either end."""
        is_direct = (self._heads >= 0) & (self._heads < self._token_count)
        tokens = np.flatnonzero((is_direct & (self._is_link | self._is_link[self._heads]))[: self._token_count])
        heads = self._heads[tokens]
        kinds = FROM_LINK * (self._is_link[heads] & ~self._stays[tokens]) + TO_LINK * self._is_link[tokens]
        relations = self._labels.relation[self._label[tokens]]
        return Edges(heads, tokens, relations, np.full(len(tokens), NO_TOKEN), kinds.astype(np.int8))

    def _risen(self, edges: Edges) -> Edges:
        """Return edges whose heads are moved up to the next node that is no preposition or subordinator."""
        tops = self._top[edges.heads]
        # In PROIEL it is the link that has the phrase's relation.
        relations = np.where(self._is_proiel[tops], self._labels.relation[self._label[tops]], edges.relations)
        links = np.where(edges.links == NO_TOKEN, self._link[edges.heads], edges.links)
        return edges._replace(heads=self._heads[tops], relations=relations, links=links)

    def _is_member(self, edges: Edges, tops: np.ndarray, direct_members: Edges | None) -> np.ndarray:
        """Return a mask of the edges from coordinators whose words are conjuncts, and not shared by the conjuncts."""
        is_marked = self._labels.marks_member[self._label[edges.dependents]]
        if direct_members is not None:
            # In “X and Y sail and win”, the file does not say whether the inner “and” is a conjunct of the outer one.
            width = len(self._labels.relations)
            known = direct_members.heads * width + direct_members.relations
            is_alike = np.isin(edges.heads * width + edges.relations, known)
            is_marked &= is_alike | ~np.isin(edges.heads, direct_members.heads)
        return np.where(self._is_proiel[tops], self._label[tops] == self._label[edges.heads], is_marked)

    def _edges_in_coordinations(self, members: Edges, shared: Edges) -> list[Edges]:
        """Return the edges from each conjunct to the dependents that all share, and from the first to the others."""
        members = members.where(np.lexsort((members.dependents, members.heads)))
        shared_rows, member_rows = matching_rows(members.heads, shared.heads)
        to_shared = shared.where(shared_rows)._replace(heads=members.dependents[member_rows])
        conjuncts = members.where(~self._labels.marks_apposition[self._label[members.dependents]])
        firsts = conjuncts.dependents[conjuncts.heads.searchsorted(conjuncts.heads)]
        relations = np.full(len(firsts), self._labels.relations.index(COORDINATED), np.int16)
        to_later = conjuncts._replace(heads=firsts, relations=relations)
        return [to_shared, to_later.where(firsts != conjuncts.dependents)]

    def _in_sentence_with(self, wanted_labels: np.ndarray) -> np.ndarray:
        has_one = np.zeros(self._sentence.max() + 1, bool)
        has_one[self._sentence[wanted_labels[self._label]]] = True
        return np.asarray(has_one[self._sentence])

    def _has_child(self, wanted: np.ndarray) -> np.ndarray:
        has_one = np.zeros(len(self._heads), bool)
        has_one[self._heads[wanted]] = True
        has_one[NO_TOKEN] = False
        return has_one

    def _for_nodes(self, of_tokens: np.ndarray) -> np.ndarray:
        return np.pad(of_tokens, (0, len(self._heads) - self._token_count))
