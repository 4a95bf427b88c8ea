"""How soon is a word's grammar ready, beside its collocates? Do its counts equal those of the queries?

    python benchmarks/word_grammar.py PROJECT [WORD…]

PROJECT holds a treebank; the default words are for GLAUx. Each word is timed on a freshly opened corpus.
"""

import argparse
import time
from importlib import import_module
from pathlib import Path

from wordtide import Project, StoredCorpus
from wordtide.concepts.collocates import collocates
from wordtide.concepts.grammar.partners import function_word_mask
from wordtide.concepts.grammar.profile import Profile
from wordtide.corpus.grammar.relation_names import CONJUNCTS
from wordtide.corpus.partition import NAMED
from wordtide.corpus.search.syntax import literal_query

_CHECKED_VALUES = 3


def _differing_counts(corpus: StoredCorpus, word: str, profile: Profile) -> tuple[int, int]:
    """Return how many counts of the commonest content words differ from their queries', and how many were tried."""
    uses = profile.hits
    governing = [each for each in corpus.data.dependencies.named_relations if each not in CONJUNCTS]
    differing = tried = 0
    for block in profile.blocks.values():
        if block.partners is None:
            continue
        operator = f"<{'|'.join(governing)} verb:" if block.key == "<verb" else f"{block.key} "
        values = profile.order(block)
        for value in values[~function_word_mask(corpus.data, block)[values]][:_CHECKED_VALUES]:
            found = corpus.find(f"lemma:{literal_query(word)} {operator}lemma:{literal_query(block.values[value])}")
            count = int((uses.rows_of(found.starts) >= 0).sum())
            tried += 1
            if count != block.counts[value]:
                differing += 1
                print(f"  {block.key} {block.values[value]}: {block.counts[value]}, but the query finds {count}")
    return differing, tried


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("words", nargs="*", default=["ἔχω", "ψυχή"])
    arguments = parser.parse_args()
    import_module("scipy.special")
    for word in arguments.words:
        corpus = Project(arguments.project).corpus()
        uses = corpus.definitions.uses(word)
        partition = corpus.definitions.partition(NAMED, spread=False)
        _ = corpus.data.store.entries  # the word's page has read these
        start = time.perf_counter()
        profile = Profile({word: uses}, partition)
        for pooled in (True, False):
            profile.shares(profile.main_block, pooled)
        middle = time.perf_counter()
        collocates(uses, partition)
        seconds = middle - start
        ratio = seconds / (time.perf_counter() - middle)
        print(f"{word}: {len(uses):,} uses, {seconds:.2f} s, {ratio:.1f} times as long as its collocates")
        print("  {} of {} counts differ from their queries".format(*_differing_counts(corpus, word, profile)))


if __name__ == "__main__":
    main()
