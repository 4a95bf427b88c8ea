"""A project: the one way in for the window, the command line and other programs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordtide.benchmarks.gold import read_gold
from wordtide.corpus.dates import read_date
from wordtide.corpus.editing import DATE, DocumentEdit
from wordtide.corpus.import_settings import TABLE_SETTINGS, ImportRequest
from wordtide.corpus.word_rules import WordRules
from wordtide.corpus.word_settings import WordChoices, WordList
from wordtide.files import save_json
from wordtide.models.training import TrainingPlan, plan_training
from wordtide.models.vector_files.importing import import_vectors, plan_vectors
from wordtide.models.vector_files.reading import VECTOR_ENCODING
from wordtide.progress import Progress
from wordtide.project.catalogue import PathLike
from wordtide.project.findings import Findings
from wordtide.project.folder import ProjectFolder
from wordtide.project.grids import GridRequest, plan_grid
from wordtide.project.naming import (
    default_model_name,
    default_source_name,
)
from wordtide.project.recipe_files import Recipe
from wordtide.project.recipes import file_input, model_recipe, recipe, result_input
from wordtide.project.repeating import repeat
from wordtide.project.results import Result, StoredCorpus
from wordtide.project.revisions import import_into, revise_into, revised_rules
from wordtide.project.stored_model import LABELS_FILE, StoredModel
from wordtide.project.training_runs import refuse_what_cannot_fit, train_into
from wordtide.settings import resolve


class Project(Findings):
    """A movable folder of corpora, models, rankings and their scores. `Project(path)` opens one."""

    @classmethod
    def create(cls, path: PathLike) -> Project:
        """Start a project in a new or empty folder."""
        return cls(ProjectFolder.create(Path(path)).path)

    def import_texts(
        self,
        paths: PathLike | Sequence[PathLike],
        *,
        name: str | None = None,
        metadata: PathLike | None = None,
        language: str | None = None,
        stopwords: PathLike | None = None,
        phrases: PathLike | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredCorpus:
        """Read files, folders and archives into a new corpus."""
        sources = _paths(paths)
        table, stop_list, phrase_list = (
            None if path is None else Path(path) for path in (metadata, stopwords, phrases)
        )
        request = ImportRequest(sources, table, language, stop_list, dict(settings or {}), phrase_list)
        name = self.free_name(name, default_source_name(sources) if sources else "texts")
        with self.folder.drafting() as draft:
            made = import_into(draft, request, progress or Progress())
            return self._publish(StoredCorpus, draft, name, None, made.recipe, made.notes)

    def import_vectors(
        self,
        paths: PathLike | Sequence[PathLike],
        *,
        name: str | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredModel:
        """Read ready-made vectors as a model: one file, or a file for each period with its year in the name."""
        used, plan = resolve([VECTOR_ENCODING], settings or {}), plan_vectors(_paths(paths))
        name = self.free_name(name, default_source_name(_paths(paths), "vectors"))
        labels = read_gold(plan.labels) if plan.labels else None
        with self.folder.drafting() as draft:
            notes = import_vectors(draft, plan, used["encoding"], progress or Progress())
            if labels:
                save_json(draft / LABELS_FILE, {"changed": labels.changed, "graded": labels.graded})
            inputs = {file.period.name: file_input(file.path) for file in plan.files}
            inputs["labels"] = file_input(plan.labels)
            made = recipe("import-vectors", inputs=inputs, kind="imported", chosen_because="", settings=used)
            return self._publish(StoredModel, draft, name, None, made, notes)

    def redate(
        self,
        dates: Mapping[str, str | int],
        *,
        corpus: str | StoredCorpus | None = None,
        progress: Progress | None = None,
    ) -> StoredCorpus:
        """Give documents, by name, new dates. That makes a new revision; earlier results keep theirs."""
        for date in dates.values():
            read_date(str(date))
        return self.edit_documents(
            {name: {DATE: date} for name, date in dates.items()}, corpus=corpus, progress=progress
        )

    def edit_documents(
        self,
        values: Mapping[str, Mapping[str, str | int]] | None = None,
        *,
        corpus: str | StoredCorpus | None = None,
        metadata: PathLike | None = None,
        split: str | Sequence[str] = (),
        leave_out: str | Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredCorpus:
        """A new revision with documents split at their books, joined to a table, edited or left out, in that order."""
        old = self.corpus(corpus.name if isinstance(corpus, StoredCorpus) else corpus)
        edit, table = DocumentEdit(old.data, old.findings()), None if metadata is None else Path(metadata)
        columns = resolve(TABLE_SETTINGS, settings or {})
        split, leave_out = ([names] if isinstance(names, str) else names for names in (split, leave_out))
        edit.set_values({name: cells for name, cells in (values or {}).items() if name in split})  # the parts inherit
        if split:
            edit.split(split)
        if table:
            edit.join(table, columns)
        edit.set_values({name: cells for name, cells in (values or {}).items() if name not in split})
        edit.leave_out(leave_out)
        changes = {
            "values": {name: dict(cells) for name, cells in (values or {}).items()},
            "split": list(split),
            "left_out": list(leave_out),
        }
        made = recipe(
            "edit-documents", inputs=result_input(old) | {"metadata": file_input(table)}, settings=columns, **changes
        )
        return self._revise(old, edit, old.data.rules, made, progress)

    def prepare_words(
        self,
        *,
        corpus: str | StoredCorpus | None = None,
        language: str | None = None,
        stopwords: WordList | None = None,
        phrases: WordList | None = None,
        corrections: Mapping[str, str] | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredCorpus:
        """A new revision that counts words differently. Whatever is not given stays as it is."""
        old = self.corpus(corpus.name if isinstance(corpus, StoredCorpus) else corpus)
        rules = revised_rules(old, language, stopwords, phrases, corrections or {}, settings or {})
        made = recipe("prepare-words", inputs=result_input(old), **asdict(WordChoices.behind(rules)))
        return self._revise(old, DocumentEdit(old.data, old.findings()), rules, made, progress)

    def _revise(
        self, old: StoredCorpus, edit: DocumentEdit, rules: WordRules, made: dict[str, Any], progress: Progress | None
    ) -> StoredCorpus:
        with self.folder.drafting() as draft:
            notes = revise_into(draft, old, edit, rules, progress or Progress())
            return self._publish(StoredCorpus, draft, old.name, old, made, notes)

    def train(
        self,
        kind: str = "auto",
        *,
        name: str | None = None,
        corpus: str | StoredCorpus | None = None,
        periods: str | None = None,
        where: Mapping[str, str | Sequence[str]] | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredModel:
        """Train a space for each period, or a single one if `periods` is None.

        If it is interrupted, the same call goes on from the periods that were finished.
        """
        source = self._given(StoredCorpus, corpus)
        plan = plan_training(source.data, kind, periods, where or {}, dict(settings or {}))
        name = self.free_name(name, default_model_name(plan.kind.key, len(plan.periods)))
        refuse_what_cannot_fit(self.folder, source, [plan])
        return self._train(source, plan, name, progress or Progress())

    def train_grid(
        self,
        kinds: str | Sequence[str] | None = None,
        *,
        windows: Sequence[int | str] | None = None,
        preset: str | None = None,
        name: str | None = None,
        corpus: str | StoredCorpus | None = None,
        periods: str | None = None,
        where: Mapping[str, str | Sequence[str]] | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> list[StoredModel]:
        """Train each kind, or each of a preset's models, with each window. Every one is kept as soon as it is done."""
        source = self._given(StoredCorpus, corpus)
        request = GridRequest([kinds] if isinstance(kinds, str) else kinds, windows, preset, name)
        plans = plan_grid(self, source, request, periods, where or {}, dict(settings or {}))
        parts = (progress or Progress()).split(*(plan.seconds for plan in plans.values()))
        return [
            self._train(source, plan, title, part.within(f"{number} of {len(plans)}, {title}") if parts[1:] else part)
            for number, ((title, plan), part) in enumerate(zip(plans.items(), parts, strict=True), 1)
        ]

    def run_recipe(
        self, path: PathLike, *, sources: PathLike | Sequence[PathLike] = (), progress: Progress | None = None
    ) -> Result:
        """Repeat a recipe file. The files that it names are sought in `sources`, and beside it."""
        return repeat(self, Recipe.read(Path(path)), _paths(sources), progress or Progress())

    def _train(self, source: StoredCorpus, plan: TrainingPlan, name: str, progress: Progress) -> StoredModel:
        made = model_recipe(source, plan)
        with self.folder.drafting() as draft, self.folder.searching(made) as kept:
            notes = train_into(draft, kept, self.folder, source, plan, progress)
            return self._publish(StoredModel, draft, name, source, made, notes)


def _paths(paths: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
