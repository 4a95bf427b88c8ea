"""Finding the words and phrases that could stand in the place of a query's hits. Dates play no part here."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wordtide.change.from_uses.explanation.artefacts import SPELLING
from wordtide.concepts.rivals.kinds import are_spellings, folded, word_kinds
from wordtide.concepts.rivals.space import SAMPLED_USES, min_uses, substitution_space
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.form_index import forms_at
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import find, word_hits
from wordtide.corpus.search.syntax import literal_query
from wordtide.errors import WordtideError

MIN_LIKENESS = 0.3
_MOST_CANDIDATES = 50
_MOST_SET_APART = 12
_MOST_EXAMINED = 200
_MOST_FILLERS = 300
_MOST_FRAME_WORDS = 3
_USUAL_SHARE = 0.8
"""The share of a phrase's uses that one length, or one form of a word, needs to count as the usual one."""
_MAX_OVERLAP_SHARE = 0.25


class Candidate(NamedTuple):
    """A word or a phrase that could stand in a query's place."""

    name: str
    hits: Hits
    """Its counted uses in the chosen documents."""
    likeness: float
    """The cosine in the substitution space."""
    kind: str
    """A key of `KIND_LABELS` if it is set apart."""


class _Proposal(NamedTuple):
    likeness: float
    name: str
    words: np.ndarray
    """The ids of its words, apart from those that it keeps of the query."""
    keeps_part: bool = False


def hits_within(corpus: Corpus, hits: Hits, is_chosen: np.ndarray) -> Hits:
    """Return the counted hits in the documents of a mask."""
    hits = hits.counted(corpus)
    return hits if is_chosen.all() else hits[is_chosen[corpus.document_of(hits.starts)]]


def evenly_sampled(hits: Hits, size: int) -> Hits:
    """Return at most `size` hits, evenly spaced through the text."""
    return hits[np.arange(size) * len(hits) // size] if len(hits) > size else hits


def _vector(corpus: Corpus, hits: Hits) -> np.ndarray:
    sample = evenly_sampled(hits, SAMPLED_USES)
    return np.asarray(substitution_space(corpus).embed(sample, np.zeros(len(sample), np.int64), 1)[0])


def named_candidates(corpus: Corpus, hits: Hits, is_chosen: np.ndarray, named: Mapping[str, Hits]) -> list[Candidate]:
    """Return the candidates that the scholar has named, however unlike the query they are."""
    vector = _vector(corpus, hits)
    chosen = {name: hits_within(corpus, uses, is_chosen) for name, uses in named.items()}
    return [
        Candidate(name, uses, float(_vector(corpus, named[name].counted(corpus)) @ vector) if len(uses) else 0, "")
        for name, uses in chosen.items()
    ]


def find_candidates(corpus: Corpus, hits: Hits, is_chosen: np.ndarray) -> list[Candidate]:
    """Return the nearest expressions that have enough uses in the documents of a mask, the nearest first.

    Where there are tags, they have the query's part of speech. A name is set apart unless the query is one too.
    """
    sample = evenly_sampled(hits, SAMPLED_USES)
    vector = _vector(corpus, hits)
    usual = sample[sample.lengths == np.bincount(sample.lengths).argmax()]
    tokens = usual.starts[:, None] + np.arange(usual.lengths[0])
    wording = [_usual_wording(corpus, column)[0] for column in tokens.T]
    own_words = _common_values(corpus.words_at(tokens.ravel()), len(usual))
    own_tags = _common_tags(corpus, tokens)
    kinds = word_kinds(corpus)
    own_kind = kinds.kind_of(own_words)
    wants_function_words = kinds.is_function_word[own_words].all()

    proposals = list(_nearest_in_space(corpus, vector))
    if len(usual) >= _USUAL_SHARE * len(sample):
        proposals = [*_variations(corpus, tokens, vector), *proposals]
    candidates: list[Candidate] = []
    nearer_words: set[int] = set()
    seen = {" ".join(wording).lower()}
    room = {False: _MOST_CANDIDATES, True: _MOST_SET_APART}
    for likeness, name, words, keeps_part in sorted(proposals, key=lambda each: -each.likeness)[:_MOST_EXAMINED]:
        tags = set(corpus.parts_of_speech[words].tolist()) - {""}
        is_own_word = len(words) == 1 and words[0] in own_words and not keeps_part
        is_other_part_of_speech = tags and own_tags and not tags & own_tags
        is_function_word = kinds.is_function_word[words].all() and not wants_function_words
        extends_a_rival = not keeps_part and not nearer_words.isdisjoint(words.tolist())  # “nuclear arms”
        if name.lower() in seen or is_own_word or is_other_part_of_speech or is_function_word or extends_a_rival:
            continue
        if len(words) == 1 and not keeps_part:
            nearer_words.add(int(words[0]))
        seen.add(name.lower())
        kind = "" if kinds.kind_of(words) == own_kind else kinds.kind_of(words)
        respells_a_rival = any(folded(name) == folded(each.name) for each in candidates)
        if respells_a_rival or are_spellings(corpus, name, " ".join(wording)):
            kind = SPELLING
        if not room[bool(kind)]:
            continue
        uses = hits_within(corpus, _hits_of(corpus, name), is_chosen)
        if len(uses) >= min_uses(corpus) and not _overlap(uses, hits):
            candidates.append(Candidate(name, uses, likeness, kind))
            room[bool(kind)] -= 1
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
    for row in nearest[cosines[nearest] >= MIN_LIKENESS].tolist():
        if row < space.word_count:
            yield _Proposal(float(cosines[row]), corpus.lexicon.words[row], np.array([row]))
        else:
            forms = space.phrase_forms[row - space.word_count]
            name = " ".join(corpus.store.entries[form][0] for form in forms.tolist())
            yield _Proposal(float(cosines[row]), name, corpus.lexicon.word_of_form[forms])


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
        cosines = space.embed(hits[places], rows, len(commonest)) @ vector
        for each in np.argsort(-cosines, kind="stable")[: min(np.sum(cosines >= MIN_LIKENESS), _MOST_CANDIDATES)]:
            own = places[rows == each][:50]
            text = " ".join(_usual_wording(corpus, column)[0] for column in tokens[own].T)
            name = f"{text} {frame}" if goes_before else f"{frame} {text}"
            yield _Proposal(float(cosines[each]), name, words[own[0]], keeps_part=True)
