"""Values as a report writes them."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any

from wordtide.errors import counted, in_prose
from wordtide.project.result import Result
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.table import Row, Table

_NOT_FOR_READERS = ("use", "origin", "POS1", "POS2", "year")


@cache
def setting_phrases() -> dict[str, Any]:
    return tomllib.loads((resources.files("wordtide_resources") / "report/settings.toml").read_text(encoding="utf-8"))


def settings_in_prose(settings: Mapping[str, Any]) -> str:
    """What a method chose for itself has no phrase of its own, and is named as it is."""
    phrases = []
    for key, value in settings.items():
        phrase = setting_phrases().get(key, f"{{}} as the {key.replace('_', ' ')}")
        if value is not None:
            phrases.append(
                phrase.get(str(value).lower(), "") if isinstance(phrase, dict) else phrase.format(_number(value))
            )
    return in_prose(filter(None, phrases))


def _number(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {_number(own)}" for key, own in value.items())
    if isinstance(value, list):
        return "; ".join(map(_number, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else "< 0.001" if 0 < value < 0.001 else f"{value:z.3g}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def rows_of(table: Table, columns: Sequence[str], most: int) -> list[Row]:
    places = [table.columns.index(name) for name in columns]
    return [tuple(row[place] for place in places) for row in table.rows[:most]]


def plain_titles(table: Table) -> dict[str, str]:
    """For the columns that hold anything."""
    filled = (name for name in table.columns if any(each not in (None, "") for each in table.column(name)))
    return {
        name: name if len(name) == 1 or name.isupper() else name.replace("_", " ").capitalize()
        for name in filled
        if name not in _NOT_FOR_READERS
    }


def overall(table: Table, subset: str) -> Table:
    """The scores for one subset, with their measures in words."""
    rows = [
        (metric.replace("_", " ").replace("@", " at ").capitalize(), own, *rest)
        for metric, own, *rest in table.rows
        if own == subset
    ]
    order = list(dict.fromkeys(row[0] for row in rows))
    return Table(table.columns, sorted(rows, key=lambda row: order.index(row[0])))


def quoted_names(results: Sequence[Result], kind: str) -> list[str]:
    return [f"“{each.name}”" for each in results if each.kind == kind]


def has_ranges(corpus: StoredCorpus) -> bool:
    return any(each.years and each.years.length > 1 for each in corpus.data.documents)


def edits(corpus: StoredCorpus) -> list[str]:
    """What was done to its documents after the import."""
    recipes: list[Any] = []
    revision: Any = corpus
    while revision:
        step = revision.recipe
        recipes += [step, {"values": step.get("recalled", {})}]  # these were typed in another import or another copy
        revision = revision.source
    done = {
        "left_out": "were left out",
        "split": "were divided at their books or headings",
        "values": "had their dates or metadata corrected",
    }
    numbers = {what: len({name for each in recipes for name in each.get(key, ())}) for key, what in done.items()}
    listed = [
        f"{counted(number, 'document')} {what if number > 1 else what.replace('were', 'was').replace('their', 'its')}"
        for what, number in numbers.items()
        if number
    ]
    return [f"After the import, {in_prose(listed)}."] if listed else []
