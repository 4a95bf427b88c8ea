"""The table of a corpus's spelling variants, with what became of each."""

from dataclasses import replace

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.variants.merging import find_variants
from wordtide.corpus.words.variants import Variants, with_variants
from wordtide.table import Table

MERGED = "merged"
KEPT_APART = "kept apart"
BOTH_WORDS = "both are words"


def _variants_of(corpus: Corpus) -> Variants:
    """Those that the revision has stored. Up to format 6 none were, so they are found now."""
    return corpus.variants if corpus.has_variants else find_variants(corpus)


def as_corrections(corpus: Corpus) -> dict[str, str]:
    """The word that each variant would be if it were not merged, with the word that it stands for."""
    variants = _variants_of(corpus).mergeable
    apart = replace(corpus.rules, variants={})
    merged = with_variants(replace(apart, merge_spellings=True, kept_apart=()), variants)
    pairs = ((apart.analyse(spelling)[0], merged.analyse(spelling)[0]) for spelling in merged.variants)
    return {
        word: standard
        for word, standard in pairs
        if word != standard and (word in corpus.word_ids or word in corpus.rules.variants)
    }


def variants_table(corpus: Corpus) -> Table:
    variants, merged = _variants_of(corpus), corpus.rules.variants
    rows = [
        (spelling, merged.get(spelling, standard), uses, reason, MERGED if spelling in merged else KEPT_APART)
        for spelling, standard, reason, uses, _ in variants.mergeable
    ]
    rows += [
        (spelling, standard, uses, reason, BOTH_WORDS) for spelling, standard, reason, uses, _ in variants.ambiguous
    ]
    return Table(("spelling", "standard", "count", "reason", "status"), rows)
