"""From written forms to the words that are studied: case, spelling, lemmas and stop words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise, product

import numpy as np
import regex

from wordtide.corpus.normalise import lower, normalise

LEFT_OUT = -1
"""The word id of a form that is not studied."""

_TIMES_COMMONER = 30
_LINE_BREAK = regex.compile(r"[-‐‑⸗\u00ad¬]\s+")
_BRACKETS_INSIDE = regex.compile(r"(?<=\w)[\[\]⟦⟧⟨⟩]+(?=\w)")


@dataclass(frozen=True)
class WordRules:
    """How a corpus's forms become words. It holds its lists in full, so a later preset cannot change it."""

    language: str | None = None
    lowercase: bool = True
    lemmatise: bool = False
    same_letters: dict[str, str] = field(default_factory=dict)
    stopwords: Sequence[str] = ()
    capital_nouns: bool = False
    """Whether a capital tells a noun from another word, as in German: Macht, macht."""
    lemmas_are_common: bool = False
    """Whether a true lemma is itself a usual form, as in English. In Latin it may never occur."""

    def spell(self, form: str) -> str:
        """The corpus's spelling of a form, or of something that the user typed."""
        word = lower(normalise(form)) if self.lowercase else normalise(form)
        return word.translate(self._letter_table)

    def word(self, form: str) -> str | None:
        """The word that a form counts as, or None for a stop word."""
        spelled = self.spell(form)
        lemma = self._look_up(form, spelled, self.language) if self.lemmatise and self.language and spelled else spelled
        word = self.spell(lemma)
        is_noun = self.capital_nouns and lemma.istitle()  # “Waren” is not “waren”
        is_stop_word = word.lower() in self._stop_set or (spelled.lower() in self._stop_set and not is_noun)
        return None if is_stop_word or not word else word

    def _look_up(self, form: str, spelled: str, language: str) -> str:
        import simplemma  # its dictionaries take a second to load

        if self.capital_nouns and form.istitle():
            return simplemma.lemmatize(normalise(form), lang=language)
        # Starting from the folded spelling, so that all editions' forms of a word find the same lemma.
        known = (each for each in self._spellings(spelled) if simplemma.is_known(each, lang=language))
        return simplemma.lemmatize(next(known, spelled) if self.same_letters else spelled, lang=language)

    def _spellings(self, word: str) -> Iterator[str]:
        """The ways in which a dictionary may write a folded word: uocauit, uocavit, vocauit, vocavit."""
        unfolded = {folded: letter for letter, folded in self.same_letters.items()}
        options = [
            (letter, unfolded[letter]) if letter in unfolded and following in "aeiou" else (letter,)
            for letter, following in pairwise(f"{word} ")
        ]
        return map("".join, islice(product(*options), 32))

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
    word_by_form = [_word_in_corpus(form, rules, spelled) for form in forms]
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


def _word_in_corpus(form: str, rules: WordRules, spelled: Counter[str]) -> str | None:
    form = _mend_line_break(_BRACKETS_INSIDE.sub("", form), spelled)
    word = rules.word(form)
    # The dictionary makes “mixe” of “mixed” and “unite” of “United”. A much-used form knows better.
    if word and rules.lemmas_are_common and spelled[form.lower()] > _TIMES_COMMONER * (spelled[word] + 1):
        return rules.spell(form)
    return word


def _mend_line_break(form: str, spelled: Counter[str]) -> str:
    """Join a word broken at a line's end. The rest of the corpus says whether its hyphen is a real one."""
    parts = _LINE_BREAK.split(form)
    if len(parts) == 1:
        return form
    solid, hyphenated = "".join(parts), "-".join(parts)
    as_solid, as_hyphenated = spelled[solid.lower()], spelled[hyphenated.lower()]
    if as_solid or as_hyphenated:
        return hyphenated if as_hyphenated > as_solid else solid
    within_a_line = len(form.splitlines()) == 1
    return hyphenated if within_a_line or all(spelled[part.lower()] for part in parts) else solid
