"""A word's passages, keyword in context. Rows are made only when they are looked at."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.years import LATEST_YEAR
from wordtide.table import Row, Table

_CONTEXT_CHARACTERS = 90


class Concordance(Sequence[Row]):
    """The occurrences of a word in order of date, in all documents or in those given."""

    def __init__(self, corpus: Corpus, word: str, documents: Sequence[int] | None = None) -> None:
        self._corpus = corpus
        store = corpus.store
        is_form_of_word = corpus.lexicon.word_of_form == corpus.word_ids[word]
        step = 2**20  # indexing copies its indices
        tokens = np.concatenate(
            [
                np.flatnonzero(is_form_of_word[store.forms[start : start + step]]) + start
                for start in range(0, len(store.forms), step)
            ]
        )
        document_of = store.document_of(tokens)
        if documents is not None:
            wanted = np.isin(document_of, documents)
            tokens, document_of = tokens[wanted], document_of[wanted]
        years = np.array([d.years.midpoint if d.years else LATEST_YEAR + 1 for d in corpus.documents])
        order = np.argsort(years[document_of], kind="stable")
        self._tokens, self._documents = tokens[order], document_of[order]

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(*index.indices(len(self)))]
        document = self._corpus.documents[self._documents[index]]
        before, word, after = (" ".join(f"|{part}|".split())[1:-1] for part in self.in_text(index, 300))
        return (
            document.years.midpoint if document.years else None,
            before[-_CONTEXT_CHARACTERS:].rstrip(),
            word,
            after[:_CONTEXT_CHARACTERS].lstrip(),
            document.name,
            self._corpus.store.citation(self._tokens[index]),
        )

    def in_text(self, index: int, reach: int) -> tuple[str, str, str]:
        """The text before an occurrence, the occurrence and the text after it, exactly as written."""
        return self._corpus.store.around(self._documents[index], self._tokens[index], reach)

    def table(self) -> Table:
        return Table(("year", "before", "word", "after", "document", "citation"), self)
