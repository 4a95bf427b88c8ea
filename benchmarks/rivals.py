"""Are planted successors found, is nothing replaced under shuffled dates, and how long do rivals take?

    python benchmarks/rivals.py PROJECT planted shuffled speed [--seeds 1 2] [--queries mankind "cold war"]

The project's newest corpus is altered in memory. A planted successor takes over a growing share of a word's uses. It is
either a new word, or an unrelated word of the same frequency that also keeps its own uses.
"""

import argparse
import copy
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from altered_corpus import LEAST_USES, Altered
from wordtide import Progress, Project
from wordtide.concepts.collocates import collocates
from wordtide.concepts.rivals.kinds import word_kinds
from wordtide.concepts.rivals.of_query import competition_in, find_rivals
from wordtide.concepts.rivals.replacements import find_replacements
from wordtide.concepts.rivals.space import substitution_space
from wordtide.corpus.partition import FINE, partition
from wordtide.corpus.search.form_index import build_form_index
from wordtide.corpus.search.query import word_hits

PLANTED_OF_EACH_KIND = 60
FINAL_SHARE = 0.9
RAMP_SHARE_OF_YEARS = 0.4
WORDS_UNDER_SHUFFLE = 10


def ordinary_words(corpus):
    return np.flatnonzero((corpus.lexicon.counts >= LEAST_USES) & ~np.any(word_kinds(corpus), axis=0)[:-1])


def plant(corpus, seed):
    """Return the altered corpus, and rows of a word, its successor, whether that is new, and the year of half."""
    altered = Altered(corpus, seed, shuffle=False)
    chance, words, forms = altered.chance, corpus.lexicon.words, np.array(corpus.store.forms)
    ordinary = ordinary_words(corpus)
    pairs = chance.choice(ordinary[: len(ordinary) // 2 * 2].reshape(-1, 2), 2 * PLANTED_OF_EACH_KIND, replace=False)
    years = corpus.sorting_years[altered.dated]
    rare_form = np.flatnonzero(corpus.lexicon.word_of_form == len(words) - 1)[0]
    is_lower_case = np.array([form.islower() for form, _, _ in corpus.store.entries])
    planted = []
    for number, (old, new) in enumerate(pairs.tolist()):
        uses, others = (word_hits(corpus, words[word]).starts for word in (old, new))
        middle = np.quantile(years, chance.uniform(0.3, 0.7))
        progress = (corpus.sorting_years[corpus.document_of(uses)] - middle) / (RAMP_SHARE_OF_YEARS * np.ptp(years))
        is_replaced = chance.random(len(uses)) < np.clip(0.5 + progress, 0, FINAL_SHARE)
        spellings = np.bincount(corpus.store.forms[others], minlength=len(is_lower_case))
        forms[uses[is_replaced]] = (spellings * (is_lower_case + 1e-6)).argmax()  # with a capital it would be a name
        if is_new := number < PLANTED_OF_EACH_KIND:
            forms[others] = rare_form
        planted.append((words[old], words[new], is_new, middle))
    altered.store = copy.copy(corpus.store)
    altered.store.forms = forms
    altered.form_counts = np.bincount(forms, minlength=len(corpus.store.entries))
    counts = corpus.lexicon.counts.copy()
    counts[pairs] = np.bincount(corpus.lexicon.word_of_form + 1, altered.form_counts)[pairs + 1]
    altered.lexicon = replace(corpus.lexicon, counts=counts)
    return altered, planted


def replacements_in(cells):
    competition = competition_in(cells)
    return find_replacements(competition.timeline, competition.sources, Progress())


def measure_planted(corpus, seed):
    altered, planted = plant(corpus, seed)
    cells = partition(altered, FINE)
    listed = {(row["old"], row["new"]) for row in replacements_in(cells)}
    for wants_new, title in ((True, "new words"), (False, "existing words")):
        among_three, in_list, errors = 0, 0, []
        for old, new, _, middle in (each for each in planted if each[2] == wants_new):
            first = {each.name: each for each in find_rivals(old, word_hits(altered, old), cells)[:3]}
            among_three += new in first
            in_list += (old, new) in listed
            if new in first and first[new].replacement:
                errors.append(abs(first[new].replacement.year - middle))
        print(
            f"seed {seed}, {PLANTED_OF_EACH_KIND} {title}: {among_three} among the first three rivals, {len(errors)} "
            f"of them dated, with a median error of {np.median(errors):.0f} years; {in_list} among the replacements"
        )


def measure_shuffled(corpus, seed):
    altered = Altered(corpus, seed)
    cells = partition(altered, FINE)
    words = [corpus.lexicon.words[word] for word in altered.chance.choice(ordinary_words(corpus), WORDS_UNDER_SHUFFLE)]
    lists = [find_rivals(word, word_hits(altered, word), cells) for word in words]
    dated = sum(any(each.replacement or each.basis for each in rivals) for rivals in lists)
    print(f"seed {seed}: {len(replacements_in(cells))} replacements; {dated} of {len(words)} words have a dated rival")


def measure_speed(stored, queries):
    definitions = stored.definitions
    definitions.warm_caches()
    start = time.perf_counter()
    substitution_space(stored.data)
    stored.rivals(stored.data.lexicon.words[0])
    print(f"The first look-up, with the space learnt or read from the cache: {time.perf_counter() - start:.2f} s")
    for query in queries:
        hits = definitions.uses(query)
        start = time.perf_counter()
        collocates(hits, definitions.partition(), 5, "both", 1)
        middle = time.perf_counter()
        rivals = stored.rivals(query).column("rival")
        print(f"{query}: rivals {time.perf_counter() - middle:.2f} s, collocates {middle - start:.2f} s")
        print(f"    {', '.join(rivals[:15])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("parts", nargs="+", choices=["planted", "shuffled", "speed"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--queries", nargs="+", default=["mankind", "peace", "developing countries", "rule of law"])
    arguments = parser.parse_args()
    stored = Project(arguments.project).corpus()
    if "speed" in arguments.parts:
        measure_speed(stored, arguments.queries)
    build_form_index(stored.data.store)
    for part, measure in (("planted", measure_planted), ("shuffled", measure_shuffled)):
        for seed in arguments.seeds if part in arguments.parts else []:
            measure(stored.data, seed)


if __name__ == "__main__":
    main()
