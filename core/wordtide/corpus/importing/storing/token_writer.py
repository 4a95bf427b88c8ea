"""Writing the token store, a few texts at a time."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.importing.storing.label_ids import LabelIds
from wordtide.corpus.importing.storing.packing import Batch
from wordtide.corpus.store import tokens
from wordtide.corpus.store.tokens import LABELLED_LAYERS, OPTIONAL_LAYERS, TokenStore
from wordtide.serialisation import ArrayWriter, save_json

_TYPES = {
    "text": np.uint8,
    "token_byte": np.uint32,
    "token_length": np.uint8,
    "indirect": np.uint8,
    **dict.fromkeys(["sentence_token", "document_sentence", "document_byte", "citation_token", "wrap_token"], np.int64),
}
_MAX_LISTED_LINE = 100_000  # later lines are stored as negated numbers, so that the list of labels stays short
_LINE = re.compile(r"line ([1-9]\d{0,8})")
_UNMAPPED = np.iinfo(np.int32).min


class _Layer(ArrayWriter):
    def shorten(self, length: int) -> None:
        self._stream.seek((length - self.length) * self._dtype.itemsize, 1)
        self._stream.truncate()
        self.length = length


class Savepoint(NamedTuple):
    """The state of a writer between two documents."""

    layers: dict[str, int]
    labels: dict[str, int]
    parts: int
    token_count: int


class TokenWriter:
    """A writer of a token store. After an `earlier` store it writes a segment, which continues its offsets and ids."""

    def __init__(self, folder: Path, open_files: ExitStack, earlier: TokenStore | None) -> None:
        self._folder = folder
        self._open_files = open_files
        self._layers: dict[str, _Layer] = {}
        self._labels = defaultdict[str, LabelIds](LabelIds)
        self._earlier_lengths = Counter[str]()
        self._earlier_labels = Counter[str]()
        if earlier:
            self._continue(earlier)
        for name in LABELLED_LAYERS:
            self._labels[name].ids([""])
        self.parts: list[tuple[int, str]] = []
        self.token_count = self._earlier_lengths["form"]
        self._batch: Batch | None = None
        self._id_maps: dict[str, np.ndarray] = {}
        # Of the last document:
        self._first_byte = self._first_token = self._wraps = 0
        self._citation = ""

    def _continue(self, store: TokenStore) -> None:
        self._labels["form"].reserve([entry if any(entry[1:]) else entry[0] for entry in store.entries])
        for name in ("citation", *LABELLED_LAYERS):
            self._labels[name].reserve(store.labels(name))
        self._earlier_labels.update({name: len(labels) for name, labels in self._labels.items()})
        self._earlier_lengths.update(dict.fromkeys(["form", *OPTIONAL_LAYERS], store.length("form")))
        self._earlier_lengths["text"] = store.length("text")
        self._earlier_lengths["sentence_token"] = store.length("sentence_token") - 1

    def add(self, batch: Batch, first: int, end: int) -> None:
        """Write some of the batch's texts, each as a new document."""
        starts = batch.layers["text_token"][first:end]
        offsets = batch.layers["text_byte"][first:end]
        sentences = batch.layers["sentence_token"].searchsorted(starts)
        self._first_byte = self._length("text")
        self._first_token = self.token_count
        self._wraps = 0
        self._layer("document_sentence").append(sentences - sentences[0] + self._length("sentence_token"))
        self._layer("document_byte").append(offsets - offsets[0] + self._first_byte)
        self.extend(batch, first, end, within_a_sentence=False)

    def savepoint(self) -> Savepoint:
        """Return the present state, to which the writer can be rolled back."""
        layers = {name: layer.length for name, layer in self._layers.items()}
        return Savepoint(
            layers, {name: len(labels) for name, labels in self._labels.items()}, len(self.parts), self.token_count
        )

    def roll_back(self, savepoint: Savepoint) -> None:
        """Remove all that was written after a savepoint."""
        for name, layer in self._layers.items():
            layer.shorten(savepoint.layers.get(name, 0))
        for name, labels in self._labels.items():
            labels.forget_from(savepoint.labels.get(name, 0))
        self.parts = self.parts[: savepoint.parts]
        self.token_count = savepoint.token_count
        self._batch = None

    def finish(self) -> list[str]:
        """Write the final offsets and the labels, and return the layers that were begun and then rolled back."""
        self._layer("document_sentence").append(self._length("sentence_token"))
        self._layer("document_byte").append(self._length("text"))
        self._layer("sentence_token").append(self.token_count)
        used = [name for name, layer in self._layers.items() if layer.length]
        for name in used:
            self._pad_with_zeros(name)
        entries = self._new_labels("form")
        for field, name in enumerate(("form", "lemma", "part_of_speech")):
            column = [(each if isinstance(each, tuple) else (each, "", ""))[field] for each in entries]
            if name == "form" or any(column):
                save_json(self._folder / f"{name}.json", column)
        for name in {"citation", *LABELLED_LAYERS}.intersection(used):
            save_json(self._folder / f"{name}.json", self._new_labels(name))
        save_json(self._folder / "parts.json", self.parts)
        return [name for name in self._layers if name not in used]

    def extend(self, batch: Batch, first: int, end: int, within_a_sentence: bool) -> None:
        """Write some of the batch's texts as more of the last document."""
        layers = batch.layers
        start, stop = layers["text_token"][[first, end]].tolist()
        shift = self.token_count - start
        sentences, cited = (slice(*layers[n].searchsorted([start, stop])) for n in ("sentence_token", "citation_token"))
        # A piece that continues a sentence opens neither a sentence nor a citation.
        skipped = 1 if within_a_sentence else 0
        sentence_starts = layers["sentence_token"][sentences][skipped:]
        self._layer("sentence_token").append(sentence_starts + shift)
        cited = slice(cited.start + skipped, cited.stop)
        self._add_citations(batch, layers["citation"][cited], layers["citation_token"][cited] + shift)
        self._add_token_offsets(layers["token_byte"][start:stop])
        self._layer("text").append(batch.text(first, end))
        self._layer("token_length").append(layers["token_length"][start:stop])
        self._layer("form").append(self._to_store_ids(batch, "form", layers["form"][start:stop]))
        for name, texts in batch.texts_with_layer.items():
            if bisect_left(texts, first) < bisect_left(texts, end):
                values = layers[name][start:stop]
                if name in LABELLED_LAYERS:
                    values = self._to_store_ids(batch, name, values)
                self._pad_with_zeros(name)
                self._layer(name).append(values)
        self.token_count += stop - start

    def _add_token_offsets(self, offsets: np.ndarray) -> None:
        """Write tokens' offsets in 32 bits. Where a document passes another 4 GB, they wrap, and the token is noted."""
        if before := self._length("text") - self._first_byte:
            offsets = offsets.astype(np.int64) + before
            while len(offsets) and offsets[-1] >= (self._wraps + 1) * tokens.WRAP_BYTES:
                self._wraps += 1
                first_wrapped = offsets.searchsorted(self._wraps * tokens.WRAP_BYTES)
                self._layer("wrap_token").append(self.token_count + first_wrapped)
            offsets = offsets % tokens.WRAP_BYTES if self._wraps else offsets
        self._layer("token_byte").append(offsets)

    def _add_citations(self, batch: Batch, codes: np.ndarray, starts: np.ndarray) -> None:
        """Write citations, each given as an index into the batch's labels or as a negated line number."""
        labels = batch.labels.get("citation", [])
        # Every piece opens with a citation. Drop it if it is empty or unchanged, as when the file is read whole.
        while (
            self.token_count > self._first_token
            and len(codes)
            and codes[0] >= 0
            and labels[codes[0]] in ("", self._citation)
        ):
            codes = codes[1:]
            starts = starts[1:]
        if not len(codes):
            return
        ids = codes.copy()
        labelled = np.flatnonzero(codes >= -_MAX_LISTED_LINE)
        distinct, firsts, inverse = np.unique(codes[labelled], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        id_of = np.empty(len(distinct), np.int32)
        names = [labels[code] if code >= 0 else f"line {-code}" for code in distinct[order].tolist()]
        lines = np.array([int(line[1]) if (line := _LINE.fullmatch(name)) else 0 for name in names], np.int32)
        is_far = lines > _MAX_LISTED_LINE
        id_of[order[is_far]] = -lines[is_far]
        id_of[order[~is_far]] = self._labels["citation"].ids([names[n] for n in np.flatnonzero(~is_far).tolist()])
        ids[labelled] = id_of[inverse]
        self._layer("citation").append(ids)
        self._layer("citation_token").append(starts)
        self._citation = labels[codes[-1]] if codes[-1] >= 0 else ""

    def _to_store_ids(self, batch: Batch, name: str, ids: np.ndarray) -> np.ndarray:
        """Translate a batch's label ids into the store's, which numbers the labels in use by first appearance."""
        if len(ids) == len(batch.layers[name]):  # the whole batch, which lists its labels in that order too
            return np.asarray(self._labels[name].ids(batch.labels[name]).take(ids))
        if batch is not self._batch:
            self._batch = batch
            self._id_maps = {}
        if name not in self._id_maps:
            self._id_maps[name] = np.full(len(batch.labels[name]), _UNMAPPED, np.int32)
        id_map = self._id_maps[name]
        labels = batch.labels[name]
        new = ids[id_map.take(ids) == _UNMAPPED]
        if len(new):
            first_seen = np.full(len(labels), len(new))
            np.minimum.at(first_seen, new, np.arange(len(new)))
            new = new[np.sort(first_seen[first_seen < len(new)])]
            id_map[new] = self._labels[name].ids([labels[each] for each in new.tolist()])
        return np.asarray(id_map.take(ids))

    def _pad_with_zeros(self, name: str) -> None:
        while name in OPTIONAL_LAYERS and (behind := self.token_count - self._length(name)):
            self._layer(name).append(np.zeros(min(behind, 2**20)))

    def _new_labels(self, name: str) -> list[Any]:
        return self._labels[name].listed()[self._earlier_labels[name] :]

    def _length(self, name: str) -> int:
        """Return the length of a layer in the whole store."""
        return self._earlier_lengths[name] + self._layer(name).length

    def _layer(self, name: str) -> _Layer:
        if name not in self._layers:
            layer = _Layer(self._folder / f"{name}.npy", _TYPES.get(name, np.int32))
            self._layers[name] = self._open_files.enter_context(closing(layer))
        return self._layers[name]


@contextmanager
def writing_tokens(folder: Path, earlier: TokenStore | None = None) -> Iterator[TokenWriter]:
    """Open a writer in a new folder, and finish its store at the end."""
    folder.mkdir()
    with ExitStack() as open_files:
        writer = TokenWriter(folder, open_files, earlier)
        yield writer
        unused = writer.finish()
    for name in unused:
        (folder / f"{name}.npy").unlink()
