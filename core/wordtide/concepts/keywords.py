"""The words that one group of documents uses more, or less, than another."""

import numpy as np

from wordtide.concepts.contrasts import Contrast
from wordtide.concepts.counts import document_term_matrix, indicator_matrix
from wordtide.linalg.rows import Matrix
from wordtide.stats.false_discovery import SIGNIFICANT_Q, q_values
from wordtide.stats.likelihood_ratio import log_likelihood_ratio
from wordtide.table import Table, table_from_columns

_COUNT_IF_ABSENT = 0.5  # Hardie's count for a word that one group lacks
_FULL_WEIGHT_QUANTILE = 0.75
"""In the test, a source counts for no more words than this quantile of the sources' sizes."""


def keywords(contrast: Contrast, min_count: int = 1) -> Table:
    """Return each word's keyness. The most typical of the first group come first, and those of the second last.

    G² counts every use, so one wordy source can give a word a high value. Words that pass the test over sources
    therefore stand at the two ends, and those that could be chance between them.
    """
    corpus = contrast.corpus
    strata = contrast.strata
    group_of = contrast.group_of
    matrix = document_term_matrix(corpus)
    tokens = strata.document_tokens.astype(float)
    stratum = np.where(group_of >= 0, strata.cell_of, -1)
    indicators = [indicator_matrix(np.where(group_of == group, stratum, -1), strata.size) for group in (0, 1)]
    counts = [each @ matrix for each in indicators]
    sizes = np.array([each @ tokens for each in indicators])
    totals = np.array([each.sum(axis=0) for each in counts])
    word_ids = np.flatnonzero(totals.sum(axis=0) >= max(min_count, 1))
    counts = [each[:, word_ids] for each in counts]
    totals = totals[:, word_ids]
    documents, evenness = _dispersion(matrix, tokens, group_of == 0)[:, word_ids]
    documents_against, evenness_against = _dispersion(matrix, tokens, group_of == 1)[:, word_ids]
    # Mantel and Haenszel's weights. With one period, this is the plain ratio of the two rates.
    stratum_sizes = np.maximum(sizes.sum(axis=0), 1)
    rates = [(sizes[1 - group] / stratum_sizes) @ counts[group] for group in (0, 1)]
    floors = _COUNT_IF_ABSENT * sizes[::-1].sum(axis=1) / sizes.sum()
    log_ratio = np.log2(np.where(totals[0], rates[0], floors[0]) / np.where(totals[1], rates[1], floors[1]))
    # G² is given the group sizes under which a word's expected count is the sum of those in each period.
    expected_share = (sizes[0] / stratum_sizes) @ (counts[0] + counts[1]) / totals.sum(axis=0)
    size = sizes.sum()
    likelihood = log_likelihood_ratio(totals[0], expected_share * size, totals[1], (1 - expected_share) * size)
    direction = np.sign(log_ratio)
    p = _p_values(contrast, word_ids, stratum, direction)
    q = q_values(p)
    columns = {
        "word": np.array(corpus.lexicon.words, object)[word_ids],
        "count": totals[0],
        "count_against": totals[1],
        "log_ratio": log_ratio,
        "log_likelihood": likelihood,
        "documents": documents.astype(int),
        "documents_against": documents_against.astype(int),
        "evenness": np.where(log_ratio > 0, evenness, evenness_against),
        "p": p,
        "q": q,
    }
    significant_direction = np.where(q < SIGNIFICANT_Q, direction, 0)
    order = np.lexsort((-direction * likelihood, -significant_direction))
    return table_from_columns({name: values[order].tolist() for name, values in columns.items()})


def _dispersion(matrix: Matrix, tokens: np.ndarray, is_inside: np.ndarray) -> np.ndarray:
    """Return 2 × words: the number of documents with each word, and its evenness, which is 1 − Gries's DP."""
    rows = matrix[is_inside]
    words = rows.indices.astype(np.intp)
    shares = np.repeat((tokens[is_inside] / tokens[is_inside].sum()).astype(np.float32), np.diff(rows.indptr))
    overlap = np.minimum(rows.data / rows.sum(axis=0).astype(np.float32)[words], shares, dtype=np.float32)
    return np.array([np.bincount(words, weights, rows.shape[1]) for weights in (None, overlap)])


def _p_values(contrast: Contrast, word_ids: np.ndarray, stratum: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Return each word's two-sided p: the first group's excess, against its variance if sources are permuted.

    Large sources are scaled down, or a few of them, such as Homer and Euripides, would make up the whole variance. A
    word whose excess then goes against the `direction` of its plain counts gets 1.
    """
    from scipy.special import ndtr

    groups = contrast.group_of_source
    document_tokens = contrast.strata.document_tokens
    sources = indicator_matrix(contrast.source_of, len(groups))
    sizes = sources @ document_tokens
    scales = np.minimum(np.quantile(sizes[sizes > 0], _FULL_WEIGHT_QUANTILE) / np.maximum(sizes, 1), 1)
    weights = scales[contrast.source_of]
    sources = sources.multiply(weights).tocsr()
    strata = indicator_matrix(stratum, contrast.strata.size)
    matrix = document_term_matrix(contrast.corpus)
    counts = sources @ matrix
    tokens = (sources @ strata.T.multiply(document_tokens[:, None])).toarray()
    stratum_counts = (strata.multiply(weights).tocsr() @ matrix)[:, word_ids].toarray()
    rates = stratum_counts / np.maximum(tokens.sum(axis=0), 1e-9)[:, None]
    excess = ((groups == 0) @ counts)[word_ids] - tokens[groups == 0].sum(axis=0) @ rates
    # The sum over sources of (count − expected)², without making that dense matrix.
    squares = np.bincount(counts.indices, counts.data**2, counts.shape[1])[word_ids]
    squares += ((tokens.T @ tokens) @ rates * rates - 2 * (counts.T @ tokens)[word_ids].T * rates).sum(axis=0)
    variance = squares * (groups == 0).sum() * (groups == 1).sum() / (len(groups) * (len(groups) - 1))
    p = 2 * ndtr(-np.abs(excess) / np.sqrt(np.maximum(variance, 1e-6)))
    return np.where(excess * direction < 0, 1, p)
