"""One space of word vectors for a whole corpus, in which changes, senses, word sets and axes are all measured.

It needs no trained model, and only NumPy and SciPy, so the window's process can learn it. A large corpus's space is
cached in the user's cache folder. Word ids descend by count, so the first n ids are the n commonest words.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np
import platformdirs

from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.store.chunks import read_at
from wordtide.errors import WordtideError
from wordtide.filesystem import atomic_write
from wordtide.linalg.ppmi import ppmi
from wordtide.linalg.rows import Matrix, centred_unit_rows
from wordtide.linalg.svd import truncated_svd
from wordtide.progress import Progress
from wordtide.serialisation import save_array
from wordtide.tasks import run_tasks, single_threaded_blas

DIMENSIONS = 96
WINDOW = 5
SIF_SMOOTHING = 1e-3
"""The `a` in the weight a / (a + frequency) of a context word (smooth inverse frequency)."""
_MOST_WORDS = 30_000
_REGRESSION_WORDS = 4000
_MOST_TOKENS = 12_000_000
_BLOCK_TOKENS = 2**14
_BLOCKS_AT_ONCE = 128
_COUNTING_THREADS = 2  # each holds 100 MB
_SINGULAR_VALUE_POWER = 0.75
_LEAST_TOKENS_TO_CACHE = 500_000
_MOST_CACHED_ARRAYS = 40
_CACHE_VERSION = b"3"


@dataclass(frozen=True, eq=False)
class SharedSpace:
    """A truncated SVD of PPMI, with a row for each of the corpus's commonest words."""

    projections: np.ndarray
    """U·S: each word's PPMI, projected on the main axes."""
    singular_values: np.ndarray
    """S: the singular values."""
    a_la_carte: np.ndarray
    """The “à la carte” matrix, which maps the mean vector of a use's context words to a vector for the use."""
    frequency: np.ndarray
    """The words' shares of all studied words."""
    common_word_count: int
    """The number of commonest words on which the SVD was fitted. Rarer ones would add more noise than sense."""

    @cached_property
    def vectors(self) -> np.ndarray:
        """All words' vectors, centred and of unit length. A word with no positive PMI has zeros."""
        return _vectors(self.projections, self.singular_values, _SINGULAR_VALUE_POWER)

    def leading_vectors(self, dimensions: int, power: float) -> np.ndarray:
        """Return the common words' centred unit vectors, from the first `dimensions` columns of U·S^power."""
        return _vectors(
            self.projections[: self.common_word_count, :dimensions], self.singular_values[:dimensions], power
        )

    def sif_weights(self, smoothing: float) -> np.ndarray:
        """Return each word's smooth inverse frequency weight, which is small above a frequency of `smoothing`."""
        return np.asarray(smoothing / (smoothing + self.frequency), np.float32)


@cached_per_corpus
def shared_space(corpus: Corpus) -> SharedSpace:
    """Return the corpus's space, which is learnt once."""
    counts = corpus.lexicon.counts
    stacked = cached_array(corpus, _CACHE_VERSION, learn_space)
    singular_values, a_la_carte, projections = np.split(stacked, [1, 1 + DIMENSIONS])
    frequency = counts[: len(projections)] / counts.sum()
    return SharedSpace(projections, singular_values[0], a_la_carte, frequency, _common_words(counts))


def _vectors(projections: np.ndarray, singular_values: np.ndarray, power: float) -> np.ndarray:
    return centred_unit_rows(projections * np.where(singular_values > 0, singular_values, 1) ** np.float32(power - 1))


def _common_words(counts: np.ndarray) -> int:
    min_count = 5 if counts.sum() > 100_000 else 2
    return int(np.clip(np.count_nonzero(counts >= min_count), 1, 15_000))


def cached_array(corpus: Corpus, key: bytes, learn: Callable[[Corpus], np.ndarray]) -> np.ndarray:
    """Return what `learn` does. For a large corpus it is kept in the user's cache folder, under `key`."""
    if corpus.lexicon.counts.sum() <= _LEAST_TOKENS_TO_CACHE:
        return learn(corpus)
    digest = hashlib.sha256(key)
    sampled_forms = read_at(corpus.store.forms, np.arange(0, len(corpus.store.forms), 997))
    for array in (corpus.lexicon.counts, corpus.lexicon.word_of_form, sampled_forms, corpus.uncounted.ranges):
        digest.update(array.tobytes())
    folder = platformdirs.user_cache_path("Wordtide", appauthor=False) / "spaces"
    path = folder / f"{digest.hexdigest()[:24]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, allow_pickle=False))
    learnt = learn(corpus)
    with suppress(OSError, WordtideError):  # without a cache it is only slower next time
        folder.mkdir(parents=True, exist_ok=True)
        for old in sorted(folder.glob("*.npy"), key=lambda file: -file.stat().st_mtime)[_MOST_CACHED_ARRAYS:]:
            old.unlink()
        with atomic_write(path) as draft:
            save_array(draft, learnt)
    return learnt


