"""Stars, notes and pins, as the journal's entries give them. A pin is a copy, so no deletion takes from it."""

from __future__ import annotations

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.corpus.search.quotation import Quotation
from wordtide.errors import WordtideError
from wordtide.figures.figure import Figure
from wordtide.figures.printing import render
from wordtide.figures.style import Style
from wordtide.project.conflicts import REMOVED, Conflict, differences
from wordtide.project.journal import Entry, Journal, derived_id
from wordtide.project.legacy.notebook import NOTEBOOK_FILE, is_carried_over, read_notebook
from wordtide.project.notebook_entries import (
    NOTES,
    ORIGINS,
    PINS,
    STARS,
    TOPICS,
    USAGES,
    note_entry,
    note_text,
    origin_entry,
    pin_entry,
    star_entry,
)

GENERAL = ""
"""The word under which the note on the whole study is kept."""
LONGEST_NOTE = 100_000
_BETWEEN_VERSIONS = "\n\n[From another copy of the project:]\n"


class NotedWord(NamedTuple):
    word: str
    starred: bool = False
    note: str = ""
    """While copies disagree about it, this has all of their texts."""
    source: str | None = None
    """The id of the result on whose page it was starred or written. That may be gone."""


class Pin(NamedTuple):
    id: str
    word: str
    caption: str
    passage: Quotation | None
    picture: bytes | None
    """A PNG file, for a plot that was pinned in formats 3 and 4."""
    source: str | None
    figure: Figure | None = None
    style: Style = Style()

    def as_png(self, dpi: float) -> bytes | None:
        return render(self.figure, self.style, dpi=dpi) if self.figure else self.picture


class _PinVersions(NamedTuple):
    pinning: Entry
    """The last entry that has the pin's content."""
    looks: list[dict[str, Any] | None]
    """The caption and the style in each current version, of which the last holds. None is a removal."""

    def as_pin(self) -> Pin:
        content, look = self.pinning.body["content"], self.looks[-1] or {}
        return Pin(
            self.pinning.subject,
            self.pinning.scope,
            look["caption"],
            Quotation(*content["passage"]) if content.get("passage") else None,
            b64decode(content["picture"]) if content.get("picture") else None,
            content["source"],
            Figure.from_plain_values(content["figure"]) if content.get("figure") else None,
            Style(**look["style"] or {}),
        )

    def changed_to(self, look: dict[str, Any] | None) -> Entry:
        return Entry(PINS, self.pinning.scope, self.pinning.subject, "changing a pin", look)


class _WordRecord:
    """The entries about one word, and the current values that follow from them."""

    def __init__(self, journal: Journal, word: str, entries: Sequence[Entry]) -> None:
        self._journal, self.word = journal, word
        self._entries: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.topic, entry.subject].append(entry)

    def _current(self, topic: str, subject: str = "") -> list[Entry]:
        return self._journal.current(self._entries.get((topic, subject), ()))

    def origins(self) -> list[str | None]:
        return [each.body for each in self._current(ORIGINS)]

    def stars(self) -> list[bool]:
        return sorted(each.body for each in self._current(STARS))

    def notes(self) -> dict[str, Entry]:
        """The note's current texts, each with its entry. An empty one comes first."""
        by_id = {each.id: each for each in self._entries.get((NOTES, ""), ())}
        texts = {note_text(each, by_id): each for each in self._current(NOTES)}
        # An old notebook does not say which text is the later, so one gives way if another holds all of it.
        return {
            text: texts[text]
            for text in sorted(texts, key=bool)
            if not (is_carried_over(texts[text]) and any(text != other and text in other for other in texts))
        }

    def pins(self) -> list[_PinVersions]:
        """In the order in which they were pinned, without those that were removed."""
        found = []
        for (topic, pin), entries in self._entries.items():
            if topic != PINS:
                continue
            bodies = (each.body for each in self._current(PINS, pin))
            looks = [body and {"caption": body["caption"], "style": body["style"]} for body in bodies]
            distinct = [look for place, look in enumerate(looks) if look not in looks[place + 1 :]]
            if any(distinct):
                pinning = [each for each in entries if each.body and "content" in each.body][-1]
                found.append(_PinVersions(pinning, sorted(distinct, key=bool)))
        return sorted(found, key=lambda each: (each.pinning.made, each.pinning.id))

    def summary(self) -> NotedWord:
        note = _BETWEEN_VERSIONS.join(filter(None, self.notes()))
        return NotedWord(self.word, any(self.stars()), note, next(filter(None, reversed(self.origins())), None))


