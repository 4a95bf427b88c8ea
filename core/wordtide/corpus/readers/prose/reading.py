"""The way from any file of prose to its documents: one that is cleaned of boilerplate, or an export's articles."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from wordtide.corpus.readers.base import Dating, Header, ReadText, Sample, one_document
from wordtide.corpus.readers.common.running_text import running_text
from wordtide.corpus.readers.prose import gutenberg, news, scanners
from wordtide.corpus.readers.prose.text import Prose
from wordtide.corpus.report_lines import BOILERPLATE
from wordtide.corpus.values import ImportValues


@dataclass(frozen=True)
class ProseFormat:
    load: Callable[[Path, ImportValues], Prose]
    opening: Callable[[Sample], str] | None = None
    """A quick and rough look at the start of the text. Without it, the whole file is read before the import too."""

    def outline(self, sample: Sample, settings: ImportValues) -> list[Header]:
        [header] = one_document(sample, settings)
        opening = self.opening(sample) if self.opening else None
        if opening is not None and not news.may_be_export(opening) and not gutenberg.NAME.search(opening):
            return [header]
        prose = self.load(sample.path, settings)
        if articles := self._articles(sample, prose):
            dating = Dating(is_download=True)
            return [Header(f"article {n}", each.fields, dating=dating) for n, each in enumerate(articles, 1)]
        fields, dating = gutenberg.describe(prose.text) or ({}, Dating())
        if "date" in prose.fields:
            dating = dating._replace(element="dc:date, original-publication", is_printing=True, doubt="")
        return [replace(header, fields=header.fields | fields | prose.fields, dating=dating)]

    def read(self, path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
        prose = self.load(path, settings)
        articles = self._articles(Sample.of(path), prose)
        for number, article in enumerate(articles, 1):
            remarks = prose.remarks if number == 1 else ()
            yield f"article {number}", running_text(article.text, settings, remarks=remarks)
        if not articles:
            yield "", as_document(prose, settings, has_page_heads=path.name.lower().endswith("_djvu.txt"))

    def _articles(self, sample: Sample, prose: Prose) -> list[news.Article]:
        opening = self.opening(sample) if self.opening else prose.text
        return news.articles(prose.text) if news.may_be_export(opening) else []


def as_document(prose: Prose, settings: ImportValues, has_page_heads: bool = False) -> ReadText:
    text = prose.text
    is_scan = has_page_heads or scanners.is_stamped(text)
    found = {
        "Project Gutenberg's notices": list(gutenberg.frame(text)),
        "the transcriber's marks for pages, pictures and notes": list(gutenberg.marks(text)),
        "the scanner's stamps and the pages' heads": list(scanners.stamps(text, has_page_heads)) if is_scan else [],
    }
    italics = () if settings["tokenised"] else gutenberg.italics(text)
    prose = prose.without([*italics, *(span for spans in found.values() for span in spans)])
    left_out = "; ".join(what for what, spans in found.items() if spans)
    remarks = [*prose.remarks, (BOILERPLATE, f"Not counted: {left_out}.")] if left_out else prose.remarks
    return running_text(prose.text, settings, prose.marks, prose.headings, remarks)
