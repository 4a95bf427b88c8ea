"""A use's grammar as indicators: its inflection, its role, and the kinds of dependent that it has."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.grammar.bridging import NO_TOKEN, Edges
from wordtide.corpus.grammar.feature_names import value_name
from wordtide.corpus.grammar.relation_names import relation_name
from wordtide.corpus.search.grammar_syntax import feature_condition, relation_operator
from wordtide.corpus.search.terms import given_lemmas
from wordtide.corpus.store.chunks import read_at
from wordtide.wording import with_article

# Gender and person, and a participle's case and number, follow from what is spoken of, and so from the topic.
_VERBAL_FEATURES = ("Voice", "Tense", "Aspect", "Mood", "VerbForm")
_NOMINAL_FEATURES = ("Case", "Number", "Degree", "Definite")
CONSTRUCTIONS = "constructions"
FEATURE_SETS = {
    "all": (*_VERBAL_FEATURES, *_NOMINAL_FEATURES, CONSTRUCTIONS),
    "voice": ("Voice",),
    "tense": ("Tense", "Aspect"),
    "mood": ("Mood", "VerbForm"),
    "case": ("Case",),
    "number": ("Number",),
    CONSTRUCTIONS: (CONSTRUCTIONS,),
}
"""What can be compared, with the features that each takes."""
_ROLES = (
    *("subject", "object", "indirect object", "oblique", "agent", "predicate nominal", "object complement"),
    *("open complement", "complement clause", "attribute", "adjective modifier", "noun modifier", "adverbial"),
    *("predicative adjunct", "apposition"),
)
_NOMINALS = ("noun", "name", "adjective", "pronoun", "article", "numeral")
_OBJECT_ROLES = ("object", "oblique")
_MAX_LINKS = 20
_MAX_VALUES_OF_A_FEATURE = 16
_LINK_SAMPLE_TOKENS = 50_000


class Indicator(NamedTuple):
    """Something that a use's grammar has or lacks."""

    name: str
    """Such as “middle” or “with a genitive object”."""
    condition: str
    """What follows a word in the query that finds these uses."""
    key: str
    """Where a word's grammar shows it: at a feature such as “Voice”, or at a block such as “>obj[Case]”."""

    @property
    def is_inflection(self) -> bool:
        return self.condition.startswith("[")


def words_with_grammar(corpus: Corpus, feature_set: str = "all") -> np.ndarray:
    """Return a mask of the word ids of which the annotation can tell anything in one of the FEATURE_SETS.

    Phrases are left out, since the files give features and heads only to their single words.
    """
    wanted = set(FEATURE_SETS[feature_set])
    features = wanted.intersection(corpus.morphology.features)
    has_roles = any(relation_name(each) in _ROLES for each in corpus.dependencies.relations)
    mask = np.full(len(corpus.lexicon.words), CONSTRUCTIONS in wanted and has_roles)
    if features.intersection(_VERBAL_FEATURES):
        mask |= corpus.parts_of_speech == "verb"
    if features.intersection(_NOMINAL_FEATURES):
        mask |= np.isin(corpus.parts_of_speech, _NOMINALS)
    return np.asarray(mask & [" " not in word for word in corpus.lexicon.words])


