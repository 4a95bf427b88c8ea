"""The first and last use of each sense: the program's guess, the uses that could be it, and what is confirmed.

Uses are listed by the middle of their dates. But one is earlier than another only if its range of years has ended
before the other's begins: equal dates are ties, and dates that overlap cannot be ordered.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.corpus.dates.years import YearRange
from wordtide.corpus.search.concordance import quote
from wordtide.corpus.search.passage import date_label
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.attestation_history import ENDS, FIRST
from wordtide.senses.inventories.label_history import PERSON, UNCLEAR
from wordtide.senses.inventories.quotations import SenseQuotation
from wordtide.table import Table
from wordtide.wording import join_and, plural

MIN_PLAUSIBILITY = 0.2
"""A use could have a sense if that is at least this likely, relative to the sense that it was classified as."""
_UNLABELLED = -1
_MAX_NAMES = 3
_COLUMNS = ("sense", "end", "confirmed", "year", "date", "use", "quotation", "citation", "antedates", "doubts")
_CANDIDATE_COLUMNS = ("use", "year", "date", "sense", "antedates", "quotation", "citation")


class Attestation(NamedTuple):
    """A sense's first or last use."""

    row: int
    years: YearRange
    is_confirmed: bool

    @property
    def date(self) -> str:
        """Its date, with a question mark unless it is confirmed."""
        return date_label(self.years) + ("" if self.is_confirmed else " ?")


