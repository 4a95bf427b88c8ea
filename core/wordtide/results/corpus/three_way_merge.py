"""Joining two revisions of a corpus that were made in different copies of a project, by a three-way merge.

One of them is revised with what the other has changed since they parted. These are ordinary steps, which a recipe can
repeat. Cells that were typed by hand or filled by a rule are not compared here, because the journal has them.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from wordtide.corpus.report_lines import DOUBTFUL_DATE
from wordtide.corpus.revisions.editing import DATE, DocumentEdit, TextDigests, enclosing_names
from wordtide.corpus.store.documents import Document
from wordtide.corpus.word_settings import WordChoices
from wordtide.corpus.words.learnt_lemmas import LearntLemmas
from wordtide.corpus.words.variants import with_variants
from wordtide.progress import Progress
from wordtide.project.store import Store
from wordtide.results.corpus.column_rules import documents_before_rules
from wordtide.results.corpus.corrections import Corrections
from wordtide.results.corpus.editing import DocumentChanges, change_documents, change_words
from wordtide.results.corpus.lemmas.log import LemmaLog
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.wording import join_few


class _Revision:
    """A revision's documents, which are known by their names and their texts."""

    def __init__(self, stored: StoredCorpus) -> None:
        self.stored = stored
        self.digests = TextDigests(stored.data)
        self.documents = {each.name: each for each in documents_before_rules(stored)}
        self._doubted = {each.file for each in stored.findings() if each.kind == DOUBTFUL_DATE}

    def enclosing_document(self, name: str, digest: str) -> Document | None:
        """Return the document with this name and text, or the whole that it is a part of."""
        names = (each for each in enclosing_names(name) if each in self.documents)
        return next((self.documents[each] for each in names if self.digests.of(each) == digest), None)

    def texts(self) -> set[tuple[str, str]]:
        """Return the name and the digest of each text that it has, whole or in part."""
        return {(enclosing_names(name)[-1], self.digests.of(name)) for name in self.documents}

    def cells(self, document: Document | None) -> dict[str, str]:
        """Return a document's values by column. A doubtful date counts as none."""
        if document is None:
            return {}
        is_dated = document.years and self._doubted.isdisjoint(enclosing_names(document.name))
        columns = {column: value for column, value in document.metadata.items() if column.lower() != DATE}
        return columns | {DATE: str(document.years) if is_dated else ""}


def merge_revisions(
    store: Store, newer: StoredCorpus, older: StoredCorpus, progress: Progress
) -> tuple[StoredCorpus, list[str]] | None:
    """Return the revision that takes the place of both, and notes on what had to be decided.

    None if each has added texts that the other lacks, since adding them needs their files.
    """
    base, ours, theirs = map(_Revision, (_common_ancestor(store.all(StoredCorpus), newer, older), newer, older))
    if theirs.texts() - base.texts() - ours.texts():
        ours, theirs = theirs, ours  # the one that has added texts must be the one that is revised
    if theirs.texts() - base.texts() - ours.texts():
        return None
    words_progress, documents_progress = progress.split(1, 1)
    disagreements: list[str] = []
    changes = _document_changes(store, base, ours, theirs, disagreements)
    prepared = _with_merged_words(store, base.stored, ours.stored, theirs.stored, disagreements, words_progress)
    notes = [f"The copies of “{newer.name}” disagreed about {join_few(disagreements, 10)}."] if disagreements else []
    return change_documents(store, prepared, changes, documents_progress, theirs.stored, notes), notes


def _common_ancestor(revisions: Sequence[StoredCorpus], first: StoredCorpus, second: StoredCorpus) -> StoredCorpus:
    def ancestors(later: set[str]) -> set[str]:
        ids: set[str] = set()
        while later := {earlier for each in later for earlier in parents[each]} - ids:
            ids |= later
        return ids

    parents = {each.id: [earlier.id for earlier in revisions if each.revises(earlier)] for each in revisions}
    common = ancestors({first.id}) & ancestors({second.id})
    nearest = common - ancestors(common)
    return max((each for each in revisions if each.id in nearest), key=lambda each: (each.created, each.id))


