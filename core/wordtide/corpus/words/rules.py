"""How a corpus's forms become the words that are studied: case, spelling, lemmas, corrections and stop words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain, islice, pairwise, product
from typing import Any

import regex

from wordtide.corpus.store.corrected_uses import CorrectedLemma
from wordtide.corpus.words.diacritics import without_optional_marks
from wordtide.corpus.words.learnt_lemmas import LearntLemmas
from wordtide.corpus.words.lemmas import NON_JOINER, first_alternative, mended_lemma, name_lemma, with_non_joiners
from wordtide.corpus.words.normalise import lower, normalise

# “dico#2” in any language, and “λέγω3” in Greek. In “mp3” the digit is part of the word.
_HOMOGRAPH = regex.compile(r"(?<=\S)#(\d\d?)$|(?<=\p{Greek}[\p{M}’]*)(\d\d?)$")
_GREEK = regex.compile(r"\p{Greek}")


@dataclass(frozen=True)
class WordRules:
    """The rules that turn a form into a word. By default, forms are only normalised and put in lower case.

    The rules hold their word lists in full, so a change to a language's preset does not alter a stored corpus.
    """

    language: str | None = None
    lowercase: bool = True
    """Whether forms are put in lower case. It is off for texts that are already split into lemmas."""
    lemmatise: bool = False
    same_letters: dict[str, str] = field(default_factory=dict)
    """Letters that are folded into others, as v is into u in Latin."""
    stopwords: Sequence[str] = ()
    capital_nouns: bool = False
    """Whether a capital tells a noun from another word, as in German: Macht, macht."""
    lemmas_are_common: bool = False
    """Whether a true lemma is itself a usual form, as in English. In Latin it may never occur."""
    own_stopwords: Sequence[str] = ()
    """The user's part of `stopwords`."""
    given_lemmas: bool = True
    """Whether the lemmas that the files give are counted, in the place of the forms."""
    homographs: str = "auto"
    parts_of_speech: Sequence[str] = ()
    """The parts of speech to keep; all if empty."""
    corrections: dict[str, str] = field(default_factory=dict)
    phrases: Sequence[str] = ()
    clitics: Sequence[str] = ()
    """Function words that are written onto another: l' before it, or 's and -il after it."""
    left_out_lines: Sequence[str] = ()
    """Lines of the text whose words are not counted, such as running heads."""
    merge_spellings: bool = False
    """Whether the variants that the corpus shows are merged."""
    kept_apart: Sequence[str] = ()
    """Spellings or words that the user does not want merged."""
    variants: dict[str, str] = field(default_factory=dict)
    """Each merged spelling with its standard, in lower case. They follow from the texts and the other rules."""
    reprints_once: bool = False
    """Whether only the earliest copy of a reprint is counted."""
    fold_marks: bool = False
    """Whether optional marks, such as Hebrew vowels, are dropped."""
    dotless_i: bool = False
    """Whether I is the capital of ı, as in Turkish. It follows from the language, or else from the texts."""
    mend_lemmas: bool = False
    """Whether names are looked up with their capital, and faulty lemmas mended."""
    derive_function_words: bool = False
    """Whether the function words among `stopwords` are derived from the texts, because the language has no list."""
    kept_words: Sequence[str] = ()
    """Words that the user does not want among the derived function words."""
    form_lemmas: dict[str, str] = field(default_factory=dict)
    """The lemmas that the user gave to forms. They prevail over those of files, treebanks and dictionaries."""
    learnt_lemmas: LearntLemmas | None = None
    """A treebank's lemmas, which prevail over the dictionary's."""

    def as_json(self) -> dict[str, Any]:
        """Return the rules as they are stored. Learnt lemmas are only named, since they have a file of their own."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return values | {"learnt_lemmas": self.treebank}

    @property
    def treebank(self) -> dict[str, str] | None:
        """The name and hash of the treebank that lemmas were learnt from, as recipes have them."""
        learnt = self.learnt_lemmas
        return {"name": learnt.treebank, "hash": learnt.treebank_hash} if learnt else None

    def with_lemmas_of(self, other: "WordRules") -> "WordRules":
        """Return these rules with the corrected forms and the learnt lemmas of others."""
        return replace(self, form_lemmas=other.form_lemmas, learnt_lemmas=other.learnt_lemmas)

    @property
    def can_use_treebank(self) -> bool:
        """Whether untagged forms are to be lemmatised. A language without a dictionary may still have a treebank."""
        return self.lemmatise or (self.language is None and self.given_lemmas and self.lowercase)

    @property
    def looks_up_lemmas(self) -> bool:
        """Whether untagged forms are looked up, in a dictionary or among learnt lemmas."""
        return self.lemmatise or (self.learnt_lemmas is not None and self.can_use_treebank)

    @property
    def derived_words(self) -> list[str]:
        """The stop words that were derived from the texts."""
        return sorted(set(self.stopwords).difference(self.own_stopwords)) if self.derive_function_words else []

    def spell(self, form: str) -> str:
        """Return the corpus's spelling of a form, or of something that the user typed."""
        word = form if form.isascii() else self.unmarked(form)
        word = self.lower(word) if self.lowercase else word
        return word.translate(self._letter_table) if self.same_letters else word

    def unmarked(self, form: str) -> str:
        """Return the form normalised, and without the marks that these rules drop."""
        if form.isascii() or not self.fold_marks:
            return normalise(form)
        return without_optional_marks(normalise(form), self.language)

    def lower(self, word: str) -> str:
        """Return the word in lower case, as the corpus's language has it."""
        if self.dotless_i:
            word = word.replace("I", "ı")
        if word.isascii():
            return word.lower()
        return lower(word).replace("i\u0307", "i") if self.fold_marks else lower(word)  # İ would keep its dot

    def spelling_key(self, form: str) -> str:
        """Return the form as a key of `variants`: in lower case, and without clitics if lemmatising."""
        has_clitic = self.lemmatise and not form.isalpha() and any(map(form.lower().__contains__, self.clitics))
        if form.isascii() and not (self.same_letters or self.dotless_i or has_clitic):
            return form.lower()  # a fast path for most forms
        spelled = self.spell(self.without_clitics(form) if self.lemmatise else form)
        return spelled if self.lowercase else self.lower(spelled)

    def standard(self, form: str) -> str:
        """Return the form in its standard spelling, with any capital that it had."""
        if not self.variants:
            return form
        key = self.spelling_key(form)
        if (standard := self.variants.get(key)) is None:
            return form
        if self.lemmatise and not form.isalpha():
            standard = self.lower(self.spell(form)).replace(key, standard, 1)  # with its clitics
        if not form[:1].isupper():
            return standard
        capitalised = standard.upper() if form.isupper() else standard[:1].upper() + standard[1:]
        return capitalised if self.lower(capitalised) == standard else standard  # ῳ and ß have no single capital

    def spell_lemma(self, lemma: str) -> str:
        """Return the corpus's spelling of a lemma. It keeps its case, and homograph 1 loses its number."""
        word = normalise(lemma.strip()).translate(self._letter_table)
        if not word[-1:].isdigit() or not (match := _HOMOGRAPH.search(word)):
            return word
        stem = word[: match.start()]
        number = match[1] or match[2]
        if self.homographs != "keep" or number == "1":
            return stem
        return stem + number if _GREEK.search(stem) else f"{stem}#{number}"

    def given_lemma(self, lemma: str, form: str) -> str:
        """Return the spelling of the lemma that a file gives to a form."""
        return self.spell_lemma(first_alternative(lemma, form) if self.mend_lemmas and "|" in lemma else lemma)

    def analyse(self, form: str, lemma: str = "", part_of_speech: str = "", as_name: bool = False) -> tuple[str, bool]:
        """Return a token's word, and whether that is studied. `as_name` prefers the dictionary's names."""
        if corrected := self.corrected_lemma(form, lemma):
            word, is_stop_word = corrected.translate(self._letter_table), False
        elif lemma:
            given = self.given_lemma(lemma, form)
            word = given if self.given_lemmas else self.spell(self.standard(form))
            is_stop_word = self.is_stop_word(given)
        elif learnt := self._learnt_lemma(form, as_name) or self._guessed_lemma(form, as_name):
            word, is_stop_word = self.spell_lemma(learnt), self.is_stop_word(self.spell(form))
        else:
            word, is_stop_word = self._from_form(self.standard(form), as_name)
        word = self.corrections.get(word, word)
        is_kept_part = not self.parts_of_speech or not part_of_speech or part_of_speech in self.parts_of_speech
        return word, bool(word) and is_kept_part and not is_stop_word and not self.is_stop_word(word)

    def lemma_of_tagged(self, form: str, lemma: str) -> str:
        """Return the lemma that a file gives to a form, after any corrections."""
        word = self.corrected_lemma(form, lemma) or self.given_lemma(lemma, form)
        return self.corrections.get(word, word)

    def has_listed_lemma(self, form: str) -> bool:
        """Whether the user or a treebank has given the form a lemma."""
        return bool(self.corrected_lemma(form) or self._learnt_lemma(form))

    def treebank_key(self, form: str) -> str:
        """Return the form as a key of learnt lemmas: in lower case, with letters folded, and without optional marks."""
        key = self.lower(form if form.isascii() else without_optional_marks(normalise(form), self.language))
        return key.translate(self._letter_table) if self.same_letters else key

    def corrected_lemma(self, form: str, lemma: str = "") -> str | None:
        """Return the lemma that the user gave to this use, to its form, or to the form's standard spelling."""
        if isinstance(lemma, CorrectedLemma) and self.given_lemmas:
            return lemma
        if not (self.form_lemmas and self.given_lemmas):
            return None
        key = self.spelling_key(form)
        return self._form_lemmas.get(key) or (None if lemma else self._form_lemmas.get(self.variants.get(key, key)))

    def _learnt_lemma(self, form: str, as_name: bool = False) -> str | None:
        if self.learnt_lemmas is None or not self.can_use_treebank:
            return None
        keys = map(self.treebank_key, dict.fromkeys([form, self.without_clitics(self.standard(form))]))
        return self.learnt_lemmas.lemma(chain.from_iterable(map(self._spellings, keys)), as_name)

    def _guessed_lemma(self, form: str, as_name: bool) -> str | None:
        """Return the lemma that a treebank's other forms suggest, for a form that the dictionary does not know."""
        if self.learnt_lemmas is None or not self.can_use_treebank:
            return None
        bare = self.without_clitics(self.standard(form))
        if self.spell(bare) in self.corrections or (self.lemmatise and self.is_in_dictionary(bare)):
            return None
        return self.learnt_lemmas.guesser.guess(self.treebank_key(bare), as_name)

    def word(self, form: str, as_name: bool = False) -> str | None:
        """Return the word that a form counts as, or None for a stop word."""
        word, studied = self.analyse(form, as_name=as_name)
        return word if studied else None

    def is_stop_word(self, word: str) -> bool:
        """Whether the word is left out. So are the homographs of function words, such as quis#2."""
        word = self.lower(word) if self.dotless_i else word.lower()
        return word in self._stop_set or (word[-1:].isdigit() and _HOMOGRAPH.sub("", word) in self._function_words)

    def without_clitics(self, form: str) -> str:
        """Return the form without any clitics, as “people” for “people's”."""
        bare = form if form.isalpha() or not self.clitics else self._clitics.sub("", normalise(form))
        return bare if any(map(str.isalpha, bare)) else form  # the 1960's

    def is_in_dictionary(self, form: str) -> bool:
        """Whether the lemmatiser knows the form in any of its spellings."""
        import simplemma

        written = with_non_joiners(form) if self.mend_lemmas else normalise(form)
        language = str(self.language)
        if written and simplemma.is_known(written, lang=language):
            return True
        others = (each for each in self._spellings(self.spell(form)) if each and each != written)
        return any(simplemma.is_known(each, lang=language) for each in others)

    def _from_form(self, form: str, as_name: bool) -> tuple[str, bool]:
        """Return the word of a form that has no given lemma, and whether the form itself is a stop word."""
        spelled = self.spell(form)
        if not self.lowercase and self.homographs != "auto":
            spelled = self.spell_lemma(self.unmarked(form))
        if not (self.lemmatise and self.language and spelled):
            return spelled, False
        if (bare := self.without_clitics(form)) != form and not self.is_stop_word(spelled):
            form = bare
            spelled = self.spell(bare)
        may_be_name = as_name and self.mend_lemmas and not self.capital_nouns
        name = name_lemma(map(self._capitalised, self._spellings(spelled)), self.language) if may_be_name else None
        lemma = name or self._look_up(form, spelled, self.language)
        is_noun = self.capital_nouns and lemma.istitle()  # “Waren” is not “waren”
        return self._as_headword(lemma, as_name), self.is_stop_word(spelled) and not is_noun

    def _as_headword(self, lemma: str, as_name: bool) -> str:
        """Return the dictionary's lemma as any treebank has it, so that a word is not divided between the two."""
        if self.learnt_lemmas is None:
            return self.spell(lemma)
        return self.spell_lemma(self._learnt_lemma(lemma, as_name) or (lemma if as_name else self.lower(lemma)))

    def _capitalised(self, word: str) -> str:
        return f"İ{word[1:]}" if self.dotless_i and word.startswith("i") else word.capitalize()

    def _look_up(self, form: str, spelled: str, language: str) -> str:
        import simplemma  # its dictionaries take a second to load

        if self.capital_nouns and form.istitle():
            return simplemma.lemmatize(normalise(form), lang=language)
        if self.same_letters:
            # Starting from the folded spelling, so that all editions' forms of a word find the same lemma.
            candidates = self._spellings(spelled)
        elif self.mend_lemmas and not form.isascii():
            candidates = self._marked_spellings(form, spelled)
        else:
            candidates = iter(())
        entry = next((each for each in candidates if simplemma.is_known(each, lang=language)), spelled)
        return mended_lemma(entry, language) if self.mend_lemmas else simplemma.lemmatize(entry, lang=language)

    def _marked_spellings(self, form: str, spelled: str) -> Iterator[str]:
        """Yield the ways a dictionary may write a word that has lost marks: with ё, or a Persian non-joiner."""
        written = NON_JOINER.join(map(self.lower, with_non_joiners(form).split(NON_JOINER)))
        if written != spelled:
            yield written
            yield NON_JOINER.join(map(self.spell, written.split(NON_JOINER)))
        if self.language == "fa":
            yield spelled
            yield from (spelled[:place] + NON_JOINER + spelled[place:] for place in range(2, len(spelled)))

    def _spellings(self, word: str) -> Iterator[str]:
        """Yield the ways in which a dictionary may write a folded word: uocauit, uocavit, vocauit, vocavit."""
        if not self.same_letters:
            return iter([word])
        unfolded = {folded: letter for letter, folded in self.same_letters.items()}
        options = [
            (letter, unfolded[letter]) if letter in unfolded and following in "aeiou" else (letter,)
            for letter, following in pairwise(f"{word} ")
        ]
        return map("".join, islice(product(*options), 32))

    @cached_property
    def _clitics(self) -> regex.Pattern:
        before = "|".join(regex.escape(each) for each in self.clitics if each.endswith("'")) or "(?!)"
        after = "|".join(regex.escape(each) for each in self.clitics if not each.endswith("'")) or "(?!)"
        return regex.compile(rf"^(?:{before})+|(?:{after})+$", regex.IGNORECASE)

    @cached_property
    def _form_lemmas(self) -> dict[str, str]:
        """`form_lemmas` in these rules' spelling, which may have changed since they were typed."""
        return {self.spelling_key(form): lemma for form, lemma in self.form_lemmas.items()}

    @cached_property
    def _letter_table(self) -> dict[int, str]:
        return str.maketrans(self.same_letters)

    @cached_property
    def _function_words(self) -> frozenset[str]:
        return frozenset(self.spell(each).lower() for each in set(self.stopwords).difference(self.own_stopwords))

    @cached_property
    def _stop_set(self) -> frozenset[str]:
        keeps_homograph_numbers = not self.lowercase and self.homographs == "auto"
        as_lemmas = () if keeps_homograph_numbers else map(self.spell_lemma, self.stopwords)
        return frozenset(each.lower() for each in chain(map(self.spell, self.stopwords), as_lemmas))