def learn_space(corpus: Corpus) -> np.ndarray:
    """Return the singular values, the “à la carte” matrix and U·S, stacked in one matrix."""
    counts = corpus.lexicon.counts
    common = _common_words(counts)
    with single_threaded_blas():
        pairs = _count_pairs(corpus, int(np.clip(np.count_nonzero(counts > 1), 1, _MOST_WORDS)))
        weighted = ppmi(pairs[:, :common])
        axes, singular_values = truncated_svd(weighted[:common], DIMENSIONS)
        projections = weighted @ axes
        a_la_carte = _fit_a_la_carte(pairs, _vectors(projections, singular_values, _SINGULAR_VALUE_POWER), counts)
    return np.vstack([singular_values, a_la_carte, projections])


def _fit_a_la_carte(pairs: Matrix, vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the ridge regression of common words' vectors on their contexts' mean vectors (Khodak et al. 2018)."""
    weights = (SIF_SMOOTHING / (SIF_SMOOTHING + counts[: len(vectors)] / counts.sum())).astype(np.float32)
    common = pairs[:_REGRESSION_WORDS]
    contexts = common @ (vectors * weights[:, None]) / np.maximum(common @ weights, 1e-9)[:, None]
    weighted = contexts.astype(float) * np.log1p(counts[: len(contexts), None])
    gram = weighted.T @ contexts
    ridge = (0.1 * np.trace(gram) / DIMENSIONS + 1e-12) * np.eye(DIMENSIONS)
    return np.linalg.solve(gram + ridge, weighted.T @ vectors[: len(contexts)]).astype(np.float32)


def _count_pairs(corpus: Corpus, width: int) -> Matrix:
    """Return the `width` commonest words' co-occurrence counts. Past `_MOST_TOKENS`, only some blocks are read."""
    from scipy.sparse import csr_array

    token_count = len(corpus.store.forms)
    starts = range(0, token_count, _BLOCK_TOKENS * -(-token_count // _MOST_TOKENS))

    def count(portion: int, _: Progress) -> Matrix:
        block_starts = starts[portion * _BLOCKS_AT_ONCE : (portion + 1) * _BLOCKS_AT_ONCE]
        keys = np.concatenate([each for start in block_starts for each in _pair_keys(corpus, start, width)])
        keys.sort()
        run_starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        pairs = keys[run_starts]
        counts = np.diff(run_starts, append=len(keys)).astype(np.float32)
        row_starts = pairs.searchsorted(np.arange(width + 1, dtype=np.uint32) * width).astype(np.int32)
        return csr_array((counts, (pairs % width).astype(np.int32), row_starts), shape=(width, width))

    forward = reduce(add, run_tasks(count, [1] * -(-len(starts) // _BLOCKS_AT_ONCE), _COUNTING_THREADS, Progress()))
    return forward + forward.T


def _pair_keys(corpus: Corpus, start: int, width: int) -> list[np.ndarray]:
    """Return one block's pairs as earlier word × `width` + later word, in an array for each distance."""
    end = min(start + _BLOCK_TOKENS, len(corpus.store.forms))
    words = corpus.words_between(start, end)
    bounds = corpus.store.sentence_token
    starts = np.append(start, bounds[slice(*bounds.searchsorted(np.array([start + 1, end], bounds.dtype)))])
    # A sentence is numbered by its first token, and has −1 if its document is left out.
    sentences = np.repeat(np.where(corpus.document_of(starts) >= 0, starts, -1), np.diff(starts, append=end))
    kept = (words >= 0) & (words < width) & (sentences >= 0)
    words = words[kept].astype(np.uint32)
    sentences = sentences[kept]
    return [(words[:-gap] * width + words[gap:])[sentences[:-gap] == sentences[gap:]] for gap in range(1, WINDOW + 1)]
