"""A result, with those that it was made from."""

from typing import Any, NamedTuple

from wordtide.change.methods.meaning import MEANING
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


def for_a_word(result: Result) -> Lineage:
    """What a word's page draws on, as seen from a result. It borrows a ranking or a model that the result lacks."""
    corpus, model, ranking = lineage(result)
    ranking = ranking or _newest_ranking(model or corpus) or _newest_ranking(corpus)
    if ranking and ranking.model:
        model = model or ranking.model
    elif corpus and not model:
        where = ranking.where if ranking else {}
        models = [each for each in corpus.dependents if isinstance(each, StoredModel) and each.recipe["where"] == where]
        model = max(reversed(models), key=lambda each: bool(each.recipe["periods"]), default=None)
    return Lineage(corpus, model, ranking)


def _newest_ranking(parent: Result | None) -> StoredRanking | None:
    """Of those made from a model, or from a corpus and its models. One by meaning, of all texts, goes before others."""
    made = parent.dependents if parent else []
    made += [each for model in made if isinstance(model, StoredModel) for each in model.dependents]
    rankings = [each for each in made if isinstance(each, StoredRanking)]
    return max(
        rankings, key=lambda each: (each.recipe["method"] == MEANING.key, not each.where, each.number), default=None
    )
