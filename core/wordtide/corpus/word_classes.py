"""Telling names and function words from the rest, by their tags or else by their capitals and the language."""

import numpy as np

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.store.chunks import read_slice
from wordtide.corpus.words.languages import languages

ORDINARY = 0
NAME = 1
FUNCTION_WORD = 2
WORD_CLASS_NAMES = ("", "name", "function word")
CLOSED_CLASSES = ("pronoun", "article", "preposition", "conjunction", "particle")
_COMMONEST_WORDS = 200


@cached_per_corpus
def word_classes(corpus: Corpus) -> np.ndarray:
    """Return for each word id ORDINARY, NAME or FUNCTION_WORD."""
    tags = corpus.parts_of_speech
    is_function_word = np.isin(tags, CLOSED_CLASSES)
    is_function_word[[corpus.word_ids[word] for word in _function_words(corpus) if word in corpus.word_ids]] = True
    is_name = tags == "name"
    if not corpus.rules.capital_nouns:
        is_name |= _mostly_capitalised(corpus)
    return np.select([is_function_word, is_name], [FUNCTION_WORD, NAME], ORDINARY).astype(np.int8)


def _function_words(corpus: Corpus) -> set[str]:
    """Return the list of the corpus's language, or without one, the list that has most of its commonest words."""
    lists = {code: set(map(corpus.rules.spell, each.function_words)) for code, each in languages().items()}
    if corpus.rules.language in lists:
        return lists[corpus.rules.language]
    commonest = set(corpus.lexicon.words[:_COMMONEST_WORDS])
    best = max(lists.values(), key=lambda words: len(words & commonest))
    return best if len(best & commonest) >= _COMMONEST_WORDS / 10 else set()


def _mostly_capitalised(corpus: Corpus) -> np.ndarray:
    """Return a mask of the words that mostly have a capital, where they do not start a sentence."""
    store = corpus.store
    uses = corpus.form_counts.copy()
    for run in corpus.runs(range(len(corpus.documents))):
        forms = read_slice(store.forms, run.start, run.end)
        np.subtract.at(uses, forms[run.sentence_edges(store)[:-1]], 1)
    is_capitalised = np.array([form[:1].isupper() or lemma[:1].isupper() for form, lemma, _ in store.entries])
    size = len(corpus.lexicon.words) + 1
    word_of_form = corpus.lexicon.word_of_form + 1  # stop words come first, as 0
    if uses[is_capitalised].sum() > uses.sum() / 2:  # the text is in capitals, as inscriptions are
        return np.zeros(size - 1, bool)
    capitalised_uses = np.bincount(word_of_form[is_capitalised], uses[is_capitalised], size)
    return np.asarray(2 * capitalised_uses > np.bincount(word_of_form, uses, size))[1:]
