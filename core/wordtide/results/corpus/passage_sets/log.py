"""The journal's marks on passages. Each passage of a set merges by itself, so two copies' marks add up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from wordtide.causal_order import latest
from wordtide.concepts.similar_passages.shortlist import passage_starts
from wordtide.corpus.search.anchors import Anchor, AnchorFinder
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import find
from wordtide.corpus.search.syntax import FORM, PASSAGES, literal_query
from wordtide.errors import WordtideError
from wordtide.project.conflicts import Conflict
from wordtide.project.journal import Entry, Journal, resolve_undos
from wordtide.project.word_sets import checked_name
from wordtide.results.corpus.text_identity import CorpusTexts
from wordtide.settings import unknown_name_error
from wordtide.wording import plural

PASSAGE_SETS = "passage sets"
"""The topic. The scope is the id of the texts, and the body has the token `store` and the `marks`."""
EXAMPLE = "example"
RIGHT = "right"
WRONG = "wrong"
UNMARKED = ""
_VERDICT_WORDS = {EXAMPLE: "right", RIGHT: "right", WRONG: "wrong", UNMARKED: "(not marked)"}


class Mark(NamedTuple):
    """A verdict on the passage around a use."""

    set_name: str
    verdict: str
    use: int
    """Its id; as it is read here, −1 if this corpus lacks the passage."""
    length: int
    anchor: Anchor


class PassageSet(NamedTuple):
    """The passages that are marked under one name."""

    name: str
    marks: Sequence[Mark]

    def marked(self, *verdicts: str) -> Hits:
        """Return the uses in this corpus that have one of these verdicts."""
        spans = sorted((each.use, each.length) for each in self.marks if each.use >= 0 and each.verdict in verdicts)
        return hits_of_spans(spans)

    @property
    def accepted(self) -> Hits:
        """The examples, and the passages that are right."""
        return self.marked(EXAMPLE, RIGHT)

    @property
    def query(self) -> str:
        """The query that finds the accepted passages."""
        return f"{PASSAGES}:{literal_query(self.name)}"

    @property
    def notes(self) -> list[str]:
        """A sentence on any marks whose passages this corpus lacks."""
        missing = sum(each.use < 0 for each in self.marks)
        return (
            [f"“{self.name}” also keeps {plural(missing, 'mark')} on text that is not in this corpus."]
            if missing
            else []
        )


def hits_of_spans(spans: Sequence[tuple[int, int]]) -> Hits:
    """Return the hits with these first tokens and lengths, in this order."""
    starts, lengths = np.array(spans, np.int64).reshape(-1, 2).T
    return Hits(starts, lengths.astype(np.int16))


class PassageSets:
    """A corpus's passage sets, in whichever import of its texts they were marked."""

    def __init__(self, journal: Journal, texts: CorpusTexts) -> None:
        self._journal = journal
        self._texts = texts
        self._marks_by_entry: dict[str, dict[object, Mark]] = {}
        self._finder = cache(self._finder_for_wording)

    def all(self) -> list[PassageSet]:
        """Return the sets, the oldest first."""
        by_name = defaultdict(list)
        for versions in self._versions():
            if versions[-1].verdict:
                by_name[versions[-1].set_name.casefold()].append(versions[-1])
        return [PassageSet(marks[0].set_name, marks) for marks in by_name.values()]

    def get(self, name: str) -> PassageSet | None:
        """Return the set of that name, whatever its letter case, if there is one."""
        return next((each for each in self.all() if each.name.casefold() == " ".join(name.split()).casefold()), None)

    def named(self, name: str) -> PassageSet:
        """Return the set of that name, or raise."""
        if found := self.get(name):
            return found
        if names := [each.name for each in self.all()]:
            raise unknown_name_error("passage set", name, names)
        raise WordtideError("No passages of this corpus have been marked as right or wrong yet.")

    def mark(self, name: str, uses: Mapping[str, Hits]) -> str:
        """Store the passages that get each verdict, as one step. Return the set's name as it is stored."""
        name = existing.name if (existing := self.get(name)) else checked_name(name)
        marks = [
            Mark(name, verdict, *columns)
            for verdict, hits in uses.items()
            for columns in zip(hits.starts.tolist(), hits.lengths.tolist(), self._texts.anchors.of(hits), strict=True)
        ]
        if marks:
            self._add(f"marking {plural(len(marks), 'passage')} in “{name}”", marks)
        return name

    def rename(self, name: str, new_name: str) -> str:
        """Give a set another name, and return it as it is stored."""
        old = self.named(name)
        new_name = checked_name(new_name)
        if (other := self.get(new_name)) and other.name != old.name:
            raise WordtideError(f"There is a passage set “{other.name}” already.")
        removals = [each._replace(verdict=UNMARKED) for each in old.marks]
        self._add(f"renaming “{old.name}”", [*removals, *(each._replace(set_name=new_name) for each in old.marks)])
        return new_name

    def delete(self, name: str) -> None:
        """Take back all the marks of a set."""
        old = self.named(name)
        self._add(f"deleting “{old.name}”", [each._replace(verdict=UNMARKED) for each in old.marks])

    def next_undo_and_redo(self) -> list[Entry | None]:
        """Return the entries that Undo and Redo would reverse. The subject of each is its set's name."""
        return [each[-1] if each else None for each in resolve_undos(self._entries())]

    def reverse(self, entry: Entry) -> None:
        """Undo an entry. Undoing an undo is a redo."""
        self._journal.add(entry._replace(body=None, undoes=entry.id, id=""))

    def conflicts(self) -> Iterator[Conflict]:
        """Yield the passages that merged copies have marked differently."""
        for versions in self._versions():
            by_verdict = {_VERDICT_WORDS[each.verdict]: each for each in versions}
            if len(by_verdict) > 1:
                sides = sorted(by_verdict.values(), key=versions.index)
                anchor = min(each.anchor for each in sides)
                wording = f"{anchor.before}{anchor.word}{anchor.after}"
                about = f"The passage “{wording}” of {anchor.document}, in “{sides[-1].set_name}”"
                yield Conflict(about, [_VERDICT_WORDS[each.verdict] for each in sides], partial(self._keep, sides))

    def _keep(self, sides: Sequence[Mark], side: int) -> None:
        self._add(f"settling a conflict in “{sides[side].set_name}”", [sides[side]])

    def _add(self, what: str, marks: Sequence[Mark]) -> None:
        body = {"store": self._texts.stores[-1], "marks": marks}
        self._journal.add(Entry(PASSAGE_SETS, self._texts.id, marks[-1].set_name, what, body))

    def _entries(self) -> list[Entry]:
        """Return the entries that were made in these texts, or in a corpus that shares a marked text or most texts."""
        entries = self._journal.entries(PASSAGE_SETS)
        mine = set(filter(self._texts.continues, {each.scope for each in entries}))
        for entry in entries:
            if entry.scope not in mine and entry.body and any(each.use >= 0 for each in self._marks(entry).values()):
                mine.add(entry.scope)
        return [each for each in entries if each.scope in mine]

    def _versions(self) -> Iterator[list[Mark]]:
        """Yield each passage's marks that nothing has replaced. The one in effect is last: never a removal."""
        by_passage = defaultdict(list)
        for entry in resolve_undos(self._entries())[0]:
            for key, mark in self._marks(entry).items():
                by_passage[key].append((mark, entry))
        for versions in by_passage.values():
            unreplaced = latest(versions, lambda version: self._journal.stamp(version[1]))
            yield sorted((mark for mark, _ in unreplaced), key=lambda mark: mark.verdict != UNMARKED)

    def _marks(self, entry: Entry) -> dict[object, Mark]:
        """Return an entry's marks with their ids here, by set and passage: two words of a sentence are one passage."""
        if entry.id not in self._marks_by_entry:
            corpus = self._texts.corpus
            is_my_store = entry.body["store"] in self._texts.stores
            marks: dict[object, Mark] = {}
            for name, verdict, use, length, stored_anchor in entry.body["marks"]:
                anchor = Anchor(*stored_anchor)
                is_here = is_my_store and use >= 0 and corpus.document_of(np.array(use)) >= 0
                if not is_here:
                    use, length = self._find(anchor)
                passage = int(passage_starts(corpus, hits_of_spans([(use, length)]))[0]) if use >= 0 else anchor
                marks[name.casefold(), passage] = Mark(name, verdict, use, length, anchor)
            self._marks_by_entry[entry.id] = marks
        return self._marks_by_entry[entry.id]

    def _find(self, anchor: Anchor) -> tuple[int, int]:
        """Return the id and the length of the use that an anchor names. The id is −1 if it is not here."""
        anchors = self._texts.anchors
        if anchor.text in anchors.texts or anchors.documents_named(anchor.document):
            with suppress(WordtideError):  # its wording may be no query
                finder, uses = self._finder(anchor.word)
                if (use := finder.find(anchor)) is not None:
                    return use, int(uses.lengths[uses.rows_of(np.array([use]))[0]])
        return -1, 1

    def _finder_for_wording(self, wording: str) -> tuple[AnchorFinder, Hits]:
        uses = find(self._texts.corpus, f"{FORM}:{literal_query(wording)}")
        return AnchorFinder(self._texts.anchors, uses), uses
