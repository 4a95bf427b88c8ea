"""The axis and the bars of a figure with named rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wordtide.corpus.periods import Period
from wordtide.figures.figure import Ink, Mark, bars, period_edges


def row_axis(names: Sequence[str]) -> dict[str, Any]:
    """Return the `y_range` and the `y_ticks` of a figure whose rows lie at 0, −1, −2 and so on."""
    return {"y_range": (0.5 - len(names), 0.5), "y_ticks": [(-row, name) for row, name in enumerate(names)]}


def row_at(y: float, row_count: int) -> int:
    """Return the row of `row_axis` that is nearest to `y`."""
    return int(np.clip(round(-y), 0, row_count - 1))


def row_bars(mask: np.ndarray, periods: Sequence[Period], height: float, ink: Ink, name: str, **look: Any) -> Mark:
    """Return a bar for each run of adjacent periods that is marked in `mask`, which is rows × periods."""
    edges = period_edges(periods)
    is_continued = np.pad(mask[:, 1:] & mask[:, :-1] & (edges[1:, 0] == edges[:-1, 1]), ((0, 0), (1, 1)))
    rows, firsts = np.nonzero(mask & ~is_continued[:, :-1])
    _, lasts = np.nonzero(mask & ~is_continued[:, 1:])
    spans = np.column_stack([edges[firsts, 0], edges[lasts, 1]])
    return bars(spans, -rows - height / 2, -rows + height / 2, ink, name, width=0, **look)
