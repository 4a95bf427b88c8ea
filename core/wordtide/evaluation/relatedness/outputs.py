"""The models' similarities, neighbours and clusters for a benchmark's words. Every score is worked out from these."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.evaluation.relatedness.benchmark import Pair, WordBenchmark
from wordtide.evaluation.relatedness.coverage import ComparedModel, covered_entries
from wordtide.linalg.rows import is_sparse, unit_rows
from wordtide.models.query.role_fillers import RoleFillers
from wordtide.models.space import Space
from wordtide.progress import Progress
from wordtide.serialisation import load_json, map_array, save_array, save_json
from wordtide.tasks import run_tasks

NEIGHBOURS_KEPT = 25
_FILLERS_PER_ROLE = 20
_ROLES = {
    **dict.fromkeys(["nsubj", "subj", "sbj", "subject", "agent", "arg0"], "subjects"),
    **dict.fromkeys(["dobj", "obj", "object", "patient", "theme", "arg1"], "objects"),
    **dict.fromkeys(["amod", "atr", "modifier", "adjective"], "modifiers"),
}
_ARRAYS = ("similarity", "rank", "fit", "clusters")

Matches = Sequence[Sequence[str | None]]
"""For each model, its word for each of the benchmark's."""
_MatchOf = dict[str, str | None]


@dataclass(frozen=True, eq=False)
class ModelOutputs:
    """What some models say about the words of one benchmark."""

    benchmark: WordBenchmark
    models: list[str]
    found: Matches
    """Each model's word for each of the benchmark's. The names of these fields are stored keys."""
    uses: list[int | None]
    """The count of each of the benchmark's words, in the first model that has it and has counts."""
    parts_of_speech: list[str]
    """That of each seed word."""
    neighbours: list[dict[str, list[tuple[str, float]]]]
    """For each model, each seed's nearest words with their cosines."""
    similarity: np.ndarray
    """models × pairs, like the next two; NaN where the model lacks a word."""
    rank: np.ndarray
    """The word's place among its seed's neighbours, from 1; 0 where it has none."""
    fit: np.ndarray
    """The word's thematic fit to its role."""
    clusters: np.ndarray
    """models × 2 × categorised words: the cluster (or −1) among the model's words, and among those of all models."""

    def save(self, folder: Path) -> None:
        """Write its files into a result's folder."""
        lists = {key: value for key, value in vars(self).items() if key not in _ARRAYS}
        lists["benchmark"] = {key: getattr(self.benchmark, key) for key in ("layout", "pairs", "categories")}
        save_json(folder / "answers.json", lists)
        for name in _ARRAYS:
            save_array(folder / f"{name}.npy", getattr(self, name))

    @staticmethod
    def load(folder: Path) -> ModelOutputs:
        """Read it from a result's folder."""
        lists = load_json(folder / "answers.json")
        stored = lists["benchmark"]
        pairs = [Pair(*row) for row in stored["pairs"]]
        lists["benchmark"] = WordBenchmark(stored["layout"], pairs, list(map(tuple, stored["categories"])))
        return ModelOutputs(**lists | {name: map_array(folder / f"{name}.npy") for name in _ARRAYS})


def first_with_trees(models: Sequence[ComparedModel]) -> ComparedModel | None:
    """Return the first model whose corpus has syntax trees, if any."""
    return next((each for each in models if each.corpus and each.corpus.store.has("head.npy")), None)


def query_models(
    benchmark: WordBenchmark,
    models: Sequence[ComparedModel],
    all_matches: Matches,
    k: int,
    progress: Progress,
) -> ModelOutputs:
    """Query each model for the benchmark's words, keeping `k` neighbours of each seed."""
    if benchmark.categories:
        import sklearn.cluster  # noqa: F401  (before the tasks, so that its threads can be limited)
    matches = [dict(zip(benchmark.words, each, strict=True)) for each in all_matches]
    fillers = _typical_fillers(benchmark, first_with_trees(models))
    in_all_models = {word for word in benchmark.words if all(each[word] for each in matches)}

    def task(index: int, progress: Progress) -> tuple[Any, ...]:
        model = models[index]
        match_of = matches[index]
        progress.update(0, f"Scoring {model.name}")
        neighbours, similarity, rank = _rank_neighbours(benchmark, model.space, match_of, k, progress)
        clusters = [_cluster(benchmark, model.space, match_of, among) for among in (match_of.keys(), in_all_models)]
        return neighbours, similarity, rank, _thematic_fit(benchmark, model, match_of, fillers, similarity), clusters

    neighbours, *arrays = zip(*run_tasks(task, [1] * len(models), None, progress), strict=True)
    counts: dict[str, int] = {}
    tags: dict[str, str] = {}
    for model, match_of in zip(models, matches, strict=True):
        for word, match in match_of.items():
            if model.corpus and match and word not in counts:
                counts[word] = int(model.space.counts[model.space.index[match]])
                tags[word] = str(model.corpus.parts_of_speech[model.corpus.word_ids[match]])
    tags |= {pair.seed: pair.part_of_speech for pair in benchmark.pairs if pair.part_of_speech}
    uses = [counts.get(word) for word in benchmark.words]
    seed_tags = [tags.get(seed, "") for seed in benchmark.seeds]
    names = [each.name for each in models]
    return ModelOutputs(benchmark, names, all_matches, uses, seed_tags, list(neighbours), *map(np.array, arrays))


