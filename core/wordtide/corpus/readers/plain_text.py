"""Plain text: running prose or verse, or a sentence a line."""

import re
from pathlib import Path

import numpy as np

from wordtide.corpus.decoding import read_text
from wordtide.corpus.readers.base import Reader, ReadText
from wordtide.corpus.tokenise import tokenise
from wordtide.settings import Values

_LINE_END = re.compile(r"\r\n?|\n")


def _recognises(path: Path) -> bool:
    # What follows the last dot of “Letter 3.1850” is no file type.
    return path.suffix.lower() in (".txt", ".text", ".md") or not re.fullmatch(r"\.[A-Za-z]\w{0,7}", path.suffix)


def _read(path: Path, settings: Values) -> ReadText:
    text, encoding = read_text(path, settings["encoding"])
    tokens = tokenise(text, tokenised=settings["tokenised"], numbers=settings["numbers"])
    line_ends = [match.end() for match in _LINE_END.finditer(text)]
    lines = np.searchsorted(line_ends, tokens.starts[tokens.sentence_starts], side="right") + 1
    citations = [f"line {line}" for line in lines.tolist()]
    return ReadText(
        text, {"form": tokens.forms}, tokens.starts, tokens.ends, tokens.sentence_starts, citations, encoding
    )


PLAIN_TEXT = Reader("plain text (.txt)", _recognises, _read)
