"""The notebook: a scholar's stars, notes and pins, computed from the journal.

A pin is a copy of a passage or a figure, so it outlasts the result that it came from.
"""

from __future__ import annotations

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from wordtide.corpus.search.quotation import Quotation
from wordtide.errors import WordtideError
from wordtide.figures.editing import edited_note, with_legible_size
from wordtide.figures.figure import Figure
from wordtide.figures.printing import render
from wordtide.figures.style import Style
from wordtide.project.conflicts import REMOVED, Conflict, describe_differences
from wordtide.project.journal import Entry, Journal, derived_id
from wordtide.project.legacy.notebook import OldNotebook, without_superseded
from wordtide.project.notebook_entries import (
    NOTES,
    ORIGINS,
    PINS,
    STARS,
    TICKS,
    TOPICS,
    note_entry,
    note_text,
    origin_entry,
    pin_entry,
    star_entry,
)

GENERAL = ""
"""The word under which the note on the whole study is kept."""
_MAX_CHARACTERS = 100_000
_BETWEEN_VERSIONS = "\n\n[From another copy of the project:]\n"


class NotedWord(NamedTuple):
    """A word with its star and its note."""

    word: str
    starred: bool = False
    note: str = ""
    """Its text or, while copies disagree about it, all of their texts."""
    result_id: str | None = None
    """The result on whose page it was starred or written. That may be gone."""


class Pin(NamedTuple):
    """A passage or a plot that is pinned under a word."""

    id: str
    word: str
    caption: str
    passage: Quotation | None
    picture: bytes | None
    """A PNG file, for a plot that has no `figure`."""
    result_id: str | None
    figure: Figure | None = None
    style: Style = Style()

    @property
    def title(self) -> str:
        """A plot's title as it was edited, or else the caption that it was pinned with, or its own title."""
        own = self.figure.title if self.figure else ""
        return self.style.title if self.style.title and self.style.title != own else self.caption or own

    @property
    def note(self) -> str:
        """What a reader must know of a plot."""
        return edited_note(self.figure, self.style) if self.figure else ""

    def as_png(self, dpi: float) -> bytes | None:
        """Return a pinned plot as a PNG file, and None for a passage."""
        return render(self.figure, self.style, dpi=dpi) if self.figure else self.picture


class _PinVersions(NamedTuple):
    """A pin with its current versions, of which merged copies may leave several."""

    pinning: Entry
    """The last entry that has the pin's content."""
    looks: list[dict[str, Any] | None]
    """Each current version's look: its caption and style, or None for a removal. The last is in effect."""

    def as_pin(self) -> Pin:
        content = self.pinning.body["content"]
        look = self.looks[-1] or {}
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
        self._journal = journal
        self.word = word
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
        """Return the note's current texts, each with its entry. An empty one comes first."""
        by_id = {each.id: each for each in self._entries.get((NOTES, ""), ())}
        texts = {note_text(each, by_id): each for each in self._current(NOTES)}
        return without_superseded({text: texts[text] for text in sorted(texts, key=bool)})

    def pins(self) -> list[_PinVersions]:
        """Return the pins that have not been removed, in the order in which they were pinned."""
        pins = []
        for (topic, pin_id), entries in self._entries.items():
            if topic != PINS:
                continue
            bodies = (each.body for each in self._current(PINS, pin_id))
            looks = [body and {"caption": body["caption"], "style": body["style"]} for body in bodies]
            distinct = [look for index, look in enumerate(looks) if look not in looks[index + 1 :]]
            if any(distinct):
                pinning = [each for each in entries if each.body and "content" in each.body][-1]
                pins.append(_PinVersions(pinning, sorted(distinct, key=bool)))
        return sorted(pins, key=lambda each: (each.pinning.made, each.pinning.id))

    def summary(self) -> NotedWord:
        note = _BETWEEN_VERSIONS.join(filter(None, self.notes()))
        return NotedWord(self.word, any(self.stars()), note, next(filter(None, reversed(self.origins())), None))


