"""Rich Text Format, whatever the file's name ends in."""

import re
from pathlib import Path

from wordtide.corpus.decoding import read_text
from wordtide.corpus.readers.base import Sample
from wordtide.corpus.readers.prose.reading import prose_reader
from wordtide.corpus.readers.prose.text import Prose
from wordtide.corpus.values import ImportValues
from wordtide.errors import WordtideError

# The library would add a link's address to its text, and read a picture's megabytes one digit at a time.
_LINK, _PICTURE_DATA = re.compile(r"\bHYPERLINK\b"), re.compile(r"(?:[0-9a-fA-F]{64,}+\s*+)++")


def _recognises(sample: Sample) -> bool:
    return sample.text.lstrip().startswith("{\\rtf")


def _load(path: Path, settings: ImportValues) -> Prose:
    from striprtf.striprtf import rtf_to_text

    source = _PICTURE_DATA.sub("", _LINK.sub("", read_text(path, settings["encoding"])[0]))
    try:
        text = rtf_to_text(source).encode("utf-16", "surrogatepass").decode("utf-16")  # it leaves pairs in halves
    except (ValueError, LookupError, TypeError) as error:
        raise WordtideError(f"“{path.name}” is damaged RTF. Open it in a word processor, and save it again.") from error
    return Prose.of_paragraphs((line, 0) for line in text.replace("|", "\t").split("\n"))  # | ends a table's cell


RTF = prose_reader("rtf", "RTF document", _recognises, _load, bytes_a_second=1e6, stored_share=0.05)
