"""The page and the named styles of a Word document. All looks are styles, so a journal's template can replace them."""

from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt

MARGIN_MM = 25
INDENT_MM = 8
PARAGRAPH_STYLES = {"body": "Body Text", "quotation": "Quote", "note": "Note", "reference": "Bibliography"}
_FONT = "Times New Roman"  # it is on every computer, and has polytonic Greek, Hebrew and Arabic
_SIZES_AND_SPACES_PT = {  # the type size, and the space before and after
    "Normal": (12, 0, 0),
    "Body Text": (12, 0, 8),
    "Title": (20, 0, 18),
    "Heading 1": (14, 18, 6),
    "Heading 2": (12, 12, 4),
    "Heading 3": (12, 10, 4),
    "Quote": (11, 2, 8),
    "Note": (10, 4, 10),
    "Bibliography": (11, 0, 4),
    "Caption": (10, 6, 12),
    "Table Caption": (10, 12, 4),
    "Table Text": (9, 1.5, 1.5),
    "Figure": (12, 10, 0),
    "footnote text": (10, 0, 2),
}
_RULE = 'w:val="single" w:space="0" w:color="000000"'
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="RuledTable">
  <w:name w:val="Ruled Table"/><w:basedOn w:val="TableNormal"/>
  <w:tblPr><w:tblBorders><w:top {_RULE} w:sz="8"/><w:bottom {_RULE} w:sz="8"/></w:tblBorders></w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders><w:bottom {_RULE} w:sz="4"/></w:tcBorders></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def set_up_page(document: Any, paper_mm: tuple[float, float]) -> None:
    """Set the paper and its margins, and keep Word from opening the file in its compatibility mode."""
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, paper_mm)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(MARGIN_MM)
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")


def define_styles(document: Any) -> None:
    """Replace the coloured styles of python-docx's template with plain ones, and add those that it lacks."""
    styles = document.styles
    for name, (size, before, after) in _SIZES_AND_SPACES_PT.items():
        if name not in styles:
            is_builtin = name in ("footnote text", "Bibliography")
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, is_builtin).base_style = styles["Normal"]
        style = styles[name]
        for inherited_look in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
            inherited_look.getparent().remove(inherited_look)
        if linked := style.element.xpath("w:link"):
            style.element.remove(linked[0])
        style.font.name = _FONT
        style.font.size = Pt(size)
        style.font.bold = name.startswith(("Title", "Heading 1", "Heading 2")) or None
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
        style.paragraph_format.line_spacing = 1.15 if name == "Body Text" else 1.0
    styles["Heading 3"].font.italic = True
    styles["Quote"].paragraph_format.left_indent = styles["Quote"].paragraph_format.right_indent = Mm(INDENT_MM)
    styles["Bibliography"].paragraph_format.left_indent = Mm(INDENT_MM)
    styles["Bibliography"].paragraph_format.first_line_indent = Mm(-INDENT_MM)
    styles["Figure"].paragraph_format.alignment = styles["Footer"].paragraph_format.alignment = (
        WD_ALIGN_PARAGRAPH.CENTER
    )
    styles["Figure"].paragraph_format.keep_with_next = styles["Table Caption"].paragraph_format.keep_with_next = True
    styles["Caption"].paragraph_format.keep_together = True
    styles.add_style("footnote reference", WD_STYLE_TYPE.CHARACTER, builtin=True).font.superscript = True
    styles.element.append(parse_xml(_TABLE_STYLE))
