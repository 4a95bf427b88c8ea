"""One space of words for a whole corpus, in which changes, senses, word sets and axes are all measured.

It needs no model, and only NumPy and SciPy, so the window can learn it. That of a large corpus is kept in the user's
cache folder.
"""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
import platformdirs

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.keeping import kept_with_corpus
from wordtide.corpus.store.passing import picked
from wordtide.disk import replacing
from wordtide.errors import WordtideError
from wordtide.files import save_array
from wordtide.models.space import unit_rows
from wordtide.progress import Progress
from wordtide.tasks import repeatable_arithmetic, run_tasks

DIMENSIONS = 96
WINDOW = 5
ALPHA = 0.75
"""The power that smooths the contexts' distribution in PPMI."""
COMPANY_SMOOTHING = 1e-3
_MOST_WORDS = 30_000
_MOST_COMMON_WORDS = 15_000
_REGRESSION_WORDS = 4000
_MOST_TOKENS = 12_000_000
_BLOCK_TOKENS = 2**14
_BLOCKS_AT_ONCE = 128
_COUNTING_THREADS = 2
"""Each holds 100 MB."""
_POWER = 0.75
_SPARE_AXES = 16
_ITERATIONS = 3
_RIDGE = 0.1
_LEAST_KEPT_WORDS = 500_000
_MOST_KEPT_SPACES = 20
_CACHE_VERSION = b"3"


@dataclass(frozen=True, eq=False)
class SharedSpace:
    """A truncated SVD of PPMI, with a row for each of the corpus's first word ids."""

    projections: np.ndarray
    """U·S: each word's PPMI, projected on the main axes."""
    strengths: np.ndarray
    """S: the singular values."""
    from_company: np.ndarray
    """Turns the mean vector of the words around a use into the vector of what is meant there (“à la carte”)."""
    frequency: np.ndarray
    """The words' shares of all studied words."""
    common_words: int
    """So many of the first words decided the axes. The rarer ones would add more noise than sense."""

    @cached_property
    def vectors(self) -> np.ndarray:
        """For all words, in all dimensions: centred and of unit length, or zero for one with no telling company."""
        return _vectors(self.projections, self.strengths, _POWER)

    def leading(self, dimensions: int, power: float) -> np.ndarray:
        """The same for the common words alone, from the first columns of U·S^power."""
        return _vectors(self.projections[: self.common_words, :dimensions], self.strengths[:dimensions], power)

    def damping(self, smoothing: float) -> np.ndarray:
        """Weights that are small for words more frequent than `smoothing`."""
        return np.asarray(smoothing / (smoothing + self.frequency), np.float32)


@kept_with_corpus
def shared_space(corpus: Corpus) -> SharedSpace:
    """The corpus's space, which is learnt once."""
    counts = corpus.lexicon.counts
    stacked = _kept_or_learnt(corpus) if counts.sum() > _LEAST_KEPT_WORDS else _learn(corpus)
    strengths, from_company, projections = np.split(stacked, [1, 1 + DIMENSIONS])
    frequency = counts[: len(projections)] / counts.sum()
    return SharedSpace(projections, strengths[0], from_company, frequency, _common_words(counts))


def ppmi(counts: Any) -> Any:
    """The positive pointwise mutual information of a CSR matrix of counts, with smoothed columns."""
    weighted = counts.astype(np.float32, copy=True)
    smoothed = counts.sum(axis=0) ** ALPHA
    weighted.data /= (smoothed / max(smoothed.sum(), 1)).astype(np.float32)[weighted.indices]
    weighted.data /= np.repeat(counts.sum(axis=1), np.diff(weighted.indptr))
    np.log(np.maximum(weighted.data, 1, out=weighted.data), out=weighted.data)
    weighted.eliminate_zeros()
    return weighted


def decompose(matrix: Any, dimensions: int) -> tuple[np.ndarray, np.ndarray]:
    """V and S of a sparse matrix's truncated SVD, by subspace iteration. Past its rank they are zero."""
    halves = matrix[::2], matrix[1::2]

    def squared_times(basis: np.ndarray) -> np.ndarray:
        return np.asarray(sum(run_tasks(lambda n, _: halves[n].T @ (halves[n] @ basis), [1, 1], None, Progress())))

    product = np.random.default_rng(0).standard_normal((matrix.shape[1], dimensions + _SPARE_AXES), np.float32)
    for _ in range(_ITERATIONS):
        basis = _orthonormal(product)
        product = squared_times(basis)
    squares, turn = np.linalg.eigh(basis.T.astype(float) @ product)
    squares = squares[::-1][:dimensions]
    is_real = squares > max(squares[0], 0) * 1e-6
    # The last product is one more iteration, for nothing.
    axes = product @ (turn[:, ::-1][:, :dimensions] * is_real).astype(np.float32)
    return unit_rows(axes.T).T, np.sqrt(squares * is_real).astype(np.float32)


