"""The lines of a stored text, each as one number, so that those which recur can be found and left out."""

from collections.abc import Sequence

import numpy as np

from wordtide.corpus.store.tokens import TokenStore

_FIRST, _LAST = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Lines:
    """Two lines are the same if their words are, whatever their letter case, punctuation and page numbers."""

    def __init__(self, store: TokenStore) -> None:
        self._store, self._ids = store, dict[str, int]()
        ids = [self._ids.setdefault(_plain(form), len(self._ids)) for form, _, _ in store.entries]
        self._of_word = np.random.default_rng(0).integers(2**64, size=len(self._ids), dtype=np.uint64)
        of_form, starts, prints = self._of_word[ids], [], []
        for firsts, end in store.lines():
            starts.append(firsts)
            prints.append(_prints(of_form.take(store.forms[firsts[0] : end]), firsts - firsts[0]))
        self.prints = np.concatenate(prints)
        self.bounds = np.concatenate([*starts, [len(store.forms)]])
        """Each line's first token, and one more for the end."""

    def words(self, line: int) -> str:
        forms = self._store.forms[self.bounds[line] : self.bounds[line + 1]].tolist()
        return " ".join(_plain(self._store.entries[form][0]) for form in forms)

    def tokens_in(self, lines: Sequence[str]) -> np.ndarray:
        """Of every line that has the words of one of these."""
        known = ([self._ids.get(word, -1) for word in line.split()] for line in lines)
        wanted = [_prints(self._of_word[ids], np.zeros(1, int))[0] for ids in known if min(ids, default=-1) >= 0]
        return np.flatnonzero(np.repeat(np.isin(self.prints, np.array(wanted, np.uint64)), np.diff(self.bounds)))


def _plain(form: str) -> str:
    return form.lower() if form.isalpha() else "".join(form.lower().split())


def _prints(numbers: np.ndarray, starts: np.ndarray) -> np.ndarray:
    lasts = np.append(starts[1:], len(numbers)) - 1
    return np.add.reduceat(numbers, starts) + numbers[starts] * _FIRST + numbers[lasts] * _LAST
