"""Writing a manuscript as a Word document, whose footnotes and captions Word renumbers as the scholar edits it."""

import io
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import regex
from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm
from docx.text.paragraph import Paragraph as WordParagraph

from wordtide.results.manuscript.docx_styles import INDENT_MM, MARGIN_MM, PARAGRAPH_STYLES, define_styles, set_up_page
from wordtide.results.manuscript.model import (
    FigureBlock,
    Footnote,
    Heading,
    Manuscript,
    Paragraph,
    Run,
    TableBlock,
    Text,
    parts_of,
    plain_text,
)
from wordtide.table import NOT_IN_XML
from wordtide.text_direction import is_right_to_left, left_to_right

_FOOTNOTES = f"""<w:footnotes {nsdecls("w")}>
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
</w:footnotes>"""
_FOOTNOTE_SETTINGS = f'<w:footnotePr {nsdecls("w")}><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>'
_LATIN_WORDS = regex.compile(r"(\p{Bidi_Class=L}(?:[^\p{Bidi_Class=R}\p{Bidi_Class=AL}]*\p{Bidi_Class=L})?)")
_CAPTION_ROOM_MM = 35
_LETTER_MM = 2.2
_CELL_MARGINS_MM = 5
_MAX_WORD_LETTERS = 14
_MAX_UNBROKEN_ROWS = 12
_MAX_TITLE_LETTERS = 250


def write_docx(manuscript: Manuscript, path: Path, paper_mm: tuple[float, float]) -> None:
    """Write the manuscript on paper of this width and height."""
    document = Document()
    properties = document.core_properties
    properties.title = NOT_IN_XML.sub("", manuscript.title)[:_MAX_TITLE_LETTERS]
    properties.author = ""
    properties.comments = "Made with Wordtide"
    properties.created = properties.modified = datetime.now(UTC)
    set_up_page(document, paper_mm)
    define_styles(document)
    _add_field(document.sections[0].footer.paragraphs[0], "PAGE", "1")
    _Writer(document, paper_mm).write(manuscript)
    document.save(str(path))


def _add_field(paragraph: Any, instruction: str, value: str, style: str | None = None) -> None:
    """Add a value that Word keeps up to date, such as a page's or a figure's number."""
    for step in ("begin", "instruction", "separate", "value", "end"):
        run = paragraph.add_run(value if step == "value" else "", style)
        if step == "instruction":
            code = OxmlElement("w:instrText", {qn("xml:space"): "preserve"})
            code.text = f" {instruction} "
            run.element.append(code)
        elif step != "value":
            run.element.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): step}))


