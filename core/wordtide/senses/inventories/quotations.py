"""The quotations that a word's senses have taken from a dictionary."""

from collections.abc import Callable
from typing import NamedTuple

from wordtide.corpus.dates.years import YearRange
from wordtide.senses.inventories.steps import Step


class SenseQuotation(NamedTuple):
    """A dictionary's quotation under a sense. It is copied into the journal, so it outlasts the dictionary."""

    id: str
    sense: str
    """The id of its sense."""
    wording: str
    """As the dictionary prints it. It is empty for a bare reference."""
    reference: str
    years: YearRange | None
    """When the quoted text was written, as far as the corpus or the dictionary tells."""
    words: tuple[str, ...]
    """The words of the wording, as the corpus counts them."""
    outcome: str
    """Whether it was located, or why not, in a few words."""
    use: int | None = None
    """The use that it quotes. It is below zero if this corpus lacks the passage in which it was once located."""
    is_rejected: bool = False
    """The scholar has rejected it, so it labels no use and teaches nothing."""

    @property
    def is_located(self) -> bool:
        """Whether it was found in this corpus."""
        return self.use is not None and self.use >= 0


class QuotationHistories:
    """All quotations and rejections, given in causal order. The last word on each holds."""

    def __init__(self) -> None:
        self._quotations: dict[str, SenseQuotation] = {}
        self._is_rejected: dict[str, bool] = {}

    def quote(self, step: Step) -> None:
        """Record a quotation, or its new place. A rejection outlasts this."""
        self._quotations[step["quotation"]] = SenseQuotation(
            step["quotation"],
            step["sense"],
            step["wording"],
            step["reference"],
            YearRange(*step["years"]) if step["years"] else None,
            tuple(step["words"]),
            step["outcome"],
            next(iter(step["uses"]), None),
        )

    def reject(self, step: Step) -> None:
        """Record that some quotations are rejected, or restored."""
        self._is_rejected |= dict.fromkeys(step["quotations"], step["is_rejected"])

    def current(self, current_id: Callable[[str], str | None]) -> dict[str, SenseQuotation]:
        """Return the quotations by their ids. `current_id` gives a sense's id now, or None if it is removed."""
        return {
            each.id: each._replace(sense=sense, is_rejected=self._is_rejected.get(each.id, False))
            for each in self._quotations.values()
            if (sense := current_id(each.sense))
        }
