"""Writing a manuscript as one web page, with its pictures inside and its footnotes at the end."""

from base64 import b64encode
from html import escape

from wordtide.results.manuscript.model import (
    Block,
    FigureBlock,
    Footnote,
    Heading,
    Manuscript,
    Paragraph,
    TableBlock,
    Text,
    parts_of,
    plain_text,
)
from wordtide.text_direction import is_right_to_left, left_to_right

_STYLE_SHEET = """
body { font: 17px/1.5 Georgia, "Palatino Linotype", serif; max-width: 44em; margin: 2em auto; padding: 0 1em;
  color: #111; background: white; overflow-wrap: break-word }
h2 { margin-top: 1.8em; font-size: 1.3em } h3, h4 { margin-bottom: .3em; font-size: 1.05em }
p { white-space: pre-wrap } blockquote { margin: .8em 2em; font-size: .95em }
table { border-collapse: collapse; width: 100%; font-size: .85em; margin: 1.2em 0; border-block: 1.5px solid }
th { border-bottom: 1px solid } th, td { text-align: left; padding: .15em .6em; vertical-align: top }
.number { text-align: right } caption { text-align: left; font-size: 1.05em; padding-bottom: .3em }
figure { margin: 1.5em 0 } img { display: block; max-width: 100%; margin: 0 auto .5em }
figcaption, .note, footer { font-size: .88em } .reference { padding-left: 2em; text-indent: -2em; margin: .3em 0 }
footer { margin-top: 3em; border-top: 1px solid } sup { line-height: 0 } a { text-decoration: none }
figure, blockquote, tr { break-inside: avoid } h2, h3, h4 { break-after: avoid }
"""


def as_html(manuscript: Manuscript, paper: str) -> str:
    """Return the page. `paper` is the size on which it is printed."""
    writer = _Writer()
    title = _own_text(manuscript.title)
    lines = [
        "<!doctype html>",
        '<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f"<title>{title}</title>",
        f"<style>{_STYLE_SHEET}@page {{ size: {paper}; margin: 25mm }}</style>",
        f"</head><body><h1>{title}</h1>",
        *(writer.block(block, number) for block, number in manuscript.numbered_blocks()),
    ]
    if writer.footnotes:
        lines += ["<footer><ol>", *writer.footnotes, "</ol></footer>"]
    return "\n".join([*lines, "</body></html>\n"])


def _own_text(text: str) -> str:
    return escape(left_to_right(text), quote=False)


class _Writer:
    """Turns blocks into HTML, and gathers their footnotes."""

    def __init__(self) -> None:
        self.footnotes: list[str] = []

    def block(self, block: Block, number: int) -> str:
        if isinstance(block, Heading):
            return f"<h{block.level + 1}>{_own_text(block.text)}</h{block.level + 1}>"
        if isinstance(block, Paragraph):
            return self._paragraph(block)
        return _figure(block, number) if isinstance(block, FigureBlock) else _table(block, number)

    def _paragraph(self, paragraph: Paragraph) -> str:
        from_right = paragraph.style in ("body", "quotation") and is_right_to_left(plain_text(paragraph.text))
        is_quotation = paragraph.style == "quotation"
        tag = "blockquote" if is_quotation else "p"
        attributes = "" if is_quotation else f' class="{paragraph.style}"'
        if from_right:
            attributes += ' dir="rtl"'
        if paragraph.indent:
            attributes += f' style="margin-inline-start: {1.5 * paragraph.indent + (2 if is_quotation else 0)}em"'
        return f"<{tag}{attributes}>{self._text(paragraph.text, is_verbatim=from_right or is_quotation)}</{tag}>"

    def _text(self, text: Text, is_verbatim: bool = False) -> str:
        pieces = []
        for part in parts_of(text):
            if isinstance(part, Footnote):
                pieces.append(self._footnote(part))
                continue
            piece = escape(part.text, quote=False) if is_verbatim else _own_text(part.text)
            if part.italic:
                piece = f"<em>{piece}</em>"
            pieces.append(f"<strong>{piece}</strong>" if part.bold else piece)
        return "".join(pieces)

    def _footnote(self, footnote: Footnote) -> str:
        number = len(self.footnotes) + 1
        back = f'<a href="#mark-{number}" aria-label="Back to the text">↑</a>'
        self.footnotes.append(f'<li id="note-{number}">{self._text(footnote.text)} {back}</li>')
        return f'<sup><a id="mark-{number}" href="#note-{number}" role="doc-noteref">{number}</a></sup>'


def _figure(figure: FigureBlock, number: int) -> str:
    source = f"data:image/png;base64,{b64encode(figure.png).decode()}"
    return (
        f'<figure><img alt="{escape(figure.caption)}" src="{source}" style="width: {figure.width_mm:g}mm">'
        f"<figcaption><strong>Figure {number}.</strong> {_own_text(figure.caption)}</figcaption></figure>"
    )


def _table(table: TableBlock, number: int) -> str:
    classes = [' class="number"' if table.is_numeric(column) else "" for column in range(len(table.headings))]
    lines = [f"<caption><strong>Table {number}.</strong> {_own_text(table.caption)}</caption>"] if number else []
    for index, row in enumerate([table.headings, *table.rows]):
        tag = "td" if index else "th"
        cells = (f"<{tag}{name}>{_own_text(text)}</{tag}>" for name, text in zip(classes, row, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join(["<table>", *lines, "</table>"])
