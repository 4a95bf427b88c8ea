"""A word's senses and labels as they stand, worked out from all the steps that have been taken."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from wordtide.errors import WordtideError
from wordtide.senses.inventories.attestation_history import AttestationHistories
from wordtide.senses.inventories.concurrent_writes import Moment, Origin
from wordtide.senses.inventories.label_history import DICTIONARY, UNCLEAR, CurrentLabels, Label, LabelHistories
from wordtide.senses.inventories.quotations import QuotationHistories, SenseQuotation
from wordtide.senses.inventories.sense_history import KEPT, REMOVED, CurrentSenses, Sense, SenseHistories
from wordtide.senses.inventories.steps import EncoderChoice, Step, merge
from wordtide.senses.inventories.tree import ROOT, SenseTree, mend_parents

MAX_SENSES = 60
"""The most senses among which a word's uses are divided at once. Folded branches may hold more."""
_MAX_FULL_WEIGHT_LABELS = 50


class Inventory:
    """The senses, labels, checks and chosen encoder that some steps lead to. Labels are by the ids of uses."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.encoder: EncoderChoice | None = None
        self._steps = list(steps)
        self._senses = SenseHistories()
        self._labels = LabelHistories()
        self._quotations = QuotationHistories()
        self.attestation_histories = AttestationHistories()
        self._folded: set[str] = set()
        for number, step in enumerate(self._steps):
            at = Moment(2 * number, step.get("origin", Origin()))  # odd numbers are for what a step implies
            self._apply(step, at)
        self.current_senses = CurrentSenses(self._senses)
        mend_parents(self.current_senses.senses, self.current_senses.current_id, self.current_senses.parents)
        self.tree = SenseTree(self.current_senses.senses, self._folded)
        self.senses = self.tree.senses
        """All senses by their ids, in the tree's order, also those in folded branches."""
        self.quotations = self._quotations.current(self._existing_id)
        for quotation in self.quotations.values():
            self.senses[quotation.sense].quotations.append(quotation)
        self.labels = CurrentLabels(self._labels, self._existing_id)
        self.checks = self.labels.checks
        """The blind answer for each use that came up at random. A later label does not change it."""
        self.confirmed = self.labels.confirmed
        """What a person last said, or else anyone in a blind check."""
        self.automatic = self._labels_from_quotations() | self.labels.automatic
        """What a script or a model said, or else the dictionary. It never covers a confirmed label."""
        self.all_labels = self.automatic | self.confirmed
        """The label that prevails for each use."""
        self.attested = self.attestation_histories.confirmed(self._existing_id)
        """The uses that were confirmed, by a sense's id and an end. `Attestations` says which still hold."""
        self.attributions = self.attestation_histories.attributions()
        labelled = self.attestation_histories.chosen & self.confirmed.keys()
        self.chosen_quotations = {use for use in labelled if self.confirmed[use].sense != UNCLEAR}
        """The uses that the entry quotes, each under the sense of its label."""

    def _existing_id(self, sense: str) -> str | None:
        sense = self.current_senses.current_id(sense)
        return sense if sense in self.senses else None

    @cached_property
    def quotations_by_use(self) -> dict[int, list[SenseQuotation]]:
        """The quotations that were located in each use, without the rejected ones."""
        by_use = defaultdict(list)
        for quotation in self.quotations.values():
            if quotation.use is not None and not quotation.is_rejected:
                by_use[quotation.use].append(quotation)
        return dict(by_use)

    def _labels_from_quotations(self) -> dict[int, Label]:
        """Return the dictionary's labels. A use that is quoted under several senses gets their common branch."""
        labels = {}
        for use, quotations in self.quotations_by_use.items():
            senses = {each.sense for each in quotations}
            if (branch := self.tree.common_ancestor(senses)) != ROOT:
                labels[use] = Label(branch, DICTIONARY, weight=1.0, is_for_branch=len(senses) > 1)
        return labels

    @cached_property
    def classes(self) -> list[Sense]:
        """The senses among which the uses are divided, in the tree's order. A folded one stands for its branch.

        The head of an open branch is among them only if it has examples of its own, and so is no mere heading.
        """
        classes = []
        for sense in self.tree.shown():
            if not self.tree.is_open(sense.id):
                classes.append(self.tree.branch(sense.id))
            elif self._has_own_examples(sense):
                classes.append(sense)
        return classes

    def _has_own_examples(self, sense: Sense) -> bool:
        return bool(sense.rules or sense.seeds or sense.is_quoted or sense.id in self._directly_labelled)

    @cached_property
    def _directly_labelled(self) -> set[str]:
        layers = self.automatic, self.confirmed, self.checks
        return {each.sense for labels in layers for each in labels.values() if not each.is_for_branch}

    def means_branch(self, sense: str) -> bool:
        """Return whether a label with this sense, given now, would leave open which part of its branch is meant."""
        if sense not in self.senses or not self.tree.children(sense):
            return False
        return self.tree.is_folded(sense) or not self._has_own_examples(self.senses[sense])

    def implied_steps(self) -> list[Step]:
        """Return the merges of senses that different copies made under one name. The next edit stores them."""
        return [merge(sense, into) for sense, into in self.current_senses.namesakes]

    def named(self, name: str) -> Sense | None:
        """Return the sense that has this name now, in any letter case."""
        key = " ".join(name.split()).casefold()
        return next((each for each in self.senses.values() if each.name.casefold() == key), None)

    def numbered(self, number: str) -> Sense | None:
        """Return the sense that a dictionary numbers so, if there is just one."""
        senses = [each for each in self.senses.values() if each.number and each.number == number.strip()]
        return senses[0] if len(senses) == 1 else None

    def once_named(self, name: str) -> Sense | None:
        """Return the sense of that name, also if it has been renamed or merged since."""
        earlier = filter(None, map(self._existing_id, reversed(self.current_senses.once_named(name))))
        return self.named(name) or self.senses.get(next(earlier, ""))

    def name_of(self, label: Label) -> str:
        """Return the name of a label's sense."""
        return UNCLEAR if label.sense == UNCLEAR else self.senses[label.sense].name

    def was_labelled(self, use: int, name: str) -> bool:
        """Return whether the use has had a sense that has had this name, now or earlier."""
        senses = [UNCLEAR] if name.strip().casefold() == UNCLEAR else self.current_senses.once_named(name)
        return any(use in self._ever_labelled[sense] for sense in senses)

    @cached_property
    def _ever_labelled(self) -> dict[str, set[int]]:
        """For each sense, the uses that it was given to, and those that merges brought it."""
        uses_of_sense = defaultdict(set)
        for step in self._steps:
            sense = step["sense"] if step["do"] == "label" else None
            while sense:
                uses_of_sense[sense].update(step["uses"])
                sense = self.current_senses.merged.get(sense)
        return uses_of_sense

    def _apply(self, step: Step, at: Moment) -> None:
        sense: Any = step.get("sense")
        match step["do"]:
            case "define":
                fields = {key: value for key, value in step.items() if key not in ("do", "sense", "origin")}
                self._senses.define(at, sense, fields)
            case "seed":
                self._senses.seed(at, sense, list(step["uses"]))
            case "label" if sense is None:
                self._labels.take_back(at, step["uses"], step["made_by"])
            case "label" if step.get("checked"):
                self._senses.note_use(at, sense)
                label = Label(sense, step["made_by"], weight=1.0, is_for_branch=step.get("for_branch", False))
                self._labels.check(at, step["uses"], label)
            case "label":
                self._senses.note_use(at, sense)
                weight = min((_MAX_FULL_WEIGHT_LABELS / max(len(step["uses"]), 1)) ** 0.5, 1)
                flags = step.get("for_document", False), step.get("for_branch", False)
                self._labels.label(at, step["uses"], Label(sense, step["made_by"], weight, *flags))
            case "fold":
                self._folded.difference_update(step["opened"])
                self._folded.update(step["folded"])
            case "quote":
                self._quotations.quote(step)
            case "reject":
                self._quotations.reject(step)
            case "attest" | "attribute" | "choose":
                self.attestation_histories.apply(step, at)
            case "merge":
                self._senses.set_fate(at, sense, step["into"])
            case "remove":
                self._senses.set_fate(at, sense, REMOVED)
            case "keep":
                self._senses.set_fate(at, sense, KEPT)
            case "recheck":
                self._labels.drop_checks(lambda label: self._senses.merged_so_far(label.sense) == sense)
            case "sort_by":
                self.encoder = EncoderChoice(**step["encoder"]) if step["encoder"] else None
            case kind:
                raise WordtideError(f"The project has a change to senses, “{kind}”, that this version cannot read.")
