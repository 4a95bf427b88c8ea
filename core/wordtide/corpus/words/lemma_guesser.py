"""Guessing the lemma of a form that a treebank lacks, by analogy with the forms that it has.

Each pair of a form and its lemma gives an edit of the ending, and perhaps one of the beginning, such as an augment.
Edits are tried on the new form, and the likeliest that leads to a lemma of the treebank wins. Failing that, a form
with the same stem decides, or else the ending alone. Greek accents move in inflection, so they are left aside.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from wordtide.corpus.words.diacritics import greek_accentuations, lacks_greek_accent

_GREEK_ACCENT = re.compile("(?<=[α-ω\u0308\u0313\u0314])[\u0301\u0342]")
_CONTEXT_LETTERS = 3
"""An edit of the ending is also counted with up to so many letters before it."""
_MIN_STEM_LETTERS = 3
_MIN_EDIT_FORMS = 2
_MIN_BEGINNING_FORMS = 5
_SMOOTHING_FORMS = 3
_MIN_SCORE = 0.002
_NEGLIGIBLE_PROBABILITY = 1e-5
_MIN_NEW_LEMMA_SHARE = 0.3
_MIN_SHARED_LETTERS = 6
_MIN_ENDING_FORMS = 20
_ACCENT_ENDING_LETTERS = range(6, 1, -1)

Accent = tuple[int, str]
"""How many characters follow a lemma's accent, and the accent."""


class Edits(NamedTuple):
    """What forms begin and end with, what their lemmas have there instead, and in how many forms."""

    beginnings: dict[str, dict[str, int]]
    endings: dict[str, dict[str, int]]
    accents: dict[str, Accent]
    """The usual accent of lemmas, by their last letters."""


def _bare(word: str) -> str:
    """Return a word in lower case, decomposed, and without a Greek accent."""
    return word.lower() if word.isascii() else _GREEK_ACCENT.sub("", unicodedata.normalize("NFD", word.lower()))


def _shared_stem(form: str, lemma: str) -> str:
    """Return the longest string that both have, or their common start if that is long enough."""
    start = lemma
    while not form.startswith(start):
        start = start[:-1]
    if len(start) >= max(len(lemma) - 3, _MIN_STEM_LETTERS):
        return start
    for length in range(min(len(form), len(lemma)), len(start), -1):
        for place in range(len(lemma) - length + 1):
            if lemma[place : place + length] in form:
                return lemma[place : place + length]
    return start


def learn_edits(lemmas: Mapping[str, str]) -> Edits:
    """Return the edits that lead from these forms to their lemmas."""
    beginnings: Counter[tuple[str, str]] = Counter()
    endings: Counter[tuple[str, str]] = Counter()
    bare_lemma = cache(_bare)
    for form, lemma in ((_bare(form), bare_lemma(lemma)) for form, lemma in lemmas.items()):
        if len(stem := _shared_stem(form, lemma)) < _MIN_STEM_LETTERS:
            continue
        form_start, _, form_end = form.partition(stem)
        lemma_start, _, lemma_end = lemma.partition(stem)
        if form_start != lemma_start:
            beginnings[form_start + stem[0], lemma_start + stem[0]] += 1
        for context in (stem[len(stem) - length :] for length in range(_CONTEXT_LETTERS + 1)):
            endings[context + form_end, context + lemma_end] += 1
    return Edits(_nested(beginnings, _MIN_BEGINNING_FORMS), _nested(endings, _MIN_EDIT_FORMS), _learn_accents(lemmas))


def _nested(pairs: Counter[tuple[str, str]], min_count: int) -> dict[str, dict[str, int]]:
    nested: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (old, new), count in pairs.most_common():
        if count >= min_count:
            nested[old][new] = count
    return dict(nested)


def _learn_accents(lemmas: Mapping[str, str]) -> dict[str, Accent]:
    accents: defaultdict[str, Counter[Accent]] = defaultdict(Counter)
    for lemma in sorted(set(lemmas.values())):
        letters = unicodedata.normalize("NFD", lemma.lower())
        if match := _GREEK_ACCENT.search(letters):
            bare = _bare(lemma)
            for length in _ACCENT_ENDING_LETTERS:
                accents[bare[-length:]][len(letters) - match.end(), match[0]] += 1
    return {ending: each.most_common(1)[0][0] for ending, each in accents.items() if each.total() >= _MIN_EDIT_FORMS}


