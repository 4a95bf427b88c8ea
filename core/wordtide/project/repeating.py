"""Carrying out a recipe file in a project."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordtide.errors import WordtideError
from wordtide.files import PathLike, as_paths
from wordtide.progress import Progress
from wordtide.project.kinds import Redo
from wordtide.project.recipe_files import RecipeFile, Step, find_file, needed_files
from wordtide.project.result import Result
from wordtide.project.store import Store


@dataclass(frozen=True)
class Repetition:
    corpus: Result | None
    """One in the project with the very content that the recipe needs. Its texts are then not read again."""
    steps: list[Step]
    files: list[dict[str, Path]]
    """For each step, by the names that it knows them by."""


def plan_repetition(present: Sequence[Result], recipe: RecipeFile, sources: Sequence[Path]) -> Repetition:
    """All files are found before any work starts."""
    if missing := [each for each in sources if not each.exists()]:
        raise WordtideError(f"“{missing[0]}” does not exist.")
    # A corpus's revisions share its name, and the last of them may be here already.
    first = recipe.steps[0]
    revisions = [place for place, step in enumerate(recipe.steps) if step["name"] == first["name"]]
    last = revisions[-1]
    same = [
        each for each in present if each.content_hash == recipe.steps[last]["hash"] and _texts(each) == first["hash"]
    ]
    comes_first = len(revisions) == last + 1 < len(recipe.steps)  # or a model was trained on an earlier revision
    corpus = same[-1] if same and "texts" in first["inputs"] and comes_first else None
    left = list(zip(recipe.steps, recipe.operations, strict=True))[last + 1 if corpus else 0 :]
    places = [*sources, recipe.path.parent]
    try:
        files = [
            {name: find_file(name, hashed, places) for name, hashed in needed_files(*each).items()} for each in left
        ]
    except (KeyError, TypeError) as error:
        raise _damaged(recipe) from error
    return Repetition(corpus, [step for step, _ in left], files)


def _texts(corpus: Result) -> object:
    """A revision's own files do not hold the text."""
    return _texts(corpus.source) if corpus.source else corpus.content_hash


def _damaged(recipe: RecipeFile) -> WordtideError:
    return WordtideError(f"“{recipe.path.name}” is damaged: a step lacks some of its details.")


class _MissingDetailError(Exception):
    pass


class _Details(dict[str, Any]):
    """Tells a step that lacks something from a fault in the work itself."""

    def __missing__(self, key: str) -> Any:
        raise _MissingDetailError


def run_recipe(
    store: Store, path: PathLike, *, sources: PathLike | Sequence[PathLike] = (), progress: Progress | None = None
) -> Result:
    """Repeat a recipe file. The files that it names are sought in `sources`, and beside it."""
    recipe = RecipeFile.read(Path(path), store.operations)
    plan = plan_repetition(store.results(), recipe, as_paths(sources))
    operations = [store.operations[step["action"]] for step in plan.steps]
    made, parts = plan.corpus, (progress or Progress()).split(*(each.weight for each in operations))
    by_kind = _Details({made.kind: made} if made else {})
    for operation, step, files, part in zip(operations, plan.steps, plan.files, parts, strict=True):
        kinds = [operation.source, *(kind for kind in operation.other_inputs if kind in step["inputs"])]
        try:
            inputs = [by_kind[kind] for kind in kinds if kind]
            redo = Redo(_Details(step), store.free_name(None, step["name"]), inputs, part, files)
            made = operation.again(store, redo)
            by_kind[made.kind] = made
        except _MissingDetailError as error:
            raise _damaged(recipe) from error
    assert made is not None
    return made
