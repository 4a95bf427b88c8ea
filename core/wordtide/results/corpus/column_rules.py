"""The rules for a corpus's columns, as the journal has them and as a revision has applied them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from wordtide.corpus.derived_columns.applying import ColumnRule, rule_from_json, rule_to_json, without_filled_cells
from wordtide.corpus.derived_columns.groups import GroupRule
from wordtide.corpus.importing.plan import with_dates_as_read
from wordtide.corpus.store.documents import Document
from wordtide.errors import WordtideError
from wordtide.project.conflicts import REMOVED, Conflict
from wordtide.project.journal import Entry, Journal, resolve_undos
from wordtide.results.corpus.stored import StoredCorpus

COLUMN_RULES = "column rules"
"""The scope is the id of the texts, and the subject a column. The body is its whole rule, or None for a removal."""
RuleChanges = Mapping[str, ColumnRule | None]
"""New rules by their columns' names in lower case. None removes one."""


def _last_edit(corpus: StoredCorpus) -> Mapping[str, Any]:
    """Return the recipe of the last edit of the documents. Other revisions leave the documents' numbers as they are."""
    recipes = [each.recipe for each in corpus.revisions() if each.recipe.get("action") == "edit-documents"]
    return recipes[-1] if recipes else {}


def rules_in_recipe(recipe: Mapping[str, Any]) -> dict[str, ColumnRule]:
    """Return the rules that an edit applied, by their columns' names in lower case."""
    return {rule.column.lower(): rule for rule in map(rule_from_json, recipe.get("column_rules", ()))}


def applied_rules(corpus: StoredCorpus) -> dict[str, ColumnRule]:
    """Return the rules whose values a revision shows, by their columns' names in lower case."""
    return rules_in_recipe(_last_edit(corpus))


def documents_before_rules(corpus: StoredCorpus) -> list[Document]:
    """Return a revision's documents with their dates as they were read, and without the values that rules gave."""
    return without_filled_cells(with_dates_as_read(corpus.data.documents), _last_edit(corpus).get("filled_cells", {}))


def documents_before_filling(corpus: StoredCorpus, column: str) -> list[Document]:
    """Return a revision's documents without the values that the rule for one column gave."""
    filled = _last_edit(corpus).get("filled_cells", {})
    return without_filled_cells(corpus.data.documents, {column: filled.get(column, [])})


class Reversal(NamedTuple):
    """What an undo or a redo would do."""

    entry: Entry
    """The entry that it undoes."""
    rule: ColumnRule | None
    """The rule that the entry's column would then have."""


def _rule_of(entry: Entry) -> ColumnRule | None:
    return rule_from_json(entry.body) if entry.body else None


class RuleLog:
    """The journal's rules for one corpus, with those made for another import of its texts."""

    def __init__(self, journal: Journal, corpus: StoredCorpus) -> None:
        self._journal = journal
        self._corpus = corpus
        entries = journal.entries(COLUMN_RULES)
        self._entries = [each for each in entries if corpus.definitions.texts.continues(each.scope)]

    def _versions(self) -> dict[str, list[Entry]]:
        """Return each column's entries that nothing has replaced. The one in effect is last: never a removal."""
        by_column = defaultdict(list)
        for entry in self._entries:
            by_column[entry.subject.lower()].append(entry)
        current = {column: self._journal.current(entries) for column, entries in by_column.items()}
        return {column: sorted(each, key=lambda entry: entry.body is not None) for column, each in current.items()}

    def rules(self) -> dict[str, ColumnRule]:
        """Return the rules in effect, by their columns' names in lower case."""
        return {column: rule for column, versions in self._versions().items() if (rule := _rule_of(versions[-1]))}

    def record(self, changes: RuleChanges, undoes: str = "") -> None:
        """Store the changes that the journal does not have yet. An undo is always stored."""
        rules = self.rules()
        for column, rule in changes.items():
            if undoes or rule != rules.get(column):
                named = rule or rules.get(column)
                self._add(named.column if named else column, rule, undoes)

    def _add(self, column: str, rule: ColumnRule | None, undoes: str = "") -> None:
        what = f"{'changing' if rule else 'removing'} the column “{column}”"
        body = rule_to_json(rule) if rule else None
        self._journal.add(Entry(COLUMN_RULES, self._corpus.text_id, column, what, body, undoes))

    def next_undo(self) -> Reversal | None:
        """Return how to undo the last change, if there is one."""
        actions, _ = resolve_undos(self._entries)
        if not actions:
            return None
        earlier = [each for each in actions[:-1] if each.subject.lower() == actions[-1].subject.lower()]
        return Reversal(actions[-1], _rule_of(earlier[-1]) if earlier else None)

    def next_redo(self) -> Reversal | None:
        """Return how to repeat the change that was last undone, if nothing has been changed since."""
        _, undos = resolve_undos(self._entries)
        if not undos:
            return None
        [action] = [each for each in self._entries if each.id == undos[-1].undoes]
        return Reversal(undos[-1]._replace(what=action.what), _rule_of(action))

    def conflicts(self) -> Iterator[Conflict]:
        """Yield the columns for which merged copies have different rules."""
        for versions in (each for each in self._versions().values() if len(each) > 1):
            column = versions[-1].subject
            rules = list(map(_rule_of, versions))
            sides = [rule.describe() if rule else REMOVED for rule in rules]
            joined = _joined(rules)
            keep_all = partial(self._add, column, joined) if joined else None
            yield Conflict(f"The column “{column}”", sides, partial(self._keep_side, column, rules), keep_all)

    def _keep_side(self, column: str, rules: Sequence[ColumnRule | None], side: int) -> None:
        self._add(column, rules[side])


def _joined(rules: Sequence[ColumnRule | None]) -> GroupRule | None:
    """Return the rule with the members of all, if they differ only in their members and none contradicts another."""
    groupings = [each for each in rules if isinstance(each, GroupRule)]
    if len(groupings) == len(rules) and len({replace(each, members=()) for each in groupings}) == 1:
        with suppress(WordtideError):
            return replace(groupings[-1], members=tuple(each for rule in groupings for each in rule.members)).tidied()
    return None
