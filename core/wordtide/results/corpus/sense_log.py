"""The senses of a corpus's words in the project's journal, whichever import of the texts they were typed in.

A use's id is its token's place in one token store. Its anchor quotes the passage, and so finds it in any other.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from wordtide.corpus.search.anchors import Anchor, AnchorFinder
from wordtide.corpus.search.hits import Hits
from wordtide.project.journal import Entry, Journal, resolve_undos
from wordtide.project.legacy.senses import lacks_anchors, named_usage_entries, recover_anchors
from wordtide.project.result import ResultStore
from wordtide.results.corpus.text_identity import CorpusTexts, revisions_with
from wordtide.senses.inventories.concurrent_writes import ANY_TEXT, Origin
from wordtide.senses.inventories.steps import SENSES, Step, uses_in, with_new_ids
from wordtide.uses.contextual.cache import CACHE_FOLDER

_ANCHORS_TO_TRY = 20
"""So many of an entry's anchors are searched for, to learn whether it is about any text of a corpus."""


def anchored_body(project: ResultStore, entry: Entry) -> dict[str, Any]:
    """Return an edit's body, with its "store" and "anchors" as far as they can be known."""
    if not lacks_anchors(entry):
        return dict(entry.body)
    return dict(entry.body) | recover_anchors(project.journal, entry, revisions_with(project, entry.scope))


def anchor_in(entry: Entry, body: dict[str, Any], use: int) -> Anchor:
    """Return the anchor of a use in an edit. If none could be recovered, it has only the word and the use's id."""
    stored = body.get("anchors", {}).get(str(use))
    return Anchor(*stored) if stored else Anchor("", "", entry.subject, "", entry.scope, use)


def id_elsewhere(anchor: Anchor) -> int:
    """Return the id of a passage that is no use in this corpus: below zero, and the same in every import."""
    return -1 - int(hashlib.sha256(f"{anchor.text} {anchor.offset}".encode()).hexdigest()[:13], 16)


def connected_texts(text_ids: Iterable[str], entries: Sequence[Entry]) -> set[str]:
    """Return the ids of some texts, with all whose senses were built on theirs, or the other way round."""
    links = {frozenset((each.scope, *each.body.get("builds_on", ()))) for each in entries if each.body}
    connected = set(text_ids)
    while more := {texts for link in links if link & connected for texts in link} - connected:
        connected |= more
    return connected


def steps_of(
    journal: Journal, entries: Sequence[Entry], steps_of_entry: Callable[[Entry], Sequence[Step]]
) -> list[Step]:
    """Return the steps of the edits that are not undone, each with its origin.

    They start with the definition of any sense that one copy has undone, while another went on using it.
    """
    steps = []
    for entry in resolve_undos(entries)[0]:
        origin = Origin(journal.stamp(entry), entry.scope, entry.body.get("builds_on", ()))
        steps += [step | {"origin": origin} for step in steps_of_entry(entry)]
    undefined = {step.get(role) for step in steps for role in ("sense", "into")}
    undefined -= {step["sense"] for step in steps if _makes_a_sense(step)}
    every_step = (step for each in reversed(entries) if each.body for step in each.body["steps"])
    restored = {step["sense"]: step for step in every_step if _makes_a_sense(step) and step["sense"] in undefined}
    return [*restored.values(), *steps]


def _makes_a_sense(step: Step) -> bool:
    return step["do"] == "define" and {"name", "gloss", "rules"} <= step.keys()


