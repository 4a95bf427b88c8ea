"""The blocks that come from the trees: a word's partners in each relation, its prepositions, and its relations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wordtide.concepts.counts import log_dice
from wordtide.concepts.grammar.blocks import Block, feature_blocks, merge_equal
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.grammar.bridging import NO_TOKEN
from wordtide.corpus.grammar.relation_names import COORDINATED, WITHOUT_PARTNER, base_relation, relation_name
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.store.arrays import concatenated_ranges
from wordtide.corpus.word_classes import CLOSED_CLASSES
from wordtide.wording import with_article

_CONJUNCT = relation_name(COORDINATED)
_OBJECT = relation_name("obj")
_LINK_RELATIONS = ("auxp", "case", "auxc", "mark", "coord", "cc")
"""Links are seen through. One keeps its own relation only where it introduces no word, so that is not listed."""
_LATER_WORDS = re.compile(r" (of|outside) ")
"""Finds where the noun of a role's name ends, if more words follow it."""


class _Pairs(NamedTuple):
    """Some uses, each with a partner, the link between them, and its role as an index."""

    use: np.ndarray
    partner: np.ndarray
    link: np.ndarray
    role: np.ndarray

    def where(self, mask: np.ndarray) -> "_Pairs":
        return _Pairs(*(column[mask] for column in self))


def syntax_blocks(corpus: Corpus, hits: Hits) -> Iterator[Block]:
    """Yield the blocks that the trees give to the first word of each hit."""
    if not corpus.dependencies:
        return
    relations = corpus.dependencies.relations
    roles, role_of = merge_equal([relation_name(each) for each in relations], np.arange(len(relations)))
    keys = [
        "|".join(sorted({base_relation(each) for each in relations if relation_name(each) == role})) for role in roles
    ]
    below, above = corpus.dependencies.edges_at(np.unique(hits.starts))
    is_listed = ~np.isin([base_relation(each) for each in relations], [*_LINK_RELATIONS, *WITHOUT_PARTNER])
    below, above = (edges.where(is_listed[edges.relations]) for edges in (below, above))
    dependents = _pairs(hits, below.heads, below.dependents, below.links, role_of[below.relations])
    heads = _pairs(hits, above.dependents, above.heads, above.links, role_of[above.relations])
    blocks = []
    if _CONJUNCT in roles:
        conjunct = roles.index(_CONJUNCT)
        both = _Pairs(*map(np.append, dependents, heads))
        conjuncts = both.where(both.role == conjunct)
        blocks.append(_word_block(corpus, f"<>{keys[conjunct]}", "And / or", "coordinated uses", conjuncts))
        dependents = dependents.where(dependents.role != conjunct)
        heads = heads.where(heads.role != conjunct)
    verbs = heads.where(_has_part(corpus, heads.partner, ["verb"]))
    blocks.append(_word_block(corpus, "<verb", "Governing verbs", "uses that depend on a verb", verbs))
    for number, (role, key) in enumerate(zip(roles, keys, strict=True)):
        one = with_article(role)
        own = dependents.where(dependents.role == number)
        blocks.append(_word_block(corpus, f">{key}", _plural(role).capitalize(), f"uses that have {one}", own))
        if role == _OBJECT:
            blocks += _object_case_blocks(corpus, f">{key}", own.where(own.link == NO_TOKEN))
        title = f"As {one}" if _LATER_WORDS.search(role) else f"{role.capitalize()} of"
        blocks.append(_word_block(corpus, f"<{key}", title, f"uses as {one}", heads.where(heads.role == number)))
    blocks += _link_blocks(corpus, dependents, heads)
    for key, title, base, pairs in (
        ("<", "Its role", "uses that depend on a word", heads),
        (">", "Its dependents", "uses that have a dependent", dependents),
    ):
        blocks.append(_block(key, title, base, keys, roles, pairs.use, pairs.role))
    yield from (block for block in blocks if len(block.use))


def _pairs(hits: Hits, own: np.ndarray, *columns: np.ndarray) -> _Pairs:
    """Return the columns of some edges, for each use that starts at the edge's token `own`.

    A word inside a phrase is no partner of it.
    """
    first = hits.starts.searchsorted(own)
    sizes = hits.starts.searchsorted(own, "right") - first
    pairs = _Pairs(concatenated_ranges(first, sizes), *(np.repeat(column, sizes) for column in columns))
    return pairs.where((pairs.partner < hits.starts[pairs.use]) | (pairs.partner >= hits.ends[pairs.use]))


