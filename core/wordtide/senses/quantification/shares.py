"""The senses' shares in each period and group, and how far they can be trusted."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property, partial

import numpy as np

from wordtide.corpus.partition import CELL_COLUMNS, Partition, describe_selection
from wordtide.senses.classification.encoder_features import EncoderFeatures
from wordtide.senses.classification.predictions import Predictions
from wordtide.senses.inventories.label_history import PERSON, Label
from wordtide.senses.quantification.estimates import MIN_CHECKS, Estimate
from wordtide.senses.quantification.tallies import DocumentTallies
from wordtide.senses.sampling import checks_to_halve, next_checks
from wordtide.table import Table, as_count
from wordtide.wording import join_and, join_few, plural

UNCHECKED = "unchecked"
CHECKED = "checked"
COMPLETE = "all read"
_MAX_STRATA = 8
"""More periods are joined into so many runs for drawing checks, or the first checks would all go to the earliest."""


def cell_statuses(tallies: DocumentTallies, sums: np.ndarray) -> list[str]:
    """Return UNCHECKED, CHECKED or COMPLETE for each cell, from its sums of the tallies."""
    with_guesses = CHECKED if tallies.is_estimated else UNCHECKED
    return [with_guesses if guessed > 0 else COMPLETE for guessed in tallies.guessed(sums).tolist()]


class Shares:
    """The estimated share of each sense in each cell of a partition, with its 95% interval.

    `share`, `low`, `high` and the uncorrected counts are cells × senses. Senses that are set aside are no part of the
    `totals`. A use in a text that is dated by a range of years belongs to every cell in which that may lie, by its
    weight.
    """

    def __init__(self, predictions: Predictions, partition: Partition) -> None:
        self.predictions = predictions
        self.partition = partition
        tallies = DocumentTallies(predictions)
        self.tallies = tallies
        self.senses = tallies.senses
        self.checks = tallies.checks
        sums = (partition.weights @ tallies.by_document).toarray()
        self.uncorrected_counts = tallies.counts(sums)
        self.status = cell_statuses(tallies, sums)

        documents = tallies.documents[tallies.checks]
        in_cell = partition.weights[:, documents].toarray()
        self.checked = np.count_nonzero(in_cell, axis=1)
        """How many checks lie in each cell. Its estimate draws on the others too."""
        group, period = np.divmod(np.arange(partition.size), len(partition.periods))
        in_group = group[:, None] == partition.cell_of[documents] // len(partition.periods)
        years = np.array([each.years or (np.nan, np.nan) for each in partition.periods], float)[period]
        self._estimate = partial(tallies.estimate, sums, in_cell, in_group, years)
        self.share, self.low, self.high, totals = self._estimate()
        self.totals = totals.round(9 if partition.is_spread else 0)

    def of_branch(self, sense: str) -> Estimate:
        """Return, for each cell, the share of a sense with all those below it. The sense is given by its id.

        It is the sum of their shares. Its interval is estimated anew, since errors within the branch do not matter.
        """
        parts = [number for number in self.predictions.classes_in(sense) if number in self.senses]
        share = self.share[:, parts].sum(axis=1).clip(max=1)
        if len(parts) < 2:
            return Estimate(share, self.low[:, parts].sum(axis=1), self.high[:, parts].sum(axis=1), self.totals)
        joined = self._estimate(parts)
        low = np.minimum(joined.low[:, parts[0]], share)
        high = np.maximum(joined.high[:, parts[0]], share)
        return Estimate(share, low, high, self.totals)

    @cached_property
    def is_in_scope(self) -> np.ndarray:
        """Marks the uses that may lie in any cell."""
        return self.in_documents(self.partition.selected_documents)

    def in_documents(self, documents: np.ndarray) -> np.ndarray:
        """Mark the uses in some documents, without those in uncounted reprints."""
        return np.isin(self.tallies.documents, documents) & ~self.predictions.is_reprinted

    def to_check(self, number: int) -> list[int]:
        """Return the rows to check next. First come those whose checks name only a branch that is open now."""
        again = self.tallies.coarse_checks[:number].tolist()
        is_drawn = self.predictions.is_checked | self.predictions.is_checked_coarsely
        return again + next_checks(self._strata(), self.predictions.uses.starts, is_drawn, number - len(again))

    def first_to_check(self, number: int) -> list[int]:
        """Return the rows that would be checked first, if none had been."""
        uses = self.predictions.uses
        return next_checks(self._strata(), uses.starts, np.zeros(len(uses), bool), number)

    def _strata(self) -> list[np.ndarray]:
        """Return the rows from which checks are drawn, by period. One sample serves all groups."""
        cells = self.partition.cell_of[self.tallies.documents]
        rows = np.flatnonzero(self.tallies.is_in_frame & (cells >= 0))
        periods, stratum = np.unique(cells[rows] % len(self.partition.periods), return_inverse=True)
        if len(periods) > _MAX_STRATA:
            stratum = stratum * _MAX_STRATA // len(periods)
        return [rows[stratum == each] for each in np.unique(stratum)]

    def cells_with_status(self, status: str) -> list[int]:
        """Return the cells that have this status and any uses."""
        return [cell for cell, each in enumerate(self.status) if each == status and self.totals[cell]]

    @property
    def checks_to_start(self) -> int:
        """The number of checks that it still takes until the shares have intervals."""
        needed = min(max(MIN_CHECKS - len(self.checks), 0), self._guessed_count)
        return max(needed, len(self.tallies.coarse_checks))

    @property
    def _guessed_count(self) -> int:
        return int(np.sum(self.tallies.is_guessed & self.is_in_scope))

    @property
    def margin_in_words(self) -> str:
        """Half of a checked cell's widest interval, on average, such as “7 percentage points”."""
        margins = [(self.high - self.low)[cell].max() / 2 for cell in self.cells_with_status(CHECKED)]
        return plural(round(100 * np.mean(margins or [0])), "percentage point")

    def verdict(self) -> str:
        """Return a plain sentence or two on how far the shares can be trusted."""
        if coarse_count := len(self.tallies.coarse_checks):
            return (
                f"Unchecked at this depth: {plural(coarse_count, 'check')} named only a branch that is now unfolded. "
                "Fold it again, or check those passages once more."
            )
        if self.cells_with_status(UNCHECKED):
            return (
                "Unchecked: these shares count the program's guesses, which may be far off. "
                f"Check {plural(self.checks_to_start, 'more passage')} to learn how far."
            )
        if not self.totals.any():
            return "No use here has a share."
        if not self.cells_with_status(CHECKED):
            return "Every use is labelled, settled by a query or set aside, so these shares are counts."
        more = checks_to_halve(len(self.checks), len(self.checks) + self._guessed_count)
        return (
            f"Checked: the program had {self.tallies.right_checks:,} of the {len(self.checks):,} right. A share may be "
            f"off by {self.margin_in_words}; about {plural(more, 'more check')} would halve that."
        )

    def summary(self) -> str:
        """Return a sentence on the largest senses, in the first and the last period that have the word."""
        filled = np.flatnonzero(self.totals)
        if not len(filled):
            return ""
        ends = list(dict.fromkeys(filled[[0, -1]].tolist()))
        largest = sorted(self.senses, key=lambda sense: -self.share[ends, sense].max())[:4]
        listed = "; ".join(
            f"{self.predictions.names[sense]}, {' → '.join(f'{self.share[cell, sense]:.0%}' for cell in ends)}"
            for sense in largest
        )
        when = " and ".join(map(self.partition.name, ends))
        status = "unchecked" if any(self.status[cell] == UNCHECKED for cell in ends) else "checked"
        opening = f"Your senses in {when}" if self.partition.is_dated else "Your senses"
        return f"{opening} ({status}): {listed}."

    def methods(self, subject: str) -> str:
        """Return a paragraph for a paper, on how the shares were measured."""
        return " ".join([*self._describe_senses(subject), *self._describe_classification(), *self._describe_checks()])

    def _describe_senses(self, subject: str) -> Iterator[str]:
        senses = self.predictions.senses
        scope = f" ({describe_selection(self.partition.where)})" if self.partition.where else ""
        names = join_few((each.quoted_name for each in senses), 30)
        yield (
            f"The {plural(int(self.is_in_scope.sum()), 'use')} of “{subject}”{scope} were divided into "
            f"{plural(len(senses), 'sense')}: {names}."
        )
        inventory = self.predictions.inventory
        if dictionaries := dict.fromkeys(each.dictionary for each in inventory.senses.values() if each.dictionary):
            yield f"Senses were taken from {join_and([f'“{each}”' for each in dictionaries])}."
        for sense in senses:
            rules = (rule for member in sense.members for rule in member.rules)
            yield from (f"Uses {rule} were counted as {sense.quoted_name}." for rule in rules)
        if aside := [each.quoted_name for each in senses if each.is_set_aside]:
            number = int(np.sum(self.is_in_scope & ~self.tallies.is_counted))
            yield f"The {plural(number, 'use')} of {join_and(aside)} were set aside, and are in no share."
        if any(sense.seeds for sense in inventory.senses.values()):
            yield "The senses began as clusters of similar contexts that the program suggested."

    def _describe_classification(self) -> Iterator[str]:
        predictions = self.predictions
        inventory = predictions.inventory
        labelled = list(inventory.all_labels.keys() - inventory.checks.keys())
        examples = np.flatnonzero(self.is_in_scope & np.isin(predictions.uses.starts, labelled))
        if len(examples):
            makers = self._by_whom(examples, inventory.all_labels)
            yield f"Examples were labelled {makers} ({len(examples):,} in all)."
        if ((predictions.labelled < 0) & ~predictions.is_by_rule)[self.is_in_scope].any():
            corpus = predictions.corpus
            grammar = " their annotated grammar," if corpus.morphology or corpus.dependencies else ""
            yield (
                f"The other uses were sorted by ridge regression on the words around them,{grammar} their form and "
                "their neighbouring words, without regard to their dates."
            )
            if any(map(inventory.tree.is_open, inventory.senses)):
                yield "They were sorted among the main senses first, and then within each."
            quotations = inventory.quotations.values()
            if unlocated := sum(bool(each.words) and not (each.is_located or each.is_rejected) for each in quotations):
                yield f"The sorting also learnt from the words of {plural(unlocated, 'other quotation')}."
            if any(not each.is_rejected for each in quotations):
                yield "Senses with more quotations were taken to be somewhat likelier."
            if predictions.encoder_features:
                yield _describe_encoder(predictions.encoder_features, len(predictions.uses))
        if self.partition.is_spread:
            yield "A text that is dated by a range of years was spread evenly over them."

    def _describe_checks(self) -> Iterator[str]:
        if self.cells_with_status(CHECKED):
            checkers = self._by_whom(self.checks, self.predictions.inventory.checks)
            yield (
                f"Then {plural(len(self.checks), 'use')} in all were drawn, at random within periods, and labelled "
                f"{checkers}, without sight of the program's guess. The sorting had "
                f"{self.tallies.describe_accuracy()}, each judged without its own label. Uses with a label or a "
                "query's sense were counted as they are. The counts of the others were corrected by a confusion matrix "
                "that was estimated from the sample, and partially pooled across periods and groups. The 95% intervals "
                "allow for a sorting that errs otherwise in one of them."
            )
        elif self.cells_with_status(UNCHECKED):
            yield (
                "The sorting was not checked on a random sample, so its accuracy is unknown and the shares "
                "may be biased."
            )

    def _by_whom(self, rows: np.ndarray, labels: Mapping[int, Label]) -> str:
        makers = Counter(labels[use].made_by for use in self.predictions.uses.starts[rows].tolist())
        counts = {"by hand" if maker == PERSON else f"by a {maker}": number for maker, number in makers.most_common()}
        return " and ".join(f"{number:,} {who}" if len(counts) > 1 else who for who, number in counts.items())

    def table(self) -> Table:
        """Return a row for each sense in each cell that has uses."""
        rows = [
            (
                self.predictions.names[sense],
                *place,
                round(self.share[cell, sense] * self.totals[cell], 3 if self.partition.is_spread else None),
                *(float(each[cell, sense]) for each in (self.share, self.low, self.high)),
                self.status[cell],
                as_count(self.totals[cell]),
                int(self.checked[cell]),
                as_count(self.uncorrected_counts[cell, sense]),
            )
            for sense in self.senses
            for cell, place in self.partition.cells()
            if self.totals[cell]
        ]
        columns = "sense", *CELL_COLUMNS, "uses", "share", "low", "high", "status", "total", "checked", "sorted"
        return Table(columns, rows)

    def tree_table(self) -> Table:
        """Return a row for each sense that is shown, with its whole branch, in each cell that has uses.

        `own_share` is the part of the share that belongs to no sense below it in the table.
        """
        tree = self.predictions.inventory.tree
        number_of = {self.predictions.senses[n].id: n for n in self.senses if n < self.predictions.unclear}
        rows = []
        for sense in tree.shown():
            if set(self.predictions.classes_in(sense.id)).isdisjoint(self.senses):
                continue
            share, low, high, totals = self.of_branch(sense.id)
            own_share = self.share[:, number_of[sense.id]] if sense.id in number_of else np.zeros(len(share))
            parent = tree.senses[sense.parent].name if sense.parent else None
            rows += [
                (
                    *(sense.name, parent, tree.level(sense.id), *place),
                    round(share[cell] * totals[cell], 3 if self.partition.is_spread else None),
                    *(float(each[cell]) for each in (share, low, high, own_share)),
                    self.status[cell],
                    as_count(totals[cell]),
                    int(self.checked[cell]),
                )
                for cell, place in self.partition.cells()
                if totals[cell]
            ]
        figures = "uses", "share", "low", "high", "own_share", "status", "total", "checked"
        return Table(("sense", "parent", "level", *CELL_COLUMNS, *figures), rows)


def _describe_encoder(encoded: EncoderFeatures, total: int) -> str:
    choice = encoded.choice
    read = len(encoded.rows)
    part = "For all uses" if read == total else f"For a random {read:,} of the corpus's {total:,} uses"
    how = "took the place of those features" if choice.alone else "were added to those features"
    return f"{part}, contextual vectors from the pretrained model “{choice.name}” {how}."
