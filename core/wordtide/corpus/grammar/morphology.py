"""The morphological features of a corpus's tokens, under the names of Universal Dependencies."""

from functools import cached_property

import numpy as np

from wordtide.corpus.grammar.feature_names import feature_order, value_order
from wordtide.corpus.store.chunks import read_at
from wordtide.corpus.store.tokens import TokenStore

NO_VALUE = -1


class Morphology:
    """The features of a store's tokens. It is false if no token has any.

    A token has one tag, which is all its features as CoNLL-U writes them: “Case=Dat|Number=Plur”. Where a file leaves
    a choice, the value lists the options with commas, as in “Mid,Pass”, and counts as a value of its own.
    """

    def __init__(self, store: TokenStore) -> None:
        self._store = store

    def __bool__(self) -> bool:
        return self._store.has("features.npy")

    @cached_property
    def tags(self) -> list[dict[str, str]]:
        """For each tag id, its value of each feature."""
        labels = self._store.labels("features") or [""]
        return [dict(pair.split("=", 1) for pair in label.split("|") if pair) for label in labels]

    @cached_property
    def features(self) -> dict[str, list[str]]:
        """The values that each feature has in the store, both in the order of a grammar."""
        values: dict[str, set[str]] = {}
        for tag in self.tags:
            for feature, value in tag.items():
                values.setdefault(feature, set()).add(value)
        return {
            feature: sorted(values[feature], key=lambda value: value_order(feature, value))
            for feature in sorted(values, key=feature_order)
        }

    def tag_ids(self, tokens: np.ndarray) -> np.ndarray:
        """Return each token's index into `tags`."""
        if not self:
            return np.zeros(len(tokens), np.int32)
        return read_at(self._store.layer("features"), tokens)

    def value_of_tag(self, feature: str) -> np.ndarray:
        """Return, for each tag id, its index into `features[feature]`, or NO_VALUE."""
        indices = {value: index for index, value in enumerate(self.features[feature])}
        return np.array([indices.get(tag.get(feature, ""), NO_VALUE) for tag in self.tags], np.int16)

    def values(self, feature: str, tokens: np.ndarray) -> np.ndarray:
        """Return each token's index into `features[feature]`, or NO_VALUE."""
        return self.value_of_tag(feature)[self.tag_ids(tokens)]
