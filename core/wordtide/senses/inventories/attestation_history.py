"""What the scholar has settled for a word's entry: first and last uses, chosen quotations, and quoted authors."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wordtide.corpus.dates.years import YearRange
from wordtide.senses.inventories.concurrent_writes import Moment, Register, Write, distinct, written
from wordtide.senses.inventories.steps import Step

FIRST = "first"
LAST = "last"
ENDS = (FIRST, LAST)


class Attribution(NamedTuple):
    """The author whom a use's text is quoting at that place."""

    author: str
    years: YearRange | None
    """When that author wrote. Without a date the use is set aside, and is no sense's first or last."""


def attribute_step(use: int, attribution: Attribution | None) -> Step:
    """Return the step that gives a use to a quoted author or, with None, back to its own text."""
    quoted = attribution and [attribution.author, attribution.years and list(attribution.years)]
    return {"do": "attribute", "uses": [int(use)], "quoted": quoted}


def attest_step(sense: str, end: str, use: int | None) -> Step:
    """Return the step that confirms a use as a sense's first or last or, with None, withdraws that."""
    return {"do": "attest", "sense": sense, "end": end, "uses": [] if use is None else [int(use)]}


def choose_step(uses: list[int], is_chosen: bool) -> Step:
    """Return the step that chooses some uses as quotations for the entry, or leaves them out again."""
    return {"do": "choose", "uses": uses, "is_chosen": is_chosen}


class AttestationHistories:
    """All those steps, given in causal order."""

    def __init__(self) -> None:
        self.chosen: set[int] = set()
        """The uses to quote in the entry. The last word on each holds."""
        self._confirmations: list[tuple[str, str, Write]] = []
        self._attributions: dict[int, Register] = defaultdict(tuple)

    def apply(self, step: Step, at: Moment) -> None:
        """Record one step."""
        if step["do"] == "attest":
            self._confirmations.append((step["sense"], step["end"], Write(at, step["uses"])))
        elif step["do"] == "attribute":
            attribution = None
            if step["quoted"]:
                author, years = step["quoted"]
                attribution = Attribution(author, YearRange(*years) if years else None)
            for use in step["uses"]:
                self._attributions[use] = written(self._attributions[use], Write(at, attribution))
        elif step["is_chosen"]:
            self.chosen.update(step["uses"])
        else:
            self.chosen.difference_update(step["uses"])

    def confirmed(self, current_id: Callable[[str], str | None]) -> dict[tuple[str, str], list[int]]:
        """Return the confirmed uses by sense and end. Copies may have confirmed several, and their dates decide."""
        registers: dict[tuple[str, str], Register] = defaultdict(tuple)
        for sense, end, write in self._confirmations:
            if current := current_id(sense):
                registers[current, end] = written(registers[current, end], write)
        return {key: [use for write in register for use in write.value] for key, register in registers.items()}

    def attributions(self) -> dict[int, Attribution]:
        """Return the quoted author of each use that has one. Where copies disagree, the newest holds."""
        return {use: register[-1].value for use, register in self._attributions.items() if register[-1].value}

    def disputes(self) -> Iterator[tuple[int, list[Attribution | None]]]:
        """Yield each use that copies have given different authors or dates, with those."""
        for use, register in self._attributions.items():
            if len(values := distinct(each.value for each in register)) > 1:
                yield use, values
