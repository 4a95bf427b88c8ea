"""Defining a word's senses and labelling its uses."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.anchors import Anchor, AnchorFinder
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import SavedDefinitions
from wordtide.errors import WordtideError
from wordtide.senses.inventories import steps
from wordtide.senses.inventories.inventory import MAX_SENSES, Inventory
from wordtide.senses.inventories.label_history import DICTIONARY, MAKERS, PERSON, UNCLEAR, UNSORTED
from wordtide.senses.inventories.label_import import SAME, LabelImport, plan_import
from wordtide.senses.inventories.label_tables import labels_table, read_labels
from wordtide.senses.inventories.rules import FOLLOWED_BY, PRECEDED_BY, RELATIONS, Rule
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.inventories.steps import Step
from wordtide.senses.inventories.tree import ROOT
from wordtide.serialisation import PathLike
from wordtide.settings import unknown_name_error
from wordtide.table import Table
from wordtide.wording import plural

_MAX_GLOSS_LETTERS = 5000
MAX_NAME_LETTERS = 120
_TOO_MANY_SENSES = f"A word may have up to {MAX_SENSES} senses."


class SenseLog(Protocol):
    """The permanent log of one word's steps."""

    cache_folder: Path
    """Where encoders' vectors are kept."""

    def steps(self) -> list[Step]:
        """Return the steps that have not been undone, oldest first."""

    def add(self, what: str, new_steps: Sequence[Step]) -> None:
        """Store all of the steps or none, as one edit that can be undone."""

    @property
    def finder(self) -> AnchorFinder:
        """Finds the word's uses by their anchors."""

    def anchors_of(self, uses: Sequence[int]) -> list[Anchor]:
        """Return the anchors of uses, or of labelled passages that are no uses in this corpus."""

    def undo(self) -> str | None:
        """Take back the last edit, and return its description."""

    def redo(self) -> str | None:
        """Take back the last undo, and return the edit's description."""

    def next_undo_and_redo(self) -> list[str]:
        """Return the description of what each would take back; empty if nothing."""


