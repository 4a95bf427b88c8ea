"""Searching and marking by the ids of uses, for the API and the command line."""

from collections.abc import Sequence

import numpy as np

from wordtide.concepts.similar_passages.search import NO_HITS, SimilarPassages, key_words, similar_passages
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.concordance import Concordance
from wordtide.corpus.search.hits import Hits, union
from wordtide.corpus.search.query import SavedDefinitions, find
from wordtide.corpus.search.syntax import split_list
from wordtide.errors import WordtideError
from wordtide.results.corpus.passage_sets.log import EXAMPLE, RIGHT, UNMARKED, WRONG, PassageSet, PassageSets
from wordtide.table import Row, Table

Ids = Sequence[int] | np.ndarray


def uses_by_id(corpus: Corpus, ids: Ids) -> Hits:
    """Return the uses with these ids, or raise if one is not in the corpus."""
    for use in ids:
        is_token = isinstance(use, int | np.integer) and 0 <= use < len(corpus.store.forms)
        if not is_token or corpus.document_of(np.array(use)) < 0:
            raise WordtideError(
                f"This corpus has no use “{use}”. Take one from the column “use” of a list of passages."
            )
    return Hits.at(np.unique(np.array(ids, np.int64)))


def examples_of(passage_set: PassageSet) -> Hits:
    """Return the passages with which a set began or, if none of them is left, all that are right."""
    return passage_set.marked(EXAMPLE) or passage_set.accepted


def hits_of_any(corpus: Corpus, saved: SavedDefinitions, queries: str | Sequence[str]) -> Hits:
    """Return the hits of any of some queries, of which there may be none."""
    return union([NO_HITS, *(find(corpus, query, saved) for query in split_list(queries))])


def search(
    sets: PassageSets,
    saved: SavedDefinitions,
    partition: Partition,
    uses: Ids,
    set_name: str | None,
    other_words: bool,
    without: str | Sequence[str],
) -> tuple[SimilarPassages, list[str]]:
    """Return the passages like some uses and those of a set, and notes on what was left out."""
    passage_set = sets.named(set_name) if set_name else PassageSet("", [])
    given = uses_by_id(partition.corpus, uses)
    avoided = split_list(without)
    if other_words:
        avoided += key_words(partition, union([given, examples_of(passage_set)]))
    right = union([given, passage_set.accepted])
    wrong = passage_set.marked(WRONG)
    found = similar_passages(partition, right, wrong, hits_of_any(partition.corpus, saved, avoided))
    notes = [f"Only passages without {', '.join(avoided)}."] if avoided else []
    return found, [*notes, *found.notes, *passage_set.notes]


def mark_passages(corpus: Corpus, sets: PassageSets, name: str, right: Ids, wrong: Ids, unmarked: Ids) -> None:
    """Mark passages in a set. The first that are right in a new set are its examples."""
    if twice := [use for use in right if use in wrong]:
        raise WordtideError(f"The use {twice[0]} cannot be both right and wrong.")
    ids = {UNMARKED: unmarked, RIGHT if sets.get(name) else EXAMPLE: right, WRONG: wrong}
    sets.mark(name, {verdict: uses_by_id(corpus, each) for verdict, each in ids.items()})


def marks_table(corpus: Corpus, passage_sets: Sequence[PassageSet]) -> Table:
    """Return the marked passages of some sets, each with its set and its mark."""
    columns = ("set", "mark")

    def rows_of(passage_set: PassageSet, verdict: str) -> Sequence[Row]:
        concordance = Concordance(corpus, passage_set.marked(verdict))
        return concordance.full_table(columns, lambda _: (passage_set.name, verdict)).rows

    rows = [row for each in passage_sets for verdict in (EXAMPLE, RIGHT, WRONG) for row in rows_of(each, verdict)]
    return Table(Concordance(corpus, NO_HITS).full_table(columns).columns, rows)
