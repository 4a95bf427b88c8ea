"""Before version 0.7 the report held all that a scholar had typed, and nothing was ticked for it."""

from collections.abc import Iterable

from wordtide.project.result import Result

_EARLIER_VERSIONS = tuple(f"0.{minor}." for minor in range(1, 7))


def began_before_ticks(results: Iterable[Result]) -> bool:
    """Whether any of a project's results was made by such a version, so that what was typed starts ticked."""
    return any(each.recipe.get("versions", {}).get("wordtide", "").startswith(_EARLIER_VERSIONS) for each in results)
