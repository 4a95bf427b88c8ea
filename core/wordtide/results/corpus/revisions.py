"""Writing the files of a revision of a corpus: for an import, for added texts, and for other documents or words."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.function_words import with_function_words
from wordtide.corpus.health import ABOUT_PERIODS
from wordtide.corpus.importing.adding import ExistingTexts
from wordtide.corpus.importing.batches import (
    has_room_for_cache,
    is_worth_caching,
    read_files,
    reading_processes,
    refuse_import_that_cannot_fit,
)
from wordtide.corpus.importing.discovery import discover_files
from wordtide.corpus.importing.plan import plan_import
from wordtide.corpus.importing.settings import ADD_SETTINGS, ImportRequest, inherited_settings
from wordtide.corpus.importing.storing.packing import rare_garbage_collection
from wordtide.corpus.report_lines import ALREADY_THERE, Finding, summarise_findings
from wordtide.corpus.revision_files import RevisionFiles, replace_with_deltas, save_corrected_uses, save_learnt_lemmas
from wordtide.corpus.revisions.editing import DocumentEdit
from wordtide.corpus.revisions.writing import write_revision
from wordtide.corpus.store.documents import Document
from wordtide.corpus.store.segments import TOKEN_FOLDER, pack_segment
from wordtide.corpus.word_settings import WordChoices, WordList, read_phrases, read_stop_list
from wordtide.corpus.words.lexicon import with_letter_case
from wordtide.corpus.words.normalise import normalise
from wordtide.corpus.words.rules import WordRules
from wordtide.corpus.words.variants import with_variants
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.folder import ProjectFolder, content_hash
from wordtide.project.naming import name_from_paths
from wordtide.project.recipes import file_input, new_recipe, result_input
from wordtide.project.store import Store
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.settings import Values, resolve


def _notes(findings: Sequence[Finding], health: Sequence[Finding]) -> list[str]:
    """Return the findings as notes, except those on periods, which training reports for the periods that it uses."""
    return summarise_findings([*findings, *(each for each in health if each.kind not in ABOUT_PERIODS)])


@dataclass(frozen=True)
class _ReadingOutcome:
    documents: list[Document]
    findings: list[Finding]
    settings: Values
    """With the columns that were chosen automatically."""
    formats: dict[str, int]
    recipe_input: dict[str, Any]
    processes: int


@dataclass
class _BatchCache:
    """Where a long import keeps what it has read. All imports share it, since each batch is filed by its content."""

    folder: Path
    is_used: bool = False


@contextmanager
def _import_session(project: ProjectFolder) -> Iterator[_BatchCache]:
    """Yield the cache of an import's batches, and clear it when the import is done or refused.

    It outlasts a cancellation or a lack of memory.
    """
    batches = _BatchCache(project.checkpoint_folder({"action": "import"}))

    def clear() -> None:
        if batches.is_used:
            shutil.rmtree(batches.folder, ignore_errors=True)
            with suppress(OSError):
                batches.folder.parent.rmdir()

    try:
        with rare_garbage_collection():
            yield batches
    except BrokenExecutor as error:  # when memory runs out, the system often ends a process, and says nothing
        raise MemoryError from error
    except WordtideError:
        clear()
        raise
    clear()


def _read_into(
    draft: Path, batches: _BatchCache, request: ImportRequest, progress: Progress, earlier: ExistingTexts | None = None
) -> _ReadingOutcome:
    settings = request.settings()
    surveying, reading = progress.split(1, 7)
    surveying.update(0, "Looking for texts and dates")
    survey = discover_files(request.paths, settings, request.companions, draft, surveying)
    try:
        plan = plan_import(request, survey, earlier.corpus.documents if earlier else ())
        batches.is_used = is_worth_caching(plan)
        keeps_batches = batches.is_used and has_room_for_cache(plan, batches.folder)
        if batches.is_used and not keeps_batches:
            shutil.rmtree(batches.folder, ignore_errors=True)
        refuse_import_that_cannot_fit(plan, draft, is_addition=earlier is not None)
        processes = reading_processes(plan.files)
        cache_folder = batches.folder if keeps_batches else None
        documents, findings = read_files(draft, plan, settings, processes, reading, earlier, cache_folder)
    finally:
        survey.discard_unpacked()
    if plan.table:
        settings["key_column"] = "+".join(plan.table.key_columns)
        settings["date_column"] = "+".join(plan.table.date_columns) or None
    first, *others = (path.resolve().name for path in request.paths)
    texts: dict[str, Any] = {"name": first, "hash": content_hash(draft / TOKEN_FOLDER)}
    if others:
        texts["others"] = others
    return _ReadingOutcome(documents, findings, dict(settings), dict(survey.formats), texts, processes)


def read_tokens(store: Store, folder: Path, request: ImportRequest, progress: Progress) -> None:
    """Read files into a token store in a folder, without making a corpus of them."""
    with _import_session(store.folder) as batches:
        _read_into(folder, batches, request, progress)


def import_corpus(
    store: Store, request: ImportRequest, name: str | None, rules: WordRules, progress: Progress
) -> StoredCorpus:
    """Store and return the first revision of a corpus. `rules` are the request's, with any learnt lemmas."""
    name = store.free_name(name, name_from_paths(request.paths) if request.paths else "texts")
    reading, listing = progress.split(7, 3)
    with _import_session(store.folder) as batches, store.folder.drafting() as draft:
        read = _read_into(draft, batches, request, reading)
        if rules.learnt_lemmas:
            listing.update(0, "Learning lemmas")
            save_learnt_lemmas(draft, rules.learnt_lemmas)
        health = write_revision(
            Corpus([draft]), read.documents, None, rules, read.findings, listing, processes=read.processes
        )
        lists = {role: file_input(getattr(request, role)) for role in ("metadata", "stopwords", "phrases")}
        inputs = {"texts": read.recipe_input, **lists}
        settings = read.settings | {"lemmatise": rules.lemmatise}
        recipe = new_recipe(
            "import",
            inputs=inputs,
            formats=read.formats,
            language=rules.language,
            settings=settings,
            treebank=rules.treebank,
        )
        return store.publish(StoredCorpus, draft, name, [], recipe, _notes(read.findings, health))


