"""Bytes into text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from wordtide.errors import WordtideError

MAX_FILE_BYTES = 20 * 2**30
MAX_WHOLE_BYTES = 200 * 2**20
"""Of a file that cannot be read in pieces, and of a stretch that cannot be cut."""

_DECLARATION, _OPENING, _EVIDENCE, _BLOCK, _LONG_LINE = 2**10, 2**12, 2**17, 2**20, 2000
_ASCII = bytes(range(128))
_USUAL_BYTES = b"\t\n\f\r" + bytes(range(32, 256))
_OTHER_SIGNS = re.compile(rb"coding|charset|~{|%PDF-|%!PS")  # a declaration, HZ, and formats that are no text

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


def refuse_large_file(path: Path, in_pieces: bool) -> None:
    limit = MAX_FILE_BYTES if in_pieces else min(MAX_FILE_BYTES, MAX_WHOLE_BYTES)
    if path.stat().st_size > limit:
        size = f"{limit // 2**30} GB" if limit >= 2**30 else f"{limit // 2**20} MB"
        raise WordtideError(
            f"“{path.name}” is larger than {size}, which is the limit{'' if in_pieces else ' for a file of its kind'}. "
            "Split it into several files."
        )


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WordtideError(f"“{path}” could not be read: {error.strerror}.") from error


def read_text(path: Path, encoding: str = "auto") -> tuple[str, str]:
    """Return a file's text and the encoding it was read in. No byte is dropped or replaced."""
    with _opening(path):
        refuse_large_file(path, in_pieces=False)
        data = path.read_bytes()
    return decode(path.name, data, encoding)


def decode(name: str, data: bytes, encoding: str = "auto") -> tuple[str, str]:
    if encoding == "auto" and _opens_plainly(data):
        with suppress(UnicodeDecodeError):
            return data.decode().removeprefix("\ufeff"), "utf-8"
    used = _reported(name, *_recognise(io.BytesIO(data))) if encoding == "auto" else encoding
    try:
        return data.decode(used).removeprefix("\ufeff"), used
    except UnicodeDecodeError as error:
        raise _invalid(name, used, error) from error


def read_blocks(path: Path, encoding: str, size: int) -> Iterator[str]:
    """The text that `read_text` would give, from `size` bytes at a time."""
    with _opening(path), path.open("rb") as stream:
        refuse_large_file(path, in_pieces=True)
        if encoding == "auto":
            state = path.stat()
            encoding = _reported(path.name, *_recognise_file(path, state.st_size, state.st_mtime_ns, state.st_ctime_ns))
        decoder, is_first = codecs.getincrementaldecoder(encoding)(), True
        while True:
            data = stream.read(size)
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeDecodeError as error:
                raise _invalid(path.name, encoding, error, _before(stream, stream.tell() - len(data))[0]) from error
            except UnicodeError as error:  # UTF-16 that does not say which byte comes first
                if stream.tell() > size or encoding != "utf-16":
                    raise WordtideError(f"“{path.name}” is not valid {encoding}. Choose another encoding.") from error
                decoder = codecs.getincrementaldecoder("utf-16-le")()
                stream.seek(0)
                continue
            if text:
                yield text.removeprefix("\ufeff") if is_first else text
                is_first = False
            if not data:
                return


def _invalid(name: str, encoding: str, error: UnicodeDecodeError, lines_before: int = 0) -> WordtideError:
    line = lines_before + error.object.count(b"\n", 0, error.start) + 1
    return WordtideError(f"“{name}”, line {line}, is not valid {encoding}. Choose another encoding.")


def _reported(name: str, encoding: str | None, about_guess: str) -> str:
    if encoding is None:
        raise WordtideError(f"“{name}” does not look like text. If it is, choose its encoding.")
    if about_guess:
        _guesses.get({})[name] = about_guess
    return encoding


@lru_cache(maxsize=2**10)
def _recognise_file(path: Path, *state: int) -> tuple[str | None, str]:
    """A large file is passed through several times. `state` tells when it has changed."""
    with path.open("rb") as stream:
        return _recognise(stream)


