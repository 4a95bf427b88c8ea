"""Ranking the words of a corpus or of a model, and looking up a word's history."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wordtide.change.from_uses.analysis import UseAnalysis
from wordtide.change.from_uses.grammar.method import FEATURES
from wordtide.change.plan import ALL_RANKING_SETTINGS, RankingPlan, check_periods, plan_ranking
from wordtide.change.registry import find_method, recommended_method
from wordtide.change.scoring import rank_words
from wordtide.corpus.partition import Where, select
from wordtide.corpus.periods import MIDPOINT, UNDATED, cut_periods, divide, periods_to_json
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.kinds import Operation, Replay, ResultKind
from wordtide.project.recipes import new_recipe, result_input
from wordtide.project.result import Recipe
from wordtide.project.store import Store
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.model.naming import describe_scope
from wordtide.results.model.operations import recommended_model
from wordtide.results.model.stored import StoredModel
from wordtide.results.ranking.stored import PERIODS_FILE, StoredRanking
from wordtide.serialisation import save_json
from wordtide.settings import Values, resolve
from wordtide.table import Table
from wordtide.uses.timeline import Timeline


@dataclass(frozen=True)
class RankingJob:
    """A ranking's plan, with the corpus or the model that it reads."""

    parent: StoredCorpus | StoredModel
    plan: RankingPlan
    scope: Values
    """For a corpus: `where`, the `periods` between which change is sought, or else `named_periods` to label it."""
    notes: list[str]
    later_corpus: StoredCorpus | None = None
    """For a model: the revision that gives the dates and columns, if that is not the model's own."""

    @property
    def inputs(self) -> list[StoredCorpus | StoredModel]:
        return [self.parent, self.later_corpus] if self.later_corpus else [self.parent]

    @property
    def recipe(self) -> Recipe:
        plan = self.plan
        details = {"method": plan.method.key, "chosen_because": plan.reason, "settings": plan.recorded_settings}
        test = {"test": plan.sources.describe()} if plan.sources else {}
        action = "rank" if isinstance(self.parent, StoredModel) else "find-changes"
        inputs = {role: named for each in self.inputs for role, named in result_input(each).items()}
        return new_recipe(action, inputs=inputs, **details, **self.scope, **test)

    def default_names(self, use_labels: bool = False) -> list[str]:
        """Return the names to try in turn. With `use_labels`, a method goes by its title and not its key."""
        plan = self.plan
        scope: Mapping[str, Any] = self.scope or self.parent.recipe
        method = f"“{plan.method.title}”" if use_labels else plan.method.key
        default_method, _ = recommended_method(has_text=plan.timeline is not None)
        title = "Changes" if plan.method.key == default_method else f"Changes by {method}"
        is_by_year = plan.timeline is not None and not plan.timeline.has_fixed_periods
        period_count = 0 if is_by_year else len(plan.periods)
        description = describe_scope(scope.get("where", {}), scope.get("periods"), period_count)
        if (features := plan.settings.get(FEATURES.key, FEATURES.default)) != FEATURES.default:
            title = f"Changes of {features}"
        return [", ".join(filter(None, [title, description])), f"{title} in {self.parent.name}"]


