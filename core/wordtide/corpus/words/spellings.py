"""Every form and word of a corpus as lines of one string, which a pattern can search at once."""

import re
from collections.abc import Sequence

import numpy as np

from wordtide.corpus.words.normalise import alphabetical, lower, search_key
from wordtide.corpus.words.rules import WordRules


class Spellings:
    def __init__(self, forms: Sequence[str], words: Sequence[str], rules: WordRules) -> None:
        self._letters, self._forms = str.maketrans(rules.same_letters), len(forms)
        common = words[:200]
        self._roughly = alphabetical if 2 * sum(map(str.isascii, common)) > len(common) else search_key
        standards = {number: own for number, form in enumerate(forms) if (own := rules.standard(form)) != form}
        self._variant_forms = np.array(list(standards), np.int64)
        spellings = (*forms, *words, *standards.values())
        exact = {each: self.key(each, True) for each in set(spellings)}
        rough = {each: self._roughly(each) for each in set(exact.values())}
        keys = [exact[each] for each in spellings]
        self._texts = {True: _as_lines(keys), False: _as_lines([rough[key] for key in keys])}

    def key(self, word: str, exact: bool) -> str:
        """In lower case. If not exact, without accents, and with Greek in Latin letters."""
        word = lower(word.replace("\n", " ")).translate(self._letters)
        return word if exact else self._roughly(word)

    def matching(self, line: re.Pattern[str], exact: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Marks the forms as written, the forms whose standard spelling matches, and the words."""
        text, starts = self._texts[exact]
        found = np.zeros(len(starts), bool)
        found[np.searchsorted(starts, [match.start() for match in line.finditer(text)])] = True
        written, words, standards = np.split(found, [self._forms, len(found) - len(self._variant_forms)])
        respelled = np.zeros(self._forms, bool)
        respelled[self._variant_forms] = standards
        return written, respelled, words


def _as_lines(keys: Sequence[str]) -> tuple[str, np.ndarray]:
    """With the place of the line end before each."""
    return "\n" + "\n".join(keys) + "\n", np.cumsum([0, *(len(key) + 1 for key in keys[:-1])])
