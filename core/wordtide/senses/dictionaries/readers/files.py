"""Finding a dictionary's files, and reading each with the reader for its format."""

from collections.abc import Sequence
from pathlib import Path

from wordtide.corpus.file_io.decoding import decode_file
from wordtide.corpus.file_io.sheets import TABLE_ENDINGS
from wordtide.errors import WordtideError
from wordtide.senses.dictionaries.entries import Entry
from wordtide.senses.dictionaries.readers.lewis_short import read_lewis_short
from wordtide.senses.dictionaries.readers.table import read_table
from wordtide.senses.dictionaries.readers.tei import read_tei
from wordtide.wording import join_few

FORMATS_HELP = (
    "Wordtide reads Perseus's TEI, TEI Lex-0, Lewis and Short as JSON, and a table with the headings word, sense, "
    "parent, gloss and quotation."
)
_XML_ENDINGS = (".xml", ".tei")
_ENDINGS = (*_XML_ENDINGS, ".json", *TABLE_ENDINGS)


def dictionary_files(paths: Sequence[Path]) -> list[Path]:
    """Return the files that were named, and those in the folders that may be part of a dictionary."""
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = (each for each in path.rglob("*") if each.suffix.lower() in _ENDINGS and each.is_file())
            files += sorted(each for each in inside if not _is_hidden(each.relative_to(path)))
        elif not path.exists():
            raise WordtideError(f"“{path}” does not exist.")
        elif path.suffix.lower() in (*_ENDINGS, ".txt"):
            files.append(path)
        else:
            advice = "Unpack it first." if path.suffix.lower() in (".zip", ".gz", ".xz", ".tar") else FORMATS_HELP
            raise WordtideError(f"“{path.name}” cannot be read as a dictionary. {advice}")
    if not files:
        raise WordtideError(f"No dictionary was found there. {FORMATS_HELP}")
    return list({file.resolve(): file for file in files}.values())


def read_dictionary_file(path: Path) -> tuple[list[Entry], list[str]]:
    """Return a file's entries, and remarks on it. A sound file that is no dictionary has no entries."""
    ending = path.suffix.lower()
    if ending not in (*_XML_ENDINGS, ".json"):
        return read_table(path), []
    if not (text := decode_file(path)).strip():
        raise WordtideError(f"“{path.name}” is empty.")
    return read_tei(path.name, text) if ending in _XML_ENDINGS else (read_lewis_short(path.name, text), [])


def no_entries_error(files: Sequence[Path]) -> WordtideError:
    """Return the error for files of which none is a dictionary."""
    return WordtideError(f"No entry was found in {join_few(f'“{each.name}”' for each in files)}. {FORMATS_HELP}")


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "~$", "__")) for part in path.parts)
