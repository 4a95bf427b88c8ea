"""How often lemmas that are learnt from a treebank agree with it, for authors whom the learning left out.

    python benchmarks/learnt_lemmas.py PROJECT [--column COLUMN] [--folds N] [--only FOLD]

The authors are dealt into folds by a hash of their names. Each fold's forms are stripped of their tags, and lemmatised
as an import would, with what the other folds teach and with the dictionary alone. A content word is a token whose
lemma is no stop word. Agreement is exact, in accents and capitals too. Homograph numbers are as the corpus counts them.
"""

import argparse
import zlib
from collections import Counter
from dataclasses import replace

import numpy as np

from wordtide import Project
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.lemmas.learning import learn_lemmas
from wordtide.corpus.words.learnt_lemmas import LearntLemmas
from wordtide.corpus.words.lexicon import LEFT_OUT, analyse_entries
from wordtide.corpus.words.rules import WordRules


def agreement(corpus: Corpus, counts: np.ndarray, rules: WordRules) -> np.ndarray:
    """Return how many content words get the treebank's lemma, how many do so ignoring case, and how many there are."""
    entries = corpus.store.entries
    present = np.flatnonzero(counts).tolist()
    untagged: Counter[tuple[str, str, str]] = Counter()
    for form_id in present:
        untagged[entries[form_id][0], "", ""] += int(counts[form_id])
    analyses = analyse_entries(list(untagged), list(untagged.values()), rules)
    word_of = {form: word if studied else "" for (form, _, _), (word, studied) in zip(untagged, analyses, strict=True)}
    totals = np.zeros(3, np.int64)
    for form_id in present:
        form, lemma, _ = entries[form_id]
        if lemma and (word_id := corpus.lexicon.word_of_form[form_id]) != LEFT_OUT:
            gold, word = corpus.lexicon.words[word_id], word_of[form]
            totals += counts[form_id] * np.array([word == gold, word.lower() == gold.lower(), 1])
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project")
    parser.add_argument("--column", default="author")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--only", type=int)
    arguments = parser.parse_args()
    corpus = Project(arguments.project).corpus().data
    column = corpus.column(arguments.column)
    authors = [each.metadata.get(column, "") for each in corpus.documents]
    folds = np.array([zlib.crc32(author.encode()) % arguments.folds for author in authors])
    totals = np.zeros((2, 3), np.int64)
    print(f"{len(set(authors))} authors\nfold  content words  learnt  (any case)  dictionary  (any case)")

    def report(name: object, scores: np.ndarray) -> None:
        shares = "  ".join(f"{share:9.1%}" for share in (scores[:, :2] / scores[:, 2:]).ravel())
        print(f"{name:>4}  {scores[0, 2]:11,}  {shares}", flush=True)

    for fold in np.unique(folds).tolist() if arguments.only is None else [arguments.only]:
        left_out = corpus.store.form_counts(corpus.token_ranges[folds == fold])
        tables = learn_lemmas(corpus, corpus.form_counts - left_out)
        learnt = replace(corpus.rules, learnt_lemmas=LearntLemmas("", "", lambda tables=tables: tables))
        scores = np.array([agreement(corpus, left_out, rules) for rules in (learnt, corpus.rules)])
        report(fold, scores)
        totals += scores
    report("all", totals)


if __name__ == "__main__":
    main()
