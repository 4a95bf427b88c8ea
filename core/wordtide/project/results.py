"""The stored results, as programs and the window see them. Each is written once and never changes."""

from __future__ import annotations

import copy
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordtide.benchmarks.gold import Gold
from wordtide.change.history import WordHistories
from wordtide.change.ranking import Ranking
from wordtide.corpus.concordance import search, uses_of
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.documents import documents_table
from wordtide.corpus.findings import Finding
from wordtide.corpus.health import check_health
from wordtide.corpus.health.look_alikes import look_alikes
from wordtide.corpus.importing import TOKEN_FOLDER
from wordtide.corpus.periods import PERIOD_COLUMNS
from wordtide.corpus.revision import HEALTH_FILE, REPORT_FILE
from wordtide.corpus.word_finder import WordFinder
from wordtide.corpus.word_rules import WordRules
from wordtide.errors import WordtideError, some_of
from wordtide.files import load_json
from wordtide.models.model import Model
from wordtide.models.vector_files.export import export_vectors
from wordtide.table import Table

if TYPE_CHECKING:
    from wordtide.project.catalogue import Catalogue

LABELS_FILE = "labels.json"


class Result:
    """What every result has: a name, notes for the user, and the recipe that made it."""

    kind = "result"

    def __init__(self, project: Catalogue, folder: Path, record: dict[str, Any]) -> None:
        self._project, self._folder, self._record = project, folder, record
        self.name: str = record["name"]
        self.id: str = record["id"]
        self.content_hash: str = record["hash"]
        self.created: str = record["created"]
        self.notes: list[str] = record["notes"]

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r}>"

    @property
    def recipe(self) -> dict[str, Any]:
        """Inputs by content hash, settings as they were used, and versions."""
        return copy.deepcopy(self._record["recipe"])

    @property
    def source_id(self) -> str | None:
        """The result that this one was made from."""
        return self._record["source"]

    @property
    def outdated(self) -> bool:
        """Whether the corpus behind it has been revised since."""
        return self.source_id is not None and self._source().outdated

    def export(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write the result's main table, and return the files written. The name must end in .csv."""
        if Path(path).suffix.lower() != ".csv":
            endings = ".csv or .vec" if isinstance(self, StoredModel) else ".csv"
            raise WordtideError(f"A {self.kind} cannot be saved as “{Path(path).name}”. End the name in {endings}.")
        self._main_table().to_csv(path)
        return [Path(path)]

    def _main_table(self) -> Table:
        raise NotImplementedError

    def _source(self) -> Any:
        return self._project.by_id(self._record["source"])


class StoredCorpus(Result):
    """One revision of a corpus."""

    kind = "corpus"

    @property
    def outdated(self) -> bool:
        return any(isinstance(result, StoredCorpus) for result in self._project.made_from(self))

    @cached_property
    def data(self) -> Corpus:
        first = self
        while first.source_id:
            first = first._source()
        return Corpus(self._folder, first._folder / TOKEN_FOLDER)

    def documents(self) -> Table:
        return documents_table(self.data.documents)

    def words(self) -> Table:
        lexicon = self.data.lexicon
        return Table(("word", "count"), list(zip(lexicon.words, lexicon.counts.tolist(), strict=True)))

    def passages(self, word: str) -> Table:
        return uses_of(self.data, self.data.finder.find(word)).table()

    def search(self, query: str) -> Table:
        """The passages with these words in a row, as lemmas or as written. * stands for any letters, ? for one."""
        return search(self.data, query).table()

    def look_alikes(self) -> dict[str, str]:
        """Words with a letter of another script or a stray mark, each with the word that it looks like."""
        return look_alikes(self.data)

    def health(self) -> Table:
        """The import's report, and then what looks wrong in the corpus as it is now."""
        path = self._folder / HEALTH_FILE
        checked = [Finding(*row) for row in load_json(path)] if path.exists() else check_health(self.data)  # format 1
        return Table(Finding._fields, self.findings() + checked)

    def report(self) -> Table:
        """What the import skipped, could not date, or had to decide."""
        return Table(Finding._fields, self.findings())

    def findings(self) -> list[Finding]:
        return [Finding(*row) for row in load_json(self._folder / REPORT_FILE)]

    def _main_table(self) -> Table:
        return self.words()


class StoredModel(Result):
    kind = "model"

    @property
    def corpus(self) -> StoredCorpus | None:
        """None for imported vectors."""
        return self._source() if self.source_id else None

    @cached_property
    def finder(self) -> WordFinder:
        if self.corpus:
            return self.corpus.data.finder
        # Files of vectors usually put the commonest words first, which is the best order for suggestions.
        words = list(dict.fromkeys(word for space in reversed(self.data.spaces) for word in space.words))
        return WordFinder(words, WordRules(), "these vectors")

    @cached_property
    def labels(self) -> Gold | None:
        """The words known to have changed, if such a list came with imported vectors."""
        path = self._folder / LABELS_FILE
        return Gold(**load_json(path)) if path.exists() else None

    @cached_property
    def data(self) -> Model:
        return Model.load(self._folder)

    @cached_property
    def histories(self) -> WordHistories:
        return WordHistories(self.corpus.data if self.corpus else None, self.data)

    def periods(self) -> Table:
        rows = [
            (*period.row, len(space.words)) for period, space in zip(self.data.periods, self.data.spaces, strict=True)
        ]
        return Table((*PERIOD_COLUMNS, "words"), rows)

    def period_of(self, word: str, period: str | int | None = None) -> tuple[str, int]:
        """The corpus's spelling of a word, and the period asked for or else the last that has the word."""
        word = self.finder.find(word)
        having = [index for index, space in enumerate(self.data.spaces) if word in space]
        index = self.data.find_period(period) if period is not None else max(having, default=0)
        if index not in having:
            where = f"the period “{self.data.periods[index].name}”" if having else f"the model “{self.name}”"
            others = f" It is in {some_of(self.data.periods[n].name for n in having)}." if having else ""
            least = self._record["recipe"]["settings"].get("min_count")
            fault = f"is too rare in {where}: a word must occur {least} times" if least else f"is missing from {where}"
            raise WordtideError(f"“{word}” {fault}.{others}")
        return word, index

    def neighbours(self, word: str, *, period: str | int | None = None, k: int = 15) -> Table:
        """The `k` most similar words in a period: by default, the last one that has the word."""
        if k < 1:
            raise WordtideError(f"The number of neighbours must be at least 1, not {k}.")
        word, index = self.period_of(word, period)
        return Table(("word", "similarity"), self.data.spaces[index].neighbours(word, k))

    def history(self, word: str) -> Table:
        """A row for each period: the word's frequency, and its similarity to its earliest self."""
        return self.histories.table(self.finder.find(word))

    def export(self, path: str | os.PathLike[str], *, period: str | int | None = None) -> list[Path]:
        """`.csv`: the periods. `.vec`: word2vec text, with a file for each period unless one is named."""
        if Path(path).suffix.lower() != ".vec":
            return super().export(path)
        return export_vectors(self.data, Path(path), period)

    def _main_table(self) -> Table:
        return self.periods()


class StoredRanking(Result):
    kind = "ranking"

    @property
    def model(self) -> StoredModel:
        return self._source()

    @cached_property
    def data(self) -> Ranking:
        return Ranking.load(self._folder)

    def table(self) -> Table:
        return self.data.table(self.model.data.periods)

    def _main_table(self) -> Table:
        return self.table()
