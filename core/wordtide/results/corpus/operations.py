"""Importing and adding texts, and revising their documents or their words."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wordtide.corpus.importing.settings import ImportRequest
from wordtide.corpus.revisions.editing import Cells
from wordtide.corpus.word_settings import WordList
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.kinds import Operation, Replay, ResultKind
from wordtide.project.store import Store
from wordtide.results.corpus.column_rules import COLUMN_RULES, applied_rules, rules_in_recipe
from wordtide.results.corpus.corrections import CORRECTIONS, move_corrections_to_journal
from wordtide.results.corpus.editing import DocumentChanges, change_documents, change_words, with_corrections
from wordtide.results.corpus.lemmas.correcting import CORRECT_LEMMAS, replay_correction
from wordtide.results.corpus.lemmas.log import LEMMAS
from wordtide.results.corpus.lemmas.treebanks import named_treebank, treebank_of_recipe, with_treebank
from wordtide.results.corpus.rereading import READ_MORPHOLOGY, replay_reading
from wordtide.results.corpus.revisions import extend_corpus, import_corpus, revised_rules
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.serialisation import PathLike, as_paths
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
    treebank: str | StoredCorpus | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Read files, folders and archives into a new corpus. It gets the corrections that were typed for its documents.

    Untagged words learn their lemmas from any `treebank`, which is another corpus of the project.
    """
    reading, correcting = _prepare_corrections(store, progress)
    table, stop_list, phrase_list = map(_optional_path, (metadata, stopwords, phrases))
    request = ImportRequest(as_paths(paths), table, language, stop_list, dict(settings or {}), phrase_list)
    rules = with_treebank(request.word_choices().rules(), named_treebank(store, treebank))
    corpus = import_corpus(store, request, name, rules, reading)
    return with_corrections(store, corpus, correcting)


def _optional_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _prepare_corrections(store: Store, progress: Progress | None) -> Sequence[Progress]:
    """Bring the journal's corrections up to date. Return the progress of reading, and of correcting."""
    move_corrections_to_journal(store)
    has_any = any(map(store.journal.entries, (CORRECTIONS, COLUMN_RULES, LEMMAS)))
    return (progress or Progress()).split(4, 1 if has_any else 0)


