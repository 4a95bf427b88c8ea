"""Planning a comparison of models: what each covers, and what the user should know first."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wordtide.errors import WordtideError
from wordtide.evaluation.relatedness.benchmark import WordBenchmark
from wordtide.evaluation.relatedness.coverage import ComparedModel, covered_entries, missing_words
from wordtide.evaluation.relatedness.outputs import Matches, first_with_trees
from wordtide.evaluation.relatedness.reading import READING_SETTINGS
from wordtide.settings import Setting
from wordtide.table import Table
from wordtide.wording import join_few, plural

USUAL_KS = (5, 10, 15)
K = Setting(
    "k", int, 15, "Neighbours to look at", "How many of a seed's nearest words are looked at.", bounds=(1, 1000)
)
NEAR_MATCHES = Setting(
    "near_matches",
    bool,
    False,
    "Let a single near match stand in for a missing word",
    "One that differs only by accents, a capital or a homograph number. It may be another word, so read the list.",
    advanced=False,
)
COMPARISON_SETTINGS = (*READING_SETTINGS, NEAR_MATCHES)


@dataclass(frozen=True)
class ComparisonPlan:
    """A checked request to score some models on a benchmark."""

    benchmark: WordBenchmark
    models: Sequence[ComparedModel]
    found: Matches
    ks: list[int]

    @cached_property
    def missing(self) -> Table:
        """The words that some model lacks."""
        return missing_words(self.benchmark, self.models, self.found)

    @cached_property
    def covered(self) -> list[list[bool]]:
        """For each model, whether it can score each pair, or each categorised word."""
        matches = (dict(zip(self.benchmark.words, own, strict=True)) for own in self.found)
        return [covered_entries(self.benchmark, match_of) for match_of in matches]

    @property
    def common_count(self) -> int:
        """The number of entries that every model covers."""
        return sum(map(all, zip(*self.covered, strict=True)))

    @property
    def seconds(self) -> float:
        cells = sum(each.space.matrix.size for each in self.models)
        return 3 + len(self.benchmark.seeds) * cells / 1e9 + len(self.models) * len(self.benchmark.pairs) / 4000

    @property
    def notes(self) -> list[str]:
        """Warnings about the benchmark and its coverage."""
        benchmark = self.benchmark
        notes = list(self.benchmark.notes)
        if (units := len(benchmark.seeds) or len(benchmark.categories)) < 10:
            notes.append(f"With {plural(units, 'word')} to judge by, neither a score nor its interval can be trusted.")
        if self.common_count < 0.8 * max(map(sum, self.covered)):
            fewest, name = min(zip(map(sum, self.covered), (each.name for each in self.models), strict=True))
            notes.append(f"Only {self.common_count:,} entries are covered by all the models; “{name}” has {fewest:,}.")
        if any(pair.role for pair in benchmark.pairs):
            treebank = first_with_trees(self.models)
            notes.append(
                f"Thematic fit uses the typical subjects, objects and modifiers in the trees behind “{treebank.name}”."
                if treebank
                else "No model has a treebank to give typical fillers, so thematic fit is the pair's own similarity."
            )
        return notes


def plan_comparison(
    benchmark: WordBenchmark, models: Sequence[ComparedModel], ks: Sequence[int | str], near_matches: bool
) -> ComparisonPlan:
    """Match the benchmark's words to each model's, and refuse a model that covers nothing."""
    if not models:
        raise WordtideError("Choose at least one model to score.")
    all_matches = [[each.match(word, near_matches) for word in benchmark.words] for each in models]
    plan = ComparisonPlan(benchmark, models, all_matches, sorted({K.parse(k) for k in ks or USUAL_KS}))
    for model, matches, covered in zip(models, all_matches, plan.covered, strict=True):
        if not any(covered):
            lacking = (word for word, match in zip(benchmark.words, matches, strict=True) if match is None)
            raise WordtideError(
                f"The model “{model.name}” covers none of this benchmark: it lacks {join_few(lacking, 3)}. "
                "Check that they are in the same language and form."
            )
    return plan
