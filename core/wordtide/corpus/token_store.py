"""The texts as arrays: tokens in layers, sentence and document offsets, and the text as written."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from wordtide.corpus.readers.base import ReadText
from wordtide.files import ArrayWriter, load_json, map_array, save_json

_ARRAYS = {
    "text": np.uint8,  # all documents in UTF-8, end to end
    "token_byte": np.uint32,  # where a token starts, from the start of its document
    "token_length": np.uint8,  # in bytes, cut off at 255
    "sentence_token": np.int64,  # this and the next two have one more entry, for the end
    "document_sentence": np.int64,
    "document_byte": np.int64,
}


class TokenWriter:
    def __init__(self, folder: Path, open_files: ExitStack) -> None:
        self._folder, self._open_files = folder, open_files
        self._arrays: dict[str, ArrayWriter] = {}
        self._label_ids: dict[str, dict[str, int]] = {}
        for name, dtype in _ARRAYS.items():
            self._open(name, dtype)

    def add(self, document: ReadText) -> None:
        text = np.frombuffer(document.text.encode(), np.uint8)
        starts, ends = document.starts, document.ends
        if len(text) != len(document.text):
            byte_of_character = np.append(np.flatnonzero(text & 0xC0 != 0x80), len(text))
            starts, ends = byte_of_character[starts], byte_of_character[ends]
        self._mark_document(document.sentence_starts)
        self._arrays["text"].append(text)
        self._arrays["token_byte"].append(starts)
        self._arrays["token_length"].append(np.minimum(ends - starts, 255))
        for name, labels in (document.layers | {"citation": document.citations}).items():
            if name not in self._label_ids:
                self._label_ids[name] = defaultdict(count().__next__)
                self._open(name, np.int32)
            self._arrays[name].append(np.fromiter(map(self._label_ids[name].__getitem__, labels), np.int32))

    def finish(self) -> None:
        self._mark_document(np.zeros(1, np.int64))
        for name, ids in self._label_ids.items():
            save_json(self._folder / f"{name}.json", list(ids))

    def _mark_document(self, sentence_starts: np.ndarray) -> None:
        self._arrays["document_sentence"].append(self._arrays["sentence_token"].length)
        self._arrays["document_byte"].append(self._arrays["text"].length)
        self._arrays["sentence_token"].append(sentence_starts + self._arrays["token_byte"].length)

    def _open(self, name: str, dtype: type) -> None:
        writer = ArrayWriter(self._folder / f"{name}.npy", dtype)
        self._arrays[name] = self._open_files.enter_context(closing(writer))


@contextmanager
def writing_tokens(folder: Path) -> Iterator[TokenWriter]:
    folder.mkdir()
    with ExitStack() as open_files:
        writer = TokenWriter(folder, open_files)
        yield writer
        writer.finish()


class TokenStore:
    """Read-only and memory-mapped. Every revision of a corpus shares one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.forms = self.layer("form")
        self.sentence_token = self.layer("sentence_token")
        self.document_sentence = self.layer("document_sentence")
        self.document_token = self.sentence_token[self.document_sentence]
        self._text, self._document_byte = self.layer("text"), self.layer("document_byte")
        self._token_byte, self._token_length = self.layer("token_byte"), self.layer("token_length")

    def layer(self, name: str) -> np.ndarray:
        return map_array(self._folder / f"{name}.npy")

    def labels(self, layer: str) -> list[str]:
        """What a layer's integers stand for."""
        return list(load_json(self._folder / f"{layer}.json"))

    def form_counts(self) -> np.ndarray:
        counts = np.zeros(int(self.forms.max()) + 1, np.int64)
        for start in range(0, len(self.forms), 2**22):  # in steps, because bincount copies its input
            counts += np.bincount(self.forms[start : start + 2**22], minlength=len(counts))
        return counts

    def document_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.document_token, tokens, side="right") - 1

    def citation(self, token: int) -> str:
        ids, labels = self._citations
        return labels[ids[self.sentence_token.searchsorted(token, side="right") - 1]]

    def around(self, document: int, token: int, reach: int) -> tuple[str, str, str]:
        """A token as written, with up to `reach` bytes of its document on either side."""
        text = memoryview(self._text)[self._document_byte[document] : self._document_byte[document + 1]]  # type: ignore[arg-type]
        start = int(self._token_byte[token])
        end = start + int(self._token_length[token])
        # Only a character cut by the edge of the excerpt can be invalid.
        return (
            str(text[max(start - reach, 0) : start], "utf-8", "ignore"),
            str(text[start:end], "utf-8", "ignore"),
            str(text[end : end + reach], "utf-8", "ignore"),
        )

    @cached_property
    def _citations(self) -> tuple[np.ndarray, list[str]]:
        return self.layer("citation"), self.labels("citation")
