"""Choosing the corpus of a project from which an untagged one learns its lemmas."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from wordtide.corpus.lemmas.learning import has_lemmas
from wordtide.corpus.words.languages import languages
from wordtide.corpus.words.rules import WordRules
from wordtide.errors import WordtideError
from wordtide.project.store import Store
from wordtide.results.corpus.stored import StoredCorpus

NO_TREEBANK = "none"


def list_treebanks(store: Store) -> list[StoredCorpus]:
    """Return the project's corpora whose files gave them lemmas."""
    found = []
    for corpus in store.current(StoredCorpus):
        with suppress(WordtideError):  # a damaged corpus is not offered
            if has_lemmas(corpus.data):
                found.append(corpus)
    return found


def fits_language(treebank: StoredCorpus, language: str | None) -> bool:
    """Return whether a treebank may be in this language. One that has none may be in any."""
    return treebank.data.rules.language in (None, language)


def with_treebank(rules: WordRules, treebank: StoredCorpus | None) -> WordRules:
    """Return the rules with a treebank's lemmas, or without any. Raise if they could not be used."""
    if treebank is None:
        return replace(rules, learnt_lemmas=None)
    if not has_lemmas(treebank.data):
        raise WordtideError(f"“{treebank.name}” has no lemmas from its files, so none can be learnt from it.")
    if not fits_language(treebank, rules.language):
        language = languages()[str(treebank.data.rules.language)].name
        raise WordtideError(f"“{treebank.name}” is in {language}. Choose that language, or another treebank.")
    if not rules.can_use_treebank:
        raise WordtideError("A treebank serves only where forms are lemmatised, and the texts are not already split.")
    return replace(rules, learnt_lemmas=treebank.learnt_lemmas)


def named_treebank(store: Store, name: str | StoredCorpus | None) -> StoredCorpus | None:
    """Return the newest revision of the corpus that the user named, or None for no name or NO_TREEBANK."""
    return None if name in (None, "", NO_TREEBANK) else store.get(StoredCorpus, name).newest


def treebank_of_recipe(store: Store, origin: Mapping[str, str] | None) -> StoredCorpus | None:
    """Return the revision that a recipe learnt from, or else the corpus of that name."""
    if origin is None:
        return None
    corpora = store.all(StoredCorpus)
    matches = [each for each in corpora if each.content_hash == origin["hash"]]
    matches = matches or [each for each in corpora if each.name == origin["name"]]
    if not matches:
        raise WordtideError(f"The recipe learns lemmas from “{origin['name']}”. Import that into this project first.")
    return matches[-1]
