"""The replacements in a whole corpus: pairs of words that could stand for each other, of which one rose as one fell.

The pairs are chosen without their dates, and all of them count towards the false discovery rate. Only those whose rates
moved against each other are shuffled, by the ranking's own test, and the rest have a p-value of 1.
"""

from collections.abc import Sequence

import numpy as np

from wordtide.change.from_uses.detection.interval_search import IntervalSearch
from wordtide.change.from_uses.explanation.artefacts import SPELLING
from wordtide.concepts.counts import document_term_matrix
from wordtide.concepts.rivals.competition import MIN_EXCHANGE_LIKENESS, Competition, Exchanges
from wordtide.concepts.rivals.kinds import are_spellings, word_kinds
from wordtide.concepts.rivals.space import min_uses, substitution_space
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.form_index import build_form_index
from wordtide.corpus.search.query import word_hits
from wordtide.progress import Progress
from wordtide.stats.false_discovery import SIGNIFICANT_Q
from wordtide.stats.permutation import PermutationTest
from wordtide.table import Row, Table
from wordtide.uses.cell_means import Cells
from wordtide.uses.sources import Sources
from wordtide.uses.timeline import Timeline

COLUMNS = (
    *("old", "new", "year", "overtook", "likeness"),
    *("old_per_million_before", "old_per_million_after", "new_per_million_before", "new_per_million_after"),
    *("q", "kind", "kind_detail"),
)
_TIMES_MIN_USES = 5
"""A pair needs so many times the uses of one word's rival, since nobody has asked about it."""
_MOST_WORDS = 10_000
_NEIGHBOURS = 5
_MIN_STRENGTH = 0.25
_MOST_TESTED = 400
_BATCH_WORDS = 1000
_BATCH_PAIRS = 20


