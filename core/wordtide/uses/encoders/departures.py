"""A use as its departure from the word's usual company and frame, with the unusual uses weighing more.

A new sense starts as a few uses far from the rest, which a plain mean hardly feels. No date is looked at, so the
permutation test stays exact.
"""

from itertools import pairwise

import numpy as np

from wordtide.uses.contexts import distances
from wordtide.uses.encoders import company, frames
from wordtide.uses.encoders.company import ContextCounts
from wordtide.uses.encoders.frames import SLOTS, FrameEncoder
from wordtide.uses.sample import Sample

DIMENSIONS = company.DIMENSIONS + frames.DIMENSIONS
_FRAME_WEIGHT = np.float32(0.7)
_FRAME_OFFSETS = np.array([-1, 1, -2, 2])
_RIDGE = 0.3
_SCATTER_USES = 1000
"""So many uses, at even steps, settle a word's scatter well enough."""
_PRIOR_CONTEXTS = 300
_PRIOR_NEIGHBOURS = 20
_EMPHASIS = 0.55
"""A use's weight grows by the factor e to this power for each standard deviation by which it is unusual."""
_MOST_DEVIATIONS = 2.5


def departures(
    sample: Sample, subjects: np.ndarray, is_known: np.ndarray, counts: ContextCounts, by_frame: FrameEncoder
) -> np.ndarray:
    """A row for each use. `subjects` are the company vectors, of which those that are not known are zero."""
    slots = by_frame.slots(sample.contexts, _FRAME_OFFSETS)
    found = np.hstack([subjects, _FRAME_WEIGHT * by_frame.encode(slots[:, 0], slots[:, 1])])
    word, starts = sample.word, sample.starts
    shares = (is_known / np.maximum(np.bincount(word, is_known), 1)[word]).astype(np.float32)
    mahalanobis = np.empty(len(found), np.float32)
    for start, end in pairwise(starts.tolist()):
        own = found[start:end]
        own -= shares[start:end] @ own
        whitened = own @ whitening(own[:: 1 + len(own) // _SCATTER_USES])
        mahalanobis[start:end] = np.einsum("ij,ij->i", whitened, whitened)

    def word_means(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.add.reduceat(shares * values, starts[:-1]).take(word))

    def standardised(values: np.ndarray) -> np.ndarray:
        deviations = values - word_means(values)
        return np.asarray(deviations / np.sqrt(word_means(deviations**2) + np.float32(1e-6)))

    measures = np.sqrt(mahalanobis), _context_surprisal(counts), _frame_surprisal(sample, slots, by_frame.background)
    unusualness = standardised(np.sum([standardised(each) for each in measures], axis=0))
    weights = np.exp(_EMPHASIS * np.minimum(unusualness, _MOST_DEVIATIONS))
    weights /= np.maximum(word_means(weights), 1e-9)
    found *= weights[:, None]
    return found


def whitening(centred: np.ndarray) -> np.ndarray:
    """The matrix that evens out the scatter of these rows, with a ridge. Lengths after it are Mahalanobis distances."""
    from scipy.linalg.lapack import spotrf, strtri

    scatter = centred.T @ centred
    scatter.flat[:: len(scatter) + 1] += _RIDGE * scatter.trace() / len(scatter) + 1e-9
    return np.asarray(strtri(spotrf(scatter)[0])[0])


def _context_surprisal(found: ContextCounts) -> np.ndarray:
    """How much likelier each use's contexts are in the corpus at large than around the word's other uses."""
    expected = np.maximum(found.counts - 1, 0)
    expected += _PRIOR_CONTEXTS * found.background
    expected /= found.totals + _PRIOR_CONTEXTS
    by_word = np.log(found.background / expected)
    by_word[:, -1] = 0
    by_column = (distances(found.keys.shape[1] // 2) ** -0.5).astype(np.float32)
    squared_weights = (found.ids < by_word.shape[1] - 1).astype(np.float32) @ by_column**2
    return np.asarray(by_word.take(found.keys) @ by_column / np.sqrt(squared_weights + 0.5))


def _frame_surprisal(sample: Sample, slots: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The same for the nearest tokens, each in its own place."""
    keys = slots + SLOTS * (slots.shape[1] * sample.word[:, None] + np.arange(slots.shape[1]))
    others = np.bincount(keys.ravel()).take(keys).astype(np.float32) - 1
    usual = background.take(slots)
    # The word's number of uses would only add the same to all of them.
    return np.asarray(
        np.log(usual / (others + _PRIOR_NEIGHBOURS * usual)) @ (1 / np.abs(_FRAME_OFFSETS)).astype(np.float32)
    )
