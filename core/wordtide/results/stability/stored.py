"""A stored check of stability."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from wordtide.change.history import WordHistories
from wordtide.change.stability.summary import Stability, run_folder
from wordtide.errors import WordtideError
from wordtide.models.model import Model
from wordtide.project.result import Recipe, Result
from wordtide.results.ranking.stored import StoredRanking
from wordtide.table import Table


class StoredStability(Result[Recipe]):
    kind = "stability"

    @property
    def ranking(self) -> StoredRanking:
        return self.required_source()

    @cached_property
    def data(self) -> Stability:
        return Stability.load(self._folder)

    @property
    def is_sound(self) -> bool:
        with suppress(WordtideError):
            return self.data.runs >= 0
        return False

    @cached_property
    def runs(self) -> list[WordHistories]:
        """Their models, if the ranking has one."""
        models = (Model.load(run_folder(self._folder, run)) for run in range(self.data.runs) if self.ranking.model)
        return [WordHistories(None, model) for model in models]

    def table(self) -> Table:
        return self.data.table(self.ranking.data, self.ranking.periods)
