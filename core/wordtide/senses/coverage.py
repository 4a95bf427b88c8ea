"""What a word's senses and the corpus lack of each other: uses that fit no sense, and senses that have no use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordtide.linalg.rows import unit_rows
from wordtide.senses.classification.clusters import distinctive_words, find_clusters
from wordtide.senses.classification.features import TOPIC_COLUMNS
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.sense_history import Sense
from wordtide.table import Row, Table

UNFITTING = "fits no sense"
NO_USE = "no use found"
ONLY_GUESSES = "only guesses"
NO_EXAMPLE = "no example to go by"
_MIN_CLUSTER_USES = 10
_MIN_RELATIVE_SIMILARITIES = (0.7, 0.5)
"""An example covers a cluster if it is this similar to the centre, relative to the median member. There is a value
for each level of clusters: a part of a cluster that is covered takes more to stand out."""
_WORDS_IN_A_NAME = 4
_COLUMNS = ("finding", "name", "uses", "documents", "first", "last")


class Gap(NamedTuple):
    """A cluster of uses that fits no sense, or a sense of which no use is known."""

    finding: str
    name: str
    """The words that set the cluster apart, or the sense's name."""
    rows: np.ndarray
    """The cluster's uses, the most typical first; or those that are guessed to have the sense, the surest first."""


def find_gaps(predictions: Predictions) -> list[Gap]:
    """Return the clusters that fit no sense, and then the senses without a known use. No branch may be folded."""
    senses = sorted(_unattested_senses(predictions), key=lambda each: each.finding != NO_USE)
    return [*unfitting_clusters(predictions), *senses]


def gaps_table(predictions: Predictions, gaps: list[Gap]) -> Table:
    """Return a row for each gap, with the first and the last year of its uses."""
    corpus = predictions.corpus
    rows: list[Row] = []
    for gap in gaps:
        documents = np.unique(corpus.document_of(predictions.uses.starts[gap.rows])).tolist()
        years = [each.midpoint for each in (corpus.documents[number].years for number in documents) if each]
        span = min(years, default=None), max(years, default=None)
        rows.append((gap.finding, gap.name, len(gap.rows), len(documents), *span))
    return Table(_COLUMNS, rows)


def unfitting_clusters(predictions: Predictions) -> list[Gap]:
    """Return the clusters of uses that are like no example of any sense, the largest first.

    The examples are labelled uses, rules' matches, seeds, glosses and the words of quotations that were not located.
    """
    features = predictions.features
    senses = predictions.inventory.senses.values()
    is_example = _known_rows(predictions, set(predictions.inventory.senses))
    seeds = predictions.uses.rows_of(np.array([use for sense in senses for use in sense.seeds], np.int64))
    is_example[seeds[seeds >= 0]] = True
    texts = np.vstack([features.matrix[:0], *(predictions.texts.of(sense)[0] for sense in senses)])
    examples = unit_rows(np.vstack([features.matrix[is_example], texts])[:, TOPIC_COLUMNS])
    if not len(examples):
        return []
    is_free = ~predictions.is_reprinted & ~predictions.is_by_rule
    gaps = []
    for rows in _uncovered(predictions, np.flatnonzero(is_free), examples):
        is_inside = np.isin(np.arange(len(predictions.uses)), rows)
        words = distinctive_words(predictions.corpus, predictions.uses, features.nearby, is_inside, _WORDS_IN_A_NAME)
        if words:  # otherwise nothing shows what its uses have in common
            gaps.append(Gap(UNFITTING, ", ".join(words), rows))
    return sorted(gaps, key=lambda each: -len(each.rows))


def _uncovered(
    predictions: Predictions, rows: np.ndarray, examples: np.ndarray, level: int = 0
) -> Iterator[np.ndarray]:
    """Yield the clusters among `rows` that no example covers. The others are divided again, at the next level."""
    if level == len(_MIN_RELATIVE_SIMILARITIES) or len(rows) < 2 * _MIN_CLUSTER_USES:
        return
    clusters = find_clusters(predictions.features, rows)
    if len(clusters) < 2:
        return
    topics = predictions.features.matrix[:, TOPIC_COLUMNS]
    mean = topics[rows].mean(axis=0)
    centres = unit_rows(np.array([unit_rows(topics[each] - mean).mean(axis=0) for each in clusters]))
    nearest = (unit_rows(topics[rows] - mean) @ centres.T).argmax(axis=1)
    for members in (rows[nearest == number] for number in range(len(centres))):
        if len(members) < _MIN_CLUSTER_USES:
            continue
        # Similarity is measured about the mean of all uses, so that the parts of one sense stay close to its examples.
        points = unit_rows(topics[members])
        centre = points.mean(axis=0)
        similarities = points @ centre
        if np.max(examples @ centre) >= _MIN_RELATIVE_SIMILARITIES[level] * np.median(similarities):
            yield from _uncovered(predictions, members, examples, level + 1)
        else:
            yield members[np.argsort(-similarities, kind="stable")]


def _known_rows(predictions: Predictions, senses: set[str]) -> np.ndarray:
    """Mark the uses to which a label, a quotation or a rule gives one of these senses."""
    labels = predictions.inventory.all_labels
    labelled = [use for use, label in labels.items() if label.sense in senses]
    numbers = [number for number, each in enumerate(predictions.senses) if each.id in senses]
    return np.isin(predictions.uses.starts, labelled) | (predictions.is_by_rule & np.isin(predictions.sense, numbers))


def _unattested_senses(predictions: Predictions, parent: str = "") -> Iterator[Gap]:
    """Yield the highest senses in whose branches no use is known."""
    tree = predictions.inventory.tree
    for child in tree.children(parent):
        branch = tree.branch(child.id)
        if _known_rows(predictions, {each.id for each in branch.members}).any():
            yield from _unattested_senses(predictions, child.id)
            continue
        rows = np.flatnonzero(predictions.is_in_branch(child.id) & ~predictions.is_reprinted)
        rows = rows[np.argsort(-predictions.confidence[rows], kind="stable")]
        finding = ONLY_GUESSES if len(rows) else NO_USE if _has_example(predictions, branch) else NO_EXAMPLE
        yield Gap(finding, child.name, rows)


def _has_example(predictions: Predictions, branch: Sense) -> bool:
    """Return whether there was anything by which to find a branch's uses."""
    quotations = (each for member in branch.members for each in member.quotations if not each.is_rejected)
    has_own = any(each.rules or each.seeds for each in branch.members)
    return has_own or any(each.wording for each in quotations) or bool(len(predictions.texts.of(branch)[1]))
