"""Turning a dictionary's entry into a word's senses, with its quotations as their examples."""

import hashlib
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.passage import date_label, excerpt
from wordtide.errors import WordtideError
from wordtide.senses.dictionaries.entries import DictionarySense, Entry
from wordtide.senses.dictionaries.locating.locator import Location, locate_quotations
from wordtide.senses.inventories import steps
from wordtide.senses.inventories.editing import MAX_NAME_LETTERS
from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.label_history import UNCLEAR, UNSORTED
from wordtide.senses.inventories.steps import Step
from wordtide.senses.inventories.tree import ROOT
from wordtide.table import Table
from wordtide.wording import plural

_NAME_LETTERS = 48
_MAX_HEADING_WORDS = 2
"""A gloss of so few words that ends in a full stop, such as “In gen.”, does not tell senses apart."""
_MAX_ENTRY_SENSES = 1000
_CONTEXT_LETTERS = 130
REJECTED = "rejected"
_IN_OTHER_TEXTS = "located in a text that this corpus lacks"
QUOTATION_COLUMNS = (
    "quotation",
    "sense",
    "wording",
    "reference",
    "year",
    "date",
    "outcome",
    "use",
    "before",
    "word",
    "after",
)


class Dictionary(Protocol):
    """What the senses need of an imported dictionary."""

    @property
    def name(self) -> str: ...

    def entries_for(self, word: str, corpus: Corpus) -> list[Entry]:
        """Return the entries for a word of a corpus: several if it has homographs."""


class LocatedEntry(NamedTuple):
    """An entry, and what became of the search for each of its quotations."""

    entry: Entry
    locations: Sequence[Location]

    @property
    def located_count(self) -> int:
        """The number of quotations that were found."""
        return sum(each.use is not None for each in self.locations)

    @property
    def wrong_lemmas(self) -> list[int]:
        """The tokens that quotations show to be the headword, and that the corpus counts as another word."""
        return sorted({each.token for each in self.locations if each.has_wrong_lemma and each.token is not None})

    @property
    def title(self) -> str:
        """Its headword and what it starts with, by which homographs can be told apart."""
        gloss = next((each.gloss for each in self.entry.walk() if not _is_heading(each.gloss)), self.entry.note)
        return ": ".join(filter(None, (self.entry.label, _shortened(gloss))))

    def summary(self) -> str:
        """Return how many senses and quotations it has, and how many of those were found."""
        senses = plural(len(list(self.entry.walk())), "sense")
        if not self.locations:
            return f"{senses} and no quotations"
        return f"{senses} and {plural(len(self.locations), 'quotation')}, {self.located_count:,} located in this corpus"


def locate_entry(entry: Entry, corpus: Corpus, uses: Hits) -> LocatedEntry:
    """Look for an entry's quotations among a word's uses."""
    return LocatedEntry(entry, locate_quotations(corpus, entry, uses))


def choose_homograph(entries: Sequence[LocatedEntry], homograph: int | None, inventory: Inventory) -> LocatedEntry:
    """Return the entry with this number: the dictionary's own or, if that does not tell them apart, its place.

    Without a number, only a single entry may be plausible.
    """
    by_number = {each.entry.homograph: each for each in entries if each.entry.homograph}
    if len(by_number) < len(entries):
        by_number = dict(enumerate(entries, 1))
    listed = "; ".join(f"{number} for “{by_number[number].title}”" for number in sorted(by_number))
    if homograph is not None:
        if homograph not in by_number:
            raise WordtideError(f"There is no homograph {homograph}. Give {listed}.")
        return by_number[homograph]
    taken = [each for each in entries if any(sense.startswith(_id_prefix(each.entry)) for sense in inventory.senses)]
    plausible = taken or [each for each in entries if each.located_count] or entries
    if len(plausible) > 1:
        raise WordtideError(f"The dictionary has {len(entries)} entries for this word. Choose a homograph: {listed}.")
    return plausible[0]


