"""A `Manuscript` is a title and a list of blocks. It holds plain text, and the writers do all escaping and layout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from wordtide.corpus.search.quotation import Quotation


@dataclass(frozen=True)
class Run:
    """A stretch of text in one typeface."""

    text: str
    italic: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Footnote:
    """A footnote, whose number stands at this place in the text."""

    text: str | Sequence[str | Run]


Text = str | Sequence[str | Run | Footnote]
ParagraphStyle = Literal["body", "quotation", "note", "reference"]
"""A note is in small type, as under a table. A reference has a hanging indent."""


@dataclass(frozen=True)
class Heading:
    """A heading, of level 1 to 3."""

    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """A paragraph. A quotation or a body of text that is mostly Arabic or Hebrew runs from the right."""

    text: Text
    style: ParagraphStyle = "body"
    indent: int = 0
    """Its depth in an outline, such as that of a sense under another."""
    stays_with_next: bool = False
    """Whether no page may end after it."""


@dataclass(frozen=True)
class TableBlock:
    """A table of texts. One with a caption is numbered."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""

    def is_numeric(self, column: int) -> bool:
        """Whether a column has figures and no words, so that it is aligned on the right."""
        return not any(letter.isalpha() for row in self.rows for letter in row[column])


@dataclass(frozen=True)
class FigureBlock:
    """A picture with its caption. It is numbered."""

    png: bytes
    caption: str
    width_mm: float = 140
    is_continuation: bool = False
    """Whether it is a further page of the figure before it, whose number it shares."""


Block = Heading | Paragraph | TableBlock | FigureBlock


@dataclass(frozen=True)
class Manuscript:
    """A document's title and content."""

    title: str
    blocks: Sequence[Block]

    def numbered_blocks(self) -> Iterator[tuple[Block, int]]:
        """Yield each block with its number among the figures or the captioned tables, or else with 0."""
        counts = Counter[type]()
        for block in self.blocks:
            is_numbered = isinstance(block, FigureBlock) or (isinstance(block, TableBlock) and block.caption)
            if is_numbered and not (isinstance(block, FigureBlock) and block.is_continuation):
                counts[type(block)] += 1
            yield block, counts[type(block)] if is_numbered else 0


def parts_of(text: Text) -> list[Run | Footnote]:
    """Return a text as runs and footnotes, without empty runs."""
    parts = (Run(each) if isinstance(each, str) else each for each in ([text] if isinstance(text, str) else text))
    return [each for each in parts if each.text]


def plain_text(text: Text) -> str:
    """Return a text without its footnotes and typefaces."""
    return "".join(each.text for each in parts_of(text) if isinstance(each, Run))


def as_sentence(text: str) -> str:
    """Return the text with a full stop, unless it is empty or ends in one."""
    text = text.strip()
    return text if not text or text.rstrip('”’"').endswith((".", "?", "!")) else f"{text}."


def block_quotation(quotation: Quotation, indent: int = 0) -> Paragraph:
    """Return a passage with its word in bold, and its citation in a footnote."""
    footnote = Footnote(as_sentence(quotation.reference))
    return Paragraph([quotation.before, Run(quotation.word, bold=True), quotation.after, footnote], "quotation", indent)