def add_texts(
    store: Store,
    paths: PathLike | Sequence[PathLike],
    *,
    corpus: str | StoredCorpus | None = None,
    metadata: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Return a new revision with more texts, under the same word rules. The earlier files are not read again.

    A file that the corpus already has, by name and text, is listed and not added.
    """
    old = store.get(StoredCorpus, corpus).newest
    reading, correcting = _prepare_corrections(store, progress)
    extended = extend_corpus(store, old, as_paths(paths), _optional_path(metadata), dict(settings or {}), reading)
    return with_corrections(store, extended, correcting)


def edit_documents(
    store: Store,
    values: Cells | None = None,
    *,
    corpus: str | StoredCorpus | None = None,
    metadata: PathLike | None = None,
    split: str | Sequence[str] = (),
    leave_out: str | Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Return a new revision with documents split at their books, joined to a table, edited or left out.

    That is the order of the steps. The `values` go into the journal. No table changes them later, and they are found
    again in a new import.
    """
    split, leave_out = ([names] if isinstance(names, str) else names for names in (split, leave_out))
    table = _optional_path(metadata)
    changes = DocumentChanges(split, table, dict(settings or {}), typed=values or {}, leave_out=leave_out)
    return change_documents(store, store.get(StoredCorpus, corpus).newest, changes, progress or Progress())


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
    treebank: str | StoredCorpus | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Return a new revision that counts words differently. Whatever is not given stays as it is.

    `keep_apart` lists the spellings that are not to be merged, in the place of any earlier list. Untagged words learn
    their lemmas from a `treebank`, which is another corpus of the project. With "none", they forget them.
    """
    old = store.get(StoredCorpus, corpus).newest
    apart = [keep_apart] if isinstance(keep_apart, str) else keep_apart
    rules = revised_rules(old, language, stopwords, phrases, corrections or {}, settings or {}, left_out_lines, apart)
    if treebank is not None:
        rules = with_treebank(rules, named_treebank(store, treebank))
    return change_words(store, old, rules, progress or Progress())


def _text_paths(replay: Replay) -> list[Path]:
    texts = replay.recipe["inputs"]["texts"]
    return [replay.files[name] for name in (texts["name"], *texts.get("others", ()))]


def _require_same_texts(corpus: StoredCorpus, replay: Replay) -> StoredCorpus:
    """Return the corpus, unless its texts are not the recipe's. Another version of Wordtide may read them otherwise."""
    texts = replay.recipe["inputs"]["texts"]
    same_version = replay.recipe["versions"].get("wordtide") == __version__
    if same_version and corpus.recipe["inputs"]["texts"]["hash"] != texts["hash"]:
        raise WordtideError(
            f"The texts in “{texts['name']}” do not read as those that the recipe was made with. "
            f"They were imported as “{corpus.name}”, and the other steps were not run."
        )
    return corpus


def _replay_import(store: Store, replay: Replay) -> StoredCorpus:
    table, stop_list, phrase_list = map(replay.file, ("metadata", "stopwords", "phrases"))
    settings = dict(replay.recipe["settings"])
    request = ImportRequest(_text_paths(replay), table, replay.recipe["language"], stop_list, settings, phrase_list)
    rules = with_treebank(request.word_choices().rules(), treebank_of_recipe(store, replay.recipe.get("treebank")))
    return _require_same_texts(import_corpus(store, request, replay.name, rules, replay.progress), replay)


def _replay_addition(store: Store, replay: Replay) -> StoredCorpus:
    old = replay.inputs[0].newest
    table = replay.file("metadata")
    corpus = extend_corpus(store, old, _text_paths(replay), table, replay.recipe["settings"], replay.progress)
    return _require_same_texts(corpus, replay)


def _replay_edit(store: Store, replay: Replay) -> StoredCorpus:
    """Repeat an edit of the documents as the recipe has it, without asking the journal."""
    old = replay.inputs[0].newest
    earlier_rules = applied_rules(old)
    rules = rules_in_recipe(replay.recipe)
    changes = DocumentChanges(
        split=replay.recipe["split"],
        table=replay.file("metadata"),
        settings=replay.recipe["settings"],
        merged=replay.recipe.get("merged", {}),
        typed=replay.recipe["values"],
        leave_out=replay.recipe["left_out"],
        recalled=replay.recipe.get("recalled", {}),
        rules={key: rules.get(key) for key in earlier_rules | rules if rules.get(key) != earlier_rules.get(key)},
    )
    return change_documents(store, old, changes, replay.progress)


def _replay_preparation(store: Store, replay: Replay) -> StoredCorpus:
    choices = {key: replay.recipe[key] for key in ("stopwords", "phrases", "settings")}
    undone = {word: word for word in replay.inputs[0].newest.data.rules.corrections}
    choices["corrections"] = undone | replay.recipe["corrections"]
    choices["left_out_lines"] = replay.recipe.get("left_out_lines", ())
    choices["keep_apart"] = replay.recipe.get("kept_apart", ())
    old = replay.inputs[0].newest
    rules = revised_rules(old, replay.recipe["language"] or "none", **choices)
    origin = replay.recipe.get("treebank")
    if not (origin and rules.learnt_lemmas and rules.learnt_lemmas.treebank_hash == origin["hash"]):
        rules = with_treebank(rules, treebank_of_recipe(store, origin))
    return change_words(store, old, rules, replay.progress)


CORPUS = ResultKind(
    StoredCorpus,
    "Import texts",
    Operation("import", _replay_import, weight=3),
    Operation("add-texts", _replay_addition, "corpus", weight=2),
    Operation(READ_MORPHOLOGY, replay_reading, "corpus"),
    Operation("edit-documents", _replay_edit, "corpus"),
    Operation("prepare-words", _replay_preparation, "corpus"),
    Operation(CORRECT_LEMMAS, replay_correction, "corpus"),
)
