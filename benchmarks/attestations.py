"""How many of a sense's uses are among those that “could have it”, and how many others must be read with them?

    python benchmarks/attestations.py PROJECT [--words 30] [--seed 0]

The project needs a dictionary. Each third quotation of a word is withheld, and those that are located are the gold for
its main senses. Nothing is stored.
"""

import argparse
import random
from itertools import islice
from pathlib import Path

import numpy as np

from sense_classifier import Scratch
from wordtide import Project
from wordtide.corpus.search.query import word_hits
from wordtide.senses.attestations import MIN_PLAUSIBILITY
from wordtide.senses.entry_senses import LocatedEntry
from wordtide.senses.word_senses import Senses

MIN_USES = 200
MAX_USES = 5000
MIN_LOCATED = 9
THRESHOLDS = sorted({1, 0.5, MIN_PLAUSIBILITY, 0.1, 0.05}, reverse=True)


def trials(corpus, dictionary, seed):
    """Yield a word's withheld uses: is its sense the commonest, which thresholds list it, and among how many."""
    counts = corpus.lexicon.counts
    words = [corpus.lexicon.words[each] for each in np.flatnonzero((counts >= MIN_USES) & (counts <= MAX_USES))]
    for word in random.Random(seed).sample(words, len(words)):
        entries = dictionary.entries_for(word, corpus)
        if len(entries) != 1 or len(entries[0].senses) < 2:
            continue
        senses = Senses(corpus, word, word_hits(corpus, word), Scratch())
        [(entry, locations)] = senses.entries_in(dictionary)
        if sum(each.use is not None for each in locations) < MIN_LOCATED:
            continue
        senses.take_entry(LocatedEntry(entry, [each for place, each in enumerate(locations) if place % 3]))
        predictions = senses.predictions()
        inventory = predictions.inventory
        outcomes = []
        for each in locations[::3]:
            if each.use is not None and each.use not in inventory.all_labels:
                main_sense = inventory.tree.path(inventory.numbered(each.sense).id)[0]
                is_listed = predictions.plausibility(main_sense)[:, None] >= THRESHOLDS
                is_commonest = predictions.counts.argmax() in predictions.classes_in(main_sense)
                outcomes.append((is_commonest, is_listed[senses.hits.starts == each.use][0], is_listed.mean(axis=0)))
        yield outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--words", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    project = Project(arguments.project)
    by_word = list(islice(trials(project.corpus().data, project.dictionary(), arguments.seed), arguments.words))
    for is_commonest, title in ((True, "the commonest sense"), (False, "the other senses")):
        outcomes = [each[1:] for of_word in by_word for each in of_word if each[0] == is_commonest]
        print(f"{len(outcomes)} withheld quotations of {title} of {len(by_word)} words")
        for threshold, recall, listed in zip(THRESHOLDS, *np.mean(outcomes, axis=0), strict=True):
            mark = " (in use)" if threshold == MIN_PLAUSIBILITY else ""
            print(f"  At {threshold:g}{mark}: {recall:.0%} are listed for their sense, among {listed:.0%} of all uses")


if __name__ == "__main__":
    main()
