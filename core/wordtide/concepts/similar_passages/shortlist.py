"""The first stage of a search: one pass through the text, which gives every sentence a rough score.

The score is linear in a sentence's words, so it needs a table by word and no index of the sentences.
"""

from collections.abc import Iterator

import numpy as np

from wordtide.concepts.similar_passages.encoder import REACH_TOKENS
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import Partition
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.store.arrays import concatenated_ranges

_MAX_SENTENCE_TOKENS = 2 * REACH_TOKENS
"""A longer sentence is cut into equal pieces, so that a text without punctuation can be searched too."""
_SHRINKAGE_WORDS = 3
_SENTENCES_AT_ONCE = 2_000_000


def shortlist(partition: Partition, affinities: np.ndarray, weights: np.ndarray, avoided: Hits, size: int) -> Hits:
    """Return the `size` best sentences of each cell, in the order of the text.

    A sentence's score is the weighted sum of its words' affinities, over the length of their weights. Reprints, and
    the sentences that hold one of `avoided`, are left out.
    """
    corpus = partition.corpus
    best = Hits.at(np.empty(0))
    best_scores = np.empty(0)
    for sentences, scores in _scored_sentences(corpus, partition.selected_documents, affinities, weights):
        is_wanted = (scores > 0) & (
            avoided.starts.searchsorted(sentences.starts) == avoided.starts.searchsorted(sentences.ends)
        )
        is_wanted &= ~corpus.reprints.holds(sentences.starts + sentences.lengths // 2)
        sentences = sentences[is_wanted]
        best = Hits(np.append(best.starts, sentences.starts), np.append(best.lengths, sentences.lengths))
        best_scores = np.append(best_scores, scores[is_wanted])
        rows = best_of_each(partition.cell_of[corpus.document_of(best.starts)], best_scores, size)
        best = best[rows]
        best_scores = best_scores[rows]
    return best


def best_of_each(cells: np.ndarray, scores: np.ndarray, size: int) -> np.ndarray:
    """Return the rows of the `size` highest scores in each cell, in ascending order."""
    by_cell = np.argsort(cells, kind="stable")
    kept = []
    for rows in np.split(by_cell, np.flatnonzero(np.diff(cells[by_cell])) + 1):
        kept.append(rows[np.argpartition(-scores[rows], size)[:size]] if len(rows) > size else rows)
    return np.sort(np.concatenate(kept))


def _scored_sentences(
    corpus: Corpus, documents: np.ndarray, affinities: np.ndarray, weights: np.ndarray
) -> Iterator[tuple[Hits, np.ndarray]]:
    """Yield the documents' sentences with their scores, a great many at a time."""
    # As the parts of a complex number, both sums take one look-up. Stop words, as −1, take the last entry.
    table = np.append(affinities * weights + 1j * weights**2, 0).astype(np.complex64)
    shrinkage = _SHRINKAGE_WORDS * np.average(weights**2, weights=corpus.lexicon.counts)
    parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    waiting = 0

    def joined() -> tuple[Hits, np.ndarray]:
        starts, lengths, sums = map(np.concatenate, zip(*parts, strict=True))
        parts.clear()
        return Hits(starts, lengths.astype(np.int16)), sums.real / np.sqrt(sums.imag + shrinkage)

    for run in corpus.runs(documents):
        if run.end > run.start:
            starts = _piece_starts(run.sentence_edges(corpus.store))
            sums = np.add.reduceat(table.take(corpus.words_between(run.start, run.end)), starts)
            parts.append((starts + run.start, np.diff(starts, append=run.end - run.start), sums))
            waiting += len(starts)
        if waiting > _SENTENCES_AT_ONCE:
            waiting = 0
            yield joined()
    if parts:
        yield joined()


def passage_starts(corpus: Corpus, hits: Hits) -> np.ndarray:
    """Return the first token of each hit's sentence, or of its piece of a long one."""
    first, end = hits.sentences(corpus)
    lengths = end - first
    pieces = -(-lengths // _MAX_SENTENCE_TOKENS)
    number = ((hits.starts - first + 1) * pieces - 1) // lengths
    return np.asarray(first + lengths * number // pieces)


def _piece_starts(edges: np.ndarray) -> np.ndarray:
    """Return the first token of each sentence that has any, and of each further piece of a long one."""
    lengths = np.diff(edges)
    pieces = -(-lengths // _MAX_SENTENCE_TOKENS)
    sentence = np.repeat(np.arange(len(pieces)), pieces)
    number = concatenated_ranges(np.zeros_like(pieces), pieces)
    return np.asarray(edges[sentence] + lengths[sentence] * number // pieces[sentence])
