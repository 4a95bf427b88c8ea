"""Every form and word of a corpus as lines of one string, which a pattern can search at once."""

import re
from collections.abc import Sequence

import numpy as np

from wordtide.corpus.normalise import alphabetical, lower, search_key
from wordtide.corpus.word_rules import WordRules


class Spellings:
    def __init__(self, forms: Sequence[str], words: Sequence[str], rules: WordRules) -> None:
        self._lists, self._rules, self._forms = [*forms, *words], rules, len(forms)
        self._texts: dict[bool, tuple[str, np.ndarray]] = {}
        self._text(True)

    def key(self, word: str, exact: bool) -> str:
        """In lower case. If not exact, without accents, and with Greek in Latin letters."""
        word = lower(self._rules.spell(word))
        return word if exact else alphabetical(word) if self._is_latin else search_key(word)

    @property
    def _is_latin(self) -> bool:
        return sum(word.isascii() for word in self._lists[:200]) > min(len(self._lists), 200) / 2

    def matching(self, line: re.Pattern[str], exact: bool) -> tuple[np.ndarray, np.ndarray]:
        """Marks the forms, and the words."""
        text, starts = self._text(exact)
        found = np.zeros(len(starts), bool)
        found[np.searchsorted(starts, [match.start() for match in line.finditer(text)])] = True
        return found[: self._forms], found[self._forms :]

    def _text(self, exact: bool) -> tuple[str, np.ndarray]:
        if exact not in self._texts:
            rough = alphabetical if self._is_latin else search_key
            spelled = {word: "".join(lower(self._rules.spell(word)).split("\n")) for word in set(self._lists)}
            keys = [spelled[word] if exact else rough(spelled[word]) for word in self._lists]
            self._texts[exact] = "\n" + "\n".join(keys) + "\n", np.cumsum([0, *(len(key) + 1 for key in keys[:-1])])
        return self._texts[exact]
