"""Putting the report together: the introduction, a section for each word, other ticked items, methods and works."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wordtide.errors import WordtideError
from wordtide.figures.printing import pictures_for_page
from wordtide.filesystem import atomic_write
from wordtide.project.notebook import GENERAL, Pin
from wordtide.project.result import Result
from wordtide.project.store import Store
from wordtide.results.lineage import lineage
from wordtide.results.manuscript.model import (
    Block,
    FigureBlock,
    Heading,
    Manuscript,
    Paragraph,
    as_sentence,
    block_quotation,
)
from wordtide.results.manuscript.paper import FIGURE_ROOM_MM
from wordtide.results.manuscript.saving import MANUSCRIPT_ENDINGS, save_manuscript
from wordtide.results.report.bibliography import Bibliography
from wordtide.results.report.content import Content, cautions
from wordtide.results.report.items import ReportItem, report_items
from wordtide.results.report.methods import methods_section
from wordtide.serialisation import PathLike

METHODS_KEY = "methods"
"""The key of the tick for the section on methods and the works cited, which is set until the scholar clears it."""


def export_report(project: Store, path: PathLike, *, everything: bool = False, paper: str | None = None) -> None:
    """Write the notebook as a draft of an article, in .docx for Word or in .html.

    It holds the notes, the pins and the ticked items, or with `everything` all items, and the methods behind them.
    `paper` is “a4” or “letter”, and by default that of the user's region. A name that ends in .bib or .ris gets only
    the works that the report cites, for a reference manager.
    """
    path = Path(path)
    if (ending := path.suffix.lower()) not in (*MANUSCRIPT_ENDINGS, ".bib", ".ris"):
        raise WordtideError(f"A report cannot be saved as “{path.name}”. End the name in .html, .docx, .bib or .ris.")
    items = [item for item, is_ticked in report_items(project) if is_ticked or everything]
    contents = list(_contents(project, items))
    is_empty = not contents
    if not any(each.results for each in contents):  # nothing tells which results matter, so all are described
        contents.append(Content([], [each for each in project.current(Result) if each.newest is each]))
        if is_empty and not contents[0].results:
            raise WordtideError("There is nothing to report yet. Import some texts first.")
    works = Bibliography()
    for step in (step for each in contents for step in each.steps):
        works.cite(step)
    methods = methods_section(contents, works)
    if ending not in MANUSCRIPT_ENDINGS:
        with atomic_write(path) as draft:
            draft.write_text(works.as_bibtex() if ending == ".bib" else works.as_ris(), encoding="utf-8", newline="")
        return
    blocks = [block for each in contents for block in each.blocks]
    if everything or is_empty or project.notebook.ticks().get(METHODS_KEY, True):
        blocks += methods
        if works.cited:
            blocks += [Heading("Works cited"), *(Paragraph(each, "reference") for each in works.cited)]
    save_manuscript(Manuscript(project.name, blocks), path, paper)


def _contents(project: Store, items: Sequence[ReportItem]) -> Iterator[Content]:
    notebook = project.notebook
    yield from _note(notebook.entry(GENERAL).note)
    yield from _pins(project, notebook.pins(GENERAL))
    words = [*(each.word for each in notebook.entries()), *(each.word for each in items if each.word != GENERAL)]
    for word in dict.fromkeys(words):
        section = [
            *_note(notebook.entry(word).note),
            *(_content_or_error(each) for each in items if each.word == word),
            *_pins(project, notebook.pins(word)),
        ]
        if section or notebook.entry(word).starred:
            yield from (Content([Heading(word)]), *section)
    yield from (_content_or_error(each) for each in items if each.word == GENERAL)


def _note(text: str) -> list[Content]:
    paragraphs = [Paragraph(line) for line in text.splitlines() if line.strip()]
    return [Content(paragraphs)] if paragraphs else []


def _content_or_error(item: ReportItem) -> Content:
    """Return an item's content, or else the message on why it cannot be made, so that the rest is still written."""
    try:
        return item.content()
    except WordtideError as error:
        return Content(cautions([f"{item.title}: {error}"]))


def _pins(project: Store, pins: Sequence[Pin]) -> Iterator[Content]:
    """Yield the figures in the order in which they were pinned, and then the passages in order of their dates."""
    for pin in sorted(pins, key=lambda each: (bool(each.passage), (each.passage and each.passage.year) or 0)):
        blocks = [block_quotation(pin.passage)] if pin.passage else _figure(pin)
        method = pin.figure.method if pin.figure else ""
        result = project.find(pin.result_id) if pin.result_id else None
        if result and (pin.passage or method not in ("", "history")):  # it was read from the texts alone
            result = lineage(result).corpus
        yield Content(blocks, [result] if result else [], [method] if method else [])


def _figure(pin: Pin) -> list[Block]:
    """Return a pinned plot. Its title and its note are in the caption and not in the picture, as journals ask."""
    caption = " ".join(filter(None, map(as_sentence, (pin.title, pin.note))))
    if pin.figure is None:
        return [FigureBlock(pin.picture or b"", caption)]
    pictures = pictures_for_page(pin.figure, replace(pin.style, title="", note=""), FIGURE_ROOM_MM)
    figures = [
        FigureBlock(picture.file, "Continued." if page else caption, width_mm, is_continuation=page > 0)
        for page, (picture, width_mm) in enumerate(pictures)
    ]
    warnings = dict.fromkeys(picture.warning for picture, _ in pictures if picture.warning)
    return [*figures, *cautions(warnings)]
