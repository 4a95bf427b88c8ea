"""A measure with its interval, for several queries in each period and group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wordtide.corpus.partition import CELL_COLUMNS, Partition
from wordtide.corpus.search.hits import Hits
from wordtide.table import Table, as_count


@dataclass(frozen=True, eq=False)
class Curves:
    """The arrays are queries × cells, and NaN where there is too little to go by."""

    partition: Partition
    hits: Mapping[str, Hits]
    measure: str
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    counts: Mapping[str, np.ndarray]
    """Columns of counts that stand before the measure. The first is the number of uses."""
    notes: Sequence[str]
    smoothing: int

    @property
    def uses(self) -> np.ndarray:
        return next(iter(self.counts.values()))

    def table(self) -> Table:
        cells = list(self.partition.cells())
        rows = [
            (
                query,
                *place,
                *(as_count(each[row, cell]) for each in self.counts.values()),
                *(
                    None if np.isnan(each[row, cell]) else float(each[row, cell])
                    for each in (self.value, self.low, self.high)
                ),
            )
            for row, query in enumerate(self.hits)
            for cell, place in cells
        ]
        return Table(("query", *CELL_COLUMNS, *self.counts, self.measure, "low", "high"), rows)
