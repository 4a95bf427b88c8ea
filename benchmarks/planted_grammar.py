"""Does the method `grammar` find planted shifts of case and voice, and nothing once the dates are shuffled?

    python benchmarks/planted_grammar.py PROJECT [--seeds 1 2 3] [--runs shuffled planted dealt real] [--features voice]

PROJECT holds a dated treebank. In `shuffled`, the authors' dates are shuffled, and in `planted`, shifts are planted
after that. In `dealt`, each document gets a year at random before the planting, so that an author's habits do not go
with a time. In `real`, the shifts are planted among the true dates. A shift gives 30% of a noun's or a verb's later
uses a case or a voice that they did not have. It starts in the middle third of the word's uses.
"""

import argparse

import numpy as np

from altered_corpus import Altered
from wordtide import Project
from wordtide.change.from_uses.detection.verdicts import MAY_STAND_OUT, STANDS_OUT
from wordtide.change.plan import plan_ranking
from wordtide.change.scoring import rank_words
from wordtide.corpus.grammar.feature_names import value_name
from wordtide.corpus.grammar.morphology import Morphology
from wordtide.corpus.periods import divide
from wordtide.corpus.search.query import word_hits
from wordtide.corpus.word_classes import ORDINARY, word_classes
from wordtide.progress import Progress
from wordtide.uses.timeline import Timeline

WORDS = 80
MIN_USES = 200
SHARE = 0.3
TOP_SHARE = 0.1
TARGETS = {"noun": ("Case", ["Nom", "Gen", "Dat", "Acc"]), "verb": ("Voice", ["Act", "Mid", "Pass"])}


class Retagged(Morphology):
    def __init__(self, corpus):
        super().__init__(corpus.store)
        self.ids = np.array(corpus.store.layer("features"))
        self.tags = list(corpus.morphology.tags)

    def tag_ids(self, tokens):
        return self.ids[tokens]

    def give(self, tokens, feature, value):
        old, inverse = np.unique(self.ids[tokens], return_inverse=True)
        self.ids[tokens] = len(self.tags) + inverse
        self.tags += [self.tags[each] | {feature: value} for each in old]


def plant(corpus, timeline, features):
    """Plant the shifts, and return the value that each word gained."""
    chance = corpus.chance
    corpus.morphology = morphology = Retagged(corpus)
    is_eligible = (timeline.counts.sum(axis=1) >= MIN_USES) & (word_classes(corpus) == ORDINARY)
    parts = [part for part, (feature, _) in TARGETS.items() if features in ("all", feature.lower())]
    eligible = np.flatnonzero(is_eligible & np.isin(corpus.parts_of_speech, parts))
    planted = {}
    for word_id in chance.choice(eligible, WORDS, replace=False):
        word = corpus.lexicon.words[word_id]
        feature, values = TARGETS[corpus.parts_of_speech[word_id]]
        tokens = timeline.within(word_hits(corpus, word)).starts
        step = timeline.step_of[corpus.document_of(tokens)]
        later = tokens[step >= max(np.quantile(step, chance.uniform(1 / 3, 2 / 3)), step.min() + 1)]
        if not len(later):  # all of its uses have one date
            continue
        own = np.array([morphology.tags[each].get(feature) for each in morphology.ids[later]])
        value = chance.choice([each for each in values if (own == each).mean() < 0.5])
        morphology.give(chance.choice(later[own != value], round(SHARE * len(later)), replace=False), feature, value)
        planted[word] = value_name(feature, value)
    return planted


def measure(stored, run, seed, features):
    corpus = Altered(stored.data, seed, shuffle=run != "real")
    if run == "dealt":
        corpus.deal(1, -500, 400)
    timeline = Timeline(corpus, divide(corpus, corpus.dated, "auto:6")[0], has_fixed_periods=False)
    planted = {} if run == "shuffled" else plant(corpus, timeline, features)
    ranking, _ = rank_words(
        plan_ranking(None, "grammar", {"seed": seed, "features": features}, timeline), None, Progress()
    )
    changes = ranking.changes
    findings = {ranking.words[row] for row in ranking.rows_without_artefacts() if changes.verdict[row] == STANDS_OUT}
    outcome = f"{len(findings - planted.keys())} other words of {len(ranking.words):,} stand out"
    if not planted:
        return f"{outcome}, and {ranking.evidence.passed} pass the test"
    rows = {ranking.row_of[word]: value for word, value in planted.items() if word in ranking.row_of}
    found = [row for row in rows if changes.verdict[row] in (STANDS_OUT, MAY_STAND_OUT)]
    near_the_top = sum(row < TOP_SHARE * len(ranking.words) for row in rows)
    named = sum(value in changes.summaries[row].gained for row, value in rows.items())
    return (
        f"of {len(planted)} planted words {len(found)} stand out or may, {near_the_top} are in the first "
        f"{TOP_SHARE:.0%}, and {named} have the value named; {outcome}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--runs", nargs="+", default=["shuffled", "planted", "dealt", "real"])
    parser.add_argument("--features", choices=["all", "case", "voice"], default="all")
    arguments = parser.parse_args()
    stored = Project(arguments.project).corpus()
    for run in arguments.runs:
        for seed in arguments.seeds:
            print(f"{run}, seed {seed}: {measure(stored, run, seed, arguments.features)}", flush=True)


if __name__ == "__main__":
    main()
