"""Words of like frequency. Rare words move more by chance, so a word is only ever judged against its peers."""

import numpy as np

PEERS = 200


def nearest_in_frequency(counts: np.ndarray, own: np.ndarray) -> np.ndarray:
    """The rows of `counts` (words × periods) that are closest to `own`, on a logarithmic scale."""
    gaps = (np.log(counts / own) ** 2).sum(axis=1)
    return np.argsort(gaps, kind="stable")[:PEERS]


def typical_scores(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each word, the median score of the words nearest to it in frequency.

    `counts` is words × periods, with 0 where a word was not judged. The harmonic mean stands for a word's
    frequency, because its thinnest periods add the most noise.
    """
    judged = counts > 0
    frequency = judged.sum(axis=1) / (judged / np.maximum(counts, 1)).sum(axis=1)
    order = np.argsort(frequency, kind="stable")
    width = min(PEERS + 1, len(scores))
    medians = np.median(np.lib.stride_tricks.sliding_window_view(scores[order], width), axis=1)
    typical = np.empty(len(scores))
    typical[order] = medians[np.clip(np.arange(len(scores)) - width // 2, 0, len(medians) - 1)]
    return typical