class Attestations:
    """The dates of a word's uses, and the first and last of each branch. Senses are given by their ids."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        self._inventory = inventory = predictions.inventory
        self._tree = inventory.tree
        corpus = predictions.corpus
        self._documents = corpus.document_of(predictions.uses.starts)
        numbers, places = np.unique(self._documents, return_inverse=True)
        dates = [corpus.documents[number].years or (0, 0) for number in numbers.tolist()]
        self._years = np.array(dates, np.int64).reshape(-1, 2)[places]
        self._years[predictions.is_reprinted] = 0
        self._sources = self._documents.copy()
        for use, row in self._rows_by_use(list(inventory.attributions)).items():
            self._years[row] = inventory.attributions[use].years or (0, 0)
            self._sources[row] = -1 - row
        self.is_dated = self._years[:, 0] != 0
        """Marks the uses that can be a first or last: those with a date, in no reprint, and not set aside."""

        self._is_in_dictionary = np.isin(predictions.uses.starts, list(inventory.quotations_by_use))
        self._numbers = {sense: number for number, sense in enumerate([*inventory.senses, UNCLEAR])}
        self._label = np.full(len(predictions.uses), _UNLABELLED)
        self._is_for_branch = np.zeros(len(predictions.uses), bool)
        for use, row in self._rows_by_use(list(inventory.confirmed)).items():
            if (label := inventory.confirmed[use]).made_by == PERSON:
                self._label[row] = self._numbers[label.sense]
                self._is_for_branch[row] = label.is_for_branch

    def _rows_by_use(self, uses: list[int]) -> dict[int, int]:
        """Return the rows of those ids that are uses of the word in this corpus."""
        rows = self.predictions.uses.rows_of(np.array(uses, np.int64)).tolist()
        return {use: row for use, row in zip(uses, rows, strict=True) if row >= 0}

    def years(self, row: int) -> YearRange | None:
        """Return a use's date: that of its text, or of the author whom that quotes."""
        return YearRange(*self._years[row].tolist()) if self.is_dated[row] else None

    @cached_property
    def _orders(self) -> dict[str, np.ndarray]:
        middles = self._years.sum(axis=1)
        earliest_first = np.lexsort((self._years[:, 0], middles, ~self.is_dated))
        latest_first = np.lexsort((-self._years[:, 1], -middles, ~self.is_dated))
        return dict(zip(ENDS, (earliest_first, latest_first), strict=True))

    def in_order(self, is_wanted: np.ndarray, end: str) -> np.ndarray:
        """Return the marked rows, the earliest first or the latest. Those without a date come last."""
        return self._orders[end][is_wanted[self._orders[end]]]

    def _is_beyond(self, years: YearRange, end: str) -> np.ndarray:
        """Mark the uses that are certainly earlier than a date or, at the last end, later."""
        return self.is_dated & (self._years[:, 1] < years.first if end == FIRST else self._years[:, 0] > years.last)

    def is_labelled(self, sense: str) -> np.ndarray:
        """Mark the uses to which a person has given a sense, or one below it."""
        return np.isin(self._label, [self._numbers[each.id] for each in self._tree.branch(sense).members])

    def has_sense(self, sense: str) -> np.ndarray:
        """Mark the uses that are labelled or classified into a branch."""
        return self.predictions.is_in_branch(sense) | self.is_labelled(sense)

    def _is_plausible(self, sense: str) -> np.ndarray:
        is_shown = self._tree.shown_for(sense).id == sense
        is_close = is_shown and self.predictions.plausibility(sense) >= MIN_PLAUSIBILITY
        return self.has_sense(sense) | (is_close & ~self._is_in_dictionary)

    def _is_unread(self, sense: str) -> np.ndarray:
        """Mark the uses of which no person has said whether they have a sense."""
        above = [self._numbers[each] for each in self._tree.path(sense)[:-1]]
        return (self._label == _UNLABELLED) | (self._is_for_branch & np.isin(self._label, above))

    def could_have(self, sense: str) -> np.ndarray:
        """Mark the dated uses that have a sense, or that the classifier nearly gave it.

        A use is ruled out if a person or a dictionary has given it another sense.
        """
        return self.is_dated & (self.is_labelled(sense) | (self._is_unread(sense) & self._is_plausible(sense)))

    def of(self, sense: str, end: str) -> Attestation | None:
        """Return a branch's confirmed first or last use, or else the program's guess, if it has a dated use."""
        confirmed = self._confirmed_row(sense, end)
        rows = self.in_order(self.has_sense(sense) & self.is_dated, end) if confirmed is None else [confirmed]
        if not len(rows):
            return None
        return Attestation(int(rows[0]), YearRange(*self._years[rows[0]].tolist()), confirmed is not None)

    def dates(self, sense: str) -> list[str]:
        """Return the dates of a branch's first and last use, as `Attestation.date` gives them, or empty texts."""
        return [each.date if (each := self.of(sense, end)) else "" for end in ENDS]

    def span(self, sense: str) -> YearRange | None:
        """Return the span of years of the uses that are labelled or classified into a branch."""
        years = self._years[self.has_sense(sense) & self.is_dated]
        return YearRange(int(years.min()), int(years.max())) if len(years) else None

    def _confirmed_row(self, sense: str, end: str) -> int | None:
        """Return the row of a branch's first or last use, if a person vouches for it and has not withdrawn that."""
        if self._inventory.attested.get((sense, end)) == []:
            return None
        row = self._marked_row(sense, end)
        return self._labelled_end(sense, end) if row is None else row

    def _labelled_end(self, sense: str, end: str) -> int | None:
        """Return a use that a person has labelled, among the earliest or the latest that are classified so."""
        rows = self.in_order(self.has_sense(sense) & self.is_dated, end)
        if not len(rows) or self._tree.shown_for(sense).id != sense:  # nothing is classified within a folded branch
            return None
        middles = self._years[rows].sum(axis=1) // 2
        labelled = rows[(middles == middles[0]) & self.is_labelled(sense)[rows]]
        return int(labelled[0]) if len(labelled) else None

    def _marked_row(self, sense: str, end: str) -> int | None:
        """Return the row that a confirmation still holds for.

        It lapses if the use loses its label or its date, or if a person gives the sense to a use beyond it that is not
        confirmed for a sense below.
        """
        is_labelled = self.is_labelled(sense) & self.is_dated
        is_confirmed = self._is_marked([sense], end) & is_labelled
        is_confirmed[self._rows_of_all_parts(sense, end)] = True
        if not is_confirmed.any():
            return None
        row = int(self.in_order(is_confirmed, end)[0])
        beyond = self.in_order(is_labelled & self._is_beyond(YearRange(*self._years[row]), end), end)
        if not len(beyond):
            return row
        below = [each.id for each in self._tree.below(sense)]
        return int(beyond[0]) if self._is_marked(below, end)[beyond[0]] else None

    def _is_marked(self, senses: list[str], end: str) -> np.ndarray:
        uses = [use for sense in senses for use in self._inventory.attested.get((sense, end), ())]
        is_marked = np.zeros(len(self._label), bool)
        is_marked[list(self._rows_by_use(uses).values())] = True
        return is_marked

    def _rows_of_all_parts(self, sense: str, end: str) -> list[int]:
        """Return the confirmed rows of the senses directly below a mere heading, if each of them has one."""
        own = self._inventory.senses[sense]
        if own.is_quoted or own.rules or own.seeds:
            return []
        rows = [self._confirmed_row(child.id, end) for child in self._tree.children(sense)]
        return [] if None in rows else [row for row in rows if row is not None]

    def doubts(self, sense: str, end: str) -> Iterator[str]:
        """Yield sentences on what ties with a confirmed use, and on the uses that may yet take its place."""
        attestation = self.of(sense, end)
        if not attestation or not attestation.is_confirmed:
            return
        years = attestation.years
        adjective, comparative = ("early", "earlier") if end == FIRST else ("late", "later")
        is_beyond = self._is_beyond(years, end)
        overlaps = self.is_dated & (self._years[:, 0] <= years.last) & (self._years[:, 1] >= years.first)
        overlaps &= self._sources != self._sources[attestation.row]
        is_equal = (self._years == years).all(axis=1)
        is_rival = overlaps & self.is_labelled(sense)
        if ties := self._source_names(is_rival & is_equal, end):
            yield f"It ties with {ties}."
        if close := self._source_names(is_rival & ~is_equal, end):
            yield f"The dates overlap, so {close} may be as {adjective}."
        is_plausible = self._is_plausible(sense)
        is_open = is_plausible & self._is_unread(sense)
        unread = []
        if count := int(np.sum(is_open & is_beyond)):
            unread.append(plural(count, f"{comparative} use"))
        if count := int(np.sum(is_open & overlaps)):
            unread.append(f"{plural(count, 'use')} of the same or an overlapping date")
        if unread:
            yield f"{join_and(unread)}, not yet read, could also have this sense."
        if unclear := int(np.sum(is_plausible & is_beyond & (self._label == self._numbers[UNCLEAR]))):
            yield f"The sense of {plural(unclear, f'{comparative} use')} is unclear."

    def _source_names(self, is_wanted: np.ndarray, end: str) -> str:
        names = []
        for row in self.in_order(is_wanted, end).tolist():
            quoted = self._inventory.attributions.get(int(self.predictions.uses.starts[row]))
            names.append((quoted and quoted.author) or self.predictions.corpus.documents[self._documents[row]].label)
        distinct = list(dict.fromkeys(names))
        more = len(distinct) - _MAX_NAMES
        return "; ".join(distinct[:_MAX_NAMES]) + (f"; and {more:,} more" if more > 0 else "")

    def quotation_years(self, quotation: SenseQuotation) -> YearRange | None:
        """Return the date of a dictionary's quotation. A located one follows its use, so that both compare alike."""
        row = self._rows_by_use([quotation.use]).get(quotation.use) if quotation.use is not None else None
        is_fragment = " ap. " in quotation.reference and quotation.use not in self._inventory.attributions
        return (None if row is None or is_fragment else self.years(row)) or quotation.years

    def _quotations(self, sense: str) -> list[SenseQuotation]:
        members = self._tree.branch(sense).members
        return [each for member in members for each in member.quotations if not each.is_rejected]

    def earliest_quotation(self, sense: str) -> SenseQuotation | None:
        """Return the dictionary's quotation in a branch whose date begins first, with that date as its `years`."""
        quotations = (each._replace(years=self.quotation_years(each)) for each in self._quotations(sense))
        return min((each for each in quotations if each.years), key=lambda each: each.years or (), default=None)

    def describe_earliest(self, sense: str) -> str:
        """Return the earliest quotation's reference and date, and how many have no date; or else nothing."""
        earliest = self.earliest_quotation(sense)
        if earliest is None:
            return ""
        undated = sum(self.quotation_years(each) is None for each in self._quotations(sense))
        proviso = f"; {plural(undated, 'other')} could not be dated" if undated else ""
        return f"{earliest.reference or earliest.wording} ({date_label(earliest.years)}{proviso})"

    def antedates(self, sense: str) -> np.ndarray:
        """Mark the uses that are certainly earlier than every dated quotation of the dictionary in a branch."""
        earliest = self.earliest_quotation(sense)
        return self._is_beyond(earliest.years, FIRST) if earliest and earliest.years else np.zeros_like(self.is_dated)

    def table(self) -> Table:
        """Return the first and the last use of each sense that is shown."""
        rows = []
        for sense in self._tree.shown():
            for end in ENDS:
                if attestation := self.of(sense.id, end):
                    use, year, date, text, citation = self._cells(attestation.row)
                    antedates = bool(self.antedates(sense.id)[attestation.row])
                    doubts = " ".join(self.doubts(sense.id, end))
                    is_confirmed = attestation.is_confirmed
                    rows.append((sense.name, end, is_confirmed, year, date, use, text, citation, antedates, doubts))
        return Table(_COLUMNS, rows)

    def candidates_table(self, sense: str, end: str, count: int) -> Table:
        """Return the earliest or the latest uses that could have a sense, each with the sense that it has now."""
        antedates = self.antedates(sense)
        rows = []
        for row in self.in_order(self.could_have(sense), end)[:count].tolist():
            use, year, date, text, citation = self._cells(row)
            rows.append((use, year, date, self.predictions.cells(row)[0], bool(antedates[row]), text, citation))
        return Table(_CANDIDATE_COLUMNS, rows)

    def _cells(self, row: int) -> tuple[int, int, str, str, str]:
        uses = self.predictions.uses
        years = YearRange(*self._years[row].tolist())
        quoted = quote(self.predictions.corpus, int(uses.starts[row]), int(uses.lengths[row]))
        return int(uses.starts[row]), years.midpoint, date_label(years), quoted.text, quoted.citation
