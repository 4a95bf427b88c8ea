"""The words that one part of a corpus uses more, or less, than another."""

import numpy as np

from wordtide.change.significance.evidence import false_discovery
from wordtide.concepts.contrasts import Contrast
from wordtide.concepts.counts import document_words, log_likelihood, summing
from wordtide.models.space import Matrix
from wordtide.table import Table, from_columns

_IF_ABSENT = 0.5  # Hardie's count for a word that one part lacks


def keywords(contrast: Contrast, min_count: int = 1) -> Table:
    """The most typical of the first part come first, and those of the second last."""
    corpus, strata, side_of = contrast.corpus, contrast.strata, contrast.side_of
    matrix, tokens = document_words(corpus), strata.document_tokens.astype(float)
    totals = (summing(side_of, 2, np.int64) @ matrix).toarray()
    ids = np.flatnonzero(totals.sum(axis=0) >= max(min_count, 1))
    matrix, totals = matrix[:, ids].astype(float), totals[:, ids]
    stratum = np.where(side_of >= 0, strata.cell_of, -1)
    sums = [summing(np.where(side_of == side, stratum, -1), strata.size) for side in (0, 1)]
    counts, sizes = [each @ matrix for each in sums], np.array([each @ tokens for each in sums])
    # Mantel and Haenszel's weights. With one period, this is the plain ratio of the two rates.
    whole = np.maximum(sizes.sum(axis=0), 1)
    rates = [(sizes[1 - side] / whole) @ counts[side] for side in (0, 1)]
    floors = _IF_ABSENT * sizes[::-1].sum(axis=1) / sizes.sum()
    log_ratio = np.log2(np.where(totals[0], rates[0], floors[0]) / np.where(totals[1], rates[1], floors[1]))
    # The second part's size is taken to be that which gives the same expectation as the periods do one by one.
    expected_share = (sizes[0] / whole) @ (counts[0] + counts[1]) / totals.sum(axis=0)
    likelihood = log_likelihood(totals[0], expected_share * sizes.sum(), totals[1], (1 - expected_share) * sizes.sum())
    p = _p_values(contrast, matrix, stratum, (counts[0] + counts[1]).toarray() / whole[:, None])
    columns = {
        "word": np.array(corpus.lexicon.words, object)[ids],
        "count": totals[0],
        "count_against": totals[1],
        "log_ratio": log_ratio,
        "log_likelihood": likelihood,
        "documents": (side_of == 0) @ matrix.sign().astype(np.int64),
        "documents_against": (side_of == 1) @ matrix.sign().astype(np.int64),
        "evenness": np.where(log_ratio > 0, *(_evenness(matrix, tokens, side_of == side) for side in (0, 1))),
        "p": p,
        "q": false_discovery(p),
    }
    order = np.argsort(-np.sign(log_ratio) * likelihood, kind="stable")
    return from_columns({name: values[order].tolist() for name, values in columns.items()})


def _evenness(matrix: Matrix, tokens: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """1 − Gries's DP: how much of a word's count lies where it would if it were spread evenly over the documents."""
    own, shares = matrix[inside].tocoo(), tokens[inside] / tokens[inside].sum()
    overlap = np.minimum(own.data / own.sum(axis=0)[own.col], shares[own.row])
    return np.bincount(own.col, overlap, own.shape[1])


def _p_values(contrast: Contrast, matrix: Matrix, stratum: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """The first part's excess of each word, against its exact variance when the witnesses are dealt out by chance."""
    from scipy.special import ndtr

    sides = contrast.side_of_unit
    units = summing(contrast.unit_of, len(sides))
    counts = units @ matrix
    tokens = (units @ summing(stratum, len(rates)).T.multiply(contrast.strata.document_tokens[:, None])).toarray()
    excess = (sides == 0) @ counts - tokens[sides == 0].sum(axis=0) @ rates
    # The sum over witnesses of (count − expected)², without making that dense matrix.
    squares = counts.multiply(counts).sum(axis=0) + (
        (tokens.T @ tokens) @ rates * rates - 2 * (counts.T @ tokens).T * rates
    ).sum(axis=0)
    variance = squares * (sides == 0).sum() * (sides == 1).sum() / (len(sides) * (len(sides) - 1))
    return np.asarray(2 * ndtr(-np.abs(excess) / np.sqrt(np.maximum(variance, 1e-6))))
