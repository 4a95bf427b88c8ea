"""Which of a benchmark's words a model has, why it lacks the others, and what it has that is nearly the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.words.normalise import sort_key
from wordtide.corpus.words.word_lookup import WordFinder
from wordtide.evaluation.relatedness.benchmark import WordBenchmark
from wordtide.models.space import Space
from wordtide.table import Table

_HOMOGRAPH_NUMBER = re.compile(r"(?<=[^\W\d])[ #_(]?\d\d?\)?$")
_LATIN_CAPITALS = str.maketrans("ABEZHIKMNOPTYX", "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ")
_GREEK = re.compile("[α-ωἀ-ῼ]")


def _loose_key(word: str) -> str:
    """Return the key that near matches share."""
    word = word.translate(_LATIN_CAPITALS) if _GREEK.search(word) else word
    return sort_key(_HOMOGRAPH_NUMBER.sub("", word)).replace("ς", "σ")


@dataclass(frozen=True, eq=False)
class ComparedModel:
    """One space of a model, with the means to match a benchmark's words to its own."""

    name: str
    space: Space
    finder: WordFinder
    corpus: Corpus | None = None
    documents: Sequence[int] = ()

    @cached_property
    def _by_loose_key(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for word in self.space.words:
            groups[_loose_key(word)].append(word)
        return groups

    @cached_property
    def _keeps_case(self) -> bool:
        return sum(word != word.lower() for word in self.space.words) > len(self.space.words) // 100

    def near(self, word: str) -> list[str]:
        """Return the model's words that differ from this one only by accents, case or a homograph number."""
        return self._by_loose_key.get(_loose_key(word), [])

    def match(self, word: str, near_matches: bool) -> str | None:
        """Return the model's word for one of a benchmark's, if it has one."""
        spelling = self.finder.match(word) or (None if self._keeps_case else self.finder.match(word.lower()))
        # Among lemmas with capitals, Κορωνίς is not κορωνίς.
        if spelling and self._keeps_case and spelling[:1].isupper() != word[:1].isupper():
            spelling = None
        if spelling is not None and spelling in self.space:
            return spelling
        return near[0] if near_matches and len(near := self.near(word)) == 1 else None

    def why_missing(self, word: str) -> str:
        """Return the reason why the model lacks a word."""
        if self.corpus is None:
            return "not in the vectors"
        if (spelling := self.finder.match(word)) and spelling not in self.space:
            return "too rare"
        return "a stop word" if self.corpus.rules.is_stop_word(word) else "not in the corpus"


def missing_words(
    benchmark: WordBenchmark, models: Sequence[ComparedModel], all_matches: Sequence[Sequence[str | None]]
) -> Table:
    """Return the words that some model lacks, first those that cost the most entries."""
    entry_counts = Counter(word for entry in benchmark.entries for word in entry)
    rows = []
    for word, *matches in zip(benchmark.words, *all_matches, strict=True):
        if lacking := [each for each, match in zip(models, matches, strict=True) if match is None]:
            near = dict.fromkeys(other for each in lacking for other in each.near(word))
            names = "all" if len(lacking) == len(models) else "; ".join(each.name for each in lacking)
            rows.append((word, entry_counts[word], lacking[0].why_missing(word), ", ".join(near), names))
    return Table(("word", "entries", "reason", "near_matches", "models"), sorted(rows, key=lambda row: -row[1]))


def covered_entries(benchmark: WordBenchmark, match_of: Mapping[str, str | None]) -> list[bool]:
    """Return whether a model can score each pair, or each categorised word.

    Two of the benchmark's words may be one to the model. For each seed, only the closest spelling stands for it.
    """
    covered = [all(match_of[word] is not None for word in entry) for entry in benchmark.entries]
    claimed_by = {(pair.seed, match_of[pair.seed]): pair.seed for pair in benchmark.pairs}
    for pair_id, pair in sorted(enumerate(benchmark.pairs), key=lambda each: match_of[each[1].word] != each[1].word):
        covered[pair_id] &= claimed_by.setdefault((pair.seed, match_of[pair.word]), pair.word) == pair.word
    return covered