class SenseEntries:
    """The journal's entries about senses that belong to a corpus."""

    def __init__(self, project: ResultStore, texts: CorpusTexts) -> None:
        self.project = project
        self.texts = texts
        self._has_my_text: dict[str, bool] = {}
        self._anchored_bodies: dict[str, dict[str, Any]] = {}

    def anchored_body(self, entry: Entry) -> dict[str, Any]:
        """Return an edit's body with its anchors, which are recovered only once."""
        body = self._anchored_bodies.get(entry.id) or anchored_body(self.project, entry)
        if "store" in body:  # otherwise its corpus may yet be restored
            self._anchored_bodies[entry.id] = body
        return body

    def anchors_in(self, entry: Entry) -> list[Anchor]:
        """Return the anchors of the uses that an edit names."""
        return [Anchor(*each) for each in self.anchored_body(entry).get("anchors", {}).values()]

    def stored(self) -> list[Entry]:
        """Return the entries made in these texts, or in a corpus that shares a labelled text or most of its texts."""
        entries = self.project.journal.entries(SENSES)
        mine = {ANY_TEXT, *filter(self.texts.continues, {self.texts.id, *(each.scope for each in entries)})}
        mine |= {each.scope for each in entries if each.scope not in mine and self._is_about_my_text(each)}
        mine = connected_texts(mine, entries)
        return [each for each in entries if each.scope in mine]

    def legacy_entries(self, is_wanted: Callable[[str], bool] = lambda word: True) -> list[Entry]:
        """Return the entries for the named usages of earlier formats, which are not stored yet."""
        entries = named_usage_entries(self.project, is_wanted)
        return [each for each in entries if each.scope == ANY_TEXT or self.texts.continues(each.scope)]

    def _is_about_my_text(self, entry: Entry) -> bool:
        if entry.body and entry.id not in self._has_my_text:
            my_anchors = self.texts.anchors
            anchors = self.anchors_in(entry)
            has_same_text = any(each.text in my_anchors.texts for each in anchors)
            self._has_my_text[entry.id] = has_same_text or any(map(my_anchors.has_text_of, anchors[:_ANCHORS_TO_TRY]))
        return self._has_my_text.get(entry.id, False)


