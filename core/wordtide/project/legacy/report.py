"""Before version 0.7 the report held all that a scholar had typed, and nothing was ticked for it."""

from collections.abc import Iterable, Mapping
from typing import Any

_EARLIER_VERSIONS = tuple(f"0.{minor}." for minor in range(1, 7))


def began_before_ticks(recipes: Iterable[Mapping[str, Any]]) -> bool:
    """Whether any of a project's recipes is from such a version, so that what was typed starts ticked."""
    return any(each.get("versions", {}).get("wordtide", "").startswith(_EARLIER_VERSIONS) for each in recipes)
