"""`WordEntry`: all that an entry says, whichever format it is written in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.partition import NAMED
from wordtide.corpus.search.passage import date_label
from wordtide.corpus.search.wording import plain_wording
from wordtide.corpus.store.documents import span_of
from wordtide.errors import WordtideError
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.entry.quotations import EntryQuotation, abbreviation_column, entry_quotation
from wordtide.senses.attestations import Attestation, Attestations
from wordtide.senses.inventories.attestation_history import ENDS, FIRST, LAST
from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.label_history import UNCLEAR
from wordtide.senses.inventories.quotations import SenseQuotation
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.inventories.tree import ROOT, SenseTree
from wordtide.senses.quantification.estimates import Estimate
from wordtide.senses.quantification.shares import CHECKED, UNCHECKED, Shares
from wordtide.wording import join_and, plural

_MAX_DICTIONARY_QUOTATIONS = 2
_METHOD = (
    "A first or last use is called so only if a person has read and confirmed it. It is the first or last in this "
    "corpus, outside reprints. One use counts as earlier than another only if their dates do not overlap."
)


class EntrySense(NamedTuple):
    """One sense of an entry. Its dates and shares are those of its whole branch."""

    id: str
    number: str
    level: int
    name: str
    definition: str
    is_shown: bool
    """Whether it lies in no folded branch, so that uses are classified as it."""
    first: Attestation | None
    last: Attestation | None
    earliest_in_dictionary: SenseQuotation | None
    span: YearRange | None
    """The years of all uses that are classified as it."""
    by_period: Estimate | None
    """None if it has no share, being folded away or set aside."""
    summary: str
    """Sentences on its share and its dates."""
    quotations: Sequence[tuple[EntryQuotation, tuple[str, ...]]]
    """In order of date, each with the ends for which it is confirmed."""
    doubts: Sequence[str]


@dataclass(frozen=True)
class WordEntry:
    """A word's entry."""

    headword: str
    corpus: StoredCorpus
    dictionaries: Sequence[str]
    introduction: str
    senses: Sequence[EntrySense]
    """In the tree's order."""
    shares: Shares
    method: str


def compose_entry(corpus: StoredCorpus, word: str, abbreviations: str | None = None) -> WordEntry:
    """Return a word's entry, with shares for the senses as they are folded now, in the corpus's own periods."""
    senses = corpus.senses(word)
    if senses.are_suggested or not senses.predictions().senses:
        raise WordtideError(f"First give “{senses.word}” its senses, or take them from a dictionary.")
    composer = _Composer(corpus, word, abbreviations)
    tree = composer.tree
    dictionaries = list(dict.fromkeys(each.dictionary for each in tree.senses.values() if each.dictionary))
    return WordEntry(
        plain_wording(senses.word),
        corpus,
        dictionaries,
        " ".join(composer.introduction(dictionaries)),
        [composer.sense(tree.senses[sense], number) for sense, number in _numbers(tree).items()],
        composer.by_period,
        f"{composer.by_period.methods(senses.word)} {_METHOD}",
    )


def _numbers(tree: SenseTree, parent: str = ROOT, prefix: str = "") -> dict[str, str]:
    """Return each sense's number, in the tree's order: the dictionary's if it still fits, or else the next one free."""
    numbers = {}
    children = tree.children(parent)
    own = {each.id: each.number for each in children if each.number.rpartition(".")[0] == prefix.rstrip(".")}
    used: set[str] = set()
    for child in children:
        number = own.get(child.id, "")
        if not number or number in used:
            free = (f"{prefix}{place}" for place in range(1, 2 * len(children) + 2))
            number = next(each for each in free if each not in used and each not in own.values())
        used.add(number)
        numbers[child.id] = number
        numbers |= _numbers(tree, child.id, f"{number}.")
    return numbers


