"""Bytes into text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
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


_guesses: ContextVar[dict[str, str]] = ContextVar("guesses")


@contextmanager
def guessed_encodings() -> Iterator[dict[str, str]]:
    """Gathers a sentence for the report, by file name, on each file that is read meanwhile and is not Unicode."""
    token = _guesses.set({})
    try:
        yield _guesses.get()
    finally:
        _guesses.reset(token)


def read_text(path: Path, encoding: str = "auto") -> tuple[str, str]:
    """Return a file's text and the encoding it was read in. No byte is dropped or replaced."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 2**20
            raise WordtideError(f"“{path.name}” is larger than {limit} MB. Split it into several files.")
        data = path.read_bytes()
    except OSError as error:
        raise WordtideError(f"“{path}” could not be read: {error.strerror}.") from error
    return decode(path.name, data, encoding)


def decode(name: str, data: bytes, encoding: str = "auto") -> tuple[str, str]:
    used = chardet.detect(data, max_bytes=len(data) + 1)["encoding"] if encoding == "auto" else encoding
    if used is None:
        raise WordtideError(f"“{name}” does not look like text. If it is, choose its encoding.")
    if encoding == "auto" and not used.lower().startswith(("utf", "ascii")):
        _guesses.get({})[name] = _about_guess(data, used.lower())
    try:
        return data.decode(used).removeprefix("\ufeff"), used.lower()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise WordtideError(f"“{name}”, line {line}, is not valid {used}. Choose another encoding.") from error


def _about_guess(data: bytes, encoding: str) -> str:
    before, stray, _ = data.decode("utf-8", "replace").partition("\ufffd")
    if stray and not before.isascii():
        line = before.count("\n") + 1
        return f"It starts as UTF-8, but line {line} is not, so all of it was read as {encoding}. Mend that line."
    return f"It was read as {encoding}. If its letters look wrong, choose the encoding."


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without the spaces around them. Unlike `splitlines`, only a line feed or a carriage return ends a line."""
    return enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
