"""Importing and adding texts, and revising their documents or their words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordtide.corpus.dates.parsing import read_date
from wordtide.corpus.editing import DATE, DocumentEdit
from wordtide.corpus.importing.settings import JOIN_SETTINGS, ImportRequest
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
from wordtide.results.corpus.revisions import (
    add_into,
    adding_settings,
    import_into,
    importing,
    revise_into,
    revised_rules,
)
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.settings import resolve
from wordtide.version import __version__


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
    with importing(store.folder) as kept, store.folder.drafting() as draft:
        made = import_into(draft, kept, request, progress or Progress())
        return store.publish(StoredCorpus, draft, name, [], made.recipe, made.notes)


def add_texts(
    store: Store,
    paths: PathLike | Sequence[PathLike],
    *,
    corpus: str | StoredCorpus | None = None,
    metadata: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """A new revision with more texts, under the same word rules. The earlier files are not read again.

    A file that the corpus already has, by name and text, is listed and not added.
    """
    old = store.given(StoredCorpus, corpus).newest
    table = None if metadata is None else Path(metadata)
    request = ImportRequest(as_paths(paths), table, given=adding_settings(old, settings or {}))
    with importing(store.folder) as kept, store.folder.drafting() as draft:
        made = add_into(draft, kept, old, request, progress or Progress())
        return store.publish(StoredCorpus, draft, old.name, [old], made.recipe, made.notes)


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
    columns = resolve(JOIN_SETTINGS, settings or {})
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
    left_out_lines: Sequence[str] | None = None,
    keep_apart: str | Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """A new revision that counts words differently. Whatever is not given stays as it is.

    `keep_apart` lists the spellings that are not to be merged, in the place of any earlier list.
    """
    old = store.given(StoredCorpus, corpus).newest
    kept = [keep_apart] if isinstance(keep_apart, str) else keep_apart
    rules = revised_rules(old, language, stopwords, phrases, corrections or {}, settings or {}, left_out_lines, kept)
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


def _text_paths(redo: Redo) -> list[Path]:
    texts = redo.recipe["inputs"]["texts"]
    return [redo.files[name] for name in (texts["name"], *texts.get("others", ()))]


def _same_texts(made: StoredCorpus, redo: Redo) -> StoredCorpus:
    """Another version may read the same files better. The verdict on the recipe's numbers then names the versions."""
    texts, same_version = redo.recipe["inputs"]["texts"], redo.recipe["versions"].get("wordtide") == __version__
    if same_version and made.recipe["inputs"]["texts"]["hash"] != texts["hash"]:
        raise WordtideError(
            f"The texts in “{texts['name']}” do not read as those that the recipe was made with. "
            f"They were imported as “{made.name}”, and the other steps were not run."
        )
    return made


def _import_again(store: Store, redo: Redo) -> StoredCorpus:
    lists: dict[str, Any] = {role: redo.file(role) for role in ("metadata", "stopwords", "phrases")}
    choices = redo.arguments("name", "language", "settings")
    choices["settings"] = {"merge_spellings": False} | choices["settings"]  # as it was before there was a choice
    made = import_texts(store, _text_paths(redo), **lists, **choices)
    return _same_texts(made, redo)


def _add_again(store: Store, redo: Redo) -> StoredCorpus:
    paths, table = _text_paths(redo), redo.file("metadata")
    return _same_texts(
        add_texts(store, paths, corpus=redo.inputs[0], metadata=table, **redo.arguments("settings")), redo
    )


def _edit_again(store: Store, redo: Redo) -> StoredCorpus:
    changes = redo.arguments("values", "split", "settings") | {"leave_out": redo.recipe["left_out"]}
    changes["settings"] = {"replace_columns": True} | changes["settings"]  # as it was before there was a choice
    return edit_documents(store, corpus=redo.inputs[0], metadata=redo.file("metadata"), **changes)


def _prepare_again(store: Store, redo: Redo) -> StoredCorpus:
    choices = redo.arguments("stopwords", "phrases", "corrections", "settings")
    choices["left_out_lines"] = redo.recipe.get("left_out_lines", ())
    choices["keep_apart"] = redo.recipe.get("kept_apart", ())
    return prepare_words(store, corpus=redo.inputs[0], language=redo.recipe["language"] or "none", **choices)


CORPUS = ResultKind(
    StoredCorpus,
    "Import texts",
    Operation("import", _import_again, weight=3),
    Operation("add-texts", _add_again, "corpus", weight=2),
    Operation("edit-documents", _edit_again, "corpus"),
    Operation("prepare-words", _prepare_again, "corpus"),
)
