"""Carrying out a recipe file in a project."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.recipe_files import Recipe, Step, find_file, needed_files
from wordtide.project.results import Result
from wordtide.uses.encoders import WIDE

if TYPE_CHECKING:
    from wordtide.project.project import Project

_WEIGHTS = {"import": 3, "train": 5, "rank": 3, "check-stability": 40}


@dataclass(frozen=True)
class Repetition:
    corpus: Result | None
    """One in the project with the very content that the recipe needs. Its texts are then not read again."""
    steps: list[Step]
    files: list[dict[str, Path]]
    """For each step, by the names that it knows them by."""


def plan_repetition(present: Sequence[Result], recipe: Recipe, sources: Sequence[Path]) -> Repetition:
    """All files are found before any work starts."""
    if missing := [each for each in sources if not each.exists()]:
        raise WordtideError(f"“{missing[0]}” does not exist.")
    corpus, steps = None, recipe.steps
    for place, step in enumerate(recipe.steps[:-1]):
        same = [each for each in present if each.content_hash == step["hash"] and _texts(each) == _texts_of(recipe)]
        if same and recipe.steps[place + 1]["action"] == "train":
            corpus, steps = same[-1], recipe.steps[place + 1 :]
    places = [*sources, recipe.path.parent]
    try:
        files = [{name: find_file(name, hashed, places) for name, hashed in needed_files(s).items()} for s in steps]
    except (KeyError, TypeError) as error:
        raise _damaged(recipe) from error
    return Repetition(corpus, steps, files)


def _texts(corpus: Result) -> object:
    """A revision's own files do not hold the text."""
    return _texts(corpus.source) if corpus.source else corpus.content_hash


def _texts_of(recipe: Recipe) -> object:
    return recipe.steps[0]["hash"]


def _damaged(recipe: Recipe) -> WordtideError:
    return WordtideError(f"“{recipe.path.name}” is damaged: a step lacks some of its details.")


def repeat(project: Project, recipe: Recipe, sources: Sequence[Path], progress: Progress) -> Result:
    plan = plan_repetition(project.results(), recipe, sources)
    made, parts = plan.corpus, progress.split(*(_WEIGHTS.get(step["action"], 1) for step in plan.steps))
    for step, files, part in zip(plan.steps, plan.files, parts, strict=True):
        try:
            method, arguments = _call(step, made, files)
        except (KeyError, TypeError) as error:
            raise _damaged(recipe) from error
        if step["action"] not in ("edit-documents", "prepare-words"):
            arguments["name"] = project.free_name(None, step["name"])
        made = getattr(project, method)(progress=part, **{"settings": step["settings"]} | arguments)
        if step["action"] == "import" and made.recipe["inputs"]["texts"]["hash"] != step["inputs"]["texts"]["hash"]:
            raise WordtideError(
                f"The texts in “{step['inputs']['texts']['name']}” do not read as those that the recipe was made with. "
                f"They were imported as “{made.name}”, and the other steps were not run."
            )
    assert made is not None
    return made


def _call(step: Step, source: Result | None, files: Mapping[str, Path]) -> tuple[str, dict[str, Any]]:
    """The method of `Project` that repeats a step, and its arguments."""
    inputs = step["inputs"]

    def paths(*roles: str) -> dict[str, Path | None]:
        return {role: inputs.get(role) and files[inputs[role]["name"]] for role in roles}

    def details(*keys: str) -> dict[str, Any]:
        return {key: step[key] for key in keys}

    match step["action"]:
        case "import":
            texts = [files[name] for name in (inputs["texts"]["name"], *inputs["texts"].get("others", ()))]
            return "import_texts", {"paths": texts} | paths("metadata", "stopwords", "phrases") | details("language")
        case "import-vectors":
            return "import_vectors", {"paths": list(files.values())}
        case "edit-documents":
            changes = details("values", "split") | paths("metadata")
            return "edit_documents", {"corpus": source, "leave_out": step["left_out"]} | changes
        case "prepare-words":
            lists = details("stopwords", "phrases", "corrections")
            return "prepare_words", {"corpus": source, "language": step["language"] or "none"} | lists
        case "train":
            return "train", {"corpus": source} | details("kind", "periods", "where")
        case "rank":
            # Until version 0.4 there was one encoder, and a recipe did not name it.
            encoder = {"encoder": WIDE} if "test" in step["settings"] else {}
            return "rank", {"model": source, "settings": encoder | step["settings"]} | details("method")
    return "check_stability", {"ranking": source}
