"""How well does the classifier find the sense under which a dictionary quotes a passage?

    python benchmarks/quotation_gold.py PROJECT [--words 200] [--unfolded] [--without-grammar] [--sense-gold DATA]

The project needs a dictionary, and nothing is stored. Each located quotation is rejected in turn, and its use is sorted
among the entry's main senses. The commonest sense is the one with most located quotations, counting the one that is
left out. With --sense-gold, the Greek sense gold is sought in the project's GLAUx instead, and scored.
"""

import argparse
import random
from collections import Counter
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

import sense_gold
from sense_classifier import Scratch, examples
from wordtide import Project
from wordtide.corpus.search.query import word_hits
from wordtide.senses.dictionaries.headwords import corpus_word
from wordtide.senses.inventories import steps
from wordtide.senses.word_senses import Senses

MIN_USES = 20
MAX_USES = 5000
MIN_LOCATED = 6
MEASURES = ("accuracy", "commonest sense", "balanced accuracy", "mean confidence")


def quoted_words(corpus, dictionary, unfolded):
    """Yield words in a random order, each with the sense of every quoted use. Two senses have two or more."""
    entries = [dictionary.entry(row) for row, each in enumerate(dictionary.index) if each.quotations >= MIN_LOCATED]
    words = {corpus_word(corpus, each.headword, each.homograph) for each in entries if len(list(each.walk())) > 1}
    words = sorted(words - {None})
    for word in random.Random(0).sample(words, len(words)):
        if not MIN_USES <= corpus.lexicon.counts[corpus.word_ids[word]] <= MAX_USES:
            continue
        if len(dictionary.entries_for(word, corpus)) != 1:
            continue
        senses = Senses(corpus, word, word_hits(corpus, word), Scratch())
        senses.take_from(dictionary)
        if unfolded:
            senses.log.taken.append(steps.fold(opened=senses.predictions().inventory.senses))
        predictions = senses.predictions()
        gold = {
            row: predictions.senses[predictions.labelled[row]].id for row in np.flatnonzero(predictions.labelled >= 0)
        }
        if len(gold) >= MIN_LOCATED and sum(count > 1 for count in Counter(gold.values()).values()) > 1:
            yield senses, gold


def leave_one_out(senses, gold):
    """Return the MEASURES of one word."""
    quotations = senses.predictions().inventory.quotations_by_use
    entry = senses.log.taken
    is_right, confidences = [], []
    for row, sense in gold.items():
        rejected = [each.id for each in quotations[int(senses.hits.starts[row])]]
        senses.log.taken = [*entry, steps.reject(rejected, True)]
        predictions = senses.predictions()
        is_right.append(predictions.sense[row] in [n for n, each in enumerate(predictions.senses) if each.id == sense])
        confidences.append(predictions.confidence[row])
    classes = np.unique(list(gold.values()), return_inverse=True)[1]
    sizes = np.bincount(classes)
    recalls = np.bincount(classes, is_right) / sizes
    return np.mean(is_right), sizes.max() / len(gold), recalls[sizes > 1].mean(), np.nanmean(confidences)


def score_quotations(project, word_count, unfolded):
    found = [
        (sense_gold.is_held_out(senses.word), len(gold), *leave_one_out(senses, gold))
        for senses, gold in islice(quoted_words(project.corpus().data, project.dictionary(), unfolded), word_count)
    ]
    table = np.array(found, float)
    for title, wanted in (("All", [0, 1]), ("Design", [0]), ("Held out", [1])):
        rows = table[np.isin(table[:, 0], wanted)]
        means = ", ".join(f"{name} {mean:.3f}" for name, mean in zip(MEASURES, rows[:, 2:].mean(axis=0), strict=True))
        error = np.std(rows[:, 2] - rows[:, 3], ddof=1) / len(rows) ** 0.5
        print(f"{title}: {len(rows)} words, {rows[:, 1].sum():,.0f} quotations: {means}; error of the lead {error:.3f}")


def score_sense_gold(corpus, data):
    for found in sense_gold.greek_in_treebank(data, corpus):
        gold = found.with_common_senses()
        accuracy = f"{examples(corpus, gold)['balanced accuracy'][0]:.3f}" if gold else "too few to score"
        print(f"{found.word}: {len(found.ids)} uses found; balanced accuracy from five examples: {accuracy}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--words", type=int, default=200)
    parser.add_argument("--unfolded", action="store_true", help="Sort among all senses, down to the leaves.")
    parser.add_argument("--without-grammar", action="store_true", help="Ignore the morphology and the trees.")
    parser.add_argument("--sense-gold", type=Path, metavar="DATA")
    arguments = parser.parse_args()
    project = Project(arguments.project)
    store = type(project.corpus().data.store)
    has = store.has
    hiding = patch.object(store, "has", lambda self, name: name not in ("features.npy", "head.npy") and has(self, name))
    with hiding if arguments.without_grammar else nullcontext():
        if arguments.sense_gold:
            score_sense_gold(project.corpus().data, arguments.sense_gold)
        else:
            score_quotations(project, arguments.words, arguments.unfolded)


if __name__ == "__main__":
    main()
