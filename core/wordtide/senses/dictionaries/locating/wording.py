"""Scoring how well the text around each use matches a quotation's wording.

The score is a log-likelihood ratio, in nats. A word that is found adds its surprisal, less a cost for standing
elsewhere than the quotation has it. A word that is missing subtracts a constant. The best alignment is found by the
Viterbi algorithm, from the use outwards, so omissions and changes of order cost a little and are not fatal.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.form_index import tokens_with
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.senses.dictionaries.folding import fold
from wordtide.senses.dictionaries.locating.latin_endings import is_inflection
from wordtide.senses.dictionaries.locating.vocabulary import Pattern, vocabulary

_REACH_TOKENS = 32
"""How far from a use a quotation's words are sought."""
_MAX_WORDS_A_SIDE = 12
_NEAR_TOKENS = 5
_SAMPLED_USES = 4000
_ALIGNED_USES = 8
_MISSING_WORD_COST = 2.0
_COST_PER_SKIPPED_TOKEN = 0.15
_INEXACT_FORM_COST = 1.5
_STEM_COST = 1.0
_HEADWORD_FORM_WEIGHT = 1.5
_MAX_SURPRISAL = 11.0
_MIN_SHARE_OF_COPY = 0.7
_MIN_HEADWORD_STEM_LETTERS = 4
_MAX_ABBREVIATION_LETTERS = 3

_TOKEN = regex.compile(r"[([]|[)\]]|(?:\. ?){2,}|…|~|-?\p{L}[\p{L}\p{M}]*(?:-(?!\p{L})| ?\.(?=\s*\.\s*\.)|\.)?")
_LAST_LETTER = regex.compile(r"(?<= )\p{L}$")  # an abbreviation whose full stop the markup left outside
_PLACEHOLDER = regex.compile(r"ali(?:qu|cui)\w*|τι|τισ|τιν(?:[αι]|οσ|ασ|ων)|τισι|etc|κτλ|sc|cf|s(?:b|th)")
_OFFSETS = np.arange(-_REACH_TOKENS, _REACH_TOKENS + 1)
_DISTANCE_COSTS = np.log1p(np.abs(_OFFSETS), dtype=np.float32)
_JUMPS = _OFFSETS[None, :] - _OFFSETS[:, None]
_COSTS = np.where(_JUMPS, np.log1p(2 * np.abs(_JUMPS - 1)) + _COST_PER_SKIPPED_TOKEN * np.abs(_JUMPS - 1), np.inf)
"""For a word at one offset, the cost of finding the quotation's next word at another."""
_COSTS_AFTER_OMISSION = np.minimum(_COSTS, np.where(_JUMPS > 0, math.log(_REACH_TOKENS / 2), np.inf))
_COSTS_WITHOUT_HEADWORD = _COSTS.copy()
"""If a quotation leaves its headword out, its first word may be on either side."""
_COSTS_WITHOUT_HEADWORD[_REACH_TOKENS] = np.log(2 * np.abs(_OFFSETS).clip(1)) + _COST_PER_SKIPPED_TOKEN * np.abs(
    _OFFSETS
)


class QuotedWord(NamedTuple):
    """A word of a quotation."""

    pattern: Pattern
    is_headword: bool
    is_optional: bool
    """Whether the lexicographer may have supplied it: it is in brackets, or stands for any word, as “aliquem” does."""
    omissions_before: int
    """The number of marked omissions between the quotation's start and this word."""


class Match(NamedTuple):
    """How well one use matches a wording."""

    row: int
    score: float
    coverage: float
    """The score as a share of what the very same words would get."""


