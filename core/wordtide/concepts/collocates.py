"""The words that stand near a query's hits, in each period and group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordtide.concepts.counts import cell_words
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import CELL_COLUMNS, Partition
from wordtide.corpus.search.hits import Hits
from wordtide.errors import WordtideError
from wordtide.stats.likelihood_ratio import log_likelihood
from wordtide.table import Table

USUAL_WINDOW, WIDEST_WINDOW = 5, 25
SIDES = {"both": "on either side", "left": "before it", "right": "after it"}


@dataclass(frozen=True, eq=False)
class Collocates:
    """The arrays have an entry for each word in each cell: cell by cell, the strongest first."""

    partition: Partition
    hits: Hits
    window: int
    side: str
    uses: np.ndarray
    """The query's, for each cell."""
    cell: np.ndarray
    word: np.ndarray
    count: np.ndarray
    documents: np.ndarray
    log_dice: np.ndarray
    log_likelihood: np.ndarray

    def top(self, cell: int, number: int) -> range:
        first, end = self.cell.searchsorted([cell, cell + 1])
        return range(first, min(end, first + number))

    def strengths(self, words: list[int]) -> np.ndarray:
        """words × cells, of logDice."""
        found = np.full((len(words), self.partition.size), np.nan)
        for row, word in enumerate(words):
            found[row, self.cell[self.word == word]] = self.log_dice[self.word == word]
        return found

    def with_word(self, word: int) -> Hits:
        """The hits that have this word in their window."""
        places, inside = _windows(self.partition.corpus, self.hits, self.window, self.side)
        return self.hits[((self.partition.corpus.words_at(places * inside) == word) & inside).any(axis=1)]

    @cached_property
    def table(self) -> Table:
        words, places = self.partition.corpus.lexicon.words, dict(self.partition.cells())
        numbers = (
            each.tolist()
            for each in (self.word, self.cell, self.count, self.log_dice, self.log_likelihood, self.documents)
        )
        rows = [(words[word], *places[cell], *rest) for word, cell, *rest in zip(*numbers, strict=True)]
        return Table(("word", *CELL_COLUMNS, "count", "log_dice", "log_likelihood", "documents"), rows)


def _windows(corpus: Corpus, hits: Hits, window: int, side: str) -> tuple[np.ndarray, np.ndarray]:
    steps, (first, end) = np.arange(window), hits.sentences(corpus)
    sides = {"left": hits.starts[:, None] - 1 - steps, "right": hits.ends[:, None] + steps}
    places = np.hstack([each for name, each in sides.items() if side in (name, "both")])
    return places, (places >= first[:, None]) & (places < end[:, None])


def _distinct(tokens: np.ndarray) -> np.ndarray:
    """As `np.unique`, which hashes, and is slower for tokens that are nearly in order."""
    tokens = np.sort(tokens)
    return np.asarray(tokens[np.diff(tokens, prepend=-1) > 0])


def collocates(
    hits: Hits, partition: Partition, window: int = USUAL_WINDOW, side: str = "both", min_count: int = 1
) -> Collocates:
    """A token counts once, however many hits it is near. Windows end with the sentence, and stop words take up room."""
    if not 1 <= window <= WIDEST_WINDOW or side not in SIDES:
        raise WordtideError(f"The window may reach from 1 to {WIDEST_WINDOW} words, on the side {', '.join(SIDES)}.")
    corpus, size = partition.corpus, len(partition.corpus.lexicon.words)
    hits = hits[partition.cells_at(hits.starts) >= 0]
    windows = [np.empty(0, np.int64)]
    for start in range(0, len(hits), 2**16):
        places, inside = _windows(corpus, hits[start : start + 2**16], window, side)
        windows.append(_distinct(places[inside]))
    steps = range(hits.lengths.max(initial=0))
    own = _distinct(np.concatenate([windows[0], *(hits.starts[hits.lengths > step] + step for step in steps)]))
    near = _distinct(np.concatenate(windows))
    near = near[np.append(own, -1)[own.searchsorted(near)] != near]

    def tally(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each token's cell, and for the studied ones their cell and word as one key, and their document."""
        tokens = tokens[~corpus.uncounted.holds(tokens)]
        documents, words = corpus.document_of(tokens), corpus.words_at(tokens)
        cells = partition.cell_of[documents]
        return np.bincount(cells, minlength=partition.size), (cells * size + words)[words >= 0], documents[words >= 0]

    (room, keys, documents), (taken, own_keys, _) = tally(near), tally(own)
    found, of_token, count = np.unique(keys, return_inverse=True, return_counts=True)
    pairs = _distinct(of_token * len(corpus.documents) + documents)
    spread = np.bincount(pairs // len(corpus.documents), minlength=len(found))
    found, count, spread = (each[count >= min_count] for each in (found, count, spread))
    cell, word = np.divmod(found, size)
    by_cell = cell_words(partition)
    by_cell.sort_indices()
    total = np.asarray(by_cell[cell, word]).ravel() if len(found) else count
    own_keys.sort()
    elsewhere = total - count - (own_keys.searchsorted(found, "right") - own_keys.searchsorted(found))
    rest = (partition.total(partition.document_tokens) - taken - room)[cell]
    uses = np.bincount(partition.cell_of[corpus.document_of(hits.starts)], minlength=partition.size)
    dice = 14 + np.log2(2 * count / (uses[cell] + total))
    likelihood = log_likelihood(count, room[cell], elsewhere, rest) * np.where(
        count * rest < elsewhere * room[cell], -1, 1
    )
    order = np.lexsort((-dice, cell))
    return Collocates(
        partition, hits, window, side, uses, *(each[order] for each in (cell, word, count, spread, dice, likelihood))
    )
