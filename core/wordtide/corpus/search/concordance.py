"""Passages, keyword in context. Rows are made only when they are looked at."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.quotation import Quotation
from wordtide.corpus.store.documents import Document
from wordtide.errors import WordtideError
from wordtide.table import Row, Table

_CONTEXT_CHARACTERS, _QUOTED_CHARACTERS = 90, 130
_MOST_TERMS = 10


class Concordance(Sequence[Row]):
    """Occurrences in order of date, in all documents or in those given."""

    def __init__(self, corpus: Corpus, tokens: np.ndarray, length: int, documents: Sequence[int] | None) -> None:
        self._corpus, self._tokens, self._length = corpus, tokens, length
        # Only the documents are sorted, so that two million hits cost no more than two.
        chosen = np.arange(len(corpus.documents)) if documents is None else np.unique(np.array(documents, np.int64))
        self._documents = chosen[np.argsort(corpus.sorting_years[chosen], kind="stable")]
        self._firsts, ends = tokens.searchsorted(corpus.token_ranges[self._documents]).T
        self._hits_before = np.append(0, np.cumsum(ends - self._firsts))

    def __len__(self) -> int:
        return int(self._hits_before[-1])

    def _locate(self, index: int) -> tuple[int, int]:
        """A hit's document and its token."""
        index = range(len(self))[index]
        place = self._hits_before.searchsorted(index, "right") - 1
        return self._documents[place], self._tokens[self._firsts[place] + index - self._hits_before[place]]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[position] for position in range(*index.indices(len(self)))]
        number, token = self._locate(index)
        document, store = self._corpus.documents[number], self._corpus.store
        before, word, after = (" ".join(f"|{part}|".split())[1:-1] for part in store.around(token, 300, self._length))
        return (
            document.years.midpoint if document.years else None,
            before[-_CONTEXT_CHARACTERS:].rstrip(),
            word,
            after[:_CONTEXT_CHARACTERS].strip(),
            document.name,
            document.cite(store.citation(token)),
        )

    def in_text(self, index: int, reach: int) -> tuple[str, str, str]:
        """The text before an occurrence, the occurrence and the text after it, exactly as written."""
        return self._corpus.store.around(self._locate(index)[1], reach, self._length)

    def document(self, index: int) -> Document:
        return self._corpus.documents[self._locate(index)[0]]

    def token(self, index: int) -> int:
        return int(self._locate(index)[1])

    def excerpt(self, index: int, reach: int) -> tuple[str, str, str]:
        """As `in_text`, but on one line, with up to `reach` letters on either side and no word cut in two."""
        before, word, after = (re.sub(r"\s+", " ", part) for part in self.in_text(index, 4 * reach))
        before = before if len(before) <= reach else "… " + before[-reach:].partition(" ")[2]
        return before, word, after if len(after) <= reach else after[:reach].rpartition(" ")[0] + " …"

    def quotation(self, index: int) -> Quotation:
        year, *_, document, citation = self[index]
        return Quotation(year, *self.excerpt(index, _QUOTED_CHARACTERS), document, citation)

    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """Every hit's document and token."""
        sizes = np.diff(self._hits_before)
        offsets = np.repeat(self._firsts - self._hits_before[:-1], sizes)
        return np.repeat(self._documents, sizes), self._tokens[offsets + np.arange(len(self))]

    def spread(self, number: int, chance: np.random.Generator) -> list[int]:
        """Some hits drawn by chance, from as many different documents as may be."""
        drawn = chance.choice(len(self), min(len(self), 20 * number), replace=False)
        documents, turns = self._hits_before.searchsorted(drawn, "right").tolist(), Counter[int]()
        keys = []
        for document in documents:
            keys.append(turns[document])
            turns[document] += 1
        return list(drawn[np.argsort(keys, kind="stable")[:number]].tolist())

    def table(self) -> Table:
        return Table(("year", "before", "word", "after", "document", "citation"), self)


def uses_of(corpus: Corpus, word: str, documents: Sequence[int] | None = None) -> Concordance:
    """Of one of the corpus's words, as the models count it."""
    word_id, (joined, joined_words) = corpus.word_ids[word], corpus.lexicon.phrases
    if len(phrase := joined[joined_words == word_id]):
        return Concordance(corpus, phrase, word.count(" ") + 1, documents)
    tokens = corpus.store.tokens_where(corpus.lexicon.word_of_form == word_id)
    return Concordance(
        corpus, np.setdiff1d(tokens, joined, assume_unique=True) if len(joined) else tokens, 1, documents
    )


def uses_of_each(
    corpus: Corpus, words: Sequence[str]
) -> Iterator[tuple[str, Callable[[Sequence[int] | None], Concordance]]]:
    """As `uses_of` for many words, in one pass over the text. Each word comes with a function of the documents."""
    lexicon, ids = corpus.lexicon, [corpus.word_ids[word] for word in words]
    tokens = np.setdiff1d(corpus.store.tokens_where(np.isin(lexicon.word_of_form, ids)), lexicon.phrases[0], True)
    owners = lexicon.word_of_form[corpus.store.forms[tokens]]
    order = np.argsort(owners, kind="stable")
    for word, (start, end) in zip(words, np.searchsorted(owners[order], np.add.outer(ids, [0, 1])), strict=True):
        is_phrase = start == end
        yield (
            word,
            partial(uses_of, corpus, word) if is_phrase else partial(Concordance, corpus, tokens[order[start:end]], 1),
        )


def search(corpus: Corpus, query: str) -> Concordance:
    """Words in a row, each a lemma or a written form. * stands for any letters, and ? for one."""
    terms = query.split()
    if not 0 < len(terms) <= _MOST_TERMS or not query.strip("*? "):
        raise WordtideError(f"Type from one to {_MOST_TERMS} words. Use * for any letters, and ? for one.")
    if len(terms) > 1 and (phrase := corpus.finder.match(query)):
        return uses_of(corpus, phrase)
    store, wanted = corpus.store, [_forms_matching(corpus, term) for term in terms]
    anchor = min(range(len(terms)), key=lambda place: int(wanted[place].sum()))  # * alone would find every token
    tokens = store.tokens_where(wanted[anchor]) - anchor
    if len(terms) > 1:
        tokens = tokens[tokens >= 0]
        tokens = tokens[
            store.sentence_token[np.searchsorted(store.sentence_token, tokens, "right")] - tokens >= len(terms)
        ]
        for offset, forms in enumerate(wanted):
            tokens = tokens[forms[store.forms[tokens + offset]]]
    return Concordance(corpus, tokens, len(terms), None)


def _forms_matching(corpus: Corpus, term: str) -> np.ndarray:
    """Marks the form ids that are written so, or count as such a word. Accents matter only if some are typed."""
    lexicon, index = corpus.lexicon, corpus.spellings
    for exact in (True, False):
        pattern = re.sub(r"\*+", "*", index.key(term, exact))
        # Lazy groups that never backtrack keep a query full of stars fast.
        first, *others = (re.escape(piece).replace(r"\?", ".") for piece in pattern.split("*"))
        line = re.compile(
            "\n"
            + first
            + "".join(f"(?>.*?{piece})" for piece in others[:-1])
            + "".join(f".*{piece}" for piece in others[-1:])
            + "(?=\n)"
        )
        forms, words = index.matching(line, exact)
        found = forms | np.append(words, False)[lexicon.word_of_form]  # a stop word, as −1, gets the last
        if found.any():
            break
    return np.asarray(found)
