"""An entry as the blocks of a manuscript, for Word, the web and the report."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import regex

from wordtide.corpus.search.passage import date_label
from wordtide.figures.printing import printout
from wordtide.figures.style import Style
from wordtide.results.entry.content import EntrySense, WordEntry, share_text
from wordtide.results.entry.quotations import EntryQuotation
from wordtide.results.entry.timeline import timeline, timeline_senses
from wordtide.results.manuscript.model import (
    Block,
    FigureBlock,
    Heading,
    Manuscript,
    Paragraph,
    Run,
    TableBlock,
    as_sentence,
)
from wordtide.senses.quantification.shares import CHECKED, UNCHECKED

_IN_DICTIONARY = "†"
_LEMMAS = "[lemmas]"
_OTHER_SCRIPT = regex.compile(r"(?!\p{Latin})\p{L}")
_MAX_INDENT = 4
_MAX_SHARE_COLUMNS = 8
_MAX_COLUMNS_WITH_INTERVALS = 4


def entry_manuscript(entry: WordEntry, dpi: int = Style.dpi) -> Manuscript:
    """Return the entry as a document of its own."""
    return Manuscript(
        entry.headword, [*entry_blocks(entry, dpi), Heading("Method", 2), Paragraph(entry.method, "note")]
    )


def entry_blocks(entry: WordEntry, dpi: int = Style.dpi) -> list[Block]:
    """Return the introduction, the timeline, the senses, a key to their signs, and the shares by period."""
    return [
        Paragraph(entry.introduction),
        *_timeline(entry, dpi),
        *(block for above, sense in pairwise([None, *entry.senses]) if sense for block in _sense(sense, above)),
        *_key(entry),
        *_share_tables(entry),
    ]


def _timeline(entry: WordEntry, dpi: int) -> Iterator[Block]:
    figure = timeline(entry)
    if figure and figure.size_mm:
        png, warning, _ = printout(figure, Style(*figure.size_mm, dpi=dpi, title="", note=""))
        yield FigureBlock(png, f"{as_sentence(figure.title)} {figure.note}", figure.size_mm[0])
        if warning:
            yield Paragraph(warning, "note")


def _sense(sense: EntrySense, above: EntrySense | None) -> Iterator[Paragraph]:
    """Yield a sense's paragraphs. A definition that only repeats its parent's is left out."""
    indent = min(sense.level - 1, _MAX_INDENT)
    is_repeated = above is not None and above.level < sense.level and above.definition == sense.definition
    definition = Run("" if is_repeated else as_sentence(sense.definition), bold=sense.level == 1)
    has_more = bool(sense.summary or sense.quotations)
    yield Paragraph([Run(f"{sense.number}. ", bold=True), definition], indent=indent, stays_with_next=has_more)
    if sense.summary:
        yield Paragraph(sense.summary, "note", indent, stays_with_next=bool(sense.quotations))
    for quotation, ends in sense.quotations:
        yield _quotation(quotation, ends, indent)
    if sense.doubts:
        yield Paragraph(" ".join(sense.doubts), "note", indent + 1)


def _quotation(quotation: EntryQuotation, ends: tuple[str, ...], indent: int) -> Paragraph:
    opening = f"{' and '.join(ends).capitalize()} use: " if ends else ""
    sign = _IN_DICTIONARY if quotation.is_in_dictionary else ""
    is_italic = not quotation.is_lemmas and not _OTHER_SCRIPT.search(quotation.word)  # Greek stands out by itself
    text: list[str | Run] = [
        Run(opening, bold=True),
        Run(f"{date_label(quotation.years)} ", bold=bool(ends)),
        f"{sign}{quotation.citation}: ",
        Run(quotation.before, italic=is_italic),
        Run(quotation.word, italic=is_italic, bold=True),
        Run(quotation.after, italic=is_italic),
        f" {_LEMMAS}" if quotation.is_lemmas else "",
    ]
    return Paragraph(text, "quotation", indent)


def _key(entry: WordEntry) -> Iterator[Paragraph]:
    quotations = [quotation for sense in entry.senses for quotation, _ in sense.quotations]
    sentences = []
    if any(each.is_in_dictionary for each in quotations):
        sentences.append(f"{_IN_DICTIONARY} The dictionary cites this passage, and a program found it in the corpus.")
    if any(each.is_lemmas for each in quotations):
        sentences.append(f"{_LEMMAS} The corpus has only the passage's lemmas, and not its author's wording.")
    if sentences:
        yield Paragraph(" ".join(sentences), "note")


def _share_tables(entry: WordEntry) -> Iterator[TableBlock]:
    """Yield the shares by period, in as many tables as it takes for the senses to fit across a page."""
    shares = entry.shares
    senses = timeline_senses(entry)
    if not shares.partition.is_dated or not senses:
        return
    caption = f"The share of each sense of “{entry.headword}”"
    width = _MAX_SHARE_COLUMNS
    if CHECKED in shares.status:
        caption += ", with 95% intervals"
        width = _MAX_COLUMNS_WITH_INTERVALS
    elif UNCHECKED in shares.status:
        caption += ", by unchecked guesses"
    caption += ". A sense includes those below it." if any(each.level > 1 for each in senses) else "."
    width = math.ceil(len(senses) / math.ceil(len(senses) / width))
    for start in range(0, len(senses), width):
        columns = {each.number: each.by_period for each in senses[start : start + width] if each.by_period}
        rows = [
            [
                shares.partition.name(cell),
                f"{round(shares.totals[cell]):,}",
                *(share_text(estimate, cell, shares.status[cell]) for estimate in columns.values()),
            ]
            for cell in np.flatnonzero(shares.totals).tolist()
        ]
        yield TableBlock(["Period", "Uses", *columns], rows, "" if start else caption)
