"""The rivals that are set apart, because they tell nothing of an idea: names, numbers and other spellings."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.explanation import artefacts
from wordtide.change.from_uses.explanation.spellings import folded
from wordtide.corpus import word_classes as classes
from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.words.languages import languages

NUMBER = "number"
KIND_LABELS = artefacts.ARTEFACT_LABELS | {NUMBER: "Numbers"}
"""The kinds that are set apart, each with what to call all of its words."""
_MAX_LOWER_CASE_SHARE = 0.1
"""A word that is more often in lower case is no mere name, like “State”."""
_DIGITS_OR_ROMAN = re.compile(r"\d.*|(?=..)M{0,4}(C[MD]|D?C{0,4})(X[CL]|L?X{0,4})(I[XV]|[VU]?I{0,4})")
_OLD_SPELLINGS = {"ae": "e", "oe": "e", "y": "i", "k": "c", "ph": "f", "f": "s"}
"""Letters that old texts exchange even at the start of a word. The last is the long s, misread."""
_MIN_SHARED_LETTERS = 0.75
_MAX_UNSHARED_LETTERS = 3


class WordKinds(NamedTuple):
    """Masks by word id. Each has one more entry at the end, for a stop word's id of −1."""

    is_name: np.ndarray
    is_number: np.ndarray
    is_function_word: np.ndarray

    def kind_of(self, words: np.ndarray) -> str:
        """Return the kind of an expression that has these word ids, or nothing if it is not set apart."""
        if self.is_name[words].any():
            return artefacts.NAME
        return NUMBER if self.is_number[words].any() and len(words) == 1 else ""


@cached_per_corpus
def word_kinds(corpus: Corpus) -> WordKinds:
    """Return which words are names, numbers and function words, by their tags or else by how they are written."""
    entries = corpus.store.entries
    word_count = len(corpus.lexicon.words)

    def share_of_uses(is_marked_form: list[bool]) -> np.ndarray:
        words = corpus.lexicon.word_of_form + 1  # stop words come first, as 0
        uses = np.bincount(words, corpus.form_counts, word_count + 1)
        return (np.bincount(words, corpus.form_counts * is_marked_form, word_count + 1) / np.maximum(uses, 1))[1:]

    word_class = classes.word_classes(corpus)
    tags = corpus.parts_of_speech
    in_lower_case = share_of_uses([not (form[:1].isupper() or lemma[:1].isupper()) for form, lemma, _ in entries])
    is_name = (word_class == classes.NAME) & ((in_lower_case < _MAX_LOWER_CASE_SHARE) | (tags == "name"))
    is_number = share_of_uses([_DIGITS_OR_ROMAN.fullmatch(form) is not None for form, _, _ in entries]) > 0.5
    is_number |= (tags == "numeral") | _is_number_word(corpus)
    is_function_word = np.append(word_class == classes.FUNCTION_WORD, True)
    return WordKinds(np.append(is_name & ~is_number, False), np.append(is_number, False), is_function_word)


def _is_number_word(corpus: Corpus) -> np.ndarray:
    """Return a mask of the words that consist of number words. Without a language, the list that fits best serves."""
    lists = {code: set(map(corpus.rules.spell, each.number_words)) for code, each in languages().items()}
    numbers = lists.get(corpus.rules.language or "")
    if numbers is None:
        numbers = max(lists.values(), key=lambda words: len(words & corpus.word_ids.keys()))
    return np.array([numbers.issuperset(word.split("-")) for word in corpus.lexicon.words], bool)


def _without_old_spellings(text: str) -> str:
    for old, new in _OLD_SPELLINGS.items():
        text = text.replace(old, new)
    return text


def are_spellings(corpus: Corpus, one: str, other: str) -> bool:
    """Return whether two expressions differ only in accents, hyphens, a letter or two, or by a known misreading."""
    one_words = one.lower().split()
    other_words = other.lower().split()
    first = "".join(word for word in one_words if word not in other_words)
    second = "".join(word for word in other_words if word not in one_words)
    if any({first, second} == {each.spelling, each.standard} for each in corpus.variants.ambiguous):
        return True
    first = folded(first)
    second = folded(second)
    if _without_old_spellings(first) == _without_old_spellings(second):
        return True
    if first[:1] != second[:1]:  # “import” and “export”
        return False
    longer = max(len(first), len(second))
    shared = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    unshared = len(first) + len(second) - 2 * shared
    return unshared <= _MAX_UNSHARED_LETTERS and shared > _MIN_SHARED_LETTERS * longer