def rank(
    store: Store,
    method: str = "auto",
    *,
    name: str | None = None,
    corpus: str | StoredCorpus | None = None,
    periods: str | None = None,
    where: Where | None = None,
    model: str | StoredModel | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredRanking:
    """Rank words by how much they changed, and date each change.

    `corpus` and `where` choose the texts, and `periods` allows change points only between those periods. Without
    these, the texts and periods are those of `model`, or else of the newest model, if there is any. A method that needs
    vectors and has no model trains the recommended one.
    """
    progress = progress or Progress()
    settings = dict(settings or {})
    ranking_method, _ = find_method(method, has_text=True)
    chooses_texts = corpus is not None or periods is not None or bool(where)
    if model is not None and chooses_texts:
        raise WordtideError("A model has its own texts and periods. Name either a model, or a corpus and periods.")
    if name is not None:
        store.free_name(name)  # refuses a taken name before any training

    if model is not None or (not chooses_texts and store.all(StoredModel)):
        stored_model = store.get(StoredModel, model)
        if ranking_method.needs_model or stored_model.corpus is None or len(stored_model.data.periods) > 1:
            return _run(store, job_for_model(stored_model, method, settings), name, progress)
        corpus = stored_model.current_corpus  # a model without periods gives only its texts
        where = stored_model.recipe["where"]

    stored_corpus = store.get(StoredCorpus, corpus)
    periods = stored_corpus.definitions.resolve_periods(periods)
    if not ranking_method.needs_model:
        return _run(store, job_for_corpus(stored_corpus, method, settings, periods, where), name, progress)
    # Check the request before spending time on training.
    resolve(ALL_RANKING_SETTINGS, settings)
    periods = periods or stored_corpus.definitions.periods
    check_periods(ranking_method, divide(stored_corpus.data, select(stored_corpus.data, where), periods)[0])
    training_progress, ranking_progress = progress.split(1, 1)
    trained = recommended_model(store, stored_corpus, periods, where, training_progress)
    return _run(store, job_for_model(trained, method, settings, stored_corpus), name, ranking_progress)


def history(
    store: Store,
    query: str,
    *,
    ranking: str | StoredRanking | None = None,
    corpus: str | StoredCorpus | None = None,
    against: str = "earliest",
    by: str | None = None,
) -> Table:
    """Return, for each year, how similar a word's or query's uses are to those of some reference years.

    The texts are those of a ranking: by default, the newest. With `corpus`, or without any ranking, they are all that
    are dated. `against` is “earliest”, “latest”, or years such as “1950..1960”. `by` gives a curve for each value of a
    column.
    """
    if ranking is not None and corpus is not None:
        raise WordtideError("A ranking has its own texts. Name either a ranking or a corpus.")
    if ranking is not None or (corpus is None and store.all(StoredRanking)):
        return store.get(StoredRanking, ranking).history(query, against=against, by=by)
    return store.get(StoredCorpus, corpus).histories.table(query, against, by)


def job_for_model(
    model: StoredModel, method: str, settings: Mapping[str, Any], corpus: StoredCorpus | None = None
) -> RankingJob:
    """Return the job that ranks a model's words. `corpus` is a revision for which it is valid, or else the newest."""
    corpus = corpus or model.current_corpus
    later = None if corpus is model.corpus else corpus
    return RankingJob(model, model.plan_ranking(method, settings, corpus), {}, [], later)


def job_for_corpus(
    corpus: StoredCorpus,
    method: str,
    settings: Mapping[str, Any],
    periods: str | None = None,
    where: Where | None = None,
    named_periods: str | None = None,
) -> RankingJob:
    """Return the job that ranks a corpus's words.

    Without `periods`, a change may lie at any year. The corpus's own periods then only label it and choose the words.
    """
    data = corpus.data
    where = dict(where or {})
    documents = select(data, where)
    if periods:
        division = cut_periods(data, documents, periods, MIDPOINT)
        period_list = division.periods
        notes = division.notes
    else:
        named_periods = corpus.definitions.periods_covering(documents, named_periods)
        period_list, notes = divide(data, documents, named_periods)
        notes = [note for note in notes if note.startswith(UNDATED)]
    plan = plan_ranking(None, method, dict(settings), Timeline(data, period_list, has_fixed_periods=bool(periods)))
    return RankingJob(corpus, plan, {"periods": periods, "named_periods": named_periods, "where": where}, notes)


def _run(store: Store, job: RankingJob, name: str | None, progress: Progress) -> StoredRanking:
    """Carry out a job, and store its ranking."""
    name = store.free_name(name, *job.default_names())
    recipe = job.recipe
    with store.folder.drafting() as draft, store.folder.checkpointing(recipe) as checkpoints:
        ranking, tuned_settings = rank_words(job.plan, checkpoints, progress, _reusable_analysis(store, job))
        ranking.save(draft)
        if job.plan.model is None or job.later_corpus:
            save_json(draft / PERIODS_FILE, periods_to_json(job.plan.periods))
        notes = [*job.notes, *job.plan.notes]
        return store.publish(StoredRanking, draft, name, job.inputs, {**recipe, "chosen": tuned_settings}, notes)


def _reusable_analysis(store: Store, job: RankingJob) -> UseAnalysis | None:
    """Return the analysis of the uses from an earlier ranking with the same inputs, words and test, if any."""

    def test_key(recipe: Mapping[str, Any]) -> tuple[Any, ...]:
        return recipe.get("test"), recipe["settings"].get("seed"), recipe["versions"]

    plan = job.plan
    if not plan.tests or plan.reads_uses:
        return None
    for other in store.all(StoredRanking):
        if other.input_ids == [each.id for each in job.inputs] and test_key(other.recipe) == test_key(job.recipe):
            with suppress(WordtideError):  # a damaged ranking must not stand in the way of a new one
                is_of_meaning = other.data.evidence and not other.data.is_by_grammar
                if is_of_meaning and other.data.row_of.keys() == set(plan.words):
                    return other.data.analysis.reordered(np.array([other.data.row_of[word] for word in plan.words]))
    return None


def _rank_model_again(store: Store, replay: Replay) -> StoredRanking:
    model, *later = replay.inputs
    # An update reads the newest revision, and a recipe file the one that it names.
    corpus = None if replay.earlier else next(iter(later), model.corpus)
    job = job_for_model(model, replay.recipe["method"], replay.recipe["settings"], corpus)
    return _run(store, replace(job, notes=replay.recipe.get("notes", [])), replay.name, replay.progress)


def _rank_corpus_again(store: Store, replay: Replay) -> StoredRanking:
    details = {key: replay.recipe[key] for key in ("method", "settings", "periods", "where", "named_periods")}
    return _run(store, job_for_corpus(replay.inputs[0], **details), replay.name, replay.progress)


RANKING = ResultKind(
    StoredRanking,
    "Rank the words",
    Operation("rank", _rank_model_again, parent_kind="model", weight=3, other_inputs=("corpus",)),
    Operation("find-changes", _rank_corpus_again, parent_kind="corpus", weight=3),
)
