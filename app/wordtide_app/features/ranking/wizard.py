"""The Find changes wizard, and the ranking that needs no wizard."""

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from wordtide import Project, StoredCorpus, StoredModel, WordtideError
from wordtide.change.from_uses.grammar.method import GRAMMAR
from wordtide.change.from_vectors.presets import PRESET
from wordtide.change.networks.hyperparameter_search import count_finished_trials
from wordtide.change.plan import ALL_RANKING_SETTINGS, RANKING_SETTINGS, TEXT_SETTINGS, RankingPlan
from wordtide.change.registry import find_method
from wordtide.models.training import plan_training
from wordtide.results.model.operations import find_model
from wordtide.results.ranking.operations import job_for_corpus, job_for_model
from wordtide.settings import Values
from wordtide.uses.groupings import DOCUMENT, source_choices
from wordtide.uses.sources import SHUFFLE, describe_source_grouping
from wordtide.wording import plural
from wordtide_app.formatting import column_title, format_duration
from wordtide_app.jobs import Job, project_job
from wordtide_app.theme import MARGIN
from wordtide_app.widgets.controls import dropdown, tooltip
from wordtide_app.widgets.corpus.scope import grouping_columns, has_two_dates
from wordtide_app.widgets.corpus.subcorpus import SubcorpusButton
from wordtide_app.widgets.layouts import column, row, with_stretch
from wordtide_app.wizards.base import NameField, PreviewTask, Step, Wizard, labelled_fields
from wordtide_app.wizards.family_choice import RECOMMENDED, FamilyChoice
from wordtide_app.wizards.method_choices import (
    GRAMMAR_FAMILY,
    METHOD_FAMILIES,
    MethodSettings,
    method_obstacles,
    seconds_by_preset,
)

_TOKENS_RANKED_PER_SECOND = 1.5e6
_NEEDS_A_TREEBANK = "It needs a treebank, or tagged texts."
_ABOUT_SOURCES = (
    "A change must show in several independent sources. The chapters of a book, the sentences of a speech or the works "
    "of an author resemble each other, and count as one."
)


class _Request(NamedTuple):
    """The ranking to make. `periods` and `where` apply only if the parent is a corpus."""

    parent: StoredCorpus | StoredModel
    method: str
    settings: Values
    name: str | None
    periods: str | None
    where: dict[str, list[str]]


class _Preview(NamedTuple):
    name: str
    seconds: float
    summary: list[str]
    warnings: list[str]
    preset_seconds: dict[str, float]


class MethodStep(Step):
    """The texts to read, the method, and its settings."""

    title = "Find changes"
    notice_lines = 4

    def __init__(self, project: Project, preferred: StoredCorpus | StoredModel | None) -> None:
        super().__init__()
        self.project = project
        corpora = project.corpora()
        self._parents: list[StoredCorpus | StoredModel] = [*corpora, *project.models()]
        if preferred is None or preferred not in self._parents:
            preferred = (corpora or self._parents)[-1]
        self._scope_parent: StoredCorpus | StoredModel | None = None
        self.parent_box = dropdown("Read", {})
        self.parent_box.addItems([f"{each.name} ({each.kind})" for each in self._parents])
        self.parent_box.setCurrentIndex(self._parents.index(preferred))
        self.subcorpus = SubcorpusButton(with_years=True)
        self.compare = dropdown("Compare", {})
        self.source = dropdown("One source is", {})
        self.source.setToolTip(tooltip(_ABOUT_SOURCES))
        self.name = NameField()
        self.methods = FamilyChoice((GRAMMAR_FAMILY, *METHOD_FAMILIES), "Which method?")
        self.settings = MethodSettings([each for each in ALL_RANKING_SETTINGS if each is not SHUFFLE])
        self.form = self.settings.form
        self.refresh_on(self.parent_box.currentIndexChanged, self.compare.activated, self.source.activated)
        self.refresh_on(self.subcorpus.changed, self.name.textChanged, self.methods.changed, self.settings.changed)

        scope = {"Read": self.parent_box, "Documents": self.subcorpus, "Compare": self.compare}
        self._scope = labelled_fields({**scope, "One source is": self.source, "Name": self.name})
        left = column(self._scope, self.methods, grow=self.methods, spacing=MARGIN)
        right = column(self.methods.details, self.settings, None)
        self.setLayout(with_stretch(row(left, right, spacing=2 * MARGIN), 1, 1))

    @property
    def _parent(self) -> StoredCorpus | StoredModel:
        return self._parents[self.parent_box.currentIndex()]

    def request(self) -> _Request:
        """Return the ranking that the fields describe."""
        [method] = self.methods.selected_keys()
        settings = self.settings.values()
        if source := self.source.currentData():
            settings[SHUFFLE.key] = source
        request = _Request(self._parent, method, settings, self.name.typed(), None, {})
        if isinstance(self._parent, StoredModel):
            return request
        return request._replace(periods=self.compare.currentData(), where=self.subcorpus.where)

    def preview_task(self) -> PreviewTask:
        parent = self._parent
        if parent is not self._scope_parent:
            self._offer_scope(parent)
        model = parent.data if isinstance(parent, StoredModel) else None
        has_text = model is None or model.has_counts
        recommended, _ = find_method(RECOMMENDED, has_text)
        self.methods.recommend(recommended.title, recommended.description)
        corpus = parent.current_corpus if isinstance(parent, StoredModel) else parent
        is_annotated = corpus is not None and bool(corpus.data.morphology or corpus.data.dependencies)
        self.methods.set_obstacles(method_obstacles(model) | ({} if is_annotated else {GRAMMAR.key: _NEEDS_A_TREEBANK}))
        method, _ = find_method(self.methods.selected_keys()[0], has_text)
        self.settings.offer_only((*RANKING_SETTINGS, *(TEXT_SETTINGS if has_text else ()), *method.settings), model)
        return partial(_preview, self.project, self.request())

    def show_preview(self, preview: _Preview) -> None:
        self.seconds = preview.seconds
        self.name.setPlaceholderText(preview.name)
        self.settings.show_times(preview.preset_seconds)
        self.show_summary(*preview.summary, warnings=preview.warnings)

    def _offer_scope(self, parent: StoredCorpus | StoredModel) -> None:
        """Fill the fields that depend on the parent. For a model, whose texts and periods are fixed, hide some."""
        self._scope_parent = parent
        for field in (self.subcorpus, self.compare):
            self._scope.setRowVisible(field, isinstance(parent, StoredCorpus))
        corpus = parent.current_corpus if isinstance(parent, StoredModel) else parent
        self._scope.setRowVisible(self.source, corpus is not None)
        self.source.clear()
        self.source.addItem("what Wordtide finds", None)
        for name in [DOCUMENT, *source_choices(corpus.data)] if corpus else []:
            self.source.addItem(f"each {column_title(name)}", name)
        if isinstance(parent, StoredModel):
            return
        self.subcorpus.offer(parent.data.documents)
        self.compare.clear()
        columns = grouping_columns(parent.data)
        if has_two_dates(parent.data) or not columns:
            self.compare.addItem("Earlier with later texts", None)
            self.compare.addItem("Whole periods of the corpus", parent.definitions.periods)
        for name in columns:
            self.compare.addItem(f"Groups, by {column_title(name)}", f"by:{name}")


