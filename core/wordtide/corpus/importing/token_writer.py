"""Writing the token store, a document at a time."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np

from wordtide.corpus.importing.labels import Labels
from wordtide.corpus.importing.packing import Batch, Packed
from wordtide.corpus.store.tokens import TokenStore
from wordtide.files import ArrayWriter, save_json

_TYPES = {
    "text": np.uint8,
    "token_byte": np.uint32,
    "token_length": np.uint8,
    "indirect": np.uint8,
    **dict.fromkeys(["sentence_token", "document_sentence", "document_byte", "citation_token"], np.int64),
}
_ONLY_FOR_SOME = ("line", "head", "indirect", "relation")
_STEP = 2**22


class TokenWriter:
    def __init__(self, folder: Path, open_files: ExitStack) -> None:
        self._folder, self._open_files = folder, open_files
        self._arrays: dict[str, ArrayWriter] = {}
        self._labels = defaultdict[str, Labels](Labels)
        self._labels["relation"].ids([""])  # for words without a tree
        self._parts: list[tuple[int, str]] = []
        self._tokens = 0

    def start_with(self, store: TokenStore) -> None:
        """Copy a store, so that its tokens keep their places, by which a scholar's labels know them."""
        forms = [entry if any(entry[1:]) else entry[0] for entry in store.entries]
        id_maps = {"form": self._labels["form"].ids(forms)}
        for name in ("citation", "relation"):
            id_maps |= {name: self._labels[name].ids(store.labels(name))} if store.has(f"{name}.json") else {}
        names = ("text", "token_byte", "token_length", "form", "citation", "citation_token", *_ONLY_FOR_SOME)
        layers = {name: store.layer(name) for name in names if store.has(f"{name}.npy")}
        # Without the offset that marks their end.
        layers |= {name: store.layer(name)[:-1] for name in ("sentence_token", "document_sentence", "document_byte")}
        layers.setdefault("citation_token", layers["sentence_token"])  # format 1
        for name, layer in layers.items():
            for piece in (layer[start : start + _STEP] for start in range(0, len(layer), _STEP)):
                self._array(name).append(id_maps[name][piece] if name in id_maps else piece)
        self._parts, self._tokens = list(store.parts), len(store.forms)

    def id_maps(self, batch: Batch) -> dict[str, np.ndarray]:
        """From a batch's ids to the store's."""
        return {name: self._labels[name].ids(labels) for name, labels in batch.labels.items()}

    def add(self, document: Packed, id_maps: dict[str, np.ndarray]) -> None:
        self._mark_document(document.sentence_starts)
        self._array("text").append(np.frombuffer(document.text, np.uint8))
        self._array("citation_token").append(document.citation_starts + self._tokens)
        for name, values in (document.numbers | {k: id_maps[k][ids] for k, ids in document.labelled.items()}).items():
            self._catch_up(name)
            self._array(name).append(values)
        self._parts += [(self._tokens + token, title) for token, title in document.parts]
        self._tokens += document.tokens

    def finish(self) -> None:
        self._mark_document(np.zeros(1, np.int64))
        for name in list(self._arrays):
            self._catch_up(name)
        entries = [(each, "", "") if isinstance(each, str) else each for each in self._labels["form"].listed()]
        for place, name in enumerate(("form", "lemma", "part_of_speech")):
            if any(column := [entry[place] for entry in entries]):
                save_json(self._folder / f"{name}.json", column)
        for name in {"citation", "relation"} & self._arrays.keys():
            save_json(self._folder / f"{name}.json", self._labels[name].listed())
        save_json(self._folder / "parts.json", self._parts)

    def _catch_up(self, name: str) -> None:
        """A layer that only some documents have is zero in the others."""
        while name in _ONLY_FOR_SOME and (behind := self._tokens - self._array(name).length):
            self._array(name).append(np.zeros(min(behind, 2**20)))

    def _mark_document(self, sentence_starts: np.ndarray) -> None:
        self._array("document_sentence").append(self._array("sentence_token").length)
        self._array("document_byte").append(self._array("text").length)
        self._array("sentence_token").append(sentence_starts + self._tokens)

    def _array(self, name: str) -> ArrayWriter:
        if name not in self._arrays:
            writer = ArrayWriter(self._folder / f"{name}.npy", _TYPES.get(name, np.int32))
            self._arrays[name] = self._open_files.enter_context(closing(writer))
        return self._arrays[name]


@contextmanager
def writing_tokens(folder: Path) -> Iterator[TokenWriter]:
    folder.mkdir()
    with ExitStack() as open_files:
        writer = TokenWriter(folder, open_files)
        yield writer
        writer.finish()