def share_text(estimate: Estimate, cell: int, status: str) -> str:
    """Return a share, with its 95% interval if it has been checked."""
    share = estimate.share[cell]
    text = "<1%" if 0 < share < 0.005 else f"{share:.0%}"
    return f"{text} ({100 * estimate.low[cell]:.0f}–{estimate.high[cell]:.0%})" if status == CHECKED else text


class _Composer:
    """Gathers what the entry says of each sense."""

    def __init__(self, corpus: StoredCorpus, word: str, abbreviations: str | None) -> None:
        self._corpus = corpus
        self._senses = corpus.senses(word)
        self._predictions = predictions = self._senses.predictions()
        self._inventory = predictions.inventory
        self.tree = predictions.inventory.tree
        self._attestations = Attestations(predictions)
        ends = (self._attestations.of(sense, end) for sense in self.tree.senses for end in ENDS)
        self._confirmed_rows = [each.row for each in ends if each and each.is_confirmed]
        self._overall = Shares(predictions, corpus.definitions.partition())
        self.by_period = Shares(predictions, corpus.definitions.partition(NAMED))
        pattern = corpus.definitions.citation_pattern
        column = "" if pattern else abbreviation_column(corpus.data)
        column = corpus.data.column(abbreviations) if abbreviations else column
        self._quotation = partial(entry_quotation, self._attestations, pattern=pattern, column=column)

    def introduction(self, dictionaries: Sequence[str]) -> Iterator[str]:
        """Yield sentences on what the entry rests on."""
        shares = self._overall
        span = span_of(self._corpus.data.documents)
        uses = plural(int(shares.is_in_scope.sum()), "use")
        yield f"{uses} in “{self._corpus.name}”" + (f", whose texts are of {span}." if span else ".")
        if repeats := int(self._predictions.is_reprinted.sum()):
            yield f"Reprinted passages, which hold {repeats:,} more, are not counted."
        if dictionaries:
            yield f"The senses follow {join_and(dictionaries)}."
        if shares.status[0] == UNCHECKED:
            yield "The counts and shares are a program's guesses. They have not been checked, and may be far off."
        elif shares.status[0] == CHECKED:
            checks = plural(len(shares.checks), "check")
            yield f"The shares are estimates from a program's guesses and {checks}, with 95% intervals."

    def sense(self, sense: Sense, number: str) -> EntrySense:
        """Return one sense."""
        is_shown = self.tree.shown_for(sense.id).id == sense.id
        attestations = self._attestations
        ends = {end: attestations.of(sense.id, end) for end in ENDS}
        confirmed = {end: each for end, each in ends.items() if each and each.is_confirmed}
        if not is_shown:  # its guesses would be only its labels
            ends = {end: confirmed.get(end) for end in ENDS}
            attestations = Attestations(self._senses.predictions(unfolded=True)) if confirmed else attestations
        has_share = not set(self._predictions.classes_in(sense.id)).isdisjoint(self._overall.senses) and is_shown
        antedates = FIRST in confirmed and bool(attestations.antedates(sense.id)[confirmed[FIRST].row])
        quotations = self._quotations(sense, confirmed, _MAX_DICTIONARY_QUOTATIONS if is_shown else 1)
        quoted_ends = {end for _, each in quotations for end in each}
        summary = [self._share_sentence(sense) if has_share else "Not counted." if sense.is_set_aside else ""]
        summary += [_date_sentence(end, each) for end, each in ends.items() if each and end not in quoted_ends]
        if (is_shown or confirmed or not quotations) and (earliest := attestations.describe_earliest(sense.id)):
            summary.append(f"The dictionary's earliest is {earliest}.")
        if antedates:
            summary.append("The first use here is earlier.")
        doubts = {end: " ".join(attestations.doubts(sense.id, end)) for end in confirmed}
        name, definition = _name_and_definition(self._inventory, sense)
        return EntrySense(
            id=sense.id,
            number=number,
            level=self.tree.level(sense.id),
            name=name,
            definition=definition,
            is_shown=is_shown,
            first=ends[FIRST],
            last=ends[LAST],
            earliest_in_dictionary=attestations.earliest_quotation(sense.id),
            span=attestations.span(sense.id),
            by_period=self.by_period.of_branch(sense.id) if has_share else None,
            summary=" ".join(filter(None, summary)),
            quotations=quotations,
            doubts=[f"On the {end} use: {text[0].lower()}{text[1:]}" for end, text in doubts.items() if text],
        )

    def _share_sentence(self, sense: Sense) -> str:
        estimate = self._overall.of_branch(sense.id)
        status = self._overall.status[0]
        total = round(estimate.total[0])
        count = round(estimate.share[0] * total)
        below = ", with the senses below" if self.tree.children(sense.id) else ""
        if status == CHECKED:
            return f"About {count:,} of {plural(total, 'use')}{below}: {share_text(estimate, 0, status)}."
        if not count:
            return "No use has been sorted to it."
        unchecked = ", unchecked" if status == UNCHECKED else ""
        return f"{count:,} of {plural(total, 'use')} ({share_text(estimate, 0, status)}{unchecked}){below}."

    def _quotations(
        self, sense: Sense, confirmed: dict[str, Attestation], stand_in_count: int
    ) -> list[tuple[EntryQuotation, tuple[str, ...]]]:
        """Return a sense's confirmed ends and chosen quotations. If none is chosen, the dictionary's stand in."""
        inventory = self._inventory
        attestations = self._attestations
        uses = self._predictions.uses.starts
        chosen = [use for use in inventory.chosen_quotations if self._labelled_sense(use) == sense.id]
        is_quoted = np.isin(uses, chosen)
        if not is_quoted.any():
            located = [each.use for each in sense.quotations if each.use is not None and self._agrees_with(each)]
            is_located = np.isin(uses, located)
            is_located[self._confirmed_rows] = False
            rows = attestations.in_order(is_located, FIRST)
            is_quoted[rows[np.linspace(0, len(rows) - 1, min(len(rows), stand_in_count), dtype=int)]] = True
        for end, attestation in confirmed.items():
            below = (attestations.of(each.id, end) for each in self.tree.below(sense.id))
            is_quoted[attestation.row] |= attestation not in below
        quotations = [
            (self._quotation(row), tuple(end for end, each in confirmed.items() if each.row == row))
            for row in attestations.in_order(is_quoted, FIRST).tolist()
        ]
        return sorted(quotations, key=lambda each: (FIRST not in each[1], LAST in each[1]))

    def _labelled_sense(self, use: int) -> str | None:
        label = self._inventory.confirmed.get(use)
        return label.sense if label else None

    def _agrees_with(self, quotation: SenseQuotation) -> bool:
        """Whether a dictionary's quotation is located, and no label or choice of the scholar's puts it elsewhere."""
        if quotation.use is None or quotation.is_rejected or quotation.use in self._inventory.chosen_quotations:
            return False
        labelled = self._labelled_sense(quotation.use)
        return labelled is None or (labelled != UNCLEAR and labelled in self.tree.path(quotation.sense))


def _date_sentence(end: str, attestation: Attestation) -> str:
    if attestation.is_confirmed:
        return f"{end.capitalize()} use: {date_label(attestation.years)}, quoted below."
    return f"{end.capitalize()} use not confirmed (perhaps {date_label(attestation.years)})."


def _name_and_definition(inventory: Inventory, sense: Sense) -> tuple[str, str]:
    """Return a sense's name without a number, and its definition: its gloss, after any name that the scholar gave."""
    name = re.sub(rf"^{re.escape(sense.number)}(?:\. |$)", "", sense.name) if sense.number else sense.name
    if sense.is_from_dictionary and inventory.current_senses.has_first_name(sense.id):
        return name, sense.gloss
    return name, ": ".join(dict.fromkeys(filter(None, (name, sense.gloss))))
