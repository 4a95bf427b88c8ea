"""The senses' shares in each period and group, and how far they can be trusted."""

from __future__ import annotations

from collections import Counter

import numpy as np

from wordtide.corpus.partition import CELL_COLUMNS, Partition, in_words
from wordtide.errors import counted, some_of
from wordtide.table import Table, as_count
from wordtide.uses.senses import estimates
from wordtide.uses.senses.encoded import Encoded
from wordtide.uses.senses.estimates import FEWEST_CHECKS, Estimate
from wordtide.uses.senses.inventory import PERSON
from wordtide.uses.senses.sorting import Sorting

UNCHECKED, CHECKED, COMPLETE = "unchecked", "checked", "all read"


class Shares:
    """`share`, `low`, `high` and `sorted` are cells × senses.

    A use in a text that is dated by a range of years belongs to every cell in which that may lie, by its weight.
    """

    def __init__(self, sorting: Sorting, partition: Partition) -> None:
        self.sorting, self.partition = sorting, partition
        order = estimates.random_order(sorting.uses.starts)
        order = order[~sorting.corpus.uncounted.holds(sorting.uses.starts[order])]
        documents = sorting.corpus.document_of(sorting.uses.starts[order])
        by_cell = partition.weights[:, documents]
        by_cell.sort_indices()
        self._members = np.split(order[by_cell.indices], by_cell.indptr[1:-1])
        """Each cell's rows of the sorting, in the random order."""
        self._weights = np.split(by_cell.data, by_cell.indptr[1:-1])
        self.totals = np.array([weights.sum() for weights in self._weights])
        self.checked = np.array([estimates.sample_size(sorting.is_checked[rows]) for rows in self._members])
        self.status = [self._status(cell) for cell in range(partition.size)]
        self.sorted = np.array([self._tally(sorting.sense, cell) for cell in range(partition.size)])
        self.share, self.low, self.high = np.stack([self._estimate(cell) for cell in range(partition.size)], axis=1)
        present = self.sorted.sum(axis=0)
        self.senses = [number for number in range(len(sorting.names)) if number < sorting.unclear or present[number]]

    def in_cell(self, cell: int | None) -> np.ndarray:
        """Marks the uses that may lie in a cell or, with None, in any."""
        is_inside = np.zeros(len(self.sorting.uses), bool)
        is_inside[np.concatenate(self._members) if cell is None else self._members[cell]] = True
        return is_inside

    def _tally(self, sense_of_use: np.ndarray, cell: int) -> np.ndarray:
        """How many of a cell's uses have each sense."""
        senses = sense_of_use[self._members[cell]]
        return np.bincount(senses[senses >= 0], self._weights[cell][senses >= 0], len(self.sorting.names))

    def _status(self, cell: int) -> str:
        if self.totals[cell] and (self.sorting.settled[self._members[cell]] >= 0).all():
            return COMPLETE
        return CHECKED if self.checked[cell] >= FEWEST_CHECKS else UNCHECKED

    def _estimate(self, cell: int) -> Estimate:
        sorting, rows = self.sorting, self._members[cell]
        nothing = np.zeros(len(sorting.names))
        if not len(rows):
            return Estimate(nothing, nothing, nothing)
        if self.status[cell] == CHECKED:
            answers = sorting.settled[rows[: self.checked[cell]]]
            found = estimates.estimate(sorting.guess[rows], answers, len(nothing), self._weights[cell])
            return estimates.within_labels(found, self._tally(sorting.settled, cell), self.totals[cell])
        # Without a check, all that is sure is what the labels leave open.
        found = Estimate(self.sorted[cell] / self.totals[cell], nothing, nothing + 1)
        return estimates.within_labels(found, self._tally(sorting.labelled, cell), self.totals[cell])

    def to_check(self, number: int) -> list[int]:
        """The rows to check next."""
        unfinished = [
            rows for rows, status in zip(self._members, self.status, strict=True) if len(rows) and status != COMPLETE
        ]
        return estimates.next_checks(unfinished, self.sorting.is_checked, number)

    def head_of_the_order(self, number: int) -> list[int]:
        """The rows that would be checked first, if none had been."""
        return estimates.next_checks(
            [rows for rows in self._members if len(rows)], np.zeros(len(self.sorting.uses), bool), number
        )

    @property
    def sample(self) -> np.ndarray:
        """The rows whose checks count in some cell."""
        return np.unique(np.concatenate([rows[:size] for rows, size in zip(self._members, self.checked, strict=True)]))

    @property
    def right(self) -> int:
        """How many of the sample the sorting has right, each judged without its own answer."""
        return int(np.sum(self.sorting.guess[self.sample] == self.sorting.settled[self.sample]))

    def cells_that_are(self, status: str) -> list[int]:
        return [cell for cell, own in enumerate(self.status) if own == status and self.totals[cell]]

    @property
    def checks_to_start(self) -> int:
        """How many more it takes until every cell has an interval."""
        heads = (self._members[cell][:FEWEST_CHECKS] for cell in self.cells_that_are(UNCHECKED))
        return len({row for head in heads for row in head[~self.sorting.is_checked[head]].tolist()})

    @property
    def checks_to_halve(self) -> int:
        """About how many more would halve the intervals. One check may serve several cells."""
        wanted = set()
        for cell in self.cells_that_are(CHECKED):
            rows, done = self._members[cell], self.checked[cell]
            wanted.update(rows[done : done + estimates.checks_to_halve(done, len(rows))].tolist())
        return len(wanted)

    @property
    def margin(self) -> float:
        """Half of a checked cell's widest interval, on average."""
        return float(np.mean([(self.high - self.low)[cell].max() / 2 for cell in self.cells_that_are(CHECKED)] or [0]))

    def accuracy(self) -> str:
        if not (size := len(self.sample)):
            return ""
        low, high = estimates.wilson(self.right / size, size)
        return f"{self.right:,} of the {size:,} right ({self.right / size:.0%}; 95% interval {low:.0%} to {high:.0%})"

    def verdict(self) -> str:
        """For the page."""
        unchecked, checked = self.cells_that_are(UNCHECKED), self.cells_that_are(CHECKED)
        if not unchecked and not checked:
            return "Every use has been labelled, so these shares are counts and not estimates."
        more = f"{counted(self.checks_to_start, 'more check')}"
        if not checked:
            return (
                f"Unchecked: these shares count the program's guesses, which may be far off. {more} would give "
                "each bar an interval."
            )
        parts = [f"Checked: the sorting had {self.accuracy()}."]
        if unchecked:
            return f"{parts[0]} {counted(len(unchecked), 'bar')} still unchecked: that takes {more}."
        return (
            f"{parts[0]} The intervals reach ±{100 * self.margin:.0f} points; about "
            f"{counted(self.checks_to_halve, 'more check')} would halve that."
        )

    def in_brief(self) -> str:
        """The senses in the first and the last period that have the word."""
        filled = np.flatnonzero(self.totals)
        if not len(filled):
            return ""
        ends = list(dict.fromkeys(filled[[0, -1]].tolist()))
        largest = sorted(self.senses, key=lambda sense: -self.share[ends, sense].max())[:4]
        listed = "; ".join(
            f"{self.sorting.names[sense]}, {' → '.join(f'{self.share[cell, sense]:.0%}' for cell in ends)}"
            for sense in largest
        )
        when = " and ".join(map(self.partition.name, ends))
        status = "unchecked" if any(self.status[cell] == UNCHECKED for cell in ends) else "checked"
        return f"Your senses{f' in {when}' if self.partition.is_dated else ''} ({status}): {listed}."

    def methods(self, subject: str) -> str:
        """For a paper."""
        sorting, partition = self.sorting, self.partition
        inside, labels = self.in_cell(None), sorting.inventory.supplied | sorting.inventory.settled

        def by_whom(rows: np.ndarray) -> str:
            makers = Counter(labels[use].made_by for use in sorting.uses.starts[rows].tolist())
            named = (
                ("by hand" if maker == PERSON else f"by a {maker}", number) for maker, number in makers.most_common()
            )
            return " and ".join(f"{number:,} {who}" if len(makers) > 1 else who for who, number in named)

        chosen = f" ({in_words(partition.where)})" if partition.where else ""
        names = some_of((f"“{name.strip('“”')}”" for name in sorting.names[: sorting.unclear]), 30)
        parts = [
            f"The {counted(int(inside.sum()), 'use')} of “{subject}”{chosen} were divided into "
            f"{counted(sorting.unclear, 'sense')}: {names}."
        ]
        parts += [
            f"Uses {rule} were counted as “{sense.name.strip('“”')}”."
            for sense in sorting.senses
            for rule in sense.rules
        ]
        if any(sense.seeds for sense in sorting.senses):
            parts.append("The senses began as groups of like contexts that the program suggested.")
        if len(examples := np.flatnonzero(inside & (sorting.labelled >= 0) & ~sorting.is_checked)):
            parts.append(f"Examples were labelled {by_whom(examples)} ({len(examples):,} in all).")
        if (sorting.labelled[inside] < 0).any():
            parts.append(
                "The other uses were sorted by ridge regression on the words around them, their form and their "
                "neighbouring words, without regard to their dates."
            )
            parts += [_encoder_in_prose(sorting.encoded, len(sorting.uses))] if sorting.encoded else []
        if partition.is_spread:
            parts.append("A text that is dated by a range of years was spread evenly over them.")
        unchecked, cells = self.cells_that_are(UNCHECKED), "period and group" if partition.by else "period"
        if self.cells_that_are(CHECKED):
            parts.append(
                f"Then {counted(len(self.sample), 'use')} in all were drawn, at random within each {cells}, "
                "and labelled "
                f"{by_whom(self.sample)}, without sight of the program's guess. The sorting had "
                f"{self.accuracy()}, each "
                "judged without its own label. The shares were estimated from this sample, stratified by the program's "
                "guess, with 95% Wilson intervals corrected for the finite number of uses."
            )
            if unchecked:
                parts.append(f"The shares for {some_of(map(partition.name, unchecked), 10)} were not checked.")
        elif unchecked:
            parts.append(
                "The sorting was not checked on a random sample, so its accuracy is unknown and the shares "
                "may be biased."
            )
        return " ".join(parts)

    def table(self) -> Table:
        rows = [
            (
                self.sorting.names[sense],
                *place,
                round(self.share[cell, sense] * self.totals[cell], 3 if self.partition.is_spread else None),
                *(float(each[cell, sense]) for each in (self.share, self.low, self.high)),
                self.status[cell],
                as_count(self.totals[cell]),
                int(self.checked[cell]),
                as_count(self.sorted[cell, sense]),
            )
            for sense in self.senses
            for cell, place in self.partition.cells()
            if self.totals[cell]
        ]
        return Table(
            ("sense", *CELL_COLUMNS, "uses", "share", "low", "high", "status", "total", "checked", "sorted"), rows
        )


def _encoder_in_prose(encoded: Encoded, total: int) -> str:
    choice, read = encoded.choice, len(encoded.rows)
    part = "For all uses" if read == total else f"For a random {read:,} of the corpus's {total:,} uses"
    how = "took the place of those clues" if choice.alone else "were added to those clues"
    return f"{part}, contextual vectors from the pretrained model “{choice.name}” {how}."
