"""Which written forms one term of a query stands for, and the tokens that have them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import regex

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.readers.common.beta_code import to_greek
from wordtide.corpus.search.form_index import forms_at, iter_tokens_with
from wordtide.corpus.search.syntax import FORM, LEMMA, Term
from wordtide.corpus.store.arrays import factorise
from wordtide.corpus.words.normalise import normalise
from wordtide.corpus.words.spelling_index import Match

_BETA_CODE = re.compile(r"[aeiouhwr][)(/\\=|]|^\*[)(]", re.IGNORECASE)
_EDGES = regex.compile(r"^[^\w*?]+|[^\w*?]+$")


@dataclass(frozen=True, eq=False)
class Words:
    """Single words, as masks. Unlike hits, masks combine without a pass through the text."""

    forms: np.ndarray
    """A mask of form ids."""
    tags: np.ndarray | None = None
    """A mask of the ids of morphological tags, or None for all."""

    @property
    def is_any_word(self) -> bool:
        return self.tags is None and bool(self.forms.all())

    def holds(self, corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
        """Return a mask of the tokens that are among these words."""
        has_form = self.forms[forms_at(corpus.store, tokens)]
        return np.asarray(has_form if self.tags is None else has_form & self.tags[corpus.morphology.tag_ids(tokens)])

    def iter_tokens(self, corpus: Corpus) -> Iterator[np.ndarray]:
        """Yield the tokens of these words, in order and some at a time."""
        for tokens in iter_tokens_with(corpus.store, self.forms):
            yield tokens if self.tags is None else tokens[self.tags[corpus.morphology.tag_ids(tokens)]]

    def tokens(self, corpus: Corpus) -> np.ndarray:
        """Return the tokens of these words, in order."""
        return np.concatenate(list(self.iter_tokens(corpus)))

    def estimated_count(self, corpus: Corpus) -> int:
        """Estimate the number of tokens. Stop words have no count, and pass for the commonest word."""
        counts = corpus.lexicon.counts
        has_word = np.zeros(len(counts) + 1, bool)
        has_word[corpus.lexicon.word_of_form[self.forms]] = True
        return int(np.append(counts, counts[0] + 1)[has_word].sum())


def forms_of(corpus: Corpus, term: Term, any_accents: bool = False) -> np.ndarray:
    """Return a mask of a term's form ids."""
    mask = np.ones(len(corpus.store.entries), bool) if term.text == "*" else _spelled(corpus, term, any_accents)
    if term.part_of_speech:
        ids, part_of_form = _parts_of_forms(corpus)
        mask &= part_of_form == ids.get(term.part_of_speech, -1)
    return mask


def _spelled(corpus: Corpus, term: Term, any_accents: bool) -> np.ndarray:
    """Return a mask of the form ids that are found by the most exact interpretation of a term that finds anything."""
    for text, match in _interpretations(corpus, term.text):
        if (mask := _matching(corpus, text, match, term.field)).any():
            break
    if any_accents and match is Match.EXACT:
        mask = mask | _matching(corpus, text, Match.ANY_ACCENTS, term.field)
    return mask


@cached_per_corpus
def _parts_of_forms(corpus: Corpus) -> tuple[dict[str, int], np.ndarray]:
    return factorise(part for _, _, part in corpus.store.entries)


def as_greek(typed: str) -> str | None:
    """Return Beta Code as Greek, or None if it has no accent or breathing. A final star is still a wildcard."""
    if not typed.isascii() or not _BETA_CODE.search(typed):
        return None
    stem = typed.rstrip("*")
    return to_greek(stem) if stem == typed else f"{to_greek(stem).replace('ς', 'σ')}*"


def _interpretations(corpus: Corpus, typed: str) -> Iterator[tuple[str, Match]]:
    """Yield the ways to read a term, the most exact first."""
    bare = _EDGES.sub("", typed) or typed
    greek = as_greek(typed.strip(",.;:"))
    for match in (Match.EXACT, Match.ROUGH):
        yield from ((text, match) for text in dict.fromkeys([typed, greek or bare, bare]))
    if not re.search(r"[*?]", bare):
        if bare.isascii():  # Beta Code without its accents
            yield to_greek(bare), Match.ROUGH
        if word := corpus.finder.match(bare):  # a form that only the lemmatiser knows
            yield word, Match.EXACT


def _matching(corpus: Corpus, text: str, match: Match, field: str) -> np.ndarray:
    """Return a mask of the form ids that one interpretation of a term finds."""
    index = corpus.spellings
    lexicon = corpus.lexicon
    rules = corpus.rules
    pattern = re.sub(r"\*+", "*", index.key(text, match)).replace("σ*", "\0*")
    # Atomic groups keep a query full of stars from backtracking. Before a star, a sigma may be final or not.
    first, *others = (re.sub("[\0ς]$", "[σς]", re.escape(piece).replace(r"\?", ".")) for piece in pattern.split("*"))
    middle = "".join(f"(?>.*?{piece})" for piece in others[:-1])
    line = re.compile(f"\n{first}{middle}{f'.*{others[-1]}' if others else ''}(?=\n)")
    forms, respelled, words = index.matching(line, match)
    if field == FORM:
        return forms
    if (standard := rules.standard(text)) != text:
        return np.asarray(forms | _matching(corpus, standard, match, field))
    if match is Match.EXACT and (lemma := normalise(text)) != rules.unmarked(text) and lemma in corpus.word_ids:
        return np.asarray(lexicon.word_of_form == corpus.word_ids[lemma])  # typed with its vowel marks
    forms = forms | respelled
    if (merged := rules.corrections.get(rules.spell(text), "")) in corpus.word_ids:
        words[corpus.word_ids[merged]] = True
    forms_of_words = np.append(words, False)[lexicon.word_of_form]  # a stop word, as −1, gets the False
    if field == LEMMA and forms_of_words.any():
        return np.asarray(forms_of_words)
    return np.asarray(forms | forms_of_words | _forms_of_stop_word(corpus, text, field))


def _forms_of_stop_word(corpus: Corpus, text: str, field: str) -> np.ndarray:
    """Return a mask of the forms to which the files give this lemma, which the word list leaves out."""
    lemma = corpus.rules.spell_lemma(text)
    if not corpus.store.has("lemma.json") or not (field == LEMMA or corpus.rules.is_stop_word(lemma)):
        return np.zeros(len(corpus.store.entries), bool)
    ids, lemma_of_form = given_lemmas(corpus)
    return np.asarray(lemma_of_form == ids.get(lemma, -1))


@cached_per_corpus
def given_lemmas(corpus: Corpus) -> tuple[dict[str, int], np.ndarray]:
    """Return an id for each lemma of the files, as the word rules spell it, and that id for each form id."""
    entries = corpus.store.entries
    example_form = {given: form for form, given, _ in entries}
    spelled = {given: corpus.rules.given_lemma(given, form) for given, form in example_form.items()}
    return factorise(corpus.rules.corrected_lemma(form, given) or spelled[given] for form, given, _ in entries)
