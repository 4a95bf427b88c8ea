"""A result, with those that it was made from."""

from typing import Any, NamedTuple

from wordtide.corpus.partition import in_words
from wordtide.corpus.words.finder import WordFinder
from wordtide.project.result import Result
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.model.stored import StoredModel
from wordtide.results.ranking.stored import StoredRanking


class Lineage(NamedTuple):
    """Imported vectors have no corpus."""

    corpus: StoredCorpus | None = None
    model: StoredModel | None = None
    ranking: StoredRanking | None = None

    @property
    def finder(self) -> WordFinder | None:
        return self.model.finder if self.model else self.corpus.data.finder if self.corpus else None

    @property
    def names(self) -> str:
        where = self.ranking.where if self.ranking else self.model.recipe.get("where") if self.model else None
        part = f" (only {in_words(where, brief=True)})" if where else ""
        return "  ·  ".join(each.name + (part if each is self.corpus else "") for each in self if each)


def lineage(result: Result | None) -> Lineage:
    found: dict[str, Any] = {}
    while result and StoredCorpus.kind not in found:
        found[result.kind], result = result, None if isinstance(result, StoredCorpus) else result.basis
    return Lineage(*map(found.get, Lineage._fields))
