"""One word's neighbours in several models, and how far the lists overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from wordtide.errors import WordtideError
from wordtide.models.query.exploring import Among, Explorer
from wordtide.table import Table


@dataclass(frozen=True)
class SideBySide:
    lists: dict[str, Table]
    """By the model's name, with its period if it has several."""
    faults: list[str]

    def overlap(self) -> Table:
        words = {name: table.column("word") for name, table in self.lists.items()}
        rows = [
            (one, other, len(both), len(both) / max(len(words[one]), len(words[other]), 1), ", ".join(both))
            for one, other in combinations(words, 2)
            for both in [[word for word in words[one] if word in set(words[other])]]
        ]
        return Table(("model", "other_model", "shared", "overlap", "words"), rows)


def side_by_side(explorers: Sequence[Explorer], word: str, period: str, number: int, among: Among) -> SideBySide:
    """A model without a period of that name gives its last one with the word."""
    lists, faults = {}, []
    for explorer in explorers:
        names = [each.name for each in explorer.model.periods]
        try:
            found = explorer.find(word)
            index = names.index(period) if period in names else explorer.period_for([found], None)
            title = f"{explorer.name} ({names[index]})" if names[1:] else explorer.name
            lists[title] = explorer.neighbours(found, index, number, among)
        except WordtideError as error:
            faults.append(str(error) if explorer.name in str(error) else f"{explorer.name}: {error}")
    return SideBySide(lists, faults)