class _Writer:
    """Adds a manuscript's blocks to a python-docx document."""

    def __init__(self, document: Any, paper_mm: tuple[float, float]) -> None:
        self._document = document
        self._text_width_mm, self._text_height_mm = (size - 2 * MARGIN_MM for size in paper_mm)
        self._footnotes = parse_xml(_FOOTNOTES)  # python-docx has no footnotes of its own
        self._footnote_count = 0
        part = XmlPart(
            PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, self._footnotes, document.part.package
        )
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        document.settings.element.find(qn("w:compat")).addprevious(parse_xml(_FOOTNOTE_SETTINGS))

    def write(self, manuscript: Manuscript) -> None:
        self._add_text(self._document.add_paragraph(style="Title"), manuscript.title)
        follows_table = False
        for block, number in manuscript.numbered_blocks():
            if isinstance(block, Heading):
                self._add_text(self._document.add_paragraph(style=f"Heading {block.level}"), block.text)
            elif isinstance(block, Paragraph):
                self._add_paragraph(block, follows_table)
            elif isinstance(block, FigureBlock):
                self._add_figure(block, number)
            else:
                if follows_table and not number:
                    self._document.add_paragraph()  # or Word would join the two tables
                self._add_table(block, number)
            follows_table = isinstance(block, TableBlock)

    def _add_paragraph(self, block: Paragraph, follows_table: bool) -> None:
        paragraph = self._document.add_paragraph(style=PARAGRAPH_STYLES[block.style])
        from_right = block.style in ("body", "quotation") and is_right_to_left(plain_text(block.text))
        if from_right:
            paragraph.paragraph_format.element.get_or_add_pPr().append(OxmlElement("w:bidi"))
        if block.indent:
            style_indent = paragraph.style.paragraph_format.left_indent or 0
            paragraph.paragraph_format.left_indent = style_indent + Mm(INDENT_MM * block.indent)
        paragraph.paragraph_format.keep_with_next = block.stays_with_next or None
        if follows_table and block.style != "note":
            paragraph.paragraph_format.space_before = Mm(4)
        self._add_text(paragraph, block.text, from_right, is_verbatim=block.style == "quotation")

    def _add_text(self, paragraph: Any, text: Text, from_right: bool = False, is_verbatim: bool = False) -> None:
        for part in parts_of(text):
            if isinstance(part, Footnote):
                self._add_footnote(paragraph, part)
            elif from_right:  # Word takes a run's direction from its flag, and not from its letters
                for index, piece in enumerate(_LATIN_WORDS.split(part.text)):
                    if piece:
                        _add_run(paragraph, piece, part, from_right=index % 2 == 0)
            else:
                _add_run(paragraph, part.text if is_verbatim else left_to_right(part.text), part)

    def _add_footnote(self, paragraph: Any, footnote: Footnote) -> None:
        self._footnote_count += 1
        identifier = {qn("w:id"): str(self._footnote_count)}
        paragraph.add_run(style="footnote reference").element.append(OxmlElement("w:footnoteReference", identifier))
        element = OxmlElement("w:footnote", identifier)
        element.append(OxmlElement("w:p"))
        self._footnotes.append(element)
        note = WordParagraph(element[0], self._document)
        note.style = "footnote text"
        note.add_run(style="footnote reference").element.append(OxmlElement("w:footnoteRef"))
        note.add_run(" ")
        self._add_text(note, footnote.text)

    def _add_caption(self, label: str, number: int, caption: str, style: str, is_repeat: bool = False) -> None:
        paragraph = self._document.add_paragraph(style=style)
        paragraph.add_run(f"{label} ", "Strong")
        repeat_switch = " \\c" if is_repeat else ""
        _add_field(paragraph, f"SEQ {label}{repeat_switch} \\* ARABIC", str(number), "Strong")
        paragraph.add_run(".", "Strong")
        self._add_text(paragraph, f" {caption}")

    def _add_figure(self, figure: FigureBlock, number: int) -> None:
        run = self._document.add_paragraph(style="Figure").add_run()
        try:
            picture = run.add_picture(io.BytesIO(figure.png), Mm(min(figure.width_mm, self._text_width_mm)))
        except (UnrecognizedImageError, InvalidImageStreamError, UnexpectedEndOfFileError):
            run.text = "This pinned picture is damaged."
        else:
            scale = min(Mm(self._text_height_mm - _CAPTION_ROOM_MM) / picture.height, 1)
            picture.width, picture.height = round(picture.width * scale), round(picture.height * scale)
            run.element.xpath(".//wp:docPr")[0].set("descr", NOT_IN_XML.sub(" ", figure.caption))
        self._add_caption("Figure", number, figure.caption, "Caption", figure.is_continuation)

    def _add_table(self, block: TableBlock, number: int) -> None:
        if number:
            self._add_caption("Table", number, block.caption, "Table Caption")
        table = self._document.add_table(0, len(block.headings), "Ruled Table")
        table.autofit = False
        for column, width in zip(table.columns, _column_widths_mm(block, self._text_width_mm), strict=True):
            column.width = Mm(width)
        is_numeric = [block.is_numeric(column) for column in range(len(block.headings))]
        text_style = self._document.styles["Table Text"].style_id
        rows_kept_with_next = len(block.rows) if len(block.rows) <= _MAX_UNBROKEN_ROWS else 2
        for index, texts in enumerate([block.headings, *block.rows]):
            row = table.add_row()
            flags = ("w:cantSplit", "w:tblHeader") if index == 0 else ("w:cantSplit",)
            row._tr.get_or_add_trPr().extend(map(OxmlElement, flags))
            for cell, text, is_number in zip(row.cells, texts, is_numeric, strict=True):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = text_style  # looking a style up by its name is slow
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_number else None
                paragraph.paragraph_format.keep_with_next = index < rows_kept_with_next or None
                self._add_text(paragraph, text)


def _add_run(paragraph: Any, text: str, look: Run, from_right: bool = False) -> None:
    run = paragraph.add_run(NOT_IN_XML.sub(" ", text))
    run.bold = look.bold or None  # None leaves it to the style
    run.italic = look.italic or None
    if from_right:
        run.font.rtl = True
        run.font.cs_bold = run.bold
        run.font.cs_italic = run.italic


def _column_widths_mm(table: TableBlock, total_mm: float) -> list[float]:
    """Return each column's width: room for its longest word, and a share of the rest by the length of its texts."""
    least = []
    wanted = []
    for heading, *cells in zip(table.headings, *table.rows, strict=True):
        longest_word = max((len(word) for text in (heading, *cells) for word in text.split()), default=1)
        least.append(_LETTER_MM * min(longest_word, _MAX_WORD_LETTERS) + _CELL_MARGINS_MM)
        wanted.append(max(max(map(len, cells), default=0) - longest_word, 1))
    spare = max(total_mm - sum(least), 0)
    widths = [width + spare * letters / sum(wanted) for width, letters in zip(least, wanted, strict=True)]
    return [width * total_mm / sum(widths) for width in widths]