class Notebook:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.old_file = journal.path.with_name(NOTEBOOK_FILE)
        self._old: tuple[tuple[int, int] | None, list[Entry]] = (None, [])
        """That file's size and time when it was last read, and its entries."""

    def entries(self) -> list[NotedWord]:
        """The words with a star, a note or a pin, in the order in which they came."""
        summaries = ((record.summary(), record) for record in self._records() if record.word != GENERAL)
        return [each for each, record in summaries if each.starred or each.note or record.pins()]

    def entry(self, word: str) -> NotedWord:
        return self._record(word).summary()

    def pins(self, word: str) -> list[Pin]:
        return [each.as_pin() for each in self._record(word).pins()]

    def star(self, word: str, source: str | None, starred: bool = True) -> None:
        record = self._record(word)
        moved = [origin_entry(word, source)] if starred and source else self._first_origin(record, source)
        self._add(*moved, star_entry(word, starred))

    def write(self, word: str, note: str, source: str | None = None) -> None:
        """It takes the place of all current texts, so it also settles a conflict."""
        if len(note) > LONGEST_NOTE:
            raise WordtideError(f"A note may have up to {LONGEST_NOTE:,} letters. Shorten it: it is not saved yet.")
        self._write(word, note, source)

    def _write(self, word: str, note: str, source: str | None = None) -> None:
        record = self._record(word)
        versions = record.notes()
        if (list(versions) or [""]) != [note]:
            base = next(((entry.id, text) for text, entry in versions.items() if text), ())
            self._add(*self._first_origin(record, source), note_entry(word, note, *base))

    def pin(
        self,
        word: str,
        what: Quotation | Figure,
        caption: str = "",
        source: str | None = None,
        style: Style | None = None,
    ) -> None:
        """The same passage is kept once. So is the same figure, unless another style is given."""
        record = self._record(word)
        if isinstance(what, Quotation):
            entry = pin_entry(word, {"source": source, "passage": what}, caption, None)
        else:
            figure, look = what.as_plain_values(), asdict(style or Style())
            digest = derived_id(figure)
            twins = [each for each in record.pins() if derived_id(each.pinning.body["content"].get("figure")) == digest]
            if any(style in (None, each.as_pin().style) for each in twins):
                return
            entry = pin_entry(word, {"source": source, "figure": figure}, caption, look)
            while any(each.pinning.subject == entry.subject for each in twins):  # that one has been restyled since
                entry = entry._replace(subject=derived_id(entry.subject))
        self._add(*self._first_origin(record, source), entry)

    def restyle(self, pin: str, style: Style) -> None:
        self._add(
            *(each.changed_to({"caption": each.as_pin().caption, "style": asdict(style)}) for each in self._find(pin))
        )

    def unpin(self, pin: str) -> None:
        self._add(*(each.changed_to(None) for each in self._find(pin)))

    def forget(self, word: str) -> None:
        record = self._record(word)
        removals = [each.changed_to(None) for each in record.pins()]
        if any(record.stars()):
            removals.append(star_entry(word, False))
        if any(record.notes()):
            removals.append(note_entry(word, ""))
        self._add(*removals, origin_entry(word, None))

    def sortings(self) -> list[tuple[str, str, dict[str, Any]]]:
        """The usages that were named in formats 3 and 4: the vectors that they are in, the word, and their sorting.

        Where a conflicted copy named them otherwise, its sorting is listed too, as if it were in other vectors.
        """
        found: dict[tuple[str, str], dict[str, Any]] = {}
        stored = self._journal.entries(USAGES)
        for each in (*self._old_entries(), *stored):
            if each.topic == USAGES and found.setdefault((each.subject, each.scope), each.body) != each.body:
                found[derived_id(each.subject, each.body), each.scope] = each.body
        return [(space, word, sorting) for (space, word), sorting in found.items()]

    def carry_over(self, copy: Path) -> None:
        """Store in the journal all that a conflicted copy of an old notebook holds, and all that the own one does."""
        self._add(*read_notebook(copy))

    def conflicts(self) -> Iterator[Conflict]:
        for record in self._records():
            word = record.word
            if len(texts := list(record.notes())) > 1:
                yield self._note_conflict(word, texts)
            if len(record.stars()) > 1:
                yield self._star_conflict(word)
            yield from (self._pin_conflict(each) for each in record.pins() if len(each.looks) > 1)

    def _note_conflict(self, word: str, texts: Sequence[str]) -> Conflict:
        written = list(filter(None, texts))
        return Conflict(
            f"The note on “{word}”" if word != GENERAL else "The notebook's introduction",
            [text or REMOVED for text in texts],
            lambda side: self._write(word, texts[side]),
            (lambda: self._write(word, "\n\n".join(written))) if len(written) > 1 else None,
        )

    def _star_conflict(self, word: str) -> Conflict:
        return Conflict(f"The star of “{word}”", [REMOVED, "Starred"], lambda side: self.star(word, None, bool(side)))

    def _pin_conflict(self, versions: _PinVersions) -> Conflict:
        pin = versions.as_pin()
        title = f"passage “{pin.passage.text}”" if pin.passage else f"figure “{pin.caption}”"
        return Conflict(
            f"The pinned {title}" + (f", under “{pin.word}”" if pin.word != GENERAL else ""),
            differences([look and {"caption": look["caption"], **(look["style"] or {})} for look in versions.looks]),
            lambda side: self._add(versions.changed_to(versions.looks[side])),
        )

    def _find(self, pin: str) -> list[_PinVersions]:
        """Empty if it has been removed meanwhile."""
        return [each for record in self._records() for each in record.pins() if each.pinning.subject == pin]

    @staticmethod
    def _first_origin(record: _WordRecord, source: str | None) -> list[Entry]:
        return [origin_entry(record.word, source)] if source and not any(record.origins()) else []

    def _record(self, word: str) -> _WordRecord:
        return _WordRecord(self._journal, word, [each for each in self._everything() if each.scope == word])

    def _records(self) -> list[_WordRecord]:
        by_word = defaultdict(list)
        for entry in self._everything():
            by_word[entry.scope].append(entry)
        return [_WordRecord(self._journal, word, entries) for word, entries in by_word.items()]

    def _everything(self) -> list[Entry]:
        """The notebook's entries in order, with those of an old notebook that are not stored yet."""
        stored = [each for each in self._journal.everything() if each.topic in TOPICS]
        carried = {each.id: each for each in (*self._old_entries(), *stored) if is_carried_over(each)}
        in_order = sorted(carried.values(), key=lambda each: (each.made, each.id))
        return in_order + [each for each in stored if each.id not in carried]

    def _old_entries(self) -> list[Entry]:
        status = self.old_file.stat() if self.old_file.exists() else None
        version = status and (status.st_size, status.st_mtime_ns)
        if version is None or version != self._old[0]:
            try:
                self._old = (version, read_notebook(self.old_file))
            except WordtideError:
                if not any(map(is_carried_over, self._journal.everything())):  # otherwise the journal has it all
                    raise
        return self._old[1]

    def _add(self, *entries: Entry) -> None:
        """An old notebook is stored along with the first change, so that merely looking writes nothing."""
        self._journal.add(*self._old_entries(), *entries)
