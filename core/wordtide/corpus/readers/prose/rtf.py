"""Rich Text Format, whatever the file's name ends in."""

import re
from pathlib import Path

from wordtide.corpus.file_io.decoding import decode_file
from wordtide.corpus.readers.base import FileSample
from wordtide.corpus.readers.prose.reading import prose_reader
from wordtide.corpus.readers.prose.text import Prose, without_note_marks
from wordtide.corpus.readers.settings import ENCODING
from wordtide.errors import WordtideError
from wordtide.settings import Values

# striprtf would add a link's address to its text, and read a picture's megabytes one digit at a time.
_LINK = re.compile(r"\bHYPERLINK\b")
_PICTURE_DATA = re.compile(r"(?>(?:[0-9a-fA-F]{64,}+\s*+)+)")
_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.DOTALL)
_DEFAULT_FONT = re.compile(r"\\deff(\d+)")
_HIDING = frozenset({"deleted", "v"})
_RAISED = "super"


def _visible_rtf(source: str) -> str:
    """Return the RTF without deleted text, hidden text and note marks, and with the font that “plain” restores.

    striprtf ignores character formatting.
    """
    font = match[1] if (match := _DEFAULT_FONT.search(source)) else "0"
    formats = [frozenset[str]()]  # a stack, with the formatting of each open group
    kept = []
    for token in _TOKEN.finditer(source):
        text = token[0]
        command = token[1]
        if text == "{":
            formats.append(formats[-1])
        elif text == "}":
            formats = formats[:-1] or formats
        elif command == "plain":
            formats[-1] = frozenset()
            text = f"\\f{font} "
        elif command in (*_HIDING, _RAISED):
            formats[-1] = formats[-1] - {command} if token[2] == "0" else formats[-1] | {command}
        elif command in ("nosupersub", "sub"):
            formats[-1] -= {_RAISED}
        elif command in (None, "u") and text != "\\*" and formats[-1] & _HIDING:
            text = ""
        elif text[0] != "\\" and _RAISED in formats[-1]:
            text = without_note_marks(text)
        kept.append(text)
    return "".join(kept)


def _recognises(sample: FileSample) -> bool:
    return sample.text.lstrip().startswith("{\\rtf")


def _load(path: Path, settings: Values) -> Prose:
    from striprtf.striprtf import rtf_to_text

    source = _PICTURE_DATA.sub("", _LINK.sub("", decode_file(path, ENCODING.of(settings))))
    try:
        # striprtf leaves surrogate pairs in halves.
        text = rtf_to_text(_visible_rtf(source)).encode("utf-16", "surrogatepass").decode("utf-16")
    except (ValueError, LookupError, TypeError) as error:
        raise WordtideError(f"“{path.name}” is damaged RTF. Open it in a word processor, and save it again.") from error
    return Prose.of_paragraphs((line, 0) for line in text.replace("|", "\t").split("\n"))  # | ends a table's cell


RTF = prose_reader("rtf", "RTF document", _recognises, _load, bytes_per_second=1e6, stored_share=0.05)
