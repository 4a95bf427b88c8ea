"""Bytes into text."""

import io
from collections.abc import Iterator
from pathlib import Path

import chardet

from wordtide.errors import WordtideError

MAX_FILE_BYTES = 200 * 2**20

ENCODINGS = {
    "auto": "Recognise it in each file",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European (Windows-1252)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "iso-8859-7": "Greek (ISO 8859-7)",
    "mac-roman": "Western European (old Mac)",
}


def read_text(path: Path, encoding: str = "auto") -> tuple[str, str]:
    """Return a file's text and the encoding it was read in. No byte is dropped or replaced."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 2**20
            raise WordtideError(f"“{path.name}” is larger than {limit} MB. Split it into several files.")
        data = path.read_bytes()
    except OSError as error:
        raise WordtideError(f"“{path}” could not be read: {error.strerror}.") from error
    used = chardet.detect(data, max_bytes=len(data) + 1)["encoding"] if encoding == "auto" else encoding
    if used is None:
        raise WordtideError(f"“{path.name}” does not look like text. If it is, choose its encoding.")
    try:
        return data.decode(used).removeprefix("\ufeff"), used.lower()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise WordtideError(f"“{path.name}”, line {line}, is not valid {used}. Choose another encoding.") from error


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without the spaces around them. Unlike `splitlines`, only a line feed or a carriage return ends a line."""
    return enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
