"""Lewis and Short as JSON: a list of entries, whose senses are strings, each followed by a list of those below it."""

import json
import re
from typing import Any

from wordtide.errors import WordtideError
from wordtide.senses.dictionaries.entries import DictionarySense, Entry
from wordtide.senses.dictionaries.readers.numbering import lift_preamble, number_senses, split_homograph
from wordtide.senses.dictionaries.readers.prose import (
    blank_brackets,
    is_heading,
    open_brackets,
    read_sense,
    shorten_gloss,
)
from wordtide.senses.dictionaries.readers.references import ReferenceResolver

_OPENS_THE_SENSES = re.compile(r"(?:Lit|Prop|In gen)\b")
_ETYMOLOGY = re.compile(r"[^:]*(?:\broot|Sanscr\.|Gr\.|kindr\.)[^,:]*, ")
_MAX_DEPTH = 50


def read_lewis_short(name: str, text: str) -> list[Entry]:
    """Return the entries of a file, or none if it is JSON of another kind."""
    try:
        records = json.loads(text)
    except json.JSONDecodeError as error:
        raise WordtideError(
            f"“{name}”, line {error.lineno}, is not valid JSON. The file may be incomplete: download it again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise WordtideError(f"“{name}” is not a dictionary that Wordtide can read.") from error
    if isinstance(records, dict):
        records = [records] if "key" in records else list(records.values())
    if not isinstance(records, list) or not any(isinstance(each, dict) and "senses" in each for each in records):
        return []
    return [_entry(record, f"“{name}”, entry {number:,},") for number, record in enumerate(records, 1)]


def _entry(record: Any, where: str) -> Entry:
    if not isinstance(record, dict) or not isinstance(key := record.get("key"), str) or not key.strip():
        raise WordtideError(f"{where} has no headword under “key”.")
    headword, homograph = split_homograph(key)
    note = str(record.get("main_notes") or "")
    items = record.get("senses") or []
    if not isinstance(items, list):
        items = [items]
    # The files cut many entries at their first italics, even inside a bracket on the word's forms.
    if (unclosed := open_brackets(note)) and items and isinstance(items[0], str):
        opening = unclosed + items[0]
        etymology = _ETYMOLOGY.match(blank_brackets(opening))
        items = [opening[etymology.end() :] if etymology else opening, *items[1:]]
    senses = _senses(items, ReferenceResolver(), f"{where} “{key}”,")
    entry = Entry(headword, homograph, shorten_gloss(note), senses)
    if _has_preamble(senses):
        lift_preamble(entry)
    number_senses(entry.senses)
    return entry


def _senses(items: list[Any], resolver: ReferenceResolver, where: str, depth: int = 0) -> list[DictionarySense]:
    senses: list[DictionarySense] = []
    for item in items:
        if isinstance(item, str):
            senses.append(DictionarySense("", *read_sense(item, resolver)))
        elif isinstance(item, list) and depth < _MAX_DEPTH:
            (senses[-1].senses if senses else senses).extend(_senses(item, resolver, where, depth + 1))
        elif item is not None:
            raise WordtideError(f"{where} has a sense that is neither text nor a list of senses.")
    return senses


def _has_preamble(senses: list[DictionarySense]) -> bool:
    """Whether the first sense is the definition of the whole word, which the files do not tell from sense I."""
    if len(senses) < 2 or senses[0].senses:
        return False
    if _OPENS_THE_SENSES.match(senses[1].gloss) and not _OPENS_THE_SENSES.match(senses[0].gloss):
        return True
    has_wording = any(each.wording for each in senses[0].quotations)
    return not has_wording and (len(senses) > 2 or (is_heading(senses[0].gloss) and not senses[0].quotations))
