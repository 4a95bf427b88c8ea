"""Nesting a word's senses, folding their branches, and rejecting a dictionary's quotations."""

from collections.abc import Iterable, Sequence

from wordtide.errors import WordtideError
from wordtide.senses.inventories import steps
from wordtide.senses.inventories.editing import SenseEditor
from wordtide.senses.inventories.inventory import MAX_SENSES, Inventory
from wordtide.senses.inventories.sense_history import Sense
from wordtide.senses.inventories.steps import Step
from wordtide.wording import plural


class TreeEditor(SenseEditor):
    """The edits of a word's senses, with those of their tree."""

    def nest(self, sense: str, parent: str | None) -> None:
        """Put a sense below another or, with None, at the top level."""
        existing = self._sense(self._inventory(), sense)
        self.save_sense(existing.name, existing.name, existing.gloss, existing.rules, parent=parent or "")

    def possible_parents(self, sense: Sense | None) -> list[Sense]:
        """Return the senses below which one may be put or, with None, a new one. A first sense has none."""
        tree = (self._inventory() if sense else self._stored_inventory()).tree
        return [each for each in tree.senses.values() if not sense or sense.id not in tree.path(each.id)]

    def fold(self, sense: str, folded: bool = True) -> None:
        """Count a sense as one with all those below it or, with False, divide its uses among them again."""
        inventory = self._inventory()
        existing = self._sense(inventory, sense)
        if not inventory.tree.children(existing.id):
            raise WordtideError(f"No sense lies below “{existing.name}”.")
        step = steps.fold(folded=[existing.id]) if folded else steps.fold(opened=inventory.tree.path(existing.id))
        self._commit_folding(f"{'folding' if folded else 'unfolding'} “{existing.name}”", step)

    def set_depth(self, depth: int) -> None:
        """Classify by so many levels of senses. At 1, each sense of the top level includes all those below it."""
        if depth < 1:
            raise WordtideError(f"The depth is a number of levels, from 1 up, not {depth}.")
        tree = self._inventory().tree
        if tree.depth != min(depth, tree.height):
            folded = tree.folded_at(depth)
            step = steps.fold(folded, [sense for sense in tree.senses if sense not in folded])
            self._commit_folding(f"showing {plural(depth, 'level')} of senses", step)

    def _commit_folding(self, what: str, step: Step) -> None:
        self._require_few_classes([*self._current_steps(), step], len(self._inventory().classes))
        self._commit(what, [step])

    @staticmethod
    def _require_few_classes(all_steps: Sequence[Step], count_before: int = 0) -> None:
        count = len(Inventory(all_steps).classes)
        if count > max(MAX_SENSES, count_before):
            raise WordtideError(
                f"That would divide the uses among {count:,} senses, and up to {MAX_SENSES} can be told apart at once. "
                "Unfold only the branches that you are studying."
            )

    def reject(self, quotations: Iterable[str], rejected: bool = True) -> None:
        """Stop a dictionary's quotations, given by their ids, from being examples or, with False, restore them."""
        known = self._inventory().quotations
        ids = [quotations] if isinstance(quotations, str) else list(dict.fromkeys(quotations))
        if unknown := [each for each in ids if each not in known]:
            raise WordtideError(f"“{unknown[0]}” is not the id of a quotation of “{self.word}”.")
        if changed := [each for each in ids if known[each].is_rejected != rejected]:
            what = f"{'rejecting' if rejected else 'restoring'} {plural(len(changed), 'quotation')}"
            self._commit(what, [steps.reject(changed, rejected)])
