"""The grammatical profile of some words: the share of each form, feature and partner in each period and group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.concepts.counts import indicator_matrix
from wordtide.concepts.grammar.blocks import Block, feature_blocks, form_block, part_of_speech_blocks
from wordtide.concepts.grammar.partners import function_word_mask, syntax_blocks
from wordtide.corpus.caching import cached_per_corpus
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.years import LATEST_YEAR
from wordtide.corpus.partition import CELL_COLUMNS, Partition
from wordtide.corpus.search.hits import Hits, union
from wordtide.settings import unknown_name_error
from wordtide.stats.clustered_shares import ClusteredShares, clustered_shares
from wordtide.table import Row, Table
from wordtide.uses.groupings import AUTHOR, DOCUMENT, groupings
from wordtide.uses.sources import detect_source_groupings, source_numbers

COLUMNS = ("feature", "value", *CELL_COLUMNS, "count", "share", "low", "high", "total", "sources")
ALL_CELLS = -1
"""Stands in the place of a cell for all of them together."""
_MAJOR_BLOCKS = 5
_MAJOR_SHARE = 0.1
"""The part of the uses that must have a kind of partner for it to stand before the features."""


class Sample(NamedTuple):
    """The uses of one subject in one cell. A subject is one of the words or queries that are compared."""

    cell: int
    subject: int


@dataclass(frozen=True, eq=False)
class BlockShares:
    """The shares of a block's values in each sample that has any of its uses."""

    profile: "Profile"
    block: Block
    samples: list[Sample]
    estimates: ClusteredShares

    def table(self, values: Sequence[int] | None = None) -> Table:
        """Return a row for each of these values in each sample, with a first column `query` if there are several.

        By default it has all values, the commonest first, and forms and partners only where they occur.
        """
        block = self.block
        count, share, low, high, total, sources = self.estimates
        chosen = np.asarray(self.profile.order(block) if values is None else values, np.int64)
        is_listed = (count[:, chosen] > 0) | block.is_paradigm | (values is not None)
        ranks, samples = np.nonzero(is_listed.T)
        subjects = list(self.profile.subjects)
        is_comparison = len(subjects) > 1
        places = dict(self.profile.partition.cells())
        rows: list[Row] = []
        for at in zip(samples.tolist(), chosen[ranks].tolist(), strict=True):
            sample, value = at
            cell, subject = self.samples[sample]
            figures = int(count[at]), float(share[at]), float(low[at]), float(high[at])
            row = (
                block.key,
                block.values[value],
                *places[cell],
                *figures,
                int(total[sample]),
                int(sources[sample]),
            )
            rows.append((subjects[subject], *row) if is_comparison else row)
        return Table(("query", *COLUMNS) if is_comparison else COLUMNS, rows)


