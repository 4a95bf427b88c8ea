"""Word documents: the body's text with changes accepted, and without notes, comments or page headers."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.decoding import MAX_FILE_BYTES
from wordtide.corpus.readers.base import Reader, ReadText, Sample
from wordtide.corpus.readers.common.running_text import Heading, running_text
from wordtide.corpus.readers.common.xml_tree import parse_xml
from wordtide.corpus.values import ImportValues
from wordtide.errors import WordtideError

_BODY, _STYLES = "word/document.xml", "word/styles.xml"
_NOT_TEXT = frozenset({"pPr", "del", "moveFrom", "Fallback"})
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}


def _recognises(sample: Sample) -> bool:
    return sample.suffix == ".docx" or (sample.start.startswith(b"PK") and b"word/" in sample.start)


def _parts(path: Path) -> tuple[Element, Element]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [archive.getinfo(_BODY), *(each for each in archive.infolist() if each.filename == _STYLES)]
            if any(member.file_size > MAX_FILE_BYTES for member in members):
                raise WordtideError(f"“{path.name}” unpacks to more than {MAX_FILE_BYTES // 2**20} MB. Split it.")
            body, *styles = (parse_xml(path.name, archive.read(member)).root for member in members)
    except (KeyError, OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise WordtideError(
            f"“{path.name}” is damaged or has a password. Open it in Word, and save it again."
        ) from error
    return body, styles[0] if styles else Element("styles")


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("w:val", "")


def _text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    inner = "".join(_text(child) + "\n" * (child.tag == "p") for child in element if child.tag not in _NOT_TEXT)
    return _CHARACTERS.get(element.tag, inner)


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == "p":
            yield child
        elif child.tag not in _NOT_TEXT:
            yield from _paragraphs(child)


def _read(path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    body, styles = _parts(path)
    # A style's id is in the user's language, but its name is always English.
    names = {style.get("w:styleId"): _value(style, "name") for style in styles.iter("style")}
    pieces, headings, length = [], [], 0
    marks: list[tuple[int, str]] = []
    for paragraph in _paragraphs(body):
        if text := _text(paragraph).strip():
            style = _value(paragraph, "pPr/pStyle")
            if level := re.fullmatch(r"heading ?(\d)", names.get(style, style), re.IGNORECASE):
                headings.append(Heading(int(level[1]), length, " ".join(text.split())[:80]))
            marks.append((length, f"paragraph {len(marks) + 1}"))
            pieces.append(text + "\n\n")
            length += len(pieces[-1])
    yield "", running_text("".join(pieces), settings, marks, headings)


DOCX = Reader("docx", "Word document", _recognises, _read, bytes_a_second=3e5, stored_share=1)
