"""One sentence's tree as its file has it, with each word's lemma and morphology."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.corpus.grammar.feature_names import feature_order
from wordtide.corpus.grammar.morphology import Morphology
from wordtide.corpus.store.tokens import TokenStore
from wordtide.errors import WordtideError


class TreeWord(NamedTuple):
    """A word of a sentence's tree."""

    token: int
    form: str
    lemma: str
    part_of_speech: str
    features: dict[str, str]
    label: str
    """Its relation, as the file writes it."""
    head: int | None
    """Its head's place among the sentence's words."""
    is_indirect: bool
    """Whether the file hangs it from a punctuation mark or a supplied word, which is not among them."""


def sentence_tree(store: TokenStore, token: int) -> list[TreeWord]:
    """Return the words of the sentence that holds a token. Raise if it has no tree."""
    sentence = int(store.sentence_token.searchsorted(token, "right")) - 1
    first, end = store.sentence_token[sentence : sentence + 2].tolist()
    if not store.has("head.npy") or not store.layer("relation")[first:end].any():
        raise WordtideError("This sentence has no tree in its file.")
    morphology = Morphology(store)
    labels = store.labels("relation")
    words = []
    for place, tag_id in enumerate(morphology.tag_ids(np.arange(first, end)).tolist()):
        token = first + place
        tag = morphology.tags[tag_id]
        features = {feature: tag[feature] for feature in sorted(tag, key=feature_order)}
        head = place + int(store.layer("head")[token])
        has_head = head != place and 0 <= head < end - first
        label = labels[store.layer("relation")[token]]
        is_indirect = bool(store.layer("indirect")[token])
        form, lemma, part = store.entries[store.forms[token]]
        words.append(TreeWord(token, form, lemma, part, features, label, head if has_head else None, is_indirect))
    return words


def depths(words: Sequence[TreeWord]) -> list[int]:
    """Return each word's number of steps below the root, which is 1 for a word with no head."""
    counted = []
    for word in words:
        depth = 1
        while word.head is not None:
            word = words[word.head]
            depth += 1
        counted.append(depth)
    return counted