class Profile:
    """The blocks of the uses of one or more subjects. A phrase has the features and partners of its first word.

    Each document lies whole in one cell, so that a count is a number of passages. Make the partition without `spread`.
    """

    def __init__(self, subjects: Mapping[str, Hits], partition: Partition) -> None:
        corpus = partition.corpus
        self.subjects = subjects
        self.partition = partition
        hits = union(list(subjects.values())).counted(corpus)
        hits = Hits(hits.starts, hits.lengths)  # without the partners that the queries found
        self.hits = hits[partition.cell_of[corpus.document_of(hits.starts)] >= 0]
        self._documents = corpus.document_of(self.hits.starts)
        self._cells = partition.cell_of[self._documents]
        self._is_of_subject = np.array([_is_among(self.hits, each) for each in subjects.values()])

    @property
    def use_counts(self) -> np.ndarray:
        """The number of each subject's uses."""
        return np.asarray(self._is_of_subject.sum(axis=1))

    @cached_property
    def blocks(self) -> dict[str, Block]:
        """The blocks that have any use, by their keys: forms, the main partners, features, and the rest."""
        corpus = self.partition.corpus
        if not len(self.hits):
            return {}
        syntax = sorted(syntax_blocks(corpus, self.hits), key=lambda block: -len(block.base_uses))
        major = [block for block in syntax if self._is_major(block)][:_MAJOR_BLOCKS]
        blocks = [
            form_block(corpus, self.hits),
            *major,
            *feature_blocks(corpus, self.hits.starts),
            *part_of_speech_blocks(corpus, self.hits),
            *(block for block in syntax if block not in major),
        ]
        return {each.key: each for each in blocks}

    def _is_major(self, block: Block) -> bool:
        """Return whether a block is common, and its partners are mostly content words."""
        if block.partners is None or len(block.base_uses) < _MAJOR_SHARE * len(self.hits):
            return False
        return bool(block.counts[function_word_mask(self.partition.corpus, block)].sum() < 0.75 * len(block.use))

    @property
    def main_block(self) -> Block:
        """The block to start from: the commonest partners that are content words, or else the forms."""
        forms, *others = self.blocks.values()
        return others[0] if others and self._is_major(others[0]) else forms

    def block(self, key: str) -> Block:
        """Return the block of a key, whatever its letter case. For one such as “>atv|atvv”, one relation will do."""
        wanted = key.strip().lower()
        for block in self.blocks.values():
            relations = block.key.lstrip("<>")
            direction = block.key.removesuffix(relations)
            if wanted in (f"{direction}{each}".lower() for each in (relations, *relations.split("|"))):
                return block
        raise unknown_name_error("feature", key, self.blocks)

    def order(self, block: Block) -> np.ndarray:
        """Return a block's values in the order of a paradigm, or else the commonest first.

        Subjects weigh the same, and so do two groups, so that the larger side of a comparison does not decide alone.
        """
        if block.is_paradigm:
            return np.arange(len(block.values))
        shares = np.zeros(len(block.values))
        group = self._cells // len(self.partition.periods)
        sides = self._is_of_subject
        if len(self.partition.groups) == 2:
            sides = np.vstack([sides & (group == 0), sides & (group == 1)])
        for is_own in sides:
            counts = np.bincount(block.value[is_own[block.use]], minlength=len(shares))
            shares += counts / max(is_own[block.base_uses].sum(), 1)
        return np.argsort(-shares, kind="stable")

    @cached_property
    def sources(self) -> tuple[np.ndarray, str]:
        """Each document's source, and the name of the grouping that gives the sources.

        Where no cell has two sources, as when the texts are split by author, the documents take their place.
        """
        source_of, name = _document_sources(self.partition.corpus)
        if any(np.ptp(source_of[self.partition.documents(cell)]) for cell, _ in self.partition.cells()):
            return source_of, name
        return np.arange(len(source_of)), DOCUMENT

    def shares(self, block: Block, pooled: bool = False) -> BlockShares:
        """Return a block's shares in each cell or, if `pooled`, in all cells together."""
        from scipy.sparse import csr_array

        values = csr_array((np.ones(len(block.use)), (block.use, block.value)), (len(self.hits), len(block.values)))
        subject, index = np.nonzero(self._is_of_subject[:, block.base_uses])
        use = block.base_uses[index]
        cell = np.full(len(use), ALL_CELLS) if pooled else self._cells[use]
        source_of = self.sources[0]
        # A cluster is one source in one sample.
        keys = (cell * len(self.subjects) + subject) * len(source_of) + source_of[self._documents[use]]
        cluster_keys, cluster, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        sample_keys, sample = np.unique(cluster_keys // len(source_of), return_inverse=True)
        samples = [Sample(*divmod(key, len(self.subjects))) for key in sample_keys.tolist()]
        counts = indicator_matrix(cluster, len(sizes)) @ values[use]
        return BlockShares(self, block, samples, clustered_shares(counts, sizes, sample))

    def uses_with(self, block: Block, value: int, sample: Sample) -> Hits:
        """Return the uses that one share counts, with their partners if the block has any."""
        is_in_sample = self._is_of_subject[sample.subject] & ((self._cells == sample.cell) | (sample.cell == ALL_CELLS))
        pairs = np.flatnonzero((block.value == value) & is_in_sample[block.use])
        hits = self.hits[block.use[pairs]]
        return hits if block.partners is None else hits.with_partners(hits.starts, block.partners[pairs])

    def name_parts(self, sample: Sample) -> list[str]:
        """Return what tells a sample from the others: its group, its period and its subject."""
        partition = self.partition
        group, period = divmod(sample.cell, len(partition.periods))
        parts = [partition.groups[group], partition.periods[period].name if len(partition.periods) > 1 else ""]
        if sample.cell == ALL_CELLS:
            parts = ["All"]
        if len(self.subjects) > 1:
            parts.append(list(self.subjects)[sample.subject])
        return [part for part in parts if part]

    def table(self, keys: Sequence[str] = ()) -> Table:
        """Return the shares in the blocks of these keys, or by default in all."""
        blocks = [self.block(key) for key in keys] if keys and self.blocks else self.blocks.values()
        tables = [self.shares(block).table() for block in blocks]
        return Table(tables[0].columns if tables else COLUMNS, [row for table in tables for row in table.rows])


def _is_among(hits: Hits, others: Hits) -> np.ndarray:
    """Return a mask of the hits that are also among the others."""
    return np.asarray(np.append(others.lengths, 0)[others.rows_of(hits.starts)] == hits.lengths)


@cached_per_corpus
def _document_sources(corpus: Corpus) -> tuple[np.ndarray, str]:
    """Return each document's source, by its author or else as a ranking detects it, and the grouping's name."""
    documents = np.arange(len(corpus.documents))
    authors = groupings(corpus)[AUTHOR]
    chosen = [authors] if authors.labels else []
    chosen += detect_source_groupings(corpus, documents, corpus.sorting_years.clip(max=LATEST_YEAR), chosen)
    return source_numbers(chosen, documents), chosen[0].name if chosen else DOCUMENT