def _rank_neighbours(
    benchmark: WordBenchmark, space: Space, match_of: _MatchOf, k: int, progress: Progress
) -> tuple[dict[str, list[tuple[str, float]]], np.ndarray, np.ndarray]:
    """Return each seed's neighbours, and each pair's cosine and rank."""
    similarity = np.full(len(benchmark.pairs), np.nan)
    rank = np.zeros(len(benchmark.pairs), np.int32)
    covered = covered_entries(benchmark, match_of)
    by_seed = defaultdict(list)
    neighbours = {}
    for pair_id, pair in enumerate(benchmark.pairs):
        by_seed[pair.seed].append(pair_id)
    for done, (seed, pair_ids) in enumerate(by_seed.items()):
        progress.update(done / len(by_seed))
        if (seed_match := match_of[seed]) is None:
            continue
        cosines = space.cosines(space.vector(seed_match))
        order = np.argsort(-cosines, kind="stable")
        order = order[order != space.index[seed_match]]
        rank_of_row = np.zeros(len(cosines), np.int32)
        rank_of_row[order] = np.arange(1, len(order) + 1)
        neighbours[seed] = [(space.words[row], round(float(cosines[row]), 4)) for row in order[:k].tolist()]
        for pair_id in pair_ids:
            if covered[pair_id] and (word := match_of[benchmark.pairs[pair_id].word]) is not None:
                similarity[pair_id] = cosines[space.index[word]]
                rank[pair_id] = rank_of_row[space.index[word]]
    return neighbours, similarity, rank


def _typical_fillers(benchmark: WordBenchmark, treebank: ComparedModel | None) -> dict[tuple[str, str], list[str]]:
    """Return the typical fillers of each seed's roles. One treebank serves all models, so only their vectors differ."""
    slots = {(pair.seed, pair.role) for pair in benchmark.pairs if pair.role in _ROLES}
    if not slots or treebank is None or treebank.corpus is None:
        return {}
    fillers = RoleFillers(treebank.corpus, treebank.documents)
    tables = {seed: fillers.table(treebank.finder.match(seed) or seed).rows for seed in {seed for seed, _ in slots}}
    return {
        (seed, role): [word for relation, word, *_ in tables[seed] if relation == _ROLES[role]][:_FILLERS_PER_ROLE]
        for seed, role in slots
    }


def _thematic_fit(
    benchmark: WordBenchmark,
    model: ComparedModel,
    match_of: _MatchOf,
    fillers: dict[tuple[str, str], list[str]],
    similarity: np.ndarray,
) -> np.ndarray:
    """Return each pair's cosine with the mean of its role's typical fillers or, if none are known, with the seed."""
    space = model.space
    fit = similarity.copy()
    by_slot = defaultdict(list)
    for pair_id, pair in enumerate(benchmark.pairs):
        if np.isfinite(similarity[pair_id]) and fillers.get((pair.seed, pair.role)):
            by_slot[pair.seed, pair.role].append(pair_id)
    for slot, pair_ids in by_slot.items():
        if matched_fillers := [word for filler in fillers[slot] if (word := model.match(filler, near_matches=False))]:
            prototype = np.asarray(unit_rows(space.matrix[space.rows(matched_fillers)]).mean(axis=0))
            rows = space.rows(str(match_of[benchmark.pairs[pair_id].word]) for pair_id in pair_ids)
            fit[pair_ids] = unit_rows(space.matrix[rows]) @ prototype / np.linalg.norm(prototype)
    return fit


def _cluster(benchmark: WordBenchmark, space: Space, match_of: _MatchOf, among: Container[str]) -> np.ndarray:
    """Return k-means clusters of the unit vectors, as many as there are categories; −1 for a missing word."""
    clusters = np.full(len(benchmark.categories), -1, np.int32)
    usable = [n for n, (word, _) in enumerate(benchmark.categories) if word in among and match_of[word]]
    category_count = len({benchmark.categories[n][1] for n in usable})
    if category_count > 1:
        from sklearn.cluster import KMeans

        vectors = unit_rows(space.matrix[space.rows(str(match_of[benchmark.categories[n][0]]) for n in usable)])
        if is_sparse(vectors):  # the same distances, in no more dimensions than there are words
            eigenvalues, axes = np.linalg.eigh((vectors @ vectors.T).toarray())
            vectors = axes * np.sqrt(np.maximum(eigenvalues, 0))
        clusters[usable] = KMeans(category_count, n_init=10, random_state=0).fit_predict(vectors)
    return clusters
