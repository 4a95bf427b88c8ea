"""How the notebook is written in the journal. The scope of each entry is the word that it is about."""

from collections.abc import Mapping
from typing import Any

from wordtide.project.journal import Entry, derived_id

NOTES = "notes"
"""The body's `text` is the note or, if it names a `base` entry, a replacement for the middle of that entry's note.

`kept` then gives the numbers of characters that stay at its start and at its end.
"""
STARS = "stars"
PINS = "pins"
"""The subject is the pin's id. The body has its `caption` and `style`, and on pinning its `content`. None unpins."""
ORIGINS = "origins"
"""The body is the id of the result on whose page the word was noted."""
TICKS = "report"
"""The subject is the key of an item that the report may hold, and the body says whether it does."""
USAGES = "named usages"
"""Only `legacy.notebook` reads and writes these."""
TOPICS = (NOTES, STARS, PINS, ORIGINS, USAGES)


def origin_entry(word: str, result_id: str | None) -> Entry:
    """Return the entry that records on which result's page a word was noted."""
    return Entry(ORIGINS, word, "", "noting a word", result_id)


def star_entry(word: str, starred: bool) -> Entry:
    """Return the entry that stars a word, or takes its star away."""
    return Entry(STARS, word, "", "starring a word", starred)


def note_entry(word: str, text: str, base_id: str = "", base_text: str = "") -> Entry:
    """Return the entry for a note, as a delta from an earlier one: a note is saved at every pause in typing."""
    start = _common_prefix_length(base_text, text)
    end = _common_prefix_length(base_text[start:][::-1], text[start:][::-1])
    body: dict[str, Any] = {"text": text[start : len(text) - end]}
    if start or end:
        body |= {"base": base_id, "kept": [start, end]}
    return Entry(NOTES, word, "", "writing a note", body)


def _common_prefix_length(first: str, second: str) -> int:
    differing = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def note_text(entry: Entry, entries: Mapping[str, Entry]) -> str:
    """Return the whole note as that entry left it. `entries` are by their ids."""
    changes = []
    while "base" in entry.body:
        changes.append(entry.body)
        entry = entries[entry.body["base"]]
    text: str = entry.body["text"]
    for change in reversed(changes):
        start, end = change["kept"]
        text = text[:start] + change["text"] + text[len(text) - end :]
    return text


def pin_entry(word: str, content: dict[str, Any], caption: str, style: dict[str, Any] | None) -> Entry:
    """Return the entry that pins something. Its id comes from the content, so the same pin in two copies is one.

    `content` has the `source`, and a `passage`, a `figure`, or a `picture` in Base64.
    """
    if passage := content.get("passage"):
        identifier = derived_id(word, passage[1:5])  # a `Quotation`'s text and document, but not its date or citation
    else:
        identifier = derived_id(word, content.get("figure"), content.get("picture"), caption, style)
    return Entry(PINS, word, identifier, "pinning", {"content": content, "caption": caption, "style": style})
