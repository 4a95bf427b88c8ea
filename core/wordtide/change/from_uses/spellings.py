"""Words that are only another way to write another word, or a piece of one."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cached_property

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.words.normalise import alphabetical
from wordtide.models.space import unit_rows

_SAME_LETTERS = str.maketrans({"v": "u", "j": "i", "ß": "ss", "æ": "ae", "œ": "oe"} | dict.fromkeys("-'’ "))
_BEGINNING, _NEAR, _ALIKE, _VERY_ALIKE = 2, 0.8, 0.5, 0.85
_TIMES_COMMONER, _ODDS = 3, 5
_CONFUSED_SHARE = 0.05


class OtherSpellings:
    def __init__(self, corpus: Corpus, table: np.ndarray, counts: np.ndarray) -> None:
        """`table` holds context vectors, and `counts` each period's uses, of the corpus's first word ids."""
        self._corpus, self._words, self._table, self._counts = corpus, corpus.lexicon.words, unit_rows(table), counts

    def whole_word(self, first: int, second: int, times: float) -> str:
        """The word of which these two are the pieces, if it occurs at least as many times as they stand together."""
        corpus = self._corpus
        for joined in (f"{self._words[first]}{hyphen}{self._words[second]}" for hyphen in ("", "-")):
            if joined in corpus.word_ids and corpus.lexicon.counts[corpus.word_ids[joined]] >= times:
                return joined
        return ""

    def other_spelling(self, word: int, later: np.ndarray) -> str:
        """A word that differs only in accents, hyphens, u and v or the like, and is the usual form or takes turns with
        this one; or one that is spelled nearly alike, keeps the same company, and replaces it or is replaced; or one
        that some texts confuse with it, as “fame” with “same”.

        `later` marks the periods after the cut.
        """
        if word in self._confused:
            return self._confused[word]
        if word >= min(len(self._table), len(self._counts)):
            return ""
        key, sides = _plain(self._words[word]), np.array([~later, later], np.float32).T
        others, keys, by_period = self._by_beginning[key[:_BEGINNING]]
        own, counts = self._counts[word] @ sides + 1, by_period @ sides + 1
        before, after = np.log(own / counts).T  # the odds against each of the others
        takes_turns = np.abs(after - before) > np.log(_ODDS)
        same = (keys == key) & (takes_turns | (counts[:, 0] + counts[:, 1] > _TIMES_COMMONER * own.sum()))
        swing = np.minimum(np.maximum(before, after), -np.minimum(before, after))
        for place in np.flatnonzero(same | key.isalpha() & (swing > np.log(_TIMES_COMMONER))).tolist():
            # Words that end differently are mostly derivatives, like “suicide” and “suicidal”.
            least = _ALIKE if keys[place].endswith(key[-1:]) else _VERY_ALIKE
            if not same[place] and self._table[others[place]] @ self._table[word] <= least:
                continue
            other = self._words[others[place]]
            if other.lower() != self._words[word].lower() and SequenceMatcher(None, key, keys[place]).ratio() >= _NEAR:
                return other
        return ""

    @cached_property
    def _confused(self) -> dict[int, str]:
        """The word ids that gain or lose many of their uses by misreading, each with the other spelling."""
        corpus = self._corpus
        misread: Counter[int] = Counter()
        others: dict[int, str] = {}
        for each in corpus.variants.ambiguous:
            for own, other in ((each.spelling, each.standard), (each.standard, each.spelling)):
                if (word := corpus.word_ids.get(corpus.rules.analyse(own)[0])) is not None:
                    misread[word] += each.uses
                    others.setdefault(word, other)
        counts = corpus.lexicon.counts
        return {word: other for word, other in others.items() if misread[word] >= _CONFUSED_SHARE * counts[word]}

    @cached_property
    def _by_beginning(self) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Word ids, their plain spellings and their counts."""
        found: dict[str, dict[int, str]] = defaultdict(dict)
        for number, key in enumerate(map(_plain, self._words[: min(len(self._table), len(self._counts))])):
            found[key[:_BEGINNING]][number] = key
        return {
            start: (np.array(list(keys)), np.array(list(keys.values())), self._counts[list(keys)])
            for start, keys in found.items()
        }


def _plain(word: str) -> str:
    return alphabetical(word).translate(_SAME_LETTERS)
