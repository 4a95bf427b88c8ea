"""A corpus's forms and lemmas in rough spelling, and the ways in which a quotation's word may match them."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

import numpy as np

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.corpus.words.normalise import normalise, sort_key
from wordtide.senses.dictionaries.folding import fold, fold_all

_MIN_STEM_LETTERS = 3
_STEM_SHARE = 0.62
_LATIN_ENCLITICS = ("que", "ne", "ue")


class Pattern(NamedTuple):
    """What a word matches, from the most exact to the least, as keys of a `Vocabulary`."""

    form: int
    """The key of its own spelling, or −1."""
    lemmas: tuple[int, ...]
    stem: range
    """The keys that start as it does."""


class Vocabulary:
    """The distinct rough spellings of a corpus's forms and lemmas. A key is a place in their sorted list."""

    def __init__(self, corpus: Corpus) -> None:
        entries = corpus.store.entries
        self._rules = corpus.rules
        self._word_of_form = corpus.lexicon.word_of_form
        self._has_given_lemmas = corpus.store.has("lemma.json")
        forms = fold_all([form for form, _, _ in entries])
        lemmas = forms
        if self._has_given_lemmas:
            lemmas = fold_all([lemma or form for form, lemma, _ in entries])
        elif self._rules.lemmatise:
            words = fold_all(corpus.lexicon.words)
            pairs = zip(forms, self._word_of_form.tolist(), strict=True)
            lemmas = [form if word == LEFT_OUT else words[word] for form, word in pairs]
        self._spellings = sorted({*forms, *lemmas})
        self.size = len(self._spellings)
        self._keys = dict(zip(self._spellings, range(self.size), strict=True))
        self.form_keys = np.fromiter(map(self._keys.__getitem__, forms), np.int32)
        """For each form id, the key of its spelling."""
        self.lemma_keys = (
            self.form_keys if lemmas is forms else np.fromiter(map(self._keys.__getitem__, lemmas), np.int32)
        )
        self.has_forms = lemmas is not forms
        """Whether the text is known to be as its authors wrote it. If not, it may hold only lemmas."""
        counts = corpus.form_counts
        self.tokens = max(int(counts.sum()), 1)
        self._form_counts = np.bincount(self.form_keys, counts, self.size)
        self._lemma_counts = np.bincount(self.lemma_keys, counts, self.size)
        by_count = np.argsort(counts, kind="stable")
        self._commonest_form = np.full(self.size, -1)
        self._commonest_form[self.lemma_keys[by_count]] = by_count
        self._commonest_form[self.form_keys[by_count]] = by_count
        self.pattern = cache(self._pattern)

    def counts(self, pattern: Pattern) -> tuple[float, float, float]:
        """Return the number of tokens that match a pattern by form, by lemma and by stem."""
        by_form = self._form_counts[pattern.form] if pattern.form >= 0 else 0.0
        by_lemma = sum(self._lemma_counts[key] for key in pattern.lemmas)
        return by_form, by_lemma, self._form_counts[pattern.stem.start : pattern.stem.stop].sum()

    def starting_with(self, stem: str) -> range:
        """Return the keys of the spellings that start so."""
        return range(bisect_left(self._spellings, stem), bisect_left(self._spellings, f"{stem}\U0010ffff"))

    def word_of(self, pattern: Pattern) -> int:
        """Return the id of the corpus's word for a pattern, or LEFT_OUT for a stop word and an unknown one."""
        keys = (pattern.form, *pattern.lemmas) if self.has_forms else (*pattern.lemmas, pattern.form)
        known = [key for key in keys if key >= 0]
        if not known:
            return LEFT_OUT
        key = known[0] if self.has_forms else max(known, key=self._form_counts.__getitem__)
        return int(self._word_of_form[self._commonest_form[key]])

    def _pattern(self, written: str) -> Pattern:
        spelling = fold(written)
        spellings = [spelling]
        if self._rules.language == "la":
            spellings += [spelling.removesuffix(each) for each in _LATIN_ENCLITICS if spelling[2:].endswith(each)]
            spellings = spellings if spelling.endswith("que") or spelling not in self._keys else [spelling]
        known = [self._keys[each] for each in spellings if each in self._keys]
        lemmas = [int(self.lemma_keys[self._commonest_form[key]]) for key in known]
        if not (self._has_given_lemmas and known):
            looked_up = (lemma for each in (written, *spellings[1:]) for lemma in self._look_up(each))
            lemmas += [self._keys[each] for each in looked_up if each in self._keys]
        bare = spellings[1] if spelling.endswith("que") and len(spellings) > 1 else spelling
        stem = bare[: max(_MIN_STEM_LETTERS, round(_STEM_SHARE * len(bare)))]
        with_stem = self.starting_with(stem) if len(bare) > _MIN_STEM_LETTERS else range(0)
        return Pattern(self._keys.get(spelling, -1), tuple(dict.fromkeys(lemmas)), with_stem)

    def _look_up(self, written: str) -> list[str]:
        """Return the lemmatiser's lemma, and that lemma's own: taggers differ on whether a participle is one."""
        if not (language := self._rules.language) or (self._has_given_lemmas and language == "grc"):
            return []
        import simplemma  # its dictionaries take a second to load

        word = normalise(written)
        if language == "la":
            plain = sort_key(word)
            spellings = (plain, plain.replace("j", "i"), plain.capitalize(), fold(word))
            word = next((each for each in spellings if simplemma.is_known(each, lang=language)), plain)
        lemma = simplemma.lemmatize(word, lang=language)
        return fold_all([lemma, simplemma.lemmatize(lemma, lang=language)])


@cached_per_corpus
def vocabulary(corpus: Corpus) -> Vocabulary:
    """Return a corpus's vocabulary in rough spelling."""
    return Vocabulary(corpus)
