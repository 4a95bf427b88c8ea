"""Building a concept from a few words: what else each period says in their place."""

from collections.abc import Collection, Mapping

import numpy as np

from wordtide.concepts.axes import vectors_of
from wordtide.concepts.counts import cell_words, summing
from wordtide.corpus.partition import CELL_COLUMNS, Partition
from wordtide.corpus.search.hits import Hits
from wordtide.models.space import unit_rows
from wordtide.table import Table, as_count
from wordtide.uses.encoders.a_la_carte import use_vectors
from wordtide.uses.space import shared_space

_FEWEST_USES, _LEAST_LIFT, _FROM_EACH, _MOST_READ = 5, 0.5, 8, 20_000


def suggest(members: Mapping[str, Hits], partition: Partition, refused: Collection[str] = ()) -> Table:
    """Each period's neighbours of the set: near to how it is used then, and themselves in use then."""
    corpus, space = partition.corpus, shared_space(partition.corpus)
    members = {name: hits for name, hits in members.items() if len(hits)}
    columns = ("word", "similarity", "count", "periods")
    if not members:
        return Table(columns, [])
    usual, then = unit_rows(vectors_of(corpus, members).mean(axis=0, keepdims=True)), 0.0
    taken = [corpus.word_ids[word] for word in map(corpus.finder.match, [*members, *refused]) if word]
    for hits in members.values():
        heard, vectors = use_vectors(corpus, hits[:: 1 + len(hits) // _MOST_READ], space)
        cells = partition.weights.astype(np.float32) @ summing(corpus.document_of(heard.starts), len(corpus.documents))
        then = then + cells @ vectors / np.sqrt(cells.sum(axis=1) + 1)[:, None]
        taken += np.unique(corpus.words_at(hits.starts[hits.lengths == 1])).tolist()
    counts, sizes = cell_words(partition)[:, : len(space.vectors)].toarray(), partition.total(partition.document_tokens)
    in_use = (counts >= _FEWEST_USES) & (counts >= _LEAST_LIFT * np.outer(sizes / sizes.sum(), counts.sum(axis=0)))
    in_use[:, [word for word in taken if 0 <= word < len(space.vectors)]] = False
    nearness = np.where(in_use, unit_rows(unit_rows(then) + usual / 2) @ space.vectors.T, 0)
    found: dict[int, list[int]] = {}
    for cell, own in enumerate(nearness):
        for word in np.argsort(-own)[: min(_FROM_EACH, int((own > 0).sum()))].tolist():
            found.setdefault(word, []).append(cell)
    rows = [
        (
            corpus.lexicon.words[word],
            float(nearness[cells, word].max()),
            round(counts[:, word].sum()),
            "all" if len(cells) == partition.size else "; ".join(map(partition.name, cells)),
        )
        for word, cells in found.items()
    ]
    return Table(columns, sorted(rows, key=lambda row: -row[1]))


def turnover(members: Mapping[str, Hits], partition: Partition) -> tuple[np.ndarray, Table]:
    """members × cells of counts; and a table with each one's share, and how much is replaced in each period."""
    counts = np.array([partition.count(hits.starts) for hits in members.values()])
    shares = counts / np.where(counts.any(axis=0), counts.sum(axis=0), 1)
    rows, earlier = [], dict[str, int]()
    for cell, place in partition.cells():
        if counts[:, cell].any():
            before = earlier.get(place[0]) if partition.is_dated else None
            replaced = None if before is None else float(np.abs(shares[:, cell] - shares[:, before]).sum() / 2)
            rows += [
                (word, *place, as_count(counts[row, cell]), float(shares[row, cell]), replaced)
                for row, word in enumerate(members)
            ]
            earlier[place[0]] = cell
    return counts, Table(("word", *CELL_COLUMNS, "count", "share", "turnover"), rows)
