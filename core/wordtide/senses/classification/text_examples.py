"""Examples that are no uses in the corpus: a sense's gloss, and a dictionary's quotations that were not located."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.senses.classification.features import Features
from wordtide.senses.inventories.sense_history import Sense

_GLOSS_WEIGHT = 0.5
_ONE_WORD_WEIGHT = 0.55
"""The weight of a quotation of one word. It grows with the length to _LENGTH_POWER, up to that of a labelled use."""
_LENGTH_POWER = 0.3
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_MIN_TELLING_LETTERS = 4
_MIN_KNOWN_SHARE = 0.5
"""A dictionary's glosses teach only if the corpus has more than this share of their longer words."""


class TextExamples:
    """The features that the glosses and quotations of a word's senses would have as uses."""

    def __init__(self, corpus: Corpus, uses: Hits, features: Features, senses: Iterable[Sense]) -> None:
        self._corpus = corpus
        self._features = features
        self._subject_ids = corpus.words_at(uses.starts[:1]).tolist()
        self._of_words = cache(self._features_of)
        # An English gloss of a Latin word would teach by its chance likenesses, such as “late” and “sum”.
        glosses = " ".join(each.gloss for each in senses if each.is_from_dictionary)
        words = {word for word in _WORD.findall(glosses) if len(word) >= _MIN_TELLING_LETTERS}
        known_count = sum(corpus.finder.match(word) is not None for word in words)
        self._dictionary_glosses_teach = known_count > _MIN_KNOWN_SHARE * len(words)

    def of(self, sense: Sense, with_name: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Return the features and the weights of the texts of a sense, and of those folded into it."""
        texts = []
        for member in [] if sense.is_closed else sense.members:
            if self._dictionary_glosses_teach or not member.is_from_dictionary:
                gloss = f"{member.name} {member.gloss}" if with_name and not member.is_from_dictionary else member.gloss
                texts.append((tuple(_WORD.findall(gloss)), _GLOSS_WEIGHT))
            unlocated = (each for each in member.quotations if not each.is_located and not each.is_rejected)
            texts += [(each.words, min(_ONE_WORD_WEIGHT * len(each.words) ** _LENGTH_POWER, 1)) for each in unlocated]
        examples = [(row, weight) for words, weight in texts if (row := self._of_words(words)) is not None]
        features = np.array([row for row, _ in examples], np.float32).reshape(-1, self._features.matrix.shape[1])
        return features, np.array([weight for _, weight in examples])

    def _features_of(self, words: tuple[str, ...]) -> np.ndarray | None:
        word_ids = (self._corpus.word_ids[word] for word in filter(None, map(self._corpus.finder.match, words)))
        return self._features.of_words([each for each in word_ids if each not in self._subject_ids])
