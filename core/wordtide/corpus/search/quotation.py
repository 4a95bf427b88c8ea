"""A passage that stands on its own: it can be read and cited without the corpus."""

from typing import NamedTuple

from wordtide.corpus.dates.years import year_label


class Quotation(NamedTuple):
    year: int | None
    before: str
    word: str
    after: str
    document: str
    citation: str

    @property
    def source(self) -> str:
        """The document's own name is left out where the citation has an author or a title before its place."""
        document = "" if ", " in self.citation else self.document
        return "  ·  ".join(filter(None, (year_label(self.year) if self.year else "", document, self.citation)))
