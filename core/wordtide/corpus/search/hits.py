"""Stretches of tokens that a query has found, and the ways in which they combine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.store.arrays import concatenated_ranges

_LENGTH_BITS = 15
_MAX_LENGTH = 2**_LENGTH_BITS - 1


@dataclass(frozen=True, eq=False)
class Hits:
    """Ranges of tokens in the order of the text. A hit's first token is its id."""

    starts: np.ndarray
    lengths: np.ndarray
    partners: np.ndarray | None = None
    """Two rows: ids of hits in order, and a token that a query's relation joined to each. Other ids may be listed."""

    @staticmethod
    def at(starts: np.ndarray, length: int = 1) -> Hits:
        """Return hits of one length at these tokens."""
        return Hits(np.asarray(starts, np.int64), np.full(len(starts), length, np.int16))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: np.ndarray | slice) -> Hits:
        return Hits(self.starts[rows], self.lengths[rows], self.partners)

    @property
    def ends(self) -> np.ndarray:
        return np.asarray(self.starts + self.lengths)

    def rows_of(self, ids: np.ndarray) -> np.ndarray:
        """Return the row of each id, or −1 for one that is no hit."""
        if not len(self):
            return np.full(len(ids), -1)
        rows = np.minimum(self.starts.searchsorted(ids), len(self) - 1)
        return np.where(self.starts[rows] == ids, rows, -1)

    def with_partners(self, ids: np.ndarray, tokens: np.ndarray) -> Hits:
        """Return these hits with a further partner for each of the `ids`."""
        pairs = np.array([ids, tokens]) if self.partners is None else np.hstack([self.partners, [ids, tokens]])
        return Hits(self.starts, self.lengths, pairs[:, np.argsort(pairs[0], kind="stable")])

    def partners_of(self, use: int) -> list[int]:
        """Return the tokens that a query's relations joined to the hit with this id, in order."""
        if self.partners is None:
            return []
        first, end = self.partners[0].searchsorted([use, use + 1])
        return sorted(set(self.partners[1, first:end].tolist()))

    def counted(self, corpus: Corpus) -> Hits:
        """Return the hits that are evidence: those outside uncounted reprints."""
        return self[~corpus.uncounted.holds(self.starts)] if corpus.uncounted else self

    def outermost(self) -> Hits:
        """Return the hits that lie inside no other, so that “peace OR world peace” counts each passage once."""
        return self[self.ends > np.append(-1, np.maximum.accumulate(self.ends))[:-1]]

    def followed_by(self, others: Hits) -> Hits:
        """Return the hits that join one of these to one of the others that comes right after it."""
        first, last = (others.starts.searchsorted(self.ends, side) for side in ("left", "right"))
        sizes = last - first
        rows = np.repeat(np.arange(len(self)), sizes)
        other_rows = concatenated_ranges(first, sizes)
        return union([Hits(self.starts[rows], self.lengths[rows] + others.lengths[other_rows])])

    def inside(self, others: Hits) -> np.ndarray:
        """Return a mask of the hits that are a part, or the whole, of one of the others."""
        last_begun = others.starts.searchsorted(self.starts, "right") - 1
        return np.asarray(np.append(others.ends, -1)[last_begun] >= self.ends)

    def has_other_within(self, others: Hits, first: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Return a mask of the hits that have one of the others between `first` and `end`, apart from themselves."""
        ends = np.sort(others.ends)

        def overlap_count(low: np.ndarray, high: np.ndarray) -> np.ndarray:
            return np.asarray(others.starts.searchsorted(high) - ends.searchsorted(low, "right"))

        return np.asarray(overlap_count(first, end) > overlap_count(self.starts, self.ends))

    def near(self, others: Hits, distance: int, corpus: Corpus) -> np.ndarray:
        """Return a mask of the hits with one of the others at most so many words away, in the same document."""
        first, end = corpus.token_ranges[corpus.document_of(self.starts)].T
        return self.has_other_within(
            others, np.maximum(self.starts - distance, first), np.minimum(self.ends + distance, end)
        )

    def sentences(self, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        """Return the first token of each one's sentence, and the one after its last."""
        edges = corpus.store.sentence_token
        following = edges.searchsorted(self.starts.astype(edges.dtype), "right")
        return edges[following - 1].astype(np.int64), edges[following].astype(np.int64)


def union(parts: Sequence[Hits]) -> Hits:
    """Return the distinct hits of all parts. Of two that start together, the longer comes first."""
    starts = np.concatenate([each.starts for each in parts])
    lengths = np.concatenate([each.lengths for each in parts]).astype(np.int64)
    keys = np.sort((starts << _LENGTH_BITS) + (_MAX_LENGTH - lengths))  # packed, for a single sort
    keys = keys[np.diff(keys, prepend=-1) > 0]
    hits = Hits(keys >> _LENGTH_BITS, (_MAX_LENGTH - (keys & _MAX_LENGTH)).astype(np.int16))
    partners = [each.partners[:, each.rows_of(each.partners[0]) >= 0] for each in parts if each.partners is not None]
    return hits.with_partners(*np.hstack(partners)) if partners else hits
