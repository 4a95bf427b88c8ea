"""Reading a batch of files and pieces into compact arrays. It runs in a process of its own, beside other batches."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.file_io import pieces
from wordtide.corpus.file_io.decoding import guessed_encodings
from wordtide.corpus.importing.input_file import InputFile
from wordtide.corpus.importing.storing.label_ids import LabelIds
from wordtide.corpus.readers.base import Notes, Part, Piece, RunningText, TokenisedText
from wordtide.corpus.readers.common.running_text import tokenise_texts
from wordtide.corpus.store.tokens import LABELLED_LAYERS
from wordtide.corpus.words.tokenise import Forms
from wordtide.errors import error_message
from wordtide.settings import Values

Task = InputFile | Piece
_TEXT_OVERHEAD_LENGTH = 20  # a text's own cost in time, as characters


class Outcome(NamedTuple):
    """How a task ended: where its texts end, why it failed if it did, and any sentence on a guessed encoding."""

    end: int
    """The index, in the batch, after its last text."""
    fault: str
    encoding_note: str


@dataclass
class Batch:
    """Texts, each a document or a piece of one, in the layers of the token store. Ids and offsets hold within it.

    `text_byte` and `text_token` say where each text starts. A citation below zero is the number of a line.
    """

    outcomes: list[Outcome] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    notes: dict[int, Notes] = field(default_factory=dict)
    texts_with_layer: dict[str, list[int]] = field(default_factory=dict)
    """For a layer that only some texts have, those texts."""
    labels: dict[str, list[Any]] = field(default_factory=dict)
    layers: dict[str, np.ndarray] = field(default_factory=dict)
    from_cache: bool = False

    def text(self, first: int, end: int) -> np.ndarray:
        """Return the UTF-8 of the texts from `first` to before `end`."""
        return self.layers["text"][self.layers["text_byte"][first] : self.layers["text_byte"][end]]


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Make garbage collection rare. It would repeatedly scan all tokens and documents, and free nothing."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@rare_garbage_collection()
def read_batch(tasks: Sequence[Task], settings: Values) -> Batch:
    """Read the tasks, and return their texts as arrays."""
    packer = _Packer(settings)
    for task in tasks:
        fault = ""
        with guessed_encodings() as guesses:
            try:
                for part, text in task.read(settings):
                    packer.add(part, text)
            except MemoryError:  # not the file's fault
                raise
            except Exception as error:  # one bad file must never stop the rest
                fault = error_message(error)
        packer.batch.outcomes.append(Outcome(len(packer.batch.parts), fault, next(iter(guesses.values()), "")))
    return packer.finish()


class _Packer:
    """A builder of a batch. Short running texts wait, so that many are tokenised at once."""

    def __init__(self, settings: Values) -> None:
        self.batch = Batch()
        self._settings = settings
        self._labels = defaultdict[str, LabelIds](LabelIds)
        for name in LABELLED_LAYERS:
            self._labels[name].ids([""])
        self._texts: list[bytes] = []
        self._layers: defaultdict[str, list[np.ndarray]] = defaultdict(list)
        self._optional_layers: list[tuple[str, int, np.ndarray]] = []
        self._waiting: list[RunningText] = []
        self._waiting_length = self._text_count = self._token_count = 0

    def add(self, part: Part, text: TokenisedText | RunningText) -> None:
        encoded = text.text.encode()  # first, so that a lone surrogate fails this text alone
        # Texts that are tokenised together must all be cited by marks, or all by lines.
        waiting_have_marks = any(each.marks for each in self._waiting[:1])
        if isinstance(text, TokenisedText) or text.hyphen_style or bool(text.marks) != waiting_have_marks:
            self._tokenise()
        self.batch.parts.append(part)
        self._texts.append(encoded)
        if isinstance(text, TokenisedText):
            self._pack(text, np.array([0, len(text.text) + 1]), {0: text.notes})
            return
        self._waiting.append(text)
        self._waiting_length += len(text.text) + _TEXT_OVERHEAD_LENGTH
        if text.hyphen_style or self._waiting_length > pieces.PIECE_BYTES:
            self._tokenise()

    def finish(self) -> Batch:
        self._tokenise()
        layers = {name: np.concatenate(arrays) for name, arrays in self._layers.items()}
        layers["text"] = np.frombuffer(b"".join(self._texts), np.uint8)
        layers["text_byte"] = np.cumsum([0, *map(len, self._texts)])
        layers["text_token"] = np.append(layers.get("text_token", np.empty(0, np.int64)), self._token_count)
        for name, first, values in self._optional_layers:
            if name not in layers:
                layers[name] = np.zeros(self._token_count, np.int32)
            layers[name][first : first + len(values)] = values
        self.batch.layers = layers
        self.batch.labels = {name: each.listed() for name, each in self._labels.items()}
        return self.batch

    def _tokenise(self) -> None:
        if waiting := self._waiting:
            self._waiting = []
            self._waiting_length = 0
            self._pack(*tokenise_texts(waiting, self._settings))

    def _pack(self, joined: TokenisedText, offsets: np.ndarray, notes: dict[int, Notes]) -> None:
        """Add the arrays of the next few texts, which start at `offsets` in `joined`."""
        text = joined.text.encode()
        starts = joined.starts
        ends = joined.ends
        labels = self._labels
        layers = self._layers
        first_tokens = starts.searchsorted(offsets) if len(offsets) > 2 else np.array([0, len(starts)])
        if len(text) != len(joined.text):
            starts, ends, offsets = _in_bytes(text, starts, ends, offsets, in_order=isinstance(joined.entries, Forms))
        if isinstance(joined.entries, Forms):
            layers["form"].append(labels["form"].ids_in_text(text, starts, ends))
        else:
            layers["form"].append(labels["form"].ids(joined.entries))
        cited = joined.citations
        layers["citation"].append(-cited if isinstance(cited, np.ndarray) else labels["citation"].ids(cited))
        layers["citation_token"].append(joined.citation_starts + self._token_count)
        layers["sentence_token"].append(joined.sentence_starts + self._token_count)
        layers["token_byte"].append((starts - np.repeat(offsets[:-1], np.diff(first_tokens))).astype(np.uint32))
        layers["token_length"].append(np.minimum(ends - starts, 255).astype(np.uint8))
        layers["text_token"].append(first_tokens[:-1] + self._token_count)
        label_ids = {name: labels[name].ids(each) for name, each in joined.token_labels.items()}
        if len(starts):
            for name, values in (joined.token_layers | label_ids).items():
                self._optional_layers.append((name, self._token_count, values))
                self.batch.texts_with_layer.setdefault(name, []).append(self._text_count)
        self.batch.notes |= {self._text_count + number: each for number, each in notes.items() if each != Notes()}
        self._text_count += len(offsets) - 1
        self._token_count += len(starts)


def _in_bytes(text: bytes, *offset_arrays: np.ndarray, in_order: bool) -> list[np.ndarray]:
    """Convert character offsets into offsets in the UTF-8 `text`. `in_order` says that each array is sorted."""
    is_continuation = np.frombuffer(text, np.int8) < -64  # 10xxxxxx
    if in_order and 8 * np.count_nonzero(is_continuation) < len(text):  # faster for mostly ASCII text
        continuations = np.flatnonzero(is_continuation)
        shifts = np.arange(len(continuations) + 1)
        character_of = continuations - shifts[1:]
        return [
            each + np.repeat(shifts, np.diff(each.searchsorted(character_of, "right"), prepend=0, append=len(each)))
            for each in offset_arrays
        ]
    byte_of_character = np.append(np.flatnonzero(~is_continuation), [len(text), len(text) + 1])
    return [byte_of_character[each] for each in offset_arrays]
