"""What texts that are added to a corpus must take into account of those that it has."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.report_lines import Finding
from wordtide.corpus.store.documents import Document, metadata_columns


def _identity(name: str, text: bytes | memoryview) -> tuple[str, bytes]:
    return name.partition("#")[0].rpartition("/")[2], hashlib.sha256(text).digest()


class Earlier:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        store, documents = corpus.store, corpus.documents
        stored = store.document_sentence.searchsorted(corpus.sentence_ranges[:, 0], "right") - 1
        self._known = {
            _identity(document.name, store.text_of(number)): document.name
            for number, document in dict(zip(stored.tolist(), documents, strict=True)).items()
        }

    def twin_of(self, name: str, text: bytes) -> str | None:
        """The document that came from a file of the same name, with the very same text."""
        return self._known.get(_identity(name, text))

    def fitted(
        self, documents: Sequence[Document], findings: Sequence[Finding]
    ) -> tuple[list[Document], list[Finding]]:
        """With names that are free, and with the corpus's spelling of each column."""
        old = {document.name for document in self.corpus.documents}
        taken, names = old | {document.name for document in documents}, {}
        for name in (document.name for document in documents if document.name in old):
            names[name] = next(each for each in (f"{name} ({number})" for number in count(2)) if each not in taken)
            taken.add(names[name])
        spelled = {column.lower(): column for column in metadata_columns(self.corpus.documents)}
        return [
            replace(
                document,
                name=names.get(document.name, document.name),
                metadata={spelled.get(column.lower(), column): value for column, value in document.metadata.items()},
            )
            for document in documents
        ], [finding._replace(file=names.get(finding.file, finding.file)) for finding in findings]
