"""Correcting the lemma of a use, of a form or of a whole lemma, as the next revision of a corpus."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.lemmas.listing import written_forms
from wordtide.corpus.revisions.editing import DocumentEdit
from wordtide.corpus.search.anchors import Anchor
from wordtide.corpus.search.terms import as_greek
from wordtide.corpus.words.normalise import normalise
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.project.kinds import Replay
from wordtide.project.recipes import new_recipe, result_input
from wordtide.project.store import Store
from wordtide.results.corpus.lemmas.log import (
    FORM,
    USE,
    WORD,
    LemmaLog,
    Lemmas,
    Target,
    applied_lemmas,
    differences,
    of_kind,
    with_changes,
)
from wordtide.results.corpus.revisions import revise_into
from wordtide.results.corpus.stored import StoredCorpus
from wordtide.wording import plural

CORRECT_LEMMAS = "correct-lemmas"


def correct_lemmas(
    store: Store,
    *,
    uses: Mapping[int, str] | None = None,
    forms: Mapping[str, str] | None = None,
    lemmas: Mapping[str, str] | None = None,
    corpus: str | StoredCorpus | None = None,
    progress: Progress | None = None,
) -> StoredCorpus:
    """Return a new revision in which these uses (by id), all uses of these forms, and these lemmas have another lemma.

    An empty lemma undoes a correction. A use's correction prevails over its form's. They go into the journal, and are
    found again in a new import.
    """
    old = store.get(StoredCorpus, corpus).newest
    typed = {}
    for kind, corrections in ((USE, uses), (FORM, forms), (WORD, lemmas)):
        for key, lemma in (corrections or {}).items():
            target = _checked_target(old.data, kind, key, is_undo=not lemma.strip())
            typed[target] = checked_lemma(old.data, lemma, kind) if lemma.strip() else ""
    if not typed:
        raise WordtideError("Name a use, a form or a lemma to correct.")
    log = LemmaLog(store, old)
    return _change_lemmas(store, old, log, log.wanted(typed), typed, progress or Progress())


def checked_lemma(corpus: Corpus, typed: str, kind: str) -> str:
    """Return a typed lemma as the corpus would spell it, or raise. It keeps its capital, and may be in Beta Code."""
    typed = typed.strip()
    if kind != WORD and not corpus.rules.given_lemmas:
        raise WordtideError("This corpus counts forms as written. Choose lemmas under Prepare words first.")
    lemma = typed
    if typed not in corpus.word_ids:
        lemma = corpus.rules.spell_lemma((as_greek(typed) if corpus.rules.language == "grc" else None) or typed)
    if len(lemma.split()) != 1 or not any(map(str.isalnum, lemma)):
        raise WordtideError("Type the lemma as one word.")
    if kind != WORD and (merged := corpus.rules.corrections.get(lemma)):
        raise WordtideError(f"You have corrected “{lemma}” to “{merged}” everywhere. Undo that first, under Lemmas.")
    return lemma


def _checked_target(corpus: Corpus, kind: str, key: str | int, is_undo: bool) -> Target:
    if kind == USE:
        target = Target(USE, int(key))
        exists = 0 <= target.key < len(corpus.store.forms) and corpus.document_of(np.array(target.key)) >= 0
    elif kind == FORM:
        target = Target(FORM, corpus.rules.spelling_key(str(key).strip()))
        exists = target.key in written_forms(corpus)
    else:
        word = normalise(str(key).strip())
        is_corrected = is_undo or word in corpus.rules.corrections
        target = Target(WORD, word if is_corrected else corpus.finder.find_unlemmatised(str(key)))
        exists = True
    if is_undo and target not in applied_lemmas(corpus):
        raise WordtideError(f"The {kind} “{key}” has no correction to undo.")
    if not (exists or is_undo):
        raise WordtideError(f"The corpus has no {kind} “{key}”.")
    return target


def with_corrected_lemmas(store: Store, corpus: StoredCorpus, progress: Progress) -> StoredCorpus:
    """Return the corpus if it shows all of the journal's corrections of lemmas, and else a new revision that does."""
    log = LemmaLog(store, corpus)
    return corpus if log.is_applied else _change_lemmas(store, corpus, log, log.wanted({}), {}, progress)


def replay_correction(store: Store, replay: Replay) -> StoredCorpus:
    """Repeat a correction as the recipe has it, without asking the journal."""
    old = replay.inputs[0].newest
    log = LemmaLog(store, old)
    typed = log.from_rows(replay.recipe["corrections"], replay.recipe["token_store"])
    return _change_lemmas(store, old, log, with_changes(applied_lemmas(old.data), typed), typed, replay.progress)


def describe_changes(recipe: Mapping[str, Any]) -> str:
    """Return in words what a correction's recipe has changed."""
    changes = []
    for kind, key, lemma, *anchor in recipe["corrections"]:
        target = f"a use of “{Anchor(*anchor[0]).word}”" if kind == USE else f"the {kind} “{key}”"
        changes.append(f"{target} counts as “{lemma}”" if lemma else f"{target} is no longer corrected")
    return "; ".join(changes)


def _change_lemmas(
    store: Store, old: StoredCorpus, log: LemmaLog, wanted: Lemmas, typed: Lemmas, progress: Progress
) -> StoredCorpus:
    """Store and return the revision that shows the `wanted` corrections, of which the journal lacks the `typed`."""
    changes = differences(applied_lemmas(old.data), wanted)
    rules = replace(old.data.rules, form_lemmas=of_kind(wanted, FORM), corrections=of_kind(wanted, WORD))
    recipe = new_recipe(
        CORRECT_LEMMAS,
        inputs=result_input(old),
        settings={},
        corrections=log.as_rows(changes),
        token_store=old.definitions.texts.stores[-1],
    )
    notes = [] if typed else [f"Kept {plural(len(changes), 'correction')} of lemmas that you had typed."]
    with store.folder.drafting() as draft:
        edit = DocumentEdit(old.data, old.findings())
        notes += revise_into(draft, old, edit, rules, progress, of_kind(wanted, USE))
        log.record(typed)  # first, so that a crash cannot leave the journal behind the corpus
        return store.publish(StoredCorpus, draft, old.name, [old], recipe, notes, is_merged=not typed)
