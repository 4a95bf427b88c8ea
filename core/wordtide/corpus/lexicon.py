"""From written forms to the words that are studied: case, spelling, lemmas and stop words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import regex

from wordtide.corpus.normalise import lower, normalise

LEFT_OUT = -1
"""The word id of a form that is not studied."""

_LINE_BREAK = regex.compile(r"-?\s+")


@dataclass(frozen=True)
class WordRules:
    """How a corpus's forms become words. It holds its lists in full, so a later preset cannot change it."""

    language: str | None = None
    lowercase: bool = True
    lemmatise: bool = False
    same_letters: dict[str, str] = field(default_factory=dict)
    stopwords: Sequence[str] = ()

    def spell(self, form: str) -> str:
        """The corpus's spelling of a form, or of something that the user typed."""
        word = lower(normalise(form)) if self.lowercase else normalise(form)
        return word.translate(self._letter_table)

    def lemma(self, form: str) -> str:
        if not self.lemmatise or self.language is None:
            return self.spell(form)
        import simplemma  # its dictionaries take a second to load

        return self.spell(simplemma.lemmatize(lower(normalise(form)) or form, lang=self.language))

    def word(self, form: str) -> str | None:
        """The word that a form counts as, or None for a stop word."""
        word = self.lemma(form)
        dropped = not word or word.lower() in self._stop_set or self.spell(form).lower() in self._stop_set
        return None if dropped else word

    @cached_property
    def _letter_table(self) -> dict[int, str]:
        return str.maketrans(self.same_letters)

    @cached_property
    def _stop_set(self) -> frozenset[str]:
        return frozenset(self.spell(word).lower() for word in self.stopwords)


@dataclass(frozen=True)
class Lexicon:
    words: list[str]
    """Most frequent first."""
    counts: np.ndarray
    word_of_form: np.ndarray
    """For each form id, a word id or LEFT_OUT."""


def build_lexicon(forms: Sequence[str], form_counts: Sequence[int], rules: WordRules) -> Lexicon:
    spelled: Counter[str] = Counter()
    for form, count in zip(forms, form_counts, strict=True):
        spelled[form.lower()] += count
    word_by_form = [rules.word(_mend_line_break(form, spelled)) for form in forms]
    totals: Counter[str] = Counter()
    for word, count in zip(word_by_form, form_counts, strict=True):
        if word is not None:
            totals[word] += count
    words = sorted(totals, key=lambda word: (-totals[word], word))
    ids: dict[str | None, int] = {word: index for index, word in enumerate(words)}
    return Lexicon(
        words,
        np.array([totals[word] for word in words], np.int64),
        np.array([ids.get(word, LEFT_OUT) for word in word_by_form], np.int32),
    )


def _mend_line_break(form: str, spelled: Counter[str]) -> str:
    """Join a word broken at a line's end. The rest of the corpus says whether its hyphen is a real one."""
    parts = _LINE_BREAK.split(form)
    if len(parts) == 1:
        return form
    solid, hyphenated = "".join(parts), "-".join(parts)
    as_solid, as_hyphenated = spelled[solid.lower()], spelled[hyphenated.lower()]
    if as_solid or as_hyphenated:
        return hyphenated if as_hyphenated > as_solid else solid
    return hyphenated if all(spelled[part.lower()] for part in parts) else solid
