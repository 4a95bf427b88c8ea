"""One revision of a corpus: its documents and its words, over a token store."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import numpy as np

from wordtide.corpus.documents import Document, load_documents, metadata_columns, save_documents
from wordtide.corpus.lexicon import Lexicon, WordRules
from wordtide.corpus.token_store import TokenStore
from wordtide.corpus.word_finder import WordFinder
from wordtide.errors import WordtideError, some_of
from wordtide.files import load_json, map_array, reading, save_array, save_json
from wordtide.settings import unknown


def save_revision(folder: Path, documents: Sequence[Document], rules: WordRules, lexicon: Lexicon) -> None:
    save_documents(folder / "documents.sqlite", documents)
    save_json(folder / "word_rules.json", asdict(rules))
    save_json(folder / "words.json", lexicon.words)
    save_array(folder / "word_counts.npy", lexicon.counts)
    save_array(folder / "word_of_form.npy", lexicon.word_of_form)


class Corpus:
    def __init__(self, folder: Path, token_folder: Path) -> None:
        self._folder, self._token_folder = folder, token_folder

    @cached_property
    def store(self) -> TokenStore:
        return TokenStore(self._token_folder)

    @cached_property
    def documents(self) -> list[Document]:
        path = self._folder / "documents.sqlite"
        with reading(path):
            return load_documents(path)

    @cached_property
    def rules(self) -> WordRules:
        return WordRules(**load_json(self._folder / "word_rules.json"))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(
            load_json(self._folder / "words.json"),
            map_array(self._folder / "word_counts.npy"),
            map_array(self._folder / "word_of_form.npy"),
        )

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.lexicon.words)}

    @cached_property
    def finder(self) -> WordFinder:
        return WordFinder(self.lexicon.words, self.rules, "this corpus")

    def words_in(self, document: int) -> np.ndarray:
        """The word id of each of a document's tokens."""
        start, end = self.store.document_token[document : document + 2]
        return self.lexicon.word_of_form[self.store.forms[start:end]]

    def count_words(self, documents: Sequence[int]) -> np.ndarray:
        """How often each word id occurs in these documents."""
        counts = np.zeros(len(self.lexicon.words) + 1, np.int64)
        for document in documents:
            np.add.at(counts, self.words_in(document), 1)  # stop words, as -1, land in the spare last place
        return counts[:-1]

    def column(self, name: str) -> str:
        """The metadata column that the user means, whatever its letter case."""
        columns = metadata_columns(self.documents)
        for column in columns:
            if column.lower() == name.strip().lower():
                return column
        if not columns:
            raise WordtideError(f"There is no column “{name}”: the corpus was imported without a table.")
        raise unknown("column", name, columns)

    def select(self, where: Mapping[str, str | Sequence[str]]) -> list[int]:
        """The documents that have, in every column named, one of the values given."""
        chosen = list(range(len(self.documents)))
        for name, values in where.items():
            column = self.column(name)
            known = {document.metadata.get(column, "").lower() for document in self.documents}
            wanted = {
                str(value).strip().lower() for value in (values if isinstance(values, list | tuple) else [values])
            }
            if missing := wanted - known:
                raise WordtideError(
                    f"No document has {column} = “{min(missing)}”. Its values are {some_of(sorted(known - {''}), 10)}."
                )
            chosen = [n for n in chosen if self.documents[n].metadata.get(column, "").lower() in wanted]
        if not chosen:
            raise WordtideError("No document meets all of these conditions together.")
        return chosen