class JournalSenseLog:
    """One word's `SenseLog` in the journal.

    Entries are filed under the word as it was then. New word rules may have renamed it, split it or merged it.
    """

    def __init__(self, entries: SenseEntries, word: str, uses: Hits) -> None:
        self._corpus_entries = entries
        self._journal = entries.project.journal
        self._texts = entries.texts
        self._corpus = entries.texts.corpus
        self._word = word
        self._uses = uses
        self.cache_folder = self._journal.path.with_name(CACHE_FOLDER)
        self._stored_ids: set[str] = set()
        self._by_id: dict[str, Entry] = {}
        self._anchors_elsewhere: dict[int, Anchor] = {}
        self._cached_steps: tuple[object, list[Step]] = (None, [])
        self._steps_here = cache(self._with_my_ids)
        self._is_about_my_uses = cache(self._labels_my_uses)

    @cached_property
    def finder(self) -> AnchorFinder:
        return AnchorFinder(self._texts.anchors, self._uses)

    def steps(self) -> list[Step]:
        entries = self._entries()
        key = [(each.id, each.made) for each in entries], len(self._unstored())
        if self._cached_steps[0] != key:
            self._cached_steps = key, steps_of(self._journal, entries, lambda entry: self._steps_here(entry.id))
        return self._cached_steps[1]

    def anchors_of(self, uses: Sequence[int]) -> list[Anchor]:
        here = np.unique(np.array([use for use in uses if use >= 0], np.int64))
        rows = self._uses.rows_of(here)
        lengths = np.append(self._uses.lengths, 1)[rows]
        anchors = dict(zip(here.tolist(), self._texts.anchors.of(Hits(here, lengths)), strict=True))
        return [self._anchors_elsewhere.get(use) or anchors[use] for use in uses]

    def add(self, what: str, new_steps: Sequence[Step]) -> None:
        uses = list({use: None for step in new_steps for use in step.get("uses", ())})
        body = {
            "steps": list(new_steps),
            "length": int(self._uses.lengths.min()) if len(self._uses) else 1,
            "is_word": self._word in self._corpus.word_ids,
            "has_corrected_uses": any(self._is_corrected(use) for use in uses if use >= 0),
            "builds_on": sorted({each.scope for each in self._entries()} - {self._texts.id, ANY_TEXT}),
            "store": self._texts.stores[-1],
            "anchors": dict(zip(map(str, uses), self.anchors_of(uses), strict=True)),
        }
        self._journal.add(*self._legacy_entries, Entry(SENSES, self._texts.id, self._word, what, body))

    def undo(self) -> str | None:
        return self._reverse_last(resolve_undos(self._entries())[0])

    def redo(self) -> str | None:
        return self._reverse_last(resolve_undos(self._entries())[1])

    def next_undo_and_redo(self) -> list[str]:
        return [each[-1].what if each else "" for each in resolve_undos(self._entries())]

    def _reverse_last(self, entries: Sequence[Entry]) -> str | None:
        if not entries:
            return None
        last = entries[-1]
        self._journal.add(*self._legacy_entries, last._replace(body=None, undoes=last.id, id=""))
        return last.what

    def _entries(self) -> list[Entry]:
        stored = self._corpus_entries.stored()
        self._stored_ids = {each.id for each in stored}
        entries = self._unstored() + stored
        self._by_id |= {each.id: each for each in entries}
        mine = set(filter(self._is_my_word, {each.subject for each in entries}))
        mine |= {each.subject for each in entries if each.subject not in mine and self._is_about_my_uses(each.id)}
        return [each for each in entries if each.subject in mine]

    def _unstored(self) -> list[Entry]:
        return [each for each in self._legacy_entries if each.id not in self._stored_ids]

    def _is_my_word(self, subject: str) -> bool:
        return subject == self._word or self._corpus.finder.match(subject) == self._word

    def _with_my_ids(self, identifier: str) -> list[Step]:
        """Return an entry's steps, with the ids that its uses have in this corpus."""
        entry = self._by_id[identifier]
        body = self._corpus_entries.anchored_body(entry)
        is_my_store = body.get("store", entry.scope) in self._texts.stores
        ids = {}
        for use in uses_in(entry.body["steps"]).tolist():
            if use < 0 or not is_my_store or not self._is_in_a_document(use):
                ids[use] = self._find(anchor_in(entry, body, use))
        return with_new_ids(body["steps"], ids)

    def _is_in_a_document(self, use: int) -> bool:
        """Return whether a token is in the corpus. A document that was left out and added again has new ids."""
        return bisect_right(self._document_edges, use) % 2 == 1  # starts and ends alternate

    @cached_property
    def _document_edges(self) -> list[int]:
        return self._corpus.token_ranges.ravel().tolist()

    def _find(self, anchor: Anchor) -> int:
        use = self.finder.find(anchor)
        if use is None:
            use = id_elsewhere(anchor)
            self._anchors_elsewhere[use] = anchor
        return use

    def _labels_my_uses(self, identifier: str) -> bool:
        """Return whether another word's entry labels uses of this word.

        A query's senses are its own, and a word keeps its senses when some of its uses are corrected to another lemma.
        """
        entry = self._by_id[identifier]
        if not entry.body or not entry.body.get("is_word") or self._word not in self._corpus.word_ids:
            return False
        body = entry.body
        if body.get("store", entry.scope) in self._texts.stores:
            ids = uses_in(entry.body["steps"])
            if not (self._uses.rows_of(ids) >= 0).any():
                return False
        elif not self._may_have_forms({each.word for each in self._corpus_entries.anchors_in(entry)}):
            return False
        rows = self._uses.rows_of(uses_in(self._steps_here(identifier)))
        rows = rows[rows >= 0]
        labelled = self._uses.starts[rows[self._uses.lengths[rows] == body["length"]]].tolist()
        if entry.subject in self._corpus.word_ids:
            # If its uses had been corrected, they may be this word's again because that was undone.
            return not body.get("has_corrected_uses") and not all(map(self._is_corrected, labelled))
        return bool(labelled)

    def _is_corrected(self, use: int) -> bool:
        """Return whether the scholar gave a use, or its form, another lemma."""
        store = self._corpus.store
        form, lemma, _ = store.entries[store.forms[use]]
        return bool(self._corpus.rules.corrected_lemma(form, lemma))

    def _may_have_forms(self, forms: Iterable[str]) -> bool:
        """Return whether any of these forms may be a use of the word. A corrected use may have any form."""
        return self._word in self._corpus.corrected_uses.values() or any(map(self._is_my_word, forms))

    @cached_property
    def _legacy_entries(self) -> list[Entry]:
        """The word's named usages. They are stored with its first edit, so that merely looking writes nothing."""
        return self._corpus_entries.legacy_entries(self._is_my_word)