class SenseEditor(ABC):
    """The edits of a word's senses and labels. Each is on the disk when it returns."""

    def __init__(self, corpus: Corpus, word: str, uses: Hits, log: SenseLog, saved: SavedDefinitions | None) -> None:
        self.corpus = corpus
        self.word = word
        self.hits = uses
        self.log = log
        self._cached_inventory: tuple[list[Step], Inventory] = [], Inventory([])
        self._matches: Callable[[Rule], np.ndarray] = cache(lambda rule: rule.matches(corpus, uses, saved))

    @property
    @abstractmethod
    def _suggested_steps(self) -> list[Step]:
        """The steps that define the suggested clusters and set phrases."""

    @property
    def are_suggested(self) -> bool:
        """Whether nothing has been stored yet, so that the senses are the program's suggestions."""
        return not self.log.steps()

    def names(self) -> list[str]:
        """Return the names of the senses among which the uses are divided. A folded branch has that of its head."""
        return [each.name for each in self._inventory().classes]

    def labels_elsewhere(self) -> Table:
        """Return the labelled passages that are no uses of the word here, as they read when labelled."""
        return self._labels_where(lambda uses: self.hits.rows_of(uses) < 0)

    def _labels_where(self, is_wanted: Callable[[np.ndarray], np.ndarray]) -> Table:
        inventory = self._stored_inventory()
        labelled = np.fromiter(inventory.all_labels, np.int64)
        uses = labelled[is_wanted(labelled)].tolist()
        return labels_table(inventory, dict(zip(uses, self.log.anchors_of(uses), strict=True)))

    def keep_suggestions(self) -> None:
        """Store the suggested senses as they are."""
        self._commit("keeping the suggested senses", [])

    def define(
        self, name: str, *, gloss: str = "", parent: str | None = None, teaches: bool | None = None, **queries: str
    ) -> None:
        """Make a sense. A query is given as `followed_by`, `preceded_by`, `near`, `in_sentence` or `part_of`.

        The first sense takes the place of the suggested clusters. The suggested phrases stay.
        """
        for relation in queries:
            if relation not in RELATIONS:
                raise unknown_name_error("kind of query", relation, RELATIONS)
        rules = [
            Rule(relation, query, relation not in (FOLLOWED_BY, PRECEDED_BY) if teaches is None else teaches)
            for relation, query in queries.items()
        ]
        self.save_sense(None, name, gloss, rules, parent=parent)

    def save_sense(
        self,
        sense: str | None,
        name: str,
        gloss: str,
        rules: Sequence[Rule],
        uses: Sequence[int] = (),
        parent: str | None = None,
    ) -> None:
        """Make a sense, or change the one called `sense`. The `uses` get it as a person's label.

        `parent` names the sense above it. It is empty for the top level, and None leaves the sense where it is.
        """
        is_first = self.are_suggested and not sense and not uses and not parent
        surviving = self._surviving_phrases(name, rules) if is_first else []
        inventory = Inventory(surviving) if is_first else self._inventory()
        existing = self._sense(inventory, sense) if sense else None
        if len(gloss) > _MAX_GLOSS_LETTERS:
            raise WordtideError(f"A gloss may have up to {_MAX_GLOSS_LETTERS:,} letters.")
        for rule in rules:
            if not self._matches(rule).any() and not (existing and rule in existing.rules):
                raise WordtideError(f"No use of “{self.word}” is {rule}.")
        name = valid_name(inventory, name, existing)
        old_parent = existing.parent if existing else ROOT
        parent_id = old_parent if parent is None else self._parent_id(inventory, parent, existing)
        if existing:
            step = _change_step(existing, name=name, gloss=gloss.strip(), rules=list(rules), parent=parent_id)
        else:
            step = steps.define(steps.new_id(), name, gloss.strip(), rules, parent=parent_id)
        new_steps = [*surviving, step]
        if parent_id not in (ROOT, old_parent):
            new_steps.append(steps.fold(opened=inventory.tree.path(parent_id)))
        replaced = self._replaced_phrases(inventory, rules)
        new_steps += [steps.remove(each.id) for each in replaced if each is not existing and each.id != parent_id]
        if uses:
            new_steps.append(steps.label(step["sense"], self._valid_ids(uses), PERSON))
        self._commit(f"{'changing' if existing else 'adding'} “{name}”", new_steps, keep_suggestions=not is_first)

    def _parent_id(self, inventory: Inventory, parent: str, child: Sense | None) -> str:
        parent_id = self._sense(inventory, parent).id if parent else ROOT
        if child and child.id in inventory.tree.path(parent_id):
            raise WordtideError(f"“{child.name}” cannot be put below itself, or below a sense that is part of it.")
        return parent_id

    def _surviving_phrases(self, name: str, rules: Sequence[Rule]) -> list[Step]:
        """Return the steps of the suggested phrases that a first sense does not replace."""
        suggested = self._inventory()
        replaced = [*self._replaced_phrases(suggested, rules), suggested.named(name)]
        phrases = [each for each in suggested.senses.values() if each.rules and each not in replaced]
        return [steps.define(each.id, each.name, rules=each.rules) for each in phrases]

    def _replaced_phrases(self, inventory: Inventory, rules: Sequence[Rule]) -> list[Sense]:
        """Return the suggested phrases that nobody has worked on, and most of whose uses the rules match."""
        if not rules:
            return []
        is_matched = np.any([self._matches(rule) for rule in rules], axis=0)
        labelled = {each.sense for each in inventory.all_labels.values()}
        untouched = (
            each
            for each in inventory.senses.values()
            if each.rules and each.id not in labelled and inventory.current_senses.is_as_suggested(each.id)
        )
        matches = ((each, self._matches(each.rules[0])) for each in untouched)
        return [each for each, in_phrase in matches if 2 * is_matched[in_phrase].sum() > in_phrase.sum()]

    def count(self, rule: Rule) -> int:
        """Return the number of uses that a rule matches."""
        return int(self._matches(rule).sum())

    def rename(self, sense: str, name: str) -> None:
        """Give a sense another name."""
        existing = self._sense(self._inventory(), sense)
        self.save_sense(sense, name, existing.gloss, existing.rules)

    def label(self, labels: Mapping[int, str | None], *, made_by: str = "script") -> None:
        """Give uses a sense by its name, or “unclear”. A new name makes a new sense, and None takes a label back."""
        self.store_labels({use: (name, made_by) for use, name in labels.items()})

    def check(self, answers: Mapping[int, str], *, made_by: str = "script") -> None:
        """Store the answers for the uses that `to_check` gave. They serve all periods and groups."""
        self.store_labels({use: (name, made_by) for use, name in answers.items()}, checked=True)

    def plan_import(self, path: PathLike, *, made_by: str = "script") -> LabelImport:
        """Read a table of labels, and return what it would change."""
        if made_by not in MAKERS:
            raise unknown_name_error("maker of labels", made_by, MAKERS)
        stored = self._stored_inventory()
        rows, notes = read_labels(Path(path), self.corpus, self.hits, self.log.finder, self.word, stored)
        keeps_suggestions = self._keeps_suggestions(each.sense for each in rows.values())
        inventory = self._inventory() if keeps_suggestions else stored
        return plan_import(Path(path).name, rows, notes, inventory, made_by)

    def preview_labels(self, path: PathLike, *, made_by: str = "script") -> Table:
        """Return what `import_labels` would do to each use whose label is not the table's. Nothing is stored."""
        return self.changes_table(self.plan_import(path, made_by=made_by))

    def changes_table(self, plan: LabelImport) -> Table:
        """Return a plan's changes and refusals, and then its new labels, each with its passage."""
        changes = sorted((each for each in plan.changes if each.outcome != SAME), key=lambda each: not each.old_sense)
        anchors = self.log.anchors_of([each.use for each in changes])
        rows = []
        for change, anchor in zip(changes, anchors, strict=True):
            passage = anchor.before.strip(), anchor.word, anchor.after.strip(), anchor.document
            rows.append((change.use, change.old_sense, change.sense, change.outcome, *passage))
        return Table(("use", "now", "sense", "outcome", "before", "word", "after", "document"), rows)

    def import_labels(self, path: PathLike, *, made_by: str = "script", replace: bool = False) -> list[str]:
        """Store the labels of a table with the columns `use,sense` or `document,sense`, and say what was taken.

        Without `replace`, no row reverts newer work, and no label of a document covers that of a single use.
        """
        return self.apply_import(self.plan_import(path, made_by=made_by), replace)

    def apply_import(self, plan: LabelImport, replace: bool = False) -> list[str]:
        """Store a plan's labels, and return sentences on what was taken."""
        accepted = plan.accepted(replace)
        labels = {each.use: (each.sense, each.made_by) for each in accepted}
        for_documents = {each.use for each in accepted if each.is_for_document}
        self.store_labels(labels, what=f"importing “{plan.file_name}”", for_documents=for_documents)
        return plan.summary(replace, is_done=True)

    def store_labels(
        self,
        labels: Mapping[int, tuple[str | None, str]],
        checked: bool = False,
        what: str = "",
        for_documents: Container[int] = (),
    ) -> None:
        """Store, for each use, a sense's name and the label's maker. `what` describes the edit, for Undo."""
        self._valid_ids(labels)
        grouped: dict[tuple[str | None, str, bool], list[int]] = defaultdict(list)
        for use, (name, made_by) in labels.items():
            if made_by not in MAKERS:
                raise unknown_name_error("maker of labels", made_by, MAKERS)
            grouped[name, made_by, use in for_documents].append(int(use))
        names = list(dict.fromkeys(name for name, _, _ in grouped if name is not None))
        keep_suggestions = self._keeps_suggestions(names)
        inventory = self._inventory() if keep_suggestions else self._stored_inventory()
        ids, new_steps = _ids_for_names(names, inventory)
        for (name, made_by, for_document), uses in grouped.items():
            if name is None:
                new_steps += [steps.label(None, uses, made_by), *_rejections(inventory, uses)]
            else:
                for_branch = inventory.means_branch(ids[name])
                new_steps.append(steps.label(ids[name], uses, made_by, checked, for_document, for_branch))
        if labels:
            what = what or f"{'checking' if checked else 'labelling'} {plural(len(labels), 'passage')}"
            self._commit(what, new_steps, keep_suggestions)

    def _keeps_suggestions(self, names: Iterable[str]) -> bool:
        """Return whether these would be the word's first labels, and name a suggested sense or only “unclear”."""
        named = set(names)
        return self.are_suggested and (named <= {UNCLEAR} or any(map(self._inventory().named, named)))

    def merge(self, senses: Sequence[str]) -> None:
        """Merge senses into the first, which keeps its name."""
        inventory = self._inventory()
        named = (self._sense(inventory, name) for name in senses)
        distinct = list({each.id: each for each in named}.values())
        if len(distinct) < 2:
            raise WordtideError("It takes two senses or more to merge.")
        first, *others = distinct
        if above := [each for each in others if each.id in inventory.tree.path(first.id)]:
            raise WordtideError(f"“{first.name}” is part of “{above[0].name}”, so name that one first.")
        self._commit(f"merging into “{first.name}”", [steps.merge(each.id, first.id) for each in others])

    def remove(self, sense: str) -> None:
        """Remove a sense and those below it, with their labels."""
        branch = self._branch(sense)
        self._commit(f"removing “{branch.name}”", [steps.remove(each.id) for each in branch.members])

    def set_aside(self, sense: str, aside: bool = True) -> None:
        """Leave a branch's uses out of the checks and the shares, or with False take them in again."""
        branch = self._branch(sense)
        what = f"setting “{branch.name}” aside" if aside else f"counting “{branch.name}” again"
        self._commit(what, [steps.change(each.id, is_set_aside=aside) for each in branch.members])

    def _branch(self, name: str) -> Sense:
        inventory = self._inventory()
        return inventory.tree.branch(self._sense(inventory, name).id)

    def undo(self) -> str | None:
        """Take back the last edit, and return its description. The log keeps it."""
        return self.log.undo()

    def redo(self) -> str | None:
        """Take back the last undo, and return the edit's description."""
        return self.log.redo()

    def _current_steps(self) -> list[Step]:
        """Return the stored steps or, if there are none, those of the suggestions."""
        return self.log.steps() or self._suggested_steps

    def _inventory(self) -> Inventory:
        current = self._current_steps()
        cached_steps, inventory = self._cached_inventory
        if cached_steps != current:
            inventory = Inventory(current)
            self._cached_inventory = list(current), inventory
        return inventory

    def _stored_inventory(self) -> Inventory:
        return Inventory([]) if self.are_suggested else self._inventory()

    def _commit(self, what: str, new_steps: Sequence[Step], keep_suggestions: bool = True) -> None:
        """Store an edit. With `keep_suggestions`, a first one also stores the suggestions that it builds on."""
        stores_suggestions = keep_suggestions and self.are_suggested
        built_on = self._suggested_steps if stores_suggestions else self._stored_inventory().implied_steps()
        self.log.add(what, [*built_on, *new_steps])

    def _valid_ids(self, uses: Iterable[int]) -> list[int]:
        ids = np.array(list(uses), np.int64)
        foreign = ids[self.hits.rows_of(ids) < 0]
        if len(foreign):
            raise WordtideError(f"{foreign[0]} is not a use of “{self.word}”.")
        return ids.tolist()

    @staticmethod
    def _sense(inventory: Inventory, name: str) -> Sense:
        if sense := inventory.named(name) or inventory.numbered(name):
            return sense
        raise unknown_name_error("sense", name, (each.name for each in inventory.senses.values()))


