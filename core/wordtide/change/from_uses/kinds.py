"""Changes that are not of meaning. A kind is named if, without the uses of that kind, most of the shift is gone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.hyphenated import HyphenatedWords
from wordtide.change.from_uses.orthography import Orthography
from wordtide.change.from_uses.spellings import OtherSpellings
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.uses.sample import Sample
from wordtide.uses.sources import Sources
from wordtide.uses.timeline import Timeline, marks

NAME, PHRASE, FORMULA, SPELLING, AUTHOR = "name", "phrase", "formula", "spelling", "author"
MIX = "mix"
KINDS = {
    NAME: "Names",
    PHRASE: "Set phrases",
    FORMULA: "Formulas",
    SPELLING: "Spellings",
    AUTHOR: "One author's habits",
    MIX: "Changes in the mix of texts",
}
"""With what to call all the words of each."""
_CAUTIONS = {
    NAME: "This word is mostly a name{}. Names change company with events, which is seldom a change of meaning.",
    PHRASE: "Most of this shift lies in a set phrase{}.",
    FORMULA: "Most of this shift lies in a formula{}.",
    SPELLING: "This may be a matter of spelling{}.",
    AUTHOR: "This shift rests on one author or document{}.",
    MIX: "This shift does not hold once the mix of texts is held fixed{}.",
}
_LEAST_LEFT, _FEWEST_USES = 0.5, 5
_MOST, _NEARLY_ALL = 0.7, 0.85
_PHRASE_SHARE, _FIXED_PLACE, _PHRASE_REACH = 0.2, 0.6, 3
_FORMULA_SHARE, _FORMULA_DOCUMENTS = 0.03, 3
_PIECE_SHARE = 0.02
_MANY_HALVES = 0.3
_LONGEST_ABBREVIATION = 5
_USES_TRIED = 10
_EDGE, _EDGE_SHARE = 0.05, 0.4
_SIDE = 4
"""So many tokens on either side of a use can belong to its phrase or formula."""
_EXAMINED_A_SIDE = 400


class Kind(NamedTuple):
    key: str = ""
    detail: str = ""
    """The phrase, the other spelling, or the like."""

    @property
    def caution(self) -> str:
        return _CAUTIONS[self.key].format(f" ({self.detail})" if self.detail else "")


class Movement:
    """A word's shift across a cut, as each use's place along it."""

    def __init__(self, vectors: np.ndarray, later: np.ndarray, source: np.ndarray) -> None:
        self.source = source
        self.later = later
        weights = np.bincount(source)[source] ** -0.5 * vectors.any(axis=1)
        self._weights = np.array([weights * ~later, weights * later])
        self._weights /= np.maximum(self._weights.sum(axis=1, keepdims=True), 1e-9)
        before, after = self._weights @ vectors
        self._along, self._whole = vectors @ (after - before), (after - before) @ (after - before)

    def rests_on(self, uses: np.ndarray) -> bool:
        rest, shares = self._weights * ~uses, self.shares(uses)
        if shares.min() >= _MOST or shares.max() >= _NEARLY_ALL:
            return True
        if np.count_nonzero(rest, axis=1).min() < _FEWEST_USES:
            return bool(shares.max() > 0.5)
        before, after = rest @ self._along / rest.sum(axis=1)
        return bool(after - before < _LEAST_LEFT * self._whole)

    def shares(self, uses: np.ndarray) -> np.ndarray:
        """Of all uses before, and after."""
        return np.asarray(self._weights @ uses)

    def recurrence(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For rows of values with a column for each use: a number for each, and its share where that is larger."""
        number = np.unique(values, return_inverse=True)[1].reshape(values.shape)
        by_side = (np.bincount(number.ravel(), np.tile(side, len(values))) for side in self._weights)
        return number, np.maximum(*by_side)[number]

    def weightiest_source(self) -> int:
        """The one without which least of the shift is left."""
        sources, place = np.unique(self.source, return_inverse=True)
        held, own = (np.array([np.bincount(place, side * each) for side in self._weights]) for each in (1, self._along))
        rest = held.sum(axis=1, keepdims=True) - held
        before, after = (own.sum(axis=1, keepdims=True) - own) / np.maximum(rest, 1e-9)
        return int(sources[np.where((rest > 1e-6).all(axis=0), after - before, -np.inf).argmin()])


