"""Ranking passages by their likeness to those that are right, and away from those that are wrong.

Ridge regression on the marked passages, with 1 for right and 0 for wrong, gives a direction. A passage's likeness is
its projection on that.
"""

from dataclasses import dataclass

import numpy as np

from wordtide.concepts.similar_passages.copies import first_without_copies
from wordtide.concepts.similar_passages.encoder import (
    Direction,
    PassageEncoder,
    PassageVectors,
    marked_words,
    passage_encoder,
    passage_ranges,
)
from wordtide.concepts.similar_passages.shortlist import shortlist
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.concordance import Concordance
from wordtide.corpus.search.hits import Hits, union
from wordtide.corpus.search.syntax import literal_query
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.errors import WordtideError
from wordtide.linalg.rows import unit_rows
from wordtide.table import Table
from wordtide.wording import plural

NO_HITS = Hits.at(np.empty(0))
_LISTED_PASSAGES = 200
_MIN_LISTED_PER_CELL = 3
_MAX_CELLS = 500
_SHORTLISTED_PER_LISTED = 40
_RIDGE = 1.0
_MAX_FITTED_PASSAGES = 2000
_KEY_WORDS = 3


@dataclass(frozen=True, eq=False)
class SimilarPassages:
    """The passages that a search has found, in the order of the text."""

    partition: Partition
    hits: Hits
    """In each passage, the word that best answers to the marked words of those that are right."""
    likeness: np.ndarray
    copies: int
    """How many more were passed over, as they repeat a marked passage or a better one."""

    @property
    def cells(self) -> np.ndarray:
        """Each passage's cell in the partition."""
        return np.asarray(self.partition.cell_of[self.partition.corpus.document_of(self.hits.starts)])

    @property
    def order(self) -> np.ndarray:
        """The rows by cell, and the most alike first in each."""
        return np.lexsort((-self.likeness, self.cells))

    @property
    def notes(self) -> list[str]:
        """What was left out."""
        return (
            [f"Left out as nearly word for word the same as another: {plural(self.copies, 'passage')}."]
            if self.copies
            else []
        )

    def table(self, rows: np.ndarray | None = None) -> Table:
        """Return the passages with their likeness, and their group and period if there are several."""
        cells = self.cells
        is_divided = self.partition.size > 1

        def further_cells(row: int) -> tuple[float | str, ...]:
            group, period = divmod(int(cells[row]), len(self.partition.periods))
            names = self.partition.groups[group], self.partition.periods[period].name
            return round(float(self.likeness[row]), 4), *(names if is_divided else ())

        columns = ("likeness", "group", "period") if is_divided else ("likeness",)
        concordance = Concordance(self.partition.corpus, self.hits)
        return concordance.full_table(columns, further_cells, self.order if rows is None else rows)


def similar_passages(
    partition: Partition, right: Hits, wrong: Hits = NO_HITS, without: Hits = NO_HITS
) -> SimilarPassages:
    """Return the passages of each cell that are most like those around the `right` uses, one to a sentence.

    The marked passages are not among them, nor are their copies, any reprint, or a passage with a hit of `without`.
    """
    if not len(right):
        raise WordtideError("Give at least one passage that is right, to search from.")
    corpus = partition.corpus
    cell_count = len(np.unique(partition.cell_of[partition.selected_documents]))
    if cell_count > _MAX_CELLS:
        raise WordtideError(f"That makes {cell_count:,} groups and periods. Choose up to {_MAX_CELLS}.")
    per_cell = max(_LISTED_PASSAGES // cell_count, _MIN_LISTED_PER_CELL)

    encoder = passage_encoder(corpus)
    marked = Hits(np.append(right.starts, wrong.starts), np.append(right.lengths, wrong.lengths))
    step = 1 + len(marked) // _MAX_FITTED_PASSAGES
    direction = fit_direction(encoder.encode(corpus, marked[::step]), len(right[::step]))
    affinities = encoder.affinities(direction)
    avoided = union([marked, without])
    sentences = shortlist(partition, affinities, encoder.word_weights, avoided, per_cell * _SHORTLISTED_PER_LISTED)
    hits = _counterparts(corpus, sentences, affinities + _likeness_to_marked_words(corpus, encoder, right))
    # A passage may reach beyond its piece of a long sentence.
    hits = hits[~hits.has_other_within(avoided, *passage_ranges(corpus, hits)) & ~corpus.reprints.holds(hits.starts)]

    likeness = encoder.encode(corpus, hits).project(direction)
    ranked = np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness > 0)]
    cells = partition.cell_of[corpus.document_of(hits.starts[ranked])]
    kept, copies = first_without_copies(corpus, hits[ranked], cells, per_cell, marked)
    rows = np.sort(ranked[kept])
    return SimilarPassages(partition, hits[rows], likeness[rows], copies)


def key_words(partition: Partition, examples: Hits) -> list[str]:
    """Return, as queries, the examples' marked words and the few others on which a search for them leans most."""
    corpus = partition.corpus
    encoder = passage_encoder(corpus)
    found = encoder.encode(corpus, similar_passages(partition, examples).hits).words
    shares = encoder.encode(corpus, examples).words.sum(axis=0) * found.sum(axis=0)
    marked = marked_words(corpus, examples)[1]
    shares[marked] = 0
    strongest = np.argsort(-shares, kind="stable")[: min(_KEY_WORDS, np.count_nonzero(shares))]
    return [literal_query(corpus.lexicon.words[each]) for each in dict.fromkeys([*marked, *strongest])]


def fit_direction(marked: PassageVectors, right_count: int) -> Direction:
    """Return the unit direction of the ridge regression on the marked passages, of which the first are right."""
    if not marked.words[:right_count].nnz:
        raise WordtideError("These passages have only stop words, so there is nothing to compare. Choose another.")
    count = len(marked.topics)
    targets = (np.arange(count) < right_count).astype(float)
    gram = marked.dots(marked)
    weights = np.linalg.solve(gram + _RIDGE * np.eye(count), targets)
    weights /= np.sqrt(weights @ gram @ weights) + 1e-12
    return Direction((weights @ marked.topics).astype(np.float32), marked.words.T @ weights)


def _likeness_to_marked_words(corpus: Corpus, encoder: PassageEncoder, right: Hits) -> np.ndarray:
    """Return each word's cosine with the mean of the marked words. Those themselves get 1 more."""
    words = marked_words(corpus, right)[1]
    vectors = encoder.word_vectors
    likeness = np.zeros(len(encoder.word_weights), np.float32)
    likeness[: len(vectors)] = vectors @ unit_rows(vectors[words[words < len(vectors)]].sum(axis=0, keepdims=True))[0]
    likeness[words] += 1
    return likeness


def _counterparts(corpus: Corpus, sentences: Hits, score_of_word: np.ndarray) -> Hits:
    """Return the first token of each sentence whose word has the highest score there."""
    lengths = sentences.lengths.astype(np.int64)
    tokens = concatenated_ranges(sentences.starts, lengths)
    scores = np.append(score_of_word, -np.inf)[corpus.words_at(tokens)]
    order = np.lexsort((-scores, np.repeat(np.arange(len(sentences)), lengths)))
    return Hits.at(tokens[order[np.cumsum(lengths) - lengths]])