def _rejections(inventory: Inventory, uses: Iterable[int]) -> list[Step]:
    """Return the step, if any is needed, that takes back the dictionary's labels where no other label covers them."""
    labelled = (use for use in uses if use in inventory.all_labels and inventory.all_labels[use].made_by == DICTIONARY)
    quotations = [each.id for use in labelled for each in inventory.quotations_by_use[use]]
    return [steps.reject(quotations)] if quotations else []


def _change_step(sense: Sense, **typed: object) -> Step:
    return steps.change(sense.id, **{field: value for field, value in typed.items() if value != getattr(sense, field)})


def _ids_for_names(names: Sequence[str], inventory: Inventory) -> tuple[dict[str, str], list[Step]]:
    """Return the id of the sense of each name, and the steps that make those that are new."""
    ids: dict[str, str] = {}
    definitions: dict[str, Step] = {}
    for name in names:
        if name.strip().casefold() == UNCLEAR:
            ids[name] = UNCLEAR
        elif existing := inventory.named(name) or inventory.numbered(name):
            ids[name] = existing.id
        else:
            tidied = valid_name(inventory, name, None)
            ids[name] = definitions.setdefault(tidied.casefold(), steps.define(steps.new_id(), tidied))["sense"]
    if definitions and len(inventory.classes) + len(definitions) > MAX_SENSES:
        raise WordtideError(_TOO_MANY_SENSES)
    return ids, list(definitions.values())


def valid_name(inventory: Inventory, typed: str, existing: Sense | None) -> str:
    """Return the name with its spaces tidied, if the `existing` sense, or else a new one, may have it."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= MAX_NAME_LETTERS:
        raise WordtideError(f"A sense needs a name, of up to {MAX_NAME_LETTERS} letters. The gloss may be longer.")
    if name.casefold() in (UNCLEAR, UNSORTED) or inventory.named(name) not in (None, existing):
        raise WordtideError(f"“{name}” is taken. Choose another name, or merge the two senses.")
    if existing is None and len(inventory.classes) >= MAX_SENSES:
        raise WordtideError(_TOO_MANY_SENSES)
    return name