class WordingMatcher:
    """Matches wordings against the text around one word's uses."""

    def __init__(self, corpus: Corpus, headword: str, uses: np.ndarray) -> None:
        self._vocabulary = vocabulary(corpus)
        self._corpus = corpus
        self._forms = corpus.store.forms
        self._headword = fold(headword)
        self._is_latin_appellative = corpus.rules.language == "la" and headword.islower()
        is_long = len(self._headword) >= _MIN_HEADWORD_STEM_LETTERS
        self._stem = self._headword[: max(_MIN_HEADWORD_STEM_LETTERS, len(self._headword) - 2)] if is_long else ""
        self._uses = uses
        self._ranges = corpus.token_ranges[corpus.document_of(uses)]
        own_forms = np.unique(self._forms[uses])
        self._own_keys = {
            *self._vocabulary.form_keys[own_forms].tolist(),
            *self._vocabulary.lemma_keys[own_forms].tolist(),
        }
        sample = np.arange(0, len(uses), len(uses) // _SAMPLED_USES + 1)
        near = np.abs(_OFFSETS) <= _NEAR_TOKENS
        self._sampled_keys = [np.sort(keys[:, near & (_OFFSETS != 0)], axis=None) for keys in self._keys_around(sample)]

    def words(self, wording: str) -> list[QuotedWord]:
        """Return the words of a wording."""
        words = []
        depth = omissions = 0
        for token in _TOKEN.findall(_LAST_LETTER.sub(r"\g<0>.", wording)):
            if token in ("(", "[", ")", "]"):
                depth = depth + 1 if token in "([" else max(depth - 1, 0)
            elif token[0] in ".…":
                omissions += 1
            elif self._abbreviates_headword(token):
                words.append(QuotedWord(Pattern(-1, (), range(0)), True, False, omissions))
            else:
                written = token.strip(" .-")
                pattern = self._vocabulary.pattern(written)
                is_optional = depth > 0 or _PLACEHOLDER.fullmatch(fold(written)) is not None
                words.append(QuotedWord(pattern, self._is_headword(pattern, written), is_optional, omissions))
        return words

    def context_words(self, words: Sequence[QuotedWord]) -> tuple[int, ...]:
        """Return the corpus's word ids for a quotation, without its headword, stop words and unknown words."""
        ids = (self._vocabulary.word_of(word.pattern) for word in words if not word.is_headword)
        return tuple(each for each in ids if each != LEFT_OUT)

    def look_alikes(self, words: Sequence[QuotedWord]) -> np.ndarray:
        """Return the tokens that are not uses, but start as the headword does or are spelled as quotations have it."""
        is_wanted = np.zeros(self._vocabulary.size, bool)
        if self._stem:
            with_stem = self._vocabulary.starting_with(self._stem)
            is_wanted[with_stem.start : with_stem.stop] = True
        heads = (word.pattern for word in words if word.is_headword)
        is_wanted[[key for pattern in heads for key in (pattern.form, *pattern.lemmas) if key >= 0]] = True
        tokens = tokens_with(self._corpus.store, is_wanted[self._vocabulary.form_keys])
        return np.asarray(tokens[~np.isin(tokens, self._uses) & (self._corpus.document_of(tokens) >= 0)])

    def proves_headword(self, words: Sequence[QuotedWord], token: int) -> bool:
        """Whether a quotation shows a token to be a form of the headword, and not a derivative or a neighbour."""
        written = self._corpus.store.entries[self._forms[token]][0]
        own = self._vocabulary.pattern(written)
        heads = [word.pattern for word in words if word.is_headword]
        quoted = [each for each in heads if own.form in (each.form, *each.lemmas)] if heads else [own]
        headword = self._vocabulary.pattern(self._headword).form
        if headword >= 0 and any(headword in (each.form, *each.lemmas) for each in quoted):
            return True
        is_as_quoted = [each.form for each in heads] == [own.form]
        return is_as_quoted and self._is_latin_appellative and is_inflection(fold(written), self._headword)

    def has_look_alike_nearby(self, row: int) -> bool:
        """Whether another token within reach of a use starts as the headword does."""
        keys = self._vocabulary.starting_with(self._stem or self._headword)
        forms, _ = self._keys_around(np.array([row]))
        return any(key in keys for key in np.delete(forms[0], _REACH_TOKENS).tolist())

    def best_matches(self, words: Sequence[QuotedWord], rows: np.ndarray) -> list[Match]:
        """Return the few of these uses that match best, the best first."""
        head = next((n for n, word in enumerate(words) if word.is_headword and not word.is_optional), None)
        before = [] if head is None else list(words[:head][::-1][:_MAX_WORDS_A_SIDE])
        after = list(words[0 if head is None else head + 1 :][:_MAX_WORDS_A_SIDE])
        if not len(rows) or not (before or after):
            return []
        forms, lemmas = self._keys_around(rows)
        gains, best_gains = zip(*(self._gains(word, forms, lemmas) for word in (*before, *after)), strict=True)
        promise = np.sum([np.maximum(each - _DISTANCE_COSTS, 0).max(axis=1) for each in gains], axis=0)
        chosen = np.argsort(-promise, kind="stable")[:_ALIGNED_USES]
        chosen_gains = np.array([each[chosen] for each in gains])
        head_word = None if head is None else words[head]
        scores = _align(after, chosen_gains[len(before) :], head_word)
        scores += _align(before, chosen_gains[: len(before), :, ::-1], head_word)
        if head_word and self._vocabulary.has_forms and head_word.pattern.form >= 0:
            is_same_form = forms[chosen, _REACH_TOKENS] == head_word.pattern.form
            scores += np.where(is_same_form, _HEADWORD_FORM_WEIGHT, -_HEADWORD_FORM_WEIGHT)
        pairs = zip((*before, *after), best_gains, strict=True)
        possible = max(sum(gain for word, gain in pairs if not word.is_optional), 1.0)
        # Without a word close by, a long quotation would go to a neighbouring use when its own is tagged wrongly.
        reach = 2 * _NEAR_TOKENS if head is None or words[-1].omissions_before else _NEAR_TOKENS
        is_attached = chosen_gains[:, :, np.abs(_OFFSETS) <= reach].max(axis=(0, 2)) > 0
        order = [n for n in np.argsort(-scores, kind="stable") if is_attached[n]]
        return [Match(int(rows[chosen[n]]), float(scores[n]), float(scores[n]) / possible) for n in order]

    def better_neighbour(self, words: Sequence[QuotedWord], use: int, min_lead: float) -> int | None:
        """Return another use within reach of this one, if it matches a wording better by so many nats."""
        rows = np.arange(*self._uses.searchsorted([use - _REACH_TOKENS, use + _REACH_TOKENS + 1]))
        if len(rows) < 2 or sum(word.is_headword for word in words) > 1:
            return None
        scores = {int(self._uses[each.row]): each.score for each in self.best_matches(words, rows)}
        best = max(scores, key=scores.__getitem__, default=use)
        return best if use in scores and scores[best] - scores[use] >= min_lead else None

    def is_same_passage(self, first: int, second: int, words: Sequence[QuotedWord]) -> bool:
        """Whether two uses are both in a quotation that repeats its headword, or the same in two copies of a text."""
        if self._ranges[first, 0] == self._ranges[second, 0]:
            is_repeated = sum(word.is_headword for word in words) > 1
            return is_repeated and abs(int(self._uses[first]) - int(self._uses[second])) < len(words)
        _, lemmas = self._keys_around(np.array([first, second]))
        ours, theirs = (set(each[each >= 0].tolist()) for each in lemmas)
        return len(ours & theirs) > _MIN_SHARE_OF_COPY * max(len(ours), len(theirs))

    def _abbreviates_headword(self, token: str) -> bool:
        """Whether a token is “~”, the headword's ending, as “-ῶς”, or its start, as “ψ.”."""
        if token == "~" or token.startswith("-"):
            return True
        start = fold(token.strip(" .-"))
        is_cut = token.endswith("-") or (token.endswith(".") and len(start) <= _MAX_ABBREVIATION_LETTERS)
        return is_cut and self._headword.startswith(start) and start != self._headword

    def _is_headword(self, pattern: Pattern, written: str) -> bool:
        if not self._own_keys.isdisjoint((pattern.form, *pattern.lemmas)):
            return True
        return bool(self._stem) and fold(written).startswith(self._stem)

    def _keys_around(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the keys of the forms and of the lemmas around these uses, with −2 outside their documents."""
        tokens = self._uses[rows, None] + _OFFSETS
        is_inside = (tokens >= self._ranges[rows, :1]) & (tokens < self._ranges[rows, 1:])
        forms = self._forms[np.where(is_inside, tokens, 0)]
        form_keys = np.where(is_inside, self._vocabulary.form_keys[forms], -2)
        return form_keys, np.where(is_inside, self._vocabulary.lemma_keys[forms], -2)

    def _gains(self, word: QuotedWord, forms: np.ndarray, lemmas: np.ndarray) -> tuple[np.ndarray, float]:
        """Return what a word adds to the score at each token, or 0 where it does not match, and the most it could."""
        pattern = word.pattern
        by_form, by_lemma, by_stem = self._surprisals(pattern)
        if not self._vocabulary.has_forms:
            by_form = by_lemma = min(by_form, by_lemma) if pattern.form >= 0 else by_lemma
        inexact_cost = _INEXACT_FORM_COST * self._vocabulary.has_forms
        gains = np.zeros(forms.shape, np.float32)
        if pattern.stem:
            gains[(forms >= pattern.stem.start) & (forms < pattern.stem.stop)] = max(
                by_stem - inexact_cost - _STEM_COST, 0.1
            )
        for lemma in pattern.lemmas:
            gains[lemmas == lemma] = max(by_lemma - inexact_cost, 0.1)
        gains[forms == pattern.form] = by_form
        gains[:, _REACH_TOKENS] = 0
        is_known = pattern.form >= 0 or pattern.lemmas
        return gains, (by_form if pattern.form >= 0 else by_lemma) if is_known else _MISSING_WORD_COST

    def _surprisals(self, pattern: Pattern) -> list[float]:
        """Return the surprisal of a match by form, by lemma and by stem. The headword's collocates surprise less."""
        forms, lemmas = self._sampled_keys
        bounds = [pattern.form, pattern.form + 1, pattern.stem.start, pattern.stem.stop]
        form_start, form_end, stem_start, stem_end = forms.searchsorted(np.array(bounds, forms.dtype)).tolist()
        keys = np.array(pattern.lemmas, lemmas.dtype)
        by_lemma = int((lemmas.searchsorted(keys, "right") - lemmas.searchsorted(keys)).sum())
        near = form_end - form_start, by_lemma, stem_end - stem_start
        shares = (
            max((count + 1) / self._vocabulary.tokens, (count_near - 1) / max(len(forms), 1))  # less the quoted one
            for count, count_near in zip(self._vocabulary.counts(pattern), near, strict=True)
        )
        return [min(max(-math.log(share), 0.1), _MAX_SURPRISAL) for share in shares]


def _align(words: Sequence[QuotedWord], gains: np.ndarray, head: QuotedWord | None) -> np.ndarray:
    """Return each use's best score for the words that follow it. `gains` is by word, use and offset."""
    best = np.full(gains.shape[1:], -np.inf)  # by the offset of the last word that was found
    best[:, _REACH_TOKENS] = 0
    previous = head
    for word, gain in zip(words, gains, strict=True):
        follows_omission = previous is not None and previous.omissions_before != word.omissions_before
        costs = _COSTS_AFTER_OMISSION if follows_omission else _COSTS if head else _COSTS_WITHOUT_HEADWORD
        rows, offsets = gain.nonzero()
        found = (best[rows] - costs.T[offsets]).max(axis=1) + gain[rows, offsets]
        if not word.is_optional:
            best -= _MISSING_WORD_COST
        best[rows, offsets] = np.maximum(best[rows, offsets], found)
        previous = word
    return np.asarray(best.max(axis=1))