class LemmaGuesser:
    """Guesses lemmas from a treebank's forms and their edits."""

    def __init__(self, lemmas: Mapping[str, str], edits: Edits) -> None:
        self._edits = edits
        self._lemma_of = {_bare(form): lemma for form, lemma in lemmas.items()}
        self._forms = sorted(self._lemma_of)
        self._form_counts = Counter(lemmas.values())
        self._headwords: defaultdict[str, list[str]] = defaultdict(list)
        for lemma, _ in self._form_counts.most_common():
            self._headwords[_bare(lemma)].append(lemma)
        self._ending_totals = {ending: sum(each.values()) for ending, each in edits.endings.items()}

    def guess(self, form: str, as_name: bool) -> str | None:
        """Return a form's likeliest lemma, or None. A form that may be a name may also just open a sentence."""
        if len(form) <= _MIN_STEM_LETTERS or not form.isalpha():
            return None
        return (
            self._known_lemma(form, as_name)
            or self._lemma_of_same_stem(form, as_name)
            or (self._known_lemma(form, as_name=False) if as_name else None)
            or self._new_lemma(form, as_name)
        )

    def _known_lemma(self, form: str, as_name: bool) -> str | None:
        """Return the treebank's lemma to which the likeliest edits lead, if any do."""
        scores: dict[str, float] = defaultdict(float)
        for start, weight in self._with_other_beginnings(_bare(form)):
            for candidate, probability in self._with_other_endings(start).items():
                for lemma in self._headwords.get(candidate, ()):
                    if lemma[:1].isupper() == as_name:
                        scores[lemma] += weight * probability * self._form_counts[lemma] ** 0.5
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] >= _MIN_SCORE else None

    def _lemma_of_same_stem(self, form: str, as_name: bool) -> str | None:
        """Return the lemma of a form that differs only in a common ending. It finds irregular stems."""
        bare = _bare(form)
        for length in range(len(bare), _MIN_SHARED_LETTERS - 1, -1):
            stem, ending = bare[:length], bare[length:]
            if self._ending_totals.get(ending, 0) < _MIN_ENDING_FORMS:
                continue
            votes: Counter[str] = Counter()
            for other in self._forms[self._starting_with(stem)]:
                lemma = self._lemma_of[other]
                is_irregular = not _bare(lemma).startswith(stem[:-1])
                is_same_class = self._edits.endings[ending].keys() & self._edits.endings.get(other[length:], ())
                if is_irregular and is_same_class and lemma[:1].isupper() == as_name:
                    votes[lemma] += 1
            if votes:
                return votes.most_common(1)[0][0]
        return None

    def _starting_with(self, start: str) -> slice:
        """Return where the forms with this start stand among all."""
        return slice(bisect_left(self._forms, start), bisect_left(self._forms, start + "\U0010ffff"))

    def _new_lemma(self, form: str, as_name: bool) -> str | None:
        """Return the lemma that the form's ending suggests, although the treebank does not have it."""
        bare = _bare(form)
        candidates = self._with_other_endings(bare)
        best = max(candidates, key=candidates.__getitem__, default=None)
        if best is None or candidates[best] < _MIN_NEW_LEMMA_SHARE:
            return None
        lemma = form.lower() if best == bare else self._accented(best)
        return lemma[:1].upper() + lemma[1:] if lemma and as_name else lemma

    def _with_other_beginnings(self, bare: str) -> Iterator[tuple[str, float]]:
        """Yield the form as it is, and with each edit of its beginning, with how likely that is."""
        yield bare, 1.0
        for length in range(1, len(bare) - _MIN_STEM_LETTERS + 1):
            start = bare[:length]
            if start in self._edits.beginnings:
                forms = self._starting_with(start)
                for new, count in self._edits.beginnings[start].items():
                    yield new + bare[length:], count / max(forms.stop - forms.start, count)

    def _with_other_endings(self, bare: str) -> dict[str, float]:
        """Return what edits of the ending give, with probabilities. Longer endings are asked first."""
        probabilities: dict[str, float] = {}
        rest = 1.0
        for length in range(1, len(bare)):
            if total := self._ending_totals.get(bare[length:]):
                edits = self._edits.endings[bare[length:]]
                unit = rest / (total + _SMOOTHING_FORMS * len(edits))
                for new, count in edits.items():
                    if length + len(new) > _MIN_STEM_LETTERS and count * unit > _NEGLIGIBLE_PROBABILITY:
                        candidate = bare[:length] + new
                        probabilities[candidate] = probabilities.get(candidate, 0) + count * unit
                rest -= unit * total
        return probabilities

    def _accented(self, bare: str) -> str | None:
        """Return a new lemma with the accent that its ending usually has, or None if that gives no Greek word."""
        lemma = unicodedata.normalize("NFC", bare)
        if not lacks_greek_accent(lemma) or not self._edits.accents:
            return lemma
        possible = set(greek_accentuations(lemma))
        for ending in (bare[-length:] for length in _ACCENT_ENDING_LETTERS):
            if ending in self._edits.accents:
                following, accent = self._edits.accents[ending]
                place = len(bare) - following
                if (accented := unicodedata.normalize("NFC", bare[:place] + accent + bare[place:])) in possible:
                    return accented
        return None
