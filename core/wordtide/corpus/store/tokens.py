"""The texts as arrays: tokens in layers, sentence and document offsets, and the text as written."""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import pairwise
from pathlib import Path

import numpy as np

from wordtide.files import load_json, map_array

TOKEN_FOLDER = "tokens"
_STEP = 2**20  # indexing and counting copy their input
_FEED, _RETURN = b"\n\r"


class TokenStore:
    """Read-only and memory-mapped. A corpus's revisions share one, until texts are added.

    docs/architecture.md lists its files. A form id stands for a written form together with any lemma
    and part of speech that its file gave it.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.forms = self.layer("form")
        self.sentence_token = self.layer("sentence_token")
        self.document_sentence = self.layer("document_sentence")
        self._document_token = self.sentence_token[self.document_sentence]
        self._text, self._document_byte = self.layer("text"), self.layer("document_byte")
        self._token_byte, self._token_length = self.layer("token_byte"), self.layer("token_length")

    def has(self, file: str) -> bool:
        return (self._folder / file).exists()

    def layer(self, name: str) -> np.ndarray:
        return map_array(self._folder / f"{name}.npy")

    def labels(self, layer: str) -> list[str]:
        """What a layer's integers stand for."""
        return list(load_json(self._folder / f"{layer}.json"))

    @cached_property
    def entries(self) -> list[tuple[str, str, str]]:
        """For each form id, the form, its lemma and its part of speech. The last two may be empty."""
        forms = self.labels("form")
        others = (
            self.labels(name) if self.has(f"{name}.json") else [""] * len(forms) for name in ("lemma", "part_of_speech")
        )
        return list(zip(forms, *others, strict=True))

    @cached_property
    def parts(self) -> list[tuple[int, str]]:
        """The token at which each book or heading starts, and its name."""
        return (
            [(token, title) for token, title in load_json(self._folder / "parts.json")]
            if self.has("parts.json")
            else []
        )

    def stretches(self, ranges: np.ndarray) -> Iterator[np.ndarray]:
        """The form ids in ranges of tokens, in pieces of moderate size."""
        joined = ranges[1:, 0] == ranges[:-1, 1]
        for first, end in zip(ranges[np.append(True, ~joined), 0], ranges[np.append(~joined, True), 1], strict=True):
            yield from (self.forms[start : min(start + _STEP, end)] for start in range(first, end, _STEP))

    def form_counts(self, ranges: np.ndarray) -> np.ndarray:
        counts = np.zeros(len(self.entries), np.int64)
        for forms in self.stretches(ranges):
            np.add.at(counts, forms, 1)  # bincount would walk the whole vocabulary for every piece
        return counts

    def tokens_where(self, wanted: np.ndarray) -> np.ndarray:
        """The tokens whose form id is marked."""
        ids = np.flatnonzero(wanted).tolist()

        def marks(forms: np.ndarray) -> np.ndarray:
            # Comparing is some twenty times as fast as looking up.
            return reduce(np.logical_or, (forms == each for each in ids)) if 0 < len(ids) < 16 else wanted.take(forms)

        starts = range(0, len(self.forms), _STEP)
        return np.concatenate([np.flatnonzero(marks(self.forms[at : at + _STEP])) + at for at in starts])

    def text_of(self, document: int) -> memoryview:
        """In UTF-8. Documents are numbered as their files gave them, before any was split or left out."""
        return self._text.data[self._document_byte[document] : self._document_byte[document + 1]]

    def lines(self) -> Iterator[tuple[np.ndarray, int]]:
        """For a few documents at a time: the first token of each line, and the token after the last."""
        cuts = np.flatnonzero(np.diff(self._document_byte[:-1] // _STEP, prepend=-1)).tolist()
        for first, end in pairwise([*cuts, len(self._document_byte) - 1]):
            tokens, offsets = self._document_token[first : end + 1], self._document_byte[first : end + 1]
            places = self._token_byte[tokens[0] : tokens[-1]] + np.repeat(offsets[:-1] - offsets[0], np.diff(tokens))
            text = self._text[offsets[0] : offsets[-1]]
            starts = np.zeros(len(places) + 1, bool)
            starts[places.searchsorted(np.flatnonzero((text == _FEED) | (text == _RETURN)))] = True
            starts[tokens - tokens[0]] = True
            yield np.flatnonzero(starts[:-1]) + tokens[0], int(tokens[-1])

    def citation(self, token: int) -> str:
        starts, ids, labels = self._citations
        return labels[ids[starts.searchsorted(token, side="right") - 1]]

    def line(self, token: int) -> str:
        """Where to look in the file: its line if that is known, and otherwise the citation."""
        number = self.layer("line")[token] if self.has("line.npy") else 0
        return f"line {number}" if number else self.citation(token)

    def around(self, token: int, reach: int, length: int = 1) -> tuple[str, str, str]:
        """`length` tokens as written, with up to `reach` bytes of their file's text on either side."""
        document, last = self._document_token.searchsorted(token, side="right") - 1, token + length - 1
        text = self.text_of(int(document))
        start, end = int(self._token_byte[token]), int(self._token_byte[last]) + int(self._token_length[last])
        # Only a character cut by the edge of the excerpt can be invalid.
        return (
            str(text[max(start - reach, 0) : start], "utf-8", "ignore"),
            str(text[start:end], "utf-8", "ignore"),
            str(text[end : end + reach], "utf-8", "ignore"),
        )

    @cached_property
    def _citations(self) -> tuple[np.ndarray, np.ndarray, list[str]]:
        starts = self.layer("citation_token") if self.has("citation_token.npy") else self.sentence_token  # format 1
        return starts, self.layer("citation"), self.labels("citation")
