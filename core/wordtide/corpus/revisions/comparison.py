"""Comparing some documents in a revision of a corpus with the same documents in a later one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Period
from wordtide.corpus.store.chunks import read_slice
from wordtide.corpus.words.lexicon import LEFT_OUT

GONE = -1
_NO_SUCH_WORD = -2


def new_document_numbers(old: Corpus, new: Corpus) -> np.ndarray:
    """Return each old document's number in the later revision, or GONE if it was left out or split."""
    ranges = new.sentence_ranges
    numbers = ranges[:, 0].searchsorted(old.sentence_ranges[:, 0]).clip(max=len(ranges) - 1)
    return np.where((ranges[numbers] == old.sentence_ranges).all(axis=1), numbers, GONE)


def renumbered_periods(periods: Sequence[Period], old: Corpus, new: Corpus) -> list[Period]:
    """Return an old revision's periods, with the numbers that their documents have in the later one."""
    numbers = new_document_numbers(old, new)
    return [replace(each, documents=numbers[each.documents].tolist()) for each in periods]


def has_same_words(old: Corpus, new: Corpus, documents: Sequence[int]) -> bool:
    """Whether every token of some old documents counts as the same word in both revisions, or in neither.

    Word rules, merged spellings, phrases and reprints all take effect here. The text is read only if one differs.
    """
    if old.rules.language != new.rules.language:
        return False
    has_same_tokens = old.corrected_uses == new.corrected_uses
    has_same_tokens &= np.array_equal(old.uncounted.ranges, new.uncounted.ranges)
    if has_same_tokens and old.lexicon.is_same_as(new.lexicon):
        return True
    new_ids = np.array([*(new.word_ids.get(word, _NO_SUCH_WORD) for word in old.lexicon.words), LEFT_OUT], np.int32)
    # Without corrected uses the old store has the same form ids, and a later one might have to be joined first.
    store = new.store if old.corrected_uses or new.corrected_uses else old.store
    for run in old.runs(documents):
        words = new.words_of(read_slice(store.forms, run.start, run.end), run.start)
        if not np.array_equal(new_ids.take(old.words_between(run.start, run.end)), words):
            return False
    return True


def with_later_columns(old: Corpus, new: Corpus) -> Corpus:
    """Return the old revision with the metadata that its documents have in the later one."""
    numbers = new_document_numbers(old, new).tolist()
    documents = [
        each if number == GONE else replace(each, metadata=new.documents[number].metadata)
        for each, number in zip(old.documents, numbers, strict=True)
    ]
    return old.with_metadata_of(documents)
