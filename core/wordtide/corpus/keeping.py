"""Keeping what was worked out from a corpus for as long as the corpus is open, and no longer."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from wordtide.corpus.corpus import Corpus

Kept = TypeVar("Kept")


def kept_with_corpus(work: Callable[[Corpus], Kept]) -> Callable[[Corpus], Kept]:
    """A second thread that asks meanwhile waits for the first one's answer."""
    answers: WeakKeyDictionary[Corpus, Kept] = WeakKeyDictionary()
    lock = threading.Lock()

    @wraps(work)
    def kept(corpus: Corpus) -> Kept:
        with lock:
            if corpus not in answers:
                answers[corpus] = work(corpus)
            return answers[corpus]

    return kept
