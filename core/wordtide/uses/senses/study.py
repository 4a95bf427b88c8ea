"""The senses of one word in one corpus: all that can be done with them."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Protocol

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.partition import BROAD, Where, partition, select
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import Saved
from wordtide.errors import WordtideError, counted
from wordtide.files import PathLike
from wordtide.progress import Progress
from wordtide.settings import unknown
from wordtide.table import Table
from wordtide.uses.contextual.cache import VectorCache
from wordtide.uses.contextual.checkpoint import Checkpoint
from wordtide.uses.contextual.reading import read
from wordtide.uses.contextual.shelf import find_encoder
from wordtide.uses.senses import inventory as steps
from wordtide.uses.senses.clues import read_clues
from wordtide.uses.senses.contest import Contest, described, hold_contest
from wordtide.uses.senses.encoded import Encoded, Encodings
from wordtide.uses.senses.encoding import choice_named, plan_reading
from wordtide.uses.senses.groups import MOST_GROUPS, company, find_groups, groups_from_pairs, set_phrases
from wordtide.uses.senses.inventory import MAKERS, PERSON, UNCLEAR, Inventory, Sense, Step
from wordtide.uses.senses.label_tables import read_labels
from wordtide.uses.senses.rules import FOLLOWED_BY, PRECEDED_BY, RELATIONS, Rule
from wordtide.uses.senses.shares import Shares
from wordtide.uses.senses.sorting import UNSORTED, Sorting
from wordtide.uses.space import shared_space

MOST_USES, MOST_SENSES = 500_000, 60
_LONGEST_NAME, _LONGEST_GLOSS, _FEWEST_TO_SPLIT = 120, 5000, 4


class Record(Protocol):
    """Where the steps are kept for good."""

    text: str
    """Names the stored text in which the uses' ids are places."""
    cache_folder: Path
    """Where encoders' vectors are kept."""

    def steps(self) -> list[Step]:
        """Those that stand, oldest first."""

    def add(self, what: str, taken: Sequence[Step], periods: str | None = None) -> None:
        """All or none, as one act that can be undone. A check says within which periods it was drawn."""

    def periods_checked(self) -> str | None:
        """Those of the last check. Under other periods, only a part of the checks may count."""

    def undo(self) -> str | None: ...

    def redo(self) -> str | None: ...

    def next_undo_and_redo(self) -> list[str]:
        """What each would take back; empty if nothing."""


