"""Finding the words and phrases that could stand in the place of a query's hits."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.explanation.artefacts import SPELLING
from wordtide.change.from_uses.explanation.spellings import folded
from wordtide.concepts.rivals.competition import Competition
from wordtide.concepts.rivals.gained_uses import find_gained_uses
from wordtide.concepts.rivals.kinds import are_spellings, word_kinds
from wordtide.concepts.rivals.space import SAMPLED_USES, min_uses, substitution_space
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.form_index import forms_at
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import find, word_hits
from wordtide.corpus.search.syntax import literal_query
from wordtide.errors import WordtideError
from wordtide.uses.sample import evenly_sampled

_MIN_LIKENESS = 0.3
_MOST_CANDIDATES = 50
_MOST_SET_APART = 12
_MOST_INDIRECT = 40
"""Further candidates that have a proxy or gained uses, since their likeness understates them."""
_MOST_EXAMINED = 200
_MOST_FILLERS = 300
_MOST_FRAME_WORDS = 3
_USUAL_SHARE = 0.8
"""The share of a phrase's uses that one length, or one form of a word, needs to count as the usual one."""
_MAX_OVERLAP_SHARE = 0.25
_FEW_USES = 100
"""With fewer uses, noise shrinks all of an expression's cosines by a third or more, but it mostly keeps their order."""
_MIN_PROXY_LIKENESS = 0.7
_MIN_LIKENESS_WITH_PROXY = 0.2


class Candidate(NamedTuple):
    """A word or a phrase that could stand in a query's place."""

    name: str
    hits: Hits
    """Its counted uses in the chosen documents."""
    likeness: float
    """The cosine in the substitution space."""
    kind: str
    """A key of `KIND_LABELS` if it is set apart."""
    is_variation: bool = False
    """Whether it keeps the start or the end of a phrase."""
    gained_uses: str = ""
    """The description of its `GainedUses`, if the likeness is theirs."""
    proxy: str = ""
    """For a rare variation, the common expression that is nearest to it, if that is much like the query."""


class _Proposal(NamedTuple):
    """A candidate whose kind and uses are yet to be looked up."""

    likeness: float
    name: str
    words: np.ndarray
    """The ids of its words, apart from those that it keeps of the query."""
    is_variation: bool = False
    gained_uses: str = ""
    proxy: str = ""


def hits_within(corpus: Corpus, hits: Hits, is_chosen: np.ndarray) -> Hits:
    """Return the counted hits in the documents of a mask."""
    hits = hits.counted(corpus)
    return hits if is_chosen.all() else hits[is_chosen[corpus.document_of(hits.starts)]]


def named_candidates(corpus: Corpus, hits: Hits, is_chosen: np.ndarray, named: Mapping[str, Hits]) -> list[Candidate]:
    """Return the candidates that the scholar has named, however unlike the query they are."""
    vectors = substitution_space(corpus).embed_each([hits, *(uses.counted(corpus) for uses in named.values())])
    return [
        Candidate(name, hits_within(corpus, named[name], is_chosen), float(vector @ vectors[0]), "")
        for name, vector in zip(named, vectors[1:], strict=True)
    ]


