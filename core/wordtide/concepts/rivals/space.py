"""The substitution space, in which words and phrases are near if one could stand in the other's place.

The shared space puts “nuclear” beside “weapon”, since it reads topics. This one reads the two tokens on either side of
a use, by position and with stop words, and puts it beside “atomic”. It is a truncated SVD of their PPMI.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from wordtide.concepts.counts import log_dice
from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.store.arrays import factorise
from wordtide.corpus.store.chunks import read_slice
from wordtide.corpus.store.token_runs import Run
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.linalg.ppmi import ALPHA
from wordtide.linalg.rows import Matrix, unit_rows
from wordtide.linalg.svd import truncated_svd
from wordtide.tasks import single_threaded_blas
from wordtide.uses.contexts import contexts_within, gather_contexts
from wordtide.uses.sample import evenly_sampled
from wordtide.uses.space import cached_array

SAMPLED_USES = 2000
"""About as many of a word's uses are read for its vector."""
_DIMENSIONS = 160
_REACH = 2
_OFFSETS = np.array([-2, -1, 1, 2])
_WORD_SLOTS = 5000
_STOP_SLOTS = 500
_SENTENCE_EDGE_SLOT = _WORD_SLOTS + _STOP_SLOTS
_RARE_WORD_SLOT = _SENTENCE_EDGE_SLOT + 1
_SLOTS = _RARE_WORD_SLOT + 1
_FEATURES = len(_OFFSETS) * _SLOTS
_MOST_WORDS = 20_000
_MOST_PHRASES = 3000
_MOST_TOKENS = 60_000_000
_MIN_PHRASE_LOG_DICE = 8.0
_SMALL_CORPUS_TOKENS = 500_000
_TEXT_LAYERS = ("token_byte", "token_length")
_CACHE_VERSION = b"2"


def min_uses(corpus: Corpus) -> int:
    """Return the fewest uses with which a word or a phrase can be a rival."""
    return 20 if corpus.lexicon.counts.sum() > _SMALL_CORPUS_TOKENS else 8


class ContextFeatures:
    """Turns contexts into features. A feature is a slot at an offset, and a slot is a common word or a stop word."""

    def __init__(self, corpus: Corpus) -> None:
        word_of_form = corpus.lexicon.word_of_form
        self._corpus = corpus
        self.lower_case = factorise(form.lower() for form, _, _ in corpus.store.entries)[1]
        """For each form id, a number that it shares with the same form in another letter case or with other tags."""
        stop_counts = np.bincount(self.lower_case, corpus.form_counts * (word_of_form == LEFT_OUT))
        stop_rank = np.argsort(np.argsort(-stop_counts, kind="stable"))[self.lower_case]
        word_slot = np.where(word_of_form < _WORD_SLOTS, word_of_form, _RARE_WORD_SLOT)
        stop_slot = np.where(stop_rank < _STOP_SLOTS, _WORD_SLOTS + stop_rank, _RARE_WORD_SLOT)
        self._slot_of_form = np.where(word_of_form == LEFT_OUT, stop_slot, word_slot).astype(np.int32)

        slot_counts = np.bincount(self._slot_of_form, corpus.form_counts, _SLOTS)
        slot_counts[_SENTENCE_EDGE_SLOT] = len(corpus.store.sentence_token)
        smoothed = (slot_counts + 1) ** ALPHA
        self._background = np.tile(smoothed / smoothed.sum(), len(_OFFSETS)).astype(np.float32)

    def of_hits(self, hits: Hits) -> np.ndarray:
        """Return hits × offsets: the features of each hit."""
        contexts = gather_contexts(self._corpus, hits, _REACH)
        return self.of_tokens(contexts.forms, contexts.inside)

    def of_tokens(self, forms: np.ndarray, inside: np.ndarray) -> np.ndarray:
        """Return uses × offsets: the features of these fields of some `Contexts`."""
        columns = _REACH + _OFFSETS
        slots = np.where(inside[:, columns], self._slot_of_form.take(forms[:, columns]), _SENTENCE_EDGE_SLOT)
        return slots + np.arange(0, _FEATURES, _SLOTS, dtype=np.int32)

    def ppmi(self, rows: np.ndarray, features: np.ndarray, row_count: int) -> Matrix:
        """Return rows × features of PPMI, given each use's row and features.

        The background is the whole corpus's, so a query's row is weighted as those of the space were.
        """
        from scipy.sparse import csr_array

        keys = (rows.astype(np.uint32)[:, None] * np.uint32(_FEATURES) + features.astype(np.uint32)).ravel()
        keys, counts = np.unique(keys, return_counts=True)
        row, feature = np.divmod(keys, np.uint32(_FEATURES))
        ratio = counts / (np.bincount(rows, minlength=row_count)[row] * self._background[feature])
        kept = (ratio > 1) & (feature % _SLOTS != _RARE_WORD_SLOT)
        row_starts = row[kept].searchsorted(np.arange(row_count + 1)).astype(np.int32)
        entries = np.log(ratio[kept]).astype(np.float32), feature[kept].astype(np.int32), row_starts
        return csr_array(entries, shape=(row_count, _FEATURES))


