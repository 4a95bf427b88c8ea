"""Confirming first and last uses, choosing quotations, and giving a use to the author whom its text quotes."""

from collections.abc import Iterable

import numpy as np

from wordtide.corpus.dates.parsing import parse_date
from wordtide.corpus.dates.years import YearRange
from wordtide.errors import WordtideError
from wordtide.senses.inventories import steps
from wordtide.senses.inventories.attestation_history import (
    FIRST,
    LAST,
    Attribution,
    attest_step,
    attribute_step,
    choose_step,
)
from wordtide.senses.inventories.editing import MAX_NAME_LETTERS
from wordtide.senses.inventories.label_history import PERSON, UNCLEAR
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.inventories.steps import Step
from wordtide.senses.inventories.tree_editing import TreeEditor
from wordtide.wording import plural


class AttestationEditor(TreeEditor):
    """The edits of a word's senses, with those that its entry needs."""

    def confirm_attestation(self, sense: str, use: int | None, *, last: bool = False) -> None:
        """Say that a person has read a use, and takes it for a sense's first, or its last. None withdraws that."""
        existing = self._sense(self._inventory(), sense)
        end = LAST if last else FIRST
        labels = []
        if use is not None:
            labels = self._labels_into(existing, self._valid_ids([use]))
            self._require_date(use)
        what = f"{'withdrawing' if use is None else 'confirming'} the {end} use of “{existing.name}”"
        self._commit(what, [*labels, attest_step(existing.id, end, use)])

    def _text_years(self, use: int) -> YearRange | None:
        return self.corpus.documents[int(self.corpus.document_of(np.array(use)))].years

    def _require_date(self, use: int) -> None:
        if attribution := self._inventory().attributions.get(use):
            reason = "" if attribution.years else "is set aside as a quotation"
        elif self.corpus.uncounted.holds(np.array([use]))[0]:
            reason = "repeats an earlier text"
        else:
            reason = "" if self._text_years(use) else "has no date"
        if reason:
            raise WordtideError(f"This passage {reason}, so it cannot be a first or last use.")

    def choose_quotations(self, sense: str, uses: Iterable[int]) -> None:
        """Quote some uses under a sense in the entry. That says that a person has read them, and found that sense."""
        existing = self._sense(self._inventory(), sense)
        if ids := self._valid_ids(uses):
            what = f"choosing {plural(len(ids), 'quotation')}"
            self._commit(what, [*self._labels_into(existing, ids), choose_step(ids, True)])

    def drop_quotations(self, uses: Iterable[int]) -> None:
        """Take some chosen quotations out of the entry. Their labels stay."""
        if ids := [use for use in self._valid_ids(uses) if use in self._inventory().chosen_quotations]:
            self._commit(f"leaving out {plural(len(ids), 'quotation')}", [choose_step(ids, False)])

    def mark_as_quoted(self, use: int, author: str = "", date: str | None = None) -> None:
        """Say that a use stands in a quotation of another author.

        Among first and last uses it then has that author's `date` or, without one, is set aside. Shares do not change.
        """
        author = " ".join(author.split())
        if len(author) > MAX_NAME_LETTERS:
            raise WordtideError(f"An author's name may have up to {MAX_NAME_LETTERS} letters.")
        [use] = self._valid_ids([use])
        years = None if date is None else parse_date(str(date))
        text_years = self._text_years(use)
        if years and text_years and years.first > text_years.last:
            raise WordtideError(f"The text is of {text_years}, so it cannot quote an author of {years}.")
        what = "dating a quoted passage" if years else "setting a quoted passage aside"
        self._commit(what, [attribute_step(use, Attribution(author, years))])

    def unmark_as_quoted(self, use: int) -> None:
        """Give a use the date of its own text again."""
        if use in self._inventory().attributions:
            self._commit("giving a passage back to its text", [attribute_step(use, None)])

    def _labels_into(self, sense: Sense, uses: list[int]) -> list[Step]:
        """Return any step that is needed to give uses a person's label in a branch. A finer label stays."""
        inventory = self._inventory()

        def is_in_branch(use: int) -> bool:
            label = inventory.confirmed.get(use)
            if label is None or label.made_by != PERSON or label.sense == UNCLEAR:
                return False
            return sense.id in inventory.tree.path(label.sense)

        outside = [use for use in uses if not is_in_branch(use)]
        for_branch = bool(inventory.tree.children(sense.id))
        return [steps.label(sense.id, outside, PERSON, for_branch=for_branch)] if outside else []