def find_candidates(
    corpus: Corpus, hits: Hits, is_chosen: np.ndarray, competition: Competition | None
) -> list[Candidate]:
    """Return the nearest expressions that have enough uses in the documents of a mask.

    Where there are tags, they have the query's part of speech. A name is set apart unless the query is one too.
    """
    sample = evenly_sampled(hits, SAMPLED_USES)
    (vector,) = substitution_space(corpus).embed_each([sample])
    usual = sample[sample.lengths == np.bincount(sample.lengths).argmax()]
    tokens = usual.starts[:, None] + np.arange(usual.lengths[0])
    wording = [_usual_wording(corpus, column)[0] for column in tokens.T]
    own_words = _common_values(corpus.words_at(tokens.ravel()), len(usual))
    own_tags = _common_tags(corpus, tokens)
    kinds = word_kinds(corpus)
    own_kind = kinds.kind_of(own_words)
    wants_function_words = kinds.is_function_word[own_words].all()

    variations = list(_variations(corpus, tokens, vector)) if len(usual) >= _USUAL_SHARE * len(sample) else []
    gains = [
        _Proposal(likeness, corpus.lexicon.words[word], np.array([word]), gained_uses=description)
        for word, likeness, description in (find_gained_uses(competition, hits, vector) if competition else [])
    ]
    # A word or a phrase of the space gives way to a variation or a gain with the same name.
    proposals = {each.name.lower(): each for each in (*_nearest_in_space(corpus, vector), *variations, *gains)}
    proposals.pop(" ".join(wording).lower(), None)

    candidates: list[Candidate] = []
    nearer_words: set[int] = set()
    room = {"set apart": _MOST_SET_APART, "indirect": _MOST_INDIRECT, "direct": _MOST_CANDIDATES}
    by_likeness = sorted(proposals.values(), key=lambda each: -each.likeness)
    for likeness, name, words, is_variation, gained_uses, proxy in by_likeness:
        quota = "indirect" if proxy or gained_uses else "direct"
        if not room[quota]:
            continue
        tags = set(corpus.parts_of_speech[words].tolist()) - {""}
        is_own_word = len(words) == 1 and words[0] in own_words and not is_variation
        is_other_part_of_speech = tags and own_tags and not tags & own_tags
        is_function_word = kinds.is_function_word[words].all() and not wants_function_words
        extends_a_rival = not is_variation and not nearer_words.isdisjoint(words.tolist())  # “nuclear arms”
        if is_own_word or is_other_part_of_speech or is_function_word or extends_a_rival:
            continue
        if len(words) == 1 and not is_variation:
            nearer_words.add(int(words[0]))
        kind = "" if kinds.kind_of(words) == own_kind else kinds.kind_of(words)
        respells_a_rival = any(folded(name) == folded(each.name) for each in candidates)
        if respells_a_rival or are_spellings(corpus, name, " ".join(wording)):
            kind = SPELLING
        quota = "set apart" if kind else quota
        if not room[quota]:
            continue
        uses = hits_within(corpus, _hits_of(corpus, name), is_chosen)
        if len(uses) >= min_uses(corpus) and not _overlap(uses, hits):
            candidates.append(Candidate(name, uses, likeness, kind, is_variation, gained_uses, proxy))
            room[quota] -= 1
    return candidates


def _hits_of(corpus: Corpus, name: str) -> Hits:
    """Return the uses that the page of a word or a phrase has."""
    if name in corpus.word_ids:
        return word_hits(corpus, name)
    try:
        return find(corpus, literal_query(name))
    except WordtideError:  # in split text, even a quotation mark may be a word
        return Hits.at(np.empty(0))


def _overlap(uses: Hits, hits: Hits) -> bool:
    """Return whether many of some uses share a token with the query's, as “atomic bomb” does with “atomic”."""
    uses = evenly_sampled(uses, SAMPLED_USES)
    last_begun = hits.starts.searchsorted(uses.ends) - 1
    return bool(np.mean(np.append(hits.ends, -1)[last_begun] > uses.starts) > _MAX_OVERLAP_SHARE)


def _common_values(values: np.ndarray, use_count: int) -> np.ndarray:
    """Return the distinct values that more than a fifth of the uses have, or else the commonest."""
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[(counts > (1 - _USUAL_SHARE) * use_count) | (counts == counts.max())]


def _common_tags(corpus: Corpus, tokens: np.ndarray) -> set[str]:
    entries = corpus.store.entries
    tags = np.array([entries[form][2] for form in forms_at(corpus.store, tokens.ravel()).tolist()])
    return set(_common_values(tags, len(tokens)).tolist()) - {""}


def _usual_wording(corpus: Corpus, tokens: np.ndarray) -> tuple[str, bool]:
    """Return the usual form of some tokens, or their commonest word if they are inflected; and whether they are."""
    forms = Counter(corpus.store.entries[form][0] for form in forms_at(corpus.store, tokens).tolist())
    form = forms.most_common(1)[0][0]
    uses = sum(count for each, count in forms.items() if each.lower() == form.lower())
    word = int(np.bincount(corpus.words_at(tokens) + 1).argmax()) - 1
    if uses >= _USUAL_SHARE * len(tokens) or word < 0 or " " in corpus.lexicon.words[word]:
        return form, False
    return corpus.lexicon.words[word], True


