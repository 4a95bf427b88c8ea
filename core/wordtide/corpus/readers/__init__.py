"""The file formats that can be imported. A new format is one file here and one line in READERS."""

from pathlib import Path

from wordtide.corpus.readers.base import Reader
from wordtide.corpus.readers.plain_text import PLAIN_TEXT

READERS = [
    PLAIN_TEXT,
]


def reader_for(path: Path) -> Reader | None:
    return next((reader for reader in READERS if reader.recognises(path)), None)
