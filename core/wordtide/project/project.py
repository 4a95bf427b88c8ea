"""A project: the one way in for the window, the command line and other programs."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from wordtide.change.plan import plan_ranking
from wordtide.change.ranking import rank_words
from wordtide.corpus.corpus import save_revision
from wordtide.corpus.dates import read_date
from wordtide.corpus.import_plan import DATES_DISAGREE, UNDATED, plan_import
from wordtide.corpus.import_settings import ImportRequest
from wordtide.corpus.importing import TOKEN_FOLDER, import_corpus, summarise
from wordtide.errors import WordtideError
from wordtide.files import load_json, save_json
from wordtide.models.training import plan_training, train_model
from wordtide.progress import Progress
from wordtide.project.folder import RECORD_FILE, ProjectFolder, content_hash
from wordtide.project.recipes import file_input, recipe
from wordtide.project.results import RESULT_TYPES, Result, StoredCorpus, StoredModel, StoredRanking
from wordtide.settings import unknown

PathLike = str | os.PathLike[str]
Kind = TypeVar("Kind", bound=Result)

_NEXT_STEP = {"corpus": "Import texts", "model": "Train a model", "ranking": "Rank the words", "result": "Import texts"}


class Project:
    """A movable folder of corpora, models and rankings. `Project(path)` opens one."""

    def __init__(self, path: PathLike) -> None:
        self.folder = ProjectFolder(Path(path))
        self.path = self.folder.path
        self.name = self.folder.marker.stem
        self.faults: list[str] = []
        """Results that could not be read. The others stay usable."""
        self._known: dict[str, Result] = {}

    @classmethod
    def create(cls, path: PathLike) -> Project:
        """Start a project in a new or empty folder."""
        return cls(ProjectFolder.create(Path(path)).path)

    def results(self) -> list[Result]:
        """Everything in the folder now, oldest first, with earlier revisions of corpora."""
        found, faults = {}, []
        for folder in self.folder.result_folders():
            try:
                record = load_json(folder / RECORD_FILE)
                result = self._known.get(record["id"]) or RESULT_TYPES[record["kind"]](self, folder, record)
                found[result.id] = result
            except (WordtideError, KeyError, TypeError):
                faults.append(f"“{folder}” is damaged, or was made by a newer Wordtide, and cannot be shown.")
        self._known, self.faults = found, faults
        return list(found.values())

    def by_id(self, identifier: str) -> Result:
        if identifier not in self._known:
            self.results()
        if identifier not in self._known:
            raise WordtideError("The corpus or model that this was made from is missing from the project.")
        return self._known[identifier]

    def made_from(self, source: Result) -> list[Result]:
        """As of the last look at the folder."""
        return [result for result in list(self._known.values()) if result.source_id == source.id]

    def corpora(self) -> list[StoredCorpus]:
        return [corpus for corpus in self._all(StoredCorpus) if not corpus.outdated]

    def models(self) -> list[StoredModel]:
        return self._all(StoredModel)

    def rankings(self) -> list[StoredRanking]:
        return self._all(StoredRanking)

    def corpus(self, name: str | None = None) -> StoredCorpus:
        """The corpus of that name, or the newest. So too for `model` and `ranking`."""
        return self._named(StoredCorpus, name)

    def model(self, name: str | None = None) -> StoredModel:
        return self._named(StoredModel, name)

    def ranking(self, name: str | None = None) -> StoredRanking:
        return self._named(StoredRanking, name)

    def result(self, name: str) -> Result:
        return self._named(Result, name)

    def import_texts(
        self,
        paths: PathLike | Sequence[PathLike],
        *,
        name: str | None = None,
        metadata: PathLike | None = None,
        language: str | None = None,
        stopwords: PathLike | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredCorpus:
        """Read files and folders into a new corpus."""
        sources = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
        table, stop_list = (None if path is None else Path(path) for path in (metadata, stopwords))
        request = ImportRequest(sources, table, language, stop_list, dict(settings or {}))
        progress = progress or Progress()
        progress.update(0, "Looking for texts and dates")
        rules, plan, used = request.word_rules(), plan_import(request), request.settings()
        name = self.free_name(name, default_corpus_name(sources))
        if plan.table:
            used["key_column"] = "+".join(plan.table.key_columns)
            used["date_column"] = "+".join(plan.table.date_columns) or None
        used["lemmatise"] = rules.lemmatise
        with self.folder.drafting() as draft:
            findings = import_corpus(draft, plan, used, rules, progress)
            save_json(draft / "report.json", findings)
            inputs = {
                "texts": {"name": sources[0].resolve().name, "hash": content_hash(draft / TOKEN_FOLDER)},
                "metadata": file_input(table),
                "stopwords": file_input(stop_list),
            }
            made = recipe("import", inputs=inputs, language=rules.language, settings=used)
            return self._publish(StoredCorpus, draft, name, None, made, summarise(findings))

    def redate(
        self,
        dates: Mapping[str, str | int],
        *,
        corpus: str | StoredCorpus | None = None,
        progress: Progress | None = None,
    ) -> StoredCorpus:
        """Give documents, by name, new dates. That makes a new revision; earlier results keep theirs."""
        (progress or Progress()).update(0, "Saving the new dates")
        old = self.corpus(corpus.name if isinstance(corpus, StoredCorpus) else corpus)
        documents = {document.name: document for document in old.data.documents}
        for document, date in dates.items():
            if document not in documents:
                raise WordtideError(f"The corpus “{old.name}” has no document “{document}”.")
            documents[document] = replace(documents[document], years=read_date(str(date)), dated_by="hand")
        findings = [
            finding
            for finding in old.findings()
            if not (finding.file in dates and finding.kind in (UNDATED, DATES_DISAGREE))
        ]
        with self.folder.drafting() as draft:
            save_revision(draft, list(documents.values()), old.data.rules, old.data.lexicon)
            save_json(draft / "report.json", findings)
            made = recipe("redate", inputs=_input(old), dates={name: str(date) for name, date in dates.items()})
            return self._publish(StoredCorpus, draft, old.name, old, made, summarise(findings))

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
        """Train a space for each period, or a single one if `periods` is None."""
        source = corpus if isinstance(corpus, StoredCorpus) else self.corpus(corpus)
        plan = plan_training(source.data, kind, periods, where or {}, dict(settings or {}))
        name = self.free_name(name, default_model_name(plan.kind.key, len(plan.periods)))
        with self.folder.drafting() as draft:
            train_model(draft, source.data, plan, progress or Progress())
            made = recipe(
                "train",
                inputs=_input(source),
                kind=plan.kind.key,
                chosen_because=plan.reason,
                periods=periods,
                period_limits={period.name: period.years for period in plan.periods},
                where=dict(where or {}),
                settings={key: value for key, value in plan.settings.items() if key != "threads"},
            )
            return self._publish(StoredModel, draft, name, source, made, plan.notes)

    def rank(
        self,
        method: str = "auto",
        *,
        name: str | None = None,
        model: str | StoredModel | None = None,
        settings: Mapping[str, Any] | None = None,
        progress: Progress | None = None,
    ) -> StoredRanking:
        """Rank a model's words by how much their usage changed."""
        source = model if isinstance(model, StoredModel) else self.model(model)
        plan = plan_ranking(source.data, method, dict(settings or {}))
        name = self.free_name(name, default_ranking_name(plan.method.key))
        with self.folder.drafting() as draft:
            corpus = source.corpus.data
            totals = corpus.count_words([n for period in source.data.periods for n in period.documents])
            counts = totals[np.array([corpus.word_ids[word] for word in plan.words])]
            rank_words(source.data, plan, counts, progress or Progress()).save(draft)
            made = recipe(
                "rank",
                inputs=_input(source),
                method=plan.method.key,
                chosen_because=plan.reason,
                settings=plan.settings,
            )
            return self._publish(StoredRanking, draft, name, source, made, plan.notes)

    def free_name(self, asked: str | None, default: str = "") -> str:
        """Names are unique in a project. A default is numbered if need be; a name that was asked for is not."""
        taken = {result.name.lower() for result in self.results()}
        if asked is None:
            return first_free_name(default, lambda name: name.lower() in taken)
        name = " ".join(asked.split())
        if not name:
            raise WordtideError("The name is empty. Type one.")
        if name.lower() in taken:
            raise WordtideError(f"The project already has something called “{name}”. Choose another name.")
        return name

    def _all(self, kind: type[Kind]) -> list[Kind]:
        return [result for result in self.results() if isinstance(result, kind)]

    def _named(self, kind: type[Kind], name: str | None) -> Kind:
        results = self._all(kind)
        if not results:
            fault = f" {self.faults[0]}" if self.faults else ""
            raise WordtideError(f"The project has no {kind.kind} yet. {_NEXT_STEP[kind.kind]} first.{fault}")
        if name is None and self.faults:
            raise WordtideError(f"{self.faults[0]} It may be the newest {kind.kind}, so name the one you mean.")
        for result in reversed(results):
            if name is None or result.name.lower() == " ".join(name.lower().split()):
                return result
        raise unknown(kind.kind, str(name), dict.fromkeys(result.name for result in results))

    def _publish(
        self, kind: type[Kind], draft: Path, name: str, source: Result | None, made: dict[str, Any], notes: list[str]
    ) -> Kind:
        record = {"kind": kind.kind, "name": name, "source": source and source.id, "notes": notes, "recipe": made}
        folder = self.folder.publish(draft, record)
        result = kind(self, folder, load_json(folder / RECORD_FILE))
        self._known[result.id] = result
        return result


def _input(source: Result) -> dict[str, dict[str, str]]:
    return {source.kind: {"name": source.name, "hash": source.content_hash}}


def first_free_name(default: str, is_taken: Callable[[str], bool]) -> str:
    """The default itself, or else with 2, 3 and so on after it."""
    numbered = (default if number == 1 else f"{default} {number}" for number in count(1))
    return next(name for name in numbered if not is_taken(name))


def default_corpus_name(paths: Sequence[Path]) -> str:
    path = paths[0].resolve()
    return (
        " ".join((path.parent.name if len(paths) > 1 else path.name if path.is_dir() else path.stem).split()) or "texts"
    )


def default_model_name(kind: str, periods: int) -> str:
    return kind + (f", {periods} periods" if periods > 1 else "")


def default_ranking_name(method: str) -> str:
    return f"Changes ({method})"
