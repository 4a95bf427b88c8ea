"""Whether a word's shift also holds within the values of a column, or comes only from a change in their mix."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from wordtide.uses.groupings import NONE, Grouping
from wordtide.uses.sample import Sample
from wordtide.uses.sources import Sources
from wordtide.uses.sums import Cells, centred, pool, run_numbers, sum_by

UNCLEAR = "unclear"
HOLDS = "holds"
INSEPARABLE = "inseparable"
MIX = "mix"
_OUTCOMES = (UNCLEAR, HOLDS, INSEPARABLE, MIX)
"""Of a word's outcomes in several columns, the latest of these is reported."""
_LEAST_LEFT = 0.5
_LEAST_LEFT_IF_FIRM = 0.25
_LEAST_OVERLAP = 0.08
_CLEAR_Z = 2.5
_FIRM_Z = 4
_PERVASIVE_SHARE = 0.5
"""A mix that gives all words so much of their shift would let all pass the test, and rare ones stand out by luck."""
_PERVASIVE_Z = 5
_LEAST_OVERLAP_TO_HOLD = 0.15
_BETTER_BY = 0.15


class WithinGroups(NamedTuple):
    outcome: str = ""
    """Empty if there was nothing to check."""
    column: str = ""
    values: int = 0
    """How many of its values have the word on both sides."""


class WithinShifts(NamedTuple):
    """Words' shifts within the values of one column. The arrays have a row for each word."""

    whole: np.ndarray
    """The squared length of the shift."""
    within: np.ndarray
    """The part of that which is left within the values."""
    within_z: np.ndarray
    """The z score of what is left, like `mix_z` of what is gone."""
    mix_z: np.ndarray
    overlap: np.ndarray
    """The share of the evidence on the shift that remains once each value is compared only with itself."""
    values: np.ndarray


def compare_within(
    column: Grouping, sample: Sample, vectors: np.ndarray, later: np.ndarray, sources: Sources
) -> WithinShifts:
    """For the sample's words. `vectors` and `later` have a row for each use, and a zero vector is passed over."""
    value = column.of_document[sample.document]
    # A source that has several values is a source in each.
    member = value.clip(0) * len(sources) + sources.of_document[sample.document]
    is_known = vectors.any(axis=1) & (value != NONE)
    [cells] = pool(sample.words, sample.word, member, later.astype(np.int64), is_known, vectors)
    return _compare(cells, cells.source // len(sources))


def joined(batches: Iterable[WithinShifts]) -> WithinShifts:
    return WithinShifts(*map(np.concatenate, zip(*batches, strict=True)))


def pervasive_column(shifts: Mapping[str, WithinShifts]) -> str | None:
    """The column whose mix gives a sample of words most of their shift, if there is one that can be held fixed.

    A later, finer column must account for clearly more than an earlier one.
    """
    best, best_share = None, _PERVASIVE_SHARE - _BETTER_BY
    for column, words in shifts.items():
        can_be_held = words.overlap >= _LEAST_OVERLAP_TO_HOLD
        if can_be_held.mean() < 0.5:
            continue
        share = 1 - words.within[can_be_held].sum() / max(words.whole[can_be_held].sum(), 1e-9)
        is_clear = words.mix_z[can_be_held].sum() > _PERVASIVE_Z * np.sqrt(can_be_held.sum())
        if is_clear and min(share, 1) > best_share + _BETTER_BY:
            best, best_share = column, min(share, 1)
    return best


def judge(shifts: Mapping[str, WithinShifts], passes: np.ndarray, held: Collection[str]) -> list[WithinGroups]:
    """Each word's outcome over all columns. `passes` marks those that passed the test, which held some fixed."""
    found = [WithinGroups()] * len(passes)
    for column, words in shifts.items():
        outcomes = _outcomes(words, passes if column in held else None)
        for word, (outcome, values) in enumerate(zip(outcomes, words.values.tolist(), strict=True)):
            if not found[word].outcome or _OUTCOMES.index(outcome) > _OUTCOMES.index(found[word].outcome):
                found[word] = WithinGroups(outcome, column, values)
    return found


def _outcomes(words: WithinShifts, passes_within: np.ndarray | None) -> list[str]:
    left = words.within / np.maximum(words.whole, 1e-9)
    is_mostly_left = (left >= _LEAST_LEFT) & (words.within_z > _CLEAR_Z)
    is_firm = words.within_z > _FIRM_Z if passes_within is None else passes_within
    cases = {
        INSEPARABLE: words.overlap < _LEAST_OVERLAP,
        HOLDS: is_firm & (left >= _LEAST_LEFT_IF_FIRM) | is_mostly_left & (passes_within is None),
        MIX: (words.mix_z > _CLEAR_Z) & ~is_mostly_left,
    }
    return list(np.select(list(cases.values()), list(cases), UNCLEAR).tolist())


def _compare(cells: Cells, value: np.ndarray) -> WithinShifts:
    """The shift along its own direction, estimated plainly and by regression with a fixed effect for each value.

    A cell's step is 1 on the later side.
    """
    if not len(cells):
        return WithinShifts(*np.zeros((len(WithinShifts._fields), cells.words), np.int64))
    word, later = cells.word, cells.step
    stratum = run_numbers(word, value)
    weights = np.sqrt(cells.uses)

    def by_word(values: np.ndarray) -> np.ndarray:
        return np.bincount(word, values, cells.words)

    def less_mean(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return np.asarray(values - np.bincount(groups, weights * values)[groups] / np.bincount(groups, weights)[groups])

    plain_lean = less_mean(later, word)
    fixed_lean = less_mean(later, stratum)
    plain_evidence = np.maximum(by_word(weights * plain_lean**2), 1e-9)
    fixed_evidence = np.maximum(by_word(weights * fixed_lean**2), 1e-9)
    plain = weights * plain_lean / plain_evidence[word]
    fixed = weights * fixed_lean / fixed_evidence[word]

    # A cell is projected on the direction that the others give, or its own noise would pass for change.
    vectors = centred(cells.means, weights, word)
    direction = sum_by(vectors, plain, word, cells.words)[word] - plain[:, None] * vectors
    along = np.einsum("ij,ij->i", vectors, direction)
    whole = by_word(plain * along)
    within = by_word(fixed * along)

    opens_stratum = np.diff(stratum, prepend=-1) > 0
    freedom = by_word(~opens_stratum) - 1
    residuals = less_mean(along, stratum) - within[word] * fixed_lean
    variance = by_word(weights * residuals**2) / np.maximum(freedom, 1) + 1e-20
    within_z = within / np.sqrt(variance / fixed_evidence)
    mix_z = (whole - within) / np.sqrt(variance * np.maximum(1 / fixed_evidence - 1 / plain_evidence, 1e-12))

    overlap = np.where(freedom > 0, fixed_evidence / plain_evidence, 0)
    on_both_sides = by_word(opens_stratum & (np.abs(fixed_lean) > 1e-6)).astype(np.int64)
    return WithinShifts(whole, within, within_z, mix_z, overlap, on_both_sides)
