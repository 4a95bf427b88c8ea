"""A project's stored results: listing them, finding one by name, adding one and deleting one."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from wordtide.errors import WordtideError, some_of
from wordtide.files import load_json
from wordtide.project.assessments import StoredEvaluation, StoredExperiment
from wordtide.project.campaigns import StoredCampaign, recovered_record
from wordtide.project.comparisons import StoredComparison
from wordtide.project.deletion import Deletion, plan_deletion
from wordtide.project.folder import RECORD_FILE, ProjectFolder, seal
from wordtide.project.naming import first_free_name
from wordtide.project.notebook import Notebook
from wordtide.project.results import Result, StoredCorpus, UnreadableResult
from wordtide.project.stored_model import StoredModel
from wordtide.project.stored_ranking import StoredRanking, StoredStability
from wordtide.settings import unknown

PathLike = str | os.PathLike[str]
Kind = TypeVar("Kind", bound=Result)

RESULT_TYPES = {
    kind.kind: kind
    for kind in (
        StoredCorpus,
        StoredModel,
        StoredRanking,
        StoredStability,
        StoredEvaluation,
        StoredExperiment,
        StoredComparison,
        StoredCampaign,
    )
}
_RECORD_TYPES = {"id": str, "kind": str, "name": str, "source": str | None, "notes": list, "recipe": dict}
_NEXT_STEP = {
    "corpus": "Import texts",
    "model": "Train a model",
    "ranking": "Rank the words",
    "comparison": "Compare models",
    "campaign": "Start a campaign",
    "result": "Import texts",
}


class Catalogue:
    def __init__(self, path: PathLike) -> None:
        self.folder = ProjectFolder(Path(path))
        self.path = self.folder.path
        self.name = self.folder.marker.stem
        self.notebook = Notebook(self.path)
        self.unreadable: list[UnreadableResult] = []
        """As of the last look at the folder. The other results stay usable."""
        self._known: dict[str, Result] = {}

    def results(self) -> list[Result]:
        """Everything readable in the folder now, oldest first, with earlier revisions of corpora."""
        found = [self._read(folder) for folder in self.folder.result_folders()]
        self.unreadable = [each for each in found if isinstance(each, UnreadableResult)]
        self._known = known = {each.id: each for each in found if not isinstance(each, UnreadableResult)}
        return list(known.values())

    def _read(self, folder: Path) -> Result:
        source_id = None
        with suppress(WordtideError, KeyError, TypeError):
            record = load_json(folder / RECORD_FILE)
            if all(isinstance(record[key], expected) for key, expected in _RECORD_TYPES.items()):
                source_id = record["source"]
                return self._known.get(record["id"]) or RESULT_TYPES[record["kind"]](self, folder, record)
        with suppress(WordtideError, KeyError):
            record = recovered_record(folder)
            return self._known.get(record["id"]) or StoredCampaign(self, folder, record)
        return UnreadableResult(self, folder, source_id)

    def find(self, identifier: str) -> Result | None:
        if identifier not in self._known:
            self.results()
        return self._known.get(identifier) or next((each for each in self.unreadable if each.id == identifier), None)

    def by_id(self, identifier: str) -> Result:
        if result := self.find(identifier):
            return result
        raise WordtideError(
            "A corpus, model or ranking that this needs is damaged, or is no longer in the project. "
            "Restore the project from a copy, or delete what was made from it."
        )

    def made_from(self, source: Result) -> list[Result]:
        """As of the last look at the folder."""
        return [result for result in list(self._known.values()) if result.source_id == source.id]

    def corpora(self) -> list[StoredCorpus]:
        return [corpus for corpus in self._all(StoredCorpus) if not corpus.outdated]

    def models(self) -> list[StoredModel]:
        return self._all(StoredModel)

    def rankings(self) -> list[StoredRanking]:
        return self._all(StoredRanking)

    def evaluations(self) -> list[StoredEvaluation]:
        return self._all(StoredEvaluation)

    def experiments(self) -> list[StoredExperiment]:
        return self._all(StoredExperiment)

    def comparisons(self) -> list[StoredComparison]:
        return self._all(StoredComparison)

    def campaigns(self) -> list[StoredCampaign]:
        return self._all(StoredCampaign)

    def corpus(self, name: str | None = None) -> StoredCorpus:
        """The corpus of that name, or the newest. So too for the next three."""
        return self._named(StoredCorpus, name)

    def model(self, name: str | None = None) -> StoredModel:
        return self._named(StoredModel, name)

    def ranking(self, name: str | None = None) -> StoredRanking:
        return self._named(StoredRanking, name)

    def campaign(self, name: str | None = None) -> StoredCampaign:
        return self._named(StoredCampaign, name)

    def result(self, name: str) -> Result:
        self.results()
        unreadable = (each for each in self.unreadable if each.name.lower() == name.strip().lower())
        return next(unreadable, None) or self._named(Result, name)

    def deletion(self, result: str | Result) -> Deletion:
        """What deleting a result would take with it."""
        everything = [*self.results(), *self.unreadable]
        asked = self.result(result) if isinstance(result, str) else result
        for each in everything:
            if each.id == asked.id:
                return plan_deletion(each, everything)
        raise WordtideError(f"“{asked.name}” is no longer in the project.")

    def delete(self, result: str | Result, *, dependents: bool = False) -> list[str]:
        """Delete a result for good, and give the names of all that went. A corpus goes with all its revisions.

        If others were made from it, it is refused with their names, unless `dependents` lets them go too.
        """
        plan = self.deletion(result)
        if plan.dependents and not dependents:
            names = some_of((f"the {each.kind} “{each.name}”" for each in plan.dependents), len(plan.dependents))
            raise WordtideError(
                f"“{plan.result.name}” was not deleted, because these depend on it: {names}. "
                "Delete them first, or add --with-dependents (in Python, dependents=True)."
            )
        try:
            for each in plan.doomed:
                self.folder.withdraw(each.location)
                each.release()
        finally:
            self.results()
            self.folder.sweep()
        return [each.name for each in (plan.result, *plan.dependents)]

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

    def _given(self, kind: type[Kind], given: str | Kind | None) -> Kind:
        """An argument may be a result, its name, or None for the newest."""
        return self._named(kind, given) if given is None or isinstance(given, str) else given

    def _named(self, kind: type[Kind], name: str | None) -> Kind:
        results = self._all(kind)
        if not results:
            fault = f" {self.unreadable[0].fault}" if self.unreadable else ""
            raise WordtideError(f"The project has no {kind.kind} yet. {_NEXT_STEP[kind.kind]} first.{fault}")
        if name is None and (newer := [each for each in self.unreadable if _number(each) > _number(results[-1])]):
            raise WordtideError(f"{newer[0].fault} It may be the newest {kind.kind}, so name the one you mean.")
        for result in reversed(results):
            if name is None or result.name.lower() == " ".join(name.lower().split()):
                return result
        raise unknown(kind.kind, str(name), dict.fromkeys(result.name for result in results))

    def _publish(
        self, kind: type[Kind], draft: Path, name: str, source: Result | None, made: dict[str, Any], notes: list[str]
    ) -> Kind:
        content = seal(draft)
        name = self._name_after_waiting(name, source, is_revision=kind is StoredCorpus and source is not None)
        record = {"kind": kind.kind, "name": name, "source": source and source.id, "notes": notes, "recipe": made}
        folder = self.folder.publish(draft, record | content)
        result = kind(self, folder, load_json(folder / RECORD_FILE))
        self._known[result.id] = result
        return result

    def _name_after_waiting(self, name: str, source: Result | None, is_revision: bool) -> str:
        """While the work ran, another window may have taken its name, or deleted or revised its source."""
        present = {each.id: each for each in self.results()}
        if source and source.id not in present:
            raise WordtideError(f"“{source.name}” is no longer in the project, so nothing was saved.")
        if source and is_revision and present[source.id].outdated:
            raise WordtideError(f"“{name}” was edited elsewhere meanwhile, so this edit was not saved. Make it again.")
        return name if is_revision else self.free_name(None, name)


def _number(result: Result) -> int:
    return int(result.location.name)
