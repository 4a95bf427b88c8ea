"""The corrections of lemmas, as the journal has them and as a revision has applied them.

They reach any later import of the same texts. Like corrected dates, they do not reach a corpus that was already there
when they were typed in another: the two may differ on purpose.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from wordtide.causal_order import latest
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.lemmas.listing import uses_of_forms
from wordtide.corpus.search.anchors import Anchor, AnchorFinder
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.words.normalise import normalise
from wordtide.errors import WordtideError
from wordtide.project.conflicts import Conflict
from wordtide.project.journal import Entry
from wordtide.project.store import Store
from wordtide.results.corpus.stored import StoredCorpus

LEMMAS = "lemmas"
"""The scope is the id of the corpus's first revision. The body has the `rows`, and says which corpora they reach."""
USE = "use"
FORM = "form"
WORD = "lemma"
_UNCORRECTED = "(not corrected)"


class Target(NamedTuple):
    """What a correction is about: a use by its id, a form, or a whole lemma."""

    kind: str
    key: Any


Lemmas = Mapping[Target, str]
"""The lemma for each target. An empty one takes a correction back."""
Row = Sequence[Any]
"""A correction as it is stored: its kind, its key and its lemma. That of a use also has an anchor."""


def applied_lemmas(corpus: Corpus) -> dict[Target, str]:
    """Return the corrections that a revision shows."""
    rules = corpus.rules
    lemmas = {Target(USE, use): lemma for use, lemma in corpus.corrected_uses.items()}
    lemmas |= {Target(FORM, rules.spelling_key(form)): lemma for form, lemma in rules.form_lemmas.items()}
    return lemmas | {Target(WORD, word): lemma for word, lemma in rules.corrections.items()}


def of_kind(lemmas: Lemmas, kind: str) -> dict[Any, str]:
    """Return the corrections of one kind, in the order of their keys."""
    return dict(sorted((target.key, lemma) for target, lemma in lemmas.items() if target.kind == kind))


def differences(old: Lemmas, new: Lemmas) -> dict[Target, str]:
    """Return the corrections that turn the old ones into the new."""
    return {each: new.get(each, "") for each in sorted({*old, *new}) if old.get(each) != new.get(each)}


def with_changes(lemmas: Lemmas, changes: Lemmas) -> dict[Target, str]:
    """Return the corrections after some changes. Whole lemmas are followed to the end of their chains.

    If a change closes a circle, it is the earlier correction that gives way.
    """
    changed = {target: lemma for target, lemma in lemmas.items() if target not in changes}

    def chain_from(word: str) -> Iterator[str]:
        yield word
        while (word := changed.get(Target(WORD, word), "")) != "":
            yield word

    for target, lemma in changes.items():
        if lemma and target.kind == WORD and target.key in chain_from(lemma):
            changed.pop(Target(WORD, lemma), None)
        if lemma and target != (WORD, lemma):
            changed[target] = lemma
    return {target: [*chain_from(lemma)][-1] if target.kind == WORD else lemma for target, lemma in changed.items()}


class _Version(NamedTuple):
    lemma: str
    entry: Entry