def find_replacements(timeline: Timeline, sources: Sources, progress: Progress) -> Table:
    """Return the replacements in a dated timeline that pass the test, the clearest first."""
    corpus = timeline.corpus
    competition = Competition(timeline, sources)
    if not len(competition.cuts):
        return Table(COLUMNS, [])
    learning, testing = progress.split(3, 1)
    learning.update(0, "Learning which words can stand for each other")
    word_count = min(substitution_space(corpus).word_count, _MOST_WORDS)
    by_step = competition.by_step(document_term_matrix(corpus)[competition.documents])[:word_count]
    words = np.flatnonzero(timeline.counts[:word_count].sum(axis=1) >= _TIMES_MIN_USES * min_uses(corpus))
    pairs, likeness, nearness = _near_pairs(corpus, words[~word_kinds(corpus).is_function_word[words]])
    if not len(pairs):
        return Table(COLUMNS, [])
    batches = np.array_split(pairs, 1 + len(pairs) // _BATCH_WORDS)
    parts = (competition.exchanges(by_step[batch[:, 0]], by_step[batch[:, 1]]) for batch in batches)
    exchanges = Exchanges(*map(np.concatenate, zip(*parts, strict=True)))
    pairs = np.where(exchanges.direction[:, None] < 0, pairs[:, ::-1], pairs)  # the old word first
    scores = likeness * nearness**4 * exchanges.strength
    rows = _best_of_each_word(pairs, np.where(exchanges.strength >= _MIN_STRENGTH, scores, 0))[:_MOST_TESTED]
    learning.update(1)

    build_form_index(corpus.store)
    q = _test(competition, pairs[rows], len(pairs) - len(rows), testing)
    passed = ((row, each) for row, each in zip(rows, q.tolist(), strict=True) if each < SIGNIFICANT_Q)
    return Table(COLUMNS, [_row(competition, pairs[n], exchanges.cut[n], likeness[n], each) for n, each in passed])


def _near_pairs(corpus: Corpus, words: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the pairs of word ids that are among each other's nearest, with their likeness and their nearness.

    Nearness is the likeness over the geometric mean of each word's highest. It is low inside a large class of words
    that are all alike, such as crops or months. Where there are tags, a pair has one part of speech.
    """
    if len(words) < 2:
        return np.empty((0, 2), np.int64), np.empty(0), np.empty(0)
    vectors = substitution_space(corpus).vectors[words]
    tags = np.unique(corpus.parts_of_speech[words], return_inverse=True)[1]
    neighbour_count = min(_NEIGHBOURS, len(words) - 1)
    neighbours = np.empty((len(words), neighbour_count), np.int64)
    cosines = np.empty(neighbours.shape, np.float32)
    for rows in np.array_split(np.arange(len(words)), 1 + len(words) // _BATCH_WORDS):
        block = vectors[rows] @ vectors.T * (tags[rows, None] == tags)
        block[np.arange(len(rows)), rows] = -1
        neighbours[rows] = np.argpartition(block, -neighbour_count, axis=1)[:, -neighbour_count:]
        cosines[rows] = np.take_along_axis(block, neighbours[rows], axis=1)
    own = np.arange(len(words))[:, None]
    is_mutual = (neighbours[neighbours] == own[:, :, None]).any(axis=2)
    first, place = np.nonzero(is_mutual & (own < neighbours) & (cosines >= MIN_EXCHANGE_LIKENESS))
    second = neighbours[first, place]
    highest = cosines.max(axis=1)
    likeness = cosines[first, place]
    return words[np.column_stack([first, second])], likeness, likeness / np.sqrt(highest[first] * highest[second])


def _best_of_each_word(pairs: np.ndarray, scores: np.ndarray) -> list[int]:
    """Return the rows with a positive score, the best first, without those whose old or new word is already listed."""
    rows = []
    olds = set()
    news = set()
    for row in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)].tolist():
        old, new = pairs[row].tolist()
        if old not in olds and new not in news:
            rows.append(row)
            olds.add(old)
            news.add(new)
    return rows


def _test(competition: Competition, pairs: np.ndarray, screened_out: int, progress: Progress) -> np.ndarray:
    """Return the q-value of each pair. A source's value is the new word's share of its uses of the two."""
    corpus = competition.timeline.corpus
    sources = competition.sources
    test = PermutationTest(pairs[:, 0], seed=0, screened_out=screened_out, target_q=SIGNIFICANT_Q)

    def by_source(words: np.ndarray) -> np.ndarray:
        hits = (word_hits(corpus, corpus.lexicon.words[word]).counted(corpus) for word in words)
        return np.array([competition.by_source(competition.by_document(each)) for each in hits])

    def add_pairs(rows: Sequence[int], message: str, progress: Progress) -> None:
        for start in range(0, len(rows), _BATCH_PAIRS):
            progress.update(start / len(rows), message)
            batch = list(rows[start : start + _BATCH_PAIRS])
            old, new = map(by_source, pairs[batch].T)
            pair, source = np.nonzero(old + new)
            uses = (old + new)[pair, source].astype(np.float32)
            shares = (new[pair, source] / uses).astype(np.float32)[:, None]
            cells = Cells(len(batch), pair, source, sources.step[source], uses, shares, sources.step[source])
            keys = sources.bundle_keys[source]
            search = IntervalSearch.plan(competition.timeline, cells, sources.stratum[source], keys)
            for number, sample in search.permutation_samples().items():
                test.add_word(batch[number], sample)

    first_round, later_rounds = progress.split(1, 1)
    add_pairs(range(len(pairs)), "Testing the pairs against shuffled dates", first_round)
    test.finish(add_pairs, later_rounds)
    return test.q_values()


def _row(competition: Competition, pair: np.ndarray, cut: int, likeness: float, q: float) -> Row:
    corpus = competition.timeline.corpus
    old, new = (corpus.lexicon.words[word] for word in pair)
    hits = [competition.timeline.within(word_hits(corpus, word)) for word in (old, new)]
    found = competition.replacement((old, hits[0]), (new, hits[1]), int(cut))
    kind, detail = found.artefact
    kinds = word_kinds(corpus)
    spelling = SPELLING if are_spellings(corpus, old, new) else ""
    if by_form := kinds.kind_of(pair[:1]) or kinds.kind_of(pair[1:]) or spelling:
        kind = by_form
        detail = ""
    overtook = "yes" if found.overtook else "no"
    return old, new, found.year, overtook, float(likeness), *found.old_rates, *found.new_rates, q, kind, detail
