"""The texts as arrays: tokens in layers, sentence and document offsets, and the text as written."""

import hashlib
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from wordtide import filesystem
from wordtide.corpus.store.chunks import iter_chunks, read_at, read_slice
from wordtide.corpus.store.joining import cache_folder, join_pieces
from wordtide.corpus.store.paragraph_numbers import MAX_TEXT_BYTES, ParagraphNumbers
from wordtide.corpus.store.segments import REREAD_FOLDER, REREAD_LAYERS, SEGMENT_FILE, AddedSegment, ImportedSegment

WRAP_BYTES = 2**32
"""A token's place in its document starts again from zero after so many bytes."""
LABELLED_LAYERS = ("relation", "features")
"""These layers hold ids into a list of labels, of which the first is empty."""
OPTIONAL_LAYERS = ("line", "head", "indirect", *LABELLED_LAYERS)
"""These layers are zero in the documents that lack them."""
OFFSET_LAYERS = ("sentence_token", "document_sentence", "document_byte")
"""These layers have one more entry for the end."""
_PLACES_IN_A_FILE = ("line ", "paragraph ")
"""The starts of citations that an import counted, which give way to a text's own paragraph numbers."""
_MAX_FORMS_TO_COMPARE = 24
_joining_lock = threading.Lock()


class TokenStore:
    """A corpus's tokens, read-only and memory-mapped. Added texts are a new segment, so every token keeps its id.

    A layer is one of its arrays, which docs/architecture.md lists. A form id stands for a written form together with
    any lemma and part of speech that its file gave it.
    """

    def __init__(self, imported: ImportedSegment, later_revisions: Sequence[Path]) -> None:
        self._imported = imported
        self._added = [AddedSegment(file) for folder in later_revisions if (file := folder / SEGMENT_FILE).exists()]
        self._segments: list[ImportedSegment | AddedSegment] = [imported, *self._added]
        self._reread_segments = list(self._segments)
        """The segments of the REREAD_LAYERS."""
        added_count = 0
        for folder in later_revisions:
            added_count += (folder / SEGMENT_FILE).exists()
            if (folder / REREAD_FOLDER).exists():
                self._reread_segments = [ImportedSegment(folder, REREAD_FOLDER), *self._added[added_count:]]
        self._layers: dict[str, np.ndarray] = {}
        self._texts: dict[int, np.ndarray] = {}
        self._paragraph_numbers: dict[int, ParagraphNumbers] = {}

    def has(self, file: str) -> bool:
        """Whether any segment has this file."""
        return any(segment.has(file) for segment in self._segments_of(file.partition(".")[0]))

    def layer(self, name: str) -> np.ndarray:
        """Return one of the arrays, joined across the segments."""
        if name not in self._layers:
            with _joining_lock:
                if name not in self._layers:  # another thread may have joined it meanwhile
                    self._layers[name] = self._joined(name)
        return self._layers[name]

    def length(self, name: str) -> int:
        """Return the length of a layer, without joining it."""
        return sum(len(self._piece(segment, name)) for segment in self._segments_of(name))

    def labels(self, layer: str) -> list[str]:
        """Return the strings that a layer's integers stand for."""
        return [label for each in self._segments_of(layer) if each.has(f"{layer}.json") for label in each.json(layer)]

    def discard_cache(self) -> None:
        """Remove the cached copies of joined layers."""
        if self._added:
            filesystem.remove(cache_folder(self._hashes[0]))

    @cached_property
    def forms(self) -> np.ndarray:
        """Each token's form id."""
        return self.layer("form")

    @cached_property
    def sentence_token(self) -> np.ndarray:
        """Each sentence's first token, and one more for the end."""
        return self.layer("sentence_token")

    @cached_property
    def document_sentence(self) -> np.ndarray:
        """Each stored text's first sentence, and one more for the end."""
        return self.layer("document_sentence")

    @cached_property
    def entries(self) -> list[tuple[str, str, str]]:
        """For each form id, the form, its lemma and its part of speech. The last two may be empty."""
        entries: list[tuple[str, str, str]] = []
        for segment in self._segments:
            forms = segment.json("form")
            lemmas, parts = (
                segment.json(name) if segment.has(f"{name}.json") else [""] * len(forms)
                for name in ("lemma", "part_of_speech")
            )
            entries += zip(forms, lemmas, parts, strict=True)
        return entries

    @cached_property
    def parts(self) -> list[tuple[int, str]]:
        """The token at which each book or heading starts, and its name."""
        listed = (each.json("parts") for each in self._segments if each.has("parts.json"))
        return [(token, title) for parts in listed for token, title in parts]

    def form_counts(self, ranges: np.ndarray) -> np.ndarray:
        """Return how often each form id occurs in these ranges of tokens."""
        counts = np.zeros(len(self.entries), np.int64)
        apart = ranges[1:, 0] != ranges[:-1, 1]  # adjacent ranges are read as one
        for first, end in zip(ranges[np.append(True, apart), 0], ranges[np.append(apart, True), 1], strict=True):
            for _, forms in iter_chunks(self.forms, first, end):
                np.add.at(counts, forms, 1)  # bincount would walk the whole vocabulary for every chunk
        return counts

    def iter_tokens_where(self, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield, some at a time, the tokens whose form id is in the mask, and their form ids."""
        ids = np.flatnonzero(wanted)[: _MAX_FORMS_TO_COMPARE + 1].tolist()
        if not ids:
            return
        for start, forms in iter_chunks(self.forms):
            if len(ids) > _MAX_FORMS_TO_COMPARE:
                is_wanted = wanted.take(forms)
            else:  # one comparison is some twenty times as fast as the look-up
                is_wanted = reduce(np.logical_or, (forms == n for n in ids))
            if len(places := is_wanted.nonzero()[0]):
                yield places + start, forms[places]

    def text_of(self, document: int) -> memoryview:
        """Return a text in UTF-8. Texts are numbered as their files gave them, before any was split or left out."""
        [(text, start, end)] = self._text_pieces(*self.layer("document_byte")[document : document + 2].tolist())
        return text.data[start:end]

    def digest_of(self, document: int) -> bytes:
        """Return the SHA-256 of a stored text."""
        digest = hashlib.sha256()
        [piece] = self._text_pieces(*self.layer("document_byte")[document : document + 2].tolist())
        for _, text in iter_chunks(*piece):
            digest.update(text.data)
        return digest.digest()

    def line_starts(self, first: int, end: int) -> np.ndarray:
        """Return the tokens of a range that are the first on their line."""
        start = max(first - 1, 0)
        low, high = self._document_token.searchsorted([start, end - 1], "right") - 1
        text_starts, offsets = self._document_token[low : high + 1], self.layer("document_byte")[low : high + 1]
        lengths = np.diff(np.maximum(text_starts, start), append=end)
        token_bytes = read_slice(self.layer("token_byte"), start, end) + np.repeat(offsets, lengths)
        if len(self._wraps):
            token_bytes += self._wrapped_bytes(np.repeat(text_starts, lengths), np.arange(start, end))
        pieces = self._text_pieces(int(token_bytes.min()), int(token_bytes.max()))
        text = np.concatenate([read_slice(*each) for each in pieces])
        is_first = np.zeros(end - start + 1, bool)
        ends = np.flatnonzero(text <= ord("\r"))
        ends = ends[(text[ends] == ord("\n")) | (text[ends] == ord("\r"))]
        is_first[token_bytes.searchsorted(ends + token_bytes.min())] = True
        is_first[text_starts[text_starts >= first] - start] = True
        return np.flatnonzero(is_first[first - start : -1]) + first

    def citation(self, token: int) -> str:
        """Return the place at which a token is cited, such as “17a”, “para. 74” or “line 3”."""
        place = self._stored_citation(token)
        return (self._paragraph(token) or place) if place.startswith(_PLACES_IN_A_FILE) else place

    def _stored_citation(self, token: int) -> str:
        starts, ids, labels = self._citations
        number = int(ids[starts.searchsorted(token, side="right") - 1])
        return labels[number] if number >= 0 else f"line {-number}"

    def _paragraph(self, token: int) -> str:
        """Return a token's place among its text's own numbered paragraphs, if the text has them."""
        document = int(self._document_token.searchsorted(token, side="right")) - 1
        if document not in self._paragraph_numbers:
            text = self.text_of(document)
            self._paragraph_numbers[document] = ParagraphNumbers(text if len(text) <= MAX_TEXT_BYTES else b"")
        return self._paragraph_numbers[document].citation(int(self.layer("token_byte")[token]))

    def line(self, token: int) -> str:
        """Return where a token is in its file: the line if that is known, and otherwise the citation."""
        number = self.layer("line")[token] if self.has("line.npy") else 0
        return f"line {number}" if number else self._stored_citation(token)

    def around(self, token: int, reach: int, length: int = 1) -> tuple[str, str, str]:
        """Return the text before, of and after `length` tokens, with up to `reach` bytes on either side."""
        document = self._document_token.searchsorted(token, side="right") - 1
        last = token + length - 1
        text = self.text_of(int(document))
        start = int(self.layer("token_byte")[token])
        end = int(self.layer("token_byte")[last]) + int(self.layer("token_length")[last])
        if len(self._wraps):
            start, end = np.add((start, end), self._wrapped_bytes(self._document_token[document], (token, last)))
        # Only a character cut by the edge of the excerpt can be invalid.
        return (
            str(text[max(start - reach, 0) : start], "utf-8", "ignore"),
            str(text[start:end], "utf-8", "ignore"),
            str(text[end : end + reach], "utf-8", "ignore"),
        )

    def _wrapped_bytes(self, first_of_document: ArrayLike, tokens: ArrayLike) -> np.ndarray:
        """Return what to add to the stored byte offsets of tokens in a document of more than WRAP_BYTES."""
        wraps_before = self._wraps.searchsorted(np.asarray(tokens), "right")
        return np.asarray(WRAP_BYTES * (wraps_before - self._wraps.searchsorted(np.asarray(first_of_document))))

    def first_tokens(self, sentences: np.ndarray) -> np.ndarray:
        """Return the first token of each of these sentences."""
        return read_at(self.sentence_token, sentences)

    @cached_property
    def _document_token(self) -> np.ndarray:
        return self.first_tokens(self.document_sentence)

    @cached_property
    def _citations(self) -> tuple[np.ndarray, np.ndarray, list[str]]:
        return self.layer("citation_token"), self.layer("citation"), self.labels("citation")

    @cached_property
    def _wraps(self) -> np.ndarray:
        return self.layer("wrap_token") if self.has("wrap_token.npy") else np.empty(0, np.int64)

    @cached_property
    def _hashes(self) -> list[str]:
        return [self._added[0].hashes[0], *(each.hashes[1] for each in self._added)]

    @cached_property
    def _segment_byte(self) -> list[int]:
        """Where each segment's text starts."""
        return [0, *(int(each.array("document_byte")[0]) for each in self._added)]

    def _text_pieces(self, start: int, end: int) -> list[tuple[np.ndarray, int, int]]:
        """Return the text of each segment that holds some of these bytes, with their range in it."""
        first = bisect_right(self._segment_byte, start) - 1
        pieces = []
        for number in range(first, max(bisect_left(self._segment_byte, end), first + 1)):
            if number not in self._texts:
                self._texts[number] = self._segments[number].array("text")
            text = self._texts[number]
            offset = self._segment_byte[number]
            pieces.append((text, max(start - offset, 0), min(end - offset, len(text))))
        return pieces

    def _segments_of(self, name: str) -> list[ImportedSegment | AddedSegment]:
        return self._reread_segments if name in REREAD_LAYERS else self._segments

    def _joined(self, name: str) -> np.ndarray:
        segments = self._segments_of(name)
        pieces = [self._piece(segment, name) for segment in segments]
        if len(pieces) == 1:
            return pieces[0]
        if segments[0] is not self._imported:  # the cache knows a layer by the texts, which a rereading leaves alone
            return np.concatenate(pieces)
        return join_pieces(name, pieces, self._hashes)

    def _piece(self, segment: ImportedSegment | AddedSegment, name: str) -> np.ndarray:
        """Return a segment's part of a layer. One that no segment has is reported as a missing file."""
        if name in OFFSET_LAYERS and segment is not self._imported:
            return segment.array(name)[1:].copy()  # it starts where the segment before it ended
        if segment.has(f"{name}.npy"):
            return segment.array(name)
        if name in OPTIONAL_LAYERS:
            return np.broadcast_to(np.uint8(0), len(segment.array("form")))
        return np.empty(0, np.uint8) if self.has(f"{name}.npy") else segment.array(name)
