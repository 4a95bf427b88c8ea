"""A stored model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wordtide.change.from_vectors.histories import VectorHistories
from wordtide.change.plan import RankingPlan, plan_ranking
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import MIDPOINT, PERIOD_COLUMNS, STRADDLING, Period, divide
from wordtide.corpus.revisions.comparison import renumbered_periods
from wordtide.corpus.words.rules import WordRules
from wordtide.corpus.words.word_lookup import WordFinder
from wordtide.errors import WordtideError
from wordtide.evaluation.gold import Gold
from wordtide.filesystem import saving_together
from wordtide.models.families.dependencies import CONTEXTS_FILE, DEP_PPMI
from wordtide.models.families.supergraph import SUPERGRAPH, WEIGHTS, load_graph
from wordtide.models.model import Model, space_folder
from wordtide.models.query.explorer import Explorer, NeighbourFilter
from wordtide.models.query.role_fillers import RoleFillers
from wordtide.models.query.shared_contexts import SharedContexts
from wordtide.models.training import TrainingPlan, plan_training
from wordtide.models.vector_files.export import (
    period_files,
    write_for_projector,
    write_graphml,
    write_vector_table,
    write_word2vec_text,
)
from wordtide.project.result import Recipe
from wordtide.results.corpus.dependents import CorpusDependent, has_same_texts
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.serialisation import PathLike, load_json
from wordtide.settings import as_list
from wordtide.table import Table
from wordtide.uses.timeline import Timeline

LABELS_FILE = "labels.json"


class ModelRecipe(Recipe):
    """A model's recipe. That of imported vectors has no `periods` and no `where`."""

    kind: str
    chosen_because: str
    periods: str | None
    where: dict[str, str | list[str]]