class GrammarEncoder:
    """The indicators that a corpus's annotation allows, and their values for any tokens."""

    def __init__(self, corpus: Corpus, feature_set: str = "all") -> None:
        """`feature_set` is one of the FEATURE_SETS."""
        self._corpus = corpus
        self.indicators: list[Indicator] = []
        self._is_verb = np.array([part == "verb" for _, _, part in corpus.store.entries])
        wanted = FEATURE_SETS[feature_set]
        self._value_columns = {each: self._add_values(each) for each in wanted if each in corpus.morphology.features}
        self._first_construction = len(self.indicators)
        self._reads_trees = CONSTRUCTIONS in wanted and bool(corpus.dependencies)
        if self._reads_trees:
            self._add_roles()
            self._add_links()

    def encode(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return two masks of tokens × indicators: those that hold, and those of which the annotation can tell.

        It cannot tell a value of a feature that the token lacks, nor the construction of a token without a tree.
        """
        corpus = self._corpus
        distinct, rows = np.unique(tokens, return_inverse=True)
        # The last column takes what has no indicator.
        holds = np.zeros((len(distinct), len(self.indicators) + 1), bool)
        is_known = np.zeros_like(holds)
        is_verb = self._is_verb[read_at(corpus.store.forms, distinct)]
        for feature, columns in self._value_columns.items():
            values = corpus.morphology.values(feature, distinct)
            has_it = np.flatnonzero((values >= 0) & (is_verb == (feature in _VERBAL_FEATURES)))
            holds[has_it, columns[values[has_it]]] = True
            is_known[np.ix_(has_it, columns)] = True
        if self._reads_trees:
            is_known[read_at(corpus.store.layer("relation"), distinct) > 0, self._first_construction :] = True
            self._mark_constructions(distinct, holds)
        return (holds & is_known)[rows, :-1], is_known[rows, :-1]

    def _add(self, name: str, condition: str, key: str) -> int:
        self.indicators.append(Indicator(name, condition, key))
        return len(self.indicators) - 1

    def _add_values(self, feature: str) -> np.ndarray:
        """Add an indicator for each value, and return their columns. Of very many, the ambiguous ones get none."""
        values = self._corpus.morphology.features[feature]
        columns = np.full(len(values), -1)
        for number, value in enumerate(values):
            if "," not in value or len(values) <= _MAX_VALUES_OF_A_FEATURE:
                columns[number] = self._add(
                    value_name(feature, value), feature_condition(feature, value, exact=True), feature
                )
        return columns

    def _add_roles(self) -> None:
        """Add indicators for being in each role, for having a dependent in it, and for the case of an object."""
        corpus = self._corpus
        relations = corpus.dependencies.relations
        cases = corpus.morphology.features.get("Case", [])
        self._role_columns = np.full((2, len(relations)), -1)
        self._object_columns = np.full((len(relations), len(cases) + 1), -1)
        for role in _ROLES:
            names = [each for each in corpus.dependencies.relation_counts if relation_name(each) == role]
            if not names:
                continue
            ids = [relations.index(each) for each in names]
            for side, (sign, name) in enumerate([("<", f"as {role}"), (">", f"with {with_article(role)}")]):
                self._role_columns[side, ids] = self._add(name, f" {relation_operator(sign, names)} *", sign)
            for number, case in enumerate(cases if role in _OBJECT_ROLES else []):
                if "," not in case:
                    condition = f" {relation_operator('>', names, '-')} *{feature_condition('Case', case, exact=True)}"
                    name = f"with {with_article(value_name('Case', case))} {role}"
                    self._object_columns[ids, number] = self._add(
                        name, condition, f">{names[0]}{'[Case]' if role == 'object' else ''}"
                    )

    def _add_links(self) -> None:
        """Add indicators for following each common preposition or subordinator, and for governing a phrase with it."""
        store = self._corpus.store
        tokens = np.unique(np.linspace(0, len(store.forms) - 1, _LINK_SAMPLE_TOKENS).astype(np.int64))
        links = self._corpus.dependencies.heads_of(tokens).links
        lemma_ids, lemma_of_form = given_lemmas(self._corpus)
        lemmas = {number: lemma for lemma, number in lemma_ids.items()}
        link_lemmas = lemma_of_form[read_at(store.forms, np.sort(links[links != NO_TOKEN]))]
        counts = Counter(lemmas[each] for each in link_lemmas.tolist())
        counts.pop("", 0)
        self._link_columns = np.full((2, len(lemma_of_form)), -1)
        for lemma, _ in counts.most_common(_MAX_LINKS):
            forms = lemma_of_form == lemma_ids[lemma]
            is_preposition = any(store.entries[form][2] == "preposition" for form in np.flatnonzero(forms).tolist())
            for side, (sign, name) in enumerate([("<", f"after {lemma}"), (">", f"governing {lemma}")]):
                key = f"{sign}preposition" if is_preposition else sign
                self._link_columns[side, forms] = self._add(name, f" {relation_operator(sign, [], lemma)} *", key)

    def _mark_constructions(self, tokens: np.ndarray, holds: np.ndarray) -> None:
        corpus = self._corpus
        downward, upward = corpus.dependencies.edges_at(tokens)
        for side, (edges, own) in enumerate([(upward, upward.dependents), (downward, downward.heads)]):
            rows = tokens.searchsorted(own)
            holds[rows, self._role_columns[side, edges.relations]] = True
            is_linked = edges.links != NO_TOKEN
            link_forms = read_at(corpus.store.forms, edges.links[is_linked])
            holds[rows[is_linked], self._link_columns[side, link_forms]] = True
        if "Case" in corpus.morphology.features:
            self._mark_objects(tokens, downward.where(downward.links == NO_TOKEN), holds)

    def _mark_objects(self, tokens: np.ndarray, edges: Edges, holds: np.ndarray) -> None:
        cases = self._corpus.morphology.values("Case", edges.dependents)
        holds[tokens.searchsorted(edges.heads), self._object_columns[edges.relations, cases]] = True
