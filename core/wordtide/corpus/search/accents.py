"""The uses that a query misses only because they have other accents."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits, union
from wordtide.corpus.search.query import SavedDefinitions, find
from wordtide.corpus.search.syntax import SAVED_FIELDS, SET, Term, parse, terms_in
from wordtide.corpus.search.terms import forms_of
from wordtide.corpus.store.chunks import read_at
from wordtide.wording import join_few, plural


class OtherAccents(NamedTuple):
    """The uses that differ from a query only in their accents, and their spellings."""

    hits: Hits
    spellings: list[str]
    """The commonest first."""

    def sentence(self) -> str:
        """Return a sentence that counts and names them, or an empty one if there are none."""
        if not len(self.hits):
            return ""
        verb = "is" if len(self.hits) == 1 else "are"
        return f"{plural(len(self.hits), 'more use')} {verb} written with other accents: {join_few(self.spellings)}."

    def added_to(self, hits: Hits) -> Hits:
        """Return the query's own hits together with these."""
        return union([hits, self.hits]).outermost()


NO_OTHER_ACCENTS = OtherAccents(Hits.at(np.empty(0)), [])


def other_accents(
    corpus: Corpus, query: str, saved: SavedDefinitions | None, documents: np.ndarray | None = None
) -> OtherAccents:
    """Return what the query would also find if accents were ignored, in a mask of `documents` or in all."""
    if not any(_depends_on_accents(corpus, term) for term in terms_in(parse(query))):  # a fast path for most queries
        return NO_OTHER_ACCENTS
    hits = find(corpus, query, saved, any_accents=True)
    hits = hits[~hits.inside(find(corpus, query, saved))]
    if documents is not None:
        hits = hits[documents[corpus.document_of(hits.starts)]]
    spellings: Counter[str] = Counter()
    for start, end in zip(hits.starts[:5000].tolist(), hits.ends.tolist(), strict=False):
        tokens = np.union1d(np.arange(start, end), np.array(hits.partners_of(start), np.int64))  # either may differ
        forms = read_at(corpus.store.forms, tokens).tolist()
        spellings[" ".join(corpus.rules.spell(corpus.store.entries[form][0]) for form in forms)] += 1
    return OtherAccents(hits, [spelling for spelling, _ in spellings.most_common()])


def _depends_on_accents(corpus: Corpus, term: Term) -> bool:
    if term.field in SAVED_FIELDS:
        return term.field == SET
    return not np.array_equal(forms_of(corpus, term), forms_of(corpus, term, any_accents=True))