@dataclass(frozen=True, eq=False)
class SubstitutionSpace:
    """Unit vectors for the commonest words, and for some phrases of two words that keep together."""

    features: ContextFeatures
    phrase_forms: np.ndarray
    """phrases × 2: a form id for each of their words."""
    axes: np.ndarray
    """features × dimensions."""
    centre: np.ndarray
    vectors: np.ndarray
    """A row for each of the first `word_count` word ids, and then for each phrase."""
    counts: np.ndarray
    """The uses of each row's word or phrase."""

    @property
    def word_count(self) -> int:
        return len(self.vectors) - len(self.phrase_forms)

    @cached_property
    def _phrase_keys(self) -> np.ndarray:
        return _bigram_keys(self.features, *self.phrase_forms.T)

    def is_phrase(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return a mask of the pairs of form ids that are among its phrases."""
        return np.isin(_bigram_keys(self.features, first, second), self._phrase_keys)

    def embed(self, hits: Hits, rows: np.ndarray, row_count: int) -> np.ndarray:
        """Return a vector for each of some expressions, given their hits and the row to which each hit belongs."""
        projections = self.features.ppmi(rows, self.features.of_hits(hits), row_count) @ self.axes
        return _centred(projections, self.centre)

    def embed_each(self, expressions: Sequence[Hits], sample_size: int = SAMPLED_USES) -> np.ndarray:
        """Return a vector for each of some sets of hits, from an even sample of it."""
        samples = [evenly_sampled(each, sample_size) for each in expressions]
        starts = np.concatenate([each.starts for each in samples])
        lengths = np.concatenate([each.lengths for each in samples])
        rows = np.repeat(np.arange(len(samples)), [len(each) for each in samples])
        return self.embed(Hits(starts, lengths), rows, len(samples))

    def name_of(self, row: int, corpus: Corpus) -> str:
        """Return the word or the phrase that has a row."""
        if row < self.word_count:
            return corpus.lexicon.words[row]
        return " ".join(corpus.store.entries[form][0] for form in self.phrase_forms[row - self.word_count].tolist())


def _centred(projections: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return unit_rows(unit_rows(projections) - centre) * projections.any(axis=1, keepdims=True)


@cached_per_corpus
def substitution_space(corpus: Corpus) -> SubstitutionSpace:
    """Return the corpus's space, which is learnt once."""
    features = ContextFeatures(corpus)
    phrases = cached_array(corpus, b"phrases" + _CACHE_VERSION, partial(_find_phrases, features))
    stacked = cached_array(corpus, b"substitutes" + _CACHE_VERSION, partial(_learn, features, phrases))
    axes, centre, vectors = np.split(stacked, [_FEATURES, _FEATURES + 1])
    return SubstitutionSpace(features, phrases[:, :2], axes, centre, vectors, _row_counts(corpus, phrases))


def _bigram_keys(features: ContextFeatures, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return features.lower_case.take(first).astype(np.int64) << 32 | features.lower_case.take(second)


def _word_count(corpus: Corpus) -> int:
    return int(np.clip(np.count_nonzero(corpus.lexicon.counts >= min_uses(corpus)), 1, _MOST_WORDS))


def _row_counts(corpus: Corpus, phrases: np.ndarray) -> np.ndarray:
    return np.append(corpus.lexicon.counts[: _word_count(corpus)], phrases[:, 2])


def _stride(corpus: Corpus) -> int:
    """Return n, where every nth run of the text is read."""
    return 1 + len(corpus.store.forms) // _MOST_TOKENS


def _read_runs(corpus: Corpus) -> Iterator[tuple[Run, np.ndarray, np.ndarray, np.ndarray]]:
    """Yield each run with its forms, its words, and the tokens that start two common words within a sentence."""
    word_count = _word_count(corpus)
    for run in list(corpus.runs(range(len(corpus.documents))))[:: _stride(corpus)]:
        forms = read_slice(corpus.store.forms, run.start, run.end)
        words = corpus.words_of(forms, run.start)
        words[words >= word_count] = LEFT_OUT
        starts_bigram = np.append((words[:-1] != LEFT_OUT) & (words[1:] != LEFT_OUT), False)
        starts_bigram[run.sentence_edges(corpus.store)[1:] - 1] = False
        yield run, forms, words, np.flatnonzero(starts_bigram)


def _find_phrases(features: ContextFeatures, corpus: Corpus) -> np.ndarray:
    """Return the commonest bigrams of forms that keep together, as rows of two form ids and a count, by their keys."""
    parts = []
    for run, forms, _, starts in _read_runs(corpus):
        # Punctuation is no token. It shows as a gap of more than one byte, as in “peace, security”.
        offsets, lengths = (read_slice(corpus.store.layer(name), run.start, run.end) for name in _TEXT_LAYERS)
        starts = starts[offsets[starts + 1] - offsets[starts] <= lengths[starts].astype(np.int64) + 1]
        parts.append(_bigram_keys(features, forms[starts], forms[starts + 1]))
    keys, counts = np.unique(np.concatenate(parts), return_counts=True)
    counts *= _stride(corpus)
    is_common = counts >= min_uses(corpus)
    counts = counts[is_common]
    first, second = np.divmod(keys[is_common], 2**32)
    form_counts = np.bincount(features.lower_case, corpus.form_counts)
    is_strong = log_dice(counts, form_counts[first], form_counts[second]) >= _MIN_PHRASE_LOG_DICE
    strong = np.flatnonzero(is_strong & (first != second))
    best = np.sort(strong[np.argsort(-counts[strong], kind="stable")[:_MOST_PHRASES]])

    commonest_form = np.zeros(len(form_counts), np.int64)
    by_count = np.argsort(corpus.form_counts, kind="stable")
    commonest_form[features.lower_case[by_count]] = by_count  # of repeated indices, NumPy keeps the last
    return np.column_stack([commonest_form[first[best]], commonest_form[second[best]], counts[best]])


def _learn(features: ContextFeatures, phrases: np.ndarray, corpus: Corpus) -> np.ndarray:
    """Return the axes, the centre and the vectors, stacked in one matrix."""
    rows, contexts = map(np.concatenate, zip(*_sample_contexts(features, phrases, corpus), strict=True))
    word_count = _word_count(corpus)
    weighted = features.ppmi(rows, contexts, word_count + len(phrases))
    with single_threaded_blas():
        axes, singular_values = truncated_svd(unit_rows(weighted[:word_count]), _DIMENSIONS)
        axes = axes / np.sqrt(np.where(singular_values > 0, singular_values, 1))
        projections = weighted @ axes
    centre = unit_rows(projections[:word_count]).mean(axis=0)
    return np.vstack([axes, centre, _centred(projections, centre)]).astype(np.float32)


def _sample_contexts(
    features: ContextFeatures, phrases: np.ndarray, corpus: Corpus
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, run by run, the rows in the space of a random sample of uses, and their features."""
    word_count = _word_count(corpus)
    phrase_keys = np.append(_bigram_keys(features, phrases[:, 0], phrases[:, 1]), -1)
    starts_phrase = np.isin(features.lower_case, phrase_keys[:-1] >> 32)
    chance = np.append(SAMPLED_USES * _stride(corpus) / _row_counts(corpus, phrases), 0)  # the last is for LEFT_OUT
    joined = set(corpus.lexicon.phrases[1].tolist())
    lengths = [corpus.lexicon.words[word].count(" ") + 1 if word in joined else 1 for word in range(word_count)]
    row_lengths = np.array(lengths + [2] * len(phrases), np.int16)
    rng = np.random.default_rng(0)
    for run, forms, words, bigrams in _read_runs(corpus):
        bigrams = bigrams[starts_phrase.take(forms[bigrams])]
        keys = _bigram_keys(features, forms[bigrams], forms[bigrams + 1])
        phrase = phrase_keys[:-1].searchsorted(keys)
        is_phrase = phrase_keys[phrase] == keys
        rows = np.append(words, word_count + phrase[is_phrase])
        tokens = np.append(np.arange(len(words)), bigrams[is_phrase])
        is_drawn = rng.random(len(rows)) < chance.take(rows)
        rows = rows[is_drawn]
        tokens = tokens[is_drawn]

        edges = run.sentence_edges(corpus.store)
        sentence = np.repeat(np.arange(len(edges) - 1), np.diff(edges))[tokens]
        hits = Hits(tokens + run.start, row_lengths[rows])
        after = edges[sentence + 1] - tokens - hits.lengths
        contexts = contexts_within(corpus, hits, _REACH, tokens - edges[sentence], after)
        yield rows.astype(np.int32), features.of_tokens(contexts.forms, contexts.inside).astype(np.uint16)
