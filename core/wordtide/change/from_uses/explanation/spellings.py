"""Words that are only another way to write another word, or a piece of one."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.words.normalise import sort_key
from wordtide.linalg.rows import unit_rows

_SAME_LETTERS = str.maketrans({"v": "u", "j": "i", "ß": "ss", "æ": "ae", "œ": "oe"} | dict.fromkeys("-'’ "))
_PREFIX_LETTERS = 2
_TIMES_COMMONER = 3
_MIN_ODDS_RATIO = 5


class OtherSpellings:
    """Finds the word of which another is a variant spelling, or a piece."""

    def __init__(self, corpus: Corpus, table: np.ndarray, counts: np.ndarray) -> None:
        """`table` holds context vectors, and `counts` each period's uses, of the corpus's first word ids."""
        self._corpus = corpus
        self._words = corpus.lexicon.words
        self._table = unit_rows(table)
        self._counts = counts

    def whole_word(self, first: int, second: int, min_uses: float) -> str:
        """Return the word of which these two are the pieces, if it has `min_uses`; else an empty string."""
        corpus = self._corpus
        for joined in (f"{self._words[first]}{hyphen}{self._words[second]}" for hyphen in ("", "-")):
            if joined in corpus.word_ids and corpus.lexicon.counts[corpus.word_ids[joined]] >= min_uses:
                return joined
        return ""

    def other_spelling(self, word: int, later: np.ndarray) -> str:
        """Return another spelling of a word, or nothing. `later` marks the periods after its change point.

        That is a word which:
        - some texts confuse with this one, as “fame” with “same”;
        - differs only in accents, hyphens, u and v or the like, and is the usual form or takes turns with this one; or
        - is spelled nearly alike, has the same contexts, and replaces this one or is replaced by it.
        """
        if word in self._confused:
            return self._confused[word]
        if word >= min(len(self._table), len(self._counts)):
            return ""
        key = folded(self._words[word])
        sides = np.array([~later, later], np.float32).T
        others, keys, by_period = self._by_prefix[key[:_PREFIX_LETTERS]]
        word_counts = self._counts[word] @ sides + 1
        other_counts = by_period @ sides + 1
        before, after = np.log(word_counts / other_counts).T  # the log odds against each of the others
        takes_turns = np.abs(after - before) > np.log(_MIN_ODDS_RATIO)
        is_commoner = other_counts[:, 0] + other_counts[:, 1] > _TIMES_COMMONER * word_counts.sum()
        is_same_when_folded = (keys == key) & (takes_turns | is_commoner)
        reversal = np.minimum(np.maximum(before, after), -np.minimum(before, after))  # > 0 if the odds change sign
        replaces = key.isalpha() & (reversal > np.log(_TIMES_COMMONER))
        for place in np.flatnonzero(is_same_when_folded | replaces).tolist():
            # Words that end differently are mostly derivatives, like “suicide” and “suicidal”.
            min_cosine = 0.5 if keys[place].endswith(key[-1:]) else 0.85
            if not is_same_when_folded[place] and self._table[others[place]] @ self._table[word] <= min_cosine:
                continue
            other = self._words[others[place]]
            is_alike = SequenceMatcher(None, key, keys[place]).ratio() >= 0.8
            if is_alike and other.lower() != self._words[word].lower():
                return other
        return ""

    @cached_property
    def _confused(self) -> dict[int, str]:
        """The word ids that gain or lose many of their uses by misreading, each with the other spelling."""
        corpus = self._corpus
        misread: Counter[int] = Counter()
        others: dict[int, str] = {}
        for each in corpus.variants.ambiguous:
            for spelling, other in ((each.spelling, each.standard), (each.standard, each.spelling)):
                if (word := corpus.word_ids.get(corpus.rules.analyse(spelling)[0])) is not None:
                    misread[word] += each.uses
                    others.setdefault(word, other)
        counts = corpus.lexicon.counts
        return {word: other for word, other in others.items() if misread[word] >= 0.05 * counts[word]}

    @cached_property
    def _by_prefix(self) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each prefix, the ids, the folded spellings and the counts of the words that have it."""
        by_prefix: dict[str, dict[int, str]] = defaultdict(dict)
        for number, key in enumerate(map(folded, self._words[: min(len(self._table), len(self._counts))])):
            by_prefix[key[:_PREFIX_LETTERS]][number] = key
        return {
            prefix: (np.array(list(keys)), np.array(list(keys.values())), self._counts[list(keys)])
            for prefix, keys in by_prefix.items()
        }


def folded(word: str) -> str:
    """Return a word or a phrase without case, accents, hyphens and spaces, and with u for v and the like."""
    return sort_key(word).translate(_SAME_LETTERS)


class HyphenatedWords:
    """The words that a corpus writes with a hyphen, so that their halves can be recognised where it is missing."""

    def __init__(self, corpus: Corpus) -> None:
        forms = [form.lower() for form, _, _ in corpus.store.entries]
        uses: Counter[str] = Counter()
        for form, count in zip(forms, corpus.form_counts.tolist(), strict=True):
            if form.count("-") == 1:
                uses[form] += count

        halves = {form: form.split("-") for form, count in uses.items() if count >= 5}
        numbers = {half: number for number, half in enumerate(dict.fromkeys(chain(*halves.values())), 1)}
        self._base = len(numbers) + 1
        self._half_of_form = np.array([numbers.get(form, 0) for form in forms], np.int64)
        self.words = {
            numbers[first] * self._base + numbers[second]: (form, uses[form])
            for form, (first, second) in halves.items()
        }
        """Each one's spelling and uses, by the key of its halves."""

    def keys(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return a key for each pair of form ids, whatever their letter case."""
        return self._half_of_form[first] * self._base + self._half_of_form[second]