class Senses:
    """Until any are defined, they are the program's suggestions. Every change is on the disk when it returns."""

    def __init__(
        self,
        corpus: Corpus,
        word: str,
        uses: Hits,
        record: Record,
        saved: Saved | None = None,
        own_periods: Callable[[], str | None] = lambda: BROAD,
    ) -> None:
        """`own_periods` gives the corpus's periods as they are at the moment."""
        self._own_periods = own_periods
        if len(uses) > MOST_USES:
            raise WordtideError(
                f"“{word}” has {len(uses):,} uses, and senses can be sorted for up to {MOST_USES:,}. Ask for a phrase "
                "or a narrower query."
            )
        self.corpus, self.word, self.hits, self.record = corpus, word, uses, record
        self._clues = read_clues(corpus, uses, shared_space(corpus))
        self._matches: Callable[[Rule], np.ndarray] = cache(
            partial(Rule.matches, corpus=corpus, uses=uses, saved=saved)
        )
        self.encodings = Encodings(corpus, uses, record.cache_folder)
        self._last: tuple[object, Sorting] | None = None
        self._lock = threading.RLock()

    @property
    def are_suggested(self) -> bool:
        return not self.record.steps()

    @property
    def usual_periods(self) -> str | None:
        """Those by which its uses were last checked, or else the corpus's own."""
        return self.record.periods_checked() or self._own_periods()

    def sorting(self) -> Sorting:
        with self._lock:
            standing = self.record.steps() or self._suggested
            grounds = standing, self.encodings.stamp()  # a worker may have read more meanwhile
            if self._last is None or self._last[0] != grounds:
                choice = Inventory(standing).encoder
                self._last = grounds, self._sorted_by(standing, self.encodings.encoded(choice) if choice else None)
            return self._last[1]

    def _sorted_by(self, taken: Sequence[Step], encoded: Encoded | None = None) -> Sorting:
        return Sorting(self.corpus, self.hits, self._clues, Inventory(taken), self._matches, encoded)

    @cached_property
    def _suggested(self) -> list[Step]:
        return self._suggest(None)

    def _suggest(self, number: int | None) -> list[Step]:
        phrases = [] if number else set_phrases(self.corpus, self.hits, self._clues, self.word)
        free = ~self.corpus.uncounted.holds(self.hits.starts)
        for phrase in phrases:
            free &= ~self._matches(phrase.rule)
        groups = find_groups(self._clues, np.flatnonzero(free), number) if free.any() else []
        names = self._name_groups(groups, [], "other uses" if phrases else "all uses")
        taken: list[Step] = []
        for place, (name, rows) in enumerate(zip(names, groups, strict=True)):
            taken += [
                steps.define(sense := f"group {place} of {self.word}", name),
                steps.seed(sense, self.hits.starts[rows]),
            ]
        return taken + [steps.define(f"phrase {each.name}", each.name, rules=[each.rule]) for each in phrases]

    def _name_groups(self, groups: Sequence[np.ndarray], taken: list[str], alone: str = "") -> list[str]:
        """By the words that set each apart from the others."""
        if len(groups) == 1 and alone:
            return [alone]
        names: list[str] = []
        rows = np.concatenate(groups) if groups else np.empty(0, np.int64)
        for own in groups:
            words = company(self.corpus, self.hits[rows], self._clues.nearby[rows], np.isin(rows, own), 3)
            name, number = ", ".join(words)[:_LONGEST_NAME], len(names) + len(taken)
            while not name or name.casefold() in map(str.casefold, [*names, *taken, UNCLEAR]):
                name = f"group {(number := number + 1)}"
            names.append(name)
        return names

    def grouped(self, number: int) -> Sorting:
        """So many groups, whatever senses there are. Nothing is stored."""
        if not 2 <= number <= MOST_GROUPS:
            raise WordtideError(f"The number of groups must be from 2 to {MOST_GROUPS}.")
        return self._sorted_by(self._suggest(number))

    def names(self) -> list[str]:
        return [each.name for each in self._inventory().senses.values()]

    def uses(self, *, where: Where | None = None) -> Table:
        """Every use with its sense, who set it, its citation and its document's metadata."""
        return self.sorting().table(select(self.corpus, where))

    def shares(self, *, by: str | None = None, periods: str | None = None, where: Where | None = None) -> Table:
        return self._shares(by, periods, where).table()

    def methods(self, *, by: str | None = None, periods: str | None = None, where: Where | None = None) -> str:
        """A paragraph for a paper, with the number checked and the accuracy."""
        return self._shares(by, periods, where).methods(self.word)

    def to_ask(self, number: int = 1) -> list[int]:
        """The uses whose answers would teach the sorting most."""
        return list(self.hits.starts[self.sorting().to_ask(number)].tolist())

    def to_check(
        self, number: int = 1, *, by: str | None = None, periods: str | None = None, where: Where | None = None
    ) -> list[int]:
        """The next uses of the random sample. Give their senses to `check`, without looking at the guesses."""
        return list(self.hits.starts[self._shares(by, periods, where).to_check(number)].tolist())

    def _shares(self, by: str | None, periods: str | None, where: Where | None) -> Shares:
        return Shares(self.sorting(), partition(self.corpus, periods or self.usual_periods, by, where))

    def keep_suggestions(self) -> None:
        self._act("keeping the suggested groups", [])

    def define(self, name: str, *, gloss: str = "", teaches: bool | None = None, **queries: str) -> None:
        """A new sense. A query is given as `followed_by`, `preceded_by`, `near`, `in_sentence` or `part_of`.

        The first sense takes the place of the suggestions.
        """
        if strange := [relation for relation in queries if relation not in RELATIONS]:
            raise unknown("kind of query", strange[0], RELATIONS)
        rules = [
            Rule(relation, query, relation not in (FOLLOWED_BY, PRECEDED_BY) if teaches is None else teaches)
            for relation, query in queries.items()
        ]
        self.describe(None, name, gloss, rules)

    def describe(
        self, sense: str | None, name: str, gloss: str, rules: Sequence[Rule], uses: Sequence[int] = ()
    ) -> None:
        """Make a sense, or change the one of that name. A person's `uses` are moved to it."""
        inventory = self._inventory() if sense or uses else Inventory(self.record.steps())
        own = self._sense(inventory, sense) if sense else None
        if len(gloss) > _LONGEST_GLOSS:
            raise WordtideError(f"A gloss may have up to {_LONGEST_GLOSS:,} letters.")
        for rule in rules:
            if not self._matches(rule).any() and not (own and rule in own.rules):
                raise WordtideError(f"No use of “{self.word}” is {rule}.")
        name, identifier = _free_name(inventory, name, own), own.id if own else steps.new_id()
        taken = [steps.define(identifier, name, gloss.strip(), rules)]
        taken += [steps.label(identifier, self._own(uses), PERSON)] if uses else []
        self._act(f"{'changing' if own else 'adding'} “{name}”", taken, keep=bool(sense or uses))

    def count(self, rule: Rule) -> int:
        return int(self._matches(rule).sum())

    def rename(self, sense: str, name: str) -> None:
        own = self._sense(self._inventory(), sense)
        self.describe(sense, name, own.gloss, own.rules)

    def label(self, labels: Mapping[int, str | None], *, made_by: str = "script") -> None:
        """Give uses a sense by its name, or “unclear”. A new name makes a new sense, and None takes a label back."""
        self.give({use: (name, made_by) for use, name in labels.items()})

    def check(self, answers: Mapping[int, str], *, made_by: str = "script", periods: str | None = None) -> None:
        """As `label`, for the uses that `to_check` gave. Their `periods` become the usual ones for this word."""
        self.give({use: (name, made_by) for use, name in answers.items()}, checked=True, periods=periods)

    def import_labels(self, path: PathLike, *, made_by: str = "script") -> list[str]:
        """From a table with the columns `use,sense` or `document,sense`. Returns notes on what was taken."""
        found, notes = read_labels(Path(path), self.corpus, self.hits, self.word)
        inventory = Inventory(self.record.steps())
        standing = inventory.supplied | inventory.settled

        def maker(use: int, name: str, stated: str | None) -> str:
            """A row whose sense was changed in an export is no longer the work of whoever it names."""
            label = standing.get(use)
            is_changed = (
                label and label.made_by == stated and _name(inventory, label.sense).casefold() != name.casefold()
            )
            return made_by if not stated or (is_changed and made_by == PERSON) else stated

        labels = {use: (each.sense, maker(use, each.sense, each.made_by)) for use, each in found.items()}
        covered = sum(
            who != PERSON
            and use in inventory.settled
            and _name(inventory, inventory.settled[use].sense).casefold() != name.casefold()
            for use, (name, who) in labels.items()
        )
        self.give(labels, what=f"importing “{Path(path).name}”")
        kept = (
            [f"{counted(covered, 'use')} had another label from a person or a check, which stays."] if covered else []
        )
        return [f"Took {counted(len(labels), 'label')} from “{Path(path).name}”.", *notes, *kept]

    def give(
        self,
        labels: Mapping[int, tuple[str | None, str]],
        checked: bool = False,
        what: str = "",
        periods: str | None = None,
    ) -> None:
        """For each use, a sense's name and who says so. If they name any suggested group, those are kept."""
        self._own(labels)
        inventory, names = Inventory(self.record.steps()), {name for name, _ in labels.values() if name}
        keep = not inventory.senses and not self.record.steps()
        keep = keep and (names <= {UNCLEAR} or any(map(Inventory(self._suggested).named, names)))
        inventory, taken = self._inventory() if keep else inventory, []
        grouped: dict[tuple[str | None, str], list[int]] = defaultdict(list)
        for use, (name, who) in labels.items():
            if who not in MAKERS:
                raise unknown("maker of labels", who, MAKERS)
            grouped[name, who].append(int(use))
        for (name, who), uses in grouped.items():
            sense = None if name is None else UNCLEAR if name.strip().casefold() == UNCLEAR else ""
            if name is not None and not sense:
                if (own := inventory.named(name)) is None:
                    own = Sense(steps.new_id(), _free_name(inventory, name, None))
                    inventory.senses[own.id] = own
                    taken.append(steps.define(own.id, own.name))
                sense = own.id
            taken.append(steps.label(sense, uses, who, checked))
        if labels:
            self._act(
                what or f"{'checking' if checked else 'labelling'} {counted(len(labels), 'passage')}",
                taken,
                keep,
                periods,
            )

    def start_from_pairs(self, pairs: Sequence[tuple[int, int, float]], what: str) -> list[str]:
        """New senses from pairs of uses that were judged alike (above 0) or apart (below). Gives their names."""
        rows = self.hits.rows_of(np.array([pair[:2] for pair in pairs]).ravel()).reshape(-1, 2)
        inventory = Inventory(self.record.steps())
        groups = groups_from_pairs(self._clues, rows, np.array([pair[2] for pair in pairs]))[
            : MOST_SENSES - len(inventory.senses)
        ]
        names, taken = self._name_groups(groups, [each.name for each in inventory.senses.values()]), []
        for name, own in zip(names, groups, strict=True):
            taken += [steps.define(sense := steps.new_id(), name), steps.label(sense, self.hits.starts[own], "script")]
        self._act(what, taken, keep=False)
        return names

    def merge(self, senses: Sequence[str]) -> None:
        """Into the first, which keeps its name."""
        inventory = self._inventory()
        chosen = list({(own := self._sense(inventory, name)).id: own for name in senses}.values())
        if len(chosen) < 2:
            raise WordtideError("It takes two senses or more to merge.")
        first, *others = chosen
        self._act(f"merging into “{first.name}”", [steps.merge(each.id, first.id) for each in others])

    def split(self, sense: str) -> str:
        """In two, by the uses' contexts.

        Its labels stay with it, and its checks are asked again. Gives the new name.
        """
        sorting = self.sorting()
        own = self._sense(sorting.inventory, sense)
        rows = np.flatnonzero(sorting.sense == sorting.senses.index(own))
        if own.rules or len(rows) < _FEWEST_TO_SPLIT or len(halves := find_groups(self._clues, rows, 2)) < 2:
            reason = "is defined by a query" if own.rules else "has too few different uses"
            raise WordtideError(f"“{own.name}” {reason}, so it cannot be split. Move some passages to a new sense.")
        halves.sort(key=lambda half: -np.count_nonzero(sorting.labelled[half] >= 0))
        name, new = _free_name(sorting.inventory, self._name_groups(halves, sorting.names)[1], None), steps.new_id()
        seeds = (steps.seed(each, self.hits.starts[half]) for each, half in zip((own.id, new), halves, strict=True))
        self._act(f"splitting “{own.name}”", [steps.define(new, name), *seeds, steps.recheck(own.id)])
        return name

    def remove(self, sense: str) -> None:
        own = self._sense(self._inventory(), sense)
        self._act(f"removing “{own.name}”", [steps.remove(own.id)])

    def encode(
        self, encoder: PathLike | Checkpoint, *, uses: int | None = None, progress: Progress | None = None
    ) -> str:
        """Have a pretrained encoder read a random sample of the uses, and the examples. Gives its name.

        It sorts nothing until `sort_by` says so.
        """
        checkpoint, sorting = find_encoder(encoder), self.sorting()
        plan, chosen = plan_reading(self.encodings, sorting, uses), sorting.inventory.encoder
        read(
            checkpoint,
            VectorCache(self.encodings.folder, checkpoint.fingerprint),
            plan.passages,
            progress or Progress(),
        )
        if chosen and chosen.fingerprint == checkpoint.fingerprint:
            self.sort_by(chosen.fingerprint, alone=chosen.alone)  # the sample may have another size now
        return checkpoint.name

    def contest(self) -> Contest:
        return hold_contest(self.encodings, partial(self._sorted_by, self.record.steps() or self._suggested))

    def compare_encoders(self) -> Table:
        """How well the corpus's own vectors, and each encoder that has read the word, sort the labelled uses."""
        return self.contest().table()

    def sort_by(self, encoder: str | None, *, alone: bool = False) -> None:
        """An encoder that has read the word, with the corpus's own vectors or `alone`. None goes back to those."""
        choice = None if encoder is None else choice_named(self.encodings, self.word, encoder)._replace(alone=alone)
        if choice and self.are_suggested:
            raise WordtideError(f"First give “{self.word}” its senses, or keep the suggested groups.")
        if choice != self._inventory().encoder:
            self._act(f"sorting by {described(choice)}", [steps.sort_by(choice)])

    def undo(self) -> str | None:
        """Take back the last change, and say what it was. The record of it stays."""
        return self.record.undo()

    def redo(self) -> str | None:
        return self.record.redo()

    def _inventory(self) -> Inventory:
        return Inventory(self.record.steps() or self._suggested)

    def _act(self, what: str, taken: Sequence[Step], keep: bool = True, periods: str | None = None) -> None:
        """With `keep`, a first act also stores the suggestions that it builds on."""
        self.record.add(what, [*(self._suggested if keep and self.are_suggested else ()), *taken], periods)

    def _own(self, uses: Iterable[int]) -> list[int]:
        ids = np.array(list(uses), np.int64)
        if len(strange := ids[self.hits.rows_of(ids) < 0]):
            raise WordtideError(f"{strange[0]} is not a use of “{self.word}”.")
        return list(ids.tolist())

    @staticmethod
    def _sense(inventory: Inventory, name: str) -> Sense:
        if sense := inventory.named(name):
            return sense
        raise unknown("sense", name, (each.name for each in inventory.senses.values()))


def _name(inventory: Inventory, sense: str) -> str:
    return UNCLEAR if sense == UNCLEAR else inventory.senses[sense].name


def _free_name(inventory: Inventory, typed: str, own: Sense | None) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise WordtideError(f"A sense needs a name, of up to {_LONGEST_NAME} letters. The gloss may be longer.")
    if name.casefold() in (UNCLEAR, UNSORTED) or inventory.named(name) not in (None, own):
        raise WordtideError(f"“{name}” is taken. Choose another name, or merge the two senses.")
    if own is None and len(inventory.senses) >= MOST_SENSES:
        raise WordtideError(f"A word may have up to {MOST_SENSES} senses.")
    return name
