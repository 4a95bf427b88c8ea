"""The file formats that can be imported. A new format is one file here and one line in READERS."""

from wordtide.corpus.readers.base import Reader, Sample
from wordtide.corpus.readers.conllu import CONLLU
from wordtide.corpus.readers.diorisis import DIORISIS
from wordtide.corpus.readers.docx import DOCX
from wordtide.corpus.readers.pdf import PDF
from wordtide.corpus.readers.plain_text import PLAIN_TEXT
from wordtide.corpus.readers.proiel import PROIEL
from wordtide.corpus.readers.tables import JSON_LINES, TABLE
from wordtide.corpus.readers.tei import TEI
from wordtide.corpus.readers.treebank import TREEBANK
from wordtide.corpus.readers.vertical import VERTICAL
from wordtide.errors import WordtideError

# The first that recognises a file reads it.
READERS = {
    reader.key: reader
    for reader in (
        PDF,
        DOCX,
        TREEBANK,
        PROIEL,
        DIORISIS,
        TEI,
        CONLLU,
        VERTICAL,
        JSON_LINES,
        TABLE,
        PLAIN_TEXT,
    )
}


def reader_for(sample: Sample) -> Reader:
    for reader in READERS.values():
        if reader.recognises(sample):
            return reader
    if sample.root:
        raise WordtideError(f"It is XML or HTML (<{sample.root}>), but neither a treebank nor TEI.")
    if sample.suffix == ".json":
        raise WordtideError("Of JSON, only JSON Lines can be read: a document on each line.")
    if sample.suffix in (".doc", ".odt", ".rtf", ".pages", ".epub"):
        raise WordtideError("Open it in a word processor, and save it as .docx or .txt.")
    raise WordtideError("It is in no format that Wordtide reads. If it is plain text, end its name in .txt.")
