"""What the sorting knows of each use. It knows no dates, so it cannot make a history up from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.words.lexicon import LEFT_OUT
from wordtide.models.space import unit_rows
from wordtide.uses.space import DIMENSIONS, SharedSpace
from wordtide.uses.surroundings import distances, surroundings, weighted_sums

NEAR, FAR, _FAR_FOR_MANY, _MANY = 10, 100, 30, 20_000
_FAR_DIMENSIONS, _CLOSE = 48, 3
_LEAST_WEIGHT, _NEAR_SMOOTHING, _FAR_SMOOTHING = 0.3, 3e-3, 2e-3
_MOST_NEIGHBOURS, _MOST_FORMS, _MOST_STOP_WORDS = 32, 14, 30
WEIGHTS = {"near": 0.9, "far": 1.0, "next": 0.2, "form": 0.25, "capital": 0.4, "stop": 0.08, "constant": 0.2}
"""Each kind of clue's part in the likeness of two uses."""
TOPIC = slice(0, DIMENSIONS + _FAR_DIMENSIONS)
_NOTHING = -1


@dataclass(frozen=True, eq=False)
class Clues:
    matrix: np.ndarray
    """A row for each use. The columns TOPIC hold its company; the others, its form and its grammatical frame."""
    nearby: np.ndarray
    """The word ids within NEAR tokens, inside the sentence."""
    space: SharedSpace
    centres: Sequence[np.ndarray]

    def of_words(self, word_ids: Sequence[int]) -> np.ndarray | None:
        """As if they were the company of a use: this is how a gloss stands in for an example."""
        known = [each for each in word_ids if each < len(self.space.vectors) and self.space.vectors[each].any()]
        if not known:
            return None
        total = (self.space.damping(_NEAR_SMOOTHING)[known] @ self.space.vectors[known])[None]
        row = np.zeros(self.matrix.shape[1], np.float32)
        row[TOPIC] = np.hstack(
            [
                unit_rows(unit_rows(total[:, : len(centre)]) - centre) * WEIGHTS[kind] ** 0.5
                for kind, centre in zip(("near", "far"), self.centres, strict=True)
            ]
        )
        return row


def read_clues(corpus: Corpus, hits: Hits, space: SharedSpace) -> Clues:
    own = corpus.words_at(hits.starts)
    nearby, close = np.empty((len(hits), 2 * NEAR), np.int32), np.empty((len(hits), 2 * _CLOSE), np.int64)
    far = np.empty((len(hits), _FAR_DIMENSIONS), np.float32)
    leading, damping = np.ascontiguousarray(space.vectors[:, :_FAR_DIMENSIONS]), space.damping(_FAR_SMOOTHING)
    reach = FAR if len(hits) <= _MANY else _FAR_FOR_MANY  # so that a common word opens as quickly
    for rows, places, words, in_sentence in surroundings(corpus, hits, reach):
        words[words == own[rows, None]] = LEFT_OUT
        far[rows] = weighted_sums(words, damping, distances(reach) ** -0.25, leading)
        middle, inner = slice(reach - NEAR, reach + NEAR), slice(reach - _CLOSE, reach + _CLOSE)
        nearby[rows] = np.where(in_sentence[:, middle], words[:, middle], LEFT_OUT)
        close[rows] = np.where(in_sentence[:, inner], corpus.store.forms[places[:, inner]].astype(np.int64), _NOTHING)
    near = weighted_sums(nearby, _telling(nearby, space), distances(NEAR) ** -0.5, space.vectors)

    tokens = _token_codes(corpus, close)
    spellings, capitals = _spellings(corpus, corpus.store.forms[hits.starts])
    stop_words = np.where(tokens >= len(corpus.lexicon.words), tokens, _NOTHING)
    marks = [
        ("next", _marks(tokens[:, [_CLOSE - 1]], _MOST_NEIGHBOURS)),
        ("next", _marks(tokens[:, [_CLOSE]], _MOST_NEIGHBOURS)),
        ("stop", _marks(stop_words, _MOST_STOP_WORDS)),
        ("form", _marks(spellings[:, None], _MOST_FORMS)),
        ("capital", _marks(capitals[:, None], 2)),
    ]
    matrix = np.empty((len(hits), TOPIC.stop + sum(each.shape[1] for _, each in marks) + 1), np.float32)
    centres, column = [], 0
    for kind, block in (("near", near), ("far", far)):
        heard, block = block.any(axis=1), unit_rows(block)
        centres.append(block.sum(axis=0) / max(heard.sum(), 1))
        block -= centres[-1]
        scale = heard * WEIGHTS[kind] ** 0.5 / np.sqrt(np.einsum("ij,ij->i", block, block) + 1e-12)
        np.multiply(
            block, scale[:, None].astype(np.float32), out=matrix[:, column : (column := column + block.shape[1])]
        )
    for kind, block in marks:
        target = matrix[:, column : (column := column + block.shape[1])]
        np.subtract(block, block.mean(axis=0, dtype=np.float32), out=target)
        target *= WEIGHTS[kind] ** 0.5
    matrix[:, -1] = WEIGHTS["constant"] ** 0.5
    return Clues(matrix, nearby, space, centres)


def _telling(nearby: np.ndarray, space: SharedSpace) -> np.ndarray:
    """A context weighs a little more than its positive pointwise mutual information with the word."""
    size, smoothed = len(space.vectors), space.frequency**0.75
    counts = np.bincount(np.minimum(nearby, size).ravel() + 1, minlength=size + 2)[1:-1]
    lift = counts / max(counts.sum(), 1) / (smoothed / smoothed.sum())
    return np.asarray((_LEAST_WEIGHT + np.log(np.maximum(lift, 1))) * space.damping(_NEAR_SMOOTHING), np.float32)


def _spellings(corpus: Corpus, forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each spelling whatever its case, and whether it starts with a capital."""
    entries, present = corpus.store.entries, np.flatnonzero(np.bincount(forms)).tolist()
    numbers: dict[str, int] = {}
    spellings, capitals = np.zeros((2, len(entries)), np.int64)
    spellings[present] = [numbers.setdefault(entries[form][0].lower(), len(numbers)) for form in present]
    capitals[present] = [entries[form][0][:1].isupper() for form in present]
    return spellings[forms], capitals[forms]


def _token_codes(corpus: Corpus, forms: np.ndarray) -> np.ndarray:
    """A studied word is its id. The ids after those are the edge of a sentence, and then the stop words."""
    edge = len(corpus.lexicon.words)
    codes = np.where(forms == _NOTHING, edge, corpus.lexicon.word_of_form[forms])
    is_stop_word = codes == LEFT_OUT
    codes[is_stop_word] = edge + 1 + _spellings(corpus, forms[is_stop_word])[0]
    return codes


def _marks(codes: np.ndarray, most: int) -> np.ndarray:
    """A column for each of the commonest codes that recur, which marks the rows that have it."""
    counts = np.bincount(codes.ravel() + 1)[1:]
    commonest = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts > 1))]
    column_of = np.full(len(counts) + 1, len(commonest))  # the spare last place serves _NOTHING
    column_of[commonest] = np.arange(len(commonest))
    marks = np.zeros((len(codes), len(commonest) + 1), bool)
    marks[np.arange(len(codes))[:, None], column_of[codes]] = True
    return marks[:, :-1]