class LemmaLog:
    """The journal's corrections of lemmas that hold for one corpus."""

    def __init__(self, store: Store, corpus: StoredCorpus) -> None:
        self._store = store
        self._corpus = corpus
        self._data = corpus.data
        self._first_id = corpus.revisions()[0].id
        self._finder = cache(self._finder_for_form)

    @property
    def _is_lemmatised(self) -> bool:
        rules = self._data.rules
        return rules.looks_up_lemmas or (rules.given_lemmas and self._data.store.has("lemma.json"))

    def _reaches_here(self, entry: Entry) -> bool:
        if entry.scope == self._first_id:
            return True
        if self._first_id in entry.body["not_for"] or entry.body["is_lemmatised"] != self._is_lemmatised:
            return False
        return self._corpus.definitions.texts.continues(entry.body["texts"])

    @cached_property
    def _current(self) -> dict[Target, list[_Version]]:
        """Each target's versions that nothing has replaced. The last is in effect, and the newest target is last."""
        journal = self._store.journal
        versions: defaultdict[Target, list[_Version]] = defaultdict(list)
        for entry in filter(self._reaches_here, journal.entries(LEMMAS)):
            for target, lemma in self.from_rows(entry.body["rows"], entry.body["store"]).items():
                versions[target] = [*versions.pop(target, ()), _Version(lemma, entry)]
        return {target: latest(each, lambda version: journal.stamp(version.entry)) for target, each in versions.items()}

    @property
    def corrected_words(self) -> set[str]:
        """The whole lemmas about which the journal decides."""
        return {target.key for target in self._current if target.kind == WORD}

    def wanted(self, typed: Lemmas) -> dict[Target, str]:
        """Return the corrections that the corpus should show, with some that have just been typed."""
        stored = {target: versions[-1].lemma for target, versions in self._current.items() if target not in typed}
        return with_changes(applied_lemmas(self._data), {**stored, **typed})

    @property
    def is_applied(self) -> bool:
        """Whether the corpus shows all that the journal has for it."""
        return not self._current or self.wanted({}) == applied_lemmas(self._data)

    def as_rows(self, lemmas: Lemmas) -> list[Row]:
        """Return corrections as the journal and recipes store them."""
        uses = list(of_kind(lemmas, USE))
        anchors = self._corpus.definitions.texts.anchors.of(Hits.at(np.array(uses, np.int64))) if uses else []
        anchor_of = {Target(USE, use): [list(anchor)] for use, anchor in zip(uses, anchors, strict=True)}
        return [[*target, lemma, *anchor_of.get(target, ())] for target, lemma in lemmas.items()]

    def from_rows(self, rows: Sequence[Row], store_id: str) -> dict[Target, str]:
        """Return stored corrections as this corpus names them, without the uses that it lacks."""
        rules = self._data.rules
        letters = str.maketrans(rules.same_letters)
        lemmas = {}
        for kind, key, lemma, *anchor in rows:
            if kind == USE:
                key = self._find_use(key, Anchor(*anchor[0]), store_id)
            else:
                key = rules.spelling_key(key) if kind == FORM else normalise(key).translate(letters)
            if key is not None:
                lemmas[Target(kind, key)] = lemma.translate(letters) if kind == WORD else lemma
        return lemmas

    def _find_use(self, use: int, anchor: Anchor, store_id: str) -> int | None:
        """Return a use's id here. A document that was left out and added again has new ids."""
        if store_id in self._corpus.definitions.texts.stores and self._data.document_of(np.array(use)) >= 0:
            return use
        return self._finder(self._data.rules.spelling_key(anchor.word)).find(anchor)

    def _finder_for_form(self, form: str) -> AnchorFinder:
        return AnchorFinder(self._corpus.definitions.texts.anchors, uses_of_forms(self._data, [form]))

    def record(self, typed: Lemmas) -> None:
        """Store corrections, after any of whole lemmas that earlier formats kept only in the word rules."""
        if typed:
            applied = applied_lemmas(self._data)
            older = (each for each in applied if each.kind == WORD and each not in self._current and each not in typed)
            self._add({**{target: applied[target] for target in older}, **typed}, self._other_corpora())

    def record_words(self, corrections: Mapping[str, str]) -> None:
        """Store whatever makes these the only corrections of whole lemmas. One that follows from a chain is not."""
        old = {Target(WORD, word): lemma for word, lemma in self._data.rules.corrections.items()}
        new = {Target(WORD, word): lemma for word, lemma in corrections.items()}
        if old != new:
            typed = {target: new.get(target, "") for target in sorted(old.keys() ^ new.keys())}
            outcome = {target: lemma for target, lemma in self.wanted(typed).items() if target.kind == WORD}
            self.record(typed | differences(outcome, new))

    def _add(self, lemmas: Lemmas, not_for: Sequence[str]) -> None:
        body = {
            "rows": self.as_rows(lemmas),
            "texts": self._corpus.text_id,
            "store": self._corpus.definitions.texts.stores[-1],
            "is_lemmatised": self._is_lemmatised,
            "not_for": not_for,
        }
        self._store.journal.add(Entry(LEMMAS, self._first_id, "", "correcting lemmas", body))
        vars(self).pop("_current", None)

    def _other_corpora(self) -> list[str]:
        ids = set()
        for other in self._store.current(StoredCorpus):
            with suppress(WordtideError):  # a damaged corpus must not stop work on this one
                ids.add(other.revisions()[0].id)
        return sorted(ids - {self._first_id})

    def conflicts(self) -> Iterator[Conflict]:
        """Yield the uses, forms and lemmas that merged copies have corrected differently."""
        for target, versions in self._current.items():
            sides = list(dict.fromkeys(each.lemma for each in reversed(versions)))[::-1]
            if len(sides) > 1:
                keep = partial(self._keep_side, target, sides, [each.entry for each in versions])
                yield Conflict(self._describe(target), [each or _UNCORRECTED for each in sides], keep)

    def _describe(self, target: Target) -> str:
        if target.kind != USE:
            return f"What the {target.kind} “{target.key}” counts as"
        [anchor] = self._corpus.definitions.texts.anchors.of(Hits.at(np.array([target.key])))
        return f"The lemma of “{anchor.word}” in “{anchor.before}{anchor.word}{anchor.after}” ({anchor.document})"

    def _keep_side(self, target: Target, sides: Sequence[str], entries: Sequence[Entry], side: int) -> None:
        """Store the chosen lemma, so that it holds wherever any of the sides did."""
        not_for = [each for each in self._other_corpora() if all(each in entry.body["not_for"] for entry in entries)]
        self._add({target: sides[side]}, not_for)
