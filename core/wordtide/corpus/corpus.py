"""One revision of a corpus: its documents and its words, over a token store."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np

from wordtide.corpus.documents import Document, load_documents, metadata_columns, save_documents
from wordtide.corpus.lexicon import Lexicon, WordRules
from wordtide.corpus.normalise import search_key
from wordtide.corpus.token_store import TokenStore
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
    def _search_keys(self) -> list[str]:
        return [search_key(word) for word in self.lexicon.words]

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

    def find_word(self, typed: str) -> str:
        """The corpus's word for what the user typed: as spelled, as a lemma, or without its accents."""
        typed = typed.strip()
        for candidate in (typed, self.rules.spell(typed)):
            if candidate in self.word_ids:
                return candidate
        word = self.rules.word(typed) if typed else ""
        if word is None:
            raise WordtideError(f"“{typed}” is a stop word in this corpus, so it was left out.")
        if word in self.word_ids:
            return word
        key = search_key(typed)
        alike = [word for word, other in zip(self.lexicon.words, self._search_keys, strict=True) if other == key]
        # The rough key also makes “hat” and “at” alike, so alone it may only bridge accents, case or scripts.
        if len(alike) == 1 and (not (alike[0] + typed).isascii() or alike[0].lower() == typed.lower()):
            return alike[0]
        close = alike or get_close_matches(word, self.lexicon.words[:20_000], cutoff=0.75)
        hint = f" Did you mean {some_of(close)}?" if close else ""
        raise WordtideError(f"“{typed}” does not occur in this corpus.{hint}")

    def suggest(self, typed: str, limit: int = 5) -> list[str]:
        """Words that start like what was typed: the closest spellings first, then the most frequent."""
        key, spelled = search_key(typed), self.rules.spell(typed)
        pairs = zip(self.lexicon.words, self._search_keys, strict=True)
        found = [(word, other) for word, other in pairs if other.startswith(key)] if typed else []
        found.sort(key=lambda pair: (pair[0] != spelled, not pair[0].startswith(spelled), pair[1] != key))
        return [word for word, _ in found[:limit]]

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