def _document_changes(
    store: Store, base: _Revision, ours: _Revision, theirs: _Revision, disagreements: list[str]
) -> DocumentChanges:
    """Return what they have split, left out and taken from tables, as changes to our revision."""
    wholes = ((name, ours.enclosing_document(name, theirs.digests.of(name))) for name in theirs.documents)
    split = list(dict.fromkeys(whole.name for name, whole in wholes if whole and whole.name != name))
    edit = DocumentEdit(ours.stored.data, [])
    edit.documents = list(ours.documents.values())
    if split:
        edit.split(split)
    corrections = Corrections(store, ours.stored)
    leave_out = []
    merged: dict[str, dict[str, str]] = {}
    for document in edit.documents:
        name = document.name
        digest = ours.digests.of(document.name)
        base_document = base.enclosing_document(name, digest)
        their_document = theirs.enclosing_document(name, digest)
        if base_document and not their_document:
            leave_out.append(name)
        elif their_document:
            our_cells = ours.cells(document)
            typed_columns = corrections.typed_columns(name)
            base_cells = base.cells(base_document)
            for column, value in theirs.cells(their_document).items():
                if column.lower() not in typed_columns:
                    about = f"the {column} of “{name}”"
                    value = _merge_values(base_cells.get(column), our_cells.get(column), value, about, disagreements)
                    if value != our_cells.get(column):
                        merged.setdefault(name, {})[column] = value
    return DocumentChanges(split=split, merged=merged, leave_out=leave_out)


def _with_merged_words(
    store: Store,
    base: StoredCorpus,
    ours: StoredCorpus,
    theirs: StoredCorpus,
    disagreements: list[str],
    progress: Progress,
) -> StoredCorpus:
    """Return our revision or, if they have prepared the words otherwise, one with the choices of both."""
    base_choices, our_choices, their_choices = (
        asdict(WordChoices.from_rules(each.data.rules)) for each in (base, ours, theirs)
    )
    in_journal = LemmaLog(store, ours).corrected_words  # these are left as ours, and applied after the merge
    for side in (base_choices, their_choices):
        side["corrections"] = {word: lemma for word, lemma in side["corrections"].items() if word not in in_journal}
        side["corrections"] |= {word: lemma for word, lemma in our_choices["corrections"].items() if word in in_journal}
    choices = _merge_values(base_choices, our_choices, their_choices, "", disagreements)
    learnt = _merged_learnt_lemmas(base, ours, theirs, disagreements)
    if choices == our_choices and learnt == ours.data.rules.learnt_lemmas:
        return ours
    if choices.setdefault("language", None) is None:
        choices["settings"].pop("lemmatise", None)
    rules = replace(WordChoices(**choices).rules().with_lemmas_of(ours.data.rules), learnt_lemmas=learnt)
    return change_words(store, ours, with_variants(rules, ours.data.variants.mergeable), progress, is_merged=True)


def _merged_learnt_lemmas(
    base: StoredCorpus, ours: StoredCorpus, theirs: StoredCorpus, disagreements: list[str]
) -> LearntLemmas | None:
    """Return the learnt lemmas of the side that has chosen another treebank."""
    sides = [each.data.rules.learnt_lemmas for each in (base, ours, theirs)]
    names = [f"{each.treebank}, {each.treebank_hash[:8]}" if each else "" for each in sides]
    return sides[names.index(_merge_values(names[0], names[1], names[2], "the treebank", disagreements))]


def _merge_values(base: Any, ours: Any, theirs: Any, about: str, disagreements: list[str]) -> Any:
    """Return a value with the changes of both sides. Lists are merged as sets, and None is an absent value."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if isinstance(ours, dict):
        keys = sorted(ours.keys() | theirs.keys())
        merged = {
            key: _merge_values(base.get(key), ours.get(key), theirs.get(key), f"“{key}”", disagreements) for key in keys
        }
        return {key: value for key, value in merged.items() if value is not None}
    if isinstance(ours, list | tuple):
        return sorted(set(ours) & set(theirs) | {*ours, *theirs} - set(base))
    # Any rule will do that gives the same in every order of merging.
    dropped, kept = sorted((ours, theirs), key=lambda value: (bool(value), str(value)))
    disagreements.append(f"{about} (“{kept}” was taken, and not “{dropped or 'none'}”)")
    return kept
