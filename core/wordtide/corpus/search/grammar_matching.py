"""Which of a corpus's tags and edges meet a query's conditions on features and relations."""

from collections.abc import Mapping, Sequence

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.grammar.bridging import FROM_LINK, NO_TOKEN, TO_LINK, Edges
from wordtide.corpus.grammar.feature_names import feature_name, value_name
from wordtide.corpus.grammar.relation_names import CONJUNCTS, COORDINATED, LINKS, base_relation, relation_name
from wordtide.corpus.search.grammar_syntax import (
    ANY_LINK,
    HAS_NOT,
    IS_EXACTLY,
    NO_LINK,
    TO_DEPENDENT,
    TO_HEAD,
    FeatureTest,
    Operator,
)
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.syntax import LEMMA, Term
from wordtide.corpus.search.terms import Words, forms_of
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.corpus.store.chunks import read_at
from wordtide.errors import WordtideError
from wordtide.wording import join_and


def matching_tags(corpus: Corpus, tests: Sequence[FeatureTest]) -> np.ndarray:
    """Return a mask of the tag ids that pass all tests. Raise for a feature or a value that the corpus lacks."""
    morphology = corpus.morphology
    if not morphology or not morphology.features:
        raise WordtideError("These texts have no tags for case, voice or other features.")
    passes = np.ones(len(morphology.tags), bool)
    for test in tests:
        feature = _known("This corpus", "feature", test.feature, {f: feature_name(f) for f in morphology.features})
        stored = [set(value.split(",")) for value in morphology.features[feature]]
        wanted = [_known_values(feature, option, stored) for option in test.options]
        if test.comparison == IS_EXACTLY:
            fits = [value in wanted for value in stored]
        else:
            fits = [any(option <= value for option in wanted) != (test.comparison == HAS_NOT) for value in stored]
        passes &= np.append(fits, False)[morphology.value_of_tag(feature)]  # no value, as −1, gets the False
    return passes


def _known_values(feature: str, typed: Sequence[str], stored: Sequence[set[str]]) -> set[str]:
    names = {value: value_name(feature, value) for values in stored for value in sorted(values)}
    values = {_known(f"{feature} in this corpus", "value", each, names) for each in typed}
    if not any(values <= each for each in stored):
        either = "|".join(sorted(values))
        raise WordtideError(f"No form in this corpus is tagged as both. For either, write [{feature}={either}].")
    return values


def _known(owner: str, kind: str, typed: str, names: Mapping[str, str]) -> str:
    """Return the key that was typed, in any letter case or by its everyday name, or raise an error that lists them."""
    if typed in names:
        return typed
    for key, name in names.items():
        if typed.lower() in (key.lower(), name.lower()):
            return key
    raise _lacking(owner, kind, typed, names)


def _lacking(owner: str, kind: str, typed: str, names: Mapping[str, str]) -> WordtideError:
    listed = join_and(key if key.lower() == name.lower() else f"{key} ({name})" for key, name in names.items())
    return WordtideError(f"{owner} has no {kind} “{typed}”. It has {listed}.")


