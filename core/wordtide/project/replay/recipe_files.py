"""A recipe file: every step from the source files to a result, so that anyone can repeat it to the same numbers."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordtide.errors import WordtideError
from wordtide.filesystem import atomic_write, fold_file_name
from wordtide.project.kinds import Operation
from wordtide.project.manifest import file_digest
from wordtide.project.recipes import new_recipe
from wordtide.project.result import Result
from wordtide.serialisation import save_json
from wordtide.table import write_csv
from wordtide.wording import join_few

_FORMAT = 1
_MAX_FILE_BYTES = 50_000_000
Step = dict[str, Any]


def fingerprint(result: Result) -> str:
    """Return a hash of the numbers in a result's table, to seven digits, or of its files if it shows none."""
    if not result.table_shows_numbers:
        return result.content_hash
    text = io.StringIO()
    write_csv(result.table(), text, for_spreadsheet=False)
    return hashlib.sha256(text.getvalue().encode()).hexdigest()


def fits_recipe_file(action: object, operations: Mapping[str, Operation]) -> bool:
    """Whether a recipe file can hold a step with this action."""
    return isinstance(action, str) and action in operations and operations[action].fits_recipe_file


def write_recipe(result: Result, path: Path, operations: Mapping[str, Operation]) -> None:
    """Write the recipe file of a result."""
    if not fits_recipe_file(result.recipe.get("action"), operations):
        raise WordtideError(
            f"“{result.name}” rests on a benchmark or on judgments, which a recipe file cannot hold. Save the recipe "
            "of each ranking or model behind it instead."
        )
    if path.suffix.lower() != ".json":
        raise WordtideError(f"A recipe cannot be saved as “{path.name}”. End the name in .json.")
    results = dict.fromkeys(_with_ancestors(result))
    steps = [{"name": each.name, "hash": each.content_hash, **each.upgraded_recipe} for each in results]
    with atomic_write(path) as draft:
        save_json(draft, {"wordtide_recipe": _FORMAT, "steps": steps, "numbers": fingerprint(result)}, indent=1)


def _with_ancestors(result: Result) -> list[Result]:
    """Return the result, after all that it was made from. A shared ancestor is listed more than once."""
    chain = [result]
    while chain[0].parent_id:
        chain.insert(0, chain[0].required_parent())
    # What was borrowed from comes first, since a step's input is the latest result of its kind.
    steps = [step for each in chain for other in each.borrowed_from() for step in _with_ancestors(other)]
    for each in chain:
        steps += [step for other in each.required_inputs()[1:] for step in _with_ancestors(other)]
        steps.append(each)
    return steps


@dataclass(frozen=True)
class RecipeFile:
    """A recipe file that has been read: its steps, their operations, and the last result's fingerprint."""

    path: Path
    steps: list[Step]
    operations: list[Operation]
    numbers: str

    @staticmethod
    def read(path: Path, operations: Mapping[str, Operation]) -> RecipeFile:
        """Read a recipe file, and check its form."""
        if not path.is_file():
            raise WordtideError(f"There is no file “{path}”.")
        damaged = WordtideError(f"“{path.name}” is not a recipe that Wordtide saved, or it is damaged.")
        try:
            content = json.loads(path.read_bytes() if path.stat().st_size < _MAX_FILE_BYTES else b"")
            if content["wordtide_recipe"] > _FORMAT:
                raise WordtideError(f"“{path.name}” was saved by a newer Wordtide. Update Wordtide to run it.")
            steps = content["steps"]
            if not all(_is_step(step, operations) for step in steps) or operations[steps[0]["action"]].parent_kind:
                raise damaged
            return RecipeFile(path, steps, [operations[step["action"]] for step in steps], content["numbers"])
        except (ValueError, LookupError, TypeError) as error:
            raise damaged from error

    def verdict(self, result: Result) -> tuple[bool, str]:
        """Return whether a result has the recipe's numbers, and a sentence that says so."""
        if fingerprint(result) == self.numbers:
            return True, "The numbers are the same as those of the recipe."
        now = new_recipe("")["versions"]
        then = self.steps[-1]["versions"]
        changed = [f"{name} {then[name]} (now {now[name]})" for name in now if then.get(name, now[name]) != now[name]]
        cause = "Another kind of processor rounds differently."
        if changed:
            cause = f"It was made with {join_few(changed, 8)}."
        return False, f"The numbers differ from those of the recipe. {cause} An edited recipe differs too."


def _is_step(step: Step, operations: Mapping[str, Operation]) -> bool:
    types = {"name": str, "hash": str, "inputs": dict, "settings": dict, "versions": dict}
    is_well_typed = all(isinstance(step[key], expected) for key, expected in types.items())
    return is_well_typed and fits_recipe_file(step["action"], operations)


def needed_files(step: Step, operation: Operation) -> dict[str, str | None]:
    """Return the names of the files and folders that a step reads, with their hashes where those are known."""
    files: dict[str, str | None] = {}
    for role, file_input in step["inputs"].items():
        if role == "texts":
            files |= dict.fromkeys([file_input["name"], *file_input.get("others", ())])
        elif file_input and role not in (operation.parent_kind, *operation.other_inputs):
            files[file_input["name"]] = file_input["hash"]
    return files


def find_file(name: str, content_hash: str | None, places: Sequence[Path]) -> Path:
    """Return the file or folder of that name among the places, or up to two levels inside them.

    A place that is itself a file with the right hash is accepted under any name.
    """
    inside = [each for pattern in ("*", "*/*") for place in places for each in sorted(place.glob(pattern))]
    same_name = [
        each
        for each in (*places, *inside)
        if each.exists() and fold_file_name(each.resolve().name) == fold_file_name(name)
    ]
    same_name.sort(key=lambda each: each.resolve().name != name)
    if content_hash:
        for each in (*same_name, *places):
            if each.is_file() and file_digest(each) == content_hash:
                return each
        if same_name:
            raise WordtideError(f"“{same_name[0]}” is not the file that the recipe was made with: its content differs.")
    elif same_name:
        return same_name[0]
    raise WordtideError(f"The recipe needs “{name}”. Put it beside the recipe, or say where it is.")
