"""A file that will be imported, with the documents that it holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wordtide.corpus.readers import READERS
from wordtide.corpus.readers.base import Header, ReadText
from wordtide.corpus.readers.scans.pages import read_pages
from wordtide.corpus.values import ImportValues


@dataclass(frozen=True)
class SourceFile:
    name: str
    path: Path
    reader: str
    headers: list[Header]
    pages: tuple[Path, ...] = ()
    """The files that hold its text, if it only lists them, as METS does."""

    @cached_property
    def size(self) -> int:
        """In bytes. A file that has gone is reported when it is read."""
        try:
            return sum(path.stat().st_size for path in self.pages or [self.path])
        except OSError:
            return 0

    @property
    def lemmatised(self) -> bool:
        return READERS[self.reader].lemmatised or self.headers[0].lemmatised

    def document_name(self, part: str) -> str:
        return f"{self.name}#{part}" if part else self.name

    def read(self, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
        if self.pages:
            return iter([("", read_pages(self.pages, settings))])
        reader = READERS[self.reader]
        is_news = self.headers[0].dating.is_download
        return (reader.read_articles if is_news and reader.read_articles else reader.read)(self.path, settings)
