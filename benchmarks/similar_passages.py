"""Do passages like three examples share their sense more often than a TF-IDF search's, and how long does one take?

    python benchmarks/similar_passages.py gold DATA WORK [--words design|held-out]
    python benchmarks/similar_passages.py speed PROJECT

DATA and WORK are as for `sense_classifier.py`. The labelled passages are ranked by the search's second stage. In
“same word”, those of the examples' word compete. In “word hidden”, all of the language do, and no method sees any of
the labelled words. A passage is relevant if it has the examples' word and sense.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import sense_gold
from wordtide import Project
from wordtide.concepts.similar_passages.encoder import REACH_TOKENS, PassageVectors, passage_encoder
from wordtide.concepts.similar_passages.search import fit_direction
from wordtide.corpus.search.hits import Hits
from wordtide.uses.contexts import gather_contexts

EXAMPLES = 3
DRAWS = 10
MARKS = 10
TOP = 20
IDF_PASSAGES = 20_000


def tf_idf(corpus, hits, hidden, across_sentences):
    """Return scikit-learn's vectors of the same lemmas, with document frequencies from all over the corpus."""

    def lemmas(uses):
        words = gather_contexts(corpus, uses, REACH_TOKENS, across_sentences).words
        words[:, REACH_TOKENS] = corpus.words_at(uses.starts)
        return [[word for word in row if word >= 0 and word not in hidden] for row in words.tolist()]

    tokens = np.linspace(0, len(corpus.store.forms) - 1, IDF_PASSAGES).astype(np.int64)
    passages = lemmas(hits)
    others = lemmas(Hits.at(tokens[corpus.document_of(tokens) >= 0]))
    return TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(passages + others).transform(passages)


def ranked(scores, pool, seen):
    pool = np.setdiff1d(pool, seen)
    return pool[np.argsort(-scores[pool], kind="stable")]


def likeness(vectors, right, wrong=()):
    rows = np.array([*right, *wrong])
    return vectors.project(fit_direction(PassageVectors(vectors.topics[rows], vectors.words[rows]), len(right)))


def precisions(corpus, words, is_hidden):
    """Return each method's precision at 20 for each word, as a mean over its senses and draws."""
    hits = Hits.at(np.concatenate([each.ids for each in words]))
    word_of = np.repeat(np.arange(len(words)), [len(each.ids) for each in words])
    sense_of = np.concatenate([each.senses for each in words])
    hidden = set(corpus.words_at(hits.starts).tolist()) - {-1} if is_hidden else set()
    encoder = passage_encoder(corpus)
    weights = encoder.word_weights.copy()
    weights[list(hidden)] = 0
    vectors = replace(encoder, word_weights=weights).encode(corpus, hits)
    baselines = {"TF-IDF": tf_idf(corpus, hits, hidden, False), "TF-IDF, wider": tf_idf(corpus, hits, hidden, True)}
    random = np.random.default_rng(0)
    results = defaultdict(lambda: [[] for _ in words])
    for word, sense in sorted(set(zip(word_of.tolist(), sense_of.tolist(), strict=True))):
        is_relevant = (word_of == word) & (sense_of == sense)
        pool = np.flatnonzero((word_of == word) | is_hidden)
        usable = np.flatnonzero(is_relevant & (vectors.words.sum(axis=1) > 0))
        for _ in range(DRAWS if len(usable) >= EXAMPLES else 0):
            examples = random.choice(usable, EXAMPLES, replace=False)
            lists = {"chance": random.permutation(np.setdiff1d(pool, examples))}
            for name, matrix in baselines.items():
                lists[name] = ranked(matrix @ np.asarray(matrix[examples].sum(axis=0)).ravel(), pool, examples)
            lists["Wordtide"] = ranked(likeness(vectors, examples), pool, examples)
            marked, lists["next, unmarked"] = np.split(lists["Wordtide"], [MARKS])
            learnt = likeness(vectors, [*examples, *marked[is_relevant[marked]]], marked[~is_relevant[marked]])
            lists["next, marked"] = ranked(learnt, pool, [*examples, *marked])
            for name, rows in lists.items():
                results[name][word].append(is_relevant[rows[:TOP]].sum() / TOP)
    return {name: np.array([np.mean(each) for each in by_word if each]) for name, by_word in results.items()}


def gold(data, work, half):
    for language in sense_gold.LANGUAGES:
        stored, words = sense_gold.load(data, work, language)
        words = [each.with_common_senses() for each in words if each.held_out == (half == "held-out")]
        if not (words := [each for each in words if each]):
            continue
        for task, is_hidden in (("same word", False), ("word hidden", True)):
            results = precisions(stored.data, words, is_hidden)
            better = np.sum(results["Wordtide"] > np.maximum(results["TF-IDF"], results["TF-IDF, wider"]))
            means = "; ".join(f"{name} {values.mean():.3f}" for name, values in results.items())
            print(f"{language}, {task}: {means}; better than both for {better} of {len(words)} words", flush=True)


def speed(path):
    corpus = Project(path).corpus()
    corpus.definitions.warm_caches()
    words = corpus.data.lexicon.words
    for other_words in (False, True):
        seconds = []
        for rank in (100, 300, 1000, 2000, 3000):
            uses = corpus.definitions.uses(words[rank]).starts
            start = time.perf_counter()
            list(corpus.similar_passages(uses[:: -(-len(uses) // EXAMPLES)], other_words=other_words))
            seconds.append(time.perf_counter() - start)
        print(f"other words: {other_words}; median {np.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["gold", "speed"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--words", choices=["design", "held-out"], default="held-out")
    arguments = parser.parse_args()
    if arguments.part == "gold":
        gold(*arguments.paths, arguments.words)
    else:
        speed(*arguments.paths)
