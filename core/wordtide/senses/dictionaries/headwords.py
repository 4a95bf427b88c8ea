"""Matching a dictionary's headwords with a corpus's words."""

import re
from collections.abc import Sequence

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.words.normalise import normalise, sort_key
from wordtide.senses.dictionaries.folding import fold, fold_all

_NUMBERED = re.compile(r"(.+?)(?:#|(?<![\x00-\x7f]))(\d\d?)")


def _split_number(word: str) -> tuple[str, int]:
    match = _NUMBERED.fullmatch(word)
    return (match[1], int(match[2])) if match else (word, 0)


def corpus_word(corpus: Corpus, headword: str, homograph: int = 0) -> str | None:
    """Return the corpus's word for a headword, by its word rules, or None if it does not occur."""
    spellings = [headword]
    if corpus.rules.language == "la":  # marks of length
        spellings.append(sort_key(headword))
    for spelling in spellings:
        lemma = corpus.rules.spell_lemma(spelling)
        numbered = (f"{lemma}#{homograph or 1}", f"{lemma}{homograph}") if homograph else ()
        if word := next((each for each in numbered if each in corpus.word_ids), None) or corpus.finder.match(spelling):
            return word
    return None


class HeadwordIndex:
    """A dictionary's headwords, by their rough spelling."""

    def __init__(self, headwords: Sequence[str], homographs: Sequence[int]) -> None:
        self._headwords = headwords
        self._homographs = homographs
        self._rows: dict[str, list[int]] = {}
        for row, spelling in enumerate(fold_all(headwords)):
            self._rows.setdefault(spelling, []).append(row)

    def rows_for(self, word: str, corpus: Corpus) -> list[int]:
        """Return the entries for a corpus's word, the likeliest first.

        All homographs are returned, since a tagger's numbers need not be the dictionary's. A headword that differs
        only in its accents or its prefix's spelling is taken if there is no other, and if it is not itself a word.
        """
        bare, number = _split_number(word)
        rules = corpus.rules
        merged = [old for table in (rules.corrections, rules.variants) for old, new in table.items() if new == bare]
        candidates = sorted({row for each in (bare, *merged) for row in self._rows.get(fold(each), ())})
        words = {row: corpus_word(corpus, self._headwords[row], self._homographs[row]) for row in candidates}
        rows = [
            row
            for row, match in words.items()
            if bare in (_split_number(match or "")[0], rules.spell_lemma(self._headwords[row]))
        ]
        rows = rows or [row for row, match in words.items() if match is None]

        def unlikeliness(row: int) -> tuple[bool, bool]:
            is_other_case = normalise(self._headwords[row])[:1].isupper() != bare[:1].isupper()
            return is_other_case, (self._homographs[row] or 1) != (number or 1)

        return sorted(rows, key=unlikeliness)
