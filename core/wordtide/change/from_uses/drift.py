"""The drift that all words share: each time's own style, spelling and topics."""

from collections.abc import Sequence

import numpy as np

from wordtide.uses.sums import Cells, sum_by
from wordtide.uses.timeline import Timeline

MOST_WORDS = 900
"""So many words, at even steps through the list, settle it well enough."""
SMOOTHING_SHARE = 1 / 25
"""The drift at a date is that of this share of the text around it.

The drift of a single year is largely the subject of a single author. Taking that out would take with it the change of
the very words that belong to the subject. With a much wider share, the style of a corpus's last few authors stays in,
and every word that they use seems to change with them.
"""


def general_drift(batches: Sequence[Cells], timeline: Timeline) -> np.ndarray:
    """The usual word's mean use at each step, from the cells of many words.

    Each word is set against its own mean first, so that a time does not seem to drift because it has other words.
    """
    totals = np.zeros((len(timeline), batches[0].means.shape[1] + 1))
    own_means = []
    for cells in batches:
        weights = cells.source_weights()
        mass = np.bincount(cells.word, weights, cells.words)
        shares = weights / mass[cells.word]
        own = sum_by(cells.means, shares, cells.word, cells.words)
        own_means.append(own[mass > 0])
        departures = np.column_stack([cells.means - own[cells.word], np.ones(len(cells), np.float32)])
        totals += sum_by(departures, shares, cells.step, len(timeline))

    passed = np.vstack([np.zeros(totals.shape[1]), totals.cumsum(axis=0)])
    first, end = _smoothing_windows(totals[:, -1], timeline)
    pooled = passed[end] - passed[first]
    usual = np.concatenate(own_means).sum(axis=0) / max(sum(map(len, own_means)), 1)
    return np.asarray(pooled[:, :-1] / np.maximum(pooled[:, -1:], 1e-9) + usual, np.float32)


def _smoothing_windows(mass: np.ndarray, timeline: Timeline) -> tuple[np.ndarray, np.ndarray]:
    """For each step, the first step that it is pooled with, and the one after the last."""
    if timeline.is_limited:
        period = timeline.period_of_step
        return period.searchsorted(period), period.searchsorted(period, "right")
    middles = mass.cumsum() - mass / 2
    reach = SMOOTHING_SHARE * mass.sum() / 2
    return middles.searchsorted(middles - reach), middles.searchsorted(middles + reach, "right")
