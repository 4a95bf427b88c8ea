"""Is a sense that a dictionary lacks found among the clusters that fit no sense, and how fast is an entry taken?

    python benchmarks/missing_senses.py PROJECT [--words 30] [--seed 0] [--time WORD …]

The project needs a dictionary. One main sense of each word is withheld, and its located quotations are the gold. They
are compared with the quotations of the other senses, of which each third is withheld too. Nothing is stored.
"""

import argparse
import random
import time
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from sense_classifier import Scratch
from wordtide import Project
from wordtide.corpus.search.query import word_hits
from wordtide.senses.coverage import unfitting_clusters
from wordtide.senses.entry_senses import LocatedEntry
from wordtide.senses.word_senses import Senses

MIN_USES = 200
MAX_USES = 5000
MIN_LOCATED = 4


def trials(corpus, dictionary, seed):
    """Yield predictions without one main sense, the uses that are quoted for it, and held-out uses of the others."""
    generator = random.Random(seed)
    counts = corpus.lexicon.counts
    words = [corpus.lexicon.words[each] for each in np.flatnonzero((counts >= MIN_USES) & (counts <= MAX_USES))]
    for word in generator.sample(words, len(words)):
        entries = dictionary.entries_for(word, corpus)
        if len(entries) != 1 or len(entries[0].senses) < 2:
            continue
        senses = Senses(corpus, word, word_hits(corpus, word), Scratch())
        [(entry, locations)] = senses.entries_in(dictionary)
        main_sense = {each.number: main.number for main in entry.senses for each in main.walk()}
        located = Counter(main_sense[each.sense] for each in locations if each.use is not None)
        candidates = [number for number, count in located.items() if count >= MIN_LOCATED]
        if len(candidates) < 2:
            continue
        withheld = generator.choice(candidates)
        missing = [each for each in locations if main_sense[each.sense] == withheld]
        others = [each for each in locations if main_sense[each.sense] != withheld]
        shorter = replace(entry, senses=[each for each in entry.senses if each.number != withheld])
        senses.take_entry(LocatedEntry(shorter, [each for place, each in enumerate(others) if place % 3]))
        uses = ([each.use for each in group if each.use is not None] for group in (missing, others[::3]))
        yield senses.predictions(unfolded=True), *uses


def score(all_trials):
    totals = np.zeros((3, 2), int)
    for predictions, missing, present in all_trials:
        starts = predictions.uses.starts
        shown = [use for gap in unfitting_clusters(predictions) for use in starts[gap.rows]]
        totals += [(np.isin(uses, shown).sum(), len(uses)) for uses in (missing, present, starts)]
    titles = "Quotations of the withheld sense", "Withheld quotations of the other senses", "All uses"
    for title, (inside, total) in zip(titles, totals, strict=True):
        print(f"{title}: {inside:,} of {total:,} ({inside / max(total, 1):.1%}) lie in a cluster that fits no sense")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--words", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time", nargs="*", default=[])
    arguments = parser.parse_args()
    project = Project(arguments.project)
    corpus = project.corpus().data
    for word in arguments.time:
        start = time.perf_counter()
        senses = Senses(corpus, word, word_hits(corpus, word), Scratch())
        opened = time.perf_counter()
        taken = senses.take_from(project.dictionary())
        senses.predictions()
        print(
            f"{taken} Opened in {opened - start:.2f} s, then taken and sorted in {time.perf_counter() - opened:.2f} s"
        )
    if arguments.words:
        score(islice(trials(corpus, project.dictionary(), arguments.seed), arguments.words))


if __name__ == "__main__":
    main()
