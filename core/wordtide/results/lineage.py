"""A result, with those that it was made from."""

from typing import NamedTuple

from wordtide import (
    StoredCampaign,
    StoredComparison,
    StoredCorpus,
    StoredEvaluation,
    StoredExperiment,
    StoredModel,
    StoredRanking,
    StoredStability,
)
from wordtide.corpus.word_finder import WordFinder
from wordtide.project.results import Result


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
        return "  ·  ".join(each.name for each in self if each)


def lineage(result: Result | None) -> Lineage:
    if isinstance(result, StoredEvaluation | StoredStability):
        return lineage(result.ranking)
    if isinstance(result, StoredRanking):
        return lineage(result.model)._replace(ranking=result)
    if isinstance(result, StoredExperiment | StoredComparison):
        return lineage(result.model)
    if isinstance(result, StoredCampaign):
        return Lineage(result.corpus)
    if isinstance(result, StoredModel):
        return Lineage(result.corpus, result)
    return Lineage(result if isinstance(result, StoredCorpus) else None)
