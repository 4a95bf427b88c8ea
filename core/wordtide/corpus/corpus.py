"""One revision of a corpus: its documents and its words, over a token store."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from wordtide.corpus.dates.in_tables import normalise_heading
from wordtide.corpus.dates.years import LATEST_YEAR
from wordtide.corpus.grammar.dependencies import Dependencies
from wordtide.corpus.grammar.morphology import Morphology
from wordtide.corpus.revision_files import VARIANTS_FILE, RevisionFiles
from wordtide.corpus.store.chunks import read_slice
from wordtide.corpus.store.corrected_uses import open_store
from wordtide.corpus.store.documents import Document, metadata_columns
from wordtide.corpus.store.reprints import Reprints
from wordtide.corpus.store.segments import ImportedSegment
from wordtide.corpus.store.token_runs import Run, Runs
from wordtide.corpus.store.tokens import TokenStore
from wordtide.corpus.words.lexicon import LEFT_OUT, Lexicon
from wordtide.corpus.words.rules import WordRules
from wordtide.corpus.words.spelling_index import SpellingIndex
from wordtide.corpus.words.variants import Variant, Variants
from wordtide.corpus.words.word_lookup import WordFinder
from wordtide.errors import WordtideError
from wordtide.settings import unknown_name_error
from wordtide.wording import join_few

ONLY_REPRINTS = (
    "These documents only repeat earlier ones, and a reprint is counted once. Choose others, or untick "
    "“Count a reprint once” under Prepare words."
)


class Corpus:
    """One revision of a corpus. Documents, tokens, forms and words are known by their numbers."""

    def __init__(self, folders: Sequence[Path]) -> None:
        """`folders` are those of its revisions, from the first to this one. Nothing is read until it is needed."""
        self.folders = list(folders)
        self.files = RevisionFiles(folders)

    @cached_property
    def store(self) -> TokenStore:
        return open_store(ImportedSegment(self.folders[0]), self.folders, self.corrected_uses)

    @cached_property
    def corrected_uses(self) -> dict[int, str]:
        """The lemmas that the scholar gave to single uses, by their ids. The store shows them."""
        return self.files.corrected_uses()

    @cached_property
    def morphology(self) -> Morphology:
        return Morphology(self.store)

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies(self.store)

    @cached_property
    def documents(self) -> list[Document]:
        return self.files.documents()

    @cached_property
    def rules(self) -> WordRules:
        return WordRules(**self.files.rules())

    @cached_property
    def variants(self) -> Variants:
        stored = self.files.json(VARIANTS_FILE)
        return Variants(**{name: [Variant(*row) for row in rows] for name, rows in stored.items()})

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.files.lexicon()

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.lexicon.words)}

    @cached_property
    def finder(self) -> WordFinder:
        return WordFinder(self.lexicon.words, self.rules, "this corpus")

    @cached_property
    def spellings(self) -> SpellingIndex:
        return SpellingIndex([form for form, _, _ in self.store.entries], self.lexicon.words, self.rules)

    @cached_property
    def form_counts(self) -> np.ndarray:
        """For each form id, the number of its tokens in the documents, reprints included."""
        return self.store.form_counts(self.token_ranges)

    @cached_property
    def parts_of_speech(self) -> np.ndarray:
        """For each word id, its most frequent part of speech; empty where the files give none."""
        names, parts = np.unique([part for _, _, part in self.store.entries], return_inverse=True)
        uses = np.zeros((len(self.lexicon.words) + 1, len(names)))  # stop words, as −1, go to the extra last row
        np.add.at(uses, (self.lexicon.word_of_form, parts), self.form_counts)
        uses[:, names == ""] = 0
        return np.where(uses.any(axis=1), names[uses.argmax(axis=1)], "")[:-1]

    @cached_property
    def sentence_ranges(self) -> np.ndarray:
        """Each document's first sentence, and the one after its last. A document may be only part of a stored text."""
        return self.files.sentence_ranges()

    @cached_property
    def token_ranges(self) -> np.ndarray:
        """Each document's first token, and the one after its last."""
        return self.store.first_tokens(self.sentence_ranges)

    @cached_property
    def reprints(self) -> Reprints:
        """All passages that repeat an earlier text, whether or not they are counted."""
        return Reprints(self.files.reprint_rows())

    @cached_property
    def uncounted(self) -> Reprints:
        """The reprints that can be read and searched but are not counted: none, if the word rules count every copy."""
        return self.reprints if self.rules.reprints_once else Reprints()

    @cached_property
    def counted_tokens(self) -> np.ndarray:
        """For each document, the number of its tokens outside uncounted reprints, stop words included."""
        return np.diff(self.token_ranges).ravel().astype(np.int64) - self.uncounted.tokens_in(self.token_ranges)

    @cached_property
    def sorting_years(self) -> np.ndarray:
        """Each document's middle year. Undated documents get a year after all others."""
        return np.array([each.years.midpoint if each.years else LATEST_YEAR + 1 for each in self.documents], np.int16)

    def reopened(self, *later_folders: Path) -> "Corpus":
        """Return this revision with nothing read yet, or the later one that these folders lead to."""
        return type(self)([*self.folders, *later_folders])

    def with_metadata_of(self, documents: list[Document]) -> "Corpus":
        """Return this revision with other metadata. The documents must differ from its own in nothing else."""
        if documents == self.documents:
            return self
        other = copy(self)
        other.documents = documents
        other.store = self.store
        other.lexicon = self.lexicon
        return other

    def counted_documents(self, numbers: Sequence[int]) -> dict[int, Document]:
        """Return these documents by number, with sizes that omit uncounted reprints. Those left empty are dropped."""
        if not self.uncounted:
            return {number: self.documents[number] for number in numbers}
        sizes = self.counted_tokens.tolist()
        documents = {number: self.documents[number] for number in numbers if sizes[number]}
        if len(numbers) and not documents:
            raise WordtideError(ONLY_REPRINTS)
        return {n: each if each.tokens == sizes[n] else replace(each, tokens=sizes[n]) for n, each in documents.items()}

    def document_of(self, tokens: np.ndarray) -> np.ndarray:
        """Return each token's document, or −1 if its text was left out of the corpus."""
        edges_before = np.searchsorted(self.token_ranges.ravel(), tokens, side="right")  # odd inside a range
        return np.where(edges_before % 2, edges_before // 2, -1)

    def runs(self, documents: Sequence[int] | np.ndarray) -> Runs:
        """Return these documents as runs of moderate length, for a pass through their text."""
        numbers = np.asarray(documents, np.int64)
        return Runs(self.store, self.sentence_ranges[numbers], self.token_ranges[numbers])

    def words_in(self, document: int) -> np.ndarray:
        """Return the word ids of a document's tokens, as `words_between` does."""
        return self.words_between(*self.token_ranges[document].tolist())

    def words_between(self, start: int, end: int) -> np.ndarray:
        """Return the word id of each token in a range, or LEFT_OUT for a stop word and in an uncounted reprint."""
        return self.words_of(read_slice(self.store.forms, start, end), start)

    def words_of(self, forms: np.ndarray, start: int) -> np.ndarray:
        """Return the word ids for the form ids of the tokens from `start` on, as `words_between` does."""
        end = start + len(forms)
        words = self.lexicon.word_of_form.take(forms)
        phrases = self.lexicon.phrases
        phrase_tokens, phrase_words = phrases[:, slice(*phrases[0].searchsorted([start, end]))]
        words[phrase_tokens - start] = phrase_words
        if self.uncounted:
            for first, last in self.uncounted.between(start, end).tolist():
                words[first:last] = LEFT_OUT
        return words

    def words_at(self, tokens: np.ndarray) -> np.ndarray:
        """Return the word id of each token, also in a reprint."""
        words = self.lexicon.word_of_form[self.store.forms[tokens]]
        phrase_tokens, phrase_words = self.lexicon.phrases
        if not len(phrase_tokens):
            return np.asarray(words)
        places = np.minimum(phrase_tokens.searchsorted(tokens), len(phrase_tokens) - 1)
        return np.where(phrase_tokens[places] == tokens, phrase_words[places], words)

    def count_words(self, documents: Sequence[int]) -> np.ndarray:
        """Return how often each word id occurs in these documents."""
        return self.count_in(self.runs(documents))

    def count_in(self, runs: Iterable[Run]) -> np.ndarray:
        """Return how often each word id occurs in these runs."""
        counts = np.zeros(len(self.lexicon.words) + 1, np.int64)
        for run in runs:
            np.add.at(counts, self.words_between(run.start, run.end), 1)  # stop words, as −1, go to the extra entry
        return counts[:-1]

    def column(self, name: str) -> str:
        """Return the metadata column that the user means, whatever its letter case."""
        columns = metadata_columns(self.documents)
        for column in columns:
            if column.lower() == name.strip().lower():
                return column
        # “genre” for GLAUx's GENRE_STANDARD.
        if len(longer := [each for each in columns if name.strip().lower() in normalise_heading(each).split()]) == 1:
            return longer[0]
        if not columns:
            raise WordtideError(f"There is no column “{name}”: the corpus was imported without a table.")
        raise unknown_name_error("column", name, columns)

    def select(self, where: Mapping[str, str | Sequence[str]]) -> list[int]:
        """Return the documents that have, in every column named, one of the values given."""
        numbers = list(range(len(self.documents)))
        for name, values in where.items():
            column = self.column(name)
            present = {document.metadata.get(column, "").lower() for document in self.documents}
            listed = values if isinstance(values, list | tuple) else [values]
            wanted = {str(value).strip().lower() for value in listed}
            if missing := wanted - present:
                choices = join_few(sorted(present - {""}), 10)
                raise WordtideError(f"No document has {column} = “{min(missing)}”. Its values are {choices}.")
            numbers = [n for n in numbers if self.documents[n].metadata.get(column, "").lower() in wanted]
        if not numbers:
            raise WordtideError("No document meets all of these conditions together.")
        return numbers
