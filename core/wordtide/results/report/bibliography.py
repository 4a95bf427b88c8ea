"""The works that a report cites."""

import tomllib
from importlib import resources


class Bibliography:
    def __init__(self) -> None:
        text = (resources.files("wordtide_resources") / "works.toml").read_text(encoding="utf-8")
        self._works, self._cited = tomllib.loads(text)["work"], set[str]()

    def cite(self, step: str) -> str:
        """Like “ (Breiman 2001)”, or nothing."""
        works = [work for work in self._works if step in work["for"]]
        self._cited.update(work["full"] for work in works)
        return f" ({'; '.join(work['short'] for work in works)})" if works else ""

    @property
    def cited(self) -> list[str]:
        return sorted(self._cited)
