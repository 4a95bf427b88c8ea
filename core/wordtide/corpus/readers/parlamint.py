"""ParlaMint's plain text: on each line a speech's id, a tab, and the speech with the clerk's notes in [[ ]]."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from wordtide.corpus.file_io.pieces import LINE_END, cut_after_last, numbered_lines, read_pieces
from wordtide.corpus.readers.base import (
    NEXT,
    FileSample,
    Header,
    Piece,
    Reader,
    RunningText,
    Texts,
    unique_part_names,
)
from wordtide.corpus.readers.settings import ENCODING
from wordtide.settings import Values

_SPEECH = re.compile(r"(?<![^\r\n]) *(?:ParlaMint-\S+|\S*[.\-_]u\d+) *\t", re.IGNORECASE)
_NOTE = re.compile(r"\[\[(?>(?:[^][]|\[[^][]*+\])*)\]\]")
_cut_before_speech = cut_after_last(rf"{LINE_END}(?=\S+\t *\S)")


def _recognises(sample: FileSample) -> bool:
    start = sample.text[:300]
    if sample.suffix != ".txt" or "\t" not in start:
        return False
    return bool(_SPEECH.search(start) or (sample.path.name.startswith("ParlaMint-") and re.match(r"\S+\t", start)))


def _speeches(piece: str) -> tuple[list[str], list[str]]:
    """Return the speeches' ids and their texts."""
    names: list[str] = []
    texts: list[str] = []
    for _, line in numbered_lines(piece):
        name, _, text = line.partition("\t")
        if text:
            names.append(name.strip())
            texts.append(text)
        elif " " in line and texts:  # a speech that an editor has wrapped
            texts[-1] += f"\n{line}"
    return names, texts


def _read_headers(sample: FileSample, settings: Values) -> list[Header]:
    pieces = read_pieces(sample.path, ENCODING.of(settings), _cut_before_speech)
    return [Header(part) for part in unique_part_names([name for piece in pieces for name in _speeches(piece)[0]])]


def _split(path: Path, settings: Values) -> Iterator[Piece]:
    for piece in read_pieces(path, ENCODING.of(settings), _cut_before_speech):
        yield Piece(partial(_read, piece), len(piece))


def _read(piece: str, settings: Values) -> Texts:
    return ((NEXT, RunningText(_NOTE.sub(" ", text), marks=[(0, "")])) for text in _speeches(piece)[1])


PARLAMINT = Reader("parlamint", "ParlaMint text", _recognises, read_headers=_read_headers, split=_split, stored_share=2)
