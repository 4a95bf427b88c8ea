"""Applying rules to a corpus's documents, and taking their values out again.

A rule fills only empty cells, so no table's value and nothing typed is ever replaced. Before the documents are edited,
the filled cells are emptied, and afterwards the rules are applied afresh.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from wordtide.corpus.derived_columns.file_names import FileNameRule
from wordtide.corpus.derived_columns.groups import GroupRule, Member
from wordtide.corpus.store.documents import Document, metadata_columns

ColumnRule = GroupRule | FileNameRule
FilledCells = Mapping[str, Sequence[Sequence[int]]]
"""For each column, the ranges of documents whose cells were left to its rule."""


def rule_to_json(rule: ColumnRule) -> dict[str, Any]:
    """Return a rule as the journal and recipes store it."""
    values = asdict(rule)
    return values | {"members": list(map(list, rule.members))} if isinstance(rule, GroupRule) else values


def rule_from_json(values: Mapping[str, Any]) -> ColumnRule:
    """Return the rule that `rule_to_json` stored."""
    if "members" in values:
        return GroupRule(**{**values, "members": tuple(map(Member._make, values["members"]))})
    return FileNameRule(**values)


def in_order_of_need(rules: Collection[ColumnRule]) -> Iterator[ColumnRule]:
    """Yield the rules, each after the one whose column it reads. Those that read each other in a circle are dropped."""
    waiting = {rule.column.lower(): rule for rule in sorted(rules, key=lambda rule: rule.column)}
    while ready := [key for key, rule in waiting.items() if rule.source.lower() not in waiting.keys() - {key}]:
        yield from map(waiting.pop, ready)


def apply_rules(
    documents: Sequence[Document], rules: Collection[ColumnRule], typed_columns: Callable[[str], Collection[str]]
) -> tuple[list[Document], FilledCells]:
    """Return the documents with the rules' values, and the cells that those went to.

    `typed_columns` gives, for a document's name, its columns that were typed by hand, in lower case. Those stay even
    if they are empty. A rule whose source the documents lack is skipped.
    """
    documents = list(documents)
    filled = {}
    for rule in in_order_of_need(rules):
        headings = {each.lower(): each for each in metadata_columns(documents)}
        if rule.source and rule.source.lower() not in headings:
            continue
        column = headings.get(rule.column.lower(), rule.column)
        values = replace(rule, source=headings.get(rule.source.lower(), "")).values(documents)
        is_open = [
            not each.metadata.get(column) and column.lower() not in typed_columns(each.name) for each in documents
        ]
        documents = [
            _with_value(document, column, value if takes_value else document.metadata.get(column, ""))
            for document, value, takes_value in zip(documents, values, is_open, strict=True)
        ]
        edges = np.flatnonzero(np.diff(np.array([False, *is_open, False])))
        filled[column] = edges.reshape(-1, 2).tolist()
    return documents, filled


def without_filled_cells(documents: Sequence[Document], filled: FilledCells) -> list[Document]:
    """Return the documents as they were before the rules. A column that is left without a value is removed."""
    documents = list(documents)
    for column, ranges in filled.items():
        for number in (number for start, end in ranges for number in range(start, end)):
            documents[number] = _with_value(documents[number], column, "")
        if not any(each.metadata.get(column) for each in documents):
            documents = [_without_column(each, column) for each in documents]
    return documents


def _with_value(document: Document, column: str, value: str) -> Document:
    return replace(document, metadata=document.metadata | {column: value})


def _without_column(document: Document, column: str) -> Document:
    return replace(document, metadata={key: value for key, value in document.metadata.items() if key != column})