def _adding_settings(old: StoredCorpus, given: Mapping[str, Any]) -> Values:
    """Return the settings for added texts: those of the import, unless `given` says otherwise."""
    first = old.revisions()[0]
    tokenised = not old.data.rules.lowercase
    settings = inherited_settings(first.recipe["settings"]) | {"tokenised": tokenised} | dict(given)
    if resolve(ADD_SETTINGS, settings)["tokenised"] != tokenised:
        raise WordtideError(
            f"“{old.name}” was imported as {'split' if tokenised else 'running'} text, so new texts must be read "
            "in the same way."
        )
    return settings


def _as_stored(corpus: Corpus) -> Corpus:
    """Return the corpus with only the stored form ids, which those of added texts must continue."""
    if not corpus.corrected_uses:
        return corpus
    stored = corpus.reopened()
    stored.corrected_uses = {}
    return stored


def extend_corpus(
    store: Store, old: StoredCorpus, paths: Sequence[Path], table: Path | None, settings: Values, progress: Progress
) -> StoredCorpus:
    """Store and return the revision that has more texts than `old`."""
    request = ImportRequest(paths, table, given=_adding_settings(old, settings))
    reading, listing = progress.split(1, 1)
    with _import_session(store.folder) as batches, store.folder.drafting() as draft:
        earlier = ExistingTexts(_as_stored(old.data))
        read = _read_into(draft, batches, request, reading, earlier)
        added, findings = earlier.rename_to_fit(read.documents, read.findings)
        # The file is not memory-mapped, since Windows could then not rename the draft.
        bounds = np.load(draft / TOKEN_FOLDER / "document_sentence.npy").tolist()
        earlier_hash = old.text_hashes[-1]
        new_hash = hashlib.sha256((earlier_hash + read.recipe_input["hash"]).encode()).hexdigest()
        pack_segment(draft, earlier_hash, new_hash)
        edit = DocumentEdit(old.data, [each for each in old.findings() if each.kind != ALREADY_THERE])
        edit.add(added, list(pairwise(bounds)), findings)
        _, health = _write_next(draft, old, edit, old.data.rules, old.data.corrected_uses, listing, same_text=None)
        inputs = result_input(old) | {"texts": read.recipe_input | {"hash": new_hash}, "metadata": file_input(table)}
        settings = {setting.key: read.settings[setting.key] for setting in ADD_SETTINGS}
        recipe = new_recipe("add-texts", inputs=inputs, formats=read.formats, settings=settings)
        return store.publish(StoredCorpus, draft, old.name, [old], recipe, _notes(findings, health))