class _Surroundings:
    """The tokens around each use, stop words included. Row `_SIDE` is the use, and each column is one."""

    def __init__(self, sample: Sample) -> None:
        contexts = sample.contexts
        columns = slice(contexts.reach - _SIDE, contexts.reach + _SIDE + 1)
        self._store = sample.corpus.store
        self._hits = sample.hits
        self.forms = contexts.forms[:, columns].T.astype(np.uint64)
        self.inside = contexts.inside[:, columns].T
        self.words = contexts.words[:, columns].T
        opens_document = sample.hits.starts == sample.corpus.token_ranges[sample.document, 0]
        self.previous = np.where(opens_document, LEFT_OUT, sample.corpus.lexicon.word_of_form[self.forms[_SIDE - 1]])
        """Even in the sentence before, since the full stop after a title may have ended that."""

    def runs(self, first: int, last: int) -> np.ndarray:
        """A hash of the forms from one offset to another."""
        forms = self.forms[_SIDE + first : _SIDE + last + 1]
        return np.asarray(
            np.uint64(1_000_003) ** np.arange(len(forms), dtype=np.uint64) @ forms + np.uint64(first + _SIDE)
        )

    def wording(self, uses: np.ndarray, first: int, last: int) -> str:
        """How these uses most often write that stretch."""
        if not uses.any():
            return ""
        _, example, counts = np.unique(self.runs(first, last)[uses], return_index=True, return_counts=True)
        row = np.flatnonzero(uses)[example[counts.argmax()]]
        start, length = self._hits.starts[row] + first, last - first + int(self._hits.lengths[row])
        return " ".join(self._store.around(int(start), 0, int(length))[1].split())


def kind_at_sight(word: int, orthography: Orthography) -> Kind:
    """For a word with no shift to account for: it hardly moved, or it arrives or vanishes."""
    if orthography.is_title[word]:
        return Kind(FORMULA, "a form of address")
    return Kind(NAME) if orthography.usually_name[word] else Kind()


def spelling_kind(word: int, later: np.ndarray, spellings: OtherSpellings) -> Kind | None:
    other = spellings.other_spelling(word, later)
    return Kind(SPELLING, f"also spelled {other}") if other else None