def _recognise(stream: BinaryIO) -> tuple[str | None, str]:
    """The encoding, and a sentence for the report if it is a guess. An odd byte counts however late it comes."""
    head = stream.read(_EVIDENCE + 1)
    opening = head[:_OPENING]
    if b"\0" in opening or opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        wide = _detect(head, _EVIDENCE)
        if wide and wide.startswith(("utf-16", "utf-32")):
            return wide, ""
    stray = _first_stray(stream)
    if stray is None and _opens_plainly(opening):
        return "utf-8", ""
    evidence = head if len(head) <= _EVIDENCE else _telling_lines(stream, stray)
    used = _detect(evidence, len(evidence) + 1)
    if used is None or used.startswith(("utf", "ascii")):
        return used, ""
    lines, is_ascii = _before(stream, stray or 0)
    if not is_ascii:
        return (
            used,
            f"It starts as UTF-8, but line {lines + 1} is not, so all of it was read as {used}. Mend that line.",
        )
    return used, f"It was read as {used}. If its letters look wrong, choose the encoding."


def _opens_plainly(data: bytes) -> bool:
    """Such a file is UTF-8 if it can be. chardet would say the same, in ten times as long."""
    return not data[:_OPENING].translate(None, _USUAL_BYTES) and not _OTHER_SIGNS.search(data, 0, _DECLARATION)


def _detect(data: bytes, most: int) -> str | None:
    import chardet  # most imports never need it

    return (chardet.detect(data, max_bytes=most, prefer_superset=not data.isascii())["encoding"] or "").lower() or None


def _first_stray(stream: BinaryIO) -> int | None:
    """The place of the first byte that is not UTF-8."""
    stream.seek(0)
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        while block := stream.read(_BLOCK):
            decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return stream.tell() - len(error.object) + error.start
    return None


def _before(stream: BinaryIO, place: int) -> tuple[int, bool]:
    """How many lines end before a place, and whether all before it is ASCII."""
    stream.seek(0)
    lines, is_ascii = 0, True
    while block := stream.read(min(_BLOCK, place - stream.tell())):
        lines, is_ascii = lines + block.count(b"\n"), is_ascii and block.isascii()
    return lines, is_ascii


def _telling_lines(stream: BinaryIO, stray: int | None) -> bytes:
    """Of a long file: its opening, its first lines with odd bytes, and a line for each odd byte that those lack."""
    stream.seek(0)
    opening = stream.read(_OPENING) + stream.readline(_LONG_LINE)
    lines, size, seen = [opening if opening.endswith(b"\n") else opening.rpartition(b" ")[0]], 0, _ASCII
    stream.seek(0)
    held = b""
    while block := held + (read := stream.read(_BLOCK)):
        cut = max(block.rfind(b"\n"), block.rfind(b" ")) + 1 if read else 0  # not inside a letter
        block, held = (block[:cut], block[cut:]) if cut else (block, b"")
        place = -1 if stray is None else stray - (stream.tell() - len(held) - len(block))
        if 0 <= place < len(block):
            before = block[max(place - _LONG_LINE, 0) : place].rpartition(b" ")[2]
            lines.append(before + block[place : place + _LONG_LINE].partition(b" ")[0])
        if not block.translate(None, seen if size > _EVIDENCE else _ASCII):
            continue
        for line in block.splitlines():
            for part in () if line.isascii() else line.split() if len(line) > _LONG_LINE else (line,):
                if (new := part.translate(None, seen)) or (size <= _EVIDENCE and not part.isascii()):
                    lines.append(part)
                    size, seen = size + len(part), seen + bytes(set(new))
    return b"\n".join(lines)


def numbered_lines(text: str, first: int = 1) -> Iterator[tuple[int, str]]:
    """Without the spaces around them. Unlike `splitlines`, only a line feed or a carriage return ends a line."""
    return enumerate(map(str.strip, io.StringIO(text, newline=None)), first)
