"""Which written forms one term of a query stands for."""

import re
from collections.abc import Iterator

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.readers.common.beta_code import to_greek
from wordtide.corpus.search.syntax import FORM, LEMMA, Term

_BETA_CODE = re.compile(r"[aeiouhwr][)(/\\=|]|^\*[)(]", re.IGNORECASE)
_EDGES = regex.compile(r"^[^\w*?]+|[^\w*?]+$")


def forms_of(corpus: Corpus, term: Term) -> np.ndarray:
    """Marks the form ids. The first reading of the term that finds anything is taken, the most exact first."""
    for text, exact in _readings(corpus, term.text):
        if (found := _matching(corpus, text, exact, term.field)).any():
            break
    if term.part_of_speech:
        found &= np.array([part == term.part_of_speech for _, _, part in corpus.store.entries])
    return found


def as_greek(typed: str) -> str | None:
    """If it has Beta Code's accents or breathings. A star at its end is still a wildcard."""
    if not typed.isascii() or not _BETA_CODE.search(typed):
        return None
    stem = typed.rstrip("*")
    return to_greek(stem) if stem == typed else f"{to_greek(stem).replace('ς', 'σ')}*"


def _readings(corpus: Corpus, typed: str) -> Iterator[tuple[str, bool]]:
    bare = _EDGES.sub("", typed) or typed
    greek = as_greek(typed.strip(",.;:"))
    for exact in (True, False):
        yield from ((text, exact) for text in dict.fromkeys([typed, greek or bare, bare]))
    if not re.search(r"[*?]", bare):
        if bare.isascii():  # Beta Code without its accents
            yield to_greek(bare), False
        if word := corpus.finder.match(bare):  # a form that only the lemmatiser knows
            yield word, True


def _matching(corpus: Corpus, text: str, exact: bool, field: str) -> np.ndarray:
    index, lexicon, rules = corpus.spellings, corpus.lexicon, corpus.rules
    pattern = re.sub(r"\*+", "*", index.key(text, exact)).replace("σ*", "\0*")
    # Lazy groups that never backtrack keep a query full of stars fast. Before a star, a sigma may be final or not.
    first, *others = (re.sub("[\0ς]$", "[σς]", re.escape(piece).replace(r"\?", ".")) for piece in pattern.split("*"))
    middle = "".join(f"(?>.*?{piece})" for piece in others[:-1])
    line = re.compile(f"\n{first}{middle}{f'.*{others[-1]}' if others else ''}(?=\n)")
    forms, respelled, words = index.matching(line, exact)
    if field == FORM:
        return forms
    if (standard := rules.standard(text)) != text:
        return np.asarray(forms | _matching(corpus, standard, exact, field))
    forms = forms | respelled
    if merged := rules.corrections.get(rules.spell(text)):
        words[[corpus.word_ids[merged]] if merged in corpus.word_ids else []] = True
    as_words = np.append(words, False)[lexicon.word_of_form]  # a stop word, as −1, gets the last
    if field == LEMMA and as_words.any():
        return np.asarray(as_words)
    return np.asarray(forms | as_words | _forms_of_stop_word(corpus, text, forms, field))


def _forms_of_stop_word(corpus: Corpus, text: str, written: np.ndarray, field: str) -> np.ndarray:
    """A lemma that is left out of the word list can still be sought, where the files give their lemmas."""
    found, lemma = np.zeros(len(written), bool), corpus.rules.spell_lemma(text)
    if corpus.store.has("lemma.json") and (field == LEMMA or corpus.rules.is_stop_word(lemma)):
        spell, entries = corpus.rules.spell_lemma, corpus.store.entries
        given = {each for each in {own for _, own, _ in entries} if spell(each) == lemma}
        found[:] = [own in given for _, own, _ in entries]
    return found