class KindFinder:
    def __init__(
        self, timeline: Timeline, sources: Sources, orthography: Orthography, spellings: OtherSpellings
    ) -> None:
        self._timeline = timeline
        self._corpus = timeline.corpus
        self._sources = sources
        self._orthography = orthography
        self._spellings = spellings
        self._hyphenated = HyphenatedWords(timeline.corpus)

    def is_in_doubt(self, word: int) -> bool:
        """Whether it mostly has a capital and yet is no mere name, like “Council”."""
        return bool(self._orthography.usually_name[word] and self._orthography.is_common_word[word])

    def kind_of(self, word: int, sample: Sample, vectors: np.ndarray, scored: range) -> Kind:
        """What accounts for the shift between some steps and the rest. `vectors` are the uses', without the drift."""
        if self._orthography.is_title[word]:
            return kind_at_sight(word, self._orthography)
        timeline = self._timeline
        later_steps = marks(np.arange(len(timeline)), scored)
        later_periods = 2 * np.bincount(timeline.period_of_step, later_steps) > np.bincount(timeline.period_of_step)
        if spelling := spelling_kind(word, later_periods, self._spellings):
            return spelling

        later = later_steps[timeline.step_of[sample.document]]
        sides = (np.flatnonzero(side) for side in (later, ~later))
        rows = np.sort(np.concatenate([side[:: 1 + len(side) // _EXAMINED_A_SIDE] for side in sides]))
        sample = sample.take(rows)
        movement = Movement(vectors[rows], later[rows], self._sources.of_document[sample.document])
        suspects = self._suspects(sample, movement, word)
        return next((kind for kind, uses in suspects if uses.any() and movement.rests_on(uses)), Kind())

    def _suspects(self, sample: Sample, movement: Movement, word: int) -> Iterator[tuple[Kind, np.ndarray]]:
        """The narrower explanations come first: “Security Council” has capitals too, and is no mere name."""
        orthography, named = self._orthography, self._orthography.as_name(sample)
        if not orthography.is_common_word[word]:
            yield Kind(NAME), named
        author = self._author(sample, movement)
        if movement.shares(author[1]).max() >= _NEARLY_ALL:
            yield author
        near = _Surroundings(sample)
        yield self._abbreviations(word, sample, movement)
        yield self._halves(sample, movement, near)
        if named.any():
            after = near.words[_SIDE + 1]
            in_a_name = (
                named & (after != LEFT_OUT) & orthography.usually_name[after] & ~orthography.is_common_word[after]
            )
            yield Kind(NAME, near.wording(in_a_name, 0, 1)), in_a_name
            addressed = named & (near.previous != LEFT_OUT) & orthography.is_title[near.previous]
            yield Kind(FORMULA, near.wording(addressed, -1, 0)), addressed
        yield from self._partners(word, sample, movement, near)
        yield self._formulas(sample, movement, near)
        start, end = self._corpus.token_ranges[sample.document].T
        at_an_edge = np.abs((sample.hits.starts - start) / (end - start) - 0.5) > 0.5 - _EDGE
        if movement.shares(at_an_edge).max() >= _EDGE_SHARE:
            _, shares = movement.recurrence(np.array([near.runs(-1, 0), near.runs(0, 1)]))
            in_like_words = shares[:, at_an_edge].max() >= _PHRASE_SHARE
            yield Kind(FORMULA, "it opens or closes a text"), at_an_edge & in_like_words
        yield Kind(NAME), named
        yield author

    def _author(self, sample: Sample, movement: Movement) -> tuple[Kind, np.ndarray]:
        own = movement.source == movement.weightiest_source()
        document = self._corpus.documents[sample.document[own][0]]
        name = document.name if np.ptp(sample.document[own]) == 0 or not document.author else document.author
        # Among very few sources, a side is a document or two whatever the word, and none of them is to blame.
        return Kind(AUTHOR, name), own & self._sources.are_enough

    def _abbreviations(self, word: int, sample: Sample, movement: Movement) -> tuple[Kind, np.ndarray]:
        """Uses of a short word that a full stop follows, if that is the rule on one side, as with “sect. 4”."""
        store, starts = self._corpus.store, sample.hits.starts

        def has_stop(rows: np.ndarray) -> np.ndarray:
            return np.array([store.around(start, 1)[2] == "." for start in starts[rows].tolist()], bool)

        kind = Kind(SPELLING, "an abbreviation")
        if len(self._corpus.lexicon.words[word]) <= _LONGEST_ABBREVIATION:
            for rows in (np.flatnonzero(movement.later), np.flatnonzero(~movement.later)):
                if len(rows) and has_stop(rows[:: 1 + len(rows) // _USES_TRIED]).mean() >= _MOST:
                    return kind, has_stop(np.arange(len(sample)))
        return kind, np.zeros(len(sample), bool)

    def _halves(self, sample: Sample, movement: Movement, near: _Surroundings) -> tuple[Kind, np.ndarray]:
        """Uses whose form is half of a commoner word that has lost its hyphen, as in “non aligned”.

        If they are many, all uses are marked, since that side is then no sample of this word.
        """
        kind, halves = Kind(), np.zeros(len(sample), bool)
        for first in (-1, 0):
            is_inside = near.inside[_SIDE + first] & near.inside[_SIDE + first + 1]
            keys = np.where(is_inside, self._hyphenated.keys(*near.forms[_SIDE + first : _SIDE + first + 2]), -1)
            for key in sorted(self._hyphenated.words.keys() & set(keys.tolist())):
                whole, times = self._hyphenated.words[key]
                if times >= sample.weights[0] * np.count_nonzero(keys == key):
                    kind, halves = Kind(SPELLING, f"a piece of {whole}"), halves | (keys == key)
        return kind, halves | (movement.shares(halves).max() >= _MANY_HALVES)

    def _partners(
        self, word: int, sample: Sample, movement: Movement, near: _Surroundings
    ) -> Iterator[tuple[Kind, np.ndarray]]:
        """Uses that are a piece of a word which was broken in two, and then those with one partner in one place.

        Only function words may stand between: “road map”, “rule of law”.
        """
        offsets = np.array([-1, 1])[:, None] * np.arange(1, _PHRASE_REACH + 1)
        words = near.words[_SIDE + offsets]
        is_partner = (words != LEFT_OUT) & ~self._orthography.is_function_word[words]
        nearest = is_partner.argmax(axis=1)
        partner = np.take_along_axis(np.where(is_partner, words, LEFT_OUT), nearest[:, None], 1)[:, 0]
        offset = (nearest + 1) * np.array([[-1], [1]])
        key, shares = movement.recurrence(partner.astype(np.int64) * (2 * _SIDE + 1) + offset)
        shares *= partner != LEFT_OUT

        pieces, kind = np.zeros(len(sample), bool), Kind()
        adjacent = (nearest == 0) & (shares > _PIECE_SHARE)
        for side in range(2):
            for other in np.unique(partner[side, adjacent[side]]).tolist():
                own = adjacent[side] & (partner[side] == other)
                first, second = (word, other) if side else (other, word)
                if whole := self._spellings.whole_word(first, second, sample.weights[0] * own.sum()):
                    pieces, kind = pieces | own, Kind(SPELLING, f"a piece of {whole}")
        yield kind, pieces

        for other in np.unique(partner[shares >= _PHRASE_SHARE]).tolist():
            # A word that is as often elsewhere in the sentence belongs to the subject, and to no phrase.
            anywhere = movement.shares((sample.contexts.words == other).any(axis=1)).max()
            shares[(partner == other) & (shares < _FIXED_PLACE * anywhere)] = 0
        if shares.max() >= _PHRASE_SHARE:
            best = np.unravel_index(shares.argmax(), shares.shape)
            wording = near.wording(key[best[0]] == key[best], min(offset[best], 0), max(offset[best], 0))
            yield Kind(PHRASE, wording), shares.max(axis=0) >= _PHRASE_SHARE

    def _formulas(self, sample: Sample, movement: Movement, near: _Surroundings) -> tuple[Kind, np.ndarray]:
        """Uses in a run of five tokens that recurs word for word, in several documents."""
        firsts = np.array([-_SIDE, -_SIDE // 2, 0])
        key, shares = movement.recurrence(np.array([near.runs(first, first + _SIDE) for first in firsts]))
        shares *= near.inside[_SIDE + firsts] & near.inside[2 * _SIDE + firsts]
        documents = len(self._corpus.documents)
        spread = np.unique((key * documents + sample.document)[shares >= _FORMULA_SHARE]) // documents
        shares *= np.bincount(spread, minlength=key.max() + 1)[key] >= _FORMULA_DOCUMENTS
        best = np.unravel_index(shares.argmax(), shares.shape)
        uses, first = shares.max(axis=0) >= _FORMULA_SHARE, firsts[best[0]]
        return Kind(FORMULA, near.wording(uses & (key[best[0]] == key[best]), first, first + _SIDE)), uses
