"""Importing texts, and revising their documents or their words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordtide.corpus.dates.parsing import read_date
from wordtide.corpus.editing import DATE, DocumentEdit
from wordtide.corpus.importing.settings import TABLE_SETTINGS, ImportRequest
from wordtide.corpus.word_settings import WordChoices, WordList
from wordtide.corpus.words.rules import WordRules
from wordtide.errors import WordtideError
from wordtide.files import PathLike, as_paths
from wordtide.progress import Progress
from wordtide.project.kinds import Operation, Redo, ResultKind
from wordtide.project.naming import default_source_name
from wordtide.project.recipes import file_input, recipe, result_input
from wordtide.project.result import Recipe
from wordtide.project.store import Store
from wordtide.results.corpus.revisions import import_into, revise_into, revised_rules
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.settings import resolve


def import_texts(
    store: Store,
    paths: PathLike | Sequence[PathLike],
    *,
    name: str | None = None,
    metadata: PathLike | None = None,
    language: str | None = None,
    stopwords: PathLike | None = None,
    phrases: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Read files, folders and archives into a new corpus."""
    sources = as_paths(paths)
    table, stop_list, phrase_list = (None if path is None else Path(path) for path in (metadata, stopwords, phrases))
    request = ImportRequest(sources, table, language, stop_list, dict(settings or {}), phrase_list)
    name = store.free_name(name, default_source_name(sources) if sources else "texts")
    with store.folder.drafting() as draft:
        made = import_into(draft, request, progress or Progress())
        return store.publish(StoredCorpus, draft, name, [], made.recipe, made.notes)


def redate(
    store: Store,
    dates: Mapping[str, str | int],
    *,
    corpus: str | StoredCorpus | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Give documents, by name, new dates. That makes a new revision; earlier results keep theirs."""
    for date in dates.values():
        read_date(str(date))
    return edit_documents(store, {name: {DATE: date} for name, date in dates.items()}, corpus=corpus, progress=progress)


def edit_documents(
    store: Store,
    values: Mapping[str, Mapping[str, str | int]] | None = None,
    *,
    corpus: str | StoredCorpus | None = None,
    metadata: PathLike | None = None,
    split: str | Sequence[str] = (),
    leave_out: str | Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """A new revision with documents split at their books, joined to a table, edited or left out, in that order."""
    old = store.given(StoredCorpus, corpus).newest
    edit, table = DocumentEdit(old.data, old.findings()), None if metadata is None else Path(metadata)
    columns = resolve(TABLE_SETTINGS, settings or {})
    split, leave_out = ([names] if isinstance(names, str) else names for names in (split, leave_out))
    edit.set_values({name: cells for name, cells in (values or {}).items() if name in split})  # the parts inherit
    if split:
        edit.split(split)
    if table:
        edit.join(table, columns)
    edit.set_values({name: cells for name, cells in (values or {}).items() if name not in split})
    edit.leave_out(leave_out)
    changes = {
        "values": {name: dict(cells) for name, cells in (values or {}).items()},
        "split": list(split),
        "left_out": list(leave_out),
    }
    made = recipe(
        "edit-documents", inputs=result_input(old) | {"metadata": file_input(table)}, settings=columns, **changes
    )
    return _revise(store, old, edit, old.data.rules, made, progress)


def prepare_words(
    store: Store,
    *,
    corpus: str | StoredCorpus | None = None,
    language: str | None = None,
    stopwords: WordList | None = None,
    phrases: WordList | None = None,
    corrections: Mapping[str, str] | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """A new revision that counts words differently. Whatever is not given stays as it is."""
    old = store.given(StoredCorpus, corpus).newest
    rules = revised_rules(old, language, stopwords, phrases, corrections or {}, settings or {})
    made = recipe("prepare-words", inputs=result_input(old), **asdict(WordChoices.behind(rules)))
    return _revise(store, old, DocumentEdit(old.data, old.findings()), rules, made, progress)


def _revise(
    store: Store,
    old: StoredCorpus,
    edit: DocumentEdit,
    rules: WordRules,
    made: Recipe,
    progress: Progress | None,
) -> StoredCorpus:
    with store.folder.drafting() as draft:
        notes = revise_into(draft, old, edit, rules, progress or Progress())
        return store.publish(StoredCorpus, draft, old.name, [old], made, notes)


def _import_again(store: Store, redo: Redo) -> StoredCorpus:
    texts = redo.recipe["inputs"]["texts"]
    paths = [redo.files[name] for name in (texts["name"], *texts.get("others", ()))]
    lists: dict[str, Any] = {role: redo.file(role) for role in ("metadata", "stopwords", "phrases")}
    made = import_texts(store, paths, **lists, **redo.arguments("name", "language", "settings"))
    if made.recipe["inputs"]["texts"]["hash"] != texts["hash"]:
        raise WordtideError(
            f"The texts in “{texts['name']}” do not read as those that the recipe was made with. "
            f"They were imported as “{made.name}”, and the other steps were not run."
        )
    return made


def _edit_again(store: Store, redo: Redo) -> StoredCorpus:
    changes = redo.arguments("values", "split", "settings") | {"leave_out": redo.recipe["left_out"]}
    return edit_documents(store, corpus=redo.inputs[0], metadata=redo.file("metadata"), **changes)


def _prepare_again(store: Store, redo: Redo) -> StoredCorpus:
    choices = redo.arguments("stopwords", "phrases", "corrections", "settings")
    return prepare_words(store, corpus=redo.inputs[0], language=redo.recipe["language"] or "none", **choices)


CORPUS = ResultKind(
    StoredCorpus,
    "Import texts",
    Operation("import", _import_again, weight=3),
    Operation("edit-documents", _edit_again, "corpus"),
    Operation("prepare-words", _prepare_again, "corpus"),
)
