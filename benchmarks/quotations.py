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
from wordtide.senses.dictionaries.entries import Entry
from wordtide.senses.dictionaries.headwords import corpus_word
from wordtide.senses.dictionaries.locating.locator import Location, Outcome, locate_quotations


def locate(corpus: Corpus, entry: Entry) -> list[Location]:
    """Return the locations of an entry's quotations. A headword that the corpus lacks has no uses."""
    word = corpus_word(corpus, entry.headword, entry.homograph)
    is_wanted = corpus.lexicon.word_of_form == corpus.word_ids.get(word or "", -2)
    uses = tokens_with(corpus.store, is_wanted) if word else np.empty(0, np.int64)
    return locate_quotations(corpus, entry, Hits.at(uses[corpus.document_of(uses) >= 0]))


def describe(corpus: Corpus, entry: Entry, location: Location) -> str:
    """Return a located quotation above its passage."""
    assert location.use is not None
    before, form, after = corpus.store.around(location.use, 90)
    document = corpus.documents[int(corpus.document_of(np.array([location.use]))[0])]
    passage = " ".join(f"{before}[{form}]{after}".split())
    quotation = f"{entry.label}: {location.quotation.wording[:120]} | {location.quotation.reference}"
    return f"{quotation}\n   {document.title[:24]} {corpus.store.citation(location.use)}: {passage}"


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
        locations = locate(corpus, dictionary.entries_for(word, corpus)[0])
        located = sum(each.use is not None for each in locations)
        print(f"{word}: {located} of {len(locations)} located in {time.perf_counter() - start:.2f} s")
    generator = random.Random(options.seed)
    rows = [row for row, each in enumerate(dictionary.index) if each.quotations]
    entries = [dictionary.entry(row) for row in generator.sample(rows, min(options.entries, len(rows)))]
    found = [(entry, location) for entry in entries for location in locate(corpus, entry)]
    for title, has_wording in (("With a wording", True), ("References alone", False)):
        counts = Counter(each.outcome for _, each in found if bool(each.quotation.wording) == has_wording)
        in_corpus = counts.total() - counts[Outcome.ABSENT]
        outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome)
        print(f"{title}: {outcomes}; {counts[Outcome.LOCATED] / max(in_corpus, 1):.1%} of those in the corpus")
    pairs = [(entry, location) for entry, location in found if location.use is not None]
    for number, pair in enumerate(generator.sample(pairs, min(options.read, len(pairs))), 1):
        print(number, describe(corpus, *pair))


if __name__ == "__main__":
    main()