def centred_units(rows: np.ndarray) -> np.ndarray:
    """The rows at unit length, centred, and at unit length again. Those that are zero stay so."""
    is_known = rows.any(axis=1)
    result = np.zeros(rows.shape, np.float32)
    if is_known.any():
        units = unit_rows(rows[is_known])
        result[is_known] = unit_rows(units - units.mean(axis=0))
    return result


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the columns, with zeros past their rank. It is several times as fast as QR."""
    wide = columns.astype(float)
    squares, turn = np.linalg.eigh(wide.T @ wide)
    lengths = np.where(squares > squares[-1] * 1e-11, np.sqrt(np.abs(squares)), np.inf)
    return np.asarray(wide @ (turn / lengths), np.float32)


def _vectors(projections: np.ndarray, strengths: np.ndarray, power: float) -> np.ndarray:
    return centred_units(projections * np.where(strengths > 0, strengths, 1) ** np.float32(power - 1))


def _common_words(counts: np.ndarray) -> int:
    least_count = 5 if counts.sum() > 100_000 else 2
    return int(np.clip(np.count_nonzero(counts >= least_count), 1, _MOST_COMMON_WORDS))


def _kept_or_learnt(corpus: Corpus) -> np.ndarray:
    digest = hashlib.sha256(_CACHE_VERSION)
    some_forms = picked(corpus.store.forms, np.arange(0, len(corpus.store.forms), 997))
    for array in (corpus.lexicon.counts, corpus.lexicon.word_of_form, some_forms, corpus.uncounted.ranges):
        digest.update(array.tobytes())
    folder = platformdirs.user_cache_path("Wordtide", appauthor=False) / "spaces"
    path = folder / f"{digest.hexdigest()[:24]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, allow_pickle=False))
    vectors = _learn(corpus)
    with suppress(OSError, WordtideError):  # without a cache it is only slower next time
        folder.mkdir(parents=True, exist_ok=True)
        for old in sorted(folder.glob("*.npy"), key=lambda file: -file.stat().st_mtime)[_MOST_KEPT_SPACES:]:
            old.unlink()
        with replacing(path) as draft:
            save_array(draft, vectors)
    return vectors


def _learn(corpus: Corpus) -> np.ndarray:
    """The strengths, `from_company` and the projections, stacked in one matrix."""
    counts = corpus.lexicon.counts
    common = _common_words(counts)
    with repeatable_arithmetic():
        pairs = _count_pairs(corpus, int(np.clip(np.count_nonzero(counts > 1), 1, _MOST_WORDS)))
        weighted = ppmi(pairs[:, :common])
        axes, strengths = decompose(weighted[:common], DIMENSIONS)
        projections = weighted @ axes
        from_company = _from_company(pairs, _vectors(projections, strengths, _POWER), counts)
    return np.vstack([strengths, from_company, projections])


def _from_company(pairs: Any, vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The ridge regression of the commoner words' vectors on the mean vectors of their company (Khodak et al. 2018)."""
    weights = (COMPANY_SMOOTHING / (COMPANY_SMOOTHING + counts[: len(vectors)] / counts.sum())).astype(np.float32)
    common = pairs[:_REGRESSION_WORDS]
    company = common @ (vectors * weights[:, None]) / np.maximum(common @ weights, 1e-9)[:, None]
    weighted = company.astype(float) * np.log1p(counts[: len(company), None])
    squares = weighted.T @ company
    ridge = (_RIDGE * np.trace(squares) / DIMENSIONS + 1e-12) * np.eye(DIMENSIONS)
    return np.linalg.solve(squares + ridge, weighted.T @ vectors[: len(company)]).astype(np.float32)


def _count_pairs(corpus: Corpus, size: int) -> Any:
    """How often each two of the first words meet in a sentence. Of a long text, blocks are taken at even steps."""
    from scipy.sparse import csr_array

    total = len(corpus.store.forms)
    starts = range(0, total, _BLOCK_TOKENS * -(-total // _MOST_TOKENS))

    def count(portion: int, _: Progress) -> Any:
        own = starts[portion * _BLOCKS_AT_ONCE : (portion + 1) * _BLOCKS_AT_ONCE]
        keys = np.concatenate([each for start in own for each in _pair_keys(corpus, start, size)])
        keys.sort()
        firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        pairs = keys[firsts]
        counts = np.diff(firsts, append=len(keys)).astype(np.float32)
        row_starts = pairs.searchsorted(np.arange(size + 1, dtype=np.uint32) * size).astype(np.int32)
        return csr_array((counts, (pairs % size).astype(np.int32), row_starts), shape=(size, size))

    forward = reduce(add, run_tasks(count, [1] * -(-len(starts) // _BLOCKS_AT_ONCE), _COUNTING_THREADS, Progress()))
    return forward + forward.T


def _pair_keys(corpus: Corpus, start: int, size: int) -> list[np.ndarray]:
    """For each distance in the window, the pairs in one block of the text, as earlier word × `size` + later word."""
    end = min(start + _BLOCK_TOKENS, len(corpus.store.forms))
    words = corpus.words_between(start, end)
    edges = corpus.store.sentence_token
    firsts = np.append(start, edges[slice(*edges.searchsorted(np.array([start + 1, end], edges.dtype)))])
    # A sentence is numbered by its first token, and has −1 if its document is left out.
    sentences = np.repeat(np.where(corpus.document_of(firsts) >= 0, firsts, -1), np.diff(firsts, append=end))
    kept = (words >= 0) & (words < size) & (sentences >= 0)
    words = words[kept].astype(np.uint32)
    sentences = sentences[kept]
    return [(words[:-gap] * size + words[gap:])[sentences[:-gap] == sentences[gap:]] for gap in range(1, WINDOW + 1)]
