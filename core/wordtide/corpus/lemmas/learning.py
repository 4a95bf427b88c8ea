"""Learning from a treebank which lemma each form has."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.words.learnt_lemmas import LemmaTables
from wordtide.corpus.words.lemma_guesser import learn_edits
from wordtide.corpus.words.lexicon import whole_forms


def has_lemmas(corpus: Corpus) -> bool:
    """Return whether a corpus's files gave it lemmas, and it counts them."""
    return corpus.store.has("lemma.json") and corpus.rules.given_lemmas


def learn_lemmas(treebank: Corpus, form_counts: np.ndarray | None = None) -> LemmaTables:
    """Return each form's commonest lemma, after the scholar's corrections. A lemma is also a form of itself.

    `form_counts` restricts the learning to some of the treebank's documents.
    """
    rules = treebank.rules
    entries = treebank.store.entries
    counts = (treebank.form_counts if form_counts is None else form_counts).tolist()
    key_of = cache(rules.treebank_key)
    plain: defaultdict[str, Counter[str]] = defaultdict(Counter)
    capitalised: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, (_, given, _), count in zip(whole_forms(entries, counts), entries, counts, strict=True):
        if count and any(map(str.isalpha, given)) and (lemma := rules.lemma_of_tagged(form, given)):
            (capitalised if form[:1].isupper() else plain)[key_of(form)][lemma] += count
    names = {form: _commonest(uses) for form, uses in capitalised.items()}
    lemmas = names | {form: _commonest(uses) for form, uses in plain.items()}
    headwords = {key_of(lemma): lemma for lemma in sorted(set(lemmas.values()))}
    other_names = {form: lemma for form, lemma in sorted(names.items()) if lemma != lemmas[form]}
    lemmas = dict(sorted((headwords | lemmas).items()))
    return LemmaTables(lemmas, other_names, learn_edits(lemmas))


def _commonest(uses: Counter[str]) -> str:
    """Return the lemma with most uses, and of several the first in the alphabet."""
    return min(uses, key=lambda lemma: (-uses[lemma], lemma))
