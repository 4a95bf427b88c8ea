"""How well a ranking's method predicted one word, beside words of like frequency."""

from dataclasses import dataclass

import numpy as np

from wordtide.change.peers import BAND_PERCENTILES, FEWEST_PEERS, nearest_in_frequency
from wordtide.change.ranking import Ranking


@dataclass(frozen=True)
class Prediction:
    """A value for each period, NaN where there is none."""

    similarity: np.ndarray
    read: np.ndarray
    """Marks the periods that the method was shown, and only had to recall."""
    band: list[np.ndarray]
    """Low, typical and high among the word's peers."""


def prediction_for(ranking: Ranking, row: int, periods_read: int) -> Prediction | None:
    if ranking.fit is None:
        return None
    own, counts = np.asarray(ranking.fit[row], float), np.maximum(ranking.count, 1)
    band = np.full((len(BAND_PERCENTILES), len(own)), np.nan)
    for period in np.flatnonzero(np.isfinite(own)).tolist():
        others = np.setdiff1d(np.flatnonzero(np.isfinite(ranking.fit[:, period])), row)
        if len(others) >= FEWEST_PEERS:
            peers = others[nearest_in_frequency(counts[others, None], counts[[row]])]
            band[:, period] = np.percentile(ranking.fit[peers, period], BAND_PERCENTILES)
    read = np.arange(len(own)) < periods_read
    # A word that arrives late is read from its own first period.
    read[np.isfinite(ranking.trend[row]).argmax()] = True
    return Prediction(own, read, list(band))
