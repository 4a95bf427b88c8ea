"""How many of a dictionary's quotations are located in a corpus, how fast, and a random sample of them to read.

    python benchmarks/quotations.py PROJECT [--entries N] [--read N] [--seed N] [--words WORD…]
    python benchmarks/quotations.py PROJECT --import-beside TEXTS METADATA DICTIONARY…

The project needs a corpus and a dictionary. The second form times the import of dictionaries beside that of texts.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from wordtide import Project
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.form_index import tokens_with
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.query import find
from wordtide.senses.dictionaries.entries import Entry
from wordtide.senses.dictionaries.headwords import corpus_word
from wordtide.senses.dictionaries.locating.locator import Location, Outcome, locate_quotations


def uses_of(corpus: Corpus, entry: Entry) -> Hits:
    """Return the uses of an entry's word and of its homographs, which taggers confuse. There may be none."""
    word = (corpus_word(corpus, entry.headword) or corpus.rules.spell_lemma(entry.headword)).partition("#")[0]
    homographs = [
        corpus.word_ids[each] for each in (word, *(f"{word}#{n}" for n in range(9))) if each in corpus.word_ids
    ]
    if homographs:
        return Hits.at(tokens_with(corpus.store, np.isin(corpus.lexicon.word_of_form, homographs)))
    return find(corpus, f"lemma:{word}") if corpus.rules.is_stop_word(word) else Hits.at(np.empty(0))


def locate(corpus: Corpus, entry: Entry) -> list[Location]:
    return locate_quotations(corpus, entry, uses_of(corpus, entry))


def describe(corpus: Corpus, entry: Entry, location: Location) -> str:
    """Return a located quotation above its passage."""
    assert location.token is not None
    before, form, after = corpus.store.around(location.token, 90)
    document = corpus.documents[int(corpus.document_of(np.array([location.token]))[0])]
    passage = " ".join(f"{before}[{form}]{after}".split())
    quotation = f"{entry.label}: {location.quotation.wording[:120]} | {location.quotation.reference}"
    if location.use is None:
        quotation += f" ({location.outcome})"
    return f"{quotation}\n   {document.title[:24]} {corpus.store.citation(location.token)}: {passage}"


def time_imports(texts: Path, metadata: Path, dictionaries: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(Path(folder) / "timing")
        start = time.perf_counter()
        project.import_dictionary(dictionaries)
        middle = time.perf_counter()
        project.import_texts(texts, metadata=metadata)
        print(f"Dictionaries: {middle - start:.1f} s. Texts: {time.perf_counter() - middle:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("--entries", type=int, default=1000, help="how many entries to draw at random")
    parser.add_argument("--read", type=int, default=0, help="how many located quotations to print")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--words", nargs="*", default=[], help="words to time, the first with nothing loaded")
    parser.add_argument("--import-beside", nargs="+", type=Path)
    options = parser.parse_args()
    if options.import_beside:
        time_imports(*options.import_beside[:2], options.import_beside[2:])
        return
    project = Project(options.project)
    corpus = project.corpus().data
    dictionary = project.dictionary()
    for word in options.words:
        start = time.perf_counter()
        cpu_start = time.process_time()
        locations = locate(corpus, dictionary.entries_for(word, corpus)[0])
        located = sum(each.use is not None for each in locations)
        seconds = f"{time.perf_counter() - start:.2f} s ({time.process_time() - cpu_start:.2f} s of CPU)"
        print(f"{word}: {located} of {len(locations)} located in {seconds}")
    generator = random.Random(options.seed)
    rows = [row for row, each in enumerate(dictionary.index) if each.quotations]
    entries = [dictionary.entry(row) for row in generator.sample(rows, min(options.entries, len(rows)))]
    found = [(entry, location) for entry in entries for location in locate(corpus, entry)]
    # A word without a single use has no senses, from which to correct its lemmas.
    correctable = [each for entry, each in found if each.has_wrong_lemma and corpus_word(corpus, entry.headword)]
    for title, has_wording in (("With a wording", True), ("References alone", False)):
        counts = Counter(each.outcome for _, each in found if bool(each.quotation.wording) == has_wording)
        in_corpus = counts.total() - counts[Outcome.ABSENT]
        outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome)
        as_use = counts[Outcome.LOCATED] / max(in_corpus, 1)
        as_passage = as_use + counts[Outcome.OTHER_WORD] / max(in_corpus, 1)
        wrong_lemmas = len(correctable) if has_wording else 0
        corrected = as_use + wrong_lemmas / max(in_corpus, 1)
        shares = f"{as_use:.1%} are uses, {corrected:.1%} with the offered corrections, and {as_passage:.1%} are found"
        print(f"{title}: {outcomes}. Of those in the corpus, {shares}.")
    pairs = [(entry, location) for entry, location in found if location.token is not None]
    for number, pair in enumerate(generator.sample(pairs, min(options.read, len(pairs))), 1):
        print(number, describe(corpus, *pair))


if __name__ == "__main__":
    main()