class StoredModel(CorpusDependent[ModelRecipe]):
    """A space of word vectors for each period, with queries on them."""

    kind = "model"
    table_shows_numbers = False
    _export_endings = ".vec, .csv, .tsv or .graphml"

    @property
    def corpus(self) -> StoredCorpus | None:
        return self.required_parent() if self.parent_id else None

    @cached_property
    def finder(self) -> WordFinder:
        """The finder that turns a typed word into the model's spelling of it."""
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
        """Its periods and their spaces."""
        return Model.load(self._folder)

    @cached_property
    def histories(self) -> VectorHistories:
        """Its words' curves and neighbours across the periods."""
        return VectorHistories(self.corpus.data if self.corpus else None, self.data)

    @cached_property
    def explorer(self) -> Explorer:
        """Its words' neighbours and similarities within a period."""
        corpus = self.corpus.data if self.corpus else None
        return Explorer(self.name, corpus, self.data, self.finder, self.recipe["settings"], self._folder)

    @cached_property
    def contexts(self) -> SharedContexts:
        """The contexts that its words share."""
        if self.corpus is None:
            raise WordtideError("Imported vectors have no text in which to look for contexts.")
        return SharedContexts(self.corpus.data, self.data, self.recipe["kind"], self.recipe["settings"])

    @property
    def has_graph(self) -> bool:
        return self.recipe["kind"] == SUPERGRAPH.key

    @cached_property
    def _role_fillers(self) -> list[RoleFillers]:
        """For each period of a treebank, the words that fill each word's roles."""
        if self.corpus is None or not self.corpus.data.dependencies:
            raise WordtideError(f"“{self.name}” was not trained on a treebank, so its words have no syntax.")
        return [RoleFillers(self.corpus.data, period.documents) for period in self.data.periods]

    def periods_in(self, revision: StoredCorpus) -> list[Period]:
        """Return its periods, with their documents numbered as in another revision for which it is valid."""
        return renumbered_periods(self.data.periods, self.required_parent().data, revision.data)

    def plan_ranking(self, method: str, settings: Mapping[str, Any], corpus: StoredCorpus | None = None) -> RankingPlan:
        """Return the plan for ranking its words.

        The dates and columns come from `corpus`, a revision for which the model is valid: by default, the newest.
        """
        corpus = corpus or self.current_corpus
        timeline = Timeline(corpus.data, self.periods_in(corpus), has_fixed_periods=True) if corpus else None
        return plan_ranking(self.data, method, dict(settings), timeline)

    def _reads_the_same_in(self, revision: StoredCorpus) -> bool:
        recipe = self.recipe

        def periods_of(corpus: Corpus) -> list[Period]:
            straddling = STRADDLING.get(recipe["settings"]) or MIDPOINT
            return divide(corpus, corpus.select(recipe["where"]), recipe["periods"], straddling)[0]

        return has_same_texts(self.required_parent().data, revision.data, periods_of)

    def plan_training(self) -> TrainingPlan:
        """Return the plan that recipe it."""
        if self.corpus is None:
            raise WordtideError(f"“{self.name}” was imported without its text, so it cannot be trained again.")
        recipe = self.recipe
        plan = plan_training(self.corpus.data, recipe["kind"], recipe["periods"], recipe["where"], recipe["settings"])
        return replace(plan, periods=list(self.data.periods))

    def periods(self) -> Table:
        """Return a table of its periods, with their sizes."""
        spaces = zip(self.data.periods, self.data.spaces, strict=True)
        rows = [(*period.row, len(space.words)) for period, space in spaces]
        return Table((*PERIOD_COLUMNS, "words"), rows)

    def neighbours(
        self,
        word: str,
        *,
        period: str | int | None = None,
        k: int = 15,
        min_count: int = 0,
        parts_of_speech: str | Sequence[str] = (),
    ) -> Table:
        """Return the `k` most similar words in a period: by default, the last one that has the word."""
        (word,), index = self.locate([word], period)
        return self.explorer.neighbours(word, index, k, NeighbourFilter(min_count, as_list(parts_of_speech)))

    def similarity(self, word: str, other: str, *, period: str | int | None = None) -> float:
        """Return the cosine of two words in a period: by default, the last one that has both."""
        (word, other), index = self.locate([word, other], period)
        return self.explorer.similarity(word, other, index)

    def shared_contexts(self, word: str, other: str, *, period: str | int | None = None) -> Table:
        """Return the contexts that two words have in common, the most telling first."""
        (word, other), index = self.locate([word, other], period)
        return self.contexts.table(word, other, index)

    def partners(self, word: str, *, period: str | int | None = None) -> Table:
        """Return a word's typical subjects, objects and modifiers, and the heads of which it is one of those."""
        (word,), index = self.locate([word], period)
        return self._role_fillers[index].table(word)

    def graph(self, *, period: str | int | None = None) -> Any:
        """Return a SuperGraph's `networkx.Graph`: by default, that of the last period."""
        return self._graph(self.explorer.period_for([], period))

    def _graph(self, period: int) -> Any:
        if not self.has_graph:
            raise WordtideError(f"“{self.name}” has no graph. Only a supergraph model has one.")
        return load_graph(space_folder(self._folder, period), WEIGHTS.of(self.recipe["settings"]))

    def locate(self, words: Sequence[str], period: str | int | None) -> tuple[list[str], int]:
        """Return the model's spellings of some words, and the index of `period` or else of the last with them all."""
        spellings = [self.explorer.find(word) for word in words]
        return spellings, self.explorer.period_for(spellings, period)

    def history(self, word: str) -> Table:
        """Return a row for each period: the word's frequency, and its similarity to its earliest vector."""
        return self.histories.table(self.finder.find(word))

    def export(self, path: PathLike, *, period: str | int | None = None, vectors: bool = False) -> list[Path]:
        """Write the model in the format of the name's ending, with a file for each period unless one is named.

        `.vec`: word2vec text. `.tsv`: the TensorBoard projector's files. `.graphml`: a SuperGraph.
        `.csv`: the list of periods or, with `vectors`, the vectors.
        """
        ending = Path(path).suffix.lower()
        if ending not in (".vec", ".tsv", ".graphml") and not (ending == ".csv" and vectors):
            return super().export(path)
        files = period_files(self.data, Path(path), period)
        with saving_together():
            if ending == ".tsv":
                return write_for_projector(self.explorer, files)
            for index, file in files.items():
                if ending == ".vec":
                    write_word2vec_text(self.data.spaces[index], file)
                elif ending == ".csv":
                    write_vector_table(self.data.spaces[index], self._context_names(), file)
                else:
                    write_graphml(self._graph(index), file)
        return list(files.values())

    def _context_names(self) -> list[str]:
        """Return the context that each column of a count model's matrix stands for."""
        if self.recipe["kind"] == DEP_PPMI.key:
            return list(load_json(self._folder / CONTEXTS_FILE))
        return self.corpus.data.lexicon.words if self.corpus else []

    def table(self) -> Table:
        return self.periods()
