"""How the members of a word set replace each other."""

from collections.abc import Mapping

import numpy as np

from wordtide.corpus.partition import CELL_COLUMNS, Partition
from wordtide.corpus.search.hits import Hits
from wordtide.table import Table, as_count


def turnover(members: Mapping[str, Hits], partition: Partition) -> tuple[np.ndarray, Table]:
    """Return members × cells of counts, and a table of their shares, with how much is replaced in each period."""
    counts = np.array([partition.count(hits.starts) for hits in members.values()])
    shares = counts / np.where(counts.any(axis=0), counts.sum(axis=0), 1)
    rows = []
    last_cell_of_group: dict[int, int] = {}
    for cell, place in partition.cells():
        if counts[:, cell].any():
            group = cell // len(partition.periods)
            before = last_cell_of_group.get(group) if partition.is_dated else None
            replaced = None if before is None else float(np.abs(shares[:, cell] - shares[:, before]).sum() / 2)
            rows += [
                (word, *place, as_count(counts[row, cell]), float(shares[row, cell]), replaced)
                for row, word in enumerate(members)
            ]
            last_cell_of_group[group] = cell
    return counts, Table(("word", *CELL_COLUMNS, "count", "share", "turnover"), rows)