def entry_steps(located: LocatedEntry, dictionary: str, inventory: Inventory, corpus: Corpus) -> list[Step]:
    """Return the steps that add an entry's senses and quotations, with its branches folded.

    If the word has the entry already, they only add the places that are newly found, and so revert nobody's work.
    """
    entry = located.entry
    ids = {each.number: _id_prefix(entry) + each.number for each in entry.walk()}
    if not ids:
        raise WordtideError(f"The entry “{entry.label}” gives no senses. {entry.note}".strip())
    if len(ids) > _MAX_ENTRY_SENSES:
        raise WordtideError(f"The entry has {len(ids):,} senses, and up to {_MAX_ENTRY_SENSES:,} can be taken.")
    present = {
        number for number, sense in ids.items() if inventory.current_senses.current_id(sense) in inventory.senses
    }
    new_steps = [] if present else list(_defining_steps(entry, ids, dictionary, inventory))
    for place, location in enumerate(located.locations):
        quotation = location.quotation
        identifier = _short_hash(ids[location.sense], str(place), quotation.wording, quotation.reference)
        known = inventory.quotations.get(identifier)
        is_news = known is None or (location.use is not None and not known.is_located)
        if is_news and (location.sense in present or not present):
            fields = {
                "wording": quotation.wording,
                "reference": quotation.reference,
                "years": list(map(int, location.years)) if location.years else None,
                "words": [corpus.lexicon.words[each] for each in location.words],
                "outcome": str(location.outcome),
            }
            new_steps.append(steps.quote(identifier, ids[location.sense], location.use, **fields))
    return new_steps


def _defining_steps(entry: Entry, ids: dict[str, str], dictionary: str, inventory: Inventory) -> Iterator[Step]:
    used_names = {UNCLEAR, UNSORTED, *(each.name.casefold() for each in inventory.senses.values())}
    parents = {child.number: ids[sense.number] for sense in entry.walk() for child in sense.senses}
    for sense in entry.walk():
        name = _unused_name(_name_of(sense), used_names)
        used_names.add(name.casefold())
        identifier = ids[sense.number]
        parent = parents.get(sense.number, ROOT)
        yield steps.define(identifier, name, sense.gloss, parent=parent, number=sense.number, dictionary=dictionary)
        if identifier in inventory.current_senses.parents:  # it was taken once, and removed
            yield steps.keep(identifier)
    opened = []
    siblings = entry.senses
    while len(siblings) == 1:  # one sense alone would divide nothing
        opened.append(ids[siblings[0].number])
        siblings = siblings[0].senses
    yield steps.fold(set(parents.values()).difference(opened), opened)


def _id_prefix(entry: Entry) -> str:
    """Return what the ids of an entry's senses start with. It is the same in every copy of a project."""
    content = (f"{each.number} {each.gloss}" for each in entry.walk())
    return f"{steps.ENTRY_PREFIX}{_short_hash(entry.label, *content)} "


def _short_hash(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]


def _name_of(sense: DictionarySense) -> str:
    """Return a sense's number and the start of its gloss. A mere heading borrows the first gloss below it."""
    gloss = sense.gloss
    telling = next((each.gloss for each in sense.walk() if not _is_heading(each.gloss)), gloss)
    if telling != gloss:
        gloss = f"{gloss} {telling}"
    return " ".join(f"{sense.number}. {_shortened(gloss)}".split()) if gloss else sense.number


def _is_heading(gloss: str) -> bool:
    return not gloss or (gloss.endswith(".") and len(gloss.split()) <= _MAX_HEADING_WORDS)


def _shortened(text: str) -> str:
    shortened = textwrap.shorten(text, _NAME_LETTERS, placeholder="…")
    return text[:_NAME_LETTERS] + "…" if shortened == "…" else shortened.replace(",…", "…")


def _unused_name(name: str, used_names: set[str]) -> str:
    name = name[: MAX_NAME_LETTERS - len(" (1000)")]
    numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(each for each in numbered if each.casefold() not in used_names)


def quotations_table(inventory: Inventory, corpus: Corpus, uses: Hits) -> Table:
    """Return the quotations in the order of their senses, each with any passage in which it was located."""
    rows = []
    for sense in inventory.senses.values():
        for each in sense.quotations:
            row = uses.rows_of(np.array([-1 if each.use is None else each.use]))[0]
            passage: tuple[object, ...] = (None,) * 4
            outcome = each.outcome if row >= 0 or each.use is None else _IN_OTHER_TEXTS
            if row >= 0:
                before, word, after = excerpt(corpus, int(uses.starts[row]), int(uses.lengths[row]), _CONTEXT_LETTERS)
                passage = each.use, before, word, after
            year = each.years.midpoint if each.years else None
            date = date_label(each.years) if each.years else ""
            outcome = REJECTED if each.is_rejected else outcome
            rows.append((each.id, sense.name, each.wording, each.reference, year, date, outcome, *passage))
    return Table(QUOTATION_COLUMNS, rows)