def _preview(project: Project, request: _Request) -> _Preview:
    parent = request.parent
    method, _ = find_method(request.method, has_text=True)
    if isinstance(parent, StoredCorpus) and method.needs_model:
        periods = request.periods or parent.definitions.periods
        if (model := find_model(project, parent, periods, request.where)) is None:
            return _preview_with_training(project, parent, periods, request)
        parent = model
    if isinstance(parent, StoredCorpus):
        job = job_for_corpus(parent, request.method, request.settings, request.periods, request.where)
    else:
        job = job_for_model(parent, request.method, request.settings)

    def seconds_with(preset: str) -> float:
        assert isinstance(parent, StoredModel)
        return parent.plan_ranking(request.method, request.settings | {PRESET.key: preset}).seconds

    lines = _describe_plan(job.plan)
    if trials := count_finished_trials(project.folder.checkpoint_folder(job.recipe)):
        lines.append(f"The search resumes after its {plural(trials, 'finished trial')}, and will take less.")
    return _Preview(
        project.free_name(request.name, *job.default_names(use_labels=True)),
        job.plan.seconds,
        lines,
        [*job.notes, *job.plan.notes],
        seconds_by_preset(seconds_with) if PRESET in job.plan.method.settings else {},
    )


def _preview_with_training(project: Project, corpus: StoredCorpus, periods: str, request: _Request) -> _Preview:
    """Return the preview of a ranking for which a model must be trained first."""
    method, _ = find_method(request.method)
    training = plan_training(corpus.data, "auto", periods, request.where, {})
    if obstacle := method.obstacle(training.periods):
        raise WordtideError(f"This method does not suit these texts. {obstacle}")
    line = (
        f"This method reads a model, so the recommended one is trained first, on {len(training.periods)} periods. "
        f"The training will take {format_duration(training.seconds)}, and the ranking comes after it."
    )
    name = project.free_name(request.name, f"Changes by “{method.title}”")
    return _Preview(name, 2 * training.seconds + _ranking_seconds(corpus), [line], training.notes, {})


def _describe_plan(plan: RankingPlan) -> list[str]:
    settings = plan.settings
    has_counts = plan.model is None or plan.model.has_counts
    uses = f"with {plural(settings['min_count'], 'use')} or more " if has_counts else ""
    periods = f"{settings['min_periods']} of {len(plan.periods)} {'periods' if plan.periods[0].years else 'groups'}"
    lines = [
        f"{plural(len(plan.words), 'word')} will be ranked: those {uses}in at least {periods}. It will take "
        f"{format_duration(plan.seconds)}."
    ]
    if plan.sources:
        lines.append(f"{describe_source_grouping(plan.sources.shuffle)} There are {len(plan.sources):,}.")
    return lines


def _ranking_seconds(corpus: StoredCorpus) -> float:
    return 4 + sum(each.tokens for each in corpus.data.documents) / _TOKENS_RANKED_PER_SECOND


class RankingWizard(Wizard):
    """Ranks the words of a corpus or a model by how much they changed."""

    manual_page = "results"

    def __init__(self, parent: QWidget, project: Project, preferred: StoredCorpus | StoredModel | None) -> None:
        self.method = MethodStep(project, preferred)
        super().__init__(parent, "Find changes", "Find changes", [self.method], width=1040)

    def job(self) -> Job:
        step = self.method
        request = step.request()
        scope: dict[str, Any] = {"model": request.parent.name}
        if isinstance(request.parent, StoredCorpus):
            scope = {"corpus": request.parent.name, "periods": request.periods, "where": request.where}
        return project_job(
            "New ranking",
            step.project.path,
            step.seconds,
            Project.rank,
            method=request.method,
            name=request.name or step.name.placeholderText(),
            settings=request.settings,
            **scope,
        )


def rank_with_defaults(parent: QWidget, project: Project, corpus: StoredCorpus) -> Job | Wizard:
    """Return the job of a corpus's default ranking, or the wizard if there are no two dates to compare."""
    if not has_two_dates(corpus.data):
        return RankingWizard(parent, project, corpus)
    return project_job("Finding changes", project.path, _ranking_seconds(corpus), Project.rank, corpus=corpus.name)
