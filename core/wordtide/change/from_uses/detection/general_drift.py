"""The general drift, which all words share: each time's own style, spelling and topics."""

from collections.abc import Sequence

import numpy as np

from wordtide.uses.cell_means import Cells, sum_by
from wordtide.uses.timeline import Timeline

DRIFT_WORDS = 900
"""The number of words, spread over all frequencies, from which the drift is estimated."""
_SMOOTHING_SHARE = 1 / 25
"""The drift at a date is that of this share of the text around it.

The drift of a single year is largely the topic of a single author. Taking that out would take with it the change of
the very words that belong to the topic. With a much wider share, the style of a corpus's last few authors stays in,
and every word that they use seems to change with them.
"""


def general_drift(batches: Sequence[Cells], timeline: Timeline) -> np.ndarray:
    """Return steps × dimensions: the typical word's mean use at each step, from the cells of many words.

    Each word is set against its own mean first, so that a time does not seem to drift because it has other words.
    """
    totals = np.zeros((len(timeline), batches[0].means.shape[1] + 1))
    word_means = []
    for cells in batches:
        weights = cells.source_weights()
        mass = cells.by_word(weights)
        shares = weights / mass[cells.word]
        means = sum_by(cells.means, shares, cells.word, cells.word_count)
        word_means.append(means[mass > 0])
        # The column of ones sums the weights.
        deviations = np.column_stack([cells.means - means[cells.word], np.ones(len(cells), np.float32)])
        totals += sum_by(deviations, shares, cells.step, len(timeline))

    cumulative = np.vstack([np.zeros(totals.shape[1]), totals.cumsum(axis=0)])
    first, end = drift_windows(totals[:, -1], timeline)
    pooled = cumulative[end] - cumulative[first]
    overall_mean = np.concatenate(word_means).sum(axis=0) / max(sum(map(len, word_means)), 1)
    return np.asarray(pooled[:, :-1] / np.maximum(pooled[:, -1:], 1e-9) + overall_mean, np.float32)


def drift_windows(mass: np.ndarray, timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each step, the first step that it is pooled with, and the one after the last."""
    if timeline.has_fixed_periods:
        period = timeline.period_of_step
        return period.searchsorted(period), period.searchsorted(period, "right")
    middles = mass.cumsum() - mass / 2
    reach = _SMOOTHING_SHARE * mass.sum() / 2
    return middles.searchsorted(middles - reach), middles.searchsorted(middles + reach, "right")