def revised_rules(
    old: StoredCorpus,
    language: str | None,
    stopwords: WordList | None,
    phrases: WordList | None,
    corrections: Mapping[str, str],
    settings: Mapping[str, Any],
    left_out_lines: Sequence[str] | None = None,
    keep_apart: Sequence[str] | None = None,
) -> WordRules:
    """Return the word rules of `old` with some choices replaced. Corrections are added to the earlier ones.

    Learnt lemmas stay, unless the language changes.
    """
    choices = WordChoices.from_rules(old.data.rules)
    if language is not None and language.strip().lower() in ("", "none"):
        others = {key: value for key, value in choices.settings.items() if key != "lemmatise"}
        choices = replace(choices, language=None, settings=others)
    elif language is not None:
        choices = replace(choices, language=language)
    all_corrections = dict(choices.corrections)
    for wrong, right in corrections.items():
        word = normalise(wrong.strip())
        if word not in all_corrections:
            word = _corrected_word(old, wrong)
        all_corrections[word] = old.data.finder.spelled(right)
    rules = replace(
        choices,
        settings=choices.settings | dict(settings),
        stopwords=choices.stopwords if stopwords is None else read_stop_list(stopwords),
        phrases=choices.phrases if phrases is None else read_phrases(phrases),
        corrections=all_corrections,
        left_out_lines=choices.left_out_lines if left_out_lines is None else left_out_lines,
        kept_apart=choices.kept_apart if keep_apart is None else keep_apart,
    ).rules()
    rules = rules.with_lemmas_of(old.data.rules)
    if old.data.rules.language not in (None, rules.language):
        rules = replace(rules, learnt_lemmas=None)
    rules = with_letter_case(rules, old.data.store.entries, old.data.form_counts.tolist())
    return with_function_words(with_variants(rules, old.data.variants.mergeable), old.data)


def _corrected_word(old: StoredCorpus, typed: str) -> str:
    """Return the word that a correction applies to. A variant that is corrected no longer counts as its standard."""
    rules = old.data.rules
    if typed not in old.data.word_ids and rules.standard(typed.strip()) != typed.strip():
        return replace(rules, variants={}, corrections={}).analyse(typed.strip())[0]
    return old.data.finder.find_unlemmatised(typed)


def revise_into(
    draft: Path,
    old: StoredCorpus,
    edit: DocumentEdit,
    rules: WordRules,
    progress: Progress,
    corrected_uses: Mapping[int, str] | None = None,
) -> list[str]:
    """Write into a draft the revision with these documents, rules and any new corrected uses. Return its notes."""
    data = old.data
    uses = data.corrected_uses if corrected_uses is None else corrected_uses
    same_text = sum(each.tokens for each in edit.documents) == sum(each.tokens for each in data.documents)
    return _notes(*_write_next(draft, old, edit, rules, uses, progress, data if same_text else None))


def _write_next(
    draft: Path,
    old: StoredCorpus,
    edit: DocumentEdit,
    rules: WordRules,
    corrected_uses: Mapping[int, str],
    progress: Progress,
    same_text: Corpus | None,
) -> tuple[list[Finding], list[Finding]]:
    """Write the revision after `old` as deltas from it. Return its report, and what the health check found."""
    documents, findings = edit.outcome()
    folders = [*old.data.folders, draft]
    save_corrected_uses(draft, corrected_uses)
    if rules.learnt_lemmas and rules.learnt_lemmas != old.data.rules.learnt_lemmas:
        progress.update(0, "Learning lemmas")
        save_learnt_lemmas(draft, rules.learnt_lemmas)
    health = write_revision(old.data.reopened(draft), documents, edit.ranges, rules, findings, progress, same_text)
    replace_with_deltas(draft, RevisionFiles(folders).deltas_from(old.data.files), old.content_hash)
    return findings, health
