"""Time `spread`, and check its allowance for how much each group said.

    python benchmarks/first_uses.py PROJECT COLUMN [QUERY...]

The check plants a new word in the corpus's real documents, at one rate for all groups, so that nobody truly leads. It
prints the mean earliness of the quarter of the groups that said least, and most, while the word was new. Both should be
one half. Beside them are the same figures for the plain order of first uses.
"""

import sys
import time

import numpy as np
from scipy.stats import rankdata

from wordtide import Project
from wordtide.concepts.spread import spread
from wordtide.corpus.partition import document_groups
from wordtide.stats.first_events import first_events

TRIALS = 40
PIONEERS = 10
SCENARIOS = {
    "Poisson uses": {},
    "uses in bursts": {"exponent": 0.5},
    "groups differ at random": {"group_sd": 1.0},
    "pioneers at five times the rate": {"pioneer_factor": 5.0},
}


def trial(group, year, size, random, exponent=1.0, group_sd=0.0, pioneer_factor=1.0):
    """Return the mean plain and allowed-for earliness of the quiet, of the talkative, and of the pioneers."""
    count = group.max() + 1
    onset, full = np.quantile(year, [0.4, 0.7])
    is_new = (year >= onset) & (year <= full)
    said = np.bincount(group, size * is_new, count)
    speakers = np.flatnonzero(said)
    pioneers = random.choice(speakers, PIONEERS, replace=False)
    propensity = random.lognormal(0, group_sd, count)
    propensity[pioneers] *= pioneer_factor
    hazard = 0.3 * np.clip((year - onset) / (full - onset), 0, 1) * (size / np.median(size)) ** exponent
    has_use = random.random(len(year)) < -np.expm1(-hazard * propensity[group])
    first = np.full(count, np.inf)
    np.minimum.at(first, group[has_use], year[has_use])
    plain = np.zeros(count)
    plain[speakers] = 1 - (rankdata(first[speakers]) - 0.5) / len(speakers)
    allowed = first_events(group, year, size, has_use).earliness
    quiet, *_, talkative = np.array_split(speakers[np.argsort(said[speakers])], 4)
    return [each[part].mean() for each in (plain, allowed) for part in (quiet, talkative, pioneers)]


def main(path, column, *queries):
    stored = Project(path).corpus()
    corpus = stored.data
    for query in queries:
        stored.find(query)  # the first search builds the index
        start = time.perf_counter()
        hits = stored.find(query)
        searched = time.perf_counter()
        result = spread(corpus, hits, column)
        result.table()
        result.uptake().table()
        print(f"{query}: {time.perf_counter() - start:.2f} s, of which the search took {searched - start:.2f} s")
    _, group_of = document_groups(corpus, column, None)
    is_dated = np.array([each.years is not None for each in corpus.documents])
    documents = np.flatnonzero((group_of >= 0) & is_dated & (corpus.counted_tokens > 0))
    group = np.unique(group_of[documents], return_inverse=True)[1]
    year = corpus.sorting_years[documents].astype(float)
    random = np.random.default_rng(0)
    print(f"{'':32} plain order: quiet, talkative, pioneers; then earliness: the same")
    for name, options in SCENARIOS.items():
        means = [trial(group, year, corpus.counted_tokens[documents], random, **options) for _ in range(TRIALS)]
        print(f"{name:32}", *(f"{each:.2f}" for each in np.mean(means, axis=0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