class EdgeTest:
    """An operator of a query, applied to a corpus. Making one raises for a relation that the corpus lacks."""

    def __init__(self, corpus: Corpus, operator: Operator) -> None:
        if not corpus.dependencies:
            raise WordtideError("These texts have no syntactic trees, so relations cannot be sought. Try NEAR.")
        self._corpus = corpus
        self._operator = operator
        relations = corpus.dependencies.relations
        self._labels = [label.lower() for label in corpus.store.labels("relation")]
        self._is_wanted = ~np.isin(list(map(base_relation, relations)), CONJUNCTS) & (not operator.relations)
        self._is_wanted_label = np.zeros(len(self._labels), bool)
        for typed in operator.relations:
            self._add_relation(typed)
        self._names_link = self._is_wanted & np.isin(relations, LINKS) & bool(operator.relations)

    def _add_relation(self, typed: str) -> None:
        dependencies = self._corpus.dependencies
        name = typed.lower()
        names = CONJUNCTS if name == COORDINATED and not self._operator.is_exact else (name,)
        keys = dependencies.relations if self._operator.is_exact else map(base_relation, dependencies.relations)
        is_named = np.isin(dependencies.relations, names) | np.isin(list(keys), names)
        if is_named.any():
            self._is_wanted |= is_named
        elif name in self._labels:  # a label in full, such as OBJ_CO
            self._is_wanted_label |= np.array(self._labels) == name
        else:
            offered = {each: relation_name(each) for each in dependencies.named_relations}
            raise _lacking("This corpus", "relation", typed, offered)

    def related(self, subject: Words | Hits, other: Words | Hits) -> Hits:
        """Return the hits of `subject` that stand in the relation to `other`, with their partners."""
        pairs = [np.empty((2, 0), np.int64)]
        if TO_DEPENDENT in self._operator.direction:
            edges = self._edges(subject, other)
            pairs.append(np.array([edges.heads, edges.dependents]))
        if TO_HEAD in self._operator.direction:
            edges = self._edges(other, subject)
            pairs.append(np.array([edges.dependents, edges.heads]))
        tokens, partners = np.hstack(pairs)
        if isinstance(subject, Words):
            return Hits.at(np.unique(tokens)).with_partners(tokens, partners)
        # The words of a phrase may depend on each other, but that relates it to nothing.
        subject = subject.outermost()
        rows = subject.starts.searchsorted(tokens, "right") - 1
        is_outside = (partners < subject.starts[rows]) | (partners >= subject.ends[rows])
        rows = rows[is_outside]
        return subject[np.unique(rows)].with_partners(subject.starts[rows], partners[is_outside])

    def _edges(self, heads: Words | Hits, dependents: Words | Hits) -> Edges:
        """Return the matching edges. It starts from the rarer side, so that few sentences are read."""
        dependencies = self._corpus.dependencies
        if self._size(heads) <= self._size(dependents):
            edges = self._passing(dependencies.dependents_of(self._tokens(heads), with_links=True))
            edges = edges.where(self._holds(dependents, edges.dependents))
        else:
            edges = self._passing(dependencies.heads_of(self._tokens(dependents), with_links=True))
            edges = edges.where(self._holds(heads, edges.heads))
        # A lone star stands for the words that are seen through a link, and not for the link as well.
        if isinstance(heads, Words) and heads.is_any_word:
            edges = edges.where(edges.kinds & FROM_LINK == 0)
        if isinstance(dependents, Words) and dependents.is_any_word:
            edges = edges.where((edges.kinds & TO_LINK == 0) | self._names_link[edges.relations])
        return edges

    def _passing(self, edges: Edges) -> Edges:
        """Return the edges that have the operator's relation and link."""
        store = self._corpus.store
        passes = self._is_wanted[edges.relations]
        if self._is_wanted_label.any():
            is_dependency = edges.relations != self._corpus.dependencies.relations.index(COORDINATED)
            passes |= is_dependency & self._is_wanted_label[read_at(store.layer("relation"), edges.dependents)]
        link = self._operator.link
        if link:
            passes &= (edges.links == NO_TOKEN) == (link == NO_LINK)
        edges = edges.where(passes)
        if link in ("", ANY_LINK, NO_LINK):
            return edges
        return edges.where(forms_of(self._corpus, Term(link, 0, LEMMA))[read_at(store.forms, edges.links)])

    def _size(self, side: Words | Hits) -> int:
        return len(side) if isinstance(side, Hits) else side.estimated_count(self._corpus)

    def _tokens(self, side: Words | Hits) -> np.ndarray:
        if isinstance(side, Words):
            return side.tokens(self._corpus)
        return np.unique(concatenated_ranges(side.starts, side.lengths.astype(np.int64)))

    def _holds(self, side: Words | Hits, tokens: np.ndarray) -> np.ndarray:
        return side.holds(self._corpus, tokens) if isinstance(side, Words) else Hits.at(tokens).inside(side.outermost())
