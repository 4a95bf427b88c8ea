"""Making groups, filling a column from the files' names, and undoing either. Each makes a revision of the corpus."""

from dataclasses import replace

from wordtide.corpus.derived_columns.applying import ColumnRule, in_order_of_need
from wordtide.corpus.derived_columns.file_names import FileNameRule, part_title
from wordtide.corpus.derived_columns.groups import GroupRule, Groups, members_of
from wordtide.corpus.partition import YEARS
from wordtide.corpus.revisions.editing import DATE
from wordtide.corpus.store.documents import metadata_columns
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.store import Store
from wordtide.results.corpus.column_rules import RuleLog
from wordtide.results.corpus.editing import DocumentChanges, change_documents
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.settings import unknown_name_error


def make_groups(
    store: Store,
    column: str,
    source: str,
    groups: Groups,
    *,
    rest: str = "",
    keep_rest: bool = False,
    corpus: str | StoredCorpus | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Return a new revision whose `column` names groups of the values of `source`. They replace its earlier groups.

    `groups` is like {"Verse": ["Epic", "Lyric"]} or, with years of membership, {"EU": {"Spain": "from 1986"}}. Other
    values are left out, unless they form the group `rest` or, with `keep_rest`, stay as they are.
    """
    rule = GroupRule(column, source, members_of(groups), rest, keep_rest)
    return save_column_rule(store, rule, corpus=corpus, progress=progress)


def fill_column(
    store: Store,
    column: str,
    part: int,
    *,
    written_as: str = "",
    corpus: str | StoredCorpus | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Return a new revision in which the empty cells of a column, or all of a new one, have a part of the file's name.

    Parts are counted from 1, and −1 is the folder. With `written_as`, a part is replaced by the value that most files
    with that part have in that column.
    """
    return save_column_rule(store, FileNameRule(column, part, written_as), corpus=corpus, progress=progress)


def save_column_rule(
    store: Store, rule: ColumnRule, *, corpus: str | StoredCorpus | None = None, progress: Progress | None = None
) -> StoredCorpus:
    """Return a new revision with a rule, which replaces any other for its column."""
    old = store.get(StoredCorpus, corpus).newest
    rule = checked_rule(rule, old, RuleLog(store.journal, old).rules())
    return change_documents(store, old, DocumentChanges(rules={rule.column.lower(): rule}), progress or Progress())


def checked_rule(rule: ColumnRule, corpus: StoredCorpus, rules: dict[str, ColumnRule]) -> ColumnRule:
    """Return a rule with its names as the corpus has them, or raise if it does not fit the corpus and its `rules`."""
    documents = corpus.data.documents
    headings = {each.lower(): each for each in metadata_columns(documents)}
    column = " ".join(rule.column.split())
    key = column.lower()
    if not column or key in (DATE, YEARS) or "=" in column:
        raise WordtideError("Type a name for the column, other than “date” or “years”, and without an equals sign.")
    source = corpus.data.column(rule.source) if rule.source or isinstance(rule, GroupRule) else ""
    rule = replace(rule, column=headings.get(key, column), source=source)
    earlier = rules.get(key)
    if isinstance(rule, GroupRule):
        if source.lower() == key or (key in headings and not isinstance(earlier, GroupRule)):
            raise WordtideError(f"There is already a column “{rule.column}”. Give the column of groups another name.")
        rule = rule.tidied()
        present = {each.metadata.get(source, "").lower(): each.metadata.get(source, "") for each in documents}
        known = present.keys() | (earlier.members_by_value() if isinstance(earlier, GroupRule) else ())
        if unknown := [each.value for each in rule.members if each.value.lower() not in known]:
            raise unknown_name_error(source, unknown[0], filter(None, present.values()))
    elif isinstance(earlier, GroupRule):
        raise WordtideError(f"The column “{rule.column}” holds groups, so it cannot be filled from the files' names.")
    elif not any(rule.parts(documents)):
        raise WordtideError(f"No document has {part_title(rule.part)}." if rule.part else "Parts are counted from 1.")
    if rule not in in_order_of_need((rules | {key: rule}).values()):
        raise WordtideError(f"“{source}” is itself made from “{rule.column}”. Choose another column.")
    return rule


def remove_column_rule(
    store: Store, column: str, *, corpus: str | StoredCorpus | None = None, progress: Progress | None = None
) -> StoredCorpus:
    """Return a new revision without a column's groups, or without the values that it got from the files' names."""
    old = store.get(StoredCorpus, corpus).newest
    rules = RuleLog(store.journal, old).rules()
    key = " ".join(column.split()).lower()
    if key not in rules:
        raise WordtideError(f"“{column}” is not a column of groups, or one that was filled from the files' names.")
    readers = [each.column for name, each in rules.items() if name != key and each.source.lower() == key]
    if readers and rules[key].source.lower() != key:
        raise WordtideError(f"“{readers[0]}” is made from “{column}”. Remove that first.")
    return change_documents(store, old, DocumentChanges(rules={key: None}), progress or Progress())


def undo_column_rule(
    store: Store, *, redo: bool = False, corpus: str | StoredCorpus | None = None, progress: Progress | None = None
) -> StoredCorpus:
    """Return a new revision without the last change to its groups or filled columns. With `redo`, it is made again."""
    old = store.get(StoredCorpus, corpus).newest
    log = RuleLog(store.journal, old)
    reversal = log.next_redo() if redo else log.next_undo()
    if reversal is None:
        raise WordtideError(f"There is nothing to {'redo' if redo else 'undo'}.")
    changes = DocumentChanges(rules={reversal.entry.subject.lower(): reversal.rule}, undoes=reversal.entry.id)
    return change_documents(store, old, changes, progress or Progress())
