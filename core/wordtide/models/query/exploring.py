"""Questions put to a model within one period: a word's neighbours, and how alike two words are."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.readers.common.parts_of_speech import PARTS_OF_SPEECH
from wordtide.corpus.words.finder import WordFinder
from wordtide.errors import WordtideError, some_of
from wordtide.models.families.fasttext import Subwords
from wordtide.models.model import Model, space_folder
from wordtide.models.values import ModelValues
from wordtide.settings import unknown
from wordtide.table import Table

NEIGHBOUR_COLUMNS = ("word", "similarity", "count", "part_of_speech")


class Among(NamedTuple):
    """Which words may be neighbours."""

    min_count: int = 0
    parts_of_speech: Sequence[str] = ()


ALL_WORDS = Among()


class Explorer:
    def __init__(
        self, name: str, corpus: Corpus | None, model: Model, finder: WordFinder, settings: ModelValues, folder: Path
    ) -> None:
        self.name, self.corpus, self.model, self.settings, self._finder = name, corpus, model, settings, finder
        self._subwords = [Subwords(space_folder(folder, period)) for period in range(len(model.periods))]
        self.suggest = finder.suggest

    @cached_property
    def _parts(self) -> np.ndarray:
        """For each of the model's words."""
        if self.corpus is None:
            return np.full(len(self.model.words), "")
        return self.corpus.parts_of_speech[[self.corpus.word_ids[word] for word in self.model.words]]

    @cached_property
    def parts_of_speech(self) -> list[str]:
        """Those that its words have."""
        return [part for part in PARTS_OF_SPEECH if part in self._parts]

    def parts_in(self, period: int) -> np.ndarray:
        rows = self.model.rows[:, period]
        parts = np.empty(len(self.model.spaces[period].words), self._parts.dtype)
        parts[rows[rows >= 0]] = self._parts[rows >= 0]
        return parts

    def find(self, typed: str) -> str:
        """The corpus's spelling of a word. A model that knows parts of words also takes one that is new."""
        try:
            return self._finder.find(typed)
        except WordtideError:
            if self.corpus is None or not self._subwords[0] or not typed.strip() or not self.corpus.rules.word(typed):
                raise
            return self.corpus.rules.spell(typed.strip())

    def period_for(self, words: Sequence[str], period: str | int | None) -> int:
        """The period asked for, or else the last that has the words."""
        if period is not None:
            return self.model.find_period(period)
        spaces = self.model.spaces
        return max(range(len(spaces)), key=lambda n: (sum(word in spaces[n] for word in words), n))

    def vector(self, word: str, period: int) -> np.ndarray:
        if word in self.model.spaces[period]:
            return self.model.spaces[period].vector(word)
        if self._subwords[period] and (guess := self._subwords[period].vector(word)) is not None:
            return guess
        raise self._missing(word, period)

    def caveat(self, word: str, period: int) -> str:
        """For a word that has a vector only through its letters."""
        learnt = word in self.model.spaces[period]
        return "" if learnt else f"“{word}” was not learnt from the text, so it is placed by its letters alone."

    def _missing(self, word: str, period: int) -> WordtideError:
        having = [each.name for each, space in zip(self.model.periods, self.model.spaces, strict=True) if word in space]
        where = f"the period “{self.model.periods[period].name}”" if having else f"the model “{self.name}”"
        fault = f"is missing from {where}"
        if self.corpus and word in self.corpus.word_ids:
            least, uses = self.settings["min_count"], self.corpus.count_words(self.model.periods[period].documents)
            if uses[self.corpus.word_ids[word]] < least:
                fault = f"is too rare in {where}: a word must occur {least} times"
            else:
                fault += ": it has no contexts of the kind that this model learns from"
        return WordtideError(f"“{word}” {fault}." + f" It is in {some_of(having)}." * bool(having))

    def eligible(self, period: int, among: Among) -> np.ndarray:
        """Marks rows of the period's space."""
        if among.min_count > 1 and not self.model.counted:
            raise WordtideError("Imported vectors have no counts to filter by.")
        marks = self.model.spaces[period].counts >= among.min_count
        if wanted := [part.strip().lower() for part in among.parts_of_speech]:
            if not self.parts_of_speech:
                raise WordtideError(f"The words of “{self.name}” have no parts of speech to filter by.")
            if strange := [part for part in wanted if part not in PARTS_OF_SPEECH]:
                raise unknown("part of speech", strange[0], self.parts_of_speech)
            marks &= np.isin(self.parts_in(period), wanted)
        return marks

    def neighbours(self, word: str, period: int, number: int, among: Among = ALL_WORDS) -> Table:
        if number < 1:
            raise WordtideError(f"The number of neighbours must be at least 1, not {number}.")
        space, vector, others = self.model.spaces[period], self.vector(word, period), self.eligible(period, among)
        if word in space:
            others[space.index[word]] = False
        rows = [(*found, *self.describe(found[0], period)) for found in space.nearest(vector, number, others)]
        return Table(NEIGHBOUR_COLUMNS, rows)

    def describe(self, word: str, period: int) -> tuple[int | None, str | None]:
        """A learnt word's count and part of speech, where they are known."""
        space = self.model.spaces[period]
        count = int(space.counts[space.index[word]]) if self.model.counted else None
        return count, str(self._parts[self.model.word_ids[word]]) or None

    def similarity(self, word: str, other: str, period: int) -> float:
        one, two = (self.vector(each, period).astype(float) for each in (word, other))
        return float(np.clip(one @ two / np.linalg.norm(one) / np.linalg.norm(two), -1, 1))

    def rank_of(self, other: str, word: str, period: int) -> int:
        """The place that `other` takes among the word's neighbours, from 1."""
        space = self.model.spaces[period]
        nearer = space.cosines(self.vector(word, period)) > self.similarity(word, other, period)
        nearer[[space.index[each] for each in (word, other) if each in space]] = False
        return int(nearer.sum()) + 1
