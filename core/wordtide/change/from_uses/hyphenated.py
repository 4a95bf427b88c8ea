"""The words that a corpus writes with a hyphen, so that their halves can be recognised where it is missing."""

import numpy as np

from wordtide.corpus.corpus import Corpus

_LEAST_USES = 5


class HyphenatedWords:
    def __init__(self, corpus: Corpus) -> None:
        written = [form.lower() for form, _, _ in corpus.store.entries]
        uses: dict[str, int] = {}
        for form, count in zip(written, corpus.form_counts.tolist(), strict=True):
            if form.count("-") == 1:
                uses[form] = uses.get(form, 0) + count

        numbers: dict[str, int] = {}
        halves = {
            form: [numbers.setdefault(half, len(numbers) + 1) for half in form.split("-")]
            for form, count in uses.items()
            if count >= _LEAST_USES
        }
        self._base = len(numbers) + 1
        self._half_of_form = np.array([numbers.get(form, 0) for form in written], np.int64)
        self.words = {first * self._base + second: (form, uses[form]) for form, (first, second) in halves.items()}
        """Each one's spelling and uses, by the key of its halves."""

    def keys(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """A key for each pair of form ids, whatever their letter case."""
        return np.asarray(self._half_of_form[first] * self._base + self._half_of_form[second])