def _plural(role: str) -> str:
    noun, *rest = _LATER_WORDS.split(role, maxsplit=1)
    return " ".join([f"{noun[:-2]}es" if noun.endswith("sis") else f"{noun}s", *rest])


def _has_part(corpus: Corpus, tokens: np.ndarray, parts: Sequence[str]) -> np.ndarray:
    """Return a mask of the tokens that have one of these parts of speech."""
    forms, index = np.unique(corpus.store.forms[tokens], return_inverse=True)
    entries = corpus.store.entries
    return np.array([entries[form][2] in parts for form in forms.tolist()], bool)[index]


def _block(
    key: str,
    title: str,
    base: str,
    values: Sequence[str],
    names: Sequence[str],
    use: np.ndarray,
    value: np.ndarray,
    partners: np.ndarray | None = None,
) -> Block:
    """Return a block without repeated pairs, and without the values that no use has."""
    first = np.unique(use * len(values) + value, return_index=True)[1]
    present, value = np.unique(value[first], return_inverse=True)
    values, names = ([labels[each] for each in present.tolist()] for labels in (values, names))
    return Block(
        key, title, base, values, names, use[first], value, partners=None if partners is None else partners[first]
    )


def _word_block(corpus: Corpus, key: str, title: str, base: str, pairs: _Pairs) -> Block:
    """Return the block whose values are the partners' words. A stop word is named as it would be if it were counted."""
    words = corpus.words_at(pairs.partner).astype(np.int64)
    stop_forms = -1 - corpus.store.forms[pairs.partner].astype(np.int64)
    ids, index = np.unique(np.where(words >= 0, words, stop_forms), return_inverse=True)
    labels = [corpus.lexicon.words[each] if each >= 0 else _stop_word(corpus, -1 - each) for each in ids.tolist()]
    values, value = merge_equal(labels, index)
    return _block(key, title, base, values, values, pairs.use, value, pairs.partner)


def _stop_word(corpus: Corpus, form_id: int) -> str:
    form, lemma, part_of_speech = corpus.store.entries[form_id]
    word = corpus.rules.analyse(form, lemma, part_of_speech)[0] if lemma else ""
    return word or corpus.rules.spell(form)


def _object_case_blocks(corpus: Corpus, key: str, objects: _Pairs) -> Iterator[Block]:
    """Yield the uses by the case of their objects, if those have any."""
    base = "uses that have an object in some case, without a preposition"
    for cases in feature_blocks(corpus, objects.partner):
        if cases.key == "Case":
            use = objects.use[cases.use]
            block = _block(f"{key}[Case]", "Case of its objects", base, cases.values, cases.names, use, cases.value)
            yield replace(block, is_paradigm=True)


def _link_blocks(corpus: Corpus, dependents: _Pairs, heads: _Pairs) -> Iterator[Block]:
    """Yield the uses by the prepositions and conjunctions through which they govern, or are governed."""
    for key, title, base, pairs in (
        ("<preposition", "Its prepositions", "uses with a preposition", heads),
        (">preposition", "Prepositions it takes", "uses that take a preposition", dependents),
        (">conjunction", "Conjunctions it takes", "uses that take a conjunction", dependents),
    ):
        linked = pairs._replace(partner=pairs.link).where(pairs.link != NO_TOKEN)
        yield _word_block(corpus, key, title, base, linked.where(_has_part(corpus, linked.partner, [key[1:]])))


def function_word_mask(corpus: Corpus, block: Block) -> np.ndarray:
    """Return a mask of a block's partners that are mostly stop words or tagged as function words."""
    assert block.partners is not None
    is_function_word = (corpus.words_at(block.partners) < 0) | _has_part(corpus, block.partners, CLOSED_CLASSES)
    return np.asarray(2 * np.bincount(block.value, is_function_word) > block.counts)


def typicality(corpus: Corpus, block: Block) -> np.ndarray:
    """Return the logDice of a block's partners, against their frequency in the corpus; −inf for a stop word."""
    words = np.array([corpus.word_ids.get(each, -1) for each in block.values])
    return np.where(words >= 0, log_dice(block.counts, block.counts.sum(), corpus.lexicon.counts[words]), -np.inf)
