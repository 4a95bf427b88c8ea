"""The way from any file of prose to its documents: one that is cleaned of boilerplate, or an export's articles."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wordtide.corpus.readers.base import Dating, Header, Reader, ReadText, Sample, one_document
from wordtide.corpus.readers.common.running_text import running_text
from wordtide.corpus.readers.prose import gutenberg, news, scanners
from wordtide.corpus.readers.prose.text import Prose
from wordtide.corpus.report_lines import BOILERPLATE
from wordtide.corpus.values import ImportValues

Load = Callable[[Path, ImportValues], Prose]
Look = Callable[[Sample], str]


def prose_reader(
    key: str, label: str, recognises: Callable[[Sample], bool], load: Load, opening: Look | None = None, **costs: Any
) -> Reader:
    """`opening` takes a quick and rough look at the start of a text. Without it, the survey reads all of each file."""
    read, outline = partial(_read, load), partial(_outline, load, opening)
    return Reader(key, label, recognises, read, outline, read_articles=partial(_read_articles, load), **costs)


def _outline(load: Load, opening: Look | None, sample: Sample, settings: ImportValues) -> list[Header]:
    [header] = one_document(sample, settings)
    if opening and not news.may_be_export(start := opening(sample)) and not gutenberg.is_named_in(start):
        return [header]
    prose = load(sample.path, settings)
    if articles := news.articles(prose.text):
        dating = Dating(is_download=True)
        return [Header(f"article {n}", each.fields, dating=dating) for n, each in enumerate(articles, 1)]
    fields, dating = gutenberg.describe(prose.text) or ({}, Dating())
    if "date" in prose.fields:
        dating = dating._replace(element="dc:date, original-publication", is_printing=True, doubt="")
    return [replace(header, fields=header.fields | prose.fields | fields, dating=dating)]


def _read(load: Load, path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    yield "", as_document(load(path, settings), settings, has_page_heads=path.name.lower().endswith("_djvu.txt"))


def _read_articles(load: Load, path: Path, settings: ImportValues) -> Iterator[tuple[str, ReadText]]:
    prose = load(path, settings)
    for number, article in enumerate(news.articles(prose.text), 1):
        yield f"article {number}", running_text(article.text, settings, remarks=prose.remarks if number == 1 else ())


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
