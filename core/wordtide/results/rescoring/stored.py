"""A stored rescoring. It needs neither the encoder nor its vectors to be read."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from wordtide.errors import counted
from wordtide.files import load_json
from wordtide.project.result import Recipe, Result
from wordtide.results.ranking.stored import StoredRanking
from wordtide.results.rescoring.scores import BAR, STANDS_OUT, Score, ordinary_change, verdict
from wordtide.table import Table

SCORES_FILE = "scores.json"
_COLUMNS = (
    *("rank", "word", "change", "low", "high", "verdict", "period", "year", "first_rank", "first_change"),
    *("forms", "role", "uses_before", "uses_after", "sources", "distance"),
)


class RescoringRecipe(Recipe):
    encoder: dict[str, Any]
    """Its `name` and `fingerprint`, the `bits` of its weights, and whether it `marks_target`."""
    words: list[str] | None
    period: str | None
    sources: str


class StoredRescoring(Result[RescoringRecipe]):
    """Some of a ranking's words, scored again by a pretrained encoder."""

    kind = "rescoring"

    @property
    def ranking(self) -> StoredRanking:
        return self.required_source()

    @cached_property
    def scores(self) -> list[Score]:
        return [Score(**each) for each in load_json(self._folder / SCORES_FILE)]

    @property
    def ordinary(self) -> float | None:
        return ordinary_change(self.scores)

    @property
    def summary(self) -> str:
        chosen, ordinary = [each for each in self.scores if not each.is_control], self.ordinary
        if ordinary is None:
            return "Too few words were drawn for comparison to say how much change is ordinary."
        standing = sum(verdict(each, ordinary) == STANDS_OUT for each in chosen)
        return (
            f"By this encoder, {standing:,} of {counted(len(chosen), 'word')} {'stands' if standing == 1 else 'stand'} "
            f"out. Of {len(self.scores) - len(chosen)} words drawn for comparison, {BAR:.0%} score below "
            f"{ordinary:.2f}."
        )

    def table(self) -> Table:
        """The chosen words, the most changed first, and then those drawn for comparison."""
        first, periods, ordinary, rows = self.ranking.data, self.ranking.periods, self.ordinary, []
        for place, each in enumerate(sorted(self.scores, key=lambda each: each.is_control), 1):
            row = first.row_of.get(each.word)
            points = first.points(row) if row is not None and first.dates_by_year and not self.recipe["period"] else []
            rows.append(
                (
                    None if each.is_control or each.change is None else place,
                    *(each.word, each.change, each.low, each.high),
                    None if each.is_control else verdict(each, ordinary),
                    *(periods[each.cut].name, points[0].year if points else periods[each.cut].year),
                    *((None, None) if row is None else (row + 1, float(first.change[row]))),
                    each.forms or None,
                    "control" if each.is_control else "chosen",
                    *(each.uses_before, each.uses_after, each.sources, each.distance),
                )
            )
        return Table(_COLUMNS, rows)
