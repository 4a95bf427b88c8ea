"""The sense of every use of a word: labelled, given by a rule, or predicted by the classifier."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.concordance import Concordance
from wordtide.corpus.search.hits import Hits
from wordtide.senses.classification.encoder_features import EncoderFeatures
from wordtide.senses.classification.features import Features
from wordtide.senses.classification.siblings import NO_SENSE, KnownSenses, SiblingClassification, TrainingData
from wordtide.senses.classification.text_examples import TextExamples
from wordtide.senses.inventories.inventory import Inventory
from wordtide.senses.inventories.label_history import PROGRAM, UNCLEAR, UNSORTED, Label
from wordtide.senses.inventories.rules import Rule
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.inventories.tree import ROOT
from wordtide.table import Row, Table

_COLUMNS = ("sense", "confidence", "set_by", "how", "guess")
_QUOTATION_COLUMNS = ("dictionary_wording", "dictionary_reference")


class _Meaning(NamedTuple):
    """What a label or a rule can say: a sense's id or UNCLEAR, and whether any sense below it may be meant."""

    sense: str
    is_for_branch: bool = False


class _Division(NamedTuple):
    """How the uses would be divided among the senses in a branch, if all were in it. See `Predictions`."""

    predicted: np.ndarray
    guess: np.ndarray
    sense: np.ndarray
    confidence: np.ndarray


