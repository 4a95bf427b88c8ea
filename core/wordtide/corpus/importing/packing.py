"""Reading a batch of files into compact arrays. It runs in a process of its own, beside the other batches."""

import gc
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordtide.corpus.decoding import guessed_encodings
from wordtide.corpus.importing.labels import Labels
from wordtide.corpus.importing.source_file import SourceFile
from wordtide.corpus.readers.base import ReadText
from wordtide.corpus.values import ImportValues
from wordtide.corpus.words.tokenise import Forms
from wordtide.errors import explain


@dataclass(frozen=True)
class Packed:
    """A document as the token store takes it, with ids that hold within its batch."""

    text: bytes
    sentence_starts: np.ndarray
    citation_starts: np.ndarray
    labelled: dict[str, np.ndarray]
    numbers: dict[str, np.ndarray]
    parts: list[tuple[int, str]]
    remarks: list[tuple[str, str]]

    @property
    def tokens(self) -> int:
        return len(self.labelled["form"])


@dataclass
class Batch:
    documents: dict[str, Packed] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    """By the name of a file that could not be read."""
    guesses: dict[str, str] = field(default_factory=dict)
    """By the name of a file whose encoding was guessed."""
    labels: dict[str, list[Any]] = field(default_factory=dict)


def read_batch(files: Sequence[SourceFile], settings: ImportValues) -> Batch:
    batch, labels = Batch(), defaultdict[str, Labels](Labels)
    for file in files:
        try:
            gc.disable()  # it would walk every token again and again, and find nothing
            with guessed_encodings() as guesses:
                batch.documents |= {file.document_name(part): _pack(text, labels) for part, text in file.read(settings)}
            if guesses:
                batch.guesses[file.name] = next(iter(guesses.values()))
        except Exception as error:  # one bad file must never stop the rest
            batch.faults[file.name] = explain(error)
        finally:
            gc.enable()
    batch.labels = {name: each.listed() for name, each in labels.items()}
    return batch


def _pack(document: ReadText, labels: dict[str, Labels]) -> Packed:
    text, starts, ends = document.text.encode(), document.starts, document.ends
    if len(text) != len(document.text):
        byte_of_character = np.append(np.flatnonzero(np.frombuffer(text, np.uint8) & 0xC0 != 0x80), len(text))
        starts, ends = byte_of_character[starts], byte_of_character[ends]
    if isinstance(document.entries, Forms):
        layers = {"form": labels["form"].ids_in_text(text, starts, ends)}
    else:
        layers = {"form": labels["form"].ids(document.entries)}
    layers["citation"] = labels["citation"].ids(document.citations)
    if document.relations:
        layers["relation"] = labels["relation"].ids(document.relations)
    places = {"token_byte": starts.astype(np.uint32), "token_length": np.minimum(ends - starts, 255).astype(np.uint8)}
    return Packed(
        text,
        document.sentence_starts,
        document.citation_starts,
        layers,
        places | document.numbers,
        document.parts,
        document.remarks,
    )
