"""Pairs of words that keep together so closely that they may be better counted as one."""

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.table import Table

_FEWEST_USES, _FEWEST_DOCUMENTS, _LEAST_DICE, _MOST_PHRASES = 5, 2, 9.0, 500


def suggested_phrases(corpus: Corpus) -> Table:
    """Two studied words in a row, within a sentence."""
    size, counts, found = len(corpus.lexicon.words), corpus.lexicon.counts, []
    is_common = np.append(counts >= _FEWEST_USES, False)  # a stop word, as −1, gets the last
    opens_sentence = np.zeros(len(corpus.store.forms) + 1, bool)
    opens_sentence[corpus.store.sentence_token] = True
    for document, (start, end) in enumerate(corpus.token_ranges.tolist()):
        words = corpus.words_in(document).astype(np.int64)
        places = np.flatnonzero(is_common[words[:-1]] & is_common[words[1:]] & ~opens_sentence[start + 1 : end])
        found.append(words[places] * size + words[places + 1])
    pairs, uses = np.unique(np.concatenate(found), return_counts=True)
    dice = 14 + np.log2(2 * uses / (counts[pairs // size] + counts[pairs % size]))
    strong = np.flatnonzero((uses >= _FEWEST_USES) & (dice >= _LEAST_DICE) & (pairs // size != pairs % size))
    # Among the strong ones, the common matter most.
    strong = np.sort(strong[np.argsort(-(dice[strong] + np.log2(uses[strong])), kind="stable")[:_MOST_PHRASES]])
    documents, wanted = np.zeros(len(strong) + 1, np.int64), np.append(pairs[strong], -1)
    for keys in found:
        places = wanted[:-1].searchsorted(keys)
        documents[places[wanted[places] == keys]] += 1  # a place that recurs is raised once
    rows = [
        (
            " ".join(corpus.lexicon.words[word] for word in divmod(int(pairs[pair]), size)),
            int(uses[pair]),
            spread,
            float(dice[pair]),
        )
        for pair, spread in zip(strong.tolist(), documents.tolist(), strict=False)
        if spread >= min(_FEWEST_DOCUMENTS, len(corpus.documents))
    ]
    rows.sort(key=lambda row: -row[3] - np.log2(row[1]))
    return Table(("phrase", "count", "documents", "log_dice"), rows)