class Predictions:
    """The sense of every use of a word, for one state of its inventory.

    Arrays have an entry for each use, whose index is its row. It is a sense's number, or −1 for none. The inventory's
    classes are numbered in their order, and after them come `unclear` and `unsorted`.

    Uses are classified from the top of the tree down, with a classifier for each open branch. So opening a branch
    divides its uses, and moves none into it or out of it.
    """

    def __init__(
        self,
        corpus: Corpus,
        uses: Hits,
        features: Features,
        inventory: Inventory,
        matches: Callable[[Rule], np.ndarray],
        encoded: EncoderFeatures | None = None,
    ) -> None:
        self.corpus = corpus
        self.uses = uses
        self.inventory = inventory
        self.features = features
        self.encoder_features = encoded
        self.texts = TextExamples(corpus, uses, features, inventory.senses.values())
        self.is_reprinted = corpus.uncounted.holds(uses.starts)
        """Marks the uses in reprints, which are not counted."""
        self.senses = inventory.classes
        self.names = [*(each.name for each in self.senses), UNCLEAR, UNSORTED]
        self.unclear = len(self.senses)
        self.unsorted = len(self.senses) + 1
        self._number_of = {member.id: number for number, each in enumerate(self.senses) for member in each.members}

        self._meanings = [_Meaning(sense, flag) for flag in (False, True) for sense in (*inventory.senses, UNCLEAR)]
        automatic, automatic_weights = self._by_row(inventory.automatic)
        confirmed, confirmed_weights = self._by_row(inventory.confirmed)
        answer, check_weights = self._by_row(inventory.checks)
        self._known = KnownSenses(automatic, confirmed, answer, *self._apply_rules(matches))
        weights = np.select([answer >= 0, confirmed >= 0], [check_weights, confirmed_weights], automatic_weights)
        self._data = TrainingData(uses, features, encoded, self.texts, weights)

        known = self._known.renumbered(np.array([self._class_of(each) for each in self._meanings]))
        self.confirmed = known.confirmed
        """The label of a person, or of anyone in a check. One that names only an open branch is left out."""
        self.answer = known.answer
        """The blind answer for each checked use, which a later label does not change."""
        self.is_checked = self.answer >= 0
        self.is_checked_coarsely = (answer >= 0) & ~self.is_checked
        """Marks the uses whose check names an open branch, and so does not say which of its senses they have."""
        self._by_rule = known.by_rule
        is_coarse = (confirmed >= 0) & (self.confirmed < 0)
        self.is_by_rule = (self._by_rule >= 0) & (automatic < 0) & ~is_coarse
        """Marks the uses whose guess comes from a rule."""

        self._classifications: dict[str, SiblingClassification] = {}
        self.trained_senses: list[int] = []
        """The senses that have examples or a gloss."""
        division = self._divide(ROOT)
        self.example_rows = np.unique(np.concatenate([each.example_rows for each in self._classifications.values()]))
        """The uses that the classifier has learnt from, and all that are checked."""
        self.predicted = division.predicted
        """The classifier's sense for each use, leaving out that use's own label."""
        self.sense = division.sense
        refining = np.where(is_coarse & (known.automatic != self.sense), NO_SENSE, known.automatic)
        self.labelled = np.where(self.confirmed >= 0, self.confirmed, refining)
        """The confirmed label or else an automatic one, unless that lies outside the branch that a person gave."""
        self.guess = np.where(is_coarse & ~self.is_checked, division.sense, division.guess)
        """The sense that each use would have without its `confirmed` label."""
        self.confidence = division.confidence
        self.counts = np.bincount(self.sense, minlength=len(self.names))

    def _by_row(self, labels: Mapping[int, Label]) -> tuple[np.ndarray, np.ndarray]:
        """Return the number of the meaning of each use's label, and its weight."""
        numbers = {meaning: number for number, meaning in enumerate(self._meanings)}
        meanings = [numbers[_Meaning(each.sense, each.is_for_branch)] for each in labels.values()]
        rows = self.uses.rows_of(np.fromiter(labels, np.int64))
        is_here = rows >= 0
        senses = np.full(len(self.uses), NO_SENSE)
        senses[rows[is_here]] = np.array(meanings)[is_here]
        weights = np.zeros(len(self.uses), np.float32)
        weights[rows[is_here]] = np.array([each.weight for each in labels.values()])[is_here]
        return senses, weights

    def _apply_rules(self, matches: Callable[[Rule], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Return the number of each use's meaning by any rule, and by the rules that teach.

        A rule that does not teach (a set phrase) prevails, and of two such the earlier sense's. A use that teaching
        rules give to several senses gets none.
        """
        phrase = np.full(len(self.uses), NO_SENSE)
        teaching = np.full(len(self.uses), NO_SENSE)
        sense_counts = np.zeros(len(self.uses), np.int64)
        for number, sense in reversed(list(enumerate(self.inventory.senses.values()))):
            for rule in sense.rules:
                if rule.teaches:
                    sense_counts += matches(rule) & (teaching != number)
                    teaching[matches(rule)] = number
                else:
                    phrase[matches(rule)] = number
        teaching[(sense_counts > 1) | (phrase >= 0)] = NO_SENSE
        return np.maximum(phrase, teaching), teaching

    def _class_of(self, meaning: _Meaning) -> int:
        """Return the number of the sense that a label gives its use, or NO_SENSE if it leaves that open."""
        if meaning.sense == UNCLEAR:
            return self.unclear
        tree = self.inventory.tree
        if meaning.is_for_branch and tree.is_open(tree.shown_for(meaning.sense).id):
            return NO_SENSE
        return self._number_of.get(meaning.sense, NO_SENSE)

    def _divide(self, parent: str) -> _Division:
        """Classify all uses among the senses directly below one, and then within those of them that are open."""
        tree = self.inventory.tree
        siblings = [tree.branch(each.id) for each in tree.children(parent)]
        if parent in self._number_of:
            siblings.insert(0, tree.senses[parent])
        known = self._known_among(siblings, parent)
        classification = SiblingClassification(siblings, known, self._data)
        self._classifications[parent] = classification
        guess = classification.guess
        if parent != ROOT:  # a use that has come into the branch stays there
            guess = np.where(guess == len(siblings), classification.predicted, guess)
        has_label = (known.confirmed >= 0) & ((known.confirmed < len(siblings)) | (parent == ROOT))
        chosen = classification.predicted, guess, np.where(has_label, known.confirmed, guess)

        numbers = np.array(
            [*(self._number_of.get(each.id, NO_SENSE) for each in siblings), self.unclear, self.unsorted]
        )
        division = _Division(numbers[chosen[0]], numbers[chosen[1]], numbers[chosen[2]], classification.confidence)
        for place, sibling in enumerate(siblings):
            if sibling.id != parent and tree.is_open(sibling.id):
                inner = self._divide(sibling.id)
                for choice, outer_senses, inner_senses in zip(chosen, division, inner, strict=False):
                    outer_senses[choice == place] = inner_senses[choice == place]
                division.confidence[chosen[2] == place] *= inner.confidence[chosen[2] == place]
            elif place in classification.trained_senses:
                self.trained_senses.append(self._number_of[sibling.id])
        return division

    def _known_among(self, siblings: Sequence[Sense], parent: str) -> KnownSenses:
        """Return what labels and rules say about the choice among some siblings, in the numbers of that choice."""
        places = {member.id: place for place, each in enumerate(siblings) for member in each.members}
        elsewhere = len(siblings)
        above = self.inventory.tree.path(parent)
        numbers = [
            NO_SENSE if each.is_for_branch and each.sense in above else places.get(each.sense, elsewhere)
            for each in self._meanings
        ]
        known = self._known.renumbered(np.array(numbers))
        if parent != ROOT:  # a check that lies outside the branch does not test the choice within it
            known.answer[known.answer == elsewhere] = NO_SENSE
        return known

    def classes_in(self, sense: str) -> list[int]:
        """Return the numbers of the senses in a branch, by its head's id. There are none inside a folded branch."""
        ids = {each.id for each in self.inventory.tree.branch(sense).members}
        return [number for number, each in enumerate(self.senses) if each.id in ids]

    def is_in_branch(self, sense: str) -> np.ndarray:
        """Mark the uses that have a sense or one below it. It is given by its id, and lies in no folded branch."""
        return np.isin(self.sense, self.classes_in(sense))

    def plausibility(self, sense: str) -> np.ndarray:
        """Return how nearly each use was classified into a branch, from 0 to 1. Its head is as for `is_in_branch`.

        It is the product, down the tree, of the branch's probability relative to that of its likeliest sibling.
        """
        path = self.inventory.tree.path(sense)
        choices = zip([ROOT, *path], path, strict=False)
        return np.prod([self._classifications[parent].relative_probability(each) for parent, each in choices], axis=0)

    @property
    def untrained_names(self) -> list[str]:
        """The names of the senses that the classifier cannot predict yet, for want of examples.

        A dictionary's entry has many such, so those are named only if some uses are left without a sense.
        """
        untrained = (each for n, each in enumerate(self.senses) if n not in self.trained_senses and not each.is_closed)
        is_stuck = self.counts[self.unsorted] or len(self.trained_senses) < 2
        return [each.name for each in untrained if is_stuck or not each.is_from_dictionary]

    @cached_property
    def labels_elsewhere(self) -> dict[int, Label]:
        """The labels of passages that are no uses of the word now: in a joined phrase, or in a text that is gone."""
        labels = self.inventory.all_labels
        rows = self.uses.rows_of(np.fromiter(labels, np.int64))
        return {use: label for (use, label), row in zip(labels.items(), rows.tolist(), strict=True) if row < 0}

    def to_ask(self, number: int, skipped: Sequence[int] = ()) -> list[int]:
        """Return the rows whose labels would teach the classifier most; random ones while a sense lacks examples."""
        is_candidate = (self.labelled < 0) & (self._by_rule < 0) & ~self.is_reprinted
        rows = np.setdiff1d(np.flatnonzero(is_candidate), skipped)
        by_branch = []
        for parent, classification in self._classifications.items():
            is_inside = self.is_in_branch(parent)[rows] if parent else np.ones(len(rows), bool)
            by_branch.append(classification.most_informative(rows[is_inside], number))
        if self.untrained_names or not any(by_branch):
            return np.random.default_rng(len(rows)).permutation(rows)[:number].tolist()
        first = len(rows) % len(by_branch)  # the branches take turns as the labels come in
        in_turn = chain(*zip_longest(*by_branch[first:], *by_branch[:first]))
        return [row for row in dict.fromkeys(in_turn) if row is not None][:number]

    def cells(self, row: int) -> Row:
        """Return a use's cells in the columns sense, confidence, set_by, how and guess."""
        labels = self.inventory.confirmed if self.confirmed[row] >= 0 else self.inventory.automatic
        label = labels[int(self.uses.starts[row])] if self.labelled[row] >= 0 else None
        if self.is_checked[row]:
            how = "checked"
        elif label:
            how = "labelled"
        else:
            how = "rule" if self.is_by_rule[row] else "sorted"
        confidence = None if np.isnan(self.confidence[row]) else round(float(self.confidence[row]), 3)
        set_by = label.made_by if label else PROGRAM
        names = [*self.names[: self.unsorted], None]
        return names[self.sense[row]], confidence, set_by, how, names[self.guess[row]]

    def table(self, documents: Sequence[int] | None = None, rows: np.ndarray | None = None) -> Table:
        """Return the uses with their passages and senses; if given, only those in some documents or rows."""
        concordance = Concordance(self.corpus, self.uses, documents)
        if not self.inventory.quotations:
            return concordance.full_table(_COLUMNS, self.cells, rows)
        return concordance.full_table((*_COLUMNS, *_QUOTATION_COLUMNS), self._cells_with_quotation, rows)

    def _cells_with_quotation(self, row: int) -> Row:
        quotations = self.inventory.quotations_by_use.get(int(self.uses.starts[row]), [])
        wording = "; ".join(each.wording for each in quotations if each.wording)
        reference = "; ".join(each.reference for each in quotations if each.reference)
        return *self.cells(row), wording or None, reference or None