class Notebook:
    """The scholar's stars, notes and pins, by word."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.legacy = OldNotebook(journal)

    def entries(self) -> list[NotedWord]:
        """Return the words with a star, a note or a pin, in the order in which they came."""
        summaries = ((record.summary(), record) for record in self._records() if record.word != GENERAL)
        return [each for each, record in summaries if each.starred or each.note or record.pins()]

    def entry(self, word: str) -> NotedWord:
        """Return a word's star and note, which are empty if it has none."""
        return self._record(word).summary()

    def pins(self, word: str) -> list[Pin]:
        """Return a word's pins, oldest first."""
        return [each.as_pin() for each in self._record(word).pins()]

    def star(self, word: str, result_id: str | None, starred: bool = True) -> None:
        """Star a word on the page of some result, or take its star away."""
        record = self._record(word)
        origin = [origin_entry(word, result_id)] if starred and result_id else self._origin_if_unset(record, result_id)
        self._add(*origin, star_entry(word, starred))

    def write(self, word: str, note: str, result_id: str | None = None) -> None:
        """Save a word's note. It replaces all current texts, so it also settles a conflict."""
        if len(note) > _MAX_CHARACTERS:
            raise WordtideError(f"A note may have up to {_MAX_CHARACTERS:,} letters. Shorten it: it is not saved yet.")
        self._write(word, note, result_id)

    def _write(self, word: str, note: str, result_id: str | None = None) -> None:
        record = self._record(word)
        versions = record.notes()
        if (list(versions) or [""]) != [note]:
            base = next(((entry.id, text) for text, entry in versions.items() if text), ())
            self._add(*self._origin_if_unset(record, result_id), note_entry(word, note, *base))

    def pin(
        self,
        word: str,
        item: Quotation | Figure,
        caption: str = "",
        result_id: str | None = None,
        style: Style | None = None,
    ) -> None:
        """Pin a passage or a figure, unless it is pinned already. A figure in another style is a new pin."""
        record = self._record(word)
        if isinstance(item, Quotation):
            entry = pin_entry(word, {"source": result_id, "passage": item}, caption, None)
        else:
            figure = item.as_plain_values()
            look = asdict(style or with_legible_size(Style(), item))
            digest = derived_id(figure)
            same_figure = [
                each for each in record.pins() if derived_id(each.pinning.body["content"].get("figure")) == digest
            ]
            if any(style in (None, each.as_pin().style) for each in same_figure):
                return
            entry = pin_entry(word, {"source": result_id, "figure": figure}, caption, look)
            # A pin that has been restyled keeps its first id, which this one must not reuse.
            while any(each.pinning.subject == entry.subject for each in same_figure):
                entry = entry._replace(subject=derived_id(entry.subject))
        self._add(*self._origin_if_unset(record, result_id), entry)

    def restyle(self, pin_id: str, style: Style) -> None:
        """Give the pin with this id another style."""
        for each in self._find_pin(pin_id):
            self._add(each.changed_to({"caption": each.as_pin().caption, "style": asdict(style)}))

    def unpin(self, pin_id: str) -> None:
        """Remove the pin with this id."""
        for each in self._find_pin(pin_id):
            self._add(each.changed_to(None))

    def ticks(self) -> dict[str, bool]:
        """Return the items that were put in the report or taken out, by their keys in lower case."""
        return {key.casefold(): is_ticked for key, is_ticked in self._journal.latest(TICKS).items()}

    def tick(self, key: str, is_ticked: bool = True) -> None:
        """Put the item with this key in the report, or take it out."""
        self._journal.add(Entry(TICKS, "", key, "choosing what the report holds", is_ticked))

    def forget(self, word: str) -> None:
        """Remove a word's star, note and pins."""
        record = self._record(word)
        removals = [each.changed_to(None) for each in record.pins()]
        if any(record.stars()):
            removals.append(star_entry(word, False))
        if any(record.notes()):
            removals.append(note_entry(word, ""))
        self._add(*removals, origin_entry(word, None))

    def conflicts(self) -> Iterator[Conflict]:
        """Yield the notes, stars and pins that merged copies disagree about."""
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
        looks = [look and {"caption": look["caption"], **(look["style"] or {})} for look in versions.looks]
        title = f"passage “{pin.passage.text}”" if pin.passage else f"figure “{pin.caption or pin.title}”"
        return Conflict(
            f"The pinned {title}" + (f", under “{pin.word}”" if pin.word != GENERAL else ""),
            describe_differences(looks),
            lambda side: self._add(versions.changed_to(versions.looks[side])),
        )

    def _find_pin(self, pin_id: str) -> list[_PinVersions]:
        """Return the pin with this id in a list, which is empty if it has been removed meanwhile."""
        return [each for record in self._records() for each in record.pins() if each.pinning.subject == pin_id]

    @staticmethod
    def _origin_if_unset(record: _WordRecord, result_id: str | None) -> list[Entry]:
        return [origin_entry(record.word, result_id)] if result_id and not any(record.origins()) else []

    def _record(self, word: str) -> _WordRecord:
        return _WordRecord(self._journal, word, [each for each in self._all_entries() if each.scope == word])

    def _records(self) -> list[_WordRecord]:
        by_word = defaultdict(list)
        for entry in self._all_entries():
            by_word[entry.scope].append(entry)
        return [_WordRecord(self._journal, word, entries) for word, entries in by_word.items()]

    def _all_entries(self) -> list[Entry]:
        return self.legacy.merged_with([each for each in self._journal.all_entries() if each.topic in TOPICS])

    def _add(self, *entries: Entry) -> None:
        """Store entries. An old notebook is copied in with the first change, so that reading writes nothing."""
        self._journal.add(*self.legacy.entries(), *entries)
