"""Helpers that format settings, numbers and tables for the report."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any

from wordtide.project.result import Result
from wordtide.results.corpus.column_rules import applied_rules
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.results.manuscript.model import TableBlock, as_sentence
from wordtide.table import Table
from wordtide.wording import join_and, plural

_HIDDEN_COLUMNS = ("use", "origin", "POS1", "POS2", "year")
_NETWORK_PARTS = {"encoder": "its encoder", "past": "its decoder of the past", "future": "its decoder of the future"}
_EDITS = {
    "left_out": ("was left out", "were left out"),
    "split": ("was divided at its books or headings", "were divided at their books or headings"),
    "values": ("had its dates or metadata corrected", "had their dates or metadata corrected"),
}


@cache
def setting_phrases() -> dict[str, Any]:
    """Return the phrase for each setting, or for each of its values, by its key."""
    return tomllib.loads((resources.files("wordtide_resources") / "report/settings.toml").read_text(encoding="utf-8"))


def settings_in_prose(settings: Mapping[str, Any]) -> str:
    """Return some settings as a list of phrases. One that has no phrase of its own is named as it is."""
    phrases = []
    for key, value in settings.items():
        if value is None:
            continue
        phrase = setting_phrases().get(key, f"{{}} as the {key.replace('_', ' ')}")
        if isinstance(phrase, dict):
            phrases.append(phrase.get(str(value).lower(), ""))
        else:
            phrases.append(phrase.format(_describe_network(value) if key == "network" else _format_value(value)))
    return join_and(filter(None, phrases))


def _describe_network(hyperparameters: Mapping[str, Any]) -> str:
    """Return the sizes of a network's layers and how it was trained, as a list of phrases."""
    rest = dict(hyperparameters)
    layers = [
        f"{rest.pop(f'{part}_0')} and {rest.pop(f'{part}_1')} units in {name}"
        for part, name in _NETWORK_PARTS.items()
        if f"{part}_0" in rest
    ]
    return f"{', '.join(layers)}; {settings_in_prose(rest)}"


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {_format_value(each)}" for key, each in value.items())
    if isinstance(value, list):
        return "; ".join(map(_format_value, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def format_cell(value: Any) -> str:
    """Return a table's value as text, with numbers to three digits."""
    if isinstance(value, float):
        if abs(value) >= 1000:
            return f"{value:,.0f}"
        return "< 0.001" if 0 < value < 0.001 else f"{value:z.3g}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else str(value)


def extract(table: Table, titles: Mapping[str, str], caption: str, limit: int = 30) -> TableBlock:
    """Return the first rows of the columns that `titles` names. The caption says so if rows are left out."""
    indices = [table.columns.index(name) for name in titles]
    rows = [[format_cell(row[index]) for index in indices] for row in table.rows[:limit]]
    caption = as_sentence(caption)
    if len(table) > limit:
        caption += f" These are the first {limit} of {plural(len(table), 'row')}."
    return TableBlock(list(titles.values()), rows, caption)


def column_titles(table: Table) -> dict[str, str]:
    """Return a title for each column that is not empty, and that a reader needs."""
    filled = (name for name in table.columns if any(each not in (None, "") for each in table.column(name)))
    return {
        name: name if len(name) == 1 or name.isupper() else name.replace("_", " ").capitalize()
        for name in filled
        if name not in _HIDDEN_COLUMNS
    }


def scores_in_subset(table: Table, subset: str) -> Table:
    """Return the scores for one subset, with their measures in words."""
    rows = [
        (metric.replace("_", " ").replace("@", " at ").capitalize(), row_subset, *rest)
        for metric, row_subset, *rest in table.rows
        if row_subset == subset
    ]
    order = list(dict.fromkeys(row[0] for row in rows))
    return Table(table.columns, sorted(rows, key=lambda row: order.index(row[0])))


def quoted_names(results: Sequence[Result], kind: str) -> list[str]:
    """Return the names of the results of one kind, in quotation marks."""
    return [f"“{each.name}”" for each in results if each.kind == kind]


def has_date_ranges(corpus: StoredCorpus) -> bool:
    """Whether any document is dated by a range of years."""
    return any(each.years and each.years.length > 1 for each in corpus.data.documents)


def describe_edits(corpus: StoredCorpus) -> str:
    """Return sentences on what was done to a corpus's documents after the import, and on the columns made for them."""
    recipes: list[Any] = []
    revision: Any = corpus
    while revision:
        recipe = revision.recipe
        recipes += [recipe, {"values": recipe.get("recalled", {})}]  # `recalled` was typed in another import or copy
        revision = revision.parent
    phrases = []
    for key, (of_one, of_several) in _EDITS.items():
        if count := len({name for each in recipes for name in each.get(key, ())}):
            phrases.append(f"{plural(count, 'document')} {of_one if count == 1 else of_several}")
    edits = [f"After the import, {join_and(phrases)}."] if phrases else []
    return " ".join([*edits, *(rule.as_sentence() for rule in applied_rules(corpus).values())])