def _nearest_in_space(corpus: Corpus, vector: np.ndarray) -> Iterator[_Proposal]:
    space = substitution_space(corpus)
    cosines = space.vectors @ vector
    nearest = np.argsort(-cosines, kind="stable")[:_MOST_EXAMINED]
    for row in nearest[cosines[nearest] >= _MIN_LIKENESS].tolist():
        phrase = row - space.word_count
        words = np.array([row]) if phrase < 0 else corpus.lexicon.word_of_form[space.phrase_forms[phrase]]
        yield _Proposal(float(cosines[row]), space.name_of(row, corpus), words)


def _variations(corpus: Corpus, tokens: np.ndarray, vector: np.ndarray) -> Iterator[_Proposal]:
    """Yield phrases that keep the start or the end of a phrase, whose uses are the rows of `tokens`.

    What is kept is the frame, and the rest is replaced by a filler: “backward” before “countries”.
    """
    wording, is_inflected = zip(*(_usual_wording(corpus, column) for column in tokens.T), strict=True)
    is_function_word = word_kinds(corpus).is_function_word[corpus.words_at(tokens[0])]
    for size in range(1, min(len(wording), _MOST_FRAME_WORDS + 1)):
        for kept, beside, goes_before in ((slice(-size, None), -size - 1, True), (slice(size), size, False)):
            if not is_function_word[kept].all():
                frame = " ".join(wording[kept])
                yield from _fillings(corpus, frame, goes_before, is_inflected[beside], vector)


def _fillings(corpus: Corpus, frame: str, goes_before: bool, by_word: bool, vector: np.ndarray) -> Iterator[_Proposal]:
    """Yield a frame with each of its commonest fillers: one word, or two that are a phrase of the space.

    With `by_word`, all forms of a word are one filler.
    """
    space = substitution_space(corpus)
    frame_hits = _hits_of(corpus, frame).counted(corpus)
    first, end = frame_hits.sentences(corpus)
    for length in (1, 2):
        hits = Hits(frame_hits.starts - length * goes_before, frame_hits.lengths + length)
        hits = hits[(hits.starts >= first) & (hits.ends <= end)]
        tokens = (hits.starts if goes_before else hits.ends - length)[:, None] + np.arange(length)
        forms = forms_at(corpus.store, tokens)
        words = corpus.lexicon.word_of_form[forms]
        is_filler = words[:, 0] >= 0 if length == 1 else space.is_phrase(*forms.T)
        keys = (words if by_word else space.features.lower_case[forms]) @ 2 ** (32 * np.arange(length))
        places = np.flatnonzero(is_filler)
        _, filler, counts = np.unique(keys[places], return_inverse=True, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[: min(np.sum(counts >= min_uses(corpus)), _MOST_FILLERS)]
        row = np.full(len(counts), -1)
        row[commonest] = np.arange(len(commonest))
        is_drawn = (row[filler] >= 0) & (np.random.default_rng(0).random(len(filler)) < SAMPLED_USES / counts[filler])
        places = places[is_drawn]
        rows = row[filler[is_drawn]]
        vectors = space.embed(hits[places], rows, len(commonest))
        likeness = vectors @ vector
        proxies = _proxies(corpus, vectors, counts[commonest], vector)
        nearest = np.argsort(-likeness, kind="stable")[: min(np.sum(likeness >= _MIN_LIKENESS), _MOST_CANDIDATES)]
        for each in sorted({*nearest.tolist(), *proxies}):
            own = places[rows == each][:50]
            text = " ".join(_usual_wording(corpus, column)[0] for column in tokens[own].T)
            name = f"{text} {frame}" if goes_before else f"{frame} {text}"
            yield _Proposal(float(likeness[each]), name, words[own[0]], is_variation=True, proxy=proxies.get(each, ""))


def _proxies(corpus: Corpus, variations: np.ndarray, counts: np.ndarray, vector: np.ndarray) -> dict[int, str]:
    """Return the `Candidate.proxy` of those of some variations' vectors that have one, by their rows."""
    space = substitution_space(corpus)
    common = np.flatnonzero(space.counts >= 2 * _FEW_USES)
    rare = np.flatnonzero((counts < _FEW_USES) & (variations @ vector >= _MIN_LIKENESS_WITH_PROXY))
    if not len(common):
        return {}
    nearest = common[(variations[rare] @ space.vectors[common].T).argmax(axis=1)]
    is_alike = space.vectors[nearest] @ vector >= _MIN_PROXY_LIKENESS
    return {
        int(row): space.name_of(proxy, corpus) for row, proxy in zip(rare[is_alike], nearest[is_alike], strict=True)
    }
