"""Writing a revision of a corpus. The files are never read again: it shares the tokens of the one before."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.function_words import with_function_words
from wordtide.corpus.health import other_findings, recurring_findings
from wordtide.corpus.report_lines import Finding
from wordtide.corpus.reprints.detection import find_reprints
from wordtide.corpus.revision_files import (
    DOCUMENTS_FILE,
    HEALTH_FILE,
    RANGES_FILE,
    REPORT_FILE,
    REPRINTS_FILE,
    RULES_FILE,
    VARIANTS_FILE,
    save_lexicon,
)
from wordtide.corpus.store.documents import Document, save_documents
from wordtide.corpus.variants.classification import find_variants
from wordtide.corpus.words.lexicon import with_letter_case
from wordtide.corpus.words.phrases import lexicon_with_phrases
from wordtide.corpus.words.rules import WordRules
from wordtide.corpus.words.variants import with_variants
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.serialisation import save_array, save_json
from wordtide.tasks import map_in_processes

Outcome = TypeVar("Outcome")


def write_revision(
    corpus: Corpus,
    documents: Sequence[Document],
    sentence_ranges: Sequence[Sequence[int]] | None,
    rules: WordRules,
    findings: Sequence[Finding],
    progress: Progress,
    earlier: Corpus | None = None,
    processes: int = 1,
) -> list[Finding]:
    """Write a revision's whole files into the last of the corpus's folders, and return what the health check found.

    Nothing must have been read from `corpus` yet. Without `sentence_ranges`, each stored text is one document.
    The `earlier` revision is given where its text is the same, so that its lexicon and reprints may serve again.
    If several `processes` have just read the files, one of them looks for reprints and recurring lines meanwhile.
    """
    progress.update(0, "Listing the words")
    folder = corpus.folders[-1]
    corpus.documents = list(documents)  # so that they are not read back from the disk
    if rules.parts_of_speech and not corpus.store.has("part_of_speech.json"):
        raise WordtideError("These texts have no tags for parts of speech, so they cannot be filtered by them.")
    save_documents(folder / DOCUMENTS_FILE, documents)
    if sentence_ranges is not None:
        save_array(folder / RANGES_FILE, np.array(sentence_ranges, np.int64))
    corpus.rules = rules
    # A second process loads its own forms and documents. With many, that takes too much memory.
    is_parallel = processes > 1 and len(corpus.store.entries) + len(documents) <= 250_000
    with ThreadPoolExecutor(1) as executor:

        def start(search: Callable[[Corpus], Outcome]) -> Callable[[], Outcome]:
            """Begin a search in another process if there is one, and return the function that gives its result."""
            if is_parallel:
                return executor.submit(_search_in_process, search, corpus.reopened(), processes).result
            return partial(search, corpus)

        # Reprints depend only on the texts and their dates. Older formats, which count every copy, have none stored.
        is_unchanged = earlier and earlier.rules.reprints_once and earlier.documents == corpus.documents
        known_reprints = earlier.reprints if earlier and is_unchanged else None
        await_reprints = start(find_reprints) if known_reprints is None else lambda: known_reprints
        corpus.rules = with_letter_case(rules, corpus.store.entries, corpus.form_counts.tolist())
        variants = find_variants(corpus)
        if reprints := await_reprints():
            save_array(folder / REPRINTS_FILE, reprints.rows)
        save_json(folder / VARIANTS_FILE, vars(variants))
        rules = corpus.rules = with_function_words(with_variants(corpus.rules, variants.mergeable), corpus)
        save_json(folder / RULES_FILE, rules.as_json())
        await_recurring = start(recurring_findings)
        if earlier and earlier.corrected_uses != corpus.corrected_uses:
            earlier = None
        if earlier and earlier.rules == rules and np.array_equal(earlier.uncounted.ranges, corpus.uncounted.ranges):
            lexicon = earlier.lexicon
        else:
            lexicon = lexicon_with_phrases(corpus.store, corpus.token_ranges, rules, reprints)
        save_lexicon(folder, lexicon)
        del lexicon  # the health check reads the saved one
        progress.update(0.5, "Checking the corpus's health")
        # On Windows a folder cannot be renamed while a file in it is mapped, so `corpus` must not outlive this.
        others = other_findings(corpus)
        health = await_recurring() + others
    save_json(folder / REPORT_FILE, findings)
    save_json(folder / HEALTH_FILE, health)
    return health


def _search_in_process(search: Callable[[Corpus], Outcome], corpus: Corpus, processes: int) -> Outcome:
    """Run a search in another process, since a thread would wait for the GIL."""
    [outcome] = map_in_processes(search, [(corpus,)], processes)
    return outcome
